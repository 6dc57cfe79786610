//! Where a task's terms stand: in each passage, each turn and each sitting.

use super::scores::Scores;
use crate::retrieve::analysis::Analysis;
use crate::retrieve::task::{Task, Term};
use crate::retrieve::traits::{BySide, Side};

/// BM25's k1, which says how quickly further occurrences of a term stop counting.
const SATURATION: f32 = 1.0;
/// BM25's b, which says how much a long text is held against its matches.
const LENGTH_WEIGHT: f32 = 0.5;
/// What a variant of a term counts for.
const VARIANT_COUNT: f32 = 0.4;
/// What an assistant's turn counts for in its sitting, where a person's counts for 1.
const ASSISTANT_TURN_COUNT: f32 = 0.3;
/// How much of a turn's score is left one turn away, for the near and for the wide neighbourhood.
const NEAR_DECAY: f32 = 0.55;
const WIDE_DECAY: f32 = 0.88;

/// A set of the task's terms, as a bit for each.
pub(super) type TermSet = u64;

/// How well each passage, turn and sitting matches a task, and which of its terms each one holds.
pub(super) struct Matches<'a> {
    terms: &'a [Term],
    total_weight: f32,
    pub(super) passage: Scores,
    pub(super) passage_terms: Vec<TermSet>,
    pub(super) turn: Scores,
    /// People's turns against the best of those, and the others' against the best of theirs.
    pub(super) turn_among_peers: Scores,
    pub(super) turn_terms: Vec<TermSet>,
    /// For each turn, the matches within a few turns of it, and within a few dozen.
    pub(super) near: Scores,
    pub(super) wide: Scores,
    pub(super) sitting: Scores,
    /// For each sitting, the best match among people's turns.
    pub(super) sitting_best: Scores,
    pub(super) sitting_terms: Vec<TermSet>,
}

/// How often a term stands in one passage.
struct Occurrence {
    passage: usize,
    count: f32,
}

/// BM25's weight for `count` occurrences in a text of `relative_length` times the usual length.
fn saturate(count: f32, relative_length: f32) -> f32 {
    count * (SATURATION + 1.0)
        / (count + SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * relative_length))
}

fn total_count(occurrences: &[Occurrence]) -> f32 {
    occurrences.iter().map(|found| found.count).sum()
}

/// The passages that hold a term or a variant of it, in order.
fn occurrences(analysis: &Analysis, term: &Term) -> Vec<Occurrence> {
    let variants = term.variants.iter().map(|&id| (id, VARIANT_COUNT));
    let mut found = Vec::new();
    for (id, factor) in std::iter::once((term.id, 1.0)).chain(variants) {
        found.extend(
            analysis
                .index
                .postings(id)
                .iter()
                .map(|posting| Occurrence {
                    passage: posting.passage as usize,
                    count: factor * posting.count as f32,
                }),
        );
    }
    found.sort_by_key(|occurrence| occurrence.passage);
    found
        .chunk_by(|a, b| a.passage == b.passage)
        .map(|in_passage| Occurrence {
            passage: in_passage[0].passage,
            count: total_count(in_passage),
        })
        .collect()
}

/// The BM25 score of every passage.
pub(crate) fn score_passages(analysis: &Analysis, terms: &[Term]) -> Vec<f32> {
    let mean_length = analysis.index.mean_length();
    let mut scores = vec![0.0; analysis.passages.len()];
    for term in terms {
        for Occurrence { passage, count } in occurrences(analysis, term) {
            let length = analysis.index.terms_of(passage).len() as f32;
            scores[passage] += term.weight * saturate(count, length / mean_length);
        }
    }
    scores
}

/// The terms and the unscaled scores that have been counted so far.
struct Tally {
    passage_terms: Vec<TermSet>,
    turn_terms: Vec<TermSet>,
    sitting_terms: Vec<TermSet>,
    turn_scores: Vec<f32>,
    sitting_scores: Vec<f32>,
}

impl Tally {
    fn new(analysis: &Analysis) -> Self {
        let turns = analysis.traits.turns.len();
        let sittings = analysis.traits.sitting_count();
        Self {
            passage_terms: vec![0; analysis.passages.len()],
            turn_terms: vec![0; turns],
            sitting_terms: vec![0; sittings],
            turn_scores: vec![0.0; turns],
            sitting_scores: vec![0.0; sittings],
        }
    }

