//! Every deletion of text. Each goes through [`Store::purge`], which takes the rows and then the
//! bytes.

use jiff::Timestamp;
use rusqlite::{Connection, Transaction};

use crate::deleting::scrub::{self, SCRUB_TIMEOUT};
use crate::notebooks::entries::delete_notebook;
use crate::{Address, Entry, NotebookHandle, Result, Store, python, settings, snapshots};

/// What a purge removed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Purged {
    pub notebooks: usize,
    pub entries: usize,
    pub summaries: usize,
    pub snapshots: usize,
    pub sessions: usize,
    pub preparations: usize,
    /// The rows are gone, but a file could not be rewritten yet. [`Store::scrub`] finishes that.
    pub bytes_remain: bool,
}

impl Store {
    /// Runs a deletion, and then scrubs the main file. It scrubs the index file too if the deletion
    /// has called `request_index_scrub`.
    pub(crate) fn purge(
        &self,
        delete: impl FnOnce(&Transaction<'_>) -> Result<Purged>,
    ) -> Result<Purged> {
        let index_purges_before = self.index_purges()?;
        let mut purged = self.write(|transaction| {
            let purged = delete(transaction)?;
            if purged != Purged::default() {
                scrub::count_purge(transaction)?;
            }
            Ok(purged)
        })?;
        let scrubbed = if self.index_purges().ok() == Some(index_purges_before) {
            self.scrub_main_file(SCRUB_TIMEOUT)
        } else {
            self.scrub(SCRUB_TIMEOUT)
        };
        purged.bytes_remain = scrubbed.is_err();
        Ok(purged)
    }

    /// Deletes a notebook and the snapshots made from it. A vault's own files are not touched.
    pub fn forget(&self, name: &str) -> Result<Purged> {
        self.purge(|transaction| {
            // These go first, since a name may mean another notebook once this one is gone.
            let mut purged = Purged {
                snapshots: snapshots::delete_made_from(transaction, name)?,
                ..Purged::default()
            };
            let theirs = python::delete_notebook(transaction, name)?;
            if let Some(notebook) = self.notebook(&Address::Name(name.to_owned()))? {
                purged.notebooks = 1;
                purged.entries = delete_notebook(transaction, notebook.id)?;
                if notebook.is_vault() {
                    purged.entries = notebook.entries;
                    self.request_index_scrub()?;
                }
            }
            // The Python TOMC may have added rows since they were copied, and those count as well.
            purged.entries = purged.entries.max(theirs.entries);
            purged.snapshots = purged.snapshots.max(theirs.snapshots);
            Ok(purged)
        })
    }

    /// Deletes entries, the summaries that covered them and the snapshots that drew on them.
    ///
    /// An old value must never come back by itself. So what the entries had superseded stays
    /// superseded, and the `outdated` entries are stored again with their new labels.
    pub fn forget_entries(
        &self,
        address: &Address,
        positions: &[usize],
        outdated: &[Entry<'_>],
        now: Timestamp,
    ) -> Result<Purged> {
        self.purge(|_| {
            let mut purged = Purged::default();
            let Some(mut book) = self.book_at(address)? else {
                return Ok(purged);
            };
            python::take_over_notebook(&mut book, now)?;
            for entry in outdated {
                if book.entry(entry.position)?.is_some() {
                    book.relabel(entry)?;
                }
            }
            let mut removed = Vec::new();
            for &position in positions {
                if let Some(entry) = book.entry(position)? {
                    book.remove(&entry)?;
                    purged.summaries += book.drop_summaries_over(position)?;
                    pass_on_predecessors(&book, &entry)?;
                    removed.push(entry);
                }
            }
            purged.entries = removed.len();
            purged.snapshots = snapshots::sources::delete_drawn_from(&book, &removed)?;
            book.mark_write(None)?;
            book.save(now)?;
            Ok(purged)
        })
    }

    /// Deletes the snapshot with exactly this id.
    pub fn delete_snapshot(&self, id: &str) -> Result<Purged> {
        self.purge(|transaction| {
            python::delete_snapshot(transaction, id)?;
            Ok(Purged {
                snapshots: transaction.execute("DELETE FROM snapshot WHERE id = ?", [id])?,
                ..Purged::default()
            })
        })
    }

    /// Deletes everything but the settings and the sessions in `still_paused`, each of which is a
    /// client and an id: erasing must not start recording a chat that the user has paused. It turns
    /// the reading of transcripts off, since their titles would otherwise be back at once.
    pub fn erase_all(&self, still_paused: &[(String, String)]) -> Result<Purged> {
        self.purge(|transaction| {
            let entries = self.entry_total()?;
            self.request_index_scrub()?;
            python::delete_everything(transaction)?;
            // The Python TOMC's rows may have been all that there was, and no count below has them.
            scrub::count_purge(transaction)?;
            delete_transcripts(transaction)?;
            settings::set(transaction, settings::READ_TRANSCRIPTS, &false.into())?;
            settings::set(transaction, settings::SEARCH_SESSIONS, &false.into())?;
            transaction.execute_batch(
                "INSERT INTO entry_index (entry_index) VALUES ('delete-all'); DELETE FROM entry",
            )?;
            Ok(Purged {
                entries,
                notebooks: transaction.execute("DELETE FROM notebook", [])?,
                snapshots: transaction.execute("DELETE FROM snapshot", [])?,
                sessions: delete_sessions_except(transaction, still_paused)?,
                preparations: transaction.execute("DELETE FROM preparation", [])?,
                ..Purged::default()
            })
        })
    }

    /// Deletes all that is known of transcripts.
    pub fn forget_transcripts(&self) -> Result<Purged> {
        self.purge(|transaction| {
            Ok(Purged {
                sessions: delete_transcripts(transaction)?,
                ..Purged::default()
            })
        })
    }

    /// Deletes what was listed of the transcripts at these paths.
    pub fn forget_listings(&self, paths: &[String]) -> Result<Purged> {
        self.purge(|transaction| {
            let mut purged = Purged::default();
            for path in paths {
                purged.sessions +=
                    transaction.execute("DELETE FROM transcript WHERE path = ?", [path])?;
            }
            Ok(purged)
        })
    }

    /// Deletes the snapshots stored before `cutoff`, and the sessions last seen before it that are
    /// neither paused nor connected.
    pub fn expire(&self, cutoff: Timestamp) -> Result<()> {
        const OLD_SNAPSHOTS: &str = "snapshot WHERE stored_at < ?1";
        const OLD_SESSIONS: &str = "session WHERE last_seen_at < ?1
            AND (is_connection OR NOT paused) AND id NOT IN (SELECT value FROM json_each(?2))";
        let cutoff = cutoff.as_millisecond();
        let connected = serde_json::Value::from(self.present()).to_string();
        let sql = format!(
            "SELECT EXISTS (SELECT 1 FROM {OLD_SNAPSHOTS})
                 OR EXISTS (SELECT 1 FROM {OLD_SESSIONS})"
        );
        let has_expired: bool = self
            .connection
            .query_row(&sql, (cutoff, &connected), |row| row.get(0))?;
        if !has_expired {
            return Ok(());
        }
        self.purge(|transaction| {
            transaction.execute(&format!("DELETE FROM {OLD_SESSIONS}"), (cutoff, &connected))?;
            transaction.execute(
                "DELETE FROM offer WHERE session_id NOT IN (SELECT id FROM session)",
                [],
            )?;
            Ok(Purged {
                snapshots: transaction
                    .execute(&format!("DELETE FROM {OLD_SNAPSHOTS}"), [cutoff])?,
                ..Purged::default()
            })
        })?;
        Ok(())
    }
}

/// Points the entries that a deleted one had superseded at its own successor, if it has one.
fn pass_on_predecessors(book: &NotebookHandle<'_>, deleted: &Entry<'_>) -> Result<()> {
    let Some(successor) = deleted.superseded_by else {
        return Ok(());
    };
    let (first_id, last_id) = book.notebook.id_bounds();
    book.connection.execute(
        "UPDATE entry INDEXED BY entry_by_successor SET superseded_by = ?
         WHERE superseded_by = ? AND id BETWEEN ? AND ?",
        (successor, deleted.position, first_id, last_id),
    )?;
    Ok(())
}

/// The sessions that are kept lose everything but their pause. Returns how many were deleted.
fn delete_sessions_except(main: &Connection, still_paused: &[(String, String)]) -> Result<usize> {
    main.execute(
        "UPDATE session SET paused = 0, folder = NULL, limit_at = NULL",
        [],
    )?;
    for (client, id) in still_paused {
        main.execute(
            "UPDATE session SET paused = 1 WHERE client = ? AND id = ?",
            [client, id],
        )?;
    }
    Ok(main.execute("DELETE FROM session WHERE NOT paused", [])?)
}

/// Returns how many rows held something about a transcript.
fn delete_transcripts(main: &Connection) -> Result<usize> {
    let paths = main.execute(
        "UPDATE session SET transcript_path = NULL WHERE transcript_path IS NOT NULL",
        [],
    )?;
    Ok(paths + main.execute("DELETE FROM transcript", [])?)
}
