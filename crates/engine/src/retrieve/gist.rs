//! Finds the sentences that sum up a long turn, before any task is known.
//!
//! A long reply mostly opens by saying what it is about, in the words of the request, and closes
//! with its verdict. A summary needs those two sentences, and none of the steps between them.

use std::ops::Range;

use super::index::Index;
use crate::source::history::History;
use crate::source::passage::Passage;
use crate::text::sentences::opens_with_list_number;

/// A sentence of fewer terms, such as "Sure!", neither opens nor closes a turn.
const MIN_TELLING_TERMS: usize = 5;
const LIST_MARKS: [char; 5] = ['-', '*', '•', '#', '|'];

/// How well one passage stands for its turn.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Gist {
    /// This is 1 for the turn's first sentence of running text, a half for its second, and so on.
    pub(crate) opens: f32,
    /// The same, counted from the turn's end.
    pub(crate) closes: f32,
    /// It is an item of a list, or a heading.
    pub(crate) is_listed: bool,
    /// The rarity of its words that the turn before has too.
    pub(crate) restates: f32,
    /// The rarity of its words that the rest of the turn repeats, with those that it restates.
    pub(crate) sums_up: f32,
    /// This is 1 for the passage that best sums up the turn, a half for the next, and so on.
    pub(crate) standing: f32,
}

/// Returns the gist of each passage. `turns` has the passages of each turn, and `rarities` the
/// rarity of each term.
pub(super) fn gists(
    history: &History,
    passages: &[Passage],
    index: &Index,
    turns: impl Iterator<Item = Range<usize>>,
    rarities: &[f32],
) -> Vec<Gist> {
    let mut gists = vec![Gist::default(); passages.len()];
    let mut uses = vec![Uses::default(); index.term_count()];
    for (turn, in_turn) in turns.enumerate() {
        for passage in in_turn.clone() {
            for &term in index.terms_of(passage) {
                uses[term as usize].add(turn);
            }
        }
        let mut running_text = Vec::new();
        for passage in in_turn.clone() {
            let gist = &mut gists[passage];
            let terms = index.terms_of(passage);
            for &term in terms {
                uses[term as usize].credit(passage, rarities[term as usize], gist);
            }
            let first = passages[passage].segments.start;
            gist.is_listed = is_listed(history.body(first));
            let is_in_block = history.segments[first].block.is_some();
            if !gist.is_listed && !is_in_block && terms.len() >= MIN_TELLING_TERMS {
                running_text.push(passage);
            }
        }
        if history.turns[turn].is_short {
            continue;
        }
        for (place, &passage) in running_text.iter().enumerate() {
            gists[passage].opens = 1.0 / (place + 1) as f32;
            gists[passage].closes = 1.0 / (running_text.len() - place) as f32;
        }
        let mut best_first: Vec<&mut Gist> = gists[in_turn].iter_mut().collect();
        best_first.sort_by(|a, b| b.sums_up.total_cmp(&a.sums_up));
        for (place, gist) in best_first.into_iter().enumerate() {
            gist.standing = 1.0 / (place + 1) as f32;
        }
    }
    gists
}

fn is_listed(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(LIST_MARKS) || opens_with_list_number(line)
}

/// How one term is used in the last turn that has it.
#[derive(Debug, Clone, Copy, Default)]
struct Uses {
    turn: Option<usize>,
    count: u32,
    is_in_turn_before: bool,
    /// A passage is credited with a term only once.
    last_credited: Option<usize>,
}

impl Uses {
    fn add(&mut self, turn: usize) {
        if self.turn != Some(turn) {
            self.is_in_turn_before = self.turn.is_some_and(|last| last + 1 == turn);
            self.turn = Some(turn);
            self.count = 0;
        }
        self.count += 1;
    }

    fn credit(&mut self, passage: usize, rarity: f32, gist: &mut Gist) {
        if self.last_credited.replace(passage) == Some(passage) {
            return;
        }
        let restated = rarity * f32::from(self.is_in_turn_before);
        gist.restates += restated;
        gist.sums_up += restated + rarity * (1.0 - 1.0 / self.count as f32) / 2.0;
    }
}
