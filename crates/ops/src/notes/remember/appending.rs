//! Appends entries to a notebook, in batches. A retry adds nothing twice, and a write that was cut
//! short goes on where it stopped.

use std::time::Duration;

use jiff::SignedDuration;
use tomc_messages::message;
use tomc_store::{
    Address, Entry, EntryFilter, EntryState, EntryTerms, Labels, NotebookHandle, WriteProgress,
};

use super::labelling::Labelling;
use super::report::{RememberStatus, Remembered};
use crate::core::notebooks::{BATCH_ENTRIES, BATCH_PAUSE, BookResult};
use crate::notes::replacing::replace;
use crate::{App, Result};

/// The same write again after this long is a new note, and not a retry.
const RETRY_WINDOW: SignedDuration = SignedDuration::from_mins(10);
/// A note that is given again with `replaces` is looked for among this many of the newest entries.
const MAX_SEARCHED_FOR_COPY: usize = 50;

/// One write, and how far it has got.
struct Write<'a> {
    app: &'a App,
    labelling: &'a Labelling,
    /// The numbers of the entries that the write's one entry replaces.
    replaces: &'a [u32],
    /// The hash of all that the call gave, by which a retry is recognised.
    hash: &'a str,
    total_entries: usize,
    /// The position of the first entry, once room has been reserved for them all.
    start: Option<usize>,
    report: Remembered,
}

/// What became of one batch.
enum BatchResult {
    Added,
    /// Nothing was added, since the entry at this position already says the same.
    AlreadySaved(usize),
}

