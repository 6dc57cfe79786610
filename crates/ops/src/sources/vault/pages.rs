//! Finds an indexed page by a link or a name, and finds the pages that link to it.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use tomc_files::vault::{PageMetadata, link_key, name_key, path_key};
use tomc_messages::{Message, message};
use tomc_store::{NotebookHandle, PageRow, Result};

use crate::core::notebooks::{BookResult, position_in};
use crate::{Code, Error};

/// A page's title or alias is cut to this length, since it goes with each section into replies.
pub(super) const MAX_TITLE_CHARS: usize = 200;
/// Only this many of a page's names are looked for in links, since each takes a pass over all
/// pages.
const MAX_BACKLINKED_NAMES: usize = 20;
/// The error for an ambiguous name lists at most this many of the pages that have it.
const MAX_NAMESAKES_LISTED: usize = 5;

/// A page as the index has it.
#[derive(Debug, Clone)]
pub(crate) struct Indexed {
    pub(crate) path: String,
    /// The positions of the entries that are its sections.
    pub(crate) positions: Range<usize>,
    pub(crate) about: PageMetadata,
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
    /// The keys by which a link can name the page: those of its file's name, title and aliases.
    pub(crate) fn name_keys(&self) -> Vec<String> {
        let mut keys = vec![path_key(last_part(&self.path)), name_key(&self.about.title)];
        keys.extend(self.about.aliases.iter().map(|alias| name_key(alias)));
        keys.retain(|key| !key.is_empty());
        keys.dedup();
        keys
    }

    /// How this key names the page, if it does.
    fn match_of(&self, key: &str) -> Option<NameMatch> {
        let path = path_key(&self.path);
        let folders_before = path.strip_suffix(key);
        if path == key {
            Some(NameMatch::WholePath)
        } else if folders_before.is_some_and(|folders| folders.ends_with('/')) {
            Some(NameMatch::EndOfPath)
        } else if self.name_keys().iter().any(|name| name == key) {
            Some(NameMatch::TitleOrAlias)
        } else {
            None
        }
    }
}

/// How a key names a page, the best way first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    WholePath,
    EndOfPath,
    TitleOrAlias,
}

/// How well a page suits a link. The least is the best, and the fields count in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LinkRank<'a> {
    name_match: NameMatch,
    is_outside_linking_folder: bool,
    is_superseded: bool,
    path_length: usize,
    path: &'a str,
}

/// Pages by the last part of each of their names, so that many links can be followed quickly.
pub(crate) struct LinkTargets<'a>(HashMap<String, Vec<&'a Indexed>>);

impl<'a> LinkTargets<'a> {
    pub(crate) fn among(pages: impl IntoIterator<Item = &'a Indexed>) -> Self {
        let mut by_name = HashMap::<String, Vec<&Indexed>>::new();
        for page in pages {
            for key in page.name_keys() {
                let namesakes = by_name.entry(last_part(&key).to_owned()).or_default();
                namesakes.push(page);
            }
        }
        Self(by_name)
    }

    /// Where a link on the page at `linking_path` leads. Of pages with one name, Obsidian takes the
    /// one at the root, then one within the linking page's folder, and then the one with the
    /// shortest path.
    pub(crate) fn follow(&self, link: &str, linking_path: &str) -> Option<&'a Indexed> {
        let (_, page) = self.best_match(link, linking_path)?;
        Some(page)
    }

    /// As [`Self::follow`], for a link that names a file. Obsidian follows no other.
    pub(crate) fn follow_to_file(&self, link: &str, linking_path: &str) -> Option<&'a Indexed> {
        let (name_match, page) = self.best_match(link, linking_path)?;
        (name_match != NameMatch::TitleOrAlias).then_some(page)
    }

    fn best_match(&self, link: &str, linking_path: &str) -> Option<(NameMatch, &'a Indexed)> {
        let key = link_key(link);
        let must_be_whole_path = link.starts_with('/');
        let folder_length = linking_path.len() - last_part(linking_path).len();
        let linking_folder = &linking_path[..folder_length];

        let mut candidates = Vec::new();
        for &page in self.0.get(last_part(&key))? {
            let Some(name_match) = page.match_of(&key) else {
                continue;
            };
            if must_be_whole_path && name_match != NameMatch::WholePath {
                continue;
            }
            let rank = LinkRank {
                name_match,
                is_outside_linking_folder: !page.path.starts_with(linking_folder),
                is_superseded: page.about.is_superseded(),
                path_length: page.path.len(),
                path: &page.path,
            };
            candidates.push((rank, page));
        }
        let (rank, best) = candidates.into_iter().min_by(|(a, _), (b, _)| a.cmp(b))?;
        Some((rank.name_match, best))
    }
}

