//! Scrubs a store's two files, and deletes the safety copy that holds what was purged.

use std::time::Duration;

use crate::database::connection;
use crate::deleting::clearing;
use crate::deleting::scrub::{self, ENTRY_INDEX};
use crate::{Backups, Error, Result, Store};

impl Store {
    /// How many purges there have been. A process drops its caches when this changes.
    pub fn purges(&self) -> Result<i64> {
        scrub::purges(&self.connection)
    }

    /// Scrubs each file in which a purge has left bytes. It waits up to `timeout` for readers.
    pub fn scrub(&self, timeout: Duration) -> Result<()> {
        // The index file goes first, since its scrub may delete summaries from the main file.
        let index_outcome = self.scrub_index_file(timeout);
        self.scrub_main_file(timeout)?;
        index_outcome
    }

    pub(super) fn scrub_main_file(&self, timeout: Duration) -> Result<()> {
        let Some(purges) = scrub::unscrubbed_purges(&self.connection)? else {
            return Ok(());
        };
        self.memory_indexes.drop_all(&self.connection)?;
        let cleared =
            scrub::clear(&self.connection, ENTRY_INDEX).and_then(|()| self.check_unread_pages());
        // The safety copy holds what was deleted. It stays only if it is now the one sound copy.
        if !matches!(cleared, Err(Error::Damaged)) {
            Backups::of(&self.path).remove_safety_copy()?;
        }
        cleared?;
        scrub::finish(&self.connection, &self.path, purges, timeout)
    }

    /// Clearing a large file reads only a part of it, so damage elsewhere is looked for before the
    /// safety copy goes. That keeps no writer out.
    fn check_unread_pages(&self) -> Result<()> {
        if clearing::is_small(&self.connection)? || !Backups::of(&self.path).safety_copy().exists()
        {
            return Ok(());
        }
        connection::check_pages(&self.connection)
    }
}
