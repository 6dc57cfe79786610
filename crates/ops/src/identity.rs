//! Which session a call belongs to, and whether that is paused. Identity comes from the call alone.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;
use tomc_store::{Session, Sighting};
use ts_rs::TS;

use crate::app::lock;
use crate::operations::settings::Settings;
use crate::{App, Caller, Code, Error, Result, client_id};

/// A client may be killed before its end hook runs, so a silent session is not live for ever.
pub(crate) const LIVE_FOR: SignedDuration = SignedDuration::from_hours(12);
const MAX_SESSION_ID_CHARS: usize = 200;

/// The sessions, and which connections among them are present.
pub(crate) struct Roster {
    pub(crate) sessions: Vec<Session>,
    present: Vec<String>,
    now: Timestamp,
}

impl Roster {
    pub(crate) fn load(app: &App) -> Result<Self> {
        app.store(|store| Ok(Self { sessions: store.sessions()?, present: store.present(), now: app.now() }))
    }

    pub(crate) fn is_live(&self, session: &Session) -> bool {
        if session.is_connection {
            return self.present.contains(&session.id);
        }
        !session.ended && self.now.duration_since(session.last_seen_at) < LIVE_FOR
    }
}

/// The arguments with which a call names its chat.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub(crate) struct SessionArguments {
    tomc_host: Option<String>,
    /// From the hook.
    tomc_session_id: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Identity {
    pub(crate) client: String,
    /// The chat's id if it is known, else the connection's.
    pub(crate) session_id: Option<String>,
    is_connection: bool,
    pub(crate) folder: Option<String>,
    pub(crate) settings: Settings,
    pub(crate) session_is_paused: bool,
    /// The call gave no id, and could have come from a paused chat of the same client.
    pub(crate) may_be_paused: bool,
}

impl Identity {
    pub(crate) fn of(app: &App, caller: &Caller, arguments: &SessionArguments) -> Result<Self> {
        let given_id = arguments.tomc_session_id.as_deref().map(checked_session_id).transpose()?;
        // The holder of a key can name no session but its own.
        let own_id = given_id.zip(caller.key_name.as_ref()).map(|(id, key)| format!("{key}:{id}"));
        let session_id = own_id.as_deref().or(given_id);
        let settings = app.store(|store| Settings::load(store))?;
        let roster = Roster::load(app)?;
        let claimed = arguments.tomc_host.as_deref().map_or_else(|| caller.client.clone(), client_id);
        let find = |id: &str| {
            // A model may get the host wrong, and the id alone still tells the chat.
            let same_id = || roster.sessions.iter().filter(move |session| session.id == id);
            same_id().find(|session| session.client == claimed).or_else(|| same_id().next())
        };
        let hinted = caller.session_hint.as_deref().and_then(find).filter(|session| roster.is_live(session));
        let named = given_id.map_or(hinted, find);
        let chat = if caller.key_name.is_some() { session_id.and_then(find) } else { named };
        let connection = caller.connection.as_ref();
        let connection_is_paused =
            connection.and_then(|connection| find(&connection.id)).is_some_and(|session| session.paused);

        let chat_id = session_id.or(chat.map(|session| session.id.as_str()));
        let client = chat
            .map_or_else(|| if chat_id.is_some() { &claimed } else { &caller.client }, |session| &session.client)
            .clone();
        let is_paused_sibling = |session: &Session| {
            session.paused
                && !session.is_connection
                && roster.is_live(session)
                && [&claimed, &caller.client].contains(&&session.client)
        };
        Ok(Self {
            session_id: chat_id.or(connection.map(|connection| connection.id.as_str())).map(str::to_owned),
            is_connection: chat_id.is_none(),
            folder: [
                chat.map(|chat| &chat.folder),
                Some(&caller.folder),
                connection.map(|connection| &connection.folder),
            ]
            .into_iter()
            .flatten()
            .find_map(Clone::clone),
            settings,
            session_is_paused: connection_is_paused || chat.into_iter().chain(named).any(|session| session.paused),
            may_be_paused: session_id.is_none() && roster.sessions.iter().any(is_paused_sibling),
            client,
        })
    }

    /// What to tell a caller whose call does nothing.
    pub(crate) fn pause_notice(&self) -> Option<&'static str> {
        match (self.settings.enabled, self.session_is_paused) {
            (false, _) => Some(
                "TOMC is paused, so nothing was read or saved. The user can resume it from the tray, or with `tomc settings --enabled on`.",
            ),
            (true, true) => Some(
                "This session is paused, so nothing was read or saved. The user can resume it in the window, or with `tomc sessions resume`.",
            ),
            (true, false) => None,
        }
    }

    /// For a call that has no result to give while it is paused.
    pub(crate) fn refuse_if_paused(&self) -> Result<()> {
        let parts = self.pause_notice().and_then(|notice| notice.split_once(". "));
        parts.map_or(Ok(()), |(message, fix)| Err(Error::new(Code::Paused, format!("{message}."), fix)))
    }

    pub(crate) fn chat_id(&self) -> Option<&str> {
        self.session_id.as_deref().filter(|_| !self.is_connection)
    }

    pub(crate) fn sighting<'a>(&'a self, event: &'a str, at: Timestamp) -> Option<Sighting<'a>> {
        let id = self.session_id.as_deref()?;
        Some(Sighting {
            client: &self.client,
            id,
            is_connection: self.is_connection,
            folder: self.folder.as_deref(),
            transcript_path: None,
            event,
            at,
        })
    }
}

/// An id goes back to a model and onto the screen, so it may hold nothing but an id.
pub(crate) fn checked_session_id(id: &str) -> Result<&str> {
    let id = id.trim();
    if id.is_empty()
        || id.chars().count() > MAX_SESSION_ID_CHARS
        || !id.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c))
    {
        return Err(Error::invalid(
            "The session id is not one that a client would give.",
            "Pass the id that TOMC's hook gave, or leave it out.",
        ));
    }
    Ok(id)
}

impl App {
    /// Counts the caller's connection as an active session until it is dropped or the process ends.
    pub fn connect(&self, caller: &Caller) -> Result<()> {
        let Some(connection) = &caller.connection else { return Ok(()) };
        let mut presence = lock(&connection.presence);
        if presence.is_some() {
            return Ok(());
        }
        let (client, id, folder) = (&caller.client, &connection.id, connection.folder.as_deref());
        self.store(|store| {
            let announced = store.announce(id)?;
            store.see_session(Sighting {
                client,
                id,
                is_connection: true,
                folder,
                transcript_path: None,
                event: "connect",
                at: self.now(),
            })?;
            *presence = Some(announced);
            Ok(())
        })
    }

    /// Ends the connection's session at once, rather than when another process next looks.
    pub fn disconnect(&self, caller: &Caller) -> Result<()> {
        let present = caller.connection.as_ref().filter(|connection| lock(&connection.presence).take().is_some());
        let ended = present.map_or(Ok(()), |connection| {
            self.store_at_once(|store| store.end_session(&caller.client, &connection.id, self.now()))
        });
        self.close();
        ended
    }
}
