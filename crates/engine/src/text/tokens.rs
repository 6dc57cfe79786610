//! Exact `o200k_base` counts, from a vocabulary that needs no loading.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};
use rustc_hash::FxHashMap;

use super::vocabulary_layout::{EMPTY_SLOT, RANK_BITS, places};
use super::word_key::WordKey;

/// The hash table of tokens, as `vocabulary_layout` describes it. The build script writes it.
static SLOTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/slots"));
/// For each rank, where its token starts in `BYTES`.
static STARTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/starts"));
/// The tokens, end to end, in the order of their ranks.
static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bytes"));

/// This bounds the memory that is spent on text in which nothing repeats.
const MAX_REMEMBERED_PIECES: usize = 1 << 17;
/// A longer run of letters is counted in parts, with a token to spare for each cut.
const MAX_PIECE_BYTES: usize = 1 << 16;

/// The encoding's own pattern, whose look-ahead on white space is done in [`pieces`].
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let upper = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]";
    let lower = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]";
    let lead = r"[^\r\n\p{L}\p{N}]?";
    let contraction = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?";
    let word = format!("(?:{lead}{upper}*{lower}+|{lead}{upper}+{lower}*){contraction}");
    let digits = r"\p{N}{1,3}";
    let signs = r" ?[^\s\p{L}\p{N}]+[\r\n/]*";
    let space = r"\s*[\r\n]+|\s+";
    let piece = format!("{word}|{digits}|{signs}|{space}");
    Regex::new(&piece).expect("built-in patterns are valid")
});

/// The stretches of `text` that no token crosses.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = end_of_plain_piece(text.as_bytes()).or_else(|| end_of_piece(text))?;
        let (piece, rest) = text.split_at(end);
        text = rest;
        Some(piece)
    })
}

fn end_of_piece(text: &str) -> Option<usize> {
    let start = Input::new(text).anchored(Anchored::Yes);
    let end = PIECE.search_half(&start)?.offset();
    // The last space before a word belongs to the word.
    let last = text[..end].chars().next_back()?;
    let leads_a_word = last.is_whitespace()
        && !matches!(last, '\r' | '\n')
        && end < text.len()
        && end > last.len_utf8();
    Some(if leads_a_word {
        end - last.len_utf8()
    } else {
        end
    })
}

/// Finds the end of an ASCII word or run of signs, which most pieces are, several times as quickly
/// as the pattern does. It gives nothing where only the pattern can tell.
#[inline]
fn end_of_plain_piece(text: &[u8]) -> Option<usize> {
    let end_of_run = |from: usize, holds: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| holds(byte)).count()
    };
    let first = text.first()?;
    let has_lead = *first == b' ' || first.is_ascii_punctuation();
    let letters = usize::from(has_lead);
    let mut end = end_of_run(
        end_of_run(letters, u8::is_ascii_uppercase),
        u8::is_ascii_lowercase,
    );
    // An apostrophe may start a contraction, and any other byte a letter or a sign of its own.
    let is_plain = |at: usize| {
        text.get(at)
            .is_none_or(|next| matches!(next, b' '..=b'~' | b'\n'))
    };
    if end > letters {
        return (is_plain(end) && text.get(end) != Some(&b'\'')).then_some(end);
    }
    let signs = usize::from(*first == b' ');
    end = end_of_run(signs, u8::is_ascii_punctuation);
    let is_whole_run = end > signs && is_plain(end);
    is_whole_run.then(|| end_of_run(end, |byte| matches!(byte, b'\r' | b'\n' | b'/')))
}

/// Reads one number of a table that the build script wrote.
fn number_at(table: &[u8], index: usize) -> u32 {
    let (numbers, _) = table.as_chunks();
    u32::from_le_bytes(numbers[index])
}

fn token_of(rank: u32) -> &'static [u8] {
    let start = number_at(STARTS, rank as usize) as usize;
    let end = number_at(STARTS, rank as usize + 1) as usize;
    &BYTES[start..end]
}

/// Returns the rank of these bytes in the vocabulary, if they are one token.
fn rank_of(token: &[u8]) -> Option<u32> {
    let (tag, places) = places(token);
    for place in places {
        let slot = number_at(SLOTS, place);
        if slot == EMPTY_SLOT {
            break;
        }
        let rank = (slot & RANK_BITS) - 1;
        if slot & !RANK_BITS == tag && token_of(rank) == token {
            return Some(rank);
        }
    }
    None
}

/// A run of a piece's bytes that is one token so far. Parts are indexed by their first byte.
#[derive(Clone, Copy)]
struct Part {
    /// Where the part before this one starts. For the first part, this lies outside the piece.
    previous_start: usize,
    /// Where this part ends, or [`JOINED`].
    end: usize,
}

