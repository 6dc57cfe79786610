//! The yardstick: short messages, and the lines of long ones, in the order of their BM25 score.
//! Speakers and dates are paid for.

use std::collections::{HashMap, HashSet};

use tomc_engine::count_tokens;
use tomc_engine::fitting::terms;

use crate::judge::SHORT_MESSAGE_CHARS;
use crate::sets::Message;

const K1: f64 = 1.2;
const B: f64 = 0.75;

pub(crate) struct Bm25<'a> {
    /// For each piece of text: its message, how it is printed with its tokens, and its number of terms.
    messages: Vec<&'a Message>,
    lines: Vec<(String, usize)>,
    lengths: Vec<f64>,
    postings: HashMap<String, HashMap<usize, f64>>,
}

impl<'a> Bm25<'a> {
    pub(crate) fn new(messages: &'a [Message]) -> Self {
        let mut index = Self {
            messages: Vec::new(),
            lines: Vec::new(),
            lengths: Vec::new(),
            postings: HashMap::new(),
        };
        let pieces = messages.iter().flat_map(|message| {
            let is_long = message.content.chars().count() > SHORT_MESSAGE_CHARS;
            let pieces = message
                .content
                .split(move |c| is_long && c == '\n')
                .map(str::trim);
            pieces
                .filter(|piece| !piece.is_empty())
                .map(move |piece| (message, piece))
        });
        for (number, (message, piece)) in pieces.enumerate() {
            let line = format!(
                "{}: {piece}\n",
                message.name.as_ref().unwrap_or(&message.role)
            );
            index.messages.push(message);
            let terms = terms(&line);
            index.lengths.push(terms.len() as f64);
            terms.into_iter().for_each(|term| {
                *index
                    .postings
                    .entry(term)
                    .or_default()
                    .entry(number)
                    .or_default() += 1.0
            });
            let tokens = count_tokens(&line);
            index.lines.push((line, tokens));
        }
        index
    }

    pub(crate) fn select(&self, task: &str, budget_tokens: usize) -> String {
        let total = self.lengths.len() as f64;
        let mean_length = self.lengths.iter().sum::<f64>() / total;
        let mut scores = vec![0.0; self.lengths.len()];
        for postings in terms(task)
            .iter()
            .filter_map(|term| self.postings.get(term))
        {
            let rarity =
                (1.0 + (total - postings.len() as f64 + 0.5) / (postings.len() as f64 + 0.5)).ln();
            for (&number, count) in postings {
                scores[number] += rarity * count * (K1 + 1.0)
                    / (count + K1 * (1.0 - B + B * self.lengths[number] / mean_length));
            }
        }
        let mut order: Vec<usize> = (0..scores.len()).rev().collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));

        let heading = |number: usize| {
            self.messages[number]
                .day()
                .map(|day| format!("{day}\n"))
                .unwrap_or_default()
        };
        let heading_tokens = count_tokens(&heading(0));
        let (mut days, mut spent) = (HashSet::new(), 0);
        order.retain(|&number| {
            let cost = self.lines[number].1
                + if days.contains(&self.messages[number].day()) {
                    0
                } else {
                    heading_tokens
                };
            let fits = spent + cost <= budget_tokens;
            if fits {
                days.insert(self.messages[number].day());
                spent += cost;
            }
            fits
        });
        order.sort_unstable();
        let text_of = |number: usize| {
            days.take(&self.messages[number].day())
                .map(|_| heading(number))
                .unwrap_or_default()
                + &self.lines[number].0
        };
        order.into_iter().map(text_of).collect()
    }
}
