//! The terms of each sentence of a chat, and how much two sentences have in common.

use crate::retrieve::TermId;
use crate::retrieve::index::{Index, Posting};

/// Every sentence counts as this much heavier than its terms, so that one shared word does not make
/// two very short sentences alike.
const WEIGHT_PADDING: f32 = 4.0;
/// For each term, a sentence is compared with only this many holders on either side of it. This
/// keeps the work in proportion to the length of the chat.
const NEAREST_HOLDERS: usize = 24;

/// A term weighs more the fewer sentences hold it, and a sentence weighs as much as its terms.
#[derive(Debug)]
pub(crate) struct Vocabulary {
    pub(crate) index: Index,
    term_weights: Vec<f32>,
    /// Each sentence's distinct terms, in order of their ids.
    terms: Vec<Vec<TermId>>,
    sentence_weights: Vec<f32>,
}

impl Vocabulary {
    pub(super) fn new(sentences: &[&str]) -> Self {
        let index = Index::of_texts(sentences.iter().copied());
        let rarity = |term: usize| {
            let holders = index.postings(term as TermId).len();
            (sentences.len() as f32 / holders as f32).ln_1p()
        };
        let term_weights: Vec<f32> = (0..index.term_count()).map(rarity).collect();
        let mut terms = Vec::new();
        let mut sentence_weights = Vec::new();
        for sentence in 0..sentences.len() {
            let mut distinct = index.terms_of(sentence).to_vec();
            distinct.sort_unstable();
            distinct.dedup();
            let weight: f32 = distinct
                .iter()
                .map(|&term| term_weights[term as usize])
                .sum();
            sentence_weights.push(weight + WEIGHT_PADDING);
            terms.push(distinct);
        }
        Self {
            index,
            term_weights,
            terms,
            sentence_weights,
        }
    }

    pub(crate) fn terms_of(&self, sentence: usize) -> &[TermId] {
        &self.terms[sentence]
    }

    pub(crate) fn weight_of(&self, sentence: usize) -> f32 {
        self.sentence_weights[sentence]
    }

    /// The mean of `value` over a sentence's terms, each by its weight. It is between 0 and 1 if
    /// every value is.
    pub(crate) fn mean_over_terms(&self, sentence: usize, value: impl Fn(TermId) -> f32) -> f32 {
        let terms = self.terms[sentence].iter();
        let sum: f32 = terms
            .map(|&term| self.term_weights[term as usize] * value(term))
            .sum();
        sum / self.sentence_weights[sentence]
    }

    /// The share of a sentence's weight that `other` holds too.
    pub(crate) fn share_held_by(&self, sentence: usize, other: usize) -> f32 {
        let others = &self.terms[other];
        self.mean_over_terms(sentence, |term| {
            f32::from(others.binary_search(&term).is_ok())
        })
    }

    /// Calls `visit` for each sentence in turn, with the sentences that share terms with it and the
    /// weight that each one shares.
    pub(crate) fn for_each_with_its_likes(&self, mut visit: impl FnMut(usize, &[(usize, f32)])) {
        let mut shared_weights = vec![0.0; self.terms.len()];
        let mut likes: Vec<(usize, f32)> = Vec::new();
        for (sentence, terms) in self.terms.iter().enumerate() {
            likes.clear();
            for &term in terms {
                for holder in self.nearest_holders(term, sentence) {
                    let other = holder.passage as usize;
                    if other != sentence && shared_weights[other] == 0.0 {
                        likes.push((other, 0.0));
                    }
                    shared_weights[other] += self.term_weights[term as usize];
                }
            }
            shared_weights[sentence] = 0.0;
            for (other, weight) in &mut likes {
                *weight = std::mem::take(&mut shared_weights[*other]);
            }
            visit(sentence, &likes);
        }
    }

    fn nearest_holders(&self, term: TermId, sentence: usize) -> &[Posting] {
        let holders = self.index.postings(term);
        let own = holders.partition_point(|holder| (holder.passage as usize) < sentence);
        &holders[own.saturating_sub(NEAREST_HOLDERS)..holders.len().min(own + NEAREST_HOLDERS + 1)]
    }
}
