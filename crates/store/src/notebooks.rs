//! Notebooks and their entries.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Transaction, params};
use tomc_engine::{Message, Role};

use crate::{Result, Store, name_key, time_at};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notebook {
    pub name: String,
    pub entries: usize,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// Changes whenever a notebook's entries do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NotebookVersion {
    pub notebook_id: i64,
    last_entry_id: i64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub message: Message<'static>,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Appended {
    /// The notebook's name as it was first written.
    pub name: String,
    /// The same write had just been stored, so nothing was added.
    pub was_retry: bool,
}

impl Store {
    /// Adds entries to a notebook, which is created if need be. With `retry`, a hash of the write
    /// and a time, nothing is added if the notebook's last write had that hash and came since then.
    pub fn append(
        &mut self,
        name: &str,
        messages: &[Message<'_>],
        retry: Option<(&str, Timestamp)>,
        now: Timestamp,
    ) -> Result<Appended> {
        self.write(|transaction| {
            let repeated = retry.map(|(hash, since)| last_wrote(transaction, name, hash, since));
            match repeated.transpose()?.flatten() {
                Some(name) => Ok(Appended { name, was_retry: true }),
                None => Ok(Appended {
                    name: append(transaction, name, messages, retry.map(|(hash, _)| hash), now)?,
                    was_retry: false,
                }),
            }
        })
    }

    /// The notebook's name, if its last write had this hash and came at or after `since`.
    pub fn last_wrote(&self, name: &str, hash: &str, since: Timestamp) -> Result<Option<String>> {
        last_wrote(&self.connection, name, hash, since)
    }

    /// Every notebook, the most recently written first.
    pub fn notebooks(&self) -> Result<Vec<Notebook>> {
        let mut query = self.connection.prepare_cached(
            "SELECT *, (SELECT count(*) FROM entry WHERE notebook_id = notebook.id) AS entries
             FROM notebook ORDER BY updated_at DESC, id DESC",
        )?;
        let rows = query.query_map([], |row| {
            let (created_at, updated_at) = (time_at(row, "created_at")?, time_at(row, "updated_at")?);
            Ok(Notebook { name: row.get("name")?, entries: row.get("entries")?, created_at, updated_at })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn notebook_version(&self, name: &str) -> Result<Option<NotebookVersion>> {
        let sql = "SELECT id, (SELECT coalesce(max(id), 0) FROM entry WHERE notebook_id = notebook.id) FROM notebook WHERE name_key = ?";
        let read =
            |row: &rusqlite::Row<'_>| Ok(NotebookVersion { notebook_id: row.get(0)?, last_entry_id: row.get(1)? });
        Ok(self.connection.query_row(sql, [name_key(name)], read).optional()?)
    }

    /// The entries that a notebook had at `version`, in order.
    pub fn entries(&self, version: NotebookVersion) -> Result<Vec<Entry>> {
        let mut query = self.connection.prepare_cached(
            "SELECT role, speaker, said_on, text, created_at FROM entry WHERE notebook_id = ? AND id <= ? ORDER BY id",
        )?;
        let rows = query.query_map([version.notebook_id, version.last_entry_id], entry)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Up to `limit` entries, from the newest back, after skipping `offset`.
    pub fn newest_entries(&self, version: NotebookVersion, offset: usize, limit: usize) -> Result<Vec<Entry>> {
        let mut query = self.connection.prepare_cached(
            "SELECT role, speaker, said_on, text, created_at FROM entry WHERE notebook_id = ? ORDER BY id DESC LIMIT ? OFFSET ?",
        )?;
        let rows = query.query_map(params![version.notebook_id, limit, offset], entry)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

fn entry(row: &rusqlite::Row<'_>) -> rusqlite::Result<Entry> {
    let message = Message {
        role: row.get::<_, Option<String>>(0)?.and_then(|role| Role::from_name(&role)),
        name: row.get(1)?,
        date: row.get::<_, Option<String>>(2)?.and_then(|day| day.parse().ok()),
        text: row.get::<_, String>(3)?.into(),
    };
    Ok(Entry { message, created_at: time_at(row, "created_at")? })
}

fn last_wrote(connection: &Connection, name: &str, hash: &str, since: Timestamp) -> Result<Option<String>> {
    let sql = "SELECT name FROM notebook WHERE name_key = ? AND last_write_hash = ? AND updated_at >= ?";
    Ok(connection.query_row(sql, params![name_key(name), hash, since.as_millisecond()], |row| row.get(0)).optional()?)
}

/// Returns the notebook's name as it was first written.
pub(crate) fn append(
    transaction: &Transaction<'_>,
    name: &str,
    messages: &[Message<'_>],
    hash: Option<&str>,
    at: Timestamp,
) -> Result<String> {
    let (id, name): (i64, String) = transaction.query_row(
        "INSERT INTO notebook (name, name_key, created_at, updated_at, last_write_hash) VALUES (?1, ?2, ?3, ?3, ?4)
         ON CONFLICT (name_key) DO UPDATE SET updated_at = ?3, last_write_hash = ?4
         RETURNING id, name",
        params![name, name_key(name), at.as_millisecond(), hash],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    let mut insert = transaction.prepare_cached(
        "INSERT INTO entry (notebook_id, created_at, role, speaker, said_on, text) VALUES (?, ?, ?, ?, ?, ?)",
    )?;
    for Message { role, name, date, text } in messages {
        insert.execute(params![
            id,
            at.as_millisecond(),
            role.map(Role::as_str),
            name,
            date.map(|date| date.to_string()),
            text.as_ref()
        ])?;
    }
    Ok(name)
}
