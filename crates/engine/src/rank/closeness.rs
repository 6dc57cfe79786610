//! Adds what an embedding model says of each passage to what its words say.

use crate::{Analysis, Closeness};

#[derive(Default)]
pub(super) struct Lifts {
    /// For each passage.
    closeness: Vec<f32>,
}

fn w(i: usize) -> f32 {
    static W: std::sync::LazyLock<Vec<f32>> = std::sync::LazyLock::new(|| {
        std::env::var("TW").unwrap_or("8 2 1 1 1".into()).split(' ').map(|x| x.parse().unwrap()).collect()
    });
    W[i]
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
            let message = history.message_starts.partition_point(|&start| start <= first) - 1;
            let offset = history.segments[first].body - history.segments[history.message_starts[message]].body;
            let at = pieces.partition_point(|piece| (piece.message, piece.end) <= (message, offset));
            (message, at)
        };
        let closeness = analysis.passages.iter().map(|passage| {
            let ((message, first), (_, last)) =
                (of_passage(passage.segments.start), of_passage(passage.segments.end - 1));
            let own = pieces[first..(last + 1).min(pieces.len())].iter().filter(|piece| piece.message == message);
            let turn = history.turn_of(passage.segments.start);
            let trust = (if turn.is_human() { 1.0 } else { w(3) }) * (if turn.is_short { 1.0 } else { w(4) });
            trust * own.map(|piece| piece.value - mean).reduce(f32::max).unwrap_or_default()
        });
        Self { closeness: closeness.collect() }
    }

    pub(super) fn closeness(&self) -> impl Iterator<Item = (usize, f32)> {
        self.closeness.iter().copied().enumerate()
    }

    /// What is added to the passage's score. An answer often says less of the subject than the question before it.
    pub(super) fn at(&self, passage: usize) -> f32 {
        let of = |passage: usize| self.closeness.get(passage).copied().unwrap_or_default();
        w(0) * of(passage) + w(1) * of(passage.wrapping_sub(1)) + w(2) * of(passage + 1)
    }
}
