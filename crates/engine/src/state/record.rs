//! The one-line records that open a prepared text.

use std::fmt;

use crate::source::history::Label;

/// What a record tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RecordKind {
    /// A key's current value.
    State,
    /// Where a chain of relations leads.
    Path,
    /// How often a term occurs.
    Count,
}

/// One claim of ours about a history, with the lines that it rests on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    pub kind: RecordKind,
    /// The key, the start of a path with its relations, or the counted term.
    pub subject: String,
    pub value: String,
    /// The lines that give the value. For a count, every line that holds the term.
    pub sources: Vec<Label>,
    /// Later lines that may have changed the value.
    pub later: Vec<Label>,
    /// The line with the earlier value, when it is not certain that this one replaced it.
    pub earlier: Option<Label>,
    /// The values that this one replaced, oldest first.
    pub replaced: Vec<(String, Label)>,
}

impl Record {
    pub(super) fn new(
        kind: RecordKind,
        subject: String,
        value: String,
        sources: Vec<Label>,
    ) -> Self {
        Self {
            kind,
            subject,
            value,
            sources,
            later: Vec::new(),
            earlier: None,
            replaced: Vec::new(),
        }
    }

    /// Whether no other line competes with it, so that it is written without a question mark.
    pub fn is_certain(&self) -> bool {
        self.later.is_empty() && self.earlier.is_none()
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, value, .. } = self;
        let flag = if self.is_certain() { "" } else { "?" };
        let list = |labels: &[Label]| {
            let mut cited: Vec<String> = labels.iter().map(Label::to_string).collect();
            // The lines of one entry all have its number.
            cited.dedup();
            cited.join(", ")
        };
        match self.kind {
            RecordKind::State => write!(f, "[STATE{flag}] {subject} = {value}")?,
            RecordKind::Path => write!(f, "[PATH{flag}] {subject} {value}")?,
            RecordKind::Count => {
                let lines = self.sources.len();
                let noun = if lines == 1 { "line" } else { "lines" };
                return write!(f, "[COUNT] \"{subject}\" = {value} (in {lines} {noun})");
            }
        }
        write!(f, " ({}", list(&self.sources))?;
        if let Some(earlier) = self.earlier {
            write!(f, "; earlier: {earlier}")?;
        }
        if !self.later.is_empty() {
            write!(f, "; later: {}", list(&self.later))?;
        }
        write!(f, ")")
    }
}
