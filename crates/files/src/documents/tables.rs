//! Turns a table into sections: one that gives its columns and size, and then runs of rows, each
//! under the header.

use std::path::Path;

use super::extracted::Extracted;
use crate::error::Result;
use crate::sections::PageSection;
use crate::text::{read_text_file, with_unix_line_ends};

/// A section holds this many rows, so that a result can cite a small range.
const ROWS_PER_SECTION: usize = 20;
/// Only this many rows are looked at to find the header and the delimiter.
const TOP_ROWS: usize = 12;

pub(super) struct Row {
    /// The row's number as a spreadsheet shows it, from 1.
    pub(super) number: usize,
    pub(super) cells: Vec<String>,
}

impl Row {
    fn markdown(&self) -> String {
        row_of(self.cells.iter().cloned())
    }
}

/// Reads a CSV or TSV file.
pub(super) fn read(path: &Path) -> Result<Extracted> {
    let text = with_unix_line_ends(&read_text_file(path)?);
    Ok(read_delimited(path, &text).into())
}

/// Writes cells as a row of a Markdown table.
pub(super) fn row_of(cells: impl Iterator<Item = String>) -> String {
    let cells: Vec<String> = cells
        .map(|cell| on_one_line(&cell).replace('|', "\\|"))
        .collect();
    format!("| {} |", cells.join(" | "))
}

/// Puts one space in place of every run of white space.
pub(super) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn filled(cells: &[String]) -> Vec<&str> {
    cells
        .iter()
        .map(|cell| cell.trim())
        .filter(|cell| !cell.is_empty())
        .collect()
}

/// How many rows stand above the header. Titles, remarks and the names of groups of columns fill
/// less of the width.
fn rows_above_header(rows: &[Row]) -> usize {
    let top = &rows[..rows.len().min(TOP_ROWS)];
    let filled_count = |row: &Row| filled(&row.cells).len();
    // The table is as wide as the most that two rows in succession both fill.
    let width = top
        .windows(2)
        .map(|pair| filled_count(&pair[0]).min(filled_count(&pair[1])))
        .max()
        .unwrap_or(0);
    let header = top
        .iter()
        .position(|row| fills_width(row, width))
        .unwrap_or(0);
    // A row with numbers in it is data, so the header is a wide row above it that names only some
    // columns.
    if top.get(header).is_some_and(has_numbers) {
        return top[..header]
            .iter()
            .rposition(|row| filled_count(row) > 1)
            .unwrap_or(header);
    }
    header
}

fn fills_width(row: &Row, width: usize) -> bool {
    let fills_over_two_thirds = filled(&row.cells).len() * 3 > width * 2;
    // The column of the rows' labels often has no name.
    let lacks_only_corner = row
        .cells
        .get(1..width)
        .is_some_and(|named| filled(named).len() + 1 == width);
    fills_over_two_thirds || lacks_only_corner
}

fn has_numbers(row: &Row) -> bool {
    filled(&row.cells)
        .iter()
        .any(|cell| cell.parse::<f64>().is_ok())
}

/// The sections of one table. `sheet` is its name within a workbook.
pub(super) fn table_sections(
    sheet: Option<&str>,
    rows: impl Iterator<Item = Row>,
) -> Vec<PageSection> {
    let rows = without_padding(rows);
    let (titles, rows) = rows.split_at(rows_above_header(&rows));
    let Some((header, rows)) = rows.split_first() else {
        return Vec::new();
    };
    let section = |part: String, text: String| {
        let heading = match sheet {
            Some(sheet) => format!("sheet {sheet}, {part}"),
            None => part,
        };
        PageSection {
            heading: Some(heading),
            text,
        }
    };
    let mut sections = vec![section(
        "columns".to_owned(),
        description(titles, header, rows.len()),
    )];
    for run in rows.chunks(ROWS_PER_SECTION) {
        let mut lines = vec![header.markdown()];
        lines.extend(run.iter().map(Row::markdown));
        let range = format!("rows {}-{}", run[0].number, run[run.len() - 1].number);
        sections.push(section(range, lines.join("\n")));
    }
    sections
}

/// Leaves out the empty rows, and the empty columns on the right.
fn without_padding(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let is_filled = |cell: &String| !cell.trim().is_empty();
    let mut rows: Vec<Row> = rows.filter(|row| row.cells.iter().any(is_filled)).collect();
    let last_column = rows
        .iter()
        .filter_map(|row| row.cells.iter().rposition(is_filled))
        .max()
        .unwrap_or(0);
    for row in &mut rows {
        row.cells.truncate(last_column + 1);
    }
    rows
}

/// The titles above a table, and a sentence about its size and columns.
fn description(titles: &[Row], header: &Row, row_count: usize) -> String {
    let mut title_lines = String::new();
    for row in titles {
        let title = filled(&row.cells).join(" ");
        // Such a line only tells Excel the delimiter.
        if !title.starts_with("sep=") {
            title_lines.extend([&title, "\n"]);
        }
    }
    let columns = filled(&header.cells);
    format!(
        "{title_lines}A table of {row_count} rows and {} columns ({}).",
        columns.len(),
        columns.join(", ")
    )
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
    b"\t;,"
        .iter()
        .copied()
        .max_by_key(evidence_for)
        .unwrap_or(b',')
}

fn read_delimited(path: &Path, text: &str) -> Vec<PageSection> {
    let is_tabbed = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("tsv"));
    let delimiter = if is_tabbed {
        b'\t'
    } else {
        likely_delimiter(text)
    };
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .quoting(!is_tabbed)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let records = reader.into_records().flatten();
    let rows = (1..).zip(records).map(|(number, record)| Row {
        number,
        cells: record.iter().map(str::to_owned).collect(),
    });
    table_sections(None, rows)
}

#[test]
fn the_header_is_found_below_titles_and_through_padding() {
    let table = "A table of 2 rows and 2 columns (item, price).";
    for (text, title) in [
        ("item, price,\nTea, 3,\nCake, 4,", ""),
        ("sep=;\nitem;price\nTea;3,5\nCake;4", ""),
        (
            "Prices, in euros;\n\nitem;price\nTea;3\nCake;4",
            "Prices, in euros\n",
        ),
    ] {
        assert_eq!(
            read_delimited(Path::new("t.csv"), text)[0].text,
            format!("{title}{table}")
        );
    }
}
