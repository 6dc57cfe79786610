//! Reads the dates and times that label messages, headings and log lines.
//!
//! Reading has two steps. A [`Stamp`] holds a day as it is written. A [`DayOrder`], which is worked
//! out from all the stamps of a file, then says which day 02/03/2026 means.

mod clock;
mod order;
mod scanner;
mod stamp;
mod words;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use tomc_messages::{Message, message};

pub(crate) use clock::Clock;
pub use order::DayOrder;
pub(crate) use order::WrittenDay;
pub(crate) use scanner::{is_blank, is_digit};
pub(crate) use stamp::Stamp;

/// The marks that may stand before and after a stamp that opens a line, as in `## 2026-02-03`.
const OPENING_MARKS: &str = "#*=-[(【";
const CLOSING_MARKS: &str = "*=-–—])】:：|";
/// Even "Wednesday, September 3" has a digit within this many characters.
const CHARS_BEFORE_FIRST_DIGIT: usize = 28;

/// When a message was written, as far as its source tells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum MessageDate {
    #[default]
    NotGiven,
    Day(Date),
    /// The source gives a date, but not one that names a single day. It must not be taken for
    /// today.
    Unreadable(DateFault),
}

/// Why a written date names no single day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DateFault {
    AmbiguousOrder,

    AmbiguousYear,

    Incomplete,

    Unrecognised,
}

impl DateFault {
    /// The fault, as the rest of a sentence about the date.
    pub fn message(self) -> Message {
        match self {
            Self::AmbiguousOrder => message!(engine.date_ambiguous_order),
            Self::AmbiguousYear => message!(engine.date_ambiguous_year),
            Self::Incomplete => message!(engine.date_incomplete),
            Self::Unrecognised => message!(engine.date_unrecognised),
        }
    }

    /// Whether the date can be read, but as more than one day.
    pub fn is_ambiguous(self) -> bool {
        matches!(self, Self::AmbiguousOrder | Self::AmbiguousYear)
    }
}

impl MessageDate {
    /// Returns the day, if one is known.
    pub fn day(self) -> Option<Date> {
        match self {
            Self::Day(day) => Some(day),
            Self::NotGiven | Self::Unreadable(_) => None,
        }
    }

    pub(crate) fn fault(self) -> Option<DateFault> {
        match self {
            Self::Unreadable(fault) => Some(fault),
            Self::NotGiven | Self::Day(_) => None,
        }
    }
}

impl From<Option<Date>> for MessageDate {
    fn from(day: Option<Date>) -> Self {
        day.map_or(Self::NotGiven, Self::Day)
    }
}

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

pub(crate) fn starts_with_stamp(text: &str) -> bool {
    Stamp::at_start_of(text).is_some()
}

/// Each stamp in a short text, with the text before it and after it.
pub(crate) fn stamps_in(text: &str) -> impl Iterator<Item = (&str, Stamp, &str)> {
    // Every stamp has a digit or the Chinese word for month, so other texts are not searched.
    let mut from = if text.contains(|c| is_digit(c) || c == '月') {
        0
    } else {
        text.len()
    };
    std::iter::from_fn(move || {
        let found = text[from..].char_indices().find_map(|(offset, _)| {
            let (before, rest) = text.split_at(from + offset);
            if before.ends_with(|c: char| c.is_ascii_alphanumeric() || is_digit(c)) {
                return None;
            }
            let (stamp, after) = Stamp::at_start_of(rest)?;
            Some((before, stamp, after))
        })?;
        let (_, _, after) = found;
        from = text.len() - after.len();
        Some(found)
    })
}

/// The day in a field that holds a time, or `None` if the field is empty or has only a time of day.
pub(crate) fn day_in_field(field: &str) -> Option<WrittenDay> {
    /// A longer text is prose, whatever its field is called.
    const MAX_FIELD_BYTES: usize = 120;
    let field = field.trim_matches(is_blank);
    if field.is_empty() {
        return None;
    }
    if let Some(day) = compact_day(field).or_else(|| unix_day(field.parse().ok()?)) {
        return Some(WrittenDay::Known(day));
    }
    let field = &field[..field.floor_char_boundary(MAX_FIELD_BYTES)];
    let is_only_a_clock = matches!(
        Stamp::at_start_of(field),
        Some((Stamp { day: None, .. }, ""))
    );
    if is_only_a_clock && field.contains(':') {
        return None;
    }
    let day = stamps_in(field).find_map(|(_, stamp, _)| stamp.day);
    Some(day.unwrap_or(WrittenDay::Unreadable(DateFault::Unrecognised)))
}

/// Reads `20260203`, `20260203090500` and `20260203T090500Z`.
fn compact_day(field: &str) -> Option<Date> {
    let digits = field.bytes().take_while(u8::is_ascii_digit).count();
    if ![8, 12, 14].contains(&digits) || !(field.starts_with("19") || field.starts_with("20")) {
        return None;
    }
    Date::strptime("%Y%m%d", &field[..8]).ok()
}

/// The day in UTC of a Unix time in seconds, milliseconds, microseconds or nanoseconds.
fn unix_day(time: f64) -> Option<Date> {
    /// These are the years 1973 to 2286. A smaller number is a counter or a duration.
    const PLAUSIBLE_SECONDS: std::ops::Range<f64> = 1e8..1e10;
    let mut readings = [1.0, 1e3, 1e6, 1e9]
        .into_iter()
        .map(|per_second| time / per_second);
    let seconds = readings.find(|seconds| PLAUSIBLE_SECONDS.contains(seconds))?;
    let instant = Timestamp::from_second(seconds as i64).ok()?;
    Some(TimeZone::UTC.to_datetime(instant).date())
}
