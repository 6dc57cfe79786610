//! Works out which notebook or entry a call means, and opens the notebook.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_engine::notes::one_spelling;
use tomc_messages::message;
use tomc_store::{
    Address, Entry, EntryFilter, EntryState, Notebook, NotebookHandle, label_key, name_for_folder,
};
use ts_rs::TS;

use crate::core::limits::checked_name;
use crate::core::personal;
use crate::core::projects::{Access, left_behind_remark, notebook_at, surroundings};
use crate::{App, Call, Code, Error, Result};

/// A long import commits in batches, and pauses between them so that other writers get a turn.
pub(crate) const BATCH_ENTRIES: usize = 2000;
pub(crate) const BATCH_PAUSE: Duration = Duration::from_millis(4);

/// The argument with which a call names a notebook.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Target {
    // The server's instructions explain this once, for every tool.
    pub name: Option<String>,
}

impl From<Option<String>> for Target {
    fn from(name: Option<String>) -> Self {
        Self { name }
    }
}

impl Target {
    /// The notebook that this call reads.
    pub(crate) fn address(&self, app: &App, call: &Call) -> Result<Address> {
        address_of(app, call, self.name.as_deref())
    }
}

/// The address of the notebook with this name, if a notebook may have that name.
pub(crate) fn named(name: &str) -> Result<Address> {
    Ok(Address::Name(
        checked_name(message!(notebooks.a_name), name)?.to_owned(),
    ))
}

/// The notebook that is named, or else that of the call's project.
pub(crate) fn address_of(app: &App, call: &Call, name: Option<&str>) -> Result<Address> {
    match name {
        Some(name) => named(name),
        None => project_address(app, call, Access::Read),
    }
}

/// As [`address_of`], but for a write. The project's own name gives the project's notebook, so that
/// a call with that name and a call with none reach the same one.
pub(crate) fn address_to_write(app: &App, call: &Call, name: Option<&str>) -> Result<Address> {
    let Some(name) = name else {
        return project_address(app, call, Access::Write);
    };
    let address = named(name)?;
    if personal::is_name(name) {
        personal::create_if_meant(app, name)?;
        return Ok(address);
    }
    let folder = call.folder.as_deref();
    if !folder.is_some_and(|folder| is_name_of_project(app, name, folder)) {
        return Ok(address);
    }
    // This also claims a notebook of that name which has no project yet.
    let projects_own = project_address(app, call, Access::WriteByName)?;
    // Where another project of the same name has that notebook, the user still means this one's.
    let named_notebook = app.store(|store| store.notebook(&address))?;
    if named_notebook.is_some_and(|notebook| notebook.project.is_none()) {
        return Ok(address);
    }
    Ok(projects_own)
}

fn is_name_of_project(app: &App, name: &str, folder: &str) -> bool {
    let Some(project) = surroundings(app, Path::new(folder)).default else {
        return false;
    };
    name_for_folder(&project.folder).to_lowercase() == name.trim().to_lowercase()
}

fn project_address(app: &App, call: &Call, access: Access) -> Result<Address> {
    if let Some(folder) = &call.folder
        && let Some(notebook) = notebook_at(app, Path::new(folder), access)?
    {
        return Ok(notebook.used_by(call));
    }
    let message = if call.caller.key_name.is_some() {
        message!(notebooks.unnamed_over_http)
    } else {
        message!(notebooks.unnamed)
    };
    Err(Error::invalid(message, message!(notebooks.fix_unnamed)))
}

/// The error for an address at which there is no notebook.
pub(crate) fn no_such_notebook(app: &App, address: &Address) -> Error {
    let (message, fix) = match address {
        Address::Name(name) => (
            message!(notebooks.not_found, name),
            message!(notebooks.fix_not_found),
        ),
        Address::Project { folder, .. } => (
            message!(notebooks.nothing_for_folder, folder)
                + left_behind_remark(app, address).unwrap_or_default(),
            message!(notebooks.fix_nothing_for_folder),
        ),
    };
    Error::new(Code::NotFound, message, fix)
}

/// What can go wrong within a notebook's transaction.
pub(crate) enum TransactionError {
    /// The database failed.
    Store(tomc_store::Error),
    /// The operation refused what was asked of it.
    Refused(Error),
}

/// The result of work within a notebook's transaction. An error rolls the transaction back.
pub(crate) type BookResult<T> = std::result::Result<T, TransactionError>;

impl From<tomc_store::Error> for TransactionError {
    fn from(error: tomc_store::Error) -> Self {
        Self::Store(error)
    }
}

