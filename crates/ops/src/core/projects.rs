//! Decides which notebook is a project's. A project is its repository or its folder, and not its path.

use std::path::Path;

use jiff::Timestamp;
use tomc_files::notes::RepositoryMarks;
use tomc_files::{Project, ProjectKind, Surroundings, origin_of, root_commit, stamp_of};
use tomc_store::{Address, Checkout, Marks, Notebook, Store, name_for_folder};

use crate::{App, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// A hook offers notes unasked, so a notebook that only shares the project's name is not enough.
    Offer,
    /// A write claims a notebook that so far only shares the project's name.
    Write,
}

/// Why a notebook is a project's.
enum Kinship<'a> {
    /// It is this very checkout, wherever it now lies.
    Same(&'a Checkout),
    /// It is a clone of the same remote, or a copy whose original is gone.
    Clone(&'a Checkout),
    /// No project here has the notebook, which is named as this one is.
    Namesake(Notebook),
}

pub(crate) fn surroundings(app: &App, folder: &Path) -> Surroundings {
    Surroundings::of(folder, app.places().home())
}

/// The notebook of the project that holds `folder`, or the address at which a write would make one.
pub(crate) fn notebook_at(app: &App, folder: &Path, access: Access) -> Result<Option<Address>> {
    let Surroundings { projects, default } = surroundings(app, folder);
    if projects.is_empty() {
        return Ok(None);
    }
    let found = app.store(|store| {
        let checkouts = store.checkouts()?;
        for project in &projects {
            let marks = marks_of(project);
            if let Some(kinship) = find_checkout(&checkouts, project, &marks) {
                return Ok(Some(settle(store, kinship, &marks, access, app.now())));
            }
        }
        let Some(project) = &default else {
            return Ok(None);
        };
        if access == Access::Offer {
            return Ok(None);
        }
        let namesake = find_namesake(store, &checkouts, project)?;
        Ok(namesake.map(|notebook| {
            settle(
                store,
                Kinship::Namesake(notebook),
                &marks_of(project),
                access,
                app.now(),
            )
        }))
    })?;
    let new_address = |project: Project| Address::Project {
        marks: marks_of(&project),
        folder: project.folder.display().to_string(),
    };
    Ok(found
        .map(Address::Name)
        .or_else(|| default.map(new_address)))
}

pub(crate) fn marks_of(project: &Project) -> Marks {
    Marks {
        place: Some(project.place.display().to_string()),
        stamp: stamp_of(&project.place),
        remote: project.remote(),
        birth: project.last_reflog_line(),
        root_commit: None,
    }
}

fn find_checkout<'a>(
    checkouts: &'a [Checkout],
    project: &Project,
    marks: &Marks,
) -> Option<Kinship<'a>> {
    // A plain folder stays the same project after `git init`.
    let stamps = [marks.stamp.clone(), stamp_of(&project.folder)];
    let has_stamp =
        |known: &&Checkout| known.marks.stamp.is_some() && stamps.contains(&known.marks.stamp);
    let same = checkouts.iter().find(has_stamp).or_else(|| {
        checkouts
            .iter()
            .find(|known| is_unstamped_at(known, project))
    });
    let is_kin = |known: &&Checkout| {
        shares_remote(known, project, marks) || has_moved_between_disks(known, project, marks)
    };
    let clone = || checkouts.iter().find(is_kin);
    same.map(Kinship::Same)
        .or_else(|| clone().map(Kinship::Clone))
}

/// A checkout has no stamp if its disk gives none, or if it was linked before stamps were kept.
fn is_unstamped_at(known: &Checkout, project: &Project) -> bool {
    let is_at_its_place = known.marks.place.as_deref().map(Path::new) == Some(&project.place);
    known.marks.stamp.is_none()
        && is_at_its_place
        && is_made_after_link(known, project) != Some(true)
        && known
            .marks
            .birth
            .as_deref()
            .is_none_or(|line| project.has_reflog_line(line))
}

/// A move to another disk is a copy and a deletion. A copy whose original remains is another project, and so is one
/// that was made before the original had any notes.
fn has_moved_between_disks(known: &Checkout, project: &Project, marks: &Marks) -> bool {
    known.marks.remote == marks.remote
        && is_made_after_link(known, project) != Some(false)
        && !is_in_place(known)
        && known
            .marks
            .birth
            .as_deref()
            .is_some_and(|line| project.has_reflog_line(line))
}

/// Gives nothing on a disk that does not keep the time of creation.
fn is_made_after_link(known: &Checkout, project: &Project) -> Option<bool> {
    let created = project.place.metadata().ok()?.created().ok()?;
    Some(Timestamp::try_from(created).ok()? > known.linked_at)
}

fn shares_remote(known: &Checkout, project: &Project, marks: &Marks) -> bool {
    if project.kind != ProjectKind::Repository {
        return false;
    }
    let is_clone_of = |remote: Option<&String>, place: Option<&String>| {
        remote
            .zip(place)
            .is_some_and(|(remote, place)| Path::new(remote).join(".git") == Path::new(place))
    };
    let is_same_remote = |remote: Option<&String>| {
        (remote.is_some() && remote == marks.remote.as_ref())
            || is_clone_of(remote, marks.place.as_ref())
    };
    if is_clone_of(marks.remote.as_ref(), known.marks.place.as_ref()) {
        return is_in_place(known);
    }
    // A project that began from a template has since been given an origin of its own, so the present one counts.
    match known.marks.place.as_deref().filter(|_| is_in_place(known)) {
        Some(place) => is_same_remote(origin_of(Path::new(place)).as_ref()),
        None => is_same_remote(known.marks.remote.as_ref()),
    }
}

