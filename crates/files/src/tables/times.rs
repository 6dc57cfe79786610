//! Reads the time of day in a cell that holds a date, and its offset from UTC.

use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use regex::Regex;

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(上午|凌晨|下午|晚上)?\s*([0-9]{1,2}):([0-9]{2})(:[0-9]{2})?\s*(?:([AaPp])\.?[Mm])?";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// This matches what follows a time: a fraction of its second, and its offset.
static OFFSET: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:[.,][0-9]+)?\s*(Z|UTC|GMT)?(?:([-+])([0-9]{2})(:?)([0-9]{2}))?";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// The time of day on the 24-hour clock, after a space. Midnight is how programs write a bare day.
pub(super) fn time_in(date: &str) -> Option<String> {
    let found = TIME.captures(date)?;
    let part = |index| found.get(index).map_or("", |part| part.as_str());
    let hour: u8 = part(2).parse().ok()?;
    let hour = match [part(1), part(5)].concat().as_str() {
        "" => hour,
        "p" | "P" | "下午" | "晚上" => hour % 12 + 12,
        _ => hour % 12,
    };
    let seconds = if part(4) == ":00" { "" } else { part(4) };
    Some(format!(" {hour:02}:{}{seconds}", part(3))).filter(|time| time != " 00:00")
}

/// How far the time is ahead of UTC, if the cell says so.
pub(super) fn offset_in(date: &str) -> Option<SignedDuration> {
    let time = TIME.captures(date)?;
    let span = time.get(0)?.range();
    let offset = OFFSET.captures(&date[span.end..])?;
    let part = |index| offset.get(index).map_or("", |part| part.as_str());
    let (zone, sign, colon) = (part(1), part(2), part(4));
    if sign.is_empty() {
        return (!zone.is_empty()).then_some(SignedDuration::ZERO);
    }
    // A person's 10:00-11:00 is a span of time. A program writes a `T` or the seconds.
    let is_by_program = date[..span.start].ends_with('T') || time.get(4).is_some();
    if (zone, sign, colon) == ("", "-", ":") && !is_by_program {
        return None;
    }
    let minutes = part(3).parse::<i64>().ok()? * 60 + part(5).parse::<i64>().ok()?;
    let ahead = SignedDuration::from_mins(minutes);
    Some(if sign == "-" { -ahead } else { ahead })
}

/// A day with its time, such as `2026-02-03 14:05`, as it is in UTC.
pub(super) fn in_utc(local: &str, offset: SignedDuration) -> Option<String> {
    let utc = local.parse::<DateTime>().ok()?.checked_sub(offset).ok()?;
    let time = time_in(&utc.time().to_string()).unwrap_or_default();
    Some(format!("{}{time}", utc.date()))
}
