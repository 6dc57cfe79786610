//! Offers the chat's own sentences, in order, and says which of them have a claim to room.
//!
//! The story is offered before anything else, so a sentence's place in the chat is also its part's
//! place among the offers.

pub(super) mod evidence;
mod options;
mod quoting;
mod requests;
mod rules;

use rustc_hash::FxHashMap;

use super::page::offers::{Offers, Part};
use super::page::section::Section;
use super::talk::Talk;
use super::talk::sentences::Form;
use crate::read::substance::substance;
use quoting::{bullet_for, quoting};

/// `worths` holds the selector's score for each sentence.
pub(super) fn offer<'a>(talk: &'a Talk, worths: &[f32]) -> Offers<'a> {
    let mut offers = Offers::default();
    let last_request = requests::last_request_messages(talk);
    for (place, message) in talk.messages.iter().enumerate() {
        let section = if place < last_request.start {
            Section::Story
        } else if place < last_request.end {
            Section::LastRequest
        } else {
            Section::Since
        };
        let parts = message.sentences.clone().map(|sentence| Part {
            worth: says_something(talk, sentence).then_some(worths[sentence]),
            is_talk: message.kind().is_talk(),
            ..quoting(talk, sentence)
        });
        offers.add(bullet_for(talk, place, section), parts);
    }
    demote_repeats(talk, worths, &mut offers);
    tie_rows_to_their_headers(talk, &mut offers);
    tie_openers_to_what_they_open(talk, worths, &mut offers);
    requests::add_claims(talk, worths, &mut offers);
    rules::add_claims(talk, &mut offers);
    offers
}

/// The assistant's "Good question!" is quoted only where there is room to spare.
fn says_something(talk: &Talk, sentence: usize) -> bool {
    talk.message_of(sentence).kind().is_users() || substance(talk.text_of(sentence)) > 0
}

/// Of sentences that are the same word for word, only the best competes for room.
fn demote_repeats(talk: &Talk, worths: &[f32], offers: &mut Offers<'_>) {
    let mut best_of_text: FxHashMap<&str, usize> = FxHashMap::default();
    for sentence in 0..talk.sentences.len() {
        let best = best_of_text
            .entry(talk.text_of(sentence))
            .or_insert(sentence);
        if worths[sentence] > worths[*best] {
            offers.parts[*best].worth = None;
            *best = sentence;
        } else if sentence != *best {
            offers.parts[sentence].worth = None;
        }
    }
}

fn tie_rows_to_their_headers(talk: &Talk, offers: &mut Offers<'_>) {
    for message in &talk.messages {
        let mut header = None;
        for sentence in message.sentences.clone() {
            if talk.sentences[sentence].form == Form::TableRow {
                offers.parts[sentence].needs = header;
                header.get_or_insert(sentence);
            } else {
                header = None;
            }
        }
    }
}

/// A heading, or a line that ends with a colon, comes with the best of the lines below it.
fn tie_openers_to_what_they_open(talk: &Talk, worths: &[f32], offers: &mut Offers<'_>) {
    for (place, sentence) in talk.sentences.iter().enumerate() {
        let Some(opener) = sentence.heading_distance.map(|distance| place - distance) else {
            continue;
        };
        let best = offers.parts[opener].needs.get_or_insert(place);
        if worths[place] > worths[*best] {
            *best = place;
        }
    }
}
