//! Backups and the safety copy: the main file at one moment, in gzip. None holds the index file.

mod giving_way;
mod restoring;
mod workplace;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use rusqlite::Connection;

use crate::database::private;
use crate::{KeySource, Result, Store, modified_at};
use giving_way::PurgeWatch;
use workplace::Workplace;

/// A backup's name is the prefix, its time in UTC, a `Z`, any remark, and the suffix.
const PREFIX: &str = "memory-";
const TIME_FORMAT: &str = "%Y%m%dT%H%M%S%.3f";
const SUFFIX: &str = ".sqlite3.gz";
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

impl Backups {
    /// The remark of a backup that holds what a restore has replaced.
    pub const REPLACED: &str = "-replaced";
    /// The remark of a backup that was the safety copy of a database which has been lost.
    pub const LOST: &str = "-safety-copy";

    /// The backups of the database at this path. It touches no file.
    pub fn of(database: &Path) -> Self {
        Self {
            folder: private::beside(database, "-backups"),
        }
    }

    /// Every backup, oldest first. The safety copy is not one of them.
    pub fn list(&self) -> Vec<PathBuf> {
        let mut paths = self.files_named(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        paths.sort();
        paths
    }

    fn files_named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let Ok(files) = self.folder.read_dir() else {
            return Vec::new();
        };
        files
            .flatten()
            .filter(|file| is_wanted(&file.file_name().to_string_lossy()))
            .map(|file| file.path())
            .collect()
    }

    /// The path for a backup that is made now. `remark` ends its name.
    pub fn path_for(&self, now: Timestamp, remark: &str) -> PathBuf {
        let time = now.strftime(TIME_FORMAT);
        self.folder.join(format!("{PREFIX}{time}Z{remark}{SUFFIX}"))
    }

    /// Whether [`Backups::path_for`] was given exactly this remark for a backup.
    pub fn has_remark(path: &Path, remark: &str) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.contains(&format!("Z{remark}."))
    }

    /// When a backup was made. The safety copy has no time in its name, so its file's time is used.
    pub fn time_of(path: &Path) -> Option<Timestamp> {
        let name = path.file_name()?.to_str()?;
        let Some(after_prefix) = name.strip_prefix(PREFIX) else {
            return modified_at(path);
        };
        let (time, _remark) = after_prefix.split_once('Z')?;
        let time = DateTime::strptime(TIME_FORMAT, time).ok()?;
        TimeZone::UTC.to_timestamp(time).ok()
    }

    /// Writes a backup of the store to `path`. The file appears whole or not at all.
    pub fn write(&self, store: &Store, path: &Path) -> Result<()> {
        self.write_from(&store.connection, path)
    }

    fn write_from(&self, source: &Connection, path: &Path) -> Result<()> {
        let workplace = Workplace::within(&self.folder)?;
        let copy = workplace.copy(source)?;
        Ok(workplace.pack(copy.file, path)?.commit()?)
    }

    /// The one automatic copy. It is no backup of the user's: every purge deletes it.
    pub fn safety_copy(&self) -> PathBuf {
        self.folder.join(format!("{SAFETY_COPY}{SUFFIX}"))
    }

    /// Replaces the safety copy, and says whether it has. It has not if a purge came meanwhile.
    pub fn write_safety_copy(&self, store: &Store) -> Result<bool> {
        let workplace = Workplace::within(&self.folder)?;
        let staged = PurgeWatch::during(store, |watch| {
            let copy = workplace.copy(&store.connection)?;
            let packed = workplace.pack(watch.guard(copy.file), &self.safety_copy())?;
            Ok((packed, copy.purges))
        })?;
        let Some((packed, purges)) = staged else {
            return Ok(false);
        };
        // The write lock keeps a purge from falling between the check and the rename.
        store.write(|_| {
            let is_current = store.purges()? == purges;
            if is_current {
                packed.commit()?;
            }
            Ok(is_current)
        })
    }

    /// Deletes the safety copy, if there is one.
    pub fn remove_safety_copy(&self) -> io::Result<()> {
        private::remove_if_present(&self.safety_copy())
    }

    /// The newest safety copy that has outlived its database.
    pub fn copy_of_lost_database(&self) -> Option<PathBuf> {
        let ending = format!("{}{SUFFIX}", Self::LOST);
        self.files_named(|name| name.ends_with(&ending))
            .into_iter()
            .max()
    }

    /// Whether a restore has replaced the database since this backup was made.
    pub fn was_restored_since(&self, backup: &Path) -> bool {
        let is_later_restore =
            |other: &PathBuf| other.as_path() > backup && Self::has_remark(other, Self::REPLACED);
        self.list().iter().any(is_later_restore)
    }

    /// Turns the safety copy into a backup, which no copy of a new and empty database will replace.
    pub(crate) fn keep_safety_copy(&self) -> io::Result<()> {
        let Some(made_at) = Self::time_of(&self.safety_copy()) else {
            return Ok(());
        };
        let backup = self.path_for(made_at, Self::LOST);
        fs::rename(self.safety_copy(), backup)
    }

    /// Packs a damaged database into `path`, and its log beside that, and then deletes them.
    pub fn set_aside(&self, database: &Path, path: &Path) -> Result<()> {
        let workplace = Workplace::within(&self.folder)?;
        workplace.pack(File::open(database)?, path)?.commit()?;
        let [log, log_index, _] = private::with_side_files(database);
        if log.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            let without_suffix = path.with_extension("").with_extension("");
            let packed_log = private::beside(&without_suffix, &format!("-log{SUFFIX}"));
            workplace.pack(File::open(&log)?, &packed_log)?.commit()?;
        }
        _ = fs::remove_file(log);
        _ = fs::remove_file(log_index);
        Ok(fs::remove_file(database)?)
    }

    /// Deletes the folders that killed processes have left. While another process is at work in
    /// one, this waits for it if `waits` is true, and otherwise fails.
    pub fn sweep(&self, waits: bool) -> io::Result<()> {
        workplace::sweep(&self.folder, waits)
    }

    /// Deletes every backup, and says how many there were.
    pub fn erase(&self) -> Result<usize> {
        self.sweep(true)?;
        let paths = self.list();
        for path in &paths {
            fs::remove_file(path)?;
        }
        Ok(paths.len())
    }

    /// Opens a copy of a backup. The backup itself is not changed.
    pub fn unpack(&self, backup: File, now: Timestamp, keys: KeySource) -> Result<Unpacked> {
        let workplace = Workplace::within(&self.folder)?;
        // An older release's backup keeps its vaults' sections, which a restore then moves.
        let store = Store::open_main_file(
            &workplace.unpack(backup)?,
            now,
            keys,
            crate::Checking::Usual,
        )?;
        store.check_integrity()?;
        Ok(Unpacked {
            store,
            _workplace: workplace,
        })
    }
}
