//! Compares current entries with each other, to find conflicting values and near duplicates.

use std::collections::HashMap;

use tomc_engine::notes::{near_duplicates, paraphrases};
use tomc_store::Entry;

use super::{Findings, name_of};
use crate::core::notebooks::BookResult;
use crate::notes::review_items::item::ReviewItemKind;
use crate::search::standing::ValueChanges;

/// Values are compared in only this much of the newest text, which bounds a review's time.
const MAX_REPLAYED_BYTES: usize = 16 << 20;
/// Two notes are compared by only this much of their starts, for the same reason.
const MAX_COMPARED_CHARS: usize = 2000;

/// One entry, or all the sections of one page. It is never empty.
type Note<'a> = &'a [Entry<'a>];

impl Findings<'_> {
    /// Finds the values of which it is not certain whether they replaced another, or were replaced.
    pub(super) fn find_conflicts(&mut self, current: &[Entry<'_>]) {
        let replayed = newest_within(current, MAX_REPLAYED_BYTES);
        let by_position: HashMap<usize, &Entry<'_>> = replayed
            .iter()
            .map(|entry| (entry.position, entry))
            .collect();
        for value in ValueChanges::replaying(replayed).values {
            let entry = by_position[&value.note];
            let key = &value.key;
            let new_value = &value.value;
            if !value.is_settled
                && let Some((old_value, old_position)) = value.replaced.last()
            {
                let detail = format!("{key} = {new_value}, or {old_value}");
                self.add_conflict(entry, by_position[old_position], &detail);
            }
            if let Some(doubt) = value.doubts.last() {
                self.add_conflict(entry, by_position[doubt], &format!("{key} = {new_value}"));
            }
        }
    }

    /// An entry or a page is never said to conflict with itself.
    fn add_conflict(&mut self, entry: &Entry<'_>, other: &Entry<'_>, detail: &str) {
        let name = name_of(entry);
        let other_name = name_of(other);
        if name != other_name {
            self.add(ReviewItemKind::Conflict, &name, &other_name, detail);
        }
    }

    /// Finds the notes that say nearly the same as an older one, in meaning or in words.
    pub(super) fn find_near_duplicates(&mut self, current: &[Entry<'_>]) -> BookResult<()> {
        let notes: Vec<Note<'_>> = current
            .chunk_by(|first, second| first.labels.is_on_page_of(&second.labels))
            .filter(|note| is_written_note(&note[0]))
            .collect();
        let starts: Vec<String> = notes.iter().map(|note| start_of_note(note)).collect();
        let by_meaning = paraphrases(&self.vectors_of(&notes)?);
        let by_words = near_duplicates(starts.iter().map(String::as_str));
        // Each note is listed once, and a match in words wins over one in meaning.
        let mut older_by_newer = HashMap::new();
        for (older, newer) in by_meaning.into_iter().chain(by_words) {
            older_by_newer.insert(newer, older);
        }
        for (newer, older) in older_by_newer {
            let name = name_of(&notes[newer][0]);
            let older_name = name_of(&notes[older][0]);
            self.add(
                ReviewItemKind::NearDuplicate,
                &name,
                &older_name,
                &starts[newer],
            );
        }
        Ok(())
    }

    /// The stored vectors of each note. They are empty if it has not been embedded.
    fn vectors_of(&self, notes: &[Note<'_>]) -> BookResult<Vec<Vec<u8>>> {
        let mut vectors = vec![Vec::new(); notes.len()];
        self.book.scan_vectors(|position, pieces| {
            let index = notes.partition_point(|note| note[note.len() - 1].position < position);
            if let Some(note) = notes.get(index)
                && note.iter().any(|entry| entry.position == position)
            {
                vectors[index].extend(pieces);
            }
        })?;
        Ok(vectors)
    }
}

/// The last entries whose texts together have at most `max_bytes`.
fn newest_within<'a, 'e>(entries: &'a [Entry<'e>], max_bytes: usize) -> &'a [Entry<'e>] {
    let mut bytes = 0;
    for (index, entry) in entries.iter().enumerate().rev() {
        bytes += entry.text.len();
        if bytes > max_bytes {
            return &entries[index + 1..];
        }
    }
    entries
}

/// A chat's messages and captured material repeat themselves, and nobody would merge them.
fn is_written_note(entry: &Entry<'_>) -> bool {
    entry.role.is_none() && !matches!(entry.category.as_deref(), Some("evidence" | "source"))
}

fn start_of_note(note: Note<'_>) -> String {
    note.iter()
        .flat_map(|entry| entry.text.chars().chain(['\n']))
        .take(MAX_COMPARED_CHARS)
        .collect()
}
