//! Pauses and resumes one session. The gate then applies the pause to that session's calls.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_messages::message;
use tomc_store::{ListedChat, Session, Sighting};
use ts_rs::TS;

use crate::core::known_sessions::KnownSessions;
use crate::core::session_ids;
use crate::sessions::card::SessionCard;
use crate::sessions::project_names::ProjectNames;
use crate::sources::past::listed_chats::drop_outdated_listings;
use crate::sources::past::storing::apply_choices;
use crate::sources::transcripts::ChatList;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope, client_id};

/// Pauses or resumes a session.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct PauseSession {
    /// The session's id, or enough of its start to tell it from the others.
    pub id: String,
    /// The client is needed only when two clients use the same id.
    pub host: Option<String>,
    pub paused: bool,
}

impl Operation for PauseSession {
    const NAME: &str = "pause_session";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = SessionCard;

    fn run(self, app: &App, call: &Call) -> Result<Reply<SessionCard>> {
        let (card, _) = set_pause(app, call, &self.id, self.host.as_deref(), self.paused)?;
        let summary = if self.paused {
            message!(sessions.paused)
        } else {
            message!(sessions.resumed)
        };
        Ok(Reply::new(summary, card))
    }
}

/// Pauses or resumes the session that `id` names. Gives its card, and whether it was paused before.
pub(super) fn set_pause(
    app: &App,
    call: &Call,
    id: &str,
    host: Option<&str>,
    paused: bool,
) -> Result<(SessionCard, bool)> {
    let given_id = id.trim();
    let known_sessions = KnownSessions::load(app)?;
    // A chat that no hook has registered is known only from its transcript.
    let is_registered = known_sessions
        .sessions
        .iter()
        .any(|session| session.id == given_id);
    let chats = if call.settings.read_transcripts || !is_registered {
        ChatList::load(app)?.chats
    } else {
        Vec::new()
    };
    let client = host.map(client_id);
    let key = only_match(&known_sessions, &chats, given_id, client.as_deref())?;

    let chat = chats.iter().find(|chat| SessionKey::of_chat(chat) == key);
    app.store(|store| {
        // A pause is stored with the session, so a chat that has none is registered first.
        if let Some(chat) = chat
            && key.find_in(&known_sessions).is_none()
        {
            store.see_session(sighting_on_disk(chat))?;
        }
        store.pause_session(key.client, key.id, paused)
    })?;

    app.purge(|store| drop_outdated_listings(app, store))?;
    if paused {
        apply_choices(app)?;
    }

    let updated_roster = KnownSessions::load(app)?;
    let session = key
        .find_in(&updated_roster)
        .ok_or_else(|| Error::internal("the session has just been erased"))?;
    let card = SessionCard::of_registered(
        app,
        &updated_roster,
        session,
        chat,
        &mut ProjectNames::new(app),
    )?;
    Ok((
        card,
        key.find_in(&known_sessions)
            .is_some_and(|before| before.paused),
    ))
}

/// An id tells a session from the others only together with its client.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SessionKey<'a> {
    client: &'a str,
    id: &'a str,
}

impl<'a> SessionKey<'a> {
    fn of_session(session: &'a Session) -> Self {
        Self {
            client: &session.client,
            id: &session.id,
        }
    }

    fn of_chat(chat: &'a ListedChat) -> Self {
        Self {
            client: &chat.client,
            id: &chat.id,
        }
    }

    fn find_in(self, known_sessions: &KnownSessions) -> Option<&Session> {
        let mut sessions = known_sessions.sessions.iter();
        sessions.find(|session| session.client == self.client && session.id == self.id)
    }
}

/// The one session whose id is `given_id`, or else the one whose id starts with it.
fn only_match<'a>(
    known_sessions: &'a KnownSessions,
    chats: &'a [ListedChat],
    given_id: &str,
    client: Option<&str>,
) -> Result<SessionKey<'a>> {
    let registered = known_sessions.sessions.iter().map(SessionKey::of_session);
    let on_disk = chats.iter().map(SessionKey::of_chat);
    let keys: BTreeSet<SessionKey<'_>> = registered
        .chain(on_disk)
        .filter(|key| client.is_none_or(|client| key.client == client))
        .collect();
    let mut matches = session_ids::with_id(keys, given_id, |key| key.id)?;
    if matches.len() > 1 {
        return Err(Error::invalid(
            message!(sessions.ambiguous_id),
            message!(sessions.fix_ambiguous_client),
        ));
    }
    matches.pop().ok_or_else(|| {
        Error::new(
            Code::NotFound,
            message!(sessions.not_found),
            message!(sessions.fix_not_found),
        )
    })
}

fn sighting_on_disk(chat: &ListedChat) -> Sighting<'_> {
    Sighting {
        client: &chat.client,
        id: &chat.id,
        is_connection: false,
        folder: chat.folder.as_deref(),
        transcript_path: None,
        hook_event: None,
        at: chat.last_active_at,
    }
}
