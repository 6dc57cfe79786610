//! The grammar of a time stamp: a day, a time of day, or both in either order.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::clock::{Clock, clock};
use super::day::{DateFault, Readings, WrittenDay};
use super::scanner::{Number, Scanner, is_blank, is_digit};
use super::words::{
    AT, DAYS_AGO, TODAY, WEEK, WEEKDAYS, chinese_number, is_chinese_numeral, month_named,
};

/// Thai phones count years from 543 BC.
const BUDDHIST_ERA: u32 = 543;
const INCOMPLETE: WrittenDay = WrittenDay::Unreadable(DateFault::Incomplete);
const UNRECOGNISED: WrittenDay = WrittenDay::Unreadable(DateFault::Unrecognised);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) day: Option<WrittenDay>,
    pub(crate) clock: Option<Clock>,
    /// The day is a real one and opens with a year of four digits, so it can be taken for nothing
    /// else.
    pub(crate) is_year_first: bool,
}

impl Stamp {
    /// The stamp with which `text` starts, and the text after it.
    pub(super) fn at_start_of(text: &str) -> Option<(Self, &str)> {
        let mut scanner = Scanner { rest: text };
        let stamp = scanner
            .attempt(day_then_clock)
            .or_else(|| scanner.attempt(clock_then_day))?;
        Some((stamp, scanner.rest))
    }
}

fn day_then_clock(scanner: &mut Scanner<'_>) -> Option<Stamp> {
    let has_weekday = scanner.attempt(weekday).is_some();
    let mut spelling = scanner.attempt(|scanner| {
        if has_weekday {
            scanner.skip(",.");
        }
        day(scanner)
    });
    if spelling.is_some() {
        scanner.attempt(|scanner| {
            scanner.skip(",.");
            weekday(scanner)
        });
    } else if !has_weekday {
        return None;
    }
    let has_comma_after_day = scanner.rest.starts_with(',');
    let clock = scanner.attempt(|scanner| {
        scanner.skip(",،:·_");
        scanner.phrase(AT);
        scanner.skip("");
        clock(scanner, ":：.h")
    });
    // Unix tools put the year last, as in "Tue Feb 3 09:05:00 CET 2026".
    if let Some(Spelling::MonthAndDay(month, day)) = spelling
        && clock.is_some()
        && let Some(year) = scanner.attempt(year_after_clock)
    {
        spelling = Some(Spelling::Whole(known(year, month, day)));
    }
    let is_year_first = matches!(spelling, Some(Spelling::YearFirst(WrittenDay::Known(_))));
    let mut day = match (spelling, clock) {
        (None | Some(Spelling::NeedsClock(_)), None) => return None,
        (None, Some(_)) => INCOMPLETE,
        (Some(spelling), _) => spelling.written(),
    };
    // Whoever writes the time in Chinese, Japanese or Korean also puts the year first.
    if let WrittenDay::Numbers(readings) = day
        && let Some(year_first) = readings.year_first
        && clock.is_some_and(|clock| clock.is_east_asian)
    {
        day = WrittenDay::Known(year_first);
    }
    // The regions that put a comma between the day and the time put a short year last.
    if let WrittenDay::Numbers(readings) = &mut day
        && has_comma_after_day
        && clock.is_some()
        && readings.day_first.or(readings.month_first).is_some()
    {
        readings.year_first = None;
    }
    Some(Stamp {
        day: Some(day),
        clock,
        is_year_first,
    })
}

fn clock_then_day(scanner: &mut Scanner<'_>) -> Option<Stamp> {
    // With no day before it, 10.30 is far more often an amount than a time.
    let clock = clock(scanner, ":：")?;
    let spelling = scanner.attempt(|scanner| {
        scanner.skip(",·");
        scanner.phrase(&["on"]);
        scanner.skip("");
        day(scanner).filter(|spelling| {
            spelling.written() != INCOMPLETE && spelling.written() != WrittenDay::Today
        })
    });
    Some(Stamp {
        day: spelling.map(Spelling::written),
        clock: Some(clock),
        is_year_first: false,
    })
}

