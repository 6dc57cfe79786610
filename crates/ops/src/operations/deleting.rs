//! Deleting an entry, a notebook or everything. A deletion works while TOMC is paused, and says what remains.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::{Backups, Purged};
use ts_rs::TS;

use crate::app::lock;
use crate::identity::Roster;
use crate::memory::books::{address_of, entry_named, named, no_such_notebook, position_in};
use crate::memory::forgetting::{Reach, plan};
use crate::vault::Vault;
use crate::wording::{counted, entry_numbers};
use crate::{App, Caller, Code, Effect, Error, Operation, Reply, Result, Target, Tool};

pub const ERASE_PHRASE: &str = "ERASE ALL";

/// What was deleted, and what remains.
#[derive(Debug, Default, Serialize, TS)]
pub struct Deleted {
    pub notebooks: usize,
    pub entries: usize,
    pub contexts: usize,
    pub sessions: usize,
    pub preparations: usize,
    /// How many entries of a deleted entry's history remain.
    pub history_remains: usize,
    /// How many older entries have a value that the deleted one had changed. Those values stay out of date.
    pub outdated_remain: usize,
    /// The backups that are left, which may hold it.
    pub backups_remain: usize,
    /// Another process was reading, so the bytes go when the database is next opened.
    pub bytes_remain: bool,
}

/// The reply to any deletion. `remark` tells of whatever else remains.
pub(crate) fn deletion_reply(app: &App, what: &str, remark: &str, purged: Purged) -> Reply<Deleted> {
    crate::outbox::empty(app);
    let backups = Backups::of(app.database());
    _ = backups.sweep(true);
    let deleted = Deleted {
        notebooks: purged.notebooks,
        entries: purged.entries,
        contexts: purged.snapshots,
        sessions: purged.sessions,
        preparations: purged.preparations,
        backups_remain: backups.list().len(),
        bytes_remain: purged.bytes_remain,
        ..Deleted::default()
    };

    let mut summary = format!("Deleted {what}.{remark}");
    if deleted.bytes_remain {
        summary += " The database is in use or the disk is full, so its files are scrubbed the next time TOMC starts.";
    }
    if deleted.backups_remain > 0 {
        let backups = counted(deleted.backups_remain, "backup");
        summary += &format!(" It may still be in {backups}, which only a person can erase.");
    }
    summary += " Your own files, such as exports and vaults, and text already given to an assistant, remain.";
    Reply::new(summary, deleted)
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ForgetEntry {
    /// A number, for one note or value; or a key, for its whole history.
    pub entry: String,
    #[serde(flatten)]
    pub target: Target,
}

impl Operation for ForgetEntry {
    const NAME: &str = "forget_entry";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        title: "Forget an entry",
        description: "Permanently delete one entry, with its earlier wordings and the summaries and snapshots that hold it. \
            Only when the user asks.",
    });
    type Output = Deleted;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Deleted>> {
        let identity = self.target.identity(app, caller)?;
        let address = address_of(app, self.target.name.as_deref(), identity.folder.as_deref())?;
        if let Some(vault) = Vault::at(app, &address)? {
            let summary = format!(
                "Moved {} to the vault's trash, from which revise_memory or `tomc revise` can restore it.",
                vault.discard(app, &self.entry)?
            );
            return Ok(Reply::new(summary, Deleted { entries: 1, ..Deleted::default() }));
        }
        let reach = if position_in(&self.entry).is_some() { Reach::OneValue } else { Reach::WholeHistory };
        let plan = app.read_book(&address, |book| Ok(plan(book, &entry_named(book, &self.entry)?, reach)?))?;
        let purged = app.store(|store| store.forget_entries(&address, &plan.doomed, &plan.outdated, app.now()))?;

        let what = format!(
            "{}, {} and {}",
            counted(purged.entries, "entry"),
            counted(purged.summaries, "summary"),
            counted(purged.snapshots, "snapshot")
        );
        let outdated: Vec<usize> = plan.outdated.iter().map(|entry| entry.position).collect();
        let mut remark = String::new();
        if !plan.kept.is_empty() {
            let kept = counted(plan.kept.len(), "other entry");
            remark += &format!(" Its history still has {kept}: {}.", entry_numbers(&plan.kept));
        }
        if !outdated.is_empty() {
            remark += &format!(" An older value remains in {}, and stays out of date.", entry_numbers(&outdated));
        }
        if !plan.standing.is_empty() {
            remark += &format!(" It may have changed a value of {}, which remains.", entry_numbers(&plan.standing));
        }
        let mut reply = deletion_reply(app, &what, &remark, purged);
        reply.data.history_remains = plan.kept.len();
        reply.data.outdated_remain = outdated.len();
        Ok(reply)
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ForgetMemory {
    /// The notebook.
    pub name: String,
}

impl Operation for ForgetMemory {
    const NAME: &str = "forget_memory";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        title: "Forget a notebook",
        description: "Permanently delete one notebook and the snapshots made from it. Only when the user asks.",
    });
    type Output = Deleted;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Deleted>> {
        let address = named(&self.name)?;
        let name = self.name.trim();
        let purged = app.store(|store| store.forget(name))?;
        if purged.notebooks + purged.entries + purged.snapshots == 0 {
            return Err(no_such_notebook(app, &address));
        }
        let what =
            format!("\"{name}\": {} and {}", counted(purged.entries, "entry"), counted(purged.snapshots, "snapshot"));
        Ok(deletion_reply(app, &what, "", purged))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct EraseAllMemory {
    /// Exactly `ERASE ALL`.
    pub confirm: String,
}

impl Operation for EraseAllMemory {
    const NAME: &str = "erase_all_memory";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        title: "Erase everything",
        description: "Permanently delete every notebook, snapshot, session and statistic. Only when the user asks for exactly that.",
    });
    type Output = Deleted;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Deleted>> {
        if self.confirm != ERASE_PHRASE {
            return Err(Error::new(
                Code::ConfirmationRequired,
                "Nothing was erased, since it was not confirmed.",
                "Ask the user, then pass confirm = \"ERASE ALL\".",
            ));
        }
        let roster = Roster::load(app)?;
        let still_paused: Vec<(String, String)> = (roster.sessions.iter())
            .filter(|session| session.paused && (caller.is_assistant || roster.is_live(session)))
            .map(|session| (session.client.clone(), session.id.clone()))
            .collect();
        let purged = app.store(|store| store.erase_all(&still_paused))?;
        super::hook::clear_fault(app);
        app.drop_histories();
        lock(&app.drafts).clear();

        let mut counts = vec![
            counted(purged.notebooks, "notebook"),
            counted(purged.snapshots, "snapshot"),
            counted(purged.sessions, "session"),
        ];
        // An assistant that has been talked into erasing must not be able to take the backups too.
        let erased_backups = if caller.is_assistant { 0 } else { erase_backups(app)? };
        if erased_backups > 0 {
            counts.push(counted(erased_backups, "backup"));
        }
        let what = format!("{} and all statistics", counts.join(", "));
        let mut reply = deletion_reply(app, &what, " Read transcripts is off.", purged);
        reply.summary += if still_paused.is_empty() {
            " So do your settings and HTTP keys."
        } else {
            " So do your settings and HTTP keys, and the pause on paused sessions."
        };
        Ok(reply)
    }
}

fn erase_backups(app: &App) -> Result<usize> {
    Backups::of(app.database()).erase().map_err(|error| Error {
        message: "The records were erased, but the backups could not be.".to_owned(),
        ..Error::store(app.database(), &error)
    })
}
