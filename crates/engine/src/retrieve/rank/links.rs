//! Reaches passages that share no word with the task, through the words of those that do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matches::{Matches, TermSet, score_passages};
use super::scores::{Scored, Scores, best};
use crate::retrieve::TermId;
use crate::retrieve::analysis::Analysis;
use crate::retrieve::task::{Task, Term};

/// Feedback searches again for this many words, taken from this many of the best hits.
const FEEDBACK_TERMS: usize = 24;
const FEEDBACK_PASSAGES: usize = 10;
/// A hit counts as this many terms longer than it is, so that a very short one does not dominate.
const FEEDBACK_PADDING_TERMS: f32 = 4.0;
/// A chain of names is followed for this many steps.
pub(super) const HOPS: usize = 3;
/// Only this many chains go on at each step, and each by this many terms of a name.
const PASSAGES_PER_HOP: usize = 6;
const NAME_TERMS: usize = 4;
/// A term in more passages than this leads nowhere in particular.
const MAX_NAME_POSTINGS: usize = 3000;
/// A word stands in for a name only if it has this much of the rarity of the passage's rarest.
const MIN_STAND_IN_RARITY: f32 = 0.75;

/// Scores every passage by the words that the best `hits` have beside the task's own.
pub(super) fn feedback(analysis: &Analysis, task: &Task<'_>, hits: &[Scored]) -> Scores {
    let hits = &hits[..hits.len().min(FEEDBACK_PASSAGES)];
    let mut scores = score_passages(analysis, &feedback_terms(analysis, task, hits));

    // The hits would match their own words best, and set the scale for everything else.
    let mut best_of_others: f32 = 0.0;
    for (passage, &score) in scores.iter().enumerate() {
        if hits.iter().all(|hit| hit.index != passage) {
            best_of_others = best_of_others.max(score);
        }
    }
    for score in &mut scores {
        *score = score.min(best_of_others);
    }
    Scores::relative_to_best(scores)
}

/// The rare words of the hits, each weighted by how well the hits that hold it match.
fn feedback_terms(analysis: &Analysis, task: &Task<'_>, hits: &[Scored]) -> Vec<Term> {
    let mut weights: FxHashMap<TermId, f32> = FxHashMap::default();
    for hit in hits {
        let terms = other_terms(analysis, task, hit.index);
        let share = hit.score * hit.score / (terms.len() as f32 + FEEDBACK_PADDING_TERMS).sqrt();
        for term in terms {
            *weights.entry(term).or_default() += share * analysis.traits.rarity(term);
        }
    }
    let weighted = weights
        .into_iter()
        .map(|(term, weight)| Scored::new(term as usize, weight));
    best(weighted, FEEDBACK_TERMS)
        .into_iter()
        .map(|term| Term {
            id: term.index as TermId,
            variants: Vec::new(),
            weight: term.score,
        })
        .collect()
}

/// A passage's terms that the task lacks and some other passage has, each once.
pub(super) fn other_terms(analysis: &Analysis, task: &Task<'_>, passage: usize) -> Vec<TermId> {
    let mut terms = analysis.index.terms_of(passage).to_vec();
    terms.sort_unstable();
    terms.dedup();
    terms.retain(|&term| {
        analysis.index.postings(term).len() > 1 && task.terms.iter().all(|asked| asked.id != term)
    });
    terms
}

/// The strength of the best chain to each passage that one hop reaches.
pub(super) type Strengths = FxHashMap<usize, f32>;

/// The end of a chain of passages that starts at a hit.
struct Chain {
    passage: usize,
    strength: f32,
    /// The task's terms that the passages of the chain hold.
    covered: TermSet,
    /// The names that the chain has followed, and may not follow again.
    used_names: Vec<TermId>,
}

/// The strongest way in which one hop reaches a passage.
#[derive(Default)]
struct Link {
    strength: f32,
    /// The place of the chain that it continues.
    chain: usize,
}

