//! Chooses the notebook for an import.
//!
//! Two sources never end up in one notebook unless the user names it.

use std::path::{Path, PathBuf};

use tomc_files::notes::{ImportedNotes, Notes, RepositoryMarks};
use tomc_files::{Project, ProjectKind};
use tomc_store::{Address, Marks};

use crate::core::notebooks::{address_to_write, named};
use crate::core::projects::{Access, is_same_repository, notebook_at, surroundings};
use crate::core::wording::one_line;
use crate::notes::import::adding::find_known;
use crate::sources::histories::hash_of;
use crate::{App, Call, Result};

/// A number must still fit after a name that is made from a file's or an export's.
const MAX_NAME_CHARS: usize = 110;

/// Where an import comes from, and where it was asked for.
pub(super) struct Origin {
    /// A hash of the source's folder or file.
    source_hash: String,
    file_stem: String,
    /// The project that the store lies in.
    holding_project: Option<Project>,
    /// The project in which the command was given.
    current_project: Option<Project>,
    exported_repository: Option<RepositoryMarks>,
}

/// How a notebook that already exists stands to the source.
enum Relation {
    /// It is empty, or the source has been imported into it before.
    Fitting,
    /// The notebook has only notes that were written here.
    NeverImported,
    OtherSource,
}

impl Origin {
    pub(super) fn new(
        app: &App,
        path: &Path,
        found: &ImportedNotes,
        caller_folder: Option<&str>,
    ) -> Self {
        // A folder in which a file merely lies, or a command is merely given, is not yet a project.
        let project_at = |folder: &Path| {
            surroundings(app, folder)
                .default
                .filter(|project| project.kind != ProjectKind::BareFolder)
        };
        let source: PathBuf = found
            .folder
            .as_deref()
            .unwrap_or(path)
            .canonicalize()
            .unwrap_or_default();
        Self {
            source_hash: format!("{:x}", hash_of(&source.to_string_lossy())),
            file_stem: path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            holding_project: found.folder.as_deref().and_then(project_at),
            current_project: caller_folder.and_then(|folder| project_at(Path::new(folder))),
            exported_repository: found.notes.repository.clone(),
        }
    }

    /// The notebook to import into. With no name given, the project's notebook comes first.
    pub(super) fn destination(
        &self,
        app: &App,
        call: &Call,
        name: Option<&str>,
        notes: &Notes,
    ) -> Result<Address> {
        if name.is_some() {
            return address_to_write(app, call, name);
        }
        // An export that is imported in a clone of its own repository joins that project.
        if let Some(project) = &self.current_project
            && let Some(exported) = &self.exported_repository
            && is_same_repository(exported, project)
            && let Some(address) = notebook_of(app, call, project)?
        {
            return Ok(address);
        }
        if let Some(project) = self.likely_project(notes)
            && let Some(address) = notebook_of(app, call, project)?
            && !matches!(self.relation(app, &address, notes)?, Relation::OtherSource)
        {
            return Ok(address);
        }
        self.own_notebook(app, notes)
    }

    /// The project that the store lies in, or else the current one if the source has no name.
    fn likely_project(&self, notes: &Notes) -> Option<&Project> {
        match (&self.holding_project, &notes.name) {
            (Some(project), _) => Some(project),
            (None, None) => self.current_project.as_ref(),
            (None, Some(_)) => None,
        }
    }

    /// A notebook that is named after the source, with a number if other notes have that name.
    fn own_notebook(&self, app: &App, notes: &Notes) -> Result<Address> {
        let mut name = one_line(notes.name.as_deref().unwrap_or_default(), MAX_NAME_CHARS);
        if name.is_empty() {
            name = one_line(&self.file_stem, MAX_NAME_CHARS);
        }
        let mut address = named(&name)?;
        let mut number = 1;
        while let Relation::NeverImported | Relation::OtherSource =
            self.relation(app, &address, notes)?
        {
            number += 1;
            address = named(&format!("{name} {number}"))?;
        }
        Ok(address)
    }

    fn relation(&self, app: &App, address: &Address, notes: &Notes) -> Result<Relation> {
        let relation = app.read_book_if_any(address, |book| {
            if book.notebook.folder.is_some() {
                return Ok(Relation::OtherSource);
            }
            let sources = book.import_sources()?;
            let shared = find_known(book, &notes.entries)?.len();
            // One path may hold another file by now, and two projects may share a note by chance.
            let is_same_file = sources.contains(&self.source_hash)
                && (shared > 0 || self.holding_project.is_some());
            let is_mostly_shared = shared * 2 > notes.entries.len().min(book.notebook.entries);
            Ok(
                if is_same_file || is_mostly_shared || book.notebook.entries == 0 {
                    Relation::Fitting
                } else if sources.is_empty() {
                    Relation::NeverImported
                } else {
                    Relation::OtherSource
                },
            )
        })?;
        Ok(relation.unwrap_or(Relation::Fitting))
    }

    /// Records the source, and for an export the repository whose clones should find the notebook.
    pub(super) fn record(&self, app: &App, call: &Call, address: &Address) -> Result<()> {
        let notebook = app.change_book(address, false, |book| {
            book.add_import_source(&self.source_hash)?;
            Ok(book.notebook.clone())
        })?;
        let Some(exported) = self.exported_repository.clone() else {
            // A project without Git is known only by its name, which claims the notebook here.
            address_to_write(app, call, Some(&notebook.name))?;
            return Ok(());
        };
        let marks = Marks {
            remote: exported.remote,
            root_commit: exported.root_commit,
            ..Marks::default()
        };
        app.store(|store| {
            // A repository keeps the notebook that it has here, and a notebook keeps its
            // repository.
            let is_linked = store.checkouts()?.iter().any(|known| {
                let is_same_remote = marks.remote.is_some() && known.marks.remote == marks.remote;
                known.notebook_id == notebook.id || is_same_remote
            });
            if !is_linked {
                store.link_checkout(notebook.id, &marks, app.now())?;
            }
            Ok(())
        })
    }
}

fn notebook_of(app: &App, call: &Call, project: &Project) -> Result<Option<Address>> {
    let notebook = notebook_at(app, &project.folder, Access::Write)?;
    Ok(notebook.map(|notebook| notebook.used_by(call)))
}
