//! Chooses the chunks that are worth reading: the best matches, and what followed them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::chunks::{ChunkIndex, ReadChunks, SearchScope};
use super::matches::Matches;
use crate::source::chunk::{ChunkId, Position, SessionNumber};

/// This many matching chunks are read, and of one session no more than this many.
const MAX_MATCHES: usize = 48;
const MAX_MATCHES_OF_SESSION: usize = 12;
/// This many more are read of the likeliest session, whose answer may have few of the question's words.
const FURTHER_IN_BEST_SESSION: usize = 12;
/// Copies and chunks of another time are passed over, but only this many are looked at in all.
const MAX_TRIED: usize = 600;
/// The answer often follows the match without sharing its words, so this many of the best matches
/// bring the chunks around them and the end of their turn.
const MATCHES_WITH_SEQUEL: usize = 16;
/// This many of them also bring chunks further off, their request, and the next one.
const MATCHES_WITH_LONG_SEQUEL: usize = 8;
/// A chunk's promise is its own share of the question, plus these parts of the share that it has
/// with its neighbours and of its session's score.
const NEIGHBOURS_PART: f32 = 0.6;
const SESSION_PART: f32 = 0.7;

/// A chunk that has been read.
pub(super) struct Candidate {
    pub(super) id: ChunkId,
    /// The place, among the matches, of the one that it is or was brought by.
    pub(super) rank: usize,
    pub(super) chunks_in_turn: usize,
}

pub(super) fn read_candidates<I: ChunkIndex>(
    index: &I,
    scope: &SearchScope,
    matches: &Matches,
) -> Result<(Vec<Candidate>, ReadChunks), I::Error> {
    let mut reader = Reader {
        index,
        scope,
        candidates: Vec::new(),
        chunks: ReadChunks::default(),
        texts: FxHashSet::default(),
    };
    let mut taken_of_session: FxHashMap<SessionNumber, usize> = FxHashMap::default();
    let promising: Vec<ChunkId> = most_promising(matches).collect();
    for &id in &promising {
        let taken = taken_of_session.entry(id.session()).or_default();
        if *taken < MAX_MATCHES_OF_SESSION && reader.read(id, reader.candidates.len())? {
            *taken += 1;
        }
        if reader.candidates.len() == MAX_MATCHES {
            break;
        }
    }
    for rank in 0..reader.candidates.len().min(MATCHES_WITH_SEQUEL) {
        reader.read_sequel(rank)?;
    }
    if let Some(best) = promising.first().map(|id| id.session()) {
        let enough = reader.candidates.len() + FURTHER_IN_BEST_SESSION;
        for &id in promising.iter().filter(|id| id.session() == best) {
            if reader.candidates.len() < enough {
                reader.read(id, MAX_MATCHES)?;
            }
        }
    }
    Ok((reader.candidates, reader.chunks))
}

fn most_promising(matches: &Matches) -> impl Iterator<Item = ChunkId> {
    let mut promises = Vec::with_capacity(matches.chunks.len());
    for (place, found) in matches.chunks.iter().enumerate() {
        let beside = &matches.chunks[place.saturating_sub(1)..matches.chunks.len().min(place + 2)];
        let neighbours = beside
            .iter()
            .filter(|other| other.id.0.abs_diff(found.id.0) <= 1);
        let with_neighbours = neighbours.fold(0, |terms, other| terms | other.terms);
        let promise = matches.share(found.terms)
            + NEIGHBOURS_PART * matches.share(with_neighbours)
            + SESSION_PART * matches.sessions[&found.id.session()].score;
        promises.push((promise, found.id));
    }
    let best_first =
        |a: &(f32, ChunkId), b: &(f32, ChunkId)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if promises.len() > MAX_TRIED {
        promises.select_nth_unstable_by(MAX_TRIED, best_first);
        promises.truncate(MAX_TRIED);
    }
    promises.sort_unstable_by(best_first);
    promises.into_iter().map(|(_, id)| id)
}

struct Reader<'a, I> {
    index: &'a I,
    scope: &'a SearchScope,
    candidates: Vec<Candidate>,
    chunks: ReadChunks,
    /// The hash of each chunk's text.
    texts: FxHashSet<u64>,
}

impl<I: ChunkIndex> Reader<'_, I> {
    /// Makes a chunk a candidate, and says whether it has. It may be missing, of another time, or
    /// the same as one that was read before.
    fn read(&mut self, id: ChunkId, rank: usize) -> Result<bool, I::Error> {
        let Position { turn, .. } = id.position();
        if self.chunks.0.contains_key(&id) || turn > self.scope.sessions[&id.session()].last_turn {
            return Ok(false);
        }
        let Some(chunk) = self.index.chunk(id)? else {
            return Ok(false);
        };
        let period_and_time = self.scope.period.as_ref().zip(chunk.at);
        if period_and_time.is_some_and(|(period, time)| !period.contains(&time))
            || !self.texts.insert(FxBuildHasher.hash_one(&chunk.pieces))
        {
            return Ok(false);
        }
        let last = self.index.last_id_in(id..=id.at(Position::end_of(turn)))?;
        self.candidates.push(Candidate {
            id,
            rank,
            chunks_in_turn: usize::from(last.unwrap_or(id).position().place) + 1,
        });
        self.chunks.0.insert(id, chunk);
        Ok(true)
    }

    fn read_sequel(&mut self, rank: usize) -> Result<(), I::Error> {
        let Candidate {
            id, chunks_in_turn, ..
        } = self.candidates[rank];
        let turn = id.position().turn;
        let end_of_turn = id.at(Position {
            turn,
            place: (chunks_in_turn - 1) as u16,
        });
        let next = if id == end_of_turn {
            Some(id.at(Position::start_of(turn + 1)))
        } else {
            id.moved_by(1)
        };
        let mut others = vec![next, Some(end_of_turn), id.moved_by(-1)];
        if rank < MATCHES_WITH_LONG_SEQUEL {
            others.extend([2, 3, -2].map(|places| id.moved_by(places)));
            others.extend([turn + 1, turn].map(|turn| Some(id.at(Position::start_of(turn)))));
        }
        for other in others.into_iter().flatten() {
            self.read(other, rank)?;
        }
        Ok(())
    }
}
