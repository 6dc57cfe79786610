//! What can be told of one note by itself.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::value_kinds::ValueKinds;
use crate::fitted::wording::{Wording, WordingModel};
use crate::read::words::{alternatives, any_of_ignoring_case};
use crate::text::cue_pattern;
use crate::text::script::simplified_in_place;
use crate::text::terms::{index_terms, is_glyph, shortened, terms};

/// The start of a note says what it is about, so only this much of it is read.
const READ_BYTES: usize = 400;

static CHANGE: LazyLock<Regex> = LazyLock::new(|| any_of_ignoring_case(|words| words.changes));
static MUSING: LazyLock<Regex> = LazyLock::new(|| any_of_ignoring_case(|words| words.musings));
/// This finds the name of what was left: "from Heroku", "从 npm".
static LEFT_BEHIND: LazyLock<Regex> = LazyLock::new(|| {
    let departure = alternatives(|words| words.departures);
    cue_pattern(&format!("(?:{departure})([A-Za-z][A-Za-z0-9.+#-]*)"))
});

/// The two models that judge a note by its wording.
#[derive(Debug, Clone, Copy)]
pub struct NoteReaders<'a> {
    /// Whether the note changes an earlier one.
    pub changing: WordingModel<'a>,
    /// Whether the note says the kind of thing that a later one changes.
    pub changed: WordingModel<'a>,
}

impl NoteReaders<'static> {
    pub(super) const SHIPPED: Self = Self {
        changing: WordingModel(include_bytes!("changing.weights")),
        changed: WordingModel(include_bytes!("changed.weights")),
    };
}

/// A note as it is compared with others.
pub(super) struct Note {
    pub(super) position: usize,
    /// Its distinct terms in order, without the single characters of Chinese.
    pub(super) words: Vec<String>,
    pub(super) glyphs: Vec<String>,
    /// The terms of the words that are written as names are.
    pub(super) names: FxHashSet<String>,
    /// Its words of both letters and digits, such as `ops-42`.
    pub(super) identifiers: Vec<String>,
    /// The terms of what it says was left.
    pub(super) left_behind: FxHashSet<String>,
    pub(super) value_kinds: ValueKinds,
    pub(super) has_word_of_change: bool,
    pub(super) has_word_of_musing: bool,
    /// A question changes nothing.
    pub(super) is_question: bool,
    /// The log odds that the two [`NoteReaders`] give.
    pub(super) changing: f32,
    pub(super) changed: f32,
}

impl Note {
    pub(super) fn read(position: usize, text: &str, readers: NoteReaders<'_>) -> Self {
        let text = start_of(text);
        let mut seen = FxHashSet::default();
        let terms = terms(text);
        let value_kinds = ValueKinds::of(text, &terms);
        let (glyphs, words) = terms
            .into_iter()
            .map(shortened)
            .filter(|term| seen.insert(term.clone()))
            .partition(|term| is_glyph(term));
        let latin_words: Vec<&str> = text
            .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_' | '#'))
            .collect();
        // The first word of a sentence has a capital whether it is a name or not.
        let names = latin_words.iter().skip(1).copied();
        let identifiers = latin_words.iter().filter(|word| is_identifier(word));
        let simplified = simplified_in_place(text);
        let left_behind = LEFT_BEHIND
            .captures_iter(&simplified)
            .filter_map(|found| Some(found.get(1)?.as_str()));
        let wording = Wording::of(text);
        Self {
            position,
            words,
            glyphs,
            names: index_terms(names.filter(|word| word.starts_with(char::is_uppercase))),
            identifiers: identifiers.map(|word| word.to_lowercase()).collect(),
            left_behind: index_terms(left_behind),
            value_kinds,
            has_word_of_change: CHANGE.is_match(&simplified),
            has_word_of_musing: MUSING.is_match(&simplified),
            is_question: text.trim_end().ends_with(['?', '？']),
            changing: readers.changing.log_odds(&wording),
            changed: readers.changed.log_odds(&wording),
        }
    }
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(READ_BYTES)]
}

fn is_identifier(word: &str) -> bool {
    !word.starts_with(char::is_numeric) && word.contains(char::is_numeric)
}

/// Whether a note has a word such as "switched" or "改成".
pub fn tells_of_change(text: &str) -> bool {
    CHANGE.is_match(&simplified_in_place(start_of(text)))
}
