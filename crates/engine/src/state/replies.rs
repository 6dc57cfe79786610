//! Weighs what a chat says just after a value, since a reply can take it back in any words at all.
//!
//! "Changed the log level to TRACE" may be followed by "you WHAT" and "on my laptop!". No grammar
//! reads that. So the less firmly a value was given, the less it takes to make it uncertain.

use super::prose::Shape;
use super::voices::{is_one_of_several, words_of};
use super::{Fact, Footing, Ledger, Origin};
use crate::read::prose::clause::{Clause, Mood};
use crate::read::prose::clauses;
use crate::source::history::{History, Kind, Turn};
use crate::text::sentences::sentences;

/// This many turns after a value count as replies to it.
const REPLY_TURNS: usize = 5;

/// What a reply must do to cast doubt on a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exposure {
    /// It must take something back, or offer another amount.
    ToObjections,
    /// It need only have no subject of its own, so that it goes on from the value.
    ToAnyFollowUp,
}

/// Flags each value from a chat's prose that a reply may have overturned.
pub(super) fn weigh_replies(ledger: &mut Ledger, history: &History) {
    for id in 0..ledger.facts.len() {
        let fact = &ledger.facts[id];
        let turn = history.segments[fact.source()].turn;
        let is_spoken = history.turns[turn].speaker.is_some();
        if fact.origin != Origin::Prose || !is_spoken || !fact.doubts.is_empty() {
            continue;
        }
        let footing = ledger.footing_at(fact.source());
        // A value that replaced no other says no more than its line, so it can do without a record.
        if footing != Footing::Confirmed && fact.replaced().next().is_none() {
            let stands_out = footing == Footing::Announced && is_one_clause(turn, history);
            ledger.facts[id].is_talked_over = if stands_out {
                first_doubt(fact, Exposure::ToAnyFollowUp, history).is_some()
            } else {
                replies_to(turn, history).next().is_some() || !history.turns[turn].is_human()
            };
            continue;
        }
        let exposure = match footing {
            Footing::Confirmed => Exposure::ToObjections,
            Footing::Announced if !is_one_of_several(history, turn) => Exposure::ToObjections,
            Footing::Announced | Footing::Requested | Footing::Mentioned => Exposure::ToAnyFollowUp,
        };
        if let Some(segment) = first_doubt(fact, exposure, history) {
            ledger.doubt(id, segment);
        }
    }
}

/// Whether the turn says one thing, and so has no words that the grammar has not read.
fn is_one_clause(turn: usize, history: &History) -> bool {
    let segments = history.turns[turn].segments.clone();
    let said = segments.flat_map(|segment| sentences(words_of(history, segment)));
    said.flat_map(clauses).take(2).count() == 1
}

/// The first line among the replies to a value that may have overturned it.
fn first_doubt(fact: &Fact, exposure: Exposure, history: &History) -> Option<usize> {
    replies_to(history.segments[fact.source()].turn, history)
        .filter(|reply| reply.is_short)
        .flat_map(|reply| reply.segments.clone())
        .find(|&segment| casts_doubt(segment, fact, exposure, history))
}

/// The turns in which people speak just after this one, on the same day.
fn replies_to(turn: usize, history: &History) -> impl Iterator<Item = &Turn> {
    let day = history.turns[turn].date;
    let following = history.turns[turn + 1..].iter().take(REPLY_TURNS);
    following
        .take_while(move |later| later.date == day && later.speaker.is_some())
        .filter(|later| later.is_human())
}

fn casts_doubt(segment: usize, fact: &Fact, exposure: Exposure, history: &History) -> bool {
    if history.segments[segment].kind != Kind::Prose {
        return false;
    }
    sentences(words_of(history, segment)).any(|sentence| {
        let clauses = clauses(sentence);
        let objects = clauses.iter().any(|clause| objects_to(fact, clause));
        objects || (exposure == Exposure::ToAnyFollowUp && follows_up(&clauses))
    })
}

fn has_subject(clause: &Clause<'_>) -> bool {
    clause.has_own_subject || clause.frame.is_some_and(|frame| frame.topic.is_some())
}

fn is_only_supposed(clause: &Clause<'_>) -> bool {
    clause.is_supposed() || clause.mood == Mood::Elsewhere
}

fn objects_to(fact: &Fact, clause: &Clause<'_>) -> bool {
    if has_subject(clause) || is_only_supposed(clause) {
        return false;
    }
    let shape = Shape::of(&fact.value);
    let is_another_amount =
        |value: &&str| shape != Shape::Name && Shape::of(value) == shape && !fact.has_value(value);
    clause.retracts || clause.mood == Mood::Veto || clause.values.iter().any(is_another_amount)
}

/// Whether a sentence goes on from what was said before. A yes does not count, and nor does a value
/// that is only asked about.
fn follows_up(clauses: &[Clause<'_>]) -> bool {
    let stands_apart = |clause: &Clause<'_>| {
        has_subject(clause) || (is_only_supposed(clause) && !clause.values.is_empty())
    };
    let agrees = !clauses.is_empty() && clauses.iter().all(|clause| clause.assents);
    // "Wait, …" turns back, whatever follows it.
    let turns_back = clauses
        .first()
        .is_some_and(|first| first.is_fresh && first.is_fragment && !has_subject(first));
    turns_back || (!agrees && !clauses.iter().any(stands_apart))
}
