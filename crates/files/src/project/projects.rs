//! A project with what can be asked of it, and the projects around a folder.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::origin::origin_of;
use super::reflog::{self, Beginning};

/// What shows that a folder is a project.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProjectKind {
    Repository,
    /// A folder without Git that has a project's file, such as `AGENTS.md`.
    MarkedFolder,
    /// A folder that nothing marks as a project.
    BareFolder,
}

/// A repository or a folder that can have a notebook of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    pub kind: ProjectKind,
    /// A repository's main worktree, or the folder itself.
    pub folder: PathBuf,
    /// The Git folder that all its worktrees share, or without Git the folder itself.
    pub place: PathBuf,
}

impl Project {
    /// A repository that is known by its Git folder alone.
    pub fn at_place(git_folder: &Path) -> Self {
        Self {
            kind: ProjectKind::Repository,
            folder: git_folder.to_owned(),
            place: git_folder.to_owned(),
        }
    }

    /// The address of its origin, the same for every way of writing it.
    pub fn remote(&self) -> Option<String> {
        origin_of(&self.place)
    }

    /// A mark that a later copy of the repository has too, and that another clone does not.
    pub fn last_reflog_line(&self) -> Option<String> {
        reflog::last_reflog_line(&self.place)
    }

    pub fn has_reflog_line(&self, hash: &str) -> bool {
        reflog::has_reflog_line(&self.place, hash)
    }

    pub fn beginning(&self) -> Option<Beginning> {
        reflog::beginning(&self.place)
    }

    /// Whether a commit was made in this very copy.
    pub fn has_own_commits(&self) -> bool {
        reflog::has_own_commits(&self.place)
    }

    pub fn has_pushed_to_origin(&self) -> bool {
        reflog::has_pushed_to_origin(&self.place)
    }

    /// When its folder was made, if its disk keeps that.
    pub fn created_at(&self) -> Option<Timestamp> {
        self.place.metadata().ok()?.created().ok()?.try_into().ok()
    }
}

/// The projects that a folder may belong to.
#[derive(Debug, Default)]
pub struct Surroundings {
    /// From the nearest outwards, such as a submodule and then its parent. The first that has a
    /// notebook is meant.
    pub projects: Vec<Project>,
    /// The one that gets a notebook if none has one yet.
    pub default: Option<Project>,
}
