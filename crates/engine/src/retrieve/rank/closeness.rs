//! Adds what an embedding model says of each passage to what its words say.

use crate::{Analysis, Closeness};

/// What the closeness of a passage, of the one before it and of the one after it each add to its score. An answer often
/// says less of the subject than its question.
const OWN: f32 = 8.0;
const BEFORE: f32 = 2.0;
const AFTER: f32 = 1.0;
/// An assistant says much that is on the subject and is no evidence, and a sentence of a long turn shares its vector with others.
const TRUST_IN_ASSISTANT: f32 = 0.25;
const TRUST_IN_LONG_TURN: f32 = 0.4;

#[derive(Default)]
pub(super) struct Lifts {
    /// For each passage, how far it is above the mean.
    closeness: Vec<f32>,
}

impl Lifts {
    /// A passage that has no vector yet counts as an average one.
    pub(super) fn new(analysis: &Analysis, pieces: &[Closeness]) -> Self {
        if pieces.is_empty() {
            return Self::default();
        }
        let mean = pieces.iter().map(|piece| piece.value).sum::<f32>() / pieces.len() as f32;
        let history = &analysis.history;
        let of_passage = |first: usize| {
            let message = history.message_of(first);
            let offset = history.segments[first].body
                - history.segments[history.message_starts[message]].body;
            let at =
                pieces.partition_point(|piece| (piece.message, piece.end) <= (message, offset));
            (message, at)
        };
        let closeness = analysis.passages.iter().map(|passage| {
            let ((message, first), (_, last)) = (
                of_passage(passage.segments.start),
                of_passage(passage.segments.end - 1),
            );
            let own = pieces[first..(last + 1).min(pieces.len())]
                .iter()
                .filter(|piece| piece.message == message);
            let turn = history.turn_of(passage.segments.start);
            let trust = (if turn.is_human() {
                1.0
            } else {
                TRUST_IN_ASSISTANT
            }) * (if turn.is_short {
                1.0
            } else {
                TRUST_IN_LONG_TURN
            });
            trust
                * own
                    .map(|piece| piece.value - mean)
                    .reduce(f32::max)
                    .unwrap_or_default()
        });
        Self {
            closeness: closeness.collect(),
        }
    }

    pub(super) fn closeness(&self) -> impl Iterator<Item = (usize, f32)> {
        self.closeness.iter().copied().enumerate()
    }

    /// What is added to the passage's score.
    pub(super) fn at(&self, passage: usize) -> f32 {
        let of = |passage: usize| self.closeness.get(passage).copied().unwrap_or_default();
        OWN * of(passage) + BEFORE * of(passage.wrapping_sub(1)) + AFTER * of(passage + 1)
    }
}
