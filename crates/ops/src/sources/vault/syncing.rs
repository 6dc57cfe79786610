//! Brings a vault's index up to date within a call. A small edit is taken in at once, and anything
//! more is left for a job.

use std::time::Duration;

use tomc_messages::{Message, message};
use tomc_store::JobKind;

use crate::sources::vault::Vault;
use crate::sources::vault::backlog::Waiting;
use crate::sources::vault::files::{OUT_OF_TURN, VaultFiles};
use crate::{App, Result};

/// A call waits this long for another process that is changing the index, and then answers.
const INDEX_LOCK_TIMEOUT: Duration = Duration::from_secs(1);
/// A call indexes up to this many pages, of this size in all. That takes a fraction of a second.
const MAX_PAGES_IN_CALL: usize = 200;
const MAX_PAGE_BYTES_IN_CALL: u64 = 2 << 20;
/// Of a larger backlog a call indexes only this many, the newest, since the latest edit is among
/// them.
const MAX_PAGES_OUT_OF_TURN: usize = 10;
/// A call extracts one document of up to this size, which holds at most a few scanned pages.
const MAX_DOCUMENT_BYTES_IN_CALL: u64 = 256 << 10;

/// How well a vault's index matches its folder.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Freshness {
    #[default]
    Current,
    /// Some files are yet to be read.
    Indexing,
    /// Some files are unread, and their job was cancelled or has failed.
    Halted,
    /// The folder cannot be reached, so the index stays as it was.
    Offline,
    /// The list of excluded files cannot be read, so no page is indexed.
    Withheld,
}

impl Freshness {
    /// The freshness of an index that matches these files.
    pub(crate) fn when_indexed(files: &VaultFiles) -> Self {
        if files.is_withheld {
            Self::Withheld
        } else {
            Self::Current
        }
    }

    /// The sentence to append to a reply about the vault of this name. It starts with a space.
    pub(crate) fn remark(self, name: &str) -> Message {
        match self {
            Self::Current => Message::default(),
            Self::Indexing => message!(vaults.still_indexing, name),
            Self::Halted => {
                message!(vaults.indexing_halted, name)
            }
            Self::Offline => message!(vaults.shown_offline, name),
            Self::Withheld => message!(vaults.withheld, name),
        }
    }
}

/// What came of comparing a vault's folder with its index.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Synced {
    /// Another process kept the index locked, so the folder was not walked.
    Busy,
    Offline,
    Walked {
        freshness: Freshness,
        folder_stamp: u64,
    },
}

impl Synced {
    pub(crate) fn freshness(self) -> Freshness {
        match self {
            Self::Busy => Freshness::Indexing,
            Self::Offline => Freshness::Offline,
            Self::Walked { freshness, .. } => freshness,
        }
    }
}

impl Vault {
    /// As [`Self::sync`], but spares the walk if the tray knows that nothing has changed.
    pub(crate) fn freshen(&self, app: &App) -> Result<Freshness> {
        // Whoever holds the lock is still making that move.
        if self.move_journal(app).exists()
            && let Some(_lock) = self.lock(app, "write", Duration::ZERO)?
        {
            self.finish_interrupted_move(app);
        }
        if self.is_known_unchanged(app) {
            return Ok(Freshness::Current);
        }
        Ok(self.sync(app)?.freshness())
    }

    /// Takes the remaining steps of a move whose process was killed. The caller holds the write lock.
    pub(crate) fn finish_interrupted_move(&self, app: &App) {
        let base = self.writable_part(app, None);
        if let Err(error) = base.finish_move(&self.move_journal(app)) {
            tracing::warn!("an interrupted move is not finished yet: {error}");
        }
    }

    /// Walks the folder, takes in a small edit, and queues jobs for the rest. The gate starts the
    /// worker for those when the call ends.
    pub(crate) fn sync(&self, app: &App) -> Result<Synced> {
        let Some(_lock) = self.lock_index(app, INDEX_LOCK_TIMEOUT)? else {
            return Ok(Synced::Busy);
        };
        let Some(files) = self.files(app)? else {
            return Ok(Synced::Offline);
        };
        let freshness = if files.are_indexed() {
            Freshness::when_indexed(&files)
        } else {
            self.take_in_changes(app, &files)?
        };
        Ok(Synced::Walked {
            freshness,
            folder_stamp: files.folder_stamp(),
        })
    }