/// What follows the last slash.
pub(crate) fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The pages that have this key within one of their names or links.
pub(crate) fn pages_mentioning(book: &NotebookHandle<'_>, key: &str) -> Result<Vec<Indexed>> {
    if key.is_empty() {
        return Ok(Vec::new());
    }
    let rows = book.pages_mentioning(key)?;
    Ok(rows.into_iter().map(Indexed::from).collect())
}

/// Where a link on the page at `linking_path` leads.
pub(crate) fn resolve(
    book: &NotebookHandle<'_>,
    link: &str,
    linking_path: &str,
) -> Result<Option<Indexed>> {
    for path in [link.to_owned(), format!("{link}.md")] {
        if let Some(page) = book.page(&path)? {
            return Ok(Some(page.into()));
        }
    }
    let pages = pages_mentioning(book, &link_key(link))?;
    let targets = LinkTargets::among(&pages);
    Ok(targets.follow(link, linking_path).cloned())
}

/// The paths of the other pages with a link that leads to this one, and not to a namesake.
pub(crate) fn backlinks_of(book: &NotebookHandle<'_>, page: &Indexed) -> Result<Vec<String>> {
    let mut mentioning = BTreeMap::new();
    for key in page.name_keys().iter().take(MAX_BACKLINKED_NAMES) {
        for other in pages_mentioning(book, key)? {
            mentioning.insert(other.path.clone(), other);
        }
    }
    let targets = LinkTargets::among(mentioning.values());
    let mut backlinks = Vec::new();
    for (path, other) in &mentioning {
        let links = other.about.links.iter();
        let mut linked_pages = links.filter_map(|link| targets.follow(link, path));
        if *path != page.path && linked_pages.any(|linked| linked.path == page.path) {
            backlinks.push(path.clone());
        }
    }
    Ok(backlinks)
}

/// The page that a person means by its path, its title or an alias, as typed or as a link, or else
/// by the number of one of its sections.
pub(crate) fn page_named(book: &NotebookHandle<'_>, word: &str) -> BookResult<Indexed> {
    let word = word.trim();
    if let Some(page) = book.page(word)? {
        return Ok(page.into());
    }
    for key in [name_key(word), path_key(word), link_key(word)] {
        let mut pages = pages_mentioning(book, &key)?;
        pages.retain(|page| page.match_of(&key).is_some());
        // A superseded page keeps the file name that its title gave it, yet the title means the new
        // one.
        let is_path = word.contains('/');
        if !is_path && pages.iter().any(|page| !page.about.is_superseded()) {
            pages.retain(|page| !page.about.is_superseded());
        }
        if let Some(page) = only_best_match(pages, &key)? {
            return Ok(page);
        }
    }
    if let Some(page) = page_with_section(book, word)? {
        return Ok(page);
    }
    let message = message!(vaults.no_such_page, name = book.notebook.name);
    let fix = message!(vaults.fix_no_such_page);
    Err(Error::new(Code::NotFound, message, fix).into())
}

/// The page that the key names best. It is an error if several are named equally well.
fn only_best_match(mut pages: Vec<Indexed>, key: &str) -> crate::Result<Option<Indexed>> {
    let rank = |page: &Indexed| (page.match_of(key), page.about.is_superseded());
    let best_rank = pages.iter().map(rank).min();
    pages.retain(|page| Some(rank(page)) == best_rank);
    if pages.len() <= 1 {
        return Ok(pages.pop());
    }
    pages.truncate(MAX_NAMESAKES_LISTED);
    let paths: Vec<String> = pages.into_iter().map(|page| page.path).collect();
    Err(Error::invalid(
        message!(vaults.ambiguous_page, paths = Message::names(paths)),
        message!(vaults.fix_ambiguous_page),
    ))
}

/// The page that has the section whose number is `word`.
fn page_with_section(book: &NotebookHandle<'_>, word: &str) -> Result<Option<Indexed>> {
    if let Some(position) = position_in(word)
        && let Some(section) = book.entry(position)?
        && let Some(path) = section.labels.file
    {
        return Ok(book.page(&path)?.map(Indexed::from));
    }
    Ok(None)
}
