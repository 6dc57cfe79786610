//! Decides from all the dates of a file whether its days, its months or its years come first.

use jiff::civil::Date;

use super::day::{DateFault, MessageDate, Readings, WrittenDay};
use super::stamp::{Stamp, day_in_field};

/// A reading that brings a file's dates this many times closer together than any other is no chance.
const YEAR_FIRST_CLOSENESS: i64 = 30;

/// Which number comes first in a file's dates.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
    /// The dates make as much sense with their years first as with their years last.
    YearAtEitherEnd,
    #[default]
    Unknown,
}

impl Readings {
    fn in_order(&self, order: DayOrder) -> Option<Date> {
        match order {
            DayOrder::DayFirst => self.day_first,
            DayOrder::MonthFirst => self.month_first,
            DayOrder::YearFirst => self.year_first,
            DayOrder::YearAtEitherEnd | DayOrder::Unknown => None,
        }
    }
}

impl DayOrder {
    /// The order that a file's dates show. Each is given as it is spelt, in the file's sequence.
    pub fn of_spelt<'a>(dates: impl Iterator<Item = &'a str>) -> Self {
        Self::of(dates.filter_map(day_in_field))
    }

    /// Whether a text is a date with its year, and perhaps a time, and nothing else.
    pub fn is_whole_date(text: &str) -> bool {
        let Some((stamp, "")) = Stamp::at_start_of(text) else {
            return false;
        };
        matches!(
            stamp.day,
            Some(WrittenDay::Known(_) | WrittenDay::Numbers(_))
        )
    }

    /// Returns the day that a date, given as it is spelt, means in a file of this order.
    pub fn read_spelt(self, date: &str) -> MessageDate {
        day_in_field(date).map_or(MessageDate::NotGiven, |day| self.read(day))
    }

    /// The one order in which every date exists or, if both do, the one that keeps them in
    /// sequence.
    pub(crate) fn of(days: impl Iterator<Item = WrittenDay>) -> Self {
        let mut written: Vec<Readings> = Vec::new();
        for day in days {
            if let WrittenDay::Numbers(readings) = day
                && written.last() != Some(&readings)
            {
                written.push(readings);
            }
        }
        let read = |order| {
            written
                .iter()
                .map(|readings| readings.in_order(order))
                .collect::<Option<Vec<Date>>>()
        };
        let day_first = read(Self::DayFirst);
        let month_first = read(Self::MonthFirst);
        let is_dotted = written.iter().all(|readings| readings.is_dotted);
        if let Some(year_first) = read(Self::YearFirst) {
            let year_last: Vec<&[Date]> = [&day_first, &month_first]
                .into_iter()
                .filter_map(Option::as_deref)
                .collect();
            if is_far_closer(&year_first, &year_last) {
                // 14/03/23 and 14/03/24 are two days in a row, or one day of two years in a row.
                return if year_last.iter().any(|days| is_in_sequence(days)) {
                    Self::YearAtEitherEnd
                } else {
                    Self::YearFirst
                };
            }
            if !is_dotted && is_as_close_and_later(&year_first, &year_last) {
                return Self::YearAtEitherEnd;
            }
        }
        match (day_first, month_first) {
            (Some(_), None) => Self::DayFirst,
            (None, Some(_)) => Self::MonthFirst,
            (None, None) => Self::Unknown,
            (Some(_), Some(_)) if is_dotted => Self::DayFirst,
            (Some(day_first), Some(month_first)) => {
                match (is_in_sequence(&day_first), is_in_sequence(&month_first)) {
                    (true, false) => Self::DayFirst,
                    (false, true) => Self::MonthFirst,
                    _ => Self::Unknown,
                }
            }
        }
    }

    /// Returns the day that a stamp means in this order or, if it has none there, in the only order
    /// that can be meant.
    pub(crate) fn read(self, day: WrittenDay) -> MessageDate {
        let readings = match day {
            WrittenDay::Known(day) => return MessageDate::Day(day),
            WrittenDay::Today => return MessageDate::NotGiven,
            WrittenDay::Unreadable(fault) => return MessageDate::Unreadable(fault),
            WrittenDay::Numbers(readings) => readings,
        };
        if let Some(day) = readings.in_order(self) {
            return MessageDate::Day(day);
        }
        if self == Self::YearAtEitherEnd {
            return MessageDate::Unreadable(DateFault::AmbiguousYear);
        }
        match (readings.day_first, readings.month_first) {
            (Some(one), Some(other)) if one != other && !readings.is_dotted => {
                MessageDate::Unreadable(DateFault::AmbiguousOrder)
            }
            (Some(day), _) | (None, Some(day)) => MessageDate::Day(day),
            (None, None) => MessageDate::Unreadable(DateFault::Unrecognised),
        }
    }
}

fn is_far_closer(days: &[Date], other_readings: &[&[Date]]) -> bool {
    let distance = days_travelled(days) * YEAR_FIRST_CLOSENESS;
    other_readings
        .iter()
        .all(|other| distance < days_travelled(other))
}

/// Most people put a short year last, and most files are recent. For 14/03/25 both point to 2025,
/// but for 25/03/14 they disagree.
fn is_as_close_and_later(days: &[Date], other_readings: &[&[Date]]) -> bool {
    other_readings.iter().all(|other| {
        days_travelled(days) <= days_travelled(other) && days.iter().max() > other.iter().max()
    })
}

/// Whether the days run from the oldest to the newest, or from the newest to the oldest.
fn is_in_sequence(days: &[Date]) -> bool {
    days.is_sorted() || days.iter().rev().is_sorted()
}

/// The sum of the gaps between each day and the next.
fn days_travelled(days: &[Date]) -> i64 {
    days.windows(2)
        .map(|pair| pair[1].duration_since(pair[0]).as_hours().abs() / 24)
        .sum()
}
