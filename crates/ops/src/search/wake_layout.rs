//! Lays out a notebook within a budget: a foreword of pins, likely rules and current values, then a
//! log of everything in order, the recent verbatim and the older ever more condensed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use jiff::Timestamp;
use tomc_engine::notes::{NoteValue, cover, rule_chance};
use tomc_engine::pack::{Room, Size};
use tomc_engine::{count_tokens, start_of};
use tomc_store::{Entry, EntryFilter, EntryState, NotebookHandle, Result, Sign};

use crate::core::notebooks::range_name;
use crate::core::wording::one_line;
use crate::search::cards::{EntryCard, EntryStatus};
use crate::search::standing::ValueChanges;
use crate::search::threads::NotebookThreads;

/// An excerpt only hints at its block, so it is short.
const EXCERPT_BYTES: usize = 100;
/// The foreword may take these shares of the budget, each counting those before it.
const PINNED_PERCENT: usize = 30;
const RULES_PERCENT: usize = 50;
const FOREWORD_PERCENT: usize = 62;
/// No line of the log takes fewer tokens.
const MIN_LINE_TOKENS: usize = 8;
/// The search for the number of lines that fit starts from this guess at a line's size.
const USUAL_LINE_TOKENS: usize = 32;
/// The foreword is offered one entry with a key for every so many tokens of the budget.
const KEYED_LINE_TOKENS: usize = 20;
/// Long entries are shown cut, so the foreword reads many more bytes than it can hold.
const FOREWORD_BYTES_READ_PER_TOKEN: usize = 64;
/// Deleted entries take no room, so a sparse notebook tries up to this many times the lines.
const MAX_SPARSENESS: usize = 8;
/// The foreword and the log are fitted to each other this many times. More rounds gain little.
const FOREWORD_ROUNDS: usize = 2;

/// A bound on how many of the newest entries of some kind are read.
#[derive(Clone, Copy)]
struct Sample {
    entries: usize,
    bytes: usize,
}

// A wake must be quick in a notebook of any size, so it judges what is current from these samples.
const PINNED_SAMPLE: Sample = Sample {
    entries: 30,
    bytes: 16 << 10,
};
const VALUES_SAMPLE: Sample = Sample {
    entries: 150,
    bytes: 32 << 10,
};
const RULES_SAMPLE: Sample = Sample {
    entries: 200,
    bytes: 48 << 10,
};
const RECENT_SAMPLE: Sample = Sample {
    entries: 60,
    bytes: 32 << 10,
};
/// An excerpt is chosen among the last few entries of its block.
const EXCERPT_SAMPLE: Sample = Sample {
    entries: 4,
    bytes: 64 << 10,
};
/// Besides those of the pinned entries, the keys of this many entries are looked up elsewhere.
const FOLLOWED_VALUES: usize = 12;

/// What a row shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowKind {
    Entry,
    /// An entry that leads the wake because it reads like a standing rule.
    LikelyRule,
    /// A current value that was read from an entry.
    Value,
    /// The summary of a block.
    Summary,
    /// One entry of a block whose summary is still due.
    Excerpt,
}

/// One line of a wake.
#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub(crate) kind: RowKind,
    /// The positions of the entries that it stands for.
    pub(crate) block: Range<usize>,
    pub(crate) text: String,
    /// The summary, the excerpt or the entry, without its number and date.
    pub(crate) words: String,
    size: Size,
}

impl Row {
    fn new(kind: RowKind, block: Range<usize>, text: String, words: String) -> Self {
        const LINE_BREAK_TOKENS: usize = 1;
        Self {
            kind,
            block,
            size: Size::of_tokens(count_tokens(&text) + LINE_BREAK_TOKENS),
            text,
            words,
        }
    }

    fn of_value(value: &NoteValue) -> Self {
        let doubt = match value.doubts.last() {
            Some(later) => format!("; later: #{later}"),
            None => String::new(),
        };
        let is_certain = value.is_settled && doubt.is_empty();
        let tag = if is_certain { "[STATE]" } else { "[STATE?]" };
        let words = format!("{} = {}", value.key, value.value);
        let text = format!("{tag} {words} (#{}{doubt})", value.note);
        Self::new(RowKind::Value, value.note..value.note + 1, text, words)
    }
}

