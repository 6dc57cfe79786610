//! The named numbers from which the model judges a passage. None of them is a word of any language.
//!
//! To add one, put it in the group where it belongs, raise that group's length and [`FEATURES`],
//! and fit the model again. The weights in `model.json` are in the order of this file.

use super::matches::TermSet;
use super::survey::{Survey, flag};
use crate::fitted::log;
use crate::read::cues::Cue;
use crate::read::rules::Force;
use crate::retrieve::task::Answer;
use crate::source::history::Kind;

/// How many features a passage has.
pub(super) const FEATURES: usize = 123;

/// A passage is compared with only this many others of its turn on either side.
const MAX_SIBLINGS: usize = 60;
/// The place in its sitting of a turn that has no date, and so no real sitting.
const UNDATED_PLACE: f32 = 0.2;

/// A feature's name and its value.
type Feature = (&'static str, f32);

impl Survey<'_> {
    pub(super) fn features(&self, passage: usize) -> [Feature; FEATURES] {
        let turn = self.analysis.traits.passages[passage].turn as usize;
        let groups: [&[Feature]; 12] = [
            &self.words_in_passage(passage, turn),
            &self.words_in_turn(turn),
            &self.words_around_turn(turn),
            &self.words_of_best_hits(passage),
            &self.place_in_thread(passage, turn),
            &self.words_shared_nearby(passage, turn),
            &self.gist_of_turn(passage, turn),
            &self.gist_for_a_summary(passage, turn),
            &self.who_and_when(turn),
            &self.kind_of_passage(passage, turn),
            &self.cue_words(passage),
            &self.kind_of_task(),
        ];
        let mut features = [("", 0.0); FEATURES];
        let mut filled = 0;
        for group in groups {
            features[filled..filled + group.len()].copy_from_slice(group);
            filled += group.len();
        }
        debug_assert_eq!(filled, FEATURES);
        features
    }

    /// The task's words in the passage itself, and in the passages beside it in its turn.
    fn words_in_passage(&self, passage: usize, turn: usize) -> [Feature; 11] {
        let matches = &self.matches;
        let score = matches.passage.at(passage);
        let terms = matches.passage_terms[passage];
        let coverage = matches.coverage(terms);
        let heaviest = matches.heaviest(terms) / matches.heaviest(TermSet::MAX).max(1e-6);
        let beyond_top_hit = matches.coverage(terms & !self.top_terms);
        let with_time =
            flag(self.task.wants(Answer::Time)) * coverage * self.cue(passage, Cue::Time);

        let in_turn = self.analysis.traits.turns[turn].passage_range();
        let sibling = |other: usize| flag(in_turn.contains(&other)) * matches.passage.at(other);
        let first_sibling = in_turn.start.max(passage.saturating_sub(MAX_SIBLINGS));
        let better_siblings = (first_sibling..in_turn.end.min(passage + MAX_SIBLINGS))
            .filter(|&other| matches.passage.at(other) > score)
            .count();
        [
            ("match", score),
            ("match_place", self.passage_places.credit(passage)),
            ("coverage", coverage),
            ("heaviest_term", heaviest),
            ("terms_matched", log(terms.count_ones())),
            ("phrases", log(self.count_phrases(passage))),
            ("covers_what_the_top_hit_lacks", beyond_top_hit),
            ("coverage_with_time", with_time),
            ("match_before", sibling(passage.wrapping_sub(1))),
            ("match_after", sibling(passage + 1)),
            ("better_passages_in_turn", log(better_siblings)),
        ]
    }

    /// How often the passage has two terms side by side that are side by side in the task.
    fn count_phrases(&self, passage: usize) -> usize {
        if self.matches.passage_terms[passage].count_ones() < 2 {
            return 0;
        }
        let is_in_task = |pair: &&[u32]| {
            let mut asked = self.task.terms.windows(2);
            asked.any(|asked| [asked[0].id, asked[1].id] == **pair)
        };
        let terms = self.analysis.index.terms_of(passage);
        terms.windows(2).filter(is_in_task).count()
    }

    /// The task's words in the passage's turn.
    fn words_in_turn(&self, turn: usize) -> [Feature; 6] {
        let matches = &self.matches;
        let is_first_strong = self.strong_turns.first() == Some(&turn);
        let is_last_strong = self.strong_turns.last() == Some(&turn);
        [
            ("turn_match", matches.turn.at(turn)),
            ("turn_match_among_peers", matches.turn_among_peers.at(turn)),
            ("turn_place", self.turn_places.credit(turn)),
            ("turn_coverage", matches.coverage(matches.turn_terms[turn])),
            ("first_strong_turn", flag(is_first_strong)),
            ("last_strong_turn", flag(is_last_strong)),
        ]
    }

    /// The task's words in the turns around it, and in its sitting.
    fn words_around_turn(&self, turn: usize) -> [Feature; 17] {
        let matches = &self.matches;
        let peers = &matches.turn_among_peers;
        let before = turn.wrapping_sub(1);
        let after = turn + 1;
        let question_before = peers.at(before) * flag(self.follows_a_question(turn));
        let around = |before, after| matches.coverage_around(turn, before, after);
        let sitting = self.analysis.traits.turns[turn].sitting as usize;
        let sitting_coverage = matches.coverage(matches.sitting_terms[sitting]);
        [
            ("turn_before", peers.at(before)),
            ("turn_before_place", self.turn_places.credit(before)),
            ("question_before", question_before),
            ("turn_after", peers.at(after)),
            ("turn_after_place", self.turn_places.credit(after)),
            ("two_turns_before", peers.at(turn.wrapping_sub(2))),
            ("two_turns_after", peers.at(turn + 2)),
            ("coverage_with_turn_before", around(1, 0)),
            ("coverage_with_turn_after", around(0, 1)),
            ("coverage_within_two_turns", around(2, 2)),
            ("coverage_within_six_turns", around(6, 4)),
            ("near", matches.near.at(turn)),
            ("wide", matches.wide.at(turn)),
            ("best_turn_nearby", self.best_turn_nearby(turn)),
            ("sitting_match", matches.sitting.at(sitting)),
            ("sitting_best_turn", matches.sitting_best.at(sitting)),
            ("sitting_coverage", sitting_coverage),
        ]
    }

    /// The words and names that the passage shares with the best hits.
    fn words_of_best_hits(&self, passage: usize) -> [Feature; 4] {
        [
            ("feedback", self.feedback.at(passage)),
            ("one_hop", self.link_strength(1, passage)),
            ("two_hops", self.link_strength(2, passage)),
            ("three_hops", self.link_strength(3, passage)),
        ]
    }

    /// How the passage stands to the turns that bring up the task's subject.
    fn place_in_thread(&self, passage: usize, turn: usize) -> [Feature; 14] {
        let threads = &self.threads;
        let opening_before = |distance| threads.openings.at(turn.wrapping_sub(distance));
        let pull = threads.pull_from_before(turn);
        let echo = threads.echo(passage);
        let may_give_a_value =
            self.cue(passage, Cue::Number) > 0.0 || self.cue(passage, Cue::Capital) > 0.0;
        [
            ("opens_thread", opening_before(0)),
            ("opening_one_turn_before", opening_before(1)),
            ("opening_two_turns_before", opening_before(2)),
            ("opening_three_turns_before", opening_before(3)),
            ("opening_four_turns_before", opening_before(4)),
            ("thread_before", pull),
            ("thread_after", threads.pull_from_after(turn)),
            ("unbroken_thread", threads.unbroken_pull(turn)),
            ("place_in_best_thread", threads.place_in_best_thread(turn)),
            ("rival_thread", threads.rival_opening),
            ("value_in_thread", pull * flag(may_give_a_value)),
            ("coverage_so_far", self.matches.coverage_around(turn, 5, 0)),
            ("echoes_an_earlier_hit", echo.of_words.ln_1p()),
            ("echoes_its_value", echo.of_values),
        ]
    }

    /// How the passage hangs together with the talk around it, whatever the task.
    fn words_shared_nearby(&self, passage: usize, turn: usize) -> [Feature; 7] {
        let traits = &self.analysis.traits;
        let shared = traits.passages[passage].shared;
        let tie_after = traits.turns.get(turn + 1).map_or(0.0, |next| next.tie);
        let most_in_turn = traits.turns[turn].most_information.max(f32::MIN_POSITIVE);
        let information = traits.passages[passage].information;
        let follows_assistant = turn > 0 && !self.analysis.history.turns[turn - 1].is_human();
        [
            ("shares_with_turns_before", shared.with_turns_before.ln_1p()),
            ("shares_with_turns_after", shared.with_turns_after.ln_1p()),
            ("shares_with_own_turn", shared.with_own_turn.ln_1p()),
            ("tie_before", traits.turns[turn].tie),
            ("tie_after", tie_after),
            ("information_in_turn", information / most_in_turn),
            ("follows_the_assistant", flag(follows_assistant)),
        ]
    }

    /// How well the passage stands for its turn, and how much is new in that exchange.
    fn gist_of_turn(&self, passage: usize, turn: usize) -> [Feature; 9] {
        let traits = &self.analysis.traits;
        let gist = traits.gists[passage];
        let rarity_scale = log(traits.turns.len());
        let request = self.request_behind(turn);
        let news = traits.turns[request].introduces / rarity_scale;
        [
            ("opens_turn", gist.opens),
            ("closes_turn", gist.closes),
            ("listed", flag(gist.is_listed)),
            ("restates", (gist.restates / rarity_scale).ln_1p()),
            ("sums_up", (gist.sums_up / rarity_scale).ln_1p()),
            ("standing_in_turn", gist.standing),
            ("request_introduces", news.ln_1p()),
            ("request_match", self.matches.turn_among_peers.at(request)),
            ("request_feedback", self.turn_feedback(request)),
        ]
    }

    /// A summary needs other sentences than a question does. Few of the tasks that the model is
    /// fitted on ask for one, so it is given these products ready made.
    fn gist_for_a_summary(&self, passage: usize, turn: usize) -> [Feature; 9] {
        let gist = self.analysis.traits.gists[passage];
        let rarity_scale = log(self.analysis.traits.turns.len());
        let by_assistant = flag(!self.analysis.history.turns[turn].is_human());
        let features = [
            ("summary_by_assistant", by_assistant),
            ("summary_opens", gist.opens * gist.opens),
            ("summary_closes", gist.closes * gist.closes),
            ("summary_listed", flag(gist.is_listed)),
            ("summary_sums_up", (gist.sums_up / rarity_scale).ln_1p()),
            ("summary_standing", gist.standing),
            ("summary_match", self.matches.passage.at(passage)),
            ("summary_turn_match", self.matches.turn_among_peers.at(turn)),
            ("summary_wide", self.matches.wide.at(turn)),
        ];
        let is_wanted = flag(self.task.wants(Answer::Summary));
        features.map(|(name, value)| (name, is_wanted * value))
    }

    /// The turn itself if a person spoke it, or else the one that it answers.
    fn request_behind(&self, turn: usize) -> usize {
        if self.analysis.history.turns[turn].is_human() {
            turn
        } else {
            turn.saturating_sub(1)
        }
    }

    /// The best feedback score among the first passages of a turn.
    fn turn_feedback(&self, turn: usize) -> f32 {
        let passages = self.analysis.traits.turns[turn].passage_range();
        let scores = passages
            .take(MAX_SIBLINGS)
            .map(|passage| self.feedback.at(passage));
        scores.fold(0.0, f32::max)
    }

    /// Who spoke the turn, and when.
    fn who_and_when(&self, turn: usize) -> [Feature; 12] {
        let turns = &self.analysis.history.turns;
        let speaker = turns[turn].speaker;
        let named = &self.task.speakers;
        let is_first_named = speaker.is_some() && speaker == named.first().copied();
        let is_other_speaker = !named.is_empty() && !self.is_named(turn);
        let same_speaker = |other: usize| {
            flag(
                turns
                    .get(other)
                    .is_some_and(|other| other.speaker == speaker),
            )
        };
        let place_in_sitting = match turns[turn].date {
            Some(_) => 1.0 / (self.analysis.traits.turns[turn].place as f32 + 1.0).sqrt(),
            None => UNDATED_PLACE,
        };
        [
            ("named_speaker", flag(self.is_named(turn))),
            ("first_named_speaker", flag(is_first_named)),
            ("place_among_named", self.named_places.credit(turn)),
            ("other_speaker", flag(is_other_speaker)),
            ("in_named_period", self.timing[turn].within),
            ("soon_after_period", self.timing[turn].soon_after),
            ("soon_before_period", self.timing[turn].soon_before),
            ("by_assistant", flag(!turns[turn].is_human())),
            ("same_speaker_before", same_speaker(turn.wrapping_sub(1))),
            ("same_speaker_after", same_speaker(turn + 1)),
            ("place_in_history", turn as f32 / turns.len() as f32),
            ("place_in_sitting", place_in_sitting),
        ]
    }

    /// What kind of passage it is, whatever the task.
    fn kind_of_passage(&self, passage: usize, turn: usize) -> [Feature; 14] {
        let analysis = self.analysis;
        let traits = &analysis.traits.passages[passage];
        let segments = analysis.segments_of(passage);
        let in_turn = analysis.traits.turns[turn].passage_range();
        let is_prose = analysis.history.segments[segments.start].kind == Kind::Prose;
        let is_outdated = analysis.outdated_in(&segments).next().is_some();
        // Rarities grow with the history, so their sums are set against its length.
        let rarity_scale = log(analysis.history.turns.len());
        let terms = analysis.index.terms_of(passage).len() as f32;
        let information_per_term = traits.information / (terms + 1.0) / rarity_scale;
        [
            ("whole_turn", flag(analysis.history.turns[turn].is_short)),
            ("tokens", log(analysis.tokens_of(passage))),
            ("turn_passages", log(in_turn.len())),
            ("place_in_turn", log(passage - in_turn.start)),
            ("code_or_table", flag(!is_prose)),
            ("information", traits.information.ln_1p()),
            ("information_per_term", information_per_term),
            ("introduces", (traits.introduces / rarity_scale).ln_1p()),
            ("copies", log(traits.copies)),
            ("outdated", flag(is_outdated)),
            ("asks", flag(traits.asks)),
            ("follows_a_question", flag(self.follows_a_question(turn))),
            ("standing_rule", flag(traits.rule == Some(Force::Standing))),
            ("preference", flag(traits.rule == Some(Force::Preference))),
        ]
    }

    /// How often the passage has each class of small word.
    fn cue_words(&self, passage: usize) -> [Feature; 9] {
        [
            ("says_me", self.cue(passage, Cue::Me)),
            ("says_you", self.cue(passage, Cue::You)),
            ("negates", self.cue(passage, Cue::Negation)),
            ("gives_a_time", self.cue(passage, Cue::Time)),
            ("gives_news", self.cue(passage, Cue::News)),
            ("gives_a_liking", self.cue(passage, Cue::Liking)),
            ("gives_a_number", self.cue(passage, Cue::Number)),
            ("gives_a_name", self.cue(passage, Cue::Capital)),
            ("past_tense", self.cue(passage, Cue::PastTense)),
        ]
    }

    /// What kind of task and history it is. These are the same for every passage.
    fn kind_of_task(&self) -> [Feature; 11] {
        let wants = |answer| flag(self.task.wants(answer));
        [
            ("wants_a_time", wants(Answer::Time)),
            ("wants_an_amount", wants(Answer::Amount)),
            ("wants_a_summary", wants(Answer::Summary)),
            ("wants_a_sequence", wants(Answer::Sequence)),
            ("wants_what_the_assistant_said", wants(Answer::Recall)),
            ("wants_advice", wants(Answer::Advice)),
            ("wants_yes_or_no", wants(Answer::YesOrNo)),
            ("top_hit_coverage", self.matches.coverage(self.top_terms)),
            ("strong_turns", log(self.strong_turns.len())),
            ("task_terms", log(self.task.terms.len())),
            ("has_assistant", flag(self.analysis.traits.has_assistant)),
        ]
    }

    fn cue(&self, passage: usize, cue: Cue) -> f32 {
        log(self.analysis.index.cue_count(passage, cue))
    }

    fn follows_a_question(&self, turn: usize) -> bool {
        turn > 0 && self.analysis.traits.turns[turn - 1].asks
    }
}
