//! Compares current entries with each other, to find conflicts and near duplicates.

use std::collections::{HashMap, HashSet};

use tomc_engine::notes::{Look, is_negated, near_duplicates, paraphrases};
use tomc_store::Entry;

use super::{Findings, name_of};
use crate::core::notebooks::BookResult;
use crate::core::wording::one_line;
use crate::notes::review_items::item::ReviewItemKind;
use crate::search::standing::ValueChanges;
use crate::search::threads::NotebookThreads;

/// Values are compared in only this much of the newest text, which bounds a review's time.
const MAX_REPLAYED_BYTES: usize = 16 << 20;
/// Two notes are compared by only this much of their starts, for the same reason.
const MAX_COMPARED_CHARS: usize = 2000;
/// Only this many of the newest notes are checked for an earlier one that they may change.
const MAX_FOLLOWED_NOTES: usize = 1000;
/// A pair is worth a person's look from this chance on.
const MIN_OFFERED_CHANCE: f32 = 0.5;
/// An item quotes this much of each note of a pair.
const QUOTED_CHARS: usize = 56;

/// One entry, or all the sections of one page. It is never empty.
type Note<'a> = &'a [Entry<'a>];

impl Findings<'_> {
    /// Finds the values of which it is not certain whether they replaced another, or were replaced.
    /// Then it finds the near duplicates, and last the likely changes that give no value. A pair of
    /// entries is listed only for the first of these that it is.
    pub(super) fn compare(&mut self, current: &[Entry<'_>]) -> BookResult<()> {
        let replayed = newest_within(current, MAX_REPLAYED_BYTES);
        let by_position: HashMap<usize, &Entry<'_>> = replayed
            .iter()
            .map(|entry| (entry.position, entry))
            .collect();
        let changes = ValueChanges::replaying(replayed);
        let mut threads = NotebookThreads::of(self.book);
        for value in &changes.values {
            let entry = by_position[&value.note];
            let key = &value.key;
            let new_value = &value.value;
            if !value.is_settled
                && let Some((old_value, old_position)) = value.replaced.last()
                && threads.bears_out_doubt(by_position[old_position], value.note)?
            {
                let detail = format!("{key} = {new_value}, or {old_value}");
                self.add_conflict(entry, by_position[old_position], &detail);
            }
            if let Some(doubt) = value.doubts.last()
                && threads.bears_out_doubt(entry, *doubt)?
            {
                self.add_conflict(entry, by_position[doubt], &format!("{key} = {new_value}"));
            }
        }
        self.find_near_duplicates(current)?;
        self.find_likely_changes(current, &changes, &mut threads)
    }

    /// Finds the notes that are likely to change an earlier one, where nobody has said if they do.
    fn find_likely_changes(
        &mut self,
        current: &[Entry<'_>],
        changes: &ValueChanges,
        threads: &mut NotebookThreads<'_>,
    ) -> BookResult<()> {
        let notes = current.iter().rev().filter(|entry| is_written_note(entry));
        let mut pairs = Vec::new();
        for note in notes.take(MAX_FOLLOWED_NOTES) {
            let linked = threads.linked(note, Look::Back, MIN_OFFERED_CHANCE)?;
            let likeliest = linked.into_iter().find(|link| !link.entry.is_archived);
            pairs.extend(likeliest.map(|link| (note, link.entry)));
        }
        // What a value has settled, or has already put on the list, is not offered again.
        let listed = self.listed_pairs();
        for (note, earlier) in pairs {
            let is_listed = listed.contains(&(name_of(note), name_of(&earlier)));
            if !is_listed && !changes.later.contains_key(&earlier.position) {
                self.add_conflict(note, &earlier, &both_quoted(&note.text, &earlier.text));
            }
        }
        Ok(())
    }

    /// The names of the two sides of each conflict and near duplicate so far, in both orders.
    fn listed_pairs(&self) -> HashSet<(String, String)> {
        let mut pairs = HashSet::new();
        for item in &self.items {
            if let ReviewItemKind::Conflict | ReviewItemKind::NearDuplicate = item.kind {
                pairs.insert((item.entry.clone(), item.other.to_string()));
                pairs.insert((item.other.to_string(), item.entry.clone()));
            }
        }
        pairs
    }

    /// An entry or a page is never said to conflict with itself.
    fn add_conflict(&mut self, entry: &Entry<'_>, other: &Entry<'_>, detail: &str) {
        let name = name_of(entry);
        let other_name = name_of(other);
        if name != other_name && entry.labels.rival != Some(other.position) {
            self.add(ReviewItemKind::Conflict, &name, &other_name, detail);
        }
    }

    /// Finds the notes that say nearly the same as an older one, in meaning or in words. If only
    /// one of the two is negated, they conflict instead.
    fn find_near_duplicates(&mut self, current: &[Entry<'_>]) -> BookResult<()> {
        let notes: Vec<Note<'_>> = current
            .chunk_by(|first, second| first.labels.is_on_page_of(&second.labels))
            .filter(|note| is_written_note(&note[0]))
            .collect();
        let starts: Vec<String> = notes.iter().map(|note| start_of_note(note)).collect();
        let by_meaning = paraphrases(&self.vectors_of(&notes)?);
        let by_words = near_duplicates(&starts);
        // Each note is listed once, and a match in words wins over one in meaning.
        let mut older_by_newer = HashMap::new();
        for (older, newer) in by_meaning.into_iter().chain(by_words) {
            older_by_newer.insert(newer, older);
        }
        let listed = self.listed_pairs();
        for (newer, older) in older_by_newer {
            let name = name_of(&notes[newer][0]);
            let older_name = name_of(&notes[older][0]);
            if listed.contains(&(name.clone(), older_name.clone())) {
                continue;
            }
            if is_negated(&starts[newer]) == is_negated(&starts[older]) {
                let kind = ReviewItemKind::NearDuplicate;
                self.add(kind, &name, &older_name, &starts[newer]);
            } else {
                let detail = both_quoted(&starts[newer], &starts[older]);
                self.add(ReviewItemKind::Conflict, &name, &older_name, &detail);
            }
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

pub(super) fn both_quoted(newer: &str, older: &str) -> String {
    let [newer, older] = [newer, older].map(|text| one_line(text, QUOTED_CHARS));
    format!("{newer} / {older}")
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
