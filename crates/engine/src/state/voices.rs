//! Tells who speaks a turn where a group's chat was passed as one user's messages, each of which
//! opens with a name.

use crate::read::speech::split_label;
use crate::read::statements::is_discourse_label;
use crate::source::history::{History, Role};

/// A name that opens only one message is a speaker if a known one speaks within this many turns.
const NEARBY_TURNS: usize = 2;

/// The name with which a user's message opens, if it is a speaker's and not a key.
pub(super) fn opening_name(history: &History, turn: usize) -> Option<&str> {
    let label_of = |turn: usize| {
        let turn = history.turns.get(turn)?;
        if turn.role != Some(Role::User) {
            return None;
        }
        split_label(history.body(turn.segments.start)).map(|(label, _)| label)
    };
    let label = label_of(turn)?;
    let may_be_a_name = !label.starts_with(char::is_lowercase) && !is_discourse_label(label);
    let mut labels_nearby =
        (turn.saturating_sub(NEARBY_TURNS)..=turn + NEARBY_TURNS).filter_map(label_of);
    (may_be_a_name && labels_nearby.any(|other| history.labels.contains(other))).then_some(label)
}

/// Whether the turn's speaker is one of a group, rather than a user who talks to an assistant.
pub(super) fn is_one_of_several(history: &History, turn: usize) -> bool {
    let speaker = history.turns[turn].speaker;
    speaker.is_some_and(|speaker| Role::from_name(&history.speakers[speaker]).is_none())
        || opening_name(history, turn).is_some()
}

/// A segment's words, without the name that opens its message.
pub(super) fn words_of(history: &History, segment: usize) -> &str {
    let body = history.body(segment);
    let name = opening_name(history, history.segments[segment].turn);
    match split_label(body) {
        Some((label, words)) if Some(label) == name => words,
        _ => body,
    }
}
