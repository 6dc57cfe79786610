//! Reads a whole notebook within a budget, a page at a time if the client caps its replies.

mod cursor;
mod summaries;
mod zoom;

use std::num::NonZeroU32;
use std::ops::Range;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::pack::{Room, fitting_start};
use tomc_engine::{CharCap, count_tokens};
use tomc_messages::{Message, message};
use tomc_store::NotebookHandle;
use ts_rs::TS;

pub use summaries::{Block, Blocks, ListBlocks, SummarizeMemory, Summarized};
pub(crate) use zoom::zoom;

use crate::core::limits::ENVELOPE_CHARS;
use crate::core::notebooks::{BookResult, no_such_notebook, range_name};
use crate::core::personal;
use crate::core::projects::left_behind_remark;
use crate::search::wake_layout::{Layout, Row, RowKind, Waker, text_of};
use crate::sources::notebooks::refresh;
use crate::sources::shared::announcement;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope, Target, Tool};
use cursor::{Cursor, MAX_BUDGET_TOKENS};

const DEFAULT_BUDGET_TOKENS: usize = 2000;
const FOREWORD_HEADING: &str = "Pinned and current:";
/// That an entry is a rule is only a guess, and the heading says so.
const FOREWORD_HEADING_WITH_RULES: &str = "Pinned, current, or perhaps a rule:";
const LOG_HEADING: &str = "In order, oldest first:";
/// The foreword may take this much of the cap, so that the first page has some of the log too.
const FOREWORD_CAP_PERCENT: usize = 50;
/// An entry is cut short enough for a page to hold about this many.
const MIN_ENTRIES_PER_PAGE: usize = 3;
/// A reply names only this many of the summaries that are due.
const MAX_SUMMARIES_DUE: usize = 4;
/// A smaller block is soon part of a larger one, and is the least worth summing up.
const LASTING_BLOCK_ENTRIES: usize = 8;

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct WakeMemory {
    /// Most tokens; 2000 by default.
    pub budget: Option<NonZeroU32>,
    /// As in next_page.
    pub page: Option<String>,
    /// Gives the log alone in so many lines, in place of a budget. It is not offered to a model.
    #[schemars(skip)]
    pub lines: Option<NonZeroU32>,
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Woken {
    pub memory: String,
    pub name: Option<String>,
    pub entries: usize,
    pub tokens: usize,
    pub next_page: Option<String>,
    /// The ranges for which excerpts stand in, smallest first.
    pub summaries_due: Vec<String>,
}

impl Operation for WakeMemory {
    const NAME: &str = "wake_memory";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const JUDGES_NOTES: bool = true;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Read a whole notebook",
        description: "At the start of work, get a whole notebook within a budget: pinned entries, \
            rules, current values, recent entries verbatim and older ones condensed.",
    });
    type Output = Woken;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Woken>> {
        let address = self.target.address(app, call)?;
        let refreshed = refresh(app, &address)?;
        let cursor = self.page.as_deref().map(Cursor::parse).transpose()?;
        let cap = call.caller.cap.map(|cap| cap.less(ENVELOPE_CHARS));
        let reply =
            app.read_book_if_any(&address, |book| self.wake(book, cursor, cap, app.now()))?;
        if self.target.name.is_some() {
            let reply = reply.ok_or_else(|| no_such_notebook(app, &address))?;
            return refreshed.with_remark_on_unindexed_files(Ok(reply));
        }
        let mut reply = reply.unwrap_or_else(|| {
            let remark = left_behind_remark(app, &address).unwrap_or_default();
            Reply::new(
                message!(search.nothing_for_project) + remark,
                Woken::default(),
            )
        });
        if let Some(personal) = personal::offered(app)?
            .filter(|personal| personal.entries > 0 && call.caller.may_use(&personal.name))
        {
            reply.summary += message!(sharing.personal_too, entries = personal.entries);
        }
        reply.summary += announcement(app, call.folder.as_deref()).unwrap_or_default();
        refreshed.with_remark_on_unindexed_files(Ok(reply))
    }
}

impl WakeMemory {
    fn budget_tokens(&self) -> usize {
        match self.budget {
            Some(budget) => MAX_BUDGET_TOKENS.min(budget.get() as usize),
            None => DEFAULT_BUDGET_TOKENS,
        }
    }

    /// Returns one page of the notebook. A later page goes on from the cursor, with entries only.
    fn wake(
        &self,
        book: &NotebookHandle<'_>,
        cursor: Option<Cursor>,
        cap: Option<CharCap>,
        now: Timestamp,
    ) -> BookResult<Reply<Woken>> {
        let (layout, cursor) = match cursor {
            Some(cursor) => {
                let mut waker = waker_within(book, cursor.end, cursor.entry_bytes, cap, now)?;
                (log_alone(&mut waker, cursor.lines)?, cursor)
            }
            None => self.lay_out_anew(book, cap, now)?,
        };
        let page = Page::of(&layout, cursor.position, cap);
        let next_page = page
            .next_position
            .map(|position| Cursor { position, ..cursor });
        let woken = Woken {
            name: Some(book.notebook.name.clone()),
            entries: book.notebook.entries,
            tokens: count_tokens(&page.text),
            next_page: next_page.map(|cursor| cursor.to_string()),
            summaries_due: summaries_due(page.rows),
            memory: page.text.clone(),
        };
        let summary = summary_line(&book.notebook.name, &woken, &layout, &page);
        Ok(Reply::new(summary, woken).with_body(page.text))
    }

