//! Orders a notebook's entries for a query: first by the index alone, then the best by their text and meaning, and last
//! so that a current value stands before those that it replaced.

use std::collections::HashMap;

use tomc_engine::notes::{Query, index_terms};
use tomc_store::{Book, Entry, Result, Wanted, label_key};

use crate::search::meaning::Near;
use crate::search::standing::Verdicts;

/// How many of the newest entries are looked at for each word. A commoner word says little by itself.
pub(crate) const DEPTH: usize = 1500;
/// A shallower look joins only so many of the common words, the rarest, since a join walks the whole of each one's list.
const GLANCED_TOGETHER: usize = 3;
/// So many are read, whichever page is asked for, so that pages neither overlap nor skip.
const READ: usize = 40;
/// A hit that is this much weaker than the best is noise.
const MIN_SHARE_OF_BEST: f32 = 0.45;
const MIN_SHARE_OF_CLOSEST: f32 = 0.3;
/// Meaning the same as the query counts for this much, where having all its words counts for 1.
const MEANING_WORTH: f32 = 1.5;
const MAX_BY_MEANING: usize = 20;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub(crate) position: usize,
    /// About the share of the query that it has.
    pub(crate) score: f32,
}

/// What the index alone says.
pub(crate) struct Matches {
    worths: Vec<f32>,
    /// Each entry's position and a bit for each part that it has, the best first.
    pub(crate) found: Vec<(usize, u32)>,
    /// Some word was too common to be followed to its end.
    is_partial: bool,
}

impl Matches {
    pub(crate) fn of(
        book: &Book<'_>,
        query: &Query,
        filter: &Wanted<'_>,
        depth: usize,
    ) -> Result<Self> {
        let (mut masks, mut worths) = (HashMap::<usize, u32>::new(), Vec::new());
        let mut common = Vec::new();
        for (bit, part) in query.parts.iter().enumerate() {
            let mut wanted = Wanted {
                terms: vec![&part.term],
                ..filter.clone()
            };
            let mut found = book.positions(&wanted, depth)?;
            // It may be a word that is still being typed.
            if found.is_empty()
                && part.term.len() > 2
                && part.term.is_ascii()
                && query.parts.len() <= 3
                && depth == DEPTH
            {
                wanted.is_prefix = true;
                found = book.positions(&wanted, depth)?;
            }
            let Some(&oldest) = found.get(depth - 1) else {
                worths.push(part.worth(found.len(), book.notebook.entries));
                found
                    .into_iter()
                    .for_each(|position| *masks.entry(position).or_default() |= 1 << bit);
                continue;
            };
            let all = book.notebook.entries;
            worths.push(part.worth(
                depth * all / (book.notebook.next_position - oldest).min(all),
                all,
            ));
            found
                .into_iter()
                .for_each(|position| *masks.entry(position).or_default() |= 1 << bit);
            common.extend((!wanted.is_prefix).then_some(bit));
        }
        // An older entry may have all the common words together.
        if !common.is_empty() && query.parts.len() > 1 {
            if depth < DEPTH {
                common.sort_by(|&a, &b| worths[b].total_cmp(&worths[a]));
                common.truncate(GLANCED_TOGETHER);
            }
            let terms = common
                .iter()
                .map(|&bit| query.parts[bit].term.as_str())
                .collect();
            let bits: u32 = common.iter().map(|bit| 1 << bit).sum();
            let found = book.positions(
                &Wanted {
                    terms,
                    ..filter.clone()
                },
                depth * 2,
            )?;
            found
                .into_iter()
                .for_each(|position| *masks.entry(position).or_default() |= bits);
        }
        let worth = |mask: u32| {
            (0..worths.len())
                .filter(|bit| mask >> bit & 1 == 1)
                .map(|bit| worths[bit])
                .sum::<f32>()
        };
        let mut found: Vec<(usize, u32)> = masks.into_iter().collect();
        found.sort_by_cached_key(|&(position, mask)| {
            std::cmp::Reverse((worth(mask).to_bits(), position))
        });
        Ok(Self {
            worths,
            found,
            is_partial: !common.is_empty(),
        })
    }
}

