//! The code and the remedy for each way in which the database can fail.

use std::path::Path;

use tomc_messages::message;

use crate::core::error::{Code, Error};

impl Error {
    /// The error for a failure of the database at `path`, whose transaction was rolled back.
    pub(crate) fn store(path: &Path, error: &tomc_store::Error) -> Self {
        use tomc_store::Error as Store;
        let (code, fix) = match error {
            Store::Busy => (Code::DatabaseBusy, message!(errors.fix_try_later)),
            Store::Damaged => (Code::DatabaseDamaged, message!(errors.fix_damaged_database)),
            Store::Newer { .. } => (Code::DatabaseNewer, message!(errors.fix_upgrade)),
            Store::Deleted => (Code::DatabaseDeleted, message!(errors.fix_deleted_database)),
            Store::Foreign => (
                Code::DatabaseUnusable,
                message!(errors.fix_foreign_database),
            ),
            Store::NoKey(_) | Store::WrongKey => {
                (Code::KeyUnavailable, message!(errors.fix_no_key))
            }
            Store::Replaced => (Code::NotFound, message!(errors.fix_try_again)),
            Store::IndexLost => (Code::DatabaseBusy, message!(errors.fix_try_again)),
            Store::NotebookFull => (Code::TooLarge, message!(errors.fix_other_notebook)),
            Store::DiskFull => (Code::DatabaseUnusable, message!(errors.fix_disk_full)),
            Store::ReadOnly | Store::Folder(_) | Store::Sqlite(_) => (
                Code::DatabaseUnusable,
                message!(errors.fix_database_unusable),
            ),
        };
        let cause = message!(errors.of_database, cause = error.message(), path);
        Self::with_nothing_changed(code, cause, fix)
    }
}
