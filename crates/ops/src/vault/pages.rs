//! Finding an indexed page by a link or a name, and describing it.

use std::ops::Range;

use serde::Serialize;
use tomc_files::documents::Format;
use tomc_files::vault::{About, body_of, link_key, properties_of, version_of};
use tomc_store::{Book, Entry, PageRow, Result, Wanted};
use ts_rs::TS;

use crate::memory::books::{Outcome, position_in};
use crate::{Code, Error};

const MAX_PROPERTIES: usize = 20;

#[derive(Debug, Clone)]
pub(crate) struct Indexed {
    pub(crate) path: String,
    pub(crate) positions: Range<usize>,
    pub(crate) about: About,
}

impl From<PageRow> for Indexed {
    fn from(row: PageRow) -> Self {
        Self { path: row.path, positions: row.positions, about: serde_json::from_str(&row.about).unwrap_or_default() }
    }
}

impl Indexed {
    /// How well a link's key names it, the best being 0: by its path, the end of that, or its title or an alias.
    pub(crate) fn fit(&self, key: &str) -> Option<u8> {
        let path = link_key(&self.path.replace(['#', '|'], " "));
        let names = || [&self.about.title].into_iter().chain(&self.about.aliases);
        [
            path == key,
            path.strip_suffix(key).is_some_and(|folder| folder.ends_with('/')),
            names().any(|name| name.to_lowercase() == key),
        ]
        .iter()
        .position(|&fits| fits)
        .map(|at| at as u8)
    }
}

pub(crate) fn best_fit<'a>(pages: impl IntoIterator<Item = &'a Indexed>, key: &str) -> Option<&'a Indexed> {
    pages
        .into_iter()
        .filter_map(|page| Some((page.fit(key)?, page)))
        .min_by_key(|(fit, page)| (*fit, page.about.is_superseded(), page.path.len()))
        .map(|(_, page)| page)
}

pub(crate) fn resolve(book: &Book<'_>, link: &str) -> Result<Option<Indexed>> {
    for path in [link.to_owned(), format!("{link}.md")] {
        if let Some(page) = book.page(&path)? {
            return Ok(Some(page.into()));
        }
    }
    let key = link_key(link);
    let pages: Vec<Indexed> =
        if key.is_empty() { Vec::new() } else { book.pages_mentioning(&key)?.into_iter().map(Indexed::from).collect() };
    Ok(best_fit(&pages, &key).cloned())
}

/// By its path, its title or an alias, as typed or as a link; or else by the number of one of its sections.
pub(crate) fn page_named(book: &Book<'_>, word: &str) -> Outcome<Indexed> {
    let word = word.trim();
    if let Some(page) = book.page(word)? {
        return Ok(page.into());
    }
    for key in [word.to_lowercase(), link_key(word)].iter().filter(|key| !key.is_empty()) {
        let mut pages: Vec<Indexed> = book.pages_mentioning(key)?.into_iter().map(Indexed::from).collect();
        // A superseded page keeps the file name that its title gave it.
        if !word.contains('/') && pages.iter().any(|page| page.fit(key).is_some() && !page.about.is_superseded()) {
            pages.retain(|page| !page.about.is_superseded());
        }
        let Some(best) = best_fit(&pages, key) else { continue };
        let rank = |page: &Indexed| (page.fit(key), page.about.is_superseded());
        let tied: Vec<&str> =
            pages.iter().filter(|page| rank(page) == rank(best)).map(|page| &*page.path).take(5).collect();
        return match tied.len() {
            1 => Ok(best.clone()),
            _ => Err(Error::invalid(
                format!("Several pages have that name: {}.", tied.join(", ")),
                "Give the path of one.",
            )
            .into()),
        };
    }
    let section = position_in(word).map(|position| book.entry(position)).transpose()?.flatten();
    let page = section.and_then(|entry| entry.labels.file).map(|path| book.page(&path)).transpose()?.flatten();
    let message = format!("\"{}\" has no such page; a number lasts only until its file changes.", book.notebook.name);
    Ok(page
        .ok_or_else(|| Error::new(Code::NotFound, message, "Find its path with search_memory or `tomc search`."))?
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
    let mut sections =
        book.newest(&Wanted { positions: Some(page.positions.clone()), ..Wanted::default() }, usize::MAX, usize::MAX)?;
    sections.reverse();
    let file = std::path::Path::new(book.notebook.folder.as_deref().unwrap_or_default()).join(&page.path);
    let source = Some(&file)
        .filter(|file| Format::of(file) == Some(Format::Markdown))
        .and_then(|file| tomc_files::read_text_file(file).ok());
    let indexed = || {
        sections
            .iter()
            .map(|section| {
                format!(
                    "{}{}",
                    section.labels.heading.as_ref().map_or(String::new(), |heading| format!("## {heading}\n\n")),
                    section.text
                )
            })
            .collect::<Vec<_>>()
            .join("\n\n")
    };
    let text = source.as_deref().map_or_else(indexed, |source| body_of(source).to_owned());
    let mut entry = sections
        .first()
        .cloned()
        .unwrap_or_else(|| Entry { said_on: page.about.date.unwrap_or_default(), ..Entry::default() });
    (entry.text, entry.labels.heading, entry.labels.file) =
        (page.about.problem.clone().filter(|_| text.is_empty()).unwrap_or(text).into(), None, Some(page.path.clone()));

    let stem = link_key(page.path.rsplit('/').next().unwrap_or_default());
    let mut backlinks = Vec::new();
    for name in [&stem].into_iter().chain(page.about.aliases.iter().take(5)) {
        let linking =
            book.pages_mentioning(name)?.into_iter().map(Indexed::from).filter(|other| other.path != page.path);
        backlinks.extend(
            linking
                .filter(|other| other.about.links.iter().any(|link| page.fit(&link_key(link)).is_some()))
                .map(|other| other.path),
        );
    }
    backlinks.sort();
    backlinks.dedup();
    let About { title, outline, links, .. } = page.about.clone();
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
            backlinks,
        },
    ))
}
