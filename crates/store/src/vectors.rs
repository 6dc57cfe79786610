//! Entries' vectors. They are made later than their entries, and go with them.

use crate::notebooks::position_of;
use crate::{Address, Book, Entry, Purged, Result, Store};

pub(crate) const MODEL: &str = "model";

impl Book<'_> {
    /// Visits each entry that has vectors, oldest first.
    pub fn scan_vectors(&self, mut visit: impl FnMut(usize, &[u8])) -> Result<()> {
        let mut query = self
            .connection
            .prepare_cached("SELECT id, pieces FROM vector WHERE id BETWEEN ? AND ? ORDER BY id")?;
        let mut rows = query.query(self.notebook.ids().into_inner())?;
        while let Some(row) = rows.next()? {
            let stored = row.get_ref(1)?.as_blob().map_err(rusqlite::Error::from)?;
            visit(position_of(row.get(0)?), &self.seal.open_bytes(stored)?);
        }
        Ok(())
    }

    /// The positions that have none, newest first.
    pub fn without_vectors(&self, limit: usize) -> Result<Vec<usize>> {
        let mut query = self.connection.prepare_cached(
            "SELECT id FROM entry WHERE id BETWEEN ? AND ? AND NOT EXISTS (SELECT 1 FROM vector WHERE id = entry.id) ORDER BY id DESC LIMIT ?",
        )?;
        let (first, last) = self.notebook.ids().into_inner();
        Ok(query
            .query_map((first, last, limit), |row| row.get(0).map(position_of))?
            .collect::<rusqlite::Result<_>>()?)
    }
}

impl Store {
    /// How many entries there are, and how many of them have vectors.
    pub fn vector_counts(&self) -> Result<(usize, usize)> {
        let sql = "SELECT coalesce(sum(entries), 0), (SELECT count(*) FROM vector) FROM notebook";
        Ok(self
            .connection
            .query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?)
    }

    /// Keeps the vectors of those entries that are still as they were, unless the model has changed. It does not count
    /// as a change to the notebook.
    pub fn keep_vectors(
        &self,
        address: &Address,
        model: Option<&str>,
        vectors: &[(Entry<'_>, Vec<u8>)],
    ) -> Result<()> {
        self.write(|transaction| {
            let Some(book) = self
                .book_at(address, None)?
                .filter(|_| self.has_model(model))
            else {
                return Ok(());
            };
            let mut insert =
                transaction.prepare_cached("INSERT OR REPLACE INTO vector VALUES (?, ?)")?;
            for (entry, pieces) in vectors {
                if book.entry(entry.position)?.is_some_and(|now| {
                    (now.text, now.labels) == (entry.text.clone(), entry.labels.clone())
                }) {
                    insert.execute((
                        book.notebook.id_of(entry.position),
                        &*book.seal.close_bytes(pieces),
                    ))?;
                }
            }
            Ok(())
        })
    }

    /// Changes the setting, and with it deletes the vectors of any other model.
    pub fn set_model(&self, model: Option<&str>) -> Result<Purged> {
        self.purge(|transaction| {
            if self.has_model(model) {
                return Ok(Purged::default());
            }
            crate::settings::set(transaction, MODEL, &model.into())?;
            Ok(Purged {
                entries: transaction.execute("DELETE FROM vector", [])?,
                ..Purged::default()
            })
        })
    }

    fn has_model(&self, model: Option<&str>) -> bool {
        self.settings()
            .is_ok_and(|settings| settings.get(MODEL).and_then(|chosen| chosen.as_str()) == model)
    }
}
