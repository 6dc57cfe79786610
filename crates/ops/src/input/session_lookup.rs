//! Finds the session on disk that a person, an assistant or the window asks for.

use std::path::{Path, PathBuf};

use tomc_messages::{Message, message};
use tomc_store::{ListedChat, Session};

use crate::core::clients::known_client;
use crate::core::known_sessions::KnownSessions;
use crate::core::session_ids;
use crate::past::lookups::session_about;
use crate::sources::past::listed_chats::ChatExclusions;
use crate::sources::transcripts::{ChatList, is_in_project};
use crate::{App, Call, Code, Error, Result};

/// The word that asks for a project's latest session.
pub(super) const LATEST: &str = "latest";

/// What a word asks for.
enum WantedSession<'a> {
    /// The word is `latest`, or the name of the client whose latest session is wanted.
    Latest { client: Option<&'static str> },
    /// The word is a session's id, or the start of one.
    Id(&'a str),
}

impl<'a> WantedSession<'a> {
    fn parse(word: &'a str) -> Self {
        let word = word.trim();
        if word.eq_ignore_ascii_case(LATEST) {
            return Self::Latest { client: None };
        }
        match known_client(word) {
            Some(client) => Self::Latest {
                client: Some(client.id),
            },
            None => Self::Id(word),
        }
    }
}

/// The session that was chosen from the window's list.
pub(super) fn listed_session(app: &App, client: &str, id: &str) -> Result<ListedChat> {
    let mut chats = ChatList::load(app)?.chats.into_iter();
    let found = chats.find(|chat| chat.client == client && chat.id == id);
    found.ok_or_else(|| {
        Error::new(
            Code::NotFound,
            message!(handoffs.no_transcript),
            message!(errors.fix_choose_another),
        )
    })
}

/// The session that a person names in a command, or else the latest in `folder`. Giving the
/// command is their consent to look, but not to remember what was seen.
pub(super) fn session_for_person(
    app: &App,
    word: Option<&str>,
    folder: &Path,
) -> Result<ListedChat> {
    match WantedSession::parse(word.unwrap_or(LATEST)) {
        WantedSession::Id(id) => {
            let catalogue = ChatList::back_to(app, |chat| chat.id == id);
            // The word has already been tried as a snapshot's id and as a file.
            let not_found = message!(handoffs.nothing_of_that_name);
            session_with_id(&catalogue, id, not_found)
        }
        WantedSession::Latest { client } => {
            let is_here = is_in_project(folder);
            let is_wanted = |chat: &ListedChat| is_of_client(chat, client) && is_here(chat);
            newest_session(&ChatList::back_to(app, is_wanted), is_wanted, Some(folder))
        }
    }
}

/// The session that an assistant names. An assistant may not read a session that is paused,
/// forgotten or of an excluded project.
pub(crate) fn session_for_assistant(app: &App, call: &Call, word: &str) -> Result<ListedChat> {
    let catalogue = ChatList::load(app)?;
    let known_sessions = KnownSessions::load(app)?;
    let chat = match WantedSession::parse(word) {
        WantedSession::Id(id) => session_with_id(&catalogue, id, message!(sessions.not_found))
            .or_else(|error| session_with_subject(app, call, &catalogue, id).ok_or(error))?,
        WantedSession::Latest { client } => {
            previous_session(call, &catalogue, &known_sessions, client)?
        }
    };
    if registered(&known_sessions, &chat.client, &chat.id).is_some_and(|session| session.paused) {
        return Err(Error::new(
            Code::Paused,
            message!(handoffs.session_paused),
            message!(handoffs.fix_session_paused),
        ));
    }
    let mut exclusions = app.store(|store| ChatExclusions::of(app, store))?;
    if exclusions.is_forgotten_or_excluded(&chat) {
        return Err(Error::new(
            Code::Forbidden,
            message!(handoffs.session_kept_out),
            message!(handoffs.fix_session_kept_out),
        ));
    }
    Ok(chat)
}

/// The past session that is most about `words`. An id that is mistyped is no subject.
fn session_with_subject(
    app: &App,
    call: &Call,
    catalogue: &ChatList,
    words: &str,
) -> Option<ListedChat> {
    if words.chars().all(|c| c.is_ascii_hexdigit() || c == '-') {
        return None;
    }
    let id = session_about(app, call, words)?;
    catalogue.chats.iter().find(|chat| chat.id == id).cloned()
}

/// The latest session in the calling assistant's project, other than the assistant's own chat.
fn previous_session(
    call: &Call,
    catalogue: &ChatList,
    known_sessions: &KnownSessions,
    client: Option<&str>,
) -> Result<ListedChat> {
    let folder = callers_folder(call, catalogue, known_sessions);
    let is_in_folder = folder.as_deref().map(is_in_project);
    let is_here = |chat: &ListedChat| is_in_folder.as_ref().is_none_or(|is_in| is_in(chat));
    let own_id = known_chat_id(call).or_else(|| guess_chat_id(call, catalogue, is_here));
    let is_wanted = |chat: &ListedChat| {
        own_id != Some(chat.id.as_str()) && is_of_client(chat, client) && is_here(chat)
    };
    newest_session(catalogue, is_wanted, folder.as_deref())
}

/// The id of the caller's own chat, if that is certain.
fn known_chat_id(call: &Call) -> Option<&str> {
    match &call.chat_id {
        Some(id) => Some(id),
        // Only Codex gives a fresh hint with every call.
        None if call.caller.client == "codex" => call.caller.session_hint.as_deref(),
        None => None,
    }
}

/// The call has just been written to the caller's transcript, which is therefore the newest of its
/// client. The guess is trusted if the client hinted at that chat, or wrote to it since connecting.
fn guess_chat_id<'a>(
    call: &Call,
    catalogue: &'a ChatList,
    is_here: impl Fn(&ListedChat) -> bool,
) -> Option<&'a str> {
    let mut chats = catalogue.chats.iter();
    let newest = chats.find(|chat| chat.client == call.client && is_here(chat))?;
    let is_hinted = call.caller.session_hint.as_ref() == Some(&newest.id);
    let connection = call.caller.connection.as_ref();
    let is_written_since_connecting =
        connection.is_some_and(|connection| newest.last_active_at >= connection.opened_at);
    if is_hinted || is_written_since_connecting {
        Some(&newest.id)
    } else {
        None
    }
}

