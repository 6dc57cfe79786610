//! Decides what is offered to a selection, in what order, and with what share of the budget.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::Offer;
use super::facts::{asked_facts, other_facts};
use super::request::Request;
use super::result::Prepared;
use super::selection::Selection;
use crate::error::Error;
use crate::fitted::network::Model;
use crate::pack::percent_of;
use crate::read::rules::Force;
use crate::retrieve::analysis::Analysis;
use crate::retrieve::rank::{Meaning, rank, score_passages};
use crate::retrieve::reason::{Ranked, Reason};
use crate::retrieve::task::{Scope, Task};
use crate::source::history::{History, Kind};
use crate::source::logs::Log;
use crate::state::count_records;
use crate::text::dates::DateFault;
use crate::text::script::Language;
use crate::text::terms::terms;

// Each of these is the most that one kind of offer may take of the budget, before the ranked
// passages fill what is left.
const ASKED_RECORDS_PERCENT: usize = 70;
const OTHER_VALUES_PERCENT: usize = 10;
const RULES_PERCENT: usize = 10;
const MATCHING_LOG_LINES_PERCENT: usize = 25;
const ALARMING_LOG_LINES_PERCENT: usize = 35;
const UNUSUAL_LOG_LINES_PERCENT: usize = 15;
/// A task that points at nothing is served best by the current values, so they get more.
const BROAD_TASK_VALUES_PERCENT: usize = 35;

/// A log line matches the task if it scores at least this share of the history's best line.
const MIN_LOG_MATCH: f32 = 0.6;
/// Even a tiny budget has room for this much of the records that the task asks for.
const MIN_ASKED_RECORDS_TOKENS: usize = 96;
/// Even a tiny budget has room for this much of the values that the task does not name.
const MIN_OTHER_VALUES_TOKENS: usize = 48;
/// When nothing matches, a longer result than this would only be noise.
const UNMATCHED_TOKENS: usize = 320;

/// Chooses the records and lines that matter most to the task, within the request's limits.
pub(super) fn select(
    analysis: &Analysis,
    request: &Request<'_>,
    model: &Model,
) -> Result<Prepared, Error> {
    let mut selection = Selection::new(analysis, request);
    for &segment in request.edits.pinned {
        selection.take(Offer::Lines(
            pinned_with(&analysis.history, segment),
            Reason::Pinned,
        ));
    }
    // The history fits, and only a removal keeps it from going out unchanged.
    if !request.edits.removed.is_empty() && analysis.fits(request.limits) {
        let passages = analysis.passages.iter();
        return selection
            .finish(passages.map(|passage| Offer::Lines(passage.segments.clone(), Reason::Fits)));
    }

    let mut task = Task::new(request.task, analysis);
    let no_meaning = Meaning::default();
    let meaning = request.meaning.unwrap_or(&no_meaning);
    if task.scope == Scope::Unmatched && meaning.finds_something {
        task.scope = Scope::Focused;
    }
    let budget_tokens = request.limits.budget_tokens;
    let ranked = rank(analysis, &task, meaning, budget_tokens, model);
    let plan = Plan {
        analysis,
        task: &task,
        ranked: &ranked,
        budget_tokens,
        selection,
    };
    plan.carry_out()
}

/// The lines that a pin keeps. A code fence is quoted only with its whole block, so a pin on one
/// keeps the block.
fn pinned_with(history: &History, segment: usize) -> Range<usize> {
    let pinned = &history.segments[segment];
    let Some(first) = pinned.block.filter(|_| pinned.kind == Kind::Fence) else {
        return segment..segment + 1;
    };
    let from_pinned = history.segments[segment..].iter();
    let rest = from_pinned.take_while(|other| other.block == pinned.block);
    first as usize..segment + rest.count()
}

/// The steps by which one task's selection is filled.
struct Plan<'a> {
    analysis: &'a Analysis,
    task: &'a Task<'a>,
    ranked: &'a [Ranked],
    budget_tokens: usize,
    selection: Selection<'a>,
}