pub(crate) fn rank(
    book: &Book<'_>,
    text: &str,
    query: &Query,
    near: &[Near],
    filter: &Wanted<'_>,
) -> Result<(Vec<Hit>, Verdicts)> {
    let Matches {
        worths,
        mut found,
        is_partial,
    } = Matches::of(book, query, filter, DEPTH)?;
    let unread = found.split_off(found.len().min(READ));
    let (mut read, mut holds_literal) = (Vec::new(), false);
    for (position, mut mask) in found {
        let Some(entry) = book.entry(position)? else {
            continue;
        };
        let start = &entry.text[..entry.text.floor_char_boundary(100_000)];
        if is_partial && start.len() < 2000 {
            let terms = index_terms([start]);
            mask |= query
                .parts
                .iter()
                .enumerate()
                .map(|(bit, part)| u32::from(terms.contains(&part.term)) << bit)
                .sum::<u32>();
        }
        let names = || {
            [&entry.labels.key, &entry.labels.file]
                .into_iter()
                .flatten()
                .chain(&entry.labels.names)
        };
        let is_literal = names()
            .map(String::as_str)
            .chain([start])
            .any(|held| query.stands_in(held));
        let is_named = names().any(|name| label_key(name) == label_key(text));
        if let Some(share) = query.share(&worths, mask).or(is_literal.then_some(1.0)) {
            let bonus = 1.0
                + 0.25 * f32::from(is_literal)
                + 0.5 * f32::from(is_named)
                + 0.05 * f32::from(entry.is_pinned);
            let score = share * bonus
                / (1.0 + 0.06 * (1.0 + entry.text.len() as f32 / 600.0).ln().floor())
                / (1.0 + 0.1 * f32::from(entry.is_archived));
            holds_literal |= is_literal;
            read.push((entry, score, is_literal, share));
        }
    }
    if query.is_one_name() {
        read.retain(|&(_, _, is_literal, share)| {
            is_literal || (!holds_literal && share > 0.99 && query.parts.len() > 1)
        });
    }
    read.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.position.cmp(&a.0.position)));
    let floor = read.first().map_or(0.0, |best| best.3 * MIN_SHARE_OF_BEST);
    let has_more = read.len() == READ && read.iter().all(|hit| hit.3 >= floor);
    let by_words = read
        .into_iter()
        .filter(|hit| hit.3 >= floor)
        .map(|(entry, score, ..)| (entry, score))
        .collect();
    let (entries, scores): (Vec<_>, Vec<_>) = with_meaning(book, by_words, near, filter)?
        .into_iter()
        .unzip();

    let verdicts = Verdicts::on(book, &entries)?;
    let scored = current_first(book, &entries, &scores, &verdicts, filter)?;
    let known: Vec<usize> = scored.iter().map(|hit| hit.position).collect();
    let mut hits = arranged(book, scored)?;
    let lowest = hits.last().map_or(0.0, |hit| hit.score);
    hits.extend(
        unread
            .into_iter()
            .take_while(|_| has_more)
            .filter(|(position, _)| !known.contains(position))
            .filter_map(|(position, mask)| {
                let share = query
                    .share(&worths, mask)
                    .filter(|&share| share >= floor && (share > 0.99 || !query.is_one_name()))?;
                Some(Hit {
                    position,
                    score: share.min(lowest),
                })
            }),
    );
    Ok((hits, verdicts))
}

