//! Decides what is offered to the packer, in what order, and with what share of the budget.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::pack::packer::{Offer, Packer};
use crate::read::rules::Force;
use crate::retrieve::rank::{Model, Ranked, rank, score_passages};
use crate::retrieve::task::{Scope, Task};
use crate::source::logs::Log;
use crate::state::{Fact, FactId, Origin, count_records};
use crate::text::terms::{is_glyph, terms};
use crate::{Analysis, DateFault, Error, Language, Prepared, Reason, Request};

/// Shares of the budget, in percent.
const ASKED_RECORDS: usize = 70;
const OTHER_VALUES: usize = 10;
const RULES: usize = 10;
const MATCHING_LOG_LINES: usize = 25;
const ALARMING_LOG_LINES: usize = 35;
const UNUSUAL_LOG_LINES: usize = 15;
/// A kind of log line matches the task if it scores at least this share of the best line in the history.
const LOG_MATCH: f32 = 0.6;
/// Even a tiny budget has room for this much of the values that the task does not name.
const MIN_VALUE_TOKENS: usize = 48;
/// When nothing matches, a long result would only be noise.
const UNMATCHED_TOKENS: usize = 320;
/// Keys that share only some of their words with the task.
const MAX_RELATED_FACTS: usize = 12;

pub(crate) fn select(
    analysis: &Analysis,
    request: &Request<'_>,
    model: &Model,
) -> Result<Prepared, Error> {
    let mut task = Task::new(request.task, analysis);
    if task.scope == Scope::Unmatched && request.closeness.iter().any(|piece| piece.value > 0.0) {
        task.scope = Scope::Focused;
    }
    let ranked = rank(analysis, &task, request, model);
    let mut packer = Packer::new(analysis, request);
    let share = |percent: usize| request.limits.budget_tokens.saturating_mul(percent) / 100;

    for &segment in request.edits.pinned {
        packer.take(Offer::Lines(segment..segment + 1, Reason::Pinned));
    }
    // It all fits, and only a removal has brought us here.
    if !request.edits.removed.is_empty() && analysis.fits(request.limits) {
        let everything = analysis
            .passages
            .iter()
            .map(|passage| Offer::Lines(passage.segments.clone(), Reason::Fits));
        return packer.finish(everything, false);
    }

    let asked = asked_facts(analysis, &task);
    let paths = analysis.graph.records(task.text, &analysis.history);
    let counts = count_records(task.text, &analysis.history);
    let names_no_record = asked.is_empty() && paths.is_empty();
    let records = counts
        .into_iter()
        .map(|record| Offer::Record(record, Vec::new()));
    let records = records.chain(
        paths
            .into_iter()
            .map(|(record, denials)| Offer::Record(record, denials)),
    );
    packer.take_within(
        share(ASKED_RECORDS).max(MIN_VALUE_TOKENS * 2),
        records.chain(asked.into_iter().map(Offer::Fact)),
    );
    if names_no_record {
        let percent = if task.scope == Scope::Focused {
            OTHER_VALUES
        } else {
            ASKED_RECORDS / 2
        };
        packer.take_within(
            share(percent).max(MIN_VALUE_TOKENS),
            other_facts(analysis, &task).map(Offer::Fact),
        );
    }

    let line = |ranked: &Ranked| {
        Offer::Lines(
            analysis.passages[ranked.passage].segments.clone(),
            ranked.reason,
        )
    };
    if !analysis.logs.is_empty() {
        let scores = score_passages(analysis, &task.terms);
        for log in &analysis.logs {
            take_from_log(&mut packer, analysis, &scores, log, share);
        }
    }
    if let Some(best) = ranked.first().filter(|_| task.scope == Scope::Focused) {
        take_whole_or_best_part(&mut packer, analysis, &task, best);
    }
    packer.take_within(share(RULES), rules(analysis, &ranked));
    let nothing_matches = task.scope == Scope::Unmatched && names_no_record;
    if nothing_matches {
        packer.note(task.language.pick(
            "[NOTE] No line matches the task's words.",
            "[NOTE] 没有与任务用词相符的行。",
        ));
    } else if let Some(note) = note_on_dates(analysis, task.language) {
        packer.note(note);
    }
    // A task in another language cannot match, however relevant the history is.
    if nothing_matches && task.language == Language::of(analysis.history.text()) {
        packer.take_within(UNMATCHED_TOKENS, ranked.iter().map(line));
        return packer.finish(std::iter::empty(), nothing_matches);
    }
    packer.finish(ranked.iter().map(line), nothing_matches)
}

