//! Adding to a notebook.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{ChatText, Message, MessageDate, holds_secret, parse_messages, settle_dates};
use tomc_files::documents::Format;
use tomc_store::{Address, Book, Digest, Entry, Labels, WriteProgress, label_key};
use ts_rs::TS;

use crate::core::limits::{check_size, checked_label, tags_in};
use crate::core::notebooks::{BATCH_ENTRIES, BATCH_PAUSE};
use crate::core::notebooks::{Outcome, address_to_write, named, position_in, range_in, range_name};
use crate::core::wording::{counted, one_line};
use crate::notes::json_data::{Given, is_data};
use crate::search::ranking::with_related;
use crate::search::standing::Verdicts;
use crate::sources::histories::{Read, hash_of, read_history, transcript_in};
use crate::sources::vault::Vault;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope, Target, Tool};

/// The same write again after this long is a new note, not a retry.
const RETRY_WINDOW: SignedDuration = SignedDuration::from_mins(10);
const MAX_TAGS: usize = 20;
/// A summary is asked for after each block of this many entries, once a wake has to condense.
const SUMMARY_BLOCK: usize = 16;
const CONDENSED_FROM: usize = 64;

#[derive(Debug, Clone, Default, Hash, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Labelling {
    /// decision, pattern, bug, knowledge…; in a vault also source, evidence, person.
    pub category: Option<String>,
    pub tags: Option<Vec<String>>,
    /// A file it is about.
    pub file: Option<String>,
}

