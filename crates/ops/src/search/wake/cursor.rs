//! The place at which a page of a wake starts, and the text by which a caller names it.

use std::fmt;

use tomc_messages::message;

use crate::{Error, Result};

/// No model reads more than this, and a larger budget would only cost time.
pub(super) const MAX_BUDGET_TOKENS: usize = 1_000_000;

/// Where a page starts. It also fixes how the notebook is cut into blocks, so that entries written
/// between two pages move nothing.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cursor {
    /// The position that the notebook had reached when the first page was read.
    pub(super) end: usize,
    /// The lines of the whole log, over all its pages.
    pub(super) lines: usize,
    /// The position of the page's first entry.
    pub(super) position: usize,
    /// The most of one entry that is shown.
    pub(super) entry_bytes: usize,
}

impl Cursor {
    pub(super) fn parse(page: &str) -> Result<Self> {
        let numbers: Option<Vec<usize>> = page
            .trim()
            .split('.')
            .map(|number| number.parse().ok())
            .collect();
        if let Some(&[end, lines, position, entry_bytes]) = numbers.as_deref()
            && (1..=MAX_BUDGET_TOKENS).contains(&lines)
            && end < tomc_store::MAX_POSITION
        {
            return Ok(Self {
                end,
                lines,
                position,
                entry_bytes,
            });
        }
        Err(Error::invalid(
            message!(search.bad_page),
            message!(search.fix_bad_page),
        ))
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}.{}.{}.{}",
            self.end, self.lines, self.position, self.entry_bytes
        )
    }
}
