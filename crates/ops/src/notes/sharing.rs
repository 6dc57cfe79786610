//! The operations that share a notebook in a folder, and that stop doing so.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::ProjectKind;
use tomc_files::vault::shared::SharedFolder;
use tomc_messages::{Message, message};
use tomc_store::{Address, Notebook};
use tomc_system::real_path;
use ts_rs::TS;

use crate::core::notebooks::{named, no_such_notebook};
use crate::core::personal;
use crate::core::projects::{Access, marks_of, notebook_at, surroundings};
use crate::notes::organise::Organised;
use crate::sources::shared::{Missing, Share};
use crate::sources::vault::refuse_vault;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// Keeps a notebook in step with a folder. A folder that is shared already is joined.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ShareNotebook {
    pub name: String,
    pub folder: PathBuf,
}

#[derive(Debug, Serialize, TS)]
pub struct Shared {
    pub name: String,
    pub folder: String,
    pub sent: usize,
    pub received: usize,
    /// The numbers of the entries that stay on this computer.
    pub left_behind: Vec<usize>,
    pub conflicts: usize,
}

impl Operation for ShareNotebook {
    const NAME: &str = "share_notebook";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = Shared;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Shared>> {
        let address = named(&self.name)?;
        refuse_vault(app, &address, message!(sharing.to_share))?;
        let existing = app.store(|store| store.notebook(&address))?;
        match &existing {
            None if !SharedFolder::is_at(&self.folder) => {
                return Err(no_such_notebook(app, &address));
            }
            Some(notebook) if notebook.is_sealed() => {
                let message = message!(sharing.is_encrypted, name = notebook.name);
                let fix = message!(sharing.fix_is_encrypted);
                return Err(Error::new(Code::Forbidden, message, fix));
            }
            _ => {}
        }
        let root = prepared_folder(&self.folder)?;
        let folder = root.display().to_string();
        refuse_taken_folder(app, &folder, existing.as_ref())?;

        let mut remark = Message::default();
        let notebook = match existing {
            Some(notebook) => notebook,
            None => {
                personal::create_if_meant(app, &self.name)?;
                let new = app.change_book(&address, true, |book| Ok(book.notebook.clone()))?;
                remark = link_to_repository_around(app, &root, &new)?;
                new
            }
        };
        app.store(|store| store.share(notebook.id, &folder))?;
        let share = Share::of(&app.notebook(&address)?);
        let share = share.ok_or_else(|| no_such_notebook(app, &address))?;
        let synced = share.sync(app, Missing::WriteAgain)?;

        let name = notebook.name;
        let (sent, received) = (synced.sent, synced.received);
        let summary = message!(sharing.shared, name, folder, sent, received);
        let summary = summary + remark + synced.remark(&name);
        let shared = Shared {
            name,
            folder,
            sent,
            received,
            left_behind: synced.left_behind,
            conflicts: synced.conflicts,
        };
        Ok(Reply::new(summary, shared))
    }
}

/// Makes the folder a shared one, and gives its real path.
fn prepared_folder(folder: &Path) -> Result<PathBuf> {
    let prepare = || {
        SharedFolder::create(folder)?;
        SharedFolder::list(folder)?;
        Ok(real_path(folder)?)
    };
    prepare().map_err(|error| Error::file(folder.display(), error))
}

fn refuse_taken_folder(app: &App, folder: &str, own: Option<&Notebook>) -> Result<()> {
    let is_other_sharer = |other: &Notebook| {
        other.shared_folder.as_deref() == Some(folder) && own.is_none_or(|own| own.id != other.id)
    };
    let notebooks = app.store(|store| store.notebooks())?;
    let Some(other) = notebooks.into_iter().find(is_other_sharer) else {
        return Ok(());
    };
    let message = message!(sharing.folder_taken, name = other.name);
    let fix = message!(sharing.fix_folder_taken);
    Err(Error::new(Code::AlreadyExists, message, fix))
}

/// A notebook that comes with a repository becomes that project's, unless the project has one.
fn link_to_repository_around(app: &App, folder: &Path, notebook: &Notebook) -> Result<Message> {
    let own = notebook_at(app, folder, Access::Read)?.map(|own| own.address);
    let is_free = !matches!(own, Some(Address::Name(_))) && !personal::is_name(&notebook.name);
    match surroundings(app, folder).default {
        Some(project) if is_free && project.kind == ProjectKind::Repository => {
            app.store(|store| store.link_checkout(notebook.id, &marks_of(&project), app.now()))?;
            let (folder, name) = (&project.folder, &notebook.name);
            Ok(message!(notebooks.linked_repository, folder, name))
        }
        _ => Ok(Message::default()),
    }
}

/// Stops keeping a notebook in step with its folder. Both stay as they are.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct StopSharing {
    pub name: String,
}

impl Operation for StopSharing {
    const NAME: &str = "stop_sharing";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Organised;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Organised>> {
        let notebook = app.notebook(&named(&self.name)?)?;
        let name = notebook.name.clone();
        let Some(share) = Share::of(&notebook) else {
            let summary = message!(sharing.not_shared, name);
            return Ok(Reply::new(summary, Organised { name }));
        };
        let summary = share.wind_up(app)?;
        app.store(|store| store.stop_sharing(notebook.id))?;
        Ok(Reply::new(summary, Organised { name }))
    }
}
