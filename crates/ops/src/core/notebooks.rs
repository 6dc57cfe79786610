//! Which notebook a call means, and opening it.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_store::{Address, Book, Entry, Notebook, name_for_folder};
use ts_rs::TS;

use crate::core::limits::checked_name;
use crate::core::projects::{Access, left_behind_remark, notebook_at, surroundings};
use crate::{App, Call, Code, Error, Result};

/// A long import commits in batches, and pauses between them so that other writers get a turn.
pub(crate) const BATCH_ENTRIES: usize = 2000;
pub(crate) const BATCH_PAUSE: Duration = Duration::from_millis(4);

/// The argument with which a call names a notebook.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Target {
    /// Notebook; default: this project's.
    pub name: Option<String>,
}

impl From<Option<String>> for Target {
    fn from(name: Option<String>) -> Self {
        Self { name }
    }
}

impl Target {
    pub(crate) fn address(&self, app: &App, call: &Call) -> Result<Address> {
        address_of(app, self.name.as_deref(), call.folder.as_deref())
    }
}

pub(crate) fn named(name: &str) -> Result<Address> {
    Ok(Address::Name(
        checked_name("A notebook's name", name)?.to_owned(),
    ))
}

/// The notebook that is named, or else that of the project which holds `folder`.
pub(crate) fn address_of(app: &App, name: Option<&str>, folder: Option<&str>) -> Result<Address> {
    name.map_or_else(|| project_address(app, folder, Access::Read), named)
}

/// As [`address_of`]. A name that is the project's own gives the project's notebook, so that both ways reach one.
pub(crate) fn address_to_write(
    app: &App,
    name: Option<&str>,
    folder: Option<&str>,
) -> Result<Address> {
    let Some(name) = name else {
        return project_address(app, folder, Access::Write);
    };
    let address = named(name)?;
    let project = folder.and_then(|folder| surroundings(app, Path::new(folder)).default);
    if !project.is_some_and(|project| {
        name_for_folder(&project.folder).to_lowercase() == name.trim().to_lowercase()
    }) {
        return Ok(address);
    }
    // This also claims a notebook of that name which has no project yet.
    let projects_own = project_address(app, folder, Access::Write)?;
    // Where another project of the same name has that notebook, the user still means this one's.
    let named_notebook = app.store(|store| store.notebook(&address))?;
    let is_no_projects = named_notebook.is_some_and(|notebook| notebook.project.is_none());
    Ok(if is_no_projects {
        address
    } else {
        projects_own
    })
}

fn project_address(app: &App, folder: Option<&str>, access: Access) -> Result<Address> {
    let found = folder.map_or(Ok(None), |folder| {
        notebook_at(app, Path::new(folder), access)
    })?;
    found.ok_or_else(|| {
        Error::invalid(
            "No notebook was named, and no project is known for this call.",
            "Give the notebook's name.",
        )
    })
}

pub(crate) fn no_such_notebook(app: &App, address: &Address) -> Error {
    let (message, fix) = match address {
        Address::Name(name) => (
            format!("There is no notebook named \"{name}\"."),
            "List the notebooks with list_memories or `tomc list`.",
        ),
        Address::Project { folder, .. } => (
            format!(
                "Nothing has been remembered for {folder} yet.{}",
                left_behind_remark(app, address).unwrap_or_default()
            ),
            "Give a notebook's name; list_memories and `tomc list` show them.",
        ),
    };
    Error::new(Code::NotFound, message, fix)
}

/// What can go wrong within a notebook's transaction.
pub(crate) enum Fault {
    Store(tomc_store::Error),
    Refused(Error),
}

pub(crate) type Outcome<T> = std::result::Result<T, Fault>;

impl From<tomc_store::Error> for Fault {
    fn from(error: tomc_store::Error) -> Self {
        Self::Store(error)
    }
}

impl tomc_store::CallerError for Fault {
    fn store_error(&self) -> Option<&tomc_store::Error> {
        match self {
            Self::Store(error) => Some(error),
            Self::Refused(_) => None,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl App {
    pub(crate) fn notebook(&self, address: &Address) -> Result<Notebook> {
        self.store(|store| store.notebook(address))?
            .ok_or_else(|| no_such_notebook(self, address))
    }

    pub(crate) fn read_book<T>(
        &self,
        address: &Address,
        look: impl FnOnce(&Book<'_>) -> Outcome<T>,
    ) -> Result<T> {
        self.read_book_if_any(address, look)?
            .ok_or_else(|| no_such_notebook(self, address))
    }

    pub(crate) fn read_book_if_any<T>(
        &self,
        address: &Address,
        look: impl FnOnce(&Book<'_>) -> Outcome<T>,
    ) -> Result<Option<T>> {
        self.store(|store| sorted(store.read(address, look)))?
    }

    pub(crate) fn change_book<T>(
        &self,
        address: &Address,
        create: bool,
        change: impl FnOnce(&mut Book<'_>) -> Outcome<T>,
    ) -> Result<T> {
        let changed =
            self.store(|store| sorted(store.change(address, create, self.now(), change)))??;
        self.has_changed_notebook.store(true, Ordering::Relaxed);
        changed.ok_or_else(|| no_such_notebook(self, address))
    }
}

fn sorted<T>(outcome: Outcome<T>) -> tomc_store::Result<Result<T>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Fault::Refused(error)) => Ok(Err(error)),
        Err(Fault::Store(error)) => Err(error),
    }
}

/// `12` or `#12`
pub(crate) fn position_in(word: &str) -> Option<usize> {
    word.trim()
        .trim_start_matches('#')
        .parse()
        .ok()
        .filter(|&position| position < tomc_store::MAX_POSITION)
}

/// `16-31`, with both ends included.
pub(crate) fn range_in(word: &str) -> Option<Range<usize>> {
    let (first, last) = word.split_once('-')?;
    Some(position_in(first)?..position_in(last)? + 1).filter(|range| !range.is_empty())
}

pub(crate) fn range_name(range: &Range<usize>) -> String {
    format!("{}-{}", range.start, range.end - 1)
}

/// The entry with this number, or the current one with this key.
pub(crate) fn entry_named(book: &Book<'_>, word: &str) -> Outcome<Entry<'static>> {
    let found =
        position_in(word).map_or_else(|| book.keyed(word), |position| book.entry(position))?;
    let message = format!(
        "\"{}\" has no entry with that number or key.",
        book.notebook.name
    );
    Ok(found.ok_or_else(|| {
        Error::new(
            Code::NotFound,
            message,
            "Find its number with search_memory or `tomc search`.",
        )
    })?)
}
