//! Makes sure, after a purge, that no byte of the deleted text remains in a file.
//!
//! A scrub clears the file's pages and empties the log. Each file counts its purges in its `upkeep`
//! table, with how far they have been scrubbed, so a scrub that is cut short is finished later.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension};

use crate::Result;
use crate::database::connection;
use crate::deleting::clearing;

/// How long a purge waits for readers to let go of the old bytes.
pub(crate) const SCRUB_TIMEOUT: Duration = Duration::from_secs(5);
/// The FTS5 table of the main file, and of the index of the vaults.
pub(crate) const ENTRY_INDEX: &str = "entry_index";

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
