//! The chats that the assistants have on disk. A file is read again only when it has changed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use tomc_engine::{Redactor, Transcript, start_of};
use tomc_files::transcripts::{Located, locate, skim};
use tomc_store::{Heading, Skimmed};
use ts_rs::TS;

use crate::core::settings::Settings;
use crate::core::wording::one_line;
use crate::{App, Error, Result};

const TITLE_CHARS: usize = 100;

#[derive(Debug, Default)]
pub(crate) struct Catalogue {
    /// Newest first.
    pub(crate) chats: Vec<Heading>,
    pub(crate) unreadable: Vec<Unreadable>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Unreadable {
    pub path: String,
    pub failure: Error,
}

impl Catalogue {
    /// Every chat. What is found is remembered only while the user allows transcripts to be read.
    pub(crate) fn load(app: &App) -> Result<Self> {
        let (purges, settings) =
            app.store(|store| Ok((store.purges()?, Settings::load(store)?)))?;
        let mut changes = Vec::new();
        let catalogue = Self::scan(app, &mut changes, |_, _| false);
        // The list stands even if the database cannot take it now.
        if settings.read_transcripts
            && !changes.is_empty()
            && let Err(error) = app.store(|store| store.update_transcripts(&changes, purges))
        {
            tracing::warn!("the list of transcripts was not kept: {error}");
        }
        Ok(catalogue)
    }

    /// The chats back to the newest that `is_wanted`. Nothing is remembered.
    pub(crate) fn back_to(app: &App, is_wanted: impl Fn(&Heading) -> bool) -> Self {
        let mut newest = None;
        Self::scan(app, &mut Vec::new(), |chats, next| {
            newest = chats
                .iter()
                .filter(|chat| is_wanted(chat))
                .map(|chat| chat.last_active_at)
                .max()
                .max(newest);
            newest.is_some_and(|newest| newest > next)
        })
    }

    /// Goes through the files from the newest, until `is_enough` for one file's chats and the next one's time.
    fn scan(
        app: &App,
        changes: &mut Vec<(String, Option<Skimmed>)>,
        mut is_enough: impl FnMut(&[Heading], Timestamp) -> bool,
    ) -> Self {
        // Without a usable database, every file is simply read.
        let (mut known, sessions) = app
            .store(|store| Ok((store.transcripts()?, store.sessions()?)))
            .unwrap_or_default();
        let mut files = locate(app.places());
        // A client may keep its files where only its own environment says.
        files.extend(
            sessions
                .into_iter()
                .filter_map(|session| Located::at(session.transcript_path?.into())),
        );
        files.sort_by(|a, b| (b.modified, &a.path).cmp(&(a.modified, &b.path)));
        files.dedup();

        let (mut catalogue, mut last_start) = (Self::default(), 0);
        for file in files {
            if is_enough(&catalogue.chats[last_start..], file.modified) {
                break;
            }
            last_start = catalogue.chats.len();
            let path = file.path.display().to_string();
            let remembered = known.remove(&path);
            let was_known = remembered.is_some();
            match remembered
                .filter(|known| (known.size, known.modified_at) == (file.size, file.modified))
            {
                Some(known) => catalogue.chats.extend(known.chats),
                None => match skim(&file.path) {
                    Ok(chats) => {
                        let chats: Vec<Heading> = chats
                            .iter()
                            .filter_map(|chat| heading(&file, chat))
                            .collect();
                        catalogue.chats.extend_from_slice(&chats);
                        changes.push((
                            path,
                            Some(Skimmed {
                                size: file.size,
                                modified_at: file.modified,
                                chats,
                            }),
                        ));
                    }
                    Err(error) => {
                        catalogue.unreadable.push(Unreadable {
                            failure: Error::file(&path, error),
                            path: path.clone(),
                        });
                        changes.extend(was_known.then_some((path, None)));
                    }
                },
            }
        }
        changes.extend(known.into_keys().map(|gone| (gone, None)));
        catalogue
            .chats
            .sort_by_key(|chat| Reverse(chat.last_active_at));
        catalogue.merge_twins();
        catalogue
    }

    /// A chat can be in two files: resumed, archived, or in both of Cursor's stores.
    fn merge_twins(&mut self) {
        let mut places: HashMap<(String, String), usize> = HashMap::new();
        for chat in std::mem::take(&mut self.chats) {
            let place = *places
                .entry((chat.client.clone(), chat.id.clone()))
                .or_insert(self.chats.len());
            match self.chats.get_mut(place) {
                Some(newer) => newer.folder = newer.folder.take().or(chat.folder),
                None => self.chats.push(chat),
            }
        }
    }
}

fn heading(file: &Located, chat: &Transcript) -> Option<Heading> {
    let name = chat.name().filter(|_| chat.is_real())?;
    let id = chat
        .id
        .clone()
        .or_else(|| Some(file.path.file_stem()?.to_string_lossy().into_owned()))?;
    Some(Heading {
        path: file.path.display().to_string(),
        client: chat.client.to_owned(),
        id: one_line(&id, TITLE_CHARS),
        title: one_line(
            &Redactor::default().redact(&start_of(&name, 4000)),
            TITLE_CHARS,
        ),
        folder: chat.folder.clone(),
        last_active_at: last_active(file, chat),
        is_at_limit: chat.limit().is_some(),
    })
}

/// Opening a chat, or copying its file, changes the file's time but not the chat's.
pub(crate) fn last_active(file: &Located, chat: &Transcript) -> Timestamp {
    chat.last_active()
        .map_or(file.modified, |time| time.min(file.modified))
}

/// Tells the chats that belong to the worktree which holds `folder`.
pub(crate) fn is_in_project(folder: &Path) -> impl Fn(&Heading) -> bool + use<> {
    let project = tomc_files::worktree_of(folder);
    move |chat| {
        chat.folder
            .as_deref()
            .is_some_and(|folder| tomc_files::worktree_of(Path::new(folder)) == project)
    }
}
