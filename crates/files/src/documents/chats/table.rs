//! Reads a chat in CSV or TSV. The engine says which columns make a table a chat.

use tomc_engine::{ChatColumns, Message};

use crate::documents::grid::likely_delimiter;

/// A longer first line is no header, so a long text of another kind is not parsed.
const MAX_HEADER_BYTES: usize = 1024;

pub(super) fn read(text: &str) -> Option<Vec<Message<'static>>> {
    // Such a line only tells Excel the delimiter.
    let text = match text.strip_prefix("sep=") {
        Some(rest) => rest.split_once('\n')?.1,
        None => text,
    };
    let start = &text[..text.floor_char_boundary(MAX_HEADER_BYTES)];
    let (first_line, _) = start.split_once(['\r', '\n'])?;
    let delimiter = likely_delimiter(first_line);
    let mut reader = csv::ReaderBuilder::new()
        .flexible(true)
        .quoting(delimiter != b'\t')
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let header: Vec<&str> = reader.headers().ok()?.iter().map(str::trim).collect();
    let width = header.len();
    let columns = ChatColumns::of(&header)?;
    let mut rows = Vec::new();
    for record in reader.into_records() {
        let row: Vec<String> = record.ok()?.iter().map(str::to_owned).collect();
        // A cell that has no column would be lost.
        if row.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            return None;
        }
        if row.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push(row);
        }
    }
    columns.messages(&rows)
}
