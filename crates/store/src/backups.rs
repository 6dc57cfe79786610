//! Backups: the whole database at one moment, in gzip.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use tempfile::{NamedTempFile, TempDir};

use crate::{Error, KeySource, Result, Session, Sighting, Store, private, purge};

const PREFIX: &str = "memory-";
const SUFFIX: &str = ".sqlite3.gz";
const TIME: &str = "%Y%m%dT%H%M%S%.3f";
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
        self.folder.join(format!("{PREFIX}{}Z{remark}{SUFFIX}", now.strftime(TIME)))
    }

    /// When a backup was made, by its name.
    pub fn time_of(path: &Path) -> Option<Timestamp> {
        let name = path.file_name()?.to_str()?.strip_prefix(PREFIX)?;
        jiff::tz::TimeZone::UTC.to_timestamp(jiff::civil::DateTime::strptime(TIME, name.split_once('Z')?.0).ok()?).ok()
    }

    /// Deletes what a process that was killed at its work has left. With `waits`, work under way ends first.
    pub fn sweep(&self, waits: bool) -> io::Result<()> {
        let left = || self.named(|name| name.starts_with(WORK_PREFIX));
        if left().is_empty() {
            return Ok(());
        }
        let lock = self.lock_file()?;
        if waits { lock.lock() } else { Ok(lock.try_lock()?) }?;
        left().iter().try_for_each(std::fs::remove_dir_all)
    }

    fn lock_file(&self) -> io::Result<File> {
        private::open_private(&private::beside(&self.folder, ".lock"))
    }

    fn workplace(&self) -> io::Result<Workplace> {
        private::create_folder(&self.folder)?;
        let lock = self.lock_file()?;
        lock.lock_shared()?;
        Ok(Workplace { folder: tempfile::Builder::new().prefix(WORK_PREFIX).tempdir_in(&self.folder)?, _lock: lock })
    }

    /// The file appears whole or not at all.
    pub fn write(&self, store: &Store, path: &Path) -> Result<()> {
        self.write_from(&store.connection, path)
    }

    fn write_from(&self, source: &Connection, path: &Path) -> Result<()> {
        let workplace = self.workplace()?;
        let copy = NamedTempFile::new_in(&workplace.folder)?;
        source.execute("VACUUM INTO ?", [copy.path().to_string_lossy()])?;
        // Words that a purge has yet to scrub must not be kept.
        let copied = Connection::open(copy.path())?;
        copied.pragma_update(None, "temp_store", "MEMORY")?;
        purge::vacuum(&copied)?;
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
        self.sweep(true)?;
        let paths = self.list();
        paths.iter().try_for_each(std::fs::remove_file)?;
        Ok(paths.len())
    }

    fn pack(&self, file: &Path, path: &Path) -> Result<()> {
        let workplace = self.workplace()?;
        let mut packed = GzEncoder::new(NamedTempFile::new_in(&workplace.folder)?, Compression::new(3));
        io::copy(&mut File::open(file)?, &mut packed)?;
        let packed = packed.finish()?;
        packed.as_file().sync_all()?;
        Ok(packed.persist(path).map(drop).map_err(io::Error::from)?)
    }

    pub fn unpack(&self, backup: File, now: Timestamp, keys: KeySource) -> Result<Unpacked> {
        let workplace = self.workplace()?;
        let path = workplace.folder.path().join("unpacked");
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
        Ok(Unpacked { store, _workplace: workplace })
    }
}

impl Store {
    /// Replaces everything in one transaction, so that other processes can stay connected. What was there goes to
    /// `replaced` within that transaction, so that no write falls between the two. Settings and pauses stay as they are.
    pub fn restore(&mut self, Unpacked { store: backup, .. }: &Unpacked, replaced: Option<&Path>) -> Result<()> {
        let mut settings = self.settings()?;
        settings.remove(crate::vectors::MODEL);
        backup.change_settings(&settings)?;
        for Session { client, id, is_connection, last_seen_at: at, .. } in
            self.sessions()?.iter().filter(|session| session.paused)
        {
            backup.see_session(Sighting {
                client,
                id,
                is_connection: *is_connection,
                folder: None,
                transcript_path: None,
                event: "pause",
                at: *at,
            })?;
            backup.pause_session(client, id, true)?;
        }
        // To them it is a purge, after which no cache holds.
        let purges = self.purges()?.max(backup.purges()?) + 1;
        backup.connection.execute("UPDATE upkeep SET purges = ?", [purges])?;
        let swap = Backup::new(&backup.connection, &mut self.connection)?;
        let step =
            |pages: i32, outcome: StepResult| if swap.step(pages)? == outcome { Ok(()) } else { Err(Error::Busy) };
        // This takes the write lock.
        step(0, StepResult::More)?;
        replaced.map(|path| Backups::of(&self.path).write_from(&Connection::open(&self.path)?, path)).transpose()?;
        step(-1, StepResult::Done)?;
        drop(swap);
        _ = self.scrub(purge::SCRUB_PATIENCE);
        Ok(())
    }
}
