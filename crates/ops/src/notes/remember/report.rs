//! What a save reports.

use serde::Serialize;
use ts_rs::TS;

use crate::Target;

/// What was saved, and what it changes.
#[derive(Debug, Default, Serialize, TS)]
pub struct Remembered {
    pub status: RememberStatus,
    pub name: String,
    pub added_entries: usize,
    /// The number of the last one.
    pub id: Option<usize>,
    /// In a vault: the page, and others that it might link to.
    pub path: Option<String>,
    pub links: Vec<String>,
    /// The entry that had its key.
    pub supersedes: Option<usize>,
    /// Entries with a value that it seems to change.
    pub replaces: Vec<Replaced>,
    /// Other entries that it may bear on, and those with similar keys.
    pub related: Vec<Replaced>,
    /// The entries that the call said it replaces.
    pub replaced: Vec<u32>,
    /// A range that `summarize_memory` should be given a summary of.
    pub summary_due: Option<String>,
    /// The note looks as if it holds a secret.
    pub has_secret: bool,
}

impl Remembered {
    pub(super) fn paused(target: &Target) -> Self {
        Self {
            status: RememberStatus::Paused,
            name: target.name.clone().unwrap_or_default(),
            ..Self::default()
        }
    }
}

/// An older entry that a new note may replace.
#[derive(Debug, Serialize, TS)]
pub struct Replaced {
    pub id: usize,
    /// What it said: a key and its value, or its first words.
    pub said: String,
}

/// Whether anything was added.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RememberStatus {
    Saved,
    #[default]
    AlreadySaved,
    Paused,
}
