//! Finds the entries of `personal` that a project says otherwise about. The project wins.

use std::collections::HashMap;

use tomc_engine::notes::Standing;
use tomc_engine::sentences;
use tomc_store::{Address, Entry, EntryFilter, EntryState, NotebookHandle};

use crate::core::personal;
use crate::{App, Result};

/// For each of these personal entries that the project overrules, the position of the project's own.
pub(super) fn overruled(
    app: &App,
    project: &Address,
    positions: &[usize],
) -> Result<HashMap<usize, usize>> {
    if positions.is_empty() {
        return Ok(HashMap::new());
    }
    let subjects = app.read_book(&personal::address(), |book| {
        let mut subjects = Vec::new();
        for &position in positions {
            subjects.extend(
                book.entry(position)?
                    .map(|entry| (position, subjects_of(&entry))),
            );
        }
        Ok(subjects)
    })?;
    let found = app.read_book_if_any(project, |book| {
        let mut found = HashMap::new();
        for (position, subjects) in &subjects {
            for subject in subjects {
                found.extend(entry_about(book, subject)?.map(|own| (*position, own)));
            }
        }
        Ok(found)
    })?;
    Ok(found.unwrap_or_default())
}

/// An entry's key, and the key of the value that it gives. A note of several sentences says more
/// than its values, and is not overruled for one of them.
fn subjects_of(entry: &Entry<'_>) -> Vec<String> {
    let mut subjects = Vec::from_iter(entry.labels.key.clone());
    if entry.text.lines().flat_map(sentences).nth(1).is_none() {
        let values = Standing::of(&[entry.message()]).values;
        subjects.extend(values.into_iter().map(|value| value.key));
    }
    subjects
}

fn entry_about(book: &NotebookHandle<'_>, subject: &str) -> tomc_store::Result<Option<usize>> {
    let gives_value = EntryFilter {
        value_key: Some(subject),
        entry_state: EntryState::Current,
        ..EntryFilter::default()
    };
    let mut entries = book.newest(&gives_value, 1, usize::MAX)?;
    entries.extend(book.current_with_key(subject)?);
    entries.retain(|entry| !entry.is_archived);
    Ok(entries.last().map(|entry| entry.position))
}
