//! Made-up words and notes, which are the same for the same seed.

use fastrand::Rng;

const VOCABULARY_SIZE: f64 = 20_000.0;
const CONSONANTS: &[u8] = b"bdfgklmnprstvz";
const VOWELS: &[u8] = b"aeiou";
const SYLLABLES: usize = CONSONANTS.len() * VOWELS.len();

/// Returns a made-up word. As in real text, the nth word is about 1/n as common as the first.
pub(crate) fn word(random: &mut Rng) -> String {
    // Each digit of this number is spelled as a syllable, and it has at least two.
    let mut number = VOCABULARY_SIZE.powf(random.f64()) as usize + SYLLABLES;
    let mut word = String::new();
    while number > 0 {
        word.push(CONSONANTS[number % CONSONANTS.len()].into());
        word.push(VOWELS[number / CONSONANTS.len() % VOWELS.len()].into());
        number /= SYLLABLES;
    }
    word
}

/// Returns a file for `tomc import` that holds this many dated notes.
pub(crate) fn file_of_notes(random: &mut Rng, count: usize) -> String {
    (0..count)
        .map(|_| format!("2026-03-01 {}\n", note(random)))
        .collect()
}

pub(crate) fn words(random: &mut Rng, count: usize) -> String {
    (0..count)
        .map(|_| word(random))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Returns a made-up note. One in five gives a value.
pub(crate) fn note(random: &mut Rng) -> String {
    match random.u8(..10) {
        0 => format!("{}_{} = {}", word(random), word(random), random.u16(..)),
        1 => format!("We changed the {} to {}.", words(random, 2), random.u16(..)),
        _ => format!(
            "Checked {} with {}, and then {}.",
            words(random, 3),
            words(random, 4),
            words(random, 5)
        ),
    }
}
