//! Copies the Python TOMC's notes, snapshots, settings and pauses into our own tables.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rusqlite::{Connection, OptionalExtension, Row};
use serde_json::Value;
use tomc_engine::{Message, Redactor, parse_messages};

use crate::python::{
    ENTRIES, PREFERENCES, SESSIONS, SETTINGS, SNAPSHOTS, has_table, has_tables, tables,
};
use crate::{
    Address, Entry, EntryTerms, NotebookHandle, Result, Sighting, Snapshot, SnapshotHeader, Store,
    name_key, notebooks, sessions, settings, utc_time,
};

/// A snapshot with no title is named by this much of its task.
const TITLE_CHARS: usize = 80;
/// Our own setting allows these, so any other number is left behind.
const RETENTION_DAYS: RangeInclusive<i64> = 1..=3650;

/// One row of the Python TOMC's entries: a note, or the messages of a chat.
pub(super) struct Write {
    pub(super) notebook_name: String,
    pub(super) entries: Vec<Entry<'static>>,
}

/// Copies everything, unless that has been done or there is nothing to copy.
pub(crate) fn copy_once(store: &Store, now: Timestamp) -> Result<()> {
    if is_copied(&store.connection)? || !has_tables(&store.connection)? {
        return Ok(());
    }
    store.write(|main| {
        // Another process may have copied it while this one waited for the lock.
        if is_copied(main)? {
            return Ok(());
        }
        main.execute("UPDATE upkeep SET python_imported = 1", [])?;
        copy_preferences(main)?;
        // The notebooks come first, since a snapshot is filed under its notebook.
        if has_table(main, ENTRIES)? {
            copy_entries(store, now)?;
        }
        for table in tables(main)? {
            match table.as_str() {
                SNAPSHOTS => copy_snapshots(store, now)?,
                SETTINGS => copy_settings(main)?,
                SESSIONS => copy_pauses(main, now)?,
                _ => {}
            }
        }
        Ok(())
    })
}

fn is_copied(main: &Connection) -> Result<bool> {
    Ok(main.query_row("SELECT python_imported FROM upkeep", [], |row| row.get(0))?)
}

fn copy_entries(store: &Store, now: Timestamp) -> Result<()> {
    let mut spellings = HashSet::new();
    let mut keys = HashSet::new();
    for write in read_writes(&store.connection, now)? {
        let written_at = write.entries.first().map_or(now, |entry| entry.created_at);
        // To the Python TOMC, "Shop" and "shop" are two notebooks.
        let name = &write.notebook_name;
        if spellings.insert(name.clone()) && !keys.insert(name_key(name)) {
            notebooks::create_twin(&store.connection, name, written_at)?;
        }
        let address = Address::Name(write.notebook_name);
        let notebook = notebooks::find_or_create(&store.connection, &address, written_at)?;
        // A vault holds only its files' sections, so notes under its name are left where they are.
        if notebook.is_vault() {
            continue;
        }
        let mut book = store.book(notebook)?;
        append(&mut book, write.entries)?;
        book.save(written_at)?;
    }
    Ok(())
}

