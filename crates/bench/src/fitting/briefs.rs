//! Fits the selector of briefs.
//!
//! The loss is what we measure. Each sentence is taken with a chance that rises with its score,
//! above a threshold at which the expected size is the budget. The network is moved to raise the
//! expected number of facts that the brief holds, less a penalty for each stale line.

use std::collections::BTreeSet;
use std::path::Path;

use tomc_engine::fitting::{Model, SLOTS, WordingModel, WordingScores};

use super::network::{self, Example, Row, Schedule, as_json};
use super::wording::{self, Case};
use super::{FOLDS, for_each_fold, sigmoid};
use crate::Result;
use crate::handoffs::cuts::{Cut, CutChoice, Label, Part, normalised};
use crate::handoffs::facts;

const SCHEDULE: Schedule = Schedule {
    epochs: 24,
    examples_per_step: 2,
    learning_rate: 0.007,
    weight_decay: 0.1,
    dropout: 0.2,
};
const WORDING_PENALTY: f32 = 1.0;
/// A fact is worth 1. One of the few lines that would mislead most costs nearly as much, and any
/// other overtaken line a quarter of that.
const STALE_COST: f32 = 0.9;
const LESS_STALE_COST: f32 = STALE_COST / 4.0;
/// A sentence costs this many tokens besides its own: for the marks around it, and for the reader's
/// attention, so that the shortest remarks do not win by their size.
const TOKENS_PER_SENTENCE: f32 = 7.0;
/// Each step draws one of these as the tokens that a brief has left for its story.
const STORY_BUDGETS: [f32; 4] = [700.0, 1450.0, 1450.0, 2400.0];
/// A short chat is given only this share of its own size, so that it too has something to teach.
const MAX_SHARE_OF_CHAT: f32 = 0.6;
/// A small pull toward zero keeps the scores from growing without end.
const SCORE_DECAY: f32 = 0.0005;
/// The threshold is sought between minus and plus this, in so many halvings.
const MAX_THRESHOLD: f32 = 15.0;
const THRESHOLD_HALVINGS: usize = 14;
/// No sentence is quite certain to be taken, so that the others of its label still have a slope.
const MAX_CHANCE: f32 = 0.999;

/// The sentences that hold one label, and what it is worth to hold any of them.
struct Target {
    sentences: Vec<usize>,
    worth: f32,
}

/// One cut's sentences.
struct Story {
    names: Vec<&'static str>,
    rows: Vec<Row>,
    costs: Vec<f32>,
    targets: Vec<Target>,
}

impl Story {
    fn new(cut: &Cut, wording_models: &WordingModels) -> Self {
        let scores = wording_models.scores_of(cut);
        let mut names = Vec::new();
        let mut rows = Vec::new();
        cut.chat.for_each_features(&scores, |features| {
            let values: Row;
            (names, values) = features.iter().copied().unzip();
            rows.push(values);
        });
        Self {
            names,
            rows,
            costs: cut
                .chat
                .quotables()
                .map(|quotable| quotable.tokens as f32 + TOKENS_PER_SENTENCE)
                .collect(),
            targets: targets_of(cut),
        }
    }

    /// The chance of taking each sentence, if the expected size is to be `budget`.
    fn chances(&self, scores: &[f32], budget: f32) -> Vec<f32> {
        let chances_above = |threshold: f32| {
            scores
                .iter()
                .map(move |score| sigmoid(score - threshold).min(MAX_CHANCE))
        };
        let mut low = -MAX_THRESHOLD;
        let mut high = MAX_THRESHOLD;
        for _ in 0..THRESHOLD_HALVINGS {
            let middle = low.midpoint(high);
            let size: f32 = chances_above(middle)
                .zip(&self.costs)
                .map(|(chance, cost)| chance * cost)
                .sum();
            if size > budget {
                low = middle;
            } else {
                high = middle;
            }
        }
        chances_above(high).collect()
    }
}

impl Example for Story {
    fn feature_names(&self) -> &[&'static str] {
        &self.names
    }

    fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn errors(&self, _: &[usize], scores: &[f32], random: &mut fastrand::Rng) -> Vec<f32> {
        let budget = STORY_BUDGETS[random.usize(..STORY_BUDGETS.len())];
        let chances = self.chances(
            scores,
            budget.min(MAX_SHARE_OF_CHAT * self.costs.iter().sum::<f32>()),
        );

        // A sentence gains a label's worth if no other sentence of that label is taken.
        let mut gains = vec![0.0; scores.len()];
        for Target { sentences, worth } in &self.targets {
            let none_taken: f32 = sentences.iter().map(|&at| 1.0 - chances[at]).product();
            for &at in sentences {
                gains[at] += worth * none_taken / (1.0 - chances[at]);
            }
        }
        // Taking more of one sentence takes less of those near the threshold, which sets the price
        // of a token.
        let slopes: Vec<f32> = chances
            .iter()
            .map(|chance| chance * (1.0 - chance))
            .collect();
        let weighted = |values: &[f32]| {
            values
                .iter()
                .zip(&slopes)
                .map(|(value, slope)| value * slope)
                .sum::<f32>()
        };
        let price = weighted(&gains) / weighted(&self.costs);
        let error = |at: usize| {
            (price * self.costs[at] - gains[at]) * slopes[at] + SCORE_DECAY * scores[at]
        };
        (0..scores.len()).map(error).collect()
    }
}