impl Plan<'_> {
    fn carry_out(mut self) -> Result<Prepared, Error> {
        let names_a_record = self.take_asked_records();
        if !names_a_record {
            self.take_other_values();
        }
        self.take_from_logs();
        self.take_best_passage();
        self.take_standing_rules();

        let language = self.task.language;
        let nothing_matches = self.task.scope == Scope::Unmatched && !names_a_record;
        if nothing_matches {
            self.selection.note(language.pick(
                "[NOTE] No line matches the task's words.",
                "[NOTE] 没有与任务用词相符的行。",
            ));
        } else if let Some(note) = note_on_dates(self.analysis, language) {
            self.selection.note(note);
        }

        let analysis = self.analysis;
        let passages = self
            .ranked
            .iter()
            .map(|ranked| Offer::Lines(analysis.segments_of(ranked.passage), ranked.reason));
        // A task in another language cannot match, however relevant the history is.
        let is_irrelevant = nothing_matches && language == Language::of(analysis.history.text());
        let mut prepared = if is_irrelevant {
            self.selection.take_within(UNMATCHED_TOKENS, passages);
            self.selection.finish(std::iter::empty())?
        } else {
            self.selection.finish(passages)?
        };
        prepared.nothing_matches = nothing_matches;
        Ok(prepared)
    }

    fn share(&self, percent: usize) -> usize {
        percent_of(self.budget_tokens, percent)
    }

    /// Takes the counts, paths and values that the task asks for. Says whether the task names any
    /// path or value.
    fn take_asked_records(&mut self) -> bool {
        let history = &self.analysis.history;
        let facts = asked_facts(self.analysis, self.task);
        let paths = self.analysis.graph.records(self.task.text, history);
        let names_a_record = !facts.is_empty() || !paths.is_empty();

        let counts = count_records(self.task.text, history)
            .into_iter()
            .map(|record| Offer::Record(record, Vec::new()));
        let paths = paths
            .into_iter()
            .map(|(record, denials)| Offer::Record(record, denials));
        let facts = facts.into_iter().map(Offer::Fact);
        let tokens = self
            .share(ASKED_RECORDS_PERCENT)
            .max(MIN_ASKED_RECORDS_TOKENS);
        self.selection
            .take_within(tokens, counts.chain(paths).chain(facts));
        names_a_record
    }

    fn take_other_values(&mut self) {
        let percent = match self.task.scope {
            Scope::Focused => OTHER_VALUES_PERCENT,
            Scope::Broad | Scope::Unmatched => BROAD_TASK_VALUES_PERCENT,
        };
        let tokens = self.share(percent).max(MIN_OTHER_VALUES_TOKENS);
        let facts = other_facts(self.analysis, self.task);
        self.selection
            .take_within(tokens, facts.into_iter().map(Offer::Fact));
    }

    /// From each log that the task is about, takes the lines that match and those that stand out.
    fn take_from_logs(&mut self) {
        let analysis = self.analysis;
        if analysis.logs.is_empty() {
            return;
        }
        let scores = score_passages(analysis, &self.task.terms);
        for log in &analysis.logs {
            let matching = matching_log_lines(analysis, &scores, log);
            let is_most_of_the_history = log.segments.len() * 2 > analysis.history.segments.len();
            if matching.is_empty() && !is_most_of_the_history {
                continue;
            }
            self.take_log_lines(&matching, MATCHING_LOG_LINES_PERCENT, Reason::MatchesTask);
            self.take_log_lines(&log.alarming, ALARMING_LOG_LINES_PERCENT, Reason::Coverage);
            self.take_log_lines(&log.unusual, UNUSUAL_LOG_LINES_PERCENT, Reason::Coverage);
        }
    }

    /// Takes lines of one log. All the logs of the history divide `percent` among them.
    fn take_log_lines(&mut self, lines: &[Range<usize>], percent: usize, reason: Reason) {
        let tokens = self.share(percent) / self.analysis.logs.len();
        let offers = lines
            .iter()
            .map(|segments| Offer::Lines(segments.clone(), reason));
        self.selection.take_within(tokens, offers);
    }

    /// Takes the best passage whole, or if the budget is too small for that, its best sentence.
    fn take_best_passage(&mut self) {
        if self.task.scope != Scope::Focused {
            return;
        }
        let Some(best) = self.ranked.first() else {
            return;
        };
        let segments = self.analysis.segments_of(best.passage);
        if self
            .selection
            .take(Offer::Lines(segments.clone(), best.reason))
        {
            return;
        }
        let shared_words = |&segment: &usize| {
            let words = terms(self.analysis.history.body(segment));
            self.task.count_shared(&words)
        };
        if let Some(segment) = segments.max_by_key(shared_words) {
            self.selection.take(Offer::line(segment, best.reason));
        }
    }

    /// Takes the standing rules: those nearest to the task first, then the newest.
    fn take_standing_rules(&mut self) {
        const UNRANKED: usize = usize::MAX;
        let analysis = self.analysis;
        let mut segments: Vec<usize> = analysis
            .rules
            .iter()
            .filter(|rule| rule.force == Force::Standing)
            .map(|rule| rule.segment)
            .collect();
        let mut places: FxHashMap<usize, usize> = segments
            .iter()
            .map(|&segment| (analysis.passage_of(segment), UNRANKED))
            .collect();
        for (place, ranked) in self.ranked.iter().enumerate() {
            if let Some(known) = places.get_mut(&ranked.passage) {
                *known = place;
            }
        }
        segments.sort_by_cached_key(|&segment| {
            (places[&analysis.passage_of(segment)], Reverse(segment))
        });
        let offers = segments
            .into_iter()
            .map(|segment| Offer::line(segment, Reason::Rule));
        self.selection
            .take_within(self.share(RULES_PERCENT), offers);
    }
}

/// One line of each kind in the log that matches the task, best first. `scores` has every passage.
fn matching_log_lines(analysis: &Analysis, scores: &[f32], log: &Log) -> Vec<Range<usize>> {
    let best = scores.iter().copied().fold(0.0, f32::max);
    let passages = analysis.passage_of(log.segments.start)..analysis.passage_of(log.segments.end);
    let mut matching: Vec<usize> = passages
        .filter(|&passage| best > 0.0 && scores[passage] >= MIN_LOG_MATCH * best)
        .collect();
    matching.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));

    let mut seen_kinds = FxHashSet::default();
    let mut lines = Vec::new();
    for passage in matching {
        let segments = analysis.segments_of(passage);
        if seen_kinds.insert(log.kind_of(segments.start)) {
            lines.push(segments);
        }
    }
    lines
}

/// Says why some lines have no date although their source gave them one.
fn note_on_dates(analysis: &Analysis, language: Language) -> Option<&'static str> {
    let mut turns = analysis.history.turns.iter();
    turns.find_map(|turn| match turn.date_fault? {
        DateFault::AmbiguousOrder => Some(language.pick(
            "[NOTE] Some dates do not show whether the day or the month comes first.",
            "[NOTE] 部分日期看不出是日在前还是月在前。",
        )),
        DateFault::AmbiguousYear => Some(language.pick(
            "[NOTE] Some dates do not show whether the year comes first or last.",
            "[NOTE] 部分日期看不出年份在前还是在后。",
        )),
        DateFault::Unrecognised => Some(language.pick(
            "[NOTE] Some dates are in a spelling that was not understood.",
            "[NOTE] 部分日期的写法无法识别。",
        )),
        // A date with no year speaks for itself.
        DateFault::Incomplete => None,
    })
}
