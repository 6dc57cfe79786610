//! Makes sure that a brief holds the last request with what it took up, the assistant's last word,
//! and a line for each earlier task.

use std::ops::Range;

use super::options::chosen_sentences;
use super::quoting::{bullet_for, quoting};
use crate::read::substance::substance;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::Offers;
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::said::{Saying, asks_for_something, opening_substance};
use crate::views::brief::talk::sentences::is_question;

/// A message of no more substance than this makes no sense without what it answers.
const MAX_ANSWER_SUBSTANCE: usize = 3;
/// A question is looked for among this many of a reply's last sentences.
const CLOSING_SENTENCES: usize = 2;
/// A last message that is repeated beside the request in hand is cut to this many sentences.
const REPEATED_SENTENCES: usize = 3;
/// A sentence needs this much substance to stand for a whole task.
const MIN_TASK_LINE_SUBSTANCE: usize = 4;
/// These urgencies are far above any score of the selector's.
const FIRST: f32 = f32::MAX;
const CHOSEN_URGENCY: f32 = 10_000.0;

/// The request in hand, and the user's messages that follow it with no reply between them.
pub(super) fn last_request_messages(talk: &Talk) -> Range<usize> {
    let Some(in_hand) = talk.request_in_hand() else {
        return 0..0;
    };
    let following = talk.messages[in_hand..].iter();
    in_hand
        ..in_hand
            + following
                .take_while(|message| message.kind().is_users())
                .count()
}

pub(super) fn add_claims<'a>(talk: &'a Talk, worths: &[f32], offers: &mut Offers<'a>) {
    tie_answers_to_their_questions(talk, offers);
    claim_last_word(talk, worths, offers);
    let (Some(in_hand), Some(last)) = (talk.request_in_hand(), talk.last_users_message()) else {
        return;
    };
    claim_request(talk, in_hand, worths, offers);
    if last != in_hand {
        claim_request(talk, last, worths, offers);
    }
    if !last_request_messages(talk).contains(&last) {
        repeat_under_last_request(talk, last, offers);
    }
    claim_plan(talk, in_hand, worths, offers);
    claim_earlier_tasks(talk, in_hand, worths, offers);
}

/// Claims a message from its first sentence, with the option or the proposal that it took up.
fn claim_request(talk: &Talk, request: usize, worths: &[f32], offers: &mut Offers<'_>) {
    let sentences = talk.messages[request].sentences.clone();
    for sentence in sentences.clone() {
        let urgency = if sentence == sentences.start {
            FIRST
        } else {
            worths[sentence]
        };
        offers.parts[sentence].claim(Ground::LastRequest, urgency);
    }
    let chosen = chosen_sentences(talk, request);
    for (rank, &sentence) in chosen.iter().enumerate() {
        offers.parts[sentence].claim(Ground::Approved, CHOSEN_URGENCY - rank as f32);
    }
    if chosen.is_empty() && closing_question_before(talk, request).is_some() {
        for sentence in talk.messages[request - 1].sentences.clone() {
            offers.parts[sentence].claim(Ground::Approved, worths[sentence]);
        }
    }
}

/// The user's last message stands where it was said, and a reader also looks for it here.
fn repeat_under_last_request<'a>(talk: &'a Talk, last: usize, offers: &mut Offers<'a>) {
    let sentences = talk.messages[last]
        .sentences
        .clone()
        .take(REPEATED_SENTENCES);
    let parts = sentences.map(|sentence| {
        let mut part = quoting(talk, sentence);
        part.claim(Ground::LastRequest, FIRST);
        part
    });
    offers.add(bullet_for(talk, last, Section::LastRequest), parts);
}

