//! Turns the model's scores into an order: the most evidence per token first, and no useless tail.

use std::cmp::Reverse;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::scores::Scored;
use crate::retrieve::analysis::Analysis;
use crate::retrieve::reason::{Ranked, Reason};
use crate::source::history::Role;

/// What a quotation's label costs.
const LABEL_TOKENS: f32 = 3.0;
/// What a date costs. The passages of a day divide it, and the main one pays the most.
const DATE_TOKENS: f32 = 7.0;
/// The tail is dropped, whatever the budget, once it holds less than this share of the evidence.
const NEGLIGIBLE_SHARE: f32 = 0.005;
/// The model can be too sure of itself, so up to this size only the worthless is dropped.
const CHEAP_TOKENS: u32 = 2000;
const WORTHLESS_SHARE: f32 = 1e-6;
/// The answer is clear if the best passages hold this share of the evidence in so few tokens.
const CLEAR_SHARE: f32 = 0.9;
const CLEAR_TOKENS: u32 = 200;
/// Beside a clear answer, a passage needs this share of the evidence, or more if nothing but a few
/// common words ties it to the task.
const MIN_SHARE_IF_TIED: f32 = 1e-4;
const MIN_SHARE_IF_LOOSE: f32 = 1e-3;
/// A part of the answer may share no word with the task. So this many of the best other passages stay,
/// if each has so many terms that few passages have.
const SPARE_PLACES: usize = 3;
const MIN_RARE_TERMS: usize = 3;
const MAX_PASSAGES_WITH_RARE_TERM: usize = 3;
/// This many of the best sentences of an assistant's long reply are taken together. Each keeps this
/// much of its own worth, so that the best of them still comes first.
const POOLED_SENTENCES: usize = 3;
const UNPOOLED_SHARE: f32 = 0.02;
/// A question of no more terms than this tells nothing by itself.
const MAX_BARE_QUESTION_TERMS: u32 = 16;
/// A short answer is worth at least this much of such a question.
const ANSWER_WORTH: f32 = 0.3;
/// A change such as "make it Cedar" is worth this many times the line that brought its topic up.
const CHANGE_WORTH: f32 = 2.0;
/// Each time a speaker says the same thing again, it is worth this much of the time before.
const REPEAT_WORTH: f32 = 0.05;
const MIN_REPEAT_WORTH: f32 = 1e-6;

/// A passage, and the evidence that it is expected to hold as a share of the best passage's.
#[derive(Clone, Copy)]
struct Worth {
    passage: usize,
    evidence: f32,
}

/// The passages that are worth sending, best first. `scores` is in the history's order.
pub(super) fn by_worth_per_token(
    analysis: &Analysis,
    scores: &[Scored],
    reason_for: impl Fn(usize) -> Reason,
) -> Vec<Ranked> {
    let top = scores
        .iter()
        .map(|scored| scored.score)
        .fold(f32::MIN, f32::max);
    let mut worths: Vec<Worth> = scores
        .iter()
        .map(|scored| Worth {
            passage: scored.index,
            evidence: (scored.score - top).exp(),
        })
        .collect();
    lift_answers(analysis, &mut worths);
    pool_replies(analysis, &mut worths);

    let costs = Costs::new(analysis, &worths);
    costs.sort(&mut worths);
    // The first sort decides which copy of a repeated thing keeps its worth.
    discount_repeats(analysis, &mut worths);
    costs.sort(&mut worths);

    worths.truncate(count_worthwhile(analysis, &worths));
    without_padding(analysis, &worths, reason_for)
}

/// Beside a clear answer, leaves out the small talk, however much room there is for it.
fn without_padding(
    analysis: &Analysis,
    worths: &[Worth],
    reason_for: impl Fn(usize) -> Reason,
) -> Vec<Ranked> {
    let total: f32 = worths.iter().map(|worth| worth.evidence).sum();
    let mut tokens = 0;
    let best = worths.iter().take_while(|worth| {
        tokens += analysis.tokens_of(worth.passage) + LABEL_TOKENS as u32;
        tokens <= CLEAR_TOKENS
    });
    let is_clear = best.map(|worth| worth.evidence).sum::<f32>() >= CLEAR_SHARE * total;

    let mut spare_places = SPARE_PLACES;
    let mut ranked = Vec::new();
    for &Worth { passage, evidence } in worths {
        let reason = reason_for(passage);
        let min_share = match reason {
            Reason::SameTopic => MIN_SHARE_IF_LOOSE,
            Reason::Linked | Reason::Rule => 0.0,
            _ => MIN_SHARE_IF_TIED,
        };
        if is_clear && evidence < min_share * total {
            if spare_places == 0 || is_small_talk(analysis, passage) {
                continue;
            }
            spare_places -= 1;
        }
        ranked.push(Ranked { passage, reason });
    }
    ranked
}

/// Whether a passage says next to nothing, or says what the history says again and again.
fn is_small_talk(analysis: &Analysis, passage: usize) -> bool {
    let terms = analysis.index.terms_of(passage);
    let is_rare = |&term| analysis.index.postings(term).len() <= MAX_PASSAGES_WITH_RARE_TERM;
    terms.iter().filter(|term| is_rare(term)).count() < MIN_RARE_TERMS
}

