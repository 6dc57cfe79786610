//! Finds the passages of past sessions that answer a question.
//!
//! 1. `question` weighs the question's terms.
//! 2. `matches` works out, from the index alone, which chunks, turns and sessions hold them.
//! 3. `candidates` reads the most promising chunks, and those that follow them.
//! 4. `features` and `surroundings` describe their passages, and a fitted network scores each.
//!    One further candidate stands for "no session answers this", and competes with the passages.
//!
//! `tomc-bench fit-sessions` writes the network and the `lexicon`.

mod candidates;
mod chunks;
mod features;
mod lexicon;
mod matches;
mod question;
mod scanning;
mod surroundings;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::fitted::network::Model;
use crate::source::chunk::SessionNumber;
use candidates::read_candidates;
pub(crate) use chunks::PastPassage;
pub use chunks::{ChunkIndex, PastCandidates, ReadChunks, SearchScope, SearchedSession};
pub use lexicon::Lexicon;
use matches::Matches;
pub use question::terms_of_question;

static SHIPPED_MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::shipped(include_str!("model.json")));

impl PastCandidates {
    /// Finds the candidates with the lexicon that was shipped, or with another.
    pub fn find<I: ChunkIndex>(
        index: &I,
        scope: &SearchScope,
        question: &str,
        lexicon: Option<&Lexicon<'_>>,
    ) -> Result<Self, I::Error> {
        let lexicon = lexicon.unwrap_or_else(|| &lexicon::SHIPPED);
        let matches = Matches::find(index, scope, question, lexicon)?;
        let (candidates, chunks) = read_candidates(index, scope, &matches)?;
        Ok(features::describe(&matches, scope, &candidates, chunks))
    }

    /// Scores the candidates with the network that was shipped, or with another.
    pub fn scored(self, model: Option<&Model>) -> Findings {
        let model = model.unwrap_or_else(|| &SHIPPED_MODEL);
        let scores: Vec<f32> = self.rows.iter().map(|row| model.score(row)).collect();
        let Some((score_of_nothing, scores)) = scores.split_last() else {
            return Findings::default();
        };
        let top_score = scores.iter().copied().fold(f32::MIN, f32::max);
        let odds = scores.iter().map(|score| (score - top_score).exp());
        let total_odds: f32 = odds.clone().sum();
        Findings {
            chance_of_answer: total_odds / (total_odds + (score_of_nothing - top_score).exp()),
            passages: self
                .passages
                .into_iter()
                .zip(odds.map(|odds| odds / total_odds))
                .collect(),
            chunks: self.chunks,
            sure_sessions: self.sure_sessions,
        }
    }
}

/// What a search has found.
#[derive(Debug, Default)]
pub struct Findings {
    /// How likely it is that any session answers the question.
    pub(crate) chance_of_answer: f32,
    pub(crate) chunks: ReadChunks,
    /// Each passage with the chance that it is the answer, if there is one.
    pub(crate) passages: Vec<(PastPassage, f32)>,
    /// The sessions in which one chunk holds every term of the question, or the error that it quotes.
    pub(crate) sure_sessions: FxHashSet<SessionNumber>,
}

#[test]
fn the_shipped_model_was_fitted_on_the_features_that_it_is_given() {
    use std::ops::RangeInclusive;

    use crate::source::chunk::{Chunk, ChunkId, ChunkPiece, PieceKind};

    struct OneChunk;
    impl ChunkIndex for OneChunk {
        type Error = ();
        fn chunks_with(&self, _: &str) -> Result<Vec<ChunkId>, ()> {
            Ok(vec![ChunkId(0)])
        }
        fn last_id_in(&self, _: RangeInclusive<ChunkId>) -> Result<Option<ChunkId>, ()> {
            Ok(None)
        }
        fn chunk(&self, _: ChunkId) -> Result<Option<Chunk>, ()> {
            let pieces = vec![ChunkPiece(PieceKind::User, "Fix the upload.".into())];
            Ok(Some(Chunk {
                pieces,
                ..Chunk::default()
            }))
        }
    }
    let session = SearchedSession {
        chunks: 1,
        last_turn: 1,
    };
    let scope = SearchScope {
        sessions: [(SessionNumber(0), session)].into_iter().collect(),
        ..SearchScope::default()
    };
    let found = PastCandidates::find(&OneChunk, &scope, "upload", None).unwrap();
    let inputs: Vec<&str> = SHIPPED_MODEL
        .inputs
        .iter()
        .map(|input| input.name.as_str())
        .collect();
    assert_eq!(found.feature_names, inputs);
}
