//! The tables of the Python TOMC, which uses the same default path. No other module names them.
//!
//! Their rows are copied once and then left alone, except that whatever deletes or seals our copy
//! deletes theirs too.

mod copying;

use std::collections::HashSet;

use jiff::Timestamp;
use rusqlite::Connection;

use crate::database::connection;
use crate::notebooks::key_of;
use crate::{NotebookHandle, Result};

pub(crate) use copying::{copy_once, copy_preferences};

const ENTRIES: &str = "entries";
const SNAPSHOTS: &str = "tomc_context_snapshots";
const SETTINGS: &str = "tomc_settings";
const PREFERENCES: &str = "tomc_preferences";
const SESSIONS: &str = "tomc_sessions";

/// How many of the Python TOMC's rows were deleted.
pub(crate) struct DeletedRows {
    pub(crate) entries: usize,
    pub(crate) snapshots: usize,
}

/// Whether the Python TOMC has used this file.
pub(crate) fn has_tables(main: &Connection) -> Result<bool> {
    Ok(!tables(main)?.is_empty())
}

/// Adds to a notebook whatever the Python TOMC has added to its own copy, and deletes that copy.
pub(crate) fn take_over_notebook(book: &mut NotebookHandle<'_>, now: Timestamp) -> Result<()> {
    // A vault holds only its files' sections, so notes under its name are left where they are.
    if book.notebook.is_vault() {
        return Ok(());
    }
    if has_table(book.main(), ENTRIES)? {
        let key = key_of(book.main(), &book.notebook.name)?;
        let mut added = Vec::new();
        for write in copying::read_writes(book.main(), now)? {
            if key_of(book.main(), &write.notebook_name)? == key {
                added.extend(write.entries);
            }
        }
        // Reading a large notebook takes long, and other writers are waiting.
        if !added.is_empty() {
            let known_texts: HashSet<_> = book
                .entries()?
                .into_iter()
                .map(|entry| entry.text)
                .collect();
            added.retain(|entry| !known_texts.contains(&entry.text));
        }
        copying::append(book, added)?;
    }
    delete_notebook(book.main(), &book.notebook.name)?;
    Ok(())
}

/// Deletes one notebook's entries and snapshots.
pub(crate) fn delete_notebook(main: &Connection, name: &str) -> Result<DeletedRows> {
    let name_in_snapshot = "iif(json_valid(payload), payload ->> 'notebook_name', NULL)";
    Ok(DeletedRows {
        entries: delete_named(main, ENTRIES, "name", name)?,
        snapshots: delete_named(main, SNAPSHOTS, name_in_snapshot, name)?,
    })
}

pub(crate) fn delete_snapshot(main: &Connection, id: &str) -> Result<()> {
    if has_table(main, SNAPSHOTS)? {
        main.execute(&format!("DELETE FROM {SNAPSHOTS} WHERE id = ?"), [id])?;
    }
    Ok(())
}

/// Empties every table but those of the settings, within the caller's transaction.
pub(crate) fn delete_everything(main: &Connection) -> Result<()> {
    // The tables refer to one another, and are emptied in no particular order.
    main.pragma_update(None, "defer_foreign_keys", true)?;
    for table in tables(main)? {
        if table != SETTINGS && table != PREFERENCES {
            main.execute(&format!("DELETE FROM {}", quoted(&table)), [])?;
        }
    }
    Ok(())
}

/// Writes each table's rows afresh, since its pages may hold stray copies of rows that are gone.
pub(crate) fn rewrite_tables(main: &Connection) -> Result<()> {
    // Emptying a table for a moment must not delete the rows that refer to it.
    main.pragma_update(None, "foreign_keys", false)?;
    let outcome = connection::write(main, |main| {
        for table in tables(main)? {
            let table = quoted(&table);
            main.execute_batch(&format!(
                "CREATE TEMP TABLE held AS SELECT * FROM {table};
                 DELETE FROM {table};
                 INSERT INTO {table} SELECT * FROM temp.held;
                 DROP TABLE temp.held"
            ))?;
        }
        Ok(())
    });
    main.pragma_update(None, "foreign_keys", true)?;
    outcome
}

fn quoted(table: &str) -> String {
    format!("\"{}\"", table.replace('"', "\"\""))
}

/// Deletes the rows for which the SQL in `name_of_row` gives a name that means this notebook.
fn delete_named(main: &Connection, table: &str, name_of_row: &str, name: &str) -> Result<usize> {
    if !has_table(main, table)? {
        return Ok(0);
    }
    // SQLite's own case folding is for ASCII only, so the spellings are compared here.
    let sql =
        format!("SELECT DISTINCT {name_of_row} FROM {table} WHERE typeof({name_of_row}) = 'text'");
    let spellings: Vec<String> = main
        .prepare(&sql)?
        .query_map([], |row| row.get(0))?
        .collect::<rusqlite::Result<_>>()?;
    let mut deleted = 0;
    for spelling in spellings {
        if key_of(main, &spelling)? == key_of(main, name)? {
            let sql = format!("DELETE FROM {table} WHERE {name_of_row} = ?");
            deleted += main.execute(&sql, [spelling])?;
        }
    }
    Ok(deleted)
}

/// Its tables in this file. `entries` is a common name, so that one must also have its columns.
fn tables(main: &Connection) -> Result<Vec<String>> {
    let mut query = main.prepare_cached(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND (
             name GLOB 'tomc_*' OR name GLOB 'context_usage_*' OR name = 'preparation_receipts'
             OR (name = 'entries' AND 3 = (SELECT count(*) FROM pragma_table_info('entries') AS c
                 WHERE c.name IN ('name', 'payload', 'created'))))",
    )?;
    let rows = query.query_map([], |row| row.get(0))?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

fn has_table(main: &Connection, name: &str) -> Result<bool> {
    Ok(tables(main)?.iter().any(|table| table == name))
}
