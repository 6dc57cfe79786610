//! Opens another program's SQLite database so that nothing in its folder changes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};
use tomc_messages::message;

use crate::error::{Error, Result};

/// The assistant holds its lock only for a moment, so a longer wait would not help.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) fn open(path: &Path) -> Result<Connection> {
    let path = path.canonicalize()?;
    let mut address = url::Url::from_file_path(&path).map_err(|()| Error::Missing)?;
    // Even a reader creates the log and its index if they are missing. Without them no program has
    // the database open.
    if !log_of(&path).exists() {
        address.set_query(Some("immutable=1"));
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(address.as_str(), flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

pub(super) fn has_tables(connection: &Connection, tables: &[&str]) -> Result<bool> {
    for &table in tables {
        if !connection.table_exists(None, table)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The write-ahead log, where a running program's newest rows are.
pub(super) fn log_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// The text in a column that not every release of the client has.
pub(super) fn column(row: &Row<'_>, name: &str) -> Option<String> {
    row.get(name).ok()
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
                Self::Io(std::io::Error::other(message!(files.database_locked)))
            }
            _ => Self::Damaged(message!(files.database_cut_off)),
        }
    }
}
