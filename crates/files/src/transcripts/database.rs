//! Opens another program's SQLite database so that nothing in its folder changes.

use std::path::Path;
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};

use super::{Sink, Want, cursor, opencode};
use crate::{Error, Result};

pub(super) fn read(path: &Path, want: Want<'_>, sink: Sink<'_>) -> Result<()> {
    let path = path.canonicalize()?;
    let mut address = url::Url::from_file_path(&path).map_err(|()| Error::Missing)?;
    // Even a reader creates the log and its index if they are missing. Without them no program has it open.
    if !log_of(&path).exists() {
        address.set_query(Some("immutable=1"));
    }
    let mut database = Connection::open_with_flags(
        address.as_str(),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )?;
    database.busy_timeout(Duration::from_secs(1))?;
    let database = database.transaction()?;
    if database.table_exists(None, "cursorDiskKV")? {
        cursor::read_database(&database, want, sink)
    } else if database.table_exists(None, "part")? && database.table_exists(None, "session")? {
        opencode::read_database(&database, want, sink)
    } else {
        Err(Error::NotATranscript)
    }
}

/// The write-ahead log, where a running program's newest rows are.
pub(super) fn log_of(database: &Path) -> std::path::PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// A column that holds text, whether it is stored as text or as a blob.
pub(super) fn text_at(row: &Row<'_>, column: usize) -> rusqlite::Result<String> {
    Ok(match row.get_ref(column)? {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            String::from_utf8_lossy(bytes).into_owned()
        }
        _ => String::new(),
    })
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DatabaseBusy | rusqlite::ErrorCode::CannotOpen) => {
                Self::Io(std::io::Error::other("the database is locked"))
            }
            _ => Self::Damaged("its database is cut off or has an unknown layout"),
        }
    }
}
