//! Asks the word index which entries have which parts of a query, without reading their text.

use std::cmp::Reverse;

use tomc_engine::notes::Query;
use tomc_store::{EntryFilter, NotebookHandle, Result};

/// A search looks at only this many of the newest entries that have each term. A term that is in
/// more entries is common, and says little by itself.
pub(crate) const FULL_DEPTH: usize = 1500;
/// A shallower look joins only this many common terms, since a join walks each term's whole list.
const MAX_TERMS_IN_SHALLOW_JOIN: usize = 3;
/// A term may be a word that is still being typed, if the query has at most this many parts.
const MAX_PARTS_WHILE_TYPING: usize = 3;
/// A shorter prefix would match too many words.
const MIN_PREFIX_BYTES: usize = 3;
/// When a note is itself the query, only this much of its start is used.
pub(crate) const NOTE_AS_QUERY_BYTES: usize = 400;

/// An entry that has some parts of the query.
#[derive(Debug, Clone, Copy)]
pub(crate) struct IndexMatch {
    pub(crate) position: usize,
    /// Bit `n` is set if the entry has part `n` of the query.
    pub(crate) part_bits: u32,
}

impl IndexMatch {
    fn each(positions: Vec<usize>, part_bits: u32) -> impl Iterator<Item = Self> {
        let positions = positions.into_iter();
        positions.map(move |position| Self {
            position,
            part_bits,
        })
    }
}

/// What the index alone says about a query.
pub(crate) struct IndexMatches {
    /// What each part of the query is worth. A rarer part is worth more.
    pub(super) part_worths: Vec<f32>,
    /// The matching entries, the best first.
    pub(crate) found: Vec<IndexMatch>,
    /// Some term was too common to follow to its end, so an entry may have more parts than noted.
    pub(super) is_partial: bool,
}

impl IndexMatches {
    /// Looks up each part of the query, as far as the newest `depth` entries that have it.
    pub(crate) fn look_up(
        book: &NotebookHandle<'_>,
        query: &Query,
        filter: &EntryFilter<'_>,
        depth: usize,
    ) -> Result<Self> {
        let mut matches = Vec::new();
        let mut part_worths = Vec::new();
        let mut common_parts = Vec::new();
        for (part_index, part) in query.parts.iter().enumerate() {
            let mut wanted = EntryFilter {
                terms: vec![&part.term],
                ..filter.clone()
            };
            let mut positions = book.positions(&wanted, depth)?;
            if positions.is_empty() && depth == FULL_DEPTH && may_be_half_typed(&part.term, query) {
                wanted.is_prefix = true;
                positions = book.positions(&wanted, depth)?;
            }
            let frequency = entries_with_term(book, &positions, depth);
            part_worths.push(part.worth(frequency, book.notebook.entries));
            if positions.len() >= depth && !wanted.is_prefix {
                common_parts.push(part_index);
            }
            matches.extend(IndexMatch::each(positions, 1 << part_index));
        }

        // An entry that is too old to be found by any one common term may have them all together.
        if !common_parts.is_empty() && query.parts.len() > 1 {
            if depth < FULL_DEPTH {
                common_parts.sort_by(|&a, &b| part_worths[b].total_cmp(&part_worths[a]));
                common_parts.truncate(MAX_TERMS_IN_SHALLOW_JOIN);
            }
            let mut together = EntryFilter {
                terms: Vec::new(),
                ..filter.clone()
            };
            let mut common_bits = 0;
            for &part_index in &common_parts {
                together.terms.push(&query.parts[part_index].term);
                common_bits |= 1 << part_index;
            }
            let positions = book.positions(&together, depth * 2)?;
            matches.extend(IndexMatch::each(positions, common_bits));
        }

        Ok(Self {
            found: best_first(matches, &part_worths),
            part_worths,
            is_partial: !common_parts.is_empty(),
        })
    }
}

fn may_be_half_typed(term: &str, query: &Query) -> bool {
    term.len() >= MIN_PREFIX_BYTES && term.is_ascii() && query.parts.len() <= MAX_PARTS_WHILE_TYPING
}

/// How many entries have a term, given the newest that do. If the look stopped at `depth`, the
/// older entries are assumed to have it as often as the newer ones.
fn entries_with_term(book: &NotebookHandle<'_>, newest_positions: &[usize], depth: usize) -> usize {
    let Some(&oldest_seen) = newest_positions.get(depth - 1) else {
        return newest_positions.len();
    };
    let all_entries = book.notebook.entries;
    let entries_seen = (book.notebook.next_position - oldest_seen).min(all_entries);
    depth * all_entries / entries_seen
}

/// Joins the matches of each entry, and orders the entries by the worth of the parts that they
/// have, and then the newest first.
fn best_first(mut matches: Vec<IndexMatch>, part_worths: &[f32]) -> Vec<IndexMatch> {
    // Each term's matches are in order already, which the stable sort makes use of.
    matches.sort_by_key(|matched| Reverse(matched.position));
    let mut with_worths = Vec::new();
    for of_entry in matches.chunk_by(|a, b| a.position == b.position) {
        let mut joined = of_entry[0];
        for matched in of_entry {
            joined.part_bits |= matched.part_bits;
        }
        let worth: f32 = (0..part_worths.len())
            .filter(|part_index| joined.part_bits & (1 << part_index) != 0)
            .map(|part_index| part_worths[part_index])
            .sum();
        with_worths.push((worth, joined));
    }
    with_worths.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    with_worths.into_iter().map(|(_, joined)| joined).collect()
}
