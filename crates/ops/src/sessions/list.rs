//! Lists the sessions: those that a hook or a connection registered, and those on disk.

use std::cmp::Reverse;
use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
use tomc_store::ListedChat;
use ts_rs::TS;

use crate::core::known_sessions::KnownSessions;
use crate::core::wording::one_line;
use crate::sessions::card::{SessionCard, SessionState};
use crate::sessions::project_names::ProjectNames;
use crate::sources::transcripts::{ChatList, Unreadable};
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};

/// The summary gives the cause for only this many unreadable files. The data has them all.
const MAX_NAMED_FAULTS: usize = 5;
/// A session's project and title are cut to this length, to keep its line short.
const MAX_SUBJECT_CHARS: usize = 80;

/// Lists the sessions, with those that need attention first.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ListSessions {
    /// Whether to look on disk, whatever the read-transcripts switch says.
    pub from_disk: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct Sessions {
    pub sessions: Vec<SessionCard>,
    /// How many of the sessions are active.
    pub active: usize,
    /// The transcripts that could not be read.
    pub unreadable: Vec<Unreadable>,
}

impl Operation for ListSessions {
    const NAME: &str = "list_sessions";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Sessions;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Sessions>> {
        let known_sessions = KnownSessions::load(app)?;
        let is_reading_allowed = call.settings.read_transcripts && call.settings.enabled;
        let catalogue = if self.from_disk.unwrap_or(is_reading_allowed) {
            ChatList::load(app)?
        } else if self.from_disk.is_none() && call.settings.read_transcripts {
            // A pause stops the reading, and what was listed before it stays.
            ChatList::as_stored(app)?
        } else {
            ChatList::default()
        };
        let mut cards = cards_of(app, &known_sessions, &catalogue.chats)?;
        drop_redundant_connections(&mut cards);
        cards.sort_by_cached_key(|card| (card.state, Reverse(card.last_seen.clone())));

        let lines: Vec<String> = cards.iter().map(list_line).collect();
        let is_active = |card: &&SessionCard| card.state == SessionState::Active;
        let sessions = Sessions {
            active: cards.iter().filter(is_active).count(),
            sessions: cards,
            unreadable: catalogue.unreadable,
        };
        Ok(Reply::new(summary_of(&sessions), sessions).with_body(lines.join("\n")))
    }
}

/// One card for each registered session, and one for each other chat on disk.
fn cards_of(
    app: &App,
    known_sessions: &KnownSessions,
    chats: &[ListedChat],
) -> Result<Vec<SessionCard>> {
    let mut unregistered: HashMap<(&str, &str), &ListedChat> = chats
        .iter()
        .map(|chat| ((&*chat.client, &*chat.id), chat))
        .collect();
    let mut cards = Vec::new();
    let mut names = ProjectNames::new(app);
    for session in &known_sessions.sessions {
        let chat = unregistered.remove(&(&*session.client, &*session.id));
        cards.push(SessionCard::of_registered(
            app,
            known_sessions,
            session,
            chat,
            &mut names,
        )?);
    }
    for chat in chats {
        if unregistered.contains_key(&(&*chat.client, &*chat.id)) {
            cards.push(SessionCard::of_transcript(app, chat, &mut names));
        }
    }
    Ok(cards)
}

/// A chat and the server that it started are one session to the user. So a connection that has
/// prepared nothing is listed only while it lasts, and only if it is paused or its chat is unknown.
fn drop_redundant_connections(cards: &mut Vec<SessionCard>) {
    let live_chats: Vec<SessionCard> = cards
        .iter()
        .filter(|card| is_live_chat(card))
        .cloned()
        .collect();
    cards.retain(|card| {
        if !card.is_connection || card.usage.preparations > 0 {
            return true;
        }
        let is_its_chat = |chat: &SessionCard| chat.host == card.host && chat.folder == card.folder;
        card.state != SessionState::Ended && (card.paused || !live_chats.iter().any(is_its_chat))
    });
}

fn is_live_chat(card: &SessionCard) -> bool {
    if card.is_connection {
        return false;
    }
    match card.state {
        SessionState::Limited | SessionState::Active => true,
        // Without a hook, nothing would have told that an idle chat has ended.
        SessionState::Idle => card.has_hook,
        SessionState::Ended => false,
    }
}

fn summary_of(list: &Sessions) -> Message {
    let mut summary = message!(
        sessions.listed,
        in_all = list.sessions.len(),
        active = list.active
    );
    if !list.unreadable.is_empty() {
        summary += message!(sessions.unreadable, files = list.unreadable.len());
    }
    let named = list.unreadable.iter().take(MAX_NAMED_FAULTS);
    let faults = named.map(|file| file.failure.message.clone());
    Message::lines([summary].into_iter().chain(faults))
}

fn list_line(card: &SessionCard) -> String {
    let state = if card.paused {
        "paused"
    } else {
        match card.state {
            SessionState::Limited => "limit",
            SessionState::Active => "active",
            SessionState::Idle => "idle",
            SessionState::Ended => "ended",
        }
    };
    let subject = match (&card.project, &card.title) {
        (Some(project), Some(title)) => format!("{project}: {title}"),
        (Some(only), None) | (None, Some(only)) => only.clone(),
        (None, None) => String::new(),
    };
    format!(
        "{:<36}  {state:<6}  {:<14}  {}  {}",
        card.id,
        card.client,
        card.last_seen,
        one_line(&subject, MAX_SUBJECT_CHARS)
    )
}
