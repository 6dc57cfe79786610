//! Exact `o200k_base` counts, from a vocabulary that needs no loading.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};
use rustc_hash::FxHashMap;

use super::vocabulary_layout::{RANK_BITS, places};

static SLOTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/slots"));
static STARTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/starts"));
static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bytes"));

/// Bounds the memory spent on text in which nothing repeats.
const MAX_REMEMBERED_PIECES: usize = 1 << 17;
/// A longer run of letters is counted in parts, with a token to spare for each cut.
const MAX_PIECE_BYTES: usize = 1 << 16;

/// The encoding's own pattern, whose look-ahead on white space is done in [`pieces`].
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let (upper, lower) = (
        r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]",
        r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]",
    );
    let word =
        format!(r"[^\r\n\p{{L}}\p{{N}}]?{upper}*{lower}+|[^\r\n\p{{L}}\p{{N}}]?{upper}+{lower}*");
    let piece = format!(
        r"(?:{word})(?i:'s|'t|'re|'ve|'m|'ll|'d)?|\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|\s*[\r\n]+|\s+"
    );
    Regex::new(&piece).expect("built-in patterns are valid")
});

/// The stretches of `text` that no token crosses.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = PIECE
            .search_half(&Input::new(text).anchored(Anchored::Yes))?
            .offset();
        // The last space before a word belongs to the word.
        let last = text[..end]
            .chars()
            .next_back()
            .filter(|c| c.is_whitespace() && !matches!(c, '\r' | '\n'));
        if let Some(last) = last.filter(|last| end < text.len() && end > last.len_utf8()) {
            end -= last.len_utf8();
        }
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece)
    })
}

fn rank_of(token: &[u8]) -> Option<u32> {
    let number = |table: &[u8], at: usize| u32::from_le_bytes(table.as_chunks().0[at]);
    let (tag, places) = places(token);
    let slots = places
        .map(|place| number(SLOTS, place))
        .take_while(|&slot| slot != 0);
    let mut ranks = slots
        .filter(|slot| slot & !RANK_BITS == tag)
        .map(|slot| (slot & RANK_BITS) - 1);
    ranks.find(|&rank| {
        &BYTES[number(STARTS, rank as usize) as usize..number(STARTS, rank as usize + 1) as usize]
            == token
    })
}

/// Starts from single bytes, and joins the neighbours whose token ranks first until none make one.
pub(crate) fn count_piece(piece: &[u8]) -> usize {
    if piece.len() > MAX_PIECE_BYTES {
        return piece
            .chunks(MAX_PIECE_BYTES)
            .map(|part| count_piece(part) + 1)
            .sum();
    }
    if rank_of(piece).is_some() {
        return 1;
    }
    // For the part that starts at each byte: where the one before starts, and where it ends; 0 once it is joined.
    let mut parts: Vec<(usize, usize)> = (0..piece.len())
        .map(|at| (at.wrapping_sub(1), at + 1))
        .collect();
    let pair = |start: usize, end: usize| {
        Some(Reverse((
            rank_of(piece.get(start..end)?)?,
            start as u32,
            end as u32,
        )))
    };
    let mut pairs: BinaryHeap<_> = (0..piece.len()).filter_map(|at| pair(at, at + 2)).collect();
    let mut count = piece.len();
    while let Some(Reverse((_, start, end))) = pairs.pop() {
        let (start, end) = (start as usize, end as usize);
        let (before, middle) = parts[start];
        if middle == 0 || parts.get(middle).is_none_or(|right| right.1 != end) {
            continue;
        }
        (parts[start].1, parts[middle].1, count) = (end, 0, count - 1);
        pairs.extend(pair(before, end));
        if let Some(after) = parts.get_mut(end) {
            after.0 = start;
            pairs.extend(pair(start, after.1));
        }
    }
    count
}

/// The number of `o200k_base` tokens in `text`.
pub fn count_tokens(text: &str) -> usize {
    pieces(text)
        .map(|piece| count_piece(piece.as_bytes()))
        .sum()
}

/// Counts `text` once, and shares the count among the stretches that begin at `starts` (ascending,
/// the first being 0). The shares add up to `count_tokens(text)`.
pub(crate) fn count_stretches(
    text: &str,
    starts: impl ExactSizeIterator<Item = usize>,
) -> Vec<u32> {
    let mut counts = vec![0; starts.len()];
    let mut later_starts = starts.skip(1).peekable();
    let mut seen: FxHashMap<&str, u32> = FxHashMap::default();
    let (mut stretch, mut end) = (0, 0);
    for piece in pieces(text) {
        end += piece.len();
        let mut left = seen.get(piece).copied().unwrap_or_else(|| {
            let count = count_piece(piece.as_bytes()) as u32;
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
    rank_of(format!(" {word}").as_bytes()).is_some()
}

/// Whether a lower-case word is among the few thousand that are met most often. Tokens are ranked by how common they are.
pub(crate) fn is_frequent_word(word: &str) -> bool {
    const MAX_FREQUENT_RANK: u32 = 35_000;
    rank_of(format!(" {word}").as_bytes()).is_some_and(|rank| rank < MAX_FREQUENT_RANK)
}

#[test]
fn counts_are_those_of_the_reference_tokenizer() {
    let reference = bpe_openai::o200k_base();
    let signs = [
        "  ", " ", "\n", "\r\n", "\t", "\u{3000}", "\u{a0}", "\u{85}", "'S", "'ll", "/", "A", "aa",
        "e\u{301}", "1234", "😀", "缓存", "==",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..20_000 {
        let mut bit = || match random.u8(..3) {
            0 => String::from_utf8_lossy(reference.bpe.token_bytes(random.u32(..199_998)))
                .into_owned(),
            1 => signs[random.usize(..signs.len())].repeat(random.usize(1..4)),
            _ => random.char('\0'..'\u{9fff}').to_string(),
        };
        let text = (0..round % 24)
            .map(|_| bit())
            .collect::<String>()
            .repeat(1 + usize::from(round % 500 == 1) * 3000);
        assert_eq!(count_tokens(&text), reference.count(&*text), "{text:?}");
    }
    let giant = "abcdefg".repeat(30_000);
    assert!((0..20).contains(&(count_tokens(&giant) - reference.count(&*giant))));
}
