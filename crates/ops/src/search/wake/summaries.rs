//! Saves the summary of a block of entries, and lists the blocks of the summary tree.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::notes::is_block;
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::notebooks::{range_in, range_name};
use crate::core::wording::one_line;
use crate::search::wake_layout::{Row, RowKind, Waker, text_of};
use crate::sources::notebooks::refresh;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope, Target, Tool};

/// A summary is one line of a wake, so it is short.
const MAX_SUMMARY_CHARS: usize = 400;
/// The list of blocks shows only this much of an entry.
const LISTED_ENTRY_BYTES: usize = 300;

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct SummarizeMemory {
    /// As wake_memory names it.
    pub range: String,
    /// What will still matter, in up to 400 characters.
    pub summary: String,
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Serialize, TS)]
pub struct Summarized {
    pub name: String,
    pub range: String,
}

impl Operation for SummarizeMemory {
    const NAME: &str = "summarize_memory";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: true,
        title: "Summarise a range",
        description: "Write or redo the summary that wake_memory shows for a range of \
            entries. Read the range first.",
    });
    type Output = Summarized;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Summarized>> {
        let block = checked_block(&self.range)?;
        let summary = checked_summary(&self.summary)?;
        let address = self.target.address(app, call)?;
        refresh(app, &address)?;
        app.change_book(&address, false, |book| {
            let name = book.notebook.name.clone();
            let range = range_name(&block);
            if block.end > book.notebook.next_position {
                return Err(Error::invalid(
                    message!(search.range_not_reached, name, range),
                    message!(search.fix_range_not_reached),
                )
                .into());
            }
            book.set_summary(&block, &summary)?;
            Ok(Reply::new(
                message!(search.summary_saved, range, name),
                Summarized { name, range },
            ))
        })
    }
}

fn checked_block(range: &str) -> Result<Range<usize>> {
    match range_in(range) {
        Some(block) if is_block(&block) && block.len() > 1 => Ok(block),
        _ => Err(Error::invalid(
            message!(search.not_a_block),
            message!(search.fix_not_a_block),
        )),
    }
}

fn checked_summary(summary: &str) -> Result<String> {
    // The line is cut a little past the limit, so that one which is too long still shows as such.
    let summary = one_line(summary, MAX_SUMMARY_CHARS + 2);
    if summary.is_empty() || summary.chars().count() > MAX_SUMMARY_CHARS {
        return Err(Error::invalid(
            message!(search.summary_length, max_chars = MAX_SUMMARY_CHARS),
            message!(search.fix_summary_length),
        ));
    }
    Ok(summary)
}

/// The two halves of a block of the summary tree, or with no range the largest blocks of the notebook.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ListBlocks {
    pub range: Option<String>,
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Serialize, TS)]
pub struct Blocks {
    pub blocks: Vec<Block>,
}

#[derive(Debug, Serialize, TS)]
pub struct Block {
    pub first: usize,
    pub last: usize,
    /// Its summary, an excerpt if it has none, or the one entry that it is.
    pub text: String,
    /// Whether the block still needs a summary. Until it has one, `text` is an excerpt.
    pub is_due: bool,
}

impl Block {
    fn of(row: Row) -> Self {
        Self {
            first: row.block.start,
            last: row.block.end - 1,
            is_due: row.kind == RowKind::Excerpt,
            text: row.words,
        }
    }
}

impl Operation for ListBlocks {
    const NAME: &str = "list_blocks";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = Blocks;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Blocks>> {
        let address = self.target.address(app, call)?;
        refresh(app, &address)?;
        app.read_book(&address, |book| {
            // Two lines halve a block, and one line gives as few blocks as there can be.
            let (range, lines) = match self.range.as_deref().and_then(range_in) {
                Some(block) => (block, 2),
                None => (0..book.notebook.next_position, 1),
            };
            let rows = Waker::new(book, range, LISTED_ENTRY_BYTES, app.now())?.log(lines)?;
            let body = text_of(&rows);
            let blocks = rows.into_iter().map(Block::of).collect();
            Ok(Reply::new(Message::default(), Blocks { blocks }).with_body(body))
        })
    }
}
