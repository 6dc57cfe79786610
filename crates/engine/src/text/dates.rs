//! Reads the numeric dates that label messages and log lines.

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
