//! Brings a vault's index up to date with its files.

use std::path::Path;
use std::time::{Duration, Instant};

use tomc_files::documents::{Extractor, Format};
use tomc_files::vault::{About, BASE, Listed, Obstacle, Page, Section, is_bare, name_key, walk};
use tomc_store::{Address, Book, Digest, Entry, Labels, PageRow};

use crate::core::notebooks::BATCH_PAUSE;
use crate::core::notebooks::Outcome;
use crate::sources::vault::Vault;
use crate::sources::vault::pages::{Indexed, resolve};
use crate::sources::vault::reading::read_page;
use crate::{App, Call, Result, Target};

const BATCH_PAGES: usize = 500;
const BATCH_BYTES: usize = 2 << 20;
/// Each section of a page bears its tags, so a page of thousands must not multiply them.
const MAX_TAGS: usize = 100;
/// What a call that only wants to read spends on waiting for another process, and on documents.
const WAIT: Duration = Duration::from_secs(1);
const DOCUMENT_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freshness {
    Current,
    /// Some files are yet to be read.
    Indexing,
    Offline,
    /// The list of excluded files cannot be read, so no page is indexed.
    Withheld,
}

impl Freshness {
    pub(crate) fn remark(self, name: &str) -> String {
        match self {
            Self::Current => String::new(),
            Self::Indexing => format!(" \"{name}\" is still being indexed."),
            Self::Offline => {
                format!(
                    " The folder of \"{name}\" cannot be reached, so this is what was last seen there."
                )
            }
            Self::Withheld => format!(
                " No page of \"{name}\" is read, because its list of excluded files cannot be; `tomc review` says why."
            ),
        }
    }
}

/// The notebook that a call names. If that is a vault, it is brought up to date first.
pub(crate) fn fresh_address(app: &App, call: &Call, target: &Target) -> Result<Address> {
    let address = target.address(app, call)?;
    freshen(app, &address)?;
    Ok(address)
}

