//! Finds the terms of a history that are another form or a misspelling of a task's term.

use rustc_hash::FxHashMap;

use super::TermId;

/// A shorter word is too easily taken for another.
const MIN_WORD_BYTES: usize = 4;
/// Only this many variants of each kind are looked at.
const MAX_VARIANTS: usize = 16;
/// Another form of a term drops at most this many of its letters, and adds at most this many.
const MAX_DROPPED_LETTERS: usize = 2;
const MAX_ADDED_LETTERS: usize = 4;
/// People rarely mistype the first letters, so a slip is looked for only after this many.
const SURE_LETTERS: usize = 2;
/// In a shorter word, a slip too often gives another word; a wrong letter most often of all.
const MIN_BYTES_FOR_A_SLIP: usize = 6;
const MIN_BYTES_FOR_A_WRONG_LETTER: usize = 7;

/// The longer terms of an index, in alphabetical order.
#[derive(Debug, Default)]
pub(super) struct Alphabet(Vec<(Box<str>, TermId)>);

impl Alphabet {
    pub(super) fn new(ids: &FxHashMap<Box<str>, TermId>) -> Self {
        let mut terms: Vec<_> = ids
            .iter()
            .filter(|(term, _)| is_long_word(term))
            .map(|(term, &id)| (term.clone(), id))
            .collect();
        terms.sort_unstable();
        Self(terms)
    }

    /// The terms that differ from `term` by a short ending, as "injury" does from "injured".
    pub(super) fn with_other_ending(&self, term: &str) -> Vec<TermId> {
        if !is_long_word(term) {
            return Vec::new();
        }
        let stem_length = MIN_WORD_BYTES.max(term.len() - MAX_DROPPED_LETTERS);
        self.others_starting_like(term, stem_length)
            .take(MAX_VARIANTS)
            .filter(|(other, _)| differs_by_ending(term, other))
            .map(|&(_, id)| id)
            .collect()
    }

    /// The terms that differ from `term` by a slip of the finger.
    pub(super) fn with_a_slip(&self, term: &str) -> Vec<TermId> {
        if !is_long_word(term) || term.len() < MIN_BYTES_FOR_A_SLIP {
            return Vec::new();
        }
        self.others_starting_like(term, SURE_LETTERS)
            .filter(|(other, _)| differs_by_slip(term, other))
            .take(MAX_VARIANTS)
            .map(|&(_, id)| id)
            .collect()
    }

    /// The other terms that share the first `letters` of `term`.
    fn others_starting_like(
        &self,
        term: &str,
        letters: usize,
    ) -> impl Iterator<Item = &(Box<str>, TermId)> {
        let prefix = &term[..letters];
        let first = self.0.partition_point(|(other, _)| **other < *prefix);
        self.0[first..]
            .iter()
            .take_while(move |(other, _)| other.starts_with(prefix))
            .filter(move |(other, _)| **other != *term)
    }
}

fn is_long_word(term: &str) -> bool {
    term.len() >= MIN_WORD_BYTES && term.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn common_prefix_length(term: &str, other: &str) -> usize {
    let pairs = term.bytes().zip(other.bytes());
    pairs.take_while(|(a, b)| a == b).count()
}

fn differs_by_ending(term: &str, other: &str) -> bool {
    let shared = common_prefix_length(term, other);
    let one_starts_the_other = shared == term.len().min(other.len());
    other.len() <= shared + MAX_ADDED_LETTERS && (shared > MIN_WORD_BYTES || one_starts_the_other)
}

fn differs_by_slip(term: &str, other: &str) -> bool {
    let shared = common_prefix_length(term, other);
    let typed = &term.as_bytes()[shared..];
    let meant = &other.as_bytes()[shared..];
    let swaps_letters = match (typed, meant) {
        ([a, b, typed_rest @ ..], [c, d, meant_rest @ ..]) => {
            a == d && b == c && typed_rest == meant_rest
        }
        _ => false,
    };
    let adds_a_letter = typed.get(1..) == Some(meant);
    let drops_a_letter = meant.get(1..) == Some(typed);
    let has_a_wrong_letter =
        term.len() >= MIN_BYTES_FOR_A_WRONG_LETTER && typed.get(1..) == meant.get(1..);
    swaps_letters || adds_a_letter || drops_a_letter || has_a_wrong_letter
}
