//! Backups: the whole database at one moment, in gzip.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use rusqlite::Connection;
use tempfile::{NamedTempFile, TempDir};

use crate::{Error, KeySource, Result, Store, private, purge};

const PREFIX: &str = "memory-";
const SUFFIX: &str = ".sqlite3.gz";
const TIME: &str = "%Y%m%dT%H%M%S%.3f";
const WORK_PREFIX: &str = ".working-";
const SAFETY_COPY: &str = "safety-copy";

/// The backups that we manage for one database.
#[derive(Debug, Clone)]
pub struct Backups {
    pub folder: PathBuf,
}

/// A backup that has been unpacked, checked and migrated. Its files go with it.
#[derive(Debug)]
pub struct Unpacked {
    pub store: Store,
    _workplace: Workplace,
}

/// A folder for plain copies. While the lock is held, no process sweeps it away.
#[derive(Debug)]
struct Workplace {
    folder: TempDir,
    _lock: File,
}

impl Backups {
    pub fn of(database: &Path) -> Self {
        Self {
            folder: private::beside(database, "-backups"),
        }
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<PathBuf> {
        let mut paths = self.named(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        paths.sort();
        paths
    }

    fn named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let files = self.folder.read_dir().into_iter().flatten().flatten();
        files
            .filter(|file| is_wanted(&file.file_name().to_string_lossy()))
            .map(|file| file.path())
            .collect()
    }

    /// `remark` ends its name.
    pub fn path_for(&self, now: Timestamp, remark: &str) -> PathBuf {
        self.folder
            .join(format!("{PREFIX}{}Z{remark}{SUFFIX}", now.strftime(TIME)))
    }

    /// When a backup was made. The safety copy has no time in its name, so its file's time is used.
    pub fn time_of(path: &Path) -> Option<Timestamp> {
        let Some(name) = path.file_name()?.to_str()?.strip_prefix(PREFIX) else {
            return path.metadata().ok()?.modified().ok()?.try_into().ok();
        };
        jiff::tz::TimeZone::UTC
            .to_timestamp(jiff::civil::DateTime::strptime(TIME, name.split_once('Z')?.0).ok()?)
            .ok()
    }

    /// Deletes what a process that was killed at its work has left. With `waits`, work under way ends first.
    pub fn sweep(&self, waits: bool) -> io::Result<()> {
        let left = || self.named(|name| name.starts_with(WORK_PREFIX));
        if left().is_empty() {
            return Ok(());
        }
        let lock = self.lock_file()?;
        if waits {
            lock.lock()
        } else {
            Ok(lock.try_lock()?)
        }?;
        left().iter().try_for_each(std::fs::remove_dir_all)
    }

    fn lock_file(&self) -> io::Result<File> {
        private::open_private(&private::beside(&self.folder, ".lock"))
    }

    fn workplace(&self) -> io::Result<Workplace> {
        private::create_folder(&self.folder)?;
        let lock = self.lock_file()?;
        lock.lock_shared()?;
        Ok(Workplace {
            folder: tempfile::Builder::new()
                .prefix(WORK_PREFIX)
                .tempdir_in(&self.folder)?,
            _lock: lock,
        })
    }

    /// The file appears whole or not at all.
    pub fn write(&self, store: &Store, path: &Path) -> Result<()> {
        self.write_from(&store.connection, path)
    }

    pub(crate) fn write_from(&self, source: &Connection, path: &Path) -> Result<()> {
        let workplace = self.workplace()?;
        let (copy, _) = workplace.copy(source)?;
        persist(workplace.pack(copy.path())?, path)
    }

    /// The one automatic copy. It is no backup of the user's: every purge deletes it.
    pub fn safety_copy(&self) -> PathBuf {
        self.folder.join(format!("{SAFETY_COPY}{SUFFIX}"))
    }

    /// Replaces the safety copy, and returns true. If something is deleted meanwhile, it writes nothing.
    pub fn write_safety_copy(&self, store: &Store) -> Result<bool> {
        let workplace = self.workplace()?;
        let (copy, purges) = workplace.copy(&store.connection)?;
        let packed = workplace.pack(copy.path())?;
        // The write lock keeps a purge from falling between the check and the rename.
        store.write(|transaction| {
            let is_current = purge::count(transaction)? == purges;
            if is_current {
                persist(packed, &self.safety_copy())?;
            }
            Ok(is_current)
        })
    }

    pub fn remove_safety_copy(&self) -> io::Result<()> {
        match std::fs::remove_file(self.safety_copy()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// Turns the safety copy into a backup, which no copy of a new and empty database will replace.
    pub(crate) fn keep_safety_copy(&self) -> io::Result<()> {
        let Some(made_at) = Self::time_of(&self.safety_copy()) else {
            return Ok(());
        };
        std::fs::rename(
            self.safety_copy(),
            self.path_for(made_at, &format!("-{SAFETY_COPY}")),
        )
    }

    /// Whether a safety copy has outlived its database.
    pub fn has_copy_of_lost_database(&self) -> bool {
        !self
            .named(|name| name.ends_with(&format!("-{SAFETY_COPY}{SUFFIX}")))
            .is_empty()
    }

    /// Moves a damaged database, and its log, out of the way.
    pub fn set_aside(&self, database: &Path, path: &Path) -> Result<()> {
        self.pack(database, path)?;
        let log = private::beside(database, "-wal");
        if log.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            self.pack(
                &log,
                &private::beside(
                    &path.with_extension("").with_extension(""),
                    &format!("-log{SUFFIX}"),
                ),
            )?;
        }
        ["-wal", "-shm"]
            .iter()
            .for_each(|suffix| _ = std::fs::remove_file(private::beside(database, suffix)));
        Ok(std::fs::remove_file(database)?)
    }

    /// Deletes them all, and says how many there were.
    pub fn erase(&self) -> Result<usize> {
        self.sweep(true)?;
        let paths = self.list();
        paths.iter().try_for_each(std::fs::remove_file)?;
        Ok(paths.len())
    }

    fn pack(&self, file: &Path, path: &Path) -> Result<()> {
        let workplace = self.workplace()?;
        persist(workplace.pack(file)?, path)
    }

    pub fn unpack(&self, backup: File, now: Timestamp, keys: KeySource) -> Result<Unpacked> {
        let workplace = self.workplace()?;
        let path = workplace.folder.path().join("unpacked");
        let copied = io::copy(
            &mut GzDecoder::new(BufReader::new(backup)),
            &mut private::options().create_new(true).open(&path)?,
        );
        match copied {
            Err(error) if error.kind() == io::ErrorKind::StorageFull => {
                return Err(Error::DiskFull);
            }
            Err(_) | Ok(0) => return Err(Error::Damaged),
            Ok(_) => {}
        }
        let store = Store::open(&path, now, keys)?;
        store.check_integrity()?;
        Ok(Unpacked {
            store,
            _workplace: workplace,
        })
    }
}

impl Workplace {
    /// Copies the database as it is at one moment, and gives its count of purges then.
    fn copy(&self, source: &Connection) -> Result<(NamedTempFile, i64)> {
        let copy = NamedTempFile::new_in(&self.folder)?;
        source.execute("VACUUM INTO ?", [copy.path().to_string_lossy()])?;
        // Words that a purge has yet to scrub must not be kept.
        let copied = Connection::open(copy.path())?;
        copied.pragma_update(None, "temp_store", "MEMORY")?;
        purge::vacuum(&copied)?;
        Ok((copy, purge::count(&copied)?))
    }

    fn pack(&self, file: &Path) -> Result<NamedTempFile> {
        let mut packed = GzEncoder::new(NamedTempFile::new_in(&self.folder)?, Compression::new(3));
        io::copy(&mut File::open(file)?, &mut packed)?;
        let packed = packed.finish()?;
        packed.as_file().sync_all()?;
        Ok(packed)
    }
}

fn persist(file: NamedTempFile, path: &Path) -> Result<()> {
    file.persist(path).map_err(io::Error::from)?;
    Ok(())
}
