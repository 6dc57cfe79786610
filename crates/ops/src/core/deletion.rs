//! How a deletion is run, and its reply, which always says what remains.

use std::fs::File;
use std::time::Duration;

use serde::Serialize;
use tomc_messages::{Message, message};
use tomc_store::{Backups, Purged, SessionIndex, Store};
use ts_rs::TS;

use crate::{App, Reply, Result};

/// While a deletion holds this lock, nobody else scrubs the database or begins a safety copy.
const DELETION_LOCK: &str = "deletion";

impl App {
    /// Runs one of the store's deletions, and removes the half-made copies that hold its text.
    pub(crate) fn purge<T>(
        &self,
        delete: impl FnOnce(&Store) -> tomc_store::Result<T>,
    ) -> Result<T> {
        self.store_for_long(|store| {
            // A deletion must work on a full disk too, where the lock's file cannot be made.
            let _lock = self.lock_deletions(Duration::MAX);
            let purges_before = store.purges()?;
            let deleted = delete(store)?;
            if store.purges().ok() != Some(purges_before) {
                _ = Backups::of(self.database()).sweep(true);
            }
            Ok(deleted)
        })
    }

    /// Whether this process or another is deleting something.
    pub(crate) fn is_purging(&self) -> bool {
        self.is_lock_held(DELETION_LOCK)
    }

    /// Takes the lock that a deletion holds, or gives `None` after `timeout`.
    pub(crate) fn lock_deletions(&self, timeout: Duration) -> Result<Option<File>> {
        self.take_lock(DELETION_LOCK, timeout)
    }
}

/// What was deleted, and what remains.
#[derive(Debug, Default, Serialize, TS)]
pub struct Deleted {
    pub notebooks: usize,
    pub entries: usize,
    pub contexts: usize,
    pub sessions: usize,
    pub preparations: usize,
    /// How many entries of a deleted entry's history remain.
    pub history_remains: usize,
    /// How many older entries have a value that the deleted one had changed. Those values stay out of date.
    pub outdated_remain: usize,
    /// The backups that are left, which may hold it.
    pub backups_remain: usize,
    /// Another process was reading, so the bytes go when the database is next opened.
    pub bytes_remain: bool,
}

/// Removes the temporary files that may still hold the deleted text, and words the reply. `what`
/// names what was deleted, and `remark` tells of anything else that remains.
pub(crate) fn deletion_reply(
    app: &App,
    what: Message,
    remark: Message,
    purged: Purged,
) -> Reply<Deleted> {
    crate::core::handoff_files::empty(app);
    let backups = Backups::of(app.database());
    let deleted = Deleted {
        notebooks: purged.notebooks,
        entries: purged.entries,
        contexts: purged.snapshots,
        sessions: purged.sessions,
        preparations: purged.preparations,
        backups_remain: backups.list().len(),
        bytes_remain: purged.bytes_remain,
        ..Deleted::default()
    };

    let mut summary = message!(deleting.deleted, what) + remark;
    if deleted.bytes_remain {
        summary += message!(deleting.bytes_remain);
    }
    if deleted.backups_remain > 0 {
        summary += message!(deleting.backups_remain, backups = deleted.backups_remain);
    }
    if SessionIndex::exists(app.database()) {
        summary += message!(deleting.sessions_remain);
    }
    summary += message!(deleting.own_files_remain);
    Reply::new(summary, deleted)
}
