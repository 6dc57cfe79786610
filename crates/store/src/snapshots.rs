//! Saved results. Whatever is handed to this module has already been redacted.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, Transaction, params};

use crate::{Result, Store, name_key, time_at};

const HEADER_COLUMNS: &str = "id, title, source, notebook_name, client, session_id, preparation_id, budget_tokens, \
    input_tokens, output_tokens, counter, version, created_utc, stored_at";

/// Everything about a snapshot but its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SnapshotHeader {
    pub id: String,
    pub title: String,
    pub task: String,
    /// What was prepared: `history` or `notebook`, or whatever an imported bundle says.
    pub source: String,
    pub notebook_name: Option<String>,
    pub client: Option<String>,
    pub session_id: Option<String>,
    pub preparation_id: Option<String>,
    pub budget_tokens: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// The tokenizer that counted, and the release that prepared it.
    pub counter: String,
    pub version: String,
    /// An ISO time, kept as it was first written because bundles hash it.
    pub created_utc: String,
    /// When it entered this database.
    pub stored_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub header: SnapshotHeader,
    pub text: String,
}

impl Store {
    pub fn add_snapshot(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.write(|transaction| insert(transaction, snapshot))
    }

    /// The snapshots stored since `cutoff` that hold `needle` in their title, task or text, newest first.
    pub fn snapshots(&self, cutoff: Timestamp, needle: &str) -> Result<Vec<SnapshotHeader>> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {HEADER_COLUMNS}, task FROM snapshot
             WHERE stored_at >= ?1 AND (?2 = '' OR instr(lower(title || char(10) || task || char(10) || text), lower(?2)))
             ORDER BY stored_at DESC, rowid DESC"
        ))?;
        let rows = query.query_map(params![cutoff.as_millisecond(), needle], header)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The ids, of up to two snapshots stored since `cutoff`, that start with `prefix`; an exact one first.
    pub fn snapshot_ids(&self, prefix: &str, cutoff: Timestamp) -> Result<Vec<String>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT id FROM snapshot WHERE id >= ?1 AND id < ?1 || char(1114111) AND stored_at >= ?2 ORDER BY id LIMIT 2")?;
        let rows = query.query_map(params![prefix, cutoff.as_millisecond()], |row| row.get(0))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn snapshot(&self, id: &str) -> Result<Option<Snapshot>> {
        let read = |row: &Row<'_>| Ok(Snapshot { header: header(row)?, text: row.get("text")? });
        Ok(self.connection.query_row("SELECT * FROM snapshot WHERE id = ?", [id], read).optional()?)
    }

    pub fn rename_snapshot(&mut self, id: &str, title: &str) -> Result<()> {
        self.write(|transaction| {
            Ok(transaction.execute("UPDATE snapshot SET title = ? WHERE id = ?", [title, id]).map(drop)?)
        })
    }
}

pub(crate) fn insert(transaction: &Transaction<'_>, Snapshot { header, text }: &Snapshot) -> Result<()> {
    transaction.execute(
        &format!("INSERT INTO snapshot ({HEADER_COLUMNS}, task, notebook_key, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
        params![
            header.id, header.title, header.source, header.notebook_name, header.client, header.session_id, header.preparation_id,
            header.budget_tokens, header.input_tokens, header.output_tokens, header.counter, header.version,
            header.created_utc, header.stored_at.as_millisecond(), header.task,
            header.notebook_name.as_deref().map(name_key), text,
        ],
    )?;
    Ok(())
}

fn header(row: &Row<'_>) -> rusqlite::Result<SnapshotHeader> {
    Ok(SnapshotHeader {
        id: row.get("id")?,
        title: row.get("title")?,
        task: row.get("task")?,
        source: row.get("source")?,
        notebook_name: row.get("notebook_name")?,
        client: row.get("client")?,
        session_id: row.get("session_id")?,
        preparation_id: row.get("preparation_id")?,
        budget_tokens: row.get("budget_tokens")?,
        input_tokens: row.get("input_tokens")?,
        output_tokens: row.get("output_tokens")?,
        counter: row.get("counter")?,
        version: row.get("version")?,
        created_utc: row.get("created_utc")?,
        stored_at: time_at(row, "stored_at")?,
    })
}
