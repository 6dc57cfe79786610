//! Finds out which session a call belongs to, and whether that is paused. Identity comes from the call alone.

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_store::{Heading, Session};

use crate::core::call::SessionPause;
use crate::core::limits::checked_session_id;
use crate::core::roster::{LIVE_FOR, Roster};
use crate::core::settings::Settings;
use crate::sources::transcripts::Catalogue;
use crate::{App, Call, Caller, Result, client_id};

/// The arguments with which a model names its chat.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub(super) struct SessionArguments {
    tomc_host: Option<String>,
    /// From the hook.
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
        saves_results: settings.save_contexts && settings.save_mcp_results,
    }
}

pub(super) fn identify(app: &App, caller: &Caller, arguments: &SessionArguments) -> Result<Call> {
    let given_id = arguments
        .tomc_session_id
        .as_deref()
        .map(checked_session_id)
        .transpose()?;
    let mut call = without_session(caller, app.store(|store| Settings::load(store))?);
    if !caller.is_assistant && caller.session_hint.is_none() {
        return Ok(call);
    }
    let roster = Roster::load(app)?;
    let claimed_client = arguments
        .tomc_host
        .as_deref()
        .map_or_else(|| caller.client.clone(), client_id);
    let find = |id: &str| find_session(&roster, &claimed_client, id);

    let named_chat = match given_id {
        Some(id) => find(id),
        None => caller
            .session_hint
            .as_deref()
            .and_then(find)
            .filter(|chat| is_hint_credible(&roster, caller, chat)),
    };
    // The holder of a key can name no session but its own.
    let (own_id, chat) = match &caller.key_name {
        Some(key) => {
            let own_id = given_id.map(|id| format!("{key}:{id}"));
            let chat = own_id.as_deref().and_then(find);
            (own_id, chat)
        }
        None => (given_id.map(str::to_owned), named_chat),
    };
    call.chat_id = own_id.or_else(|| chat.map(|chat| chat.id.clone()));
    call.folder = folder_of(app, &roster, caller, chat);
    if let Some(chat) = chat {
        call.client.clone_from(&chat.client);
    } else if call.chat_id.is_some() {
        call.client.clone_from(&claimed_client);
    }

    let connection = caller
        .connection
        .as_ref()
        .and_then(|connection| find(&connection.id));
    let is_anonymous = call.chat_id.is_none() && caller.is_assistant && caller.key_name.is_none();
    if [connection, chat, named_chat]
        .into_iter()
        .flatten()
        .any(|session| session.paused)
    {
        call.session_pause = Some(SessionPause::Certain);
    } else if is_anonymous && seems_paused(app, &roster, caller, call.folder.as_deref()) {
        call.session_pause = Some(SessionPause::Presumed);
    }
    if given_id.is_none() && has_paused_chat(&roster, &[&claimed_client, &caller.client]) {
        call.saves_results = false;
    }
    Ok(call)
}

/// A model may get its host wrong, and the id alone still tells the chat.
fn find_session<'a>(roster: &'a Roster, client: &str, id: &str) -> Option<&'a Session> {
    let with_id = || roster.sessions.iter().filter(|session| session.id == id);
    with_id()
        .find(|session| session.client == client)
        .or_else(|| with_id().next())
}

/// A client's hint may be left over from an earlier chat, though Codex gives a fresh one with every call.
///
/// Without hooks, nothing tells that a paused chat has been taken up again, so its age does not count.
fn is_hint_credible(roster: &Roster, caller: &Caller, chat: &Session) -> bool {
    roster.is_live(chat) || (chat.paused && (!chat.ended || caller.client == "codex"))
}

/// Only a hook keeps a chat's folder up to date when the chat is resumed elsewhere.
fn folder_of(
    app: &App,
    roster: &Roster,
    caller: &Caller,
    chat: Option<&Session>,
) -> Option<String> {
    let hooked = chat
        .filter(|chat| chat.has_hook && roster.is_live(chat))
        .and_then(|chat| chat.folder.clone());
    let servers = caller
        .connection
        .as_ref()
        .and_then(|connection| connection.folder.clone());
    hooked
        .or_else(|| caller.folder.clone())
        .or_else(|| {
            servers
                .clone()
                .filter(|folder| app.project_of(folder).is_some())
        })
        .or_else(|| chat?.folder.clone())
        .or(servers)
}

fn has_paused_chat(roster: &Roster, clients: &[&String]) -> bool {
    roster.sessions.iter().any(|session| {
        session.paused
            && !session.is_connection
            && roster.is_live(session)
            && clients.contains(&&session.client)
    })
}

/// Whether a call that names no chat is likely to come from a paused one.
fn seems_paused(app: &App, roster: &Roster, caller: &Caller, folder: Option<&str>) -> bool {
    let chats = || {
        roster
            .sessions
            .iter()
            .filter(|session| !session.is_connection && session.client == caller.client)
    };
    if !chats().any(|chat| chat.paused) {
        return false;
    }
    let project = folder.and_then(|folder| app.project_of(folder));
    let is_here = |folder: Option<&str>| {
        project.is_none() || folder.and_then(|folder| app.project_of(folder)) == project
    };

    let mut hooked = chats()
        .filter(|chat| chat.has_hook && roster.is_live(chat) && is_here(chat.folder.as_deref()));
    let is_hooked_chat_paused = match project {
        Some(_) => hooked.any(|chat| chat.paused),
        // With no project to tell them apart, the chat that had the last prompt is the caller.
        None => hooked.next().is_some_and(|chat| chat.paused),
    };
    if is_hooked_chat_paused {
        return true;
    }

    // Without hooks, the caller's transcript is the one that its client wrote last.
    let unhooked: Vec<&Session> = chats()
        .filter(|chat| chat.paused && !(chat.has_hook && roster.is_live(chat)))
        .collect();
    if unhooked.is_empty() {
        return false;
    }
    let is_candidate =
        |chat: &Heading| chat.client == caller.client && is_here(chat.folder.as_deref());
    let catalogue = Catalogue::back_to(app, is_candidate);
    let newest = catalogue.chats.iter().find(|chat| is_candidate(chat));
    newest.is_some_and(|newest| {
        app.now().duration_since(newest.last_active_at) < LIVE_FOR
            && unhooked.iter().any(|chat| chat.id == newest.id)
    })
}
