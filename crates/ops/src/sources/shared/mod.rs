//! Keeps a shared notebook in step with its folder.
//!
//! The notebook stays an ordinary one, so every operation works on it unchanged. Before a call uses
//! it, `receiving` takes in what other computers have written. After a call has changed it, `sending`
//! writes that out. `conflicts` marks the entries between which the user has to choose.

mod conflicts;
mod contents;
mod known;
mod receiving;
mod sending;

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use tomc_files::ProjectKind;
use tomc_files::vault::shared::SharedFolder;
use tomc_messages::{Message, message};
use tomc_store::{Address, Notebook, ShareState, SharedRow};

use crate::core::projects::{Access, notebook_at, surroundings};
use crate::core::wording::{entry_numbers, one_line};
use crate::{App, Code, Error, Result};
use contents::NotebookContents;
pub(crate) use sending::Missing;

/// A call waits this long for another process that is at work on the same folder.
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
/// A folder's name comes from whoever wrote the repository, so only this much of it is repeated.
const MAX_ANNOUNCED_CHARS: usize = 80;

/// A notebook, and the folder that it is shared in.
pub(crate) struct Share {
    notebook_id: i64,
    name: String,
    root: PathBuf,
}

/// What one round of comparing has done that the user should hear of.
#[derive(Debug, Default)]
pub(crate) struct Synced {
    pub(crate) received: usize,
    pub(crate) sent: usize,
    /// The new entries that stay on this computer, and the older ones that have left the folder.
    pub(crate) left_behind: Vec<usize>,
    withdrawn: Vec<usize>,
    has_sent_deletion: bool,
    pub(crate) conflicts: usize,
}

impl Share {
    pub(crate) fn of(notebook: &Notebook) -> Option<Self> {
        Some(Self {
            notebook_id: notebook.id,
            name: notebook.name.clone(),
            root: notebook.shared_folder.as_ref()?.into(),
        })
    }

    fn address(&self) -> Address {
        Address::Name(self.name.clone())
    }

    /// Brings the notebook and the folder into step, and says what the user should know of that. A
    /// folder that fails never fails the call, since the notebook works without it.
    pub(crate) fn sync_and_remark(&self, app: &App) -> Message {
        match self.sync(app, Missing::Leave) {
            Ok(synced) => synced.remark(&self.name),
            Err(error) => message!(sharing.out_of_step, name = self.name, cause = error.message),
        }
    }

    pub(crate) fn sync(&self, app: &App, missing: Missing) -> Result<Synced> {
        let lock_name = format!("share-{}", self.notebook_id);
        let Some(_lock) = app.take_lock(&lock_name, LOCK_TIMEOUT)? else {
            let fix = message!(errors.fix_try_later);
            return Err(Error::new(Code::DatabaseBusy, message!(sharing.busy), fix));
        };
        let mut synced = Synced::default();
        self.compare(app, missing, &mut synced)?;
        // Taking an entry out of the folder is a deletion, which the next round carries out.
        if !synced.withdrawn.is_empty() {
            self.compare(app, missing, &mut synced)?;
        }
        Ok(synced)
    }

    fn compare(&self, app: &App, missing: Missing, synced: &mut Synced) -> Result<()> {
        let address = self.address();
        let (state, revision) = app.read_book(&address, |book| {
            Ok((book.share_state()?, book.notebook.revision))
        })?;
        let Some(state) = state else {
            return Ok(());
        };
        let mut folder = self.list()?;
        let has_folder_changed = state.folder_stamp != Some(folder.stamp());
        synced.conflicts = state.conflicts;
        if !has_folder_changed && state.revision == Some(revision) {
            return Ok(());
        }

        let deleted = self.due_deletions(app)?;
        let mut rivals = Vec::new();
        let mut was_repaired = false;
        if has_folder_changed || !deleted.is_empty() {
            let ids: Vec<&str> = deleted.iter().map(|row| row.id.as_str()).collect();
            let contents = folder.read(&ids);
            synced.has_sent_deletion |=
                !ids.is_empty() && contents.needs_repair() && synced.withdrawn.is_empty();
            folder
                .repair(&contents)
                .map_err(|error| self.fault(error))?;
            was_repaired = contents.needs_repair();
            synced.received += receiving::receive(app, &address, &contents)?;
            rivals = contents.rivals;
        }
        let mut notebook = NotebookContents::read(app, &address)?;
        synced.conflicts = conflicts::mark(app, &address, &mut notebook, &rivals)?;

        let mut sent = sending::send(notebook, &mut folder, missing, deleted.len(), app.now())
            .map_err(|error| self.fault(error))?;
        synced.sent += sent.entries;
        let is_new = |position: &usize| *position >= state.next_position;
        synced
            .left_behind
            .extend(sent.left_behind.into_iter().filter(is_new));
        synced.withdrawn.extend(&sent.withdrawn);
        let done = |row| SharedRow {
            is_deletion_due: false,
            ..row
        };
        // A withdrawn entry may have come back under a new id, so its new row goes last.
        sent.rows.splice(..0, deleted.into_iter().map(done));
        let state = ShareState {
            folder_stamp: (!was_repaired).then(|| folder.stamp()),
            revision: sent.is_complete.then_some(sent.revision),
            next_position: sent.next_position,
            conflicts: synced.conflicts,
        };
        app.store(|store| store.record_sharing(self.notebook_id, &sent.rows, state))
    }

