//! Adds what an embedding model says of each passage to what its words say.

use super::scores::Scored;
use crate::retrieve::analysis::Analysis;
use crate::source::history::History;

/// What the closeness of a passage, of the one before it and of the one after it each add to its
/// score. An answer often says less of the subject than its question.
const OWN_WEIGHT: f32 = 8.0;
const BEFORE_WEIGHT: f32 = 2.0;
const AFTER_WEIGHT: f32 = 1.0;
/// Words and meaning tell partly the same, so their plain sum would be too sure of its best
/// passages, and the result would stop too early.
const COMBINED_SCALE: f32 = 0.7;
/// An assistant says much that is on the subject and is no evidence.
const TRUST_IN_ASSISTANT: f32 = 0.25;
/// A sentence of a long turn shares its vector with others.
const TRUST_IN_LONG_TURN: f32 = 0.4;
/// A shortlist holds the likeliest passages, so an ordinary one is like its less close ones.
const ORDINARY_PERCENTILE: usize = 25;

/// How near a piece of a message is to the task, by an embedding model.
#[derive(Debug, Clone, Copy)]
pub struct Closeness {
    pub message: usize,
    /// Where the piece ends in its message.
    pub end: usize,
    /// Above 0 it has to do with the task, and at 1 it means the same.
    pub value: f32,
}

/// How near in meaning each passage of one history is to one task.
#[derive(Debug, Default)]
pub struct Meaning {
    /// For each passage, how far it is above an ordinary one.
    closeness: Vec<f32>,
    /// Whether any passage has to do with the task.
    pub(crate) finds_something: bool,
}

impl Meaning {
    /// Takes the pieces of a notebook's entries, in the history's order.
    pub fn of_pieces(analysis: &Analysis, pieces: &[Closeness]) -> Self {
        if pieces.is_empty() {
            return Self::default();
        }
        let mean = pieces.iter().map(|piece| piece.value).sum::<f32>() / pieces.len() as f32;
        let closeness = (0..analysis.passages.len())
            .map(|passage| {
                trust_in(analysis, passage) * above_mean(analysis, passage, pieces, mean)
            })
            .collect();
        Self {
            closeness,
            finds_something: pieces.iter().any(|piece| piece.value > 0.0),
        }
    }

    /// Takes a [`Closeness::value`] for each of some passages. The others count as ordinary ones.
    pub(super) fn of_passages(analysis: &Analysis, passages: &[usize], values: &[f32]) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_by(f32::total_cmp);
        let ordinary_place = sorted.len() * ORDINARY_PERCENTILE / 100;
        let ordinary = sorted.get(ordinary_place).copied().unwrap_or_default();
        let mut closeness = vec![0.0; analysis.passages.len()];
        for (&passage, value) in passages.iter().zip(values) {
            closeness[passage] = trust_in(analysis, passage) * (value - ordinary);
        }
        Self {
            closeness,
            finds_something: values.iter().any(|&value| value > 0.0),
        }
    }

    pub(super) fn closeness(&self) -> impl Iterator<Item = Scored> {
        let passages = self.closeness.iter().enumerate();
        passages.map(|(passage, &closeness)| Scored::new(passage, closeness))
    }

    /// Adds what meaning says of a passage to the score that its words earned.
    pub(super) fn combine(&self, passage: usize, score_by_words: f32) -> f32 {
        if self.closeness.is_empty() {
            return score_by_words;
        }
        let of = |passage: usize| self.closeness.get(passage).copied().unwrap_or_default();
        let lift = OWN_WEIGHT * of(passage)
            + BEFORE_WEIGHT * of(passage.wrapping_sub(1))
            + AFTER_WEIGHT * of(passage + 1);
        COMBINED_SCALE * (score_by_words + lift)
    }
}

/// How far the closest piece of a passage is above the mean. A passage that has no vector yet
/// counts as an average one.
fn above_mean(analysis: &Analysis, passage: usize, pieces: &[Closeness], mean: f32) -> f32 {
    let history = &analysis.history;
    let segments = analysis.segments_of(passage);
    let message = history.message_of(segments.start);
    let first = piece_holding(history, segments.start, pieces);
    let last = piece_holding(history, segments.end - 1, pieces);
    pieces[first..(last + 1).min(pieces.len())]
        .iter()
        .filter(|piece| piece.message == message)
        .map(|piece| piece.value - mean)
        .reduce(f32::max)
        .unwrap_or_default()
}

/// The place of the first piece that ends after the segment starts.
fn piece_holding(history: &History, segment: usize, pieces: &[Closeness]) -> usize {
    let message = history.message_of(segment);
    let message_start = history.segments[history.message_starts[message]].body;
    let offset = history.segments[segment].body - message_start;
    pieces.partition_point(|piece| (piece.message, piece.end) <= (message, offset))
}

fn trust_in(analysis: &Analysis, passage: usize) -> f32 {
    let turn = analysis.turn_of(passage);
    let mut trust = 1.0;
    if !turn.is_human() {
        trust *= TRUST_IN_ASSISTANT;
    }
    if !turn.is_short {
        trust *= TRUST_IN_LONG_TURN;
    }
    trust
}
