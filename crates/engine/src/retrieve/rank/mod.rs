//! Orders passages by the evidence that each is expected to bring for its tokens.

mod closeness;
mod coverage;
mod features;
mod links;
mod matches;
mod model;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::retrieve::task::{Scope, Task};
use crate::views::plan;
use crate::{Analysis, Error, Prepared, Reason, Request};
use closeness::Lifts;
pub use features::FEATURES;
use features::Survey;
pub(crate) use matches::score_passages;
pub(crate) use model::SHIPPED;
pub use model::{HIDDEN, Input, Model};

/// The model judges at least this many passages, and more for a larger budget.
const MIN_CANDIDATES: usize = 1500;
const BUDGET_TOKENS_PER_CANDIDATE: usize = 6;
const LINKED_CANDIDATES: usize = 200;
const CLOSE_CANDIDATES: usize = 300;
/// What a quotation's label costs, and a date, of which the main passage of a day pays the most.
const LABEL_TOKENS: f32 = 3.0;
const DATE_TOKENS: f32 = 7.0;
/// The rest is dropped, whatever the budget, once it holds less than this share of the expected evidence.
const NEGLIGIBLE: f32 = 0.005;
/// The model can be too sure of itself, so up to this size only the worthless is dropped.
const CHEAP_TOKENS: u32 = 2000;
const WORTHLESS: f32 = 1e-6;
/// A short answer is worth at least this much of a question that is short enough to tell nothing itself.
const ANSWER_WORTH: f32 = 0.3;
const CHANGE_WORTH: f32 = 2.0;
const MAX_BARE_QUESTION_TERMS: u32 = 16;
/// What saying the same thing again is worth.
const REPEAT_WORTH: f32 = 0.05;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ranked {
    pub(crate) passage: usize,
    pub(crate) reason: Reason,
}

/// The passages worth keeping, best first.
pub(crate) fn rank(
    analysis: &Analysis,
    task: &Task<'_>,
    request: &Request<'_>,
    model: &Model,
) -> Vec<Ranked> {
    if task.scope != Scope::Focused {
        return coverage::rank(analysis);
    }
    let survey = Survey::new(analysis, task);
    let lifts = Lifts::new(analysis, request.closeness);
    let candidates = candidates(analysis, &survey, &lifts, request.limits.budget_tokens);
    let scores: Vec<f32> = candidates
        .iter()
        .map(|&passage| {
            model.score(&survey.features(passage).map(|(_, value)| value))
                + survey.prior(passage)
                + lifts.at(passage)
        })
        .collect();
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut worths: Vec<(usize, f32)> = candidates
        .into_iter()
        .zip(scores)
        .map(|(passage, score)| (passage, (score - top).exp()))
        .collect();

    lift_answers(analysis, &mut worths);
    let day_of = |passage: usize| {
        analysis
            .history
            .turn_of(analysis.passages[passage].segments.start)
            .date
    };
    let mut day_worths: FxHashMap<_, f32> = FxHashMap::default();
    worths
        .iter()
        .filter_map(|&(passage, worth)| Some((day_of(passage)?, worth)))
        .for_each(|(day, worth)| *day_worths.entry(day).or_default() += worth);
    let sort = |worths: &mut Vec<(usize, f32)>| {
        let per_token = |&(passage, worth): &(usize, f32)| {
            let date_share = day_of(passage).map_or(0.0, |day| {
                DATE_TOKENS * (worth / day_worths[&day].max(f32::MIN_POSITIVE)).sqrt()
            });
            worth
                / (analysis.tokens_of(&analysis.passages[passage].segments) as f32
                    + LABEL_TOKENS
                    + date_share)
        };
        // A positive float's bits sort as it does.
        worths.sort_by_cached_key(|entry| std::cmp::Reverse((per_token(entry).to_bits(), entry.0)));
    };
    sort(&mut worths);
    let mut said = FxHashMap::default();
    for (passage, worth) in &mut worths {
        let traits = &analysis.traits.passages[*passage];
        let discount = said
            .entry((
                traits.gist,
                analysis.history.turns[traits.turn as usize].speaker,
            ))
            .or_insert(1.0);
        *worth *= *discount;
        *discount = (*discount * REPEAT_WORTH).max(1e-6);
    }
    sort(&mut worths);

    worths.truncate(worthwhile(analysis, &worths));
    worths
        .into_iter()
        .map(|(passage, _)| Ranked {
            passage,
            reason: survey.reason(passage),
        })
        .collect()
}

