//! The cells of a CSV file or a sheet, as they stand, and where its header is.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::text::{read_text_file, with_unix_line_ends};

/// Only this many rows are looked at to find the header and the delimiter.
const TOP_ROWS: usize = 12;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Grid {
    /// Its name within a workbook.
    pub(crate) sheet: Option<String>,
    /// What parts the cells, if they come from a text file.
    pub(crate) delimiter: Option<u8>,
    /// Empty rows are left out, and so are the empty columns on the right.
    pub(crate) rows: Vec<Row>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Row {
    /// The row's number as a spreadsheet shows it, from 1.
    pub(crate) number: usize,
    pub(crate) cells: Vec<String>,
}

impl Row {
    pub(crate) fn filled(&self) -> Vec<&str> {
        let cells = self.cells.iter().map(|cell| cell.trim());
        cells.filter(|cell| !cell.is_empty()).collect()
    }

    fn fills_width(&self, width: usize) -> bool {
        let fills_over_two_thirds = self.filled().len() * 3 > width * 2;
        // The column of the rows' labels often has no name.
        let named = self.cells.get(1..width);
        let lacks_only_corner = named.is_some_and(|named| named.iter().all(|cell| is_filled(cell)));
        fills_over_two_thirds || lacks_only_corner
    }

    fn has_numbers(&self) -> bool {
        self.filled().iter().any(|cell| cell.parse::<f64>().is_ok())
    }
}

impl Grid {
    pub(super) fn new(sheet: Option<String>, rows: impl Iterator<Item = Row>) -> Self {
        let mut rows: Vec<Row> = rows.filter(|row| !row.filled().is_empty()).collect();
        let last_filled = |row: &Row| row.cells.iter().rposition(|cell| is_filled(cell));
        let last_column = rows.iter().filter_map(last_filled).max().unwrap_or(0);
        for row in &mut rows {
            row.cells.truncate(last_column + 1);
        }
        Self {
            sheet,
            delimiter: None,
            rows,
        }
    }

    /// Reads a CSV or TSV file.
    pub(super) fn read(path: &Path) -> Result<Self> {
        Ok(Self::of_delimited(path, &read_text_file(path)?))
    }

    pub(crate) fn of_delimited(path: &Path, text: &str) -> Self {
        let text = with_unix_line_ends(text);
        let is_tabbed = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("tsv"));
        let delimiter = if is_tabbed {
            b'\t'
        } else {
            likely_delimiter(&text)
        };
        // A program that exports tabs leaves quotes as they are, but a spreadsheet quotes whole cells.
        let has_quoted_cells = text
            .split(['\t', '\n'])
            .any(|cell| cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"'));
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .quoting(!is_tabbed || has_quoted_cells)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut number = 0;
        let rows = reader.into_records().flatten().map(|record| {
            // The parser skips blank lines, which a spreadsheet counts as rows. A record's position
            // is that of the first of them.
            let start = record.position().map_or(0, |place| place.byte() as usize);
            let from_start = text.as_bytes()[start..].iter();
            number += 1 + from_start.take_while(|&&byte| byte == b'\n').count();
            Row {
                number,
                cells: record.iter().map(str::to_owned).collect(),
            }
        });
        Self {
            delimiter: Some(delimiter),
            ..Self::new(None, rows)
        }
    }

    /// How many rows stand above the header. Titles, remarks and the names of groups of columns fill
    /// less of the width.
    pub(crate) fn rows_above_header(&self) -> usize {
        let top = &self.rows[..self.rows.len().min(TOP_ROWS)];
        let filled_count = |row: &Row| row.filled().len();
        // The table is as wide as the most that two rows in succession both fill.
        let width = top
            .windows(2)
            .map(|pair| filled_count(&pair[0]).min(filled_count(&pair[1])))
            .max()
            .unwrap_or(0);
        let header = top
            .iter()
            .position(|row| row.fills_width(width))
            .unwrap_or(0);
        // A row with numbers in it is data, so the header is a wide row above it that names only some
        // columns.
        if top.get(header).is_some_and(Row::has_numbers) {
            return top[..header]
                .iter()
                .rposition(|row| filled_count(row) > 1)
                .unwrap_or(header);
        }
        header
    }
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

/// The mark that occurs in most of the top lines, or on a tie most often in its first.
/// Where the decimal mark is a comma, a spreadsheet parts its cells with semicolons.
pub(super) fn likely_delimiter(text: &str) -> u8 {
    let evidence_for = |&mark: &u8| {
        let top = text.trim_start().lines().take(TOP_ROWS);
        let counts: Vec<usize> = top
            .map(|line| line.matches(char::from(mark)).count())
            .filter(|&count| count > 0)
            .collect();
        (counts.len(), counts.first().copied())
    };
    b"|\t;,"
        .iter()
        .copied()
        .max_by_key(evidence_for)
        .unwrap_or(b',')
}
