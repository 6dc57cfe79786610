//! A table as a card of its columns and size, and then runs of rows, each under the header.

use std::path::Path;

use crate::vault::Section;

const RUN_ROWS: usize = 20;
/// The header and the delimiter are looked for in so many rows.
const TOP_ROWS: usize = 12;

pub(super) fn row_of(cells: impl Iterator<Item = String>) -> String {
    format!(
        "| {} |",
        cells
            .map(|cell| cell
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .replace('|', "\\|"))
            .collect::<Vec<_>>()
            .join(" | ")
    )
}

fn filled(cells: &[String]) -> Vec<&str> {
    cells
        .iter()
        .map(|cell| cell.trim())
        .filter(|cell| !cell.is_empty())
        .collect()
}

/// How many rows stand above the header. Titles, remarks and the names of groups of columns fill less of the width.
fn rows_above_header(rows: &[(usize, Vec<String>)]) -> usize {
    let top: Vec<&[String]> = rows
        .iter()
        .take(TOP_ROWS)
        .map(|(_, cells)| cells.as_slice())
        .collect();
    let width = top
        .windows(2)
        .map(|pair| filled(pair[0]).len().min(filled(pair[1]).len()))
        .max()
        .unwrap_or(0);
    let fills_the_width = |cells: &&[String]| {
        // The column of the rows' labels often has no name.
        let lacks_only_corner = cells
            .get(1..width)
            .is_some_and(|named| filled(named).len() + 1 == width);
        filled(cells).len() * 3 > width * 2 || lacks_only_corner
    };
    let header = top.iter().position(fills_the_width).unwrap_or(0);
    // A row with numbers in it is data, so the header is a wide row above it that names only some columns.
    if top
        .get(header)
        .is_some_and(|cells| filled(cells).iter().any(|cell| cell.parse::<f64>().is_ok()))
    {
        return top[..header]
            .iter()
            .rposition(|cells| filled(cells).len() > 1)
            .unwrap_or(header);
    }
    header
}

/// Each row comes with its number.
pub(super) fn table_sections(
    sheet: Option<&str>,
    rows: impl Iterator<Item = (usize, Vec<String>)>,
) -> Vec<Section> {
    let is_filled = |cell: &String| !cell.trim().is_empty();
    let mut rows: Vec<_> = rows
        .filter(|(_, cells)| cells.iter().any(is_filled))
        .collect();
    let last_column = rows
        .iter()
        .filter_map(|(_, cells)| cells.iter().rposition(is_filled))
        .max()
        .unwrap_or(0);
    for (_, cells) in &mut rows {
        cells.truncate(last_column + 1);
    }
    let (titles, rows) = rows.split_at(rows_above_header(&rows));
    let Some(((_, header), rows)) = rows.split_first() else {
        return Vec::new();
    };
    let heading =
        |part: String| Some(sheet.map_or(part.clone(), |sheet| format!("sheet {sheet}, {part}")));
    let titles = titles
        .iter()
        .map(|(_, cells)| filled(cells).join(" "))
        .filter(|title| !title.starts_with("sep="));
    let (titles, columns) = (
        titles.map(|title| title + "\n").collect::<String>(),
        filled(header),
    );
    let card = format!(
        "{titles}A table of {} rows and {} columns ({}).",
        rows.len(),
        columns.len(),
        columns.join(", ")
    );
    let run = |run: &[(usize, Vec<String>)]| {
        let lines: Vec<String> = [header]
            .into_iter()
            .chain(run.iter().map(|(_, cells)| cells))
            .map(|cells| row_of(cells.iter().cloned()))
            .collect();
        Section {
            heading: heading(format!("rows {}-{}", run[0].0, run[run.len() - 1].0)),
            text: lines.join("\n"),
        }
    };
    [Section {
        heading: heading("columns".to_owned()),
        text: card,
    }]
    .into_iter()
    .chain(rows.chunks(RUN_ROWS).map(run))
    .collect()
}

/// Where the decimal mark is a comma, a spreadsheet parts its cells with semicolons.
pub(super) fn read_delimited(path: &Path, text: &str) -> Vec<Section> {
    let top = || text.trim_start().lines().take(TOP_ROWS);
    let lines_and_first = |&mark: &u8| {
        let mut counts = top()
            .map(|line| line.matches(char::from(mark)).count())
            .filter(|&count| count > 0);
        (counts.clone().count(), counts.next())
    };
    let is_tabbed = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("tsv"));
    let delimiter = if is_tabbed {
        Some(b'\t')
    } else {
        b"\t;,".iter().copied().max_by_key(lines_and_first)
    };
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .quoting(!is_tabbed)
        .delimiter(delimiter.unwrap_or(b','))
        .from_reader(text.as_bytes());
    table_sections(
        None,
        (1..).zip(
            reader
                .into_records()
                .flatten()
                .map(|record| record.iter().map(str::to_owned).collect()),
        ),
    )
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
