//! Lets the engine follow threads through a stored notebook: which later entries may change an
//! earlier one.

use std::ops::Range;

use tomc_engine::count_tokens;
use tomc_engine::notes::{LABELLED_CHANCE, Link, Look, NoteSource, Piece, Threads};
use tomc_store::{Entry, EntryFilter, NotebookHandle, Result};

use crate::core::models::ModelChoice;
use crate::search::meaning::QueryVector;

/// A longer entry is a document, and not a statement that a note replaces.
pub(super) const MAX_LINKED_BYTES: usize = 4000;
/// A longer note speaks of several things, so a change in one of them does not label it.
const MAX_LABELLED_BYTES: usize = 400;
/// A doubt about a value needs this chance that the later entry changes the earlier.
const DOUBTED_CHANCE: f32 = 0.6;
/// A note of so few tokens, straight after a value, has no subject of its own.
const MAX_AFTERTHOUGHT_TOKENS: usize = 8;
/// An entry's meaning is compared with only this many of the newest entries.
const MAX_COMPARED_BY_MEANING: usize = 4000;

/// The threads of one notebook, for as long as it is open.
pub(crate) struct NotebookThreads<'a> {
    book: &'a NotebookHandle<'a>,
    threads: Threads<'static, StoredNotes<'a>>,
    has_model: bool,
}

/// Another entry, and the chance that the later of the two changes the earlier.
pub(crate) struct LinkedEntry {
    pub(crate) entry: Entry<'static>,
    pub(crate) chance: f32,
}

impl<'a> NotebookThreads<'a> {
    /// Threads that go by words alone.
    pub(crate) fn of(book: &'a NotebookHandle<'a>) -> Self {
        Self::with_model(book, None)
    }

    /// Threads that also go by the vectors that this model has made.
    pub(crate) fn with_model(book: &'a NotebookHandle<'a>, model: Option<ModelChoice>) -> Self {
        Self::through(StoredNotes {
            book,
            model,
            new_vector: None,
        })
    }

    /// Threads for looking back from a note that is too new to have a stored vector.
    pub(crate) fn from_new_note(book: &'a NotebookHandle<'a>, vector: &'a QueryVector) -> Self {
        Self::through(StoredNotes {
            book,
            model: vector.model(),
            new_vector: vector.piece(),
        })
    }

    fn through(notes: StoredNotes<'a>) -> Self {
        Self {
            book: notes.book,
            has_model: notes.model.is_some(),
            threads: Threads::new(notes),
        }
    }

    /// The entry's links of at least this chance, the likeliest first.
    pub(crate) fn linked(
        &mut self,
        entry: &Entry<'_>,
        look: Look,
        min_chance: f32,
    ) -> Result<Vec<LinkedEntry>> {
        let mut linked = Vec::new();
        if !takes_part(entry) {
            return Ok(linked);
        }
        for Link { position, chance } in self.threads.links(entry.position, look)? {
            if chance >= min_chance
                && let Some(other) = self.book.entry(position)?
                && may_be_linked(entry, &other)
            {
                linked.push(LinkedEntry {
                    entry: other,
                    chance,
                });
            }
        }
        Ok(linked)
    }

    pub(crate) fn is_changeable(&mut self, position: usize) -> Result<bool> {
        self.threads.is_changeable(position)
    }

    /// The position of the later entry for which this one is labelled as perhaps changed. It
    /// depends on the notebook alone, so every query and every door gives the same label.
    pub(crate) fn likely_change(&mut self, entry: &Entry<'_>) -> Result<Option<usize>> {
        if entry.text.len() > MAX_LABELLED_BYTES || !self.is_changeable(entry.position)? {
            return Ok(None);
        }
        let later = self.linked(entry, Look::AheadForRepeats, LABELLED_CHANCE)?;
        Ok(later.iter().map(|link| link.entry.position).max())
    }

    /// Whether the replay's doubt about an entry's value is worth a label. The replay doubts a
    /// value at any later sign of a change, and most such notes are about something else.
    pub(crate) fn bears_out_doubt(&mut self, entry: &Entry<'_>, later: usize) -> Result<bool> {
        let Some(later) = self.book.entry(later)? else {
            return Ok(false);
        };
        let is_afterthought = later.position == entry.position + 1
            && count_tokens(&later.text) <= MAX_AFTERTHOUGHT_TOKENS;
        if is_afterthought || !takes_part(entry) {
            return Ok(true);
        }
        // A label must be the same with a model as without.
        let linked = if self.has_model {
            Self::of(self.book).linked(entry, Look::Ahead, DOUBTED_CHANCE)?
        } else {
            self.linked(entry, Look::Ahead, DOUBTED_CHANCE)?
        };
        Ok(linked
            .iter()
            .any(|link| link.entry.position == later.position))
    }
}

/// A vault's pages have no order in time, and say themselves what they supersede.
fn takes_part(entry: &Entry<'_>) -> bool {
    entry.superseded_by.is_none()
        && !entry.labels.is_of_page()
        && entry.text.len() <= MAX_LINKED_BYTES
}

/// Two keys name two things, however alike their texts are. And an entry that was stored later
/// changes nothing if it was said earlier, as an imported one may have been.
fn may_be_linked(one: &Entry<'_>, other: &Entry<'_>) -> bool {
    let (earlier, later) = if one.position < other.position {
        (one, other)
    } else {
        (other, one)
    };
    let have_keys = earlier.labels.key.is_some() && later.labels.key.is_some();
    let were_said_in_order = if later.is_moved_in {
        (earlier.said_on, earlier.created_at) <= (later.said_on, later.created_at)
    } else {
        earlier.said_on <= later.said_on
    };
    !have_keys && were_said_in_order
}

struct StoredNotes<'a> {
    book: &'a NotebookHandle<'a>,
    model: Option<ModelChoice>,
    /// This stands in for the stored vector of the note whose neighbours are wanted.
    new_vector: Option<Piece<'a>>,
}

impl NoteSource for StoredNotes<'_> {
    type Error = tomc_store::Error;

    fn note_count(&self) -> usize {
        self.book.notebook.entries
    }

    fn end(&self) -> usize {
        self.book.notebook.next_position
    }

    fn newest_with(&self, terms: &[&str], among: Range<usize>, limit: usize) -> Result<Vec<usize>> {
        let wanted = EntryFilter {
            terms: terms.to_vec(),
            positions: Some(among),
            ..EntryFilter::default()
        };
        self.book.positions(&wanted, limit)
    }

    fn text_of(&self, position: usize) -> Result<Option<String>> {
        let entry = self.book.entry(position)?.filter(takes_part);
        Ok(entry.map(|entry| match entry.labels.key {
            Some(key) => format!("{key}: {}", entry.text),
            None => entry.text.into_owned(),
        }))
    }

    fn closeness(&self, position: usize, among: Range<usize>) -> Result<Vec<(usize, f32)>> {
        let mut closeness = Vec::new();
        let Some(choice) = self.model else {
            return Ok(closeness);
        };
        let mut own_records = Vec::new();
        self.book
            .scan_vectors_among(position..position + 1, |_, records| {
                own_records.extend(records);
            })?;
        let Some(own) = self.new_vector.or(Piece::all_in(&own_records).next()) else {
            return Ok(closeness);
        };
        let first = among.end.saturating_sub(MAX_COMPARED_BY_MEANING);
        let newest = first.max(among.start)..among.end;
        self.book.scan_vectors_among(newest, |other, records| {
            if let Some(piece) = Piece::all_in(records).next() {
                closeness.push((other, choice.model().closeness(piece.cosine(own))));
            }
        })?;
        Ok(closeness)
    }
}