impl Labelling {
    /// Sets what was given, and leaves the rest.
    pub(crate) fn apply(&self, entry: &mut Entry<'_>) -> Result<()> {
        let label = |what, given: &str| {
            Some(given)
                .filter(|given| !given.trim().is_empty())
                .map(|given| checked_label(what, given))
                .transpose()
        };
        if let Some(category) = &self.category {
            entry.category = label("A category", category)?.map(|category| category.to_lowercase());
        }
        if let Some(file) = &self.file {
            entry.labels.file = label("A file's path", file)?;
        }
        if let Some(tags) = &self.tags {
            entry.labels.tags = tags_in(tags)
                .filter_map(|tag| label("A tag", tag).transpose())
                .collect::<Result<_>>()?;
            entry.labels.tags.dedup();
        }
        if entry.labels.tags.len() > MAX_TAGS && self.tags.is_some() {
            return Err(Error::invalid(
                format!("An entry takes at most {MAX_TAGS} tags."),
                "Give fewer.",
            ));
        }
        Ok(())
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RememberMemory {
    /// The note, or a JSON string of messages.
    pub content: String,
    /// A short name, a summarised file's path, or a vault page's title. Reusing one replaces the entry.
    pub key: Option<String>,
    #[serde(flatten)]
    pub labelling: Labelling,
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Remembered {
    pub status: RememberStatus,
    pub name: String,
    pub added_entries: usize,
    /// The number of the last one.
    pub id: Option<usize>,
    /// In a vault: the page, and others that it might link to.
    pub path: Option<String>,
    pub links: Vec<String>,
    /// The entry that had its key.
    pub supersedes: Option<usize>,
    /// Entries with a value that it seems to change.
    pub replaces: Vec<Replaced>,
    /// A range that `summarize_memory` should be given a summary of.
    pub summary_due: Option<String>,
    /// The note looks as if it holds a secret.
    pub has_secret: bool,
}

impl Remembered {
    fn paused(target: &Target) -> Self {
        Self {
            status: RememberStatus::Paused,
            name: target.name.clone().unwrap_or_default(),
            ..Self::default()
        }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Replaced {
    pub id: usize,
    /// What it said: a key and its value, or its first words.
    pub said: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RememberStatus {
    Saved,
    #[default]
    AlreadySaved,
    Paused,
}

impl Operation for RememberMemory {
    const NAME: &str = "remember_memory";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: true,
        title: "Remember a note",
        description: "Save a note on this computer, for later chats and other assistants, when the user or TOMC's hook asks. \
            To change a fact, save its new value. Subagents must not call this.",
    });
    type Output = Remembered;

    fn result_while_paused(&self) -> Option<Remembered> {
        Some(Remembered::paused(&self.target))
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Remembered>> {
        self.save_text(app, call, Given::Note)
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RememberFile {
    pub path: PathBuf,
    /// The file's text, where the door has already read it from a pipe.
    pub text: Option<String>,
    pub key: Option<String>,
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
            labelling: self.labelling,
            target: self.target,
        };
        if let Some(content) = self.text {
            return RememberMemory { content, ..note }.save_text(app, call, Given::File);
        }
        if let Some(vault) = note.vault(app)? {
            return note.save_page(app, &vault, Message::note(""), Some(&self.path));
        }
        let (read, unread) = read_history(app, &self.path, Format::is_binary)?;
        let mut reply = match read {
            Read::Text(content) => {
                RememberMemory { content, ..note }.save_text(app, call, Given::File)
            }
            Read::Messages(messages) if messages.is_empty() => {
                Err(Error::invalid("The file has no text.", "Choose another."))
            }
            Read::Messages(_) if note.key.is_some() => Err(Error::invalid(
                "A chat or a document is many entries, and a key names one.",
                "Leave the key out.",
            )),
            Read::Messages(messages) => note.save(app, call, messages),
        }?;
        reply
            .summary
            .extend(unread.map(|unread| format!(" {unread}")));
        Ok(reply)
    }
}

/// A chat becomes an entry for each message. Anything else, and whatever has a key, is one entry, exactly as written.
pub(crate) fn messages_in(content: &str, is_one_entry: bool) -> Result<Vec<Message<'_>>> {
    // A lone object may be data of any kind, and is kept with all its fields.
    let is_chat =
        |messages: &Vec<Message>| messages.len() != 1 || content.trim_start().starts_with('[');
    let chat = match is_one_entry {
        true if content.contains('\0') => return Err(tomc_engine::Error::Binary.into()),
        true => None,
        false => transcript_in(content)?.map_or_else(
            || Ok::<_, Error>(parse_messages(content)?.filter(is_chat)),
            |chat| Ok(Some(chat)),
        )?,
    };
    let mut messages = match chat {
        Some(messages) => messages,
        None if is_one_entry => vec![Message::note(content)],
        None => {
            let date = ChatText::parse(content)
                .map(ChatText::date_as_one_note)
                .transpose()?;
            vec![Message {
                date: date.unwrap_or_default(),
                ..Message::note(content)
            }]
        }
    };
    messages.retain(|message| {
        !message
            .text
            .trim_start_matches('\u{feff}')
            .trim()
            .is_empty()
    });
    if messages.is_empty() {
        return Err(Error::invalid(
            "The note is empty.",
            "Give the text to remember.",
        ));
    }
    Ok(messages)
}

fn checked_key(key: &str) -> Result<String> {
    if position_in(key).is_some() || range_in(key).is_some() {
        return Err(Error::invalid(
            "That key would read as an entry's number.",
            "Give it a word too, as in ticket-42.",
        ));
    }
    checked_label("A key", key)
}

impl RememberMemory {
    fn save_text(&self, app: &App, call: &Call, given: Given) -> Result<Reply<Remembered>> {
        check_size("The note", &self.content)?;
        if let Some(vault) = self.vault(app)? {
            return self.save_page(
                app,
                &vault,
                messages_in(&self.content, true)?.remove(0),
                None,
            );
        }
        if given == Given::File
            && self.key.is_none()
            && let Some(messages) =
                ChatText::parse(&self.content).and_then(ChatText::into_conversation)
        {
            return self.save(app, call, messages);
        }
        let is_one_entry = self.key.is_some() || is_data(&self.content, given);
        self.save(app, call, messages_in(&self.content, is_one_entry)?)
    }

    fn vault(&self, app: &App) -> Result<Option<Vault>> {
        self.target
            .name
            .as_deref()
            .map_or(Ok(None), |name| Vault::at(app, &named(name)?))
    }

    /// A file is copied in as a source, unless its category is evidence.
    fn save_page(
        &self,
        app: &App,
        vault: &Vault,
        message: Message<'_>,
        file: Option<&Path>,
    ) -> Result<Reply<Remembered>> {
        let mut note = Entry::new(message, app.today(), app.now());
        note.labels.key = self
            .key
            .as_deref()
            .map(|key| checked_label("A key", key))
            .transpose()?;
        self.labelling.apply(&mut note)?;
        let written = match (file, note.category.as_deref()) {
            (None, _) => vault.remember(app, &note)?,
            (Some(file), None) => vault.copy_in(
                app,
                file,
                &Entry {
                    category: Some("source".to_owned()),
                    ..note.clone()
                },
            )?,
            (Some(file), Some("source" | "session" | "evidence")) => {
                vault.copy_in(app, file, &note)?
            }
            (Some(file), _) => vault.remember(
                app,
                &Entry {
                    text: tomc_files::read_text_file(file)
                        .map_err(|error| Error::file(file.display(), error))?
                        .into(),
                    ..note.clone()
                },
            )?,
        };
        let (links, has_secret) = (
            vault
                .related(app, &note.text, &written.path)
                .unwrap_or_default(),
            holds_secret(&note.text),
        );
        let mut summary = format!(
            "{} {} in \"{}\".",
            if written.is_new {
                "Wrote"
            } else {
                "That is already"
            },
            written.path,
            vault.name
        );
        let is_ignored = app.read_book(&vault.address(), |book| {
            Ok(book.notebook.folder_stamp.is_some() && book.page(&written.path)?.is_none())
        });
        summary.extend(
            (is_ignored == Ok(true))
                .then_some(" An ignore file of the vault covers it, so no search will find it."),
        );
        summary.extend(
            written
                .superseded
                .map(|old| format!(" It supersedes {old}.")),
        );
        summary.extend(
            (!links.is_empty()).then(|| format!(" It could link to {}.", links.join(", "))),
        );
        summary.extend(has_secret.then_some(" Warning: it looks like it holds a secret."));
        let status = if written.is_new {
            RememberStatus::Saved
        } else {
            RememberStatus::AlreadySaved
        };
        let saved = Remembered {
            status,
            name: vault.name.clone(),
            added_entries: written.is_new.into(),
            path: Some(written.path),
            links,
            has_secret,
            ..Remembered::default()
        };
        Ok(Reply::new(summary, saved))
    }

    fn save(
        &self,
        app: &App,
        call: &Call,
        mut messages: Vec<Message<'_>>,
    ) -> Result<Reply<Remembered>> {
        settle_dates(&mut messages)?;
        let address = address_to_write(app, self.target.name.as_deref(), call.folder.as_deref())?;
        let key = self.key.as_deref().map(checked_key).transpose()?;
        let hash = format!(
            "{:x}",
            hash_of(&(&messages, key.as_deref().map(label_key), &self.labelling))
        );
        let has_secret = messages.iter().any(|message| holds_secret(&message.text));
        let (now, today) = (app.now(), app.today());
        // A note whose days lie ahead is a plan, and was written today.
        if let [note @ Message { role: None, .. }] = &mut messages[..]
            && note.date.day() > Some(today)
        {
            note.date = MessageDate::NotGiven;
        }
        let entry = |message| {
            let mut entry = Entry {
                labels: Labels {
                    key: key.clone(),
                    ..Labels::default()
                },
                ..Entry::new(message, today, now)
            };
            self.labelling.apply(&mut entry).map(|()| entry)
        };
        let mut entries = messages
            .into_iter()
            .map(entry)
            .collect::<Result<Vec<_>>>()?;

        let mut saved = Remembered {
            has_secret,
            ..Remembered::default()
        };
        self.append(app, &address, &mut entries, &hash, &mut saved)
            .map_err(|error| {
                let outcome = match saved.added_entries {
                    0 => "The note was not saved".to_owned(),
                    added => format!(
                        "Only the first {} were saved, and the same call again adds the rest",
                        counted(added, "entry")
                    ),
                };
                Error {
                    message: format!(
                        "{outcome}. {}",
                        error.message.trim_end_matches(" Nothing was changed.")
                    ),
                    ..error
                }
            })?;
        if saved.added_entries == 1 {
            // The note is safe by now, whatever becomes of this.
            _ = app.read_book(&address, |book| notice_changes(book, &mut saved));
        }
        Ok(Reply::new(describe(&saved), saved))
    }

    fn append(
        &self,
        app: &App,
        address: &Address,
        entries: &mut [Entry<'_>],
        hash: &str,
        saved: &mut Remembered,
    ) -> Result<()> {
        let all = entries.len();
        let mut first = None;
        let mut _turn = None;
        if all > BATCH_ENTRIES {
            // The same write may have been cut short, and then only its rest is added.
            _turn = app.take_turn("import", Duration::MAX)?;
            let unfinished =
                app.read_book_if_any(address, |book| Ok(book.unfinished_write(hash)?))?;
            if let Some(WriteProgress { start, added }) = unfinished.flatten() {
                first = Some(start);
                saved.added_entries = added;
            }
        }
        for batch in entries[saved.added_entries..].chunks_mut(BATCH_ENTRIES) {
            if first.is_some() {
                std::thread::sleep(BATCH_PAUSE);
            }
            let mut digests = Digest::of(batch);
            let is_new = app.change_book(address, first.is_none(), |book| {
                saved.name = book.notebook.name.clone();
                if first.is_none() && book.last_wrote(hash, app.now() - RETRY_WINDOW)? {
                    saved.id = Some(book.notebook.next_position - 1);
                    return Ok(false);
                }
                let mut old = batch[0]
                    .labels
                    .key
                    .as_deref()
                    .map(|key| book.keyed(key))
                    .transpose()?
                    .flatten();
                old.take_if(|old| old.superseded_by.is_some());
                if let Some(old) = &mut old {
                    let mut new = Entry {
                        text: batch[0].text.clone(),
                        is_archived: false,
                        ..old.clone()
                    };
                    self.labelling.apply(&mut new)?;
                    let is_unchanged = (&new.text, &new.category, &new.labels)
                        == (&old.text, &old.category, &old.labels);
                    if is_unchanged && old.labels.outdated.is_empty() && !old.labels.is_doubted {
                        saved.id = Some(old.position);
                        return Ok(book
                            .update_state(&Entry {
                                touched_at: app.now(),
                                ..new
                            })
                            .map(|()| false)?);
                    }
                    batch[0] = Entry {
                        category: new.category,
                        labels: Labels {
                            extra: Default::default(),
                            outdated: Vec::new(),
                            is_doubted: false,
                            ..new.labels
                        },
                        is_pinned: old.is_pinned,
                        ..batch[0].clone()
                    };
                    digests = Digest::of(batch);
                }
                // A chat's entries stay together, though others write between its batches.
                let start = first.map_or_else(|| book.reserve(all, 1), Ok)?;
                (start + saved.added_entries..)
                    .zip(batch.iter_mut())
                    .for_each(|(position, entry)| entry.position = position);
                book.insert(batch, &digests)?;
                if let Some(old) = old {
                    saved.supersedes = Some(old.position);
                    book.update_state(&Entry {
                        superseded_by: Some(start),
                        ..old
                    })?;
                }
                // Only the last batch leaves the hash, so a write that was cut short never passes for done.
                let added = saved.added_entries + batch.len();
                if added == all {
                    book.mark_write(Some(hash))?;
                }
                if all > BATCH_ENTRIES {
                    book.set_write_progress(
                        hash,
                        (added < all).then_some(WriteProgress { start, added }),
                    )?;
                }
                first = Some(start);
                Ok(true)
            })?;
            if !is_new {
                break;
            }
            saved.added_entries += batch.len();
            (saved.status, saved.id) = (
                RememberStatus::Saved,
                batch.last().map(|entry| entry.position),
            );
        }
        Ok(())
    }
}

/// Finds the values that a new note changes, and the summary that it makes due.
fn notice_changes(book: &Book<'_>, saved: &mut Remembered) -> Outcome<()> {
    let Some(entry) = saved.id.map(|id| book.entry(id)).transpose()?.flatten() else {
        return Ok(());
    };
    let id = entry.position;
    let in_hand = with_related(book, &entry)?;
    let verdicts = Verdicts::following(book, &in_hand, 1)?;
    for value in verdicts
        .values
        .iter()
        .filter(|value| value.note == id && !value.is_restated)
    {
        let old = value.replaced.last().filter(|(_, old)| *old != id);
        saved.replaces.extend(old.map(|(old, id)| Replaced {
            id: *id,
            said: one_line(&format!("{} = {old}", value.key), 80),
        }));
    }
    let is_reworded = |old: &&Entry<'_>| {
        verdicts
            .later
            .get(&old.position)
            .is_some_and(|later| later.position == id && later.key.is_none())
    };
    saved
        .replaces
        .extend(in_hand.iter().filter(is_reworded).map(|old| Replaced {
            id: old.position,
            said: one_line(&old.text, 80),
        }));
    saved.replaces.truncate(3);
    let count = id + 1;
    if count >= CONDENSED_FROM && count.is_multiple_of(SUMMARY_BLOCK) {
        let mut blocks = (0..count)
            .step_by(SUMMARY_BLOCK)
            .rev()
            .take(4)
            .map(|start| start..start + SUMMARY_BLOCK)
            .rev();
        saved.summary_due = blocks
            .find(|block| matches!(book.summary(block), Ok(None)))
            .map(|block| range_name(&block));
    }
    Ok(())
}

fn describe(saved: &Remembered) -> String {
    let (name, id) = (&saved.name, saved.id.unwrap_or_default());
    let mut summary = match saved.added_entries {
        0 => format!("That is already in \"{name}\", so it was not added again."),
        1 => format!("Saved 1 entry to \"{name}\", as #{id}."),
        added => format!("Saved {} to \"{name}\".", counted(added, "entry")),
    };
    summary.extend(
        saved
            .supersedes
            .map(|old| format!(" It replaces #{old}, which stays in its history.")),
    );
    summary.extend(
        saved
            .replaces
            .iter()
            .map(|old| format!(" It seems to replace #{} ({}).", old.id, old.said)),
    );
    summary.extend(saved.summary_due.iter().map(|range| {
        format!(" A summary of #{range} is due: read_memory shows the range, and summarize_memory saves it.")
    }));
    if saved.has_secret {
        summary.push_str(
            " Warning: it looks like it holds a secret. Notes are stored as written; forget the entry to remove it.",
        );
    }
    summary
}
