//! A vault's files, as far as they are indexed.

use std::collections::HashMap;
use std::ops::Range;

use rusqlite::{Params, params};

use crate::{Book, Result};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PageRow {
    pub path: String,
    pub stamp: u64,
    pub positions: Range<usize>,
    pub is_superseded: bool,
    /// JSON that belongs to the caller.
    pub about: String,
}

impl Book<'_> {
    /// `stamp` stands for all its files, once they are all indexed.
    pub fn set_folder(&mut self, folder: &str, stamp: Option<u64>) -> Result<()> {
        let sql = "UPDATE notebook SET folder = ?, folder_stamp = ? WHERE id = ?";
        Ok(self
            .connection
            .execute(sql, (folder, stamp.map(u64::cast_signed), self.notebook.id))
            .map(drop)?)
    }

    pub fn stamps(&self) -> Result<HashMap<String, u64>> {
        let mut query = self
            .connection
            .prepare("SELECT path, stamp FROM page WHERE notebook_id = ?")?;
        Ok(query
            .query_map([self.notebook.id], |row| {
                Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned()))
            })?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn page(&self, path: &str) -> Result<Option<PageRow>> {
        Ok(self
            .pages_where("notebook_id = ? AND path = ?", (self.notebook.id, path))?
            .pop())
    }

    /// The pages whose names or links hold these letters, in no order. All hold the empty word.
    /// The caller folds the case of the word as it folded that of the mentions.
    pub fn pages_mentioning(&self, word: &str) -> Result<Vec<PageRow>> {
        self.pages_where(
            "+notebook_id = ? AND instr(mentions, ?)",
            (self.notebook.id, word),
        )
    }

    pub fn superseded_pages(&self) -> Result<Vec<PageRow>> {
        self.pages_where("notebook_id = ? AND is_superseded", [self.notebook.id])
    }

    fn pages_where(&self, condition: &str, values: impl Params) -> Result<Vec<PageRow>> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT path, stamp, first, first + sections, is_superseded, about FROM page WHERE {condition}"
        ))?;
        let rows = query.query_map(values, |row| {
            let (stamp, positions) = (
                row.get::<_, i64>(1)?.cast_unsigned(),
                row.get(2)?..row.get(3)?,
            );
            Ok(PageRow {
                path: row.get(0)?,
                stamp,
                positions,
                is_superseded: row.get(4)?,
                about: row.get(5)?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn add_page(&self, page: &PageRow, mentions: &str) -> Result<()> {
        let PageRow {
            path,
            stamp,
            positions,
            is_superseded,
            about,
        } = page;
        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO page VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let values = params![
            self.notebook.id,
            path,
            stamp.cast_signed(),
            positions.start,
            positions.len(),
            is_superseded,
            mentions,
            about
        ];
        Ok(insert.execute(values).map(drop)?)
    }

    /// Takes a page out of the index, if it is there.
    pub fn drop_page(&mut self, path: &str) -> Result<()> {
        let Some(page) = self.page(path)? else {
            return Ok(());
        };
        self.connection
            .prepare_cached("DELETE FROM page WHERE notebook_id = ? AND path = ?")?
            .execute((self.notebook.id, path))?;
        self.connection
            .prepare_cached("UPDATE upkeep SET has_stale_words = 1 WHERE NOT has_stale_words")?
            .execute([])?;
        for position in page.positions {
            self.entry(position)?
                .map(|entry| self.remove(&entry))
                .transpose()?;
        }
        Ok(())
    }
}
