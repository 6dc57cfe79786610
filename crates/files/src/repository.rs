//! Looks at a project's Git repository, and changes nothing in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tomc_engine::Repository;
use tomc_system::real_path;

use crate::child::output_within;

/// A brief is better without the repository than late.
const GIT_TIMEOUT: Duration = Duration::from_secs(2);

/// The worktree that holds `folder`, or the folder itself if there is none.
pub fn worktree_of(folder: &Path) -> PathBuf {
    let folder = real_path(folder).unwrap_or_else(|_| folder.to_owned());
    folder
        .ancestors()
        .find(|candidate| candidate.join(".git").exists())
        .unwrap_or(&folder)
        .to_owned()
}

/// The branch and the uncommitted files of the repository that holds `folder`, as Git reports them.
pub fn repository_at(folder: &Path) -> Option<Repository> {
    if !folder.is_absolute() || !folder.is_dir() || !worktree_of(folder).join(".git").exists() {
        return None;
    }
    let status = ask_git(
        folder,
        &[
            "status",
            "--porcelain",
            "--branch",
            "--ignore-submodules=dirty",
        ],
    )?;
    let mut lines = status.lines();
    let branch = lines
        .next()?
        .strip_prefix("## ")?
        .trim_start_matches("No commits yet on ");
    // The line looks like `main...origin/main [ahead 2]`.
    let (name, upstream) = branch.split_once("...").unwrap_or((branch, ""));
    let distance = upstream.find(" [").map_or("", |at| &upstream[at..]);
    Some(Repository {
        branch: format!("{name}{distance}"),
        uncommitted: lines.map(|line| line.trim().to_owned()).collect(),
    })
}

/// The commit with which the history of the repository at `folder` begins.
pub fn root_commit(folder: &Path) -> Option<String> {
    let roots = ask_git(
        folder,
        &["rev-list", "--first-parent", "--max-parents=0", "HEAD"],
    )?;
    roots.lines().next().map(str::to_owned)
}

fn ask_git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    // Left to itself, `status` refreshes the index and starts any monitor that the repository
    // names.
    git.args([
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.quotePath=false",
        "-C",
    ])
    .arg(folder);
    git.args(arguments);
    git.env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE")
        .env("LC_ALL", "C");
    output_within(&mut git, GIT_TIMEOUT).ok()?
}
