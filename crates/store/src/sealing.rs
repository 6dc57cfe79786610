//! Turns a notebook's encryption on or off, with everything that was made from it.

use jiff::Timestamp;

use crate::seal::Seal;
use crate::{Address, Key, Purged, Result, Store, python, snapshots};

impl Store {
    /// Seals the notebook with `key`, or with none unseals it. It counts no notebook if there was nothing to do.
    pub fn set_seal(&self, address: &Address, key: Option<Key>, now: Timestamp) -> Result<Purged> {
        let Some(notebook) = self.notebook(address)?.filter(|notebook| notebook.is_sealed() != key.is_some()) else {
            return Ok(Purged::default());
        };
        self.book(notebook)?;
        self.purge(|transaction| {
            let Some(mut book) = self.book_at(address, None)? else { return Ok(Purged::default()) };
            python::absorb(&mut book, now)?;
            let (entries, summaries) = (book.entries()?, book.summaries()?);
            let before = std::mem::replace(&mut book.seal, key.map(Seal::with).unwrap_or_default());
            book.notebook.key_check = key.map(|_| book.seal.close("").into_owned());
            book.rewrite(&entries)?;
            summaries.iter().try_for_each(|(block, text)| book.set_summary(block, text))?;
            let snapshots = snapshots::reseal(transaction, &book.notebook.name, &before, &book.seal)?;
            book.mark_write(None)?;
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
