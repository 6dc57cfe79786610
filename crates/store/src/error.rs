//! The ways in which the store can fail.

use rusqlite::ErrorCode;
use rusqlite::ffi::SQLITE_IOERR_SHMSIZE;

/// Why the database could not be used. No variant holds stored text.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another process has held the database locked for too long")]
    Busy,
    #[error("the database is damaged, or is not a database")]
    Damaged,
    #[error(
        "the database has format {found}, from a newer release; \
         this one reads up to format {known}"
    )]
    Newer { found: usize, known: usize },
    #[error("the database was deleted while a job was at work on it")]
    Deleted,
    #[error("the file is another program's database")]
    Foreign,
    #[error("the notebook is encrypted, and its key cannot be had: {0}")]
    NoKey(String),
    #[error("the notebook is encrypted with another key")]
    WrongKey,
    #[error("the notebook has no room for more entries")]
    NotebookFull,
    #[error("the notebook was deleted or restored meanwhile")]
    Replaced,
    #[error("an index was damaged or deleted meanwhile, and will be rebuilt")]
    IndexLost,
    #[error("the disk is full")]
    DiskFull,
    #[error("the database or its folder is read-only, or cannot be opened")]
    ReadOnly,
    #[error("the data folder cannot be used: {0}")]
    Folder(#[from] std::io::Error),
    #[error("the database failed: {0}")]
    Sqlite(rusqlite::Error),
}

/// The error of the code that a caller runs on an open notebook. It may be one of the store's own.
pub trait CallerError: From<Error> {
    /// The store's error within this one, by which the store learns that a query has met damage.
    fn store_error(&self) -> Option<&Error>;
}

impl CallerError for Error {
    fn store_error(&self) -> Option<&Error> {
        Some(self)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        // With no room for the log's index, even opening the database fails, and with this code.
        let extended_code = error.sqlite_error().map(|error| error.extended_code.get());
        if extended_code == Some(SQLITE_IOERR_SHMSIZE) {
            return Self::DiskFull;
        }
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                Self::ReadOnly
            }
            _ => Self::Sqlite(error),
        }
    }
}
