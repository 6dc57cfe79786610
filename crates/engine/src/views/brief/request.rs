//! What a brief is asked for with.

use jiff::Timestamp;

use super::state::Repository;
use crate::pack::Limits;
use crate::views::prepared::Edits;

/// Whom a brief is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// For an assistant that knows nothing of the chat.
    Handoff,
    /// For the same assistant after a compaction. It leaves out the summary and how the chat ended.
    Recap,
}

/// What a brief is wanted for, its limits, and what only the caller knows of the chat.
#[derive(Debug, Clone, Copy)]
pub struct BriefRequest<'a> {
    pub purpose: Purpose,
    pub task: Option<&'a str>,
    pub limits: Limits,
    /// The assistant's name.
    pub client: &'a str,
    /// The file that the chat is in.
    pub file: &'a str,
    pub last_active: Timestamp,
    pub now: Timestamp,
    pub repository: Option<&'a Repository>,
    pub edits: Edits<'a>,
    /// The keys of the bullets to leave out.
    pub hidden: &'a [String],
}
