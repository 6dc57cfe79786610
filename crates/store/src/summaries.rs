//! What an assistant has written about a block of a notebook's entries.

use std::ops::Range;

use rusqlite::OptionalExtension;

use crate::{Book, Result};

impl Book<'_> {
    pub fn summary(&self, block: &Range<usize>) -> Result<Option<String>> {
        let mut query = self.connection.prepare_cached(
            "SELECT text FROM summary WHERE notebook_id = ? AND length = ? AND start = ?",
        )?;
        let stored = query
            .query_row((self.notebook.id, block.len(), block.start), |row| {
                row.get(0)
            })
            .optional()?;
        stored.map(|stored| self.seal.open(stored)).transpose()
    }

    /// The smallest blocks first, then the oldest.
    pub fn summaries(&self) -> Result<Vec<(Range<usize>, String)>> {
        let mut query = self
            .connection
            .prepare("SELECT start, start + length, text FROM summary WHERE notebook_id = ? ORDER BY length, start")?;
        query
            .query([self.notebook.id])?
            .and_then(|row| Ok((row.get(0)?..row.get(1)?, self.seal.open(row.get(2)?)?)))
            .collect()
    }

    pub fn set_summary(&self, block: &Range<usize>, text: &str) -> Result<()> {
        let mut insert = self
            .connection
            .prepare_cached("INSERT OR REPLACE INTO summary VALUES (?, ?, ?, ?)")?;
        Ok(insert
            .execute((
                self.notebook.id,
                block.len(),
                block.start,
                self.seal.close(text),
            ))
            .map(drop)?)
    }

    pub(crate) fn drop_summaries_over(&self, position: usize) -> Result<usize> {
        let sql =
            "DELETE FROM summary WHERE notebook_id = ?1 AND start <= ?2 AND ?2 < start + length";
        Ok(self
            .connection
            .prepare_cached(sql)?
            .execute((self.notebook.id, position))?)
    }
}
