//! Jobs that one process does at a time.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::{App, Error, Result};

impl App {
    /// A folder of empty files, by which processes take turns and ask the tray whether a vault has changed.
    pub(crate) fn meeting_place(&self) -> PathBuf {
        tomc_store::beside(self.database(), "-turns")
    }

    /// The turn lasts until the file is dropped. It gives nothing once `patience` is spent.
    pub(crate) fn take_turn(&self, job: &str, patience: Duration) -> Result<Option<File>> {
        let (path, started) = (
            self.meeting_place().join(format!("{job}.lock")),
            Instant::now(),
        );
        let file = tomc_store::open_private(&path)
            .map_err(|error| Error::file(path.display(), error.into()))?;
        while file.try_lock().is_err() {
            if started.elapsed() >= patience {
                return Ok(None);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(Some(file))
    }
}
