//! What a search asks of an entry's text, and which part of a long text a result shows.

use tomc_engine::notes::{Pattern, Query};
use tomc_store::Entry;

/// A result shows only this much of its entry. `read_memory` gives the rest.
pub(super) const SHOWN_BYTES: usize = 600;
/// This much is shown before the match of a regex, so that the match has some context.
const BYTES_BEFORE_MATCH: usize = SHOWN_BYTES / 6;

/// What an entry's text must match.
pub(super) enum TextQuery<'a> {
    /// Any text does, so the entries are only listed.
    Any,
    Words {
        typed: &'a str,
        query: Query,
    },
    Regex(Pattern),
}

impl TextQuery<'_> {
    /// The byte from which a long entry is shown.
    pub(super) fn excerpt_start(&self, text: &str) -> usize {
        if text.len() <= SHOWN_BYTES {
            return 0;
        }
        match self {
            Self::Any => 0,
            Self::Words { query, .. } => query.best_place(text),
            Self::Regex(pattern) => {
                let match_start = pattern.place_in(text).unwrap_or_default();
                match_start.saturating_sub(BYTES_BEFORE_MATCH)
            }
        }
    }

    /// Tests an entry's text, key and file directly, for a query that the index cannot answer.
    pub(super) fn matches(&self, entry: &Entry<'_>) -> bool {
        let labels = &entry.labels;
        let mut texts = [
            Some(&*entry.text),
            labels.key.as_deref(),
            labels.file.as_deref(),
        ]
        .into_iter()
        .flatten();
        match self {
            Self::Any => true,
            Self::Words { query, .. } => texts.any(|text| query.stands_in(text)),
            Self::Regex(pattern) => texts.any(|text| pattern.place_in(text).is_some()),
        }
    }
}
