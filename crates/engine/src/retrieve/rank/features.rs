//! The named numbers from which the model judges a passage. None of them is a word of any language.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::links::{best, feedback, hops};
use super::matches::{Matches, Scores, TermSet};
use crate::read::cues::Cue;
use crate::read::rules::Force;
use crate::retrieve::task::{Intent, Task};
use crate::source::history::Kind;
use crate::{Analysis, Reason};

pub const FEATURES: usize = 83;

const NEARBY_TURNS: usize = 10;
const CLUSTERING: f32 = 0.9;

/// Everything that one task finds in one history.
pub(super) struct Survey<'a> {
    analysis: &'a Analysis,
    task: &'a Task<'a>,
    matches: Matches<'a>,
    feedback: Scores,
    hops: [FxHashMap<usize, f32>; 3],
    /// Each of the best turns' place among its peers, from 0.
    turn_places: FxHashMap<usize, usize>,
    /// The same among the named speakers' turns, counting the question that each answers.
    named_places: FxHashMap<usize, usize>,
    /// The best passages by their own words, and each one's place.
    places: FxHashMap<usize, usize>,
    top_terms: TermSet,
    /// The first and the last turn that a person spoke and that matches well.
    strong_turns: (usize, usize),
    strong_count: usize,
    /// For each turn, how its day stands to the task's periods.
    timing: Vec<[f32; 3]>,
}

fn flag(holds: bool) -> f32 {
    f32::from(holds)
}

fn log(count: impl TryInto<u32>) -> f32 {
    (count.try_into().unwrap_or(u32::MAX) as f32).ln_1p()
}

fn by_place(place: Option<&usize>) -> f32 {
    place.map_or(0.0, |&place| 1.0 / (place as f32 + 1.0).sqrt())
}

impl<'a> Survey<'a> {
    pub(super) fn new(analysis: &'a Analysis, task: &'a Task<'a>) -> Self {
        let Analysis {
            history, traits, ..
        } = analysis;
        let matches = Matches::new(analysis, task);
        let is_human = |turn: usize| history.turns[turn].is_human();
        let weight = |passage: usize| {
            if is_human(traits.passages[passage].turn as usize) {
                1.0
            } else {
                0.6
            }
        };
        let hits = best(
            (0..analysis.passages.len())
                .map(|passage| (passage, matches.passage.at(passage) * weight(passage))),
            200,
        );
        let turn_scores = |humans: bool| {
            (0..history.turns.len())
                .filter(move |&turn| is_human(turn) == humans)
                .map(|turn| (turn, matches.turn_among_peers.at(turn)))
        };
        let places = |ranked: &[(usize, f32)]| {
            ranked
                .iter()
                .enumerate()
                .map(|(place, &(number, _))| (number, place))
                .collect::<Vec<_>>()
        };
        let strong: Vec<usize> = turn_scores(true)
            .filter(|&(_, score)| score > 0.6)
            .map(|(turn, _)| turn)
            .collect();
        let named_turns = (0..history.turns.len()).filter(|&turn| {
            history.turns[turn]
                .speaker
                .is_some_and(|speaker| task.speakers.contains(&speaker))
        });
        let with_question = |turn: usize| {
            matches.turn.at(turn)
                + 0.5 * matches.turn.at(turn.wrapping_sub(1))
                + 0.3 * matches.wide.at(turn)
        };
        let days = history.turns.chunk_by(|a, b| a.date == b.date);
        Self {
            feedback: feedback(analysis, task, &hits),
            hops: hops(analysis, task, &matches, &hits),
            turn_places: [true, false]
                .into_iter()
                .flat_map(|humans| places(&best(turn_scores(humans), 200)))
                .collect(),
            named_places: places(&best(
                named_turns.map(|turn| (turn, with_question(turn))),
                200,
            ))
            .into_iter()
            .collect(),
            places: places(&hits).into_iter().collect(),
            top_terms: hits
                .first()
                .map_or(0, |&(passage, _)| matches.passage_terms[passage]),
            strong_turns: (
                strong.first().copied().unwrap_or(usize::MAX),
                strong.last().copied().unwrap_or(usize::MAX),
            ),
            strong_count: strong.len(),
            timing: days
                .flat_map(|day| std::iter::repeat_n(timing(task, day[0].date), day.len()))
                .collect(),
            analysis,
            task,
            matches,
        }
    }

