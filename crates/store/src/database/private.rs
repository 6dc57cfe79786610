//! Files and folders that only their owner can read.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use tomc_system::{gives_rights_to_others, restrict_to_owner};

// The name of each other database is the main file's with one of these endings.
pub(crate) const INDEX_SUFFIX: &str = "-index";
pub(crate) const SESSIONS_SUFFIX: &str = "-sessions";
pub(crate) const ACCESS_SUFFIX: &str = "-access";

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
    if path.is_dir() {
        return Ok(());
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)?;
    restrict_to_owner(path);
    Ok(())
}

/// Opens a file for writing, and makes it private.
fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    options.mode(0o600);
    let file = options.write(true).open(path)?;
    // Windows has given a new file the rights of its folder.
    restrict_to_owner(path);
    Ok(file)
}

/// Makes a file, and fails if there is one already.
pub(crate) fn create_new(path: &Path) -> io::Result<File> {
    open(path, File::options().create_new(true))
}

/// Makes an empty file, unless there is a file already.
pub(crate) fn create_if_missing(path: &Path) -> io::Result<()> {
    match create_new(path) {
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

/// Whether there is a database, or a log that has outlived one and still holds text.
pub(crate) fn database_exists(database: &Path) -> bool {
    with_side_files(database).iter().any(|file| file.exists())
}

/// Deletes a database and its side files.
pub(crate) fn remove_database(database: &Path) -> io::Result<()> {
    for file in with_side_files(database) {
        remove_if_present(&file)?;
    }
    Ok(())
}

/// Takes away whatever rights others have to a database and its side files.
pub(crate) fn restrict_database(database: &Path) {
    for file in with_side_files(database) {
        restrict_to_owner(&file);
    }
}

/// A file to which other users have some right, among the main file, the databases beside it and
/// their side files.
pub fn file_open_to_others(main_file: &Path) -> Option<PathBuf> {
    ["", INDEX_SUFFIX, SESSIONS_SUFFIX, ACCESS_SUFFIX]
        .into_iter()
        .flat_map(|suffix| {
            with_side_files(&beside(main_file, suffix))
                .into_iter()
                .rev()
        })
        .find(|file| gives_rights_to_others(file))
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
    open(path, File::options().create(true).truncate(true))
}
