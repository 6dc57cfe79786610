//! The file that holds the searchable text of past sessions.
//!
//! It is a file of its own, so that turning the search off can simply delete it. No process keeps
//! it open between calls. `catalogue` lists what it holds, `chunks` reads their text, `token_uses`
//! keeps their counts of tokens, and `writing` changes it.

pub(crate) mod catalogue;
mod chunks;
mod offers;
pub(crate) mod token_uses;
pub(crate) mod writing;

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::database::connection::{self, Sharing};
use crate::database::private;
use crate::deleting::scrub::{self, SCRUB_TIMEOUT};
use crate::{Error, Result};

const SCHEMA: &str = include_str!("schema.sql");
const SCHEMA_VERSION: usize = 1;
/// "TOMS" in ASCII.
const APPLICATION_ID: i32 = 0x544f_4d53;
/// A chunk takes over a third of SQLite's usual page, which would leave much of each page empty.
const PAGE_BYTES: usize = 16 << 10;
const SEARCH_INDEX: &str = "chunk_index";

/// A connection to the index of past sessions.
#[derive(Debug)]
pub struct SessionIndex {
    connection: Connection,
    path: PathBuf,
}

impl SessionIndex {
    pub fn path_beside(main_file: &Path) -> PathBuf {
        private::beside(main_file, private::SESSIONS_SUFFIX)
    }

    /// Opens the index that belongs to a main file, and makes it if there is none.
    pub fn open(main_file: &Path) -> Result<Self> {
        let path = Self::path_beside(main_file);
        let connection = connection::shared_if_possible(|sharing| connect(&path, sharing))?;
        Ok(Self { connection, path })
    }

    /// Whether there is an index, or a log that has outlived one.
    pub fn exists(main_file: &Path) -> bool {
        private::database_exists(&Self::path_beside(main_file))
    }

    /// Deletes the index. Windows refuses that while another process is in the midst of using it.
    pub fn delete(main_file: &Path) -> Result<()> {
        Ok(private::remove_database(&Self::path_beside(main_file))?)
    }

    /// Has everything that `look` reads come from one moment.
    pub fn at_one_moment<T, E: From<Error>>(
        &self,
        look: impl FnOnce() -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let _moment = self
            .connection
            .unchecked_transaction()
            .map_err(Error::from)?;
        look()
    }

    /// Whether bytes of a deleted session, or of a secret that was recognised late, may remain.
    pub fn needs_scrub(&self) -> Result<bool> {
        Ok(scrub::unscrubbed_purges(&self.connection)?.is_some())
    }

    /// Removes those bytes.
    pub fn scrub(&self) -> Result<()> {
        let Some(purges) = scrub::unscrubbed_purges(&self.connection)? else {
            return Ok(());
        };
        scrub::clear(&self.connection, SEARCH_INDEX)?;
        scrub::finish(&self.connection, &self.path, purges, SCRUB_TIMEOUT)
    }
}

fn connect(path: &Path, sharing: Sharing) -> Result<Connection> {
    let index = connection::connect(path, sharing)?;
    index.pragma_update(None, "page_size", PAGE_BYTES)?;
    connection::configure(&index, path)?;
    // What a power cut loses is read again from the transcripts.
    index.pragma_update(None, "synchronous", "NORMAL")?;
    connection::create_or_check_schema(&index, SCHEMA, APPLICATION_ID, SCHEMA_VERSION)?;
    Ok(index)
}