/// A part has this end once it has been joined to the one before it.
const JOINED: usize = 0;

/// Two neighbouring parts that make a token. The best join sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Join {
    rank: u32,
    start: u32,
    end: u32,
}

/// Counts the tokens of one piece. It starts from single bytes, and joins the two neighbours whose
/// token ranks first until no two make a token.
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
    let mut parts: Vec<Part> = (0..piece.len())
        .map(|at| Part {
            previous_start: at.wrapping_sub(1),
            end: at + 1,
        })
        .collect();
    let join_of = |start: usize, end: usize| {
        let rank = rank_of(piece.get(start..end)?)?;
        Some(Reverse(Join {
            rank,
            start: start as u32,
            end: end as u32,
        }))
    };
    let mut joins: BinaryHeap<_> = (0..piece.len())
        .filter_map(|at| join_of(at, at + 2))
        .collect();
    let mut count = piece.len();
    while let Some(Reverse(join)) = joins.pop() {
        let start = join.start as usize;
        let end = join.end as usize;
        let left = parts[start];
        // Either part may have been joined to another since this join was queued.
        if left.end == JOINED || parts.get(left.end).is_none_or(|right| right.end != end) {
            continue;
        }
        parts[start].end = end;
        parts[left.end].end = JOINED;
        count -= 1;
        joins.extend(join_of(left.previous_start, end));
        if let Some(next) = parts.get_mut(end) {
            next.previous_start = start;
            joins.extend(join_of(start, next.end));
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
    let mut seen: FxHashMap<WordKey<'_>, u32> = FxHashMap::default();
    let mut stretch = 0;
    let mut piece_end = 0;
    for piece in pieces(text) {
        let mut shared_until = piece_end;
        piece_end += piece.len();
        let key = WordKey::of(piece);
        let count = seen.get(&key).copied().unwrap_or_else(|| {
            let count = count_piece(piece.as_bytes()) as u32;
            if seen.len() < MAX_REMEMBERED_PIECES {
                seen.insert(key, count);
            }
            count
        });
        // A piece that runs through several stretches is shared out by length.
        let mut unshared = count;
        while let Some(next_start) = later_starts.next_if(|&start| start < piece_end) {
            let bytes_here = next_start.saturating_sub(shared_until);
            let share = (count as usize * bytes_here / piece.len()) as u32;
            counts[stretch] += share;
            unshared -= share;
            shared_until = shared_until.max(next_start);
            stretch += 1;
        }
        counts[stretch] += unshared;
    }
    counts
}

/// Whether a lower-case word is frequent enough to have a token of its own. This stands in for a
/// dictionary: "fine" has one and "pnpm" does not.
pub(crate) fn is_everyday_word(word: &str) -> bool {
    rank_of(format!(" {word}").as_bytes()).is_some()
}

/// Whether a lower-case word is among the few thousand that are met most often. Tokens are ranked
/// by how common they are.
pub(crate) fn is_frequent_word(word: &str) -> bool {
    const MAX_FREQUENT_RANK: u32 = 35_000;
    rank_of(format!(" {word}").as_bytes()).is_some_and(|rank| rank < MAX_FREQUENT_RANK)
}

/// Whether a lower-case word is an ordinary one and no name. A name is met more often with a
/// capital than without, and a Chinese one takes several tokens.
pub(crate) fn is_common_noun(word: &str) -> bool {
    /// A shorter name, such as "Ben", is also a common part of longer words.
    const MIN_LETTERS: usize = 4;
    if word.starts_with(super::script::is_han) {
        return count_piece(word.as_bytes()) == 1;
    }
    let mut letters = word.chars();
    let Some(first) = letters.next().filter(|first| first.is_alphabetic()) else {
        return false;
    };
    let with_capital = format!(" {}{}", first.to_uppercase(), letters.as_str());
    let capital_rank = rank_of(with_capital.as_bytes()).unwrap_or(u32::MAX);
    word.chars().count() >= MIN_LETTERS
        && rank_of(format!(" {word}").as_bytes()).is_some_and(|rank| rank < capital_rank)
}

#[test]
fn counts_are_those_of_the_reference_tokenizer() {
    let reference = bpe_openai::o200k_base();
    let signs = [
        "  ", " ", "\n", "\r\n", "\t", "\u{3000}", "\u{a0}", "\u{85}", "'S", "'ll", "/", "A", "aa",
        "e\u{301}", "1234", "😀", "缓存", "==", "\x01", ".", "AB", "'",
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
