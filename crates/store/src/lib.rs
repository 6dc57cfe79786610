//! The SQLite database: schema, migrations and every query on it.
//!
//! Many processes use one file at once. Each write is one short `BEGIN IMMEDIATE` transaction that
//! is on disk when it returns. This crate knows no protocol and decides no policy.

mod backups;
mod checkouts;
mod clock;
mod dismissals;
mod entries;
mod error;
mod index;
mod jobs;
mod merging;
mod migrations;
mod notebooks;
mod offers;
mod open;
mod pages;
mod presence;
mod private;
mod purge;
mod python;
mod restoring;
mod seal;
mod sealing;
mod sessions;
mod settings;
mod snapshots;
mod summaries;
mod transcripts;
mod usage;
mod vectors;
mod writes;

use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::{Connection, Row, Transaction, TransactionBehavior};

pub use backups::{Backups, Unpacked};
pub use checkouts::{Checkout, Marks};
pub use entries::{Entry, Labels, OutdatedValue, label_key};
pub use error::Error;
pub use index::{Digest, Shelf, Wanted};
pub use jobs::{Job, JobKind, JobStage, JobTask};
pub use notebooks::{Address, Book, MAX_POSITION, Notebook, name_for_folder};
pub use pages::PageRow;
pub use presence::Presence;
pub use private::{beside, create_folder, is_open_to_others, open_private, write_private};
pub use purge::Purged;
pub use python::utc_time;
pub use seal::{Key, KeySource, new_key};
pub use sessions::{Session, Sighting};
pub use snapshots::{Snapshot, SnapshotHeader};
pub use transcripts::{Heading, Skimmed};
pub use usage::{Preparation, Slot, Totals};
pub use writes::WriteProgress;

pub type Result<T> = std::result::Result<T, Error>;

/// One connection to the database.
#[derive(Debug)]
pub struct Store {
    connection: Connection,
    path: PathBuf,
    file_id: Option<private::FileId>,
    sharing: open::Sharing,
    keyring: seal::Keyring,
    memory_indexes: notebooks::MemoryIndexes,
}

impl Store {
    /// A number that changes when another connection commits.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self
            .connection
            .pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Whether there is no notebook and no snapshot.
    pub fn is_empty(&self) -> Result<bool> {
        let sql =
            "SELECT NOT EXISTS (SELECT 1 FROM notebook) AND NOT EXISTS (SELECT 1 FROM snapshot)";
        Ok(self.connection.query_row(sql, [], |row| row.get(0))?)
    }

    fn begin_write(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(
            &self.connection,
            TransactionBehavior::Immediate,
        )?)
    }

    fn write<T>(&self, change: impl FnOnce(&Transaction<'_>) -> Result<T>) -> Result<T> {
        let transaction = self.begin_write()?;
        let result = change(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }
}

fn time_at(row: &Row<'_>, column: &str) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_millisecond(row.get(column)?).unwrap_or_default())
}

fn time_if_any(row: &Row<'_>, column: &str) -> rusqlite::Result<Option<Timestamp>> {
    Ok(row
        .get::<_, Option<i64>>(column)?
        .and_then(|time| Timestamp::from_millisecond(time).ok()))
}

/// Notebook names match without regard to case, in any script.
fn name_key(name: &str) -> String {
    name.trim().to_lowercase()
}
