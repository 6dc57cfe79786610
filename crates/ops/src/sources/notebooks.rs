//! Reads a notebook in one way, whether it holds notes or indexes a vault's files.

use std::ops::ControlFlow;
use std::path::Path;

use jiff::Timestamp;
use tomc_files::vault::{PageMetadata, walk};
use tomc_messages::Message;
use tomc_store::{Address, Entry, EntryFilter, EntryState, NotebookHandle};

use crate::core::notebooks::{BookResult, entry_to_read};
use crate::sources::shared::{Missing, Share};
use crate::sources::vault::Vault;
use crate::sources::vault::page_facts::{PageFacts, read_whole};
use crate::sources::vault::pages::{Indexed, page_named};
use crate::sources::vault::syncing::Freshness;
use crate::{App, Code, Reply, Result};

/// How up to date a notebook is, after it has taken in what a call has time for.
#[derive(Debug, Default)]
pub(crate) struct Refreshed {
    name: String,
    pub(crate) freshness: Freshness,
    /// What came of comparing a shared notebook with its folder.
    on_sharing: Message,
}

/// Brings a notebook up to date with its folder, if it has one, as far as a call can.
pub(crate) fn refresh(app: &App, address: &Address) -> Result<Refreshed> {
    let Some(notebook) = app.store(|store| store.notebook(address))? else {
        return Ok(Refreshed::default());
    };
    let mut refreshed = Refreshed {
        name: notebook.name.clone(),
        ..Refreshed::default()
    };
    if let Some(share) = Share::of(&notebook) {
        refreshed.on_sharing = share.sync_and_remark(app);
    } else if let Some(vault) = Vault::of(notebook) {
        refreshed.freshness = vault.freshen(app)?;
    }
    Ok(refreshed)
}

/// Brings a notebook up to date if it is shared. A write needs that, and no more.
pub(crate) fn refresh_if_shared(app: &App, address: &Address) -> Result<()> {
    let notebook = app.store(|store| store.notebook(address))?;
    if let Some(share) = notebook.as_ref().and_then(Share::of) {
        // The gate tells of whatever still stands in the way after the write.
        _ = share.sync(app, Missing::Leave);
    }
    Ok(())
}

impl Refreshed {
    /// A sentence to append to a reply, if the notebook may be out of date for any reason.
    pub(crate) fn remark(&self) -> Message {
        self.freshness.remark(&self.name) + self.on_sharing.clone()
    }

    /// A sentence to append to a reply, if some of a folder's files have not been taken in.
    pub(crate) fn remark_on_unindexed_files(&self) -> Message {
        match self.freshness {
            Freshness::Indexing | Freshness::Halted => self.remark(),
            Freshness::Current | Freshness::Offline | Freshness::Withheld => {
                self.on_sharing.clone()
            }
        }
    }

    /// Appends the remark on unindexed files to a reply. A "not found" error gets it too, since what
    /// was asked for may be in one of those files.
    pub(crate) fn with_remark_on_unindexed_files<T>(
        &self,
        mut outcome: Result<Reply<T>>,
    ) -> Result<Reply<T>> {
        match &mut outcome {
            Ok(reply) => reply.summary += self.remark_on_unindexed_files(),
            Err(error) if error.code == Code::NotFound => {
                error.message += self.remark_on_unindexed_files();
            }
            Err(_) => {}
        }
        outcome
    }
}

/// The entry that a number, a key or a page's name means. A page comes whole, and with its facts.
pub(crate) fn look_up(
    book: &NotebookHandle<'_>,
    word: &str,
) -> BookResult<(Entry<'static>, Option<PageFacts>)> {
    if book.notebook.folder.is_none() {
        return Ok((entry_to_read(book, word)?, None));
    }
    let page = page_named(book, word)?;
    let (entry, facts) = read_whole(book, &page)?;
    Ok((entry, Some(facts)))
}

/// Every page that a notebook indexes. A notebook of notes has none.
pub(crate) fn pages_of(book: &NotebookHandle<'_>) -> tomc_store::Result<Vec<Indexed>> {
    let rows = book.pages_mentioning("")?;
    Ok(rows.into_iter().map(Indexed::from).collect())
}

/// The pages that the user keeps out of a notebook's index, of which only the paths are known.
pub(crate) fn excluded_pages_of(book: &NotebookHandle<'_>) -> Vec<Indexed> {
    let Some(folder) = &book.notebook.folder else {
        return Vec::new();
    };
    let paths = walk(Path::new(folder)).unwrap_or_default().excluded;
    let page_at = |path| Indexed {
        path,
        positions: 0..0,
        about: PageMetadata::default(),
    };
    paths.into_iter().map(page_at).collect()
}

/// Which of the wanted entries a list shows.
#[derive(Clone, Copy)]
pub(crate) enum Selection<'a> {
    All,
    Matching(&'a dyn Fn(&Entry<'_>) -> bool),
}

/// Visits the entries of a list, newest first, each with the position at which to show it.
///
/// A vault's pages do not age, and each is listed once: at the section that matches, or at its
/// start.
pub(crate) fn list_entries(
    book: &NotebookHandle<'_>,
    wanted: &EntryFilter<'_>,
    selection: Selection<'_>,
    mut visit: impl FnMut(usize, &Entry<'_>) -> ControlFlow<()>,
) -> tomc_store::Result<()> {
    let is_vault = book.notebook.is_vault();
    let mut wanted = wanted.clone();
    if is_vault
        && let EntryState::Fresh(since) | EntryState::Archived(since) = &mut wanted.entry_state
    {
        *since = Timestamp::MIN;
    }
    let mut last_page = None;
    book.scan(&wanted, |entry| {
        if is_vault && entry.labels.file == last_page {
            return ControlFlow::Continue(());
        }
        let position = match selection {
            Selection::Matching(matches) if !matches(&entry) => return ControlFlow::Continue(()),
            Selection::All if is_vault => start_of_page(book, &entry),
            Selection::All | Selection::Matching(_) => entry.position,
        };
        last_page.clone_from(&entry.labels.file);
        visit(position, &entry)
    })
}

fn start_of_page(book: &NotebookHandle<'_>, section: &Entry<'_>) -> usize {
    let path = section.labels.file.as_deref();
    let page = path.and_then(|path| book.page(path).ok().flatten());
    page.map_or(section.position, |page| page.positions.start)
}
