//! Reads and changes a vault, whose registration is in the main file and whose sections are here.

use rusqlite::{Connection, OptionalExtension, Row};

use crate::database::connection;
use crate::deleting::scrub;
use crate::encryption::seal::Seal;
use crate::notebooks::book::Home;
use crate::notebooks::entries::delete_entries;
use crate::{
    Address, CallerError, Error, Notebook, NotebookHandle, Result, Store, notebooks, time_at,
};

/// Matches the row of a vault, and not that of another database's vault with the same id.
const SAME_VAULT: &str = "id = ?1 AND created_at = ?2 AND folder IS ?3";

fn identity(vault: &Notebook) -> (i64, i64, Option<&str>) {
    (
        vault.id,
        vault.created_at.as_millisecond(),
        vault.folder.as_deref(),
    )
}

impl Store {
    /// Fills in how far a vault is indexed. Any other notebook is returned as it is, at no cost.
    pub(crate) fn with_index_state(&self, notebook: Notebook) -> Notebook {
        if !notebook.is_vault() {
            return notebook;
        }
        let indexed = self
            .index_file
            .read_if_usable(|index| as_indexed(index, &notebook));
        indexed.flatten().unwrap_or_else(|| as_unindexed(notebook))
    }

    /// Looks at a vault as it is indexed at one moment.
    pub(crate) fn read_vault<T, E: CallerError>(
        &self,
        vault: Notebook,
        look: impl FnOnce(&NotebookHandle<'_>) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        self.use_index(|index| {
            if holds_impostor(index, &vault)? {
                connection::write(index, |transaction| evict_impostor(transaction, &vault))?;
            }
            let _moment = index.unchecked_transaction().map_err(Error::from)?;
            let vault = as_indexed(index, &vault)?.unwrap_or_else(|| as_unindexed(vault));
            look(&self.vault_book(index, vault))
        })
    }

    /// Changes a vault under the index file's write lock alone. Gives nothing if the vault is gone.
    pub(crate) fn change_vault<T, E: CallerError>(
        &self,
        address: &Address,
        change: impl FnOnce(&mut NotebookHandle<'_>) -> std::result::Result<T, E>,
    ) -> std::result::Result<Option<T>, E> {
        self.use_index(|index| {
            let transaction = connection::begin_write(index)?;
            // The vault is looked up under the lock. If it is removed after this, the removal must
            // wait for the lock, and so it deletes what is written here too.
            let registered = notebooks::find(&self.connection, address)?;
            let Some(vault) = registered.filter(Notebook::is_vault) else {
                return Ok(None);
            };
            let mut book = self.vault_book(index, add_if_missing(index, &vault)?);
            let outcome = change(&mut book)?;
            transaction.commit().map_err(Error::from)?;
            // Outdated summaries are already hidden. If this fails, the daily scrub deletes them.
            _ = self.drop_outdated_summaries(index, &vault);
            Ok(Some(outcome))
        })
    }

    pub(super) fn vault_book<'a>(
        &'a self,
        index: &'a Connection,
        vault: Notebook,
    ) -> NotebookHandle<'a> {
        NotebookHandle {
            notebook: vault,
            store: self,
            home: Home::IndexFile,
            connection: index,
            seal: Seal::default(),
        }
    }

    /// Runs `work` on the index file. If it meets damage there, the file is deleted to be rebuilt.
    pub(super) fn use_index<T, E: CallerError>(
        &self,
        work: impl FnOnce(&Connection) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let index = self.index_file.connect_or_create()?;
        let outcome = work(&index);
        drop(index);
        let cause = outcome.as_ref().err().and_then(CallerError::store_error);
        if matches!(cause, Some(Error::Damaged)) {
            // The work has read the main file too, and the damage may be there.
            connection::check_whole(&self.connection)?;
            self.index_file.discard()?;
            return Err(Error::IndexLost.into());
        }
        outcome
    }
}

/// The vault with its counts from the index file, if that file has it.
pub(crate) fn as_indexed(index: &Connection, vault: &Notebook) -> Result<Option<Notebook>> {
    let read = |row: &Row<'_>| {
        let folder_stamp: Option<i64> = row.get("folder_stamp")?;
        Ok(Notebook {
            folder_stamp: folder_stamp.map(i64::cast_unsigned),
            // A change to either file is a change to the vault.
            revision: vault.revision + row.get::<_, i64>("revision")?,
            updated_at: time_at(row, "updated_at")?,
            next_position: row.get("next_position")?,
            entries: row.get("entries")?,
            bytes: row.get("bytes")?,
            ..vault.clone()
        })
    };
    let mut query = index.prepare_cached(&format!("SELECT * FROM vault WHERE {SAME_VAULT}"))?;
    Ok(query.query_row(identity(vault), read).optional()?)
}

fn as_unindexed(vault: Notebook) -> Notebook {
    Notebook {
        folder_stamp: None,
        next_position: 0,
        entries: 0,
        bytes: 0,
        ..vault
    }
}

/// Gives the vault an empty row if it has none, and returns it as it is indexed.
pub(super) fn add_if_missing(index: &Connection, vault: &Notebook) -> Result<Notebook> {
    evict_impostor(index, vault)?;
    // The revision starts at a random number, so that no cache mistakes a rebuilt vault for the
    // old.
    let mut insert = index.prepare_cached(
        "INSERT OR IGNORE INTO vault VALUES (?1, ?2, ?3, NULL, abs(random() >> 16), ?2, 0, 0, 0)",
    )?;
    insert.execute(identity(vault))?;
    as_indexed(index, vault)?.ok_or(Error::Damaged)
}

/// Whether another vault has this one's id here, as can happen after a restore.
fn holds_impostor(index: &Connection, vault: &Notebook) -> Result<bool> {
    let sql = format!("SELECT 1 FROM vault WHERE id = ?1 AND NOT ({SAME_VAULT})");
    Ok(index.prepare_cached(&sql)?.exists(identity(vault))?)
}

pub(super) fn evict_impostor(index: &Connection, vault: &Notebook) -> Result<()> {
    if holds_impostor(index, vault)? {
        delete(index, vault.id)?;
    }
    Ok(())
}

/// Deletes all that the index file has of a vault.
pub(super) fn delete(index: &Connection, vault_id: i64) -> Result<()> {
    delete_entries(index, vault_id)?;
    index.execute("DELETE FROM vault WHERE id = ?", [vault_id])?;
    scrub::count_purge(index)
}
