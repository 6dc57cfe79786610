//! Decides which notebook is a project's.
//!
//! A project is its repository or its folder, and not its path. A checkout is one copy of a
//! project that has been linked to a notebook, and its marks are how it is recognised again.

use std::path::Path;

use jiff::Timestamp;
use tomc_files::notes::RepositoryMarks;
use tomc_files::{
    Project, ProjectKind, Surroundings, creation_stamp_of, origin_of, root_commit, stamp_of,
};
use tomc_messages::{Message, message};
use tomc_store::{Address, Checkout, Marks, Notebook, Store, name_for_folder};

use crate::core::kinship::{self, Kinship};
use crate::{App, Call, Result};

/// What a call wants with the project's notebook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// A hook must be quick, so it does not start Git to recognise an imported notebook.
    Offer,
    Write,
    /// The call gives the project's own name, which claims a notebook of that name.
    WriteByName,
}

impl Access {
    fn is_write(self) -> bool {
        matches!(self, Self::Write | Self::WriteByName)
    }
}

/// Why a notebook is a project's.
enum NotebookMatch<'a> {
    /// The project is this very checkout, wherever it now lies.
    SameCheckout(&'a Checkout),
    /// The project is a clone of the same remote, or a copy whose original is gone.
    Clone(&'a Checkout),
    /// The project has the checkout's remote, but may only have begun from the same template.
    PossibleClone(&'a Checkout),
    /// The project was cloned to the path of a checkout that is known by nothing else.
    PossibleSuccessor(&'a Checkout),
    /// No project here has the notebook, which is named as this one is and is known to be its own.
    Namesake(Notebook),
    /// The same, but only the name says that it is this project's.
    PossibleNamesake(Notebook),
}

impl NotebookMatch<'_> {
    fn notebook_name(&self) -> &str {
        match self {
            Self::SameCheckout(known)
            | Self::Clone(known)
            | Self::PossibleClone(known)
            | Self::PossibleSuccessor(known) => &known.notebook_name,
            Self::Namesake(notebook) | Self::PossibleNamesake(notebook) => &notebook.name,
        }
    }

    fn into_notebook(self) -> ProjectNotebook {
        let name = self.notebook_name().to_owned();
        let reason = match self {
            Self::SameCheckout(_) | Self::Clone(_) | Self::Namesake(_) => None,
            Self::PossibleClone(_) => Some(message!(notebooks.sharer_same_origin)),
            Self::PossibleSuccessor(_) => Some(message!(notebooks.sharer_predecessor)),
            Self::PossibleNamesake(_) => Some(message!(notebooks.sharer_namesake)),
        };
        let sharing_remark = reason.map(|reason| message!(notebooks.shared, name, reason));
        ProjectNotebook {
            address: Address::Name(name),
            sharing_remark,
        }
    }
}

/// The notebook that a project uses.
pub(crate) struct ProjectNotebook {
    pub(crate) address: Address,
    /// Sentences for the reply, if the notebook may in truth be another project's.
    pub(crate) sharing_remark: Option<Message>,
}

impl ProjectNotebook {
    /// Gives the address, and has the call's reply tell of any sharing.
    pub(crate) fn used_by(self, call: &Call) -> Address {
        if let Some(remark) = self.sharing_remark {
            call.sharing_remark.get_or_init(|| remark);
        }
        self.address
    }
}

/// The projects that `folder` lies in.
pub(crate) fn surroundings(app: &App, folder: &Path) -> Surroundings {
    Surroundings::of(folder, app.places().home())
}

/// The notebook of the project that holds `folder`, or the address at which a write would make one.
pub(crate) fn notebook_at(
    app: &App,
    folder: &Path,
    access: Access,
) -> Result<Option<ProjectNotebook>> {
    let Surroundings { projects, default } = surroundings(app, folder);
    if projects.is_empty() {
        return Ok(None);
    }
    let linked = app.store(|store| {
        let checkouts = store.checkouts()?;
        for project in &projects {
            let marks = marks_of(project);
            if let Some(found) = find_checkout(&checkouts, project, &marks) {
                record_match(store, &found, &marks, access, app.now());
                return Ok(Some(found.into_notebook()));
            }
        }
        if access != Access::Offer
            && let Some(project) = &default
            && let Some(found) = find_namesake(store, &checkouts, project, access)?
        {
            record_match(store, &found, &marks_of(project), access, app.now());
            return Ok(Some(found.into_notebook()));
        }
        Ok(None)
    })?;
    let unmade = |project: Project| ProjectNotebook {
        address: Address::Project {
            marks: marks_of(&project),
            folder: project.folder.display().to_string(),
        },
        sharing_remark: None,
    };
    Ok(linked.or_else(|| default.map(unmade)))
}

impl App {
    /// Whether a call from this folder has a notebook without naming one, or would make one.
    pub fn has_notebook_for(&self, folder: &str) -> bool {
        notebook_at(self, Path::new(folder), Access::Offer).is_ok_and(|found| found.is_some())
    }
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
    let mut stamps = vec![marks.stamp.clone(), stamp_of(&project.folder)];
    if cfg!(windows) {
        stamps.push(creation_stamp_of(&project.place));
    }
    let has_stamp =
        |known: &&Checkout| known.marks.stamp.is_some() && stamps.contains(&known.marks.stamp);
    if let Some(known) = checkouts.iter().find(has_stamp) {
        return Some(NotebookMatch::SameCheckout(known));
    }
    let closest = |kinship_of: &dyn Fn(&Checkout) -> Kinship| {
        let judged = checkouts.iter().map(|known| (kinship_of(known), known));
        judged.min_by_key(|&(kinship, _)| kinship)
    };
    let by_path = closest(&|known| kinship_by_path(known, project))?;
    if let (Kinship::SameProject, known) = by_path {
        return Some(NotebookMatch::SameCheckout(known));
    }
    let by_origin = closest(&|known| kinship_by_origin(known, project, marks))?;
    match (by_origin, by_path) {
        ((Kinship::SameProject, known), _) => Some(NotebookMatch::Clone(known)),
        ((Kinship::Unclear, known), _) => Some(NotebookMatch::PossibleClone(known)),
        (_, (Kinship::Unclear, known)) => Some(NotebookMatch::PossibleSuccessor(known)),
        _ => None,
    }
}

/// Where a checkout was last seen. One that is known only from an export has no place.
fn place_of(known: &Checkout) -> Option<&Path> {
    known.marks.place.as_deref().map(Path::new)
}

/// How the project stands to a checkout that is known by its path alone. A checkout has no stamp if
/// its disk gives none, or if it was linked before stamps were kept.
fn kinship_by_path(known: &Checkout, project: &Project) -> Kinship {
    let reflog_line = known.marks.reflog_line.as_deref();
    let is_at_its_path = known.marks.stamp.is_none()
        && place_of(known) == Some(&project.place)
        && reflog_line.is_none_or(|line| project.has_reflog_line(line));
    if is_at_its_path {
        kinship::at_same_path(project, known.linked_at)
    } else {
        Kinship::Separate
    }
}

/// How the project stands to a checkout of which it may be a clone or a copy.
fn kinship_by_origin(known: &Checkout, project: &Project, marks: &Marks) -> Kinship {
    if has_moved_between_disks(known, project, marks) {
        return Kinship::SameProject;
    }
    match shared_remote(known, project, marks) {
        Some(remote) => kinship::of_clones(known, project, &remote),
        None => Kinship::Separate,
    }
}

/// A move to another disk is a copy and a deletion. A copy whose original remains is another
/// project, and so is one that was made before the original had any notes.
fn has_moved_between_disks(known: &Checkout, project: &Project, marks: &Marks) -> bool {
    let reflog_line = known.marks.reflog_line.as_deref();
    known.marks.remote == marks.remote
        && project
            .created_at()
            .is_none_or(|created| created > known.linked_at)
        && !is_in_place(known)
        && reflog_line.is_some_and(|line| project.has_reflog_line(line))
}

/// The remote that the project and the checkout both have, or that one of them is to the other.
fn shared_remote(known: &Checkout, project: &Project, marks: &Marks) -> Option<String> {
    if project.kind != ProjectKind::Repository {
        return None;
    }
    if is_remote_at(marks.remote.as_deref(), known.marks.place.as_deref()) {
        return marks.remote.clone().filter(|_| is_in_place(known));
    }
    // A project that began from a template has since been given an origin of its own, so the
    // checkout's present origin counts if it can still be read.
    let known_remote = match place_of(known) {
        Some(place) if is_in_place(known) => origin_of(place),
        _ => known.marks.remote.clone(),
    };
    known_remote.filter(|remote| {
        marks.remote.as_ref() == Some(remote) || is_remote_at(Some(remote), marks.place.as_deref())
    })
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
        None => {
            let present = Project::at_place(place);
            place.exists() && kinship_by_path(known, &present) == Kinship::SameProject
        }
    }
}

/// The notebook that has this folder's name, unless it is a vault, is for every project, or is that
/// of a project here.
fn unlinked_namesake(store: &Store, folder: &Path) -> tomc_store::Result<Option<Notebook>> {
    let notebook = store.notebook(&Address::Name(name_for_folder(folder)))?;
    Ok(notebook.filter(|notebook| {
        notebook.folder.is_none() && notebook.project.is_none() && !notebook.is_offered_everywhere
    }))
}

/// The notebook that has the project's name, if more than the name speaks for it.
fn find_namesake(
    store: &Store,
    checkouts: &[Checkout],
    project: &Project,
    access: Access,
) -> tomc_store::Result<Option<NotebookMatch<'static>>> {
    let Some(notebook) = unlinked_namesake(store, &project.folder)? else {
        return Ok(None);
    };
    // An imported notebook remembers the repository that it was exported from.
    if let Some(exported) = checkouts
        .iter()
        .find(|known| known.notebook_id == notebook.id)
    {
        let is_own = is_same_repository(&repository_marks(&exported.marks), project);
        return Ok(is_own.then_some(NotebookMatch::Namesake(notebook)));
    }
    // A notebook that is older than the project cannot have been named after it.
    let may_be_named_after_it = project
        .created_at()
        .is_none_or(|created| created <= notebook.created_at);
    Ok(match access {
        Access::WriteByName => Some(NotebookMatch::Namesake(notebook)),
        Access::Write if may_be_named_after_it => Some(NotebookMatch::PossibleNamesake(notebook)),
        Access::Write | Access::Read | Access::Offer => None,
    })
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
        // notebook by being given a new origin. One that may only share a template is never linked,
        // since a link would outlast that origin and end the warning.
        NotebookMatch::Clone(known) | NotebookMatch::PossibleSuccessor(known)
            if access.is_write() && !is_in_place(known) =>
        {
            store.link_checkout(known.notebook_id, marks, now)
        }
        NotebookMatch::Namesake(notebook) | NotebookMatch::PossibleNamesake(notebook)
            if access.is_write() =>
        {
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
        if marks.stamp.is_some() && kinship_by_path(&known, &project) == Kinship::SameProject {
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
/// and is gone, its remote is the same but for the host, or it has this name and no project.
pub(crate) fn left_behind_remark(app: &App, address: &Address) -> Option<Message> {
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
    let has_like_remote = |known: &Checkout| match own_path {
        Some(_) => own_path == remote_without_host(&known.marks),
        None => marks.remote.is_some() && marks.remote == known.marks.remote,
    };
    let likely = checkouts
        .iter()
        .find(|known| is_left_behind(known) || has_like_remote(known));
    let notebook_name = match likely {
        Some(known) => known.notebook_name.clone(),
        None => {
            let namesake = app.store(|store| unlinked_namesake(store, Path::new(folder)));
            namesake.ok()??.name
        }
    };
    Some(message!(notebooks.left_behind, name = notebook_name))
}

/// The host is left out because an alias in the user's SSH settings gives one host a second name.
fn remote_without_host(marks: &Marks) -> Option<&str> {
    let remote = marks.remote.as_deref().filter(|remote| is_hosted(remote))?;
    let (_host, path) = remote.split_once('/')?;
    Some(path)
}
