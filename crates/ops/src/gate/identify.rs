//! Finds out which session a call belongs to, and whether that is paused. Identity comes from the
//! call alone.

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_store::{ListedChat, Session};

use crate::core::call::SessionPause;
use crate::core::known_sessions::{KnownSessions, LIVE_FOR};
use crate::core::limits::checked_session_id;
use crate::core::settings::Settings;
use crate::sources::transcripts::ChatList;
use crate::{App, Call, Caller, Result, Right, client_id};

/// The arguments with which a model names its chat. The server's instructions explain them once, since
/// a description here would be repeated in nearly every tool.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub(super) struct SessionArguments {
    tomc_host: Option<String>,
    tomc_session_id: Option<String>,
}

/// A call that belongs to no session, as a person's does.
pub(super) fn without_session(caller: &Caller, settings: Settings) -> Call {
    Call {
        caller: caller.clone(),
        settings,
        client: caller.client.clone(),
        chat_id: None,
        folder: caller.folder.clone(),
        session_pause: None,
        saves_results: settings.save_contexts
            && settings.save_mcp_results
            && caller.has_right(Right::Write),
        sharing_remark: OnceLock::new(),
    }
}

/// Loads the settings, and works out the call's chat, its folder and any pause on it.
pub(super) fn identify(app: &App, caller: &Caller, arguments: &SessionArguments) -> Result<Call> {
    let given_id = match &arguments.tomc_session_id {
        Some(id) => Some(checked_session_id(id)?),
        None => None,
    };
    let mut call = without_session(caller, app.store(|store| Settings::load(store))?);
    if !caller.is_assistant && caller.session_hint.is_none() {
        return Ok(call);
    }
    let known_sessions = KnownSessions::load(app)?;
    let claimed_client = match &arguments.tomc_host {
        Some(host) => client_id(host),
        None => caller.client.clone(),
    };
    let find = |id: &str| find_session(&known_sessions, &claimed_client, id);

    let named_chat = match given_id {
        Some(id) => find(id),
        None => hinted_chat(&known_sessions, caller, &claimed_client),
    };
    let own_chat = if let Some(key_name) = &caller.key_name {
        // The holder of a key can name no session but its own, so its ids start with its name.
        call.chat_id = given_id.map(|id| format!("{key_name}:{id}"));
        call.chat_id.as_deref().and_then(find)
    } else {
        let hinted_id = named_chat.map(|chat| chat.id.as_str());
        call.chat_id = given_id.or(hinted_id).map(str::to_owned);
        named_chat
    };
    call.folder = folder_of(app, &known_sessions, caller, own_chat);
    if let Some(chat) = own_chat {
        call.client.clone_from(&chat.client);
    } else if call.chat_id.is_some() {
        call.client.clone_from(&claimed_client);
    }

    let connection = caller.connection.as_ref();
    let connection_session = connection.and_then(|connection| find(&connection.id));
    let sessions = [connection_session, own_chat, named_chat];
    call.session_pause = session_pause(app, &known_sessions, &call, &sessions);
    // A call that names no chat may come from any chat of its client, so its results are not saved
    // while one of them is paused.
    if given_id.is_none()
        && (has_paused_chat(&known_sessions, &claimed_client)
            || has_paused_chat(&known_sessions, &caller.client))
    {
        call.saves_results = false;
    }
    Ok(call)
}

/// The pause is certain if any of the call's known `sessions` is paused.
fn session_pause(
    app: &App,
    known_sessions: &KnownSessions,
    call: &Call,
    sessions: &[Option<&Session>],
) -> Option<SessionPause> {
    if sessions.iter().flatten().any(|session| session.paused) {
        return Some(SessionPause::Certain);
    }
    let caller = &call.caller;
    let is_anonymous = call.chat_id.is_none() && caller.is_assistant && caller.key_name.is_none();
    if is_anonymous && seems_paused(app, known_sessions, &caller.client, call.folder.as_deref()) {
        return Some(SessionPause::Presumed);
    }
    None
}

/// A model may get its host wrong, and the id alone still tells the chat.
fn find_session<'a>(
    known_sessions: &'a KnownSessions,
    client: &str,
    id: &str,
) -> Option<&'a Session> {
    let with_id = || {
        known_sessions
            .sessions
            .iter()
            .filter(|session| session.id == id)
    };
    with_id()
        .find(|session| session.client == client)
        .or_else(|| with_id().next())
}

