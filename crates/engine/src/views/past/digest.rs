//! Tells what was done in several sessions: each request, and how the assistant's reply to it began.

use std::cmp::Reverse;

use super::page::{Heading, PastPage, passages_in, write_page};
use crate::pack::Limits;
use crate::read::substance::substance;
use crate::retrieve::past::{PastPassage, ReadChunks};
use crate::source::chunk::{ChunkId, PieceKind};

/// A request of less substance, such as "yes, go on", is not quoted.
const MIN_REQUEST_SUBSTANCE: usize = 3;
/// This many passages of a turn's closing reply are quoted.
const REPLY_PASSAGES: usize = 2;

/// Every session gets its weightiest turn before any gets a second.
pub fn digest(chunks: &ReadChunks, headings: &[Heading], limits: Limits) -> PastPage {
    let mut ids: Vec<ChunkId> = chunks.0.keys().copied().collect();
    ids.sort_unstable();
    let mut rounds: Vec<(usize, PastPassage)> = Vec::new();
    for Heading { session, .. } in headings {
        let own: Vec<ChunkId> = ids
            .iter()
            .copied()
            .filter(|id| id.session() == *session)
            .collect();
        let turns = own.chunk_by(|a, b| a.position().turn == b.position().turn);
        let mut turns: Vec<&[ChunkId]> = turns.collect();
        turns.sort_by_cached_key(|turn| Reverse((edits_in(chunks, turn), turn.len())));
        for (round, turn) in turns.into_iter().enumerate() {
            let gist = gist_of(chunks, turn).into_iter();
            rounds.extend(gist.map(|passage| (round, passage)));
        }
    }
    rounds.sort_by_key(|&(round, _)| round);
    let offers = rounds.iter().map(|(_, passage)| passage);
    write_page(chunks, headings, offers, limits)
}

fn edits_in(chunks: &ReadChunks, turn: &[ChunkId]) -> usize {
    let pieces = turn.iter().flat_map(|id| &chunks.0[id].pieces);
    pieces.filter(|piece| piece.0 == PieceKind::Edited).count()
}

/// The start of the turn's request, and that of the assistant's closing reply.
fn gist_of(chunks: &ReadChunks, turn: &[ChunkId]) -> Vec<PastPassage> {
    let passages: Vec<PastPassage> = turn
        .iter()
        .flat_map(|&id| passages_in(chunks, id))
        .collect();
    let is_of = |kind| move |passage: &PastPassage| chunks.kind_of(passage) == kind;
    let request = passages.first().filter(|first| {
        is_of(PieceKind::User)(first) && substance(chunks.text_of(first)) >= MIN_REQUEST_SUBSTANCE
    });
    let mut replies = passages.split(|passage| !is_of(PieceKind::Assistant)(passage));
    let closing_reply = replies.rfind(|reply| !reply.is_empty());
    let reply = closing_reply
        .unwrap_or_default()
        .iter()
        .take(REPLY_PASSAGES);
    request.into_iter().chain(reply).cloned().collect()
}
