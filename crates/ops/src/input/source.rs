//! The one type that names an input, and the one function that opens it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::transcripts::ChatChoice;
use tomc_store::Snapshot;
use ts_rs::TS;

use crate::core::clients::known_client;
use crate::input::SampleLanguage;
use crate::input::chat::OpenChat;
use crate::input::history::HistoryReader;
use crate::input::notebook::OpenNotebook;
use crate::input::session_lookup::{LATEST, listed_session, session_for_person};
use crate::snapshots::lookup::find_snapshot;
use crate::{App, Call, Consent, Result};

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

/// What a source holds.
///
/// A history or a notebook has not been read yet. The caller first looks at its version, since it
/// may still have an analysis of that version.
pub(crate) enum Content<'a> {
    History(HistoryReader<'a>),
    Notebook(Box<OpenNotebook>),
    /// One chat with its tool calls, of which a brief can be written.
    Chat(Arc<OpenChat>),
    Snapshot(Box<Snapshot>),
}

impl Source {
    /// Finds what the source names.
    pub(crate) fn open<'a>(&'a self, app: &'a App, call: &Call) -> Result<Content<'a>> {
        Ok(match self {
            Self::Text(text) => Content::History(HistoryReader::of_text(text)),
            Self::Pasted(id) => Content::History(HistoryReader::of_pasted_text(id)?),
            Self::File(path) => Content::History(HistoryReader::of_file(app, path)),
            Self::Sample(language) => Content::History(HistoryReader::of_sample(*language)),
            Self::Notebook(name) => {
                Content::Notebook(Box::new(OpenNotebook::open(app, call, name.as_deref())?))
            }
            Self::Snapshot(id) => Content::Snapshot(Box::new(find_snapshot(app, id)?)),
            Self::Session { host, id } => {
                Content::Chat(OpenChat::of_session(app, &listed_session(app, host, id)?)?)
            }
            Self::Transcript { text, chat } => {
                Content::Chat(OpenChat::of_text(app, text, pick(chat.as_deref()))?)
            }
            Self::Named { name, folder, chat } => {
                open_named(app, name.as_deref(), folder, pick(chat.as_deref()))?
            }
        })
    }

    /// The consent that reading the source needs. A person who names a file or a session in a
    /// command has thereby allowed it to be read, so only the window's list needs the setting.
    pub(crate) fn consent(&self) -> Option<Consent> {
        match self {
            Self::Session { .. } => Some(Consent::ReadTranscripts),
            _ => None,
        }
    }

    /// Whether opening the source gives a snapshot. This reads no transcript.
    pub(crate) fn is_snapshot(&self, app: &App) -> bool {
        match self {
            Self::Snapshot(_) => true,
            Self::Named {
                name: Some(name),
                folder,
                ..
            } => snapshot_named(app, name, folder).is_some(),
            _ => false,
        }
    }
}

fn pick(title_or_id: Option<&str>) -> ChatChoice<'_> {
    title_or_id.map_or(ChatChoice::Newest, ChatChoice::Like)
}

/// Tries a word from a command as a snapshot's id, then as a file, and then as a session.
fn open_named<'a>(
    app: &App,
    name: Option<&str>,
    folder: &Path,
    pick: ChatChoice<'_>,
) -> Result<Content<'a>> {
    if let Some(name) = name {
        if let Some(snapshot) = snapshot_named(app, name, folder) {
            return Ok(Content::Snapshot(Box::new(snapshot)));
        }
        if is_file_name(name, folder) {
            let chat = OpenChat::of_file(app, &folder.join(name), pick, None)?;
            return Ok(Content::Chat(chat));
        }
    }
    let session = session_for_person(app, name, folder)?;
    Ok(Content::Chat(OpenChat::of_session(app, &session)?))
}

/// The snapshot whose id is `name`, unless `folder` has a file of that name.
fn snapshot_named(app: &App, name: &str, folder: &Path) -> Option<Snapshot> {
    if folder.join(name).exists() {
        return None;
    }
    find_snapshot(app, name).ok()
}

fn is_file_name(name: &str, folder: &Path) -> bool {
    let path = folder.join(name);
    // The words `latest` and `codex` mean a session even in a project with a folder of that name.
    name.contains(['/', '\\', '.'])
        || path.is_file()
        || (path.is_dir() && name != LATEST && known_client(name).is_none())
}