/// The state of the work names the files, so the story need not.
fn targets_of(cut: &Cut) -> Vec<Target> {
    let text = SentenceText::of(cut);
    let facts = cut.facts.iter().filter(|fact| !fact.names_file());
    let labels = facts
        .map(|fact| (fact, 1.0))
        .chain(cut.stale.iter().map(|line| (line, -STALE_COST)))
        .chain(cut.less_stale.iter().map(|line| (line, -LESS_STALE_COST)));
    let targets = labels.map(|(label, worth)| Target {
        sentences: text.sentences_holding(label),
        worth,
    });
    targets.collect()
}

/// A cut's sentences as one normalised text, in which a label may run from one into the next.
struct SentenceText {
    text: String,
    starts: Vec<usize>,
}

impl SentenceText {
    fn of(cut: &Cut) -> Self {
        let mut text = String::new();
        let mut starts = Vec::new();
        for quotable in cut.chat.quotables() {
            starts.push(text.len());
            text.extend([&normalised(quotable.text), " "]);
        }
        Self { text, starts }
    }

    /// The sentences in which one of a label's wordings has its middle.
    fn sentences_holding(&self, label: &Label) -> Vec<usize> {
        let mut sentences = BTreeSet::new();
        for words in &label.wordings {
            for (at, _) in self.text.match_indices(words.as_str()) {
                let middle = at + words.len() / 2;
                sentences.insert(self.starts.partition_point(|&start| start <= middle) - 1);
            }
        }
        sentences.into_iter().collect()
    }
}

/// The two models that judge a sentence's wording.
struct WordingModels {
    needed: Box<[u8; SLOTS]>,
    overtaken: Box<[u8; SLOTS]>,
}

impl WordingModels {
    fn fit(cuts: &[&Cut]) -> Self {
        let targets: Vec<Vec<Target>> = cuts.iter().map(|cut| targets_of(cut)).collect();
        let fit_for = |is_wanted: fn(&Target) -> bool| {
            let mut cases = Vec::new();
            for (cut, targets) in cuts.iter().zip(&targets) {
                let wanted = targets.iter().filter(|target| is_wanted(target));
                let positives: BTreeSet<usize> =
                    wanted.flat_map(|target| target.sentences.clone()).collect();
                // The cuts of one session repeat its sentences.
                let repeats = cuts
                    .iter()
                    .filter(|other| other.session == cut.session)
                    .count();
                cases.extend(cut.chat.quotables().enumerate().map(|(at, quotable)| Case {
                    wording: quotable.wording,
                    is_positive: positives.contains(&at),
                    weight: 1.0 / repeats as f32,
                }));
            }
            wording::fit(&cases, WORDING_PENALTY)
        };
        Self {
            needed: fit_for(|target| target.worth > 0.0),
            overtaken: fit_for(|target| target.worth < 0.0),
        }
    }

    fn scores_of(&self, cut: &Cut) -> Vec<WordingScores> {
        let scores = cut.chat.quotables().map(|quotable| WordingScores {
            needed: WordingModel(&self.needed).log_odds(quotable.wording),
            overtaken: WordingModel(&self.overtaken).log_odds(quotable.wording),
        });
        scores.collect()
    }
}

/// A session's id is random, so its bytes spread the sessions over the folds.
fn fold_of(cut: &Cut) -> usize {
    cut.session.bytes().map(usize::from).sum::<usize>() % FOLDS
}

fn is_fitted_on(cut: &Cut, without_fold: Option<usize>) -> bool {
    cut.part == Part::Fitting && Some(fold_of(cut)) != without_fold
}

fn cuts_to_fit_on(cuts: &[Cut], without_fold: Option<usize>) -> Vec<&Cut> {
    cuts.iter()
        .filter(|cut| is_fitted_on(cut, without_fold))
        .collect()
}

/// The network must learn how far to trust the wording of sentences that the wording models have
/// not seen, so each cut is scored by models that were fitted without it.
fn stories_of(cuts: &[Cut]) -> Vec<Story> {
    let models = for_each_fold(|fold| WordingModels::fit(&cuts_to_fit_on(cuts, Some(fold))));
    cuts.iter()
        .map(|cut| Story::new(cut, &models[fold_of(cut)]))
        .collect()
}

fn fit_network(cuts: &[Cut], stories: &[Story], without_fold: Option<usize>) -> Model {
    let fitted_on = cuts
        .iter()
        .zip(stories)
        .filter(|(cut, _)| is_fitted_on(cut, without_fold));
    let examples: Vec<&Story> = fitted_on.map(|(_, story)| story).collect();
    network::fit(&examples, SCHEDULE)
}

pub(crate) fn write_models(choice: &CutChoice, folder: &Path) -> Result<()> {
    let cuts = choice.load(|part| part == Part::Fitting)?;
    let network = fit_network(&cuts, &stories_of(&cuts), None);
    let wording = WordingModels::fit(&cuts_to_fit_on(&cuts, None));
    std::fs::write(folder.join("model.json"), as_json(&network)?)?;
    std::fs::write(folder.join("needed.weights"), *wording.needed)?;
    std::fs::write(folder.join("overtaken.weights"), *wording.overtaken)?;
    Ok(())
}

pub(crate) fn cross_validate(choice: &CutChoice) -> Result<()> {
    let mut cuts = choice.load(|part| part != Part::Unread)?;
    let stories = stories_of(&cuts);
    let networks = for_each_fold(|fold| fit_network(&cuts, &stories, Some(fold)));
    for (cut, story) in cuts.iter_mut().zip(&stories) {
        let network = &networks[fold_of(cut)];
        cut.chat
            .set_worths(story.rows.iter().map(|row| network.score(row)).collect());
    }
    facts::print(&cuts, choice)
}
