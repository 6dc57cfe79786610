//! What one process shares among its calls: the database, opened at first use, and its caches.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use tomc_files::Places;
use tomc_messages::Message;
use tomc_store::{Checking, Key, KeySource, Store};

use crate::core::kept::{KeptByType, KeptInMemory, KeptUntil};
use crate::{Error, Result};

/// No database has this count of purges, so no snapshot is saved under it.
const UNKNOWN_PURGES: i64 = -1;

/// What a door hands to the app: its paths, its clock and its ways to reach the system.
#[derive(Debug, Clone)]
pub struct Config {
    pub database: PathBuf,
    pub places: Places,
    /// The `tomc` that assistants should start, by a path that outlives an upgrade.
    pub program: fn() -> PathBuf,
    /// Tries a program as an MCP server, and counts its tools or says what went wrong.
    pub probe: fn(&Path) -> std::result::Result<usize, Message>,
    pub keychain: Keychain,
    pub clock: fn() -> Timestamp,
    pub time_zone: fn() -> TimeZone,
}

/// Where the key of the encrypted notebooks is kept. An error says why it cannot be reached.
#[derive(Debug, Clone, Copy)]
pub struct Keychain {
    pub read: KeySource,
    pub write: fn(Key) -> std::result::Result<(), Message>,
}

/// The state of one process. Every operation runs on it.
#[derive(Debug)]
pub struct App {
    config: Config,
    checking: Checking,
    store: Mutex<Option<Store>>,
    /// The count of purges that this process saw last.
    seen_purges: AtomicI64,
    kept: Mutex<KeptByType>,
    pub(crate) last_upkeep: Mutex<Option<Timestamp>>,
    /// A notebook has changed since the gate last looked.
    pub(crate) has_changed_notebook: AtomicBool,
    is_worker: AtomicBool,
    running_jobs: AtomicUsize,
}

impl App {
    /// Makes the app without touching any file.
    pub fn new(config: Config) -> Self {
        Self {
            config,
            checking: Checking::Usual,
            store: Mutex::default(),
            seen_purges: AtomicI64::default(),
            kept: Mutex::default(),
            last_upkeep: Mutex::default(),
            has_changed_notebook: AtomicBool::default(),
            is_worker: AtomicBool::default(),
            running_jobs: AtomicUsize::default(),
        }
    }

    /// This app for a hook, which spends less time on checking the database.
    pub fn hurried(mut self) -> Self {
        self.checking = Checking::Hurried;
        self
    }

    /// An app like this one, on another database.
    pub(crate) fn with_database(&self, database: PathBuf) -> Self {
        Self::new(Config {
            database,
            ..self.config.clone()
        })
    }

