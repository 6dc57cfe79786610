//! Edits, supersedes, discards and restores a page of a vault.

use std::path::Path;

use serde_json::{Value, json};
use tomc_files::documents::Format;
use tomc_files::vault::{
    Base, Edit, body_of, link_key, name_key, path_key, read_markdown, version_of, with_body,
    with_fields,
};
use tomc_messages::{Message, message};
use tomc_store::Entry;

use crate::core::wording::iso;
use crate::notes::remember::Labelling;
use crate::notes::revise::{ReviseMemory, Revised, Revision};
use crate::notes::vault_writing::{error_about, is_in_folder, is_raw_material, supersede_page};
use crate::sources::vault::Vault;
use crate::sources::vault::pages::{Indexed, page_named};
use crate::{App, Code, Error, Reply, Result};

/// A change to a page that keeps its file.
struct PageEdit {
    /// The fields of the frontmatter to set. A null removes its field.
    fields: Vec<(&'static str, Value)>,
    /// How the vault's log names the change.
    log_word: &'static str,
    /// How the reply names the change.
    past_tense: Message,
}

impl Vault {
    /// Carries out a revision on the page that it names.
    pub(super) fn revise(&self, app: &App, request: &ReviseMemory) -> Result<Reply<Revised>> {
        self.change(app, request.reason.as_deref(), |base| {
            if request.revision() == Revision::Restore
                && let Some(path) = restore_from_trash(base, &request.entry)?
            {
                return Ok(self.revised(message!(vaults.restored_from_trash, path), &path));
            }
            let page = app.read_book(&self.address(), |book| page_named(book, &request.entry))?;
            self.revise_page(app, base, &page, request)
        })
    }

    fn revise_page(
        &self,
        app: &App,
        base: &Base<'_>,
        page: &Indexed,
        request: &ReviseMemory,
    ) -> Result<Reply<Revised>> {
        let path = &page.path;
        let before = editable_text(base, page)?;
        check_content_and_version(base, page, &before, request)?;
        let note = as_revised_note(page, &before, request)?;
        if page.about.is_superseded() {
            return Err(Error::invalid(
                message!(vaults.is_superseded, path),
                message!(vaults.fix_is_superseded),
            ));
        }

        let edit = match request.revision() {
            Revision::Supersede => {
                let new_path = supersede_page(base, self.draft(app, &note)?, path, &before)?.path;
                let summary = message!(vaults.wrote_successor, new_path, path);
                return Ok(self.revised(summary, &new_path));
            }
            Revision::Restore if page.about.status.as_deref() != Some("archived") => {
                let summary = message!(vaults.nothing_to_restore, path);
                return Ok(self.revised(summary, path));
            }
            Revision::Correct | Revision::Move => PageEdit {
                fields: corrected_fields(app, &request.labelling, &note),
                log_word: "edit",
                past_tense: message!(vaults.edited),
            },
            Revision::Pin => PageEdit {
                fields: vec![("pinned", json!(true))],
                log_word: "pin",
                past_tense: message!(notes.pinned),
            },
            Revision::Unpin => PageEdit {
                fields: vec![("pinned", Value::Null)],
                log_word: "unpin",
                past_tense: message!(notes.unpinned),
            },
            Revision::Archive => PageEdit {
                fields: vec![("status", json!("archived"))],
                log_word: "archive",
                past_tense: message!(notes.archived),
            },
            Revision::Restore => PageEdit {
                fields: vec![("status", json!("active"))],
                log_word: "restore",
                past_tense: message!(notes.restored),
            },
        };
        let (text, extent) = match &request.content {
            Some(content) => (with_body(&before, content), Edit::Rewrite),
            None => (before.clone(), Edit::Amend),
        };
        let after = with_fields(&text, &edit.fields).map_err(error_about(path))?;
        base.replace(path, &before, &after, extent)
            .map_err(error_about(path))?;
        base.record(edit.log_word, path)
            .map_err(error_about(path))?;
        Ok(self.revised(message!(vaults.revised, done = edit.past_tense, path), path))
    }

    fn revised(&self, summary: Message, path: &str) -> Reply<Revised> {
        let revised = Revised {
            name: self.name.clone(),
            id: None,
            path: Some(path.to_owned()),
        };
        Reply::new(summary, revised)
    }