    /// Lays the notebook out as it is now, and gives the cursor of the first page with it.
    fn lay_out_anew(
        &self,
        book: &NotebookHandle<'_>,
        cap: Option<CharCap>,
        now: Timestamp,
    ) -> BookResult<(Layout, Cursor)> {
        let budget_tokens = self.budget_tokens();
        // An entry of as many bytes as the budget has tokens takes about a quarter of that budget.
        let entry_bytes = budget_tokens;
        let end = book.notebook.next_position;
        let mut waker = waker_within(book, end, entry_bytes, cap, now)?;
        let layout = match self.lines {
            Some(lines) => log_alone(&mut waker, lines.get() as usize)?,
            None => waker.lay_out(budget_tokens.saturating_sub(heading_tokens()))?,
        };
        if layout.log.is_empty() && layout.foreword.is_empty() && book.notebook.entries > 0 {
            return Err(Error::new(
                Code::BudgetTooSmall,
                message!(search.no_entry_fits, tokens = budget_tokens),
                message!(errors.fix_raise_budget),
            )
            .into());
        }
        let cursor = Cursor {
            end,
            lines: layout.lines,
            position: 0,
            entry_bytes,
        };
        Ok((layout, cursor))
    }
}

/// A waker for the entries before `end`, which cuts each one short enough for a page.
fn waker_within<'a>(
    book: &'a NotebookHandle<'a>,
    end: usize,
    entry_bytes: usize,
    cap: Option<CharCap>,
    now: Timestamp,
) -> tomc_store::Result<Waker<'a>> {
    let entry_bytes = match cap {
        Some(cap) => entry_bytes.min(cap.max() / MIN_ENTRIES_PER_PAGE),
        None => entry_bytes,
    };
    Waker::new(book, 0..end, entry_bytes, now)
}

fn log_alone(waker: &mut Waker<'_>, lines: usize) -> tomc_store::Result<Layout> {
    Ok(Layout {
        log: waker.log(lines)?,
        lines,
        ..Layout::default()
    })
}

/// The tokens of the two headings, each with its line break.
fn heading_tokens() -> usize {
    count_tokens(FOREWORD_HEADING_WITH_RULES) + count_tokens(LOG_HEADING) + 2
}

/// As much of a layout as one reply holds.
struct Page<'a> {
    text: String,
    /// The rows of the log that it shows.
    rows: &'a [Row],
    /// The position at which the next page starts, if there is one.
    next_position: Option<usize>,
    is_foreword_cut: bool,
}

impl<'a> Page<'a> {
    fn of(layout: &'a Layout, position: usize, cap: Option<CharCap>) -> Self {
        let mut foreword = String::new();
        for row in &layout.foreword {
            foreword.extend([&row.text, "\n"]);
        }
        let kept = match cap {
            Some(cap) => fitting_start(&foreword, cap.share(FOREWORD_CAP_PERCENT)),
            None => &foreword,
        };
        let mut text = String::new();
        if !kept.is_empty() {
            let has_rules = layout
                .foreword
                .iter()
                .any(|row| row.kind == RowKind::LikelyRule);
            let heading = if has_rules {
                FOREWORD_HEADING_WITH_RULES
            } else {
                FOREWORD_HEADING
            };
            text = format!("{heading}\n{kept}\n{LOG_HEADING}\n");
        }

        let first = layout.log.partition_point(|row| row.block.start < position);
        let log = &layout.log[first..];
        let room = Room::of_chars(cap);
        let mut room = room.with_used(room.size_of(&text));
        let fitting = room.take_leading_lines(log.iter().map(|row| row.text.as_str()));
        // A page shows at least one row, or else paging would never get past it.
        let (rows, rest) = log.split_at(fitting.max(1).min(log.len()));
        text += &text_of(rows);
        Self {
            text,
            rows,
            next_position: rest.first().map(|row| row.block.start),
            is_foreword_cut: kept.len() < foreword.len(),
        }
    }
}

/// The names of the blocks whose summaries are most worth writing next.
fn summaries_due(rows: &[Row]) -> Vec<String> {
    let mut due: Vec<&Range<usize>> = rows
        .iter()
        .filter(|row| row.kind == RowKind::Excerpt)
        .map(|row| &row.block)
        .collect();
    due.sort_by_key(|block| {
        (
            block.len() < LASTING_BLOCK_ENTRIES,
            block.len(),
            block.start,
        )
    });
    due.into_iter()
        .take(MAX_SUMMARIES_DUE)
        .map(range_name)
        .collect()
}

/// The line above the page, which says what it is, what it lacks and what to do next.
fn summary_line(name: &str, woken: &Woken, layout: &Layout, page: &Page<'_>) -> Message {
    let mut summary = message!(
        search.woken,
        name,
        entries = woken.entries,
        tokens = woken.tokens
    );
    if layout.has_more_values || page.is_foreword_cut {
        summary += message!(search.more_values);
    }
    if layout.starts_late {
        summary += message!(search.starts_late);
    }
    if let Some(range) = woken.summaries_due.first() {
        summary += message!(common.summary_due, range);
    }
    if let Some(page) = &woken.next_page {
        summary += message!(search.next_page, page);
    }
    summary
}
