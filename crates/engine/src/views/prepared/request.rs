//! What the engine is asked to prepare.

use crate::pack::Limits;
use crate::retrieve::rank::Meaning;

/// A task, and the limits within which a history is prepared for it.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub task: &'a str,
    pub limits: Limits,
    /// Leaves system messages out of a selection, for a caller that sends them separately.
    pub omit_system: bool,
    pub edits: Edits<'a>,
    /// What an embedding model says of this history and task. With none, words alone decide.
    pub meaning: Option<&'a Meaning>,
}

/// What a person has changed by hand. Each line is given by its place in `Analysis::lines`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Edits<'a> {
    /// These lines are taken before anything else.
    pub pinned: &'a [usize],
    /// These lines are never quoted, and give no record.
    pub removed: &'a [usize],
}

impl<'a> Request<'a> {
    /// A request with a budget, no cap and no edits.
    pub fn new(task: &'a str, budget_tokens: usize) -> Self {
        Self {
            task,
            limits: Limits {
                budget_tokens,
                max_chars: None,
            },
            omit_system: false,
            edits: Edits::default(),
            meaning: None,
        }
    }
}
