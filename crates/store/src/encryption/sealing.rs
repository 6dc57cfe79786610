//! Turns a notebook's encryption on or off, with everything that was made from it.

use jiff::Timestamp;

use crate::encryption::seal::Seal;
use crate::notebooks::shares;
use crate::{
    Address, Error, Key, Notebook, NotebookHandle, Purged, Result, Store, python, snapshots,
};

impl Notebook {
    /// Whether the notebook is sealed, and with this key.
    pub fn opens_with(&self, key: Key) -> bool {
        let check = self.key_check.clone();
        check.is_some_and(|check| Seal::with(key).open(check).is_ok())
    }
}

impl Store {
    /// The key that a sealed notebook is known to open with.
    pub fn key_of(&self, notebook_id: i64) -> Result<Key> {
        let sql = "SELECT key_check FROM notebook WHERE id = ?";
        let key_check: Option<String> = self
            .connection
            .query_row(sql, [notebook_id], |row| row.get(0))?;
        self.keyring
            .seal_for(key_check.as_deref())?
            .key()
            .ok_or(Error::Replaced)
    }

    /// Seals the notebook with `key`, or with none unseals it. The result counts no notebook if
    /// there was nothing to do.
    pub fn set_seal(&self, address: &Address, key: Option<Key>, now: Timestamp) -> Result<Purged> {
        let Some(notebook) = self.notebook(address)? else {
            return Ok(Purged::default());
        };
        if notebook.is_sealed() == key.is_some() {
            return Ok(Purged::default());
        }
        // Opening the notebook may make the keychain ask the user, so it is done before the lock.
        self.book(notebook)?;
        self.purge(|_| match self.book_at(address)? {
            Some(mut book) => {
                python::take_over_notebook(&mut book, now)?;
                change_seal(&mut book, key.map(Seal::with).unwrap_or_default())
            }
            None => Ok(Purged::default()),
        })
    }
}

/// Writes a notebook's entries, summaries and snapshots again under `new_seal`.
fn change_seal(book: &mut NotebookHandle<'_>, new_seal: Seal) -> Result<Purged> {
    let entries = book.entries()?;
    let summaries = book.summaries()?;
    let old_seal = std::mem::replace(&mut book.seal, new_seal);
    book.notebook.key_check = if book.seal.is_on() {
        Some(book.seal.close("").into_owned())
    } else {
        None
    };

    // A shared folder holds plain text. A notebook in a backup may still be shared.
    if book.seal.is_on() {
        shares::stop(book.main(), book.notebook.id)?;
    }

    book.rewrite(&entries)?;
    for (block, text) in &summaries {
        book.set_summary(block, text)?;
    }
    let snapshots = snapshots::sources::reseal(book, &old_seal)?;
    // The hashes of earlier writes and of dismissed items were made under the old seal.
    book.mark_write(None)?;
    book.forget_unfinished_writes()?;
    book.forget_dismissals()?;
    book.save(book.notebook.updated_at)?;
    Ok(Purged {
        notebooks: 1,
        entries: entries.len(),
        summaries: summaries.len(),
        snapshots,
        ..Purged::default()
    })
}