/// Something that may get a row in the foreword.
enum Lead {
    Entry(Entry<'static>),
    Rule(Entry<'static>),
    Value(Row),
}

impl Lead {
    fn position(&self) -> usize {
        match self {
            Self::Entry(entry) | Self::Rule(entry) => entry.position,
            Self::Value(row) => row.block.start,
        }
    }
}

/// The rows, one to a line.
pub(crate) fn text_of(rows: &[Row]) -> String {
    let lines: Vec<&str> = rows.iter().map(|row| row.text.as_str()).collect();
    lines.join("\n")
}

fn tokens_of(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.size.tokens).sum()
}

/// What a wake shows before it is cut into pages.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) foreword: Vec<Row>,
    pub(crate) log: Vec<Row>,
    /// The lines that the log was asked to have, by which a later page finds the same blocks.
    pub(crate) lines: usize,
    /// The foreword had no room for some pinned entries or current values.
    pub(crate) has_more_values: bool,
    /// The budget had no room for the oldest blocks.
    pub(crate) starts_late: bool,
}

/// Lays out one range of a notebook. It remembers the rows that it has read, because finding the
/// number of lines that fit takes several tries.
pub(crate) struct Waker<'a> {
    book: &'a NotebookHandle<'a>,
    range: Range<usize>,
    now: Timestamp,
    /// The most of one entry that is shown.
    entry_bytes: usize,
    changes: ValueChanges,
    threads: NotebookThreads<'a>,
    rows: HashMap<Range<usize>, Option<Row>>,
    /// For each number of lines that was tried, the tokens of the log.
    log_tokens: HashMap<usize, usize>,
}

impl<'a> Waker<'a> {
    pub(crate) fn new(
        book: &'a NotebookHandle<'a>,
        range: Range<usize>,
        entry_bytes: usize,
        now: Timestamp,
    ) -> Result<Self> {
        Ok(Self {
            changes: verdicts_for(book, &range)?,
            threads: NotebookThreads::of(book),
            book,
            range,
            now,
            entry_bytes,
            rows: HashMap::new(),
            log_tokens: HashMap::new(),
        })
    }

    /// The foreword and the log within `budget_tokens`. A log of every entry needs no foreword.
    pub(crate) fn lay_out(&mut self, budget_tokens: usize) -> Result<Layout> {
        let mut layout = Layout {
            lines: self.lines_within(budget_tokens)?,
            ..Layout::default()
        };
        if layout.lines < self.range.len() {
            self.fill_foreword(&mut layout, budget_tokens)?;
            // What the log has verbatim need not be said twice, and that leaves it more room.
            for _ in 0..FOREWORD_ROUNDS {
                layout.lines = self.lines_within(budget_tokens - tokens_of(&layout.foreword))?;
                let log = self.log(layout.lines)?;
                layout
                    .foreword
                    .retain(|row| log.iter().all(|logged| logged.text != row.text));
            }
        }
        self.fill_log(&mut layout, budget_tokens)?;
        Ok(layout)
    }

    /// The log alone within `budget_tokens`.
    pub(crate) fn lay_out_log(&mut self, budget_tokens: usize) -> Result<Layout> {
        let mut layout = Layout {
            lines: self.lines_within(budget_tokens)?,
            ..Layout::default()
        };
        self.fill_log(&mut layout, budget_tokens)?;
        Ok(layout)
    }

    /// The range in so many lines, whatever their size.
    pub(crate) fn log(&mut self, lines: usize) -> Result<Vec<Row>> {
        let start = self.range.start;
        let mut rows = Vec::new();
        for block in cover(self.range.len(), lines) {
            if let Some(row) = self.row(start + block.start..start + block.end)? {
                rows.push(row);
            }
        }
        Ok(rows)
    }

    /// Adds the log. Even the fewest lines may be too many, and then the oldest are left out.
    fn fill_log(&mut self, layout: &mut Layout, budget_tokens: usize) -> Result<()> {
        let mut log = self.log(layout.lines)?;
        let mut room =
            Room::of_tokens(budget_tokens).with_used(Size::of_tokens(tokens_of(&layout.foreword)));
        let newest_that_fit = room.take_leading(log.iter().rev().map(|row| row.size));
        layout.starts_late = newest_that_fit < log.len();
        layout.log = log.split_off(log.len() - newest_that_fit);
        Ok(())
    }

    /// The most lines in which the range fits `tokens`; 1 if even the fewest do not.
    fn lines_within(&mut self, tokens: usize) -> Result<usize> {
        let notebook = &self.book.notebook;
        let sparseness = notebook.next_position.div_ceil(notebook.entries.max(1));
        let most_lines = (tokens / MIN_LINE_TOKENS).saturating_mul(sparseness.min(MAX_SPARSENESS));
        let mut fitting = 1;
        let mut too_many = self.range.len().min(most_lines) + 1;
        while fitting + 1 < too_many {
            // Each try reads its rows, so the search doubles from a guess before it bisects.
            let guess = (fitting * 2).max(tokens / USUAL_LINE_TOKENS);
            let lines = guess.min(fitting.midpoint(too_many)).max(fitting + 1);
            if self.tokens_of_log(lines)? <= tokens {
                fitting = lines;
            } else {
                too_many = lines;
            }
        }
        Ok(fitting)
    }

