//! Tells which folder without Git is a project.

use std::path::{Component, Path};

use tomc_system::real_path;

use super::projects::{Project, ProjectKind, Surroundings};
use crate::paths::entries_of;

/// An assistant, an editor or a build tool keeps one of these at the top of a project.
const MARKERS: [&str; 19] = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".claude",
    ".cursor",
    ".toon-memory",
    ".obsidian",
    ".vscode",
    ".idea",
    ".hg",
    ".svn",
    ".jj",
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "go.mod",
    "pom.xml",
    "Gemfile",
    "composer.json",
];
/// The system makes these in every home, and unrelated things gather in them.
const CATCH_ALL_FOLDERS: [&str; 7] = [
    "Desktop",
    "Documents",
    "Downloads",
    "OneDrive",
    "桌面",
    "文档",
    "下载",
];
/// Programs keep their own files here, within the home folder or at the top of a disk.
const PROGRAM_FOLDERS: [&str; 8] = [
    "AppData",
    "Library",
    "Applications",
    "System",
    "Windows",
    "Program Files",
    "Program Files (x86)",
    "snap",
];
/// A program may be started in one of these, but a marked project may also live there.
const SYSTEM_FOLDERS: [&str; 4] = ["usr", "opt", "etc", "bin"];
/// Only this many of a folder's entries are looked at, to see whether it holds other projects.
const MAX_ENTRIES_SEEN: usize = 200;

/// The projects that `folder` may belong to when it is in no repository.
pub(super) fn folders_around(folder: &Path, home: &Path) -> Surroundings {
    let top = top_name(folder, home);
    if PROGRAM_FOLDERS.contains(&top.as_str()) || top.starts_with('.') {
        return Surroundings::default();
    }
    let mut projects: Vec<Project> = Vec::new();
    let mut nearest_marked = None;
    for candidate in folder.ancestors() {
        if is_shared_ground(candidate, home) {
            break;
        }
        let project = |kind| Project {
            kind,
            folder: candidate.to_owned(),
            place: candidate.to_owned(),
        };
        if is_marked(candidate) {
            nearest_marked.get_or_insert_with(|| project(ProjectKind::MarkedFolder));
            projects.push(project(ProjectKind::MarkedFolder));
        } else if nearest_marked.is_none() {
            // A bare folder above a marked one only holds projects, and is left out.
            projects.push(project(ProjectKind::BareFolder));
        }
    }
    if projects.is_empty() {
        return Surroundings::default();
    }
    let default = match nearest_marked {
        Some(marked) => Some(marked),
        None if SYSTEM_FOLDERS.contains(&top.as_str()) || holds_projects(folder) => None,
        None => projects.first().cloned(),
    };
    Surroundings { projects, default }
}

/// The first name in the folder's path, counted from the home folder if it lies there.
fn top_name(folder: &Path, home: &Path) -> String {
    let mut components = folder.strip_prefix(home).unwrap_or(folder).components();
    let first_name = components.find(|component| matches!(component, Component::Normal(_)));
    first_name
        .map(|name| name.as_os_str().to_string_lossy().into_owned())
        .unwrap_or_default()
}

/// Whether everything that a user does may happen in or below this folder.
fn is_shared_ground(folder: &Path, home: &Path) -> bool {
    let is_catch_all =
        folder.starts_with(home) && CATCH_ALL_FOLDERS.iter().any(|name| folder.ends_with(name));
    let is_temporary = ["tmp", "Temp"].iter().any(|name| folder.ends_with(name))
        || real_path(&std::env::temp_dir()).is_ok_and(|temporary| temporary == folder);
    folder.parent().is_none() || home.starts_with(folder) || is_catch_all || is_temporary
}

fn is_marked(folder: &Path) -> bool {
    MARKERS.iter().any(|marker| folder.join(marker).exists())
}

fn holds_projects(folder: &Path) -> bool {
    entries_of(folder)
        .take(MAX_ENTRIES_SEEN)
        .any(|entry| entry.path().join(".git").exists())
}
