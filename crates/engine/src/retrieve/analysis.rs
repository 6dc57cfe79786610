//! Everything about a history that does not depend on the task.

use std::ops::Range;

use crate::pack::render;
use crate::retrieve::index::Index;
use crate::retrieve::rank::SHIPPED;
use crate::retrieve::traits::Traits;
use crate::source::logs::{Log, logs};
use crate::source::passage::{Passage, passages};
use crate::state::rules::{Rule, standing_rules};
use crate::state::{FactId, Graph, Ledger, Origin, replay};
use crate::text::tokens::count_stretches;
use crate::views::plan;
use crate::{Error, History, Label, Limits, Method, Prepared, Quote, Reason, Record, Request};

/// Below this size a second thread costs more than it saves.
const PARALLEL_BYTES: usize = 50_000;

/// A history with its facts replayed, its passages indexed and its tokens counted.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) history: History,
    pub(crate) passages: Vec<Passage>,
    pub(crate) index: Index,
    pub(crate) traits: Traits,
    pub(crate) ledger: Ledger,
    pub(crate) graph: Graph,
    pub(crate) rules: Vec<Rule>,
    pub(crate) logs: Vec<Log>,
    /// The segments that give a value which is, or may be, out of date, each with its fact; sorted.
    outdated: Vec<(usize, FactId)>,
    /// Each segment's tokens, with the line break after it.
    pub(crate) segment_tokens: Vec<u32>,
    tokens: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub label: Label,
    pub text: &'a str,
    /// These two are given on the first line of a turn.
    pub speaker: Option<&'a str>,
    pub date: Option<jiff::civil::Date>,
    /// It gives a value that is, or may be, out of date.
    pub is_outdated: bool,
}

impl Analysis {
    pub fn new(history: History) -> Self {
        let count = || {
            // Stretch 0 holds whatever comes before the first segment, such as a date.
            let starts = (0..history.segments.len() + 1).map(|next| {
                next.checked_sub(1)
                    .map_or(0, |at| history.segments[at].span.start)
            });
            (count_stretches(history.text(), starts), replay(&history))
        };
        let read = || {
            let passages = passages(&history);
            let (index, rules) = (Index::new(&history, &passages), standing_rules(&history));
            (
                Traits::new(&history, &passages, &index, &rules),
                index,
                passages,
                rules,
                logs(&history),
            )
        };
        let ((mut counts, (ledger, graph)), (traits, index, passages, rules, logs)) =
            if history.text().len() < PARALLEL_BYTES {
                (count(), read())
            } else {
                std::thread::scope(|scope| {
                    let counting = scope.spawn(count);
                    let read = read();
                    (
                        counting
                            .join()
                            .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                        read,
                    )
                })
            };
        let tokens = counts.iter().map(|&count| count as usize).sum();
        counts.remove(0);
        let outdated = ledger.outdated();
        Self {
            history,
            passages,
            index,
            traits,
            ledger,
            graph,
            rules,
            logs,
            outdated,
            segment_tokens: counts,
            tokens,
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The exact size of [`History::text`].
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// Every key's current value, in the order in which the keys first appear.
    pub fn values(&self) -> impl Iterator<Item = Record> {
        self.ledger
            .facts
            .iter()
            .filter(|fact| fact.origin != Origin::Faint)
            .map(|fact| fact.record(&self.history))
    }

    /// The things that can be quoted: each line, or each sentence of a long line.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = Line<'_>> {
        (0..self.history.segments.len()).map(|index| self.line(index))
    }

    pub fn line(&self, index: usize) -> Line<'_> {
        let (segment, turn) = (&self.history.segments[index], self.history.turn_of(index));
        let opens_turn = turn.segments.start == index;
        Line {
            label: segment.label,
            text: self.history.body(index),
            speaker: turn
                .speaker
                .filter(|_| opens_turn)
                .map(|speaker| self.history.speakers[speaker].as_str()),
            date: turn.date.filter(|_| opens_turn),
            is_outdated: self.outdated_in(&(index..index + 1)).next().is_some(),
        }
    }

    /// The place among the lines of the one with this label.
    pub fn place_of(&self, label: Label) -> usize {
        self.history
            .segments
            .partition_point(|segment| segment.label < label)
    }

    pub(crate) fn fits(&self, limits: Limits) -> bool {
        self.tokens <= limits.budget_tokens
            && limits
                .max_chars
                .is_none_or(|cap| cap.admits(self.history.text()))
    }

    /// The records and lines that matter for a task, within the request's limits.
    pub fn prepare(&self, request: &Request<'_>) -> Result<Prepared, Error> {
        if request.task.trim().is_empty() {
            return Err(Error::EmptyTask);
        }
        let (text, limits) = (self.history.text(), request.limits);
        if !self.fits(limits) || !request.edits.removed.is_empty() {
            return plan::select(self, request, &SHIPPED);
        }
        Ok(Prepared {
            text: text.to_owned(),
            tokens: self.tokens,
            method: Method::Raw,
            records: Vec::new(),
            quotes: (0..self.history.segments.len())
                .map(|segment| render::quote(&self.history, segment, Reason::Fits))
                .collect(),
            source_messages: (0..self.history.message_starts.len()).collect(),
            nothing_matches: false,
            hit_char_cap: false,
        })
    }

    /// As [`Self::prepare`], for a history that is only a part of something, and so is never passed off as the whole.
    pub fn select(&self, request: &Request<'_>) -> Result<Prepared, Error> {
        plan::select(self, request, &SHIPPED)
    }

    /// The sorted indexes of the messages that `records` and `quotes` come from.
    pub(crate) fn messages_behind(&self, records: &[Record], quotes: &[Quote]) -> Vec<usize> {
        let cited = records
            .iter()
            .flat_map(|record| &record.sources)
            .map(|&label| self.place_of(label));
        let quoted = quotes.iter().map(|quote| quote.segment);
        let mut messages: Vec<usize> = cited
            .chain(quoted)
            .map(|segment| self.history.message_of(segment))
            .collect();
        messages.sort_unstable();
        messages.dedup();
        messages
    }

    pub(crate) fn tokens_of(&self, segments: &Range<usize>) -> u32 {
        self.segment_tokens[segments.clone()].iter().sum()
    }

    /// The facts to which these segments give a value that is, or may be, out of date.
    pub(crate) fn outdated_in(
        &self,
        segments: &Range<usize>,
    ) -> impl Iterator<Item = FactId> + use<'_> {
        let place = |bound: usize| {
            self.outdated
                .partition_point(|&(segment, _)| segment < bound)
        };
        self.outdated[place(segments.start)..place(segments.end)]
            .iter()
            .map(|&(_, fact)| fact)
    }

    /// The passage that holds `segment`, or for a header the one after it.
    pub(crate) fn passage_of(&self, segment: usize) -> usize {
        self.passages
            .partition_point(|passage| passage.segments.end <= segment)
    }
}
