//! Tells which folder without Git is a project.

use std::path::{Component, Path};

use super::{Project, ProjectKind, Surroundings};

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
const CATCH_ALLS: [&str; 7] = [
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

pub(super) fn folders_around(folder: &Path, home: &Path) -> Surroundings {
    let top = top_name(folder, home);
    if PROGRAM_FOLDERS.contains(&&*top) || top.starts_with('.') {
        return Surroundings::default();
    }
    let mut projects: Vec<Project> = Vec::new();
    for candidate in folder
        .ancestors()
        .take_while(|candidate| !is_shared_ground(candidate, home))
    {
        let kind = if is_marked(candidate) {
            ProjectKind::MarkedFolder
        } else {
            ProjectKind::BareFolder
        };
        // A bare folder above a marked one only holds projects.
        let is_above_marked = projects
            .iter()
            .any(|project| project.kind == ProjectKind::MarkedFolder);
        if kind == ProjectKind::MarkedFolder || !is_above_marked {
            projects.push(Project {
                kind,
                folder: candidate.to_owned(),
                place: candidate.to_owned(),
            });
        }
    }
    let default = match projects
        .iter()
        .find(|project| project.kind == ProjectKind::MarkedFolder)
    {
        Some(marked) => Some(marked.clone()),
        None if SYSTEM_FOLDERS.contains(&&*top) || holds_projects(folder) => None,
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
        folder.starts_with(home) && CATCH_ALLS.iter().any(|name| folder.ends_with(name));
    let is_temporary = ["tmp", "Temp"].iter().any(|name| folder.ends_with(name))
        || std::env::temp_dir()
            .canonicalize()
            .is_ok_and(|temporary| temporary == folder);
    folder.parent().is_none() || home.starts_with(folder) || is_catch_all || is_temporary
}

fn is_marked(folder: &Path) -> bool {
    MARKERS.iter().any(|marker| folder.join(marker).exists())
}

fn holds_projects(folder: &Path) -> bool {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .take(MAX_ENTRIES_SEEN)
        .any(|entry| entry.path().join(".git").exists())
}
