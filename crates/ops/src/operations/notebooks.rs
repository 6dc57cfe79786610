//! Listing and forgetting notebooks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::{Backups, Purged};
use ts_rs::TS;

use crate::identity::Roster;
use crate::limits::fit_list;
use crate::memory::books::{named, no_such_notebook};
use crate::wording::{counted, iso};
use crate::{App, Caller, Code, Effect, Error, Operation, Reply, Result, Target, Tool};

pub const ERASE_PHRASE: &str = "ERASE ALL";

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListMemories {}

#[derive(Debug, Serialize, TS)]
pub struct Notebooks {
    pub memories: Vec<Notebook>,
    pub total: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct Notebook {
    pub name: String,
    pub entries: usize,
    pub created: String,
    pub updated: String,
    pub encrypted: bool,
    /// The Git folder of the repository whose notebook it is.
    pub project: Option<String>,
    /// These two are a vault's.
    pub folder: Option<String>,
    pub offline: bool,
}

impl Operation for ListMemories {
    const NAME: &str = "list_memories";
    const EFFECT: Effect = Effect::Read;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        title: "List notebooks",
        description: "List the notebooks' names, entry counts and times, without their content.",
    });
    type Output = Notebooks;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Notebooks>> {
        let stored = app.store(|store| store.notebooks())?.into_iter();
        let mut memories: Vec<Notebook> = stored
            .map(|found| Notebook {
                encrypted: found.is_sealed(),
                project: found.project,
                offline: found.folder.as_ref().is_some_and(|folder| {
                    !std::fs::read_dir(folder).is_ok_and(|mut files| found.entries == 0 || files.next().is_some())
                }),
                folder: found.folder,
                name: found.name,
                entries: found.entries,
                created: iso(found.created_at),
                updated: iso(found.updated_at),
            })
            .collect();
        let total = memories.len();
        fit_list(&mut memories, caller.cap);
        let summary = match memories.len() {
            shown if shown < total => {
                format!("The newest {shown} of {}; `tomc list` shows all.", counted(total, "notebook"))
            }
            _ => format!("{}.", counted(total, "notebook")),
        };
        let lines: Vec<String> = memories
            .iter()
            .map(|notebook| {
                let project =
                    notebook.project.iter().map(|project| format!(", for {}", project.trim_end_matches(".git")));
                let more: String = notebook
                    .encrypted
                    .then(|| ", encrypted".to_owned())
                    .into_iter()
                    .chain(project)
                    .chain(notebook.folder.iter().map(|folder| {
                        format!(", a vault in {folder}{}", if notebook.offline { ", offline" } else { "" })
                    }))
                    .collect();
                format!(
                    "{}  ({}, updated {}{more})",
                    notebook.name,
                    counted(notebook.entries, "entry"),
                    notebook.updated
                )
            })
            .collect();
        Ok(Reply::new(summary, Notebooks { memories, total }).with_body(lines.join("\n")))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListCategories {
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Serialize, TS)]
pub struct Categories {
    /// With how many current entries each has, the largest first.
    pub categories: Vec<(String, usize)>,
}

impl Operation for ListCategories {
    const NAME: &str = "list_categories";
    const EFFECT: Effect = Effect::Read;
    type Output = Categories;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Categories>> {
        let (notebook, categories) =
            app.read_book(&self.target.address(app, caller)?, |book| Ok((book.notebook.clone(), book.categories()?)))?;
        let body =
            categories.iter().map(|(category, count)| format!("{count:>7}  {category}")).collect::<Vec<_>>().join("\n");
        let summary = format!("\"{}\" has {}.", notebook.name, counted(notebook.entries, "entry"));
        Ok(Reply::new(summary, Categories { categories }).with_body(body))
    }
}

/// What was deleted.
#[derive(Debug, Default, Serialize, TS)]
pub struct Deleted {
    pub notebooks: usize,
    pub entries: usize,
    pub contexts: usize,
    pub sessions: usize,
    pub preparations: usize,
    /// The backups that are left, which may hold it.
    pub backups_remain: usize,
    /// Another process was reading, so the bytes go when the database is next opened.
    pub bytes_remain: bool,
}

/// The reply to any deletion, which always names what remains.
pub(crate) fn deletion_reply(app: &App, what: &str, purged: Purged) -> Reply<Deleted> {
    let Purged { notebooks, entries, snapshots, sessions, preparations, bytes_remain, .. } = purged;
    crate::outbox::empty(app);
    _ = Backups::of(app.database()).sweep(true);
    let backups_remain = Backups::of(app.database()).list().len();
    let backups = if backups_remain > 0 {
        format!(" It may still be in {}, which only a person can erase.", counted(backups_remain, "backup"))
    } else {
        String::new()
    };
    let pending = if bytes_remain {
        " The database is in use or the disk is full, so its files are scrubbed the next time TOMC starts."
    } else {
        ""
    };
    let summary = format!(
        "Deleted {what}.{pending}{backups} Your own files, such as exports and vaults, and text already given to an assistant, remain."
    );
    Reply::new(
        summary,
        Deleted { notebooks, entries, contexts: snapshots, sessions, preparations, backups_remain, bytes_remain },
    )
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
        let (address, name) = (named(&self.name)?, self.name.trim());
        match app.store(|store| store.forget(name))? {
            Purged { notebooks: 0, entries: 0, snapshots: 0, .. } => Err(no_such_notebook(&address)),
            purged => Ok(deletion_reply(
                app,
                &format!(
                    "\"{name}\": {} and {}",
                    counted(purged.entries, "entry"),
                    counted(purged.snapshots, "snapshot")
                ),
                purged,
            )),
        }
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
        let paused =
            roster.sessions.iter().filter(|session| session.paused && (caller.is_assistant || roster.is_live(session)));
        let paused: Vec<(String, String)> =
            paused.map(|session| (session.client.clone(), session.id.clone())).collect();
        let purged = app.store(|store| store.erase_all(&paused))?;
        // An assistant that has been talked into erasing must not be able to take the backups too.
        let backups =
            (!caller.is_assistant).then(|| Backups::of(app.database()).erase()).transpose().map_err(|error| Error {
                message: "The records were erased, but the backups could not be.".to_owned(),
                ..Error::store(app.database(), &error)
            })?;
        let backups = backups
            .filter(|&erased| erased > 0)
            .map_or(String::new(), |erased| format!(", {}", counted(erased, "backup")));
        app.drop_histories();
        let counts = [(purged.notebooks, "notebook"), (purged.snapshots, "snapshot"), (purged.sessions, "session")]
            .map(|(number, noun)| counted(number, noun));
        let mut reply = deletion_reply(app, &format!("{}{backups} and all statistics", counts.join(", ")), purged);
        reply.summary.push_str(if paused.is_empty() {
            " So do your settings and HTTP keys."
        } else {
            " So do your settings and HTTP keys, and the pause on paused sessions."
        });
        Ok(reply)
    }
}
