//! A whole notebook within a budget: what is pinned and what is current, then everything in order, the
//! recent verbatim and the older ever more condensed.

use std::collections::HashMap;
use std::ops::Range;

use jiff::Timestamp;
use tomc_engine::notes::cover;
use tomc_engine::{count_tokens, start_of};
use tomc_store::{Book, Entry, Result, Shelf, Wanted};

use crate::core::notebooks::range_name;
use crate::core::wording::one_line;
use crate::search::cards::{EntryCard, EntryStatus};
use crate::search::standing::Verdicts;

const EXCERPT_BYTES: usize = 100;
/// Shares of the budget, in percent.
const PINNED: usize = 30;
const PINNED_AND_VALUES: usize = 55;
/// No line of the log takes fewer tokens.
const MIN_LINE_TOKENS: usize = 8;

#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub(crate) block: Range<usize>,
    pub(crate) text: String,
    tokens: usize,
    /// An excerpt stands in for its summary.
    pub(crate) is_due: bool,
    /// The summary, the excerpt or the entry alone.
    pub(crate) words: String,
}

impl Row {
    fn new(block: Range<usize>, text: String, is_due: bool) -> Self {
        Self {
            block,
            tokens: count_tokens(&text) + 1,
            text,
            is_due,
            words: String::new(),
        }
    }
}

pub(crate) struct Waker<'a> {
    book: &'a Book<'a>,
    now: Timestamp,
    /// The most of one entry that is shown.
    entry_bytes: usize,
    verdicts: Verdicts,
    rows: HashMap<Range<usize>, Option<Row>>,
    /// The tokens of the log in so many lines.
    sizes: HashMap<usize, usize>,
}

impl<'a> Waker<'a> {
    /// For the entries in `range`.
    pub(crate) fn new(
        book: &'a Book<'a>,
        range: &Range<usize>,
        entry_bytes: usize,
        now: Timestamp,
    ) -> Result<Self> {
        let mut in_hand = book.newest(
            &Wanted {
                shelf: Shelf::Pinned,
                ..Wanted::default()
            },
            30,
            16 << 10,
        )?;
        // Up to the present, every later setting of these values is among them.
        let followed = if range.end < book.notebook.next_position {
            usize::MAX
        } else {
            in_hand.len() + 12
        };
        in_hand.extend(book.newest(
            &Wanted {
                shelf: Shelf::Values,
                positions: Some(range.clone()),
                ..Wanted::default()
            },
            150,
            32 << 10,
        )?);
        in_hand.extend(book.newest(
            &Wanted {
                positions: Some(range.clone()),
                ..Wanted::default()
            },
            60,
            32 << 10,
        )?);
        Ok(Self {
            book,
            now,
            entry_bytes,
            verdicts: Verdicts::following(book, &in_hand, followed)?,
            rows: HashMap::new(),
            sizes: HashMap::new(),
        })
    }

    fn entry_row(&self, entry: &Entry<'_>) -> Row {
        let mut card = EntryCard::new(entry, &self.verdicts, self.now, (0, self.entry_bytes));
        // In a log, the date already says that it is old.
        if card.status == EntryStatus::Archived && !entry.is_archived {
            card.status = EntryStatus::Current;
        }
        Row {
            words: card.text.clone(),
            ..Row::new(entry.position..entry.position + 1, card.line(), false)
        }
    }

    /// A block whose entries have all been deleted has none.
    pub(crate) fn row(&mut self, block: &Range<usize>) -> Result<Option<Row>> {
        if let Some(known) = self.rows.get(block) {
            return Ok(known.clone());
        }
        let row = match block.len() {
            1 => self
                .book
                .entry(block.start)?
                .map(|entry| self.entry_row(&entry)),
            _ => match self.book.summary(block)? {
                Some(summary) => Some(Row {
                    words: summary.clone(),
                    ..Row::new(
                        block.clone(),
                        format!("#{} {summary}", range_name(block)),
                        false,
                    )
                }),
                None => self.excerpt(block)?,
            },
        };
        self.rows.insert(block.clone(), row.clone());
        Ok(row)
    }

