//! A notebook that is backed by a folder. The files are the truth, and our rows only index them.

pub(crate) mod pages;
pub(crate) mod reading;
pub(crate) mod syncing;
pub(crate) mod watching;

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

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
        Some(Self {
            id: notebook.id,
            name: notebook.name,
            root: notebook.folder?.into(),
            stamp: notebook.folder_stamp,
        })
    }

    pub(crate) fn at(app: &App, address: &Address) -> Result<Option<Self>> {
        Ok(app
            .store(|store| store.notebook(address))?
            .and_then(Self::of))
    }

    pub(crate) fn address(&self) -> Address {
        Address::Name(self.name.clone())
    }

    pub(crate) fn lock(&self, app: &App, job: &str, patience: Duration) -> Result<Option<File>> {
        app.take_turn(&format!("{job}-{}", self.id), patience)
    }
}

pub(crate) fn refuse_vault(app: &App, address: &Address, what: &str) -> Result<()> {
    let refusal = |vault: Vault| {
        Error::invalid(
            format!(
                "\"{}\" is a vault of your own files, and cannot be {what}.",
                vault.name
            ),
            "Use another notebook.",
        )
    };
    Vault::at(app, address)?.map(refusal).map_or(Ok(()), Err)
}