/// Takes one line of each kind that matches the task, and then those that stand out, if the task is about this log.
fn take_from_log(
    packer: &mut Packer<'_>,
    analysis: &Analysis,
    scores: &[f32],
    log: &Log,
    share: impl Fn(usize) -> usize,
) {
    let best = scores.iter().copied().fold(0.0, f32::max);
    let passages = analysis.passage_of(log.segments.start)..analysis.passage_of(log.segments.end);
    let mut matching: Vec<usize> = passages
        .filter(|&passage| best > 0.0 && scores[passage] >= LOG_MATCH * best)
        .collect();
    let is_most_of_the_history = log.segments.len() * 2 > analysis.history.segments.len();
    if matching.is_empty() && !is_most_of_the_history {
        return;
    }
    matching.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let mut seen_kinds = FxHashSet::default();
    let mut matching: Vec<Range<usize>> = matching
        .into_iter()
        .map(|passage| analysis.passages[passage].segments.clone())
        .collect();
    matching.retain(|segments| seen_kinds.insert(log.kind_of(segments.start)));

    for (lines, percent, reason) in [
        (&matching, MATCHING_LOG_LINES, Reason::MatchesTask),
        (&log.alarming, ALARMING_LOG_LINES, Reason::Coverage),
        (&log.unusual, UNUSUAL_LOG_LINES, Reason::Coverage),
    ] {
        let offers = lines
            .iter()
            .map(|segments| Offer::Lines(segments.clone(), reason));
        packer.take_within(share(percent) / analysis.logs.len(), offers);
    }
}

/// Says why some lines have no date although their source gave them one. A date with no year speaks for itself.
fn note_on_dates(analysis: &Analysis, language: Language) -> Option<&'static str> {
    analysis
        .history
        .turns
        .iter()
        .find_map(|turn| match turn.date_fault? {
            DateFault::AmbiguousOrder => Some(language.pick(
                "[NOTE] Some dates do not show whether the day or the month comes first.",
                "[NOTE] 部分日期看不出是日在前还是月在前。",
            )),
            DateFault::Unrecognised => Some(language.pick(
                "[NOTE] Some dates are in a spelling that was not understood.",
                "[NOTE] 部分日期的写法无法识别。",
            )),
            DateFault::Incomplete => None,
        })
}

/// A short turn is kept whole, unless the budget is so small that only a sentence of it fits.
fn take_whole_or_best_part(
    packer: &mut Packer<'_>,
    analysis: &Analysis,
    task: &Task<'_>,
    best: &Ranked,
) {
    let segments = analysis.passages[best.passage].segments.clone();
    if !packer.take(Offer::Lines(segments.clone(), best.reason)) {
        let shared_words = |&segment: &usize| {
            terms(analysis.history.body(segment))
                .iter()
                .filter(|term| task.words.contains(*term))
                .count()
        };
        if let Some(segment) = segments.max_by_key(shared_words) {
            packer.take(Offer::Lines(segment..segment + 1, best.reason));
        }
    }
}