impl tomc_store::CallerError for TransactionError {
    fn store_error(&self) -> Option<&tomc_store::Error> {
        match self {
            Self::Store(error) => Some(error),
            Self::Refused(_) => None,
        }
    }
}

impl From<Error> for TransactionError {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl App {
    /// The record of a notebook, which must exist.
    pub(crate) fn notebook(&self, address: &Address) -> Result<Notebook> {
        self.store(|store| store.notebook(address))?
            .ok_or_else(|| no_such_notebook(self, address))
    }

    /// Reads a notebook, which must exist, in one transaction.
    pub(crate) fn read_book<T>(
        &self,
        address: &Address,
        look: impl FnOnce(&NotebookHandle<'_>) -> BookResult<T>,
    ) -> Result<T> {
        self.read_book_if_any(address, look)?
            .ok_or_else(|| no_such_notebook(self, address))
    }

    /// As [`Self::read_book`], but gives nothing if there is no such notebook.
    pub(crate) fn read_book_if_any<T>(
        &self,
        address: &Address,
        look: impl FnOnce(&NotebookHandle<'_>) -> BookResult<T>,
    ) -> Result<Option<T>> {
        self.store(|store| split_errors(store.read(address, look)))?
    }

    /// Changes a notebook in one transaction. A missing notebook is made if `create` is set, and is
    /// otherwise an error.
    pub(crate) fn change_book<T>(
        &self,
        address: &Address,
        create: bool,
        change: impl FnOnce(&mut NotebookHandle<'_>) -> BookResult<T>,
    ) -> Result<T> {
        let changed =
            self.store(|store| split_errors(store.change(address, create, self.now(), change)))??;
        self.has_changed_notebook.store(true, Ordering::Relaxed);
        changed.ok_or_else(|| no_such_notebook(self, address))
    }
}

/// Puts a database failure outside, for [`App::store`] to word, and a refusal inside, to pass as
/// is.
fn split_errors<T>(outcome: BookResult<T>) -> tomc_store::Result<Result<T>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(TransactionError::Refused(error)) => Ok(Err(error)),
        Err(TransactionError::Store(error)) => Err(error),
    }
}

/// Reads an entry's number, written as `12` or `#12`.
pub(crate) fn position_in(word: &str) -> Option<usize> {
    word.trim()
        .trim_start_matches('#')
        .parse()
        .ok()
        .filter(|&position| position < tomc_store::MAX_POSITION)
}

/// Reads a range of entries, written as `16-31` with both ends included.
pub(crate) fn range_in(word: &str) -> Option<Range<usize>> {
    let (first, last) = word.split_once('-')?;
    let range = position_in(first)?..position_in(last)? + 1;
    (!range.is_empty()).then_some(range)
}

/// Writes a range as [`range_in`] reads it.
pub(crate) fn range_name(range: &Range<usize>) -> String {
    format!("{}-{}", range.start, range.end - 1)
}

/// As [`entry_named`], but a key that no entry has may also be in the other Chinese script, or have
/// its accents encoded the other way. Only a read takes such a key, since 面 and 麵 are two words.
pub(crate) fn entry_to_read(book: &NotebookHandle<'_>, word: &str) -> BookResult<Entry<'static>> {
    if word.is_ascii() || book.keyed(word)?.is_some() {
        return entry_named(book, word);
    }
    let wanted = one_spelling(&label_key(word));
    let keyed = EntryFilter {
        entry_state: EntryState::Keyed,
        ..EntryFilter::default()
    };
    let mut spellings = BTreeSet::new();
    book.scan(&keyed, |entry| {
        let key = entry.labels.key.as_deref().map(label_key);
        spellings.extend(key.filter(|key| one_spelling(key) == wanted));
        ControlFlow::Continue(())
    })?;
    match spellings.first() {
        Some(only) if spellings.len() == 1 => entry_named(book, only),
        _ => entry_named(book, word),
    }
}

/// The entry with this number, or the current one with this key.
pub(crate) fn entry_named(book: &NotebookHandle<'_>, word: &str) -> BookResult<Entry<'static>> {
    let found = match position_in(word) {
        Some(position) => book.entry(position)?,
        None => book.keyed(word)?,
    };
    let Some(entry) = found else {
        let name = &book.notebook.name;
        let message = message!(notebooks.no_such_entry, name);
        let fix = message!(notebooks.fix_no_such_entry);
        return Err(Error::new(Code::NotFound, message, fix).into());
    };
    Ok(entry)
}
