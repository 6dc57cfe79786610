//! Finds the entries that have a query as their name or word for word, however many newer entries
//! have the same words.

use std::ops::ControlFlow;

use tomc_engine::notes::Query;
use tomc_store::{Entry, EntryFilter, NotebookHandle, Result};

/// A page has its name on each of its sections, and a few of them are enough.
const MAX_NAMED: usize = 8;
/// The reading stops once this many entries have the query word for word.
const MAX_WORD_FOR_WORD: usize = 40;

/// The entries whose key, file, title or alias is `name`.
pub(super) fn named(
    book: &NotebookHandle<'_>,
    name: &str,
    filter: &EntryFilter<'_>,
) -> Result<Vec<Entry<'static>>> {
    let wanted = EntryFilter {
        name: Some(name),
        ..filter.clone()
    };
    book.newest(&wanted, MAX_NAMED, usize::MAX)
}

/// The newest entries whose text has the query as it was typed. The index does not know the order
/// of words, so this reads each entry that has them all.
pub(super) fn word_for_word(
    book: &NotebookHandle<'_>,
    query: &Query,
    filter: &EntryFilter<'_>,
) -> Result<Vec<Entry<'static>>> {
    let wanted = EntryFilter {
        terms: query.parts.iter().map(|part| &*part.term).collect(),
        ..filter.clone()
    };
    let mut found = Vec::new();
    book.scan(&wanted, |entry| {
        if query.stands_in(&entry.text) {
            found.push(entry);
        }
        if found.len() < MAX_WORD_FOR_WORD {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    Ok(found)
}
