//! What one process shares among its calls: the database, opened at first use, and its caches.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tomc_files::Places;
use tomc_store::{Key, KeySource, Store};

use crate::caches::Caches;
use crate::desk::Desk;
use crate::operations::handoff::WriteHandoff;
use crate::operations::settings::Settings;
use crate::{Error, Result};

/// How often a long-lived process looks for expired snapshots.
const UPKEEP_INTERVAL: SignedDuration = SignedDuration::from_mins(10);

#[derive(Debug, Clone)]
pub struct Config {
    pub database: PathBuf,
    pub places: Places,
    /// The `tomc` that assistants should start, by a path that outlives an upgrade.
    pub program: fn() -> PathBuf,
    /// Tries a program as an MCP server, and counts its tools or says what went wrong.
    pub probe: fn(&Path) -> std::result::Result<usize, String>,
    pub keychain: Keychain,
    pub clock: fn() -> Timestamp,
    pub time_zone: fn() -> TimeZone,
}

/// Where the key of the encrypted notebooks is kept. An error says why it cannot be reached.
#[derive(Debug, Clone, Copy)]
pub struct Keychain {
    pub read: KeySource,
    pub write: fn(Key) -> std::result::Result<(), String>,
}

#[derive(Debug)]
pub struct App {
    config: Config,
    store: Mutex<Option<Store>>,
    last_upkeep: Mutex<Option<Timestamp>>,
    caches: Mutex<Caches>,
    pub(crate) desk: Mutex<Option<Arc<Desk>>>,
    pub(crate) drafts: Mutex<Vec<WriteHandoff>>,
    pub(crate) encoder: crate::meaning::asking::Loaded,
}

impl App {
    /// Touches no file.
    pub fn new(config: Config) -> Self {
        Self {
            config,
            store: Mutex::default(),
            last_upkeep: Mutex::default(),
            caches: Mutex::default(),
            desk: Mutex::default(),
            drafts: Mutex::default(),
            encoder: Arc::default(),
        }
    }

    pub fn database(&self) -> &Path {
        &self.config.database
    }

    /// A number that changes when another process changes the data. Asking also keeps up retention.
    pub fn revision(&self) -> Result<i64> {
        self.store(|store| store.data_version())
    }

    /// Closes the database until its next use. The last process to do so folds the log into the file.
    pub fn close(&self) {
        *lock(&self.store) = None;
    }

    /// Leaves expiry and scrubbing to another process, for a hook that must be quick.
    pub fn skip_upkeep(&self) {
        *lock(&self.last_upkeep) = Some(self.now());
    }

    /// Lets go of every history that is held in memory.
    pub fn drop_histories(&self) {
        (*lock(&self.desk), *self.caches()) = (None, Caches::default());
    }

    /// The worktree of a folder that work was done in. The home and root folders are nobody's project.
    pub(crate) fn project_of(&self, folder: &str) -> Option<String> {
        let project = tomc_files::worktree_of(Path::new(folder));
        (project.parent().is_some() && project != self.places().home()).then(|| project.display().to_string())
    }

    pub(crate) fn places(&self) -> &Places {
        &self.config.places
    }

    pub(crate) fn program(&self) -> PathBuf {
        (self.config.program)()
    }

    pub(crate) fn probe(&self, program: &Path) -> std::result::Result<usize, String> {
        (self.config.probe)(program)
    }

    pub(crate) fn now(&self) -> Timestamp {
        (self.config.clock)()
    }

    pub(crate) fn today(&self) -> Date {
        self.time_zone().to_datetime(self.now()).date()
    }

    pub(crate) fn keychain(&self) -> Keychain {
        self.config.keychain
    }

    pub(crate) fn time_zone(&self) -> TimeZone {
        (self.config.time_zone)()
    }

    /// Uses the database, after any expiry that is due.
    pub(crate) fn store<T>(&self, query: impl FnOnce(&mut Store) -> tomc_store::Result<T>) -> Result<T> {
        let now = self.now();
        self.store_at_once(|store| {
            let mut last_upkeep = lock(&self.last_upkeep);
            if last_upkeep.is_none_or(|last| now.duration_since(last).abs() > UPKEEP_INTERVAL) {
                *last_upkeep = Some(now);
                crate::outbox::expire(self);
                _ = tomc_store::Backups::of(self.database()).sweep(false);
                let settings = Settings::load(store)?;
                // Lists leave expired snapshots out anyway, so a busy database need not fail the call.
                if let Err(error) = keep_up(store, &settings, now) {
                    tracing::warn!("upkeep is postponed: {error}");
                }
            }
            query(store)
        })
    }

    /// Uses the database with no upkeep.
    pub(crate) fn store_at_once<T>(&self, query: impl FnOnce(&mut Store) -> tomc_store::Result<T>) -> Result<T> {
        let mut slot = lock(&self.store);
        let run = || {
            if slot.take_if(|store| store.is_stale()).is_some() {
                *lock(&self.caches) = Caches::default();
            }
            let store = match slot.take() {
                Some(store) => store,
                None => Store::open(self.database(), self.now(), self.keychain().read)?,
            };
            let store = slot.insert(store);
            let result = query(store)?;
            // Whichever process forgot something, no copy of it may stay in this one.
            if let Ok(purges) = store.purges() {
                lock(&self.caches).drop_if_older_than(purges);
                lock(&self.desk).take_if(|desk| desk.is_notebook && desk.purges != purges);
            }
            Ok(result)
        };
        let outcome = run();
        slot.take_if(|store| store.is_held_alone());
        outcome.map_err(|error| Error::store(self.database(), &error))
    }

    pub(crate) fn has_opened_store(&self) -> bool {
        lock(&self.store).is_some()
    }

    /// How many purges there have been, to be noted before a source is read. Reading a file needs no database, so
    /// without one this is a number that no database has, and nothing is cached or saved under it.
    pub(crate) fn purges(&self) -> i64 {
        self.store(|store| store.purges()).unwrap_or(-1)
    }

    pub(crate) fn caches(&self) -> MutexGuard<'_, Caches> {
        lock(&self.caches)
    }
}

fn keep_up(store: &Store, settings: &Settings, now: Timestamp) -> tomc_store::Result<()> {
    store.expire(settings.cutoff(store.confirmed_time(now)?))?;
    crate::memory::projects::stamp_checkouts(store)?;
    store.scrub(std::time::Duration::ZERO)
}

/// A panic in one call must not take the later ones with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
