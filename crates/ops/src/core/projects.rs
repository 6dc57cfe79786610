//! Decides which notebook is a project's.
//!
//! A project is its repository or its folder, and not its path. A checkout is one copy of a
//! project that has been linked to a notebook, and its marks are how it is recognised again.

use std::path::Path;

use jiff::Timestamp;
use tomc_files::notes::RepositoryMarks;
use tomc_files::{Project, ProjectKind, Surroundings, origin_of, root_commit, stamp_of};
use tomc_store::{Address, Checkout, Marks, Notebook, Store, name_for_folder};

use crate::{App, Result};

/// What a call wants with the project's notebook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// A hook offers notes unasked, so a notebook that only shares the project's name is not
    /// enough.
    Offer,
    /// A write claims a notebook that so far only shares the project's name.
    Write,
}

/// Why a notebook is a project's.
enum NotebookMatch<'a> {
    /// The project is this very checkout, wherever it now lies.
    SameCheckout(&'a Checkout),
    /// The project is a clone of the same remote, or a copy whose original is gone.
    Clone(&'a Checkout),
    /// No project here has the notebook, which is named as this one is.
    Namesake(Notebook),
}

impl NotebookMatch<'_> {
    fn into_notebook_name(self) -> String {
        match self {
            Self::SameCheckout(known) | Self::Clone(known) => known.notebook_name.clone(),
            Self::Namesake(notebook) => notebook.name,
        }
    }
}

/// The projects that `folder` lies in.
pub(crate) fn surroundings(app: &App, folder: &Path) -> Surroundings {
    Surroundings::of(folder, app.places().home())
}

/// The notebook of the project that holds `folder`, or the address at which a write would make one.
pub(crate) fn notebook_at(app: &App, folder: &Path, access: Access) -> Result<Option<Address>> {
    let Surroundings { projects, default } = surroundings(app, folder);
    if projects.is_empty() {
        return Ok(None);
    }
    let linked_name = app.store(|store| {
        let checkouts = store.checkouts()?;
        for project in &projects {
            let marks = marks_of(project);
            if let Some(found) = find_checkout(&checkouts, project, &marks) {
                record_match(store, &found, &marks, access, app.now());
                return Ok(Some(found.into_notebook_name()));
            }
        }
        if access != Access::Offer
            && let Some(project) = &default
            && let Some(notebook) = find_namesake(store, &checkouts, project)?
        {
            let found = NotebookMatch::Namesake(notebook);
            record_match(store, &found, &marks_of(project), access, app.now());
            return Ok(Some(found.into_notebook_name()));
        }
        Ok(None)
    })?;
    if let Some(name) = linked_name {
        return Ok(Some(Address::Name(name)));
    }
    Ok(default.map(|project| Address::Project {
        marks: marks_of(&project),
        folder: project.folder.display().to_string(),
    }))
}

/// The marks by which a project will be recognised again.
pub(crate) fn marks_of(project: &Project) -> Marks {
    Marks {
        place: Some(project.place.display().to_string()),
        stamp: stamp_of(&project.place),
        remote: project.remote(),
        reflog_line: project.last_reflog_line(),
        root_commit: None,
    }
}

fn find_checkout<'a>(
    checkouts: &'a [Checkout],
    project: &Project,
    marks: &Marks,
) -> Option<NotebookMatch<'a>> {
    // A plain folder stays the same project after `git init`.
    let stamps = [marks.stamp.clone(), stamp_of(&project.folder)];
    let has_stamp =
        |known: &&Checkout| known.marks.stamp.is_some() && stamps.contains(&known.marks.stamp);
    let by_stamp = checkouts.iter().find(has_stamp);
    let same = by_stamp.or_else(|| {
        checkouts
            .iter()
            .find(|known| is_unstamped_at(known, project))
    });
    if let Some(known) = same {
        return Some(NotebookMatch::SameCheckout(known));
    }
    checkouts
        .iter()
        .find(|known| {
            shares_remote(known, project, marks) || has_moved_between_disks(known, project, marks)
        })
        .map(NotebookMatch::Clone)
}

/// Where a checkout was last seen. One that is known only from an export has no place.
fn place_of(known: &Checkout) -> Option<&Path> {
    known.marks.place.as_deref().map(Path::new)
}

