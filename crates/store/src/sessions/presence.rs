//! Which MCP servers are running. Each holds a lock on an empty file, which the system releases
//! however the process ends, so there is no heartbeat and no stale "active".

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::database::private;
use crate::{Result, Store};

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
    /// Counts a connection as present. `id` must be fit for a file name.
    pub fn announce(&self, id: &str) -> Result<Presence> {
        let folder = folder_beside(&self.path);
        // The file is hidden until it is locked, or another process could delete it as a dead
        // one's.
        let hidden_path = folder.join(format!(".{id}"));
        let lock = private::open_private(&hidden_path)?;
        lock.lock()?;
        let path = folder.join(id);
        fs::rename(hidden_path, &path)?;
        Ok(Presence { _lock: lock, path })
    }

    /// The ids of the connections that are present. The files of dead ones are removed.
    pub fn present(&self) -> Vec<String> {
        present_beside(&self.path)
    }
}

/// As [`Store::present`], for a database that need not be open.
pub fn present_beside(database: &Path) -> Vec<String> {
    let Ok(files) = fs::read_dir(folder_beside(database)) else {
        return Vec::new();
    };
    let mut ids = Vec::new();
    for file in files.flatten() {
        let Ok(id) = file.file_name().into_string() else {
            continue;
        };
        if id.starts_with('.') {
            continue;
        }
        match is_locked(&file.path()) {
            Ok(true) => ids.push(id),
            Ok(false) => _ = fs::remove_file(file.path()),
            // Its owner has just removed it.
            Err(_) => {}
        }
    }
    ids
}

fn folder_beside(database: &Path) -> PathBuf {
    private::beside(database, "-live")
}

fn is_locked(path: &Path) -> std::io::Result<bool> {
    let attempt = File::open(path)?.try_lock_shared();
    Ok(matches!(attempt, Err(TryLockError::WouldBlock)))
}
