//! The operations that add a note, a chat or a file to a notebook.

mod appending;
mod consequences;
mod json_data;
mod labelling;
mod report;
pub(super) mod splitting;
mod vault_page;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_engine::{Message, MessageDate, settle_dates};
use tomc_files::documents::Format;
use tomc_messages::message;
use tomc_store::{Entry, label_key};
use ts_rs::TS;

use crate::core::limits::{check_size, checked_label};
use crate::core::notebooks::{address_to_write, named, position_in, range_in};
use crate::core::personal;
use crate::notes::replacing::{listed, not_in_a_vault};
use crate::sources::histories::{Read, hash_of, read_history};
use crate::sources::notebooks::refresh_if_shared;
use crate::sources::vault::Vault;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Right, Scope, Target, Tool};
use appending::append;
use consequences::{report_consequences, vector_of};
use json_data::{GivenAs, is_data};
pub use labelling::Labelling;
pub use report::{RememberStatus, Remembered, Replaced};
use splitting::{chat_or_note, exported_chat, one_note};

/// Saves a note, or each message of a chat.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RememberMemory {
    /// The note, or a JSON string of messages.
    pub content: String,
    /// A short name, or a vault page's title. Reusing one replaces the entry.
    pub key: Option<String>,
    /// Entries that it makes out of date.
    pub replaces: Option<Vec<u32>>,
    /// For a vault's log.
    pub reason: Option<String>,
    #[serde(flatten)]
    pub labelling: Labelling,
    #[serde(flatten)]
    pub target: Target,
}

impl Operation for RememberMemory {
    const NAME: &str = "remember_memory";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    const JUDGES_NOTES: bool = true;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: true,
        title: "Remember a note",
        description: "Save a note on this computer, for later chats and other assistants, \
            when the user or TOMC's hook asks. To change a fact, save its new value. \
            If the reply names an entry that is now out of date, repeat the call with replaces. \
            Subagents must not call this.",
    });
    type Output = Remembered;

    fn result_while_paused(&self) -> Option<Remembered> {
        Some(Remembered::paused(&self.target))
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Remembered>> {
        self.save_text(app, call, GivenAs::Note)
    }
}

/// Saves the text of a file, or each message of a chat in it.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RememberFile {
    pub path: PathBuf,
    /// The file's text, where the door has already read it from a pipe.
    pub text: Option<String>,
    pub key: Option<String>,
    pub replaces: Option<Vec<u32>>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub labelling: Labelling,
    #[serde(flatten)]
    pub target: Target,
}

impl Operation for RememberFile {
    const NAME: &str = "remember_file";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = Remembered;

    fn result_while_paused(&self) -> Option<Remembered> {
        Some(Remembered::paused(&self.target))
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Remembered>> {
        let note = RememberMemory {
            content: String::new(),
            key: self.key,
            replaces: self.replaces,
            reason: self.reason,
            labelling: self.labelling,
            target: self.target,
        };
        if let Some(content) = self.text {
            return RememberMemory { content, ..note }.save_text(app, call, GivenAs::File);
        }
        if let Some(vault) = note.vault(app)? {
            return note.save_file_as_page(app, call, &vault, &self.path);
        }
        let (read, unread) = read_history(app, &self.path, Format::is_binary)?;
        let mut reply = match read {
            Read::Text(content) => {
                RememberMemory { content, ..note }.save_text(app, call, GivenAs::File)?
            }
            Read::Messages(messages) if messages.is_empty() => {
                return Err(Error::invalid(
                    message!(notes.file_is_empty),
                    message!(errors.fix_choose_another),
                ));
            }
            Read::Messages(_) if note.key.is_some() => {
                return Err(Error::invalid(
                    message!(notes.key_for_many),
                    message!(notes.fix_key_for_many),
                ));
            }
            Read::Messages(messages) => note.save_entries(app, call, messages)?,
        };
        if let Some(unread) = unread {
            reply.summary += unread;
        }
        Ok(reply)
    }
}

impl RememberMemory {
    /// Saves the content as a vault's page, as one entry, or as an entry for each message.
    fn save_text(&self, app: &App, call: &Call, given: GivenAs) -> Result<Reply<Remembered>> {
        let content = &self.content;
        check_size(message!(notes.the_note), content)?;
        if let Some(vault) = self.vault(app)? {
            return self.save_page(app, call, &vault, one_note(content)?);
        }
        let messages = if self.key.is_some() {
            vec![one_note(content)?]
        } else if given == GivenAs::File
            && let Some(messages) = exported_chat(content)
        {
            messages
        } else if is_data(content, given) {
            vec![one_note(content)?]
        } else {
            chat_or_note(content)?
        };
        self.save_entries(app, call, messages)
    }

