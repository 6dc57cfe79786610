//! The tables of the Python TOMC, which uses the same default path. Their rows are copied once and
//! then left alone, except that forgetting, erasing and sealing remove them too.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use rusqlite::{Connection, OptionalExtension, Transaction};
use serde_json::Value;
use tomc_engine::{Message, Redactor, parse_messages};

use crate::{
    Address, Book, Digest, Entry, Result, Sighting, Snapshot, SnapshotHeader, Store, name_key,
    sessions, settings,
};

const ENTRIES: &str = "entries";
const SNAPSHOTS: &str = "tomc_context_snapshots";
const SETTINGS: &str = "tomc_settings";
const PREFERENCES: &str = "tomc_preferences";
const SESSIONS: &str = "tomc_sessions";

/// Its tables in this file. `entries` is a common name, so that one must also have its columns.
fn tables(connection: &Connection) -> Result<Vec<String>> {
    let mut query = connection.prepare_cached(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND (
            name GLOB 'tomc_*' OR name GLOB 'context_usage_*' OR name = 'preparation_receipts' OR (name = 'entries'
            AND (SELECT count(*) FROM pragma_table_info('entries') AS c WHERE c.name IN ('name', 'payload', 'created')) = 3))",
    )?;
    Ok(query
        .query_map([], |row| row.get(0))?
        .collect::<rusqlite::Result<_>>()?)
}

pub(crate) fn has_tables(connection: &Connection) -> Result<bool> {
    Ok(!tables(connection)?.is_empty())
}

fn has_table(connection: &Connection, name: &str) -> Result<bool> {
    Ok(tables(connection)?.iter().any(|table| table == name))
}

impl Store {
    pub(crate) fn import_python_once(&self, now: Timestamp) -> Result<()> {
        let is_imported: bool =
            self.connection
                .query_row("SELECT python_imported FROM upkeep", [], |row| row.get(0))?;
        if is_imported || !has_tables(&self.connection)? {
            return Ok(());
        }
        self.write(|transaction| {
            if transaction.execute(
                "UPDATE upkeep SET python_imported = 1 WHERE NOT python_imported",
                [],
            )? == 0
            {
                return Ok(());
            }
            copy_preferences(transaction)?;
            tables(transaction)?
                .iter()
                .try_for_each(|table| match table.as_str() {
                    ENTRIES => copy_entries(self, now),
                    SNAPSHOTS => copy_snapshots(self, transaction, now),
                    SETTINGS => copy_settings(transaction),
                    SESSIONS => copy_pauses(transaction, now),
                    _ => Ok(()),
                })
        })
    }
}

