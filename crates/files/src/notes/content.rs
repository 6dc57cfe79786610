//! A notebook's content outside the database, and what an import has to say about it.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tomc_messages::Message;

/// A notebook's content. As JSON it is our export, so a field that has been released stays.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Notes {
    pub name: Option<String>,
    /// The repository whose notebook it is, so that a clone on another computer finds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<RepositoryMarks>,
    /// The notes, oldest first.
    pub entries: Vec<Note>,
    #[serde(default)]
    pub summaries: Vec<Summary>,
}

/// What identifies a repository on any computer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RepositoryMarks {
    pub remote: Option<String>,
    pub root_commit: Option<String>,
}

/// A value within a note that no longer holds, by its key and its bytes in the text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outdated {
    pub key: String,
    pub start: usize,
    pub end: usize,
}

/// One entry of a notebook.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub id: usize,
    pub date: Option<Date>,
    pub key: Option<String>,
    pub category: Option<String>,
    pub text: String,
    pub tags: Vec<String>,
    pub file: Option<String>,
    pub role: Option<String>,
    pub speaker: Option<String>,
    pub pinned: bool,
    pub archived: bool,
    pub superseded_by: Option<usize>,
    /// Whether the note's successor is the same note in other words.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub corrected: bool,
    /// Whether the note was first written in another notebook, so that its time and not its number
    /// tells when it was said.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moved_in: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outdated: Vec<Outdated>,
    /// A later note, since deleted, may have changed this one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub doubted: bool,
    /// Whether the note's successor is another note that was said to replace it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replaced: bool,
    pub created: Option<Timestamp>,
    pub touched: Option<Timestamp>,
    /// The source's other fields.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub extra: Map<String, Value>,
}

/// A summary of the notes from `first` to `last`, both included.
#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub first: usize,
    pub last: usize,
    pub text: String,
}

/// What an import has found.
#[derive(Debug, Default)]
pub struct ImportedNotes {
    /// The name of the format, for a person to read.
    pub format: &'static str,
    pub notes: Notes,
    /// Where the store was kept, if that tells its project.
    pub folder: Option<PathBuf>,
    /// A sentence for each thing that was not taken. These give line numbers, never text.
    pub skipped: Vec<Message>,
    /// A sentence for each thing that is uncertain, or that the user should know.
    pub remarks: Vec<Message>,
    /// The source was encrypted on disk, so its owner may not want it stored as plain text.
    pub was_encrypted: bool,
}

impl ImportedNotes {
    pub(super) fn new(format: &'static str) -> Self {
        Self {
            format,
            ..Self::default()
        }
    }

    /// Adds a note, and gives it the next number.
    pub(super) fn push(&mut self, note: Note) {
        self.notes.entries.push(Note {
            id: self.notes.entries.len(),
            ..note
        });
    }
}
