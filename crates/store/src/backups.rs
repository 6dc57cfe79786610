//! Backups: the whole database at one moment, in gzip.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use rusqlite::backup::{Backup, StepResult};
use tempfile::{NamedTempFile, TempDir};

use crate::{Error, KeySource, Result, Store, private};

const PREFIX: &str = "memory-";
const SUFFIX: &str = ".sqlite3.gz";
const WORK_PREFIX: &str = ".working-";

/// The backups that we manage for one database.
#[derive(Debug, Clone)]
pub struct Backups {
    pub folder: PathBuf,
}

/// A backup that has been unpacked, checked and migrated. Its files go with it.
#[derive(Debug)]
pub struct Unpacked {
    pub store: Store,
    _folder: TempDir,
}

impl Backups {
    pub fn of(database: &Path) -> Self {
        Self { folder: private::beside(database, "-backups") }
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<PathBuf> {
        let mut paths = self.named(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        paths.sort();
        paths
    }

    fn named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let files = self.folder.read_dir().into_iter().flatten().flatten();
        files.filter(|file| is_wanted(&file.file_name().to_string_lossy())).map(|file| file.path()).collect()
    }

    /// `remark` ends its name.
    pub fn path_for(&self, now: Timestamp, remark: &str) -> PathBuf {
        self.folder.join(format!("{PREFIX}{}{remark}{SUFFIX}", now.strftime("%Y%m%dT%H%M%S%.3fZ")))
    }

    /// Deletes what a process that was killed at its work has left.
    pub fn sweep(&self) -> io::Result<()> {
        self.named(|name| name.starts_with(WORK_PREFIX)).iter().try_for_each(std::fs::remove_dir_all)
    }

    fn workplace(&self) -> io::Result<TempDir> {
        private::create_folder(&self.folder)?;
        tempfile::Builder::new().prefix(WORK_PREFIX).tempdir_in(&self.folder)
    }

    /// The file appears whole or not at all.
    pub fn write(&self, store: &Store, path: &Path) -> Result<()> {
        let workplace = self.workplace()?;
        let copy = NamedTempFile::new_in(&workplace)?;
        // Words that a purge has yet to scrub must not be copied.
        store.scrub()?;
        store.connection.execute("VACUUM INTO ?", [copy.path().to_string_lossy()])?;
        self.pack(copy.path(), path)
    }

    /// Moves a damaged database, and its log, out of the way.
    pub fn set_aside(&self, database: &Path, path: &Path) -> Result<()> {
        self.pack(database, path)?;
        let log = private::beside(database, "-wal");
        if log.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            self.pack(&log, &private::beside(&path.with_extension("").with_extension(""), &format!("-log{SUFFIX}")))?;
        }
        ["-wal", "-shm"].iter().for_each(|suffix| _ = std::fs::remove_file(private::beside(database, suffix)));
        Ok(std::fs::remove_file(database)?)
    }

    /// Deletes them all, and says how many there were.
    pub fn erase(&self) -> Result<usize> {
        self.sweep()?;
        let paths = self.list();
        paths.iter().try_for_each(std::fs::remove_file)?;
        Ok(paths.len())
    }

    fn pack(&self, file: &Path, path: &Path) -> Result<()> {
        let workplace = self.workplace()?;
        let mut packed = GzEncoder::new(NamedTempFile::new_in(&workplace)?, Compression::new(3));
        io::copy(&mut File::open(file)?, &mut packed)?;
        let packed = packed.finish()?;
        packed.as_file().sync_all()?;
        Ok(packed.persist(path).map(drop).map_err(io::Error::from)?)
    }

    pub fn unpack(&self, backup: File, now: Timestamp, keys: KeySource) -> Result<Unpacked> {
        let folder = self.workplace()?;
        let path = folder.path().join("unpacked");
        let copied = io::copy(
            &mut GzDecoder::new(BufReader::new(backup)),
            &mut private::options().create_new(true).open(&path)?,
        );
        match copied {
            Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(Error::DiskFull),
            Err(_) | Ok(0) => return Err(Error::Damaged),
            Ok(_) => {}
        }
        let store = Store::open(&path, now, keys)?;
        store.check_integrity()?;
        Ok(Unpacked { store, _folder: folder })
    }
}

impl Store {
    /// Replaces everything in one transaction, so that other processes can stay connected.
    pub fn restore(&mut self, Unpacked { store: backup, .. }: &Unpacked) -> Result<()> {
        // To them it is a purge, after which no cache holds.
        let purges = self.purges()?.max(backup.purges()?) + 1;
        backup.connection.execute("UPDATE upkeep SET purges = ?", [purges])?;
        if Backup::new(&backup.connection, &mut self.connection)?.step(-1)? != StepResult::Done {
            return Err(Error::Busy);
        }
        _ = self.scrub();
        Ok(())
    }
}
