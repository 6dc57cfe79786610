//! Lists of scores: picking the best, scaling them, and spreading them to their neighbours.

use std::cmp::Ordering;

/// Arithmetic on subnormal numbers is slow, so a fading score stops at this floor.
const FADING_FLOOR: f32 = 1e-9;

/// The score of a passage, a turn or a term.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scored {
    pub(super) index: usize,
    pub(super) score: f32,
}

impl Scored {
    pub(super) fn new(index: usize, score: f32) -> Self {
        Self { index, score }
    }

    /// The order that puts the higher score first, and of two equals the later one.
    pub(super) fn best_first(&self, other: &Self) -> Ordering {
        let by_score = other.score.total_cmp(&self.score);
        by_score.then(other.index.cmp(&self.index))
    }
}

/// The `count` highest of `scores` that are above zero, best first.
pub(super) fn best(scores: impl Iterator<Item = Scored>, count: usize) -> Vec<Scored> {
    let mut scores: Vec<Scored> = scores.filter(|scored| scored.score > 0.0).collect();
    if scores.len() > count {
        scores.select_nth_unstable_by(count, Scored::best_first);
        scores.truncate(count);
    }
    scores.sort_unstable_by(Scored::best_first);
    scores
}

/// A score from 0 to 1 for every passage, turn or sitting.
#[derive(Debug, Default)]
pub(super) struct Scores(Vec<f32>);

impl Scores {
    /// Scales the scores to shares of the best one.
    pub(super) fn relative_to_best(mut scores: Vec<f32>) -> Self {
        let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for score in &mut scores {
            *score /= best;
        }
        Self(scores)
    }

    /// Takes scores that are already between 0 and 1.
    pub(super) fn of_shares(shares: Vec<f32>) -> Self {
        Self(shares)
    }

    /// The score at `index`. It is zero past either end, so an index may wrap below zero.
    pub(super) fn at(&self, index: usize) -> f32 {
        self.0.get(index).copied().unwrap_or(0.0)
    }

    pub(super) fn squared(&self) -> Self {
        Self(self.0.iter().map(|score| score * score).collect())
    }

    /// Each score with its neighbours' added, fading by `decay` a step.
    pub(super) fn spread(&self, decay: f32) -> Self {
        let mut sums = self.0.clone();
        let mut from_earlier = 0.0;
        let mut from_later = 0.0;
        for up in 0..sums.len() {
            let down = sums.len() - 1 - up;
            sums[up] += from_earlier;
            sums[down] += from_later;
            from_earlier = ((from_earlier + self.0[up]) * decay).max(FADING_FLOOR);
            from_later = ((from_later + self.0[down]) * decay).max(FADING_FLOOR);
        }
        Self::relative_to_best(sums)
    }
}
