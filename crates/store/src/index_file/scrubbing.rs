//! Takes out of the index file what the main file no longer allows, down to the bytes.

use std::time::Duration;

use rusqlite::Connection;

use crate::database::connection;
use crate::deleting::scrub;
use crate::index_file::vaults;
use crate::notebooks::{summaries, vectors};
use crate::{Error, Notebook, Result, Store, notebooks};

impl Store {
    /// Records in the main file that the index file must be scrubbed. Called within a deletion's
    /// transaction, it makes that deletion reach the index file even after a crash.
    pub(crate) fn request_index_scrub(&self) -> Result<()> {
        let sql = "UPDATE upkeep SET index_purges = index_purges + 1";
        self.connection.execute(sql, [])?;
        Ok(())
    }

    /// As a chore, a scrub is requested only if there is a file, which spares most users a write.
    pub(crate) fn request_routine_index_scrub(&self) -> Result<()> {
        if self.index_file.has_any_file() {
            self.request_index_scrub()?;
        }
        Ok(())
    }

    /// How many scrubs of the index file have been requested.
    pub(crate) fn index_purges(&self) -> Result<i64> {
        let sql = "SELECT index_purges FROM upkeep";
        Ok(self.connection.query_row(sql, [], |row| row.get(0))?)
    }

    /// Scrubs the index file if that has been requested, and otherwise does not open it.
    pub(crate) fn scrub_index_file(&self, timeout: Duration) -> Result<()> {
        let sql = "SELECT index_purges, index_scrubbed FROM upkeep";
        let (requested, scrubbed): (i64, i64) = self
            .connection
            .query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        if scrubbed >= requested {
            return Ok(());
        }
        if self.index_file.has_any_file() {
            match self.use_index(|index| self.scrub_index(index, timeout)) {
                // A damaged file has been deleted whole, which leaves nothing to scrub.
                Ok(()) | Err(Error::IndexLost) => {}
                Err(error) => return Err(error),
            }
        }
        let sql = "UPDATE upkeep SET index_scrubbed = max(index_scrubbed, ?)";
        self.write_one(sql, [requested])
    }

    fn scrub_index(&self, index: &Connection, timeout: Duration) -> Result<()> {
        connection::write(index, |index| {
            self.delete_unregistered_vaults(index)?;
            vectors::switch_index_to_model(index, self.model()?.as_deref())
        })?;
        for vault in notebooks::vaults(&self.connection)? {
            if self.drop_outdated_summaries(index, &vault)? > 0 {
                scrub::count_purge(&self.connection)?;
            }
        }
        let Some(purges) = scrub::unscrubbed_purges(index)? else {
            return Ok(());
        };
        scrub::make_caches_expire(&self.connection)?;
        scrub::clear(index, scrub::ENTRY_INDEX)?;
        scrub::finish(index, &self.index_file.path, purges, timeout)
    }

    fn delete_unregistered_vaults(&self, index: &Connection) -> Result<()> {
        let registered = notebooks::vaults(&self.connection)?;
        let indexed: Vec<i64> = index
            .prepare("SELECT id FROM vault")?
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        for id in indexed {
            match registered.iter().find(|vault| vault.id == id) {
                Some(vault) => vaults::evict_impostor(index, vault)?,
                None => vaults::delete(index, id)?,
            }
        }
        Ok(())
    }

    /// Deletes a vault's summaries whose pages have changed or gone, and counts them.
    pub(super) fn drop_outdated_summaries(
        &self,
        index: &Connection,
        vault: &Notebook,
    ) -> Result<usize> {
        let moment = index.unchecked_transaction()?;
        // Until a rebuild has ended, a summary's pages may yet come back. A vault that has never
        // had a section here may be the empty mount point of a drive that is away.
        let is_whole = vaults::as_indexed(&moment, vault)?
            .is_some_and(|indexed| indexed.folder_stamp.is_some() && indexed.next_position > 0);
        if !is_whole {
            return Ok(0);
        }
        summaries::drop_outdated(&self.connection, &moment, vault.id)
    }
}
