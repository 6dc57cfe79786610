//! Adds a source's notes and summaries to a notebook, without those that it already has.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use jiff::civil::Date;
use serde::Serialize;
use tomc_engine::Role;
use tomc_engine::notes::is_block;
use tomc_files::notes::{Note, Notes, Summary};
use tomc_messages::{Message, message};
use tomc_store::{
    Address, Entry, EntryFilter, EntryTerms, Labels, MAX_POSITION, NotebookHandle, OutdatedValue,
};
use ts_rs::TS;

use crate::core::notebooks::{BATCH_ENTRIES, BATCH_PAUSE, BookResult};
use crate::core::wording::one_line;
use crate::sources::histories::hash_of;
use crate::{App, Call, Result};

/// A summary is not indexed, so a transaction can take many more of them than of entries.
const BATCH_SUMMARIES: usize = BATCH_ENTRIES * 10;
// Another tool's limits are not ours, so a longer text is cut to these lengths and not refused.
const MAX_SUMMARY_CHARS: usize = 2000;
const MAX_IMPORTED_LABEL_CHARS: usize = 400;
/// A first import keeps the source's spacing, so a larger id would use up the notebook's positions.
pub(super) const MAX_SOURCE_ID: usize = MAX_POSITION / 4;

/// What an import added and what it skipped.
#[derive(Debug, Default, Serialize, TS)]
pub struct ImportReport {
    pub format: String,
    /// Nothing for a bundle, which is a snapshot.
    pub name: Option<String>,
    pub added: usize,
    pub added_summaries: usize,
    pub already_here: usize,
    pub skipped: usize,
    /// What was skipped and why, and what is uncertain.
    #[ts(as = "Vec<String>")]
    pub remarks: Vec<Message>,
    /// Given if the import encrypted its notebook with a key that has just been made.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub recovery_key: Option<String>,
}

/// The position in the notebook of each note, by the id that the note has in its source.
type PositionsById = HashMap<usize, usize>;

/// One import into one notebook.
struct Import<'a> {
    app: &'a App,
    address: &'a Address,
    positions: PositionsById,
    /// The notebook has entries from elsewhere, among which the new ones must find their time.
    joins_other_entries: bool,
    report: &'a mut ImportReport,
}

/// Adds the notes and summaries, and counts them in `report`. Gives a sentence for each summary
/// that had to be skipped.
pub(super) fn add_notes(
    app: &App,
    call: &Call,
    address: &Address,
    source: Notes,
    report: &mut ImportReport,
) -> Result<Vec<Message>> {
    let positions = app
        .read_book_if_any(address, |book| find_known(book, &source.entries))?
        .unwrap_or_default();
    report.already_here = positions.len();
    let mut new_notes = source.entries;
    let known_notes: Vec<Note> = new_notes
        .extract_if(.., |note| positions.contains_key(&note.id))
        .collect();

    let mut import = Import {
        app,
        address,
        positions,
        joins_other_entries: false,
        report,
    };
    app.change_book(address, true, |book| {
        import.assign_positions(book, &new_notes, &source.summaries)
    })?;
    import.add_entries(call, new_notes)?;
    let mut skipped = Vec::new();
    for batch in source.summaries.chunks(BATCH_SUMMARIES) {
        skipped.extend(app.change_book(address, false, |book| import.add_summaries(book, batch))?);
    }
    app.change_book(address, false, |book| {
        import.mark_superseded(book, &known_notes)
    })?;
    Ok(skipped)
}

/// The positions of the notes that the notebook already has. Each entry stands for one note only.
pub(super) fn find_known(book: &NotebookHandle<'_>, notes: &[Note]) -> BookResult<PositionsById> {
    let mut positions_by_fingerprint = HashMap::<u128, Vec<usize>>::new();
    book.scan(&EntryFilter::default(), |entry| {
        let key = entry.labels.key.as_deref();
        // A source may or may not give dates, so each entry is filed both ways.
        for date in [Some(entry.said_on), None] {
            let hash = fingerprint(key, entry.speaker.as_deref(), &entry.text, date);
            positions_by_fingerprint
                .entry(hash)
                .or_default()
                .push(entry.position);
        }
        ControlFlow::Continue(())
    })?;
    let mut known = PositionsById::new();
    for note in notes {
        let hash = fingerprint(
            note.key.as_deref(),
            note.speaker.as_deref(),
            &note.text,
            note.date,
        );
        if let Some(position) = positions_by_fingerprint.get_mut(&hash).and_then(Vec::pop) {
            known.insert(note.id, position);
        }
    }
    Ok(known)
}