/// If the notebook is a vault, takes in what has changed there.
pub(crate) fn freshen(app: &App, address: &Address) -> Result<Freshness> {
    match Vault::at(app, address)? {
        Some(vault) if !vault.is_known_unchanged(app) => Ok(vault.sync(app, Pace::Hurried)?.0),
        _ => Ok(Freshness::Current),
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Pace {
    Hurried,
    /// It tells how many files are done.
    Thorough(Option<fn(usize, usize)>),
}

impl App {
    pub(crate) fn extractor(&self) -> Extractor {
        Extractor {
            program: self.program(),
            tesseract: self.places().program("tesseract"),
        }
    }
}

impl Vault {
    /// Also gives the stamp of the files as they were found.
    pub(crate) fn sync(&self, app: &App, pace: Pace) -> Result<(Freshness, Option<u64>)> {
        let is_hurried = matches!(pace, Pace::Hurried);
        let Some(_turn) = self.lock(app, "index", if is_hurried { WAIT } else { Duration::MAX })?
        else {
            return Ok((Freshness::Indexing, None));
        };
        let address = self.address();
        let notebook = app.read_book(&address, |book| Ok(book.notebook.clone()))?;
        let Ok(mut listing) = walk(&self.root) else {
            return Ok((Freshness::Offline, None));
        };
        if notebook.entries > 0 && listing.files.is_empty() && is_bare(&self.root) {
            return Ok((Freshness::Offline, None));
        }
        let extractor = app.extractor();
        // Once Tesseract is installed, pictures and scans are read again.
        let may_be_a_scan = |file: &&mut Listed| {
            matches!(
                Format::of(Path::new(&file.path)),
                Some(Format::Image | Format::Pdf)
            )
        };
        listing
            .files
            .iter_mut()
            .filter(|_| extractor.tesseract.is_some())
            .filter(may_be_a_scan)
            .for_each(|file| file.stamp ^= 1);
        let stamp = listing
            .files
            .iter()
            .fold(0_u64, |sum, file| sum.wrapping_add(file.stamp));
        // With no stamp, the tray vouches for nothing, and so every call learns that pages are withheld.
        let when_done = if listing.is_withheld() {
            (Freshness::Withheld, None)
        } else {
            (Freshness::Current, Some(stamp))
        };
        if notebook.folder_stamp == Some(stamp) {
            return Ok(when_done);
        }

        let mut gone = app.read_book(&address, |book| Ok(book.stamps()?))?;
        let unopened = listing
            .files
            .iter()
            .filter(|file| file.obstacle == Some(Obstacle::CannotOpen));
        let unopened: Vec<String> = unopened.map(|folder| format!("{}/", folder.path)).collect();
        listing
            .files
            .retain(|file| gone.remove(&file.path) != Some(file.stamp));
        // What a folder holds is not gone just because the folder cannot be opened.
        gone.retain(|path, _| !unopened.iter().any(|folder| path.starts_with(folder)));
        let is_slow =
            |file: &Listed| Format::of(Path::new(&file.path)).is_some_and(Format::needs_extracting);
        listing
            .files
            .sort_by_cached_key(|file| (is_slow(file), file.modified, file.path.clone()));
        let folder = self.root.display().to_string();
        for paths in gone.keys().collect::<Vec<_>>().chunks(BATCH_PAGES) {
            app.change_book(&address, false, |book| {
                Ok(book
                    .set_folder(&folder, None)
                    .and_then(|()| paths.iter().try_for_each(|path| book.drop_page(path)))?)
            })?;
        }

        let (all, started, mut done, mut files) = (
            listing.files.len(),
            Instant::now(),
            0,
            listing.files.iter().peekable(),
        );
        let has_time =
            |file: &&Listed| !is_hurried || !is_slow(file) || started.elapsed() < DOCUMENT_TIME;
        while files.peek().is_some_and(has_time) {
            let (mut pages, mut bytes, began) = (Vec::new(), 0, Instant::now());
            while pages.len() < BATCH_PAGES
                && bytes < BATCH_BYTES
                && began.elapsed() < WAIT
                && let Some(file) = files.next_if(has_time)
            {
                let (_, page) = pages.push_mut((file, read_page(&self.root, file, &extractor)));
                bytes += page
                    .sections
                    .iter()
                    .map(|section| section.text.len())
                    .sum::<usize>();
            }
            done += pages.len();
            self.index(app, pages)?;
            if let Pace::Thorough(progress) = pace {
                progress.inspect(|progress| progress(done, all));
            }
            files.peek().inspect(|_| std::thread::sleep(BATCH_PAUSE));
        }
        let stamp = Some(stamp).filter(|_| done == all);
        app.change_book(&address, false, |book| {
            book.set_folder(&folder, stamp)
                .map_err(Into::into)
                .and_then(|()| link_successors(book))
        })?;
        Ok(if done == all {
            when_done
        } else {
            (Freshness::Indexing, None)
        })
    }

    fn index(&self, app: &App, pages: Vec<(&Listed, Page)>) -> Result<()> {
        let (zone, mut rows, mut entries) = (app.time_zone(), Vec::new(), Vec::new());
        for (
            file,
            Page {
                mut about,
                sections,
            },
        ) in pages
        {
            about.date = about.date.or(Some(zone.to_datetime(file.modified).date()));
            let first = entries.len();
            entries.extend(
                sections
                    .into_iter()
                    .map(|section| entry_of(file, &about, section)),
            );
            let mentions = [&file.path, &about.title]
                .into_iter()
                .chain(&about.aliases)
                .chain(&about.links)
                .map(|name| name_key(name))
                .collect::<Vec<_>>()
                .join("\n");
            let json = serde_json::to_string(&about).unwrap_or_default();
            rows.push((
                PageRow {
                    path: file.path.clone(),
                    // It is then read again with the next change to any file.
                    stamp: file.stamp ^ u64::from(about.may_pass) << 1,
                    positions: first..entries.len(),
                    is_superseded: about.is_superseded(),
                    about: json,
                },
                mentions,
            ));
        }
        let digests = Digest::of(&entries);
        app.change_book(&self.address(), false, |book| {
            book.set_folder(&self.root.display().to_string(), None)?;
            rows.iter()
                .try_for_each(|(row, _)| book.drop_page(&row.path))?;
            let start = book.reserve(entries.len(), 1)?;
            for (position, entry) in (start..).zip(&mut entries) {
                (entry.position, entry.superseded_by) =
                    (position, entry.superseded_by.map(|_| position));
            }
            book.insert(&entries, &digests)?;
            let moved = |row: PageRow| PageRow {
                positions: row.positions.start + start..row.positions.end + start,
                ..row
            };
            Ok(rows
                .into_iter()
                .try_for_each(|(row, mentions)| book.add_page(&moved(row), &mentions))?)
        })
    }
}

fn entry_of(file: &Listed, about: &About, Section { heading, text }: Section) -> Entry<'static> {
    let is_evidence = file.path.starts_with(&format!("{BASE}/Evidence/"));
    Entry {
        text: text.into(),
        said_on: about.date.unwrap_or_default(),
        category: is_evidence
            .then(|| "evidence".to_owned())
            .or(about.category.clone())
            .or(about.kind.clone())
            .map(|category| crate::one_line(&category, 60).to_lowercase()),
        labels: Labels {
            tags: about
                .tags
                .iter()
                .take(MAX_TAGS)
                .map(|tag| crate::one_line(tag, 80))
                .collect(),
            file: Some(file.path.clone()),
            heading,
            names: [&about.title]
                .into_iter()
                .chain(about.aliases.iter().take(10))
                .map(|name| crate::one_line(name, 200))
                .collect(),
            ..Labels::default()
        },
        created_at: file.modified,
        touched_at: file.modified,
        is_pinned: about.is_pinned,
        is_archived: about.status.as_deref() == Some("archived")
            || file.path.split('/').any(|part| part == "_archive"),
        superseded_by: about.is_superseded().then_some(0),
        ..Entry::default()
    }
}

/// Points each superseded page's sections at their successor, wherever it now stands; with none, at themselves.
fn link_successors(book: &Book<'_>) -> Outcome<()> {
    for page in book.superseded_pages()?.into_iter().map(Indexed::from) {
        let successor = page
            .about
            .superseded_by
            .first()
            .map(|link| resolve(book, link, &page.path))
            .transpose()?
            .flatten();
        for position in page.positions {
            let by = successor
                .as_ref()
                .and_then(|successor| successor.positions.clone().next())
                .unwrap_or(position);
            if let Some(entry) = book
                .entry(position)?
                .filter(|entry| entry.superseded_by != Some(by))
            {
                book.update_state(&Entry {
                    superseded_by: Some(by),
                    ..entry
                })?;
            }
        }
    }
    Ok(())
}
