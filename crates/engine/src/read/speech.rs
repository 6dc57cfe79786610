//! Tells what somebody says from a value, and splits a label such as `Alice:` off a line.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::words::listed;
use crate::text::script::{fold, is_unspaced};
use crate::text::sentences::is_finished;
use crate::text::terms::{for_each_word, is_stop_word};

/// A colon that stands later, or after more words, belongs to a sentence.
const MAX_LABEL_BYTES: usize = 48;
const MAX_LABEL_WORDS: usize = 3;
/// Only the start of a text is judged, so that a long line costs no more than a short one.
const JUDGED_BYTES: usize = 160;
const JUDGED_WORDS: usize = 40;
/// A text of more words than this is too long to be a value.
const MAX_VALUE_WORDS: usize = 8;
/// A text of this many words is a sentence if it has grammar or a full stop.
const MIN_SENTENCE_WORDS: usize = 4;

static SPEECH: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(|words| words.speech));
static PERSONAL: LazyLock<Vec<&str>> = LazyLock::new(|| listed(|words| words.personal));

/// Splits `Alice: text` or `**Alice:** text` into the label and the text.
pub(crate) fn split_label(line: &str) -> Option<(&str, &str)> {
    let head = &line[..line.floor_char_boundary(MAX_LABEL_BYTES)];
    let (at, colon) = head.match_indices([':', '：']).next()?;
    let rest = line[at + colon.len()..].trim_start_matches('*');
    let is_separated = colon == "："
        || rest.is_empty()
        || rest.starts_with(char::is_whitespace)
        || rest.starts_with(is_unspaced)
        || line[..at].ends_with(is_unspaced);
    let label = line[..at].trim_matches(['*', '#', ' ']);
    let is_name = label.starts_with(char::is_alphabetic)
        && label.split(' ').count() <= MAX_LABEL_WORDS
        && label
            .chars()
            .all(|c| c.is_alphanumeric() || " ._-'".contains(c));
    (is_separated && is_name).then(|| (label.trim_end_matches(" said"), rest.trim_start()))
}

/// Whether `text` reads as something said, rather than as a value.
pub(crate) fn is_talk(text: &str) -> bool {
    let mut words = 0;
    let mut glyphs = 0;
    let mut grammar_words = 0;
    let mut has_speech = false;
    for_each_word(&text[..text.floor_char_boundary(JUDGED_BYTES)], |word| {
        let word = fold(word);
        has_speech |= SPEECH.contains(word.as_str());
        grammar_words += usize::from(is_stop_word(&word));
        if word.starts_with(is_unspaced) {
            glyphs += usize::from(word.chars().count() == 1);
        } else {
            words += 1;
        }
    });
    // A path has many words and no spaces, and counts as one. Two Chinese characters count as one.
    let spaced_words = text.split_whitespace().take(MAX_VALUE_WORDS + 1).count();
    let length = words.min(spaced_words) + glyphs / 2;
    let is_identifier =
        glyphs == 0 && length <= 1 && text.contains(['/', '.', '_', '-']) && !is_finished(text);
    if is_identifier {
        return false;
    }
    has_speech
        || text.ends_with(['?', '？', '!', '！'])
        || length > MAX_VALUE_WORDS
        || (length >= MIN_SENTENCE_WORDS && (grammar_words >= 2 || is_finished(text)))
}

/// Whether `text` has a speaker or a listener in it, or asks something.
pub(crate) fn is_personal(text: &str) -> bool {
    let is_personal_word = |word: &str| PERSONAL.iter().any(|own| own.eq_ignore_ascii_case(word));
    let mut words = text.split([' ', '\'', '’', ',', '.']).take(JUDGED_WORDS);
    text.ends_with('?') || words.any(is_personal_word)
}
