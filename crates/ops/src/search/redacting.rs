//! Learns a notebook's secrets before a few of its lines are handed on.

use std::collections::BTreeSet;

use tomc_engine::{Message, Redactor, start_of};
use tomc_store::{Entry, EntryFilter, EntryState, NotebookHandle};

use crate::core::notebooks::BookResult;

/// A hook must be quick, so only this many of the newest entries with a key are studied.
const MAX_KEYED_ENTRIES: usize = 200;
const MAX_KEYED_BYTES: usize = 32 << 10;
/// A line shows only the start of its entry, so only this much of each entry is studied.
const MAX_ENTRY_BYTES: usize = 2000;

/// Makes a redactor for these lines. Each comes with the position of its entry, if it shows one.
///
/// What marks a value as a secret may stand outside the lines: in the entry that asked for it, or
/// in the key of an entry that a summary repeats.
pub(super) fn redactor_for(
    book: &NotebookHandle<'_>,
    lines: &[(Option<usize>, String)],
) -> BookResult<Redactor> {
    if lines.is_empty() {
        return Ok(Redactor::default());
    }
    let keyed = EntryFilter {
        entry_state: EntryState::Keyed,
        ..EntryFilter::default()
    };
    let mut entries = book.newest(&keyed, MAX_KEYED_ENTRIES, MAX_KEYED_BYTES)?;
    let shown = lines.iter().filter_map(|(position, _)| *position);
    let with_neighbours: BTreeSet<usize> = shown
        .flat_map(|position| position.saturating_sub(1)..=position + 1)
        .collect();
    for position in with_neighbours {
        entries.extend(book.entry(position)?);
    }
    let mut messages: Vec<Message<'_>> = entries.iter().map(Entry::message).collect();
    for message in &mut messages {
        message.text = start_of(&message.text, MAX_ENTRY_BYTES).into_owned().into();
    }
    messages.extend(lines.iter().map(|(_, line)| Message::note(line)));
    Ok(Redactor::studying_messages(
        &messages,
        &secrets_filed_in(&entries),
    ))
}

/// The secrets that only the keys, the categories and the tags of these entries give away.
pub(crate) fn secrets_filed_in(entries: &[Entry<'_>]) -> Vec<String> {
    entries.iter().flat_map(Entry::filed_secrets).collect()
}