/// Appends the entries and reports on it. An error says how many of them were saved.
pub(super) fn append(
    app: &App,
    address: &Address,
    entries: &mut [Entry<'_>],
    labelling: &Labelling,
    replaces: &[u32],
    hash: &str,
) -> Result<Remembered> {
    let mut write = Write {
        app,
        labelling,
        replaces,
        hash,
        total_entries: entries.len(),
        start: None,
        report: Remembered::default(),
    };
    let Err(error) = write.add_all(address, entries) else {
        return Ok(write.report);
    };
    Err(match write.report.added_entries {
        0 => error.with_outcome(message!(notes.not_saved)),
        added => error.with_outcome(message!(notes.partly_saved, entries = added)),
    })
}

impl Write<'_> {
    fn has_several_batches(&self) -> bool {
        self.total_entries > BATCH_ENTRIES
    }

    fn add_all(&mut self, address: &Address, entries: &mut [Entry<'_>]) -> Result<()> {
        let app = self.app;
        let mut _import_lock = None;
        if self.has_several_batches() {
            _import_lock = app.take_lock("import", Duration::MAX)?;
            self.resume_if_unfinished(address)?;
        }
        for batch in entries[self.report.added_entries..].chunks_mut(BATCH_ENTRIES) {
            let is_first_batch = self.start.is_none();
            if !is_first_batch {
                std::thread::sleep(BATCH_PAUSE);
            }
            // Digests take time, so they are made before other writers are locked out.
            let digests = EntryTerms::of(batch);
            match app.change_book(address, is_first_batch, |book| {
                self.add_batch(book, batch, digests)
            })? {
                BatchResult::AlreadySaved(position) => {
                    self.report.id = Some(position);
                    break;
                }
                BatchResult::Added => {
                    self.report.status = RememberStatus::Saved;
                    self.report.added_entries += batch.len();
                    self.report.id = batch.last().map(|entry| entry.position);
                }
            }
        }
        Ok(())
    }

    /// If the same write was cut short before, only its rest is added.
    fn resume_if_unfinished(&mut self, address: &Address) -> Result<()> {
        let progress = self
            .app
            .read_book_if_any(address, |book| Ok(book.unfinished_write(self.hash)?))?;
        if let Some(WriteProgress { start, added }) = progress.flatten() {
            self.start = Some(start);
            self.report.added_entries = added;
        }
        Ok(())
    }

    fn add_batch(
        &mut self,
        book: &mut NotebookHandle<'_>,
        batch: &mut [Entry<'_>],
        mut digests: Vec<EntryTerms>,
    ) -> BookResult<BatchResult> {
        self.report.name = book.notebook.name.clone();
        if self.start.is_none()
            && let Some(position) = self.earlier_copy(book, &batch[0])?
        {
            self.label_copy(book, position)?;
            replace(book, self.replaces, position)?;
            return Ok(BatchResult::AlreadySaved(position));
        }

        // A write with a key has only one entry.
        let replaced = match &batch[0].labels.key {
            Some(key) => book.current_with_key(key)?,
            None => Vec::new(),
        };
        if let Some(old) = replaced.last() {
            let mut relabelled = old.clone();
            self.labelling.apply(&mut relabelled)?;
            if is_repeat_of(old, &batch[0].text, &relabelled) {
                book.update_state(&Entry {
                    touched_at: self.app.now(),
                    is_archived: false,
                    ..relabelled
                })?;
                replace(book, self.replaces, old.position)?;
                return Ok(BatchResult::AlreadySaved(old.position));
            }
            inherit_labels(&mut batch[0], relabelled);
            digests = EntryTerms::of(batch);
        }

        // Room is reserved for all the entries at once, so that a chat stays together although
        // others write between its batches.
        let start = match self.start {
            Some(start) => start,
            None => book.reserve(self.total_entries, 1)?,
        };
        self.start = Some(start);
        for (index, entry) in batch.iter_mut().enumerate() {
            entry.position = start + self.report.added_entries + index;
        }
        book.insert(batch, &digests)?;
        for old in replaced {
            self.report.supersedes = Some(old.position);
            book.update_state(&Entry {
                superseded_by: Some(start),
                ..old
            })?;
        }
        replace(book, self.replaces, start)?;
        let added = self.report.added_entries + batch.len();
        self.record_progress(book, WriteProgress { start, added })?;
        Ok(BatchResult::Added)
    }

    /// Where the write ends, if it has been saved already. It may be a retry of the last write, or
    /// a recent note that is given again to say what it replaces.
    fn earlier_copy(
        &self,
        book: &NotebookHandle<'_>,
        first: &Entry<'_>,
    ) -> BookResult<Option<usize>> {
        if book.last_wrote(self.hash, self.app.now() - RETRY_WINDOW)? {
            return Ok(Some(book.notebook.next_position - 1));
        }
        if self.replaces.is_empty() || first.labels.key.is_some() {
            return Ok(None);
        }
        let current = EntryFilter {
            entry_state: EntryState::Current,
            ..EntryFilter::default()
        };
        let recent = book.newest(&current, MAX_SEARCHED_FOR_COPY, usize::MAX)?;
        let copy = recent.iter().find(|entry| entry.text == first.text);
        Ok(copy.map(|entry| entry.position))
    }

    /// Gives the labels of this call to the entry that already has its text.
    fn label_copy(&self, book: &NotebookHandle<'_>, position: usize) -> BookResult<()> {
        let Some(copy) = book.entry(position)? else {
            return Ok(());
        };
        let mut labelled = copy.clone();
        self.labelling.apply(&mut labelled)?;
        if labelled != copy {
            book.relabel(&labelled)?;
        }
        Ok(())
    }

    fn record_progress(
        &self,
        book: &mut NotebookHandle<'_>,
        progress: WriteProgress,
    ) -> BookResult<()> {
        if progress.added < self.total_entries {
            book.set_write_progress(self.hash, Some(progress))?;
            return Ok(());
        }
        // Only the last batch leaves the hash, so a write that was cut short never passes for done.
        book.mark_write(Some(self.hash))?;
        if self.has_several_batches() {
            book.set_write_progress(self.hash, None)?;
        }
        Ok(())
    }
}

/// Whether a call only repeats the old entry. `relabelled` is that entry with the call's labels.
/// Repeating an entry that is out of date or in doubt is news, since it makes the entry hold again.
fn is_repeat_of(old: &Entry<'_>, new_text: &str, relabelled: &Entry<'_>) -> bool {
    new_text == old.text
        && relabelled.category == old.category
        && relabelled.labels == old.labels
        && old.labels.outdated.is_empty()
        && !old.labels.is_doubted
        && old.labels.rival.is_none()
}

/// A key's new value keeps the old entry's labels and pin, but not the marks on the old text.
fn inherit_labels(new: &mut Entry<'_>, old: Entry<'_>) {
    new.category = old.category;
    new.is_pinned = old.is_pinned;
    new.labels = Labels {
        extra: Default::default(),
        outdated: Vec::new(),
        is_doubted: false,
        rival: None,
        ..old.labels
    };
}
