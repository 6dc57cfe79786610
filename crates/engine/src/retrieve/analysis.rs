//! Everything about a history that does not depend on the task.

use std::ops::Range;

use super::index::Index;
use super::traits::Traits;
use crate::parallel::side_by_side;
use crate::source::history::{History, Label, Turn};
use crate::source::logs::{Log, logs};
use crate::source::passage::{Passage, passages};
use crate::state::rules::{Rule, standing_rules};
use crate::state::{FactId, Graph, Ledger, Record, replay};
use crate::text::tokens::count_stretches;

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
    /// The segments that give a value which may be out of date, in order, each with its fact.
    outdated: Vec<(usize, FactId)>,
    /// Each segment's tokens, with the line break after it.
    pub(crate) segment_tokens: Vec<u32>,
    tokens: usize,
}

/// Something that can be quoted: a line, or a sentence of a long line.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub label: Label,
    pub text: &'a str,
    /// The speaker and the date are given on the first line of a turn.
    pub speaker: Option<&'a str>,
    pub date: Option<jiff::civil::Date>,
    /// It gives a value that is, or may be, out of date.
    pub is_outdated: bool,
}

/// The half of an analysis that ranking reads.
struct Indexed {
    passages: Vec<Passage>,
    index: Index,
    traits: Traits,
    rules: Vec<Rule>,
    logs: Vec<Log>,
}

impl Indexed {
    fn new(history: &History) -> Self {
        let passages = passages(history);
        let index = Index::new(history, &passages);
        let rules = standing_rules(history);
        Self {
            traits: Traits::new(history, &passages, &index, &rules),
            logs: logs(history),
            passages,
            index,
            rules,
        }
    }
}

/// The other half: the counts of tokens, and the facts. It takes about as long as the first.
struct Replayed {
    tokens: usize,
    segment_tokens: Vec<u32>,
    ledger: Ledger,
    graph: Graph,
}

impl Replayed {
    fn new(history: &History) -> Self {
        // The first stretch holds whatever comes before the first segment, such as a date.
        let starts = (0..history.segments.len() + 1).map(|stretch| match stretch {
            0 => 0,
            _ => history.segments[stretch - 1].span.start,
        });
        let mut segment_tokens = count_stretches(history.text(), starts);
        let tokens = segment_tokens.iter().map(|&count| count as usize).sum();
        segment_tokens.remove(0);
        let (ledger, graph) = replay(history);
        Self {
            tokens,
            segment_tokens,
            ledger,
            graph,
        }
    }
}

impl Analysis {
    /// Does all the work that no task changes, so that each task is then quick.
    pub fn new(history: History) -> Self {
        let (analysis, ()) = Self::together_with(history, |_| ());
        analysis
    }

    /// As [`Self::new`], and does the caller's own work on the history while the facts are replayed.
    pub(crate) fn together_with<T>(
        history: History,
        work: impl FnOnce(&History) -> T,
    ) -> (Self, T) {
        let index_and_work = || (Indexed::new(&history), work(&history));
        let ((indexed, worked), replayed) = if history.text().len() < PARALLEL_BYTES {
            (index_and_work(), Replayed::new(&history))
        } else {
            side_by_side(index_and_work, || Replayed::new(&history))
        };
        let analysis = Self {
            history,
            passages: indexed.passages,
            index: indexed.index,
            traits: indexed.traits,
            rules: indexed.rules,
            logs: indexed.logs,
            outdated: replayed.ledger.outdated(),
            ledger: replayed.ledger,
            graph: replayed.graph,
            segment_tokens: replayed.segment_tokens,
            tokens: replayed.tokens,
        };
        (analysis, worked)
    }

    /// The history that was analysed.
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
            .filter(|fact| fact.is_shown())
            .map(|fact| fact.record(&self.history))
    }

    /// The things that can be quoted: each line, or each sentence of a long line.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = Line<'_>> {
        (0..self.history.segments.len()).map(|index| self.line(index))
    }

    /// The line at this place among [`Self::lines`].
    pub fn line(&self, index: usize) -> Line<'_> {
        let turn = self.history.turn_of(index);
        let mut speaker = None;
        let mut date = None;
        if turn.segments.start == index {
            speaker = turn
                .speaker
                .map(|speaker| self.history.speakers[speaker].as_str());
            date = turn.date;
        }
        Line {
            label: self.history.segments[index].label,
            text: self.history.body(index),
            speaker,
            date,
            is_outdated: self.outdated_in(&(index..index + 1)).next().is_some(),
        }
    }

    /// The place among the lines of the one with this label.
    pub fn place_of(&self, label: Label) -> usize {
        self.history
            .segments
            .partition_point(|segment| segment.label < label)
    }

    pub(crate) fn segments_of(&self, passage: usize) -> Range<usize> {
        self.passages[passage].segments.clone()
    }

    pub(super) fn turn_of(&self, passage: usize) -> &Turn {
        &self.history.turns[self.traits.passages[passage].turn as usize]
    }

    pub(super) fn tokens_of(&self, passage: usize) -> u32 {
        self.segment_tokens[self.segments_of(passage)].iter().sum()
    }

    /// Whether the passage starts in a code block or a table.
    pub(super) fn is_in_block(&self, passage: usize) -> bool {
        let first = self.passages[passage].segments.start;
        self.history.segments[first].block.is_some()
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
