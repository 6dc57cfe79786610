//! Files and folders that only their owner can read. On Windows the user's profile ensures that.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::index_file;

/// The bits of a mode that give rights to the group and to other users.
#[cfg(unix)]
const RIGHTS_OF_OTHERS: u32 = 0o077;

/// Tells a file from another that later takes its path.
pub(crate) type FileId = (u64, u64);

pub(crate) fn file_id(path: &Path) -> Option<FileId> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    return Some((metadata.dev(), metadata.ino()));
    // Windows cannot replace a file that is open.
    #[cfg(not(unix))]
    metadata.is_file().then_some((0, 0))
}

/// Makes a folder, and any that are missing above it.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}

/// The options with which a file is opened for writing, and made private if it is new.
pub(crate) fn options() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(0o600);
    options.write(true);
    options
}

/// Makes an empty file, unless there is a file already.
pub(crate) fn create_if_missing(path: &Path) -> io::Result<()> {
    match options().create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

pub(crate) fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

/// Takes away whatever rights others have on a file or folder that was already there.
#[cfg(unix)]
pub(crate) fn restrict(path: &Path) {
    if let Ok(metadata) = fs::metadata(path)
        && metadata.mode() & RIGHTS_OF_OTHERS != 0
    {
        // Not every file system has modes, and then there is nothing to take away.
        _ = fs::set_permissions(path, fs::Permissions::from_mode(metadata.mode() & 0o700));
    }
}

#[cfg(not(unix))]
pub(crate) fn restrict(_: &Path) {}

/// Whether other users have any right to the main file, the index file or their side files.
pub fn is_open_to_others(database: &Path) -> bool {
    let mut files = with_side_files(database).to_vec();
    files.extend(with_side_files(&beside(database, index_file::SUFFIX)));
    files.iter().any(|file| gives_rights_to_others(file))
}

#[cfg(unix)]
fn gives_rights_to_others(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.mode() & RIGHTS_OF_OTHERS != 0)
}

#[cfg(not(unix))]
fn gives_rights_to_others(_: &Path) -> bool {
    false
}

/// The paths of a database's log, of the log's index and, last, of the database itself.
pub(crate) fn with_side_files(database: &Path) -> [PathBuf; 3] {
    ["-wal", "-shm", ""].map(|suffix| beside(database, suffix))
}

/// `memory.sqlite3` with a suffix, as SQLite names its own side files.
pub fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Writes a small side file, for what must be recorded when the database itself cannot be.
pub fn write_private(path: &Path, text: &str) -> io::Result<()> {
    open_private(path)?.write_all(text.as_bytes())
}

/// Opens a side file empty, and makes its folder if need be.
pub fn open_private(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        create_folder(folder)?;
    }
    options().create(true).truncate(true).open(path)
}
