//! Finds the notes that may be on a note's subject, without reading their text: those that share
//! its rare words, those that are close to it in meaning, and those just before it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::note::Note;
use super::source::{Look, NoteSource};

/// Only this many of the newest notes with a term are looked at. A term in more is common.
const DEPTH: usize = 24;
/// Each word costs a look-up, so only a note's first words are followed. Chinese has a term for
/// each pair of characters, and most of those are no words, so it takes more.
const MAX_WORDS_FOLLOWED: usize = 14;
const MAX_PAIRS_FOLLOWED: usize = 32;
const MAX_GLYPHS_FOLLOWED: usize = 28;
/// A note that reads like a change from these log odds on may share no word with what it changes.
/// So it is also compared with this many of the notes just before it.
const MIN_CHANGING_LOG_ODDS: f32 = -1.5;
const MAX_JUST_BEFORE: usize = 48;
/// Only this many neighbours are read: by their words, by their meaning, and as repeats.
const MAX_BY_WORDS: usize = 10;
const MAX_BY_MEANING: usize = 8;
const MAX_REPEATS: usize = 3;
/// A repeat has at least one in this many of the note's words.
const WORDS_PER_REPEATED_WORD: usize = 4;
/// What a shared term is worth falls by this power of the number of other notes that have it.
const RARITY_POWER: f32 = 0.7;

/// The newest notes that have each term that has been looked up.
pub(super) type TermCache = FxHashMap<String, Vec<usize>>;

/// A note that may be on the same subject.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Neighbour {
    pub(super) position: usize,
    /// The worth and the number of the terms under which the index gave it.
    pub(super) worth: f32,
    terms: usize,
    /// How many neighbours have a higher worth.
    pub(super) rank: usize,
    pub(super) closeness: Option<f32>,
}

/// The neighbours of one note on one side.
pub(super) struct Neighbourhood<'a> {
    pub(super) neighbours: Vec<Neighbour>,
    /// Each term that was followed, with about how many notes have it.
    pub(super) frequencies: Vec<(&'a str, f32)>,
    pub(super) note_count: usize,
    pub(super) best_worth: f32,
    pub(super) best_closeness: f32,
}

impl<'a> Neighbourhood<'a> {
    pub(super) fn of<Source: NoteSource>(
        note: &'a Note,
        look: Look,
        source: &Source,
        cache: &mut TermCache,
    ) -> Result<Self, Source::Error> {
        let side = match look {
            Look::Back => 0..note.position,
            _ => note.position + 1..source.end(),
        };
        let mut frequencies = Vec::new();
        for word in followed_words(note) {
            if !cache.contains_key(word) {
                let newest = source.newest_with(&[word], 0..source.end(), DEPTH)?;
                cache.insert(word.to_owned(), newest);
            }
            frequencies.push((word, frequency(&cache[word], source)));
        }
        let by_words = ranked_by_words(&frequencies, side.clone(), source, cache)?;
        let mut around = Self {
            neighbours: by_words.iter().copied().take(MAX_BY_WORDS).collect(),
            best_worth: by_words.first().map_or(0.0, |best| best.worth),
            best_closeness: 0.0,
            note_count: source.note_count(),
            frequencies,
        };
        if look == Look::AheadForRepeats {
            let words = around.frequencies.len();
            let neighbours = &mut around.neighbours;
            neighbours.truncate(MAX_REPEATS);
            neighbours.retain(|other| other.terms * WORDS_PER_REPEATED_WORD >= words);
            return Ok(around);
        }
        let closeness = source.closeness(note.position, side)?;
        if !closeness.is_empty() {
            around.add_meaning(closeness);
        } else if look == Look::Back && note.changing >= MIN_CHANGING_LOG_ODDS {
            for position in note.position.saturating_sub(MAX_JUST_BEFORE)..note.position {
                around.add(position);
            }
        }
        Ok(around)
    }

    /// Adds a note that the index has not given, or has not given among its best.
    fn add(&mut self, position: usize) {
        let mut known = self.neighbours.iter();
        if known.all(|other| other.position != position) {
            self.neighbours.push(Neighbour {
                position,
                rank: MAX_BY_WORDS,
                ..Neighbour::default()
            });
        }
    }

    fn add_meaning(&mut self, mut closeness: Vec<(usize, f32)>) {
        closeness.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        self.best_closeness = closeness.first().map_or(0.0, |&(_, best)| best);
        for &(position, _) in closeness.iter().take(MAX_BY_MEANING) {
            self.add(position);
        }
        for neighbour in &mut self.neighbours {
            let own = closeness.iter().find(|(at, _)| *at == neighbour.position);
            neighbour.closeness = own.map(|&(_, closeness)| closeness);
        }
    }
}

/// What it is worth that two notes share a term which so many notes have.
pub(super) fn worth(frequency: f32) -> f32 {
    (frequency - 1.0).max(1.0).powf(-RARITY_POWER)
}

fn followed_words(note: &Note) -> impl Iterator<Item = &str> {
    let words = note.words.iter().filter(|word| word.is_ascii());
    let pairs = note.words.iter().filter(|word| !word.is_ascii());
    words
        .take(MAX_WORDS_FOLLOWED)
        .chain(pairs.take(MAX_PAIRS_FOLLOWED))
        .chain(note.glyphs.iter().take(MAX_GLYPHS_FOLLOWED))
        .map(String::as_str)
}

/// How many notes have a term. The older notes are assumed to have it as often as the newest.
fn frequency(newest: &[usize], source: &impl NoteSource) -> f32 {
    let Some(&oldest_seen) = newest.get(DEPTH - 1) else {
        return newest.len() as f32;
    };
    let notes_seen = (source.end() - oldest_seen).min(source.note_count());
    (DEPTH * source.note_count()) as f32 / notes_seen as f32
}

/// The notes on one `side` that have any of the terms, the best first and then the newest.
fn ranked_by_words<Source: NoteSource>(
    frequencies: &[(&str, f32)],
    side: Range<usize>,
    source: &Source,
    cache: &TermCache,
) -> Result<Vec<Neighbour>, Source::Error> {
    // A note that is too old to be found by any common term may have the rarest two together.
    let mut rarest = frequencies.to_vec();
    rarest.retain(|&(_, frequency)| frequency > 1.0);
    rarest.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let rarest: Vec<&str> = rarest.iter().take(2).map(|&(term, _)| term).collect();
    let mut with_both = Vec::new();
    if rarest.len() == 2 && cache[rarest[1]].len() == DEPTH {
        with_both = source.newest_with(&rarest, side.clone(), MAX_BY_WORDS)?;
    }

    let mut by_position = FxHashMap::<usize, Neighbour>::default();
    for &(term, frequency) in frequencies {
        let mut positions = cache[term].clone();
        if rarest.contains(&term) {
            positions.extend(with_both.iter().filter(|&both| !cache[term].contains(both)));
        }
        for position in positions.into_iter().filter(|other| side.contains(other)) {
            let neighbour = by_position.entry(position).or_default();
            neighbour.position = position;
            neighbour.worth += worth(frequency);
            neighbour.terms += 1;
        }
    }
    let mut ranked: Vec<Neighbour> = by_position.into_values().collect();
    ranked.sort_by(|a, b| {
        b.worth
            .total_cmp(&a.worth)
            .then(b.position.cmp(&a.position))
    });
    for place in 1..ranked.len() {
        let is_tied = ranked[place].worth >= ranked[place - 1].worth;
        ranked[place].rank = if is_tied {
            ranked[place - 1].rank
        } else {
            place
        };
    }
    Ok(ranked)
}
