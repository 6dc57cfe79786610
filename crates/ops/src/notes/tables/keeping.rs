//! Finds the table that a name means, and keeps its rows in the index while its files are unchanged.
//!
//! The folder itself is consulted, and not the index of its pages, which may be behind.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tomc_engine::DayOrder;
use tomc_files::documents::Format;
use tomc_files::tables::{Column, Place, Table, is_table_file, read_file, read_pages};
use tomc_files::vault::{ListedFile, name_key, walk};
use tomc_messages::{Message, SavedMessage, message};
use tomc_store::NotebookHandle;
use tomc_store::table_query::TableKey;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::request::DateOrder;
use crate::core::notebooks::BookResult;
use crate::sources::vault::Vault;
use crate::sources::vault::reading::is_generated;
use crate::{App, Code, Error, Result};

/// An error names this many of the vault's tables.
const MAX_NAMED_TABLES: usize = 10;

/// What is known of a table besides its rows.
#[derive(Serialize, Deserialize)]
pub(super) struct About {
    pub(super) title: String,
    pub(super) columns: Vec<Column>,
    pub(super) records: usize,
    pub(super) remarks: Vec<SavedMessage>,
}

enum Source<'a> {
    File(&'a ListedFile, Option<&'a str>),
    /// The folder's path ends with a slash, unless it is the root's.
    Pages(String, Vec<&'a ListedFile>),
}

