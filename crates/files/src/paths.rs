//! Small steps on paths and folders that several kinds of file need.

use std::fs::DirEntry;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// The entries of a folder. One that cannot be read has none.
pub(crate) fn entries_of(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

/// A path as a vault spells it on every system.
pub(crate) fn with_forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A path as people write it on this system, though it was joined from parts with slashes.
pub(crate) fn with_native_slashes(path: PathBuf) -> PathBuf {
    path.components().collect()
}

/// The name of the file at a vault's path, without its ending.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Joins the names of a path with slashes, resolving `.` and `..` without looking at any disk.
pub(crate) fn resolve_dots<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut resolved = Vec::new();
    for name in names {
        match name {
            "" | "." => {}
            ".." => _ = resolved.pop(),
            name => resolved.push(name),
        }
    }
    resolved.join("/")
}