/// Whether the project is a checkout that is known by its path alone. A checkout has no stamp if
/// its disk gives none, or if it was linked before stamps were kept.
fn is_unstamped_at(known: &Checkout, project: &Project) -> bool {
    let reflog_line = known.marks.reflog_line.as_deref();
    known.marks.stamp.is_none()
        && place_of(known) == Some(&project.place)
        && is_made_after_link(known, project) != Some(true)
        && reflog_line.is_none_or(|line| project.has_reflog_line(line))
}

/// A move to another disk is a copy and a deletion. A copy whose original remains is another
/// project, and so is one that was made before the original had any notes.
fn has_moved_between_disks(known: &Checkout, project: &Project, marks: &Marks) -> bool {
    let reflog_line = known.marks.reflog_line.as_deref();
    known.marks.remote == marks.remote
        && is_made_after_link(known, project) != Some(false)
        && !is_in_place(known)
        && reflog_line.is_some_and(|line| project.has_reflog_line(line))
}

/// Whether the project was created after the checkout was linked. This gives nothing on a disk that
/// does not keep the time of creation.
fn is_made_after_link(known: &Checkout, project: &Project) -> Option<bool> {
    let created = project.place.metadata().ok()?.created().ok()?;
    Some(Timestamp::try_from(created).ok()? > known.linked_at)
}

/// Whether the project and the checkout have one remote, or one of them is the other's remote.
fn shares_remote(known: &Checkout, project: &Project, marks: &Marks) -> bool {
    if project.kind != ProjectKind::Repository {
        return false;
    }
    if is_remote_at(marks.remote.as_deref(), known.marks.place.as_deref()) {
        return is_in_place(known);
    }
    // A project that began from a template has since been given an origin of its own, so the
    // checkout's present origin counts if it can still be read.
    let known_remote = match place_of(known) {
        Some(place) if is_in_place(known) => origin_of(place),
        _ => known.marks.remote.clone(),
    };
    let is_same_remote = known_remote.is_some() && known_remote == marks.remote;
    is_same_remote || is_remote_at(known_remote.as_deref(), marks.place.as_deref())
}

/// Whether a remote is the local repository that has this Git folder.
fn is_remote_at(remote: Option<&str>, git_folder: Option<&str>) -> bool {
    match (remote, git_folder) {
        (Some(remote), Some(git_folder)) => Path::new(remote).join(".git") == Path::new(git_folder),
        _ => false,
    }
}

/// Whether a checkout still lies where it was last seen.
fn is_in_place(known: &Checkout) -> bool {
    let Some(place) = place_of(known) else {
        return false;
    };
    match &known.marks.stamp {
        Some(stamp) => stamp_of(place).as_ref() == Some(stamp),
        None => place.exists(),
    }
}

/// The notebook that has the project's name, unless it is a vault or belongs to another project.
fn find_namesake(
    store: &Store,
    checkouts: &[Checkout],
    project: &Project,
) -> tomc_store::Result<Option<Notebook>> {
    let address = Address::Name(name_for_folder(&project.folder));
    let Some(notebook) = store.notebook(&address)? else {
        return Ok(None);
    };
    if notebook.folder.is_some() || notebook.project.is_some() {
        return Ok(None);
    }
    // An imported notebook remembers the repository that it was exported from.
    let is_from_another_repository = checkouts
        .iter()
        .filter(|known| known.notebook_id == notebook.id)
        .any(|known| !is_same_repository(&repository_marks(&known.marks), project));
    if is_from_another_repository {
        return Ok(None);
    }
    Ok(Some(notebook))
}

fn repository_marks(marks: &Marks) -> RepositoryMarks {
    RepositoryMarks {
        remote: marks.remote.clone(),
        root_commit: marks.root_commit.clone(),
    }
}

/// Whether a project here is the repository that an export came from.
pub(crate) fn is_same_repository(exported: &RepositoryMarks, project: &Project) -> bool {
    let hosted_remote = project.remote().filter(|remote| is_hosted(remote));
    match (&exported.remote, hosted_remote) {
        (Some(theirs), Some(ours)) => *theirs == ours,
        _ => exported.root_commit.is_some() && exported.root_commit == root_commit(&project.folder),
    }
}

