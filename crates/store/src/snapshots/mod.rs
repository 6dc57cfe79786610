//! Saved results. Whatever is handed to this module has already been redacted.

mod redacting;
pub(crate) mod sources;

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use tomc_engine::Redactor;

use crate::encryption::seal::Seal;
use crate::{Address, Result, Store, notebooks, time_at};

/// The title of a sealed snapshot whose key is not at hand.
const LOCKED_TITLE: &str = "(encrypted)";
/// Selects the `key_check` of a sealed snapshot's notebook, and NULL for a plain snapshot.
const KEY_CHECK: &str =
    "(SELECT key_check FROM notebook WHERE is_sealed AND name_key = notebook_key) AS key_check";
const HEADER_COLUMNS: &str = "id, title, source, notebook_name, client, session_id, \
    preparation_id, budget_tokens, input_tokens, output_tokens, counter, version, created_utc, \
    stored_at, task";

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
    /// The tokenizer that counted.
    pub counter: String,
    /// The release that prepared it.
    pub version: String,
    /// An ISO time, kept as it was first written because bundles hash it.
    pub created_utc: String,
    /// When it entered this database.
    pub stored_at: Timestamp,
}

/// A prepared text that was saved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub header: SnapshotHeader,
    pub text: String,
    /// The positions of its notebook's entries that it quotes or takes a value from, if they are
    /// known.
    pub drawn_from: Option<Vec<usize>>,
}

impl Store {
    /// Stores a snapshot, sealed if its notebook is.
    pub fn add_snapshot(&self, snapshot: &Snapshot) -> Result<()> {
        self.write(|_| self.insert_snapshot(snapshot))
    }

    /// How many snapshots have been stored since `cutoff`.
    pub fn snapshot_count(&self, cutoff: Timestamp) -> Result<usize> {
        let sql = "SELECT count(*) FROM snapshot WHERE stored_at >= ?";
        Ok(self
            .connection
            .query_row(sql, [cutoff.as_millisecond()], |row| row.get(0))?)
    }

    /// How many snapshots were made from the notebook of this name.
    pub fn snapshot_count_of(&self, notebook_name: &str) -> Result<usize> {
        let sql = "SELECT count(*) FROM snapshot WHERE notebook_key = ?";
        let key = notebooks::key_of(&self.connection, notebook_name)?;
        Ok(self.connection.query_row(sql, [key], |row| row.get(0))?)
    }

