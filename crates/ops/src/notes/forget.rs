//! The operations that delete an entry or a notebook.
//!
//! A deletion works while TOMC is paused, and its reply says what remains.

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::deletion::{Deleted, deletion_reply};
use crate::core::notebooks::{entry_named, named, no_such_notebook, position_in};
use crate::core::wording::entry_numbers;
use crate::notes::forget_plan::{DeletionPlan, Reach, plan_deletion};
use crate::sources::notebooks::refresh_if_shared;
use crate::sources::vault::Vault;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Target, Tool};

/// Deletes an entry for good, or moves a vault's page to its trash.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ForgetEntry {
    /// A number for one entry, or a key for its whole history.
    pub entry: String,
    #[serde(flatten)]
    pub target: Target,
}

impl Operation for ForgetEntry {
    const NAME: &str = "forget_entry";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: true,
        title: "Forget an entry",
        description: "Permanently delete one entry, with its earlier wordings \
            and the summaries and snapshots that hold it. Only when the user asks.",
    });
    type Output = Deleted;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Deleted>> {
        let address = self.target.address(app, call)?;
        if let Some(vault) = Vault::at(app, &address)? {
            let snapshots = app.store(|store| store.snapshot_count_of(&vault.name))?;
            let path = vault.discard(app, &self.entry)?;
            let mut summary = message!(deleting.moved_to_trash, path);
            if snapshots > 0 {
                summary += message!(deleting.vault_snapshots_remain, snapshots);
            }
            let deleted = Deleted {
                entries: 1,
                ..Deleted::default()
            };
            return Ok(Reply::new(summary, deleted));
        }
        refresh_if_shared(app, &address)?;
        let reach = if position_in(&self.entry).is_some() {
            Reach::OneValue
        } else {
            Reach::WholeHistory
        };
        let plan = app.read_book(&address, |book| {
            let entry = entry_named(book, &self.entry)?;
            Ok(plan_deletion(book, &entry, reach)?)
        })?;
        let purged = app.purge(|store| {
            store.forget_entries(&address, &plan.deleted, &plan.outdated, app.now())
        })?;

        let what = message!(
            deleting.entries,
            entries = purged.entries,
            summaries = purged.summaries,
            snapshots = purged.snapshots
        );
        let mut reply = deletion_reply(app, what, what_remains(&plan), purged);
        reply.data.history_remains = plan.kept.len();
        reply.data.outdated_remain = plan.outdated.len();
        Ok(reply)
    }
}

/// Sentences that name the related entries which a deletion leaves.
fn what_remains(plan: &DeletionPlan) -> Message {
    let mut remark = Message::default();
    if !plan.kept.is_empty() {
        let numbers = entry_numbers(&plan.kept);
        remark += message!(deleting.history_remains, kept = plan.kept.len(), numbers);
    }
    if !plan.outdated.is_empty() {
        let positions: Vec<usize> = plan.outdated.iter().map(|entry| entry.position).collect();
        let numbers = entry_numbers(&positions);
        remark += message!(deleting.outdated_remains, numbers);
    }
    remark
}

/// Deletes a whole notebook for good.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ForgetMemory {
    pub name: String,
}

impl Operation for ForgetMemory {
    const NAME: &str = "forget_memory";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: false,
        title: "Forget a notebook",
        description: "Permanently delete one notebook and the snapshots made from it. \
            Only when the user asks.",
    });
    type Output = Deleted;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Deleted>> {
        let address = named(&self.name)?;
        let name = self.name.trim();
        let notebook = app.store(|store| store.notebook(&address))?;
        let remark = match notebook.and_then(|notebook| notebook.shared_folder) {
            Some(folder) => message!(sharing.folder_remains, folder),
            None => Message::default(),
        };
        let purged = app.purge(|store| store.forget(name))?;
        if purged.notebooks + purged.entries + purged.snapshots == 0 {
            return Err(no_such_notebook(app, &address));
        }
        let what = message!(
            deleting.notebook,
            name,
            entries = purged.entries,
            snapshots = purged.snapshots
        );
        Ok(deletion_reply(app, what, remark, purged))
    }
}
