//! Finds the cells of a table whose column is headed by a label, however far below the heading they
//! stand.

use std::ops::Range;

use super::labels::{Labels, Meaning};
use super::shape::Shape;
use crate::text::span_in;

/// Two spaces separate the columns that a command prints.
const SEPARATORS: [&str; 5] = ["|", "\t", ",", ";", "  "];
/// A longer cell is no heading.
const MAX_HEADING_BYTES: usize = 32;

struct Table {
    separator: &'static str,
    /// The meaning of each column's heading, if that names a secret.
    columns: Vec<Option<Meaning>>,
}

pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut table: Option<Table> = None;
    for line in text.lines() {
        if let Some(Table { separator, columns }) = &table {
            let row = cells(line, separator);
            if row.len() == columns.len() {
                for (cell, meaning) in row.into_iter().zip(columns) {
                    if meaning.is_some_and(|meaning| is_secret(cell, meaning)) {
                        secrets.push(span_in(text, cell));
                    }
                }
                continue;
            }
        }
        table = headed_by(text, line, labels);
    }
    secrets
}

fn cells<'a>(line: &'a str, separator: &str) -> Vec<&'a str> {
    let pieces = line
        .split(separator)
        .filter(|piece| separator != "  " || !piece.is_empty());
    pieces
        .map(|cell| {
            cell.trim()
                .trim_matches(['`', '"'])
                .trim_start_matches("**")
                .trim_end_matches("**")
        })
        .collect()
}

/// The table that `line` heads, if it is made of short headings of which one ends with a label.
fn headed_by(text: &str, line: &str, labels: &Labels) -> Option<Table> {
    if labels.within(span_in(text, line)).is_empty() || line.contains(['=', '(', '{']) {
        return None;
    }
    let separator = SEPARATORS
        .into_iter()
        .find(|separator| line.trim().contains(separator))?;
    // In prose a space follows each comma, and in a file of values none does.
    if [",", ";"].contains(&separator) && line.contains(&format!("{separator} ")) {
        return None;
    }
    let headings = cells(line, separator);
    let meaning_of = |heading: &&str| {
        let span = span_in(text, heading);
        let label = labels.within(span.clone()).last()?;
        (label.span.end == span.end && !label.is_harmless()).then_some(label.meaning)
    };
    let columns: Vec<Option<Meaning>> = headings.iter().map(meaning_of).collect();
    let filled = headings.iter().filter(|heading| !heading.is_empty());
    let are_short = headings
        .iter()
        .all(|heading| heading.len() <= MAX_HEADING_BYTES);
    let is_heading = filled.count() > 1 && are_short;
    (is_heading && columns.iter().any(Option::is_some)).then_some(Table { separator, columns })
}

fn is_secret(cell: &str, meaning: Meaning) -> bool {
    match Shape::of(cell) {
        Shape::Random | Shape::Hex => true,
        Shape::Reference | Shape::Strong => meaning != Meaning::Hint,
        Shape::Weak | Shape::Digits => meaning == Meaning::Password,
        Shape::Name | Shape::Word | Shape::Phrase | Shape::StandIn | Shape::Other => false,
    }
}
