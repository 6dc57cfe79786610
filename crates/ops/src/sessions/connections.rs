//! Counts an MCP connection as a session for as long as it is open.

use tomc_files::CLIENTS;
use tomc_store::Sighting;

use crate::core::app::lock;
use crate::core::known_sessions::client_presence_prefix;
use crate::core::settings::Settings;
use crate::jobs::{session_indexing, worker};
use crate::{App, Caller, Result};

impl App {
    /// Counts the caller's connection as an active session until it is dropped or the process ends.
    pub fn connect(&self, caller: &Caller) -> Result<()> {
        let Some(connection) = &caller.connection else {
            return Ok(());
        };
        let mut presence = lock(&connection.presence);
        if !presence.is_empty() {
            return Ok(());
        }
        self.store(|store| {
            let mut announced = vec![store.announce(&connection.id)?];
            if let Some(client) = CLIENTS.iter().find(|client| client.id == caller.client) {
                let name = format!("{}{}", client_presence_prefix(client), connection.id);
                announced.push(store.announce(&name)?);
            }
            store.see_session(Sighting {
                client: &caller.client,
                id: &connection.id,
                is_connection: true,
                folder: connection.folder.as_deref(),
                transcript_path: None,
                hook_event: None,
                at: self.now(),
            })?;
            *presence = announced;
            Ok(())
        })?;
        if caller.key_name.is_none() && self.store(|store| Settings::load(store))?.search_sessions {
            session_indexing::request(self)?;
            worker::start_if_jobs_wait(self);
        }
        Ok(())
    }

    /// Ends the connection's session at once, rather than when another process next looks. The
    /// database is closed even if that fails.
    pub fn disconnect(&self, caller: &Caller) -> Result<()> {
        let outcome = self.end_connection(caller);
        self.close();
        outcome
    }

    fn end_connection(&self, caller: &Caller) -> Result<()> {
        let Some(connection) = &caller.connection else {
            return Ok(());
        };
        let was_counted = !std::mem::take(&mut *lock(&connection.presence)).is_empty();
        if was_counted {
            self.store(|store| store.end_session(&caller.client, &connection.id, self.now()))?;
        }
        Ok(())
    }
}
