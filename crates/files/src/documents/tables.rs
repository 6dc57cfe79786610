//! A table as a card of its columns and size, and then runs of rows, each under the header.

use std::path::Path;

use calamine::{Data, DataType, Reader};

use super::damaged;
use crate::Result;
use crate::vault::Section;

const RUN_ROWS: usize = 20;
/// The header and the delimiter are looked for in so many rows.
const TOP_ROWS: usize = 12;

pub(super) fn row_of(cells: impl Iterator<Item = String>) -> String {
    format!(
        "| {} |",
        cells
            .map(|cell| cell.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|"))
            .collect::<Vec<_>>()
            .join(" | ")
    )
}

/// Each row comes with its number.
fn sections(sheet: Option<&str>, rows: impl Iterator<Item = (usize, Vec<String>)>) -> Vec<Section> {
    let filled = |cells: &[String]| {
        cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).map(str::to_owned).collect::<Vec<_>>()
    };
    let rows: Vec<_> = rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.trim().is_empty())).collect();
    // Above a table of several columns, a row of one cell is a title or a remark.
    let is_wide: Vec<bool> = rows.iter().take(TOP_ROWS).map(|(_, cells)| filled(cells).len() > 1).collect();
    let titles = is_wide.iter().position(|&is_wide| is_wide).filter(|&first| is_wide.get(first + 1) == Some(&true));
    let (titles, rows) = rows.split_at(titles.unwrap_or(0));
    let Some(((_, header), rows)) = rows.split_first() else { return Vec::new() };
    let heading = |part: String| Some(sheet.map_or(part.clone(), |sheet| format!("sheet {sheet}, {part}")));
    let titles = titles.iter().flat_map(|(_, cells)| filled(cells)).filter(|title| !title.starts_with("sep="));
    let (titles, columns) = (titles.map(|title| title + "\n").collect::<String>(), filled(header));
    let card =
        format!("{titles}A table of {} rows and {} columns ({}).", rows.len(), columns.len(), columns.join(", "));
    let run = |run: &[(usize, Vec<String>)]| {
        let lines: Vec<String> = [header]
            .into_iter()
            .chain(run.iter().map(|(_, cells)| cells))
            .map(|cells| row_of(cells.iter().cloned()))
            .collect();
        Section { heading: heading(format!("rows {}-{}", run[0].0, run[run.len() - 1].0)), text: lines.join("\n") }
    };
    [Section { heading: heading("columns".to_owned()), text: card }]
        .into_iter()
        .chain(rows.chunks(RUN_ROWS).map(run))
        .collect()
}

/// Where the decimal mark is a comma, a spreadsheet parts its cells with semicolons.
pub(super) fn read_delimited(path: &Path, text: &str) -> Vec<Section> {
    let top = || text.trim_start().lines().take(TOP_ROWS);
    let lines_and_first = |&mark: &u8| {
        let mut counts = top().map(|line| line.matches(char::from(mark)).count()).filter(|&count| count > 0);
        (counts.clone().count(), counts.next())
    };
    let is_tabbed = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("tsv"));
    let delimiter = if is_tabbed { Some(b'\t') } else { b"\t;,".iter().copied().max_by_key(lines_and_first) };
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .quoting(!is_tabbed)
        .delimiter(delimiter.unwrap_or(b','))
        .from_reader(text.as_bytes());
    sections(None, (1..).zip(reader.into_records().flatten().map(|record| record.iter().map(str::to_owned).collect())))
}

pub(super) fn read_sheets(path: &Path) -> Result<Vec<Section>> {
    let text = |cell: &Data| match cell.get_datetime().map(|time| (time, time.to_ymd_hms_milli())) {
        Some((time, _)) if time.is_duration() || (0.0..1.0).contains(&time.as_f64()) => {
            let minutes = (time.as_f64() * 24.0 * 60.0).round() as i64;
            format!("{:02}:{:02}", minutes / 60, minutes.abs() % 60)
        }
        Some((_, (year, month, day, 0, 0, ..))) => format!("{year}-{month:02}-{day:02}"),
        Some((_, (year, month, day, hour, minute, ..))) => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}"),
        None => cell.to_string(),
    };
    let sheets = calamine::open_workbook_auto(path).map_err(damaged)?.worksheets();
    let read = |(name, cells): &(String, calamine::Range<Data>)| {
        let first = cells.start().map_or(0, |(row, _)| row as usize) + 1;
        sections(Some(name), (first..).zip(cells.rows().map(|row| row.iter().map(text).collect())))
    };
    Ok(sheets.iter().flat_map(read).collect())
}

#[test]
fn the_header_is_found_below_titles_and_through_padding() {
    let table = "A table of 2 rows and 2 columns (item, price).";
    for (text, title) in [
        ("item, price,\nTea, 3,\nCake, 4,", ""),
        ("sep=;\nitem;price\nTea;3,5\nCake;4", ""),
        ("Prices, in euros;\n\nitem;price\nTea;3\nCake;4", "Prices, in euros\n"),
    ] {
        assert_eq!(read_delimited(Path::new("t.csv"), text)[0].text, format!("{title}{table}"));
    }
}
