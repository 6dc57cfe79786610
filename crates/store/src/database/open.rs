//! Opens the main file, after making sure that it is ours to change.

use std::path::Path;

use jiff::Timestamp;

use crate::database::connection::{self, Checking, Sharing};
use crate::database::{migrations, private};
use crate::encryption::seal::Keyring;
use crate::index_file::IndexFile;
use crate::notebooks::search_index::MemoryIndexes;
use crate::{Backups, KeySource, Result, Store, python};

/// The folder that we make for the database, unless the user chooses another.
const OWN_FOLDER: &str = ".tomc";

impl Store {
    /// Opens or creates the database at `path`. A damaged, foreign or newer one is left as it is.
    pub fn open(path: &Path, now: Timestamp, keys: KeySource, checking: Checking) -> Result<Self> {
        let store = Self::open_main_file(path, now, keys, checking)?;
        // A move that fails, as on a full disk, is tried again at the next opening. It must not
        // keep the user from their notes.
        _ = store.move_vaults_to_index_file();
        Ok(store)
    }

    /// Opens and migrates the main file, and leaves in it any vault that an older release put
    /// there.
    pub(crate) fn open_main_file(
        path: &Path,
        now: Timestamp,
        keys: KeySource,
        checking: Checking,
    ) -> Result<Self> {
        connection::shared_if_possible(|sharing| Self::open_as(sharing, path, now, keys, checking))
    }

    fn open_as(
        sharing: Sharing,
        path: &Path,
        now: Timestamp,
        keys: KeySource,
        checking: Checking,
    ) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        private::create_folder(folder)?;
        let mut connection = connection::connect(path, sharing)?;

        let inspection = connection.transaction()?;
        let version = migrations::version(&inspection)?;
        connection::check_if_small(&inspection, path, checking)?;
        inspection.finish()?;

        // A folder that the user chose may hold other things, and is theirs to manage.
        if folder.ends_with(OWN_FOLDER) {
            tomc_system::restrict_to_owner(folder);
        }
        connection::configure(&connection, path)?;
        let store = Self {
            connection,
            path: path.to_owned(),
            file_id: private::file_id(path),
            sharing,
            index_file: IndexFile::beside(path),
            keyring: Keyring::new(keys),
            memory_indexes: MemoryIndexes::default(),
        };
        if version < migrations::LATEST {
            store.upgrade()?;
        }
        python::copy_once(&store, now)?;
        Ok(store)
    }

    fn upgrade(&self) -> Result<()> {
        self.write(|transaction| {
            // A new database that already has a safety copy stands where one was lost.
            if migrations::version(transaction)? == 0 {
                Backups::of(&self.path).keep_safety_copy()?;
            }
            migrations::migrate(self, transaction)?;
            // An index file that is already there may hold the vaults of the lost database.
            self.request_routine_index_scrub()
        })
    }

    /// Whether this store keeps every other process out, and so should be closed after each use.
    pub fn is_held_alone(&self) -> bool {
        self.sharing == Sharing::Alone || self.index_file.is_held_alone()
    }

    /// Takes the write lock, and gives it back at once.
    pub fn wait_for_writers(&self) -> Result<()> {
        connection::begin_write(&self.connection)?.rollback()?;
        Ok(())
    }

    /// Reads every page and index, and writes once. A damaged index file is deleted, to be rebuilt.
    pub fn check_integrity(&self) -> Result<()> {
        connection::check_whole(&self.connection)?;
        self.index_file.discard_if_damaged()?;
        self.write_one("UPDATE upkeep SET purges = purges", [])
    }

    /// Whether the main file has been deleted or replaced, or a newer release has migrated it, so
    /// that this store must not write any more.
    pub fn is_stale(&self) -> bool {
        let version = connection::schema_version(&self.connection);
        private::file_id(&self.path) != self.file_id
            || version.is_ok_and(|version| version != migrations::LATEST)
    }
}
