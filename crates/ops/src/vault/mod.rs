//! A notebook that is backed by a folder. The files are the truth, and our rows only index them.

pub(crate) mod pages;
pub(crate) mod syncing;
pub(crate) mod watching;
pub(crate) mod writing;

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tomc_store::{Address, Notebook};

use crate::{App, Error, Result};

#[derive(Debug, Clone)]
pub(crate) struct Vault {
    pub(crate) id: i64,
    pub(crate) name: String,
    pub(crate) root: PathBuf,
    /// Of the files as they were when all were last indexed.
    stamp: Option<u64>,
}

impl Vault {
    pub(crate) fn of(notebook: Notebook) -> Option<Self> {
        Some(Self { id: notebook.id, name: notebook.name, root: notebook.folder?.into(), stamp: notebook.folder_stamp })
    }

    pub(crate) fn at(app: &App, address: &Address) -> Result<Option<Self>> {
        Ok(app.store(|store| store.notebook(address))?.and_then(Self::of))
    }

    pub(crate) fn address(&self) -> Address {
        Address::Name(self.name.clone())
    }

    /// Takes a turn at a job that one process does at a time; or gives nothing once `patience` is spent.
    fn lock(&self, app: &App, job: &str, patience: Duration) -> Result<Option<File>> {
        let (path, started) = (meeting_place(app).join(format!("{job}-{}.lock", self.id)), Instant::now());
        let file = tomc_store::open_private(&path).map_err(|error| Error::file(path.display(), error.into()))?;
        while file.try_lock().is_err() {
            if started.elapsed() > patience {
                return Ok(None);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(Some(file))
    }
}

/// A folder of empty files, by which processes take turns and ask the tray whether a vault has changed.
fn meeting_place(app: &App) -> PathBuf {
    app.database().with_added_extension("vaults")
}

pub(crate) fn refuse_vault(app: &App, address: &Address, what: &str) -> Result<()> {
    let refusal = |vault: Vault| {
        Error::invalid(
            format!("\"{}\" is a vault of your own files, and cannot be {what}.", vault.name),
            "Use another notebook.",
        )
    };
    Vault::at(app, address)?.map(refusal).map_or(Ok(()), Err)
}
