//! Saved results. Whatever is handed to this module has already been redacted.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, params};
use tomc_engine::notes::index_terms;

use crate::seal::Seal;
use crate::{Address, Book, Entry, Result, Store, Wanted, name_key, time_at};

/// The title of a sealed snapshot whose key is not at hand.
const LOCKED: &str = "(encrypted)";
/// A shorter term may be in a snapshot by chance.
const MIN_TELLING_TERM_BYTES: usize = 4;
const KEY_CHECK: &str =
    "(SELECT key_check FROM notebook WHERE is_sealed AND name_key = notebook_key) AS key_check";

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
    /// The positions of its notebook's entries that it quotes or takes a value from, if they are known.
    pub drawn_from: Option<Vec<usize>>,
}

impl Store {
    pub fn add_snapshot(&self, snapshot: &Snapshot) -> Result<()> {
        self.write(|transaction| self.insert_snapshot(transaction, snapshot))
    }

    /// The snapshots stored since `cutoff` that hold `needle` in their title, task or text, newest first.
    pub fn snapshots(&self, cutoff: Timestamp, needle: &str) -> Result<Vec<SnapshotHeader>> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {HEADER_COLUMNS}, task, {KEY_CHECK}, iif(is_sealed AND ?2 != '', text, NULL) AS sealed_text FROM snapshot
             WHERE stored_at >= ?1 AND (?2 = '' OR is_sealed OR instr(lower(title || char(10) || task || char(10) || text), lower(?2)))
             ORDER BY stored_at DESC, rowid DESC"
        ))?;
        let rows = query
            .query(params![cutoff.as_millisecond(), needle])?
            .and_then(|row| {
                let Some(check) = row.get::<_, Option<String>>("key_check")? else {
                    return Ok(Some(header(row, &Seal::default())?));
                };
                let Some(seal) = self.keyring.seal_if_at_hand(&check) else {
                    let locked = SnapshotHeader {
                        title: LOCKED.to_owned(),
                        task: String::new(),
                        ..header(row, &Seal::default())?
                    };
                    return Ok(Some(locked).filter(|_| needle.is_empty()));
                };
                let (header, text) = (
                    header(row, &seal)?,
                    row.get::<_, Option<String>>("sealed_text")?
                        .map(|text| seal.open(text))
                        .transpose()?,
                );
                let holds = |text: &String| text.to_lowercase().contains(&needle.to_lowercase());
                Ok(text
                    .is_none_or(|text| [&header.title, &header.task, &text].into_iter().any(holds))
                    .then_some(header))
            });
        rows.filter_map(Result::transpose).collect()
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
        let mut query = self
            .connection
            .prepare_cached(&format!("SELECT *, {KEY_CHECK} FROM snapshot WHERE id = ?"))?;
        query
            .query([id])?
            .and_then(|row| snapshot(row, &self.seal_in(row)?))
            .next()
            .transpose()
    }

    fn seal_in(&self, row: &Row<'_>) -> Result<Seal> {
        self.keyring
            .seal_for(row.get::<_, Option<String>>("key_check")?.as_deref())
    }

    /// Starts the retention period again for the snapshots that were stored before `cutoff`.
    pub fn renew_snapshots(&self, cutoff: Timestamp, now: Timestamp) -> Result<()> {
        let sql = "UPDATE snapshot SET stored_at = ? WHERE stored_at < ?";
        self.connection
            .execute(sql, (now.as_millisecond(), cutoff.as_millisecond()))?;
        Ok(())
    }

    pub fn rename_snapshot(&self, id: &str, title: &str) -> Result<()> {
        self.write(|transaction| {
            let sql = format!("SELECT {KEY_CHECK} FROM snapshot WHERE id = ?");
            let seal = transaction
                .query_row(&sql, [id], |row| Ok(self.seal_in(row)))
                .optional()?
                .transpose()?
                .unwrap_or_default();
            Ok(transaction
                .execute(
                    "UPDATE snapshot SET title = ? WHERE id = ?",
                    (seal.close(title), id),
                )
                .map(drop)?)
        })
    }

    /// It is sealed if its notebook is.
    pub(crate) fn insert_snapshot(
        &self,
        transaction: &Transaction<'_>,
        snapshot: &Snapshot,
    ) -> Result<()> {
        let notebook = snapshot
            .header
            .notebook_name
            .clone()
            .map(|name| self.notebook(&Address::Name(name)))
            .transpose()?
            .flatten();
        put(
            transaction,
            snapshot,
            &self
                .keyring
                .seal_for(notebook.and_then(|notebook| notebook.key_check).as_deref())?,
        )
    }
}

