//! The ways in which the store can fail.

use rusqlite::ErrorCode;
use rusqlite::ffi::SQLITE_IOERR_SHMSIZE;
use tomc_messages::{Message, message};

/// Why the database could not be used. No variant holds stored text.
#[derive(Debug)]
pub enum Error {
    Busy,

    Damaged,

    Newer { found: usize, known: usize },

    Deleted,

    Foreign,

    NoKey(Message),

    WrongKey,

    NotebookFull,

    Replaced,

    IndexLost,

    DiskFull,

    ReadOnly,

    Folder(std::io::Error),

    Sqlite(rusqlite::Error),
}

impl Error {
    /// The cause, as a clause.
    pub fn message(&self) -> Message {
        match self {
            Self::Busy => message!(store.busy),
            Self::Damaged => message!(store.damaged),
            Self::Newer { found, known } => message!(store.newer, found, known),
            Self::Deleted => message!(store.deleted),
            Self::Foreign => message!(store.foreign),
            Self::NoKey(cause) => message!(store.no_key, cause),
            Self::WrongKey => message!(store.wrong_key),
            Self::NotebookFull => message!(store.notebook_full),
            Self::Replaced => message!(store.replaced),
            Self::IndexLost => message!(store.index_lost),
            Self::DiskFull => message!(store.disk_full),
            Self::ReadOnly => message!(store.read_only),
            Self::Folder(error) => message!(store.folder, error),
            Self::Sqlite(error) => message!(store.sqlite, error = error.to_string()),
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.message().fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Folder(error)
    }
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
