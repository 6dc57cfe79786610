//! The chats that the assistants have on disk. A file is read again only when it has changed.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use tomc_engine::{Redactor, Transcript, map_on_all_cores, start_of};
use tomc_files::transcripts::{TranscriptFile, locate, skim};
use tomc_store::{ListedChat, ListedTranscript, Session};
use ts_rs::TS;

use crate::core::settings::Settings;
use crate::core::wording::one_line;
use crate::sources::past::listed_chats::ChatExclusions;
use crate::sources::source::{Source, Status};
use crate::{App, Error, Result};

/// A title or an id must fit on one line of a list.
const MAX_TITLE_CHARS: usize = 100;
/// This much of a chat's name is redacted before it is cut to a title, so that the cut cannot make
/// a secret unrecognisable.
const REDACTED_NAME_LENGTH: usize = 4000;
/// A listing reads this much of a file's end, which has the chat's last events.
const LISTED_END_BYTES: u64 = 128 << 10;
/// No more files than this are read before a search looks whether it has ended.
const MAX_BATCH_FILES: usize = 128;

/// The assistants' transcript files, the one written last first.
struct TranscriptFiles(Vec<TranscriptFile>);

/// Finds the assistants' transcript files, the one written last first.
pub(super) fn transcript_files(app: &App, sessions: Vec<Session>) -> Vec<TranscriptFile> {
    let mut files = locate(app.places());
    // A client may keep its files where only its own environment says, and tell the hook.
    let reported_paths = sessions
        .into_iter()
        .filter_map(|session| session.transcript_path);
    files.extend(reported_paths.filter_map(|path| TranscriptFile::at(path.into())));
    files.sort_by(|a, b| {
        b.modified
            .cmp(&a.modified)
            .then_with(|| a.path.cmp(&b.path))
    });
    files.dedup();
    files
}

impl Source for TranscriptFiles {
    type File = TranscriptFile;
    /// The file's size, and when it was last written.
    type Stamp = (u64, Timestamp);
    type Content = tomc_files::Result<ListedTranscript>;
    type Stored = ListedTranscript;

    fn list(&self) -> &[TranscriptFile] {
        &self.0
    }

    fn path(file: &TranscriptFile) -> Cow<'_, str> {
        file.path.to_string_lossy()
    }

    fn stamp(file: &TranscriptFile) -> Self::Stamp {
        (file.size, file.modified)
    }

    fn stored_stamp(stored: &ListedTranscript) -> Self::Stamp {
        (stored.size, stored.modified_at)
    }

    fn read(&self, file: &TranscriptFile, offset: u64) -> Self::Content {
        let chats = skim(&file.path, offset)?;
        let headings = chats.iter().filter_map(|chat| heading(file, chat));
        Ok(ListedTranscript {
            size: file.size,
            modified_at: file.modified,
            chats: headings.collect(),
        })
    }
}

/// The list of the assistants' chats.
#[derive(Debug, Default)]
pub(crate) struct ChatList {
    /// The chat that was active last comes first.
    pub(crate) chats: Vec<ListedChat>,
    pub(crate) unreadable: Vec<Unreadable>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Unreadable {
    pub path: String,
    pub failure: Error,
}

/// A path with what should now be stored about it, or with `None` if nothing should.
type StoreUpdate = (String, Option<ListedTranscript>);

impl ChatList {
    /// Lists every chat. What is found is stored only while the user allows transcripts to be read.
    pub(crate) fn load(app: &App) -> Result<Self> {
        let purges = app.store(|store| store.purges())?;
        let settings = app.store(|store| Settings::load(store))?;
        let (mut list, mut updates) = Self::scan(app, |_| false);
        let mut exclusions = app.store(|store| ChatExclusions::of(app, store))?;
        clear_titles_kept_out(&mut updates, &mut exclusions);
        list.settle_titles(&mut exclusions);
        // The list stands even if the database cannot take it now.
        if settings.read_transcripts
            && !updates.is_empty()
            && let Err(error) = app.store(|store| store.update_transcripts(&updates, purges))
        {
            tracing::warn!("the list of transcripts was not kept: {error}");
        }
        Ok(list)
    }

