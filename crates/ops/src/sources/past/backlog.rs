//! How the index of past sessions differs from the transcripts on disk.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use tomc_engine::Transcript;
use tomc_files::transcripts::{TranscriptFile, read_chats};
use tomc_store::{IndexedFile, SessionIndex};

use super::exclusions::Exclusions;
use crate::App;
use crate::core::notebooks::BookResult;
use crate::sources::source::{Source, Status};
use crate::sources::transcripts::transcript_files;

/// Few people have more chats open at once.
const MAX_RUNNING_SESSIONS: usize = 8;

/// The assistants' transcripts as the index reads them, the one written last first.
#[derive(Default)]
pub(super) struct SearchedFiles(Vec<TranscriptFile>);

impl Source for SearchedFiles {
    type File = TranscriptFile;
    type Stamp = (u64, Timestamp);
    type Content = tomc_files::Result<Vec<Transcript>>;
    type Stored = IndexedFile;

    fn list(&self) -> &[TranscriptFile] {
        &self.0
    }

    fn path(file: &TranscriptFile) -> Cow<'_, str> {
        file.path.to_string_lossy()
    }

    fn stamp(file: &TranscriptFile) -> Self::Stamp {
        (file.size, file.modified)
    }

    fn stored_stamp(stored: &IndexedFile) -> Self::Stamp {
        (stored.size, stored.modified_at)
    }

    fn read(&self, file: &TranscriptFile, offset: u64) -> Self::Content {
        read_chats(&file.path, offset)
    }
}

/// A file that is new, or has changed since it was read.
pub(crate) struct WaitingFile {
    pub(super) file: TranscriptFile,
    pub(super) stored: Option<IndexedFile>,
}

impl WaitingFile {
    /// About how many of its bytes have to be read.
    pub(crate) fn unread_bytes(&self) -> u64 {
        match &self.stored {
            Some(stored) if stored.bookmark.is_some() && stored.size < self.file.size => {
                self.file.size - stored.size
            }
            _ => self.file.size,
        }
    }
}

#[derive(Default)]
pub(crate) struct Backlog {
    /// The file that was written last comes first.
    pub(crate) waiting: Vec<WaitingFile>,
    /// The paths of the indexed files that have been deleted, unless the user keeps their sessions.
    pub(crate) gone: HashSet<String>,
    /// How many files could not be read when they were last tried.
    pub(crate) unreadable: usize,
}

impl Backlog {
    pub(crate) fn find(
        app: &App,
        index: &SessionIndex,
        exclusions: &Exclusions,
        keeps_pruned: bool,
    ) -> BookResult<Self> {
        let registered = app.store(|store| store.sessions())?;
        let listed = transcript_files(app, registered);
        let mut stored = index.files()?;
        let mut backlog = Self::default();
        let listed = SearchedFiles(listed);
        backlog.add(listed.compare(&mut stored), exclusions);

        // Another process may know a folder of transcripts from its environment that this one does not.
        let elsewhere = stored
            .keys()
            .filter_map(|path| TranscriptFile::at(path.into()));
        let elsewhere = SearchedFiles(elsewhere.collect());
        backlog.add(elsewhere.compare(&mut stored), exclusions);
        if !keeps_pruned {
            backlog.gone = stored.into_keys().collect();
        }
        Ok(backlog)
    }

    /// The backlog among the few files that were written last, which takes no walk through the
    /// assistants' folders.
    pub(crate) fn of_running_sessions(
        index: &SessionIndex,
        exclusions: &Exclusions,
    ) -> BookResult<Self> {
        let mut files = SearchedFiles::default();
        let mut stored = HashMap::new();
        for path in index.newest_paths(MAX_RUNNING_SESSIONS)? {
            files.0.extend(TranscriptFile::at(path.clone().into()));
            stored.extend(index.file(&path)?.map(|file| (path, file)));
        }
        let mut backlog = Self::default();
        backlog.add(files.compare(&mut stored), exclusions);
        Ok(backlog)
    }

    fn add(&mut self, files: Vec<(&TranscriptFile, Status<IndexedFile>)>, exclusions: &Exclusions) {
        let fingerprint = exclusions.fingerprint();
        for (file, status) in files {
            let stored = match status {
                Status::Unchanged(stored)
                    if stored
                        .left_out_under
                        .is_none_or(|under| under == fingerprint) =>
                {
                    self.unreadable += usize::from(stored.is_unreadable);
                    continue;
                }
                Status::Unchanged(stored) | Status::Changed(stored) => Some(stored),
                Status::New => None,
            };
            self.waiting.push(WaitingFile {
                file: file.clone(),
                stored,
            });
        }
    }
}