    fn is_named(&self, turn: usize) -> bool {
        self.analysis.history.turns[turn]
            .speaker
            .is_some_and(|speaker| self.task.speakers.contains(&speaker))
    }

    /// A cheap guess at a passage's worth, which picks those that the model will judge.
    pub(super) fn promise(&self, passage: usize) -> f32 {
        let traits = &self.analysis.traits.passages[passage];
        let (turn, matches) = (traits.turn as usize, &self.matches);
        let context = 0.7 * matches.turn_among_peers.at(turn)
            + 0.4 * matches.near.at(turn)
            + 0.5 * (self.timing[turn][0] + self.timing[turn][1]);
        let own = matches.passage.at(passage) + 0.3 * self.feedback.at(passage);
        let is_prose = self.analysis.history.segments
            [self.analysis.passages[passage].segments.start]
            .block
            .is_none();
        let prior = 0.5 * flag(self.analysis.history.turns[turn].is_human() && is_prose)
            + 0.3 * flag(traits.rule.is_some())
            + 0.1 * flag(self.is_named(turn));
        1e-6 + own + context + prior
    }

    /// The passages that names lead to, with their strengths.
    pub(super) fn linked(&self) -> impl Iterator<Item = (usize, f32)> {
        self.hops
            .iter()
            .flatten()
            .map(|(&passage, &strength)| (passage, strength))
    }

    /// The best match that a person made within a few turns, on the same day.
    fn best_turn_nearby(&self, turn: usize) -> f32 {
        let turns = &self.analysis.history.turns;
        let nearby = turn.saturating_sub(NEARBY_TURNS)..turns.len().min(turn + NEARBY_TURNS + 1);
        let peers = nearby
            .filter(|&other| turns[other].is_human() && turns[other].date == turns[turn].date);
        peers
            .map(|other| self.matches.turn_among_peers.at(other))
            .fold(0.0, f32::max)
    }

    fn hop(&self, hop: usize, passage: usize) -> f32 {
        self.hops[hop].get(&passage).copied().unwrap_or(0.0)
    }

    /// What is added to the model's score by hand, for two things that it has too little data to learn:
    /// talk about one thing stays together, and a log's boilerplate tells nothing.
    pub(super) fn prior(&self, passage: usize) -> f32 {
        let traits = &self.analysis.traits.passages[passage];
        let turn = traits.turn as usize;
        // "Yes" is said often too, and may be the answer.
        let is_boilerplate = self.matches.passage_terms[passage] == 0
            && self.analysis.index.terms_of(passage).len() > 2;
        CLUSTERING * (self.best_turn_nearby(turn) + self.matches.near.at(turn))
            - flag(is_boilerplate) * log(traits.copies)
    }

    /// The strongest thing to be said for a passage.
    pub(super) fn reason(&self, passage: usize) -> Reason {
        let traits = &self.analysis.traits.passages[passage];
        let (turn, matches) = (traits.turn as usize, &self.matches);
        let own = matches.passage.at(passage);
        let beside = [turn.wrapping_sub(1), turn, turn + 1]
            .map(|turn| matches.turn_among_peers.at(turn))
            .into_iter()
            .fold(0.0, f32::max);
        let cases = [
            (Reason::SameTopic, 0.01 + 0.1 * self.feedback.at(passage)),
            (Reason::NamedSpeaker, 0.1 * flag(self.is_named(turn))),
            (
                Reason::NamedDate,
                0.4 * self.timing[turn][0].max(self.timing[turn][1]),
            ),
            (
                Reason::Rule,
                traits.rule.map_or(
                    0.0,
                    |force| if force == Force::Standing { 0.5 } else { 0.2 },
                ),
            ),
            (
                Reason::Linked,
                (0..3).map(|hop| self.hop(hop, passage)).fold(0.0, f32::max),
            ),
            (Reason::NearMatch, 0.35 * beside),
            (Reason::MatchesTask, own + 0.1 * flag(own > 0.0)),
        ];
        cases
            .into_iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(Reason::SameTopic, |(reason, _)| reason)
    }

