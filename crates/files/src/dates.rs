//! Finds the date with which a line, a field or a file's name starts. The engine says which day it
//! means.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use tomc_engine::{DayOrder, MessageDate};

/// Every date has at least this many digits, as 1/2/26 does.
const MIN_DIGITS: usize = 4;
/// A date's digits lie within this many bytes of its start.
const LONGEST_DATE_BYTES: usize = "September 30, 2026".len();

/// This matches what is meant as a date, whether or not such a day exists.
static DATE_SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    let shape = r"(?x-u)^(?:
        [0-9]{4}(?u:[-/.年])[0-9]{1,2}(?u:[-/.月])[0-9]{1,2}(?u:日)?
        | [0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}
        | [0-9]{1,2}/[0-9]{1,2}/[0-9]{2}\b
        | [0-9]{1,2}(?:st|nd|rd|th)?[-\ ]MONTH,?[-\ ][0-9]{4}
        | MONTH[-\ ][0-9]{1,2}(?:st|nd|rd|th)?,?[-\ ][0-9]{4})";
    let month = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?";
    Regex::new(&shape.replace("MONTH", month)).expect("the pattern is valid")
});

/// A date as a text spells it.
#[derive(Debug)]
pub(crate) struct WrittenDate<'a> {
    /// The day, if it is written as YYYY-MM-DD and so needs no further reading.
    iso_day: Option<Date>,
    pub(crate) written: &'a str,
    /// What follows the date.
    pub(crate) rest: &'a str,
}

impl WrittenDate<'_> {
    /// The day, if it can be only one.
    pub(crate) fn day(&self) -> Option<Date> {
        self.day_in(order_of(std::iter::once(self))).day()
    }

    /// What the date means in a file whose dates have this order.
    pub(crate) fn day_in(&self, order: DayOrder) -> MessageDate {
        match self.iso_day {
            Some(day) => MessageDate::Day(day),
            None => order.read_spelt(self.written),
        }
    }
}

/// The order that all the dates of one file show.
pub(crate) fn order_of<'a>(dates: impl Iterator<Item = &'a WrittenDate<'a>>) -> DayOrder {
    let unread = dates.filter(|date| date.iso_day.is_none());
    DayOrder::of_spelt(unread.map(|date| date.written))
}

/// The date with which `text` starts, if it starts with one.
pub(crate) fn leading_date(text: &str) -> Option<WrittenDate<'_>> {
    // Most dates are in this form, and reading one so spares a command the compiling of patterns.
    if let Some((written, rest)) = text.split_at_checked("YYYY-MM-DD".len())
        && written.as_bytes()[4] == b'-'
        && let Ok(day) = written.parse()
    {
        return Some(WrittenDate {
            iso_day: Some(day),
            written,
            rest,
        });
    }
    let start = text.bytes().take(LONGEST_DATE_BYTES);
    if start.filter(u8::is_ascii_digit).count() < MIN_DIGITS {
        return None;
    }
    let (written, rest) = text.split_at(DATE_SHAPE.find(text)?.end());
    Some(WrittenDate {
        iso_day: None,
        written,
        rest,
    })
}