/// How a day was written, which decides what else the stamp needs to be believed.
#[derive(Debug, Clone, Copy)]
enum Spelling {
    YearFirst(WrittenDay),
    Whole(WrittenDay),
    MonthAndDay(u32, u32),
    /// It is a day only if a time goes with it: 1.2.10 is also a version, and 1/2 a fraction.
    NeedsClock(WrittenDay),
}

impl Spelling {
    fn written(self) -> WrittenDay {
        match self {
            Self::YearFirst(day) | Self::Whole(day) | Self::NeedsClock(day) => day,
            Self::MonthAndDay(..) => INCOMPLETE,
        }
    }
}

fn day(scanner: &mut Scanner<'_>) -> Option<Spelling> {
    let spellings = [
        three_numbers,
        east_asian_day,
        day_then_month_name,
        month_name_then_day,
        two_numbers,
        relative_day,
    ];
    spellings
        .into_iter()
        .find_map(|spelling| scanner.attempt(spelling))
}

/// Reads 2026-02-03, 2/3/26 and 03.02.2026.
fn three_numbers(scanner: &mut Scanner<'_>) -> Option<Spelling> {
    let first = scanner.number(1..=4)?;
    let separator = number_separator(scanner)?;
    let second = scanner.number(1..=2)?;
    number_separator(scanner)?;
    let third = scanner.number(1..=4)?;
    if separator == '.' && scanner.continues_with(".") {
        return None;
    }
    if separator == '.' {
        // Korean, Croatian and Hungarian close a date with a dot, before the time.
        scanner.attempt(|scanner| {
            scanner.mark(".")?;
            scanner.rest.starts_with([' ', ',']).then_some(())
        });
    }
    if first.digits == 4 && third.digits <= 2 {
        return Some(Spelling::YearFirst(known(first, second.value, third.value)));
    }
    if first.digits > 2 || third.digits == 3 {
        return None;
    }
    let readings = Readings {
        day_first: date(third, second.value, first.value),
        month_first: date(third, first.value, second.value),
        year_first: date(first, second.value, third.value),
        is_dotted: separator == '.',
    };
    let is_possible = readings
        .day_first
        .or(readings.month_first)
        .or(readings.year_first)
        .is_some();
    let day = if is_possible {
        WrittenDay::Numbers(readings)
    } else {
        UNRECOGNISED
    };
    let is_plainly_a_date = third.digits == 4 || (separator == '/' && third.digits == 2);
    Some(if is_plainly_a_date {
        Spelling::Whole(day)
    } else {
        Spelling::NeedsClock(day)
    })
}

fn number_separator(scanner: &mut Scanner<'_>) -> Option<char> {
    // Arabic dates have a right-to-left mark before each separator.
    scanner.run(|c| c == '\u{200f}');
    let separator = scanner.mark("-/.／")?;
    if separator == '.' {
        scanner.skip("");
    }
    Some(separator)
}

/// Reads the 1/13 of "1/13 9:05 AM".
fn two_numbers(scanner: &mut Scanner<'_>) -> Option<Spelling> {
    scanner.number(1..=2)?;
    scanner.mark("-/")?;
    scanner.number(1..=2)?;
    scanner
        .rest
        .starts_with([' ', ','])
        .then_some(Spelling::NeedsClock(INCOMPLETE))
}

/// Reads 2026年2月3日, 二〇二六年二月三日, 2026년 2월 3일 and 2月3号.
fn east_asian_day(scanner: &mut Scanner<'_>) -> Option<Spelling> {
    let year = scanner.attempt(|scanner| {
        let year = east_asian_number(scanner)?;
        scanner.skip("");
        scanner.mark("年년")?;
        scanner.skip("");
        Some(year)
    });
    let month = east_asian_number(scanner)?.value;
    scanner.skip("");
    scanner.mark("月월")?;
    scanner.skip("");
    let day = east_asian_number(scanner)?.value;
    scanner.attempt(|scanner| {
        scanner.skip("");
        scanner.mark("日号號일")
    });
    Some(year.map_or(Spelling::MonthAndDay(month, day), |year| {
        Spelling::YearFirst(known(year, month, day))
    }))
}

