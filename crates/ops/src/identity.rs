//! Which session a call belongs to, and whether that is paused. Identity comes from the call alone.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;
use tomc_store::{Heading, Session, Sighting};
use ts_rs::TS;

use crate::app::lock;
use crate::catalogue::Catalogue;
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SessionPause {
    None,
    Paused,
    /// The call did not say which chat it is from, and a paused one is likely.
    Presumed,
}

#[derive(Debug)]
pub(crate) struct Identity {
    pub(crate) client: String,
    /// The chat's id if it is known, else the connection's.
    pub(crate) session_id: Option<String>,
    is_connection: bool,
    pub(crate) folder: Option<String>,
    pub(crate) settings: Settings,
    pause: SessionPause,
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
        // Without hooks, nothing tells that a paused chat has been taken up again, so its age does not count.
        let is_hint_credible = |session: &&Session| {
            roster.is_live(session) || (session.paused && (!session.ended || caller.client == "codex"))
        };
        let hinted = caller.session_hint.as_deref().and_then(find).filter(is_hint_credible);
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
        // Only a hook keeps a chat's folder up to date when the chat is resumed elsewhere.
        let hooked_folder =
            chat.filter(|chat| chat.has_hook && roster.is_live(chat)).and_then(|chat| chat.folder.clone());
        let folder = hooked_folder
            .or_else(|| caller.folder.clone())
            .or_else(|| connection?.folder.clone().filter(|folder| app.project_of(folder).is_some()))
            .or_else(|| chat?.folder.clone())
            .or_else(|| connection?.folder.clone());
        let is_anonymous = chat_id.is_none() && caller.is_assistant && caller.key_name.is_none();
        let pause = if connection_is_paused || chat.into_iter().chain(named).any(|session| session.paused) {
            SessionPause::Paused
        } else if is_anonymous && seems_paused(app, &roster, caller, folder.as_deref()) {
            SessionPause::Presumed
        } else {
            SessionPause::None
        };
        Ok(Self {
            session_id: chat_id.or(connection.map(|connection| connection.id.as_str())).map(str::to_owned),
            is_connection: chat_id.is_none(),
            folder,
            settings,
            pause,
            may_be_paused: session_id.is_none() && roster.sessions.iter().any(is_paused_sibling),
            client,
        })
    }

    /// For a call that can do its work from a file or a text alone. With no usable database, it has the default settings.
    pub(crate) fn even_without_database(app: &App, caller: &Caller, arguments: &SessionArguments) -> Result<Self> {
        match Self::of(app, caller, arguments) {
            Err(error) if error.code.is_database_fault() => Ok(Self {
                client: caller.client.clone(),
                session_id: None,
                is_connection: true,
                folder: caller.folder.clone(),
                settings: Settings::default(),
                pause: SessionPause::None,
                may_be_paused: false,
            }),
            identity => identity,
        }
    }

    pub(crate) fn session_is_paused(&self) -> bool {
        self.pause != SessionPause::None
    }

    /// What to tell a caller whose call does nothing.
    pub(crate) fn pause_notice(&self) -> Option<&'static str> {
        match (self.settings.enabled, self.pause) {
            (false, _) => Some(
                "TOMC is paused, so nothing was read or saved. The user can resume it from the tray, or with `tomc settings --enabled on`.",
            ),
            (true, SessionPause::Paused) => Some(
                "This session is paused, so nothing was read or saved. The user can resume it in the window, or with `tomc sessions resume`.",
            ),
            (true, SessionPause::Presumed) => Some(
                "This call seems to come from a paused session, so nothing was read or saved. Pass tomc_session_id if TOMC's hook gave one; or the user can resume the session.",
            ),
            (true, SessionPause::None) => None,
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

/// A person may look at what is stored while TOMC is paused, and an assistant may not.
pub(crate) fn refuse_paused_assistant(app: &App, caller: &Caller, arguments: &SessionArguments) -> Result<()> {
    if caller.is_assistant { Identity::of(app, caller, arguments)?.refuse_if_paused() } else { Ok(()) }
}

/// Whether a call that names no chat is likely to come from a paused one.
fn seems_paused(app: &App, roster: &Roster, caller: &Caller, folder: Option<&str>) -> bool {
    let chats = || roster.sessions.iter().filter(|session| !session.is_connection && session.client == caller.client);
    if !chats().any(|chat| chat.paused) {
        return false;
    }
    let project = folder.and_then(|folder| app.project_of(folder));
    let is_here =
        |folder: Option<&str>| project.is_none() || folder.and_then(|folder| app.project_of(folder)) == project;

    let mut hooked = chats().filter(|chat| chat.has_hook && roster.is_live(chat) && is_here(chat.folder.as_deref()));
    let is_hooked_chat_paused = match project {
        Some(_) => hooked.any(|chat| chat.paused),
        // With no project to tell them apart, the chat that had the last prompt is the caller.
        None => hooked.next().is_some_and(|chat| chat.paused),
    };
    if is_hooked_chat_paused {
        return true;
    }

    // Without hooks, the caller's transcript is the one that its client wrote last.
    let unhooked: Vec<&Session> =
        chats().filter(|chat| chat.paused && !(chat.has_hook && roster.is_live(chat))).collect();
    if unhooked.is_empty() {
        return false;
    }
    let is_candidate = |chat: &Heading| chat.client == caller.client && is_here(chat.folder.as_deref());
    let catalogue = Catalogue::back_to(app, is_candidate);
    let newest = catalogue.chats.iter().find(|chat| is_candidate(chat));
    newest.is_some_and(|newest| {
        app.now().duration_since(newest.last_active_at) < LIVE_FOR && unhooked.iter().any(|chat| chat.id == newest.id)
    })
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