/// A remote that is a folder means nothing on another computer.
fn is_hosted(remote: &str) -> bool {
    !Path::new(remote).is_absolute()
}

/// Stores what a match has taught us about where a checkout lies.
fn record_match(
    store: &Store,
    found: &NotebookMatch<'_>,
    marks: &Marks,
    access: Access,
    now: Timestamp,
) {
    let recorded = match found {
        NotebookMatch::SameCheckout(known) if known.marks != *marks => {
            store.update_checkout(known.id, marks)
        }
        // While the first checkout is still here, a clone is not linked. It can then part from the
        // notebook by being given a new origin.
        NotebookMatch::Clone(known) if access == Access::Write && !is_in_place(known) => {
            store.link_checkout(known.notebook_id, marks, now)
        }
        NotebookMatch::Namesake(notebook) if access == Access::Write => {
            store.link_checkout(notebook.id, marks, now)
        }
        _ => return,
    };
    // The notes can be read even while the database takes no write.
    if let Err(error) = recorded {
        tracing::warn!("a project's place was not recorded: {error}");
    }
}

/// Stamps the checkouts that are known by their paths alone, so that their notes follow a move.
pub(crate) fn stamp_checkouts(store: &Store) -> tomc_store::Result<()> {
    for known in store.checkouts()? {
        if known.marks.stamp.is_some() {
            continue;
        }
        let Some(place) = place_of(&known) else {
            continue;
        };
        let project = Project::at_place(place);
        let marks = marks_of(&project);
        if marks.stamp.is_some() && is_unstamped_at(&known, &project) {
            store.update_checkout(known.id, &marks)?;
        }
    }
    Ok(())
}

/// What an export says of a notebook's repository.
pub(crate) fn marks_for_export(app: &App, notebook_id: i64) -> Result<Option<RepositoryMarks>> {
    let mut checkouts = app.store(|store| store.checkouts())?;
    checkouts.retain(|known| known.notebook_id == notebook_id);
    let in_place = checkouts.iter().find(|known| is_in_place(known));
    let Some(known) = in_place.or(checkouts.first()) else {
        return Ok(None);
    };
    let mut marks = match in_place.and_then(place_of) {
        Some(place) if place.join("HEAD").is_file() => RepositoryMarks {
            remote: origin_of(place),
            root_commit: root_commit(place),
        },
        _ => repository_marks(&known.marks),
    };
    marks.remote = marks.remote.filter(|remote| is_hosted(remote));
    if marks == RepositoryMarks::default() {
        return Ok(None);
    }
    Ok(Some(marks))
}

/// Tells the user of a notebook that may be this project's: its checkout had this path or this name
/// and is gone, or its remote differs only in the host.
pub(crate) fn left_behind_remark(app: &App, address: &Address) -> Option<String> {
    let Address::Project { marks, folder } = address else {
        return None;
    };
    let name = name_for_folder(Path::new(folder)).to_lowercase();
    let checkouts = app.store(|store| store.checkouts()).ok()?;
    let is_still_used = |notebook_id: i64| {
        checkouts
            .iter()
            .any(|other| other.notebook_id == notebook_id && is_in_place(other))
    };
    let is_left_behind = |known: &Checkout| {
        let is_alike =
            known.marks.place == marks.place || known.notebook_name.to_lowercase() == name;
        is_alike && !is_still_used(known.notebook_id)
    };
    let own_path = remote_without_host(marks);
    let has_like_remote =
        |known: &Checkout| own_path.is_some() && own_path == remote_without_host(&known.marks);
    let likely = checkouts
        .iter()
        .find(|known| is_left_behind(known) || has_like_remote(known))?;
    Some(format!(
        " The notebook \"{}\" belongs to a project like this one. If this is that project, \
         the user can run `tomc notebook link` with its name.",
        likely.notebook_name
    ))
}

/// The host is left out because an alias in the user's SSH settings gives one host a second name.
fn remote_without_host(marks: &Marks) -> Option<&str> {
    let remote = marks.remote.as_deref().filter(|remote| is_hosted(remote))?;
    let (_host, path) = remote.split_once('/')?;
    Some(path)
}
