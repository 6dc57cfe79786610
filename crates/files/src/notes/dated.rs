//! Lines that start with a date. A line with no date goes on with the note above it.

use jiff::civil::Date;

use super::{Found, Note};
use crate::dates::{WrittenDate, leading_date};
use crate::text::with_unix_line_ends;
use crate::{Error, Result};

/// A text with more lines of prose than this above its first date is no list of dated notes.
const MAX_TITLE_LINES: usize = 3;

/// Gives nothing for a text of another kind.
pub(super) fn read(text: &str) -> Result<Option<Found>> {
    let text = with_unix_line_ends(text);
    let Some(marker) = marker_of(&text) else {
        return Ok(None);
    };
    let lines: Vec<_> = text
        .lines()
        .map(|line| (line.trim_end(), date_of(line.trim_end(), marker)))
        .collect();
    let order = order_of(lines.iter().filter_map(|(_, date)| date.as_ref()));

    let (mut found, mut notes) = (Found::new("dated lines"), Vec::<Note>::new());
    let (mut is_skipping, mut gap) = (false, "\n");
    for (number, (line, date)) in (1..).zip(lines) {
        if line.is_empty() {
            gap = "\n\n";
            continue;
        }
        if let Some(date) = date {
            let day = day_of(&date, order, number)?;
            is_skipping = day.is_none();
            if is_skipping {
                found.skipped.push(format!(
                    "The note at line {number} has a date that does not exist or cannot be read."
                ));
            } else {
                notes.push(Note {
                    date: day,
                    text: words_after(&date).to_owned(),
                    ..Note::default()
                });
            }
        } else if !is_skipping {
            match notes.last_mut() {
                Some(note) if note.text.is_empty() => note.text.push_str(line),
                Some(note) => note.text.extend([gap, line]),
                None => found
                    .skipped
                    .push(format!("Line {number} stands above the first date.")),
            }
        }
        gap = "\n";
    }
    if notes.first().map(|note| note.date) > notes.last().map(|note| note.date) {
        notes.reverse();
    }
    notes.sort_by_key(|note| note.date);
    notes.into_iter().for_each(|note| found.push(note));
    Ok(Some(found))
}

/// Splits a bullet, a heading's hashes or a bracket from the start of a line.
fn split_marker(line: &str) -> (&str, &str) {
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() || "-*+•#[(【\"".contains(c));
    (line[..line.len() - rest.len()].trim(), rest)
}

/// What stands before the first date. A date after any other marker is part of a note, such as an item of its list.
fn marker_of(text: &str) -> Option<&str> {
    let mut title_lines = 0;
    // A title may have a date too, so dates with no marker come first.
    let mut heading_marker = None;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let (marker, rest) = split_marker(line);
        match (leading_date(rest).is_some(), marker.starts_with('#')) {
            (true, true) if heading_marker.is_none() => heading_marker = Some(marker),
            (true, _) if marker.is_empty() => return Some(marker),
            (true, _) => return heading_marker.or(Some(marker)),
            (false, true) => {}
            (false, false) if heading_marker.is_some() || title_lines == MAX_TITLE_LINES => break,
            (false, false) => title_lines += 1,
        }
    }
    heading_marker
}

fn date_of<'a>(line: &'a str, marker_of_notes: &str) -> Option<WrittenDate<'a>> {
    let (marker, rest) = split_marker(line);
    if !marker.is_empty() && marker != marker_of_notes {
        return None;
    }
    // Digits run on in an id, and a file's name goes on with a dot, a hyphen or an underscore.
    let runs_on = |date: &WrittenDate<'_>| {
        let after_joint = date.rest.strip_prefix(['.', '-', '_']).unwrap_or(date.rest);
        !date.written.ends_with('日')
            && time_after(date).is_none()
            && after_joint.starts_with(|c: char| c.is_ascii_alphanumeric())
    };
    leading_date(rest).filter(|date| !runs_on(date))
}

/// What follows the `T` of a timestamp.
fn time_after<'a>(date: &WrittenDate<'a>) -> Option<&'a str> {
    date.rest
        .strip_prefix('T')
        .filter(|time| time.starts_with(|c: char| c.is_ascii_digit()))
}

/// A time of day stays in the text, since a note has only a date.
fn words_after<'a>(date: &WrittenDate<'a>) -> &'a str {
    let rest = time_after(date).unwrap_or(date.rest);
    rest.trim_start_matches([']', ')', '】', '*', '"', ':', '：', ',', '，', ';', '|'])
        .trim_start()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Order {
    DayFirst,
    MonthFirst,
}

/// The order that a file's dates show, as 13/01/2026 does, unless they show none or both.
fn order_of<'a>(dates: impl Iterator<Item = &'a WrittenDate<'a>>) -> Option<Order> {
    let shown_by = |date: &WrittenDate<'_>| {
        let first_number: i8 = date.written.split(['/', '-']).next()?.parse().ok()?;
        let day = date.day().filter(|day| day.day() != day.month())?;
        let is_numeric = !date.written.contains(char::is_alphabetic);
        is_numeric.then_some(if first_number == day.day() {
            Order::DayFirst
        } else {
            Order::MonthFirst
        })
    };
    let mut shown = dates.filter_map(shown_by);
    let first = shown.next()?;
    shown.all(|order| order == first).then_some(first)
}

fn day_of(date: &WrittenDate<'_>, order: Option<Order>, line: usize) -> Result<Option<Date>> {
    match (&date.days[..], order) {
        (&[day, _], Some(Order::DayFirst)) | (&[_, day], Some(Order::MonthFirst)) => Ok(Some(day)),
        ([_, _], None) => Err(Error::AmbiguousDate { line }),
        _ => Ok(date.day()),
    }
}