    fn take_in_changes(&self, app: &App, files: &VaultFiles) -> Result<Freshness> {
        let backlog = self.drop_gone_and_list_backlog(app, files)?;
        let mut jobs_needed = Vec::new();
        let mut stored = 0;
        if are_few_pages(&backlog.pages) {
            stored += self.index_in_turn(app, files, &backlog.pages)?;
        } else {
            stored += self.index_out_of_turn(app, files, &newest_small_pages(&backlog.pages))?;
            jobs_needed.push(JobKind::Indexing);
        }
        if is_at_most_one_small_document(&backlog.documents) {
            stored += self.index_in_turn(app, files, &backlog.documents)?;
        } else {
            jobs_needed.push(JobKind::Extraction);
        }

        if jobs_needed.is_empty() {
            self.link_and_stamp(app, Some(files.folder_stamp()))?;
        } else if stored > 0 {
            self.link_and_stamp(app, None)?;
        }
        let freshness = self.queue_only(app, &jobs_needed)?;
        Ok(freshness.unwrap_or(Freshness::when_indexed(files)))
    }

    /// Indexes these files for good, and says how many they were.
    fn index_in_turn(&self, app: &App, files: &VaultFiles, all: &[Waiting<'_>]) -> Result<usize> {
        let mut done = 0;
        while done < all.len() {
            let batch = files.read_batch(&all[done..]);
            done += batch.len();
            self.store_pages(app, batch)?;
        }
        Ok(done)
    }

    /// Indexes a few pages until the job comes to them, and says how many they were.
    fn index_out_of_turn(
        &self,
        app: &App,
        files: &VaultFiles,
        pages: &[Waiting<'_>],
    ) -> Result<usize> {
        let mut batch = Vec::new();
        while batch.len() < pages.len() {
            batch.extend(files.read_batch(&pages[batch.len()..]));
        }
        for read in &mut batch {
            read.stamp = read.file.stamp ^ OUT_OF_TURN;
        }
        self.store_pages(app, batch)?;
        Ok(pages.len())
    }

    /// Requests the vault's jobs that are needed, and drops those that no longer are. It gives the
    /// freshness that they leave the vault with, or `None` if no job is needed.
    fn queue_only(&self, app: &App, needed: &[JobKind]) -> Result<Option<Freshness>> {
        let mut freshness = None;
        for kind in [JobKind::Indexing, JobKind::Extraction] {
            let task = self.task(kind);
            if !needed.contains(&kind) {
                app.store(|store| store.drop_job(task))?;
                continue;
            }
            let stage = app.store(|store| store.request_job(task, app.now()))?;
            if stage.is_halted() {
                freshness = Some(Freshness::Halted);
            } else if freshness.is_none() {
                freshness = Some(Freshness::Indexing);
            }
        }
        Ok(freshness)
    }
}

fn are_few_pages(pages: &[Waiting<'_>]) -> bool {
    let bytes: u64 = pages.iter().map(|page| page.bytes_to_read).sum();
    pages.len() <= MAX_PAGES_IN_CALL && bytes <= MAX_PAGE_BYTES_IN_CALL
}

/// The newest pages of a backlog that a call has time for, but for those that one has stored
/// already.
fn newest_small_pages<'a>(pages: &[Waiting<'a>]) -> Vec<Waiting<'a>> {
    let max_bytes = MAX_PAGE_BYTES_IN_CALL / MAX_PAGES_OUT_OF_TURN as u64;
    let newest = &pages[pages.len().saturating_sub(MAX_PAGES_OUT_OF_TURN)..];
    newest
        .iter()
        .filter(|page| page.bytes_to_read <= max_bytes && !page.is_stored_out_of_turn)
        .copied()
        .collect()
}

fn is_at_most_one_small_document(documents: &[Waiting<'_>]) -> bool {
    match documents {
        [] => true,
        [document] => document.bytes_to_read <= MAX_DOCUMENT_BYTES_IN_CALL,
        _ => false,
    }
}