    pub(super) fn features(&self, passage: usize) -> [(&'static str, f32); FEATURES] {
        let Self {
            analysis:
                Analysis {
                    history,
                    index,
                    traits,
                    passages,
                    ..
                },
            task,
            matches,
            ..
        } = self;
        let (own, segments) = (&traits.passages[passage], &passages[passage].segments);
        let turn = own.turn as usize;
        let (spoken, about_turn, sitting) = (
            &history.turns[turn],
            &traits.turns[turn],
            traits.turns[turn].sitting as usize,
        );
        let (before, after) = (turn.wrapping_sub(1), turn + 1);
        let (terms, own_terms) = (index.terms_of(passage), matches.passage_terms[passage]);
        let cue = |cue: Cue| log(index.cues_of(passage)[cue as usize]);
        let peers = |turn: usize| matches.turn_among_peers.at(turn);
        let same_speaker = |other: usize| {
            flag(
                history
                    .turns
                    .get(other)
                    .is_some_and(|other| other.speaker == spoken.speaker),
            )
        };
        let in_turn = about_turn.first_passage as usize
            ..(about_turn.first_passage + about_turn.passages) as usize;
        let sibling = |other: usize| {
            if in_turn.contains(&other) {
                matches.passage.at(other)
            } else {
                0.0
            }
        };
        let siblings = in_turn.start.max(passage.saturating_sub(60))..in_turn.end.min(passage + 60);
        let better_siblings = siblings
            .filter(|&other| matches.passage.at(other) > matches.passage.at(passage))
            .count();
        let is_asked_pair = |pair: &&[u32]| {
            task.terms
                .windows(2)
                .any(|asked| [asked[0].id, asked[1].id] == **pair)
        };
        let phrases = if own_terms.count_ones() > 1 {
            terms.windows(2).filter(is_asked_pair).count()
        } else {
            0
        };
        let names_a_speaker = !task.speakers.is_empty();
        let asks_before = traits.turns.get(before).is_some_and(|turn| turn.asks);
        let is_outdated = self.analysis.outdated_in(segments).next().is_some();
        [
            // The task's words in the passage,
            ("match", matches.passage.at(passage)),
            ("match_place", by_place(self.places.get(&passage))),
            ("coverage", matches.coverage(own_terms)),
            (
                "heaviest_term",
                matches.heaviest(own_terms) / matches.heaviest(TermSet::MAX).max(1e-6),
            ),
            ("terms_matched", log(own_terms.count_ones())),
            ("phrases", log(phrases)),
            (
                "covers_what_the_top_hit_lacks",
                matches.coverage(own_terms & !self.top_terms),
            ),
            (
                "coverage_with_time",
                flag(task.wants(Intent::Time)) * matches.coverage(own_terms) * cue(Cue::Time),
            ),
            ("match_before", sibling(passage.wrapping_sub(1))),
            ("match_after", sibling(passage + 1)),
            ("better_passages_in_turn", log(better_siblings)),
            // in its turn,
            ("turn_match", matches.turn.at(turn)),
            ("turn_match_among_peers", peers(turn)),
            ("turn_place", by_place(self.turn_places.get(&turn))),
            ("turn_coverage", matches.coverage(matches.turn_terms[turn])),
            ("first_strong_turn", flag(turn == self.strong_turns.0)),
            ("last_strong_turn", flag(turn == self.strong_turns.1)),
            // and around it.
            ("turn_before", peers(before)),
            ("turn_before_place", by_place(self.turn_places.get(&before))),
            ("question_before", peers(before) * flag(asks_before)),
            ("turn_after", peers(after)),
            ("turn_after_place", by_place(self.turn_places.get(&after))),
            ("two_turns_before", peers(turn.wrapping_sub(2))),
            ("two_turns_after", peers(turn + 2)),
            (
                "coverage_with_turn_before",
                matches.coverage(matches.terms_around(turn, 1, 0)),
            ),
            (
                "coverage_with_turn_after",
                matches.coverage(matches.terms_around(turn, 0, 1)),
            ),
            (
                "coverage_within_two_turns",
                matches.coverage(matches.terms_around(turn, 2, 2)),
            ),
            (
                "coverage_within_six_turns",
                matches.coverage(matches.terms_around(turn, 6, 4)),
            ),
            ("near", matches.near.at(turn)),
            ("wide", matches.wide.at(turn)),
            ("best_turn_nearby", self.best_turn_nearby(turn)),
            ("sitting_match", matches.sitting.at(sitting)),
            ("sitting_best_turn", matches.sitting_best.at(sitting)),
            (
                "sitting_coverage",
                matches.coverage(matches.sitting_terms[sitting]),
            ),
            // The words of the best hits.
            ("feedback", self.feedback.at(passage)),
            ("one_hop", self.hop(0, passage)),
            ("two_hops", self.hop(1, passage)),
            ("three_hops", self.hop(2, passage)),
            // Who and when.
            ("named_speaker", flag(self.is_named(turn))),
            (
                "first_named_speaker",
                flag(names_a_speaker && spoken.speaker == task.speakers.first().copied()),
            ),
            ("place_among_named", by_place(self.named_places.get(&turn))),
            (
                "other_speaker",
                flag(names_a_speaker && !self.is_named(turn)),
            ),
            ("in_named_period", self.timing[turn][0]),
            ("soon_after_period", self.timing[turn][1]),
            ("soon_before_period", self.timing[turn][2]),
            ("by_assistant", flag(!spoken.is_human())),
            ("same_speaker_before", same_speaker(before)),
            ("same_speaker_after", same_speaker(after)),
            ("place_in_history", turn as f32 / history.turns.len() as f32),
            (
                "place_in_sitting",
                if spoken.date.is_some() {
                    1.0 / (about_turn.place as f32 + 1.0).sqrt()
                } else {
                    0.2
                },
            ),
            // What kind of passage it is.
            ("whole_turn", flag(spoken.is_short)),
            ("tokens", log(self.analysis.tokens_of(segments))),
            ("turn_passages", log(about_turn.passages)),
            ("place_in_turn", log(passage - in_turn.start)),
            (
                "code_or_table",
                flag(history.segments[segments.start].kind != Kind::Prose),
            ),
            ("information", own.information.ln_1p()),
            (
                "information_per_term",
                own.information / (terms.len() as f32 + 1.0) / log(history.turns.len()),
            ),
            (
                "introduces",
                (own.introduces / log(history.turns.len())).ln_1p(),
            ),
            ("copies", log(own.copies)),
            ("outdated", flag(is_outdated)),
            ("asks", flag(own.asks)),
            ("follows_a_question", flag(asks_before)),
            ("standing_rule", flag(own.rule == Some(Force::Standing))),
            ("preference", flag(own.rule == Some(Force::Preference))),
            ("says_me", cue(Cue::Me)),
            ("says_you", cue(Cue::You)),
            ("negates", cue(Cue::Negation)),
            ("gives_a_time", cue(Cue::Time)),
            ("gives_news", cue(Cue::News)),
            ("gives_a_liking", cue(Cue::Liking)),
            ("gives_a_number", cue(Cue::Number)),
            ("gives_a_name", cue(Cue::Capital)),
            ("past_tense", cue(Cue::PastTense)),
            // What kind of task and history it is.
            ("wants_a_time", flag(task.wants(Intent::Time))),
            ("wants_an_amount", flag(task.wants(Intent::Amount))),
            ("wants_an_overview", flag(task.wants(Intent::Overview))),
            (
                "wants_what_the_assistant_said",
                flag(task.wants(Intent::Recall)),
            ),
            ("wants_advice", flag(task.wants(Intent::Advice))),
            ("wants_yes_or_no", flag(task.wants(Intent::YesOrNo))),
            ("top_hit_coverage", matches.coverage(self.top_terms)),
            ("strong_turns", log(self.strong_count)),
            ("task_terms", log(task.terms.len())),
            ("has_assistant", flag(traits.has_assistant)),
        ]
    }
}

/// Whether a day is in one of the task's periods, soon after one or soon before one. People tell of
/// things some days later, and a long period says little.
fn timing(task: &Task<'_>, day: Option<Date>) -> [f32; 3] {
    let days = |from: Date, to: Date| (to.duration_since(from).as_hours() / 24) as f32;
    let each = task.periods.iter().filter_map(|&(first, last)| {
        let (since_last, until_first) = (days(last, day?), days(day?, first));
        let exactness = 1.0 / (1.0 + days(first, last) / 60.0);
        let fading = |gap: f32| {
            if gap > 0.0 {
                exactness * (-gap.min(200.0) / 6.0).exp()
            } else {
                0.0
            }
        };
        Some([
            exactness * flag(since_last <= 0.0 && until_first <= 0.0),
            fading(since_last),
            fading(until_first),
        ])
    });
    each.fold([0.0; 3], |most, one| {
        std::array::from_fn(|kind| most[kind].max(one[kind]))
    })
}
