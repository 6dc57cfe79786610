//! Measures how much a sentence says, which tells a request from "yes, go on".

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::words::listed;
use crate::text::script::{fold, is_unspaced};
use crate::text::terms::{for_each_word, is_stop_word};

static SMALL_TALK: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(|words| words.small_talk));

/// Counts the words of a sentence that say something. Two Chinese characters count as one word.
pub(crate) fn substance(sentence: &str) -> usize {
    let folded = fold(sentence);
    let is_telling_glyph =
        |&c: &char| is_unspaced(c) && !SMALL_TALK.contains(&*c.encode_utf8(&mut [0; 4]));
    let glyphs = folded.chars().filter(is_telling_glyph).count();
    let mut words = 0;
    for_each_word(&folded, |word| {
        let is_spaced_word = word.len() > 1 && !word.starts_with(is_unspaced);
        if is_spaced_word && !is_stop_word(word) && !SMALL_TALK.contains(word) {
            words += 1;
        }
    });
    words + glyphs.div_ceil(2)
}
