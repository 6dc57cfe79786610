//! The SQLite files: their schemas, their migrations and every query on them.
//!
//! The main file holds what the user wrote or chose. The index file beside it holds what can be
//! rebuilt from a vault, and a third file the text of past sessions. Many processes use them at once.
//! Each write is one short `BEGIN IMMEDIATE` transaction. This crate knows no protocol and decides no
//! policy.

pub mod access;
mod backups;
mod database;
mod deleting;
mod encryption;
mod error;
mod index_file;
mod jobs;
mod notebooks;
mod python;
mod session_index;
mod sessions;
mod settings;
mod snapshots;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, Row, Transaction};

use database::connection::{self, Sharing};
use database::private::FileId;
use encryption::seal::Keyring;
use index_file::IndexFile;
use notebooks::search_index::MemoryIndexes;

pub use backups::{Backups, Unpacked};
pub use database::connection::Checking;
pub use database::private::{
    beside, create_folder, file_open_to_others, open_private, write_private,
};
pub use deleting::files::{delete_database, is_meant_as_database};
pub use deleting::purge::Purged;
pub use encryption::seal::{Key, KeySource, new_key};
pub use error::{CallerError, Error};
pub use index_file::pages::PageRow;
pub use index_file::{media, table_query};
pub use jobs::{Job, JobKind, JobStage, JobTask};
pub use notebooks::book::NotebookHandle;
pub use notebooks::checkouts::{Checkout, Marks};
pub use notebooks::entry::{Entry, Labels, OutdatedValue, label_key};
pub use notebooks::queries::{EntryFilter, EntryState};
pub use notebooks::shares::{ShareState, SharedRow};
pub use notebooks::terms::{EntryTerms, Sign};
pub use notebooks::writes::WriteProgress;
pub use notebooks::{Address, MAX_POSITION, Notebook, PERSONAL, name_for_folder};
pub use session_index::SessionIndex;
pub use session_index::catalogue::{FileEdit, IndexedFile, IndexedSession, SessionFacts};
pub use session_index::token_uses::StoredTokenUse;
pub use session_index::writing::IndexWriter;
pub use sessions::presence::{Presence, present_beside};
pub use sessions::transcripts::{ListedChat, ListedTranscript};
pub use sessions::usage::{Preparation, Slot, Totals};
pub use sessions::{HookEvent, Session, Sighting};
pub use snapshots::{Snapshot, SnapshotHeader};

tomc_messages::catalogue!(in "../messages" =>
    store,
);

pub type Result<T> = std::result::Result<T, Error>;

/// One process's connection to the main file and, once a vault is used, to the index file.
#[derive(Debug)]
pub struct Store {
    connection: Connection,
    path: PathBuf,
    file_id: Option<FileId>,
    sharing: Sharing,
    index_file: IndexFile,
    keyring: Keyring,
    memory_indexes: MemoryIndexes,
}

impl Store {
    /// A number that changes when another connection commits to either file.
    pub fn data_version(&self) -> Result<i64> {
        Ok(connection::data_version(&self.connection)? + self.index_file.data_version())
    }

    /// Whether there is no notebook and no snapshot.
    pub fn is_empty(&self) -> Result<bool> {
        let sql =
            "SELECT NOT EXISTS (SELECT 1 FROM notebook) AND NOT EXISTS (SELECT 1 FROM snapshot)";
        Ok(self.connection.query_row(sql, [], |row| row.get(0))?)
    }

    /// Changes the main file, whole or not at all.
    fn write<T>(&self, change: impl FnOnce(&Transaction<'_>) -> Result<T>) -> Result<T> {
        connection::write(&self.connection, change)
    }

    /// Runs one statement on the main file as a transaction of its own.
    fn write_one(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.write(|transaction| {
            transaction.execute(sql, values)?;
            Ok(())
        })
    }
}

/// Reads an ISO time, which without an offset is in UTC.
pub fn utc_time(text: &str) -> Option<Timestamp> {
    if let Ok(time) = text.parse() {
        return Some(time);
    }
    jiff::tz::TimeZone::UTC
        .to_timestamp(text.parse().ok()?)
        .ok()
}

/// When a file or a folder was last changed, if that can be told.
pub fn modified_at(path: &Path) -> Option<Timestamp> {
    path.metadata().ok()?.modified().ok()?.try_into().ok()
}

/// Reads a column of milliseconds since 1970.
fn time_at(row: &Row<'_>, column: impl rusqlite::RowIndex) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_millisecond(row.get(column)?).unwrap_or_default())
}

fn time_if_any(row: &Row<'_>, column: &str) -> rusqlite::Result<Option<Timestamp>> {
    let milliseconds: Option<i64> = row.get(column)?;
    Ok(milliseconds.and_then(|time| Timestamp::from_millisecond(time).ok()))
}

/// Notebook names match without regard to case, in any script.
fn name_key(name: &str) -> String {
    name.trim().to_lowercase()
}