    fn tokens_of_log(&mut self, lines: usize) -> Result<usize> {
        if let Some(&known) = self.log_tokens.get(&lines) {
            return Ok(known);
        }
        let tokens = tokens_of(&self.log(lines)?);
        self.log_tokens.insert(lines, tokens);
        Ok(tokens)
    }

    /// Adds what fits of the pinned entries, then of the likely rules, then of the current values.
    fn fill_foreword(&mut self, layout: &mut Layout, budget_tokens: usize) -> Result<()> {
        let sample = Sample {
            entries: budget_tokens / MIN_LINE_TOKENS + 1,
            bytes: budget_tokens * FOREWORD_BYTES_READ_PER_TOKEN,
        };
        let pinned = newest(self.book, &on_shelf(EntryState::Pinned), sample)?;
        let keyed = newest(self.book, &on_shelf(EntryState::Keyed), sample)?;
        let pinned = pinned.into_iter().map(Lead::Entry).collect();
        let rules = self.likely_rules(budget_tokens)?;
        let values = self.values(keyed, budget_tokens);

        for (leads, percent) in [
            (pinned, PINNED_PERCENT),
            (rules, RULES_PERCENT),
            (values, FOREWORD_PERCENT),
        ] {
            let used = Size::of_tokens(tokens_of(&layout.foreword));
            let mut room = Room::of_tokens(budget_tokens)
                .share(percent)
                .with_used(used);
            for lead in leads {
                let mut row = self.row_as_known(&lead);
                if layout.foreword.iter().any(|shown| shown.text == row.text) {
                    continue;
                }
                // Following a thread is slow, and can only make a row longer.
                if room.has_space_for(row.size) {
                    let Some(followed) = self.followed_row(&lead)? else {
                        continue;
                    };
                    row = followed;
                }
                if room.take(row.size) {
                    layout.foreword.push(row);
                } else if row.kind != RowKind::LikelyRule {
                    layout.has_more_values = true;
                }
            }
        }
        Ok(())
    }

    /// A lead's row, with only the changes that have been found so far.
    fn row_as_known(&self, lead: &Lead) -> Row {
        match lead {
            Lead::Entry(entry) => self.entry_row(entry),
            Lead::Rule(entry) => Row {
                kind: RowKind::LikelyRule,
                ..self.entry_row(entry)
            },
            Lead::Value(row) => row.clone(),
        }
    }

    /// A lead's row once its thread has been followed. A rule that may have changed has none.
    fn followed_row(&mut self, lead: &Lead) -> Result<Option<Row>> {
        if let Lead::Entry(entry) | Lead::Rule(entry) = lead {
            self.changes.follow_thread(&mut self.threads, entry)?;
        }
        Ok(match lead {
            Lead::Rule(entry) if self.changes.later.contains_key(&entry.position) => None,
            _ => Some(self.row_as_known(lead)),
        })
    }

    /// The pinned entries, the newest first.
    pub(crate) fn pinned_rows(&mut self) -> Result<Vec<Row>> {
        let pinned = newest(self.book, &on_shelf(EntryState::Pinned), PINNED_SAMPLE)?;
        self.entry_rows(pinned.iter())
    }

