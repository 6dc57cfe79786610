//! Writing, listing and forgetting notebooks.

use std::path::PathBuf;
use std::time::Duration;

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Message, holds_secret, parse_messages};
use tomc_store::Purged;
use ts_rs::TS;

use crate::histories::{Read, hash_of, read_history, transcript_in};
use crate::identity::{Identity, Roster, SessionArguments};
use crate::limits::{check_size, checked_name, fit_list};
use crate::wording::{counted, iso};
use crate::{App, Caller, Code, Effect, Error, Operation, Reply, Result, Tool};

pub const ERASE_PHRASE: &str = "ERASE ALL";
/// The same write again after this long is a new note, not a retry.
const RETRY_WINDOW: SignedDuration = SignedDuration::from_mins(10);
/// A long import commits in batches, and pauses between them so that other writers get a turn.
const BATCH_ENTRIES: usize = 2000;
const BATCH_PAUSE: Duration = Duration::from_millis(4);

pub(crate) fn notebook_name(name: &str) -> Result<&str> {
    checked_name("A notebook's name", name)
}

pub(crate) fn no_such_notebook(name: &str) -> Error {
    Error::new(
        Code::NotFound,
        format!("There is no notebook named \"{name}\"."),
        "List the notebooks with list_memories or `tomc list`.",
    )
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RememberMemory {
    /// The notebook, 1 to 120 characters. It is created if need be.
    pub name: String,
    /// The note, or a JSON string of messages. Write a value that may change as `key = value`.
    pub content: String,
    #[serde(flatten)]
    pub session: SessionArguments,
}

#[derive(Debug, Serialize, TS)]
pub struct Remembered {
    pub status: RememberStatus,
    pub name: String,
    pub added_entries: usize,
    /// The note looks as if it holds a secret.
    pub has_secret: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RememberStatus {
    Saved,
    AlreadySaved,
    Paused,
}

impl Operation for RememberMemory {
    const NAME: &str = "remember_memory";
    const EFFECT: Effect = Effect::Write;
    const TOOL: Option<Tool> = Some(Tool {
        title: "Remember a note",
        description: "Append a note to a named notebook on this computer, for later chats and other assistants. \
            Use it when the user asks you to remember something. To change a fact, add its new value.",
    });
    type Output = Remembered;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Remembered>> {
        let name = notebook_name(&self.name)?;
        check_size("The note", &self.content)?;
        remember(app, &Identity::of(app, caller, &self.session)?, name, &entries_of(&self.content)?)
    }
}

fn remember(app: &App, identity: &Identity, name: &str, entries: &[Message<'_>]) -> Result<Reply<Remembered>> {
    if let Some(notice) = identity.pause_notice() {
        return Ok(Reply::new(
            notice,
            Remembered { status: RememberStatus::Paused, name: name.to_owned(), added_entries: 0, has_secret: false },
        ));
    }

    let (name, added_entries) = append(app, name, entries, &format!("{:x}", hash_of(entries)))?;
    let (status, mut summary) = match added_entries {
        0 => (RememberStatus::AlreadySaved, format!("That was just saved to \"{name}\", so it was not added again.")),
        added => (RememberStatus::Saved, format!("Saved {} to \"{name}\".", counted(added, "entry"))),
    };
    let has_secret = entries.iter().any(|entry| holds_secret(&entry.text));
    if has_secret {
        summary.push_str(
            " Warning: it looks like it holds a secret. Notes are stored as written; forget the notebook to remove it.",
        );
    }
    Ok(Reply::new(summary, Remembered { status, name, added_entries, has_secret }))
}

/// A chat becomes an entry for each message. Anything else is one entry, exactly as written.
fn entries_of(content: &str) -> Result<Vec<Message<'_>>> {
    if let Some(messages) = transcript_in(content)? {
        return Ok(messages);
    }
    // A lone object may be data of any kind, and is kept with all its fields.
    let is_chat = |messages: &Vec<Message>| messages.len() != 1 || content.trim_start().starts_with('[');
    let mut entries = parse_messages(content)?.filter(is_chat).unwrap_or_else(|| vec![Message::note(content)]);
    entries.retain(|entry| !entry.text.trim_start_matches('\u{feff}').trim().is_empty());
    if entries.is_empty() {
        return Err(Error::invalid("The note is empty.", "Give the text to remember."));
    }
    Ok(entries)
}

/// Returns the notebook's name as it was first written, and how many entries were added.
fn append(app: &App, name: &str, entries: &[Message<'_>], hash: &str) -> Result<(String, usize)> {
    let since = app.now() - RETRY_WINDOW;
    if let Some(name) = app.store(|store| store.last_wrote(name, hash, since))? {
        return Ok((name, 0));
    }
    let (mut written_name, mut added) = (name.to_owned(), 0);
    for batch in entries.chunks(BATCH_ENTRIES) {
        if added > 0 {
            std::thread::sleep(BATCH_PAUSE);
        }
        // Only the last batch leaves the hash, so an import that was cut short never passes for done.
        let retry = (added + batch.len() == entries.len()).then_some((hash, since));
        let appended = app.store(|store| store.append(name, batch, retry, app.now())).map_err(|error| {
            let outcome = if added == 0 {
                "The note was not saved".to_owned()
            } else {
                format!("Only the first {} were saved", counted(added, "entry"))
            };
            Error {
                message: format!("{outcome}. {}", error.message.trim_end_matches(" Nothing was changed.")),
                ..error
            }
        })?;
        added += if appended.was_retry { 0 } else { batch.len() };
        written_name = appended.name;
    }
    Ok((written_name, added))
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RememberFile {
    pub name: String,
    pub path: PathBuf,
}

impl Operation for RememberFile {
    const NAME: &str = "remember_file";
    const EFFECT: Effect = Effect::Write;
    type Output = Remembered;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Remembered>> {
        let (name, identity) = (notebook_name(&self.name)?, Identity::of(app, caller, &SessionArguments::default())?);
        match read_history(&self.path)? {
            Read::Text(text) => remember(app, &identity, name, &entries_of(&text)?),
            Read::Messages(messages) => remember(app, &identity, name, &messages),
        }
    }
}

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
}

impl Operation for ListMemories {
    const NAME: &str = "list_memories";
    const EFFECT: Effect = Effect::Read;
    const TOOL: Option<Tool> = Some(Tool {
        title: "List notebooks",
        description: "List the notebooks' names, entry counts and times, without their content.",
    });
    type Output = Notebooks;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Notebooks>> {
        let stored = app.store(|store| store.notebooks())?.into_iter();
        let mut memories: Vec<Notebook> = stored
            .map(|found| Notebook {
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
                format!("{}  ({}, updated {})", notebook.name, counted(notebook.entries, "entry"), notebook.updated)
            })
            .collect();
        Ok(Reply::new(summary, Notebooks { memories, total }).with_body(lines.join("\n")))
    }
}

/// A stretch of a notebook, newest first.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListEntries {
    pub name: String,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct Entries {
    pub entries: Vec<EntryCard>,
}

#[derive(Debug, Serialize, TS)]
pub struct EntryCard {
    pub speaker: Option<String>,
    /// Only its start, if it is long.
    pub text: String,
    pub is_cut: bool,
    pub created: String,
}

impl Operation for ListEntries {
    const NAME: &str = "list_entries";
    const EFFECT: Effect = Effect::Read;
    type Output = Entries;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Entries>> {
        const SHOWN_BYTES: usize = 8000;
        let name = notebook_name(&self.name)?;
        let version = app.store(|store| store.notebook_version(name))?.ok_or_else(|| no_such_notebook(name))?;
        let cards =
            app.store(|store| store.newest_entries(version, self.offset, self.limit))?.into_iter().map(|entry| {
                let Message { role, name, text, .. } = entry.message;
                EntryCard {
                    speaker: name.or(role.map(|role| role.as_str().to_owned())),
                    text: tomc_engine::start_of(&text, SHOWN_BYTES).into_owned(),
                    is_cut: text.len() > SHOWN_BYTES,
                    created: iso(entry.created_at),
                }
            });
        Ok(Reply::new("", Entries { entries: cards.collect() }))
    }
}

/// What was deleted.
#[derive(Debug, Serialize, TS)]
pub struct Deleted {
    pub notebooks: usize,
    pub entries: usize,
    pub contexts: usize,
    pub sessions: usize,
    pub preparations: usize,
    /// Another process was reading, so the bytes go when the database is next opened.
    pub bytes_remain: bool,
}

/// The reply to any deletion, which always names what remains.
pub(crate) fn deletion_reply(what: &str, purged: Purged) -> Reply<Deleted> {
    let Purged { notebooks, entries, snapshots, sessions, preparations, bytes_remain } = purged;
    let pending =
        if bytes_remain { " The database is in use, so its files are scrubbed the next time TOMC starts." } else { "" };
    let summary =
        format!("Deleted {what}.{pending} Bundles that you exported, and text already given to an assistant, remain.");
    Reply::new(summary, Deleted { notebooks, entries, contexts: snapshots, sessions, preparations, bytes_remain })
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
        title: "Forget a notebook",
        description: "Permanently delete one notebook and the snapshots made from it. Only when the user asks.",
    });
    type Output = Deleted;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Deleted>> {
        let name = notebook_name(&self.name)?;
        match app.store(|store| store.forget(name))? {
            Purged { notebooks: 0, entries: 0, snapshots: 0, .. } => Err(no_such_notebook(name)),
            purged => Ok(deletion_reply(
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
        title: "Erase everything",
        description: "Permanently delete every notebook, snapshot, session and statistic. Only when the user asks for exactly that.",
    });
    type Output = Deleted;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Deleted>> {
        if self.confirm != ERASE_PHRASE {
            return Err(Error::new(
                Code::ConfirmationRequired,
                "Nothing was erased, since it was not confirmed.",
                "Ask the user, then pass confirm = \"ERASE ALL\".",
            ));
        }
        let roster = Roster::load(app)?;
        let paused = roster.sessions.iter().filter(|session| session.paused && roster.is_live(session));
        let paused: Vec<(String, String)> =
            paused.map(|session| (session.client.clone(), session.id.clone())).collect();
        let purged = app.store(|store| store.erase_all(&paused))?;
        crate::outbox::empty(app);
        app.drop_histories();
        let counts = [(purged.notebooks, "notebook"), (purged.snapshots, "snapshot"), (purged.sessions, "session")]
            .map(|(number, noun)| counted(number, noun));
        let mut reply = deletion_reply(&format!("{} and all statistics", counts.join(", ")), purged);
        reply.summary.push_str(if paused.is_empty() {
            " So do your settings."
        } else {
            " So do your settings, and the pause on sessions that are still running."
        });
        Ok(reply)
    }
}
