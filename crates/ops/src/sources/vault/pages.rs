//! Finding an indexed page by a link or a name, and describing it.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use serde::Serialize;
use tomc_files::documents::Format;
use tomc_files::vault::{About, body_of, link_key, name_key, path_key, properties_of, version_of};
use tomc_store::{Book, Entry, PageRow, Result, Wanted};
use ts_rs::TS;

use crate::core::notebooks::{Outcome, position_in};
use crate::{Code, Error};

const MAX_PROPERTIES: usize = 20;
/// Looking for the links to one name takes a pass over all pages.
const MAX_BACKLINKED_NAMES: usize = 20;

#[derive(Debug, Clone)]
pub(crate) struct Indexed {
    pub(crate) path: String,
    pub(crate) positions: Range<usize>,
    pub(crate) about: About,
}

impl From<PageRow> for Indexed {
    fn from(row: PageRow) -> Self {
        Self {
            path: row.path,
            positions: row.positions,
            about: serde_json::from_str(&row.about).unwrap_or_default(),
        }
    }
}

impl Indexed {
    /// The keys by which a link can name it: that of its file's name, its title and its aliases.
    pub(crate) fn name_keys(&self) -> Vec<String> {
        let file_name = path_key(self.path.rsplit('/').next().unwrap_or_default());
        let others = [&self.about.title]
            .into_iter()
            .chain(&self.about.aliases)
            .map(|name| name_key(name));
        let mut keys: Vec<String> = [file_name]
            .into_iter()
            .chain(others)
            .filter(|key| !key.is_empty())
            .collect();
        keys.dedup();
        keys
    }

    fn fit(&self, key: &str) -> Option<Fit> {
        let path = path_key(&self.path);
        if path == key {
            Some(Fit::WholePath)
        } else if path
            .strip_suffix(key)
            .is_some_and(|folder| folder.ends_with('/'))
        {
            Some(Fit::EndOfPath)
        } else {
            self.name_keys()
                .iter()
                .any(|name| name == key)
                .then_some(Fit::TitleOrAlias)
        }
    }
}

/// How a key names a page, the best way first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholePath,
    EndOfPath,
    TitleOrAlias,
}

/// Pages by the last part of each of their names, so that many links can be followed.
pub(crate) struct LinkTargets<'a>(HashMap<String, Vec<&'a Indexed>>);

fn last_part(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or_default()
}

impl<'a> LinkTargets<'a> {
    pub(crate) fn among(pages: impl IntoIterator<Item = &'a Indexed>) -> Self {
        let mut by_name = HashMap::<String, Vec<&Indexed>>::new();
        for page in pages {
            for key in page.name_keys() {
                by_name
                    .entry(last_part(&key).to_owned())
                    .or_default()
                    .push(page);
            }
        }
        Self(by_name)
    }

    /// Where a link on the page at `source` leads. Of pages with one name, Obsidian takes the one at the root, then
    /// one within the source's folder, and then the one with the shortest path.
    pub(crate) fn follow(&self, link: &str, source: &str) -> Option<&'a Indexed> {
        let key = link_key(link);
        let worst_fit = if link.starts_with('/') {
            Fit::WholePath
        } else {
            Fit::TitleOrAlias
        };
        let source_folder = &source[..source.rfind('/').map_or(0, |slash| slash + 1)];
        let rank = |page: &'a Indexed| {
            let fit = page.fit(&key).filter(|fit| *fit <= worst_fit)?;
            let is_elsewhere = !page.path.starts_with(source_folder);
            Some((
                fit,
                is_elsewhere,
                page.about.is_superseded(),
                page.path.len(),
                &page.path,
            ))
        };
        let ranked = self
            .0
            .get(last_part(&key))?
            .iter()
            .filter_map(|&page| Some((rank(page)?, page)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, page)| page)
    }
}

fn pages_mentioning(book: &Book<'_>, key: &str) -> Result<Vec<Indexed>> {
    if key.is_empty() {
        return Ok(Vec::new());
    }
    Ok(book
        .pages_mentioning(key)?
        .into_iter()
        .map(Indexed::from)
        .collect())
}

/// Where a link on the page at `source` leads.
pub(crate) fn resolve(book: &Book<'_>, link: &str, source: &str) -> Result<Option<Indexed>> {
    for path in [link.to_owned(), format!("{link}.md")] {
        if let Some(page) = book.page(&path)? {
            return Ok(Some(page.into()));
        }
    }
    let pages = pages_mentioning(book, &link_key(link))?;
    Ok(LinkTargets::among(&pages).follow(link, source).cloned())
}

/// The paths of the other pages with a link that leads to this one, and not to a namesake.
fn backlinks_of(book: &Book<'_>, page: &Indexed) -> Result<Vec<String>> {
    let mut mentioning = BTreeMap::new();
    for key in page.name_keys().iter().take(MAX_BACKLINKED_NAMES) {
        mentioning.extend(
            pages_mentioning(book, key)?
                .into_iter()
                .map(|other| (other.path.clone(), other)),
        );
    }
    let targets = LinkTargets::among(mentioning.values());
    let links_here = |other: &&Indexed| {
        let leads_here = |link: &String| {
            targets
                .follow(link, &other.path)
                .is_some_and(|target| target.path == page.path)
        };
        other.path != page.path && other.about.links.iter().any(leads_here)
    };
    Ok(mentioning
        .values()
        .filter(links_here)
        .map(|other| other.path.clone())
        .collect())
}

