//! Files and folders that only their owner can read. On Windows the user's profile already ensures that.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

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

pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}

pub(crate) fn options() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(0o600);
    options.write(true);
    options
}

/// Takes away whatever rights others have on a file or folder that was already there.
pub(crate) fn restrict(path: &Path) {
    #[cfg(unix)]
    if let Some(mode) = fs::metadata(path)
        .ok()
        .map(|metadata| metadata.mode())
        .filter(|mode| mode & 0o077 != 0)
    {
        // Not every file system has modes, and then there is nothing to take away.
        _ = fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700));
    }
    #[cfg(not(unix))]
    let _ = path;
}

/// Whether other users have any right to the database or its side files.
pub fn is_open_to_others(database: &Path) -> bool {
    #[cfg(unix)]
    return ["", "-wal", "-shm"].iter().any(|suffix| {
        fs::metadata(beside(database, suffix)).is_ok_and(|metadata| metadata.mode() & 0o077 != 0)
    });
    #[cfg(not(unix))]
    {
        let _ = database;
        false
    }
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
    path.parent().map_or(Ok(()), create_folder)?;
    options().create(true).truncate(true).open(path)
}
