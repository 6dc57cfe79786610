//! What can be said of each passage and turn before any task is known.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::read::cues::Cue;
use crate::read::rules::Force;
use crate::retrieve::index::{Index, TermId};
use crate::source::history::History;
use crate::source::passage::Passage;
use crate::state::rules::Rule;

/// A history with no dates is taken in sittings of this many turns, and so is a very long day.
const MAX_SITTING_TURNS: usize = 80;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PassageTraits {
    pub(crate) turn: u32,
    /// The sum of its terms' rarities.
    pub(crate) information: f32,
    /// The same for the terms that no person has used before it, and that come up again.
    pub(crate) introduces: f32,
    pub(crate) asks: bool,
    pub(crate) rule: Option<Force>,
    /// Equal for passages that say the same, to within case, punctuation, inflection and small words.
    pub(crate) gist: u64,
    /// How many other passages say the same but for their numbers.
    pub(crate) copies: u32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TurnTraits {
    pub(crate) first_passage: u32,
    pub(crate) passages: u32,
    pub(crate) terms: u32,
    /// The run of turns on one day to which it belongs, and its place there.
    pub(crate) sitting: u32,
    pub(crate) place: u32,
    pub(crate) asks: bool,
}

#[derive(Debug)]
pub(crate) struct Traits {
    pub(crate) passages: Vec<PassageTraits>,
    pub(crate) turns: Vec<TurnTraits>,
    /// Each term's inverse frequency among turns.
    pub(crate) rarity: Vec<f32>,
    /// Of people's turns, and of the others.
    pub(crate) mean_turn_terms: [f32; 2],
    pub(crate) has_assistant: bool,
}

impl Traits {
    pub(crate) fn new(
        history: &History,
        passages: &[Passage],
        index: &Index,
        rules: &[Rule],
    ) -> Self {
        let mut traits = Self {
            passages: passages
                .iter()
                .map(|passage| PassageTraits {
                    turn: history.segments[passage.segments.start].turn as u32,
                    ..Default::default()
                })
                .collect(),
            turns: sittings(history),
            rarity: Vec::new(),
            mean_turn_terms: [0.0; 2],
            has_assistant: history.turns.iter().any(|turn| !turn.is_human()),
        };
        traits.rarity = (0..index.term_count())
            .map(|term| traits.rarity_of(term as TermId, history, index))
            .collect();
        traits.describe(history, passages, index);
        for rule in rules {
            let passage = &mut traits.passages
                [passages.partition_point(|passage| passage.segments.end <= rule.segment)];
            passage.rule = passage.rule.max(Some(rule.force));
        }
        traits
    }

    /// Long replies touch on everything, so a term's rarity among people's turns counts as much as its rarity overall.
    fn rarity_of(&self, term: TermId, history: &History, index: &Index) -> f32 {
        let (mut holding, mut human, mut last) = (0.0, 0.0, u32::MAX);
        for turn in index
            .postings(term)
            .iter()
            .map(|posting| self.passages[posting.passage as usize].turn)
        {
            if std::mem::replace(&mut last, turn) != turn {
                holding += 1.0;
                human += f32::from(history.turns[turn as usize].is_human());
            }
        }
        let holding: f32 = if self.has_assistant {
            (holding * (2.0 * human + 1.0)).sqrt()
        } else {
            holding
        };
        ((history.turns.len() as f32 + 1.0) / (holding + 0.5))
            .ln()
            .max(0.05)
    }

    fn describe(&mut self, history: &History, passages: &[Passage], index: &Index) {
        let mut is_introduced = vec![false; index.term_count()];
        let mut copies: FxHashMap<u64, u32> = FxHashMap::default();
        let mut templates = Vec::with_capacity(passages.len());
        let mix = |hash: u64, term: TermId| {
            (hash.rotate_left(5) ^ u64::from(term + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut sums = [(0.0, 0.0); 2];
        for (number, (traits, passage)) in self.passages.iter_mut().zip(passages).enumerate() {
            let (terms, text) = (index.terms_of(number), history.body_of(&passage.segments));
            let is_human = history.turns[traits.turn as usize].is_human();
            traits.asks = text.ends_with(['?', '？']);
            // "Not" is too small a word to be a term, and too big to ignore.
            traits.gist = u64::from(index.cues_of(number)[Cue::Negation as usize]);
            let mut template = traits.gist;
            for &term in terms {
                let rarity = self.rarity[term as usize];
                traits.information += rarity;
                traits.gist = mix(traits.gist, term);
                template = if index.is_number(term) {
                    template
                } else {
                    mix(template, term)
                };
                if is_human
                    && !std::mem::replace(&mut is_introduced[term as usize], true)
                    && index.postings(term).len() > 1
                {
                    traits.introduces += rarity;
                }
            }
            if terms.len() < 3 {
                traits.gist ^= xxh3_64(text.as_bytes());
            }
            *copies.entry(template).or_default() += 1;
            templates.push(template);

            let turn = &mut self.turns[traits.turn as usize];
            let sum = &mut sums[usize::from(!is_human)];
            if turn.passages == 0 {
                turn.first_passage = number as u32;
                sum.1 += 1.0;
            }
            turn.passages += 1;
            turn.terms += terms.len() as u32;
            turn.asks |= text.contains(['?', '？']);
            sum.0 += terms.len() as f32;
        }
        self.passages
            .iter_mut()
            .zip(templates)
            .for_each(|(traits, template)| traits.copies = copies[&template] - 1);
        self.mean_turn_terms =
            sums.map(|(terms, turns): (f32, f32)| (terms / turns.max(1.0)).max(1.0));
    }
}

fn sittings(history: &History) -> Vec<TurnTraits> {
    let days = history.turns.chunk_by(|a, b| a.date == b.date);
    let sittings =
        days.flat_map(|day| day.chunks(day.len().div_ceil(day.len().div_ceil(MAX_SITTING_TURNS))));
    (0..)
        .zip(sittings)
        .flat_map(|(sitting, turns)| {
            (0..turns.len() as u32).map(move |place| TurnTraits {
                sitting,
                place,
                ..Default::default()
            })
        })
        .collect()
}
