//! Follows the talk onward from the turns that bring up a task's subject.
//!
//! People name a subject once, and then go on with "it" and "the other one". So the turn that holds
//! today's answer often shares no word with the task, and only follows a turn that does.

use rustc_hash::FxHashMap;

use super::links::other_terms;
use super::matches::Matches;
use super::scores::{Scored, Scores};
use crate::retrieve::analysis::Analysis;
use crate::retrieve::task::Task;

/// A thread is followed for this many turns.
const THREAD_TURNS: usize = 8;
/// The task's words may be spread over the turn that opens a thread and this many after it.
const OPENING_TURNS: usize = 3;
/// This much of an opening's strength is left with each further turn.
const DECAY: f32 = 0.85;
/// The rare words of this many of the best hits are looked for in the rest of the history.
const ECHOED_HITS: usize = 3;
/// A term in more passages than this is no rare word.
const MAX_ECHO_POSTINGS: usize = 40;

/// How strongly a passage repeats the rare words of a hit that stands before it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Echo {
    pub(super) of_words: f32,
    /// Only names and numbers count here, since one of them may be the old value.
    pub(super) of_values: f32,
}

/// Where the threads on one task's subject open, and how far they reach.
pub(super) struct Threads<'a> {
    analysis: &'a Analysis,
    /// For each turn, how likely it is to open the thread that the task asks about.
    pub(super) openings: Scores,
    /// The turn with the strongest opening.
    best_opening: usize,
    /// The strongest opening that lies outside the best one's thread.
    pub(super) rival_opening: f32,
    echoes: FxHashMap<usize, Echo>,
}

impl<'a> Threads<'a> {
    /// `hits` are the passages that best match the task, best first.
    pub(super) fn new(
        analysis: &'a Analysis,
        task: &Task<'_>,
        matches: &Matches<'_>,
        hits: &[Scored],
    ) -> Self {
        let turns = 0..analysis.history.turns.len();
        let strength = |turn: usize| {
            let own_match = matches.turn.at(turn);
            if own_match == 0.0 {
                return 0.0;
            }
            own_match * matches.coverage_around(turn, 0, OPENING_TURNS)
        };
        let openings = Scores::relative_to_best(turns.clone().map(strength).collect());
        let best_opening = turns
            .clone()
            .max_by(|&a, &b| openings.at(a).total_cmp(&openings.at(b)))
            .unwrap_or_default();
        let rival_opening = turns
            .filter(|turn| turn.abs_diff(best_opening) > THREAD_TURNS)
            .map(|turn| openings.at(turn))
            .fold(0.0, f32::max);
        Self {
            analysis,
            openings,
            best_opening,
            rival_opening,
            echoes: echoes(analysis, task, hits),
        }
    }

    /// The strongest of the openings shortly before the turn, each faded by its distance.
    pub(super) fn pull_from_before(&self, turn: usize) -> f32 {
        self.strongest_faded(|distance| turn.wrapping_sub(distance))
    }

    /// The same for the openings shortly after the turn.
    pub(super) fn pull_from_after(&self, turn: usize) -> f32 {
        self.strongest_faded(|distance| turn + distance)
    }

    fn strongest_faded(&self, turn_at: impl Fn(usize) -> usize) -> f32 {
        let mut strongest: f32 = 0.0;
        let mut fading = 1.0;
        for distance in 1..=THREAD_TURNS {
            strongest = strongest.max(fading * self.openings.at(turn_at(distance)));
            fading *= DECAY;
        }
        strongest
    }

    /// The strongest earlier opening from which shared words lead to the turn without a break.
    pub(super) fn unbroken_pull(&self, turn: usize) -> f32 {
        let mut strongest: f32 = 0.0;
        let mut weakest_tie: f32 = 1.0;
        for earlier in (turn.saturating_sub(THREAD_TURNS)..turn).rev() {
            weakest_tie = weakest_tie.min(self.analysis.traits.turns[earlier + 1].tie);
            strongest = strongest.max(weakest_tie * self.openings.at(earlier));
        }
        strongest
    }

    /// 1 for the best opening itself, less for each turn of its thread, and 0 for any other turn.
    pub(super) fn place_in_best_thread(&self, turn: usize) -> f32 {
        match turn.checked_sub(self.best_opening) {
            Some(distance) if distance <= THREAD_TURNS => {
                1.0 - distance as f32 / (THREAD_TURNS + 1) as f32
            }
            _ => 0.0,
        }
    }

    pub(super) fn echo(&self, passage: usize) -> Echo {
        self.echoes.get(&passage).copied().unwrap_or_default()
    }
}

/// Finds the passages of later turns that repeat a rare word of one of the best hits.
fn echoes(analysis: &Analysis, task: &Task<'_>, hits: &[Scored]) -> FxHashMap<usize, Echo> {
    let index = &analysis.index;
    let turn_of = |passage: usize| analysis.traits.passages[passage].turn;
    let mut echoes: FxHashMap<usize, Echo> = FxHashMap::default();
    for hit in hits.iter().take(ECHOED_HITS) {
        for term in other_terms(analysis, task, hit.index) {
            let postings = index.postings(term);
            if postings.len() > MAX_ECHO_POSTINGS {
                continue;
            }
            // The other passages that hold the term divide the hit's strength among them.
            let strength = hit.score * hit.score / ((postings.len() - 1) as f32).sqrt();
            let holders = postings.iter().map(|posting| posting.passage as usize);
            for passage in holders.filter(|&passage| turn_of(passage) > turn_of(hit.index)) {
                let echo = echoes.entry(passage).or_default();
                echo.of_words += strength;
                if index.is_name(term) || index.is_number(term) {
                    echo.of_values = echo.of_values.max(strength);
                }
            }
        }
    }
    echoes
}
