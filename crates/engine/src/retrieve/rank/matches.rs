//! Where a task's terms stand: in each passage, each turn and each sitting.

use crate::Analysis;
use crate::retrieve::task::{Task, Term};

const SATURATION: f32 = 1.0;
/// What a variant of a term counts for.
const VARIANT_COUNT: f32 = 0.4;
const LENGTH_WEIGHT: f32 = 0.5;
/// How much of a turn's score is left one turn away.
const NEAR_DECAY: f32 = 0.55;
const WIDE_DECAY: f32 = 0.88;

/// Scores as shares of the best one.
#[derive(Debug, Default)]
pub(super) struct Scores(Vec<f32>);

impl Scores {
    pub(super) fn new(mut scores: Vec<f32>) -> Self {
        let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        scores.iter_mut().for_each(|score| *score /= best);
        Self(scores)
    }

    /// Zero past either end.
    pub(super) fn at(&self, index: usize) -> f32 {
        self.0.get(index).copied().unwrap_or(0.0)
    }

    /// Each score with its neighbours' added, fading by `decay` a step.
    fn spread(&self, decay: f32) -> Self {
        let mut sums = self.0.clone();
        let (mut forward, mut backward) = (0.0, 0.0);
        for (up, down) in (0..sums.len()).zip((0..sums.len()).rev()) {
            sums[up] += forward;
            sums[down] += backward;
            // The floor keeps the sums out of the slow, subnormal range.
            (forward, backward) = (
                ((forward + self.0[up]) * decay).max(1e-9),
                ((backward + self.0[down]) * decay).max(1e-9),
            );
        }
        Self::new(sums)
    }
}

/// A set of the task's terms, as a bit for each.
pub(super) type TermSet = u64;

pub(super) struct Matches<'a> {
    terms: &'a [Term],
    total_weight: f32,
    pub(super) passage: Scores,
    pub(super) passage_terms: Vec<TermSet>,
    pub(super) turn: Scores,
    /// People's turns against the best of those, and the others' against the best of theirs.
    pub(super) turn_among_peers: Scores,
    pub(super) turn_terms: Vec<TermSet>,
    pub(super) near: Scores,
    pub(super) wide: Scores,
    pub(super) sitting: Scores,
    pub(super) sitting_best: Scores,
    pub(super) sitting_terms: Vec<TermSet>,
}

fn saturate(count: f32, relative_length: f32) -> f32 {
    count * (SATURATION + 1.0)
        / (count + SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * relative_length))
}

/// The passages that hold a term or a variant of it, in order, each with a count.
fn occurrences(analysis: &Analysis, term: &Term) -> Vec<(usize, f32)> {
    let forms = [(term.id, 1.0)].into_iter().chain(
        term.variants
            .iter()
            .map(|&variant| (variant, VARIANT_COUNT)),
    );
    let each = forms.flat_map(|(id, factor)| {
        analysis
            .index
            .postings(id)
            .iter()
            .map(move |posting| (posting.passage as usize, factor * posting.count as f32))
    });
    let mut found: Vec<(usize, f32)> = each.collect();
    found.sort_by_key(|&(passage, _)| passage);
    found
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (same[0].0, same.iter().map(|&(_, count)| count).sum()))
        .collect()
}

/// BM25 of every passage.
pub(crate) fn score_passages(analysis: &Analysis, terms: &[Term]) -> Vec<f32> {
    let (index, mean_length) = (&analysis.index, analysis.index.mean_length());
    let mut scores = vec![0.0; analysis.passages.len()];
    for term in terms {
        for (passage, count) in occurrences(analysis, term) {
            scores[passage] +=
                term.weight * saturate(count, index.terms_of(passage).len() as f32 / mean_length);
        }
    }
    scores
}

