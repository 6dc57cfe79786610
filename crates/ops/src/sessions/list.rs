//! Listing and pausing the assistants' sessions: those that a hook or a connection registered, and those on disk.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::{Heading, Session, Sighting};
use ts_rs::TS;

use crate::core::clients::client_title;
use crate::core::roster::{LIVE_FOR, Roster};
use crate::core::settings::Settings;
use crate::core::sizes::Usage;
use crate::core::wording::{counted, iso, one_line};
use crate::sources::transcripts::{Catalogue, Unreadable};
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope, client_id};

const ACTIVE_FOR: SignedDuration = SignedDuration::from_mins(30);
/// The usual limits are lifted after this long.
const LIMITED_FOR: SignedDuration = SignedDuration::from_hours(5);
/// A client may write a little more to a transcript after its hook has told of the limit.
const LIMIT_LAG: SignedDuration = SignedDuration::from_secs(30);

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SessionCard {
    pub id: String,
    /// The client's id, and its name for people.
    pub host: String,
    pub client: String,
    /// Set when its transcript was found, so that it can be handed off.
    pub title: Option<String>,
    pub folder: Option<String>,
    pub project: Option<String>,
    pub state: SessionState,
    pub paused: bool,
    /// An MCP connection, which may serve several chats.
    pub is_connection: bool,
    pub has_hook: bool,
    pub first_seen: Option<String>,
    pub last_seen: String,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SessionState {
    /// It has stopped on a usage limit.
    Limited,
    Active,
    Idle,
    Ended,
}

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ListSessions {
    /// Whether to look on disk, whatever the read-transcripts switch says.
    pub from_disk: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct Sessions {
    pub sessions: Vec<SessionCard>,
    pub active: usize,
    pub unreadable: Vec<Unreadable>,
}

impl Operation for ListSessions {
    const NAME: &str = "list_sessions";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Sessions;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Sessions>> {
        let (roster, settings) = (
            Roster::load(app)?,
            app.store(|store| Settings::load(store))?,
        );
        let looks = self
            .from_disk
            .unwrap_or(settings.read_transcripts && settings.enabled);
        let Catalogue { chats, unreadable } = if looks {
            Catalogue::load(app)?
        } else {
            Catalogue::default()
        };
        let mut on_disk: HashMap<(&str, &str), &Heading> = chats
            .iter()
            .map(|chat| ((&*chat.client, &*chat.id), chat))
            .collect();

        let mut sessions = Vec::new();
        for session in &roster.sessions {
            sessions.push(card(
                app,
                &roster,
                session,
                on_disk.remove(&(&*session.client, &*session.id)),
            )?);
        }
        let unregistered = chats
            .iter()
            .filter(|chat| on_disk.contains_key(&(&*chat.client, &*chat.id)));
        sessions.extend(unregistered.map(|chat| card_on_disk(app.now(), chat)));

        // A chat and the server that it started are one session to the user.
        let is_live_chat = |card: &&SessionCard| {
            !card.is_connection
                && (card.state < SessionState::Idle
                    || card.has_hook && card.state == SessionState::Idle)
        };
        let live: Vec<_> = sessions
            .iter()
            .filter(is_live_chat)
            .map(|card| (card.host.clone(), card.folder.clone()))
            .collect();
        sessions.retain(|card| {
            let is_redundant = card.state == SessionState::Ended
                || (!card.paused && live.contains(&(card.host.clone(), card.folder.clone())));
            !card.is_connection || card.usage.preparations > 0 || !is_redundant
        });
        sessions.sort_by_cached_key(|session| (session.state, Reverse(session.last_seen.clone())));

        let active = sessions
            .iter()
            .filter(|session| session.state == SessionState::Active)
            .count();
        let faults: String = unreadable
            .iter()
            .take(5)
            .map(|file| format!("\n{}", file.failure.message))
            .collect();
        let unread = if unreadable.is_empty() {
            String::new()
        } else {
            format!(
                " {} could not be read:{faults}",
                counted(unreadable.len(), "file")
            )
        };
        let lines: Vec<String> = sessions.iter().map(line).collect();
        let summary = format!(
            "{}, {active} active.{unread}",
            counted(sessions.len(), "session")
        );
        Ok(Reply::new(
            summary,
            Sessions {
                sessions,
                active,
                unreadable,
            },
        )
        .with_body(lines.join("\n")))
    }
}

fn project_of(folder: Option<&str>) -> Option<String> {
    Some(
        Path::new(folder?)
            .file_name()?
            .to_string_lossy()
            .into_owned(),
    )
}

fn card_on_disk(now: Timestamp, chat: &Heading) -> SessionCard {
    let state = match now.duration_since(chat.last_active_at) {
        silence if chat.is_at_limit && silence < LIMITED_FOR => SessionState::Limited,
        silence if silence < ACTIVE_FOR => SessionState::Active,
        silence if silence < LIVE_FOR => SessionState::Idle,
        _ => SessionState::Ended,
    };
    SessionCard {
        id: chat.id.clone(),
        host: chat.client.clone(),
        client: client_title(&chat.client),
        title: Some(chat.title.clone()),
        folder: chat.folder.clone(),
        project: project_of(chat.folder.as_deref()),
        state,
        paused: false,
        is_connection: false,
        has_hook: false,
        first_seen: None,
        last_seen: iso(chat.last_active_at),
        usage: tomc_store::Totals::default().into(),
    }
}

fn card(
    app: &App,
    roster: &Roster,
    session: &Session,
    chat: Option<&Heading>,
) -> Result<SessionCard> {
    let now = app.now();
    let last_seen = chat.map_or(session.last_seen_at, |chat| {
        chat.last_active_at.max(session.last_seen_at)
    });
    let told_limit = session
        .limit_at
        .filter(|&at| chat.is_none_or(|chat| chat.last_active_at < at + LIMIT_LAG));
    let limit_at = told_limit.or(chat
        .filter(|chat| chat.is_at_limit)
        .map(|chat| chat.last_active_at));
    let is_recent = now.duration_since(last_seen) < ACTIVE_FOR;
    let state = match () {
        () if limit_at.is_some_and(|at| now.duration_since(at) < LIMITED_FOR) => {
            SessionState::Limited
        }
        () if is_recent && !session.ended && !session.is_connection => SessionState::Active,
        () if !roster.is_live(session) => SessionState::Ended,
        () if session.is_connection => SessionState::Active,
        () => SessionState::Idle,
    };
    let folder = session.folder.clone().or_else(|| chat?.folder.clone());
    Ok(SessionCard {
        id: session.id.clone(),
        host: session.client.clone(),
        client: client_title(&session.client),
        title: chat.map(|chat| chat.title.clone()),
        project: project_of(folder.as_deref()),
        folder,
        state,
        paused: session.paused,
        is_connection: session.is_connection,
        has_hook: session.has_hook,
        first_seen: Some(iso(session.first_seen_at)),
        last_seen: iso(last_seen),
        usage: app
            .store(|store| store.usage_of_session(&session.client, &session.id))?
            .into(),
    })
}

fn line(session: &SessionCard) -> String {
    let state = match session.state {
        _ if session.paused => "paused",
        SessionState::Limited => "limit",
        SessionState::Active => "active",
        SessionState::Idle => "idle",
        SessionState::Ended => "ended",
    };
    let about = [session.project.as_deref(), session.title.as_deref()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(": ");
    format!(
        "{:<36}  {state:<6}  {:<14}  {}  {}",
        session.id,
        session.client,
        session.last_seen,
        one_line(&about, 80)
    )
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
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = SessionCard;

    fn run(self, app: &App, _: &Call) -> Result<Reply<SessionCard>> {
        let (id, host) = (self.id.trim(), self.host.as_deref().map(client_id));
        let roster = Roster::load(app)?;
        // A chat that no hook has registered is known only from its transcript.
        let is_registered = roster.sessions.iter().any(|session| session.id == id);
        let may_read = app.store(|store| Settings::load(store))?.read_transcripts;
        let on_disk = if may_read || !is_registered {
            Catalogue::load(app)?.chats
        } else {
            Vec::new()
        };
        let listed = || on_disk.iter();
        let known = roster
            .sessions
            .iter()
            .map(|session| (&*session.id, &*session.client))
            .chain(listed().map(|chat| (&*chat.id, &*chat.client)));
        let mut found: Vec<(&str, &str)> = known
            .filter(|(known, client)| {
                !id.is_empty()
                    && known.starts_with(id)
                    && host.as_deref().is_none_or(|host| host == *client)
            })
            .collect();
        found.sort_unstable();
        found.dedup();
        if found.iter().any(|(known, _)| *known == id) {
            found.retain(|(known, _)| *known == id);
        }
        let (id, client) = match found[..] {
            [only] => only,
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
        let is_it = |session: &&Session| (&*session.id, &*session.client) == (id, client);
        let chat = listed().find(|chat| (&*chat.id, &*chat.client) == (id, client));
        app.store(|store| {
            if let Some(chat) =
                chat.filter(|_| !roster.sessions.iter().any(|session| is_it(&session)))
            {
                let (folder, at) = (chat.folder.as_deref(), chat.last_active_at);
                store.see_session(Sighting {
                    client,
                    id,
                    is_connection: false,
                    folder,
                    transcript_path: None,
                    event: "listed",
                    at,
                })?;
            }
            store.pause_session(client, id, self.paused)
        })?;
        let roster = Roster::load(app)?;
        let session = roster
            .sessions
            .iter()
            .find(is_it)
            .ok_or_else(|| Error::internal("the session has just been erased"))?;
        let summary = if self.paused {
            "Paused. TOMC will not prepare, recall or remember for that session."
        } else {
            "Resumed."
        };
        Ok(Reply::new(summary, card(app, &roster, session, chat)?))
    }
}
