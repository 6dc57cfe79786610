//! Moves the vaults that an older release kept in the main file to the index file.
//!
//! The rows are copied, and not read again from the folder, since its drive may be away. The copy
//! is committed before the originals are deleted, so a move that is cut short is simply run again.

use rusqlite::types::Value;
use rusqlite::{Connection, Params, params_from_iter};

use crate::database::connection;
use crate::deleting::scrub;
use crate::index_file::vaults;
use crate::notebooks::book::save_vault;
use crate::notebooks::entries::delete_entries;
use crate::notebooks::{summaries, vectors};
use crate::{Notebook, Result, Store, notebooks};

impl Store {
    /// Does nothing, and opens nothing, unless a migration or a restore has left vaults to move.
    pub(crate) fn move_vaults_to_index_file(&self) -> Result<()> {
        if !has_vaults_to_move(&self.connection)? {
            return Ok(());
        }
        self.use_index(|index| connection::write(index, |index| self.copy_vaults(index)))?;
        self.write(|main| delete_originals(main))
    }

    fn copy_vaults(&self, index: &Connection) -> Result<()> {
        let main = self.connection.unchecked_transaction()?;
        // Another process may have finished the move while this one waited for the lock.
        if !has_vaults_to_move(&main)? {
            return Ok(());
        }
        vectors::switch_index_to_model(index, self.model()?.as_deref())?;
        for vault in notebooks::vaults(&main)? {
            let indexed = vaults::add_if_missing(index, &vault)?;
            // An index that is already there is at least as new as the one in the main file.
            if indexed.next_position == 0 {
                vaults::delete(index, vault.id)?;
                self.copy_vault(index, vault)?;
            }
        }
        Ok(())
    }

    fn copy_vault(&self, index: &Connection, vault: Notebook) -> Result<()> {
        let main = &self.connection;
        let ids = vault.id_bounds();
        vaults::add_if_missing(index, &vault)?;
        copy_rows(main, index, "entry", "id BETWEEN ? AND ?", ids)?;
        copy_rows(main, index, "vector", "id BETWEEN ? AND ?", ids)?;
        copy_rows(main, index, "page", "notebook_id = ?", [vault.id])?;
        save_vault(index, &vault, vault.updated_at)?;
        // A search index keeps no text that could be copied, so the terms are worked out again.
        self.vault_book(index, vault).reindex()
    }
}

fn has_vaults_to_move(main: &Connection) -> Result<bool> {
    let sql = "SELECT has_vaults_to_move FROM upkeep";
    Ok(main.query_row(sql, [], |row| row.get(0))?)
}

/// Copies the rows that meet a condition between two tables with the same name and columns.
fn copy_rows(
    from: &Connection,
    to: &Connection,
    table: &str,
    condition: &str,
    values: impl Params,
) -> Result<()> {
    let mut query = from.prepare(&format!("SELECT * FROM {table} WHERE {condition}"))?;
    let columns = query.column_count();
    let placeholders = vec!["?"; columns].join(", ");
    let mut insert = to.prepare(&format!("INSERT INTO {table} VALUES ({placeholders})"))?;
    let mut rows = query.query(values)?;
    while let Some(row) = rows.next()? {
        let cells: Vec<Value> = (0..columns)
            .map(|column| row.get(column))
            .collect::<rusqlite::Result<_>>()?;
        insert.execute(params_from_iter(cells))?;
    }
    Ok(())
}

fn delete_originals(main: &Connection) -> Result<()> {
    if !has_vaults_to_move(main)? {
        return Ok(());
    }
    for vault in notebooks::vaults(main)? {
        summaries::tie_to_pages(main, vault.id)?;
        delete_entries(main, vault.id)?;
    }
    main.execute_batch(
        "DELETE FROM page;
         UPDATE notebook SET folder_stamp = NULL, next_position = 0, entries = 0, bytes = 0
             WHERE folder NOTNULL;
         UPDATE upkeep SET has_vaults_to_move = 0",
    )?;
    // The scrub that follows a purge gives the space back, and replaces the safety copy.
    scrub::count_purge(main)
}
