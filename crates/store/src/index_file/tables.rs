//! Keeps the rows of a vault's tables, from their first query until their files change.

use rusqlite::OptionalExtension;
use serde_json::{Value, json};

use super::table_query::TableKey;
use crate::deleting::scrub;
use crate::notebooks::book::Home;
use crate::{NotebookHandle, Result};

impl NotebookHandle<'_> {
    /// The id of a kept table, and the JSON that was kept with it.
    pub fn kept_table(&self, key: &TableKey) -> Result<Option<(i64, String)>> {
        let sql = "SELECT id, about FROM data_table
                   WHERE notebook_id = ? AND path = ? AND part = ? AND stamp = ?";
        let values = (
            self.notebook.id,
            &key.path,
            &key.part,
            key.stamp.cast_signed(),
        );
        let found = self.connection.query_row(sql, values, |row| row.try_into());
        Ok(found.optional()?)
    }

    /// Keeps a table in place of any earlier version, and gives its id.
    pub fn keep_table(&self, key: &TableKey, about: &str, rows: &[Vec<Value>]) -> Result<i64> {
        let sql = "DELETE FROM data_table WHERE notebook_id = ? AND path = ? AND part = ?";
        if self
            .connection
            .execute(sql, (self.notebook.id, &key.path, &key.part))?
            > 0
        {
            scrub::count_purge(self.connection)?;
        }
        let values = (
            self.notebook.id,
            &key.path,
            &key.part,
            key.stamp.cast_signed(),
            about,
        );
        self.connection.execute(
            "INSERT INTO data_table VALUES (NULL, ?, ?, ?, ?, ?)",
            values,
        )?;
        let id = self.connection.last_insert_rowid();
        let mut insert = self
            .connection
            .prepare("INSERT INTO data_row VALUES (?, ?, jsonb(?))")?;
        for (position, cells) in rows.iter().enumerate() {
            insert.execute((id, position, json!(cells).to_string()))?;
        }
        Ok(id)
    }

    /// Drops the tables that hold anything of this file: its own, and those of the folders above it.
    pub(super) fn drop_tables_of(&self, path: &str) -> Result<()> {
        if self.home != Home::MainFile {
            let sql = "DELETE FROM data_table WHERE notebook_id = ? AND instr(?, path) = 1";
            self.connection
                .prepare_cached(sql)?
                .execute((self.notebook.id, path))?;
        }
        Ok(())
    }
}
