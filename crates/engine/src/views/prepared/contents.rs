//! What a selection holds: each offer with whatever must come with it, and an estimate of its size.

use std::ops::Range;

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::request::Request;
use super::result::Quote;
use crate::pack::{LINE_BREAK_CHARS, Room, Size};
use crate::retrieve::analysis::Analysis;
use crate::retrieve::reason::Reason;
use crate::source::history::{Kind, Label, Role};
use crate::state::{FactId, Record};

/// The size of a line such as `2024-03-13`.
const DATE_HEADING: Size = Size {
    tokens: 7,
    chars: 12,
};
/// The size of the `[…]` that marks a gap in a code block or a table.
const GAP_MARK: Size = Size {
    tokens: 3,
    chars: 5,
};
/// The size of the `.2` in the label `u12.2`.
const SENTENCE_NUMBER: Size = Size {
    tokens: 2,
    chars: 2,
};
/// The tokenizer cuts a number into groups of up to this many digits.
const DIGITS_PER_TOKEN: usize = 3;
/// A title's tokens are estimated at this rate, which is quicker than counting them.
const TITLE_BYTES_PER_TOKEN: usize = 3;

/// Something that is taken whole or not at all.
#[derive(Debug, Clone)]
pub(super) enum Offer {
    /// A key's record, with the lines that are needed to judge it.
    Fact(FactId),
    /// A key's record alone.
    BareFact(FactId),
    /// Another record, with the segments that may have changed it.
    Record(Record, Vec<usize>),
    /// A run of segments.
    Lines(Range<usize>, Reason),
}

impl Offer {
    pub(super) fn line(segment: usize, reason: Reason) -> Self {
        Self::Lines(segment..segment + 1, reason)
    }
}

/// What one offer added, so that it can be given back.
#[derive(Debug, Default)]
pub(super) struct Addition {
    pub(super) records: Vec<Record>,
    facts: Vec<FactId>,
    segments: Vec<usize>,
    pub(super) size: Size,
}

/// Why a fact's record is added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum FactRole {
    /// The fact itself was offered.
    Offered,
    /// A line that was offered gives an old value of it.
    Correction,
}

/// The segments and facts that are kept so far.
pub(super) struct Contents<'a> {
    analysis: &'a Analysis,
    request: &'a Request<'a>,
    /// This room only measures, and nothing is taken into it.
    measure: Room,
    /// For each segment of the history, why it is kept, if it is.
    reasons: Vec<Option<Reason>>,
    facts: FxHashSet<FactId>,
    /// How many kept segments stand under each date.
    dates: FxHashMap<Date, usize>,
}

impl<'a> Contents<'a> {
    pub(super) fn new(analysis: &'a Analysis, request: &'a Request<'a>) -> Self {
        Self {
            analysis,
            request,
            measure: Room::new(request.limits),
            reasons: vec![None; analysis.history.segments.len()],
            facts: FxHashSet::default(),
            dates: FxHashMap::default(),
        }
    }

    /// The kept segments, in the history's order.
    pub(super) fn quotes(&self) -> Vec<Quote> {
        let mut quotes = Vec::new();
        for (segment, reason) in self.reasons.iter().enumerate() {
            if let Some(reason) = *reason {
                quotes.push(Quote::new(&self.analysis.history, segment, reason));
            }
        }
        quotes
    }

    /// Adds as much of the offer as is new and has not been removed by hand.
    pub(super) fn add(&mut self, offer: Offer) -> Addition {
        let mut addition = Addition::default();
        match offer {
            Offer::Fact(id) => self.add_fact(id, FactRole::Offered, &mut addition),
            Offer::BareFact(id) if self.is_withdrawn(id) => {}
            Offer::BareFact(id) => self.add_record_of_fact(id, &mut addition),
            Offer::Record(record, _) if self.cites_removed_line(&record) => {}
            Offer::Record(record, doubts) => {
                self.add_record(record, &mut addition);
                for segment in doubts {
                    self.add_with_headings(segment, Reason::MayChangeValue, &mut addition);
                }
            }
            Offer::Lines(segments, reason) => self.add_lines(segments, reason, &mut addition),
        }
        addition
    }

    /// Undoes an addition.
    pub(super) fn remove(&mut self, addition: &Addition) {
        for &segment in &addition.segments {
            self.reasons[segment] = None;
            if let Some(date) = self.analysis.history.turn_of(segment).date {
                self.dates.entry(date).and_modify(|count| *count -= 1);
            }
        }
        for id in &addition.facts {
            self.facts.remove(id);
        }
    }

    fn is_kept(&self, segment: usize) -> bool {
        self.reasons.get(segment).is_some_and(Option::is_some)
    }

    fn is_removed(&self, segment: usize) -> bool {
        self.request.edits.removed.contains(&segment)
    }

    /// Whether the line that gives the fact its value has been removed.
    fn is_withdrawn(&self, id: FactId) -> bool {
        let sources = &self.analysis.ledger.facts[id].sources;
        sources.iter().any(|&source| self.is_removed(source))
    }

    fn cites_removed_line(&self, record: &Record) -> bool {
        let mut sources = record.sources.iter();
        sources.any(|&label| self.is_removed(self.analysis.place_of(label)))
    }

