//! The code and the remedy for each way in which the database can fail.

use std::path::Path;

use crate::core::error::{Code, Error, capitalised};

impl Error {
    /// The error for a failure of the database at `path`, whose transaction was rolled back.
    pub(crate) fn store(path: &Path, error: &tomc_store::Error) -> Self {
        use tomc_store::Error as Store;
        let (code, fix) = match error {
            Store::Busy => (Code::DatabaseBusy, "Try again in a moment."),
            Store::Damaged => (
                Code::DatabaseDamaged,
                "Run `tomc restore` with a copy that `tomc backup --list` names, \
                 or move it aside to start afresh.",
            ),
            Store::Newer { .. } => (Code::DatabaseNewer, "Upgrade TOMC Memory."),
            Store::Deleted => (
                Code::DatabaseDeleted,
                "Run the command again to start afresh.",
            ),
            Store::Foreign => (
                Code::DatabaseUnusable,
                "Point TOMC_MEMORY_PATH at another file.",
            ),
            Store::NoKey(_) | Store::WrongKey => (
                Code::KeyUnavailable,
                "Unlock the keychain, or set TOMC_KEY to the recovery key.",
            ),
            Store::Replaced => (Code::NotFound, "Try again."),
            Store::IndexLost => (Code::DatabaseBusy, "Try again."),
            Store::NotebookFull => (Code::TooLarge, "Use another notebook."),
            Store::DiskFull => (Code::DatabaseUnusable, "Free some space, then try again."),
            Store::ReadOnly | Store::Folder(_) | Store::Sqlite(_) => (
                Code::DatabaseUnusable,
                "Check that path's permissions, or point TOMC_MEMORY_PATH at another file.",
            ),
        };
        let cause = format!("{} ({}).", capitalised(error), path.display());
        Self::with_nothing_changed(code, cause, fix)
    }
}
