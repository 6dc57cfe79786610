//! Notebooks: finding one, making one, and the ids of its entries.

pub(crate) mod book;
pub(crate) mod checkouts;
mod dismissals;
pub(crate) mod entries;
pub(crate) mod entry;
mod merging;
mod privacy;
pub(crate) mod queries;
pub(crate) mod search_index;
pub(crate) mod shares;
pub(crate) mod summaries;
pub(crate) mod terms;
pub(crate) mod vectors;
pub(crate) mod writes;

use std::cmp::Reverse;
use std::path::Path;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::{Error, Marks, Result, Store, name_key, time_at};

/// An entry's id is its notebook's, followed by this many bits of its position.
const POSITION_BITS: u32 = 32;
/// Every entry's position is below this.
pub const MAX_POSITION: usize = (1 << POSITION_BITS) - 1;
/// The notebook of this name holds what is true in every project.
pub const PERSONAL: &str = "personal";
/// Two folders' names, a slash and a number must fit within a notebook's name.
const MAX_FOLDER_NAME_CHARS: usize = 55;
/// `read_notebook` takes these columns by their numbers, which is far quicker than by their names.
const SELECT_NOTEBOOKS: &str = "SELECT id, name, folder, folder_stamp, base, is_offered_everywhere,
    revision, next_position, entries, bytes, created_at, updated_at, key_check,
    (SELECT place FROM checkout WHERE notebook_id = notebook.id AND place NOTNULL ORDER BY id DESC),
    (SELECT folder FROM share WHERE notebook_id = notebook.id)
    FROM notebook";

/// How a caller says which notebook it means.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Address {
    Name(String),
    /// A checkout that has no notebook yet, and the folder after which a new one is named.
    Project {
        marks: Marks,
        folder: String,
    },
}

/// What is known of a notebook without reading its entries.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notebook {
    pub id: i64,
    /// The name as it was first written.
    pub name: String,
    /// The place of the checkout that was linked to it last.
    pub project: Option<String>,
    /// The folder of a vault. Other notebooks have none.
    pub folder: Option<String>,
    /// The stamp of a vault's files, once they are all indexed.
    pub folder_stamp: Option<u64>,
    /// The folder within a vault that TOMC writes to, if the user has chosen one.
    pub base: Option<String>,
    /// The folder that the notebook is kept in step with.
    pub shared_folder: Option<String>,
    /// Its owner has agreed to that, which counts only while its name is [`PERSONAL`].
    pub is_offered_everywhere: bool,
    /// A number that is different after every change.
    pub revision: i64,
    /// The position that the next entry gets. Deleted entries leave gaps below it.
    pub next_position: usize,
    pub entries: usize,
    /// The length of all its entries' text.
    pub bytes: usize,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// An empty text, sealed with the notebook's key, by which a wrong key is noticed.
    pub(crate) key_check: Option<String>,
}

impl Notebook {
    /// Whether the notebook is encrypted.
    pub fn is_sealed(&self) -> bool {
        self.key_check.is_some()
    }

    pub fn is_vault(&self) -> bool {
        self.folder.is_some()
    }

    pub(crate) fn id_of(&self, position: usize) -> i64 {
        entry_id(self.id, position)
    }

    pub(crate) fn id_bounds(&self) -> (i64, i64) {
        id_bounds(self.id)
    }
}

fn entry_id(notebook_id: i64, position: usize) -> i64 {
    notebook_id << POSITION_BITS | position.min(MAX_POSITION) as i64
}

pub(crate) fn position_of(entry_id: i64) -> usize {
    entry_id as usize & MAX_POSITION
}

/// The lowest and the highest id that an entry of a notebook can have, for `BETWEEN ? AND ?`.
pub(crate) fn id_bounds(notebook_id: i64) -> (i64, i64) {
    (
        entry_id(notebook_id, 0),
        entry_id(notebook_id, MAX_POSITION),
    )
}

impl Store {
    /// Every notebook, the most recently written first.
    pub fn notebooks(&self) -> Result<Vec<Notebook>> {
        let mut notebooks: Vec<Notebook> = all(&self.connection)?
            .into_iter()
            .map(|notebook| self.with_index_state(notebook))
            .collect();
        notebooks.sort_by_key(|notebook| Reverse((notebook.updated_at, notebook.id)));
        Ok(notebooks)
    }

    /// How many notebooks there are. Unlike a list of them, this never opens the index file.
    pub fn notebook_count(&self) -> Result<usize> {
        let sql = "SELECT count(*) FROM notebook";
        Ok(self.connection.query_row(sql, [], |row| row.get(0))?)
    }

    /// The notebook at an address, if there is one.
    pub fn notebook(&self, address: &Address) -> Result<Option<Notebook>> {
        let found = find(&self.connection, address)?;
        Ok(found.map(|notebook| self.with_index_state(notebook)))
    }

    pub fn offer_everywhere(&self, notebook_id: i64, is_on: bool) -> Result<()> {
        let sql = "UPDATE notebook SET is_offered_everywhere = ? WHERE id = ?";
        self.write_one(sql, (is_on, notebook_id))
    }

