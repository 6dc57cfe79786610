//! Everything that one task finds in one history, and the few judgements that are made by hand.

use rustc_hash::FxHashMap;

use super::links::{HOPS, Strengths, feedback, hops};
use super::matches::{Matches, TermSet};
use super::scores::{Scored, Scores, best};
use super::threads::Threads;
use super::timing::Timing;
use crate::fitted::log;
use crate::read::rules::Force;
use crate::retrieve::analysis::Analysis;
use crate::retrieve::reason::Reason;
use crate::retrieve::task::{Answer, Task};
use crate::retrieve::traits::Side;

/// Only this many of the best passages, and of the best turns, have a place.
const MAX_PLACES: usize = 200;
/// An assistant repeats the words of a question, so its hits count for only this much.
const ASSISTANT_HIT_WEIGHT: f32 = 0.6;
/// A person's turn matches strongly if it has more than this share of the best one's score.
const STRONG_MATCH: f32 = 0.6;
/// Turns are nearby up to this distance.
const NEARBY_TURNS: usize = 10;
/// What the matches around a passage add to its score.
const CLUSTERING_WEIGHT: f32 = 0.9;
/// What it adds that the task names its day.
const NAMED_PERIOD_WEIGHT: f32 = 0.5;
/// "Yes" is said often and may still be the answer, so boilerplate has at least this many terms.
const MIN_BOILERPLATE_TERMS: usize = 3;

/// 1 for true and 0 for false.
pub(super) fn flag(holds: bool) -> f32 {
    f32::from(holds)
}

/// The places of the best passages or turns, from 0.
#[derive(Default)]
pub(super) struct Places(FxHashMap<usize, usize>);

impl Places {
    fn add(&mut self, best_first: &[Scored]) {
        for (place, scored) in best_first.iter().enumerate() {
            self.0.insert(scored.index, place);
        }
    }

    /// 1 for the first place, less for each later one, and 0 for no place.
    pub(super) fn credit(&self, index: usize) -> f32 {
        match self.0.get(&index) {
            Some(&place) => 1.0 / (place as f32 + 1.0).sqrt(),
            None => 0.0,
        }
    }
}

