//! All that a round of comparing needs of its notebook, which it reads only once.

use std::collections::HashSet;
use std::ops::Range;

use tomc_store::{Address, Entry};

use super::known::Known;
use crate::{App, Result};

/// A shared notebook at one moment.
pub(super) struct NotebookContents {
    pub(super) entries: Vec<Entry<'static>>,
    pub(super) private: HashSet<usize>,
    pub(super) summaries: Vec<(Range<usize>, String)>,
    pub(super) known: Known,
    pub(super) due_deletions: usize,
    pub(super) revision: i64,
    pub(super) next_position: usize,
}

impl NotebookContents {
    pub(super) fn read(app: &App, address: &Address) -> Result<Self> {
        app.read_book(address, |book| {
            Ok(Self {
                entries: book.entries()?,
                private: book.private_positions()?,
                summaries: book.summaries()?,
                known: Known::load(book)?,
                due_deletions: book.due_deletions()?.len(),
                revision: book.notebook.revision,
                next_position: book.notebook.next_position,
            })
        })
    }
}
