//! Fits the ranking model. For each question, the softmax of the candidates' scores is pulled
//! toward the share of the evidence that each one holds.

use std::path::Path;

use tomc_engine::Request;
use tomc_engine::fitting::Candidate;

use super::network::{Example, Row, Schedule, as_json, fit};
use super::{FOLDS, for_each_fold};
use crate::Result;
use crate::judge::squash;
use crate::report::Report;
use crate::sets::{Chat, Question, SETS, Set, load};

const SCHEDULE: Schedule = Schedule {
    epochs: 16,
    examples_per_step: 8,
    learning_rate: 0.006,
    weight_decay: 0.3,
    dropout: 0.1,
};
/// How many of a question's other candidates one step looks at.
const NEGATIVES: usize = 300;
/// The questions of a set whose `fit_weight` is 1 weigh this much together in the loss.
const WEIGHT_OF_A_SET: f32 = 200.0;
/// A part of a message is of use only if the rest is kept too, so it counts for this much.
const WORTH_OF_A_PART: f32 = 0.4;

/// One question's candidates.
struct Contest {
    names: Vec<&'static str>,
    /// The candidates' features. The candidates that hold evidence come first.
    rows: Vec<Row>,
    /// The share of the evidence that each of those first candidates holds.
    shares: Vec<f32>,
    weight: f32,
}

impl Contest {
    /// `weight` is the question's weight in the loss. A question gives no example if none of its
    /// candidates holds any evidence.
    fn new(set: Set, chat: &Chat, question: &Question, weight: f32) -> Option<Self> {
        let candidates = chat
            .analysis
            .candidates(&Request::new(&question.task, set.budget_tokens));
        let mut rows: Vec<(f32, Row)> = Vec::new();
        for candidate in &candidates {
            let share = share_of_evidence(chat, question, candidate);
            rows.push((share, candidate.features.map(|(_, value)| value).to_vec()));
        }
        rows.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let (mut shares, rows): (Vec<f32>, Vec<Row>) = rows.into_iter().unzip();
        shares.truncate(shares.iter().take_while(|&&share| share > 0.0).count());
        if shares.is_empty() {
            return None;
        }
        let names = candidates.first()?.features.map(|(name, _)| name).to_vec();
        Some(Self {
            names,
            rows,
            shares,
            weight,
        })
    }

    /// One in this many of the candidates without evidence is sampled.
    fn stride(&self) -> usize {
        (self.rows.len() - self.shares.len())
            .div_ceil(NEGATIVES)
            .max(1)
    }
}

impl Example for Contest {
    fn feature_names(&self) -> &[&'static str] {
        &self.names
    }

    fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn sample(&self, random: &mut fastrand::Rng) -> Vec<usize> {
        let positives = self.shares.len();
        let first_negative = positives + random.usize(..self.stride());
        let negatives = (first_negative..self.rows.len()).step_by(self.stride());
        (0..positives).chain(negatives).collect()
    }

    fn errors(&self, _: &[usize], scores: &[f32], _: &mut fastrand::Rng) -> Vec<f32> {
        let mut scores = scores.to_vec();
        // A sampled candidate stands for those that were skipped.
        for score in &mut scores[self.shares.len()..] {
            *score += (self.stride() as f32).ln();
        }
        let top_score = scores.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> = scores
            .iter()
            .map(|score| (score - top_score).exp())
            .collect();
        let total_odds: f32 = odds.iter().sum();
        let total_share: f32 = self.shares.iter().sum();
        let error = |(at, odds): (usize, &f32)| {
            let predicted_share = total_share * odds / total_odds;
            self.weight * (predicted_share - self.shares.get(at).unwrap_or(&0.0))
        };
        odds.iter().enumerate().map(error).collect()
    }
}

/// Returns the share of the question's evidence that the candidate holds.
fn share_of_evidence(chat: &Chat, question: &Question, candidate: &Candidate) -> f32 {
    let message_id = &chat.messages[candidate.turn].id;
    let Some(evidence) = question
        .evidence
        .iter()
        .find(|evidence| evidence.message_id == *message_id)
    else {
        return 0.0;
    };
    let text = squash(&chat.analysis.history().text()[candidate.span.clone()]);
    let held = evidence
        .sentences
        .iter()
        .filter(|sentence| text.contains(sentence.as_str()))
        .count();
    let share = held as f32 / evidence.sentences.len() as f32 / question.evidence.len() as f32;
    if held < evidence.sentences.len() {
        WORTH_OF_A_PART * share
    } else {
        share
    }
}

/// Measures each history with a model that was fitted without it.
pub(crate) fn cross_validate(data: &Path, report: &Report) -> Result<()> {
    let sets = load(data, &SETS)?;
    let examples = examples(&sets);
    let models = for_each_fold(|fold| {
        let others: Vec<&Contest> = examples
            .iter()
            .filter(|(chat_number, _)| chat_number % FOLDS != fold)
            .map(|(_, example)| example)
            .collect();
        fit(&others, SCHEDULE)
    });
    report.print(&sets, |chat_number, chat, request| {
        chat.analysis
            .select_with(request, &models[chat_number % FOLDS])
    })
}

pub(crate) fn print_model(data: &Path) -> Result<()> {
    let fitted_sets: Vec<Set> = SETS.into_iter().filter(Set::is_fitted_on).collect();
    let numbered = examples(&load(data, &fitted_sets)?);
    let examples: Vec<&Contest> = numbered.iter().map(|(_, example)| example).collect();
    print!("{}", as_json(&fit(&examples, SCHEDULE))?);
    Ok(())
}

/// Returns the questions that may be fitted on, each with the number of its history in its set.
fn examples(sets: &[(Set, Vec<Chat>)]) -> Vec<(usize, Contest)> {
    let mut examples = Vec::new();
    for (set, chats) in sets.iter().filter(|(set, _)| set.is_fitted_on()) {
        let question_count: usize = chats.iter().map(|chat| chat.questions.len()).sum();
        let weight = set.fit_weight * WEIGHT_OF_A_SET / question_count as f32;
        for (chat_number, chat) in chats.iter().enumerate() {
            let joined = chat.with_runs_joined();
            for chat in std::iter::once(chat).chain(&joined) {
                for question in &chat.questions {
                    if let Some(example) = Contest::new(*set, chat, question, weight) {
                        examples.push((chat_number, example));
                    }
                }
            }
        }
    }
    examples
}
