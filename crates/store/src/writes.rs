//! What a notebook remembers of the writes to it, so that one that is repeated adds nothing twice.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};

use crate::{Book, Result};

/// How far a write of many batches has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WriteProgress {
    /// The first of the positions that were reserved for it.
    pub start: usize,
    pub added: usize,
}

impl Book<'_> {
    /// Whether the last write to the notebook had this hash, and came at or after `since`.
    pub fn last_wrote(&self, hash: &str, since: Timestamp) -> Result<bool> {
        let sql = "SELECT last_write_hash IS ? AND updated_at >= ? FROM notebook WHERE id = ?";
        let values = params![
            self.write_hash(hash),
            since.as_millisecond(),
            self.notebook.id
        ];
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_row(values, |row| row.get(0))?)
    }

    /// It lasts until the next change to an entry.
    pub fn mark_write(&self, hash: Option<&str>) -> Result<()> {
        let mut update = self
            .connection
            .prepare_cached("UPDATE notebook SET last_write_hash = ? WHERE id = ?")?;
        Ok(update
            .execute((hash.map(|hash| self.write_hash(hash)), self.notebook.id))
            .map(drop)?)
    }

    fn write_hash(&self, hash: &str) -> String {
        self.seal.hash(self.notebook.id, hash).to_string()
    }

    /// The progress of a write with this hash that has begun and not ended.
    pub fn unfinished_write(&self, hash: &str) -> Result<Option<WriteProgress>> {
        let sql = "SELECT start, added FROM unfinished_write WHERE notebook_id = ? AND hash = ?";
        let read = |row: &rusqlite::Row<'_>| {
            Ok(WriteProgress {
                start: row.get(0)?,
                added: row.get(1)?,
            })
        };
        Ok(self
            .connection
            .query_row(sql, (self.notebook.id, self.write_hash(hash)), read)
            .optional()?)
    }

    /// Records a write's progress, or with `None` that it has ended.
    pub fn set_write_progress(&self, hash: &str, progress: Option<WriteProgress>) -> Result<()> {
        let (id, hash) = (self.notebook.id, self.write_hash(hash));
        match progress {
            Some(WriteProgress { start, added }) => self.connection.execute(
                "INSERT OR REPLACE INTO unfinished_write VALUES (?, ?, ?, ?)",
                (id, hash, start, added),
            )?,
            None => self.connection.execute(
                "DELETE FROM unfinished_write WHERE notebook_id = ? AND hash = ?",
                (id, hash),
            )?,
        };
        Ok(())
    }

    /// The sources that have been imported into the notebook.
    pub fn import_sources(&self) -> Result<Vec<String>> {
        let mut query = self
            .connection
            .prepare("SELECT source FROM import_source WHERE notebook_id = ?")?;
        Ok(query
            .query_map([self.notebook.id], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn add_import_source(&self, source: &str) -> Result<()> {
        self.connection.execute(
            "INSERT OR IGNORE INTO import_source VALUES (?, ?)",
            (self.notebook.id, source),
        )?;
        Ok(())
    }
}
