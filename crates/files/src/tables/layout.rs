//! Tells a grid's records from its titles, its header, its totals and its footnotes.

use tomc_engine::DayOrder;
use tomc_messages::message;

use super::numbers::Spelling;
use super::table::{Records, first_few};
use crate::documents::grid::{Grid, Row};

/// What a spreadsheet, or its user, writes at the head of a row of sums.
const TOTAL_LABELS: [&str; 14] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "合计",
    "总计",
    "小计",
    "合計",
    "總計",
    "小計",
    "汇总",
];
/// A header such as `region, 2025, 2026` has numbers in it, and is still no record.
const YEARS: std::ops::Range<u32> = 1900..2100;

pub(super) fn records_of(mut grid: Grid) -> Records {
    let mut remarks = Vec::new();
    // Such lines only tell Excel the delimiter, or fence a table that was copied from a chat.
    let is_no_row = |row: &Row| {
        ["sep=", "```"]
            .iter()
            .any(|start| row.filled()[0].starts_with(start))
    };
    grid.rows.retain(|row| !is_no_row(row));
    let titles: Vec<Row> = grid.rows.drain(..grid.rows_above_header()).collect();
    if !titles.is_empty() {
        remarks.push(message!(records.titles, rows = numbers_of(&titles)));
    }
    let mut rows = grid.rows;
    let mut header = Vec::new();
    if rows.first().is_some_and(is_record) {
        remarks.push(message!(records.no_header));
    } else if !rows.is_empty() {
        header = rows.remove(0).cells;
    }

    let mut left_out: Vec<Row> = rows
        .extract_if(.., |row| is_total(row) || is_same(&row.cells, &header))
        .collect();
    if let [first, below @ ..] = &rows[..]
        && is_units(first, below)
    {
        left_out.push(rows.remove(0));
    }
    while let Some(footnote) = rows.pop_if(|row| is_footnote(row, header.len())) {
        left_out.push(footnote);
    }
    if !left_out.is_empty() {
        left_out.sort_by_key(|row| row.number);
        remarks.push(message!(records.left_out, rows = numbers_of(&left_out)));
    }
    let is_too_long = |row: &&Row| {
        let mut beyond = row.cells.iter().skip(header.len());
        !header.is_empty() && beyond.any(|cell| !cell.trim().is_empty())
    };
    if rows.iter().any(|row| is_too_long(&row)) {
        let rows = first_few(
            rows.iter()
                .filter(is_too_long)
                .map(|row| message!(records.row, number = row.number)),
        );
        remarks.push(message!(records.too_long, rows));
    }

    let width = rows
        .iter()
        .map(|row| row.cells.len())
        .max()
        .unwrap_or(0)
        .max(header.len());
    header.resize(width, String::new());
    drop_empty_columns(&mut header, &mut rows);
    Records {
        names: distinct_names(&header),
        rows,
        delimiter: grid.delimiter,
        remarks,
    }
}

fn numbers_of(rows: &[Row]) -> tomc_messages::Message {
    first_few(
        rows.iter()
            .map(|row| message!(records.row, number = row.number)),
    )
}

/// Whether the first row holds values rather than names. A header may be a run of years or of dates.
fn is_record(row: &Row) -> bool {
    let cells = row.filled();
    let is_year = |cell: &str| cell.parse().is_ok_and(|year| YEARS.contains(&year));
    let has_number = cells
        .iter()
        .any(|cell| Spelling::of(cell).is_some() && !is_year(cell));
    let dates = cells.iter().filter(|cell| DayOrder::is_whole_date(cell));
    has_number || dates.count() == 1
}

/// A row of sums has its label and numbers, and no other words.
fn is_total(row: &Row) -> bool {
    let cells = row.filled();
    let label = cells[0].trim_end_matches([':', '：']).to_lowercase();
    TOTAL_LABELS.contains(&label.as_str())
        && cells[1..].iter().all(|cell| Spelling::of(cell).is_some())
}

/// A row of units has nothing but words, and has them only above numbers.
fn is_units(row: &Row, below: &[Row]) -> bool {
    let is_number = |cell: &String| Spelling::of(cell.trim()).is_some();
    let mut filled = row
        .cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.trim().is_empty());
    filled.all(|(column, cell)| {
        let has_number = |row: &Row| row.cells.get(column).is_some_and(is_number);
        !is_number(cell) && below.iter().filter(|row| has_number(row)).count() * 2 > below.len()
    })
}

/// A printed table repeats its header on each page.
fn is_same(cells: &[String], header: &[String]) -> bool {
    cells
        .iter()
        .map(|cell| cell.trim())
        .eq(header.iter().map(|name| name.trim()))
}

/// A footnote is a lone sentence below a table of several columns.
fn is_footnote(row: &Row, width: usize) -> bool {
    let [text] = row.filled()[..] else {
        return false;
    };
    let is_sentence = text.starts_with(['#', '*'])
        || text.contains([':', '：'])
        || text.split_whitespace().count() > 2;
    width > 1 && is_sentence && row.cells[0].trim() == text && !DayOrder::is_whole_date(text)
}

/// A table may stand some columns away from the left edge, or have spacers in it.
fn drop_empty_columns(header: &mut Vec<String>, rows: &mut [Row]) {
    for column in (0..header.len()).rev() {
        let is_empty =
            |cells: &[String]| cells.get(column).is_none_or(|cell| cell.trim().is_empty());
        if is_empty(header) && rows.iter().all(|row| is_empty(&row.cells)) {
            header.remove(column);
            for row in rows.iter_mut().filter(|row| column < row.cells.len()) {
                row.cells.remove(column);
            }
        }
    }
}

/// A column with no name is called by its number, and a second with one name gets a number too.
fn distinct_names(header: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (number, cell) in (1..).zip(header) {
        let mut name = cell.split_whitespace().collect::<Vec<_>>().join(" ");
        if name.is_empty() {
            name = format!("column {number}");
        }
        while names
            .iter()
            .any(|other| other.to_lowercase() == name.to_lowercase())
        {
            name = format!("{name} {number}");
        }
        names.push(name);
    }
    names
}
