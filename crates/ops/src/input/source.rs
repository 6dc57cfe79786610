//! The one type that names an input.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::input::SampleLanguage;

/// What a preparation or a handoff is made from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A history as plain text, a list of messages, a transcript or a chat export.
    Text(String),
    /// The text that `paste_history` was last given, by the id that it returned.
    Pasted(String),
    /// A file that holds such a text, or a document.
    File(PathBuf),
    /// A notebook by its name. With no name, it is the project's notebook.
    Notebook(Option<String>),
    /// The built-in sample chat.
    Sample(SampleLanguage),
    /// A snapshot by its id.
    Snapshot(String),
    /// A session from the list of sessions.
    Session { host: String, id: String },
    /// The text of a transcript. If it holds several chats, `chat` picks one by its title or id.
    Transcript { text: String, chat: Option<String> },
    /// A word from a command that was run in `folder`, which names a transcript's file, a snapshot
    /// or a session. With no word, it is the latest session in that folder.
    Named {
        name: Option<String>,
        folder: PathBuf,
        chat: Option<String>,
    },
}