/// How many of the sorted passages are worth sending, however large the budget.
fn worthwhile(analysis: &Analysis, worths: &[(usize, f32)]) -> usize {
    let total: f32 = worths.iter().map(|&(_, worth)| worth).sum();
    let (mut taken, mut tokens) = (0.0, 0);
    let wanted = worths.iter().take_while(|&&(passage, worth)| {
        let is_wanted = taken < (1.0 - NEGLIGIBLE) * total
            || (tokens < CHEAP_TOKENS && worth > WORTHLESS * total);
        taken += worth;
        tokens += analysis.tokens_of(&analysis.passages[passage].segments);
        is_wanted
    });
    wanted.count()
}

/// A question is of little use without its answer, and a line that brings up a topic without the
/// "make it Cedar" after it. Neither need share a word with the task.
/// `worths` is in source order.
fn lift_answers(analysis: &Analysis, worths: &mut [(usize, f32)]) {
    for at in 1..worths.len() {
        let ((question, worth), (answer, _)) = (worths[at - 1], worths[at]);
        let (asked, answered) = (
            &analysis.traits.passages[question],
            &analysis.traits.passages[answer],
        );
        let changes = |segment: usize| analysis.ledger.bare_changes.binary_search(&segment).is_ok();
        if answer == question + 1 && analysis.passages[answer].segments.clone().any(changes) {
            worths[at].1 = worths[at].1.max(CHANGE_WORTH * worth);
        }
        let is_bare_question = asked.asks
            && analysis.traits.turns[asked.turn as usize].terms <= MAX_BARE_QUESTION_TERMS;
        if is_bare_question
            && answer == question + 1
            && analysis.history.turns[answered.turn as usize].is_short
        {
            worths[at].1 = worths[at].1.max(ANSWER_WORTH * worth);
        }
    }
}

fn candidates(
    analysis: &Analysis,
    survey: &Survey<'_>,
    lifts: &Lifts,
    budget_tokens: usize,
) -> Vec<usize> {
    let count = MIN_CANDIDATES.max(budget_tokens / BUDGET_TOKENS_PER_CANDIDATE);
    let promising = links::best(
        (0..analysis.passages.len()).map(|passage| (passage, survey.promise(passage))),
        count,
    );
    let mut candidates: Vec<usize> = promising
        .into_iter()
        .chain(links::best(survey.linked(), LINKED_CANDIDATES))
        .chain(links::best(lifts.closeness(), CLOSE_CANDIDATES))
        .map(|(passage, _)| passage)
        .collect();
    candidates.sort_unstable();
    candidates.dedup();
    candidates
}

/// A passage as the model sees it, for the code that fits the model.
#[derive(Debug)]
pub struct Candidate {
    /// Where it stands in [`crate::History::text`].
    pub span: Range<usize>,
    /// The number of its turn, which in message JSON is the number of its message.
    pub turn: usize,
    pub features: [(&'static str, f32); FEATURES],
}

impl Analysis {
    /// The passages that the model would judge for this request.
    pub fn candidates(&self, request: &Request<'_>) -> Vec<Candidate> {
        let task = Task::new(request.task, self);
        let survey = Survey::new(self, &task);
        let candidate = |passage: usize| {
            let segments = &self.history.segments[self.passages[passage].segments.clone()];
            Candidate {
                span: segments[0].body..segments[segments.len() - 1].span.end,
                turn: segments[0].turn,
                features: survey.features(passage),
            }
        };
        candidates(
            self,
            &survey,
            &Lifts::default(),
            request.limits.budget_tokens,
        )
        .into_iter()
        .map(candidate)
        .collect()
    }

    /// Selects with another model than the shipped one, so that it can be cross-validated.
    pub fn select_with(&self, request: &Request<'_>, model: &Model) -> Result<Prepared, Error> {
        plan::select(self, request, model)
    }
}
