//! Fits the search of past sessions: its lexicon, and then its network.
//!
//! The softmax of the candidates' scores is pulled toward the passages that hold an answer, or toward
//! the candidate that stands for none. Each question is also asked of a few sessions only, with its
//! answer among them and without, as it would be by a new user.

use std::collections::BTreeSet;
use std::path::Path;

use tomc_engine::Limits;
use tomc_engine::fitting::Model;
use tomc_engine::past::{ChunkId, Heading, PastCandidates, SessionNumber};

use super::lexicon::FittedLexicon;
use super::network::{self, Example, Row, Schedule, as_json};
use super::{FOLDS, for_each_fold};
use crate::Result;
use crate::handoffs::cuts::Part;
use crate::past::corpus::Corpus;
use crate::past::questions::{Question, load_questions};
use crate::past::verdicts::{REPLY_TOKENS, Verdicts};

const SCHEDULE: Schedule = Schedule {
    epochs: 20,
    examples_per_step: 8,
    learning_rate: 0.008,
    weight_decay: 0.2,
    dropout: 0.1,
};
/// One step looks at one in this many of the passages that hold no answer.
const STRIDE: usize = 3;
/// Finding the right session counts this much beside finding the passage.
const SESSION_WEIGHT: f32 = 0.7;
/// A question that is asked of a few sessions counts this much.
const SMALL_INDEX_WEIGHT: f32 = 0.4;
const SMALL_INDEX_SESSIONS: [usize; 4] = [1, 3, 10, 40];
/// A reply's summary and each heading take about so many tokens.
const SUMMARY_TOKENS: usize = 50;
const USUAL_HEADING: &str = "## Fix the retry of the release build on macOS (Claude Code, shop, 2026-03-02, \
    7c1e52b9-30d4-4a6f-9b82-e05a1d7c43f6)";
const SHOWN_SESSIONS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Answer,
    /// The candidate that stands for no answer, where there is one.
    Nothing,
    InRightSession,
    Wrong,
}

/// One question's candidates, in the order of their standings.
struct Contest {
    names: Vec<&'static str>,
    rows: Vec<Row>,
    standings: Vec<Standing>,
    weight: f32,
    fold: usize,
}

impl Contest {
    /// There is no contest if there is an answer and no candidate is even of its session.
    fn new(
        question: &Question,
        found: PastCandidates,
        has_answer: bool,
        weight: f32,
    ) -> Option<Self> {
        let is_right = |id: ChunkId| {
            let mut answering = question.answering_chunks.iter();
            answering.any(|(chunk, _)| chunk.session() == id.session())
        };
        let standings = found.passages.iter().map(|passage| {
            if !has_answer || !is_right(passage.chunk) {
                Standing::Wrong
            } else if question.is_answered_by(found.chunks.text_of(passage)) {
                Standing::Answer
            } else {
                Standing::InRightSession
            }
        });
        let last = if has_answer {
            Standing::Nothing
        } else {
            Standing::Answer
        };
        let mut rows: Vec<(Standing, Row)> = standings.chain([last]).zip(found.rows).collect();
        rows.sort_by_key(|&(standing, _)| standing);
        let (standings, rows): (Vec<Standing>, Vec<Row>) = rows.into_iter().unzip();
        let can_teach =
            standings.contains(&Standing::Answer) || standings.contains(&Standing::InRightSession);
        can_teach.then_some(Self {
            names: found.feature_names,
            rows,
            standings,
            weight,
            fold: fold_of(question),
        })
    }

    /// The answers and the candidate for none are in every sample.
    fn always_sampled(&self) -> usize {
        self.standings
            .partition_point(|&standing| standing <= Standing::Nothing)
    }

    /// The places that a sample looks at, if it skips to `first` after those that it always has.
    fn places(&self, first: usize) -> Vec<usize> {
        let always = self.always_sampled();
        (0..always)
            .chain((always + first..self.rows.len()).step_by(STRIDE))
            .collect()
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
        self.places(random.usize(..STRIDE))
    }

    fn errors(&self, places: &[usize], scores: &[f32], _: &mut fastrand::Rng) -> Vec<f32> {
        let top_score = scores.iter().copied().fold(f32::MIN, f32::max);
        let mut odds: Vec<f32> = scores
            .iter()
            .map(|score| (score - top_score).exp())
            .collect();
        // A sampled candidate stands for those that were skipped.
        for odds in &mut odds[self.always_sampled()..] {
            *odds *= STRIDE as f32;
        }
        let total: f32 = odds.iter().sum();
        let mut errors = vec![0.0; scores.len()];
        let goals: [(&[Standing], f32); 2] = [
            (&[Standing::Answer], 1.0),
            (
                &[Standing::Answer, Standing::InRightSession],
                SESSION_WEIGHT,
            ),
        ];
        for (wanted, weight) in goals {
            let wanted_odds =
                |at: usize| odds[at] * f32::from(wanted.contains(&self.standings[places[at]]));
            let wanted_total: f32 = (0..odds.len()).map(wanted_odds).sum();
            if wanted_total == 0.0 {
                continue;
            }
            for (at, error) in errors.iter_mut().enumerate() {
                *error +=
                    self.weight * weight * (odds[at] / total - wanted_odds(at) / wanted_total);
            }
        }
        errors
    }
}

