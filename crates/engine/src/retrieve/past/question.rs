//! A question's terms, and how much each of them counts.

use rustc_hash::FxHashSet;

use super::lexicon::Lexicon;
use crate::text::is_hash;
use crate::text::offset_in;
use crate::text::script::is_unspaced;
use crate::text::terms::{for_each_word, is_glyph, shortened, terms_of_word};

/// Only this many terms are looked up. What follows them in a pasted error is its stack trace.
const MAX_TERMS: usize = 96;
/// Even a new index counts as this large, so that a term which is in its only chunk is still rare.
const MIN_CHUNKS: f32 = 30.0;
/// A term that is in one chunk only may be there by chance, so each counts as in this many more.
const HOLDERS_PRIOR: f32 = 3.0;
/// A session's subject comes back in many of its chunks, where a passing word does not. A term's
/// weight is multiplied by its chunks for each session, and by its emphasis, to these powers.
const CLUSTERING_POWER: f32 = 0.4;
const EMPHASIS_POWER: f32 = 1.4;
/// One Chinese character says this much beside a word. A pair may straddle two words, and the parts
/// of a name repeat it.
const GLYPH_SHARE: f32 = 0.25;
const PAIR_SHARE: f32 = 0.7;
const PART_SHARE: f32 = 0.6;

/// One bit for each term of a question, in the order of the question.
pub(super) type TermSet = u128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TermKind {
    Word,
    /// A part of a name such as `retryCount`.
    Part,
    Pair,
    Glyph,
}

impl TermKind {
    pub(super) fn is_unspaced(self) -> bool {
        matches!(self, Self::Pair | Self::Glyph)
    }
}

pub(super) struct Term {
    pub(super) text: String,
    pub(super) kind: TermKind,
    /// It is written as a name is, so it is no paraphrase, and the answer should have it.
    pub(super) is_name: bool,
    /// How many chunks of the whole index hold it, and how many sessions.
    pub(super) holders: usize,
    pub(super) sessions: usize,
    /// How much it counts in a match.
    pub(super) weight: f32,
}

impl Term {
    /// Whether it is a number or an id that no chunk holds. A pasted error has
    /// other ids each time that it occurs, so such a term tells nothing about the answer.
    pub(super) fn is_new_id(&self) -> bool {
        self.holders == 0 && self.text.contains(|c: char| c.is_ascii_digit())
    }
}

/// The distinct terms of a question in their order, not yet looked up or weighed.
pub(super) fn typed_terms(question: &str) -> Vec<Term> {
    let mut seen = FxHashSet::default();
    let mut terms = Vec::new();
    let is_mixed = question.contains(is_unspaced);
    for_each_word(question, |word| {
        let is_name =
            !word.starts_with(is_unspaced) && (is_mixed || is_written_as_name(word, question));
        let own_terms = terms_of_word(word).into_iter().map(shortened);
        // The runs of letters and of digits in a hash would match others by chance.
        let wanted = if is_hash(word) { 1 } else { MAX_TERMS };
        for (place, text) in own_terms.take(wanted).enumerate() {
            let kind = if is_glyph(&text) {
                TermKind::Glyph
            } else if text.starts_with(is_unspaced) {
                TermKind::Pair
            } else if place > 0 {
                TermKind::Part
            } else {
                TermKind::Word
            };
            if terms.len() < MAX_TERMS && seen.insert(text.clone()) {
                terms.push(Term {
                    text,
                    kind,
                    is_name: is_name && kind == TermKind::Word,
                    holders: 0,
                    sessions: 0,
                    weight: 0.0,
                });
            }
        }
    });
    terms
}

/// Whether a word of the question has a capital that starts no sentence, or is part of a path or
/// an identifier.
fn is_written_as_name(word: &str, question: &str) -> bool {
    let start = offset_in(question, word);
    let before = question[..start].trim_end();
    let starts_sentence = before.is_empty() || before.ends_with(['.', '?', '!']);
    let mut after = question[start + word.len()..].chars();
    let joins = |c: char| matches!(c, '.' | '_' | '/');
    word.chars()
        .skip(starts_sentence.into())
        .any(char::is_uppercase)
        || question[..start].ends_with(joins)
        || (after.next().is_some_and(joins) && after.next().is_some_and(char::is_alphanumeric))
}

/// Sets the weights of terms that have been looked up.
pub(super) fn weigh(terms: &mut [Term], chunks_in_index: usize, lexicon: &Lexicon<'_>) {
    // Where few sessions are in Chinese, any Chinese word would seem rare. The commonest of the
    // question's characters is taken to be in half of the chunks that are.
    let unspaced = terms.iter().filter(|term| term.kind.is_unspaced());
    let commonest = unspaced.map(|term| term.holders).max().unwrap_or(0);
    let unspaced_chunks = chunks_in_index.min(2 * commonest);
    for term in terms {
        let (share, chunks) = match term.kind {
            TermKind::Word => (1.0, chunks_in_index),
            TermKind::Part => (PART_SHARE, chunks_in_index),
            TermKind::Pair => (PAIR_SHARE, unspaced_chunks),
            TermKind::Glyph => (GLYPH_SHARE, unspaced_chunks),
        };
        let prior = if term.holders > 0 { HOLDERS_PRIOR } else { 1.0 };
        let rarity = ((chunks as f32 + MIN_CHUNKS) / (term.holders as f32 + prior))
            .ln()
            .max(0.0);
        let clustering = (term.holders as f32 + 1.0) / (term.sessions as f32 + 1.0);
        let emphasis = lexicon.emphases.get(&*term.text).unwrap_or(&1.0);
        term.weight =
            share * rarity * clustering.powf(CLUSTERING_POWER) * emphasis.powf(EMPHASIS_POWER);
    }
}

/// The terms of a question that a search looks up.
pub fn terms_of_question(question: &str) -> Vec<String> {
    let terms = typed_terms(question).into_iter();
    terms.map(|term| term.text).collect()
}

/// The places of the terms in a set.
pub(super) fn members(mut set: TermSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(place)
    })
}
