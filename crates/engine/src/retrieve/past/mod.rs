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
mod features;
mod lexicon;
mod matches;
mod question;
mod scanning;
mod surroundings;

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fitted::network::Model;
use crate::source::chunk::{Chunk, ChunkId, ChunkPiece, PieceKind, SessionNumber};
use candidates::read_candidates;
pub use lexicon::Lexicon;
use matches::Matches;
pub use question::terms_of_question;

static SHIPPED_MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::shipped(include_str!("model.json")));

/// What an earlier passage matched still counts for a later one, but this much less at each step.
const FADING: f32 = 0.8;

/// Where the chunks of past sessions are kept.
pub trait ChunkIndex {
    type Error;

    /// The chunks that hold a term, in order. Of the copies of a chunk, only one is listed.
    fn chunks_with(&self, term: &str) -> Result<Vec<ChunkId>, Self::Error>;

    /// The last chunk within a range of ids.
    fn last_id_in(&self, ids: RangeInclusive<ChunkId>) -> Result<Option<ChunkId>, Self::Error>;

    fn chunk(&self, id: ChunkId) -> Result<Option<Chunk>, Self::Error>;
}

/// The part of an index that is searched.
#[derive(Debug, Default)]
pub struct SearchScope {
    /// How many chunks the whole index lists under their terms.
    pub chunks_in_index: usize,
    pub sessions: FxHashMap<SessionNumber, SearchedSession>,
    /// Only chunks of this time count, and those that have none.
    pub period: Option<Range<Timestamp>>,
}

/// What a search must know of a session without reading it.
#[derive(Debug, Clone, Copy)]
pub struct SearchedSession {
    pub chunks: usize,
    /// Later turns are left out.
    pub last_turn: u32,
}

/// A few lines of one piece of a chunk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PastPassage {
    pub chunk: ChunkId,
    /// The piece's place in the chunk.
    pub(crate) piece: usize,
    pub(crate) span: Range<usize>,
}

/// The chunks that have been read, by their ids.
#[derive(Debug, Default)]
pub struct ReadChunks(pub FxHashMap<ChunkId, Chunk>);

impl ReadChunks {
    pub(crate) fn piece_of(&self, passage: &PastPassage) -> &ChunkPiece {
        &self.0[&passage.chunk].pieces[passage.piece]
    }

    pub(crate) fn kind_of(&self, passage: &PastPassage) -> PieceKind {
        self.piece_of(passage).0
    }

    pub fn text_of(&self, passage: &PastPassage) -> &str {
        &self.piece_of(passage).1[passage.span.clone()]
    }
}

/// The passages that may answer a question, before they are scored.
#[derive(Debug, Default)]
pub struct PastCandidates {
    pub chunks: ReadChunks,
    pub passages: Vec<PastPassage>,
    pub feature_names: Vec<&'static str>,
    /// The features of each passage, and last those of the candidate that stands for no answer.
    pub rows: Vec<Vec<f32>>,
    sure_sessions: FxHashSet<SessionNumber>,
}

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
