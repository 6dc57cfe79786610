//! Orders passages by how likely each is to matter for a task.

use crate::task::{Scope, Task};
use crate::{Analysis, Reason};

const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.6;
/// The share of a match's score that goes to the passage after it, and to the one before.
const TO_ANSWER: f32 = 0.5;
const TO_QUESTION: f32 = 0.25;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ranked {
    pub(crate) passage: usize,
    pub(crate) reason: Reason,
}

/// The passages worth keeping, best first.
pub(crate) fn rank(analysis: &Analysis, task: &Task<'_>) -> Vec<Ranked> {
    let count = analysis.passages.len();
    if task.scope != Scope::Focused {
        return (0..count).rev().map(|passage| Ranked { passage, reason: Reason::Recent }).collect();
    }
    let own = bm25(analysis, task);
    let near = |passage: Option<usize>| passage.and_then(|passage| own.get(passage)).copied().unwrap_or(0.0);
    let score = |passage: usize| {
        own[passage] + TO_ANSWER * near(passage.checked_sub(1)) + TO_QUESTION * near(Some(passage + 1))
    };
    let mut scored: Vec<(f32, usize)> =
        (0..count).map(|passage| (score(passage), passage)).filter(|&(score, _)| score > 0.0).collect();
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let reason = |passage: usize| if own[passage] > 0.0 { Reason::MatchesTask } else { Reason::NearMatch };
    scored.into_iter().map(|(_, passage)| Ranked { passage, reason: reason(passage) }).collect()
}

fn bm25(analysis: &Analysis, task: &Task<'_>) -> Vec<f32> {
    let (index, count) = (&analysis.index, analysis.passages.len());
    let mut scores = vec![0.0; count];
    for &(term, weight) in &task.terms {
        let postings = index.postings(term);
        let rarity = (1.0 + (count as f32 - postings.len() as f32 + 0.5) / (postings.len() as f32 + 0.5)).ln();
        for posting in postings {
            let (passage, repeats) = (posting.passage as usize, posting.count as f32);
            let length =
                1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * index.terms_of(passage).len() as f32 / index.mean_length();
            scores[passage] += weight * rarity * repeats * (SATURATION + 1.0) / (repeats + SATURATION * length);
        }
    }
    scores
}
