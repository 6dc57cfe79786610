//! The index file, which holds what can be rebuilt from a vault.
//!
//! This module opens the file at its first use, and deletes one that cannot be trusted. The main
//! file alone says which vaults exist. Whoever needs both write locks takes the index file's first.

pub mod media;
mod moving;
pub(crate) mod pages;
mod scrubbing;
pub mod table_query;
mod tables;
pub(crate) mod vaults;

use std::cell::{Cell, Ref, RefCell};
use std::fs::File;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::database::connection::{self, Sharing};
use crate::database::private::{self, FileId};
use crate::{Error, Result};

const SCHEMA: &str = include_str!("schema.sql");
const SCHEMA_VERSION: usize = 3;
/// "TOMI" in ASCII.
const APPLICATION_ID: i32 = 0x544f_4d49;
/// Each opening counts as this many commits, so that a new file never repeats an old data version.
const VERSIONS_PER_OPENING: i64 = 1 << 32;

/// The index file beside one main file.
#[derive(Debug)]
pub(crate) struct IndexFile {
    path: PathBuf,
    opened: RefCell<Option<Opened>>,
    openings: Cell<i64>,
    /// The file was lost after its pages were last listed, so that list is no guide to what it has.
    is_page_list_outdated: Cell<bool>,
}

#[derive(Debug)]
struct Opened {
    connection: Connection,
    file_id: Option<FileId>,
    sharing: Sharing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum IfMissing {
    Create,
    Skip,
}

impl IndexFile {
    /// Touches no file.
    pub(crate) fn beside(main_file: &Path) -> Self {
        Self {
            path: private::beside(main_file, private::INDEX_SUFFIX),
            opened: RefCell::default(),
            openings: Cell::default(),
            is_page_list_outdated: Cell::default(),
        }
    }

    pub(crate) fn is_held_alone(&self) -> bool {
        let opened = self.opened.borrow();
        opened
            .as_ref()
            .is_some_and(|opened| opened.sharing == Sharing::Alone)
    }

    /// A number that changes when another connection commits, or the file is lost or replaced.
    pub(crate) fn data_version(&self) -> i64 {
        let commits = self.read_if_usable(connection::data_version);
        commits.map_or(0, |commits| {
            self.openings.get() * VERSIONS_PER_OPENING + commits
        })
    }

    /// Gives nothing if the file is missing or cannot be read, which must not fail a mere listing.
    pub(crate) fn read_if_usable<T>(
        &self,
        look: impl FnOnce(&Connection) -> Result<T>,
    ) -> Option<T> {
        let index = self.connect(IfMissing::Skip).ok()??;
        look(&index).ok()
    }

    pub(crate) fn discard_if_damaged(&self) -> Result<()> {
        let verdict = self.read_if_usable(|index| Ok(connection::check_whole(index)));
        if matches!(verdict, Some(Err(Error::Damaged))) {
            self.discard()?;
        }
        Ok(())
    }

    /// Deletes the file that we have open, unless another process has already replaced it.
    fn discard(&self) -> Result<()> {
        let Some(Opened { file_id, .. }) = self.close() else {
            return Ok(());
        };
        let _lock = self.lock()?;
        if private::file_id(&self.path) == file_id {
            private::remove_database(&self.path)?;
        }
        Ok(())
    }

    fn close(&self) -> Option<Opened> {
        self.is_page_list_outdated.set(true);
        self.opened.take()
    }

    fn connect_or_create(&self) -> Result<Ref<'_, Connection>> {
        self.connect(IfMissing::Create)?.ok_or(Error::IndexLost)
    }

    /// The connection to the file that is at the path now. The last one given must be dropped
    /// first.
    fn connect(&self, if_missing: IfMissing) -> Result<Option<Ref<'_, Connection>>> {
        if self.is_stale() {
            self.close();
        }
        if self.opened.borrow().is_none() {
            self.opened.replace(self.open(if_missing)?);
        }
        let opened = self.opened.borrow();
        Ok(Ref::filter_map(opened, |opened| Some(&opened.as_ref()?.connection)).ok())
    }

    fn is_stale(&self) -> bool {
        let opened = self.opened.borrow();
        opened.as_ref().is_some_and(|opened| {
            private::file_id(&self.path) != opened.file_id
                || connection::schema_version(&opened.connection).ok() != Some(SCHEMA_VERSION)
        })
    }

    fn open(&self, if_missing: IfMissing) -> Result<Option<Opened>> {
        if if_missing == IfMissing::Skip && !self.has_any_file() {
            return Ok(None);
        }
        let _lock = self.lock()?;
        if self.path.metadata().is_ok_and(|file| file.len() > 0) {
            match connection::shared_if_possible(|sharing| self.open_as(sharing)) {
                Err(Error::Damaged | Error::Foreign) => {}
                opened => return opened.map(Some),
            }
        }
        // The side files go too, since a process that has the old file open still uses them.
        private::remove_database(&self.path)?;
        if if_missing == IfMissing::Skip {
            return Ok(None);
        }
        connection::shared_if_possible(|sharing| self.open_as(sharing)).map(Some)
    }

    fn open_as(&self, sharing: Sharing) -> Result<Opened> {
        let index = connection::connect(&self.path, sharing)?;
        let is_new = connection::has_no_tables(&index)?;
        if !is_new {
            let is_ours = connection::application_id(&index)? == APPLICATION_ID
                && connection::schema_version(&index)? == SCHEMA_VERSION;
            if !is_ours {
                return Err(Error::Foreign);
            }
            connection::check_if_small(&index, &self.path, connection::Checking::Usual)?;
        }
        connection::configure(&index, &self.path)?;
        if is_new {
            connection::create_or_check_schema(&index, SCHEMA, APPLICATION_ID, SCHEMA_VERSION)?;
        }
        self.openings.set(self.openings.get() + 1);
        Ok(Opened {
            connection: index,
            file_id: private::file_id(&self.path),
            sharing,
        })
    }

    /// One process at a time opens or deletes the file, so that none pairs it with another's log.
    fn lock(&self) -> Result<File> {
        let lock = private::open_private(&private::beside(&self.path, ".lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn has_any_file(&self) -> bool {
        private::database_exists(&self.path)
    }
}
