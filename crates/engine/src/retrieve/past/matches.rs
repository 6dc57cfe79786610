//! Which chunks, turns and sessions hold a question's terms, as far as the index tells unread.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::chunks::{ChunkIndex, SearchScope};
use super::lexicon::Lexicon;
use super::question::{Term, TermSet, members, typed_terms, weigh};
use crate::fitted::wording::Wording;
use crate::source::chunk::{ChunkId, Position, SessionNumber};

/// What an earlier passage matched still counts for a later one, but this much less at each step.
pub(super) const FADING: f32 = 0.8;
/// A run of chunks is scored by BM25, in which a term counts once for each chunk that holds it.
/// These are its two constants, and the size of a usual session and turn in chunks.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.6;
const USUAL_SESSION_CHUNKS: f32 = 25.0;
const USUAL_TURN_CHUNKS: f32 = 4.0;
/// A chunk's vicinity is this many matching chunks on either side of it.
const VICINITY_CHUNKS: usize = 6;

/// A chunk that holds some of the terms.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) id: ChunkId,
    pub(super) terms: TermSet,
}

/// How a whole session or turn matches.
#[derive(Clone, Copy, Default)]
pub(super) struct RunMatch {
    pub(super) terms: TermSet,
    /// Its BM25, as a share of the most that any text could have.
    pub(super) score: f32,
}

pub(super) struct Matches {
    pub(super) terms: Vec<Term>,
    /// The chunks are in the order of their ids.
    pub(super) chunks: Vec<Match>,
    pub(super) sessions: FxHashMap<SessionNumber, RunMatch>,
    /// The weight of all the terms that the index has, and the sum of their squares.
    pub(super) known_weight: f32,
    known_squares: f32,
    /// The logarithm of the odds that the answer is a command.
    pub(super) asks_for_command: f32,
}

impl Matches {
    pub(super) fn find<I: ChunkIndex>(
        index: &I,
        scope: &SearchScope,
        question: &str,
        lexicon: &Lexicon<'_>,
    ) -> Result<Self, I::Error> {
        let mut terms = typed_terms(question);
        let mut postings: Vec<(ChunkId, u8)> = Vec::new();
        for (place, term) in terms.iter_mut().enumerate() {
            let ids = index.chunks_with(&term.text)?;
            term.holders = ids.len();
            term.sessions = ids.chunk_by(|a, b| a.session() == b.session()).count();
            let is_searched = |id: &ChunkId| {
                let session = scope.sessions.get(&id.session());
                session.is_some_and(|session| id.position().turn <= session.last_turn)
            };
            let searched = ids.into_iter().filter(is_searched);
            postings.extend(searched.map(|id| (id, place as u8)));
        }
        weigh(&mut terms, scope.chunks_in_index, lexicon);
        // Each term's ids are in order already, which the stable sort makes use of.
        postings.sort_by_key(|&(id, _)| id);
        let chunks = postings.chunk_by(|a, b| a.0 == b.0).map(|run| Match {
            id: run[0].0,
            terms: run.iter().fold(0, |set, &(_, place)| set | 1 << place),
        });
        let known = || terms.iter().filter(|term| term.holders > 0);
        let mut matches = Self {
            chunks: chunks.collect(),
            sessions: FxHashMap::default(),
            known_weight: known().map(|term| term.weight).sum::<f32>() + f32::EPSILON,
            known_squares: known().map(|term| term.weight.powi(2)).sum::<f32>() + f32::EPSILON,
            asks_for_command: lexicon.asks_for_command.log_odds(&Wording::of(question)),
            terms,
        };
        let by_session = matches
            .chunks
            .chunk_by(|a, b| a.id.session() == b.id.session());
        matches.sessions = by_session
            .map(|run| {
                let session = run[0].id.session();
                let length = scope.sessions[&session].chunks as f32 / USUAL_SESSION_CHUNKS;
                (session, matches.match_of_run(run, length))
            })
            .collect();
        Ok(matches)
    }

