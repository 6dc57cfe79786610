//! Reads the text of past sessions.

use std::ops::RangeInclusive;

use rusqlite::Row;
use tomc_engine::past::{Chunk, ChunkId, ChunkIndex, Position, ReadChunks, SessionNumber};

use crate::{Error, Result, SessionIndex, time_if_any};

impl SessionIndex {
    /// Adds the chunks within a range of ids to `chunks`.
    pub fn read_chunks(&self, ids: RangeInclusive<ChunkId>, chunks: &mut ReadChunks) -> Result<()> {
        let sql = "SELECT id, at, pieces FROM chunk WHERE id BETWEEN ? AND ?";
        self.read_where(sql, ids, chunks)
    }

    /// Adds the chunks that hold a message of the user's and are no copies, of one session.
    pub fn read_requests(&self, session: SessionNumber, chunks: &mut ReadChunks) -> Result<()> {
        let sql = r#"SELECT id, at, pieces FROM chunk
            WHERE id BETWEEN ? AND ? AND is_listed AND pieces LIKE '[["user"%'"#;
        let first = ChunkId::new(session, Position::default());
        self.read_where(sql, first..=first.at(Position::LAST), chunks)
    }

    fn read_where(
        &self,
        sql: &str,
        ids: RangeInclusive<ChunkId>,
        chunks: &mut ReadChunks,
    ) -> Result<()> {
        let mut query = self.connection.prepare_cached(sql)?;
        let mut rows = query.query([ids.start().0, ids.end().0])?;
        while let Some(row) = rows.next()? {
            let id = ChunkId(row.get("id")?);
            chunks.0.insert(id, chunk_in(row, id)?);
        }
        Ok(())
    }
}

impl ChunkIndex for SessionIndex {
    type Error = Error;

    fn chunks_with(&self, term: &str) -> Result<Vec<ChunkId>> {
        let sql = "SELECT rowid FROM chunk_index WHERE chunk_index MATCH ?";
        let mut query = self.connection.prepare_cached(sql)?;
        // A term holds no quotation mark, so within two of them it can only be text.
        let ids = query.query_map([format!("\"{term}\"")], |row| Ok(ChunkId(row.get(0)?)))?;
        Ok(ids.collect::<rusqlite::Result<_>>()?)
    }

    fn last_id_in(&self, ids: RangeInclusive<ChunkId>) -> Result<Option<ChunkId>> {
        let sql = "SELECT max(id) FROM chunk WHERE id BETWEEN ? AND ?";
        let mut query = self.connection.prepare_cached(sql)?;
        let last: Option<i64> = query.query_row([ids.start().0, ids.end().0], |row| row.get(0))?;
        Ok(last.map(ChunkId))
    }

    fn chunk(&self, id: ChunkId) -> Result<Option<Chunk>> {
        let mut chunks = ReadChunks::default();
        self.read_chunks(id..=id, &mut chunks)?;
        Ok(chunks.0.remove(&id))
    }
}

fn chunk_in(row: &Row<'_>, id: ChunkId) -> Result<Chunk> {
    let pieces: String = row.get("pieces")?;
    Ok(Chunk {
        position: id.position(),
        at: time_if_any(row, "at")?,
        pieces: serde_json::from_str(&pieces).map_err(|_| Error::Damaged)?,
    })
}
