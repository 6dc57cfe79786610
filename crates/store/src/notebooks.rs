//! Notebooks, and the transaction within which one is read or changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::seal::Seal;
use crate::{Error, Result, Store, name_key, time_at};

/// An entry's id is its notebook's, and then this many bits of its position.
const POSITION_BITS: u32 = 32;
pub const MAX_POSITION: usize = (1 << POSITION_BITS) - 1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Address {
    Name(String),
    /// A repository, by its Git folder, and the folder after which its notebook is named.
    Project {
        id: String,
        folder: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notebook {
    pub id: i64,
    /// As it was first written.
    pub name: String,
    pub project: Option<String>,
    /// These two are a vault's.
    pub folder: Option<String>,
    pub folder_stamp: Option<u64>,
    /// Rises with every change.
    pub revision: i64,
    /// Deleted entries leave gaps below it.
    pub next_position: usize,
    pub entries: usize,
    pub bytes: usize,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub(crate) key_check: Option<String>,
}

impl Notebook {
    pub fn is_sealed(&self) -> bool {
        self.key_check.is_some()
    }

    pub(crate) fn id_of(&self, position: usize) -> i64 {
        self.id << POSITION_BITS | position.min(MAX_POSITION) as i64
    }

    pub(crate) fn ids(&self) -> RangeInclusive<i64> {
        self.id_of(0)..=self.id_of(MAX_POSITION)
    }
}

pub(crate) fn position_of(id: i64) -> usize {
    id as usize & MAX_POSITION
}

/// For each sealed notebook that has an index in memory: the purges and the revision that it is up to.
pub(crate) type MemoryIndexes = RefCell<HashMap<i64, (i64, i64)>>;

/// An open notebook. Everything that is read through it is from one moment.
pub struct Book<'a> {
    pub notebook: Notebook,
    pub(crate) connection: &'a Connection,
    pub(crate) seal: Seal,
    pub(crate) memory_indexes: &'a MemoryIndexes,
}

impl Store {
    /// Every notebook, the most recently written first.
    pub fn notebooks(&self) -> Result<Vec<Notebook>> {
        all(&self.connection)
    }

    pub fn notebook(&self, address: &Address) -> Result<Option<Notebook>> {
        find(&self.connection, address)
    }

    /// Gives nothing if there is no such notebook.
    pub fn read<T, E: From<Error>>(
        &self,
        address: &Address,
        look: impl FnOnce(&Book<'_>) -> std::result::Result<T, E>,
    ) -> std::result::Result<Option<T>, E> {
        let moment = self.connection.unchecked_transaction().map_err(Error::from)?;
        let seen = self.notebook(address)?.map(|notebook| self.book(notebook)).transpose()?.map(|book| look(&book));
        // It keeps an index that was built in memory.
        moment.commit().map_err(Error::from)?;
        seen.transpose()
    }

    /// Changes a notebook whole or not at all. With `create`, a missing one is made; without, it gives nothing.
    pub fn change<T, E: From<Error>>(
        &self,
        address: &Address,
        create: bool,
        now: Timestamp,
        change: impl FnOnce(&mut Book<'_>) -> std::result::Result<T, E>,
    ) -> std::result::Result<Option<T>, E> {
        // The keychain may ask the user something, and nobody should wait for the lock meanwhile.
        self.notebook(address)?.map(|notebook| self.book(notebook)).transpose()?;
        let transaction = self.begin_write()?;
        let Some(mut book) = self.book_at(address, create.then_some(now))? else { return Ok(None) };
        let outcome = change(&mut book).and_then(|outcome| {
            book.save(now)?;
            transaction.commit().map_err(Error::from)?;
            Ok(outcome)
        });
        outcome.inspect_err(|_| self.memory_indexes.borrow_mut().clear()).map(Some)
    }

    pub(crate) fn book_at(&self, address: &Address, create_at: Option<Timestamp>) -> Result<Option<Book<'_>>> {
        let notebook = match (self.notebook(address)?, create_at) {
            (None, Some(now)) => Some(create(&self.connection, address, now)?),
            (found, _) => found,
        };
        notebook.map(|notebook| self.book(notebook)).transpose()
    }

    pub(crate) fn book(&self, notebook: Notebook) -> Result<Book<'_>> {
        let seal = self.keyring.seal_for(notebook.key_check.as_deref())?;
        Ok(Book { notebook, connection: &self.connection, seal, memory_indexes: &self.memory_indexes })
    }
}

impl Book<'_> {
    /// Whether the last write to the notebook had this hash, and came at or after `since`.
    pub fn last_wrote(&self, hash: &str, since: Timestamp) -> Result<bool> {
        let sql = "SELECT last_write_hash IS ? AND updated_at >= ? FROM notebook WHERE id = ?";
        let values = params![self.write_hash(hash), since.as_millisecond(), self.notebook.id];
        Ok(self.connection.prepare_cached(sql)?.query_row(values, |row| row.get(0))?)
    }

    /// It lasts until the next change to an entry.
    pub fn mark_write(&self, hash: Option<&str>) -> Result<()> {
        let mut update = self.connection.prepare_cached("UPDATE notebook SET last_write_hash = ? WHERE id = ?")?;
        Ok(update.execute((hash.map(|hash| self.write_hash(hash)), self.notebook.id)).map(drop)?)
    }

    fn write_hash(&self, hash: &str) -> String {
        self.seal.hash(self.notebook.id, hash).to_string()
    }

    pub(crate) fn save(&mut self, now: Timestamp) -> Result<()> {
        let Notebook { id, next_position, entries, bytes, key_check, revision, .. } = &mut self.notebook;
        if let Some((_, indexed)) =
            self.memory_indexes.borrow_mut().get_mut(id).filter(|(_, indexed)| indexed == revision)
        {
            *indexed += 1;
        }
        *revision += 1;
        let mut update = self.connection.prepare_cached(
            "UPDATE notebook SET revision = ?, updated_at = ?, next_position = ?, entries = ?, bytes = ?, key_check = ? WHERE id = ?",
        )?;
        Ok(update
            .execute(params![*revision, now.as_millisecond(), *next_position, *entries, *bytes, *key_check, *id])
            .map(drop)?)
    }
}

