//! Looks in Codex's own folder for rollouts, and for the names of their threads.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::text::read_text_file;
use crate::transcripts::fields::{non_blank, parse};
use crate::transcripts::folders::{files_below, folder_above};
use crate::transcripts::unpack::unpacked;

const ROLLOUT_FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];
/// A rollout may lie in folders for its year, month and day.
const MAX_ROLLOUT_DEPTH: usize = 4;

/// The folder that is usually `~/.codex`.
#[derive(Clone, Copy)]
pub(super) struct CodexHome<'a>(pub(super) &'a Path);

impl<'a> CodexHome<'a> {
    /// The home that a rollout lies in, unless it has been copied elsewhere.
    pub(super) fn around(rollout: &'a Path) -> Option<Self> {
        folder_above(rollout, &ROLLOUT_FOLDERS).map(Self)
    }

    pub(super) fn rollouts(self) -> impl Iterator<Item = PathBuf> {
        ROLLOUT_FOLDERS.into_iter().flat_map(move |folder| {
            files_below(&self.0.join(folder), 1..=MAX_ROLLOUT_DEPTH, is_rollout)
        })
    }

    pub(super) fn open_rollout(self, thread_id: &str) -> Option<Box<dyn Read>> {
        let is_of_thread = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|name| name.to_string_lossy().contains(thread_id))
        };
        let path = self.rollouts().find(is_of_thread)?;
        unpacked(File::open(path).ok()?).ok()
    }

    /// The latest name that the index gives a thread.
    pub(super) fn thread_name(self, thread_id: &str) -> Option<String> {
        let index = read_text_file(&self.0.join("session_index.jsonl")).ok()?;
        let entry: Value = parse(index.lines().rfind(|line| line.contains(thread_id))?)?;
        non_blank(&entry["thread_name"])
    }
}

fn is_rollout(name: &str) -> bool {
    name.starts_with("rollout-") && (name.ends_with(".jsonl") || name.ends_with(".jsonl.zst"))
}
