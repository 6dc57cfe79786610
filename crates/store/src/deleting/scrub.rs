//! Makes sure, after a purge, that no byte of the deleted text remains in a file.
//!
//! A scrub clears the file's pages, deletes the safety copy and empties the log. Each file counts its
//! purges in its `upkeep` table, with how far they have been scrubbed, so a scrub that is cut short
//! is finished later.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension};

use crate::database::connection;
use crate::deleting::clearing;
use crate::{Backups, Error, Result, Store};

/// How long a purge waits for readers to let go of the old bytes.
pub(crate) const SCRUB_TIMEOUT: Duration = Duration::from_secs(5);
/// The FTS5 table of the main file, and of the index of the vaults.
pub(crate) const ENTRY_INDEX: &str = "entry_index";

impl Store {
    /// How many purges there have been. A process drops its caches when this changes.
    pub fn purges(&self) -> Result<i64> {
        purges(&self.connection)
    }

    /// Scrubs each file in which a purge has left bytes. It waits up to `timeout` for readers.
    pub fn scrub(&self, timeout: Duration) -> Result<()> {
        // The index file goes first, since its scrub may delete summaries from the main file.
        let index_outcome = self.scrub_index_file(timeout);
        self.scrub_main_file(timeout)?;
        index_outcome
    }

    pub(super) fn scrub_main_file(&self, timeout: Duration) -> Result<()> {
        let Some(purges) = unscrubbed_purges(&self.connection)? else {
            return Ok(());
        };
        self.memory_indexes.drop_all(&self.connection)?;
        let cleared = clear(&self.connection, ENTRY_INDEX).and_then(|()| self.check_unread_pages());
        // The safety copy holds what was deleted. It stays only if it is now the one sound copy.
        if !matches!(cleared, Err(Error::Damaged)) {
            Backups::of(&self.path).remove_safety_copy()?;
        }
        cleared?;
        finish(&self.connection, &self.path, purges, timeout)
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

pub(crate) fn purges(connection: &Connection) -> Result<i64> {
    let mut query = connection.prepare_cached("SELECT purges FROM upkeep")?;
    Ok(query.query_row([], |row| row.get(0))?)
}

/// Records that text has been deleted from this file, which makes a scrub of it due.
pub(crate) fn count_purge(connection: &Connection) -> Result<()> {
    let mut update = connection.prepare_cached("UPDATE upkeep SET purges = purges + 1")?;
    update.execute([])?;
    Ok(())
}

/// Makes every process drop its caches, as a purge does, without making a scrub of the main file
/// due.
pub(crate) fn make_caches_expire(main: &Connection) -> Result<()> {
    let sql = "UPDATE upkeep SET purges = purges + 1, scrubbed = scrubbed + (scrubbed = purges)";
    main.execute(sql, [])?;
    Ok(())
}

/// The file's count of purges, if the last of them has not been scrubbed.
pub(crate) fn unscrubbed_purges(connection: &Connection) -> Result<Option<i64>> {
    let sql = "SELECT purges FROM upkeep WHERE purges > scrubbed";
    Ok(connection.query_row(sql, [], |row| row.get(0)).optional()?)
}

/// Clears the file's pages, unless that has been done since its last purge.
pub(crate) fn clear(connection: &Connection, search_index: &str) -> Result<()> {
    let sql = "SELECT purges FROM upkeep WHERE purges > max(vacuumed, scrubbed)";
    let due: Option<i64> = connection.query_row(sql, [], |row| row.get(0)).optional()?;
    let Some(purges) = due else {
        return Ok(());
    };
    clearing::clear_pages(connection, search_index)?;
    connection.execute("UPDATE upkeep SET vacuumed = max(vacuumed, ?)", [purges])?;
    Ok(())
}

/// Empties the log of a file that has been cleared, and records that `purges` are scrubbed.
pub(crate) fn finish(
    connection: &Connection,
    path: &Path,
    purges: i64,
    timeout: Duration,
) -> Result<()> {
    connection::empty_log(path, timeout)?;
    connection.execute("UPDATE upkeep SET scrubbed = max(scrubbed, ?)", [purges])?;
    Ok(())
}
