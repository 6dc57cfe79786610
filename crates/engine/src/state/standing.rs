//! Replays notes in order, by the same reading as a recall, and says what stands.

use crate::read::rules::{Force, standing_rules};
use crate::state::{Origin, replay};
use crate::{History, Message};

/// A key's current value. Notes are given by their place among those that were replayed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NoteValue {
    pub key: String,
    pub value: String,
    pub note: usize,
    /// It was put down as a value, or has changed, so it is no mere statement.
    pub is_notable: bool,
    /// It is written as `key: value`.
    pub is_listed: bool,
    /// It is sure to have replaced the values before it.
    pub is_settled: bool,
    /// The note only says again what was already so.
    pub is_restated: bool,
    /// Oldest first.
    pub replaced: Vec<(String, usize)>,
    /// Later notes that may have changed it.
    pub doubts: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Standing {
    pub values: Vec<NoteValue>,
    /// Each note that gives a value, current or not, with the place of its key among the values.
    pub setting_values: Vec<(usize, usize)>,
    /// The notes that give a standing rule.
    pub setting_rules: Vec<usize>,
}

impl Standing {
    pub fn of(notes: &[Message<'_>]) -> Self {
        let Ok(history) = History::from_messages(notes) else {
            return Self::default();
        };
        let note_of = |segment: usize| history.message_of(segment);
        let mut standing = Self::default();
        for fact in replay(&history)
            .0
            .facts
            .into_iter()
            .filter(|fact| fact.origin != Origin::Faint)
        {
            let replaced: Vec<(String, usize)> = fact
                .replaced()
                .map(|(value, at)| (value.clone(), note_of(*at)))
                .collect();
            let sources = fact.past.iter().map(|&(_, at)| at).chain([fact.sources[0]]);
            standing
                .setting_values
                .extend(sources.map(|at| (note_of(at), standing.values.len())));
            standing.values.push(NoteValue {
                note: note_of(fact.sources[0]),
                is_notable: fact.is_typed() || !replaced.is_empty(),
                is_listed: fact.origin == Origin::Listed,
                is_settled: fact.rival.is_none(),
                is_restated: fact
                    .past
                    .last()
                    .is_some_and(|(before, _)| before.eq_ignore_ascii_case(&fact.value)),
                replaced,
                doubts: fact.doubts.iter().copied().map(note_of).collect(),
                key: fact.key,
                value: fact.value,
            });
        }
        let rules = standing_rules(&history)
            .into_iter()
            .filter(|rule| rule.force == Force::Standing);
        standing.setting_rules = rules.map(|rule| note_of(rule.segment)).collect();
        standing
    }
}
