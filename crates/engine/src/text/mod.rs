//! What the engine knows about writing: scripts, sentences, search terms, dates and tokens.

pub(crate) mod dates;
pub(crate) mod json;
pub(crate) mod script;
pub(crate) mod sentences;
pub(crate) mod severity;
mod stems;
pub(crate) mod terminal;
pub(crate) mod terms;
pub(crate) mod tokens;
mod vocabulary_layout;
pub(crate) mod word_key;

use std::borrow::Cow;
use std::ops::Range;

use regex::Regex;
use rustc_hash::FxHashSet;

/// A word that has to be cut may be a secret, so only this much of it is shown.
const SHOWN_BYTES_OF_A_LONG_WORD: usize = 8;

/// Compiles a pattern that is written in the source.
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("built-in patterns are valid")
}

/// The words of a list that is written with spaces between them.
pub(crate) fn word_set(words: &'static str) -> FxHashSet<&'static str> {
    words.split_whitespace().collect()
}

/// The text with each run of white space, line breaks included, as one space.
pub(crate) fn on_one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

/// Where `part`, which must be a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Where `part`, which must be a slice of `whole`, stands in it.
pub(crate) fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = offset_in(whole, part);
    start..start + part.len()
}

/// Compiles a pattern whose `\b` stands between ASCII words, which also holds beside Chinese and is
/// far quicker.
pub(crate) fn cue_pattern(source: &str) -> Regex {
    pattern(&source.replace(r"\b", r"(?-u:\b)"))
}

/// Returns `text` if it has at most `max_bytes`, or else its start and an ellipsis. It is cut
/// between words where it can be, so that no part of a secret is left without the rest.
pub fn start_of(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(max_bytes)];
    let whole_words = start.trim_end_matches(|c: char| c.is_ascii_graphic());
    let shown = if whole_words.trim().is_empty() {
        &start[..start.floor_char_boundary(SHOWN_BYTES_OF_A_LONG_WORD)]
    } else {
        whole_words.trim_end()
    };
    format!("{shown}…").into()
}

/// Whether a word may be a hash or an id in hexadecimal, even one that happens to have no digit.
pub(crate) fn is_hash(word: &str) -> bool {
    /// Git shortens a hash to this length.
    const MIN_HASH_BYTES: usize = 7;
    word.len() >= MIN_HASH_BYTES && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}
