//! What the engine knows about writing: scripts, sentences, search terms, dates and tokens.

pub(crate) mod cues;
pub(crate) mod dates;
pub(crate) mod json;
pub(crate) mod script;
pub(crate) mod sentences;
pub(crate) mod terms;
pub(crate) mod tokens;

use regex::Regex;
use rustc_hash::FxHashSet;

/// Compiles a pattern that is written in the source.
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("built-in patterns are valid")
}

/// The words of a list that is written with spaces between them.
pub(crate) fn word_set(words: &'static str) -> FxHashSet<&'static str> {
    words.split_whitespace().collect()
}

/// Where `part`, which must be a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
