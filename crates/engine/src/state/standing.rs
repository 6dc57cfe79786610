//! Replays notes in order, by the same reading as a recall, and says what stands.

use super::rules::standing_rules;
use super::{Fact, Origin, replay};
use crate::read::rules::Force;
use crate::source::history::{History, Message};

/// A note's place among those that were given to [`Standing::of`].
///
/// It is not the entry's position in its notebook: a caller may replay any entries in any order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NoteIndex(usize);

impl NoteIndex {
    /// Returns the index into the slice of notes.
    pub fn get(self) -> usize {
        self.0
    }

    fn of_segment(segment: usize, history: &History) -> Self {
        Self(history.message_of(segment))
    }
}

/// A key's current value.
///
/// `Note` is how a note is named. The engine names it by a [`NoteIndex`], which
/// [`NoteValue::map_notes`] turns into the position of its entry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NoteValue<Note = usize> {
    pub key: String,
    pub value: String,
    /// The note that gives the value.
    pub note: Note,
    /// The value was put down as one, or has changed, so it is no mere remark.
    pub is_notable: bool,
    /// The value is written as `key: value`.
    pub is_listed: bool,
    /// The value is sure to have replaced those before it.
    pub is_settled: bool,
    /// The note only says again what was already so.
    pub is_restated: bool,
    /// Each earlier value with its note, oldest first.
    pub replaced: Vec<(String, Note)>,
    /// The later notes that may have changed the value.
    pub doubts: Vec<Note>,
}

impl<Note> NoteValue<Note> {
    /// Names every note in another way.
    pub fn map_notes<Other>(self, rename: impl Fn(Note) -> Other) -> NoteValue<Other> {
        let replaced = self.replaced.into_iter();
        NoteValue {
            key: self.key,
            value: self.value,
            note: rename(self.note),
            is_notable: self.is_notable,
            is_listed: self.is_listed,
            is_settled: self.is_settled,
            is_restated: self.is_restated,
            replaced: replaced
                .map(|(value, note)| (value, rename(note)))
                .collect(),
            doubts: self.doubts.into_iter().map(&rename).collect(),
        }
    }
}

/// What a run of notes says, once the later ones have overruled the earlier.
#[derive(Debug, Default)]
pub struct Standing {
    /// The current value of each key.
    pub values: Vec<NoteValue<NoteIndex>>,
    /// Each note that gives a value, current or not, with the place of its key among `values`.
    pub setting_values: Vec<(NoteIndex, usize)>,
    /// The notes that give a standing rule.
    pub setting_rules: Vec<NoteIndex>,
}

impl Standing {
    /// Replays `notes`, which are in the order in which they were said.
    pub fn of(notes: &[Message<'_>]) -> Self {
        let mut standing = Self::default();
        let Ok(history) = History::from_messages(notes) else {
            return standing;
        };
        let note_of = |segment: usize| NoteIndex::of_segment(segment, &history);
        let (ledger, _) = replay(&history);
        for fact in ledger.facts {
            let place = standing.values.len();
            let earlier_lines = fact.past.iter().map(|&(_, segment)| segment);
            for segment in earlier_lines.chain([fact.source()]) {
                standing.setting_values.push((note_of(segment), place));
            }
            standing.values.push(value_of(fact, &history));
        }
        for rule in standing_rules(&history) {
            if rule.force == Force::Standing {
                standing.setting_rules.push(note_of(rule.segment));
            }
        }
        standing
    }
}

fn value_of(fact: Fact, history: &History) -> NoteValue<NoteIndex> {
    let note_of = |segment: usize| NoteIndex::of_segment(segment, history);
    let replaced: Vec<(String, NoteIndex)> = fact
        .replaced()
        .map(|(value, segment)| (value.clone(), note_of(*segment)))
        .collect();
    let is_restated = fact
        .past
        .last()
        .is_some_and(|(before, _)| fact.has_value(before));
    NoteValue {
        note: note_of(fact.source()),
        is_notable: fact.is_typed() || !replaced.is_empty(),
        is_listed: fact.origin == Origin::Listed,
        is_settled: fact.rival.is_none(),
        is_restated,
        replaced,
        doubts: fact.doubts.iter().copied().map(note_of).collect(),
        key: fact.key,
        value: fact.value,
    }
}
