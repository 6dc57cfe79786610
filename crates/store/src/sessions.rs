//! The assistants' sessions: who, where and when, and never any chat text.

use jiff::Timestamp;
use rusqlite::{Transaction, params};

use crate::{Result, Store, time_at, time_if_any};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Session {
    pub client: String,
    pub id: String,
    /// An MCP connection, rather than a chat that gave its id.
    pub is_connection: bool,
    /// A hook has reported on it.
    pub has_hook: bool,
    pub folder: Option<String>,
    pub paused: bool,
    pub ended: bool,
    pub last_event: String,
    pub first_seen_at: Timestamp,
    pub last_seen_at: Timestamp,
    /// When its hook told of a usage limit, unless it has had a prompt since.
    pub limit_at: Option<Timestamp>,
    /// Where its hook said that its transcript is.
    pub transcript_path: Option<String>,
}

/// A sign of life from a session.
#[derive(Debug, Clone, Copy)]
pub struct Sighting<'a> {
    pub client: &'a str,
    pub id: &'a str,
    pub is_connection: bool,
    pub folder: Option<&'a str>,
    pub transcript_path: Option<&'a str>,
    pub event: &'a str,
    pub at: Timestamp,
}

impl Store {
    /// Registers the session or brings it up to date, and says whether it is new.
    pub fn see_session(&self, sighting: Sighting<'_>) -> Result<bool> {
        self.write(|transaction| see(transaction, sighting))
    }

    /// Marks a known session as ended. An unknown one stays unknown.
    pub fn end_session(&self, client: &str, id: &str, at: Timestamp) -> Result<()> {
        let sql = "UPDATE session SET ended = 1, last_event = 'end', last_seen_at = ? WHERE client = ? AND id = ?";
        self.write(|transaction| {
            Ok(transaction
                .execute(sql, params![at.as_millisecond(), client, id])
                .map(drop)?)
        })
    }

    pub fn pause_session(&self, client: &str, id: &str, paused: bool) -> Result<()> {
        let sql = "UPDATE session SET paused = ? WHERE client = ? AND id = ?";
        self.write(|transaction| {
            Ok(transaction
                .execute(sql, params![paused, client, id])
                .map(drop)?)
        })
    }

    /// Every session, the most recently seen first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT * FROM session ORDER BY last_seen_at DESC")?;
        let rows = query.query_map([], |row| {
            Ok(Session {
                client: row.get("client")?,
                id: row.get("id")?,
                is_connection: row.get("is_connection")?,
                has_hook: row.get("has_hook")?,
                folder: row.get("folder")?,
                paused: row.get("paused")?,
                ended: row.get("ended")?,
                last_event: row.get("last_event")?,
                first_seen_at: time_at(row, "first_seen_at")?,
                last_seen_at: time_at(row, "last_seen_at")?,
                limit_at: time_if_any(row, "limit_at")?,
                transcript_path: row.get("transcript_path")?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

/// A chat belongs to the folder in which it was last started or resumed, and not to one that it merely visits.
pub(crate) fn see(
    transaction: &Transaction<'_>,
    Sighting {
        client,
        id,
        is_connection,
        folder,
        transcript_path,
        event,
        at,
    }: Sighting<'_>,
) -> Result<bool> {
    Ok(transaction.query_row(
        "INSERT INTO session (client, id, is_connection, folder, last_event, first_seen_at, last_seen_at, has_hook,
             transcript_path, limit_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, ?5 IN ('start', 'compact', 'prompt', 'limit'), ?7, iif(?5 = 'limit', ?6, NULL))
         ON CONFLICT DO UPDATE SET ended = 0,
             folder = iif(?5 = 'start' OR (ended AND ?5 = 'prompt'), coalesce(?4, folder), coalesce(folder, ?4)),
             last_event = ?5, last_seen_at = ?6,
             has_hook = has_hook OR excluded.has_hook, transcript_path = coalesce(?7, transcript_path),
             limit_at = iif(?5 IN ('prompt', 'limit'), excluded.limit_at, limit_at)
         RETURNING first_seen_at = ?6",
        params![client, id, is_connection, folder, event, at.as_millisecond(), transcript_path],
        |row| row.get(0),
    )?)
}
