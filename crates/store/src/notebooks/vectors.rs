//! Entries' vectors. They are made later than their entries, lie in the same file, and go with
//! them.
//!
//! The main file's vectors change with the model's setting, in one transaction. The index file
//! cannot, so it records which model made its vectors, and they count only while that one is
//! chosen.

use std::ops::Range;

use rusqlite::Connection;

use crate::deleting::scrub;
use crate::index_file::vaults;
use crate::notebooks::book::Home;
use crate::notebooks::position_of;
use crate::{Address, Entry, Error, NotebookHandle, Purged, Result, Store, notebooks, settings};

impl NotebookHandle<'_> {
    /// Visits the position and the vectors of each entry that has any, oldest first.
    pub fn scan_vectors(&self, visit: impl FnMut(usize, &[u8])) -> Result<()> {
        self.scan_vectors_among(0..self.notebook.next_position, visit)
    }

    /// As [`Self::scan_vectors`], for only these positions.
    pub fn scan_vectors_among(
        &self,
        positions: Range<usize>,
        mut visit: impl FnMut(usize, &[u8]),
    ) -> Result<()> {
        if !self.has_vectors_of_chosen_model()? {
            return Ok(());
        }
        let mut query = self
            .connection
            .prepare_cached("SELECT id, pieces FROM vector WHERE id >= ? AND id < ? ORDER BY id")?;
        let mut rows = query.query(
            [positions.start, positions.end].map(|position| self.notebook.id_of(position)),
        )?;
        while let Some(row) = rows.next()? {
            let stored = row.get_ref(1)?.as_blob().map_err(rusqlite::Error::from)?;
            visit(position_of(row.get(0)?), &self.seal.open_bytes(stored)?);
        }
        Ok(())
    }

    /// Up to `limit` positions of entries that have no vectors, newest first.
    pub fn without_vectors(&self, limit: usize) -> Result<Vec<usize>> {
        let mut query = self.connection.prepare_cached(
            "SELECT id FROM entry
             WHERE id BETWEEN ? AND ?
                 AND NOT (? AND EXISTS (SELECT 1 FROM vector WHERE id = entry.id))
             ORDER BY id DESC LIMIT ?",
        )?;
        let (first_id, last_id) = self.notebook.id_bounds();
        let values = (
            first_id,
            last_id,
            self.has_vectors_of_chosen_model()?,
            limit,
        );
        let rows = query.query_map(values, |row| Ok(position_of(row.get(0)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    fn has_vectors_of_chosen_model(&self) -> Result<bool> {
        match self.home {
            Home::MainFile => Ok(true),
            Home::IndexFile => Ok(model_of_index(self.connection)? == self.store.model()?),
        }
    }

    fn keep_vectors(&self, model: Option<&str>, vectors: &[(Entry<'_>, Vec<u8>)]) -> Result<()> {
        if self.store.model()?.as_deref() != model {
            return Ok(());
        }
        if self.home == Home::IndexFile {
            switch_index_to_model(self.connection, model)?;
        }
        let mut insert = self
            .connection
            .prepare_cached("INSERT OR REPLACE INTO vector VALUES (?, ?)")?;
        for (embedded, pieces) in vectors {
            let is_unchanged = self.entry(embedded.position)?.is_some_and(|stored| {
                stored.text == embedded.text && stored.labels == embedded.labels
            });
            if is_unchanged {
                let id = self.notebook.id_of(embedded.position);
                insert.execute((id, &*self.seal.close_bytes(pieces)))?;
            }
        }
        Ok(())
    }
}

impl Store {
    /// How many entries there are, and how many of them have vectors.
    pub fn vector_counts(&self) -> Result<(usize, usize)> {
        Ok((self.entry_total()?, self.vector_total()?))
    }

    /// Stores the vectors that `model` has made, for those entries that are still as they were,
    /// unless another model has been chosen meanwhile. It does not count as a change to the
    /// notebook.
    pub fn keep_vectors(
        &self,
        address: &Address,
        model: Option<&str>,
        vectors: &[(Entry<'_>, Vec<u8>)],
    ) -> Result<()> {
        let notebook = notebooks::find(&self.connection, address)?;
        if notebook.is_some_and(|notebook| notebook.is_vault()) {
            self.change_vault::<_, Error>(address, |book| book.keep_vectors(model, vectors))?;
            return Ok(());
        }
        self.write(|_| match self.book_at(address)? {
            Some(book) => book.keep_vectors(model, vectors),
            None => Ok(()),
        })
    }

    /// Changes the setting, and with it deletes the vectors of any other model.
    pub fn set_model(&self, model: Option<&str>) -> Result<Purged> {
        self.purge(|transaction| {
            if self.model()?.as_deref() == model {
                return Ok(Purged::default());
            }
            let entries = self.vector_total()?;
            settings::set(transaction, settings::MODEL, &model.into())?;
            transaction.execute("DELETE FROM vector", [])?;
            self.request_index_scrub()?;
            Ok(Purged {
                entries,
                ..Purged::default()
            })
        })
    }

    fn vector_total(&self) -> Result<usize> {
        let sql = "SELECT count(*) FROM vector";
        let mut total: usize = self.connection.query_row(sql, [], |row| row.get(0))?;
        let model = self.model()?;
        for vault in notebooks::vaults(&self.connection)? {
            let count = self.index_file.read_if_usable(|index| {
                if model_of_index(index)? != model || vaults::as_indexed(index, &vault)?.is_none() {
                    return Ok(0);
                }
                let sql = "SELECT count(*) FROM vector WHERE id BETWEEN ? AND ?";
                Ok(index.query_row(sql, vault.id_bounds(), |row| row.get::<_, usize>(0))?)
            });
            total += count.unwrap_or(0);
        }
        Ok(total)
    }
}

fn model_of_index(index: &Connection) -> Result<Option<String>> {
    let mut query = index.prepare_cached("SELECT model FROM upkeep")?;
    Ok(query.query_row([], |row| row.get(0))?)
}

/// Deletes the index file's vectors unless `model` made them, and records it as their maker.
pub(crate) fn switch_index_to_model(index: &Connection, model: Option<&str>) -> Result<()> {
    if model_of_index(index)?.as_deref() == model {
        return Ok(());
    }
    index.execute("UPDATE upkeep SET model = ?", [model])?;
    if index.execute("DELETE FROM vector", [])? > 0 {
        scrub::count_purge(index)?;
    }
    Ok(())
}
