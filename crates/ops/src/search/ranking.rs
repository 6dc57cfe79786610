//! Scores a notebook's entries for a query.
//!
//! The index proposes candidates. The best of them are read, and rescored by their text and their
//! meaning. Then `ordering` puts each current value before those that it replaced.

use tomc_engine::notes::{Query, index_terms};
use tomc_store::{Entry, EntryFilter, NotebookHandle, Result, label_key};

use crate::search::hit::Hit;
use crate::search::index_matches::{FULL_DEPTH, IndexMatch, IndexMatches};
use crate::search::meaning::PieceCloseness;
use crate::search::ordering::{current_first, group_pages_and_predecessors, passes_filter};
use crate::search::standing::ValueChanges;

/// Only this many candidates are rescored. The number is the same whichever page of results is
/// asked for, so that pages neither overlap nor skip.
const MAX_RESCORED: usize = 40;
/// Only this much of an entry is searched for the query's exact wording, which bounds the time.
const MAX_SCANNED_BYTES: usize = 100_000;
/// Only a shorter entry is split into terms again, to find common ones that the index passed over.
const MAX_RESPLIT_BYTES: usize = 2000;
/// A share above this is the whole query, give or take rounding.
const WHOLE_QUERY_SHARE: f32 = 0.99;
/// A hit with less than this much of the best hit's share of the query is noise.
const MIN_SHARE_OF_BEST: f32 = 0.45;

/// An entry gains this part of its score for having the query word for word.
const EXACT_WORDING_BONUS: f32 = 0.25;
/// An entry gains this part of its score if the query is its key, file or title.
const NAMED_BONUS: f32 = 0.5;
/// Pinning and archiving only settle near ties.
const PINNED_BONUS: f32 = 0.05;
const ARCHIVED_PENALTY: f32 = 0.1;
/// A long entry has words by chance, so it loses this much for each step of its length.
const LENGTH_PENALTY: f32 = 0.06;
/// The steps of length are logarithmic in this unit, so that notes of ordinary length tie.
const LENGTH_UNIT_BYTES: f32 = 600.0;

/// Meaning the same as the query counts for this much, where having all its words counts for 1.
const MEANING_WORTH: f32 = 1.5;
/// An entry that is found by meaning alone needs this much of the nearest entry's closeness.
const MIN_SHARE_OF_CLOSEST: f32 = 0.3;
/// Only this many entries are added by meaning alone, since each has to be read.
const MAX_ADDED_BY_MEANING: usize = 20;

/// A candidate that has been read.
struct Rescored {
    entry: Entry<'static>,
    score: f32,
    /// The share of the query that the entry has, before any bonus or penalty.
    share: f32,
    has_exact_wording: bool,
}

/// Gives the hits, the best first, and what is known of changes to their values. `text` is the
/// query as typed, and `near` has the entries that are near it in meaning, the closest first.
pub(crate) fn rank(
    book: &NotebookHandle<'_>,
    text: &str,
    query: &Query,
    near: &[PieceCloseness],
    filter: &EntryFilter<'_>,
) -> Result<(Vec<Hit>, ValueChanges)> {
    let matches = IndexMatches::look_up(book, query, filter, FULL_DEPTH)?;
    let (candidates, unread) = matches
        .found
        .split_at(matches.found.len().min(MAX_RESCORED));

    let mut rescored = Vec::new();
    for candidate in candidates {
        if let Some(entry) = book.entry(candidate.position)? {
            rescored.extend(rescore(entry, candidate.part_bits, text, query, &matches));
        }
    }
    if query.is_one_name() {
        keep_only_whole_name(&mut rescored, query);
    }
    rescored.sort_by(|a, b| {
        b.score
            .total_cmp(&a.score)
            .then(b.entry.position.cmp(&a.entry.position))
    });
    let min_share = rescored
        .first()
        .map_or(0.0, |best| best.share * MIN_SHARE_OF_BEST);
    rescored.retain(|candidate| candidate.share >= min_share);
    let was_every_candidate_a_hit = rescored.len() == MAX_RESCORED;

    let (mut entries, mut scores): (Vec<_>, Vec<_>) = rescored
        .into_iter()
        .map(|candidate| (candidate.entry, candidate.score))
        .unzip();
    add_meaning(book, &mut entries, &mut scores, near, filter)?;

    let changes = ValueChanges::for_entries(book, &entries)?;
    let ordered = current_first(book, &entries, &scores, &changes, filter)?;
    let mut hits = group_pages_and_predecessors(book, &ordered)?;
    if was_every_candidate_a_hit {
        // The unread candidates follow in the order of the index, and never outscore a read one.
        let lowest_score = hits.last().map_or(0.0, |hit| hit.score);
        for &IndexMatch {
            position,
            part_bits,
        } in unread
        {
            let is_listed = ordered.iter().any(|hit| hit.position == position);
            if !is_listed
                && let Some(share) = query.share(&matches.part_worths, part_bits)
                && share >= min_share
                && (share > WHOLE_QUERY_SHARE || !query.is_one_name())
            {
                hits.push(Hit {
                    position,
                    score: share.min(lowest_score),
                });
            }
        }
    }
    Ok((hits, changes))
}

