//! Changes the index of past sessions.
//!
//! A resumed chat repeats the one before it. Each session keeps all its chunks, but of the copies
//! of a chunk only one is listed under its terms, so that copies neither crowd a search nor make
//! their words seem common.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use rusqlite::{OptionalExtension, Transaction, params};
use tomc_engine::past::{Chunk, ChunkId, ChunkIndex, Chunked, Position, SessionNumber};

use crate::database::connection;
use crate::deleting::scrub;
use crate::{Error, IndexedFile, Result, SessionFacts, SessionIndex};

/// Holds the index's write lock. Dropping it undoes what has not been committed.
#[derive(Debug)]
pub struct IndexWriter<'a> {
    index: &'a SessionIndex,
    pub(super) transaction: Transaction<'a>,
}

impl SessionIndex {
    pub fn begin_write(&self) -> Result<IndexWriter<'_>> {
        Ok(IndexWriter {
            index: self,
            transaction: connection::begin_write(&self.connection)?,
        })
    }
}

impl IndexWriter<'_> {
    pub fn commit(self) -> Result<()> {
        Ok(self.transaction.commit()?)
    }

    pub(super) fn execute(&self, sql: &str, values: impl rusqlite::Params) -> Result<usize> {
        Ok(self.transaction.prepare_cached(sql)?.execute(values)?)
    }

    /// Records how a file was when it was read.
    pub fn put_file(&self, path: &str, file: &IndexedFile) -> Result<()> {
        let values = params![
            path,
            file.size,
            file.modified_at.as_millisecond(),
            file.bookmark,
            file.left_out_under,
            file.is_unreadable,
        ];
        self.execute("REPLACE INTO file VALUES (?, ?, ?, ?, ?, ?)", values)?;
        Ok(())
    }

    /// Has a file count as never read. Its sessions stay.
    pub fn drop_file(&self, path: &str) -> Result<()> {
        self.execute("DELETE FROM file WHERE path = ?", [path])?;
        Ok(())
    }

    /// Adds a session, or brings it up to date. Only the chunks that differ are written.
    pub fn put_session(
        &self,
        path: &str,
        facts: &SessionFacts,
        chunked: &Chunked,
    ) -> Result<SessionNumber> {
        let number = self.put_facts(path, facts, chunked.turns)?;
        let first = ChunkId::new(number, chunked.from);
        let mut outdated = self.fingerprints_in(first..=first.at(Position::LAST))?;
        let mut added = Vec::new();
        for chunk in &chunked.chunks {
            let id = first.at(chunk.position);
            let fingerprint = chunk.fingerprint(facts.folder.as_deref());
            if outdated.get(&id) == Some(&fingerprint) {
                outdated.remove(&id);
            } else {
                added.push((id, fingerprint, chunk));
            }
        }
        if chunked.has_secret && !outdated.is_empty() {
            scrub::count_purge(&self.transaction)?;
        }
        self.delete_chunks(outdated)?;
        for (id, fingerprint, chunk) in added {
            self.add_chunk(id, fingerprint, chunk)?;
        }
        self.count_chunks(number)?;

        if chunked.from == Position::default() {
            self.execute("DELETE FROM changed_file WHERE session = ?", [number.0])?;
        }
        for (path, turn) in &chunked.changed_files {
            let sql = "INSERT OR IGNORE INTO changed_file VALUES (?, ?, ?)";
            self.execute(sql, params![number.0, path, turn])?;
        }
        Ok(number)
    }

    /// Deletes a session, and makes a scrub due. Returns how many of its chunks remain as copies
    /// in other sessions.
    pub fn delete_session(&self, number: SessionNumber) -> Result<usize> {
        let first = ChunkId::new(number, Position::default());
        let copied = self.delete_chunks(self.fingerprints_in(first..=first.at(Position::LAST))?)?;
        self.execute("DELETE FROM session WHERE number = ?", [number.0])?;
        scrub::count_purge(&self.transaction)?;
        Ok(copied)
    }

    fn put_facts(&self, path: &str, facts: &SessionFacts, turns: u32) -> Result<SessionNumber> {
        let sql = "INSERT INTO session
                (path, client, id, title, folder, project, started_at, last_active_at, turns,
                is_searched)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET title = excluded.title, folder = excluded.folder,
                project = excluded.project, started_at = excluded.started_at,
                last_active_at = excluded.last_active_at, turns = excluded.turns,
                is_searched = excluded.is_searched
            RETURNING number";
        let values = params![
            path,
            facts.client,
            facts.id,
            facts.title,
            facts.folder,
            facts.project,
            facts.started_at.as_millisecond(),
            facts.last_active_at.as_millisecond(),
            turns,
            facts.is_searched,
        ];
        let mut insert = self.transaction.prepare_cached(sql)?;
        Ok(SessionNumber(insert.query_row(values, |row| row.get(0))?))
    }

    fn fingerprints_in(&self, ids: RangeInclusive<ChunkId>) -> Result<HashMap<ChunkId, i64>> {
        let sql = "SELECT id, fingerprint FROM chunk WHERE id BETWEEN ? AND ?";
        let mut query = self.transaction.prepare_cached(sql)?;
        let rows = query.query_map([ids.start().0, ids.end().0], |row| {
            Ok((ChunkId(row.get("id")?), row.get("fingerprint")?))
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    fn any_chunk_with(&self, fingerprint: i64) -> Result<Option<ChunkId>> {
        let sql = "SELECT id FROM chunk WHERE fingerprint = ? LIMIT 1";
        let mut query = self.transaction.prepare_cached(sql)?;
        let id = query.query_row([fingerprint], |row| row.get(0));
        Ok(id.optional()?.map(ChunkId))
    }

    fn add_chunk(&self, id: ChunkId, fingerprint: i64, chunk: &Chunk) -> Result<()> {
        let is_listed = self.any_chunk_with(fingerprint)?.is_none();
        let pieces = serde_json::to_string(&chunk.pieces).map_err(|_| Error::Damaged)?;
        let at = chunk.at.map(|time| time.as_millisecond());
        let values = params![id.0, fingerprint, is_listed, at, pieces];
        self.execute("INSERT INTO chunk VALUES (?, ?, ?, ?, ?)", values)?;
        if is_listed {
            self.list(id, chunk)?;
        }
        Ok(())
    }

    fn list(&self, id: ChunkId, chunk: &Chunk) -> Result<()> {
        let terms = Vec::from_iter(chunk.terms()).join(" ");
        let sql = "INSERT INTO chunk_index (rowid, terms) VALUES (?, ?)";
        self.execute(sql, params![id.0, terms])?;
        Ok(())
    }

    /// Deletes chunks, each given with its fingerprint, and lists a copy in place of each that was
    /// listed. Returns how many have a copy.
    fn delete_chunks(&self, chunks: HashMap<ChunkId, i64>) -> Result<usize> {
        let mut chunks = Vec::from_iter(chunks);
        chunks.sort_unstable();
        let mut deleted = Vec::new();
        for (id, fingerprint) in chunks {
            let sql = "DELETE FROM chunk WHERE id = ? RETURNING is_listed";
            let mut delete = self.transaction.prepare_cached(sql)?;
            let was_listed: bool = delete.query_row([id.0], |row| row.get(0))?;
            if was_listed {
                self.execute("DELETE FROM chunk_index WHERE rowid = ?", [id.0])?;
            }
            deleted.push((fingerprint, was_listed));
        }
        let mut copied = 0;
        let mut heirs = Vec::new();
        for (fingerprint, was_listed) in deleted {
            let Some(copy) = self.any_chunk_with(fingerprint)? else {
                continue;
            };
            copied += 1;
            if was_listed && let Some(chunk) = self.index.chunk(copy)? {
                self.execute("UPDATE chunk SET is_listed = 1 WHERE id = ?", [copy.0])?;
                self.list(copy, &chunk)?;
                heirs.push(copy.session());
            }
        }
        heirs.dedup();
        for heir in heirs {
            self.count_chunks(heir)?;
        }
        Ok(copied)
    }

    fn count_chunks(&self, number: SessionNumber) -> Result<()> {
        let first = ChunkId::new(number, Position::default());
        let sql = "UPDATE session SET (chunks, listed_chunks) =
                (SELECT count(*), ifnull(sum(is_listed), 0) FROM chunk WHERE id BETWEEN ? AND ?)
            WHERE number = ?";
        self.execute(sql, params![first.0, first.at(Position::LAST).0, number.0])?;
        Ok(())
    }
}