    /// A forgotten or excluded chat is listed without its title. A paused one's is not stored, and so
    /// is read from its file.
    fn settle_titles(&mut self, exclusions: &mut ChatExclusions<'_>) {
        for chat in &mut self.chats {
            if exclusions.is_forgotten_or_excluded(chat) {
                chat.title.clear();
            } else if chat.title.is_empty() {
                chat.title = title_on_disk(chat).unwrap_or_default();
            }
        }
    }

    /// Lists the chats as they were last found, and opens no transcript.
    pub(crate) fn as_stored(app: &App) -> Result<Self> {
        let files = app.store(|store| store.transcripts())?.into_values();
        let mut list = Self {
            chats: files.flat_map(|file| file.chats).collect(),
            unreadable: Vec::new(),
        };
        list.merge_duplicates();
        Ok(list)
    }

    /// Lists the chats back to the newest that `is_wanted`. Nothing is stored.
    pub(crate) fn back_to(app: &App, is_wanted: impl Fn(&ListedChat) -> bool) -> Self {
        let (list, _) = Self::scan(app, is_wanted);
        list
    }

    /// Goes through the files from the newest, until none that is left can hold a chat that is
    /// newer than one which `ends_search`.
    fn scan(app: &App, ends_search: impl Fn(&ListedChat) -> bool) -> (Self, Vec<StoreUpdate>) {
        // Without a usable database, every file is simply read.
        let (mut stored, sessions) = app
            .store(|store| Ok((store.transcripts()?, store.sessions()?)))
            .unwrap_or_default();
        let source = TranscriptFiles(transcript_files(app, sessions));
        let files = source.compare(&mut stored);

        let mut list = Self::default();
        let mut updates: Vec<StoreUpdate> = Vec::new();
        let mut newest_found = None;
        let mut files = files.into_iter().peekable();
        // A search mostly ends at its first file, so the batches start small.
        let mut batch_size = 1;
        loop {
            let may_be_newer =
                |(file, _): &(&TranscriptFile, _)| newest_found <= Some(file.modified);
            let wanted = std::iter::from_fn(|| files.next_if(may_be_newer));
            let batch: Vec<_> = wanted.take(batch_size).collect();
            if batch.is_empty() {
                break;
            }
            batch_size = MAX_BATCH_FILES.min(2 * batch_size);
            let chats = list.chats_of(&source, batch, &mut updates);
            for chat in chats.iter().filter(|chat| ends_search(chat)) {
                newest_found = newest_found.max(Some(chat.last_active_at));
            }
            list.chats.extend(chats);
        }
        // What is still left belongs to files that are gone.
        updates.extend(stored.into_keys().map(|path| (path, None)));
        list.merge_duplicates();
        (list, updates)
    }

    /// The chats of some files. Those that have changed are read side by side, and added to
    /// `updates`.
    fn chats_of(
        &mut self,
        source: &TranscriptFiles,
        files: Vec<(&TranscriptFile, Status<ListedTranscript>)>,
        updates: &mut Vec<StoreUpdate>,
    ) -> Vec<ListedChat> {
        let mut chats = Vec::new();
        let mut to_read = Vec::new();
        for (file, status) in files {
            match status {
                Status::Unchanged(stored) => chats.extend(stored.chats),
                Status::Changed(_) => to_read.push((file, true)),
                Status::New => to_read.push((file, false)),
            }
        }
        let outcomes = map_on_all_cores(&to_read, |(file, _)| {
            source.read(file, file.size.saturating_sub(LISTED_END_BYTES))
        });
        for ((file, is_stored), outcome) in to_read.into_iter().zip(outcomes) {
            let path = TranscriptFiles::path(file).into_owned();
            let skimmed = self.unless_unreadable(&path, outcome);
            chats.extend(skimmed.iter().flat_map(|skimmed| skimmed.chats.clone()));
            if skimmed.is_some() || is_stored {
                updates.push((path, skimmed));
            }
        }
        chats
    }

