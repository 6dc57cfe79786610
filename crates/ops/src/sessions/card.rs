//! How a session is shown, and how its state is judged from its hooks and its transcript.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use tomc_store::{ListedChat, Session, Totals};
use ts_rs::TS;

use crate::core::clients::client_title;
use crate::core::known_sessions::{KnownSessions, LIVE_FOR};
use crate::core::sizes::Usage;
use crate::core::wording::iso;
use crate::sessions::project_names::ProjectNames;
use crate::{App, Result};

/// A chat that has been silent for longer than this counts as idle.
const ACTIVE_FOR: SignedDuration = SignedDuration::from_mins(30);
/// The usual usage limits are lifted after this long.
const LIMITED_FOR: SignedDuration = SignedDuration::from_hours(5);
/// A client may write to a transcript for this long after its hook has told of the limit.
const LIMIT_LAG: SignedDuration = SignedDuration::from_secs(30);

/// A session as a list shows it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SessionCard {
    pub id: String,
    /// The client's id.
    pub host: String,
    /// The client's name for people.
    pub client: String,
    /// The title is set when the transcript was found, so that the session can be handed off.
    pub title: Option<String>,
    pub folder: Option<String>,
    pub project: Option<String>,
    pub state: SessionState,
    /// When it reached its limit, while that is its state.
    pub limited_at: Option<String>,
    pub paused: bool,
    /// Whether this is an MCP connection, which may serve several chats.
    pub is_connection: bool,
    pub has_hook: bool,
    pub first_seen: Option<String>,
    pub last_seen: String,
    pub usage: Usage,
}

/// A list shows the sessions in the order of these states.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SessionState {
    /// The session has stopped on a usage limit.
    Limited,
    Active,
    Idle,
    Ended,
}

impl SessionCard {
    /// The card of a chat that is known only from its transcript.
    pub(super) fn of_transcript(
        app: &App,
        chat: &ListedChat,
        names: &mut ProjectNames<'_>,
    ) -> Self {
        let silence = app.now().duration_since(chat.last_active_at);
        let state = if chat.is_at_limit && silence < LIMITED_FOR {
            SessionState::Limited
        } else if silence < ACTIVE_FOR {
            SessionState::Active
        } else if silence < LIVE_FOR {
            SessionState::Idle
        } else {
            SessionState::Ended
        };
        Self {
            id: chat.id.clone(),
            host: chat.client.clone(),
            client: client_title(&chat.client),
            title: title_of(chat),
            folder: chat.folder.clone(),
            project: names.of(chat.folder.as_deref()),
            state,
            limited_at: (state == SessionState::Limited).then(|| iso(chat.last_active_at)),
            paused: false,
            is_connection: false,
            has_hook: false,
            first_seen: None,
            last_seen: iso(chat.last_active_at),
            usage: Totals::default().into(),
        }
    }

    /// The card of a registered session. `chat` is its transcript, if that was found.
    pub(super) fn of_registered(
        app: &App,
        known_sessions: &KnownSessions,
        session: &Session,
        chat: Option<&ListedChat>,
        names: &mut ProjectNames<'_>,
    ) -> Result<Self> {
        let folder = session.folder.clone().or_else(|| chat?.folder.clone());
        let usage = app.store(|store| store.usage_of_session(&session.client, &session.id))?;
        let state = state_of(known_sessions, session, chat, app.now());
        let limited_at = match state {
            SessionState::Limited => limit_reached_at(session, chat),
            _ => None,
        };
        Ok(Self {
            id: session.id.clone(),
            host: session.client.clone(),
            client: client_title(&session.client),
            title: chat.and_then(title_of),
            project: names.of(folder.as_deref()),
            folder,
            state,
            limited_at: limited_at.map(iso),
            paused: session.paused,
            is_connection: session.is_connection,
            has_hook: session.has_hook,
            first_seen: Some(iso(session.first_seen_at)),
            last_seen: iso(last_seen(session, chat)),
            usage: usage.into(),
        })
    }
}

fn title_of(chat: &ListedChat) -> Option<String> {
    (!chat.title.is_empty()).then(|| chat.title.clone())
}

fn state_of(
    known_sessions: &KnownSessions,
    session: &Session,
    chat: Option<&ListedChat>,
    now: Timestamp,
) -> SessionState {
    if limit_reached_at(session, chat).is_some_and(|at| now.duration_since(at) < LIMITED_FOR) {
        return SessionState::Limited;
    }
    let is_active = if session.is_connection {
        known_sessions.is_live(session)
    } else {
        !session.ended && now.duration_since(last_seen(session, chat)) < ACTIVE_FOR
    };
    if is_active {
        SessionState::Active
    } else if known_sessions.is_live(session) {
        SessionState::Idle
    } else {
        SessionState::Ended
    }
}

/// When the session stopped on a usage limit. The hook's word holds unless the chat has gone on
/// since, and otherwise the transcript decides.
fn limit_reached_at(session: &Session, chat: Option<&ListedChat>) -> Option<Timestamp> {
    let Some(chat) = chat else {
        return session.limit_at;
    };
    match session.limit_at {
        Some(told_at) if chat.last_active_at < told_at + LIMIT_LAG => Some(told_at),
        _ if chat.is_at_limit => Some(chat.last_active_at),
        _ => None,
    }
}

fn last_seen(session: &Session, chat: Option<&ListedChat>) -> Timestamp {
    match chat {
        Some(chat) => chat.last_active_at.max(session.last_seen_at),
        None => session.last_seen_at,
    }
}
