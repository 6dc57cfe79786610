//! The one repair that JSON from JavaScript programs needs.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::pattern;

/// Escaped backslashes and whole pairs come first, so that only a half pair reaches the group.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
});

/// Replaces half an escaped emoji with U+FFFD. JavaScript writes one whenever it cuts a string
/// inside a pair, and a strict parser then refuses the whole document.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    ESCAPE.replace_all(json, |found: &Captures| match found.get(1) {
        Some(_) => r"\ufffd".to_owned(),
        None => found[0].to_owned(),
    })
}

#[test]
fn only_half_pairs_change() {
    assert_eq!(
        mend_surrogates(r#""\ud83d\ude00 \\ud83d \ud83d!""#),
        r#""\ud83d\ude00 \\ud83d \ufffd!""#
    );
}
