//! Searches the assistants' folders for files by their names.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::paths::entries_of;

/// The files below `folder` whose names `is_wanted` accepts. The folder's own files have depth 1.
pub(super) fn files_below(
    folder: &Path,
    depths: RangeInclusive<usize>,
    is_wanted: fn(&str) -> bool,
) -> impl Iterator<Item = PathBuf> + use<> {
    WalkDir::new(folder)
        .min_depth(*depths.start())
        .max_depth(*depths.end())
        .follow_links(true)
        .into_iter()
        .flatten()
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_wanted))
        .map(walkdir::DirEntry::into_path)
}

pub(super) fn is_json_lines(name: &str) -> bool {
    name.ends_with(".jsonl")
}

/// A file's name without its ending, or a folder's name. Many clients make it the chat's id.
pub(super) fn stem_of(path: &Path) -> Option<String> {
    Some(path.file_stem()?.to_string_lossy().into_owned())
}

/// The folder `name` within each project's folder in `projects`.
pub(super) fn in_each_project(
    projects: &Path,
    name: &'static str,
) -> impl Iterator<Item = PathBuf> + use<> {
    entries_of(projects).map(move |project| project.path().join(name))
}

/// The folder that holds the nearest ancestor of `path` with one of these names.
pub(super) fn folder_above<'a>(path: &'a Path, names: &[&str]) -> Option<&'a Path> {
    let is_named = |folder: &&Path| names.iter().any(|name| folder.ends_with(name));
    path.ancestors().find(is_named)?.parent()
}
