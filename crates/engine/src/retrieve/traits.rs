//! What can be said of each passage and turn before any task is known.

use std::ops::{self, Range};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::TermId;
use super::gist::{Gist, gists};
use super::index::Index;
use crate::read::cues::Cue;
use crate::read::rules::Force;
use crate::source::history::{History, Turn};
use crate::source::passage::Passage;
use crate::state::rules::Rule;

/// A history with no dates is taken in sittings of this many turns, and so is a very long day.
const MAX_SITTING_TURNS: usize = 80;
/// Even a term that stands in every turn keeps this much weight.
const MIN_RARITY: f32 = 0.05;
/// Passages with fewer terms than this say the same only if their text is the same.
const MIN_TELLING_TERMS: usize = 3;
/// A word ties two turns together if they are at most this many turns apart.
const MAX_TIE_TURNS: u32 = 4;
const QUESTION_MARKS: [char; 2] = ['?', '？'];

/// Who a turn is from. An assistant's turns are far longer, so each side is measured by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    People,
    /// The assistant, and the tools that answer it.
    Assistant,
}

impl Side {
    pub(crate) fn of(turn: &Turn) -> Self {
        if turn.is_human() {
            Self::People
        } else {
            Self::Assistant
        }
    }
}

/// One number for each [`Side`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct BySide([f32; 2]);

impl BySide {
    pub(crate) fn both(value: f32) -> Self {
        Self([value; 2])
    }
}

impl ops::Index<Side> for BySide {
    type Output = f32;

    fn index(&self, side: Side) -> &f32 {
        &self.0[side as usize]
    }
}

impl ops::IndexMut<Side> for BySide {
    fn index_mut(&mut self, side: Side) -> &mut f32 {
        &mut self.0[side as usize]
    }
}