/// Whether a checkout still lies where it was last seen.
fn is_in_place(known: &Checkout) -> bool {
    known
        .marks
        .place
        .as_deref()
        .map(Path::new)
        .is_some_and(|place| match &known.marks.stamp {
            Some(stamp) => stamp_of(place).as_ref() == Some(stamp),
            None => place.exists(),
        })
}

fn find_namesake(
    store: &Store,
    checkouts: &[Checkout],
    project: &Project,
) -> tomc_store::Result<Option<Notebook>> {
    let named = store.notebook(&Address::Name(name_for_folder(&project.folder)))?;
    Ok(named.filter(|notebook| {
        let mut exported = checkouts
            .iter()
            .filter(|known| known.notebook_id == notebook.id);
        notebook.folder.is_none()
            && notebook.project.is_none()
            && exported.all(|known| is_same_repository(&repository_marks(&known.marks), project))
    }))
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

/// Stores what has been learnt about a checkout, and returns its notebook's name.
fn settle(
    store: &Store,
    kinship: Kinship<'_>,
    marks: &Marks,
    access: Access,
    now: Timestamp,
) -> String {
    let (name, stored) = match kinship {
        Kinship::Same(known) if known.marks != *marks => (
            known.notebook_name.clone(),
            store.update_checkout(known.id, marks),
        ),
        // While the first checkout is here, a clone is not tied to it, and parts from it with a new origin.
        Kinship::Clone(known) if access == Access::Write && !is_in_place(known) => (
            known.notebook_name.clone(),
            store.link_checkout(known.notebook_id, marks, now),
        ),
        Kinship::Namesake(notebook) if access == Access::Write => {
            (notebook.name, store.link_checkout(notebook.id, marks, now))
        }
        Kinship::Same(known) | Kinship::Clone(known) => (known.notebook_name.clone(), Ok(())),
        Kinship::Namesake(notebook) => (notebook.name, Ok(())),
    };
    // The notes can be read even while the database takes no write.
    if let Err(error) = stored {
        tracing::warn!("a project's place was not recorded: {error}");
    }
    name
}

/// Stamps the checkouts that are known by their paths alone, so that their notes follow the next move.
pub(crate) fn stamp_checkouts(store: &Store) -> tomc_store::Result<()> {
    for known in store
        .checkouts()?
        .iter()
        .filter(|known| known.marks.stamp.is_none())
    {
        let Some(place) = known.marks.place.as_deref().map(Path::new) else {
            continue;
        };
        let project = Project::at_place(place);
        let marks = marks_of(&project);
        if marks.stamp.is_some() && is_unstamped_at(known, &project) {
            store.update_checkout(known.id, &marks)?;
        }
    }
    Ok(())
}

/// What an export says of a notebook's repository.
pub(crate) fn marks_for_export(app: &App, notebook_id: i64) -> Result<Option<RepositoryMarks>> {
    let checkouts = app.store(|store| store.checkouts())?;
    let own = || {
        checkouts
            .iter()
            .filter(|known| known.notebook_id == notebook_id)
    };
    let Some(known) = own()
        .find(|known| is_in_place(known))
        .or_else(|| own().next())
    else {
        return Ok(None);
    };
    let mut marks = repository_marks(&known.marks);
    if let Some(place) = known.marks.place.as_deref().map(Path::new)
        && is_in_place(known)
        && place.join("HEAD").is_file()
    {
        marks = RepositoryMarks {
            remote: origin_of(place),
            root_commit: root_commit(place),
        };
    }
    marks.remote = marks.remote.filter(|remote| is_hosted(remote));
    Ok(Some(marks).filter(|marks| *marks != RepositoryMarks::default()))
}

/// Tells the user of a notebook that may be this project's: its checkout had this path or this name and is gone,
/// or its remote differs only in the host.
pub(crate) fn left_behind_remark(app: &App, address: &Address) -> Option<String> {
    let Address::Project { marks, folder } = address else {
        return None;
    };
    let name = name_for_folder(Path::new(folder)).to_lowercase();
    let checkouts = app.store(|store| store.checkouts()).ok()?;
    let is_left_behind = |known: &Checkout| {
        let is_alike =
            known.marks.place == marks.place || known.notebook_name.to_lowercase() == name;
        is_alike
            && !checkouts
                .iter()
                .any(|other| other.notebook_id == known.notebook_id && is_in_place(other))
    };
    // An alias in the user's SSH settings gives one host a second name.
    let path_at_host = |marks: &Marks| {
        let (_, path) = marks
            .remote
            .as_deref()
            .filter(|remote| is_hosted(remote))?
            .split_once('/')?;
        Some(path.to_owned())
    };
    let has_like_remote = |known: &Checkout| {
        path_at_host(marks).is_some_and(|path| Some(path) == path_at_host(&known.marks))
    };
    let likely = checkouts
        .iter()
        .find(|known| is_left_behind(known) || has_like_remote(known))?;
    Some(format!(
        " The notebook \"{}\" belongs to a project like this one. If this is that project, the user can run \
         `tomc notebook link` with its name.",
        likely.notebook_name
    ))
}