    /// The share of the question that these terms make up.
    pub(super) fn share(&self, set: TermSet) -> f32 {
        let weight: f32 = members(set).map(|place| self.terms[place].weight).sum();
        weight / self.known_weight
    }

    /// The same, with far more of the question's weight on its rarest terms.
    pub(super) fn sharp_share(&self, set: TermSet) -> f32 {
        let squares = members(set).map(|place| self.terms[place].weight.powi(2));
        squares.sum::<f32>() / self.known_squares
    }

    /// The weight of the heaviest term that the index has and the set lacks.
    pub(super) fn heaviest_missing(&self, set: TermSet) -> f32 {
        let missing = self.missing(set).filter(|term| term.holders > 0);
        missing.map(|term| term.weight).fold(0.0, f32::max)
    }

    pub(super) fn missing_names(&self, set: TermSet) -> usize {
        let missing = self.missing(set);
        missing
            .filter(|term| term.is_name && !term.is_new_id())
            .count()
    }

    /// Whether the set holds every term of the question.
    pub(super) fn is_whole(&self, set: TermSet) -> bool {
        self.missing(set).next().is_none()
    }

    fn missing(&self, set: TermSet) -> impl Iterator<Item = &Term> {
        members(!set).map_while(|place| self.terms.get(place))
    }

    /// The score of the stretch of its session that a chunk is in the middle of.
    pub(super) fn of_vicinity(&self, id: ChunkId) -> RunMatch {
        let session = self.within(id.at(Position::default())..=id.at(Position::LAST));
        let middle = session.partition_point(|found| found.id < id);
        let run = &session[middle.saturating_sub(VICINITY_CHUNKS)
            ..session.len().min(middle + VICINITY_CHUNKS + 1)];
        self.match_of_run(run, 1.0)
    }

    /// The matches of a chunk's session before it, the nearest first, and those after it.
    pub(super) fn around(
        &self,
        id: ChunkId,
    ) -> (impl Iterator<Item = &Match>, impl Iterator<Item = &Match>) {
        let before = self.within(id.at(Position::default())..=id);
        let after = self.within(id..=id.at(Position::LAST));
        let is_other = move |found: &&Match| found.id != id;
        (
            before.iter().rev().filter(is_other),
            after.iter().filter(is_other),
        )
    }

    /// The terms of one chunk. An id that no chunk has holds none.
    pub(super) fn terms_in(&self, id: Option<ChunkId>) -> TermSet {
        let found = id.and_then(|id| self.within(id..=id).first());
        found.map_or(0, |found| found.terms)
    }

    /// How the turn of this number matches, in the session of `id`. It has `chunks` chunks.
    pub(super) fn of_turn(&self, id: ChunkId, turn: u32, chunks: usize) -> RunMatch {
        let run = self.within(id.at(Position::start_of(turn))..=id.at(Position::end_of(turn)));
        self.match_of_run(run, chunks as f32 / USUAL_TURN_CHUNKS)
    }

    fn within(&self, ids: RangeInclusive<ChunkId>) -> &[Match] {
        let start = self.chunks.partition_point(|found| found.id < *ids.start());
        let end = self.chunks.partition_point(|found| found.id <= *ids.end());
        &self.chunks[start..end]
    }

    /// `length` is the run's size beside that of a usual one.
    fn match_of_run(&self, run: &[Match], length: f32) -> RunMatch {
        let mut counts = [0.0_f32; TermSet::BITS as usize];
        let mut terms = 0;
        for found in run {
            terms |= found.terms;
            for place in members(found.terms) {
                counts[place] += 1.0;
            }
        }
        let damping = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length);
        let score_of = |at: usize| self.terms[at].weight * counts[at] / (counts[at] + damping);
        RunMatch {
            terms,
            score: members(terms).map(score_of).sum::<f32>() / self.known_weight,
        }
    }
}