/// The weight of the rare words that a passage shares with the passages near it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SharedWords {
    pub(crate) with_turns_before: f32,
    pub(crate) with_turns_after: f32,
    pub(crate) with_own_turn: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PassageTraits {
    pub(crate) turn: u32,
    /// The sum of its terms' rarities.
    pub(crate) information: f32,
    /// The same for the terms that no person has used before it, and that come up again.
    pub(crate) introduces: f32,
    /// It ends with a question mark.
    pub(crate) asks: bool,
    pub(crate) rule: Option<Force>,
    /// Passages share this if they differ only in case, punctuation, endings and small words.
    pub(crate) wording_hash: u64,
    /// How many other passages say the same but for their numbers.
    pub(crate) copies: u32,
    pub(crate) shared: SharedWords,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TurnTraits {
    first_passage: u32,
    passages: u32,
    pub(crate) terms: u32,
    /// The run of turns on one day to which it belongs.
    pub(crate) sitting: u32,
    /// Its place in that sitting, from 0.
    pub(crate) place: u32,
    /// It holds a question mark.
    pub(crate) asks: bool,
    /// The weight, from 0 to 1, of the rarest word that is said both shortly before it, and in it or
    /// shortly after. Where the talk turns to another subject, this is low.
    pub(crate) tie: f32,
    /// The `information` of its most informative passage.
    pub(crate) most_information: f32,
    /// The sum of what its passages introduce.
    pub(crate) introduces: f32,
}

impl TurnTraits {
    pub(crate) fn passage_range(&self) -> Range<usize> {
        self.first_passage as usize..(self.first_passage + self.passages) as usize
    }
}

#[derive(Debug)]
pub(crate) struct Traits {
    pub(crate) passages: Vec<PassageTraits>,
    pub(crate) turns: Vec<TurnTraits>,
    /// There is one for each passage.
    pub(crate) gists: Vec<Gist>,
    /// Each term's inverse frequency among turns.
    rarities: Vec<f32>,
    pub(crate) mean_turn_terms: BySide,
    pub(crate) has_assistant: bool,
}

impl Traits {
    pub(crate) fn new(
        history: &History,
        passages: &[Passage],
        index: &Index,
        rules: &[Rule],
    ) -> Self {
        let in_its_turn = |passage: &Passage| PassageTraits {
            turn: history.segments[passage.segments.start].turn as u32,
            ..PassageTraits::default()
        };
        let mut traits = Self {
            passages: passages.iter().map(in_its_turn).collect(),
            turns: turns_in_sittings(history),
            gists: Vec::new(),
            rarities: Vec::new(),
            mean_turn_terms: BySide::both(1.0),
            has_assistant: history.turns.iter().any(|turn| !turn.is_human()),
        };
        traits.rarities = (0..index.term_count())
            .map(|term| traits.measure_rarity(term as TermId, history, index))
            .collect();
        traits.weigh_information(history, index);
        traits.compare_wordings(history, passages, index);
        traits.measure_turns(history, passages, index);
        traits.find_shared_words(index);
        let turns = traits.turns.iter().map(TurnTraits::passage_range);
        traits.gists = gists(history, passages, index, turns, &traits.rarities);
        for rule in rules {
            let holder = passages.partition_point(|passage| passage.segments.end <= rule.segment);
            let passage = &mut traits.passages[holder];
            passage.rule = passage.rule.max(Some(rule.force));
        }
        traits
    }

    /// The term's inverse frequency among turns.
    pub(crate) fn rarity(&self, term: TermId) -> f32 {
        self.rarities[term as usize]
    }

    pub(crate) fn sitting_count(&self) -> usize {
        self.turns
            .last()
            .map_or(0, |turn| turn.sitting as usize + 1)
    }

    fn measure_rarity(&self, term: TermId, history: &History, index: &Index) -> f32 {
        let mut turns: f32 = 0.0;
        let mut peoples_turns: f32 = 0.0;
        let mut last_turn = None;
        for posting in index.postings(term) {
            let turn = self.passages[posting.passage as usize].turn;
            if last_turn != Some(turn) {
                last_turn = Some(turn);
                turns += 1.0;
                peoples_turns += f32::from(history.turns[turn as usize].is_human());
            }
        }
        // Long replies touch on everything, so a term's rarity among people's turns counts as much
        // as its rarity overall.
        if self.has_assistant {
            turns = (turns * (2.0 * peoples_turns + 1.0)).sqrt();
        }
        let rarity = ((history.turns.len() as f32 + 1.0) / (turns + 0.5)).ln();
        rarity.max(MIN_RARITY)
    }

    /// Fills in each passage's `information` and `introduces`.
    fn weigh_information(&mut self, history: &History, index: &Index) {
        let mut is_introduced = vec![false; index.term_count()];
        for (number, passage) in self.passages.iter_mut().enumerate() {
            let is_human = history.turns[passage.turn as usize].is_human();
            for &term in index.terms_of(number) {
                let rarity = self.rarities[term as usize];
                passage.information += rarity;
                if is_human && !is_introduced[term as usize] {
                    is_introduced[term as usize] = true;
                    if index.postings(term).len() > 1 {
                        passage.introduces += rarity;
                    }
                }
            }
        }
    }

    /// Fills in each passage's `shared` and each turn's `tie`.
    fn find_shared_words(&mut self, index: &Index) {
        let highest_rarity = (self.turns.len() as f32).ln_1p();
        for (term, rarity) in self.rarities.iter().enumerate() {
            // The square lets one rare word outweigh several common ones.
            let weight = (rarity / highest_rarity).min(1.0).powi(2);
            for pair in index.postings(term as TermId).windows(2) {
                let (earlier, later) = (pair[0].passage as usize, pair[1].passage as usize);
                let (first_turn, last_turn) =
                    (self.passages[earlier].turn, self.passages[later].turn);
                if first_turn == last_turn {
                    self.passages[earlier].shared.with_own_turn += weight;
                    self.passages[later].shared.with_own_turn += weight;
                } else if last_turn - first_turn <= MAX_TIE_TURNS {
                    self.passages[earlier].shared.with_turns_after += weight;
                    self.passages[later].shared.with_turns_before += weight;
                    for turn in &mut self.turns[first_turn as usize + 1..=last_turn as usize] {
                        turn.tie = turn.tie.max(weight);
                    }
                }
            }
        }
    }

    /// Fills in each passage's `wording_hash` and `copies`.
    fn compare_wordings(&mut self, history: &History, passages: &[Passage], index: &Index) {
        // A template is the hash of a passage's terms without its numbers.
        let mut templates = Vec::with_capacity(passages.len());
        let mut uses: FxHashMap<u64, u32> = FxHashMap::default();
        for (number, passage) in passages.iter().enumerate() {
            // "Not" is too small a word to be a term, and too big to ignore.
            let negations = u64::from(index.cue_count(number, Cue::Negation));
            let mut wording = negations;
            let mut template = negations;
            let terms = index.terms_of(number);
            for &term in terms {
                wording = mix(wording, term);
                if !index.is_number(term) {
                    template = mix(template, term);
                }
            }
            if terms.len() < MIN_TELLING_TERMS {
                wording ^= xxh3_64(history.body_of(&passage.segments).as_bytes());
            }
            self.passages[number].wording_hash = wording;
            *uses.entry(template).or_default() += 1;
            templates.push(template);
        }
        for (passage, template) in self.passages.iter_mut().zip(templates) {
            passage.copies = uses[&template] - 1;
        }
    }

    /// Fills in each turn's passages and terms, what asks a question, and a turn's mean length.
    fn measure_turns(&mut self, history: &History, passages: &[Passage], index: &Index) {
        let mut turn_counts = BySide::both(0.0);
        let mut term_counts = BySide::both(0.0);
        for (number, passage) in self.passages.iter_mut().enumerate() {
            let text = history.body_of(&passages[number].segments);
            let terms = index.terms_of(number).len();
            let side = Side::of(&history.turns[passage.turn as usize]);
            let turn = &mut self.turns[passage.turn as usize];
            if turn.passages == 0 {
                turn.first_passage = number as u32;
                turn_counts[side] += 1.0;
            }
            turn.passages += 1;
            turn.terms += terms as u32;
            turn.most_information = turn.most_information.max(passage.information);
            turn.introduces += passage.introduces;
            term_counts[side] += terms as f32;
            turn.asks |= QUESTION_MARKS.iter().any(|&mark| text.contains(mark));
            passage.asks = text.ends_with(QUESTION_MARKS);
        }
        for side in [Side::People, Side::Assistant] {
            self.mean_turn_terms[side] = (term_counts[side] / turn_counts[side].max(1.0)).max(1.0);
        }
    }
}

/// Adds a term to a hash of the terms before it. The factor is 2^64 over the golden ratio.
fn mix(hash: u64, term: TermId) -> u64 {
    (hash.rotate_left(5) ^ u64::from(term + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Gives each turn its sitting. A day that is too long for one is cut into equal sittings.
fn turns_in_sittings(history: &History) -> Vec<TurnTraits> {
    let mut turns = Vec::with_capacity(history.turns.len());
    let mut sitting = 0;
    for day in history.turns.chunk_by(|a, b| a.date == b.date) {
        let sittings_of_day = day.len().div_ceil(MAX_SITTING_TURNS);
        for in_sitting in day.chunks(day.len().div_ceil(sittings_of_day)) {
            turns.extend((0..in_sitting.len() as u32).map(|place| TurnTraits {
                sitting,
                place,
                ..TurnTraits::default()
            }));
            sitting += 1;
        }
    }
    turns
}