    /// Names the folder within a vault that TOMC writes to.
    pub fn set_base(&self, vault_id: i64, base: &str) -> Result<()> {
        self.write_one(
            "UPDATE notebook SET base = ? WHERE id = ?",
            (base, vault_id),
        )
    }

    /// How many entries all notebooks have together.
    pub(crate) fn entry_total(&self) -> Result<usize> {
        let notebooks = self.notebooks()?;
        Ok(notebooks.iter().map(|notebook| notebook.entries).sum())
    }
}

/// Every notebook as the main file has it, which for a vault is without its counts.
pub(crate) fn all(main: &Connection) -> Result<Vec<Notebook>> {
    let mut query = main.prepare_cached(SELECT_NOTEBOOKS)?;
    let rows = query.query_map([], read_notebook)?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// The vaults that are registered in the main file.
pub(crate) fn vaults(main: &Connection) -> Result<Vec<Notebook>> {
    let mut notebooks = all(main)?;
    notebooks.retain(Notebook::is_vault);
    Ok(notebooks)
}

/// The key of the notebook that a name means. Case counts only for a twin, which is a notebook of
/// the Python TOMC whose name differs from another's by case alone.
pub(crate) fn key_of(main: &Connection, name: &str) -> Result<String> {
    let twin_key = twin_key(name);
    let has_twin = main
        .prepare_cached("SELECT 1 FROM notebook WHERE name_key = ?")?
        .exists([&twin_key])?;
    Ok(if has_twin { twin_key } else { name_key(name) })
}

/// No other key has a capital, so this one cannot clash.
fn twin_key(name: &str) -> String {
    format!("TWIN {}", name.trim())
}

/// Makes a notebook that only this very spelling of its name reaches.
pub(crate) fn create_twin(main: &Connection, name: &str, now: Timestamp) -> Result<()> {
    insert(main, name, &twin_key(name), now)
}

fn insert(main: &Connection, name: &str, key: &str, now: Timestamp) -> Result<()> {
    main.execute(
        "INSERT INTO notebook (name, name_key, created_at, updated_at) VALUES (?1, ?2, ?3, ?3)",
        params![name, key, now.as_millisecond()],
    )?;
    Ok(())
}

/// One notebook as the main file has it, which for a vault is without its counts.
pub(crate) fn find(main: &Connection, address: &Address) -> Result<Option<Notebook>> {
    let found = match address {
        Address::Name(name) => main
            .prepare_cached(&format!("{SELECT_NOTEBOOKS} WHERE name_key = ?"))?
            .query_row([key_of(main, name)?], read_notebook),
        Address::Project { marks, .. } => main
            .prepare_cached(&format!(
                "{SELECT_NOTEBOOKS}
                 WHERE id = (SELECT notebook_id FROM checkout WHERE place = ? AND stamp IS ?)"
            ))?
            .query_row((&marks.place, &marks.stamp), read_notebook),
    };
    Ok(found.optional()?)
}

pub(crate) fn find_or_create(
    main: &Connection,
    address: &Address,
    now: Timestamp,
) -> Result<Notebook> {
    if let Some(notebook) = find(main, address)? {
        return Ok(notebook);
    }
    let name = match address {
        Address::Name(name) => name.clone(),
        Address::Project { folder, .. } => free_name_for(main, Path::new(folder))?,
    };
    insert(main, &name, &name_key(&name), now)?;
    if let Address::Project { marks, .. } = address {
        checkouts::link(main, main.last_insert_rowid(), marks, now)?;
    }
    find(main, &Address::Name(name))?.ok_or(Error::Damaged)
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

/// The first name that no notebook has of `app`, `work/app`, `work/app 2` and so on.
fn free_name_for(main: &Connection, folder: &Path) -> Result<String> {
    let is_free =
        |name: &str| find(main, &Address::Name(name.to_owned())).map(|found| found.is_none());
    let own_name = name_for_folder(folder);
    if name_key(&own_name) != PERSONAL && is_free(&own_name)? {
        return Ok(own_name);
    }
    let parent_name = name_for_folder(folder.parent().unwrap_or(Path::new("")));
    let mut name = format!("{parent_name}/{own_name}");
    let mut number = 1;
    while !is_free(&name)? {
        number += 1;
        name = format!("{parent_name}/{own_name} {number}");
    }
    Ok(name)
}

fn read_notebook(row: &Row<'_>) -> rusqlite::Result<Notebook> {
    let folder_stamp: Option<i64> = row.get(3)?;
    Ok(Notebook {
        id: row.get(0)?,
        name: row.get(1)?,
        project: row.get(13)?,
        folder: row.get(2)?,
        folder_stamp: folder_stamp.map(i64::cast_unsigned),
        base: row.get(4)?,
        shared_folder: row.get(14)?,
        is_offered_everywhere: row.get(5)?,
        revision: row.get(6)?,
        next_position: row.get(7)?,
        entries: row.get(8)?,
        bytes: row.get(9)?,
        created_at: time_at(row, 10)?,
        updated_at: time_at(row, 11)?,
        key_check: row.get(12)?,
    })
}