/// The facts whose keys the task names in full, then those that it names in part; newest first.
fn asked_facts(analysis: &Analysis, task: &Task<'_>) -> Vec<FactId> {
    let (mut named, mut related) = (Vec::new(), Vec::new());
    let mut is_touched = vec![false; analysis.passages.len() + 1];
    for posting in task
        .terms
        .iter()
        .flat_map(|term| analysis.index.postings(term.id))
    {
        is_touched[posting.passage as usize] = true;
    }
    for (id, fact) in analysis
        .ledger
        .facts
        .iter()
        .enumerate()
        .filter(|(_, fact)| fact.origin != Origin::Faint)
    {
        // Stemming every key of a large ledger is slow, and a key stands in the line that first gave it.
        let first_line = fact
            .past
            .first()
            .map_or(fact.sources[0], |&(_, segment)| segment);
        if fact.origin == Origin::Prose
            && fact.past.is_empty()
            && !is_touched[analysis.passage_of(first_line)]
            && fact.key.is_ascii()
        {
            continue;
        }
        let mut key = terms(&fact.key);
        key.retain(|term| !is_glyph(term) || fact.key.chars().count() == 1);
        let shared = key.iter().filter(|term| task.words.contains(*term)).count();
        let is_spelled_out = key.is_empty()
            && task
                .text
                .split(|c: char| !c.is_ascii_alphanumeric())
                .any(|word| word == fact.key);
        let head_is_shared = key.last().is_some_and(|head| task.words.contains(head));
        let newest_first = Reverse(fact.sources[0]);
        let is_whole = shared > 0 && shared == key.len();
        if is_spelled_out
            || (is_whole
                && (fact.origin == Origin::Assigned
                    || has_changed(fact)
                    || task.ends_a_phrase_with(&fact.key)))
        {
            named.push((Reverse(shared), newest_first, id));
        } else if shared > 0 && is_related(fact, shared * 100 / key.len(), head_is_shared, analysis)
        {
            related.push((Reverse(shared * 100 / key.len()), newest_first, id));
        }
    }
    named.sort_unstable();
    related.sort_unstable();
    related.truncate(MAX_RELATED_FACTS);
    named
        .into_iter()
        .chain(related)
        .map(|(.., id)| id)
        .collect()
}

/// Whether a key of which the task has only `percent` of the words is still worth its line.
fn is_related(fact: &Fact, percent: usize, head_is_shared: bool, analysis: &Analysis) -> bool {
    match fact.origin {
        Origin::Assigned => true,
        Origin::Faint => false,
        Origin::Listed => percent >= 50 && is_typed(fact, analysis),
        Origin::Prose => {
            percent >= 50
                && head_is_shared
                && has_changed(fact)
                && !fact.key.contains(char::is_uppercase)
        }
    }
}

/// Whether a person put the value down as one, rather than pasted it among other things.
fn is_typed(fact: &Fact, analysis: &Analysis) -> bool {
    let turn = analysis.history.turn_of(fact.sources[0]);
    fact.is_typed() && turn.is_human() && turn.is_short
}

fn has_changed(fact: &Fact) -> bool {
    fact.replaced().next().is_some()
}

/// The values that may matter to a task that names none, newest first.
fn other_facts(analysis: &Analysis, task: &Task<'_>) -> impl Iterator<Item = FactId> {
    let is_focused = task.scope == Scope::Focused;
    let matters = |fact: &Fact| match fact.origin {
        Origin::Assigned => is_typed(fact, analysis) || !is_focused,
        Origin::Faint => false,
        Origin::Listed => is_typed(fact, analysis) && (has_changed(fact) || !is_focused),
        Origin::Prose => has_changed(fact) && fact.is_certain() && !is_focused,
    };
    let facts = &analysis.ledger.facts;
    let mut ids: Vec<FactId> = (0..facts.len()).filter(|&id| matters(&facts[id])).collect();
    ids.sort_by_key(|&id| Reverse(facts[id].sources[0]));
    ids.into_iter()
}

/// The standing rules: those nearest to the task first, then the newest.
fn rules(analysis: &Analysis, ranked: &[Ranked]) -> impl Iterator<Item = Offer> {
    let standing = analysis
        .rules
        .iter()
        .filter(|rule| rule.force == Force::Standing);
    let mut places: FxHashMap<usize, usize> = standing
        .clone()
        .map(|rule| (analysis.passage_of(rule.segment), usize::MAX))
        .collect();
    for (place, ranked) in ranked.iter().enumerate() {
        places
            .entry(ranked.passage)
            .and_modify(|known| *known = place);
    }
    let mut segments: Vec<usize> = standing.map(|rule| rule.segment).collect();
    segments
        .sort_by_cached_key(|&segment| (places[&analysis.passage_of(segment)], Reverse(segment)));
    segments
        .into_iter()
        .map(|segment| Offer::Lines(segment..segment + 1, Reason::Rule))
}