fn made_from(connection: &Connection, notebook: &str, seal: &Seal) -> Result<Vec<Snapshot>> {
    let mut query = connection.prepare_cached("SELECT * FROM snapshot WHERE notebook_key = ?")?;
    query
        .query([name_key(notebook)])?
        .and_then(|row| snapshot(row, seal))
        .collect()
}

pub(crate) fn reseal(
    transaction: &Transaction<'_>,
    notebook: &str,
    before: &Seal,
    after: &Seal,
) -> Result<usize> {
    let snapshots = made_from(transaction, notebook, before)?;
    transaction.execute(
        "DELETE FROM snapshot WHERE notebook_key = ?",
        [name_key(notebook)],
    )?;
    snapshots
        .iter()
        .try_for_each(|snapshot| put(transaction, snapshot, after))
        .map(|()| snapshots.len())
}

/// Moves a notebook's snapshots to another, in which its entries now begin at `start`.
pub(crate) fn hand_over(from: &Book<'_>, into: &Book<'_>, start: usize) -> Result<usize> {
    let mut snapshots = made_from(from.connection, &from.notebook.name, &from.seal)?;
    from.connection.execute(
        "DELETE FROM snapshot WHERE notebook_key = ?",
        [name_key(&from.notebook.name)],
    )?;
    for snapshot in &mut snapshots {
        snapshot.header.notebook_name = Some(into.notebook.name.clone());
        for position in snapshot.drawn_from.iter_mut().flatten() {
            *position += start;
        }
        put(into.connection, snapshot, &into.seal)?;
    }
    Ok(snapshots.len())
}

/// Deletes the notebook's snapshots that drew on entries that have just gone.
pub(crate) fn delete_drawn_from(book: &Book<'_>, entries: &[Entry<'_>]) -> Result<usize> {
    let mut deleted = 0;
    for snapshot in made_from(book.connection, &book.notebook.name, &book.seal)? {
        let drew_on_them = match &snapshot.drawn_from {
            Some(positions) => entries
                .iter()
                .any(|entry| positions.contains(&entry.position)),
            None => seems_drawn_from(book, &snapshot, entries)?,
        };
        if drew_on_them {
            deleted += book
                .connection
                .execute("DELETE FROM snapshot WHERE id = ?", [snapshot.header.id])?;
        }
    }
    Ok(deleted)
}

/// Judges a snapshot whose sources are unknown, such as an imported one. It drew on an entry if it holds one of
/// the entry's sentences, or a word that no remaining entry has.
fn seems_drawn_from(book: &Book<'_>, snapshot: &Snapshot, entries: &[Entry<'_>]) -> Result<bool> {
    let snapshot_terms = index_terms([&*snapshot.text, &*snapshot.header.task]);
    for entry in entries
        .iter()
        .filter(|entry| entry.created_at <= snapshot.header.stored_at)
    {
        let message = entry.message();
        let mut sentences = message.text.lines().flat_map(tomc_engine::sentences);
        if sentences.any(|sentence| holds_whole(&snapshot.text, sentence)) {
            return Ok(true);
        }
        let terms = index_terms([&*message.text, message.name.as_deref().unwrap_or_default()]);
        for term in snapshot_terms
            .intersection(&terms)
            .filter(|term| term.len() >= MIN_TELLING_TERM_BYTES)
        {
            if book
                .positions(
                    &Wanted {
                        terms: vec![term],
                        ..Wanted::default()
                    },
                    1,
                )?
                .is_empty()
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Whether `text` holds `sentence`, and not as a part of a longer word.
fn holds_whole(text: &str, sentence: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    sentence.contains(char::is_alphanumeric)
        && text.match_indices(sentence).any(|(at, _)| {
            !text[..at].ends_with(is_in_word)
                && !text[at + sentence.len()..].starts_with(is_in_word)
        })
}

fn put(connection: &Connection, snapshot: &Snapshot, seal: &Seal) -> Result<()> {
    let Snapshot {
        header,
        text,
        drawn_from,
    } = snapshot;
    let sql = format!(
        "INSERT INTO snapshot ({HEADER_COLUMNS}, task, notebook_key, text, is_sealed, drawn_from)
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
        header.notebook_name.as_deref().map(name_key),
        seal.close(text),
        seal.is_on(),
        drawn_from
            .as_ref()
            .map(|positions| serde_json::json!(positions).to_string()),
    ];
    connection.execute(&sql, values)?;
    Ok(())
}

fn snapshot(row: &Row<'_>, seal: &Seal) -> Result<Snapshot> {
    let drawn_from = row
        .get::<_, Option<String>>("drawn_from")?
        .and_then(|json| serde_json::from_str(&json).ok());
    Ok(Snapshot {
        header: header(row, seal)?,
        text: seal.open(row.get("text")?)?,
        drawn_from,
    })
}

fn header(row: &Row<'_>, seal: &Seal) -> Result<SnapshotHeader> {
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