    /// Marks this process as the worker, which fails rather than make a deleted database again.
    pub fn become_worker(&self) {
        self.is_worker.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_worker(&self) -> bool {
        self.is_worker.load(Ordering::Relaxed)
    }

    /// Runs a job. Until it ends, a database that the user has deleted is an error, and is not
    /// made again.
    pub(crate) fn as_job<T>(&self, job: impl FnOnce() -> T) -> T {
        self.running_jobs.fetch_add(1, Ordering::Relaxed);
        let outcome = job();
        self.running_jobs.fetch_sub(1, Ordering::Relaxed);
        outcome
    }

    fn may_create_database(&self) -> bool {
        !self.is_worker() && self.running_jobs.load(Ordering::Relaxed) == 0
    }

    /// The path of the database.
    pub fn database(&self) -> &Path {
        &self.config.database
    }

    /// A number that changes when another process changes the data.
    pub fn revision(&self) -> Result<i64> {
        self.store(|store| store.data_version())
    }

    /// Closes the database until its next use. The last process to close it folds the
    /// write-ahead log into the file.
    pub fn close(&self) {
        *lock(&self.store) = None;
    }

    /// Lets go of every history that is held in memory.
    pub fn drop_histories(&self) {
        self.drop_kept(KeptUntil::WindowCloses);
    }

    /// Lets go of whatever is held for this lifetime or a shorter one.
    pub(crate) fn drop_kept(&self, lifetime: KeptUntil) {
        lock(&self.kept).end(lifetime);
    }

    /// A feature's state in memory, which is made at its first use.
    pub(crate) fn kept<T: KeptInMemory>(&self) -> Arc<Mutex<T>> {
        lock(&self.kept).get()
    }

    /// The worktree of a folder that work was done in. The home and root folders are nobody's
    /// project.
    pub fn project_of(&self, folder: &str) -> Option<String> {
        let project = tomc_files::worktree_of(Path::new(folder));
        if project.parent().is_none() || project == self.places().home() {
            return None;
        }
        Some(project.display().to_string())
    }

    pub(crate) fn places(&self) -> &Places {
        &self.config.places
    }

    pub(crate) fn program(&self) -> PathBuf {
        (self.config.program)()
    }

    pub(crate) fn probe(&self, program: &Path) -> std::result::Result<usize, Message> {
        (self.config.probe)(program)
    }

    pub(crate) fn now(&self) -> Timestamp {
        (self.config.clock)()
    }

    pub(crate) fn today(&self) -> Date {
        self.day_of(self.now())
    }

    /// The user's own day at this time.
    pub(crate) fn day_of(&self, time: Timestamp) -> Date {
        self.time_zone().to_datetime(time).date()
    }

    pub(crate) fn keychain(&self) -> Keychain {
        self.config.keychain
    }

    pub(crate) fn time_zone(&self) -> TimeZone {
        (self.config.time_zone)()
    }

    /// Uses the database, which is opened at its first use.
    pub(crate) fn store<T>(
        &self,
        query: impl FnOnce(&mut Store) -> tomc_store::Result<T>,
    ) -> Result<T> {
        let mut slot = lock(&self.store);
        let result = self.take_or_open(&mut slot).and_then(|store| {
            let store = slot.insert(store);
            let value = query(store)?;
            self.notice_purges(store);
            Ok(value)
        });
        // A connection that keeps other processes out is not kept beyond one use.
        slot.take_if(|store| store.is_held_alone());
        result.map_err(|error| Error::store(self.database(), &error))
    }

    /// As [`Self::store`], for work that may take seconds. The other threads of this process open
    /// another connection meanwhile, and so do not wait for it.
    pub(crate) fn store_for_long<T>(
        &self,
        work: impl FnOnce(&Store) -> tomc_store::Result<T>,
    ) -> Result<T> {
        let taken = self.take_or_open(&mut lock(&self.store));
        let result = taken.and_then(|store| {
            let outcome = work(&store);
            self.notice_purges(&store);
            if !store.is_held_alone() {
                *lock(&self.store) = Some(store);
            }
            outcome
        });
        result.map_err(|error| Error::store(self.database(), &error))
    }

    /// Whichever process has forgotten something, no copy of it may stay in this one.
    fn notice_purges(&self, store: &Store) {
        let Ok(purges) = store.purges() else { return };
        let seen_before = self.seen_purges.swap(purges, Ordering::Relaxed);
        if purges != seen_before {
            self.drop_kept(KeptUntil::AnyDeletion);
        }
    }

    fn take_or_open(&self, slot: &mut Option<Store>) -> tomc_store::Result<Store> {
        if slot.take_if(|store| store.is_stale()).is_some() {
            self.drop_kept(KeptUntil::AnyDeletion);
        }
        match slot.take() {
            Some(store) => Ok(store),
            None if !self.may_create_database() && !self.database().exists() => {
                Err(tomc_store::Error::Deleted)
            }
            None => Store::open(
                self.database(),
                self.now(),
                self.keychain().read,
                self.checking,
            ),
        }
    }

    pub(crate) fn has_opened_store(&self) -> bool {
        lock(&self.store).is_some()
    }

    /// How many purges there have been, to be noted before a source is read. This never fails,
    /// since reading a file needs no database.
    pub(crate) fn purges(&self) -> i64 {
        self.store(|store| store.purges()).unwrap_or(UNKNOWN_PURGES)
    }
}

/// Locks a mutex even if it is poisoned, so that a panic in one call does not fail the later ones.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has the engine get ready to judge notes, on another thread and once in a process.
pub(crate) fn warm_up_for_notes() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| _ = std::thread::spawn(tomc_engine::notes::warm_up));
}
