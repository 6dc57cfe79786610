//! Classes of small words that hint at what a passage does, whatever it is about.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::listed;
use crate::text::script::fold;
use crate::text::terms::{for_each_word, is_stop_word};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Cue {
    Me,
    You,
    Negation,
    /// Places something in time: "yesterday", "March".
    Time,
    /// Tells of something new or changed: "just", "now".
    News,
    Liking,
    Number,
    Capital,
    PastTense,
}

impl Cue {
    pub(crate) fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// The number of kinds of cue.
pub(crate) const CUES: usize = Cue::PastTense as usize + 1;

static CUES_OF_LISTED_WORDS: LazyLock<FxHashMap<&str, u16>> = LazyLock::new(|| {
    let lists: [(Cue, Vec<&str>); 8] = [
        (Cue::Me, listed(|words| words.first_person)),
        (Cue::You, listed(|words| words.second_person)),
        (Cue::Negation, listed(|words| words.negations)),
        (Cue::Time, listed(|words| words.times)),
        (Cue::News, listed(|words| words.news)),
        (Cue::Liking, listed(|words| words.likings)),
        (Cue::Number, listed(|words| words.numbers)),
        (Cue::PastTense, listed(|words| words.past_tense)),
    ];
    let mut cues = FxHashMap::default();
    for (cue, words) in lists {
        for word in words {
            *cues.entry(word).or_default() |= cue.bit();
        }
    }
    cues
});

/// Returns a bit for each class that a word, as it is written, belongs to.
pub(crate) fn cues_of(word: &str) -> u16 {
    let folded = fold(word);
    let mut bits = CUES_OF_LISTED_WORDS
        .get(folded.as_str())
        .copied()
        .unwrap_or(0);
    if word.contains(char::is_numeric) {
        bits |= Cue::Number.bit();
    }
    if word.len() > 2 && word.starts_with(char::is_uppercase) && !is_stop_word(&folded) {
        bits |= Cue::Capital.bit();
    }
    // A shorter word, such as "need", mostly just happens to end so.
    if word.len() > 4 && word.ends_with("ed") {
        bits |= Cue::PastTense.bit();
    }
    bits
}

/// Whether a text has a word that negates. Those give no terms, and "never push" is not "push".
pub fn is_negated(text: &str) -> bool {
    let mut cues = 0;
    for_each_word(text, |word| cues |= cues_of(word));
    cues & Cue::Negation.bit() != 0
}
