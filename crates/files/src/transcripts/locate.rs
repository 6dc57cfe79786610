//! Finds the files in which the assistants keep their chats, without opening any.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use walkdir::WalkDir;

use super::database::log_of;
use crate::Places;

/// A file that may hold chats. Its size and time change whenever they do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Located {
    pub path: PathBuf,
    pub size: u64,
    pub modified: Timestamp,
}

impl Located {
    /// The regular file at `path`, if there is one.
    pub fn at(path: PathBuf) -> Option<Self> {
        let state = |path: &Path| {
            let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
            let modified = Timestamp::try_from(metadata.modified().ok()?).ok()?;
            Some((
                metadata.len(),
                Timestamp::from_millisecond(modified.as_millisecond()).ok()?,
            ))
        };
        let (size, modified) = state(&path)?;
        let is_database = path
            .extension()
            .is_some_and(|extension| extension == "db" || extension == "vscdb");
        let (logged, log_modified) = is_database
            .then(|| state(&log_of(&path)))
            .flatten()
            .unwrap_or((0, modified));
        Some(Self {
            path,
            size: size + logged,
            modified: modified.max(log_modified),
        })
    }
}

/// The files `depths` below `folder` whose names `is_wanted` accepts.
fn files(
    folder: &Path,
    depths: (usize, usize),
    is_wanted: fn(&str) -> bool,
) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder)
        .min_depth(depths.0)
        .max_depth(depths.1)
        .follow_links(true)
        .into_iter()
        .flatten();
    entries
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_wanted))
        .map(walkdir::DirEntry::into_path)
}

/// The folder `name` within each folder of `parent`.
fn in_each(parent: PathBuf, name: &'static str) -> impl Iterator<Item = PathBuf> {
    parent
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(move |entry| entry.path().join(name))
}

pub(super) fn rollouts(codex: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_rollout = |name: &str| {
        name.starts_with("rollout-") && (name.ends_with(".jsonl") || name.ends_with(".jsonl.zst"))
    };
    files(&codex.join("sessions"), (1, 4), is_rollout).chain(files(
        &codex.join("archived_sessions"),
        (1, 4),
        is_rollout,
    ))
}

/// Every assistant's files, in no order.
pub fn locate(places: &Places) -> Vec<Located> {
    let claude_code = files(&places.claude().join("projects"), (2, 2), |name| {
        name.ends_with(".jsonl") && !name.starts_with("agent-")
    });
    let gemini = in_each(places.gemini().join("tmp"), "chats").flat_map(|chats| {
        files(&chats, (1, 1), |name| {
            name.starts_with("session-") && (name.ends_with(".jsonl") || name.ends_with(".json"))
        })
    });
    let cursor = in_each(places.home.join(".cursor/projects"), "agent-transcripts")
        .flat_map(|chats| files(&chats, (1, 2), |name| name.ends_with(".jsonl")));
    let opencode = files(&places.xdg_data().join("opencode"), (1, 1), |name| {
        name.starts_with("opencode") && name.ends_with(".db")
    });
    let cursor_editor = places
        .applications()
        .join("Cursor/User/globalStorage/state.vscdb");
    let paths = claude_code
        .chain(rollouts(&places.codex()))
        .chain(gemini)
        .chain(cursor)
        .chain(opencode)
        .chain([cursor_editor]);
    paths.filter_map(Located::at).collect()
}
