//! A notebook that is backed by a folder. The files are the truth, and our rows only index them.

pub(crate) mod backlog;
pub(crate) mod files;
pub(crate) mod media_pages;
pub(crate) mod page_facts;
pub(crate) mod pages;
pub(crate) mod reading;
mod storing;
pub(crate) mod syncing;
pub(crate) mod watching;

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use tomc_files::vault::{Base, DEFAULT_BASE};
use tomc_messages::{Message, message};
use tomc_store::{Address, JobKind, JobTask, Notebook};

use crate::core::wording::one_line;
use crate::{App, Error, Result};

/// A reason is one line of the log.
const MAX_REASON_CHARS: usize = 300;

/// A vault's notebook, as it was when it was looked up.
#[derive(Debug, Clone)]
pub(crate) struct Vault {
    pub(crate) id: i64,
    pub(crate) name: String,
    pub(crate) root: PathBuf,
    /// The name of the folder in it that TOMC writes to.
    pub(crate) base: String,
    /// The stamp of the whole folder, if the index matched the folder when it had that stamp.
    stamp: Option<u64>,
}

impl Vault {
    /// The vault that a notebook indexes, if it indexes one.
    pub(crate) fn of(notebook: Notebook) -> Option<Self> {
        Some(Self {
            base: base_of(&notebook).to_owned(),
            id: notebook.id,
            name: notebook.name,
            root: notebook.folder?.into(),
            stamp: notebook.folder_stamp,
        })
    }

    /// The vault at this address, if there is a notebook there and it is a vault.
    pub(crate) fn at(app: &App, address: &Address) -> Result<Option<Self>> {
        let notebook = app.store(|store| store.notebook(address))?;
        Ok(notebook.and_then(Self::of))
    }

    pub(crate) fn all(app: &App) -> Result<Vec<Self>> {
        let notebooks = app.store(|store| store.notebooks())?;
        Ok(notebooks.into_iter().filter_map(Self::of).collect())
    }

    pub(crate) fn address(&self) -> Address {
        Address::Name(self.name.clone())
    }

    /// The part of the vault that is written. `reason` goes into the log with each change.
    pub(crate) fn writable_part(&self, app: &App, reason: Option<&str>) -> Base<'_> {
        let reason = reason.map(|reason| one_line(reason, MAX_REASON_CHARS));
        Base {
            root: &self.root,
            name: &self.base,
            reason: reason.filter(|reason| !reason.is_empty()),
            now: app.now(),
        }
    }

    /// The file that lists the steps of a move while they are taken.
    pub(crate) fn move_journal(&self, app: &App) -> PathBuf {
        app.lock_folder().join(format!("move-{}.json", self.id))
    }

    /// The task of doing this kind of work on this vault.
    pub(crate) fn task(&self, kind: JobKind) -> JobTask {
        JobTask {
            kind,
            notebook_id: Some(self.id),
        }
    }

    /// Takes this vault's own lock for a purpose, or gives `None` after `timeout`.
    pub(crate) fn lock(&self, app: &App, purpose: &str, timeout: Duration) -> Result<Option<File>> {
        app.take_lock(&format!("{purpose}-{}", self.id), timeout)
    }
}

/// The name of the folder that TOMC writes to in a vault.
pub(crate) fn base_of(vault: &Notebook) -> &str {
    vault.base.as_deref().unwrap_or(DEFAULT_BASE)
}

/// Fails if the notebook is a vault. `what` is what cannot be done to one, such as "encrypted".
pub(crate) fn refuse_vault(app: &App, address: &Address, what: Message) -> Result<()> {
    let Some(Vault { name, .. }) = Vault::at(app, address)? else {
        return Ok(());
    };
    Err(Error::invalid(
        message!(vaults.is_a_vault, name, what),
        message!(errors.fix_other_notebook),
    ))
}
