//! Finds rows of words that no sentence would hold, and that may therefore be a passphrase.

use std::ops::Range;

use crate::text::span_in;
use crate::text::terms::is_stop_word;

/// Fewer words in a row with no grammar between them could be part of a sentence.
pub(super) const MIN_PHRASE_WORDS: usize = 4;
/// A wallet's recovery phrase has one of these numbers of words.
const SEED_WORD_COUNTS: [usize; 5] = [12, 15, 18, 21, 24];
/// The words of a recovery phrase have such lengths.
const SEED_WORD_BYTES: Range<usize> = 3..9;

/// The sentence that presents a recovery phrase may add this many words, as "my words are" does.
const MAX_LEADING_WORDS: usize = 3;
/// A shorter stretch cannot hold a phrase, and is not split into words.
const MIN_STRETCH_BYTES: usize = 15;

/// The stretches of `text` that are made of lower-case words with single spaces between them.
fn plain_stretches(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let pieces = text
        .split(|c: char| !c.is_ascii_lowercase() && c != ' ')
        .filter(|piece| piece.len() >= MIN_STRETCH_BYTES);
    pieces.map(|piece| {
        // A letter at either end may belong to a word that also has a capital or a digit.
        let span = span_in(text, piece);
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let mut words: Vec<&str> = piece.split(' ').collect();
        if text[span.end..].starts_with(is_in_word) {
            words.pop();
        }
        if text[..span.start].ends_with(is_in_word) && !words.is_empty() {
            words.remove(0);
        }
        words
    })
}

fn span_of(text: &str, words: &[&str]) -> Option<Range<usize>> {
    Some(span_in(text, words.first()?).start..span_in(text, words.last()?).end)
}

/// The rows of words in `stretch` that have no word of grammar among them. Only a label can tell
/// whether one is secret.
pub(super) fn candidates(text: &str, stretch: &str) -> Vec<Range<usize>> {
    let mut phrases = Vec::new();
    for words in plain_stretches(stretch) {
        let rows = words.split(|word| word.is_empty() || is_stop_word(word));
        let opens_with_verb = |row: &[&str]| row[0].ends_with("ed") || row[0].ends_with("ing");
        let rows = rows.filter(|row| row.len() >= MIN_PHRASE_WORDS && !opens_with_verb(row));
        phrases.extend(rows.filter_map(|row| span_of(text, row)));
    }
    phrases
}

/// Finds the recovery phrases of wallets, which need no label.
pub(super) fn find_seeds(text: &str) -> Vec<Range<usize>> {
    let mut seeds = Vec::new();
    for words in plain_stretches(text).filter(|words| words.len() >= SEED_WORD_COUNTS[0]) {
        for row in words.split(|word| !SEED_WORD_BYTES.contains(&word.len())) {
            let Some(&count) = SEED_WORD_COUNTS.iter().rfind(|&&count| count <= row.len()) else {
                continue;
            };
            let seed = &row[row.len() - count..];
            if row.len() <= count + MAX_LEADING_WORDS && !reads_as_a_sentence(seed) {
                seeds.extend(span_of(text, seed));
            }
        }
    }
    seeds
}

/// A wallet's words are seldom words of grammar, and seldom have an ending.
fn reads_as_a_sentence(words: &[&str]) -> bool {
    let grammar = words.iter().filter(|word| is_stop_word(word)).count();
    let inflected = words
        .iter()
        .filter(|word| word.ends_with('s') || word.ends_with("ed"))
        .count();
    let has_sentence_words = words
        .iter()
        .any(|word| ["the", "and", "for", "with", "that"].contains(word));
    grammar * 6 > words.len() || inflected * 4 > words.len() || has_sentence_words
}
