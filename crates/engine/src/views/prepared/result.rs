//! A prepared text, with where each part of it comes from.

use std::ops::Range;

use crate::retrieve::reason::Reason;
use crate::source::history::{History, Label};
use crate::state::Record;

/// How a history became a prepared text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The history fits, and comes back whole. Only a notebook's gains numbers and records.
    Raw,
    /// Records and lines were chosen from it.
    Selected,
}

/// A kept line, or a kept sentence of a long line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    pub label: Label,
    pub reason: Reason,
    /// Where it stands in [`History::text`].
    pub span: Range<usize>,
    /// Its place in `Analysis::lines`.
    pub segment: usize,
}

impl Quote {
    pub(super) fn new(history: &History, segment: usize, reason: Reason) -> Self {
        Self {
            label: history.segments[segment].label,
            reason,
            span: history.segments[segment].span.clone(),
            segment,
        }
    }
}

/// What a history says that matters to one task.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prepared {
    pub text: String,
    /// The exact size of the text.
    pub tokens: usize,
    pub method: Method,
    pub records: Vec<Record>,
    /// The quotations are in the history's order.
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
        self.quotes
            .chunk_by(|a, b| a.label.line == b.label.line)
            .filter(|quotes| opens_with_whole_line(history, quotes))
            .count()
    }
}

/// Whether the first of `quotes` starts a line, and the others hold all the rest of that line.
pub(super) fn opens_with_whole_line(history: &History, quotes: &[Quote]) -> bool {
    let first = &quotes[0];
    if first.label.sentence > 1 {
        return false;
    }
    let sentences_kept = quotes
        .iter()
        .take_while(|quote| quote.label.line == first.label.line)
        .count();
    let next = history.segments.get(first.segment + sentences_kept);
    next.is_none_or(|next| next.label.line != first.label.line)
}
