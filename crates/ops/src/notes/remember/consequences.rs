//! Finds what a new note changes: the values that it replaces, and the summary that it makes due.

use tomc_store::{Entry, NotebookHandle};

use super::{Remembered, Replaced};
use crate::core::notebooks::{BookResult, range_name};
use crate::core::wording::one_line;
use crate::search::index_matches::with_related;
use crate::search::standing::ValueChanges;

/// The reply stays short, so it names only this many replaced entries, with this much of each.
const MAX_REPLACED: usize = 3;
const QUOTED_CHARS: usize = 80;
/// A summary is asked for after each block of this many entries.
const SUMMARY_BLOCK: usize = 16;
/// A wake shows a smaller notebook whole, so it needs no summaries.
const MIN_ENTRIES_TO_SUMMARISE: usize = 64;
/// Only the newest blocks are asked for, so that a large import does not leave a long backlog.
const RECENT_BLOCKS: usize = 4;

/// Adds to the report of a note that has just been saved.
pub(super) fn report_consequences(
    book: &NotebookHandle<'_>,
    report: &mut Remembered,
) -> BookResult<()> {
    if let Some(position) = report.id
        && let Some(note) = book.entry(position)?
    {
        report.replaces = replaced_by(book, &note)?;
        report.summary_due = summary_due(book, position + 1);
    }
    Ok(())
}

/// The entries whose values the note changes, and then those that it seems to reword.
fn replaced_by(book: &NotebookHandle<'_>, note: &Entry<'static>) -> BookResult<Vec<Replaced>> {
    let related = with_related(book, note)?;
    let changes = ValueChanges::following(book, &related, 1)?;
    let mut replaced = Vec::new();
    for value in &changes.values {
        if value.note == note.position
            && !value.is_restated
            && let Some((old_value, old_position)) = value.replaced.last()
            && *old_position != note.position
        {
            replaced.push(Replaced {
                id: *old_position,
                said: one_line(&format!("{} = {old_value}", value.key), QUOTED_CHARS),
            });
        }
    }
    for old in &related {
        if let Some(change) = changes.later.get(&old.position)
            && change.position == note.position
            && change.is_rewording()
        {
            replaced.push(Replaced {
                id: old.position,
                said: one_line(&old.text, QUOTED_CHARS),
            });
        }
    }
    replaced.truncate(MAX_REPLACED);
    Ok(replaced)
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