    /// The likely rules that are not known to have changed, the likeliest first.
    pub(crate) fn rule_rows(&mut self, budget_tokens: usize) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for rule in self.likely_rules(budget_tokens)? {
            rows.extend(self.followed_row(&rule)?);
        }
        Ok(rows)
    }

    /// The entries that read most like standing rules, the likeliest first.
    fn likely_rules(&self, budget_tokens: usize) -> Result<Vec<Lead>> {
        let wanted = EntryFilter {
            sign: Some(Sign::Rule),
            ..on_shelf(EntryState::Current)
        };
        let mut rules = newest(self.book, &wanted, RULES_SAMPLE)?;
        rules.retain(|entry| !entry.is_pinned && !entry.is_archived);
        // The bits of positive floats sort as their values do.
        rules.sort_by_cached_key(|entry| Reverse(rule_chance(&entry.text).to_bits()));
        rules.truncate(budget_tokens / USUAL_LINE_TOKENS + 1);
        Ok(rules.into_iter().map(Lead::Rule).collect())
    }

    /// The entries with a key, and the values that were read from other entries, newest first.
    fn values(&self, mut keyed: Vec<Entry<'static>>, budget_tokens: usize) -> Vec<Lead> {
        let mut read_values = Vec::new();
        for value in &self.changes.values {
            if value.is_notable && keyed.iter().all(|entry| entry.position != value.note) {
                read_values.push(Lead::Value(Row::of_value(value)));
            }
        }
        keyed.retain(|entry| !entry.is_pinned && !entry.is_archived);
        keyed.truncate(budget_tokens / KEYED_LINE_TOKENS + 1);
        let mut leads = Vec::from_iter(keyed.into_iter().map(Lead::Entry).chain(read_values));
        leads.sort_by_key(|lead| Reverse(lead.position()));
        leads
    }

    /// The row for a block. A block whose entries have all been deleted has none.
    fn row(&mut self, block: Range<usize>) -> Result<Option<Row>> {
        if let Some(known) = self.rows.get(&block) {
            return Ok(known.clone());
        }
        let row = if block.len() == 1 {
            let entry = self.book.entry(block.start)?;
            self.entry_rows(entry.iter())?.pop()
        } else if let Some(summary) = self.book.summary(&block)? {
            let text = format!("#{} {summary}", range_name(&block));
            Some(Row::new(RowKind::Summary, block.clone(), text, summary))
        } else {
            self.excerpt_row(&block)?
        };
        self.rows.insert(block, row.clone());
        Ok(row)
    }

    fn entry_rows<'e>(&mut self, entries: impl Iterator<Item = &'e Entry<'e>>) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for entry in entries {
            self.changes.follow_thread(&mut self.threads, entry)?;
            rows.push(self.entry_row(entry));
        }
        Ok(rows)
    }

    fn entry_row(&self, entry: &Entry<'_>) -> Row {
        let mut card = EntryCard::new(entry, &self.changes, self.now, (0, self.entry_bytes));
        // In a log, the date already says that it is old.
        if card.status == EntryStatus::Archived && !entry.is_archived {
            card.status = EntryStatus::Current;
        }
        let block = entry.position..entry.position + 1;
        Row::new(RowKind::Entry, block, card.line(), card.text)
    }

    /// Quotes one of the block's last entries; if it can, one with no value that may have changed.
    fn excerpt_row(&self, block: &Range<usize>) -> Result<Option<Row>> {
        let is_old = |entry: &Entry<'_>| {
            entry.superseded_by.is_some()
                || entry.is_archived
                || self.changes.later.contains_key(&entry.position)
        };
        let last_entries = newest(self.book, &within(block), EXCERPT_SAMPLE)?;
        let chosen = last_entries
            .iter()
            .min_by_key(|entry| (is_old(entry), entry.is_lasting));
        let Some(entry) = chosen else {
            return Ok(None);
        };
        let age = if is_old(entry) { ", out of date" } else { "" };
        let words = one_line(&start_of(&entry.text, EXCERPT_BYTES), EXCERPT_BYTES);
        let text = format!(
            "#{} (excerpt of #{}, {}{age}) {words}",
            range_name(block),
            entry.position,
            entry.said_on
        );
        Ok(Some(Row::new(RowKind::Excerpt, block.clone(), text, words)))
    }
}

/// Judges which of the entries that a wake of `range` is likely to show are still current.
fn verdicts_for(book: &NotebookHandle<'_>, range: &Range<usize>) -> Result<ValueChanges> {
    let mut entries = newest(book, &on_shelf(EntryState::Pinned), PINNED_SAMPLE)?;
    // If the range reaches the present, every later setting of its values is in the samples.
    let reaches_present = range.end >= book.notebook.next_position;
    let followed = if reaches_present {
        entries.len() + FOLLOWED_VALUES
    } else {
        usize::MAX
    };
    let with_values = EntryFilter {
        entry_state: EntryState::Values,
        ..within(range)
    };
    entries.extend(newest(book, &with_values, VALUES_SAMPLE)?);
    entries.extend(newest(book, &within(range), RECENT_SAMPLE)?);
    ValueChanges::following(book, &entries, followed)
}

fn newest(
    book: &NotebookHandle<'_>,
    wanted: &EntryFilter<'_>,
    sample: Sample,
) -> Result<Vec<Entry<'static>>> {
    book.newest(wanted, sample.entries, sample.bytes)
}

fn on_shelf(entry_state: EntryState) -> EntryFilter<'static> {
    EntryFilter {
        entry_state,
        ..EntryFilter::default()
    }
}

fn within(positions: &Range<usize>) -> EntryFilter<'static> {
    EntryFilter {
        positions: Some(positions.clone()),
        ..EntryFilter::default()
    }
}