pub(crate) fn all(connection: &Connection) -> Result<Vec<Notebook>> {
    let mut query = connection.prepare_cached("SELECT * FROM notebook ORDER BY updated_at DESC, id DESC")?;
    Ok(query.query_map([], notebook)?.collect::<rusqlite::Result<_>>()?)
}

pub(crate) fn find(connection: &Connection, address: &Address) -> Result<Option<Notebook>> {
    let (sql, value) = match address {
        Address::Name(name) => ("SELECT * FROM notebook WHERE name_key = ?", name_key(name)),
        Address::Project { id, .. } => ("SELECT * FROM notebook WHERE project = ?", id.clone()),
    };
    Ok(connection.prepare_cached(sql)?.query_row([value], notebook).optional()?)
}

/// A project's notebook is named after its folder, with the parent's name or a number where that is taken.
fn create(connection: &Connection, address: &Address, now: Timestamp) -> Result<Notebook> {
    let (names, project): (Box<dyn Iterator<Item = String>>, _) = match address {
        Address::Name(name) => (Box::new([name.clone()].into_iter()), None),
        Address::Project { id, folder } => {
            let part = |up: usize| -> String {
                let name = Path::new(folder).ancestors().nth(up).and_then(Path::file_name).unwrap_or_default();
                name.to_string_lossy().trim().chars().filter(|c| !c.is_control()).take(55).collect()
            };
            let (own, longer) = (part(0), format!("{}/{}", part(1), part(0)));
            (
                Box::new(
                    [own, longer.clone()].into_iter().chain((2..).map(move |number| format!("{longer} {number}"))),
                ),
                Some(id),
            )
        }
    };
    let sql = "INSERT INTO notebook (name, name_key, project, created_at, updated_at) VALUES (?1, ?2, ?3, ?4, ?4)
        ON CONFLICT (name_key) DO NOTHING RETURNING *";
    let insert = |name: String| {
        connection
            .query_row(sql, params![name, name_key(&name), project, now.as_millisecond()], notebook)
            .optional()
            .transpose()
    };
    Ok(names.filter_map(insert).next().ok_or(Error::Damaged)??)
}

fn notebook(row: &Row<'_>) -> rusqlite::Result<Notebook> {
    Ok(Notebook {
        id: row.get("id")?,
        name: row.get("name")?,
        project: row.get("project")?,
        folder: row.get("folder")?,
        folder_stamp: row.get::<_, Option<i64>>("folder_stamp")?.map(i64::cast_unsigned),
        revision: row.get("revision")?,
        next_position: row.get("next_position")?,
        entries: row.get("entries")?,
        bytes: row.get("bytes")?,
        created_at: time_at(row, "created_at")?,
        updated_at: time_at(row, "updated_at")?,
        key_check: row.get("key_check")?,
    })
}
