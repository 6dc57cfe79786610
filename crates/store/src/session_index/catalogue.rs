//! Which files and sessions the index of past sessions holds.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row};
use tomc_engine::past::SessionNumber;

use crate::{Result, SessionIndex, time_at};

/// A transcript file, as it was when it was last read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IndexedFile {
    pub size: u64,
    pub modified_at: Timestamp,
    /// Where reading can go on when the file has grown, as JSON.
    pub bookmark: Option<String>,
    /// The fingerprint of the exclusions, if they kept one of its sessions out.
    pub left_out_under: Option<i64>,
    pub is_unreadable: bool,
}

/// What is known of a session besides its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionFacts {
    pub client: String,
    pub id: String,
    pub title: String,
    pub folder: Option<String>,
    /// The marks of its project, as JSON.
    pub project: Option<String>,
    pub started_at: Timestamp,
    pub last_active_at: Timestamp,
    /// A subagent's session is not searched, and only its tokens are kept.
    pub is_searched: bool,
}

/// A session in the index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IndexedSession {
    pub number: SessionNumber,
    /// The file that it was read from.
    pub path: String,
    pub facts: SessionFacts,
    pub turns: u32,
    pub chunks: usize,
    /// How many of its chunks are listed under their terms, and are not copies of another's.
    pub listed_chunks: usize,
}

/// A file that a session changed in one of its turns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileEdit {
    pub session: SessionNumber,
    /// The path is relative to the session's folder, if it lies within that.
    pub path: String,
    pub turn: u32,
}

impl SessionIndex {
    /// Every file that has been read, by its path.
    pub fn files(&self) -> Result<HashMap<String, IndexedFile>> {
        let mut query = self.connection.prepare_cached("SELECT * FROM file")?;
        let rows = query.query_map([], |row| Ok((row.get(0)?, file_in(row)?)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The paths of the files that were written last, as far as the index knows.
    pub fn newest_paths(&self, count: usize) -> Result<Vec<String>> {
        let sql = "SELECT path FROM file ORDER BY modified_at DESC LIMIT ?";
        let mut query = self.connection.prepare_cached(sql)?;
        let paths = query.query_map([count], |row| row.get(0))?;
        Ok(paths.collect::<rusqlite::Result<_>>()?)
    }

    pub fn count_unreadable_files(&self) -> Result<usize> {
        let sql = "SELECT count(*) FROM file WHERE is_unreadable";
        Ok(self.connection.query_row(sql, [], |row| row.get(0))?)
    }

    pub fn file(&self, path: &str) -> Result<Option<IndexedFile>> {
        let sql = "SELECT * FROM file WHERE path = ?";
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(query.query_row([path], file_in).optional()?)
    }

    /// Every session that is searched, the one that was active last first.
    pub fn sessions(&self) -> Result<Vec<IndexedSession>> {
        let mut sessions = self.all_sessions()?;
        sessions.retain(|session| session.facts.is_searched);
        Ok(sessions)
    }

    /// As [`Self::sessions`], with those of which only the tokens are kept.
    pub fn all_sessions(&self) -> Result<Vec<IndexedSession>> {
        let mut query = self.connection.prepare_cached("SELECT * FROM session")?;
        let mut sessions: Vec<IndexedSession> = query
            .query_map([], session_in)?
            .collect::<rusqlite::Result<_>>()?;
        sessions.sort_by_cached_key(|session| std::cmp::Reverse(session.facts.last_active_at));
        Ok(sessions)
    }

    /// The sessions that were read from one file.
    pub fn sessions_in(&self, path: &str) -> Result<Vec<IndexedSession>> {
        let sql = "SELECT * FROM session WHERE path = ?";
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(query
            .query_map([path], session_in)?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// The changes that one session made.
    pub fn edits_of(&self, session: SessionNumber) -> Result<Vec<FileEdit>> {
        self.edits("SELECT * FROM changed_file WHERE session = ?", session.0)
    }

    /// The changes to files whose paths hold this text.
    pub fn edits_like(&self, text: &str) -> Result<Vec<FileEdit>> {
        self.edits("SELECT * FROM changed_file WHERE instr(path, ?)", text)
    }

    fn edits(&self, sql: &str, value: impl rusqlite::ToSql) -> Result<Vec<FileEdit>> {
        let mut query = self.connection.prepare_cached(sql)?;
        let rows = query.query_map([value], |row| {
            Ok(FileEdit {
                session: SessionNumber(row.get("session")?),
                path: row.get("path")?,
                turn: row.get("turn")?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

// Every search reads thousands of these rows, and a column is found far quicker by its number than
// by its name. The numbers follow schema.sql.

fn file_in(row: &Row<'_>) -> rusqlite::Result<IndexedFile> {
    Ok(IndexedFile {
        size: row.get(1)?,
        modified_at: time_at(row, 2)?,
        bookmark: row.get(3)?,
        left_out_under: row.get(4)?,
        is_unreadable: row.get(5)?,
    })
}

fn session_in(row: &Row<'_>) -> rusqlite::Result<IndexedSession> {
    Ok(IndexedSession {
        number: SessionNumber(row.get(0)?),
        path: row.get(1)?,
        facts: SessionFacts {
            client: row.get(2)?,
            id: row.get(3)?,
            title: row.get(4)?,
            folder: row.get(5)?,
            project: row.get(6)?,
            started_at: time_at(row, 7)?,
            last_active_at: time_at(row, 8)?,
            is_searched: row.get(12)?,
        },
        turns: row.get(9)?,
        chunks: row.get(10)?,
        listed_chunks: row.get(11)?,
    })
}
