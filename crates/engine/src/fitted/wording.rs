//! Judges a sentence by its wording alone, with a logistic regression on its words and their order.
//!
//! No list of cue words is kept. Each word, each pair of neighbours and each word's ending is hashed
//! to a slot, and a model is one weight for each slot.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::text::script::{fold, is_word_char};
use crate::text::terms::is_stop_word;

/// How many weights a model has. The first is its bias.
pub const SLOTS: usize = 1 << 17;
/// A weight is stored in one signed byte, as a multiple of this step.
const WEIGHT_STEP: f32 = 0.125;
/// This is added to the number of a sentence's slots, so that one word alone decides less.
const LENGTH_PADDING: f32 = 4.0;
/// Only this many tokens of a sentence are read, and this many words of its heading.
const MAX_TOKENS: usize = 120;
const MAX_HEADING_WORDS: usize = 12;
/// The first and the last few tokens say most about what a sentence does.
const EDGE_TOKENS: usize = 3;
/// A longer word also counts by its start and by its ending.
const STEM_BYTES: usize = 4;
const ENDING_BYTES: usize = 2;

/// The ways in which a token is counted. Each is the seed of its own hash.
#[derive(Clone, Copy)]
enum Aspect {
    Token = 1,
    Pair,
    Stem,
    Ending,
    Opening,
    Closing,
    /// Two neighbours, of which only the words of grammar are kept.
    Grammar,
    /// A token of the heading that the sentence stands under.
    Heading,
}

/// The slots of one sentence.
#[derive(Debug, Clone)]
pub struct Wording {
    slots: Vec<u32>,
}

impl Wording {
    pub fn of(sentence: &str) -> Self {
        let folded = fold(sentence.trim_start_matches(['-', '*', ' ']));
        let tokens = tokens_of(&folded);
        let mut slots = Vec::with_capacity(5 * tokens.len() + 8);
        let mut add = |hash: u64| slots.push(slot_of(hash));

        // Each pair is hashed with the hash of its first token as the seed.
        let mut previous = Aspect::Pair as u64;
        let mut previous_shape = Aspect::Grammar as u64;
        for (place, &token) in tokens.iter().enumerate() {
            add(hash(token, Aspect::Token as u64));
            add(hash(token, previous));
            previous = hash(token, Aspect::Pair as u64);
            if place < EDGE_TOKENS {
                add(hash(token, Aspect::Opening as u64));
            }
            if place + EDGE_TOKENS >= tokens.len() {
                add(hash(token, Aspect::Closing as u64));
            }
            if token.len() > STEM_BYTES && token.is_ascii() {
                add(hash(&token[..STEM_BYTES], Aspect::Stem as u64));
                let ending = &token[token.len() - ENDING_BYTES..];
                add(hash(ending, Aspect::Ending as u64));
            }
            let shape = shape_of(token);
            add(hash(shape, previous_shape));
            previous_shape = hash(shape, Aspect::Grammar as u64);
        }
        add(hash("", previous));
        Self::of_slots(slots)
    }

    /// Adds the words of the heading that the sentence stands under, such as "Pending tasks".
    pub(crate) fn under(mut self, heading: &str) -> Self {
        let folded = fold(heading);
        let words = tokens_of(&folded)
            .into_iter()
            .filter(|token| token.starts_with(char::is_alphabetic));
        let words = words.take(MAX_HEADING_WORDS);
        self.slots
            .extend(words.map(|word| slot_of(hash(word, Aspect::Heading as u64))));
        Self::of_slots(self.slots)
    }

    fn of_slots(mut slots: Vec<u32>) -> Self {
        slots.sort_unstable();
        slots.dedup();
        Self { slots }
    }

    /// The distinct slots, none of which is that of the bias.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().map(|&slot| slot as usize)
    }

    /// What each slot's weight is multiplied by, so that a long sentence does not score by length.
    pub fn scale(&self) -> f32 {
        1.0 / (self.slots.len() as f32 + LENGTH_PADDING).sqrt()
    }
}

fn hash(text: &str, seed: u64) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), seed)
}

fn slot_of(hash: u64) -> u32 {
    1 + (hash % (SLOTS as u64 - 1)) as u32
}

/// Splits a sentence into words, Chinese characters and marks. Every number becomes one token, and
/// so does every stretch of code between backticks.
fn tokens_of(sentence: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = sentence.trim_start();
    while let Some(first) = rest.chars().next()
        && tokens.len() < MAX_TOKENS
    {
        let code_end = rest.strip_prefix('`').and_then(|code| code.find('`'));
        let (token, length) = if let Some(end) = code_end {
            ("``", end + "``".len())
        } else if is_word_char(first) {
            let end = rest.find(|c| !is_word_char(c) && c != '\'');
            let word = &rest[..end.unwrap_or(rest.len())];
            (if first.is_numeric() { "0" } else { word }, word.len())
        } else {
            (&rest[..first.len_utf8()], first.len_utf8())
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Keeps of an English word only its ending, unless it is a word of grammar.
fn shape_of(token: &str) -> &str {
    let is_english = token.starts_with(|c: char| c.is_ascii_alphabetic());
    if !is_english || token.contains('\'') || is_stop_word(token) {
        return token;
    }
    // "ss" is listed so that "class" is no plural.
    let ending = ["ing", "ed", "ss", "s"]
        .into_iter()
        .find(|ending| token.ends_with(ending));
    match ending {
        Some("ing") => "-ing",
        Some("ed") => "-ed",
        Some("s") => "-s",
        _ => "word",
    }
}

/// The weights of one judgement, as they are stored.
#[derive(Debug, Clone, Copy)]
pub struct WordingModel<'a>(pub &'a [u8; SLOTS]);

impl WordingModel<'_> {
    /// The byte that stores a weight.
    pub fn stored(weight: f32) -> u8 {
        ((weight / WEIGHT_STEP).round() as i8).cast_unsigned()
    }

    /// The logarithm of the odds that the judgement holds for a sentence.
    pub fn log_odds(self, wording: &Wording) -> f32 {
        let steps = |slot: usize| i32::from(self.0[slot].cast_signed());
        let sum: i32 = wording.slots().map(steps).sum();
        WEIGHT_STEP * (steps(0) as f32 + wording.scale() * sum as f32)
    }
}

#[test]
fn the_ways_of_writing_one_sentence_have_one_wording() {
    let slots = |sentence| Wording::of(sentence).slots;
    assert_eq!(
        slots("- Don’t call `a()` 3 times"),
        slots("don't call `b` 40 times")
    );
    assert_eq!(slots("請不要改動設定"), slots("请不要改动设定"));
    assert_ne!(slots("tests before commits"), slots("commits before tests"));
}
