//! Counts an MCP connection as a session for as long as it is open.

use tomc_store::Sighting;

use crate::core::app::lock;
use crate::{App, Caller, Result};

impl App {
    /// Counts the caller's connection as an active session until it is dropped or the process ends.
    pub fn connect(&self, caller: &Caller) -> Result<()> {
        let Some(connection) = &caller.connection else {
            return Ok(());
        };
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
        let present = caller
            .connection
            .as_ref()
            .filter(|connection| lock(&connection.presence).take().is_some());
        let ended = present.map_or(Ok(()), |connection| {
            self.store(|store| store.end_session(&caller.client, &connection.id, self.now()))
        });
        self.close();
        ended
    }
}