/// Raises the hits that are also near in meaning, and adds the nearest of the other entries. `near` has the closest first.
fn with_meaning(
    book: &Book<'_>,
    mut hits: Vec<(Entry<'static>, f32)>,
    near: &[Near],
    filter: &Wanted<'_>,
) -> Result<Vec<(Entry<'static>, f32)>> {
    let (mut added, mut best) = (0, None);
    for &Near {
        position,
        closeness,
        ..
    } in near.iter().take(DEPTH)
    {
        if let Some((_, score)) = hits
            .iter_mut()
            .find(|(entry, _)| entry.position == position)
        {
            best.get_or_insert(closeness);
            *score += MEANING_WORTH * closeness;
        } else if added < MAX_BY_MEANING
            && is_wanted(book, position, filter)?
            && closeness >= *best.get_or_insert(closeness) * MIN_SHARE_OF_CLOSEST
        {
            hits.extend(
                book.entry(position)?
                    .map(|entry| (entry, MEANING_WORTH * closeness)),
            );
            added += 1;
        }
    }
    Ok(hits)
}

fn is_wanted(book: &Book<'_>, position: usize, filter: &Wanted<'_>) -> Result<bool> {
    Ok(!book
        .positions(
            &Wanted {
                positions: Some(position..position + 1),
                ..filter.clone()
            },
            1,
        )?
        .is_empty())
}

/// A page stands once, by its best section, and straight after a hit comes the one that it superseded.
fn arranged(book: &Book<'_>, hits: Vec<Hit>) -> Result<Vec<Hit>> {
    let whole_of = |entry: &Entry<'_>| entry.labels.page().map(str::to_owned).ok_or(entry.position);
    let mut placed: Vec<(Hit, std::result::Result<String, usize>, bool)> = Vec::new();
    for hit in hits {
        let Some(entry) = book
            .entry(hit.position)?
            .filter(|entry| placed.iter().all(|(_, whole, _)| *whole != whole_of(entry)))
        else {
            continue;
        };
        let successor = entry
            .superseded_by
            .map(|by| book.entry(by))
            .transpose()?
            .flatten()
            .map(|by| whole_of(&by));
        match placed
            .iter()
            .position(|(_, whole, takes_one)| *takes_one && Some(whole) == successor.as_ref())
        {
            Some(at) => {
                placed[at].2 = false;
                placed.insert(
                    at + 1,
                    (
                        Hit {
                            score: placed[at].0.score,
                            ..hit
                        },
                        whole_of(&entry),
                        false,
                    ),
                );
            }
            None => placed.push((hit, whole_of(&entry), entry.superseded_by.is_none())),
        }
    }
    Ok(placed.into_iter().map(|(hit, ..)| hit).collect())
}

/// What replaced a hit takes its place, even if it has none of the query's words, and the hit moves down.
fn current_first(
    book: &Book<'_>,
    entries: &[Entry<'static>],
    scores: &[f32],
    verdicts: &Verdicts,
    filter: &Wanted<'_>,
) -> Result<Vec<Hit>> {
    let mut best = HashMap::<usize, f32>::new();
    let mut raise = |position: usize, score: f32| {
        _ = best
            .entry(position)
            .and_modify(|known| *known = known.max(score))
            .or_insert(score)
    };
    for (entry, &score) in entries.iter().zip(scores) {
        let current = match entry.superseded_by {
            Some(_) => book
                .history(entry)?
                .pop()
                .filter(|last| last.superseded_by.is_none())
                .map(|last| last.position),
            None => Some(entry.position),
        };
        let overtaken = current
            .and_then(|current| verdicts.later.get(&current))
            .filter(|later| later.is_sure || later.key.is_none());
        let current = overtaken.map(|later| later.position).or(current);
        let is_old = current != Some(entry.position);
        let is_value = entry.labels.key.is_some()
            || verdicts
                .values
                .iter()
                .any(|value| value.note == entry.position && value.is_notable);
        raise(
            entry.position,
            score
                * if is_old {
                    0.8
                } else if is_value {
                    1.15
                } else {
                    1.0
                },
        );
        if let Some(current) = current.filter(|_| is_old)
            && is_wanted(book, current, filter)?
        {
            raise(current, score * 1.15);
        }
    }
    let mut hits: Vec<Hit> = best
        .into_iter()
        .map(|(position, score)| Hit { position, score })
        .collect();
    hits.sort_by(|a, b| {
        b.score
            .total_cmp(&a.score)
            .then(b.position.cmp(&a.position))
    });
    Ok(hits)
}

/// An entry, and after it the few earlier ones that it is most likely to have changed.
pub(crate) fn with_related(
    book: &Book<'_>,
    entry: &Entry<'static>,
) -> tomc_store::Result<Vec<Entry<'static>>> {
    /// Only the start of the entry is searched for, and only this deep.
    const QUERY_BYTES: usize = 400;
    const QUERY_DEPTH: usize = 40;
    const MAX_MATCHES: usize = 5;
    /// A longer entry is a document, and not a statement that a note replaces.
    const MAX_RELATED_BYTES: usize = 4000;

    let start = &entry.text[..entry.text.floor_char_boundary(QUERY_BYTES)];
    let matches = Matches::of(book, &Query::new(start), &Wanted::default(), QUERY_DEPTH)?;
    let matched = matches.found.into_iter().map(|(position, _)| position);
    let earlier = matched
        .filter(|&position| position + 1 < entry.position)
        .take(MAX_MATCHES);
    let mut entries = vec![entry.clone()];
    for position in earlier.chain(entry.position.checked_sub(1)) {
        entries.extend(
            book.entry(position)?
                .filter(|other| other.text.len() < MAX_RELATED_BYTES),
        );
    }
    Ok(entries)
}