/// Follows names from hit to hit: "the author of X" leads to a name, and the name to "is married
/// to". Gives what the first hop reaches, then the second, and so on.
pub(super) fn hops(
    analysis: &Analysis,
    task: &Task<'_>,
    matches: &Matches<'_>,
    hits: &[Scored],
) -> [Strengths; HOPS] {
    let top = hits.first().map_or(1.0, |hit| hit.score);
    let start = |hit: &Scored| Chain {
        passage: hit.index,
        strength: (hit.score / top).powi(3),
        covered: matches.passage_terms[hit.index],
        used_names: Vec::new(),
    };
    let mut chains: Vec<Chain> = hits.iter().take(PASSAGES_PER_HOP).map(start).collect();
    let mut visited = FxHashSet::default();
    let mut hops: [Strengths; HOPS] = Default::default();
    for strengths in &mut hops {
        visited.extend(chains.iter().map(|chain| chain.passage));
        let names: Vec<Vec<TermId>> = chains
            .iter()
            .map(|chain| new_names(analysis, task, chain))
            .collect();
        let links = follow_names(analysis, matches, &chains, &names);
        strengths.extend(
            links
                .iter()
                .map(|(&passage, link)| (passage, link.strength)),
        );

        let unvisited = links
            .iter()
            .filter(|(passage, _)| !visited.contains(*passage))
            .map(|(&passage, link)| Scored::new(passage, link.strength));
        let mut longer_chains = Vec::new();
        for reached in best(unvisited, PASSAGES_PER_HOP) {
            let from = links[&reached.index].chain;
            longer_chains.push(Chain {
                passage: reached.index,
                strength: reached.score.sqrt(),
                covered: chains[from].covered | matches.passage_terms[reached.index],
                used_names: [chains[from].used_names.as_slice(), &names[from]].concat(),
            });
        }
        chains = longer_chains;
    }
    hops
}

/// The passages that hold the names of each chain. A link is strong if the passage has the whole
/// name, and if it holds terms of the task that the chain still lacks.
fn follow_names(
    analysis: &Analysis,
    matches: &Matches<'_>,
    chains: &[Chain],
    names: &[Vec<TermId>],
) -> FxHashMap<usize, Link> {
    let mut links: FxHashMap<usize, Link> = FxHashMap::default();
    for (place, chain) in chains.iter().enumerate() {
        let lacking = matches.coverage(!chain.covered);
        for (passage, share_of_name) in holders(analysis, &names[place]) {
            if passage == chain.passage {
                continue;
            }
            let new_terms = matches.passage_terms[passage] & !chain.covered;
            let supplied = matches.coverage(new_terms) / lacking.max(1e-6);
            let strength = chain.strength
                * share_of_name.powi(3)
                * (0.35 + 0.65 * supplied.sqrt())
                * (0.2 + 0.8 * lacking).sqrt();
            let known = links.entry(passage).or_default();
            if strength > known.strength {
                *known = Link {
                    strength,
                    chain: place,
                };
            }
        }
    }
    links
}

/// The rarest of the names that the end of a chain adds. Where writing marks no names, as in
/// Chinese, its rarest words stand in for them.
fn new_names(analysis: &Analysis, task: &Task<'_>, chain: &Chain) -> Vec<TermId> {
    let index = &analysis.index;
    let mut terms = other_terms(analysis, task, chain.passage);
    terms.retain(|&term| {
        !chain.used_names.contains(&term) && index.postings(term).len() <= MAX_NAME_POSTINGS
    });
    let has_names = terms.iter().any(|&term| index.is_name(term));
    if has_names {
        terms.retain(|&term| index.is_name(term));
    }
    let rarities = terms
        .into_iter()
        .map(|term| Scored::new(term as usize, analysis.traits.rarity(term)));
    let mut rarest = best(rarities, NAME_TERMS);
    if !has_names && let Some(first) = rarest.first() {
        let least = first.score * MIN_STAND_IN_RARITY;
        rarest.retain(|term| term.score >= least);
    }
    rarest.iter().map(|term| term.index as TermId).collect()
}

/// The passages that hold some of `names`, each with the share of their rarity that it holds.
fn holders(analysis: &Analysis, names: &[TermId]) -> FxHashMap<usize, f32> {
    let total: f32 = names.iter().map(|&name| analysis.traits.rarity(name)).sum();
    let mut shares = FxHashMap::default();
    for &name in names {
        let share = analysis.traits.rarity(name) / total;
        for posting in analysis.index.postings(name) {
            *shares.entry(posting.passage as usize).or_default() += share;
        }
    }
    shares
}
