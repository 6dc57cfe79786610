//! Orders scored entries so that what is current comes first, and each page is listed once.

use std::collections::HashMap;

use tomc_engine::notes::{Query, index_terms};
use tomc_engine::sentences;
use tomc_store::{Entry, EntryFilter, NotebookHandle, Result};

use crate::search::hit::Hit;
use crate::search::standing::ValueChanges;

/// The score of a replaced entry is multiplied by this, so that it falls below what replaced it.
const REPLACED_FACTOR: f32 = 0.8;
/// The score of a current value is multiplied by this, so that it beats a mere mention.
const CURRENT_VALUE_FACTOR: f32 = 1.15;

/// Whether the entry at `position` meets the search's conditions on labels and dates.
pub(super) fn passes_filter(
    book: &NotebookHandle<'_>,
    position: usize,
    filter: &EntryFilter<'_>,
) -> Result<bool> {
    let only_this = EntryFilter {
        positions: Some(position..position + 1),
        ..filter.clone()
    };
    Ok(!book.positions(&only_this, 1)?.is_empty())
}

/// Sorts the entries by score. Whatever replaced an entry takes its place, even if it has none of
/// the query's words, and the replaced entry moves down.
pub(super) fn current_first(
    book: &NotebookHandle<'_>,
    query: &Query,
    entries: &[Entry<'static>],
    scores: &[f32],
    changes: &ValueChanges,
    filter: &EntryFilter<'_>,
) -> Result<Vec<Hit>> {
    let mut best_scores = HashMap::<usize, f32>::new();
    let mut raise_to = |position: usize, score: f32| {
        let best = best_scores.entry(position).or_insert(score);
        *best = best.max(score);
    };
    for (entry, &score) in entries.iter().zip(scores) {
        let current = current_version_of(book, entry, changes)?;
        if is_found_beside_its_old_value(entry, query, changes) {
            raise_to(entry.position, score);
        } else if current != Some(entry.position) {
            raise_to(entry.position, score * REPLACED_FACTOR);
            if let Some(current) = current
                && passes_filter(book, current, filter)?
            {
                raise_to(current, score * CURRENT_VALUE_FACTOR);
            }
        } else if gives_a_value(entry, changes) {
            raise_to(entry.position, score * CURRENT_VALUE_FACTOR);
        } else {
            raise_to(entry.position, score);
        }
    }
    let mut hits: Vec<Hit> = best_scores
        .into_iter()
        .map(|(position, score)| Hit { position, score })
        .collect();
    hits.sort_by(|a, b| {
        b.score
            .total_cmp(&a.score)
            .then(b.position.cmp(&a.position))
    });
    Ok(hits)
}

/// The position of the entry that now stands for this one, which may be itself. Gives nothing if
/// its last successor has been deleted.
fn current_version_of(
    book: &NotebookHandle<'_>,
    entry: &Entry<'_>,
    changes: &ValueChanges,
) -> Result<Option<usize>> {
    let mut position = entry.position;
    if entry.superseded_by.is_some() {
        match book.history(entry)?.last() {
            Some(last) if last.superseded_by.is_none() => position = last.position,
            _ => return Ok(None),
        }
    }
    if let Some(change) = changes.later.get(&position)
        && (change.is_sure || change.is_rewording())
    {
        position = change.position;
    }
    Ok(Some(position))
}

/// Whether the query finds a sentence of the entry that has nothing to do with its changed value.
/// That sentence still holds, and the new value is no answer.
fn is_found_beside_its_old_value(entry: &Entry<'_>, query: &Query, changes: &ValueChanges) -> bool {
    let change = changes.later.get(&entry.position);
    let Some(key) = change.and_then(|change| change.key.as_deref()) else {
        return false;
    };
    let mut words_of_value = vec![key];
    for value in &changes.values {
        let own = value
            .replaced
            .iter()
            .filter(|(_, note)| *note == entry.position);
        words_of_value.extend(own.map(|(old_value, _)| old_value.as_str()));
    }
    let of_value = index_terms(words_of_value);
    let from_best = entry.text[query.best_place(&entry.text)..].lines();
    let best_sentence = from_best.flat_map(sentences).next();
    entry.superseded_by.is_none()
        && !query
            .places_in(best_sentence.unwrap_or_default())
            .is_empty()
        && index_terms(best_sentence).is_disjoint(&of_value)
}

fn gives_a_value(entry: &Entry<'_>, changes: &ValueChanges) -> bool {
    entry.labels.key.is_some()
        || changes
            .values
            .iter()
            .any(|value| value.note == entry.position && value.is_notable)
}

/// What one result stands for. All the sections of a vault's page are one result.
#[derive(PartialEq)]
enum ListedItem {
    Page(String),
    Entry(usize),
}

impl ListedItem {
    fn of(entry: &Entry<'_>) -> Self {
        match entry.labels.page() {
            Some(path) => Self::Page(path.to_owned()),
            None => Self::Entry(entry.position),
        }
    }
}

struct Row {
    hit: Hit,
    item: ListedItem,
    /// The row is current, and nothing that it superseded has been put under it yet.
    has_room_for_predecessor: bool,
}

/// Lists a page once, by its best section, and puts straight after a hit one that it superseded.
/// `read` has the entries that need not be read again.
pub(super) fn group_pages_and_predecessors(
    book: &NotebookHandle<'_>,
    hits: &[Hit],
    mut read: Vec<Entry<'static>>,
) -> Result<Vec<Hit>> {
    let mut rows: Vec<Row> = Vec::new();
    for &hit in hits {
        let entry = match read.iter().position(|read| read.position == hit.position) {
            Some(index) => Some(read.swap_remove(index)),
            None => book.entry(hit.position)?,
        };
        let Some(entry) = entry else {
            continue;
        };
        let item = ListedItem::of(&entry);
        if rows.iter().any(|row| row.item == item) {
            continue;
        }
        let mut row = Row {
            hit,
            item,
            has_room_for_predecessor: entry.superseded_by.is_none(),
        };
        match row_of_successor(book, &entry, &rows)? {
            Some(index) => {
                rows[index].has_room_for_predecessor = false;
                row.hit.score = rows[index].hit.score;
                rows.insert(index + 1, row);
            }
            None => rows.push(row),
        }
    }
    Ok(rows.into_iter().map(|row| row.hit).collect())
}

/// The index of the row that superseded this entry, if it has room for the entry under it.
fn row_of_successor(
    book: &NotebookHandle<'_>,
    entry: &Entry<'_>,
    rows: &[Row],
) -> Result<Option<usize>> {
    let Some(position) = entry.superseded_by else {
        return Ok(None);
    };
    let Some(successor) = book.entry(position)? else {
        return Ok(None);
    };
    let item = ListedItem::of(&successor);
    Ok(rows
        .iter()
        .position(|row| row.has_room_for_predecessor && row.item == item))
}