    /// Moves the page that `name` names to the trash, and gives its path.
    pub(super) fn discard(&self, app: &App, name: &str) -> Result<String> {
        self.change(app, None, |base| {
            let page = app.read_book(&self.address(), |book| page_named(book, name))?;
            // A page that we may not edit is one that we may not delete either.
            editable_text(base, &page)?;
            base.trash(&page.path).map_err(error_about(&page.path))?;
            base.record("delete", &page.path)
                .map_err(error_about(&page.path))?;
            Ok(page.path)
        })
    }
}

/// Brings back the page with this path or title that was deleted last, and gives its path.
fn restore_from_trash(base: &Base<'_>, name: &str) -> Result<Option<String>> {
    let wanted_path = link_key(name);
    for trashed in base.trashed() {
        let (path, path_in_trash) = &trashed;
        let has_title =
            |text: String| name_key(&read_markdown(path, &text).about.title) == name_key(name);
        let is_named = path_key(path) == wanted_path
            || path_key(path).ends_with(&format!("/{wanted_path}"))
            || base.read(path_in_trash).is_ok_and(has_title);
        if is_named {
            base.restore(&trashed).map_err(error_about(path))?;
            base.record("restore", path).map_err(error_about(path))?;
            return Ok(Some(path.clone()));
        }
    }
    Ok(None)
}

/// Whether a page is Markdown that was read, and is not kept as evidence.
pub(super) fn is_note(page: &Indexed, base: &str) -> bool {
    let is_markdown = Format::of(Path::new(&page.path)) == Some(Format::Markdown);
    is_markdown && !page.positions.is_empty() && !is_in_folder(page, base, "Evidence")
}

/// The text of a page, or an error if we may not change it.
fn editable_text(base: &Base<'_>, page: &Indexed) -> Result<String> {
    let path = &page.path;
    if !is_note(page, base.name) {
        return Err(Error::invalid(
            message!(vaults.not_a_note, path),
            message!(vaults.fix_not_a_note),
        ));
    }
    base.read(path).map_err(error_about(path))
}

/// New content must come with the page's version, so that it overwrites no edit that the caller has
/// not seen. A source takes no new content at all.
fn check_content_and_version(
    base: &Base<'_>,
    page: &Indexed,
    text: &str,
    request: &ReviseMemory,
) -> Result<()> {
    let path = &page.path;
    if request.content.is_some() && is_raw_material(page, base.name) {
        return Err(Error::invalid(
            message!(vaults.raw_source, path),
            message!(vaults.fix_raw_source),
        ));
    }
    let is_safe = match &request.version {
        Some(version) => version.trim() == version_of(text),
        None => request.content.is_none(),
    };
    if !is_safe {
        let message = message!(vaults.page_changed, path);
        let fix = message!(vaults.fix_page_changed);
        return Err(Error::new(Code::PageChanged, message, fix));
    }
    Ok(())
}

/// The page as a note, with the content and the labels that the request gives in place of its own.
fn as_revised_note<'a>(
    page: &Indexed,
    text: &'a str,
    request: &'a ReviseMemory,
) -> Result<Entry<'a>> {
    let about = &page.about;
    let mut note = Entry {
        text: request.content.as_deref().unwrap_or(body_of(text)).into(),
        category: about.category.clone().or(about.kind.clone()),
        ..Entry::default()
    };
    note.labels.key = Some(about.title.clone());
    note.labels.tags = about.tags.clone();
    request.labelling.apply(&mut note)?;
    Ok(note)
}

/// A correction sets its time and the labels that were given, and leaves the user's other fields.
fn corrected_fields(app: &App, given: &Labelling, note: &Entry<'_>) -> Vec<(&'static str, Value)> {
    let mut fields = vec![("updated", json!(iso(app.now())))];
    if given.category.is_some() {
        fields.push(("category", json!(note.category)));
    }
    if given.tags.is_some() {
        fields.push(("tags", json!(note.labels.tags)));
    }
    if given.file.is_some() {
        fields.push(("file", json!(note.labels.file)));
    }
    fields
}