/// Each row's notebook and entries, in order.
fn written(connection: &Connection, now: Timestamp) -> Result<Vec<(String, Vec<Entry<'static>>)>> {
    let mut query = connection
        .prepare("SELECT name, payload, created FROM entries WHERE name NOTNULL AND payload NOTNULL ORDER BY rowid")?;
    let rows = query.query_map([], |row| {
        let (name, payload): (String, String) = (row.get(0)?, row.get(1)?);
        // A payload that does not parse is still the user's note.
        let messages = parse_messages(&payload).ok().flatten().unwrap_or_else(|| {
            vec![Message {
                text: payload.into(),
                ..Message::note("")
            }]
        });
        let created = row
            .get::<_, String>(2)
            .ok()
            .and_then(|time| utc_time(&time))
            .unwrap_or(now);
        let entries = messages
            .into_iter()
            .map(|message| Entry::new(message, TimeZone::UTC.to_datetime(created).date(), created));
        Ok((name.trim().to_owned(), entries.collect()))
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

fn append(book: &mut Book<'_>, mut entries: Vec<Entry<'_>>) -> Result<()> {
    (book.reserve(entries.len(), 1)?..)
        .zip(&mut entries)
        .for_each(|(position, entry)| entry.position = position);
    book.insert(&entries, &Digest::of(&entries))
}

fn copy_entries(store: &Store, now: Timestamp) -> Result<()> {
    for (name, entries) in written(&store.connection, now)? {
        let at = entries.first().map_or(now, |entry| entry.created_at);
        if let Some(mut book) = store.book_at(&Address::Name(name), Some(at))? {
            append(&mut book, entries)?;
            book.save(at)?;
        }
    }
    Ok(())
}

/// Takes over whatever has been added to its copy of a notebook, and deletes that copy.
pub(crate) fn absorb(book: &mut Book<'_>, now: Timestamp) -> Result<()> {
    let key = name_key(&book.notebook.name);
    if has_table(book.connection, ENTRIES)? {
        let known: HashSet<_> = book
            .entries()?
            .into_iter()
            .map(|entry| entry.text)
            .collect();
        let theirs = written(book.connection, now)?
            .into_iter()
            .filter(|(name, _)| name_key(name) == key);
        append(
            book,
            theirs
                .flat_map(|(_, entries)| entries)
                .filter(|entry| !known.contains(&entry.text))
                .collect(),
        )?;
    }
    forget(book.connection, &key).map(drop)
}

fn copy_snapshots(store: &Store, transaction: &Transaction<'_>, now: Timestamp) -> Result<()> {
    let mut query = transaction
        .prepare("SELECT * FROM tomc_context_snapshots WHERE id NOT IN (SELECT id FROM snapshot) ORDER BY rowid")?;
    let mut rows = query.query([])?;
    let redactor = Redactor::default();
    while let Some(row) = rows.next()? {
        let column = |name: &str| row.get::<_, String>(name).ok();
        let payload: Value =
            serde_json::from_str(&column("payload").unwrap_or_default()).unwrap_or_default();
        let text = |name: &str| payload[name].as_str().map(str::to_owned);
        let number = |name: &str| payload[name].as_u64().unwrap_or_default() as usize;
        let (Some(id), Some(memory)) = (column("id"), text("memory")) else {
            continue;
        };
        let task = redactor.redact(&text("task").unwrap_or_default());
        let header = SnapshotHeader {
            id,
            title: column("title")
                .filter(|title| !title.is_empty())
                .map_or_else(
                    || task.chars().take(80).collect(),
                    |title| redactor.redact(&title),
                ),
            task,
            source: text("source").unwrap_or("prepare".into()),
            notebook_name: text("notebook_name"),
            client: text("origin_host").or(column("host")),
            session_id: text("origin_session_id").or(column("session_id")),
            preparation_id: text("preparation_id"),
            budget_tokens: number("budget").max(1),
            input_tokens: number("input_estimated_tokens"),
            output_tokens: number("output_estimated_tokens"),
            counter: text("counter").unwrap_or("unknown".into()),
            version: text("compiler_version").unwrap_or("unknown".into()),
            created_utc: text("created_utc")
                .or(column("created_utc"))
                .unwrap_or_else(|| now.to_string()),
            stored_at: now,
        };
        store.insert_snapshot(
            transaction,
            &Snapshot {
                header,
                text: redactor.redact(&memory),
                drawn_from: None,
            },
        )?;
    }
    Ok(())
}

fn copy_settings(transaction: &Transaction<'_>) -> Result<()> {
    for name in ["enabled", "save_contexts"] {
        let value = transaction
            .query_row(
                &format!("SELECT {name} != 0 FROM tomc_settings"),
                [],
                |row| row.get::<_, Option<bool>>(0),
            )
            .optional()?;
        value.flatten().map_or(Ok(()), |value| {
            settings::set(transaction, name, &value.into())
        })?;
    }
    Ok(())
}

/// Copies each preference that the user has not set here.
pub(crate) fn copy_preferences(connection: &Connection) -> Result<()> {
    if !has_table(connection, PREFERENCES)? {
        return Ok(());
    }
    let mut query = connection.prepare("SELECT * FROM tomc_preferences")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (Ok(name), Ok(number)) = (row.get::<_, String>(0), row.get::<_, i64>(1)) else {
            continue;
        };
        let value = match (name.as_str(), number) {
            ("retention_days", 1..=3650) => Value::from(number),
            ("save_mcp_results", _) => Value::from(number != 0),
            _ => continue,
        };
        connection.execute(
            "INSERT OR IGNORE INTO setting VALUES (?, ?)",
            (name, value.to_string()),
        )?;
    }
    Ok(())
}

fn copy_pauses(transaction: &Transaction<'_>, now: Timestamp) -> Result<()> {
    let mut query = transaction.prepare("SELECT * FROM tomc_sessions")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (Ok(host), Ok(id), Ok(false)) = (
            row.get::<_, String>("host"),
            row.get::<_, String>("session_id"),
            row.get::<_, bool>("enabled"),
        ) else {
            continue;
        };
        let client = if host.starts_with("claude") {
            "claude-code"
        } else {
            &host
        };
        let sighting = Sighting {
            client,
            id: &id,
            is_connection: false,
            folder: None,
            transcript_path: None,
            event: "pause",
            at: now,
        };
        sessions::see(transaction, sighting)?;
        transaction.execute(
            "UPDATE session SET paused = 1 WHERE client = ? AND id = ?",
            (client, &id),
        )?;
    }
    Ok(())
}

/// An ISO time, which without an offset is in UTC.
pub fn utc_time(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| {
        TimeZone::UTC
            .to_timestamp(text.parse::<DateTime>().ok()?)
            .ok()
    })
}

/// Deletes one notebook's entries and snapshots, and says how many of each there were.
pub(crate) fn forget(transaction: &Connection, key: &str) -> Result<(usize, usize)> {
    let delete = |table: &str, name: &str| -> Result<usize> {
        if !has_table(transaction, table)? {
            return Ok(0);
        }
        // SQLite's own case folding is for ASCII only.
        let mut query = transaction.prepare(&format!(
            "SELECT DISTINCT {name} FROM {table} WHERE typeof({name}) = 'text'"
        ))?;
        let spellings: Vec<String> = query
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        let matching = spellings
            .iter()
            .filter(|spelling| name_key(spelling) == key);
        matching
            .map(|spelling| {
                Ok(transaction
                    .execute(&format!("DELETE FROM {table} WHERE {name} = ?"), [spelling])?)
            })
            .sum()
    };
    Ok((
        delete(ENTRIES, "name")?,
        delete(
            SNAPSHOTS,
            "iif(json_valid(payload), payload ->> 'notebook_name', NULL)",
        )?,
    ))
}

pub(crate) fn forget_snapshot(transaction: &Connection, id: &str) -> Result<()> {
    if has_table(transaction, SNAPSHOTS)? {
        transaction.execute(&format!("DELETE FROM {SNAPSHOTS} WHERE id = ?"), [id])?;
    }
    Ok(())
}

pub(crate) fn erase_all(transaction: &Transaction<'_>) -> Result<()> {
    transaction.pragma_update(None, "defer_foreign_keys", true)?;
    for table in tables(transaction)?
        .iter()
        .filter(|table| ![SETTINGS, PREFERENCES].contains(&table.as_str()))
    {
        transaction.execute(
            &format!("DELETE FROM \"{}\"", table.replace('"', "\"\"")),
            [],
        )?;
    }
    Ok(())
}