    /// Gives what was read of a file, or else lists the file as unreadable.
    fn unless_unreadable(
        &mut self,
        path: &str,
        outcome: tomc_files::Result<ListedTranscript>,
    ) -> Option<ListedTranscript> {
        match outcome {
            Ok(skimmed) => Some(skimmed),
            Err(error) => {
                self.unreadable.push(Unreadable {
                    path: path.to_owned(),
                    failure: Error::file(path, error),
                });
                None
            }
        }
    }

    /// Puts the newest chat first, and keeps the newest copy of one that is in two files: one that
    /// was resumed or archived, or one that is in both of Cursor's stores.
    fn merge_duplicates(&mut self) {
        self.chats.sort_by_key(|chat| Reverse(chat.last_active_at));
        let mut index_by_id: HashMap<(String, String), usize> = HashMap::new();
        for chat in std::mem::take(&mut self.chats) {
            let id = (chat.client.clone(), chat.id.clone());
            if let Some(&index) = index_by_id.get(&id) {
                let newer = &mut self.chats[index];
                newer.folder = newer.folder.take().or(chat.folder);
            } else {
                index_by_id.insert(id, self.chats.len());
                self.chats.push(chat);
            }
        }
    }
}

fn clear_titles_kept_out(updates: &mut [StoreUpdate], exclusions: &mut ChatExclusions<'_>) {
    let listings = updates
        .iter_mut()
        .filter_map(|(_, listing)| listing.as_mut());
    for chat in listings.flat_map(|listing| &mut listing.chats) {
        if exclusions.keep_out(chat) {
            chat.title.clear();
        }
    }
}

fn title_on_disk(listed: &ListedChat) -> Option<String> {
    let file = TranscriptFile::at(listed.path.clone().into())?;
    let chats = skim(&file.path, file.size.saturating_sub(LISTED_END_BYTES)).ok()?;
    let mut headings = chats.iter().filter_map(|chat| heading(&file, chat));
    Some(headings.find(|chat| chat.id == listed.id)?.title)
}

/// How a chat is listed, or `None` if it is not worth listing.
pub(super) fn heading(file: &TranscriptFile, chat: &Transcript) -> Option<ListedChat> {
    if !chat.is_real() {
        return None;
    }
    let name = chat.name()?;
    let title = Redactor::default().redact(&start_of(&name, REDACTED_NAME_LENGTH));
    Some(ListedChat {
        path: file.path.display().to_string(),
        client: chat.client.to_owned(),
        id: id_of(file, chat)?,
        title: one_line(&title, MAX_TITLE_CHARS),
        folder: chat.folder.clone(),
        last_active_at: last_active(file, chat),
        is_at_limit: chat.limit().is_some(),
    })
}

/// A chat with no id of its own goes by its file's name.
pub(super) fn id_of(file: &TranscriptFile, chat: &Transcript) -> Option<String> {
    let id = match &chat.id {
        Some(id) => Cow::from(id),
        None => file.path.file_stem()?.to_string_lossy(),
    };
    Some(one_line(&id, MAX_TITLE_CHARS))
}

/// When a chat was last active. Opening it, or copying its file, changes only the file's time.
pub(crate) fn last_active(file: &TranscriptFile, chat: &Transcript) -> Timestamp {
    chat.last_active()
        .map_or(file.modified, |time| time.min(file.modified))
}

/// Gives a test for the chats that belong to the worktree which holds `folder`.
pub(crate) fn is_in_project(folder: &Path) -> impl Fn(&ListedChat) -> bool + use<> {
    let project = tomc_files::worktree_of(folder);
    move |chat| {
        chat.folder
            .as_deref()
            .is_some_and(|folder| tomc_files::worktree_of(Path::new(folder)) == project)
    }
}