/// Claims the newest plan, if it belongs to the request in hand or is what that request answered.
fn claim_plan(talk: &Talk, in_hand: usize, worths: &[f32], offers: &mut Offers<'_>) {
    let turn_before = talk.messages[..in_hand]
        .iter()
        .rposition(|message| message.kind().is_users());
    let mut recent = talk.messages[turn_before.unwrap_or(0)..].iter();
    if let Some(plan) =
        recent.rfind(|message| matches!(message.kind(), Saying::Plan | Saying::Proposal))
    {
        for sentence in plan.sentences.clone() {
            offers.parts[sentence].claim(Ground::Approved, worths[sentence]);
        }
    }
}

fn claim_last_word(talk: &Talk, worths: &[f32], offers: &mut Offers<'_>) {
    let since_request = &talk.messages[talk.request_in_hand().unwrap_or(0)..];
    let last_reply = since_request
        .iter()
        .rfind(|message| message.kind() == Saying::Reply);
    if let Some(best) = last_reply.and_then(|reply| best_of(reply.sentences.clone(), worths)) {
        offers.parts[best].claim(Ground::Stopped, 0.0);
    }
}

/// Claims the opening of the first request, and the best line of each turn that changed files.
fn claim_earlier_tasks(talk: &Talk, in_hand: usize, worths: &[f32], offers: &mut Offers<'_>) {
    let earlier = &talk.messages[..in_hand];
    let is_request = |&message: &usize| {
        earlier[message].kind().is_users() && asks_for_something(talk.words_of(message))
    };
    if let Some(first) = (0..in_hand)
        .find(is_request)
        .and_then(|first| earlier[first].sentences.clone().next())
    {
        offers.parts[first].claim(Ground::EarlierTask, FIRST);
    }
    let starts: Vec<usize> = (0..=in_hand)
        .filter(|&place| talk.messages[place].kind() == Saying::Request)
        .collect();
    for pair in starts.windows(2) {
        let (request, next) = (&talk.messages[pair[0]], &talk.messages[pair[1]]);
        if next.occasion.progress.edits == request.occasion.progress.edits {
            continue;
        }
        let closing_reply = &talk.messages[pair[1] - 1];
        let candidates = request
            .sentences
            .clone()
            .chain(closing_reply.sentences.clone());
        let telling = candidates
            .filter(|&sentence| substance(talk.text_of(sentence)) >= MIN_TASK_LINE_SUBSTANCE);
        if let Some(best) = best_of(telling, worths) {
            offers.parts[best].claim(Ground::EarlierTask, worths[best]);
        }
    }
}

fn best_of(sentences: impl Iterator<Item = usize>, worths: &[f32]) -> Option<usize> {
    sentences.max_by(|&a, &b| worths[a].total_cmp(&worths[b]))
}

/// "Yes" is never quoted without its question, nor "option 3" without that option's first line.
fn tie_answers_to_their_questions(talk: &Talk, offers: &mut Offers<'_>) {
    for (place, message) in talk.messages.iter().enumerate() {
        if message.kind().is_users() && !message.sentences.is_empty() {
            let option = chosen_sentences(talk, place).first().copied();
            offers.parts[message.sentences.start].needs =
                option.or_else(|| closing_question_before(talk, place));
            // A dialog is recorded as `question → answer`, and neither half is quoted alone.
            for answer in message.sentences.clone().skip(1) {
                if talk.text_of(answer).starts_with('→') {
                    offers.parts[answer].needs = Some(answer - 1);
                    offers.parts[answer - 1].needs = Some(answer);
                }
            }
        }
    }
}

/// The question that closes the reply before a message, if the message is a bare answer.
fn closing_question_before(talk: &Talk, message: usize) -> Option<usize> {
    let reply = talk.messages[..message]
        .last()
        .filter(|before| before.kind() == Saying::Reply)?;
    let mut closing = reply.sentences.clone().rev().take(CLOSING_SENTENCES);
    let question = closing.find(|&sentence| is_question(talk.text_of(sentence)))?;
    (opening_substance(talk.words_of(message)) <= MAX_ANSWER_SUBSTANCE).then_some(question)
}
