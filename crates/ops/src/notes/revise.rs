//! The operation that corrects, pins, archives or restores one entry.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
use tomc_store::{Entry, EntryTerms, NotebookHandle};
use ts_rs::TS;

use crate::core::limits::check_size;
use crate::core::notebooks::{BookResult, entry_named};
use crate::notes::remember::Labelling;
use crate::notes::remember::splitting::one_note;
use crate::notes::replacing::{listed, not_in_a_vault, replace};
use crate::notes::vault_moving::MovePage;
use crate::notes::vaults::not_a_vault;
use crate::search::standing::ValueChanges;
use crate::sources::notebooks::refresh;
use crate::sources::vault::Vault;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope, Target, Tool};

// What to do to an entry. A correction says that the old text was wrong, and superseding says that
// it was right in its time. A doc comment here would become part of the tool list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Revision {
    #[default]
    Correct,
    Supersede,
    Pin,
    Unpin,
    Archive,
    Restore,
    Move,
}

/// Changes one entry, or one page of a vault.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ReviseMemory {
    /// An entry's number or key.
    pub entry: String,
    pub action: Option<Revision>,
    pub content: Option<String>,
    /// Alone: entries that this one makes out of date.
    pub replaces: Option<Vec<u32>>,
    /// A vault page's, from read_memory.
    pub version: Option<String>,
    /// The new path or name, for move.
    pub to: Option<String>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub labelling: Labelling,
    #[serde(flatten)]
    pub target: Target,
}

/// The entry or the page as it is afterwards.
#[derive(Debug, Serialize, TS)]
pub struct Revised {
    pub name: String,
    /// A correction has a new number.
    pub id: Option<usize>,
    /// In a vault.
    pub path: Option<String>,
}

impl Operation for ReviseMemory {
    const NAME: &str = "revise_memory";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: true,
        title: "Revise an entry",
        description: "Correct an entry (the default; its history is kept), \
            pin, archive or restore it; or edit or move a vault's page.",
    });
    type Output = Revised;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Revised>> {
        self.check_arguments()?;
        let address = self.target.address(app, call)?;
        refresh(app, &address)?;
        match Vault::at(app, &address)? {
            Some(_) if self.replaces.is_some() => Err(not_in_a_vault()),
            Some(vault) if self.revision() == Revision::Move => self.move_page(app, call, &vault),
            None if self.revision() == Revision::Move => {
                Err(not_a_vault(&app.notebook(&address)?.name))
            }
            Some(vault) => vault.revise(app, &self),
            None => app.change_book(&address, false, |book| self.revise_entry(app, book)),
        }
    }
}

impl ReviseMemory {
    pub(super) fn revision(&self) -> Revision {
        self.action.unwrap_or_default()
    }

    fn check_arguments(&self) -> Result<()> {
        let needs_changes = matches!(self.revision(), Revision::Correct | Revision::Supersede);
        let has_changes = self.content.is_some() || !self.labelling.is_empty();
        if self.replaces.is_some() {
            if has_changes || !needs_changes {
                return Err(Error::invalid(
                    message!(notes.replacing_with_changes),
                    message!(notes.fix_replacing_with_changes),
                ));
            }
        } else if needs_changes && !has_changes {
            return Err(Error::invalid(
                message!(notes.correction_without_changes),
                message!(notes.fix_correction_without_changes),
            ));
        } else if has_changes && !needs_changes {
            return Err(Error::invalid(
                message!(notes.changes_without_correction),
                message!(errors.fix_one_or_other),
            ));
        }
        if self.to.is_some() != (self.revision() == Revision::Move) {
            let fix = message!(vaults.fix_move_and_to);
            return Err(Error::invalid(message!(vaults.move_and_to), fix));
        }
        if let Some(content) = &self.content {
            check_size(message!(notes.the_note), content)?;
            one_note(content)?;
        }
        Ok(())
    }

    /// Only the user can allow a move that changes a file outside TOMC's own folder.
    fn move_page(&self, app: &App, call: &Call, vault: &Vault) -> Result<Reply<Revised>> {
        let moving = MovePage {
            page: self.entry.clone(),
            to: self.to.clone().unwrap_or_default(),
            outside: None,
            reason: self.reason.clone(),
            name: Some(vault.name.clone()),
        };
        let Reply { summary, data, .. } = moving.run(app, call)?;
        let revised = Revised {
            name: vault.name.clone(),
            id: None,
            path: Some(data.path),
        };
        Ok(Reply::new(summary, revised))
    }

    fn revise_entry(&self, app: &App, book: &mut NotebookHandle<'_>) -> BookResult<Reply<Revised>> {
        let old = entry_named(book, &self.entry)?;
        let id = old.position;
        if let Some(successor) = old.superseded_by
            && self.revision() != Revision::Restore
        {
            let message = message!(notes.is_replaced, id, successor);
            let fix = message!(notes.fix_is_replaced);
            return Err(Error::invalid(message, fix).into());
        }
        let name = book.notebook.name.clone();
        if let Some(numbers) = &self.replaces {
            replace(book, numbers, id)?;
            let summary = message!(notes.now_replaces, id, name, numbers = listed(numbers));
            let revised = Revised {
                name,
                id: Some(id),
                path: None,
            };
            return Ok(Reply::new(summary, revised));
        }
        let mut new = Entry {
            touched_at: app.now(),
            ..old.clone()
        };
        self.apply(&mut new)?;
        refuse_revived_value(book, &old, &new)?;

        let mut summary = message!(notes.revised, done = past_tense(self.revision()), id, name);
        // What is newest counts as current, so only a new entry can bring an old value back.
        let needs_new_entry = old.superseded_by.is_some()
            || new.text != old.text
            || (self.revision() == Revision::Restore && is_overtaken(book, &old)?);
        let mut position = id;
        if needs_new_entry {
            position = self.add_as_successor(app, book, &old, new)?;
            summary += message!(notes.has_new_number, position);
        } else if new.labels == old.labels && new.category == old.category {
            book.update_state(&new)?;
        } else {
            book.relabel(&new)?;
        }
        Ok(Reply::new(
            summary,
            Revised {
                name,
                id: Some(position),
                path: None,
            },
        ))
    }

