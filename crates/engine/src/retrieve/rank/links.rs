//! Reaches passages that share no word with the task, through the words of those that do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matches::{Matches, Scores, TermSet, score_passages};
use crate::Analysis;
use crate::retrieve::index::TermId;
use crate::retrieve::task::{Task, Term};

const FEEDBACK_PASSAGES: usize = 10;
const FEEDBACK_TERMS: usize = 24;
const HOPS: usize = 3;
const PASSAGES_PER_HOP: usize = 6;
const NAME_TERMS: usize = 4;
/// A term in more passages than this leads nowhere in particular.
const MAX_NAME_POSTINGS: usize = 3000;

/// The `count` highest of `scores` that are above zero, best first; of equals, the latest.
pub(super) fn best(scores: impl Iterator<Item = (usize, f32)>, count: usize) -> Vec<(usize, f32)> {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0));
    let mut scores: Vec<(usize, f32)> = scores.filter(|&(_, score)| score > 0.0).collect();
    if scores.len() > count {
        scores.select_nth_unstable_by(count, order);
        scores.truncate(count);
    }
    scores.sort_unstable_by(order);
    scores
}

/// Scores every passage by the words that the best `hits` have beside the task's own.
pub(super) fn feedback(analysis: &Analysis, task: &Task<'_>, hits: &[(usize, f32)]) -> Scores {
    let mut weights: FxHashMap<TermId, f32> = FxHashMap::default();
    for &(passage, score) in hits.iter().take(FEEDBACK_PASSAGES) {
        let terms = other_terms(analysis, task, passage);
        let share = score * score / (terms.len() as f32 + 4.0).sqrt();
        terms.into_iter().for_each(|term| {
            *weights.entry(term).or_default() += share * analysis.traits.rarity[term as usize]
        });
    }
    let heaviest = best(
        weights
            .into_iter()
            .map(|(term, weight)| (term as usize, weight)),
        FEEDBACK_TERMS,
    );
    let terms: Vec<Term> = heaviest
        .into_iter()
        .map(|(id, weight)| Term {
            id: id as TermId,
            variants: Vec::new(),
            weight,
        })
        .collect();
    let mut scores = score_passages(analysis, &terms);
    // The hits would match their own words best, and set the scale for everything else.
    let others = scores.iter().enumerate().filter(|(passage, _)| {
        hits.iter()
            .take(FEEDBACK_PASSAGES)
            .all(|(hit, _)| hit != passage)
    });
    let ceiling = others.map(|(_, &score)| score).fold(0.0, f32::max);
    scores
        .iter_mut()
        .for_each(|score| *score = score.min(ceiling));
    Scores::new(scores)
}

/// A passage's terms that the task lacks and some other passage has, each once.
fn other_terms(analysis: &Analysis, task: &Task<'_>, passage: usize) -> Vec<TermId> {
    let mut terms = analysis.index.terms_of(passage).to_vec();
    terms.sort_unstable();
    terms.dedup();
    terms.retain(|&term| {
        analysis.index.postings(term).len() > 1 && task.terms.iter().all(|asked| asked.id != term)
    });
    terms
}

/// A passage on a chain from the task, with what the chain has used up so far.
struct Step {
    passage: usize,
    strength: f32,
    covered: TermSet,
    used: Vec<TermId>,
}

/// Follows names from hit to hit: "the author of X" leads to a name, and the name to "is married to".
/// Gives, for each number of hops, every passage's strength.
pub(super) fn hops(
    analysis: &Analysis,
    task: &Task<'_>,
    matches: &Matches<'_>,
    hits: &[(usize, f32)],
) -> [FxHashMap<usize, f32>; HOPS] {
    let top = hits.first().map_or(1.0, |&(_, score)| score);
    let start = |&(passage, score): &(usize, f32)| Step {
        passage,
        strength: (score / top).powi(3),
        covered: matches.passage_terms[passage],
        used: Vec::new(),
    };
    let mut frontier: Vec<Step> = hits.iter().take(PASSAGES_PER_HOP).map(start).collect();
    let mut visited = FxHashSet::default();
    std::array::from_fn(|_| {
        visited.extend(frontier.iter().map(|step| step.passage));
        let names: Vec<Vec<TermId>> = frontier
            .iter()
            .map(|step| names_in(analysis, task, step))
            .collect();
        let mut reached: FxHashMap<usize, (f32, usize)> = FxHashMap::default();
        for (from, (step, names)) in frontier.iter().zip(&names).enumerate() {
            let left = matches.coverage(!step.covered);
            for (passage, share) in holders(analysis, names)
                .into_iter()
                .filter(|&(passage, _)| passage != step.passage)
            {
                let answers = matches.coverage(matches.passage_terms[passage] & !step.covered)
                    / left.max(1e-6);
                let strength = step.strength
                    * share.powi(3)
                    * (0.35 + 0.65 * answers.sqrt())
                    * (0.2 + 0.8 * left).sqrt();
                let known = reached.entry(passage).or_default();
                if strength > known.0 {
                    *known = (strength, from);
                }
            }
        }
        let unvisited = reached
            .iter()
            .filter(|(passage, _)| !visited.contains(*passage))
            .map(|(&passage, &(strength, _))| (passage, strength));
        let next = best(unvisited, PASSAGES_PER_HOP)
            .into_iter()
            .map(|(passage, strength)| {
                let from = reached[&passage].1;
                let used = [frontier[from].used.as_slice(), &names[from]].concat();
                Step {
                    passage,
                    strength: strength.sqrt(),
                    covered: frontier[from].covered | matches.passage_terms[passage],
                    used,
                }
            });
        frontier = next.collect();
        reached
            .into_iter()
            .map(|(passage, (strength, _))| (passage, strength))
            .collect()
    })
}

/// The rarest of the names that a step adds; where writing marks no names, its rarest words.
fn names_in(analysis: &Analysis, task: &Task<'_>, step: &Step) -> Vec<TermId> {
    let mut terms = other_terms(analysis, task, step.passage);
    terms.retain(|term| {
        !step.used.contains(term) && analysis.index.postings(*term).len() <= MAX_NAME_POSTINGS
    });
    let has_names = terms.iter().any(|&term| analysis.index.is_name(term));
    terms.retain(|&term| !has_names || analysis.index.is_name(term));
    let rarest = best(
        terms
            .into_iter()
            .map(|term| (term as usize, analysis.traits.rarity[term as usize])),
        NAME_TERMS,
    );
    let least = rarest.first().map_or(0.0, |&(_, rarity)| {
        rarity * if has_names { 0.0 } else { 0.75 }
    });
    rarest
        .into_iter()
        .filter(|&(_, rarity)| rarity >= least)
        .map(|(term, _)| term as TermId)
        .collect()
}

/// The passages that hold some of `names`, each with the share of their rarity that it holds.
fn holders(analysis: &Analysis, names: &[TermId]) -> FxHashMap<usize, f32> {
    let rarity = |&name: &TermId| analysis.traits.rarity[name as usize];
    let total: f32 = names.iter().map(rarity).sum();
    let mut shares = FxHashMap::default();
    for name in names {
        analysis.index.postings(*name).iter().for_each(|posting| {
            *shares.entry(posting.passage as usize).or_default() += rarity(name) / total
        });
    }
    shares
}
