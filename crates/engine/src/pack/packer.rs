//! Fills a budget and a character cap with whole records and lines.
//!
//! Offers are weighed by an estimate. The finished text is then counted exactly, and the last offers
//! are given back until it fits, so a result is never cut.

use std::ops::Range;

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pack::render::{quote, render, with_own_headings, without_loose_fences};
use crate::source::history::{Kind, Role};
use crate::state::FactId;
use crate::{Analysis, Error, Method, Prepared, Quote, Reason, Record, Request, count_tokens};

const DATE_HEADING: Size = Size {
    tokens: 7,
    chars: 12,
};
const GAP_MARK: Size = Size {
    tokens: 3,
    chars: 5,
};
/// After this many misfits in a row the budget counts as full.
const MAX_MISFITS: usize = 400;

#[derive(Debug, Clone)]
pub(crate) enum Offer {
    /// A key's record, with the lines that are needed to judge it.
    Fact(FactId),
    BareFact(FactId),
    /// Another record, with the segments that may have changed it.
    Record(Record, Vec<usize>),
    Lines(Range<usize>, Reason),
}

#[derive(Debug, Clone, Copy, Default)]
struct Size {
    tokens: usize,
    chars: usize,
}

impl std::ops::AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.tokens += other.tokens;
        self.chars += other.chars;
    }
}

/// What one offer added, so that it can be given back.
#[derive(Debug, Default)]
struct Taken {
    records: Vec<Record>,
    facts: Vec<FactId>,
    segments: Vec<usize>,
    size: Size,
}

pub(crate) struct Packer<'a> {
    analysis: &'a Analysis,
    request: &'a Request<'a>,
    taken: Vec<Taken>,
    reasons: Vec<Option<Reason>>,
    facts: FxHashSet<FactId>,
    /// How many kept segments stand under each date.
    dates: FxHashMap<Date, usize>,
    note: Option<&'static str>,
    spent: Size,
    smallest_misfit: Option<Size>,
    hit_char_cap: bool,
}

impl<'a> Packer<'a> {
    pub(crate) fn new(analysis: &'a Analysis, request: &'a Request<'a>) -> Self {
        let reasons = vec![None; analysis.history.segments.len()];
        let (taken, facts, dates, note, spent, smallest_misfit, hit_char_cap) = Default::default();
        Self {
            analysis,
            request,
            reasons,
            taken,
            facts,
            dates,
            note,
            spent,
            smallest_misfit,
            hit_char_cap,
        }
    }

    /// Takes the offer if it fits.
    pub(crate) fn take(&mut self, offer: Offer) -> bool {
        self.take_under(self.request.limits.budget_tokens, offer)
    }

    /// Takes offers until they have used `tokens`. The first may use more.
    pub(crate) fn take_within(&mut self, tokens: usize, offers: impl Iterator<Item = Offer>) {
        let budget = self.request.limits.budget_tokens;
        // Where the cap is the tighter limit, a share is a share of the cap.
        let room = self
            .request
            .limits
            .max_chars
            .map_or(budget, |cap| budget.min(cap.max() / 2));
        let ceiling = budget.min(
            self.spent
                .tokens
                .saturating_add((tokens as f64 * room as f64 / budget.max(1) as f64) as usize),
        );
        let (already_taken, mut misfits) = (self.taken.len(), 0);
        for offer in offers {
            let ceiling = if self.taken.len() == already_taken {
                budget
            } else {
                ceiling
            };
            let fact = if let Offer::Fact(id) = offer {
                Some(id)
            } else {
                None
            };
            // A record without its lines is better than no record.
            let fits = self.take_under(ceiling, offer)
                || fact.is_some_and(|id| self.take_under(ceiling, Offer::BareFact(id)));
            misfits = if fits { 0 } else { misfits + 1 };
            if misfits > MAX_MISFITS {
                break;
            }
        }
    }

    /// Adds a remark after the records, if there is room for it.
    pub(crate) fn note(&mut self, note: &'static str) {
        let size = self.size_of_line(note);
        if self.fits(size, self.request.limits.budget_tokens) {
            self.spent += size;
            self.note = Some(note);
        }
    }

    /// Fills what room is left from `offers`, and renders the result.
    pub(crate) fn finish(
        mut self,
        offers: impl Iterator<Item = Offer> + Clone,
        nothing_matches: bool,
    ) -> Result<Prepared, Error> {
        self.take_within(usize::MAX, offers.clone());
        let mut prepared = self.settle(nothing_matches);
        // The exact count often shows room that the estimate did not.
        let before = self.taken.len();
        self.take_within(usize::MAX, offers);
        if self.taken.len() > before {
            prepared = self.settle(nothing_matches);
        }
        if prepared.records.is_empty() && prepared.quotes.is_empty() && self.note.is_none() {
            let needed = self.smallest_misfit.unwrap_or_default();
            return Err(Error::NoRoom {
                tokens: needed.tokens,
                chars: needed.chars,
            });
        }
        Ok(Prepared {
            hit_char_cap: self.hit_char_cap,
            ..prepared
        })
    }

