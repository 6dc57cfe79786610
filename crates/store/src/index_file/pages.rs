//! A vault's files, as far as they are indexed.

use std::collections::HashMap;
use std::ops::Range;

use rusqlite::{Connection, Params, params};
use sha2::{Digest as _, Sha256};

use crate::deleting::scrub;
use crate::encryption::seal::short_hash;
use crate::notebooks::book::Home;
use crate::{Error, NotebookHandle, Result};

/// One file of a vault.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PageRow {
    /// Its path within the vault.
    pub path: String,
    /// A number that changes when the file does.
    pub stamp: u64,
    /// The positions of its sections.
    pub positions: Range<usize>,
    pub is_superseded: bool,
    /// JSON that belongs to the caller.
    pub about: String,
}

impl NotebookHandle<'_> {
    /// Makes an empty notebook the vault of `folder`. For a vault, it records `stamp`, which stands
    /// for all its files once they are all indexed.
    pub fn set_folder(&mut self, folder: &str, stamp: Option<u64>) -> Result<()> {
        if self.home == Home::MainFile {
            let sql = "UPDATE notebook SET folder = ? WHERE id = ?";
            self.connection.execute(sql, (folder, self.notebook.id))?;
            return Ok(());
        }
        // The caller has indexed only the files that the lost index lacked.
        if stamp.is_some() && self.store.index_file.is_page_list_outdated.get() {
            return Err(Error::IndexLost);
        }
        self.notebook.folder_stamp = stamp;
        Ok(())
    }

    /// The stamp of each page, by its path.
    pub fn stamps(&self) -> Result<HashMap<String, u64>> {
        self.store.index_file.is_page_list_outdated.set(false);
        let mut query = self
            .connection
            .prepare("SELECT path, stamp FROM page WHERE notebook_id = ?")?;
        let rows = query.query_map([self.notebook.id], |row| {
            Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned()))
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The page with exactly this path.
    pub fn page(&self, path: &str) -> Result<Option<PageRow>> {
        let mut pages =
            self.pages_where("notebook_id = ? AND path = ?", (self.notebook.id, path))?;
        Ok(pages.pop())
    }

    /// The pages whose names or links hold these letters, in no order. All hold the empty word.
    /// The caller folds the case of the word as it folded that of the mentions.
    pub fn pages_mentioning(&self, word: &str) -> Result<Vec<PageRow>> {
        // The plus sign keeps SQLite from using an index, since reading the table in order is
        // faster.
        self.pages_where(
            "+notebook_id = ? AND instr(mentions, ?)",
            (self.notebook.id, word),
        )
    }

    /// The pages that say that another has replaced them.
    pub fn superseded_pages(&self) -> Result<Vec<PageRow>> {
        self.pages_where("notebook_id = ? AND is_superseded", [self.notebook.id])
    }

    fn pages_where(&self, condition: &str, values: impl Params) -> Result<Vec<PageRow>> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT path, stamp, first, first + sections, is_superseded, about
             FROM page WHERE {condition}"
        ))?;
        let rows = query.query_map(values, |row| {
            Ok(PageRow {
                path: row.get(0)?,
                stamp: row.get::<_, i64>(1)?.cast_unsigned(),
                positions: row.get(2)?..row.get(3)?,
                is_superseded: row.get(4)?,
                about: row.get(5)?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Adds a page whose sections have been inserted. `mentions` holds its names and links.
    pub fn add_page(&self, page: &PageRow, mentions: &str) -> Result<()> {
        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO page VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![
            self.notebook.id,
            page.path,
            page.stamp.cast_signed(),
            page.positions.start,
            page.positions.len(),
            page.is_superseded,
            mentions,
            page.about,
        ])?;
        Ok(())
    }

    /// Takes a page out of the index, if it is there. Its bytes go with the next daily scrub.
    pub fn drop_page(&mut self, path: &str) -> Result<()> {
        let Some(page) = self.page(path)? else {
            return Ok(());
        };
        self.connection
            .prepare_cached("DELETE FROM page WHERE notebook_id = ? AND path = ?")?
            .execute((self.notebook.id, path))?;
        self.drop_tables_of(path)?;
        self.drop_media_page(path)?;
        for position in page.positions {
            if let Some(entry) = self.entry(position)? {
                self.remove(&entry)?;
            }
        }
        scrub::count_purge(self.connection)
    }
}

/// A number that stays the same as long as a block holds the same pages, unchanged and in place.
pub(crate) fn hash_of_block(
    connection: &Connection,
    vault_id: i64,
    block: &Range<usize>,
) -> Result<i64> {
    let mut query = connection.prepare_cached(
        "SELECT first, sections, stamp, path FROM page
         WHERE notebook_id = ? AND sections > 0 AND first + sections > ? ORDER BY first + sections",
    )?;
    let mut rows = query.query((vault_id, block.start))?;
    let mut hasher = Sha256::new();
    while let Some(row) = rows.next()? {
        if row.get::<_, usize>("first")? >= block.end {
            break;
        }
        for column in ["first", "sections", "stamp"] {
            hasher.update(row.get::<_, i64>(column)?.to_le_bytes());
        }
        hasher.update(row.get::<_, String>("path")?);
    }
    Ok(short_hash(hasher))
}
