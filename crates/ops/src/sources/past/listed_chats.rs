//! Applies the exclusions to the list of chats. A chat that they keep out is stored with an empty
//! title, so that the main file holds none of its text.

use std::collections::HashMap;

use tomc_store::{ListedChat, Result, Store};

use super::exclusions::Exclusions;
use super::project::ProjectMarks;
use crate::App;

/// Tells which listed chats the exclusions keep out.
pub(crate) struct ChatExclusions<'a> {
    app: &'a App,
    exclusions: Exclusions,
    /// Thousands of chats have only a few folders among them, so each folder is judged once.
    is_folder_excluded: HashMap<String, bool>,
}

impl<'a> ChatExclusions<'a> {
    pub(crate) fn of(app: &'a App, store: &Store) -> Result<Self> {
        Ok(Self {
            app,
            exclusions: Exclusions::of(store)?,
            is_folder_excluded: HashMap::new(),
        })
    }

    /// Whether the chat is paused, forgotten or of an excluded project.
    pub(crate) fn keep_out(&mut self, chat: &ListedChat) -> bool {
        self.exclusions.is_paused(&chat.client, &chat.id) || self.is_forgotten_or_excluded(chat)
    }

    pub(crate) fn is_forgotten_or_excluded(&mut self, chat: &ListedChat) -> bool {
        if self.exclusions.is_forgotten(&chat.client, &chat.id) {
            return true;
        }
        let Some(folder) = &chat.folder else {
            return false;
        };
        let judge = || {
            let project = || ProjectMarks::around(self.app, folder);
            self.exclusions.is_excluded(Some(folder), project)
        };
        *self
            .is_folder_excluded
            .entry(folder.clone())
            .or_insert_with(judge)
    }
}

/// Drops what is stored of the transcripts that were listed under other exclusions, so that the next
/// listing reads them again. A title that may not stay is deleted down to its bytes.
pub(crate) fn drop_outdated_listings(app: &App, store: &Store) -> Result<()> {
    let mut exclusions = ChatExclusions::of(app, store)?;
    let mut to_purge = Vec::new();
    let mut to_read_again = Vec::new();
    for (path, listing) in store.transcripts()? {
        let (titled, untitled): (Vec<_>, Vec<_>) = listing
            .chats
            .iter()
            .partition(|chat| !chat.title.is_empty());
        if titled.iter().any(|chat| exclusions.keep_out(chat)) {
            to_purge.push(path);
        } else if untitled.iter().any(|chat| !exclusions.keep_out(chat)) {
            to_read_again.push((path, None));
        }
    }
    if !to_read_again.is_empty() {
        store.update_transcripts(&to_read_again, store.purges()?)?;
    }
    if !to_purge.is_empty() {
        store.forget_listings(&to_purge)?;
    }
    Ok(())
}
