//! Orders passages by the evidence that each is expected to bring for its tokens.
//!
//! A `survey` finds where the task's words stand, and picks the candidates. The fitted model
//! scores each candidate from its `features`, and `order` weighs the scores against their cost.
//! A task that points at nothing is ordered by `coverage` instead.

mod closeness;
mod coverage;
mod features;
mod links;
mod matches;
mod order;
mod scores;
mod survey;
mod threads;
mod timing;

use std::ops::Range;
use std::sync::LazyLock;

use super::analysis::Analysis;
use super::reason::Ranked;
use super::task::{Scope, Task};
use crate::fitted::network::Model;
pub use closeness::{Closeness, Meaning};
use features::FEATURES;
pub(crate) use matches::score_passages;
use scores::{Scored, best};
use survey::Survey;

/// The model that the product uses, which `tomc-bench fit` writes. The exponential of its score is
/// proportional to a passage's expected share of the evidence.
pub(crate) static SHIPPED: LazyLock<Model> =
    LazyLock::new(|| Model::shipped(include_str!("model.json")));

/// The model judges at least this many passages, and more for a larger budget.
const MIN_CANDIDATES: usize = 1500;
const BUDGET_TOKENS_PER_CANDIDATE: usize = 6;
/// Passages that names lead to, or that are close in meaning, may share no word with the task. So
/// many of each are judged besides.
const LINKED_CANDIDATES: usize = 200;
const CLOSE_CANDIDATES: usize = 300;
/// An embedding model reads this much of a history for one task, which takes a second or two.
const SHORTLIST_TOKENS: u32 = 8000;

/// The passages worth keeping, best first.
pub(crate) fn rank(
    analysis: &Analysis,
    task: &Task<'_>,
    meaning: &Meaning,
    budget_tokens: usize,
    model: &Model,
) -> Vec<Ranked> {
    if task.scope != Scope::Focused {
        return coverage::rank(analysis);
    }
    let survey = Survey::new(analysis, task);
    let scores = scores(&survey, meaning, budget_tokens, model);
    order::by_worth_per_token(analysis, &scores, |passage| survey.reason(passage))
}

/// The score of each candidate, in the history's order.
fn scores(
    survey: &Survey<'_>,
    meaning: &Meaning,
    budget_tokens: usize,
    model: &Model,
) -> Vec<Scored> {
    let mut scores = Vec::new();
    for passage in candidates(survey, meaning, budget_tokens) {
        let features = survey.features(passage).map(|(_name, value)| value);
        let by_words = model.score(&features) + survey.prior(passage);
        scores.push(Scored::new(passage, meaning.combine(passage, by_words)));
    }
    scores
}

impl Meaning {
    /// Has `compare` say how near the passages that promise most by their words are to the task, as
    /// a [`Closeness::value`] for each text. The other passages count as ordinary ones.
    pub fn of_shortlist<E>(
        analysis: &Analysis,
        task: &str,
        compare: impl FnOnce(&[&str]) -> Result<Vec<f32>, E>,
    ) -> Result<Self, E> {
        let passages = shortlist(analysis, task);
        if passages.is_empty() {
            return Ok(Self::default());
        }
        let text_of = |&passage: &usize| analysis.history.body_of(&analysis.segments_of(passage));
        let texts: Vec<&str> = passages.iter().map(text_of).collect();
        let values = compare(&texts)?;
        Ok(Self::of_passages(analysis, &passages, &values))
    }
}

/// The passages that are worth embedding for a task, best first. A task that names nothing has none.
fn shortlist(analysis: &Analysis, task: &str) -> Vec<usize> {
    let task = Task::new(task, analysis);
    if task.scope == Scope::Broad {
        return Vec::new();
    }
    let survey = Survey::new(analysis, &task);
    let mut scores = scores(&survey, &Meaning::default(), 0, &SHIPPED);
    scores.sort_unstable_by(Scored::best_first);
    let mut tokens = 0;
    let fits = |&passage: &usize| {
        tokens += analysis.tokens_of(passage);
        tokens <= SHORTLIST_TOKENS
    };
    scores
        .iter()
        .map(|scored| scored.index)
        .take_while(fits)
        .collect()
}

/// The passages that the model judges, in the history's order.
fn candidates(survey: &Survey<'_>, meaning: &Meaning, budget_tokens: usize) -> Vec<usize> {
    let count = MIN_CANDIDATES.max(budget_tokens / BUDGET_TOKENS_PER_CANDIDATE);
    let passages = 0..survey.analysis.passages.len();
    let promises = passages.map(|passage| Scored::new(passage, survey.promise(passage)));
    let mut chosen = best(promises, count);
    chosen.extend(best(survey.linked(), LINKED_CANDIDATES));
    chosen.extend(best(meaning.closeness(), CLOSE_CANDIDATES));

    let mut candidates: Vec<usize> = chosen.iter().map(|scored| scored.index).collect();
    candidates.sort_unstable();
    candidates.dedup();
    candidates
}

/// A passage as the model sees it, for the code that fits the model.
#[derive(Debug)]
pub struct Candidate {
    /// Where it stands in `History::text`.
    pub span: Range<usize>,
    /// The number of its turn, which in message JSON is the number of its message.
    pub turn: usize,
    pub features: [(&'static str, f32); FEATURES],
}

/// The passages that the model would judge for this task and budget, with their features.
pub(crate) fn described_candidates(
    analysis: &Analysis,
    task: &str,
    budget_tokens: usize,
) -> Vec<Candidate> {
    let task = Task::new(task, analysis);
    let survey = Survey::new(analysis, &task);
    let describe = |passage: usize| {
        let segments = &analysis.history.segments[analysis.segments_of(passage)];
        Candidate {
            span: segments[0].body..segments[segments.len() - 1].span.end,
            turn: segments[0].turn,
            features: survey.features(passage),
        }
    };
    let passages = candidates(&survey, &Meaning::default(), budget_tokens);
    passages.into_iter().map(describe).collect()
}
