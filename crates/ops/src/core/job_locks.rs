//! Locks on work that only one process may do at a time.
//!
//! Each is a lock on an empty file, which the system releases however its holder ends. The files
//! are named by kinds of work and by ids, and never by a notebook's name or path.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::{App, Error, Result};

/// A process that waits for a lock tries it this often.
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

impl App {
    /// The folder of the lock files. Processes also ask the tray there whether a vault has changed.
    pub(crate) fn lock_folder(&self) -> PathBuf {
        tomc_store::beside(self.database(), "-turns")
    }

    /// Takes the lock of this name until the file is dropped, or gives `None` after `timeout`.
    pub(crate) fn take_lock(&self, name: &str, timeout: Duration) -> Result<Option<File>> {
        let started = Instant::now();
        let path = self.lock_file(name);
        let file = tomc_store::open_private(&path)
            .map_err(|error| Error::file(path.display(), error.into()))?;
        while file.try_lock().is_err() {
            if started.elapsed() >= timeout {
                return Ok(None);
            }
            std::thread::sleep(RETRY_INTERVAL);
        }
        Ok(Some(file))
    }

    /// Whether a process holds the lock of this name. Looking keeps takers out for an instant.
    pub(crate) fn is_lock_held(&self, name: &str) -> bool {
        File::open(self.lock_file(name))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn lock_file(&self, name: &str) -> PathBuf {
        self.lock_folder().join(format!("{name}.lock"))
    }
}
