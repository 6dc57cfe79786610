//! The cue words of every language, as data: one file a language, each of which fills [`CueWords`].
//!
//! A text may mix languages, so a reader always takes one list from all of them together. To add a
//! language, write its file and add it to [`LANGUAGES`]. A list may be empty.

mod chinese;
mod english;
mod lists;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::text::cue_pattern;
use lists::{CueWords, Patterns, Words};

const LANGUAGES: [&CueWords; 2] = [&english::ENGLISH, &chinese::CHINESE];

/// Collects the words of one list, from every language.
pub(crate) fn listed<C: FromIterator<&'static str>>(list: impl Fn(&CueWords) -> Words) -> C {
    let words = LANGUAGES
        .into_iter()
        .flat_map(|language| list(language).split(','));
    words
        .map(str::trim)
        .filter(|word| !word.is_empty())
        .collect()
}

/// Each word of one list with its place in its own language's list, from 0.
pub(crate) fn with_places(list: fn(&CueWords) -> Words) -> FxHashMap<&'static str, usize> {
    let lists = LANGUAGES.into_iter().map(list);
    lists
        .flat_map(|words| words.split(',').map(str::trim).zip(0..))
        .collect()
}

/// Joins the patterns of one list, from every language, for use within a larger pattern.
pub(crate) fn alternatives(list: fn(&CueWords) -> Patterns) -> String {
    LANGUAGES.map(list).concat().join("|")
}

/// Compiles a pattern that matches wherever one of a list's patterns does.
pub(crate) fn any_of(list: fn(&CueWords) -> Patterns) -> Regex {
    cue_pattern(&alternatives(list))
}

/// Does the same as [`any_of`], but takes capitals and lower case alike.
pub(crate) fn any_of_ignoring_case(list: fn(&CueWords) -> Patterns) -> Regex {
    cue_pattern(&format!("(?i){}", alternatives(list)))
}
