//! Shows one turn of a past session, and as many of those around it as fit.

use super::page::{Heading, PastPage, passages_in, write_page};
use crate::pack::Limits;
use crate::retrieve::past::{PastPassage, ReadChunks};
use crate::source::chunk::{ChunkId, PieceKind};

/// `chunks` are of one session. Of a turn that does not fit, the request and the end come first.
pub fn turns_around(
    chunks: &ReadChunks,
    turn: u32,
    headings: &[Heading],
    limits: Limits,
) -> PastPage {
    let mut ids: Vec<ChunkId> = chunks.0.keys().copied().collect();
    ids.sort_unstable();
    let turn_of = |id: &ChunkId| id.position().turn;
    let mut turns: Vec<&[ChunkId]> = ids.chunk_by(|a, b| turn_of(a) == turn_of(b)).collect();
    // Of two turns that are equally near, the later one tells how it went on.
    turns.sort_by_key(|ids| (turn_of(&ids[0]).abs_diff(turn), turn_of(&ids[0]) < turn));

    let mut offers: Vec<PastPassage> = Vec::new();
    for ids in turns {
        let passages = ids.iter().flat_map(|&id| passages_in(chunks, id));
        let (mut request, mut work): (Vec<_>, Vec<_>) =
            passages.partition(|passage| chunks.kind_of(passage) == PieceKind::User);
        // The request and the work take turns, so that neither a pasted log nor a long run of
        // commands takes all the room.
        request.reverse();
        while !request.is_empty() || !work.is_empty() {
            offers.extend(request.pop().into_iter().chain(work.pop()));
        }
    }
    write_page(chunks, headings, &offers, limits)
}
