//! Reads what identifies a repository from the files in its Git folder.

use std::path::{Path, PathBuf};

use tomc_system::real_path;

use super::{Project, ProjectKind};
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

/// The address of a repository's origin, without its protocol, credentials, port or `.git`.
///
/// Other remotes do not count, since two projects may both keep the template that they began from
/// as one.
pub fn origin_of(git_folder: &Path) -> Option<String> {
    let urls = config_values(&git_folder.join("config"), "[remote \"origin\"]", "url");
    let url = urls.first()?;
    let Some((authority, path)) = split_network_address(url) else {
        return local_origin(git_folder, url);
    };
    let host_and_port = authority.rsplit('@').next()?;
    let host = host_and_port.split(':').next()?;
    // GitHub and others take SSH at a second name too.
    let host = host.trim_start_matches("ssh.");
    let path = path.split(['?', '#']).next()?;
    let path = path.trim_matches('/').trim_end_matches(".git");
    Some(format!("{host}/{path}").to_lowercase())
}

/// Splits an address into its authority and its path, unless it names a folder on this computer.
fn split_network_address(url: &str) -> Option<(&str, &str)> {
    match url.split_once("://") {
        Some((_, rest)) if rest.starts_with('/') => None,
        Some((_, rest)) => rest.split_once('/'),
        // The address may look like `git@host:path`. One letter before the colon is a drive.
        None => url
            .split_once(':')
            .filter(|(host, _)| host.len() > 1 && !host.contains(['/', '\\'])),
    }
}

/// The folder of an origin that is on this computer.
fn local_origin(git_folder: &Path, url: &str) -> Option<String> {
    let without_protocol = url.split_once("://").map_or(url, |(_, rest)| rest);
    let path = git_folder.parent()?.join(without_protocol);
    let path = real_path(&path).unwrap_or(path);
    let folder = if path.ends_with(".git") {
        path.parent()?
    } else {
        &path
    };
    Some(folder.display().to_string())
}

/// The values of `key` in those sections of a Git configuration file whose headings start with
/// `heading`.
fn config_values(file: &Path, heading: &str, key: &str) -> Vec<String> {
    let text = read_text_file(file).unwrap_or_default();
    let mut is_in_section = false;
    let mut values = Vec::new();
    for line in text.lines().map(str::trim) {
        if line.starts_with('[') {
            is_in_section = line.starts_with(heading);
        } else if let Some((name, value)) = line.split_once('=')
            && is_in_section
            && name.trim().eq_ignore_ascii_case(key)
        {
            values.push(value.trim().trim_matches('"').replace("\\\\", "\\"));
        }
    }
    values
}