/// One sentence of a long reply seldom makes its point alone. So the best few share their worth by
/// their lengths, and are taken or left together.
fn pool_replies(analysis: &Analysis, worths: &mut [Worth]) {
    let turn_of = |worth: &Worth| analysis.traits.passages[worth.passage].turn;
    let tokens_of = |worth: &Worth| analysis.tokens_of(worth.passage) as f32 + LABEL_TOKENS;
    for reply in worths.chunk_by_mut(|a, b| turn_of(a) == turn_of(b)) {
        if analysis.turn_of(reply[0].passage).role != Some(Role::Assistant) {
            continue;
        }
        reply.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        let count = reply.len().min(POOLED_SENTENCES);
        let pool = &mut reply[..count];
        let evidence: f32 = pool.iter().map(|worth| worth.evidence).sum();
        let per_token = evidence / pool.iter().map(tokens_of).sum::<f32>();
        for worth in pool {
            let pooled = per_token * tokens_of(worth);
            worth.evidence = pooled + UNPOOLED_SHARE * (worth.evidence - pooled);
        }
    }
}

/// A question is of little use without its answer, and a line that brings up a topic without the
/// "make it Cedar" after it. Neither need share a word with the task.
fn lift_answers(analysis: &Analysis, worths: &mut [Worth]) {
    for at in 1..worths.len() {
        let before = worths[at - 1];
        let after = &mut worths[at];
        if after.passage != before.passage + 1 {
            continue;
        }
        let is_bare_change = analysis
            .segments_of(after.passage)
            .any(|segment| analysis.ledger.bare_changes.binary_search(&segment).is_ok());
        if is_bare_change {
            after.evidence = after.evidence.max(CHANGE_WORTH * before.evidence);
        }
        let question = &analysis.traits.passages[before.passage];
        let is_bare_question = question.asks
            && analysis.traits.turns[question.turn as usize].terms <= MAX_BARE_QUESTION_TERMS;
        if is_bare_question && analysis.turn_of(after.passage).is_short {
            after.evidence = after.evidence.max(ANSWER_WORTH * before.evidence);
        }
    }
}

/// What each passage costs in tokens, with its label and its share of its date.
struct Costs<'a> {
    analysis: &'a Analysis,
    evidence_by_day: FxHashMap<Date, f32>,
}

impl<'a> Costs<'a> {
    fn new(analysis: &'a Analysis, worths: &[Worth]) -> Self {
        let mut evidence_by_day: FxHashMap<Date, f32> = FxHashMap::default();
        for worth in worths {
            if let Some(day) = analysis.turn_of(worth.passage).date {
                *evidence_by_day.entry(day).or_default() += worth.evidence;
            }
        }
        Self {
            analysis,
            evidence_by_day,
        }
    }

    fn tokens(&self, worth: &Worth) -> f32 {
        let date_tokens = match self.analysis.turn_of(worth.passage).date {
            Some(day) => {
                let of_day = self.evidence_by_day[&day].max(f32::MIN_POSITIVE);
                DATE_TOKENS * (worth.evidence / of_day).sqrt()
            }
            None => 0.0,
        };
        self.analysis.tokens_of(worth.passage) as f32 + LABEL_TOKENS + date_tokens
    }

    /// Puts the most evidence per token first, and of two equals the later passage.
    fn sort(&self, worths: &mut [Worth]) {
        worths.sort_by_cached_key(|worth| {
            let per_token = worth.evidence / self.tokens(worth);
            // A positive float's bits sort as it does.
            Reverse((per_token.to_bits(), worth.passage))
        });
    }
}

fn discount_repeats(analysis: &Analysis, worths: &mut [Worth]) {
    let mut discounts = FxHashMap::default();
    for worth in worths {
        let wording = analysis.traits.passages[worth.passage].wording_hash;
        let speaker = analysis.turn_of(worth.passage).speaker;
        let discount = discounts.entry((wording, speaker)).or_insert(1.0);
        worth.evidence *= *discount;
        *discount = (*discount * REPEAT_WORTH).max(MIN_REPEAT_WORTH);
    }
}

/// How many of the sorted passages are worth sending, however large the budget.
fn count_worthwhile(analysis: &Analysis, worths: &[Worth]) -> usize {
    let total: f32 = worths.iter().map(|worth| worth.evidence).sum();
    let mut evidence_so_far = 0.0;
    let mut tokens_so_far = 0;
    for (count, worth) in worths.iter().enumerate() {
        let is_needed = evidence_so_far < (1.0 - NEGLIGIBLE_SHARE) * total;
        let is_cheap = tokens_so_far < CHEAP_TOKENS && worth.evidence > WORTHLESS_SHARE * total;
        if !is_needed && !is_cheap {
            return count;
        }
        evidence_so_far += worth.evidence;
        tokens_so_far += analysis.tokens_of(worth.passage);
    }
    worths.len()
}
