//! Puts a backup in the database's place.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use crate::{Backups, Error, Result, Sighting, Store, purge, vectors};

impl Store {
    /// Gives `backup` the settings and the pauses that this database has now. The backup keeps its own embedding
    /// model, since its vectors were made by that one.
    pub fn pass_choices_to(&self, backup: &Store) -> Result<()> {
        let mut settings = self.settings()?;
        settings.remove(vectors::MODEL);
        backup.change_settings(&settings)?;

        backup
            .connection
            .execute("UPDATE session SET paused = 0", [])?;
        for session in self.sessions()?.iter().filter(|session| session.paused) {
            backup.see_session(Sighting {
                client: &session.client,
                id: &session.id,
                is_connection: session.is_connection,
                folder: session.folder.as_deref(),
                transcript_path: None,
                event: "pause",
                at: session.last_seen_at,
            })?;
            backup.pause_session(&session.client, &session.id, true)?;
        }
        Ok(())
    }

    /// Replaces everything in one transaction, so that other processes can stay connected. What was there goes to
    /// `replaced` within that transaction, so that no write falls between the two.
    pub fn restore(&mut self, backup: &Store, replaced: Option<&Path>) -> Result<()> {
        // To other processes a restore is a purge, after which no cache holds.
        let purges = self.purges()?.max(backup.purges()?) + 1;
        backup
            .connection
            .execute("UPDATE upkeep SET purges = ?", [purges])?;
        let swap = Backup::new(&backup.connection, &mut self.connection)?;
        // A step of no pages takes the write lock.
        if swap.step(0)? != StepResult::More {
            return Err(Error::Busy);
        }
        if let Some(path) = replaced {
            Backups::of(&self.path).write_from(&Connection::open(&self.path)?, path)?;
        }
        if swap.step(-1)? != StepResult::Done {
            return Err(Error::Busy);
        }
        drop(swap);
        _ = self.scrub(purge::SCRUB_PATIENCE);
        Ok(())
    }
}
