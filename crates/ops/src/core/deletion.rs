//! The reply to a deletion, which always says what remains.

use serde::Serialize;
use tomc_store::{Backups, Purged};
use ts_rs::TS;

use crate::core::wording::counted;
use crate::{App, Reply};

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
    what: &str,
    remark: &str,
    purged: Purged,
) -> Reply<Deleted> {
    crate::core::handoff_files::empty(app);
    let backups = Backups::of(app.database());
    _ = backups.sweep(true);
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

    let mut summary = format!("Deleted {what}.{remark}");
    if deleted.bytes_remain {
        summary += " The database is in use or the disk is full, \
            so its files are scrubbed the next time TOMC starts.";
    }
    if deleted.backups_remain > 0 {
        let backups = counted(deleted.backups_remain, "backup");
        summary += &format!(" It may still be in {backups}, which only a person can erase.");
    }
    summary += " Your own files, such as exports and vaults, \
        and text already given to an assistant, remain.";
    Reply::new(summary, deleted)
}
