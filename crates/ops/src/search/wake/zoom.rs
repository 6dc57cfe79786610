//! Shows one range of a notebook as finely as a reply has room for.

use std::ops::Range;

use jiff::Timestamp;
use tomc_engine::CharCap;
use tomc_engine::pack::{Draft, Overflow, Room, fit};
use tomc_messages::{Message, message};
use tomc_store::NotebookHandle;

use crate::core::limits::ENVELOPE_CHARS;
use crate::core::notebooks::{BookResult, range_name};
use crate::search::wake_layout::{Layout, Waker, text_of};
use crate::{Code, Error};

/// Reading a range takes no budget, so it is laid out within this one.
const ZOOM_TOKENS: usize = 3000;
/// One entry may take this much of the cap, so that several are shown.
const ENTRY_PERCENT: usize = 25;

/// A range as finely as it fits: the reply's summary line, and the range's lines.
pub(crate) fn zoom(
    book: &NotebookHandle<'_>,
    range: Range<usize>,
    cap: Option<CharCap>,
    now: Timestamp,
) -> BookResult<(Message, String)> {
    let name = &book.notebook.name;
    let range = range.start..range.end.min(book.notebook.next_position);
    if range.is_empty() {
        return Err(Error::new(
            Code::NotFound,
            message!(search.empty_range, name),
            message!(search.fix_empty_range),
        )
        .into());
    }
    let cap = cap.map(|cap| cap.less(ENVELOPE_CHARS));
    let entry_bytes = match cap {
        Some(cap) => ZOOM_TOKENS.min(cap.share(ENTRY_PERCENT).max()),
        None => ZOOM_TOKENS,
    };
    let mut draft = RangeDraft {
        waker: Waker::new(book, range.clone(), entry_bytes, now)?,
        budget_tokens: ZOOM_TOKENS,
    };
    let fitted = fit(&mut draft, Room::of_chars(cap))?;

    let mut summary = message!(search.range, range = range_name(&range), name);
    if fitted.details.lines < range.len() {
        summary += message!(search.range_is_cut);
    }
    Ok((summary, fitted.text))
}

/// A range is laid out by tokens, so it meets a cap by trying smaller budgets.
struct RangeDraft<'a> {
    waker: Waker<'a>,
    budget_tokens: usize,
}

impl Draft for RangeDraft<'_> {
    type Details = Layout;
    type Error = tomc_store::Error;

    fn render(&mut self) -> tomc_store::Result<(String, Layout)> {
        let layout = self.waker.lay_out_log(self.budget_tokens)?;
        Ok((text_of(&layout.log), layout))
    }

    fn give_back(&mut self, _: Overflow) -> tomc_store::Result<()> {
        self.budget_tokens = self.budget_tokens * 2 / 3;
        Ok(())
    }
}
