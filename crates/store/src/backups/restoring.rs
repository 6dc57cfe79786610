//! Puts a backup in the database's place.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use crate::deleting::scrub::SCRUB_TIMEOUT;
use crate::{Backups, Error, Result, Sighting, Store, sessions, settings};

/// A step of SQLite's backup that copies no pages only takes the write lock.
const NO_PAGES: i32 = 0;
const ALL_PAGES: i32 = -1;

impl Store {
    /// Gives `backup` the settings and the pauses that this database has now. The backup keeps its
    /// own embedding model, since its vectors were made by that one.
    pub fn pass_choices_to(&self, backup: &Store) -> Result<()> {
        let mut choices = self.settings()?;
        choices.remove(settings::MODEL);
        backup.change_settings(&choices)?;

        backup.write(|transaction| {
            transaction.execute("UPDATE session SET paused = 0", [])?;
            for session in self.sessions()?.iter().filter(|session| session.paused) {
                let sighting = Sighting {
                    client: &session.client,
                    id: &session.id,
                    is_connection: session.is_connection,
                    folder: session.folder.as_deref(),
                    transcript_path: None,
                    hook_event: None,
                    at: session.last_seen_at,
                };
                sessions::add_paused(transaction, sighting)?;
            }
            Ok(())
        })
    }

    /// Keeps the notebooks of `backup` from a folder that they are no longer shared in, and from
    /// the projects in which they are no longer offered.
    pub fn pass_withdrawals_to(&self, backup: &Store) -> Result<()> {
        for notebook in self.notebooks()? {
            for earlier in self.earlier_forms(&notebook, backup)? {
                if earlier.shared_folder.is_some()
                    && earlier.shared_folder != notebook.shared_folder
                {
                    backup.stop_sharing(earlier.id)?;
                }
                if earlier.is_offered_everywhere && !notebook.is_offered_everywhere {
                    backup.offer_everywhere(earlier.id, false)?;
                }
            }
        }
        Ok(())
    }

    /// Replaces all that the main file holds. The index file then loses what the backup has no
    /// vault for, and keeps the rest.
    pub fn restore(&mut self, backup: &Store, replaced: Option<&Path>) -> Result<()> {
        // A restore counts as a purge of both files, so that no cache and no byte outlives it.
        let purges = self.purges()?.max(backup.purges()?) + 1;
        let index_purges = self.index_purges()?.max(backup.index_purges()?) + 1;
        let sql = "UPDATE upkeep SET purges = ?, index_purges = ?";
        backup.write_one(sql, [purges, index_purges])?;
        // A backup's pages may hold stray copies of its rows, which no later deletion would reach.
        backup.connection.execute_batch("VACUUM")?;
        self.swap_in(backup, replaced)?;
        // The restore has happened. If either of these fails, a later call finishes it.
        _ = self.move_vaults_to_index_file();
        _ = self.scrub(SCRUB_TIMEOUT);
        Ok(())
    }

    /// Copies the backup in with one transaction, so that other processes can stay connected. What
    /// was there goes to `replaced` under the same lock, so that no write falls between the two.
    fn swap_in(&mut self, backup: &Store, replaced: Option<&Path>) -> Result<()> {
        let swap = Backup::new(&backup.connection, &mut self.connection)?;
        if swap.step(NO_PAGES)? != StepResult::More {
            return Err(Error::Busy);
        }
        if let Some(path) = replaced {
            Backups::of(&self.path).write_from(&Connection::open(&self.path)?, path)?;
        }
        if swap.step(ALL_PAGES)? != StepResult::Done {
            return Err(Error::Busy);
        }
        Ok(())
    }
}
