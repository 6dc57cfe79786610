//! The sessions that TOMC knows, and which of them are live.

use jiff::{SignedDuration, Timestamp};
use tomc_files::{CLIENTS, Client};
use tomc_store::Session;

use crate::{App, Result};

/// A client may be killed before its end hook runs, so a silent session is not live for ever.
pub(crate) const LIVE_FOR: SignedDuration = SignedDuration::from_hours(12);

/// The sessions, and which connections among them are still open.
pub(crate) struct KnownSessions {
    pub(crate) sessions: Vec<Session>,
    open_connection_ids: Vec<String>,
    now: Timestamp,
}

impl KnownSessions {
    pub(crate) fn load(app: &App) -> Result<Self> {
        app.store(|store| {
            Ok(Self {
                sessions: store.sessions()?,
                open_connection_ids: store.present(),
                now: app.now(),
            })
        })
    }

    /// A connection is live while it is open, and a chat until it ends or has long been silent.
    pub(crate) fn is_live(&self, session: &Session) -> bool {
        if session.is_connection {
            return self.open_connection_ids.contains(&session.id);
        }
        !session.ended && self.now.duration_since(session.last_seen_at) < LIVE_FOR
    }
}

/// A server also announces itself under a name that starts with its client's. That outlasts its
/// session's row, which erasing or a restore deletes.
pub(crate) fn client_presence_prefix(client: &Client) -> String {
    format!("{}+", client.id)
}

/// The clients of which a server is running now. It does not open the database.
pub(crate) fn connected_clients(app: &App) -> Vec<&'static Client> {
    let present = tomc_store::present_beside(app.database());
    let is_present = |client: &&Client| {
        let prefix = client_presence_prefix(client);
        present.iter().any(|name| name.starts_with(&prefix))
    };
    CLIENTS.iter().filter(is_present).collect()
}