impl<'a> Matches<'a> {
    pub(super) fn new(analysis: &Analysis, task: &'a Task<'_>) -> Self {
        let Analysis {
            history, traits, ..
        } = analysis;
        let sittings = traits
            .turns
            .last()
            .map_or(0, |turn| turn.sitting as usize + 1);
        let (mut passage_terms, mut turn_terms, mut sitting_terms) = (
            vec![0; analysis.passages.len()],
            vec![0; traits.turns.len()],
            vec![0; sittings],
        );
        let (mut turn_scores, mut sitting_scores) =
            (vec![0.0; traits.turns.len()], vec![0.0; sittings]);
        let side = |turn: usize| usize::from(!history.turns[turn].is_human());

        for (bit, term) in task.terms.iter().enumerate() {
            let turn_of = |passage: usize| traits.passages[passage].turn as usize;
            let mut sitting_counts = vec![0.0; sittings];
            for in_turn in occurrences(analysis, term).chunk_by(|a, b| turn_of(a.0) == turn_of(b.0))
            {
                let turn = turn_of(in_turn[0].0);
                let (count, sitting) = (
                    in_turn.iter().map(|&(_, count)| count).sum(),
                    traits.turns[turn].sitting as usize,
                );
                in_turn
                    .iter()
                    .for_each(|&(passage, _)| passage_terms[passage] |= 1 << bit);
                turn_scores[turn] += term.weight
                    * saturate(
                        count,
                        traits.turns[turn].terms as f32 / traits.mean_turn_terms[side(turn)],
                    );
                turn_terms[turn] |= 1 << bit;
                sitting_terms[sitting] |= 1 << bit;
                sitting_counts[sitting] += if side(turn) == 0 { 1.0 } else { 0.3 };
            }
            sitting_scores
                .iter_mut()
                .zip(sitting_counts)
                .for_each(|(score, count)| *score += term.weight * saturate(count, 1.0));
        }

        let mut best_of_side = [f32::MIN_POSITIVE; 2];
        turn_scores.iter().enumerate().for_each(|(turn, &score)| {
            best_of_side[side(turn)] = score.max(best_of_side[side(turn)])
        });
        let turn_among_peers = Scores(
            turn_scores
                .iter()
                .enumerate()
                .map(|(turn, score)| score / best_of_side[side(turn)])
                .collect(),
        );
        // Squared, so that one strong match outweighs a run of weak ones.
        let peaks = Scores(
            turn_among_peers
                .0
                .iter()
                .map(|score| score * score)
                .collect(),
        );
        let mut sitting_best = vec![0.0; sittings];
        for (turn, &score) in turn_among_peers
            .0
            .iter()
            .enumerate()
            .filter(|&(turn, _)| side(turn) == 0)
        {
            let best = &mut sitting_best[traits.turns[turn].sitting as usize];
            *best = score.max(*best);
        }
        Self {
            terms: &task.terms,
            total_weight: task
                .terms
                .iter()
                .map(|term| term.weight)
                .sum::<f32>()
                .max(f32::MIN_POSITIVE),
            passage: Scores::new(score_passages(analysis, &task.terms)),
            passage_terms,
            turn: Scores::new(turn_scores),
            turn_among_peers,
            turn_terms,
            near: peaks.spread(NEAR_DECAY),
            wide: peaks.spread(WIDE_DECAY),
            sitting: Scores::new(sitting_scores),
            sitting_best: Scores::new(sitting_best),
            sitting_terms,
        }
    }

    fn weights(&self, mut set: TermSet) -> impl Iterator<Item = f32> {
        std::iter::from_fn(move || {
            let term = self.terms.get(set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(term.weight)
        })
    }

    /// The share of the task's weight that these terms carry.
    pub(super) fn coverage(&self, set: TermSet) -> f32 {
        self.weights(set).sum::<f32>() / self.total_weight
    }

    pub(super) fn heaviest(&self, set: TermSet) -> f32 {
        self.weights(set).fold(0.0, f32::max)
    }

    /// The terms in the turns from `before` turns back to `after` turns on.
    pub(super) fn terms_around(&self, turn: usize, before: usize, after: usize) -> TermSet {
        self.turn_terms[turn.saturating_sub(before)..self.turn_terms.len().min(turn + after + 1)]
            .iter()
            .fold(0, |all, terms| all | terms)
    }
}