/// Every row of the Python TOMC's entries, oldest first.
pub(super) fn read_writes(main: &Connection, now: Timestamp) -> Result<Vec<Write>> {
    let mut query = main.prepare(&format!(
        "SELECT name, payload, created FROM {ENTRIES}
         WHERE name NOTNULL AND payload NOTNULL ORDER BY rowid"
    ))?;
    let rows = query.query_map([], |row| {
        let name: String = row.get("name")?;
        let created = text_in(row, "created").and_then(|time| utc_time(&time));
        Ok(Write {
            notebook_name: name.trim().to_owned(),
            entries: entries_in(row.get("payload")?, created.unwrap_or(now)),
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

fn entries_in(payload: String, created: Timestamp) -> Vec<Entry<'static>> {
    let messages = match parse_messages(&payload) {
        Ok(Some(messages)) => messages,
        // A payload that does not parse is still the user's note.
        _ => vec![Message {
            text: payload.into(),
            ..Message::note("")
        }],
    };
    let day = TimeZone::UTC.to_datetime(created).date();
    messages
        .into_iter()
        .map(|message| Entry::new(message, day, created))
        .collect()
}

/// Adds entries at the end of a notebook.
pub(super) fn append(book: &mut NotebookHandle<'_>, mut entries: Vec<Entry<'_>>) -> Result<()> {
    let start = book.reserve(entries.len(), 1)?;
    for (offset, entry) in entries.iter_mut().enumerate() {
        entry.position = start + offset;
    }
    book.insert(&entries, &EntryTerms::of(&entries))
}

fn copy_snapshots(store: &Store, now: Timestamp) -> Result<()> {
    let mut query = store.connection.prepare(&format!(
        "SELECT * FROM {SNAPSHOTS} WHERE id NOT IN (SELECT id FROM snapshot) ORDER BY rowid"
    ))?;
    let mut rows = query.query([])?;
    let redactor = Redactor::default();
    while let Some(row) = rows.next()? {
        if let Some(snapshot) = read_snapshot(row, &redactor, now) {
            store.insert_snapshot(&snapshot)?;
        }
    }
    Ok(())
}

/// Gives nothing for a row that has no id or no text. Most fields are in the row's JSON payload.
fn read_snapshot(row: &Row<'_>, redactor: &Redactor, now: Timestamp) -> Option<Snapshot> {
    let payload: Value = serde_json::from_str(&text_in(row, "payload")?).ok()?;
    let field = |name: &str| payload[name].as_str().map(str::to_owned);
    let number = |name: &str| payload[name].as_u64().unwrap_or_default() as usize;
    let task = redactor.redact(&field("task").unwrap_or_default());
    let title = match text_in(row, "title") {
        Some(title) if !title.is_empty() => redactor.redact(&title),
        _ => task.chars().take(TITLE_CHARS).collect(),
    };
    let created_utc = field("created_utc").or(text_in(row, "created_utc"));
    let header = SnapshotHeader {
        id: text_in(row, "id")?,
        title,
        task,
        source: field("source").unwrap_or("prepare".into()),
        notebook_name: field("notebook_name"),
        client: field("origin_host").or(text_in(row, "host")),
        session_id: field("origin_session_id").or(text_in(row, "session_id")),
        preparation_id: field("preparation_id"),
        budget_tokens: number("budget").max(1),
        input_tokens: number("input_estimated_tokens"),
        output_tokens: number("output_estimated_tokens"),
        counter: field("counter").unwrap_or("unknown".into()),
        version: field("compiler_version").unwrap_or("unknown".into()),
        created_utc: created_utc.unwrap_or_else(|| now.to_string()),
        stored_at: now,
    };
    Some(Snapshot {
        header,
        text: redactor.redact(&field("memory")?),
        drawn_from: None,
    })
}

fn copy_settings(main: &Connection) -> Result<()> {
    for name in ["enabled", "save_contexts"] {
        let sql = format!("SELECT {name} != 0 FROM {SETTINGS}");
        let row: Option<Option<bool>> = main.query_row(&sql, [], |row| row.get(0)).optional()?;
        if let Some(is_on) = row.flatten() {
            settings::set(main, name, &is_on.into())?;
        }
    }
    Ok(())
}

/// Copies each preference that the user has not set here.
pub(crate) fn copy_preferences(main: &Connection) -> Result<()> {
    if !has_table(main, PREFERENCES)? {
        return Ok(());
    }
    let mut query = main.prepare(&format!("SELECT * FROM {PREFERENCES}"))?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (Ok(name), Ok(number)) = (row.get::<_, String>(0), row.get::<_, i64>(1)) else {
            continue;
        };
        let value = match name.as_str() {
            "retention_days" if RETENTION_DAYS.contains(&number) => Value::from(number),
            "save_mcp_results" => Value::from(number != 0),
            _ => continue,
        };
        settings::set_if_unset(main, &name, &value)?;
    }
    Ok(())
}

fn copy_pauses(main: &Connection, now: Timestamp) -> Result<()> {
    let mut query = main.prepare(&format!("SELECT * FROM {SESSIONS}"))?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let is_paused = matches!(row.get("enabled"), Ok(false));
        if is_paused
            && let Some(host) = text_in(row, "host")
            && let Some(id) = text_in(row, "session_id")
        {
            let sighting = Sighting {
                client: client_for(&host),
                id: &id,
                is_connection: false,
                folder: None,
                transcript_path: None,
                hook_event: None,
                at: now,
            };
            sessions::add_paused(main, sighting)?;
        }
    }
    Ok(())
}

/// Our id for the assistant that the Python TOMC calls a host.
fn client_for(host: &str) -> &str {
    if host.starts_with("claude") {
        "claude-code"
    } else {
        host
    }
}

/// Gives nothing if the column is missing or holds no text, since the tables vary by release.
fn text_in(row: &Row<'_>, column: &str) -> Option<String> {
    row.get(column).ok()
}
