//! Turns a notebook's encryption on or off, with everything that was made from it.

use jiff::Timestamp;

use crate::seal::Seal;
use crate::{Address, Error, Key, Purged, Result, Store, python, snapshots};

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

    /// Seals the notebook with `key`, or with none unseals it. It counts no notebook if there was nothing to do.
    pub fn set_seal(&self, address: &Address, key: Option<Key>, now: Timestamp) -> Result<Purged> {
        let Some(notebook) = self
            .notebook(address)?
            .filter(|notebook| notebook.is_sealed() != key.is_some())
        else {
            return Ok(Purged::default());
        };
        self.book(notebook)?;
        self.purge(|transaction| {
            let Some(mut book) = self.book_at(address, None)? else {
                return Ok(Purged::default());
            };
            python::absorb(&mut book, now)?;
            let (entries, summaries) = (book.entries()?, book.summaries()?);
            let before = std::mem::replace(&mut book.seal, key.map(Seal::with).unwrap_or_default());
            book.notebook.key_check = key.map(|_| book.seal.close("").into_owned());
            book.rewrite(&entries)?;
            summaries
                .iter()
                .try_for_each(|(block, text)| book.set_summary(block, text))?;
            let snapshots =
                snapshots::reseal(transaction, &book.notebook.name, &before, &book.seal)?;
            // These hashes of text were made under the old seal.
            book.mark_write(None)?;
            transaction.execute(
                "DELETE FROM unfinished_write WHERE notebook_id = ?",
                [book.notebook.id],
            )?;
            book.save(book.notebook.updated_at)?;
            Ok(Purged {
                notebooks: 1,
                entries: entries.len(),
                summaries: summaries.len(),
                snapshots,
                ..Purged::default()
            })
        })
    }
}
