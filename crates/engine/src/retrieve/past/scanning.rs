//! Finds a question's terms in the text of a passage.

use rustc_hash::{FxHashMap, FxHashSet};

use super::question::{Term, TermSet};
use crate::text::terms::{base_form, for_each_word, is_stop_word, shortened, terms_of_word};

/// Stemming leaves this much of a word's start as it is.
const STEM_START_BYTES: usize = 2;

/// What a text has of the question.
#[derive(Clone, Copy, Default)]
pub(super) struct Scan {
    pub(super) terms: TermSet,
    /// The terms that stand beside one another as they do in the question.
    pub(super) in_phrases: TermSet,
    /// How many words the longest such phrase has.
    pub(super) longest_phrase: usize,
    pub(super) matching_words: usize,
    pub(super) words: usize,
}

pub(super) struct Scanner<'a> {
    bits: FxHashMap<&'a str, TermSet>,
    starts: FxHashSet<&'a str>,
    /// The terms of each word that has been met, or `None` for a word of grammar. Stemming is slow,
    /// and words repeat.
    words: FxHashMap<&'a str, Option<TermSet>>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(terms: &'a [Term]) -> Self {
        let bits = terms.iter().enumerate();
        Self {
            bits: bits
                .map(|(place, term)| (&*term.text, 1 << place))
                .collect(),
            starts: terms
                .iter()
                .filter_map(|term| term.text.get(..STEM_START_BYTES))
                .collect(),
            words: FxHashMap::default(),
        }
    }

    pub(super) fn scan(&mut self, text: &'a str) -> Scan {
        let mut scan = Scan::default();
        let mut previous: TermSet = 0;
        let mut phrase = 0;
        for_each_word(text, |word| {
            let Some(terms) = self.terms_of(word) else {
                return;
            };
            scan.words += 1;
            scan.matching_words += usize::from(terms != 0);
            scan.terms |= terms;
            // One term of the question may be skipped.
            if terms & (previous << 1 | previous << 2) == 0 {
                phrase = usize::from(terms != 0);
            } else {
                scan.in_phrases |= terms | previous;
                phrase += 1;
            }
            scan.longest_phrase = scan.longest_phrase.max(phrase);
            previous = terms;
        });
        scan
    }

    fn terms_of(&mut self, word: &'a str) -> Option<TermSet> {
        *self.words.entry(word).or_insert_with(|| {
            // Most words are plain ones that start unlike any term, and need no stemming.
            if word.bytes().all(|byte| byte.is_ascii_lowercase())
                && let Some(start) = base_form(word).get(..STEM_START_BYTES)
                && !self.starts.contains(start)
            {
                return (!is_stop_word(word)).then_some(0);
            }
            let terms = terms_of_word(word).into_iter().map(shortened);
            let bits = terms.map(|term| self.bits.get(&*term).copied().unwrap_or(0));
            bits.reduce(|all, bit| all | bit)
        })
    }
}
