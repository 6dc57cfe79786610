//! Cuts a value into its runs and its parts, and tells whether a part spells something.

use crate::text::tokens::{count_piece, is_everyday_word};

/// These join the words of a name.
pub(super) const SEPARATORS: [char; 3] = ['-', '_', '.'];

pub(super) fn is_hex(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_hexdigit())
}

/// The runs of letters and of digits in a value. A run of letters also ends where a capital starts
/// a new word.
pub(super) fn parts(value: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for run in value
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|run| !run.is_empty())
    {
        let mut start = 0;
        for at in (1..run.len()).filter(|&at| starts_part(run.as_bytes(), at)) {
            parts.push(&run[start..at]);
            start = at;
        }
        parts.push(&run[start..]);
    }
    parts
}

/// Whether a part of a name starts at `at`, as `Key` does in `apiKey`, `APIKey`, `api_key` and
/// `v3key`.
pub(super) fn starts_part(text: &[u8], at: usize) -> bool {
    let (Some(before), Some(here)) = (text[..at].last(), text.get(at)) else {
        return true;
    };
    if before.is_ascii_alphabetic() && here.is_ascii_alphabetic() {
        let lower_follows = text
            .get(at + 1..at + 3)
            .is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
        return here.is_ascii_uppercase() && (before.is_ascii_lowercase() || lower_follows);
    }
    !(before.is_ascii_digit() && here.is_ascii_digit())
}

/// Whether letters spell something. The vocabulary covers words with long tokens, and random
/// letters with short ones.
pub(super) fn is_wordlike(part: &str) -> bool {
    if !(3..=30).contains(&part.len()) || part.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let word = part.to_ascii_lowercase();
    let has_vowel = word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    has_vowel
        && (is_everyday_word(&word)
            || (word.len() > 5 && count_piece(word.as_bytes()) * 3 <= word.len()))
}
