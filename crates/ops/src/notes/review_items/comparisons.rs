//! Compares current entries with each other, to find conflicts and near duplicates.

use std::collections::{HashMap, HashSet};

use tomc_engine::notes::{Look, compared_start, is_negated, near_duplicates, paraphrases};
use tomc_engine::side_by_side;
use tomc_store::{Entry, EntryFilter, EntryState, NotebookHandle, Sign};

use super::{Findings, name_of};
use crate::core::notebooks::BookResult;
use crate::core::wording::one_line;
use crate::notes::review_items::item::ReviewItemKind;
use crate::search::standing::ValueChanges;
use crate::search::threads::NotebookThreads;

/// Values are compared in only this much of the newest text, which bounds a review's time.
const MAX_REPLAYED_BYTES: usize = 16 << 20;
/// Of more entries than this, only those that bear on values are replayed.
const MAX_ENTRIES_REPLAYED_WHOLE: usize = 2000;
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
        let notes: Vec<Note<'_>> = current
            .chunk_by(|first, second| first.labels.is_on_page_of(&second.labels))
            .filter(|note| is_written_note(&note[0]))
            .collect();
        let vectors = self.vectors_of(&notes)?;
        let replayed = bearing_on_values(self.book, newest_within(current, MAX_REPLAYED_BYTES))?;
        let mut threads = NotebookThreads::of(self.book);
        // Only following the threads needs the database.
        let (likely_changes, (changes, likenesses)) = side_by_side(
            || likely_changes(current, &mut threads),
            || {
                (
                    ValueChanges::replaying(&replayed),
                    Likenesses::of(&notes, &vectors),
                )
            },
        );
        self.add_uncertain_values(&replayed, &changes, &mut threads)?;
        self.add_near_duplicates(&notes, likenesses);
        // What a value has settled, or has already put on the list, is not offered again.
        let listed = self.listed_pairs();
        for (note, earlier) in likely_changes? {
            let is_listed = listed.contains(&(name_of(note), name_of(&earlier)));
            if !is_listed && !changes.later.contains_key(&earlier.position) {
                self.add_conflict(note, &earlier, &both_quoted(&note.text, &earlier.text));
            }
        }
        Ok(())
    }

    fn add_uncertain_values(
        &mut self,
        replayed: &[Entry<'_>],
        changes: &ValueChanges,
        threads: &mut NotebookThreads<'_>,
    ) -> BookResult<()> {
        let by_position: HashMap<usize, &Entry<'_>> = replayed
            .iter()
            .map(|entry| (entry.position, entry))
            .collect();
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

    /// If only one of two like notes is negated, they conflict instead.
    fn add_near_duplicates(&mut self, notes: &[Note<'_>], likenesses: Likenesses) {
        let Likenesses {
            starts,
            older_by_newer,
        } = likenesses;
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

/// The notes that say nearly the same as an older one, in meaning or in words. A note goes by its
/// place among those that were compared.
struct Likenesses {
    starts: Vec<String>,
    older_by_newer: HashMap<usize, usize>,
}

impl Likenesses {
    fn of(notes: &[Note<'_>], vectors: &[Vec<u8>]) -> Self {
        let starts: Vec<String> = notes.iter().map(|note| start_of_note(note)).collect();
        // Each note is listed once, and a match in words wins over one in meaning.
        let pairs = paraphrases(vectors)
            .into_iter()
            .chain(near_duplicates(&starts));
        Self {
            older_by_newer: pairs.map(|(older, newer)| (newer, older)).collect(),
            starts,
        }
    }
}

/// Each of the newest notes that is likely to change an earlier one, with that one.
fn likely_changes<'a>(
    current: &'a [Entry<'a>],
    threads: &mut NotebookThreads<'_>,
) -> BookResult<Vec<(&'a Entry<'a>, Entry<'static>)>> {
    let notes = current.iter().rev().filter(|entry| is_written_note(entry));
    let mut pairs = Vec::new();
    for note in notes.take(MAX_FOLLOWED_NOTES) {
        let linked = threads.linked(note, Look::Back, MIN_OFFERED_CHANCE)?;
        let likeliest = linked.into_iter().find(|link| !link.entry.is_archived);
        pairs.extend(likeliest.map(|link| (note, link.entry)));
    }
    Ok(pairs)
}

/// Of many entries, those that the index knows to give a value or to tell of a change, and each
/// one straight after a value. Reading all the others would take most of a review's time.
fn bearing_on_values<'e>(
    book: &NotebookHandle<'_>,
    entries: &[Entry<'e>],
) -> BookResult<Vec<Entry<'e>>> {
    if entries.len() <= MAX_ENTRIES_REPLAYED_WHOLE {
        return Ok(entries.to_vec());
    }
    let with_values = EntryFilter {
        entry_state: EntryState::Values,
        ..EntryFilter::default()
    };
    let with_changes = EntryFilter {
        sign: Some(Sign::Change),
        ..EntryFilter::default()
    };
    let mut positions = HashSet::<usize>::from_iter(book.positions(&with_changes, usize::MAX)?);
    for position in book.positions(&with_values, usize::MAX)? {
        positions.extend([position, position + 1]);
    }
    let bearing = entries
        .iter()
        .filter(|entry| positions.contains(&entry.position));
    Ok(bearing.cloned().collect())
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
    compared_start(note.iter().map(|entry| &*entry.text))
}
