//! The one way in which text is deleted: its rows, then its bytes.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Transaction};

use crate::{
    Address, Backups, Entry, Error, Notebook, Result, Store, name_key, python, settings, snapshots,
};

/// How long a purge waits for readers to let go of the old bytes.
pub(crate) const SCRUB_PATIENCE: Duration = Duration::from_secs(5);

/// What a purge removed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Purged {
    pub notebooks: usize,
    pub entries: usize,
    pub summaries: usize,
    pub snapshots: usize,
    pub sessions: usize,
    pub preparations: usize,
    /// The rows are gone, but a reader kept the files from being rewritten. [`Store::scrub`] finishes it.
    pub bytes_remain: bool,
}

impl Store {
    /// Deletes a notebook and the snapshots made from it.
    pub fn forget(&self, name: &str) -> Result<Purged> {
        let key = name_key(name);
        self.purge(|transaction| {
            // Rows that the Python TOMC has added since they were copied count as well.
            let (python_entries, python_snapshots) = python::forget(transaction, &key)?;
            let notebook = self.notebook(&Address::Name(key.clone()))?;
            let notebooks = usize::from(notebook.is_some());
            let entries =
                notebook.map_or(Ok(0), |notebook| delete_notebook(transaction, &notebook))?;
            let snapshots =
                transaction.execute("DELETE FROM snapshot WHERE notebook_key = ?", [&key])?;
            Ok(Purged {
                notebooks,
                entries: entries.max(python_entries),
                snapshots: snapshots.max(python_snapshots),
                ..Purged::default()
            })
        })
    }