    /// Tries once more to write the deletions that are due, which are lost when the sharing ends.
    /// Gives the sentences that say what the folder is left with.
    pub(crate) fn wind_up(&self, app: &App) -> Result<Message> {
        if !self.due_deletions(app)?.is_empty() {
            // A folder that is away must not keep the user from ending the sharing.
            _ = self.sync(app, Missing::Leave);
        }
        let mut remark = message!(sharing.stopped, name = self.name, folder = self.root);
        let entries = self.due_deletions(app)?.len();
        if entries > 0 {
            remark += message!(sharing.deletions_not_sent, entries);
        }
        Ok(remark)
    }

    fn due_deletions(&self, app: &App) -> Result<Vec<SharedRow>> {
        app.read_book(&self.address(), |book| Ok(book.due_deletions()?))
    }

    pub(crate) fn list(&self) -> Result<SharedFolder> {
        SharedFolder::list(&self.root).map_err(|error| self.fault(error))
    }

    fn fault(&self, error: tomc_files::Error) -> Error {
        Error::file(self.root.display(), error)
    }
}

impl Synced {
    pub(crate) fn remark(&self, name: &str) -> Message {
        let mut remark = Message::default();
        if !self.left_behind.is_empty() {
            remark += message!(
                sharing.left_behind,
                numbers = entry_numbers(&self.left_behind)
            );
        }
        if !self.withdrawn.is_empty() {
            remark += message!(sharing.withdrawn, numbers = entry_numbers(&self.withdrawn));
        }
        if self.has_sent_deletion {
            remark += message!(sharing.deletion_sent);
        }
        if self.conflicts > 0 {
            remark += message!(sharing.conflicts, name, conflicts = self.conflicts);
        }
        remark
    }
}

/// Writes out the shared notebooks that have changed, and gives the sentences for the reply to a call
/// that began at `since`.
pub(crate) fn send_changes(app: &App, since: Timestamp) -> Message {
    let changed = app.store(|store| store.changed_shared_notebooks());
    let changed = changed.unwrap_or_default();
    let mut remarks = Message::default();
    for notebook in &changed {
        let remark = Share::of(notebook).map(|share| share.sync_and_remark(app));
        // A notebook whose folder is away stays changed, and a call about another need not say so.
        if notebook.updated_at.as_millisecond() >= since.as_millisecond() {
            remarks += remark.unwrap_or_default();
        }
    }
    remarks
}

/// A sentence about a shared folder in the repository around `folder` that the user has not
/// accepted. Nothing in it is read until then.
pub(crate) fn announcement(app: &App, folder: Option<&str>) -> Option<Message> {
    let project = surroundings(app, Path::new(folder?)).default?;
    if project.kind != ProjectKind::Repository {
        return None;
    }
    let found = SharedFolder::all_within(&project.folder)
        .into_iter()
        .next()?;
    let notebooks = app.store(|store| store.notebooks()).ok()?;
    let within = found.strip_prefix(&project.folder).ok()?;
    // Another worktree or clone of the repository has the same folder at another path.
    let is_accepted = |notebook: &Notebook| {
        let accepted = notebook.shared_folder.as_deref().map(Path::new);
        accepted.is_some_and(|accepted| {
            accepted == found
                || (is_notebook_of(app, &project.folder, notebook) && accepted.is_dir())
        })
    };
    if notebooks.iter().any(is_accepted) {
        return None;
    }
    let path = Path::new(".").join(within).display().to_string();
    let name = tomc_store::name_for_folder(&project.folder);
    let folder = one_line(&path, MAX_ANNOUNCED_CHARS);
    Some(message!(sharing.announcement, folder, name))
}

fn is_notebook_of(app: &App, project: &Path, notebook: &Notebook) -> bool {
    let own = notebook_at(app, project, Access::Offer).ok().flatten();
    own.is_some_and(|own| own.address == Address::Name(notebook.name.clone()))
}
