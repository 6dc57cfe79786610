//! Looks at a project's Git repository, and changes nothing in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tomc_engine::Repository;

/// A brief is better without the repository than late.
const PATIENCE: Duration = Duration::from_secs(2);

/// The worktree that holds `folder`, or the folder itself if there is none.
pub fn worktree_of(folder: &Path) -> PathBuf {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    folder.ancestors().find(|candidate| candidate.join(".git").exists()).unwrap_or(&folder).to_owned()
}

/// A repository, as all its worktrees share it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    pub git_folder: PathBuf,
    /// Its main worktree.
    pub folder: PathBuf,
}

/// An assistant keeps its plugins in clones, and may start one's server there. That is nobody's project.
pub fn project_at(folder: &Path) -> Option<Project> {
    let worktree = worktree_of(Some(folder).filter(|folder| folder.is_absolute())?);
    let names: Vec<_> = worktree.iter().map(|name| name.to_string_lossy()).collect();
    if names.windows(2).any(|pair| pair[0].starts_with('.') && ["plugins", "extensions"].contains(&&*pair[1])) {
        return None;
    }
    // In a linked worktree or a submodule, `.git` is a file that points on; and a worktree's folder points on again.
    let pointed = |file: PathBuf| {
        Some(file.parent()?.join(crate::read_text_file(&file).ok()?.trim().trim_start_matches("gitdir: ")))
    };
    let own = pointed(worktree.join(".git")).unwrap_or(worktree.join(".git"));
    let shared = pointed(own.join("commondir"));
    let git_folder = shared.as_ref().unwrap_or(&own).canonicalize().ok()?;
    let is_hidden = git_folder.file_name()?.to_string_lossy().starts_with('.');
    let folder = shared
        .map_or(worktree, |_| if is_hidden { git_folder.join("..") } else { git_folder.clone() })
        .canonicalize()
        .ok()?;
    Some(Project { git_folder, folder })
}

pub fn repository_at(folder: &Path) -> Option<Repository> {
    if !folder.is_absolute() || !folder.is_dir() || !worktree_of(folder).join(".git").exists() {
        return None;
    }
    let mut git = Command::new("git");
    // Left to itself, `status` refreshes the index and starts any monitor that the repository names.
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-C"]).arg(folder);
    git.args(["status", "--porcelain", "--branch", "--ignore-submodules=dirty"]);
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE").env("LC_ALL", "C");
    let status = crate::output_within(&mut git, PATIENCE).ok()??;
    let mut lines = status.lines();
    let branch = lines.next()?.strip_prefix("## ")?.trim_start_matches("No commits yet on ");
    // `main...origin/main [ahead 2]`
    let (name, upstream) = branch.split_once("...").unwrap_or((branch, ""));
    let distance = upstream.find(" [").map_or("", |at| &upstream[at..]);
    Some(Repository {
        branch: format!("{name}{distance}"),
        uncommitted: lines.map(|line| line.trim().to_owned()).collect(),
    })
}
