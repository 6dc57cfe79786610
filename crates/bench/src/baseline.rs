//! The yardstick: short messages, and the lines of long ones, in the order of their BM25 score.
//! Speakers and dates are paid for.

use std::collections::{HashMap, HashSet};

use tomc_engine::count_tokens;
use tomc_engine::fitting::terms;

use crate::judge::SHORT_MESSAGE_CHARS;
use crate::sets::Message;

/// BM25's usual `k1`, which says how soon the repeats of a term stop counting.
const SATURATION: f64 = 1.2;
/// BM25's usual `b`, which says how much a long text is marked down.
const LENGTH_PENALTY: f64 = 0.75;

/// A short message, or one line of a long one.
struct Passage<'a> {
    /// The place of its message.
    message: usize,
    day: Option<&'a str>,
    /// The passage as it is printed, after its speaker.
    line: String,
    tokens: usize,
    term_count: f64,
}

impl Passage<'_> {
    fn day_heading(&self) -> String {
        self.day.map(|day| format!("{day}\n")).unwrap_or_default()
    }
}

#[derive(Default)]
pub(crate) struct Bm25<'a> {
    passages: Vec<Passage<'a>>,
    /// For each term, how often each passage holds it.
    postings: HashMap<String, HashMap<usize, f64>>,
}

impl<'a> Bm25<'a> {
    pub(crate) fn new(messages: &'a [Message]) -> Self {
        let mut index = Self::default();
        for (place, message) in messages.iter().enumerate() {
            if message.content.chars().count() > SHORT_MESSAGE_CHARS {
                for line in message.content.split('\n') {
                    index.add(place, message, line.trim());
                }
            } else {
                index.add(place, message, message.content.trim());
            }
        }
        index
    }

    fn add(&mut self, place: usize, message: &'a Message, text: &str) {
        if text.is_empty() {
            return;
        }
        let speaker = message.name.as_ref().unwrap_or(&message.role);
        let line = format!("{speaker}: {text}\n");
        let terms = terms(&line);
        let number = self.passages.len();
        self.passages.push(Passage {
            message: place,
            day: message.day(),
            tokens: count_tokens(&line),
            term_count: terms.len() as f64,
            line,
        });
        for term in terms {
            let counts = self.postings.entry(term).or_default();
            *counts.entry(number).or_default() += 1.0;
        }
    }

    /// Returns the best passages that fit the budget, in the order of the history.
    pub(crate) fn select(&self, task: &str, budget_tokens: usize) -> String {
        let mut chosen = self.those_that_fit(&self.best_first(task), budget_tokens);
        chosen.sort_unstable();

        let mut text = String::new();
        let mut written_days = HashSet::new();
        for number in chosen {
            let passage = &self.passages[number];
            if written_days.insert(passage.day) {
                text += &passage.day_heading();
            }
            text += &passage.line;
        }
        text
    }

    /// For each passage from the best on, the place of its message.
    pub(crate) fn best_messages(&self, task: &str) -> impl Iterator<Item = usize> {
        let passages = self.best_first(task).into_iter();
        passages.map(|number| self.passages[number].message)
    }

    /// Of two passages with equal scores, the later one comes first.
    fn best_first(&self, task: &str) -> Vec<usize> {
        let scores = self.scores(task);
        let mut numbers: Vec<usize> = (0..scores.len()).rev().collect();
        numbers.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        numbers
    }

    fn scores(&self, task: &str) -> Vec<f64> {
        let total = self.passages.len() as f64;
        let all_terms: f64 = self.passages.iter().map(|passage| passage.term_count).sum();
        let mean_length = all_terms / total;
        let mut scores = vec![0.0; self.passages.len()];
        for term in terms(task) {
            let Some(counts) = self.postings.get(&term) else {
                continue;
            };
            let holding = counts.len() as f64;
            let rarity = (1.0 + (total - holding + 0.5) / (holding + 0.5)).ln();
            for (&number, count) in counts {
                let length = self.passages[number].term_count;
                let length_factor = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length / mean_length;
                scores[number] +=
                    rarity * count * (SATURATION + 1.0) / (count + SATURATION * length_factor);
            }
        }
        scores
    }

    /// The first passage that is taken from a day also pays for that day's heading.
    fn those_that_fit(&self, best_first: &[usize], budget_tokens: usize) -> Vec<usize> {
        let heading_tokens = count_tokens(&self.passages[0].day_heading());
        let mut chosen = Vec::new();
        let mut paid_days = HashSet::new();
        let mut spent = 0;
        for &number in best_first {
            let passage = &self.passages[number];
            let mut cost = passage.tokens;
            if !paid_days.contains(&passage.day) {
                cost += heading_tokens;
            }
            if spent + cost <= budget_tokens {
                paid_days.insert(passage.day);
                spent += cost;
                chosen.push(number);
            }
        }
        chosen
    }
}
