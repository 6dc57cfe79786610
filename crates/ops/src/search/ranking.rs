//! Scores a notebook's entries for a query.
//!
//! The index proposes candidates. The best of them are read, and rescored by their text and their
//! meaning. Then `ordering` puts each current value before those that it replaced, and
//! `following` puts the later entries on its subject before the best hit.

use tomc_engine::notes::{Query, index_terms};
use tomc_store::{Entry, EntryFilter, NotebookHandle, Result, label_key};

use crate::search::exact_matches::{named, word_for_word};
use crate::search::following::{Aim, Follower};
use crate::search::hit::Hit;
use crate::search::index_matches::{FULL_DEPTH, IndexMatch, IndexMatches};
use crate::search::meaning::{PieceCloseness, QueryMeaning};
use crate::search::ordering::{current_first, group_pages_and_predecessors, passes_filter};
use crate::search::standing::ValueChanges;
use crate::search::threads::NotebookThreads;

/// Only this many candidates are rescored. The number is the same whichever page of results is
/// asked for, so that pages neither overlap nor skip.
const MAX_RESCORED: usize = 40;
/// Only the threads of this many hits are followed for a label before the hits are ordered.
const MAX_LABELLED: usize = 3;
/// Only this much of an entry is searched for a phrase, which bounds the time. A name is looked for
/// in all of it.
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
    /// It has too little of the query to be an answer by itself.
    is_faint: bool,
}

impl Rescored {
    fn hit(&self) -> Hit {
        Hit {
            position: self.entry.position,
            score: self.score,
        }
    }
}

/// Gives the hits, the best first, and what is known of changes to their values. `text` is the
/// query as typed. Hits beyond the first `wanted` may be left out.
pub(crate) fn rank(
    book: &NotebookHandle<'_>,
    text: &str,
    query: &Query,
    meaning: &QueryMeaning,
    filter: &EntryFilter<'_>,
    wanted: usize,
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
    if let Some(next) = unread.first() {
        let is_answered = rescored.iter().any(|candidate| candidate.has_exact_wording);
        let all_bits = (1 << query.parts.len()) - 1;
        let mut exact = named(book, text, filter)?;
        // Reading on is slow, so it is done only if no entry in hand is as good, or for a name.
        if next.part_bits == all_bits
            && query.parts.len() > 1
            && (query.is_one_name() || !is_answered)
        {
            exact.extend(word_for_word(book, query, filter)?);
        }
        for entry in exact {
            let mut known = rescored.iter().map(|known| known.entry.position);
            if known.all(|position| position != entry.position) {
                rescored.extend(rescore(entry, all_bits, text, query, &matches));
            }
        }
    }
    let by_words: Vec<Hit> = rescored.iter().map(Rescored::hit).collect();
    let min_share = sort_and_drop_noise(&mut rescored, query);
    let was_every_candidate_a_hit = rescored.len() >= MAX_RESCORED;

    let (mut entries, mut scores): (Vec<_>, Vec<_>) = rescored
        .into_iter()
        .map(|candidate| (candidate.entry, candidate.score))
        .unzip();
    let is_name = query.is_one_name() || entries.iter().any(|entry| is_named(entry, text));
    add_meaning(book, &mut entries, &mut scores, &meaning.near, filter)?;
    if meaning.model.is_some() {
        // An entry means all that its own name does, so no paraphrase may pass it.
        for (entry, score) in entries.iter().zip(&mut scores) {
            *score += MEANING_WORTH * f32::from(is_named(entry, text));
        }
    }

    let mut threads = NotebookThreads::with_model(book, meaning.model);
    let mut changes = ValueChanges::following(book, &entries, usize::MAX)?;
    for entry in entries.iter().take(MAX_LABELLED) {
        changes.follow_thread(&mut threads, entry)?;
    }
    let mut ordered = current_first(book, query, &entries, &scores, &changes, filter)?;
    let aim = if is_name { Aim::Name } else { Aim::Subject };
    let mut follower = Follower {
        book,
        threads: &mut threads,
        filter,
        by_words: &by_words,
    };
    follower.put_later_first(&mut ordered, aim)?;
    let mut hits = group_pages_and_predecessors(book, &ordered, entries)?;
    if was_every_candidate_a_hit {
        // The unread candidates follow in the order of the index, and never outscore a read one.
        let lowest_score = hits.last().map_or(0.0, |hit| hit.score);
        for &IndexMatch {
            position,
            part_bits,
        } in unread
        {
            if hits.len() >= wanted {
                break;
            }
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

/// Puts the best candidates first, and drops those that are far behind. Gives the least share of
/// the query that a hit needs.
fn sort_and_drop_noise(rescored: &mut Vec<Rescored>, query: &Query) -> f32 {
    if query.is_one_name() {
        keep_only_whole_name(rescored, query);
    }
    // A faint candidate is worth a look only beside a clear one that is not much better.
    if rescored.iter().all(|candidate| candidate.is_faint) {
        rescored.clear();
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
    min_share
}

/// Scores a candidate by its text and labels. Gives nothing if it has none of the query.
fn rescore(
    entry: Entry<'static>,
    mut part_bits: u32,
    text: &str,
    query: &Query,
    matches: &IndexMatches,
) -> Option<Rescored> {
    let start = if query.is_one_name() {
        &*entry.text
    } else {
        &entry.text[..entry.text.floor_char_boundary(MAX_SCANNED_BYTES)]
    };
    if matches.is_partial && start.len() < MAX_RESPLIT_BYTES {
        part_bits |= parts_in(start, query);
    }
    let has_exact_wording =
        entry.labels.all_names().any(|name| query.stands_in(name)) || query.stands_in(start);
    let clear_share = query.share(&matches.part_worths, part_bits);
    let share = match clear_share {
        Some(share) => share,
        None if has_exact_wording => 1.0,
        None => query.share_however_small(&matches.part_worths, part_bits)?,
    };

    let bonus = 1.0
        + EXACT_WORDING_BONUS * f32::from(has_exact_wording)
        + NAMED_BONUS * f32::from(is_named(&entry, text))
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
        is_faint: clear_share.is_none() && !has_exact_wording,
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

/// Whether the query is the entry's key or file, or a name of its page.
fn is_named(entry: &Entry<'_>, text: &str) -> bool {
    let mut names = entry.labels.all_names();
    names.any(|name| label_key(name) == label_key(text))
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
