//! Judges whether two repositories are one project, where their marks do not settle it.
//!
//! Two clones of a project have one origin, and so have two projects that began from one template.

use std::path::Path;

use jiff::Timestamp;
use tomc_files::Project;
use tomc_store::Checkout;

/// From the closest to the most distant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kinship {
    SameProject,
    /// Nothing on the disk tells. The notes are shared, and the user is told so.
    Unclear,
    Separate,
}

/// How a project stands to a checkout that has the same `remote`.
///
/// A clone of a project is named after it, or pushes to it. A project that began from a template
/// has a name of its own, and commits that never go back.
pub(super) fn of_clones(known: &Checkout, project: &Project, remote: &str) -> Kinship {
    let is_of_origin = |clone: &Project| {
        name_of(&clone.place).contains(&name_of(Path::new(remote))) || clone.has_pushed_to_origin()
    };
    // A checkout on another computer shows nothing that speaks against it.
    let known = known
        .marks
        .place
        .as_deref()
        .map(Path::new)
        .map(Project::at_place);
    match (
        is_of_origin(project),
        known.as_ref().is_none_or(is_of_origin),
    ) {
        (true, true) => Kinship::SameProject,
        (false, false) if known.is_some_and(|known| have_parted(&known, project)) => {
            Kinship::Separate
        }
        _ => Kinship::Unclear,
    }
}

/// Whether each has gone its own way, under a name that is not made from the other's.
fn have_parted(one: &Project, other: &Project) -> bool {
    let (ones_name, others_name) = (name_of(&one.place), name_of(&other.place));
    let are_named_alike =
        ones_name.starts_with(&others_name) || others_name.starts_with(&ones_name);
    !are_named_alike && one.has_own_commits() && other.has_own_commits()
}

/// The name of a repository, in lower case, from its Git folder or its address.
fn name_of(path: &Path) -> String {
    let folder = match path.parent() {
        Some(worktree) if path.ends_with(".git") => worktree,
        _ => path,
    };
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".git").to_lowercase()
}

/// How a project stands to the one that was at its path at `seen_at`, and is known by nothing else.
pub(super) fn at_same_path(project: &Project, seen_at: Timestamp) -> Kinship {
    if project
        .created_at()
        .is_none_or(|created| created <= seen_at)
    {
        return Kinship::SameProject;
    }
    match project.beginning() {
        // A repository that was copied from a backup or an old computer has brought its reflog.
        Some(beginning) if beginning.unix_second < seen_at.as_second() => Kinship::SameProject,
        // A fresh clone may be of the same project, or of any other.
        Some(beginning) if !beginning.is_first_commit => Kinship::Unclear,
        _ => Kinship::Separate,
    }
}
