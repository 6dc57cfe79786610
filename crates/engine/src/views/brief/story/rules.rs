//! Lists the user's standing rules, and keeps the sentences that may be rules in the story.
//!
//! To list a rule is a claim of our own, so it takes a high chance. A sentence with a lower chance
//! is only quoted where it was said, and the reader judges it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::quoting::{bullet_for, quoting};
use crate::fitted::wording::Wording;
use crate::read::intent::Intent;
use crate::read::rules::force_of;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::Offers;
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::sentences::is_question;

/// A typed sentence is listed from this chance of being a rule, and quoted from this one.
const MIN_CHANCE_TO_LIST: f32 = 0.9;
const MIN_CHANCE_TO_QUOTE: f32 = 0.04;
/// A sentence within a request may be a limit on that request only. One that is a whole message has
/// nothing to limit, and is listed from this lower chance if it is also worded as an instruction.
const MIN_CHANCE_TO_LIST_ALONE: f32 = 0.7;
/// Pasted plans and reviews are full of lines that read like rules, so a pasted line counts as this
/// many times less likely to be one.
const PASTED_ODDS_DIVISOR: f32 = 20.0;
/// A sentence may take something back from this chance of being a correction.
const MIN_CHANCE_OF_CORRECTION: f32 = 0.3;
/// A correction bears on a sentence if either holds this share of the other.
const MIN_CORRECTED_SHARE: f32 = 0.2;
/// Any later sentence of the user's bears on a rule if it holds this share of it.
const MIN_RESTATED_SHARE: f32 = 0.5;
/// A typed line of up to this size is one remark, whose sentences stay together.
const MAX_REMARK_SENTENCES: usize = 3;
const MAX_REMARK_TOKENS: usize = 45;
/// Each rule is compared with each later sentence, so only this many of the last ones are used.
const MAX_LATER_SENTENCES: usize = 300;

pub(super) fn add_claims<'a>(talk: &'a Talk, offers: &mut Offers<'a>) {
    let users: Vec<usize> = (0..talk.sentences.len())
        .filter(|&at| talk.message_of(at).kind().is_users())
        .collect();
    let mut possible_reversals = users.clone();
    possible_reversals.retain(|&at| talk.is_typed(at) && !is_question(talk.text_of(at)));
    possible_reversals.drain(..possible_reversals.len().saturating_sub(MAX_LATER_SENTENCES));

    let reversal_of = |earlier: usize| {
        let mut later = possible_reversals.iter().copied();
        later.find(|&later| takes_back(talk, later, earlier))
    };

    let mut remarks: Vec<_> = users.iter().map(|&at| remark_around(talk, at)).collect();
    remarks.dedup();
    let mut seen = FxHashSet::default();
    let mut rules = Vec::new();
    for remark in remarks.into_iter().rev() {
        let chance_together = chance_together(talk, &remark);
        for sentence in remark.clone().rev() {
            let own_chance = chance_of_rule(talk, sentence);
            let chance = own_chance.max(chance_together);
            if chance < MIN_CHANCE_TO_QUOTE || !seen.insert(talk.text_of(sentence)) {
                continue;
            }
            let reversal = reversal_of(sentence);
            offers.parts[sentence].overtaken_by = reversal;
            let is_rule = own_chance >= min_chance_to_list(talk, sentence)
                && reversal.is_none()
                && stands_alone(talk, sentence);
            let is_rule_whole = || {
                chance_together >= MIN_CHANCE_TO_LIST
                    && remark.clone().find_map(reversal_of).is_none()
            };
            if is_rule && (remark.len() == 1 || is_rule_whole()) {
                rules.push(remark);
                break;
            }
            if is_rule {
                rules.push(sentence..sentence + 1);
            }
            for part in &mut offers.parts[remark.clone()] {
                part.claim(Ground::LikelyRule, chance);
            }
        }
    }
    for rule in rules.into_iter().rev() {
        list(talk, rule, offers);
    }
}

