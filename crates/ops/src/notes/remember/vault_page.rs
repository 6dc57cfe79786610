//! Saves a note or a file as a page of a vault, and words the reply.

use std::path::Path;

use tomc_engine::Message;
use tomc_messages::message;
use tomc_store::Entry;

use super::RememberMemory;
use super::report::{RememberStatus, Remembered};
use crate::core::limits::checked_label;
use crate::notes::vault_planning::Likes;
use crate::notes::vault_writing::WrittenPage;
use crate::sources::vault::Vault;
use crate::{App, Call, Error, Reply, Result, Right};

/// The reply to a save stays short. A plan names more.
const MAX_SUGGESTED_LINKS: usize = 3;

impl RememberMemory {
    /// Makes a page of a note.
    pub(super) fn save_page(
        &self,
        app: &App,
        call: &Call,
        vault: &Vault,
        message: Message<'_>,
    ) -> Result<Reply<Remembered>> {
        let note = self.labelled_note(app, message)?;
        let written = vault.remember(app, &note, self.reason.as_deref())?;
        Ok(reply_for_page(app, call, vault, written, &note))
    }

    /// Copies a file in as a source or as evidence. With any other category, its text is a note.
    pub(super) fn save_file_as_page(
        &self,
        app: &App,
        call: &Call,
        vault: &Vault,
        file: &Path,
    ) -> Result<Reply<Remembered>> {
        let mut note = self.labelled_note(app, Message::note(""))?;
        let category = note.category.get_or_insert_with(|| "source".to_owned());
        let written = if matches!(category.as_str(), "source" | "session" | "evidence") {
            let written = vault.copy_in(app, file, &note, self.reason.as_deref())?;
            // The file is safe by now. One that is not text, such as a picture, gets no remarks.
            note.text = tomc_files::read_text_file(file).unwrap_or_default().into();
            written
        } else {
            let text = tomc_files::read_text_file(file)
                .map_err(|error| Error::file(file.display(), error))?;
            note.text = text.into();
            vault.remember(app, &note, self.reason.as_deref())?
        };
        Ok(reply_for_page(app, call, vault, written, &note))
    }

    fn labelled_note<'a>(&self, app: &App, message: Message<'a>) -> Result<Entry<'a>> {
        let mut note = Entry::new(message, app.today(), app.now());
        if let Some(key) = &self.key {
            note.labels.key = Some(checked_label(message!(notes.a_key), key)?);
        }
        self.labelling.apply(&mut note)?;
        Ok(note)
    }
}

/// The page is safe by now, so a failure to look anything up only leaves a remark out.
fn reply_for_page(
    app: &App,
    call: &Call,
    vault: &Vault,
    written: WrittenPage,
    note: &Entry<'_>,
) -> Reply<Remembered> {
    let Likes {
        mut links,
        duplicates,
    } = likes_of(app, call, vault, &written, note).unwrap_or_default();
    links.truncate(MAX_SUGGESTED_LINKS);
    let has_secret = note.has_secret();
    let (path, name) = (&written.path, &vault.name);
    let (status, mut summary) = if written.is_new {
        (RememberStatus::Saved, message!(vaults.wrote, path, name))
    } else {
        (
            RememberStatus::AlreadySaved,
            message!(vaults.already_written, path, name),
        )
    };
    if is_ignored(app, vault, &written.path).unwrap_or(false) {
        summary += message!(vaults.page_is_ignored);
    }
    if let Some(old) = &written.superseded {
        summary += message!(vaults.supersedes, old);
    }
    if !links.is_empty() {
        summary += message!(
            vaults.could_link,
            links = tomc_messages::Message::names(&links)
        );
    }
    if written.is_new && !duplicates.is_empty() {
        summary += message!(
            vaults.nearly_repeats,
            links = tomc_messages::Message::names(&duplicates)
        );
    }
    if has_secret {
        summary += message!(vaults.has_secret);
    }
    let report = Remembered {
        status,
        name: vault.name.clone(),
        added_entries: usize::from(written.is_new),
        path: Some(written.path),
        links,
        has_secret,
        ..Remembered::default()
    };
    Reply::new(summary, report)
}

/// The pages that are like the new one. A caller who may only write is told of none.
fn likes_of(
    app: &App,
    call: &Call,
    vault: &Vault,
    written: &WrittenPage,
    note: &Entry<'_>,
) -> Result<Likes> {
    if !call.caller.has_right(Right::Read) {
        return Ok(Likes::default());
    }
    let is_own = |path: &str| path.starts_with(&written.path);
    app.read_book(&vault.address(), |book| {
        Ok(Likes::of(book, &note.text, is_own)?)
    })
}

/// A page is ignored if the index is complete and still lacks it.
fn is_ignored(app: &App, vault: &Vault, path: &str) -> Result<bool> {
    app.read_book(&vault.address(), |book| {
        Ok(book.notebook.folder_stamp.is_some() && book.page(path)?.is_none())
    })
}