fn east_asian_number(scanner: &mut Scanner<'_>) -> Option<Number> {
    scanner.number(1..=4).or_else(|| {
        let numerals = scanner.run(is_chinese_numeral);
        Some(Number {
            value: chinese_number(numerals)?,
            digits: numerals.chars().count(),
        })
    })
}

/// Reads "3rd of February, 2026", "03-Feb-26" and "3 de febrero de 2026".
fn day_then_month_name(scanner: &mut Scanner<'_>) -> Option<Spelling> {
    let day = day_of_month(scanner)?;
    scanner.skip(".-/");
    scanner.phrase(&["of", "de"]);
    scanner.skip("");
    let month = month_named(scanner.word())?;
    Some(with_year(scanner, month, day))
}

/// Reads "February 3rd, 2026" and "Feb 3".
fn month_name_then_day(scanner: &mut Scanner<'_>) -> Option<Spelling> {
    let name = scanner.word();
    scanner.skip(".-");
    let day = day_of_month(scanner)?;
    // In "April 10:32" and "Jan 2/3/26", the month is somebody's name.
    if scanner.continues_with(":/.") {
        return None;
    }
    Some(with_year(scanner, month_named(name)?, day))
}

fn day_of_month(scanner: &mut Scanner<'_>) -> Option<u32> {
    let day = scanner.number(1..=2)?;
    scanner.phrase(&["st", "nd", "rd", "th", "er"]);
    Some(day.value)
}

fn with_year(scanner: &mut Scanner<'_>, month: u32, day: u32) -> Spelling {
    let short_year = scanner.attempt(|scanner| {
        scanner.mark("-/")?;
        scanner.number(2..=2)
    });
    let year = short_year.or_else(|| {
        scanner.attempt(|scanner| {
            scanner.skip(".,-/");
            scanner.phrase(&["de"]);
            scanner.skip("");
            scanner.number(4..=4)
        })
    });
    year.map_or(Spelling::MonthAndDay(month, day), |year| {
        Spelling::Whole(known(year, month, day))
    })
}

fn year_after_clock(scanner: &mut Scanner<'_>) -> Option<Number> {
    scanner.skip("");
    scanner.run(|c| c.is_ascii_uppercase());
    scanner.skip("");
    scanner
        .number(4..=4)
        .filter(|year| (1970..2100).contains(&year.value))
}

fn relative_day(scanner: &mut Scanner<'_>) -> Option<Spelling> {
    if scanner.phrase(TODAY).is_some() {
        return Some(Spelling::NeedsClock(WrittenDay::Today));
    }
    scanner.phrase(DAYS_AGO)?;
    Some(Spelling::NeedsClock(INCOMPLETE))
}

/// Reads "Tue", "(Tue)", 星期二, (火) and 화요일.
fn weekday(scanner: &mut Scanner<'_>) -> Option<()> {
    if scanner.rest.starts_with(is_digit) {
        return None;
    }
    if scanner.mark("(（").is_some() {
        scanner
            .attempt(weekday_name)
            .or_else(|| scanner.any_mark("月火水木金土日一二三四五六"))?;
        return scanner.any_mark(")）");
    }
    weekday_name(scanner)
}

fn weekday_name(scanner: &mut Scanner<'_>) -> Option<()> {
    if scanner.phrase(WEEK).is_some() {
        return scanner.any_mark("一二三四五六日天");
    }
    if scanner.mark("月火水木金土日월화수목금토일").is_some() {
        return scanner.phrase(&["曜日", "요일"]);
    }
    scanner.phrase(WEEKDAYS)
}

fn known(year: Number, month: u32, day: u32) -> WrittenDay {
    date(year, month, day).map_or(UNRECOGNISED, WrittenDay::Known)
}

/// A year outside these ranges belongs to a calendar that we do not read, such as the Persian one.
fn date(year: Number, month: u32, day: u32) -> Option<Date> {
    let year = match (year.digits, year.value) {
        (2, year @ 0..50) => 2000 + year,
        (2, year @ 80..) => 1900 + year,
        (4, year @ 1600..2400) => year,
        (4, year @ 2500..2700) => year - BUDDHIST_ERA,
        _ => return None,
    };
    Date::new(
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    )
    .ok()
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
