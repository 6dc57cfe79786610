//! The files of a vault that are yet to be read, and how they are taken in, a batch at a time.
//!
//! A vault's index is changed only under its index lock. A call holds that lock throughout, and a
//! job only while it stores a batch, so that an edit shows in a search even while a long job runs.

use std::fs::File;
use std::time::{Duration, Instant};

use tomc_files::vault::{ListedFile, VaultPage};
use tomc_store::media::MediaPage;

use crate::sources::source::Status;
use crate::sources::vault::Vault;
use crate::sources::vault::files::{Effort, OUT_OF_TURN, TO_BE_RETRIED, VaultFiles};
use crate::{App, Result};

/// A batch is one transaction, which keeps other writers waiting, so it is bounded in these ways.
pub(super) const MAX_BATCH_PAGES: usize = 500;
const MAX_BATCH_BYTES: usize = 2 << 20;
/// Slow documents end a batch early, so that they are found soon and a kill loses little work.
const MAX_BATCH_TIME: Duration = Duration::from_secs(1);

/// The new and changed files of a vault, the oldest first.
#[derive(Default)]
pub(crate) struct Backlog<'a> {
    /// The files that need no extraction.
    pub(crate) pages: Vec<Waiting<'a>>,
    pub(crate) documents: Vec<Waiting<'a>>,
}

/// A file that is yet to be read.
#[derive(Clone, Copy)]
pub(crate) struct Waiting<'a> {
    pub(super) file: &'a ListedFile,
    /// How many bytes reading it takes, which is none for a file that is left out.
    pub(super) bytes_to_read: u64,
    /// A call has stored it as it is now, ahead of the backlog.
    pub(super) is_stored_out_of_turn: bool,
}

/// A file that has been read, and the stamp under which to store it.
pub(crate) struct ReadFile<'a> {
    pub(super) file: &'a ListedFile,
    pub(super) stamp: u64,
    pub(super) page: VaultPage,
    /// If models have added to the page, this says how, with the vectors of its last sections.
    pub(super) media: Option<(MediaPage, Vec<Vec<u8>>)>,
}

impl VaultFiles {
    /// Reads one batch of files from the start of `waiting`.
    pub(crate) fn read_batch<'a>(&self, waiting: &[Waiting<'a>]) -> Vec<ReadFile<'a>> {
        let started = Instant::now();
        let mut batch = Vec::new();
        let mut bytes = 0;
        for &Waiting { file, .. } in waiting.iter().take(MAX_BATCH_PAGES) {
            let page = self.read(file);
            for section in &page.sections {
                bytes += section.text.len();
            }
            let mut stamp = file.stamp;
            if page.about.may_pass {
                stamp ^= TO_BE_RETRIED;
            }
            batch.push(ReadFile {
                file,
                stamp,
                page,
                media: None,
            });
            if bytes >= MAX_BATCH_BYTES || started.elapsed() >= MAX_BATCH_TIME {
                break;
            }
        }
        batch
    }
}

impl Vault {
    pub(super) fn lock_index(&self, app: &App, timeout: Duration) -> Result<Option<File>> {
        self.lock(app, "index", timeout)
    }

    /// Drops the pages whose files are gone, and lists those to read. The caller holds the index
    /// lock.
    ///
    /// Dropping is never left for a job, since a page that the user has excluded must not be found.
    pub(super) fn drop_gone_and_list_backlog<'a>(
        &self,
        app: &App,
        files: &'a VaultFiles,
    ) -> Result<Backlog<'a>> {
        let stamps = app.read_book(&self.address(), |book| Ok(book.stamps()?))?;
        let comparison = files.compare(stamps);
        self.drop_pages(app, &comparison.gone)?;

        let mut backlog = Backlog::default();
        for (file, status) in comparison.files {
            let is_stored_out_of_turn = match status {
                Status::Unchanged(_) => continue,
                Status::Changed(stamp) => stamp == file.stamp ^ OUT_OF_TURN,
                Status::New => false,
            };
            let (list, bytes_to_read) = match files.effort(file) {
                Effort::None => (&mut backlog.pages, 0),
                Effort::Parsing => (&mut backlog.pages, file.bytes),
                Effort::Extraction => (&mut backlog.documents, file.bytes),
            };
            list.push(Waiting {
                file,
                bytes_to_read,
                is_stored_out_of_turn,
            });
        }
        for list in [&mut backlog.pages, &mut backlog.documents] {
            list.sort_unstable_by_key(|waiting| (waiting.file.modified, &waiting.file.path));
        }
        Ok(backlog)
    }

    /// Begins a job's work: walks the folder under the index lock, and hands its files and their
    /// backlog to `work` once that lock is free again. It gives `None` if the folder is offline.
    pub(crate) fn with_backlog<T>(
        &self,
        app: &App,
        work: impl FnOnce(&VaultFiles, Backlog<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let lock = self.lock_index(app, Duration::MAX)?;
        let Some(files) = self.files(app)? else {
            return Ok(None);
        };
        let backlog = if files.are_indexed() {
            Backlog::default()
        } else {
            self.drop_gone_and_list_backlog(app, &files)?
        };
        drop(lock);
        work(&files, backlog).map(Some)
    }

    /// Stores a job's batch, but for the files that a call has stored meanwhile.
    pub(crate) fn store_batch(&self, app: &App, batch: Vec<ReadFile<'_>>) -> Result<()> {
        let _lock = self.lock_index(app, Duration::MAX)?;
        let still_waiting = app.read_book(&self.address(), |book| {
            let mut still_waiting = Vec::new();
            for read in batch {
                let stored = book.page(&read.file.path)?;
                if stored.is_none_or(|stored| stored.stamp != read.file.stamp) {
                    still_waiting.push(read);
                }
            }
            Ok(still_waiting)
        })?;
        self.store_pages(app, still_waiting)
    }

    /// Ends a job's work, and says whether the index now matches the files. It may not, since
    /// another job's files may be waiting, or a call may have stored a newer state of the folder.
    pub(crate) fn conclude_job(&self, app: &App, files: &VaultFiles) -> Result<bool> {
        if files.are_indexed() {
            return Ok(true);
        }
        let _lock = self.lock_index(app, Duration::MAX)?;
        let stamps = app.read_book(&self.address(), |book| Ok(book.stamps()?))?;
        let comparison = files.compare(stamps);
        let are_all_read = comparison.files.iter().all(|(file, status)| match status {
            Status::Unchanged(_) => true,
            Status::Changed(stamp) => *stamp == file.stamp ^ TO_BE_RETRIED,
            Status::New => false,
        });
        let is_whole = are_all_read && comparison.gone.is_empty();
        self.link_and_stamp(app, is_whole.then(|| files.folder_stamp()))?;
        Ok(is_whole)
    }
}
