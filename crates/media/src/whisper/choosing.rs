//! Chooses Whisper's next token. Each sentence stands between two tokens that give its times.

use std::ops::Range;

// These are the same in every multilingual Whisper before large-v3. Every lower token is text.
pub(super) const END: u32 = 50257;
pub(super) const START: u32 = 50258;
const LANGUAGES: Range<u32> = 50259..50358;
const ENGLISH_AND_CHINESE: Range<u32> = 50259..50261;
pub(super) const TRANSCRIBE: u32 = 50359;
pub(super) const NO_SPEECH: u32 = 50362;
const FIRST_TIME: u32 = 50364;
const SECONDS_PER_TIME: f64 = 0.02;

pub(super) fn time_of(token: u32) -> Option<f64> {
    Some(f64::from(token.checked_sub(FIRST_TIME)?) * SECONDS_PER_TIME)
}

/// The likeliest of some tokens, with its chance.
fn likeliest(chances: &[f32], tokens: Range<u32>) -> (u32, f32) {
    let with_chances = tokens.map(|token| (token, chances[token as usize]));
    with_chances
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or((END, 0.0))
}

/// Unless Whisper is sure of another language, it is one of the two that TOMC is made for.
pub(super) fn language_of(chances: &[f32]) -> u32 {
    const SURE: f32 = 0.7;
    match likeliest(chances, LANGUAGES) {
        (language, SURE..) => language,
        _ => likeliest(chances, ENGLISH_AND_CHINESE).0,
    }
}

/// The likeliest token that may follow those `chosen` so far.
pub(super) fn next_token(chances: &[f32], chosen: &[u32]) -> u32 {
    let times: Vec<u32> = chosen
        .iter()
        .copied()
        .filter(|&token| token >= FIRST_TIME)
        .collect();
    let is_in_sentence = times.len() % 2 == 1;
    let earliest = times
        .last()
        .map_or(FIRST_TIME, |time| time + u32::from(is_in_sentence));
    let later_times = earliest.min(chances.len() as u32)..chances.len() as u32;
    // The chance of a time is spread over many tokens, so they count together.
    let chance_of_time: f32 = chances[later_times.start as usize..].iter().sum();
    let first_rival = if is_in_sentence { 0 } else { END };
    let (rival, rivals_chance) = likeliest(chances, first_rival..END + 1);
    let sentence_is_empty = is_in_sentence && chosen.last() == times.last();
    if chosen.is_empty() || (chance_of_time > rivals_chance && !sentence_is_empty) {
        likeliest(chances, later_times).0
    } else {
        rival
    }
}

/// Whether the last tokens only say one thing again and again, as Whisper does when it is lost.
pub(super) fn is_stuck(chosen: &[u32]) -> bool {
    const MIN_REPEATS: usize = 4;
    const MIN_TOKENS: usize = 16;
    let words: Vec<u32> = chosen
        .iter()
        .rev()
        .copied()
        .filter(|&token| token < END)
        .collect();
    (1..=words.len() / MIN_REPEATS).any(|period| {
        let last = words.get(..MIN_TOKENS.max(period * MIN_REPEATS));
        last.is_some_and(|last| last[period..] == last[..last.len() - period])
    })
}
