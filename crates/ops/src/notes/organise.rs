//! The operations that rename a notebook, merge two, link one to a project, and offer `personal` in
//! all of them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::ProjectKind;
use tomc_messages::{Message, message};
use tomc_store::{Address, Notebook};
use tomc_system::real_path;
use ts_rs::TS;

use crate::core::limits::checked_name;
use crate::core::notebooks::named;
use crate::core::personal;
use crate::core::projects::{Access, marks_of, notebook_at, surroundings};
use crate::notes::encryption::seal_in_backups;
use crate::notes::key_limits;
use crate::sources::notebooks::refresh_if_shared;
use crate::sources::shared::Share;
use crate::sources::vault::refuse_vault;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// The notebook as it is afterwards.
#[derive(Debug, Serialize, TS)]
pub struct Organised {
    pub name: String,
}

/// Gives a notebook a name that no other has.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RenameNotebook {
    pub name: String,
    pub new_name: String,
}

impl Operation for RenameNotebook {
    const NAME: &str = "rename_notebook";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Organised;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Organised>> {
        let address = named(&self.name)?;
        let notebook = app.notebook(&address)?;
        let new_name = checked_name(message!(notebooks.a_name), &self.new_name)?.to_owned();
        let namesake = app.store(|store| store.notebook(&Address::Name(new_name.clone())))?;
        if let Some(namesake) = namesake
            && namesake.id != notebook.id
        {
            return Err(name_in_use(&namesake, message!(notebooks.fix_rename)));
        }
        app.store(|store| store.rename_notebook(&address, &new_name, app.now()))?;
        // An agreement was for the notebook that had the name then.
        if !personal::is_name(&new_name) {
            app.store(|store| store.offer_everywhere(notebook.id, false))?;
        }
        let summary = message!(notebooks.renamed, old_name = notebook.name, new_name)
            + key_limits::after_rename(app, &notebook.name, &new_name)
            + personal::remark_if_withheld(app, &new_name);
        Ok(Reply::new(summary, Organised { name: new_name }))
    }
}

/// Moves all that one notebook holds into another.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct MergeNotebooks {
    pub from: String,
    pub into: String,
}

impl Operation for MergeNotebooks {
    const NAME: &str = "merge_notebooks";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Organised;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Organised>> {
        let from_address = named(&self.from)?;
        let into_address = named(&self.into)?;
        let from = app.notebook(&from_address)?;
        let into = app.notebook(&into_address)?;
        refuse_vault(app, &from_address, message!(notebooks.to_merge))?;
        refuse_vault(app, &into_address, message!(notebooks.to_merge_into))?;
        refresh_if_shared(app, &from_address)?;
        refresh_if_shared(app, &into_address)?;
        if from.id == into.id {
            return Err(Error::invalid(
                message!(notebooks.merge_into_itself),
                message!(notebooks.fix_merge_into_itself),
            ));
        }
        if from.is_sealed() && !into.is_sealed() {
            return Err(Error::new(
                Code::Forbidden,
                message!(
                    notebooks.merge_would_decrypt,
                    from = from.name,
                    into = into.name
                ),
                message!(notebooks.fix_merge_would_decrypt),
            ));
        }
        let on_sharing = match Share::of(&from) {
            Some(share) => share.wind_up(app)?,
            None => Message::default(),
        };
        let moved =
            app.purge(|store| store.merge_notebooks(&from_address, &into_address, app.now()))?;
        app.drop_histories();
        crate::jobs::embedding::request_if_model_is_on(app);

        let mut summary = message!(
            notebooks.merged,
            from = from.name,
            into = into.name,
            entries = moved.entries,
            summaries = moved.summaries,
            snapshots = moved.snapshots
        );
        summary += on_sharing + key_limits::after_merge(app, &from.name, &into.name);
        if into.is_sealed() && !from.is_sealed() {
            for path in seal_in_backups(app, &into) {
                summary += message!(notebooks.backup_has_merged, path);
            }
        }
        Ok(Reply::new(summary, Organised { name: into.name }))
    }
}

/// Makes a notebook the one that calls with no name use in a project.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct LinkNotebook {
    pub name: String,
    pub folder: PathBuf,
    pub create: Option<bool>,
}

impl Operation for LinkNotebook {
    const NAME: &str = "link_notebook";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Organised;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Organised>> {
        let address = named(&self.name)?;
        refuse_vault(app, &address, message!(notebooks.to_link))?;
        let folder = real_path(&self.folder)
            .map_err(|error| Error::file(self.folder.display(), error.into()))?;

        let around = surroundings(app, &folder);
        // The user's choice of a submodule, or of a subfolder without Git, stands. So the innermost
        // project is taken, although a note would go to one further out.
        let project = match around.projects.first() {
            Some(project) if folder.is_dir() => project,
            _ => {
                return Err(Error::invalid(
                    message!(notebooks.no_project, folder),
                    message!(notebooks.fix_no_project),
                ));
            }
        };
        let before = notebook_at(app, &folder, Access::Read)?.map(|notebook| notebook.address);
        let notebook = if self.create == Some(true) {
            new_notebook(app, &address)?
        } else {
            app.notebook(&address)?
        };
        app.store(|store| store.link_checkout(notebook.id, &marks_of(project), app.now()))?;

        let (folder, name) = (&project.folder, &notebook.name);
        let mut summary = if project.kind == ProjectKind::Repository {
            message!(notebooks.linked_repository, folder, name)
        } else {
            message!(notebooks.linked_folder, folder, name)
        };
        if let Some(Address::Name(before)) = before
            && before != notebook.name
        {
            summary += message!(notebooks.linked_before, before);
        }
        Ok(Reply::new(
            summary,
            Organised {
                name: notebook.name,
            },
        ))
    }
}

/// Says whether the notebook `personal` is offered in every project.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct OfferPersonal {
    pub is_on: bool,
}

impl Operation for OfferPersonal {
    const NAME: &str = "offer_personal";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Organised;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Organised>> {
        refuse_vault(app, &personal::address(), message!(sharing.to_offer))?;
        let Notebook { id, name, .. } = app.notebook(&personal::address())?;
        app.store(|store| store.offer_everywhere(id, self.is_on))?;
        let summary = if self.is_on {
            message!(sharing.personal_on)
        } else {
            message!(sharing.personal_off)
        };
        Ok(Reply::new(summary, Organised { name }))
    }
}

/// Makes an empty notebook, under a name that no other has.
fn new_notebook(app: &App, address: &Address) -> Result<Notebook> {
    if let Some(namesake) = app.store(|store| store.notebook(address))? {
        return Err(name_in_use(
            &namesake,
            message!(notebooks.fix_new_name_in_use),
        ));
    }
    app.change_book(address, true, |book| Ok(book.notebook.clone()))
}

fn name_in_use(namesake: &Notebook, fix: Message) -> Error {
    let message = message!(notebooks.name_in_use, name = namesake.name);
    Error::new(Code::AlreadyExists, message, fix)
}