/// What the features of every passage are read from.
pub(super) struct Survey<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) task: &'a Task<'a>,
    pub(super) matches: Matches<'a>,
    /// How well each passage matches the other words of the best hits.
    pub(super) feedback: Scores,
    hops: [Strengths; HOPS],
    pub(super) threads: Threads<'a>,
    /// The best passages by their own words.
    pub(super) passage_places: Places,
    /// The best of people's turns, and the best of the others.
    pub(super) turn_places: Places,
    /// The best turns of the speakers whom the task names.
    pub(super) named_places: Places,
    /// The task's terms that the best hit holds.
    pub(super) top_terms: TermSet,
    /// The turns that a person spoke and that match strongly, in order.
    pub(super) strong_turns: Vec<usize>,
    /// For each turn, how its day stands to the task's periods.
    pub(super) timing: Vec<Timing>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(analysis: &'a Analysis, task: &'a Task<'a>) -> Self {
        let matches = Matches::new(analysis, task);
        let hits = best_hits(analysis, &matches);
        let mut passage_places = Places::default();
        passage_places.add(&hits);

        let mut turn_places = Places::default();
        for side in [Side::People, Side::Assistant] {
            turn_places.add(&best(turns_of(side, analysis, &matches), MAX_PLACES));
        }
        let strong_turns = turns_of(Side::People, analysis, &matches)
            .filter(|turn| turn.score > STRONG_MATCH)
            .map(|turn| turn.index)
            .collect();

        let mut timing = Vec::with_capacity(analysis.history.turns.len());
        for day in analysis.history.turns.chunk_by(|a, b| a.date == b.date) {
            timing.extend(std::iter::repeat_n(
                Timing::of(day[0].date, &task.periods),
                day.len(),
            ));
        }
        Self {
            feedback: feedback(analysis, task, &hits),
            hops: hops(analysis, task, &matches, &hits),
            threads: Threads::new(analysis, task, &matches, &hits),
            passage_places,
            turn_places,
            named_places: places_of_named_turns(analysis, task, &matches),
            top_terms: hits
                .first()
                .map_or(0, |hit| matches.passage_terms[hit.index]),
            strong_turns,
            timing,
            analysis,
            task,
            matches,
        }
    }

    /// Whether the task names the speaker of this turn.
    pub(super) fn is_named(&self, turn: usize) -> bool {
        self.task.names(self.analysis.history.turns[turn].speaker)
    }

    /// A cheap guess at a passage's worth, which picks those that the model will judge.
    pub(super) fn promise(&self, passage: usize) -> f32 {
        /// Any passage may be judged if there are too few better ones, and zero would rule it out.
        const FLOOR: f32 = 1e-6;
        let traits = &self.analysis.traits.passages[passage];
        let turn = traits.turn as usize;
        let timing = self.timing[turn];
        let own = self.matches.passage.at(passage) + 0.3 * self.feedback.at(passage);
        let context = 0.7 * self.matches.turn_among_peers.at(turn)
            + 0.4 * self.matches.near.at(turn)
            + 0.5 * (timing.within + timing.soon_after);
        let is_persons_prose =
            self.analysis.history.turns[turn].is_human() && !self.analysis.is_in_block(passage);
        let kind = 0.5 * flag(is_persons_prose)
            + 0.3 * flag(traits.rule.is_some())
            + 0.1 * flag(self.is_named(turn));
        let gist = self.analysis.traits.gists[passage];
        let sums_up =
            flag(self.task.wants(Answer::Summary)) * gist.standing.max(gist.opens).max(gist.closes);
        FLOOR + own + context + kind + sums_up
    }

    /// The passages that names lead to, with their strengths.
    pub(super) fn linked(&self) -> impl Iterator<Item = Scored> {
        let reached = self.hops.iter().flatten();
        reached.map(|(&passage, &strength)| Scored::new(passage, strength))
    }

    /// How strongly a chain of so many `hops`, from 1, leads to the passage.
    pub(super) fn link_strength(&self, hops: usize, passage: usize) -> f32 {
        self.hops[hops - 1].get(&passage).copied().unwrap_or(0.0)
    }

    /// The best match that a person made within a few turns, on the same day.
    pub(super) fn best_turn_nearby(&self, turn: usize) -> f32 {
        let turns = &self.analysis.history.turns;
        let nearby = turn.saturating_sub(NEARBY_TURNS)..turns.len().min(turn + NEARBY_TURNS + 1);
        nearby
            .filter(|&other| turns[other].is_human() && turns[other].date == turns[turn].date)
            .map(|other| self.matches.turn_among_peers.at(other))
            .fold(0.0, f32::max)
    }

    /// What is added to the model's score by hand, for three things that it has too little data to
    /// learn: talk about one thing stays together, a day that the task names counts for more than
    /// the days after it, and a log's boilerplate tells nothing.
    pub(super) fn prior(&self, passage: usize) -> f32 {
        let traits = &self.analysis.traits.passages[passage];
        let turn = traits.turn as usize;
        let may_be_boilerplate = self.matches.passage_terms[passage] == 0
            && self.analysis.index.terms_of(passage).len() >= MIN_BOILERPLATE_TERMS;
        CLUSTERING_WEIGHT * (self.best_turn_nearby(turn) + self.matches.near.at(turn))
            + NAMED_PERIOD_WEIGHT * self.timing[turn].within
            - flag(may_be_boilerplate) * log(traits.copies)
    }

    /// The strongest thing to be said for a passage. Of two that are as strong, the later one wins.
    pub(super) fn reason(&self, passage: usize) -> Reason {
        let traits = &self.analysis.traits.passages[passage];
        let turn = traits.turn as usize;
        let timing = self.timing[turn];
        let own = self.matches.passage.at(passage);
        let peers = &self.matches.turn_among_peers;
        let beside = peers
            .at(turn.wrapping_sub(1))
            .max(peers.at(turn))
            .max(peers.at(turn + 1))
            .max(self.threads.pull_from_before(turn));
        let rule = match traits.rule {
            Some(Force::Standing) => 0.5,
            Some(Force::Preference) => 0.2,
            None => 0.0,
        };
        let link = (1..=HOPS)
            .map(|hops| self.link_strength(hops, passage))
            .fold(0.0, f32::max);
        let strengths = [
            (Reason::SameTopic, 0.01 + 0.1 * self.feedback.at(passage)),
            (Reason::NamedSpeaker, 0.1 * flag(self.is_named(turn))),
            (
                Reason::NamedDate,
                0.4 * timing.within.max(timing.soon_after),
            ),
            (Reason::Rule, rule),
            (Reason::Linked, link),
            (Reason::NearMatch, 0.35 * beside),
            (Reason::MatchesTask, own + 0.1 * flag(own > 0.0)),
        ];
        strengths
            .into_iter()
            .max_by(|(_, a), (_, b)| a.total_cmp(b))
            .map_or(Reason::SameTopic, |(reason, _)| reason)
    }
}

/// The passages that best match the task by their own words, best first.
fn best_hits(analysis: &Analysis, matches: &Matches<'_>) -> Vec<Scored> {
    let scores = (0..analysis.passages.len()).map(|passage| {
        let weight = match Side::of(analysis.turn_of(passage)) {
            Side::People => 1.0,
            Side::Assistant => ASSISTANT_HIT_WEIGHT,
        };
        Scored::new(passage, matches.passage.at(passage) * weight)
    });
    best(scores, MAX_PLACES)
}

/// The turns of one side, each with its score among them.
fn turns_of(
    side: Side,
    analysis: &Analysis,
    matches: &Matches<'_>,
) -> impl Iterator<Item = Scored> {
    let turns = &analysis.history.turns;
    (0..turns.len())
        .filter(move |&turn| Side::of(&turns[turn]) == side)
        .map(|turn| Scored::new(turn, matches.turn_among_peers.at(turn)))
}

/// Ranks the turns of the named speakers, counting the question that each one answers.
fn places_of_named_turns(analysis: &Analysis, task: &Task<'_>, matches: &Matches<'_>) -> Places {
    let turns = &analysis.history.turns;
    let named = (0..turns.len()).filter(|&turn| task.names(turns[turn].speaker));
    let scores = named.map(|turn| {
        let question = matches.turn.at(turn.wrapping_sub(1));
        Scored::new(
            turn,
            matches.turn.at(turn) + 0.5 * question + 0.3 * matches.wide.at(turn),
        )
    });
    let mut places = Places::default();
    places.add(&best(scores, MAX_PLACES));
    places
}