    /// The snapshots stored since `cutoff` with `needle` in their title, task or text, newest
    /// first.
    pub fn snapshots(&self, cutoff: Timestamp, needle: &str) -> Result<Vec<SnapshotHeader>> {
        // SQL can neither open a sealed snapshot nor fold the case of letters outside ASCII. What it
        // cannot search is all selected, and searched below.
        let needle = &needle.to_lowercase();
        let is_beyond_sql = needle
            .chars()
            .any(|letter| !letter.is_ascii() && letter.is_lowercase());
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {HEADER_COLUMNS}, {KEY_CHECK},
                 iif((is_sealed OR ?3) AND ?2 != '', text, NULL) AS unsearched_text
             FROM snapshot
             WHERE stored_at >= ?1 AND (?2 = '' OR is_sealed OR ?3
                 OR instr(lower(title || char(10) || task || char(10) || text), ?2))
             ORDER BY stored_at DESC, rowid DESC"
        ))?;
        let mut rows = query.query(params![cutoff.as_millisecond(), needle, is_beyond_sql])?;
        let mut headers = Vec::new();
        while let Some(row) = rows.next()? {
            match row.get::<_, Option<String>>("key_check")? {
                None if is_beyond_sql => {
                    let header = read_header(row, &Seal::default())?;
                    if holds(&header, &row.get::<_, String>("unsearched_text")?, needle) {
                        headers.push(header);
                    }
                }
                None => headers.push(read_header(row, &Seal::default())?),
                Some(key_check) => headers.extend(self.sealed_match(row, &key_check, needle)?),
            }
        }
        Ok(headers)
    }

    /// A sealed snapshot's header, if it holds `needle`. Without the key, only an empty one
    /// matches.
    fn sealed_match(
        &self,
        row: &Row<'_>,
        key_check: &str,
        needle: &str,
    ) -> Result<Option<SnapshotHeader>> {
        let Some(seal) = self.keyring.seal_if_at_hand(key_check) else {
            if !needle.is_empty() {
                return Ok(None);
            }
            return Ok(Some(SnapshotHeader {
                title: LOCKED_TITLE.to_owned(),
                task: String::new(),
                ..read_header(row, &Seal::default())?
            }));
        };
        let mut header = read_header(row, &seal)?;
        // The upgrade could not go over a sealed title.
        header.title = Redactor::default().redact(&header.title);
        if needle.is_empty() {
            return Ok(Some(header));
        }
        let text = seal.open(row.get("unsearched_text")?)?;
        Ok(holds(&header, &text, needle).then_some(header))
    }

    /// The ids that start with `prefix`, of snapshots stored since `cutoff`. An exact one comes
    /// first. There are at most two, which is enough to tell that a prefix is ambiguous.
    pub fn snapshot_ids(&self, prefix: &str, cutoff: Timestamp) -> Result<Vec<String>> {
        let mut query = self.connection.prepare_cached(
            "SELECT id FROM snapshot WHERE id >= ? AND id < ? AND stored_at >= ?
             ORDER BY id LIMIT 2",
        )?;
        let past_prefix = format!("{prefix}{}", char::MAX);
        let values = (prefix, past_prefix, cutoff.as_millisecond());
        let rows = query.query_map(values, |row| row.get(0))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The snapshot with exactly this id. A sealed one needs its key.
    pub fn snapshot(&self, id: &str) -> Result<Option<Snapshot>> {
        let mut query = self
            .connection
            .prepare_cached(&format!("SELECT *, {KEY_CHECK} FROM snapshot WHERE id = ?"))?;
        let mut rows = query.query([id])?;
        let Some(row) = rows.next()? else {
            return Ok(None);
        };
        let seal = self.seal_of_row(row)?;
        let snapshot = read_snapshot(row, &seal)?;
        // Release 0.1.0 did not record what a snapshot drew on.
        if seal.is_on() && snapshot.drawn_from.is_none() {
            let known = self.filed_secrets_behind(&snapshot)?;
            return Ok(Some(redacting::redacted(snapshot, &known)));
        }
        Ok(Some(snapshot))
    }

    /// Starts the retention period again for the snapshots that were stored before `cutoff`.
    pub fn renew_snapshots(&self, cutoff: Timestamp, now: Timestamp) -> Result<()> {
        let sql = "UPDATE snapshot SET stored_at = ? WHERE stored_at < ?";
        self.write_one(sql, (now.as_millisecond(), cutoff.as_millisecond()))
    }

    /// Gives a snapshot another title.
    pub fn rename_snapshot(&self, id: &str, title: &str) -> Result<()> {
        self.write(|transaction| {
            let mut query =
                transaction.prepare(&format!("SELECT {KEY_CHECK} FROM snapshot WHERE id = ?"))?;
            let seal = match query.query([id])?.next()? {
                Some(row) => self.seal_of_row(row)?,
                None => return Ok(()),
            };
            let sql = "UPDATE snapshot SET title = ? WHERE id = ?";
            transaction.execute(sql, (seal.close(title), id))?;
            Ok(())
        })
    }

    /// Stores a snapshot within the caller's transaction, sealed if its notebook is.
    pub(crate) fn insert_snapshot(&self, snapshot: &Snapshot) -> Result<()> {
        let notebook = match &snapshot.header.notebook_name {
            Some(name) => notebooks::find(&self.connection, &Address::Name(name.clone()))?,
            None => None,
        };
        let key_check = notebook.and_then(|notebook| notebook.key_check);
        let seal = self.keyring.seal_for(key_check.as_deref())?;
        put(&self.connection, snapshot, &seal)
    }

    /// The seal of a row that was selected with [`KEY_CHECK`].
    fn seal_of_row(&self, row: &Row<'_>) -> Result<Seal> {
        let key_check: Option<String> = row.get("key_check")?;
        self.keyring.seal_for(key_check.as_deref())
    }
}

/// Deletes the snapshots that were made from a notebook, and counts them.
pub(crate) fn delete_made_from(main: &Connection, notebook_name: &str) -> Result<usize> {
    let sql = "DELETE FROM snapshot WHERE notebook_key = ?";
    Ok(main.execute(sql, [notebooks::key_of(main, notebook_name)?])?)
}

fn put(connection: &Connection, snapshot: &Snapshot, seal: &Seal) -> Result<()> {
    let Snapshot {
        header,
        text,
        drawn_from,
    } = snapshot;
    let notebook_key = match &header.notebook_name {
        Some(name) => Some(notebooks::key_of(connection, name)?),
        None => None,
    };
    let sql = format!(
        "INSERT INTO snapshot ({HEADER_COLUMNS}, notebook_key, text, is_sealed, drawn_from)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    );
    let values = params![
        header.id,
        seal.close(&header.title),
        header.source,
        header.notebook_name,
        header.client,
        header.session_id,
        header.preparation_id,
        header.budget_tokens,
        header.input_tokens,
        header.output_tokens,
        header.counter,
        header.version,
        header.created_utc,
        header.stored_at.as_millisecond(),
        seal.close(&header.task),
        notebook_key,
        seal.close(text),
        seal.is_on(),
        drawn_from
            .as_ref()
            .map(|positions| serde_json::json!(positions).to_string()),
    ];
    connection.execute(&sql, values)?;
    Ok(())
}

fn read_snapshot(row: &Row<'_>, seal: &Seal) -> Result<Snapshot> {
    let drawn_from = row
        .get::<_, Option<String>>("drawn_from")?
        .and_then(|json| serde_json::from_str(&json).ok());
    Ok(Snapshot {
        header: read_header(row, seal)?,
        text: seal.open(row.get("text")?)?,
        drawn_from,
    })
}

/// Whether a snapshot has `needle`, which is in lower case, in its title, task or text.
fn holds(header: &SnapshotHeader, text: &str, needle: &str) -> bool {
    [header.title.as_str(), header.task.as_str(), text]
        .iter()
        .any(|part| part.to_lowercase().contains(needle))
}

fn read_header(row: &Row<'_>, seal: &Seal) -> Result<SnapshotHeader> {
    Ok(SnapshotHeader {
        id: row.get("id")?,
        title: seal.open(row.get("title")?)?,
        task: seal.open(row.get("task")?)?,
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