/// The chat that the client itself has named, if that can be believed. A hint may be left over from
/// an earlier chat, though Codex gives a fresh one with every call.
fn hinted_chat<'a>(
    known_sessions: &'a KnownSessions,
    caller: &Caller,
    client: &str,
) -> Option<&'a Session> {
    let chat = find_session(known_sessions, client, caller.session_hint.as_deref()?)?;
    // Without hooks, nothing tells that a paused chat has been taken up again, so its age is
    // ignored.
    let may_be_running_while_paused = chat.paused && (!chat.ended || caller.client == "codex");
    if known_sessions.is_live(chat) || may_be_running_while_paused {
        Some(chat)
    } else {
        None
    }
}

/// Whether a hook is keeping what we know of this chat up to date.
fn has_live_hook(known_sessions: &KnownSessions, chat: &Session) -> bool {
    chat.has_hook && known_sessions.is_live(chat)
}

/// The folder that decides the call's project, from the most reliable source that names one.
fn folder_of(
    app: &App,
    known_sessions: &KnownSessions,
    caller: &Caller,
    chat: Option<&Session>,
) -> Option<String> {
    let chats_folder = chat.and_then(|chat| chat.folder.clone());
    // Only a hook keeps a chat's folder up to date when the chat is resumed elsewhere.
    if chats_folder.is_some() && chat.is_some_and(|chat| has_live_hook(known_sessions, chat)) {
        return chats_folder;
    }
    if caller.folder.is_some() {
        return caller.folder.clone();
    }
    let connection = caller.connection.as_ref();
    match connection.and_then(|connection| connection.folder.clone()) {
        Some(servers_folder) if app.project_of(&servers_folder).is_some() => Some(servers_folder),
        // A server that was started in the home or root folder tells less than its chat does.
        servers_folder => chats_folder.or(servers_folder),
    }
}

/// The client's registered chats, with the one that was seen last first.
fn chats_of<'a>(
    known_sessions: &'a KnownSessions,
    client: &'a str,
) -> impl Iterator<Item = &'a Session> {
    let sessions = known_sessions.sessions.iter();
    sessions.filter(move |session| !session.is_connection && session.client == client)
}

fn has_paused_chat(known_sessions: &KnownSessions, client: &str) -> bool {
    chats_of(known_sessions, client).any(|chat| chat.paused && known_sessions.is_live(chat))
}

/// Whether a call that names no chat is likely to come from a paused one.
fn seems_paused(
    app: &App,
    known_sessions: &KnownSessions,
    client: &str,
    folder: Option<&str>,
) -> bool {
    if !chats_of(known_sessions, client).any(|chat| chat.paused) {
        return false;
    }
    let project = folder.and_then(|folder| app.project_of(folder));
    let is_here = |folder: Option<&str>| {
        project.is_none() || folder.and_then(|folder| app.project_of(folder)) == project
    };

    let mut hooked_here = chats_of(known_sessions, client)
        .filter(|chat| has_live_hook(known_sessions, chat) && is_here(chat.folder.as_deref()));
    let is_hooked_chat_paused = match project {
        Some(_) => hooked_here.any(|chat| chat.paused),
        // With no project to tell them apart, the chat that had the last prompt is the caller.
        None => hooked_here.next().is_some_and(|chat| chat.paused),
    };
    is_hooked_chat_paused || is_newest_transcript_paused(app, known_sessions, client, is_here)
}

/// Without hooks, the caller's chat is taken to be the one whose transcript its client wrote last.
fn is_newest_transcript_paused(
    app: &App,
    known_sessions: &KnownSessions,
    client: &str,
    is_here: impl Fn(Option<&str>) -> bool,
) -> bool {
    let paused_without_hook: Vec<&Session> = chats_of(known_sessions, client)
        .filter(|chat| chat.paused && !has_live_hook(known_sessions, chat))
        .collect();
    if paused_without_hook.is_empty() {
        return false;
    }
    let is_candidate = |chat: &ListedChat| chat.client == client && is_here(chat.folder.as_deref());
    let chat_list = ChatList::back_to(app, is_candidate);
    let Some(newest) = chat_list.chats.iter().find(|chat| is_candidate(chat)) else {
        return false;
    };
    app.now().duration_since(newest.last_active_at) < LIVE_FOR
        && paused_without_hook.iter().any(|chat| chat.id == newest.id)
}
