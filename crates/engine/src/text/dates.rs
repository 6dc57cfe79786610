//! Reads the dates that label messages and log lines.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use super::pattern;

/// Only year-first forms: 01/02/2024 could be either of two days.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)^[\#*=\-\[(【\ ]*
        ([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?
        (?:[T,\ ]+[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?:\ ?[AaPp][Mm])?(?:Z|[+-][0-9]{2}:?[0-9]{2})?)?
        (?:[*=\-\])】:：|\ \t]+|$)",
    )
});

/// The date that `text` opens with, as written, and the length of the stamp that holds it.
pub(crate) fn leading_date(text: &str) -> Option<(Date, usize)> {
    if !text.bytes().take(12).any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let found = STAMP.captures(text)?;
    let date = Date::new(found[1].parse().ok()?, found[2].parse().ok()?, found[3].parse().ok()?);
    Some((date.ok()?, found[0].len()))
}

static YEAR_LAST: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]([0-9]{4})\b"));
static NAMED_MONTH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)\b(?:(?<day>[0-9]{1,2})(?:st|nd|rd|th)?[-\ ](?<month>[A-Za-z]{3})[a-z]*\.?
        |(?<month_first>[A-Za-z]{3})[a-z]*\.?[-\ ](?<day_second>[0-9]{1,2})(?:st|nd|rd|th)?),?[-\ ](?<year>[0-9]{4})\b",
    )
});

/// The days that a field which holds a time can mean: none, one, or two for 01/02/2024.
pub fn days_meant(time: &str) -> Vec<Date> {
    let read =
        |format: &str, day: &str, month: &str, year: &str| Date::strptime(format, format!("{day} {month} {year}")).ok();
    if let Some((date, _)) = leading_date(time.replace('\u{a0}', " ").trim()) {
        vec![date]
    } else if let Some(found) = YEAR_LAST.captures(time) {
        let day_first = read("%d %m %Y", &found[1], &found[3], &found[4]);
        // Nobody who writes the month first joins it with dots.
        let month_first = read("%d %m %Y", &found[3], &found[1], &found[4])
            .filter(|&date| &found[2] != "." && Some(date) != day_first);
        day_first.into_iter().chain(month_first).collect()
    } else {
        let named = NAMED_MONTH.captures(time).and_then(|found| {
            let either = |first, second| Some(found.name(first).or(found.name(second))?.as_str());
            read("%d %b %Y", either("day", "day_second")?, either("month", "month_first")?, &found["year"])
        });
        named.into_iter().collect()
    }
}