    fn add_lines(&mut self, segments: Range<usize>, reason: Reason, addition: &mut Addition) {
        let analysis = self.analysis;
        for segment in segments.clone() {
            // Without its current value, an old one would pass for it.
            let would_mislead = analysis
                .outdated_in(&(segment..segment + 1))
                .any(|id| self.is_withdrawn(id));
            if reason == Reason::Pinned || !would_mislead {
                self.add_with_headings(segment, reason, addition);
            }
        }
        // A row means little without the names of its columns.
        let first = &analysis.history.segments[segments.start];
        if first.kind == Kind::Table
            && let Some(header) = first.block
        {
            self.add_with_headings(header as usize, reason, addition);
        }
        // A line with an old value never goes out without the record that has the current one.
        for id in analysis.outdated_in(&segments) {
            self.add_fact(id, FactRole::Correction, addition);
        }
    }

    fn add_fact(&mut self, id: FactId, role: FactRole, addition: &mut Addition) {
        if self.is_withdrawn(id) {
            return;
        }
        let fact = &self.analysis.ledger.facts[id];
        // An uncertain reading of prose that nobody asked about earns its line, not a record.
        if role == FactRole::Correction && !fact.is_typed() && !fact.is_certain() {
            self.add_with_headings(fact.sources[0], Reason::MayChangeValue, addition);
            return;
        }
        if self.facts.contains(&id) {
            return;
        }
        self.add_record_of_fact(id, addition);
        // An assignment says no more than its record does; a sentence may.
        if role == FactRole::Offered && !fact.is_typed() {
            self.add_with_headings(fact.sources[0], Reason::SetsValue, addition);
        }
        for &segment in fact.doubts.iter().chain(&fact.rival) {
            self.add_with_headings(segment, Reason::MayChangeValue, addition);
        }
    }

    fn add_record_of_fact(&mut self, id: FactId, addition: &mut Addition) {
        self.facts.insert(id);
        addition.facts.push(id);
        let record = self.analysis.ledger.facts[id].record(&self.analysis.history);
        self.add_record(record, addition);
    }

    fn add_record(&self, record: Record, addition: &mut Addition) {
        addition.size += self.measure.size_of_line(&record.to_string());
        addition.records.push(record);
    }

    /// Adds a segment with the headings that it stands under. An assistant's headings rarely change
    /// what a line means, so they are added only at the end, where a line would be read under the
    /// wrong one.
    fn add_with_headings(&mut self, segment: usize, reason: Reason, addition: &mut Addition) {
        let history = &self.analysis.history;
        self.add_segment(segment, reason, addition);
        if self.is_kept(segment) && history.turn_of(segment).role != Some(Role::Assistant) {
            for heading in history.headings_of(segment) {
                self.add_segment(heading, Reason::NearMatch, addition);
            }
        }
    }

    fn add_segment(&mut self, segment: usize, reason: Reason, addition: &mut Addition) {
        if self.is_kept(segment) {
            // A heading that came with an earlier line may be pinned itself.
            if reason == Reason::Pinned {
                self.reasons[segment] = Some(reason);
            }
            return;
        }
        let history = &self.analysis.history;
        let turn = history.turn_of(segment);
        let is_omitted = self.request.omit_system && turn.role == Some(Role::System);
        if is_omitted || self.is_removed(segment) {
            return;
        }

        let text = &history.text()[history.segments[segment].span.clone()];
        addition.size += Size {
            tokens: self.analysis.segment_tokens[segment] as usize,
            chars: self.measure.chars_of(text) + LINE_BREAK_CHARS,
        };
        let joins_run_before =
            segment > 0 && self.is_kept(segment - 1) && !history.opens_entry(segment);
        let joins_run_after = self.is_kept(segment + 1) && !history.opens_entry(segment + 1);
        if !joins_run_before && !joins_run_after {
            addition.size += self.size_of_opening(segment);
        }
        if let Some(date) = turn.date {
            let under_date = self.dates.entry(date).or_default();
            *under_date += 1;
            if *under_date == 1 {
                addition.size += DATE_HEADING;
            }
        }
        self.reasons[segment] = Some(reason);
        addition.segments.push(segment);
    }

    /// Estimates what is written before a run of quotations that starts at this segment.
    fn size_of_opening(&self, index: usize) -> Size {
        let history = &self.analysis.history;
        let segment = &history.segments[index];
        let turn = history.turn_of(index);
        let mut size = size_of_label(segment.label);
        // The first line of a turn holds its speaker and its title already.
        if index > turn.segments.start {
            if let Some(speaker) = turn.speaker {
                size += Size {
                    tokens: 1,
                    chars: history.speakers[speaker].len() + ": ".len(),
                };
            }
            size += Size {
                tokens: turn.title.len() / TITLE_BYTES_PER_TOKEN,
                chars: turn.title.len(),
            };
        }
        if segment.block.is_some_and(|first| first as usize != index) {
            size += GAP_MARK;
        }
        size
    }
}

/// The size of a label such as `u12`, with the space after it.
fn size_of_label(label: Label) -> Size {
    let digits = label.entry.unwrap_or(label.line).max(1).ilog10() as usize + 1;
    let mut size = Size {
        tokens: 1 + digits.div_ceil(DIGITS_PER_TOKEN),
        chars: "u ".len() + digits,
    };
    if label.sentence > 0 && label.entry.is_none() {
        size += SENTENCE_NUMBER;
    }
    size
}
