//! Reads a transcript for the index: only what was appended, where that is enough.

use jiff::Timestamp;
use serde_json::json;
use tomc_engine::past::{Bookmark, Chunked};
use tomc_engine::{TokenUse, Transcript, map_on_all_cores};
use tomc_files::transcripts::{TranscriptFile, subagents_token_uses};
use tomc_store::SessionFacts;

use super::backlog::{SearchedFiles, WaitingFile};
use super::project::ProjectMarks;
use crate::App;
use crate::sources::source::{START, Source};
use crate::sources::transcripts::{heading, id_of, last_active};

/// A bookmark lies a little before the old end of its file. Reading starts this far before that
/// end, and if the bookmark is not found, at the next distance, and at last at the file's start.
const OVERLAPS_BYTES: [u64; 2] = [256 << 10, 4 << 20];

/// A session, or its end, that is ready to be stored.
pub(super) struct ReadSession {
    pub(super) facts: SessionFacts,
    pub(super) chunked: Chunked,
    pub(super) token_uses: Vec<TokenUse>,
    /// The name that the user or the client gave it, as it is listed.
    pub(super) given_title: Option<String>,
}

/// What a waiting file has turned out to hold.
pub(crate) struct ReadFile<'a> {
    pub(super) waiting: &'a WaitingFile,
    /// There are none if the file could not be read.
    pub(super) sessions: Option<Vec<ReadSession>>,
    /// Only the end of its one session was read.
    pub(super) is_sequel: bool,
}

/// Reads the files side by side, and gives them in their order.
pub(crate) fn read_files<'a>(app: &App, files: &'a [WaitingFile]) -> Vec<ReadFile<'a>> {
    map_on_all_cores(files, |file| read_file(app, file))
}

fn read_file<'a>(app: &App, waiting: &'a WaitingFile) -> ReadFile<'a> {
    if let Some(sequel) = read_sequel(app, waiting) {
        return ReadFile {
            waiting,
            sessions: Some(vec![sequel]),
            is_sequel: true,
        };
    }
    let file = &waiting.file;
    let sessions = SearchedFiles::default()
        .read(file, START)
        .ok()
        .map(|chats| {
            let session_in = |chat: &Transcript| {
                let chunked = if chat.is_real() {
                    chat.chunks()
                } else {
                    Chunked::default()
                };
                session_of(app, file, chat, chunked, None)
            };
            chats.iter().filter_map(session_in).collect()
        });
    ReadFile {
        waiting,
        sessions,
        is_sequel: false,
    }
}

fn read_sequel(app: &App, waiting: &WaitingFile) -> Option<ReadSession> {
    let WaitingFile { file, stored } = waiting;
    let stored = stored.as_ref().filter(|stored| stored.size < file.size)?;
    let bookmark: Bookmark = serde_json::from_str(stored.bookmark.as_deref()?).ok()?;
    OVERLAPS_BYTES.iter().find_map(|&overlap| {
        let offset = stored.size.checked_sub(overlap)?;
        let [chat] = &SearchedFiles::default().read(file, offset).ok()?[..] else {
            return None;
        };
        let chunked = chat.chunks_from(&bookmark)?;
        session_of(app, file, chat, chunked, Some(stored.modified_at))
            .filter(|sequel| sequel.facts.is_searched)
    })
}

/// A chat that is not worth listing, such as a subagent's, is kept only for its tokens.
/// `read_until` is the file's time when its earlier part was stored.
fn session_of(
    app: &App,
    file: &TranscriptFile,
    chat: &Transcript,
    chunked: Chunked,
    read_until: Option<Timestamp>,
) -> Option<ReadSession> {
    let title = heading(file, chat).map(|listed| listed.title);
    if title.is_none() && chat.token_uses.is_empty() {
        return None;
    }
    let project = chat
        .folder
        .as_deref()
        .and_then(|folder| ProjectMarks::around(app, folder));
    let last_active_at = last_active(file, chat);
    let first_time = chat.events.iter().find_map(|event| event.at);
    let mut token_uses = chat.token_uses.clone();
    token_uses.extend(subagents_token_uses(&file.path, read_until));
    Some(ReadSession {
        given_title: chat.title.as_ref().and(title.clone()),
        facts: SessionFacts {
            client: chat.client.to_owned(),
            id: id_of(file, chat)?,
            is_searched: title.is_some(),
            title: title.unwrap_or_default(),
            folder: chat.folder.clone(),
            project: project.map(|project| json!(project).to_string()),
            started_at: first_time.unwrap_or(last_active_at).min(last_active_at),
            last_active_at,
        },
        chunked,
        token_uses,
    })
}