/// An entry is the same if its key, speaker and text are, and its date if the source has one.
fn fingerprint(key: Option<&str>, speaker: Option<&str>, text: &str, date: Option<Date>) -> u128 {
    hash_of(&(key.map(tomc_store::label_key), speaker, text.trim(), date))
}

impl Import<'_> {
    /// Reserves room for the new notes, and gives each its position.
    fn assign_positions(
        &mut self,
        book: &mut NotebookHandle<'_>,
        new_notes: &[Note],
        summaries: &[Summary],
    ) -> BookResult<()> {
        self.report.name = Some(book.notebook.name.clone());
        self.joins_other_entries = book.notebook.entries > self.positions.len();

        // A first import keeps the source's spacing, so that its summaries still fall on blocks.
        let mut spaced_start = self.start_of_unfinished_import(book, new_notes);
        if self.positions.is_empty()
            && let Some(last) = new_notes.last()
        {
            let count = last.id + 1;
            spaced_start = Some(book.reserve(count, longest_block_within(summaries, count))?);
        }
        if let Some(start) = spaced_start {
            for note in new_notes {
                self.positions.insert(note.id, start + note.id);
            }
        } else {
            let start = book.reserve(new_notes.len(), 1)?;
            for (index, note) in new_notes.iter().enumerate() {
                self.positions.insert(note.id, start + index);
            }
        }
        Ok(())
    }

    /// Where an import that was cut short began, if the room that it reserved is still free.
    fn start_of_unfinished_import(
        &self,
        book: &NotebookHandle<'_>,
        new_notes: &[Note],
    ) -> Option<usize> {
        let (&any_id, &its_position) = self.positions.iter().next()?;
        let start = its_position.checked_sub(any_id)?;
        let has_source_spacing = self
            .positions
            .iter()
            .all(|(id, position)| start + id == *position);
        let room = start + new_notes.first()?.id..start + new_notes.last()?.id + 1;
        if !has_source_spacing || room.end > book.notebook.next_position {
            return None;
        }
        let in_room = EntryFilter {
            positions: Some(room),
            ..EntryFilter::default()
        };
        let is_free = book.positions(&in_room, 1).ok()?.is_empty();
        is_free.then_some(start)
    }

    fn add_entries(&mut self, call: &Call, new_notes: Vec<Note>) -> Result<()> {
        let total = new_notes.len();
        let mut notes = new_notes.into_iter();
        while self.report.added < total {
            let batch: Vec<Entry<'_>> = notes
                .by_ref()
                .take(BATCH_ENTRIES)
                .map(|note| self.entry_of(note))
                .collect();
            let batch_length = batch.len();
            if let Err(error) = self.add_batch(batch) {
                let outcome = message!(importing.partly_imported, added = self.report.added, total);
                let mut error = error.with_outcome(outcome);
                error.fix += message!(importing.fix_partly_imported);
                return Err(error);
            }
            self.report.added += batch_length;
            if let Some(show_progress) = call.caller.progress {
                show_progress(self.report.added, total);
            }
            std::thread::sleep(BATCH_PAUSE);
        }
        Ok(())
    }

    fn add_batch(&self, mut batch: Vec<Entry<'_>>) -> Result<()> {
        // Digests take time, so they are made before other writers are locked out.
        let digests = EntryTerms::of(&batch);
        self.app.change_book(self.address, false, |book| {
            Ok(book.take_in(&mut batch, &digests)?)
        })
    }

    /// Stores the summaries of blocks that have none, and gives a sentence for each that it skips.
    fn add_summaries(
        &mut self,
        book: &NotebookHandle<'_>,
        summaries: &[Summary],
    ) -> BookResult<Vec<Message>> {
        let mut skipped = Vec::new();
        for summary in summaries {
            if summary.text.trim().is_empty() {
                continue;
            }
            match self.block_in_notebook(summary) {
                Some(block) if block.end <= book.notebook.next_position => {
                    if book.summary(&block)?.is_none() {
                        book.set_summary(&block, &one_line(&summary.text, MAX_SUMMARY_CHARS))?;
                        self.report.added_summaries += 1;
                    }
                }
                _ => skipped.push(message!(
                    importing.summary_is_scattered,
                    first = summary.first,
                    last = summary.last
                )),
            }
        }
        Ok(skipped)
    }

    /// Where a summary's block lies in the notebook, if its first and last notes have moved alike
    /// and it is still a block there.
    fn block_in_notebook(&self, summary: &Summary) -> Option<Range<usize>> {
        let ids = block_of(summary)?;
        let start_implied_by = |id: usize| self.positions.get(&id)?.checked_sub(id - ids.start);
        // A block may have gaps and be vast, so no more ids are tried than there are notes.
        let max_tried = self.positions.len();
        let start = ids.clone().take(max_tried).find_map(start_implied_by)?;
        let start_by_last_note = ids
            .clone()
            .rev()
            .take(max_tried)
            .find_map(start_implied_by)?;
        let block = start..start + ids.len();
        (start == start_by_last_note && is_block(&block)).then_some(block)
    }

    /// A note that the source has replaced since an earlier import is replaced here too.
    fn mark_superseded(
        &self,
        book: &mut NotebookHandle<'_>,
        known_notes: &[Note],
    ) -> BookResult<()> {
        for note in known_notes {
            let Some(successor_id) = note.superseded_by else {
                continue;
            };
            let Some(entry) = book.entry(self.positions[&note.id])? else {
                continue;
            };
            let successor = self.positions.get(&successor_id).copied();
            if entry.superseded_by.is_some() && entry.superseded_by != successor {
                continue;
            }
            let mut marked = entry.clone();
            marked.superseded_by = match successor {
                Some(position) => Some(position),
                // The source has deleted the successor, so a position that stays empty stands for it.
                None => Some(book.reserve(1, 1)?),
            };
            marked.is_corrected |= note.corrected;
            marked.labels.is_replaced |= note.replaced;
            if marked != entry {
                book.relabel(&marked)?;
            }
        }
        Ok(())
    }

    /// The position of a note's successor. One that was deleted before the export is given the
    /// position that it would have had, so that the note stays superseded.
    fn successor_position(&self, note: &Note) -> Option<usize> {
        let successor_id = note.superseded_by?;
        if let Some(&position) = self.positions.get(&successor_id) {
            return Some(position);
        }
        let own_position = self.positions[&note.id];
        Some((own_position + successor_id.min(MAX_SOURCE_ID)).saturating_sub(note.id))
    }

    fn entry_of(&self, note: Note) -> Entry<'static> {
        let now = self.app.now();
        let created_at = note.created.unwrap_or(now);
        let superseded_by = self.successor_position(&note);
        let has_expired = expiry_of(&note).is_some_and(|day| day <= self.app.today());
        let outdated = note.outdated.into_iter().map(|value| OutdatedValue {
            key: value.key,
            bytes: value.start..value.end,
        });
        Entry {
            position: self.positions[&note.id],
            text: note.text.into(),
            role: note.role.and_then(|role| Role::from_name(&role)),
            speaker: note.speaker,
            said_on: note.date.unwrap_or_else(|| self.app.day_of(created_at)),
            category: note
                .category
                .and_then(clean_label)
                .map(|category| category.to_lowercase()),
            labels: Labels {
                key: note.key.and_then(clean_label),
                tags: note.tags.into_iter().filter_map(clean_label).collect(),
                file: note.file.and_then(clean_label),
                is_doubted: note.doubted,
                is_replaced: note.replaced,
                outdated: outdated.collect(),
                extra: note.extra,
                ..Labels::default()
            },
            created_at,
            touched_at: note.touched.unwrap_or(now),
            is_pinned: note.pinned,
            is_archived: note.archived || has_expired,
            superseded_by,
            is_corrected: note.corrected,
            is_moved_in: note.moved_in || (self.joins_other_entries && note.created.is_some()),
            is_lasting: false,
        }
    }
}

/// The ids that a summary covers, if they form a block that a notebook can have a summary of.
fn block_of(summary: &Summary) -> Option<Range<usize>> {
    let ids = summary.first..summary.last.checked_add(1)?;
    let is_valid = is_block(&ids) && ids.len() > 1 && ids.end <= MAX_POSITION;
    is_valid.then_some(ids)
}

/// The length of the longest summarised block that fits in `count` entries. If the import starts at
/// a multiple of this, all the shorter blocks stay blocks too.
fn longest_block_within(summaries: &[Summary], count: usize) -> usize {
    summaries
        .iter()
        .filter_map(block_of)
        .map(|block| block.len())
        .filter(|&length| length <= count)
        .max()
        .unwrap_or(1)
}

fn expiry_of(note: &Note) -> Option<Date> {
    note.extra.get("expires")?.as_str()?.parse().ok()
}

/// The label on one line, or nothing if it is blank.
fn clean_label(label: String) -> Option<String> {
    let line = one_line(&label, MAX_IMPORTED_LABEL_CHARS);
    (!line.is_empty()).then_some(line)
}