    fn apply(&self, entry: &mut Entry<'_>) -> Result<()> {
        match self.revision() {
            Revision::Correct | Revision::Supersede => {
                if let Some(content) = &self.content {
                    entry.text = content.clone().into();
                }
                self.labelling.apply(entry)?;
            }
            Revision::Pin => {
                entry.is_pinned = true;
                entry.is_archived = false;
            }
            Revision::Unpin => entry.is_pinned = false,
            Revision::Archive => {
                entry.is_pinned = false;
                entry.is_archived = true;
            }
            Revision::Restore => entry.is_archived = false,
            Revision::Move => {}
        }
        Ok(())
    }

    /// Appends `new`, which supersedes whatever is current in the old entry's history and takes
    /// over its pin. Gives the new position.
    fn add_as_successor(
        &self,
        app: &App,
        book: &mut NotebookHandle<'_>,
        old: &Entry<'_>,
        mut new: Entry<'_>,
    ) -> BookResult<usize> {
        let position = book.reserve(1, 1)?;
        for mut current in book.history(old)? {
            // Through `replaces`, the history of a current entry may hold another current one.
            let is_other = old.superseded_by.is_none() && current.position != old.position;
            if current.superseded_by.is_some() || is_other {
                continue;
            }
            new.is_pinned = current.is_pinned;
            current.superseded_by = Some(position);
            current.is_corrected =
                self.revision() == Revision::Correct && current.position == old.position;
            // A note without a key would pass for an earlier wording of its successor. It is none
            // if it was right in its time, or if a note that it had replaced is restored.
            let was_right = self.revision() == Revision::Supersede && current.labels.key.is_none();
            if was_right || old.labels.is_replaced {
                current.labels.is_replaced = true;
                book.relabel(&current)?;
            } else {
                book.update_state(&current)?;
            }
        }
        new.labels.outdated.clear();
        new.labels.is_doubted = false;
        new.labels.is_replaced = false;
        let added = [Entry {
            position,
            superseded_by: None,
            is_corrected: false,
            is_moved_in: false,
            said_on: app.today(),
            created_at: app.now(),
            ..new
        }];
        book.insert(&added, &EntryTerms::of(&added))?;
        Ok(position)
    }
}

fn past_tense(revision: Revision) -> Message {
    match revision {
        Revision::Correct | Revision::Move => message!(notes.corrected),
        Revision::Supersede => message!(notes.superseded),
        Revision::Pin => message!(notes.pinned),
        Revision::Unpin => message!(notes.unpinned),
        Revision::Archive => message!(notes.archived),
        Revision::Restore => message!(notes.restored),
    }
}

/// Whether a later note has, or may have, changed an entry. Restoring an archived entry only takes
/// it out of the archive, so that one does not count.
fn is_overtaken(book: &NotebookHandle<'_>, entry: &Entry<'static>) -> BookResult<bool> {
    if entry.is_archived {
        return Ok(false);
    }
    if entry.labels.is_doubted || !entry.labels.outdated.is_empty() {
        return Ok(true);
    }
    let changes = ValueChanges::for_entry(book, entry)?;
    Ok(changes.later.contains_key(&entry.position))
}

/// A correction becomes the newest entry. So it is refused if it repeats a value that has been
/// changed since, which it would make current again by accident.
fn refuse_revived_value(
    book: &NotebookHandle<'_>,
    old: &Entry<'static>,
    new: &Entry<'_>,
) -> BookResult<()> {
    if old.text == new.text {
        return Ok(());
    }
    let changer = if repeats_marked_value(old, new) {
        message!(notes.a_deleted_entry)
    } else if let Some(change) = ValueChanges::for_entry(book, old)?.later.get(&old.position)
        && change.is_sure
        && let Some(key) = &change.key
        && let Some(old_value) = start_of_value(old, key)
        && start_of_value(new, key) == Some(old_value)
    {
        message!(notes.entry_number, id = change.position)
    } else {
        return Ok(());
    };
    let id = old.position;
    let message = message!(notes.revives_value, changer, id);
    let fix = message!(notes.fix_revives_value);
    Err(Error::invalid(message, fix).into())
}

/// Whether the new text has a value that was marked as outdated when its successor was deleted.
fn repeats_marked_value(old: &Entry<'_>, new: &Entry<'_>) -> bool {
    old.labels
        .outdated
        .iter()
        .filter_map(|value| old.text.get(value.bytes.clone()))
        .any(|value| new.text.contains(value))
}

/// The value that an entry gives a key, up to its first comma. What follows the comma may be the
/// very remark that is being corrected.
fn start_of_value(entry: &Entry<'_>, key: &str) -> Option<String> {
    let values = ValueChanges::replaying(std::slice::from_ref(entry)).values;
    let value = values.iter().find(|value| value.key == key)?;
    value.value.split([',', '，']).next().map(str::to_owned)
}