    /// Gives offers back until the exact size is within the limits.
    fn settle(&mut self, nothing_matches: bool) -> Prepared {
        loop {
            let mut records: Vec<Record> = self
                .taken
                .iter()
                .flat_map(|taken| taken.records.clone())
                .collect();
            records.sort_by_key(|record| record.kind);
            let kept = self
                .reasons
                .iter()
                .enumerate()
                .filter_map(|(segment, reason)| Some((segment, (*reason)?)));
            let quotes: Vec<Quote> = kept
                .map(|(segment, reason)| quote(&self.analysis.history, segment, reason))
                .collect();
            let quotes = without_loose_fences(&self.analysis.history, &quotes);
            let quotes =
                with_own_headings(&self.analysis.history, quotes, self.request.edits.removed);
            let text = render(&self.analysis.history, &records, self.note, &quotes);
            self.spent = Size {
                tokens: count_tokens(&text),
                chars: self.width(&text),
            };
            let budget = self.request.limits.budget_tokens;
            if self.fits(Size::default(), budget) {
                return Prepared {
                    text,
                    tokens: self.spent.tokens,
                    method: Method::Selected,
                    source_messages: self.analysis.messages_behind(&records, &quotes),
                    records,
                    quotes,
                    nothing_matches,
                    hit_char_cap: false,
                };
            }
            while !self.fits(Size::default(), budget) {
                let Some(last) = self.taken.pop() else {
                    self.note = None;
                    break;
                };
                self.remember_misfit(self.spent);
                self.spent = Size {
                    tokens: self.spent.tokens.saturating_sub(last.size.tokens),
                    chars: self.spent.chars.saturating_sub(last.size.chars),
                };
                self.give_back(&last);
            }
        }
    }

    fn take_under(&mut self, ceiling: usize, offer: Offer) -> bool {
        let mut taken = Taken::default();
        match offer {
            Offer::Fact(id) | Offer::BareFact(id) if self.is_withdrawn(id) => {}
            Offer::Record(record, _)
                if record.sources.iter().any(|&label| {
                    self.request
                        .edits
                        .removed
                        .contains(&self.analysis.place_of(label))
                }) => {}
            Offer::Fact(id) => self.add_fact(id, true, &mut taken),
            Offer::BareFact(id) => {
                self.facts.insert(id);
                taken.facts.push(id);
                self.add_record(
                    self.analysis.ledger.facts[id].record(&self.analysis.history),
                    &mut taken,
                );
            }
            Offer::Record(record, doubts) => {
                self.add_record(record, &mut taken);
                doubts.into_iter().for_each(|segment| {
                    self.add_segment(segment, Reason::MayChangeValue, &mut taken)
                });
            }
            Offer::Lines(segments, reason) => {
                for segment in segments.clone() {
                    // Without its current value, an old one would pass for it.
                    let would_mislead = self
                        .analysis
                        .outdated_in(&(segment..segment + 1))
                        .any(|id| self.is_withdrawn(id));
                    if reason == Reason::Pinned || !would_mislead {
                        self.add_segment(segment, reason, &mut taken);
                    }
                }
                // A row means little without the names of its columns.
                let first = &self.analysis.history.segments[segments.start];
                if let Some(header) = first.block.filter(|_| first.kind == Kind::Table) {
                    self.add_segment(header as usize, reason, &mut taken);
                }
                // A line with an old value never goes out without the record that has the current one.
                for id in self.analysis.outdated_in(&segments) {
                    self.add_fact(id, false, &mut taken);
                }
            }
        }
        let fits = self.fits(taken.size, ceiling);
        if !fits {
            self.hit_char_cap |= self.spent.tokens + taken.size.tokens <= ceiling;
            self.remember_misfit(taken.size);
            self.give_back(&taken);
        } else if taken.size.chars > 0 {
            self.spent += taken.size;
            self.taken.push(taken);
        }
        fits
    }

    /// Whether the line that gives the fact its value has been removed.
    fn is_withdrawn(&self, id: FactId) -> bool {
        self.analysis.ledger.facts[id]
            .sources
            .iter()
            .any(|source| self.request.edits.removed.contains(source))
    }

