//! What a notebook remembers of the writes to it, so that one that is repeated adds nothing twice.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};

use crate::notebooks::book::Home;
use crate::{NotebookHandle, Result};

/// How far a write of many batches has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WriteProgress {
    /// The first of the positions that were reserved for it.
    pub start: usize,
    /// How many of its entries are stored.
    pub added: usize,
}

impl NotebookHandle<'_> {
    /// Whether the last write to the notebook had this hash, and came at or after `since`.
    pub fn last_wrote(&self, hash: &str, since: Timestamp) -> Result<bool> {
        let sql = "SELECT last_write_hash IS ? AND updated_at >= ? FROM notebook WHERE id = ?";
        let values = params![
            self.write_hash(hash),
            since.as_millisecond(),
            self.notebook.id
        ];
        let mut query = self.main().prepare_cached(sql)?;
        Ok(query.query_row(values, |row| row.get(0))?)
    }

    /// Records the hash of the last write, or with `None` clears it, as any change to an entry
    /// does.
    pub fn mark_write(&self, hash: Option<&str>) -> Result<()> {
        // A vault is written to through its files, and indexing it must leave the main file alone.
        if self.home == Home::IndexFile {
            return Ok(());
        }
        let stored_hash = hash.map(|hash| self.write_hash(hash));
        self.main()
            .prepare_cached("UPDATE notebook SET last_write_hash = ? WHERE id = ?")?
            .execute((stored_hash, self.notebook.id))?;
        Ok(())
    }

    /// A sealed notebook's hashes are keyed, so that nobody can test a guess at its text.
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
            .main()
            .query_row(sql, (self.notebook.id, self.write_hash(hash)), read)
            .optional()?)
    }

    /// Records a write's progress, or with `None` that it has ended.
    pub fn set_write_progress(&self, hash: &str, progress: Option<WriteProgress>) -> Result<()> {
        let id = self.notebook.id;
        let hash = self.write_hash(hash);
        match progress {
            Some(WriteProgress { start, added }) => self.main().execute(
                "INSERT OR REPLACE INTO unfinished_write VALUES (?, ?, ?, ?)",
                (id, hash, start, added),
            )?,
            None => self.main().execute(
                "DELETE FROM unfinished_write WHERE notebook_id = ? AND hash = ?",
                (id, hash),
            )?,
        };
        Ok(())
    }

    pub(crate) fn forget_unfinished_writes(&self) -> Result<()> {
        let sql = "DELETE FROM unfinished_write WHERE notebook_id = ?";
        self.main().execute(sql, [self.notebook.id])?;
        Ok(())
    }

    /// The sources that have been imported into the notebook.
    pub fn import_sources(&self) -> Result<Vec<String>> {
        let mut query = self
            .main()
            .prepare("SELECT source FROM import_source WHERE notebook_id = ?")?;
        Ok(query
            .query_map([self.notebook.id], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// Records that a source has been imported into the notebook.
    pub fn add_import_source(&self, source: &str) -> Result<()> {
        self.main().execute(
            "INSERT OR IGNORE INTO import_source VALUES (?, ?)",
            (self.notebook.id, source),
        )?;
        Ok(())
    }
}