fn list<'a>(talk: &'a Talk, rule: Range<usize>, offers: &mut Offers<'a>) {
    let mut parts = Vec::new();
    for sentence in rule.clone() {
        // The story repeats the rule only if there is room to spare.
        offers.parts[sentence].worth = None;
        let mut part = quoting(talk, sentence);
        part.claim(Ground::Rule, urgency_of_rule(talk, rule.start));
        parts.push(part);
    }
    let message = talk.sentences[rule.start].message;
    offers.add(bullet_for(talk, message, Section::Rules), parts);
}

/// The sentences of the short typed line that holds this one, or else this one alone. A rule often
/// needs the sentence beside it: "That layout was right. Do them all like that."
fn remark_around(talk: &Talk, sentence: usize) -> Range<usize> {
    let own = &talk.sentences[sentence];
    let start = sentence - own.place_in_line;
    let rest_of_message = &talk.sentences[start..talk.message_of(sentence).sentences.end];
    let line = rest_of_message.iter().take(MAX_REMARK_SENTENCES + 1);
    let line = line.take_while(|other| other.line == own.line);
    let tokens: Vec<usize> = line.map(|other| other.tokens).collect();
    let is_short =
        tokens.len() <= MAX_REMARK_SENTENCES && tokens.iter().sum::<usize>() <= MAX_REMARK_TOKENS;
    if is_short && talk.is_typed(sentence) {
        start..start + tokens.len()
    } else {
        sentence..sentence + 1
    }
}

/// The chance that a remark's sentences, read as one, are a rule. It is 0 for a single sentence.
fn chance_together(talk: &Talk, remark: &Range<usize>) -> f32 {
    if remark.len() == 1 || talk.message_of(remark.start).occasion.held_rule {
        return 0.0;
    }
    let texts: Vec<&str> = remark.clone().map(|at| talk.text_of(at)).collect();
    Intent::of(&Wording::of(&texts.join(" "))).rule
}

fn min_chance_to_list(talk: &Talk, sentence: usize) -> f32 {
    let is_whole_message = talk.message_of(sentence).sentences.len() == 1;
    if is_whole_message && force_of(talk.text_of(sentence)).is_some() {
        MIN_CHANCE_TO_LIST_ALONE
    } else {
        MIN_CHANCE_TO_LIST
    }
}

/// A question may be the assistant's, in a dialog, and the answer to it needs that question.
fn stands_alone(talk: &Talk, sentence: usize) -> bool {
    let text = talk.text_of(sentence);
    !is_question(text) && !text.contains('→')
}

fn chance_of_rule(talk: &Talk, sentence: usize) -> f32 {
    let mut chance = talk.sentences[sentence].intent.rule;
    if talk.message_of(sentence).occasion.held_rule {
        return chance.max(MIN_CHANCE_TO_QUOTE);
    }
    if !talk.is_typed(sentence) {
        chance /= chance + (1.0 - chance) * PASTED_ODDS_DIVISOR;
    }
    chance
}

/// When the rules do not all fit, the newest come first.
fn urgency_of_rule(talk: &Talk, rule: usize) -> f32 {
    rule as f32 / talk.sentences.len() as f32
}

/// Whether a sentence of a later message may have lifted or changed what `earlier` says. A rule
/// that follows another needs no tie, since both are listed in order.
fn takes_back(talk: &Talk, later: usize, earlier: usize) -> bool {
    let intent = talk.sentences[later].intent;
    if talk.sentences[later].message <= talk.sentences[earlier].message
        || intent.rule >= MIN_CHANCE_TO_LIST
    {
        return false;
    }
    let share_of_earlier = talk.vocabulary.share_held_by(earlier, later);
    if intent.correction < MIN_CHANCE_OF_CORRECTION {
        return share_of_earlier >= MIN_RESTATED_SHARE;
    }
    share_of_earlier.max(talk.vocabulary.share_held_by(later, earlier)) >= MIN_CORRECTED_SHARE
}
