//! The features that a chunk has from what stands around it, as far as the index tells unread.

use super::candidates::Candidate;
use super::chunks::SearchScope;
use super::matches::{FADING, Matches};
use crate::fitted::{Features, log};
use crate::source::chunk::{ChunkId, Position};

/// A term's weight is about this large.
const WEIGHT_SCALE: f32 = 4.0;

/// How the chunk's neighbours, its turn, the turns beside that and its session match.
pub(super) fn add_surroundings(
    matches: &Matches,
    scope: &SearchScope,
    candidate: &Candidate,
    features: &mut Features,
) {
    let Candidate {
        id,
        rank,
        chunks_in_turn,
    } = *candidate;
    let Position { turn, place } = id.position();
    let own = matches.terms_in(Some(id));
    let before = matches.terms_in(id.moved_by(-1));
    let after = matches.terms_in(id.moved_by(1));
    let opening = matches.terms_in(Some(id.at(Position::start_of(turn))));
    let of_turn = matches.of_turn(id, turn, chunks_in_turn);
    let turn_before = turn.checked_sub(1).map(|turn| matches.of_turn(id, turn, 1));
    let turn_before = turn_before.unwrap_or_default().terms;
    let turn_after = matches.of_turn(id, turn + 1, 1).terms;
    let session = matches.sessions[&id.session()];
    let vicinity = matches.of_vicinity(id);
    let searched = scope.sessions[&id.session()];
    let shares = [
        ("chunk_before", before),
        ("chunk_after", after),
        ("chunk_and_beside", own | before | after),
        ("turn_opening", opening),
        ("chunk_and_opening", own | opening),
        ("turn", of_turn.terms),
        ("turn_before", turn_before),
        ("turn_after", turn_after),
        ("turn_and_beside", of_turn.terms | turn_before | turn_after),
        ("session", session.terms),
    ];
    features.extend(shares.map(|(name, terms)| (name, matches.share(terms))));
    features.extend([
        ("vicinity_score", vicinity.score),
        ("vicinity_sharp", matches.sharp_share(vicinity.terms)),
        ("names_not_in_chunk", log(matches.missing_names(own))),
        (
            "names_not_in_session",
            log(matches.missing_names(session.terms)),
        ),
        (
            "heaviest_not_in_chunk",
            matches.heaviest_missing(own) / WEIGHT_SCALE,
        ),
        (
            "heaviest_not_in_vicinity",
            matches.heaviest_missing(vicinity.terms) / WEIGHT_SCALE,
        ),
        (
            "heaviest_not_in_session",
            matches.heaviest_missing(session.terms) / WEIGHT_SCALE,
        ),
        ("turn_sharp", matches.sharp_share(of_turn.terms)),
        ("turn_score", of_turn.score),
        ("session_sharp", matches.sharp_share(session.terms)),
        ("session_score", session.score),
        ("rank", log(rank) / 2.0),
        ("chunks_in_session", log(searched.chunks) / 2.0),
        ("chunks_before_in_turn", log(place)),
        (
            "chunks_after_in_turn",
            log(chunks_in_turn - 1 - usize::from(place)),
        ),
        (
            "turns_after",
            log(searched.last_turn.saturating_sub(turn)) / 2.0,
        ),
    ]);
}

/// How the rest of the session matches, before the chunk and after it. A decision follows the talk
/// about it, and is the last word if nothing later matches as well.
pub(super) fn add_thread(matches: &Matches, id: ChunkId, features: &mut Features) {
    let (before, after) = matches.around(id);
    let sides = [
        (
            ["nearest_before", "echo_before", "best_before"],
            Vec::from_iter(before),
        ),
        (
            ["nearest_after", "echo_after", "best_after"],
            Vec::from_iter(after),
        ),
    ];
    for (names, side) in sides {
        let mut nearest = None;
        let mut echo = 0.0_f32;
        let mut best = 0.0_f32;
        for (steps, found) in side.into_iter().enumerate() {
            let share = matches.share(found.terms);
            let turns = found.id.position().turn.abs_diff(id.position().turn);
            nearest.get_or_insert(share * f32::from(turns <= 1));
            echo = echo.max(share * FADING.powi(steps as i32 + turns as i32));
            best = best.max(share);
        }
        let values = [nearest.unwrap_or_default(), echo, best];
        features.extend(names.into_iter().zip(values));
    }
}
