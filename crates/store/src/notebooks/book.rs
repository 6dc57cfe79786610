//! An open notebook, and the transaction within which it is read or changed.

use jiff::Timestamp;
use rusqlite::{Connection, params};

use crate::database::connection;
use crate::encryption::seal::Seal;
use crate::{Address, CallerError, Error, Notebook, Result, Store, notebooks};

/// An open notebook. All the entries that are read through it are from one moment.
pub struct NotebookHandle<'a> {
    pub notebook: Notebook,
    pub(crate) store: &'a Store,
    pub(crate) home: Home,
    /// The connection to the file that `home` names.
    pub(crate) connection: &'a Connection,
    pub(crate) seal: Seal,
}

/// The file that holds a notebook's entries, with their terms, pages and vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    MainFile,
    IndexFile,
}

impl Store {
    /// Looks at a notebook. Gives nothing if there is no such notebook.
    pub fn read<T, E: CallerError>(
        &self,
        address: &Address,
        look: impl FnOnce(&NotebookHandle<'_>) -> std::result::Result<T, E>,
    ) -> std::result::Result<Option<T>, E> {
        let moment = self
            .connection
            .unchecked_transaction()
            .map_err(Error::from)?;
        let Some(notebook) = notebooks::find(&moment, address)? else {
            return Ok(None);
        };
        let seen = if notebook.is_vault() {
            self.read_vault(notebook, look)
        } else {
            look(&self.book(notebook)?)
        };
        // Committing keeps a search index that was built in memory meanwhile.
        moment.commit().map_err(Error::from)?;
        seen.map(Some)
    }

    /// Changes a notebook whole or not at all. A missing one is made if `create` is true, and
    /// otherwise this gives nothing.
    pub fn change<T, E: CallerError>(
        &self,
        address: &Address,
        create: bool,
        now: Timestamp,
        change: impl FnOnce(&mut NotebookHandle<'_>) -> std::result::Result<T, E>,
    ) -> std::result::Result<Option<T>, E> {
        let change_and_save = |book: &mut NotebookHandle<'_>| {
            let outcome = change(book)?;
            book.save(now)?;
            Ok(outcome)
        };
        // Opening the notebook may make the keychain ask the user, so it is done before the lock.
        if let Some(book) = self.book_at(address)?
            && book.notebook.is_vault()
        {
            return self.change_vault(address, change_and_save);
        }

        let transaction = connection::begin_write(&self.connection)?;
        let found = if create {
            Some(notebooks::find_or_create(&transaction, address, now)?)
        } else {
            notebooks::find(&transaction, address)?
        };
        let Some(notebook) = found else {
            return Ok(None);
        };
        if notebook.is_vault() {
            // Another process has made it a vault while this one waited for the lock.
            drop(transaction);
            return self.change_vault(address, change_and_save);
        }
        let outcome = change_and_save(&mut self.book(notebook)?).and_then(|outcome| {
            transaction.commit().map_err(Error::from)?;
            Ok(Some(outcome))
        });
        if outcome.is_err() {
            self.memory_indexes.mark_all_outdated();
        }
        outcome
    }

    /// Opens what the main file has of the notebook at an address, within the caller's transaction.
    pub(crate) fn book_at(&self, address: &Address) -> Result<Option<NotebookHandle<'_>>> {
        match notebooks::find(&self.connection, address)? {
            Some(notebook) => Ok(Some(self.book(notebook)?)),
            None => Ok(None),
        }
    }

    /// Opens what the main file has of a notebook. A sealed one needs its key.
    pub(crate) fn book(&self, notebook: Notebook) -> Result<NotebookHandle<'_>> {
        Ok(NotebookHandle {
            seal: self.keyring.seal_for(notebook.key_check.as_deref())?,
            notebook,
            store: self,
            home: Home::MainFile,
            connection: &self.connection,
        })
    }
}

impl NotebookHandle<'_> {
    /// The main file, which holds even a vault's summaries, dismissals and snapshots.
    pub(crate) fn main(&self) -> &Connection {
        &self.store.connection
    }

    /// Stores the notebook's counts after a change, and raises its revision.
    pub(crate) fn save(&mut self, now: Timestamp) -> Result<()> {
        if self.home == Home::IndexFile {
            return save_vault(self.connection, &self.notebook, now);
        }
        let notebook = &mut self.notebook;
        self.store.memory_indexes.follow_next_revision(notebook);
        notebook.revision += 1;
        let mut update = self.connection.prepare_cached(
            "UPDATE notebook SET revision = ?, updated_at = ?, next_position = ?, entries = ?,
                 bytes = ?, key_check = ?
             WHERE id = ?",
        )?;
        update.execute(params![
            notebook.revision,
            now.as_millisecond(),
            notebook.next_position,
            notebook.entries,
            notebook.bytes,
            notebook.key_check,
            notebook.id,
        ])?;
        Ok(())
    }
}

/// Stores a vault's counts after a change.
pub(crate) fn save_vault(index: &Connection, vault: &Notebook, now: Timestamp) -> Result<()> {
    let mut update = index.prepare_cached(
        "UPDATE vault SET revision = revision + 1, updated_at = ?, folder_stamp = ?,
             next_position = ?, entries = ?, bytes = ?
         WHERE id = ?",
    )?;
    update.execute(params![
        now.as_millisecond(),
        vault.folder_stamp.map(u64::cast_signed),
        vault.next_position,
        vault.entries,
        vault.bytes,
        vault.id,
    ])?;
    Ok(())
}
