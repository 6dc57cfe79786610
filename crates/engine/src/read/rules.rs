//! Tells whether a sentence gives an instruction or a preference that holds for later tasks.

use std::sync::LazyLock;

use regex::Regex;

use super::words::any_of_ignoring_case;
use crate::text::script::simplified_in_place;

/// How binding an instruction is, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Force {
    /// "I prefer short answers", "don't touch the tests"
    Preference,
    /// "never …", "always …", "from now on …"
    Standing,
}

static STANDING: LazyLock<Regex> =
    LazyLock::new(|| any_of_ignoring_case(|words| words.standing_rules));
static IDIOM: LazyLock<Regex> = LazyLock::new(|| any_of_ignoring_case(|words| words.rule_idioms));
static PREFERENCE: LazyLock<Regex> =
    LazyLock::new(|| any_of_ignoring_case(|words| words.preferences));

/// Returns how binding the sentence is, if it instructs at all.
pub(crate) fn force_of(sentence: &str) -> Option<Force> {
    let sentence = &*simplified_in_place(sentence);
    let is_question = sentence.ends_with(['?', '？']);
    if !is_question && STANDING.is_match(sentence) && !IDIOM.is_match(sentence) {
        Some(Force::Standing)
    } else if PREFERENCE.is_match(sentence) {
        Some(Force::Preference)
    } else {
        None
    }
}
