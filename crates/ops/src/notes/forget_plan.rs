//! Works out what goes with an entry that is deleted, and what must not become current in its place.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tomc_engine::Message;
use tomc_engine::notes::{NoteValue, Standing};
use tomc_store::{Book, Entry, OutdatedValue, Result, Shelf, Wanted};

use crate::search::ranking::with_related;
use crate::search::standing::Verdicts;

/// Only this many of the newest entries that give a key a value are followed in a large notebook.
const MAX_VALUES_FOLLOWED: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// One note or one value of a key, with its earlier wordings.
    OneValue,
    WholeHistory,
}

pub(crate) struct Plan {
    pub(crate) doomed: Vec<usize>,
    /// The entries of its history that remain.
    pub(crate) kept: Vec<usize>,
    /// The older entries that it had changed, or may have. They are marked, so that none passes for current.
    pub(crate) outdated: Vec<Entry<'static>>,
}

pub(crate) fn plan(book: &Book<'_>, entry: &Entry<'static>, reach: Reach) -> Result<Plan> {
    let history = book.history(entry)?;
    let doomed = match reach {
        Reach::OneValue => with_earlier_wordings(entry, &history),
        Reach::WholeHistory => history.iter().map(|entry| entry.position).collect(),
    };
    let (going, kept): (Vec<_>, Vec<_>) = history
        .into_iter()
        .partition(|entry| doomed.contains(&entry.position));

    let mut outdated = BTreeMap::<usize, Entry<'static>>::new();
    for mut old in doubted_by(book, &going)? {
        old.labels.is_doubted = true;
        outdated.insert(old.position, old);
    }
    for value in values_given_by(book, going)?
        .into_iter()
        .filter(|value| value.is_settled)
    {
        for (old_value, position) in value
            .replaced
            .iter()
            .filter(|(_, position)| !doomed.contains(position))
        {
            let Some(old) = book.entry(*position)? else {
                continue;
            };
            mark_outdated(outdated.entry(*position).or_insert(old), &value, old_value);
        }
    }
    outdated.retain(|position, _| !doomed.contains(position));
    Ok(Plan {
        doomed: doomed.into_iter().collect(),
        kept: kept.iter().map(|entry| entry.position).collect(),
        outdated: outdated.into_values().collect(),
    })
}

/// The entry, whatever it corrected, and any earlier copy of those, as a restore leaves one.
fn with_earlier_wordings(entry: &Entry<'_>, history: &[Entry<'_>]) -> BTreeSet<usize> {
    let mut doomed = BTreeSet::from([entry.position]);
    let mut unfollowed = vec![entry];
    while let Some(later) = unfollowed.pop() {
        for earlier in history
            .iter()
            .filter(|earlier| earlier.superseded_by.is_some())
        {
            // Only a key can take a new value. Any other note is succeeded by its own correction.
            let is_wording = earlier.is_corrected || earlier.labels.key.is_none();
            let was_corrected = is_wording && earlier.superseded_by == Some(later.position);
            let is_copy = earlier.position < later.position && earlier.text == later.text;
            if (was_corrected || is_copy) && doomed.insert(earlier.position) {
                unfollowed.push(earlier);
            }
        }
    }
    doomed
}

/// The older entries that one of these may have changed, without that being certain.
fn doubted_by(book: &Book<'_>, entries: &[Entry<'static>]) -> Result<Vec<Entry<'static>>> {
    let mut doubted = Vec::new();
    for entry in entries.iter().filter(|entry| entry.superseded_by.is_none()) {
        let verdicts = Verdicts::following(book, &with_related(book, entry)?, 1)?;
        for (&position, later) in &verdicts.later {
            if later.position == entry.position && !later.is_sure {
                doubted.extend(book.entry(position)?);
            }
        }
    }
    Ok(doubted)
}

/// The current values that come from these entries alone, each with all that it replaced.
fn values_given_by(book: &Book<'_>, mut entries: Vec<Entry<'static>>) -> Result<Vec<NoteValue>> {
    entries.retain(|entry| entry.superseded_by.is_none());
    entries.sort_by_key(|entry| entry.position);
    let positions: Vec<usize> = entries.iter().map(|entry| entry.position).collect();
    let is_theirs = |value: &NoteValue| positions.contains(&value.note) && !value.is_restated;

    for value in Verdicts::on(book, &entries)?
        .values
        .iter()
        .filter(|value| is_theirs(value))
    {
        let wanted = Wanted {
            value_key: Some(&value.key),
            shelf: Shelf::Current,
            ..Wanted::default()
        };
        entries.extend(book.newest(&wanted, MAX_VALUES_FOLLOWED, usize::MAX)?);
    }
    let mut values = Verdicts::following(book, &entries, positions.len())?.values;
    values.retain(is_theirs);
    Ok(values)
}

/// An entry that says nothing else is superseded. In any other, only the value is marked.
fn mark_outdated(old: &mut Entry<'_>, value: &NoteValue, old_value: &str) {
    let sentences: Vec<&str> = old.text.lines().flat_map(tomc_engine::sentences).collect();
    let says_more = sentences.len() > 1 || Standing::of(&[old.message()]).values.len() > 1;
    let place = place_of_value(old, &sentences, &value.key, old_value);
    match place.filter(|_| says_more) {
        Some(bytes) => {
            old.labels.outdated.push(OutdatedValue {
                key: value.key.clone(),
                bytes,
            });
            old.labels
                .outdated
                .sort_by_key(|outdated| outdated.bytes.start);
        }
        None => old.superseded_by = Some(value.note),
    }
}

/// The same characters may stand elsewhere in the entry, so a sentence that sets the key comes first.
fn place_of_value(
    entry: &Entry<'_>,
    sentences: &[&str],
    key: &str,
    value: &str,
) -> Option<Range<usize>> {
    let sets_key = |sentence: &&&str| {
        Standing::of(&[Message::note(sentence)])
            .values
            .iter()
            .any(|set| set.key == key)
    };
    let is_free = |bytes: &Range<usize>| {
        entry
            .labels
            .outdated
            .iter()
            .all(|marked| marked.bytes.end <= bytes.start || bytes.end <= marked.bytes.start)
    };
    sentences
        .iter()
        .filter(sets_key)
        .chain(sentences)
        .find_map(|sentence| {
            let sentence_start = sentence.as_ptr().addr() - entry.text.as_ptr().addr();
            let after_key = sentence.find(key).map_or(0, |at| at + key.len());
            let offset = sentence[after_key..]
                .find(value)
                .map(|at| after_key + at)
                .or_else(|| sentence.find(value))?;
            Some(sentence_start + offset..sentence_start + offset + value.len()).filter(is_free)
        })
}
