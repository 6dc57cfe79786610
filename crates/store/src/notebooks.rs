//! Notebooks, and the transaction within which one is read or changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::seal::Seal;
use crate::{Error, Marks, Result, Store, checkouts, name_key, time_at};

/// An entry's id is its notebook's, and then this many bits of its position.
const POSITION_BITS: u32 = 32;
pub const MAX_POSITION: usize = (1 << POSITION_BITS) - 1;
/// Two folders' names, a slash and a number must fit within a notebook's name.
const MAX_FOLDER_NAME_CHARS: usize = 55;
const SELECT: &str = "SELECT *,
    (SELECT place FROM checkout WHERE notebook_id = notebook.id AND place NOTNULL ORDER BY id DESC) AS project
    FROM notebook";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Address {
    Name(String),
    /// A checkout that has no notebook yet, and the folder after which a new one is named.
    Project {
        marks: Marks,
        folder: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notebook {
    pub id: i64,
    /// As it was first written.
    pub name: String,
    /// The place of the checkout that was linked to it last.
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
        let moment = self
            .connection
            .unchecked_transaction()
            .map_err(Error::from)?;
        let seen = self
            .notebook(address)?
            .map(|notebook| self.book(notebook))
            .transpose()?
            .map(|book| look(&book));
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
        self.notebook(address)?
            .map(|notebook| self.book(notebook))
            .transpose()?;
        let transaction = self.begin_write()?;
        let Some(mut book) = self.book_at(address, create.then_some(now))? else {
            return Ok(None);
        };
        let outcome = change(&mut book).and_then(|outcome| {
            book.save(now)?;
            transaction.commit().map_err(Error::from)?;
            Ok(outcome)
        });
        outcome
            .inspect_err(|_| self.memory_indexes.borrow_mut().clear())
            .map(Some)
    }

    pub(crate) fn book_at(
        &self,
        address: &Address,
        create_at: Option<Timestamp>,
    ) -> Result<Option<Book<'_>>> {
        let notebook = match (self.notebook(address)?, create_at) {
            (None, Some(now)) => Some(create(&self.connection, address, now)?),
            (found, _) => found,
        };
        notebook.map(|notebook| self.book(notebook)).transpose()
    }

    pub(crate) fn book(&self, notebook: Notebook) -> Result<Book<'_>> {
        let seal = self.keyring.seal_for(notebook.key_check.as_deref())?;
        Ok(Book {
            notebook,
            connection: &self.connection,
            seal,
            memory_indexes: &self.memory_indexes,
        })
    }
}

impl Book<'_> {
    pub(crate) fn save(&mut self, now: Timestamp) -> Result<()> {
        let Notebook {
            id,
            next_position,
            entries,
            bytes,
            key_check,
            revision,
            ..
        } = &mut self.notebook;
        if let Some((_, indexed)) = self
            .memory_indexes
            .borrow_mut()
            .get_mut(id)
            .filter(|(_, indexed)| indexed == revision)
        {
            *indexed += 1;
        }
        *revision += 1;
        let mut update = self.connection.prepare_cached(
            "UPDATE notebook SET revision = ?, updated_at = ?, next_position = ?, entries = ?, bytes = ?, key_check = ? WHERE id = ?",
        )?;
        Ok(update
            .execute(params![
                *revision,
                now.as_millisecond(),
                *next_position,
                *entries,
                *bytes,
                *key_check,
                *id
            ])
            .map(drop)?)
    }
}

pub(crate) fn all(connection: &Connection) -> Result<Vec<Notebook>> {
    let mut query =
        connection.prepare_cached(&format!("{SELECT} ORDER BY updated_at DESC, id DESC"))?;
    Ok(query
        .query_map([], notebook)?
        .collect::<rusqlite::Result<_>>()?)
}

pub(crate) fn find(connection: &Connection, address: &Address) -> Result<Option<Notebook>> {
    let found = match address {
        Address::Name(name) => connection
            .prepare_cached(&format!("{SELECT} WHERE name_key = ?"))?
            .query_row([name_key(name)], notebook),
        Address::Project { marks, .. } => {
            let sql = format!(
                "{SELECT} WHERE id = (SELECT notebook_id FROM checkout WHERE place = ? AND stamp IS ?)"
            );
            connection
                .prepare_cached(&sql)?
                .query_row((&marks.place, &marks.stamp), notebook)
        }
    };
    Ok(found.optional()?)
}

fn create(connection: &Connection, address: &Address, now: Timestamp) -> Result<Notebook> {
    let name = match address {
        Address::Name(name) => name.clone(),
        Address::Project { folder, .. } => free_name_for(connection, Path::new(folder))?,
    };
    connection.execute(
        "INSERT INTO notebook (name, name_key, created_at, updated_at) VALUES (?1, ?2, ?3, ?3)",
        params![name, name_key(&name), now.as_millisecond()],
    )?;
    if let Address::Project { marks, .. } = address {
        checkouts::link(connection, connection.last_insert_rowid(), marks, now)?;
    }
    find(connection, &Address::Name(name))?.ok_or(Error::Damaged)
}

/// The name that a project's notebook has, unless another notebook has taken it.
pub fn name_for_folder(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.trim()
        .chars()
        .filter(|c| !c.is_control())
        .take(MAX_FOLDER_NAME_CHARS)
        .collect()
}

/// The folder's name; where that is taken, with its parent's before it, and then with a number.
fn free_name_for(connection: &Connection, folder: &Path) -> Result<String> {
    let own = name_for_folder(folder);
    let longer = format!(
        "{}/{own}",
        name_for_folder(folder.parent().unwrap_or(Path::new("")))
    );
    let numbered = (2..).map(|number| format!("{longer} {number}"));
    for name in [own, longer.clone()].into_iter().chain(numbered) {
        if find(connection, &Address::Name(name.clone()))?.is_none() {
            return Ok(name);
        }
    }
    Err(Error::Damaged)
}

fn notebook(row: &Row<'_>) -> rusqlite::Result<Notebook> {
    Ok(Notebook {
        id: row.get("id")?,
        name: row.get("name")?,
        project: row.get("project")?,
        folder: row.get("folder")?,
        folder_stamp: row
            .get::<_, Option<i64>>("folder_stamp")?
            .map(i64::cast_unsigned),
        revision: row.get("revision")?,
        next_position: row.get("next_position")?,
        entries: row.get("entries")?,
        bytes: row.get("bytes")?,
        created_at: time_at(row, "created_at")?,
        updated_at: time_at(row, "updated_at")?,
        key_check: row.get("key_check")?,
    })
}
