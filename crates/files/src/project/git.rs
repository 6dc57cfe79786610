//! Finds the repositories around a folder from the files in their Git folders.

use std::path::{Path, PathBuf};

use tomc_system::real_path;

use super::origin::config_values;
use super::projects::{Project, ProjectKind};
use crate::repository::worktree_of;
use crate::text::read_text_file;

/// The repository that holds `folder` and, for as long as that is a submodule, its parents.
pub(super) fn repositories_around(folder: &Path) -> Vec<Project> {
    let mut repositories = Vec::new();
    let mut worktree = worktree_of(folder);
    while let Some(repository) = repository_of(&worktree) {
        repositories.push(repository);
        match worktree.parent().map(worktree_of) {
            Some(parent) if has_submodule(&parent, &worktree) => worktree = parent,
            _ => break,
        }
    }
    repositories
}

fn repository_of(worktree: &Path) -> Option<Project> {
    // In a linked worktree or a submodule, `.git` is a file that points on.
    let own = pointed_at_by(&worktree.join(".git")).unwrap_or_else(|| worktree.join(".git"));
    let Some(shared) = pointed_at_by(&own.join("commondir")) else {
        let place = real_path(&own).ok()?;
        return Some(Project {
            kind: ProjectKind::Repository,
            folder: worktree.to_owned(),
            place,
        });
    };
    let place = real_path(&shared).ok()?;
    // A bare repository has no main worktree, so its own folder names it.
    let is_within_a_worktree = place.file_name()?.to_string_lossy().starts_with('.');
    let folder = if is_within_a_worktree {
        place.parent()?.to_owned()
    } else {
        place.clone()
    };
    Some(Project {
        kind: ProjectKind::Repository,
        folder,
        place,
    })
}

/// The folder that one of Git's pointer files names.
fn pointed_at_by(file: &Path) -> Option<PathBuf> {
    let text = read_text_file(file).ok()?;
    let target = text.trim().trim_start_matches("gitdir: ");
    Some(file.parent()?.join(target))
}

fn has_submodule(parent: &Path, worktree: &Path) -> bool {
    let paths = config_values(&parent.join(".gitmodules"), "[submodule ", "path");
    paths.iter().any(|path| parent.join(path) == worktree)
}