    /// One of the block's last entries; if it can be, one with no value that may since have changed.
    fn excerpt(&self, block: &Range<usize>) -> Result<Option<Row>> {
        let last = self.book.newest(
            &Wanted {
                positions: Some(block.clone()),
                ..Wanted::default()
            },
            4,
            64 << 10,
        )?;
        let is_old = |entry: &Entry<'_>| {
            entry.superseded_by.is_some()
                || entry.is_archived
                || self.verdicts.later.contains_key(&entry.position)
        };
        Ok(last
            .iter()
            .min_by_key(|entry| (is_old(entry), entry.is_lasting))
            .map(|entry| {
                let (age, text) = (
                    if is_old(entry) { ", out of date" } else { "" },
                    one_line(&start_of(&entry.text, EXCERPT_BYTES), EXCERPT_BYTES),
                );
                let line = format!(
                    "#{} (excerpt of #{}, {}{age}) {text}",
                    range_name(block),
                    entry.position,
                    entry.said_on
                );
                Row {
                    words: text,
                    ..Row::new(block.clone(), line, true)
                }
            }))
    }

    /// `range` in so many lines. It starts where a block that holds it would.
    pub(crate) fn log(&mut self, range: &Range<usize>, lines: usize) -> Result<Vec<Row>> {
        let blocks = cover(range.len(), lines)
            .into_iter()
            .map(|block| block.start + range.start..block.end + range.start);
        blocks
            .filter_map(|block| self.row(&block).transpose())
            .collect()
    }

    /// The most lines in which `range` fits `tokens`; 1 if even the fewest do not.
    pub(crate) fn lines_within(&mut self, range: &Range<usize>, tokens: usize) -> Result<usize> {
        let with_gaps = (tokens / MIN_LINE_TOKENS).saturating_mul(
            self.book
                .notebook
                .next_position
                .div_ceil(self.book.notebook.entries.max(1))
                .min(8),
        );
        let (mut fitting, mut too_many) = (1, range.len().min(with_gaps) + 1);
        while fitting + 1 < too_many {
            let lines = (fitting * 2)
                .max(tokens / 32)
                .min(fitting.midpoint(too_many))
                .max(fitting + 1);
            let size = match self.sizes.get(&lines) {
                Some(&size) => size,
                None => tokens_of(&self.log(range, lines)?),
            };
            self.sizes.insert(lines, size);
            if size <= tokens {
                fitting = lines
            } else {
                too_many = lines
            }
        }
        Ok(fitting)
    }

    /// The pinned entries, then the current values, newest first; and whether there are more.
    pub(crate) fn foreword(&self, budget: usize) -> Result<(Vec<Row>, bool)> {
        let on_shelf = |shelf: Shelf| {
            self.book.newest(
                &Wanted {
                    shelf,
                    ..Wanted::default()
                },
                budget / MIN_LINE_TOKENS + 1,
                budget * 64,
            )
        };
        let pinned: Vec<Row> = on_shelf(Shelf::Pinned)?
            .iter()
            .map(|entry| self.entry_row(entry))
            .collect();
        let keyed: Vec<Entry<'_>> = on_shelf(Shelf::Keyed)?;
        let read = self
            .verdicts
            .values
            .iter()
            .filter(|value| {
                value.is_notable && keyed.iter().all(|entry| entry.position != value.note)
            })
            .map(|value| {
                let doubt = value
                    .doubts
                    .last()
                    .map_or(String::new(), |later| format!("; later: #{later}"));
                let flag = if value.is_settled && doubt.is_empty() {
                    ""
                } else {
                    "?"
                };
                Row::new(
                    value.note..value.note + 1,
                    format!(
                        "[STATE{flag}] {} = {} (#{}{doubt})",
                        value.key, value.value, value.note
                    ),
                    false,
                )
            });
        let is_listed = |entry: &&Entry<'_>| !entry.is_pinned && !entry.is_archived;
        let mut values: Vec<Row> = keyed
            .iter()
            .filter(is_listed)
            .take(budget / 20 + 1)
            .map(|entry| self.entry_row(entry))
            .chain(read)
            .collect();
        values.sort_by_key(|row| std::cmp::Reverse(row.block.start));

        let (offered, mut rows, mut used) = (pinned.len() + values.len(), Vec::new(), 0);
        for (candidates, share) in [(pinned, PINNED), (values, PINNED_AND_VALUES)] {
            for row in candidates {
                if used + row.tokens <= budget * share / 100 {
                    used += row.tokens;
                    rows.push(row);
                }
            }
        }
        let has_more = rows.len() < offered;
        Ok((rows, has_more))
    }
}

pub(crate) fn tokens_of(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.tokens).sum()
}

/// What a wake shows before it is cut into pages.
pub(crate) struct Layout {
    pub(crate) foreword: Vec<Row>,
    pub(crate) log: Vec<Row>,
    /// What the log was asked to have, by which a later page finds the same blocks.
    pub(crate) lines: usize,
    pub(crate) has_more_values: bool,
    /// The budget had no room for the oldest blocks.
    pub(crate) starts_late: bool,
}

impl Waker<'_> {
    /// Within `budget` tokens, of which the two headings have been taken. A part of a notebook has no foreword.
    pub(crate) fn lay_out(
        &mut self,
        range: &Range<usize>,
        budget: usize,
        has_foreword: bool,
    ) -> Result<Layout> {
        let mut lines = self.lines_within(range, budget)?;
        let (mut foreword, mut has_more_values) = (Vec::new(), false);
        if has_foreword && lines < range.len() {
            (foreword, has_more_values) = self.foreword(budget)?;
            // What the log has verbatim need not be said twice, and that leaves it more room.
            for _ in 0..2 {
                lines = self.lines_within(range, budget - tokens_of(&foreword))?;
                let log = self.log(range, lines)?;
                foreword.retain(|row| log.iter().all(|logged| logged.text != row.text));
            }
        }
        let mut log = self.log(range, lines)?;
        let (all, mut tokens) = (log.len(), tokens_of(&foreword) + tokens_of(&log));
        log.retain(|row| {
            let fits = tokens <= budget;
            tokens -= if fits { 0 } else { row.tokens };
            fits
        });
        Ok(Layout {
            starts_late: log.len() < all,
            foreword,
            log,
            lines,
            has_more_values,
        })
    }
}