    /// The vault that the call names. A project's own notebook is never a vault.
    fn vault(&self, app: &App) -> Result<Option<Vault>> {
        let Some(name) = &self.target.name else {
            return Ok(None);
        };
        let vault = Vault::at(app, &named(name)?)?;
        if vault.is_some() && !self.replaced_numbers().is_empty() {
            return Err(not_in_a_vault());
        }
        Ok(vault)
    }

    fn replaced_numbers(&self) -> &[u32] {
        self.replaces.as_deref().unwrap_or_default()
    }

    fn save_entries(
        &self,
        app: &App,
        call: &Call,
        mut messages: Vec<Message<'_>>,
    ) -> Result<Reply<Remembered>> {
        if messages.len() > 1 && !self.replaced_numbers().is_empty() {
            return Err(Error::invalid(
                message!(notes.many_replace),
                message!(notes.fix_many_replace),
            ));
        }
        settle_dates(&mut messages)?;
        let key = self.key.as_deref().map(checked_key).transpose()?;
        let all_given = (&messages, key.as_deref().map(label_key), &self.labelling);
        let hash = format!("{:x}", hash_of(&all_given));

        let mut entries = self.labelled_entries(app, messages, key.as_deref())?;
        let has_secret = entries.iter().any(Entry::has_secret);
        // Finding the address may make a notebook, so the key and the labels are checked first.
        let address = address_to_write(app, call, self.target.name.as_deref())?;
        refresh_if_shared(app, &address)?;
        let mut report = append(
            app,
            &address,
            &mut entries,
            &self.labelling,
            self.replaced_numbers(),
            &hash,
        )?;
        report.replaced = self.replaced_numbers().to_vec();
        report.has_secret = has_secret;
        // The remarks quote other entries, which a caller who may only write must not see.
        if report.added_entries == 1 && call.caller.has_right(Right::Read) {
            // The note is safe by now, so a failure here only leaves remarks out of the reply.
            let vector = vector_of(app, call.settings, &entries[0], &report);
            _ = app.read_book(&address, |book| {
                report_consequences(book, &vector, &mut report)
            });
        }
        let summary = summary_of(&report) + personal::remark_if_withheld(app, &report.name);
        Ok(Reply::new(summary, report))
    }

    fn labelled_entries<'a>(
        &self,
        app: &App,
        mut messages: Vec<Message<'a>>,
        key: Option<&str>,
    ) -> Result<Vec<Entry<'a>>> {
        let now = app.now();
        let today = app.today();
        // A lone note whose day lies ahead is a plan, and was written today.
        if let [note] = messages.as_mut_slice()
            && note.role.is_none()
            && note.date.day() > Some(today)
        {
            note.date = MessageDate::NotGiven;
        }
        let mut entries = Vec::with_capacity(messages.len());
        for message in messages {
            let mut entry = Entry::new(message, today, now);
            entry.labels.key = key.map(str::to_owned);
            self.labelling.apply(&mut entry)?;
            entries.push(entry);
        }
        Ok(entries)
    }
}

fn checked_key(key: &str) -> Result<String> {
    if position_in(key).is_some() || range_in(key).is_some() {
        return Err(Error::invalid(
            message!(notes.key_is_a_number),
            message!(notes.fix_key_is_a_number),
        ));
    }
    checked_label(message!(notes.a_key), key)
}

fn summary_of(report: &Remembered) -> tomc_messages::Message {
    let name = &report.name;
    let id = report.id.unwrap_or_default();
    let mut summary = match report.added_entries {
        0 => message!(notes.already_saved, name),
        1 => message!(notes.saved_one, name, id),
        added => message!(notes.saved_many, entries = added, name),
    };
    if let Some(old) = report.supersedes {
        summary += message!(notes.supersedes, old);
    }
    if !report.replaced.is_empty() {
        summary += message!(notes.replaces, numbers = listed(&report.replaced));
    }
    for old in &report.replaces {
        summary += message!(notes.seems_to_replace, id = old.id, said = old.said);
    }
    if !report.related.is_empty() {
        let related = report
            .related
            .iter()
            .map(|old| message!(notes.related_entry, id = old.id, said = old.said));
        summary += message!(
            notes.related,
            entries = tomc_messages::Message::list(related)
        );
    }
    if let Some(range) = &report.summary_due {
        summary += message!(common.summary_due, range);
    }
    if report.has_secret {
        summary += message!(notes.has_secret);
    }
    summary
}
