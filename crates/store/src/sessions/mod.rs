//! The assistants' sessions: who, where and when, and never any chat text.

mod offers;
pub(crate) mod presence;
pub(crate) mod transcripts;
pub(crate) mod usage;

use jiff::Timestamp;
use rusqlite::{Connection, params};

use crate::{Result, Store, time_at, time_if_any};

/// A chat with an assistant, or an MCP connection, that has been seen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Session {
    pub client: String,
    pub id: String,
    /// It is an MCP connection, rather than a chat that gave its id.
    pub is_connection: bool,
    /// A hook has reported on it.
    pub has_hook: bool,
    pub folder: Option<String>,
    pub paused: bool,
    pub ended: bool,
    pub first_seen_at: Timestamp,
    pub last_seen_at: Timestamp,
    /// When its hook told of a usage limit, unless it has had a prompt since.
    pub limit_at: Option<Timestamp>,
    /// Where its hook said that its transcript is.
    pub transcript_path: Option<String>,
}

/// What a hook has told of a chat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookEvent {
    /// The chat was started or resumed.
    Start,
    Compact,
    Prompt,
    /// A turn has failed on a usage limit.
    Limit,
}

/// A sign of life from a session.
#[derive(Debug, Clone, Copy)]
pub struct Sighting<'a> {
    pub client: &'a str,
    pub id: &'a str,
    pub is_connection: bool,
    pub folder: Option<&'a str>,
    pub transcript_path: Option<&'a str>,
    /// There is none unless the sign came from a hook.
    pub hook_event: Option<HookEvent>,
    pub at: Timestamp,
}

impl Store {
    /// Registers the session or brings it up to date, and says whether it is new.
    pub fn see_session(&self, sighting: Sighting<'_>) -> Result<bool> {
        self.write(|transaction| see(transaction, sighting))
    }

    /// Marks a known session as ended. An unknown one stays unknown.
    pub fn end_session(&self, client: &str, id: &str, at: Timestamp) -> Result<()> {
        let sql = "UPDATE session SET ended = 1, last_seen_at = ?
            WHERE client = ? AND id = ?";
        self.write_one(sql, params![at.as_millisecond(), client, id])
    }

    /// Pauses or resumes a known session.
    pub fn pause_session(&self, client: &str, id: &str, paused: bool) -> Result<()> {
        let sql = "UPDATE session SET paused = ? WHERE client = ? AND id = ?";
        self.write_one(sql, params![paused, client, id])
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
                first_seen_at: time_at(row, "first_seen_at")?,
                last_seen_at: time_at(row, "last_seen_at")?,
                limit_at: time_if_any(row, "limit_at")?,
                transcript_path: row.get("transcript_path")?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

/// Registers a session or brings it up to date, and says whether it is new. A chat belongs to the
/// folder in which it was last started or resumed, and not to one that it merely visits.
fn see(main: &Connection, sighting: Sighting<'_>) -> Result<bool> {
    // Nothing reads `last_event`, but the column must have a value.
    let sql = "INSERT INTO session (client, id, is_connection, folder, transcript_path, last_event,
            first_seen_at, last_seen_at, has_hook, limit_at)
        VALUES (:client, :id, :is_connection, :folder, :transcript_path, '', :at, :at,
            :is_from_hook, iif(:is_limit, :at, NULL))
        ON CONFLICT DO UPDATE SET
            ended = 0,
            folder = iif(:is_start OR (ended AND :is_prompt),
                coalesce(:folder, folder), coalesce(folder, :folder)),
            transcript_path = coalesce(:transcript_path, transcript_path),
            last_seen_at = :at,
            has_hook = has_hook OR excluded.has_hook,
            limit_at = iif(:is_prompt OR :is_limit, excluded.limit_at, limit_at)
        RETURNING first_seen_at = :at";
    let values = rusqlite::named_params! {
        ":client": sighting.client,
        ":id": sighting.id,
        ":is_connection": sighting.is_connection,
        ":folder": sighting.folder,
        ":transcript_path": sighting.transcript_path,
        ":is_from_hook": sighting.hook_event.is_some(),
        ":is_start": sighting.hook_event == Some(HookEvent::Start),
        ":is_prompt": sighting.hook_event == Some(HookEvent::Prompt),
        ":is_limit": sighting.hook_event == Some(HookEvent::Limit),
        ":at": sighting.at.as_millisecond(),
    };
    Ok(main.query_row(sql, values, |row| row.get(0))?)
}

/// Registers a session that was paused elsewhere, and pauses it here too.
pub(crate) fn add_paused(main: &Connection, sighting: Sighting<'_>) -> Result<()> {
    see(main, sighting)?;
    let sql = "UPDATE session SET paused = 1 WHERE client = ? AND id = ?";
    main.execute(sql, (sighting.client, sighting.id))?;
    Ok(())
}
