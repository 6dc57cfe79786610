//! Clears the pages of a file of whatever has been deleted from it, without keeping other writers
//! out for long.
//!
//! Every connection of ours has `secure_delete` on, with which the bundled SQLite zeroes a deleted
//! row, a freed page, and the gap that is left when rows move between pages. That leaves the search
//! index, which only marks a row as deleted, and the pages of the Python TOMC, which zeroes nothing.

use std::time::Duration;

use rusqlite::Connection;

use crate::database::connection;
use crate::{Result, python};

/// A file that holds up to this much is rewritten whole, which takes under a fifth of a second and
/// gives the free space back.
const MAX_BYTES_REWRITTEN: u64 = 16 << 20;
/// One transaction writes about this many pages of a larger file.
const PAGES_IN_STEP: u32 = 256;
/// A writer that waits for the lock looks every millisecond, and so gets it during this pause.
const STEP_PAUSE: Duration = Duration::from_millis(3);
/// FTS5 keeps the marks of deleted rows in its data table from this id on. That is part of its file
/// format, which SQLite's source gives as `FTS5_TOMBSTONE_ROWID`.
const FIRST_TOMBSTONE_ID: i64 = 1 << 53;

/// `search_index` is the name of the file's FTS5 table.
pub(super) fn clear_pages(connection: &Connection, search_index: &str) -> Result<()> {
    merge_search_index(connection, search_index)?;
    if is_small(connection)? {
        return Ok(connection.execute_batch("VACUUM")?);
    }
    if python::has_tables(connection)? {
        python::rewrite_tables(connection)?;
        zero_free_pages(connection)?;
    }
    Ok(())
}

/// Whether the file holds so little that clearing it reads and writes all of it.
pub(super) fn is_small(connection: &Connection) -> Result<bool> {
    let sql = "SELECT (page_count - freelist_count) * page_size
               FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let bytes: u64 = connection.query_row(sql, [], |row| row.get(0))?;
    Ok(bytes <= MAX_BYTES_REWRITTEN)
}

/// Merges the search index's segments until none has the terms of a deleted row.
fn merge_search_index(connection: &Connection, table: &str) -> Result<()> {
    let pages = i64::from(PAGES_IN_STEP);
    let sql = format!("SELECT 1 FROM {table}_data WHERE id >= ?");
    while connection
        .prepare_cached(&sql)?
        .exists([FIRST_TOMBSTONE_ID])?
    {
        // A positive count goes on with the merge that is under way. A negative one begins a merge
        // of all segments anew, which would never end if it were done after every other write.
        if !merge_step(connection, table, pages)? && !merge_step(connection, table, -pages)? {
            break;
        }
        std::thread::sleep(STEP_PAUSE);
    }
    Ok(())
}

/// Says whether there was anything to merge, which FTS5 shows by making more than one change.
fn merge_step(connection: &Connection, table: &str, pages: i64) -> Result<bool> {
    let changes_before = connection.total_changes();
    connection::write(connection, |transaction| {
        let sql = format!("INSERT INTO {table} ({table}, rank) VALUES ('merge', ?)");
        Ok(transaction.execute(&sql, [pages])?)
    })?;
    Ok(connection.total_changes() - changes_before > 1)
}

/// Overwrites the free pages by filling them with zeros, and then frees them again.
fn zero_free_pages(connection: &Connection) -> Result<()> {
    connection.execute_batch("CREATE TABLE IF NOT EXISTS filler (zeros BLOB)")?;
    let fill = format!(
        "INSERT INTO filler SELECT zeroblob(min(freelist_count, {PAGES_IN_STEP}) * page_size)
         FROM pragma_freelist_count, pragma_page_size WHERE freelist_count > 0"
    );
    let step = |sql: &str| {
        std::thread::sleep(STEP_PAUSE);
        connection::write(connection, |transaction| Ok(transaction.execute(sql, [])?))
    };
    let mut rows = 0;
    while step(&fill)? > 0 {
        rows += 1;
    }
    for _ in 0..rows {
        step("DELETE FROM filler WHERE rowid = (SELECT max(rowid) FROM filler)")?;
    }
    Ok(connection.execute_batch("DROP TABLE filler")?)
}