/// By its path, its title or an alias, as typed or as a link; or else by the number of one of its sections.
pub(crate) fn page_named(book: &Book<'_>, word: &str) -> Outcome<Indexed> {
    let word = word.trim();
    if let Some(page) = book.page(word)? {
        return Ok(page.into());
    }
    for key in &[name_key(word), path_key(word), link_key(word)] {
        let mut pages = pages_mentioning(book, key)?;
        pages.retain(|page| page.fit(key).is_some());
        // A superseded page keeps the file name that its title gave it.
        if !word.contains('/') && pages.iter().any(|page| !page.about.is_superseded()) {
            pages.retain(|page| !page.about.is_superseded());
        }
        let rank = |page: &Indexed| (page.fit(key), page.about.is_superseded());
        let Some(best) = pages.iter().min_by_key(|page| rank(page)) else {
            continue;
        };
        let tied: Vec<&str> = pages
            .iter()
            .filter(|page| rank(page) == rank(best))
            .map(|page| &*page.path)
            .take(5)
            .collect();
        return match tied.len() {
            1 => Ok(best.clone()),
            _ => Err(Error::invalid(
                format!("Several pages have that name: {}.", tied.join(", ")),
                "Give the path of one.",
            )
            .into()),
        };
    }
    let section = position_in(word)
        .map(|position| book.entry(position))
        .transpose()?
        .flatten();
    let page = section
        .and_then(|entry| entry.labels.file)
        .map(|path| book.page(&path))
        .transpose()?
        .flatten();
    let message = format!(
        "\"{}\" has no such page; a number lasts only until its file changes.",
        book.notebook.name
    );
    Ok(page
        .ok_or_else(|| {
            Error::new(
                Code::NotFound,
                message,
                "Find its path with search_memory or `tomc search`.",
            )
        })?
        .into())
}

#[derive(Debug, Serialize, TS)]
pub struct PageFacts {
    pub path: String,
    pub title: String,
    /// What an edit must give, to show that it has seen the page as it is.
    pub version: Option<String>,
    pub properties: Vec<String>,
    pub outline: Vec<String>,
    pub links: Vec<String>,
    pub backlinks: Vec<String>,
}

impl PageFacts {
    pub(crate) fn lines(&self) -> String {
        let lists = [
            ("Properties", &self.properties),
            ("Outline", &self.outline),
            ("Links", &self.links),
            ("Backlinks", &self.backlinks),
        ];
        lists
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(name, list)| format!("\n{name}: {}", list.join("; ")))
            .collect()
    }
}

/// A page as one entry: a Markdown file's text as it is now, or else what was read of it.
pub(crate) fn read_whole(book: &Book<'_>, page: &Indexed) -> Result<(Entry<'static>, PageFacts)> {
    let mut sections = book.newest(
        &Wanted {
            positions: Some(page.positions.clone()),
            ..Wanted::default()
        },
        usize::MAX,
        usize::MAX,
    )?;
    sections.reverse();
    let file =
        std::path::Path::new(book.notebook.folder.as_deref().unwrap_or_default()).join(&page.path);
    let source = Some(&file)
        // A symbolic link is a page too, and must not be followed.
        .filter(|file| Format::of(file) == Some(Format::Markdown) && !file.is_symlink())
        .and_then(|file| tomc_files::read_text_file(file).ok());
    let indexed = || {
        sections
            .iter()
            .map(|section| {
                format!(
                    "{}{}",
                    section
                        .labels
                        .heading
                        .as_ref()
                        .map_or(String::new(), |heading| format!("## {heading}\n\n")),
                    section.text
                )
            })
            .collect::<Vec<_>>()
            .join("\n\n")
    };
    let text = source
        .as_deref()
        .map_or_else(indexed, |source| body_of(source).to_owned());
    let mut entry = sections.first().cloned().unwrap_or_else(|| Entry {
        said_on: page.about.date.unwrap_or_default(),
        ..Entry::default()
    });
    let why_empty = page.about.problem.as_ref().or(page.about.left_out.as_ref());
    entry.text = if text.is_empty() {
        why_empty.cloned().unwrap_or_default()
    } else {
        text
    }
    .into();
    (entry.labels.heading, entry.labels.file) = (None, Some(page.path.clone()));

    let About {
        title,
        outline,
        links,
        ..
    } = page.about.clone();
    Ok((
        entry,
        PageFacts {
            path: page.path.clone(),
            title: crate::one_line(&title, 200),
            version: source.as_deref().map(version_of),
            properties: source
                .iter()
                .flat_map(|source| properties_of(source))
                .take(MAX_PROPERTIES)
                .map(|line| crate::one_line(&line, 300))
                .collect(),
            outline,
            links,
            backlinks: backlinks_of(book, page)?,
        },
    ))
}
