//! Which MCP servers are running. Each holds a lock on an empty file, which the system releases
//! however the process ends, so there is no heartbeat and no stale "active".

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use crate::{Result, Store, private};

/// Keeps a connection counted as present until it is dropped.
#[derive(Debug)]
pub struct Presence {
    _lock: File,
    path: PathBuf,
}

impl Drop for Presence {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

impl Store {
    /// `id` must be fit for a file name.
    pub fn announce(&self, id: &str) -> Result<Presence> {
        let folder = private::beside(&self.path, "-live");
        private::create_folder(&folder)?;
        // It gets its name only once it is locked, or another process could sweep it away as dead.
        let (unnamed, path) = (folder.join(format!(".{id}")), folder.join(id));
        let lock = private::options()
            .create(true)
            .truncate(true)
            .open(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, &path)?;
        Ok(Presence { _lock: lock, path })
    }

    /// The ids of the connections that are present. The files of dead ones are removed.
    pub fn present(&self) -> Vec<String> {
        let files = fs::read_dir(private::beside(&self.path, "-live"))
            .into_iter()
            .flatten()
            .flatten();
        let named = files.filter_map(|file| {
            Some((
                file.file_name()
                    .into_string()
                    .ok()
                    .filter(|id| !id.starts_with('.'))?,
                file.path(),
            ))
        });
        named
            .filter_map(|(id, path)| {
                let is_held = matches!(
                    File::open(&path).ok()?.try_lock_shared(),
                    Err(TryLockError::WouldBlock)
                );
                if !is_held {
                    _ = fs::remove_file(path);
                }
                is_held.then_some(id)
            })
            .collect()
    }
}