/// Scores a candidate by its text and labels. Gives nothing if it has too little of the query.
fn rescore(
    entry: Entry<'static>,
    mut part_bits: u32,
    text: &str,
    query: &Query,
    matches: &IndexMatches,
) -> Option<Rescored> {
    let start = &entry.text[..entry.text.floor_char_boundary(MAX_SCANNED_BYTES)];
    if matches.is_partial && start.len() < MAX_RESPLIT_BYTES {
        part_bits |= parts_in(start, query);
    }
    let has_exact_wording =
        names_of(&entry).any(|name| query.stands_in(name)) || query.stands_in(start);
    let is_named = names_of(&entry).any(|name| label_key(name) == label_key(text));
    let share = match query.share(&matches.part_worths, part_bits) {
        Some(share) => share,
        None if has_exact_wording => 1.0,
        None => return None,
    };

    let bonus = 1.0
        + EXACT_WORDING_BONUS * f32::from(has_exact_wording)
        + NAMED_BONUS * f32::from(is_named)
        + PINNED_BONUS * f32::from(entry.is_pinned);
    let length_steps = (1.0 + entry.text.len() as f32 / LENGTH_UNIT_BYTES)
        .ln()
        .floor();
    let length_penalty = 1.0 + LENGTH_PENALTY * length_steps;
    let archived_penalty = 1.0 + ARCHIVED_PENALTY * f32::from(entry.is_archived);
    Some(Rescored {
        entry,
        score: share * bonus / length_penalty / archived_penalty,
        share,
        has_exact_wording,
    })
}

/// A bit for each part of the query that `text` has.
fn parts_in(text: &str, query: &Query) -> u32 {
    let terms = index_terms([text]);
    let mut part_bits = 0;
    for (part_index, part) in query.parts.iter().enumerate() {
        if terms.contains(&part.term) {
            part_bits |= 1 << part_index;
        }
    }
    part_bits
}

/// The entry's key and file, and the names of its page.
fn names_of<'a>(entry: &'a Entry<'_>) -> impl Iterator<Item = &'a str> {
    let labels = &entry.labels;
    labels
        .key
        .iter()
        .chain(&labels.file)
        .chain(&labels.names)
        .map(String::as_str)
}

/// A query that is one name, such as `retry_count`, must be found as written. Only if no entry has
/// it so do the entries count that have all of its words.
fn keep_only_whole_name(rescored: &mut Vec<Rescored>, query: &Query) {
    if rescored.iter().any(|candidate| candidate.has_exact_wording) {
        rescored.retain(|candidate| candidate.has_exact_wording);
    } else {
        rescored.retain(|candidate| candidate.share > WHOLE_QUERY_SHARE && query.parts.len() > 1);
    }
}

/// Raises the scores of the entries that are also near in meaning, and adds the nearest of the
/// other entries. `entries` and `scores` run in step.
fn add_meaning(
    book: &NotebookHandle<'_>,
    entries: &mut Vec<Entry<'static>>,
    scores: &mut Vec<f32>,
    near: &[PieceCloseness],
    filter: &EntryFilter<'_>,
) -> Result<()> {
    let mut added = 0;
    // This is the closeness of the nearest entry that the filter lets through.
    let mut best_closeness = None;
    for &PieceCloseness {
        position,
        closeness,
        ..
    } in near.iter().take(FULL_DEPTH)
    {
        if let Some(index) = entries.iter().position(|entry| entry.position == position) {
            best_closeness.get_or_insert(closeness);
            scores[index] += MEANING_WORTH * closeness;
            continue;
        }
        if added >= MAX_ADDED_BY_MEANING || !passes_filter(book, position, filter)? {
            continue;
        }
        let best = *best_closeness.get_or_insert(closeness);
        if closeness >= best * MIN_SHARE_OF_CLOSEST {
            added += 1;
            if let Some(entry) = book.entry(position)? {
                entries.push(entry);
                scores.push(MEANING_WORTH * closeness);
            }
        }
    }
    Ok(())
}
