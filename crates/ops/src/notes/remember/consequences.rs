//! Finds what a new note may change, and the summary that it makes due.

use tomc_engine::notes::{Look, index_terms};
use tomc_store::{Entry, EntryFilter, EntryState, NotebookHandle};

use super::report::{Remembered, Replaced};
use crate::App;
use crate::core::notebooks::{BookResult, range_name};
use crate::core::settings::Settings;
use crate::core::wording::one_line;
use crate::search::index_matches::NOTE_AS_QUERY_BYTES;
use crate::search::meaning::QueryVector;
use crate::search::standing::ValueChanges;
use crate::search::threads::NotebookThreads;

/// The reply stays short, so it names only this many older entries, with this much of each.
const MAX_NAMED: usize = 5;
const MAX_REPLACED: usize = 3;
const MAX_SIMILAR_KEYS: usize = 2;
const QUOTED_CHARS: usize = 80;
/// The reader of the reply judges each entry, so a small chance is worth a line.
const MIN_RELATED_CHANCE: f32 = 0.015;
/// For each word of a key, only this many of the newest entries with a key are compared.
const KEYS_COMPARED_PER_WORD: usize = 8;
/// A summary is asked for after each block of this many entries.
const SUMMARY_BLOCK: usize = 16;
/// A wake shows a smaller notebook whole, so it needs no summaries.
const MIN_ENTRIES_TO_SUMMARISE: usize = 64;
/// Only the newest blocks are asked for, so that a large import does not leave a long backlog.
const RECENT_BLOCKS: usize = 4;

/// Adds to the report of a note that has just been saved.
pub(super) fn report_consequences(
    book: &NotebookHandle<'_>,
    vector: &QueryVector,
    report: &mut Remembered,
) -> BookResult<()> {
    let Some(position) = report.id else {
        return Ok(());
    };
    let Some(note) = book.entry(position)? else {
        return Ok(());
    };
    report.summary_due = summary_due(book, position + 1);

    let mut threads = NotebookThreads::from_new_note(book, vector);
    let linked = threads.linked(&note, Look::Back, MIN_RELATED_CHANCE)?;
    let changes = ValueChanges::made_by(book, &mut threads, &note, &linked)?;
    // Nobody has asked for these entries, so a private one stays out.
    let private = book.private_positions()?;
    report.replaces = replaced_by(book, &note, &changes)?;
    report.replaces.retain(|old| !private.contains(&old.id));
    report.replaces.truncate(MAX_REPLACED);

    if is_settled(report) {
        return Ok(());
    }
    let mut related = with_similar_keys(book, &note)?;
    related.extend(linked.into_iter().map(|link| link.entry));
    related.retain(|entry| !private.contains(&entry.position));
    for entry in related {
        let mut named = report.replaces.iter().chain(&report.related);
        let has_room = report.replaces.len() + report.related.len() < MAX_NAMED;
        if has_room && named.all(|old| old.id != entry.position) {
            report.related.push(quoted(&entry));
        }
    }
    Ok(())
}

/// A caller who has said what the note replaces needs no suggestions.
fn is_settled(report: &Remembered) -> bool {
    report.supersedes.is_some() || !report.replaced.is_empty()
}

/// Embeds the start of a new note, if a model is on and the reply is to name related entries.
pub(super) fn vector_of(
    app: &App,
    settings: Settings,
    note: &Entry<'_>,
    report: &Remembered,
) -> QueryVector {
    if is_settled(report) || report.id == Some(0) {
        return QueryVector::Unused;
    }
    let start = &note.text[..note.text.floor_char_boundary(NOTE_AS_QUERY_BYTES)];
    QueryVector::of(app, settings, start)
}

/// The entries whose values the note changes, and then those that it seems to reword.
fn replaced_by(
    book: &NotebookHandle<'_>,
    note: &Entry<'_>,
    changes: &ValueChanges,
) -> BookResult<Vec<Replaced>> {
    let mut replaced = Vec::new();
    for value in &changes.values {
        if value.note == note.position
            && !value.is_restated
            && let Some((old_value, old_position)) = value.replaced.last()
            && changes.later.contains_key(old_position)
        {
            replaced.push(Replaced {
                id: *old_position,
                said: one_line(&format!("{} = {old_value}", value.key), QUOTED_CHARS),
            });
        }
    }
    for (&position, change) in &changes.later {
        if change.position == note.position && change.is_rewording() {
            replaced.extend(book.entry(position)?.as_ref().map(quoted));
        }
    }
    Ok(replaced)
}

fn quoted(entry: &Entry<'_>) -> Replaced {
    let said = match &entry.labels.key {
        Some(key) => one_line(&format!("{key}: {}", entry.text), QUOTED_CHARS),
        None => one_line(&entry.text, QUOTED_CHARS),
    };
    Replaced {
        id: entry.position,
        said,
    }
}

/// The current entries whose keys have most in common with the note's: at least half of the words
/// of the shorter key.
fn with_similar_keys(
    book: &NotebookHandle<'_>,
    note: &Entry<'_>,
) -> BookResult<Vec<Entry<'static>>> {
    let words = index_terms(note.labels.key.as_deref());
    let mut similar = Vec::new();
    for word in &words {
        let wanted = EntryFilter {
            terms: vec![word.as_str()],
            positions: Some(0..note.position),
            entry_state: EntryState::Keyed,
            ..EntryFilter::default()
        };
        for entry in book.newest(&wanted, KEYS_COMPARED_PER_WORD, usize::MAX)? {
            let other_words = index_terms(entry.labels.key.as_deref());
            let shared = other_words.intersection(&words).count();
            if shared > 0 && 2 * shared >= words.len().min(other_words.len()) {
                similar.push((shared, entry));
            }
        }
    }
    similar.sort_by_key(|(shared, entry)| (*shared, entry.position));
    similar.dedup_by_key(|(_, entry)| entry.position);
    let best = similar.into_iter().rev().take(MAX_SIMILAR_KEYS);
    Ok(best.map(|(_, entry)| entry).collect())
}

/// If the entry before `end` completes a block, this names the oldest recent block with no summary.
fn summary_due(book: &NotebookHandle<'_>, end: usize) -> Option<String> {
    if end < MIN_ENTRIES_TO_SUMMARISE || !end.is_multiple_of(SUMMARY_BLOCK) {
        return None;
    }
    let first_start = end.saturating_sub(RECENT_BLOCKS * SUMMARY_BLOCK);
    (first_start..end)
        .step_by(SUMMARY_BLOCK)
        .map(|start| start..start + SUMMARY_BLOCK)
        .find(|block| matches!(book.summary(block), Ok(None)))
        .map(|block| range_name(&block))
}