/// Has `ask` look at the table of this name, which it is given by its id.
pub(super) fn with_table<T>(
    app: &App,
    vault: &Vault,
    name: &str,
    dates: Option<DateOrder>,
    ask: impl Fn(&NotebookHandle<'_>, i64, &About) -> BookResult<T>,
) -> Result<T> {
    let files = readable_files(vault)?;
    let typed = name.trim().replace('\\', "/");
    let source = Source::named(&typed, &files)?;
    let key = source.key(dates);
    let answer = app.read_book(&vault.address(), |book| {
        let kept = book.kept_table(&key)?;
        let kept = kept.and_then(|(id, about)| Some((id, serde_json::from_str(&about).ok()?)));
        kept.map(|(id, about)| ask(book, id, &about)).transpose()
    })?;
    if let Some(answer) = answer {
        return Ok(answer);
    }

    let title = [&*key.path, &key.part]
        .join("#")
        .trim_end_matches('#')
        .to_owned();
    let table = source
        .read(app, &vault.root, dates)
        .map_err(|error| Error::file(&title, error))?;
    let about = About {
        title,
        columns: table.columns,
        records: table.rows.len(),
        remarks: table.remarks.into_iter().map(Into::into).collect(),
    };
    app.change_book(&vault.address(), false, |book| {
        let id = book.keep_table(&key, &json!(about).to_string(), &table.rows)?;
        ask(book, id, &about)
    })
}

fn readable_files(vault: &Vault) -> Result<Vec<ListedFile>> {
    let listing = walk(&vault.root).map_err(|error| Error::file(vault.root.display(), error))?;
    let mut files = listing.files;
    files.retain(|file| file.obstacle.is_none() && !is_generated(&file.path, &vault.base));
    Ok(files)
}

/// The paths of the files that may be tables, and after them the folders that have pages.
pub(super) fn table_names(vault: &Vault) -> Result<Vec<String>> {
    let (mut tables, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for ListedFile { path, .. } in readable_files(vault)? {
        if is_table_file(Path::new(&path)) {
            tables.insert(path);
        } else if Format::of(Path::new(&path)) == Some(Format::Markdown) {
            folders.insert(
                path.rsplit_once('/')
                    .map_or("", |(folder, _)| folder)
                    .to_owned()
                    + "/",
            );
        }
    }
    Ok(tables.into_iter().chain(folders).collect())
}

impl<'a> Source<'a> {
    /// A file may be named by the end of its path, with or without its ending.
    fn named(name: &'a str, files: &'a [ListedFile]) -> Result<Self> {
        let tables: Vec<&ListedFile> = files
            .iter()
            .filter(|file| is_table_file(Path::new(&file.path)))
            .collect();
        let whole = (name, None);
        let with_part = name.rsplit_once('#').map(|(file, part)| (file, Some(part)));
        for (file_name, part) in [whole].into_iter().chain(with_part) {
            let key = name_key(file_name.trim_start_matches("./"));
            if let Some(file) = tables.iter().find(|file| name_key(&file.path) == key) {
                return Ok(Self::File(file, part));
            }
            if let Some(pages) = Self::folder_named(&key, files).filter(|_| part.is_none()) {
                return Ok(pages);
            }
            let ending = format!("/{}", key.trim_start_matches('/'));
            let mut namesakes = tables.clone();
            namesakes.retain(|file| {
                let path = format!("/{}", name_key(&file.path));
                path.ends_with(&ending)
                    || path
                        .rsplit_once('.')
                        .is_some_and(|(stem, _)| stem.ends_with(&ending))
            });
            match namesakes[..] {
                [] => {}
                [only] => return Ok(Self::File(only, part)),
                _ => {
                    return Err(Error::invalid(
                        message!(tables.namesakes, name),
                        choose_among(&namesakes),
                    ));
                }
            }
        }
        Err(Error::new(
            Code::NotFound,
            message!(tables.not_found, name),
            choose_among(&tables),
        ))
    }

    fn folder_named(key: &str, files: &'a [ListedFile]) -> Option<Self> {
        let key = if key == "." {
            ""
        } else {
            key.trim_matches('/')
        };
        let depth = if key.is_empty() {
            0
        } else {
            key.split('/').count()
        };
        let folder_of = |file: &'a ListedFile| {
            let folders = file.path.split_inclusive('/').take(depth);
            &file.path[..folders.map(str::len).sum()]
        };
        let mut pages: Vec<&ListedFile> = files.iter().collect();
        pages.retain(|file| {
            let folder = folder_of(file);
            folder != file.path
                && name_key(folder.trim_end_matches('/')) == key
                && Format::of(Path::new(&file.path)) == Some(Format::Markdown)
        });
        pages.sort_unstable_by_key(|file| &file.path);
        Some(Self::Pages(folder_of(pages.first()?).to_owned(), pages))
    }

    fn key(&self, dates: Option<DateOrder>) -> TableKey {
        let (path, part, files) = match self {
            Self::File(file, part) => (&file.path, *part, &[*file][..]),
            Self::Pages(folder, pages) => (folder, None, &pages[..]),
        };
        // Another release may read the same file better.
        let reading = format!("{} {dates:?}", crate::VERSION);
        let stamps = files
            .iter()
            .map(|file| xxh3_64_with_seed(file.path.as_bytes(), file.stamp));
        TableKey {
            path: path.clone(),
            part: part.unwrap_or_default().to_owned(),
            stamp: xxh3_64_with_seed(reading.as_bytes(), stamps.fold(0, u64::wrapping_add)),
        }
    }

    fn read(&self, app: &App, root: &Path, dates: Option<DateOrder>) -> tomc_files::Result<Table> {
        let day_order = dates.map(|order| match order {
            DateOrder::Dmy => DayOrder::DayFirst,
            DateOrder::Mdy => DayOrder::MonthFirst,
            DateOrder::Ymd => DayOrder::YearFirst,
        });
        match self {
            &Self::File(file, part) => {
                let file = &root.join(&file.path);
                read_file(Place { file, part }, &app.extractor(), day_order)
            }
            Self::Pages(_, pages) => {
                let paths: Vec<&str> = pages.iter().map(|file| file.path.as_str()).collect();
                read_pages(root, &paths, day_order)
            }
        }
    }
}

fn choose_among(tables: &[&ListedFile]) -> Message {
    let mut paths: Vec<&str> = tables.iter().map(|file| file.path.as_str()).collect();
    if paths.is_empty() {
        return message!(tables.fix_no_tables);
    }
    paths.sort_unstable();
    message!(
        tables.fix_choose,
        paths = Message::names(paths.iter().take(MAX_NAMED_TABLES))
    )
}