    /// Deletes entries, the summaries that covered them and the snapshots that drew on them. What they had
    /// superseded stays superseded, and `outdated` entries are stored again with their new labels, so that an old
    /// value never comes back by itself.
    pub fn forget_entries(
        &self,
        address: &Address,
        positions: &[usize],
        outdated: &[Entry<'_>],
        now: Timestamp,
    ) -> Result<Purged> {
        self.purge(|transaction| {
            let mut purged = Purged::default();
            let Some(mut book) = self.book_at(address, None)? else { return Ok(purged) };
            python::absorb(&mut book, now)?;
            let ids = book.notebook.ids();
            for entry in outdated {
                if book.entry(entry.position)?.is_some() {
                    book.relabel(entry)?;
                }
            }
            let mut removed = Vec::new();
            for &position in positions {
                let Some(entry) = book.entry(position)? else { continue };
                purged.summaries += book.remove(&entry)?;
                let relink = "UPDATE entry INDEXED BY entry_by_successor SET superseded_by = coalesce(?1, ?2)
                    WHERE superseded_by = ?2 AND id BETWEEN ?3 AND ?4";
                transaction.execute(relink, (entry.superseded_by, position, ids.start(), ids.end()))?;
                removed.push(entry);
            }
            purged.entries = removed.len();
            purged.snapshots = snapshots::delete_drawn_from(&book, &removed)?;
            book.mark_write(None)?;
            book.save(now).map(|()| purged)
        })
    }

    pub fn delete_snapshot(&self, id: &str) -> Result<Purged> {
        self.purge(|transaction| {
            python::forget_snapshot(transaction, id)?;
            Ok(Purged {
                snapshots: transaction.execute("DELETE FROM snapshot WHERE id = ?", [id])?,
                ..Purged::default()
            })
        })
    }

    /// Deletes everything but the settings, and the pauses of the sessions in `still_paused`: erasing
    /// must not start recording a chat that the user has paused. It turns the reading of transcripts off,
    /// since their titles would otherwise be back at once.
    pub fn erase_all(&self, still_paused: &[(String, String)]) -> Result<Purged> {
        self.purge(|transaction| {
            python::erase_all(transaction)?;
            drop_transcripts(transaction)?;
            settings::set(transaction, settings::READ_TRANSCRIPTS, &false.into())?;
            transaction.execute(
                "UPDATE session SET paused = 0, folder = NULL, limit_at = NULL",
                [],
            )?;
            for (client, id) in still_paused {
                transaction.execute(
                    "UPDATE session SET paused = 1 WHERE client = ? AND id = ?",
                    [client, id],
                )?;
            }
            transaction.execute(
                "INSERT INTO entry_index (entry_index) VALUES ('delete-all')",
                [],
            )?;
            let clear = |rows: &str| transaction.execute(&format!("DELETE FROM {rows}"), []);
            let (entries, notebooks, snapshots) =
                (clear("entry")?, clear("notebook")?, clear("snapshot")?);
            let (sessions, preparations) =
                (clear("session WHERE NOT paused")?, clear("preparation")?);
            // The Python rows may have been all that there was.
            transaction.execute("UPDATE upkeep SET purges = purges + 1", [])?;
            Ok(Purged {
                notebooks,
                entries,
                snapshots,
                sessions,
                preparations,
                ..Purged::default()
            })
        })
    }

    /// Deletes all that is known of transcripts.
    pub fn forget_transcripts(&self) -> Result<Purged> {
        self.purge(|transaction| {
            Ok(Purged {
                sessions: drop_transcripts(transaction)?,
                ..Purged::default()
            })
        })
    }

    /// Deletes the snapshots stored before `cutoff`, and the sessions last seen before it that are
    /// neither paused nor connected.
    pub fn expire(&self, cutoff: Timestamp) -> Result<()> {
        const SNAPSHOTS: &str = "snapshot WHERE stored_at < ?1";
        const SESSIONS: &str = "session WHERE last_seen_at < ?1 AND (is_connection OR NOT paused) AND id NOT IN (SELECT value FROM json_each(?2))";
        let (cutoff, present) = (
            cutoff.as_millisecond(),
            serde_json::Value::from(self.present()).to_string(),
        );
        let sql = format!(
            "SELECT EXISTS (SELECT 1 FROM {SNAPSHOTS}) OR EXISTS (SELECT 1 FROM {SESSIONS})"
        );
        if self
            .connection
            .query_row(&sql, (cutoff, &present), |row| row.get(0))?
        {
            self.purge(|transaction| {
                transaction.execute(&format!("DELETE FROM {SESSIONS}"), (cutoff, &present))?;
                transaction.execute(
                    "DELETE FROM offer WHERE session_id NOT IN (SELECT id FROM session)",
                    [],
                )?;
                Ok(Purged {
                    snapshots: transaction
                        .execute(&format!("DELETE FROM {SNAPSHOTS}"), [cutoff])?,
                    ..Purged::default()
                })
            })?;
        }
        Ok(())
    }

    /// How many purges there have been. A process drops its caches when this changes.
    pub fn purges(&self) -> Result<i64> {
        count(&self.connection)
    }

    pub(crate) fn purge(
        &self,
        delete: impl FnOnce(&Transaction<'_>) -> Result<Purged>,
    ) -> Result<Purged> {
        let purged = self.write(|transaction| {
            let purged = delete(transaction)?;
            transaction.execute(
                "UPDATE upkeep SET purges = purges + ?",
                [purged != Purged::default()],
            )?;
            Ok(purged)
        })?;
        Ok(Purged {
            bytes_remain: self.scrub(SCRUB_PATIENCE).is_err(),
            ..purged
        })
    }

    /// Rewrites the files if a purge has left bytes in them. Zeroing deleted rows is not enough:
    /// copies stay in the log, and in pages that were split or that another program freed.
    pub fn scrub(&self, patience: Duration) -> Result<()> {
        let (purges, scrubbed): (i64, i64) =
            self.connection
                .query_row("SELECT purges, scrubbed FROM upkeep", [], |row| {
                    Ok((row.get(0)?, row.get(1)?))
                })?;
        if scrubbed >= purges {
            return Ok(());
        }
        self.connection
            .execute_batch("DROP TABLE IF EXISTS temp.sealed_index")?;
        self.memory_indexes.borrow_mut().clear();
        let vacuumed = vacuum(&self.connection);
        // The safety copy holds what was deleted. It stays only if it is now the one sound copy.
        if !matches!(vacuumed, Err(Error::Damaged)) {
            Backups::of(&self.path).remove_safety_copy()?;
        }
        vacuumed?;
        self.empty_log(patience)?;
        Ok(self
            .connection
            .execute("UPDATE upkeep SET scrubbed = max(scrubbed, ?)", [purges])
            .map(drop)?)
    }
}

/// The index keeps a deleted word until its segments are merged.
pub(crate) fn vacuum(connection: &Connection) -> Result<()> {
    let due = connection.query_row(
        "SELECT purges FROM upkeep WHERE purges > max(vacuumed, scrubbed)",
        [],
        |row| row.get::<_, i64>(0),
    );
    if let Some(purges) = due.optional()? {
        connection
            .execute_batch("INSERT INTO entry_index (entry_index) VALUES ('optimize'); VACUUM")?;
        connection.execute("UPDATE upkeep SET vacuumed = max(vacuumed, ?)", [purges])?;
    }
    Ok(())
}

/// Deletes a notebook with its entries, and says how many of those there were.
pub(crate) fn delete_notebook(connection: &Connection, notebook: &Notebook) -> Result<usize> {
    let ids = notebook.ids().into_inner();
    connection.execute("DELETE FROM entry_index WHERE rowid BETWEEN ? AND ?", ids)?;
    let entries = connection.execute("DELETE FROM entry WHERE id BETWEEN ? AND ?", ids)?;
    connection.execute("DELETE FROM notebook WHERE id = ?", [notebook.id])?;
    Ok(entries)
}

fn drop_transcripts(transaction: &Transaction<'_>) -> Result<usize> {
    let paths = transaction.execute(
        "UPDATE session SET transcript_path = NULL WHERE transcript_path IS NOT NULL",
        [],
    )?;
    Ok(paths + transaction.execute("DELETE FROM transcript", [])?)
}

pub(crate) fn count(connection: &Connection) -> Result<i64> {
    Ok(connection
        .prepare_cached("SELECT purges FROM upkeep")?
        .query_row([], |row| row.get(0))?)
}
