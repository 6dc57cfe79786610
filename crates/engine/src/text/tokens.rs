//! Exact `o200k_base` counts. The vocabulary loads at the first count.

use bpe_openai::o200k_base;
use rustc_hash::FxHashMap;

/// Bounds the memory spent on text in which nothing repeats.
const MAX_REMEMBERED_PIECES: usize = 1 << 17;

/// The number of `o200k_base` tokens in `text`.
pub fn count_tokens(text: &str) -> usize {
    o200k_base().count(text)
}

/// Counts `text` once, and shares the count among the stretches that begin at `starts` (ascending,
/// the first being 0). The shares add up to `count_tokens(text)`.
pub(crate) fn count_stretches(text: &str, starts: impl ExactSizeIterator<Item = usize>) -> Vec<u32> {
    let tokenizer = o200k_base();
    let mut counts = vec![0; starts.len()];
    let mut later_starts = starts.skip(1).peekable();
    let mut seen: FxHashMap<&str, u32> = FxHashMap::default();
    let (mut stretch, mut end) = (0, 0);
    for piece in tokenizer.split(text) {
        end += piece.len();
        let mut left = seen.get(piece).copied().unwrap_or_else(|| {
            let count = tokenizer.bpe.count(piece.as_bytes()) as u32;
            if seen.len() < MAX_REMEMBERED_PIECES {
                seen.insert(piece, count);
            }
            count
        });
        // A piece that runs through several stretches is shared out by length.
        let (count, mut from) = (left as usize, end - piece.len());
        while let Some(start) = later_starts.next_if(|&start| start < end) {
            let share = (count * start.saturating_sub(from) / piece.len()) as u32;
            counts[stretch] += share;
            (left, from, stretch) = (left - share, start.max(from), stretch + 1);
        }
        counts[stretch] += left;
    }
    counts
}

/// Whether a lower-case word is frequent enough to have a token of its own. This stands in for a
/// dictionary: "fine" has one and "pnpm" does not.
pub(crate) fn is_everyday_word(word: &str) -> bool {
    o200k_base().bpe.count(format!(" {word}").as_bytes()) == 1
}