    fn add_fact(&mut self, id: FactId, is_asked: bool, taken: &mut Taken) {
        if self.is_withdrawn(id) {
            return;
        }
        let fact = &self.analysis.ledger.facts[id];
        // An uncertain reading of prose that nobody asked about earns its line, not a record.
        if !is_asked && !fact.is_typed() && !fact.is_certain() {
            return self.add_segment(fact.sources[0], Reason::MayChangeValue, taken);
        }
        if !self.facts.insert(id) {
            return;
        }
        taken.facts.push(id);
        self.add_record(fact.record(&self.analysis.history), taken);
        // An assignment says no more than its record does; a sentence may.
        if !fact.is_typed() && is_asked {
            self.add_segment(fact.sources[0], Reason::SetsValue, taken);
        }
        for &segment in fact.doubts.iter().chain(&fact.rival) {
            self.add_segment(segment, Reason::MayChangeValue, taken);
        }
    }

    fn add_record(&mut self, record: Record, taken: &mut Taken) {
        taken.size += self.size_of_line(&record.to_string());
        taken.records.push(record);
    }

    /// Adds a segment with the headings that it stands under. An assistant's headings rarely change what a
    /// line means, so they are added only at the end, where a line would be read under the wrong one.
    fn add_segment(&mut self, index: usize, reason: Reason, taken: &mut Taken) {
        let history = &self.analysis.history;
        self.add_segment_alone(index, reason, taken);
        if self.reasons[index].is_some() && history.turn_of(index).role != Some(Role::Assistant) {
            for heading in history.headings_of(index) {
                self.add_segment_alone(heading, Reason::NearMatch, taken);
            }
        }
    }

    fn add_segment_alone(&mut self, index: usize, reason: Reason, taken: &mut Taken) {
        let history = &self.analysis.history;
        let (segment, turn) = (&history.segments[index], history.turn_of(index));
        let is_barred = self.request.edits.removed.contains(&index)
            || (self.request.omit_system && turn.role == Some(Role::System));
        // A heading that came with an earlier line may be pinned itself.
        if reason == Reason::Pinned && self.reasons[index].is_some() {
            self.reasons[index] = Some(reason);
        }
        if self.reasons[index].is_some() || is_barred {
            return;
        }
        let is_kept = |neighbour: Option<usize>| {
            neighbour.is_some_and(|at| self.reasons.get(at).is_some_and(Option::is_some))
        };
        let tokens = self.analysis.segment_tokens[index] as usize;
        taken.size += Size {
            tokens,
            chars: self.width(&history.text()[segment.span.clone()]) + 2,
        };
        if !is_kept(index.checked_sub(1)) && !is_kept(Some(index + 1)) {
            let digits = segment.label.line.max(1).ilog10() as usize + 1;
            let is_part = usize::from(segment.label.sentence > 0);
            taken.size += Size {
                tokens: 1 + digits.div_ceil(3) + 2 * is_part,
                chars: 2 + digits + 2 * is_part,
            };
            if let Some(speaker) = turn.speaker.filter(|_| index > turn.segments.start) {
                taken.size += Size {
                    tokens: 1,
                    chars: history.speakers[speaker].len() + 2,
                };
            }
            if index > turn.segments.start {
                taken.size += Size {
                    tokens: turn.title.len() / 3,
                    chars: turn.title.len(),
                };
            }
            if segment.block.is_some_and(|block| block as usize != index) {
                taken.size += GAP_MARK;
            }
        }
        if let Some(date) = turn.date {
            let under_date = self.dates.entry(date).or_default();
            *under_date += 1;
            if *under_date == 1 {
                taken.size += DATE_HEADING;
            }
        }
        self.reasons[index] = Some(reason);
        taken.segments.push(index);
    }

    fn give_back(&mut self, taken: &Taken) {
        for &segment in &taken.segments {
            self.reasons[segment] = None;
            if let Some(date) = self.analysis.history.turn_of(segment).date {
                self.dates.entry(date).and_modify(|count| *count -= 1);
            }
        }
        for id in &taken.facts {
            self.facts.remove(id);
        }
    }

    fn remember_misfit(&mut self, size: Size) {
        if self
            .smallest_misfit
            .is_none_or(|smallest| size.tokens < smallest.tokens)
        {
            self.smallest_misfit = Some(size);
        }
    }

    fn fits(&self, more: Size, ceiling: usize) -> bool {
        self.spent.tokens + more.tokens <= ceiling
            && self
                .request
                .limits
                .max_chars
                .is_none_or(|cap| self.spent.chars + more.chars <= cap.max())
    }

    fn size_of_line(&self, line: &str) -> Size {
        Size {
            tokens: count_tokens(line),
            chars: self.width(line) + 2,
        }
    }

    fn width(&self, text: &str) -> usize {
        self.request
            .limits
            .max_chars
            .map_or(text.len(), |cap| cap.width(text))
    }
}
