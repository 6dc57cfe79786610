//! What an assistant has written about a block of a notebook's entries.
//!
//! Summaries are always in the main file. A vault's positions are in the index file, which may be
//! rebuilt with other numbers, or be newer than a restored main file. So a vault's summary is
//! stored with a hash of the pages in its block, and counts only while the block still has that
//! hash.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension};

use crate::database::connection;
use crate::index_file::pages::hash_of_block;
use crate::notebooks::book::Home;
use crate::{NotebookHandle, Result};

/// A summary as it is stored. Its text is still sealed if its notebook is.
struct StoredSummary {
    block: Range<usize>,
    text: String,
    pages_hash: Option<i64>,
}

impl NotebookHandle<'_> {
    /// The summary of exactly this block.
    pub fn summary(&self, block: &Range<usize>) -> Result<Option<String>> {
        let mut query = self.main().prepare_cached(
            "SELECT * FROM summary WHERE notebook_id = ? AND length = ? AND start = ?",
        )?;
        let values = (self.notebook.id, block.len(), block.start);
        match query.query_row(values, read_summary).optional()? {
            Some(stored) => self.text_if_current(stored),
            None => Ok(None),
        }
    }

    /// Every block that has a summary, with its text: the smallest blocks first, then the oldest.
    pub fn summaries(&self) -> Result<Vec<(Range<usize>, String)>> {
        let mut summaries = Vec::new();
        for stored in stored_summaries(self.main(), self.notebook.id)? {
            let block = stored.block.clone();
            if let Some(text) = self.text_if_current(stored)? {
                summaries.push((block, text));
            }
        }
        Ok(summaries)
    }

    /// Stores a block's summary, in place of any that it had.
    pub fn set_summary(&self, block: &Range<usize>, text: &str) -> Result<()> {
        let mut insert = self
            .main()
            .prepare_cached("INSERT OR REPLACE INTO summary VALUES (?, ?, ?, ?, ?)")?;
        insert.execute((
            self.notebook.id,
            block.len(),
            block.start,
            self.seal.close(text),
            self.pages_hash(block)?,
        ))?;
        Ok(())
    }

    /// Deletes the summaries that cover a position, and counts them.
    pub(crate) fn drop_summaries_over(&self, position: usize) -> Result<usize> {
        let mut delete = self.main().prepare_cached(
            "DELETE FROM summary WHERE notebook_id = ?1 AND start <= ?2 AND ?2 < start + length",
        )?;
        Ok(delete.execute((self.notebook.id, position))?)
    }

    fn text_if_current(&self, stored: StoredSummary) -> Result<Option<String>> {
        if stored.pages_hash != self.pages_hash(&stored.block)? {
            return Ok(None);
        }
        Ok(Some(self.seal.open(stored.text)?))
    }

    fn pages_hash(&self, block: &Range<usize>) -> Result<Option<i64>> {
        match self.home {
            Home::MainFile => Ok(None),
            Home::IndexFile => hash_of_block(self.connection, self.notebook.id, block).map(Some),
        }
    }
}

/// Deletes a vault's summaries whose pages are no longer in their blocks, and counts them.
pub(crate) fn drop_outdated(main: &Connection, index: &Connection, vault_id: i64) -> Result<usize> {
    let mut outdated = Vec::new();
    for summary in stored_summaries(main, vault_id)? {
        if let Some(hash) = summary.pages_hash
            && hash != hash_of_block(index, vault_id, &summary.block)?
        {
            outdated.push(summary);
        }
    }
    if outdated.is_empty() {
        return Ok(0);
    }
    connection::write(main, |transaction| {
        for summary in &outdated {
            let block = &summary.block;
            transaction.execute(
                "DELETE FROM summary
                 WHERE notebook_id = ? AND length = ? AND start = ? AND pages_hash = ?",
                (vault_id, block.len(), block.start, summary.pages_hash),
            )?;
        }
        transaction.execute("UPDATE upkeep SET has_stale_words = 1", [])?;
        Ok(outdated.len())
    })
}

/// Gives its hash to each summary that an older release wrote, from the pages in the main file.
pub(crate) fn tie_to_pages(main: &Connection, vault_id: i64) -> Result<()> {
    for StoredSummary { block, .. } in stored_summaries(main, vault_id)? {
        let hash = hash_of_block(main, vault_id, &block)?;
        main.execute(
            "UPDATE summary SET pages_hash = ?
             WHERE notebook_id = ? AND length = ? AND start = ? AND pages_hash ISNULL",
            (hash, vault_id, block.len(), block.start),
        )?;
    }
    Ok(())
}

fn stored_summaries(main: &Connection, notebook_id: i64) -> Result<Vec<StoredSummary>> {
    let mut query =
        main.prepare_cached("SELECT * FROM summary WHERE notebook_id = ? ORDER BY length, start")?;
    let rows = query.query_map([notebook_id], read_summary)?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

fn read_summary(row: &rusqlite::Row<'_>) -> rusqlite::Result<StoredSummary> {
    let start: usize = row.get("start")?;
    let length: usize = row.get("length")?;
    Ok(StoredSummary {
        block: start..start + length,
        text: row.get("text")?,
        pages_hash: row.get("pages_hash")?,
    })
}