/// The folder of the caller's own chat, or else that of the call.
fn callers_folder(
    call: &Call,
    catalogue: &ChatList,
    known_sessions: &KnownSessions,
) -> Option<PathBuf> {
    let folder_of_chat = |id: &str| {
        if let Some(session) = registered(known_sessions, &call.client, id)
            && session.folder.is_some()
        {
            return session.folder.clone();
        }
        let on_disk = catalogue.chats.iter().find(|chat| chat.id == id)?;
        on_disk.folder.clone()
    };
    let own_folder = known_chat_id(call).and_then(folder_of_chat);
    let folder = own_folder.or(call.folder.clone()).map(PathBuf::from);
    // A desktop app starts its servers in the root folder, and has no project.
    folder.filter(|folder| folder.parent().is_some())
}

fn registered<'a>(
    known_sessions: &'a KnownSessions,
    client: &str,
    id: &str,
) -> Option<&'a Session> {
    let mut sessions = known_sessions.sessions.iter();
    sessions.find(|session| session.client == client && session.id == id)
}

/// With no client named, a chat of any client counts.
fn is_of_client(chat: &ListedChat, client: Option<&str>) -> bool {
    client.is_none_or(|client| chat.client == client)
}

/// The newest chat that is wanted. The error names `folder` as the place that was searched.
fn newest_session(
    catalogue: &ChatList,
    is_wanted: impl Fn(&ListedChat) -> bool,
    folder: Option<&Path>,
) -> Result<ListedChat> {
    if let Some(chat) = catalogue.chats.iter().find(|chat| is_wanted(chat)) {
        return Ok(chat.clone());
    }
    let message = match folder {
        Some(folder) => message!(
            handoffs.no_session_for_folder,
            folder = tomc_files::worktree_of(folder)
        ),
        None => message!(handoffs.no_session),
    };
    Err(no_session(catalogue, message))
}

/// The chat with this id, or else the only one whose id starts with it.
fn session_with_id(
    catalogue: &ChatList,
    id: &str,
    not_found_message: Message,
) -> Result<ListedChat> {
    match session_ids::with_id(&catalogue.chats, id, |chat| &chat.id)?.first() {
        Some(&newest) => Ok(newest.clone()),
        None => Err(no_session(catalogue, not_found_message)),
    }
}

/// The error also counts the unreadable files, since the session may be in one of them.
fn no_session(catalogue: &ChatList, message: Message) -> Error {
    let unreadable = match catalogue.unreadable.len() {
        0 => Message::default(),
        count => message!(handoffs.unreadable_files, files = count),
    };
    Error::new(
        Code::NotFound,
        message + unreadable,
        message!(handoffs.fix_no_session),
    )
}
