//! Opens the database, after making sure that it is ours to change.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use crate::seal::Keyring;
use crate::{Backups, Error, KeySource, Result, Store, migrations, private};

/// A waiting writer looks this often. SQLite's own handler backs off to 100 ms, and so can miss
/// every gap between the batches of an import.
const LOCK_POLL: Duration = Duration::from_millis(1);
const LOCK_POLLS: i32 = 5000;
/// A file of up to this size is checked from end to end when it is opened. In a larger one that
/// would slow every command, so damage is reported when a query meets it.
const MAX_CHECKED_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    Shared,
    /// Sharing needs a file for the log's index. On a full disk, one process at a time keeps that index in memory.
    Alone,
}

impl Store {
    /// Opens or creates the database at `path`. A damaged, foreign or newer one is left as it is.
    pub fn open(path: &Path, now: Timestamp, keys: KeySource) -> Result<Self> {
        match Self::open_as(Sharing::Shared, path, now, keys) {
            Err(Error::DiskFull) => Self::open_as(Sharing::Alone, path, now, keys),
            opened => opened,
        }
    }

    /// Whether this connection keeps every other process out, so that it should be closed after each use.
    pub fn is_held_alone(&self) -> bool {
        self.sharing == Sharing::Alone
    }

    fn open_as(sharing: Sharing, path: &Path, now: Timestamp, keys: KeySource) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        private::create_folder(folder)?;
        // SQLite would create it readable by all. Its side files take this file's mode.
        if let Err(error) = private::options().create_new(true).open(path)
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(error.into());
        }

        let mut connection = Connection::open_with_flags(
            path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        connection.busy_handler(Some(wait_for_lock))?;
        if sharing == Sharing::Alone {
            connection.pragma_update(None, "locking_mode", "exclusive")?;
        }
        let inspection = connection.transaction()?;
        let version = migrations::version(&inspection)?;
        if path.metadata()?.len() <= MAX_CHECKED_BYTES
            && inspection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))?
                != "ok"
        {
            return Err(Error::Damaged);
        }
        inspection.finish()?;

        for suffix in ["", "-wal", "-shm"] {
            private::restrict(&private::beside(path, suffix));
        }
        // A folder that the user chose may hold other things, and is theirs to manage.
        if folder.ends_with(".tomc") {
            private::restrict(folder);
        }
        switch_to_wal(&connection)?;
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
             PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;",
        )?;

        connection.set_prepared_statement_cache_capacity(64);
        // Otherwise a cached statement is compiled again for each new value that is bound to it.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        let store = Self {
            connection,
            path: path.to_owned(),
            file_id: private::file_id(path),
            sharing,
            keyring: Keyring::new(keys),
            memory_indexes: Default::default(),
        };
        if version < migrations::LATEST {
            store.write(|transaction| {
                // A database that is new, although it has a safety copy, stands where one was lost.
                if migrations::version(transaction)? == 0 {
                    Backups::of(path).keep_safety_copy()?;
                }
                migrations::migrate(&store, transaction)
            })?;
        }
        store.import_python_once(now)?;
        Ok(store)
    }

    /// Takes the write lock, and gives it back at once.
    pub fn wait_for_writers(&self) -> Result<()> {
        self.begin_write().map(drop)
    }

    /// Reads every page and index, and takes the write lock once.
    pub fn check_integrity(&self) -> Result<()> {
        if self
            .connection
            .query_row("PRAGMA integrity_check(1)", [], |row| {
                row.get::<_, String>(0)
            })?
            != "ok"
        {
            return Err(Error::Damaged);
        }
        self.write(|transaction| {
            Ok(transaction
                .execute("UPDATE upkeep SET purges = purges", [])
                .map(drop)?)
        })
    }

    /// A checkpoint that waits for readers keeps writers out meanwhile, so this tries again and again instead.
    pub(crate) fn empty_log(&self, patience: Duration) -> Result<()> {
        let impatient = Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        impatient.busy_timeout(Duration::ZERO)?;
        retried(patience, || {
            let is_busy =
                impatient.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
            if is_busy { Err(Error::Busy) } else { Ok(()) }
        })
    }

    /// Whether the file has been deleted or replaced, or a newer release has migrated it, so that
    /// this connection must not write any more.
    pub fn is_stale(&self) -> bool {
        let version = self
            .connection
            .pragma_query_value(None, "user_version", |row| row.get::<_, usize>(0));
        private::file_id(&self.path) != self.file_id
            || version.is_ok_and(|version| version != migrations::LATEST)
    }
}

fn wait_for_lock(polls: i32) -> bool {
    std::thread::sleep(LOCK_POLL);
    polls < LOCK_POLLS
}

/// The switch upgrades a read lock, and SQLite fails that at once rather than call the busy handler.
fn switch_to_wal(connection: &Connection) -> Result<()> {
    retried(LOCK_POLL * LOCK_POLLS as u32, || {
        Ok(connection.pragma_update(None, "journal_mode", "wal")?)
    })
}

fn retried(patience: Duration, attempt: impl Fn() -> Result<()>) -> Result<()> {
    let started = std::time::Instant::now();
    loop {
        match attempt() {
            Err(Error::Busy) if started.elapsed() < patience => std::thread::sleep(LOCK_POLL),
            outcome => return outcome,
        }
    }
}
