//! Turns the quotations of an earlier brief back into messages, which are then selected like any
//! others.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::carried::{CarriedBrief, CarriedBullet, assignment_in};
use super::said::{Said, Saying, asks_for_something};
use crate::views::brief::page::citation::Citation;
use crate::views::brief::page::phrase::{GAP, NEXT_REPLY, PLAN, PROPOSAL, Phrase, REPORT, SUMMARY};
use crate::views::brief::page::section::Section;

/// The sections whose cited bullets quote the chat.
const QUOTING_SECTIONS: [Section; 5] = [
    Section::Story,
    Section::LastRequest,
    Section::Since,
    Section::Stopped,
    Section::Rules,
];
/// The words that introduce each kind of message which is not a reply.
pub(crate) const LEADS: [(Saying, Phrase); 4] = [
    (Saying::Plan, PLAN),
    (Saying::Proposal, PROPOSAL),
    (Saying::Summary, SUMMARY),
    (Saying::Report, REPORT),
];

/// The first release wrote this after a bare answer, before the question.
const ANSWERING: Phrase = Phrase::new("” (answering: ", "”（回答的是：");

/// What an earlier brief quoted of one turn, in whichever sections.
#[derive(Default)]
struct RetoldTurn {
    /// The assistant's question that the user was answering, as the first release wrote it.
    question: String,
    users_words: String,
    /// The brief gave these words as the request in hand.
    is_request_in_hand: bool,
    held_rule: bool,
    answers: Vec<(Saying, String)>,
}

impl RetoldTurn {
    fn add(&mut self, bullet: &CarriedBullet) {
        let (users_words, rest) = split_quotation(&bullet.text);
        if let Some(words) = users_words {
            self.held_rule |= bullet.section == Section::Rules;
            // A rule, or the last message, may be quoted in two sections.
            for line in as_written(words).lines() {
                if line.trim_start().starts_with("```") || !self.users_words.contains(line) {
                    self.users_words.extend([line, "\n"]);
                }
            }
        }
        if let Some(question) = question_in(&bullet.text) {
            question.clone_into(&mut self.question);
        }
        for message in rest.split(NEXT_REPLY) {
            let introduced = LEADS
                .iter()
                .find_map(|(kind, lead)| Some((*kind, lead.strip_from(message)?)));
            let reply = message.strip_prefix("→").unwrap_or(message);
            let (kind, words) = introduced.unwrap_or((Saying::Reply, reply));
            self.answers.push((kind, as_written(words)));
        }
    }
}

/// The messages that a brief quotes, oldest first, and then one that states its current values.
pub(super) fn retell(brief: &CarriedBrief) -> Vec<Said<'static>> {
    let mut messages = Vec::new();
    for (number, turn) in turns_of(brief).into_values().enumerate() {
        let citation = Citation {
            turn: 0,
            earlier_place: number + 1,
        };
        let turn_before = Citation {
            turn: 0,
            earlier_place: number,
        };
        messages.push(Said::new(Saying::Reply, turn_before, turn.question));
        let kind = if turn.is_request_in_hand {
            Saying::Request
        } else {
            Saying::Nudge
        };
        let mut request = Said::new(kind, citation, turn.users_words);
        request.occasion.held_rule = turn.held_rule;
        messages.push(request);
        for (kind, text) in turn.answers {
            messages.push(Said::new(kind, citation, text));
        }
    }
    // Each chat that does nothing adds the same "continue", and one of them is enough.
    let mut seen = FxHashSet::default();
    messages.retain(|said| said.occasion.kind == Saying::Request || seen.insert(said.text.clone()));

    let values: Vec<&str> = brief
        .texts_in(Section::Values)
        .filter_map(assignment_in)
        .collect();
    messages.push(Said::new(
        Saying::Recalled,
        Citation::default(),
        values.join("\n"),
    ));
    messages.retain(Said::is_visible);
    messages
}

fn turns_of(brief: &CarriedBrief) -> BTreeMap<Citation, RetoldTurn> {
    let mut turns: BTreeMap<Citation, RetoldTurn> = BTreeMap::new();
    let mut has_request = false;
    for bullet in &brief.bullets {
        let Some(citation) = bullet.citation else {
            continue;
        };
        if !QUOTING_SECTIONS.contains(&bullet.section) {
            continue;
        }
        let turn = turns.entry(citation).or_default();
        turn.add(bullet);
        if bullet.section == Section::LastRequest && !has_request {
            has_request = asks_for_something(&turn.users_words);
            turn.is_request_in_hand = has_request;
        }
    }
    turns
}

/// Splits a bullet into the user's words, if it opens with them, and whatever quotes the assistant.
pub(super) fn split_quotation(bullet: &str) -> (Option<&str>, &str) {
    let Some(quotation) = bullet.strip_prefix('“') else {
        return (None, bullet);
    };
    // The user may have typed quotation marks and arrows too, so the closing mark is the one that a
    // reply follows. In the first release's briefs, the reply stands on the same line.
    let reply_marks = [
        format!("”{NEXT_REPLY}"),
        "” → ".to_owned(),
        ") → ".to_owned(),
        "） → ".to_owned(),
    ];
    let split = reply_marks.iter().find_map(|mark| {
        let (before, after) = quotation.split_once(mark.as_str())?;
        let is_closed = mark.starts_with('”') || before.contains('”');
        is_closed.then(|| (&quotation[..before.len() + mark.len()], after))
    });
    let (with_closing_mark, replies) = split.unwrap_or((quotation, ""));
    let words = with_closing_mark
        .rsplit_once('”')
        .map_or(with_closing_mark, |(words, _)| words);
    (Some(words), replies)
}

fn question_in(bullet: &str) -> Option<&str> {
    let (_, rest) = ANSWERING.both().find_map(|mark| bullet.split_once(mark))?;
    rest.split(" → ").next()?.strip_suffix([')', '）'])
}

/// A quotation without our indentation, and with a line break where something was left out.
fn as_written(quotation: &str) -> String {
    quotation.replace("\n  ", "\n").replace(GAP, "\n")
}
