//! Everything about a history that does not depend on the task.

use crate::facts::{FactId, Graph, Ledger, replay};
use crate::index::Index;
use crate::passage::{Passage, passages};
use crate::rules::{Rule, standing_rules};
use crate::text::tokens::count_stretches;
use crate::{Error, History, Method, Prepared, Reason, Request, plan, render};

/// Below this size a second thread costs more than it saves.
const PARALLEL_BYTES: usize = 50_000;

/// A history with its facts replayed, its passages indexed and its tokens counted.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) history: History,
    pub(crate) passages: Vec<Passage>,
    pub(crate) index: Index,
    pub(crate) ledger: Ledger,
    pub(crate) graph: Graph,
    pub(crate) rules: Vec<Rule>,
    /// The segments that give a value which is, or may be, out of date, each with its fact; sorted.
    pub(crate) outdated: Vec<(usize, FactId)>,
    /// Each segment's tokens, with the line break after it.
    pub(crate) segment_tokens: Vec<u32>,
    tokens: usize,
}

impl Analysis {
    pub fn new(history: History) -> Self {
        let count = || {
            // Stretch 0 holds whatever comes before the first segment, such as a date.
            let starts = (0..history.segments.len() + 1)
                .map(|next| next.checked_sub(1).map_or(0, |at| history.segments[at].span.start));
            count_stretches(history.text(), starts)
        };
        let read = || {
            let passages = passages(&history);
            (Index::new(&history, &passages), passages, replay(&history), standing_rules(&history))
        };
        let (mut counts, (index, passages, (ledger, graph), rules)) = if history.text().len() < PARALLEL_BYTES {
            (count(), read())
        } else {
            std::thread::scope(|scope| {
                let counting = scope.spawn(count);
                let read = read();
                (counting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), read)
            })
        };
        let tokens = counts.iter().map(|&count| count as usize).sum();
        counts.remove(0);
        let outdated = ledger.outdated();
        Self { history, passages, index, ledger, graph, rules, outdated, segment_tokens: counts, tokens }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The exact size of [`History::text`].
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// The records and lines that matter for a task, within the request's limits.
    pub fn prepare(&self, request: &Request<'_>) -> Result<Prepared, Error> {
        if request.task.trim().is_empty() {
            return Err(Error::EmptyTask);
        }
        let (text, limits) = (self.history.text(), request.limits);
        if self.tokens > limits.budget_tokens || limits.max_chars.is_some_and(|cap| !cap.admits(text)) {
            return plan::select(self, request);
        }
        Ok(Prepared {
            text: text.to_owned(),
            tokens: self.tokens,
            method: Method::Raw,
            records: Vec::new(),
            quotes: (0..self.history.segments.len())
                .map(|segment| render::quote(&self.history, segment, Reason::Fits))
                .collect(),
            nothing_matches: false,
            hit_char_cap: false,
        })
    }

    /// The passage that holds `segment`, or for a date heading the one after it.
    pub(crate) fn passage_of(&self, segment: usize) -> usize {
        self.passages.partition_point(|passage| passage.segments.end <= segment)
    }
}
