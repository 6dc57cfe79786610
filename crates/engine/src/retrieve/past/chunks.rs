//! Where a search reads the chunks of past sessions, and the passages that it takes from them.

use std::ops::{Range, RangeInclusive};

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::chunk::{Chunk, ChunkId, ChunkPiece, PieceKind, SessionNumber};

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
    pub(super) sure_sessions: FxHashSet<SessionNumber>,
}
