//! Listing and pausing the assistants' sessions.

use std::path::Path;

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::Session;
use ts_rs::TS;

use super::usage::Usage;
use crate::clients::client_title;
use crate::identity::Roster;
use crate::wording::{counted, iso, one_line};
use crate::{App, Caller, Code, Effect, Error, Operation, Reply, Result, client_id};

const ACTIVE_FOR: SignedDuration = SignedDuration::from_mins(30);

#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionCard {
    pub id: String,
    /// The client's id, and its name for people.
    pub host: String,
    pub client: String,
    pub folder: Option<String>,
    pub project: Option<String>,
    pub state: SessionState,
    pub paused: bool,
    /// An MCP connection, which may serve several chats.
    pub is_connection: bool,
    pub has_hook: bool,
    pub first_seen: String,
    pub last_seen: String,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SessionState {
    Active,
    Idle,
    Ended,
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListSessions {}

#[derive(Debug, Serialize, TS)]
pub struct Sessions {
    pub sessions: Vec<SessionCard>,
    pub active: usize,
}

impl Operation for ListSessions {
    const NAME: &str = "list_sessions";
    const EFFECT: Effect = Effect::Read;
    type Output = Sessions;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Sessions>> {
        let roster = Roster::load(app)?;
        let mut sessions = Vec::new();
        for session in &roster.sessions {
            let card = card(app, &roster, session)?;
            // A chat that a hook registered and the server that it started are one session to the user.
            let stands_for_it = |chat: &Session| {
                !chat.is_connection
                    && roster.is_live(chat)
                    && (&chat.client, &chat.folder) == (&session.client, &session.folder)
            };
            let is_redundant =
                || card.state == SessionState::Ended || (!session.paused && roster.sessions.iter().any(stands_for_it));
            if !session.is_connection || card.usage.preparations > 0 || !is_redundant() {
                sessions.push(card);
            }
        }
        sessions.sort_by_key(|session| session.state);
        let active = sessions.iter().filter(|session| session.state == SessionState::Active).count();
        let lines: Vec<String> = sessions.iter().map(line).collect();
        Ok(Reply::new(
            format!("{}, {active} active.", counted(sessions.len(), "session")),
            Sessions { sessions, active },
        )
        .with_body(lines.join("\n")))
    }
}

fn card(app: &App, roster: &Roster, session: &Session) -> Result<SessionCard> {
    let state = match roster.is_live(session) {
        false => SessionState::Ended,
        true if session.is_connection || app.now().duration_since(session.last_seen_at) < ACTIVE_FOR => {
            SessionState::Active
        }
        true => SessionState::Idle,
    };
    let project = session
        .folder
        .as_ref()
        .and_then(|folder| Path::new(folder).file_name())
        .map(|name| name.to_string_lossy().into_owned());
    Ok(SessionCard {
        id: session.id.clone(),
        host: session.client.clone(),
        client: client_title(&session.client),
        folder: session.folder.clone(),
        project,
        state,
        paused: session.paused,
        is_connection: session.is_connection,
        has_hook: session.has_hook,
        first_seen: iso(session.first_seen_at),
        last_seen: iso(session.last_seen_at),
        usage: app.store(|store| store.usage_of_session(&session.client, &session.id))?.into(),
    })
}

fn line(session: &SessionCard) -> String {
    let state = match session.state {
        _ if session.paused => "paused",
        SessionState::Active => "active",
        SessionState::Idle => "idle",
        SessionState::Ended => "ended",
    };
    let folder = one_line(session.folder.as_deref().unwrap_or_default(), 200);
    format!("{:<36}  {state:<6}  {:<14}  {}  {folder}", session.id, session.client, session.last_seen)
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct PauseSession {
    /// The session's id, or enough of its start to tell it from the others.
    pub id: String,
    /// Needed only when two clients use the same id.
    pub host: Option<String>,
    pub paused: bool,
}

impl Operation for PauseSession {
    const NAME: &str = "pause_session";
    const EFFECT: Effect = Effect::Write;
    type Output = SessionCard;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<SessionCard>> {
        let roster = Roster::load(app)?;
        let (id, host) = (self.id.trim(), self.host.as_deref().map(client_id));
        let mut found: Vec<&Session> =
            roster.sessions.iter().filter(|session| !id.is_empty() && session.id.starts_with(id)).collect();
        found.retain(|session| host.as_ref().is_none_or(|host| *host == session.client));
        if found.iter().any(|session| session.id == id) {
            found.retain(|session| session.id == id);
        }
        let session = match found[..] {
            [only] => Session { paused: self.paused, ..only.clone() },
            [] => {
                return Err(Error::new(
                    Code::NotFound,
                    "There is no session with that id.",
                    "List them with `tomc sessions`.",
                ));
            }
            _ => {
                return Err(Error::invalid(
                    "Several sessions match that id.",
                    "Give the whole id, and --client if two clients share it.",
                ));
            }
        };
        app.store(|store| store.pause_session(&session.client, &session.id, self.paused))?;
        let summary = if self.paused {
            "Paused. TOMC will not prepare, recall or remember for that session."
        } else {
            "Resumed."
        };
        Ok(Reply::new(summary, card(app, &roster, &session)?))
    }
}
