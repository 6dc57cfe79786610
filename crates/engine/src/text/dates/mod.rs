//! Reads the dates and times that label messages, headings and log lines.
//!
//! Reading has two steps. A [`Stamp`] holds a day as it is written. A [`DayOrder`], which is worked
//! out from all the stamps of a file, then says which day 02/03/2026 means.

mod clock;
mod day;
mod order;
mod scanner;
mod stamp;
mod words;

pub(crate) use clock::Clock;
pub(crate) use day::WrittenDay;
pub use day::{DateFault, MessageDate};
pub use order::DayOrder;
pub(crate) use scanner::{is_blank, is_digit};
pub(crate) use stamp::{Stamp, day_in_field, stamps_in};

/// The marks that may stand before and after a stamp that opens a line, as in `## 2026-02-03`.
const OPENING_MARKS: &str = "#*=-[(【";
const CLOSING_MARKS: &str = "*=-–—])】:：|";
/// Even "Wednesday, September 3" has a digit within this many characters.
const CHARS_BEFORE_FIRST_DIGIT: usize = 28;

/// A stamp that opens a line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LeadingStamp<'a> {
    pub(crate) stamp: Stamp,
    /// Everything that follows the stamp's last digit or word.
    pub(crate) after: &'a str,
    /// The same, without the marks that close the stamp.
    pub(crate) words: &'a str,
}

impl LeadingStamp<'_> {
    /// Whether the stamp labels the line, unlike the date in "March 3, 2026 is the deadline".
    pub(crate) fn is_label(&self) -> bool {
        let closing = &self.after[..self.after.len() - self.words.len()];
        let is_set_off =
            self.stamp.clock.is_some() || self.stamp.is_year_first || !closing.trim().is_empty();
        self.words.is_empty() || (!closing.is_empty() && is_set_off)
    }
}

/// Returns the stamp with which a line opens, after any marks such as `##` or `[`.
pub(crate) fn leading_stamp(line: &str) -> Option<LeadingStamp<'_>> {
    let start = line.trim_start_matches(|c| OPENING_MARKS.contains(c) || is_blank(c));
    if !start.chars().take(CHARS_BEFORE_FIRST_DIGIT).any(is_digit) {
        return None;
    }
    let (stamp, after) = Stamp::at_start_of(start)?;
    let words = after.trim_start_matches(|c| CLOSING_MARKS.contains(c) || is_blank(c));
    Some(LeadingStamp {
        stamp,
        after,
        words,
    })
}

/// The stamp that gives a line its day. A date that stands alone is one only if its year comes
/// first: in any other spelling it may be the answer to the line above, and has to stay a line that
/// can be found.
pub(crate) fn labelling_stamp(line: &str) -> Option<LeadingStamp<'_>> {
    let leading = leading_stamp(line).filter(LeadingStamp::is_label)?;
    let has_day = !matches!(
        leading.stamp.day?,
        WrittenDay::Today | WrittenDay::Unreadable(DateFault::Incomplete | DateFault::Unrecognised)
    );
    (has_day && (leading.stamp.is_year_first || !leading.words.is_empty())).then_some(leading)
}

pub(crate) fn starts_with_stamp(text: &str) -> bool {
    Stamp::at_start_of(text).is_some()
}