    /// Counts one term, for which `bit` stands in a set of terms.
    fn add(&mut self, analysis: &Analysis, term: &Term, bit: TermSet) {
        let traits = &analysis.traits;
        let turn_of = |found: &Occurrence| traits.passages[found.passage].turn as usize;
        let mut sitting_counts = vec![0.0; self.sitting_scores.len()];
        for in_turn in occurrences(analysis, term).chunk_by(|a, b| turn_of(a) == turn_of(b)) {
            for found in in_turn {
                self.passage_terms[found.passage] |= bit;
            }

            let turn = turn_of(&in_turn[0]);
            let side = Side::of(&analysis.history.turns[turn]);
            let length = traits.turns[turn].terms as f32 / traits.mean_turn_terms[side];
            self.turn_scores[turn] += term.weight * saturate(total_count(in_turn), length);
            self.turn_terms[turn] |= bit;

            let sitting = traits.turns[turn].sitting as usize;
            self.sitting_terms[sitting] |= bit;
            sitting_counts[sitting] += match side {
                Side::People => 1.0,
                Side::Assistant => ASSISTANT_TURN_COUNT,
            };
        }
        for (score, count) in self.sitting_scores.iter_mut().zip(sitting_counts) {
            *score += term.weight * saturate(count, 1.0);
        }
    }
}

/// Each turn's score as a share of the best on its own side.
fn among_peers(analysis: &Analysis, turn_scores: &[f32]) -> Scores {
    let sides = || analysis.history.turns.iter().map(Side::of);
    let mut best = BySide::both(f32::MIN_POSITIVE);
    for (side, score) in sides().zip(turn_scores) {
        best[side] = score.max(best[side]);
    }
    let shares = sides()
        .zip(turn_scores)
        .map(|(side, score)| score / best[side]);
    Scores::of_shares(shares.collect())
}

fn best_of_each_sitting(analysis: &Analysis, turn_scores: &Scores) -> Scores {
    let mut best = vec![0.0; analysis.traits.sitting_count()];
    for (turn, traits) in analysis.traits.turns.iter().enumerate() {
        if analysis.history.turns[turn].is_human() {
            let sitting = traits.sitting as usize;
            best[sitting] = turn_scores.at(turn).max(best[sitting]);
        }
    }
    Scores::relative_to_best(best)
}

impl<'a> Matches<'a> {
    pub(super) fn new(analysis: &Analysis, task: &'a Task<'_>) -> Self {
        let mut tally = Tally::new(analysis);
        for (place, term) in task.terms.iter().enumerate() {
            tally.add(analysis, term, 1 << place);
        }
        let turn_among_peers = among_peers(analysis, &tally.turn_scores);
        // The scores are squared, so that one strong match outweighs a run of weak ones.
        let peaks = turn_among_peers.squared();
        let total_weight: f32 = task.terms.iter().map(|term| term.weight).sum();
        Self {
            terms: &task.terms,
            total_weight: total_weight.max(f32::MIN_POSITIVE),
            passage: Scores::relative_to_best(score_passages(analysis, &task.terms)),
            passage_terms: tally.passage_terms,
            turn: Scores::relative_to_best(tally.turn_scores),
            turn_terms: tally.turn_terms,
            near: peaks.spread(NEAR_DECAY),
            wide: peaks.spread(WIDE_DECAY),
            sitting: Scores::relative_to_best(tally.sitting_scores),
            sitting_best: best_of_each_sitting(analysis, &turn_among_peers),
            sitting_terms: tally.sitting_terms,
            turn_among_peers,
        }
    }

    /// The weight of each term in the set. Bits beyond the task's terms are ignored.
    fn weights(&self, mut set: TermSet) -> impl Iterator<Item = f32> {
        std::iter::from_fn(move || {
            let term = self.terms.get(set.trailing_zeros() as usize)?;
            // This clears the lowest bit, which has just been read.
            set &= set - 1;
            Some(term.weight)
        })
    }

    /// The share of the task's weight that these terms carry.
    pub(super) fn coverage(&self, set: TermSet) -> f32 {
        self.weights(set).sum::<f32>() / self.total_weight
    }

    /// The weight of the heaviest of these terms.
    pub(super) fn heaviest(&self, set: TermSet) -> f32 {
        self.weights(set).fold(0.0, f32::max)
    }

    /// The coverage of the turns from `before` turns back to `after` turns on.
    pub(super) fn coverage_around(&self, turn: usize, before: usize, after: usize) -> f32 {
        let first = turn.saturating_sub(before);
        let end = self.turn_terms.len().min(turn + after + 1);
        let mut set = 0;
        for terms in &self.turn_terms[first..end] {
            set |= terms;
        }
        self.coverage(set)
    }
}
