//! How a connection to either file is set up, checked and written through.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use crate::database::private;
use crate::{Error, Result};

/// A waiting writer looks this often. SQLite's own handler backs off to 100 ms, and so can miss
/// every gap between the batches of an import.
const LOCK_POLL: Duration = Duration::from_millis(1);
/// A writer gives up after this many looks, which take about five seconds.
const MAX_LOCK_POLLS: i32 = 5000;
/// The cache of pages grows only as they are read, up to the search index of 50,000 notes.
const PAGE_CACHE_KIB: i32 = 8 << 10;
/// The cache has room for every statement that one call runs again and again.
const CACHED_STATEMENTS: usize = 64;

/// Whether other processes can use a file while we have it open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    Shared,
    /// Sharing needs a file for the log's index. On a full disk, one process at a time keeps that
    /// index in memory instead.
    Alone,
}

/// Calls `open` to share the file or, if the disk has no room for that, to hold it alone.
pub(crate) fn shared_if_possible<T>(open: impl Fn(Sharing) -> Result<T>) -> Result<T> {
    match open(Sharing::Shared) {
        Err(Error::DiskFull) => open(Sharing::Alone),
        opened => opened,
    }
}

/// Connects to a file, which is made if it is missing. An existing file is not changed.
pub(crate) fn connect(path: &Path, sharing: Sharing) -> Result<Connection> {
    // SQLite would make the file readable by all. On Unix, its side files take this file's mode.
    private::create_if_missing(path)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_handler(Some(wait_for_lock))?;
    if sharing == Sharing::Alone {
        connection.pragma_update(None, "locking_mode", "exclusive")?;
    }
    Ok(connection)
}

/// Sets up a connection to a file that is known to be ours to change.
pub(crate) fn configure(connection: &Connection, path: &Path) -> Result<()> {
    private::restrict_database(path);
    // The switch upgrades a read lock, and SQLite fails that at once rather than wait.
    retry_while_busy(LOCK_POLL * MAX_LOCK_POLLS.unsigned_abs(), || {
        Ok(connection.pragma_update(None, "journal_mode", "wal")?)
    })?;
    if cfg!(windows) {
        // The first read makes the side files, which get the rights of their folder.
        schema_version(connection)?;
        private::restrict_database(path);
    }
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
         PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;",
    )?;
    // A negative size is in KiB.
    connection.pragma_update(None, "cache_size", -PAGE_CACHE_KIB)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // Otherwise a cached statement is compiled again for each new value that is bound to it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(())
}

/// How much time an opening may spend on checking a file from end to end, which takes about 3 ms
/// for each MiB. In a file that is too large for that, damage shows when a query meets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checking {
    Usual,
    /// Someone's prompt is waiting.
    Hurried,
}

/// Fails if the file is damaged and small enough to be checked at every opening.
pub(crate) fn check_if_small(
    connection: &Connection,
    path: &Path,
    checking: Checking,
) -> Result<()> {
    let max_bytes = match checking {
        Checking::Usual => 8 << 20,
        Checking::Hurried => 512 << 10,
    };
    if path.metadata()?.len() > max_bytes {
        return Ok(());
    }
    check_pages(connection)
}

/// Fails if any page of the file is damaged. It does not compare the indexes with their tables.
pub(crate) fn check_pages(connection: &Connection) -> Result<()> {
    run_check(connection, "PRAGMA quick_check(1)")
}

/// Fails if any page or index of the file is damaged.
pub(crate) fn check_whole(connection: &Connection) -> Result<()> {
    run_check(connection, "PRAGMA integrity_check(1)")
}

fn run_check(connection: &Connection, pragma: &str) -> Result<()> {
    let verdict: String = connection.query_row(pragma, [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Error::Damaged);
    }
    Ok(())
}

/// The number with which a program marks a file as its own.
pub(crate) fn application_id(connection: &Connection) -> Result<i32> {
    Ok(connection.pragma_query_value(None, "application_id", |row| row.get(0))?)
}

/// The version of the file's schema.
pub(crate) fn schema_version(connection: &Connection) -> Result<usize> {
    // This is asked before every use of the database, so the statement is kept.
    let mut query = connection.prepare_cached("PRAGMA user_version")?;
    let version: i32 = query.query_row([], |row| row.get(0))?;
    Ok(version.unsigned_abs() as usize)
}

/// A number that changes when another connection commits.
pub(crate) fn data_version(connection: &Connection) -> Result<i64> {
    Ok(connection.pragma_query_value(None, "data_version", |row| row.get(0))?)
}

pub(crate) fn has_no_tables(connection: &Connection) -> Result<bool> {
    let sql = "SELECT count(*) = 0 FROM sqlite_schema";
    Ok(connection.query_row(sql, [], |row| row.get(0))?)
}

/// Takes the file's write lock.
pub(crate) fn begin_write(connection: &Connection) -> Result<Transaction<'_>> {
    Ok(Transaction::new_unchecked(
        connection,
        TransactionBehavior::Immediate,
    )?)
}

/// Gives a new file its tables, and fails for a file of another kind or version.
pub(crate) fn create_or_check_schema(
    connection: &Connection,
    schema: &str,
    id: i32,
    version: usize,
) -> Result<()> {
    if schema_version(connection)? == 0 {
        write(connection, |transaction| {
            // Another process may have made the tables meanwhile.
            if has_no_tables(transaction)? {
                transaction.execute_batch(schema)?;
                transaction.pragma_update(None, "application_id", id)?;
                transaction.pragma_update(None, "user_version", version)?;
            }
            Ok(())
        })?;
    }
    if application_id(connection)? != id {
        return Err(Error::Damaged);
    }
    match schema_version(connection)? {
        found if found == version => Ok(()),
        found => Err(Error::Newer {
            found,
            known: version,
        }),
    }
}

/// Makes a change whole or not at all.
pub(crate) fn write<T>(
    connection: &Connection,
    change: impl FnOnce(&Transaction<'_>) -> Result<T>,
) -> Result<T> {
    let transaction = begin_write(connection)?;
    let result = change(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

/// Opens a further connection, which fails at once rather than wait for a lock.
pub(crate) fn connect_without_waiting(path: &Path) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(Duration::ZERO)?;
    Ok(connection)
}

/// Folds the log into the file and empties it. A checkpoint that waits for readers keeps writers
/// out meanwhile, so this tries again and again instead.
pub(crate) fn empty_log(path: &Path, timeout: Duration) -> Result<()> {
    let connection = connect_without_waiting(path)?;
    retry_while_busy(timeout, || {
        // This copies the pages while others go on writing, and leaves the next step little to do.
        connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?;
        let is_busy =
            connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if is_busy { Err(Error::Busy) } else { Ok(()) }
    })
}

fn wait_for_lock(polls: i32) -> bool {
    std::thread::sleep(LOCK_POLL);
    polls < MAX_LOCK_POLLS
}

fn retry_while_busy(timeout: Duration, attempt: impl Fn() -> Result<()>) -> Result<()> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(Error::Busy) if started.elapsed() < timeout => std::thread::sleep(LOCK_POLL),
            outcome => return outcome,
        }
    }
}
