//! Reads what has been done in one copy of a repository from its reflogs, which no clone inherits.
//!
//! A line holds two commits, a person, a time and its zone, and after a tab what was done. Git
//! writes that last part in English, whatever the user's language.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::paths::entries_of;

/// This much of a hash is plenty to tell one user's repositories apart.
const LINE_HASH_BYTES: usize = 12;

const REFLOG: &str = "logs/HEAD";
/// The reflog can be long, and its last line lies within this many bytes of its end.
const REFLOG_TAIL_BYTES: u64 = 8 << 10;

/// The oldest thing that a repository's reflog tells.
#[derive(Debug, Clone, Copy)]
pub struct Beginning {
    pub unix_second: i64,
    /// The history was begun in this repository, and did not come from another.
    pub is_first_commit: bool,
}

/// A hash of the reflog's last line, which tells who last moved `HEAD`, when, and to which commit.
pub(super) fn last_reflog_line(git_folder: &Path) -> Option<String> {
    let mut reflog = File::open(git_folder.join(REFLOG)).ok()?;
    let start = reflog
        .metadata()
        .ok()?
        .len()
        .saturating_sub(REFLOG_TAIL_BYTES);
    reflog.seek(SeekFrom::Start(start)).ok()?;
    let last = BufReader::new(reflog)
        .split(b'\n')
        .map_while(Result::ok)
        .last()?;
    Some(hash_of_line(&last))
}

pub(super) fn has_reflog_line(git_folder: &Path, hash: &str) -> bool {
    lines_of(&git_folder.join(REFLOG)).any(|line| hash_of_line(&line) == hash)
}

pub(super) fn beginning(git_folder: &Path) -> Option<Beginning> {
    let line = lines_of(&git_folder.join(REFLOG)).next()?;
    let text = String::from_utf8_lossy(&line);
    let who_and_when = text.split('\t').next()?;
    Some(Beginning {
        unix_second: who_and_when.rsplit(' ').nth(1)?.parse().ok()?,
        is_first_commit: tells_of(&line, "commit (initial)"),
    })
}

pub(super) fn has_own_commits(git_folder: &Path) -> bool {
    lines_of(&git_folder.join(REFLOG)).any(|line| tells_of(&line, "commit"))
}

pub(super) fn has_pushed_to_origin(git_folder: &Path) -> bool {
    let logs = git_folder.join("logs/refs");
    has_pushed_any(&logs.join("heads"), &logs.join("remotes/origin"))
}

/// The origin may have thousands of branches, so only those that are also here are looked at.
fn has_pushed_any(own_branches: &Path, origins_branches: &Path) -> bool {
    entries_of(own_branches).any(|branch| {
        let at_origin = origins_branches.join(branch.file_name());
        if branch.file_type().is_ok_and(|kind| kind.is_dir()) {
            has_pushed_any(&branch.path(), &at_origin)
        } else {
            lines_of(&at_origin).any(|line| tells_of(&line, "update by push"))
        }
    })
}

/// A reflog that cannot be read has no lines.
fn lines_of(reflog: &Path) -> impl Iterator<Item = Vec<u8>> + use<> {
    let file = File::open(reflog).into_iter();
    file.flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok))
}

fn tells_of(line: &[u8], action: &str) -> bool {
    let done = line.split(|&byte| byte == b'\t').nth(1);
    done.is_some_and(|done| done.starts_with(action.as_bytes()))
}

fn hash_of_line(line: &[u8]) -> String {
    hex::encode(&Sha256::digest(line)[..LINE_HASH_BYTES])
}
