//! Collects whole records and lines within a request's limits.
//!
//! Each offer is taken by an estimate of its size. The finished text is then counted exactly, and
//! the last offers are given back until it fits, so a result is never cut.

use std::convert::Infallible;

use super::contents::{Addition, Contents, Offer};
use super::render::{render, with_own_headings, without_loose_fences};
use super::request::Request;
use super::result::{Method, Prepared, Quote};
use crate::error::Error;
use crate::pack::{Draft, Fitted, Overflow, Room, Size, fit, take_until_full};
use crate::retrieve::analysis::Analysis;
use crate::state::Record;

/// After this many misfits in a row the budget counts as full.
const MAX_MISFITS: usize = 400;
/// A cap is compared with a budget at this rate, which lies between those of Chinese and English.
const CHARS_PER_TOKEN: usize = 2;

/// The offers that have been taken for one request, and the room that they leave.
pub(super) struct Selection<'a> {
    analysis: &'a Analysis,
    request: &'a Request<'a>,
    room: Room,
    contents: Contents<'a>,
    /// What each offer added, in the order in which they were taken.
    additions: Vec<Addition>,
    note: Option<&'static str>,
    /// If nothing fits, the error says how much room this one needed.
    smallest_misfit: Option<Size>,
    hit_char_cap: bool,
}

impl<'a> Selection<'a> {
    pub(super) fn new(analysis: &'a Analysis, request: &'a Request<'a>) -> Self {
        Self {
            analysis,
            request,
            room: Room::new(request.limits),
            contents: Contents::new(analysis, request),
            additions: Vec::new(),
            note: None,
            smallest_misfit: None,
            hit_char_cap: false,
        }
    }

    /// Takes the offer if it fits, and says whether it did.
    pub(super) fn take(&mut self, offer: Offer) -> bool {
        self.take_under(self.request.limits.budget_tokens, offer)
    }

    /// Takes offers until they have used `tokens`. The first one that is taken may use more.
    pub(super) fn take_within(&mut self, tokens: usize, offers: impl Iterator<Item = Offer>) {
        let budget = self.request.limits.budget_tokens;
        let share_ceiling = self.ceiling_after(tokens);
        let taken_before = self.additions.len();
        take_until_full(offers, MAX_MISFITS, |offer| {
            let is_first = self.additions.len() == taken_before;
            let ceiling = if is_first { budget } else { share_ceiling };
            match offer {
                // A record without its lines is better than no record.
                Offer::Fact(id) => {
                    self.take_under(ceiling, offer) || self.take_under(ceiling, Offer::BareFact(id))
                }
                _ => self.take_under(ceiling, offer),
            }
        });
    }

    /// How many tokens may be in use once a share of `tokens` has been filled. Where the cap is the
    /// tighter limit, the share shrinks in proportion.
    fn ceiling_after(&self, tokens: usize) -> usize {
        let budget = self.request.limits.budget_tokens;
        let usable = match self.request.limits.max_chars {
            Some(cap) => budget.min(cap.max() / CHARS_PER_TOKEN),
            None => budget,
        };
        let share = (tokens as f64 * usable as f64 / budget.max(1) as f64) as usize;
        budget.min(self.room.used().tokens.saturating_add(share))
    }

    /// Takes the offer if no more than `ceiling` tokens are then in use, and the cap holds.
    fn take_under(&mut self, ceiling: usize, offer: Offer) -> bool {
        let addition = self.contents.add(offer);
        let size = addition.size;
        if !self.room.with_max_tokens(ceiling).has_space_for(size) {
            let tokens_fit = self.room.used().tokens + size.tokens <= ceiling;
            self.hit_char_cap |= tokens_fit;
            self.remember_misfit(size);
            self.contents.remove(&addition);
            return false;
        }
        let adds_something = size.chars > 0;
        if adds_something {
            self.room.take(size);
            self.additions.push(addition);
        }
        true
    }

    /// Adds a remark after the records, if there is room for it.
    pub(super) fn note(&mut self, note: &'static str) {
        if self.room.take(self.room.size_of_line(note)) {
            self.note = Some(note);
        }
    }

    /// Fills what room is left from `offers`, and renders the result.
    pub(super) fn finish(
        mut self,
        offers: impl Iterator<Item = Offer> + Clone,
    ) -> Result<Prepared, Error> {
        self.take_within(usize::MAX, offers.clone());
        let mut fitted = self.fit_exactly();

        // The exact count often shows room that the estimate did not.
        let taken_before = self.additions.len();
        self.take_within(usize::MAX, offers);
        if self.additions.len() > taken_before {
            fitted = self.fit_exactly();
        }

        let Shown { records, quotes } = fitted.details;
        if records.is_empty() && quotes.is_empty() && self.note.is_none() {
            let Size { tokens, chars } = self.smallest_misfit.unwrap_or_default();
            return Err(Error::NoRoom { tokens, chars });
        }
        Ok(Prepared {
            text: fitted.text,
            tokens: fitted.size.tokens,
            method: Method::Selected,
            source_messages: messages_behind(self.analysis, &records, &quotes),
            records,
            quotes,
            nothing_matches: false,
            hit_char_cap: self.hit_char_cap,
        })
    }

    /// Renders what fits, and replaces the estimate of what is used with the exact count.
    fn fit_exactly(&mut self) -> Fitted<Shown> {
        let room = self.room;
        let Ok(fitted) = fit(self, room);
        self.room = room.with_used(fitted.size);
        fitted
    }

    fn remember_misfit(&mut self, size: Size) {
        let is_smallest = self
            .smallest_misfit
            .is_none_or(|smallest| size.tokens < smallest.tokens);
        if is_smallest {
            self.smallest_misfit = Some(size);
        }
    }
}

/// The records and quotations of one rendering, in its order.
pub(super) struct Shown {
    records: Vec<Record>,
    quotes: Vec<Quote>,
}

impl Draft for Selection<'_> {
    type Details = Shown;
    type Error = Infallible;

    fn render(&mut self) -> Result<(String, Shown), Infallible> {
        let history = &self.analysis.history;
        let mut records: Vec<Record> = self
            .additions
            .iter()
            .flat_map(|addition| addition.records.clone())
            .collect();
        records.sort_by_key(|record| record.kind);
        let quotes = without_loose_fences(history, &self.contents.quotes());
        let quotes = with_own_headings(history, quotes, self.request.edits.removed);
        let text = render(history, &records, self.note, &quotes);
        Ok((text, Shown { records, quotes }))
    }

    /// Gives back the newest offers until the estimate fits again. The note goes last of all.
    fn give_back(&mut self, overflow: Overflow) -> Result<(), Infallible> {
        self.room = self.room.with_used(overflow.size);
        while self.room.is_overfull() {
            let Some(newest) = self.additions.pop() else {
                self.note = None;
                break;
            };
            self.remember_misfit(self.room.used());
            self.room.give_back(newest.size);
            self.contents.remove(&newest);
        }
        Ok(())
    }
}

/// The sorted indexes of the messages that `records` and `quotes` come from.
fn messages_behind(analysis: &Analysis, records: &[Record], quotes: &[Quote]) -> Vec<usize> {
    let cited = records
        .iter()
        .flat_map(|record| &record.sources)
        .map(|&label| analysis.place_of(label));
    let quoted = quotes.iter().map(|quote| quote.segment);
    let mut messages: Vec<usize> = cited
        .chain(quoted)
        .map(|segment| analysis.history.message_of(segment))
        .collect();
    messages.sort_unstable();
    messages.dedup();
    messages
}
