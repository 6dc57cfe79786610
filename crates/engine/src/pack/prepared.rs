//! What the engine is asked, and what it gives back.

use std::ops::Range;

use crate::{History, Label, Limits, Record};

#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub task: &'a str,
    pub limits: Limits,
    /// Leaves system messages out of a selection, for a caller that sends them separately.
    pub omit_system: bool,
    pub edits: Edits<'a>,
    /// In the history's order. With none, words alone decide.
    pub closeness: &'a [Closeness],
}

/// How near a piece of a message is to the task, by an embedding model.
#[derive(Debug, Clone, Copy)]
pub struct Closeness {
    pub message: usize,
    /// Where the piece ends in its message.
    pub end: usize,
    /// Above 0 it has to do with the task, and at 1 it means the same.
    pub value: f32,
}

/// What a person has changed by hand. Lines are given by their place in [`crate::Analysis::lines`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Edits<'a> {
    /// These are taken before anything else.
    pub pinned: &'a [usize],
    pub removed: &'a [usize],
}

impl<'a> Request<'a> {
    pub fn new(task: &'a str, budget_tokens: usize) -> Self {
        Self {
            task,
            limits: Limits {
                budget_tokens,
                max_chars: None,
            },
            omit_system: false,
            edits: Edits::default(),
            closeness: &[],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The history fits, and comes back unchanged.
    Raw,
    Selected,
}

/// Why a line was kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The whole history fits.
    Fits,
    Pinned,
    /// A record's value comes from it.
    SetsValue,
    /// It may have changed a record's value.
    MayChangeValue,
    /// It is a standing instruction or a preference.
    Rule,
    /// It shares words with the task.
    MatchesTask,
    /// It answers, or stands beside, a line that does.
    NearMatch,
    /// A name in a matching line leads to it.
    Linked,
    /// It was said in or soon after a period that the task names.
    NamedDate,
    /// It was said by someone whom the task names.
    NamedSpeaker,
    /// It shares words or a day with the best matches.
    SameTopic,
    /// The task points at nothing, and this is where the history ends.
    Recent,
    /// The task points at nothing, and this brings up something new in its part of the history.
    Coverage,
}

/// A kept line, or a kept sentence of a long line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    pub label: Label,
    pub reason: Reason,
    /// Where it stands in [`crate::History::text`].
    pub span: Range<usize>,
    /// Its place in [`crate::Analysis::lines`].
    pub segment: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prepared {
    pub text: String,
    pub tokens: usize,
    pub method: Method,
    pub records: Vec<Record>,
    /// In source order.
    pub quotes: Vec<Quote>,
    /// The messages that are quoted or that give a record its value, as sorted indexes into the
    /// list that the history was built from. A history that goes whole lists every message.
    pub source_messages: Vec<usize>,
    /// The task names things, and the history holds none of them.
    pub nothing_matches: bool,
    /// The character cap, rather than the budget, is why something relevant was left out.
    pub hit_char_cap: bool,
}

impl Prepared {
    /// The number of the history's lines that are quoted whole.
    pub fn whole_lines(&self, history: &History) -> usize {
        let is_whole = |line: &&[Quote]| {
            let (first, next) = (&line[0], line[0].segment + line.len());
            first.label.sentence <= 1
                && history
                    .segments
                    .get(next)
                    .is_none_or(|next| next.label.line != first.label.line)
        };
        self.quotes
            .chunk_by(|a, b| a.label.line == b.label.line)
            .filter(is_whole)
            .count()
    }
}
