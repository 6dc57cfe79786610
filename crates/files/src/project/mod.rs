//! Finds the project that a folder belongs to, and the marks by which it is known after a move.
//!
//! Every call with no notebook's name comes through here, so this reads a few files and starts no
//! program.

mod git;
mod origin;
mod plain;
mod projects;
mod reflog;

use std::path::Path;
use std::time::UNIX_EPOCH;

use tomc_system::{lasting_id, real_path};

pub use origin::origin_of;
pub use projects::{Project, ProjectKind, Surroundings};
pub use reflog::Beginning;

impl Surroundings {
    /// Looks at `folder` and the folders above it. A relative or missing folder has no project.
    pub fn of(folder: &Path, home: &Path) -> Self {
        if !folder.is_absolute() {
            return Self::default();
        }
        let Ok(folder) = real_path(folder) else {
            return Self::default();
        };
        let home = real_path(home).unwrap_or_else(|_| home.to_owned());
        if is_plugin_folder(&folder) {
            return Self::default();
        }
        let mut repositories = git::repositories_around(&folder);
        // A home folder that is kept in Git is not the project of everything within it.
        repositories.retain(|repository| !home.starts_with(&repository.folder));
        if repositories.is_empty() {
            return plain::folders_around(&folder, &home);
        }
        Self {
            default: repositories.last().cloned(),
            projects: repositories,
        }
    }
}

/// An assistant keeps its plugins in clones, and may start one's server there. That is nobody's
/// project.
fn is_plugin_folder(folder: &Path) -> bool {
    let worktree = crate::repository::worktree_of(folder);
    let names: Vec<_> = worktree.iter().map(|name| name.to_string_lossy()).collect();
    names
        .windows(2)
        .any(|pair| pair[0].starts_with('.') && ["plugins", "extensions"].contains(&&*pair[1]))
}

/// Names a folder on its disk. A move keeps the stamp, and a new folder at the old path has
/// another.
///
/// Windows gives a new folder the time of creation of the one that has just left its path, so the
/// folder's id comes first.
pub fn stamp_of(folder: &Path) -> Option<String> {
    lasting_id(folder).or_else(|| creation_stamp_of(folder))
}

/// The stamp of a folder that has no lasting id, and on Windows of any that release 0.1 linked.
///
/// A disk reuses its inode numbers, so one that does not keep the time of creation gives no stamp.
pub fn creation_stamp_of(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let created = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    if created.is_zero() {
        return None;
    }
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{inode:x}-{:x}", created.as_nanos()))
}
