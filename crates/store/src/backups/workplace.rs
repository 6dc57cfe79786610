//! The temporary folders in which a database is copied, packed and unpacked.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::read::GzEncoder;
use rusqlite::Connection;
use tempfile::{NamedTempFile, TempDir};
use tomc_atomic::{IfExists, StagedFile, WriteOptions};

use crate::database::private;
use crate::deleting::scrub;
use crate::{Error, Result};

const FOLDER_PREFIX: &str = ".working-";
/// A low level, since a call may be waiting for the copy.
const GZIP_LEVEL: u32 = 3;

/// A folder for plain copies, deleted when this is dropped. Until then, no process sweeps it away.
#[derive(Debug)]
pub(super) struct Workplace {
    folder: TempDir,
    _lock: File,
}

/// The main file as it was at one moment.
pub(super) struct PlainCopy {
    pub(super) file: NamedTempFile,
    /// How many purges there had been by then.
    pub(super) purges: i64,
}

impl Workplace {
    pub(super) fn within(backups_folder: &Path) -> io::Result<Self> {
        private::create_folder(backups_folder)?;
        let lock = lock_file(backups_folder)?;
        lock.lock_shared()?;
        let folder = TempDir::with_prefix_in(FOLDER_PREFIX, backups_folder)?;
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    pub(super) fn copy(&self, source: &Connection) -> Result<PlainCopy> {
        let file = NamedTempFile::new_in(&self.folder)?;
        source.execute("VACUUM INTO ?", [file.path().to_string_lossy()])?;
        // The copy must not keep the words that a purge has yet to scrub.
        let copied = Connection::open(file.path())?;
        copied.execute_batch("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")?;
        scrub::clear(&copied, scrub::ENTRY_INDEX)?;
        let purges = scrub::purges(&copied)?;
        Ok(PlainCopy { file, purges })
    }

    /// Compresses `plain` into a file that waits here until it is committed to `target`.
    pub(super) fn pack(&self, plain: impl Read, target: &Path) -> io::Result<StagedFile> {
        let packed = GzEncoder::new(plain, Compression::new(GZIP_LEVEL));
        let options = WriteOptions::private(IfExists::Replace);
        StagedFile::in_folder(self.folder.path(), target, packed, options)
    }

    /// Unpacks a backup, and returns the path of the plain file.
    pub(super) fn unpack(&self, backup: File) -> Result<PathBuf> {
        let path = self.folder.path().join("unpacked");
        let mut output = private::create_new(&path)?;
        match io::copy(&mut GzDecoder::new(BufReader::new(backup)), &mut output) {
            Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(Error::DiskFull),
            Err(_) | Ok(0) => Err(Error::Damaged),
            Ok(_) => Ok(path),
        }
    }
}

/// Deletes the workplaces that killed processes have left in the backups' folder.
pub(super) fn sweep(backups_folder: &Path, waits: bool) -> io::Result<()> {
    if workplaces_in(backups_folder).is_empty() {
        return Ok(());
    }
    let lock = lock_file(backups_folder)?;
    if waits {
        lock.lock()?;
    } else {
        lock.try_lock()?;
    }
    for folder in workplaces_in(backups_folder) {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

fn workplaces_in(backups_folder: &Path) -> Vec<PathBuf> {
    let files = backups_folder.read_dir().into_iter().flatten().flatten();
    files
        .filter(|file| {
            file.file_name()
                .to_string_lossy()
                .starts_with(FOLDER_PREFIX)
        })
        .map(|file| file.path())
        .collect()
}

fn lock_file(backups_folder: &Path) -> io::Result<File> {
    private::open_private(&private::beside(backups_folder, ".lock"))
}