/// The questions on one session are in one fold.
fn fold_of(question: &Question) -> usize {
    let key = question.session.as_ref().unwrap_or(&question.text);
    key.bytes().map(usize::from).sum::<usize>() % FOLDS
}

/// The sessions and the questions for fitting.
struct Material {
    corpus: Corpus,
    questions: Vec<Question>,
    /// The network must learn how far to trust the lexicon on questions that it was not fitted on.
    lexicon_without_fold: Vec<FittedLexicon>,
}

impl Material {
    fn load(sessions: &Path) -> Result<Self> {
        let corpus = Corpus::load(sessions)?;
        let questions = load_questions(sessions, &corpus, Part::Fitting)?;
        let lexicon_without_fold = for_each_fold(|fold| {
            let others = questions
                .iter()
                .filter(|question| fold_of(question) != fold);
            FittedLexicon::fit(&corpus, &others.collect::<Vec<_>>())
        });
        Ok(Self {
            corpus,
            questions,
            lexicon_without_fold,
        })
    }

    fn candidates(&self, question: &Question, members: BTreeSet<SessionNumber>) -> PastCandidates {
        let index = self.corpus.of_only(members);
        let lexicon = self.lexicon_without_fold[fold_of(question)].as_lexicon();
        let Ok(found) = PastCandidates::find(&index, &index.scope, &question.text, Some(&lexicon));
        found
    }

    fn contests(&self) -> Vec<Contest> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut contests = Vec::new();
        for question in &self.questions {
            let has_answer = question.session.is_some();
            let whole = self.candidates(question, self.corpus.numbers().collect());
            contests.extend(Contest::new(question, whole, has_answer, 1.0));

            let listed = question
                .answering_chunks
                .iter()
                .filter(|(_, is_listed)| *is_listed);
            let right: Vec<SessionNumber> = listed.map(|(id, _)| id.session()).collect();
            let others = self
                .corpus
                .numbers()
                .filter(|number| !right.contains(number));
            let size = SMALL_INDEX_SESSIONS[random.usize(..SMALL_INDEX_SESSIONS.len())];
            let mut members = random.choose_multiple(others, size);
            // Three in four of the small indexes have the answer.
            let keeps_answer = !right.is_empty() && random.usize(..4) > 0;
            if keeps_answer {
                members[0] = right[0];
            }
            let small = self.candidates(question, members.into_iter().collect());
            contests.extend(Contest::new(
                question,
                small,
                keeps_answer,
                SMALL_INDEX_WEIGHT,
            ));
        }
        contests
    }
}

fn fit_network(contests: &[Contest], without_fold: Option<usize>) -> Model {
    let fitted_on = contests
        .iter()
        .filter(|contest| Some(contest.fold) != without_fold);
    network::fit(&fitted_on.collect::<Vec<_>>(), SCHEDULE)
}

pub(crate) fn write_models(sessions: &Path, folder: &Path) -> Result<()> {
    let material = Material::load(sessions)?;
    let network = fit_network(&material.contests(), None);
    std::fs::write(folder.join("model.json"), as_json(&network)?)?;
    let questions: Vec<&Question> = material.questions.iter().collect();
    FittedLexicon::fit(&material.corpus, &questions).write(folder)
}

pub(crate) fn cross_validate(sessions: &Path) -> Result<()> {
    let material = Material::load(sessions)?;
    let contests = material.contests();
    let networks = for_each_fold(|fold| fit_network(&contests, Some(fold)));
    let corpus = &material.corpus;
    let limits = Limits {
        budget_tokens: REPLY_TOKENS - SUMMARY_TOKENS,
        max_chars: None,
    };
    let mut verdicts = Verdicts::default();
    for question in &material.questions {
        let candidates = material.candidates(question, corpus.numbers().collect());
        let findings = candidates.scored(Some(&networks[fold_of(question)]));
        let shown = findings.sessions().into_iter().take(SHOWN_SESSIONS);
        let headings = shown.map(|best| Heading {
            session: best.session(),
            text: USUAL_HEADING.to_owned(),
        });
        let page = findings.answer(&headings.collect::<Vec<_>>(), limits);
        let numbers = page.sessions.iter().map(|quoted| quoted.session.0 as usize);
        let found: Vec<&str> = numbers.map(|number| &*corpus.sessions[number].id).collect();
        verdicts.count(question, &found, &page.text, corpus);
    }
    verdicts.print();
    Ok(())
}
