//! What the models have heard and seen in a vault's recordings and pictures.

use std::collections::HashMap;

use rusqlite::OptionalExtension;

use crate::deleting::scrub;
use crate::notebooks::book::Home;
use crate::notebooks::position_of;
use crate::{NotebookHandle, Result};

/// One model's work on the file with this SHA-256.
#[derive(Debug, Clone, Copy)]
pub struct ResultKey<'a> {
    pub digest: &'a str,
    pub model: &'a str,
}

/// The second at which something was said or shown, its words, and its vector.
pub type StoredPiece = (f64, String, Vec<u8>);

/// A page to which results have been added.
#[derive(Debug, Clone)]
pub struct MediaPage {
    pub digest: String,
    /// The models' names, each with a space after it.
    pub models: String,
    /// These two are what the page had before.
    pub own_sections: usize,
    pub own_about: String,
}

impl NotebookHandle<'_> {
    /// The second from which a result is still to be made. There is none once it is whole.
    pub fn media_left_from(&self, key: ResultKey<'_>) -> Result<Option<f64>> {
        let sql =
            "SELECT next FROM media_result WHERE notebook_id = ? AND digest = ? AND model = ?";
        let next =
            self.connection
                .query_row(sql, (self.notebook.id, key.digest, key.model), |row| {
                    row.get(0)
                });
        Ok(next.optional()?.unwrap_or(Some(0.0)))
    }

    pub fn add_media_step(
        &self,
        key: ResultKey<'_>,
        pieces: &[StoredPiece],
        next: Option<f64>,
    ) -> Result<()> {
        let sql = "INSERT INTO media_result VALUES (NULL, ?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET next = excluded.next RETURNING id";
        let id: i64 = self.connection.query_row(
            sql,
            (self.notebook.id, key.digest, key.model, next),
            |row| row.get(0),
        )?;
        for (at, text, vector) in pieces {
            self.connection.execute(
                "INSERT INTO media_piece VALUES (?, ?, ?, ?)",
                (id, at, text, vector),
            )?;
        }
        Ok(())
    }

    pub fn media_pieces(&self, key: ResultKey<'_>) -> Result<Vec<StoredPiece>> {
        let mut query = self.connection.prepare_cached(
            "SELECT at, text, vector FROM media_piece JOIN media_result ON id = result_id
             WHERE notebook_id = ? AND digest = ? AND model = ? ORDER BY at",
        )?;
        let pieces = query.query_map((self.notebook.id, key.digest, key.model), |row| {
            row.try_into()
        })?;
        Ok(pieces.collect::<rusqlite::Result<_>>()?)
    }

    /// Deletes the results that no page uses.
    pub fn prune_media(&self) -> Result<()> {
        let sql = "DELETE FROM media_result WHERE notebook_id = ?1 AND id NOT IN
                   (SELECT id FROM media_page JOIN media_result USING (notebook_id, digest)
                    WHERE notebook_id = ?1 AND instr(models, model || ' '))";
        if self.connection.execute(sql, [self.notebook.id])? > 0 {
            scrub::count_purge(self.connection)?;
        }
        Ok(())
    }

    /// The pages that have results, by their paths.
    pub fn media_pages(&self) -> Result<HashMap<String, MediaPage>> {
        let sql = "SELECT path, digest, models, own_sections, own_about FROM media_page WHERE notebook_id = ?";
        let mut query = self.connection.prepare(sql)?;
        let pages = query.query_map([self.notebook.id], |row| {
            let (path, digest, models, own_sections, own_about) = row.try_into()?;
            Ok((
                path,
                MediaPage {
                    digest,
                    models,
                    own_sections,
                    own_about,
                },
            ))
        })?;
        Ok(pages.collect::<rusqlite::Result<_>>()?)
    }

    /// Notes the results of a page that has just been added. The `vectors` are those of its last
    /// sections, which end before the position `end`.
    pub fn add_media_page(
        &self,
        path: &str,
        page: &MediaPage,
        vectors: &[Vec<u8>],
        end: usize,
    ) -> Result<()> {
        let values = (
            self.notebook.id,
            path,
            &page.digest,
            &page.models,
            page.own_sections,
            &page.own_about,
        );
        self.connection
            .execute("INSERT INTO media_page VALUES (?, ?, ?, ?, ?, ?)", values)?;
        for (position, vector) in (end - vectors.len()..).zip(vectors) {
            self.connection.execute(
                "INSERT INTO picture VALUES (?, ?)",
                (self.notebook.id_of(position), vector),
            )?;
        }
        Ok(())
    }

    pub(super) fn drop_media_page(&self, path: &str) -> Result<()> {
        if self.home != Home::MainFile {
            let sql = "DELETE FROM media_page WHERE notebook_id = ? AND path = ?";
            self.connection
                .prepare_cached(sql)?
                .execute((self.notebook.id, path))?;
        }
        Ok(())
    }

    pub fn has_pictures(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM picture WHERE id BETWEEN ? AND ?";
        Ok(self.home != Home::MainFile
            && self
                .connection
                .prepare_cached(sql)?
                .exists(self.notebook.id_bounds())?)
    }

    /// Visits each picture with its position and its vector.
    pub fn scan_pictures(&self, mut visit: impl FnMut(usize, &[u8])) -> Result<()> {
        let mut query = self
            .connection
            .prepare_cached("SELECT id, vector FROM picture WHERE id BETWEEN ? AND ?")?;
        let mut rows = query.query(self.notebook.id_bounds())?;
        while let Some(row) = rows.next()? {
            visit(
                position_of(row.get(0)?),
                row.get_ref(1)?.as_blob().unwrap_or_default(),
            );
        }
        Ok(())
    }
}
