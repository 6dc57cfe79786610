//! Imports lines that start with a date. A line with no date goes on with the note above it.

use jiff::civil::Date;
use tomc_engine::{DayOrder, MessageDate, normalised};
use tomc_messages::{Message, message};

use super::content::{ImportedNotes, Note};
use crate::dates::{WrittenDate, leading_date, order_of};
use crate::error::{Error, Result};

/// A text with more lines of prose than this above its first date is no list of dated notes.
const MAX_TITLE_LINES: usize = 3;

/// Gives nothing for a text of another kind.
pub(super) fn read(text: &str) -> Result<Option<ImportedNotes>> {
    let text = normalised(text);
    let Some(marker) = marker_of(&text) else {
        return Ok(None);
    };
    let mut found = ImportedNotes::new("dated lines");
    let mut notes = notes_in(&text, marker, &mut found.skipped)?;
    // A file with its newest note first has the notes of one day in that order too.
    if notes.first().map(|note| note.date) > notes.last().map(|note| note.date) {
        notes.reverse();
    }
    notes.sort_by_key(|note| note.date);
    for (id, note) in notes.iter_mut().enumerate() {
        note.id = id;
    }
    found.notes.entries = notes;
    Ok(Some(found))
}

/// The notes in the order of the text. Whatever is left out is told of in `skipped`.
fn notes_in(text: &str, marker: &str, skipped: &mut Vec<Message>) -> Result<Vec<Note>> {
    let lines: Vec<_> = text
        .lines()
        .map(str::trim_end)
        .map(|line| (line, date_of(line, marker)))
        .collect();
    let order = order_of(lines.iter().filter_map(|(_, date)| date.as_ref()));
    let mut notes: Vec<Note> = Vec::new();
    let mut is_in_skipped_note = false;
    let mut gap = "\n";
    for (number, (line, date)) in (1..).zip(lines) {
        if line.is_empty() {
            gap = "\n\n";
            continue;
        }
        if let Some(date) = date {
            let day = day_of(&date, order, number)?;
            is_in_skipped_note = day.is_none();
            if is_in_skipped_note {
                skipped.push(message!(imports.note_bad_date, number));
            } else {
                notes.push(Note {
                    date: day,
                    text: words_after(&date).to_owned(),
                    ..Note::default()
                });
            }
        } else if !is_in_skipped_note {
            match notes.last_mut() {
                Some(note) if note.text.is_empty() => note.text.push_str(line),
                Some(note) => note.text.extend([gap, line]),
                None => skipped.push(message!(imports.above_first_date, number)),
            }
        }
        gap = "\n";
    }
    Ok(notes)
}

/// Splits a bullet, a heading's hashes or a bracket from the start of a line.
fn split_marker(line: &str) -> (&str, &str) {
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() || "-*+•#[(【\"".contains(c));
    (line[..line.len() - rest.len()].trim(), rest)
}

/// What stands before the first date. A date after any other marker is part of a note, such as an
/// item of its list.
fn marker_of(text: &str) -> Option<&str> {
    let mut title_lines = 0;
    // A title may have a date too, so a heading's marker counts only if no unmarked date follows.
    let mut heading_marker = None;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let (marker, rest) = split_marker(line);
        let is_heading = marker.starts_with('#');
        if leading_date(rest).is_some() {
            if marker.is_empty() {
                return Some(marker);
            }
            if heading_marker.is_some() || !is_heading {
                return heading_marker.or(Some(marker));
            }
            heading_marker = Some(marker);
        } else if !is_heading {
            if heading_marker.is_some() || title_lines == MAX_TITLE_LINES {
                break;
            }
            title_lines += 1;
        }
    }
    heading_marker
}

/// The date with which a line starts a note, if it starts one.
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

/// The day that a date means in this file. There is none for a day that does not exist.
fn day_of(date: &WrittenDate<'_>, order: DayOrder, line: usize) -> Result<Option<Date>> {
    match date.day_in(order) {
        MessageDate::Unreadable(fault) if fault.is_ambiguous() => {
            Err(Error::AmbiguousDate { line, fault })
        }
        meant => Ok(meant.day()),
    }
}
