//! Writes a vault's pages to its index. Whoever calls these holds the vault's index lock.

use std::path::Path;

use tomc_files::vault::{ListedFile, PageMetadata, PageSection, name_key};
use tomc_meaning::media::Kind;
use tomc_store::media::MediaPage;
use tomc_store::{Entry, EntryTerms, JobKind, Labels, NotebookHandle, PageRow};

use crate::core::notebooks::BookResult;
use crate::core::wording::one_line;
use crate::sources::vault::Vault;
use crate::sources::vault::backlog::{MAX_BATCH_PAGES, ReadFile};
use crate::sources::vault::pages::{Indexed, MAX_TITLE_CHARS, resolve};
use crate::{App, MediaModel, Result};

// Each section bears its page's labels, so these limits keep a large page from multiplying them.
const MAX_TAGS: usize = 100;
const MAX_TAG_CHARS: usize = 80;
const MAX_ALIASES: usize = 10;
const MAX_CATEGORY_CHARS: usize = 60;

/// A page that is about to be stored. Its positions count from the start of its batch.
struct NewPage {
    row: PageRow,
    mentions: String,
    media: Option<(MediaPage, Vec<Vec<u8>>)>,
}

impl Vault {
    /// Takes these pages out of the index.
    pub(super) fn drop_pages(&self, app: &App, paths: &[String]) -> Result<()> {
        self.request_media_job_for(app, paths.iter())?;
        for batch in paths.chunks(MAX_BATCH_PAGES) {
            self.change_index(app, None, |book| {
                for path in batch {
                    book.drop_page(path)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Replaces the pages of these files, in one transaction.
    pub(super) fn store_pages(&self, app: &App, batch: Vec<ReadFile<'_>>) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let plainly_read = batch.iter().filter(|read| read.media.is_none());
        self.request_media_job_for(app, plainly_read.map(|read| &read.file.path))?;
        let (pages, mut entries) = pages_and_entries(app, &self.base, batch);
        let digests = EntryTerms::of(&entries);
        self.change_index(app, None, |book| {
            for page in &pages {
                book.drop_page(&page.row.path)?;
            }
            let start = book.reserve(entries.len(), 1)?;
            for (position, entry) in (start..).zip(&mut entries) {
                entry.position = position;
                // The successor is not known until the links are followed.
                if entry.superseded_by.is_some() {
                    entry.superseded_by = Some(position);
                }
            }
            book.insert(&entries, &digests)?;
            for NewPage {
                mut row,
                mentions,
                media,
            } in pages
            {
                row.positions = start + row.positions.start..start + row.positions.end;
                book.add_page(&row, &mentions)?;
                if let Some((page, vectors)) = media {
                    book.add_media_page(&row.path, &page, &vectors, row.positions.end)?;
                }
            }
            Ok(())
        })
    }

    /// The job adds to the pages of new recordings and pictures, and forgets those that have gone. It
    /// starts by taking the index lock, so it sees the change that the caller is about to make.
    fn request_media_job_for<'a>(
        &self,
        app: &App,
        mut paths: impl Iterator<Item = &'a String>,
    ) -> Result<()> {
        if paths.any(|path| Kind::of(path).is_some()) && !MediaModel::installed(app).is_empty() {
            app.store(|store| store.request_job(self.task(JobKind::Media), app.now()))?;
        }
        Ok(())
    }

    /// Follows the links to successors. With `folder_stamp`, it notes that the index is whole.
    pub(super) fn link_and_stamp(&self, app: &App, folder_stamp: Option<u64>) -> Result<()> {
        self.change_index(app, folder_stamp, |book| link_successors(book))
    }

    /// Changes the index, and leaves it with `folder_stamp`, which is `None` unless it is then
    /// whole.
    fn change_index(
        &self,
        app: &App,
        folder_stamp: Option<u64>,
        change: impl FnOnce(&mut NotebookHandle<'_>) -> BookResult<()>,
    ) -> Result<()> {
        app.change_book(&self.address(), false, |book| {
            // While the files were read, the user may have given the name to another notebook.
            if book.notebook.folder.as_deref().map(Path::new) != Some(&self.root) {
                return Err(tomc_store::Error::Replaced.into());
            }
            book.set_folder(&self.root.display().to_string(), folder_stamp)?;
            change(book)
        })
    }
}

fn pages_and_entries(
    app: &App,
    base: &str,
    batch: Vec<ReadFile<'_>>,
) -> (Vec<NewPage>, Vec<Entry<'static>>) {
    let time_zone = app.time_zone();
    let mut pages = Vec::new();
    let mut entries = Vec::new();
    for ReadFile {
        file,
        stamp,
        page,
        media,
    } in batch
    {
        let mut about = page.about;
        if about.date.is_none() {
            about.date = Some(time_zone.to_datetime(file.modified).date());
        }
        let first = entries.len();
        for section in page.sections {
            entries.push(entry_of(base, file, &about, section));
        }
        pages.push(NewPage {
            mentions: mentions_of(file, &about),
            media,
            row: PageRow {
                path: file.path.clone(),
                stamp,
                positions: first..entries.len(),
                is_superseded: about.is_superseded(),
                about: serde_json::to_string(&about).unwrap_or_default(),
            },
        });
    }
    (pages, entries)
}

/// The keys of a page's names and links, one a line, by which links and backlinks find it.
fn mentions_of(file: &ListedFile, about: &PageMetadata) -> String {
    let names = [&file.path, &about.title]
        .into_iter()
        .chain(&about.aliases)
        .chain(&about.links);
    let keys: Vec<String> = names.map(|name| name_key(name)).collect();
    keys.join("\n")
}

fn entry_of(
    base: &str,
    file: &ListedFile,
    about: &PageMetadata,
    section: PageSection,
) -> Entry<'static> {
    let tags = about.tags.iter().take(MAX_TAGS);
    let names = [&about.title]
        .into_iter()
        .chain(about.aliases.iter().take(MAX_ALIASES));
    let is_in_archive = file.path.split('/').any(|folder| folder == "_archive");
    Entry {
        text: section.text.into(),
        said_on: about.date.unwrap_or_default(),
        category: category_of(base, file, about),
        labels: Labels {
            tags: tags.map(|tag| one_line(tag, MAX_TAG_CHARS)).collect(),
            file: Some(file.path.clone()),
            heading: section.heading,
            names: names.map(|name| one_line(name, MAX_TITLE_CHARS)).collect(),
            ..Labels::default()
        },
        created_at: file.modified,
        touched_at: file.modified,
        is_pinned: about.is_pinned,
        is_archived: is_in_archive || about.status.as_deref() == Some("archived"),
        superseded_by: about.is_superseded().then_some(0),
        ..Entry::default()
    }
}

fn category_of(base: &str, file: &ListedFile, about: &PageMetadata) -> Option<String> {
    if file.path.starts_with(&format!("{base}/Evidence/")) {
        return Some("evidence".to_owned());
    }
    let category = about.category.as_ref().or(about.kind.as_ref())?;
    Some(one_line(category, MAX_CATEGORY_CHARS).to_lowercase())
}

/// Points the sections of each superseded page at its successor, wherever that now stands. A
/// section with no successor points at itself.
fn link_successors(book: &NotebookHandle<'_>) -> BookResult<()> {
    for page in book.superseded_pages()?.into_iter().map(Indexed::from) {
        let successor = match page.about.superseded_by.first() {
            Some(link) => resolve(book, link, &page.path)?,
            None => None,
        };
        let successors_start = successor.and_then(|mut page| page.positions.next());
        for position in page.positions {
            let superseded_by = Some(successors_start.unwrap_or(position));
            if let Some(entry) = book.entry(position)?
                && entry.superseded_by != superseded_by
            {
                book.update_state(&Entry {
                    superseded_by,
                    ..entry
                })?;
            }
        }
    }
    Ok(())
}
