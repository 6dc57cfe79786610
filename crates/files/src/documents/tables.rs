//! Turns a table into sections: one that gives its columns and size, and then runs of rows, each
//! under the header.

use super::grid::{Grid, Row};
use crate::sections::PageSection;

/// A section holds this many rows, so that a result can cite a small range.
const ROWS_PER_SECTION: usize = 20;

fn markdown_of(row: &Row) -> String {
    row_of(row.cells.iter().cloned())
}

/// Writes cells as a row of a Markdown table.
pub fn row_of(cells: impl Iterator<Item = String>) -> String {
    let cells: Vec<String> = cells
        .map(|cell| on_one_line(&cell).replace('|', "\\|"))
        .collect();
    format!("| {} |", cells.join(" | "))
}

/// Puts one space in place of every run of white space.
pub(super) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn table_sections(grid: &Grid) -> Vec<PageSection> {
    let (titles, rows) = grid.rows.split_at(grid.rows_above_header());
    let Some((header, rows)) = rows.split_first() else {
        return Vec::new();
    };
    let section = |part: String, text: String| {
        let heading = match &grid.sheet {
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
        let mut lines = vec![markdown_of(header)];
        lines.extend(run.iter().map(markdown_of));
        let range = format!("rows {}-{}", run[0].number, run[run.len() - 1].number);
        sections.push(section(range, lines.join("\n")));
    }
    sections
}

/// The titles above a table, and a sentence about its size and columns.
fn description(titles: &[Row], header: &Row, row_count: usize) -> String {
    let mut title_lines = String::new();
    for row in titles {
        let title = row.filled().join(" ");
        // Such a line only tells Excel the delimiter.
        if !title.starts_with("sep=") {
            title_lines.extend([&title, "\n"]);
        }
    }
    let columns = header.filled();
    format!(
        "{title_lines}A table of {row_count} rows and {} columns ({}).",
        columns.len(),
        columns.join(", ")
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
            table_sections(&Grid::of_delimited("t.csv".as_ref(), text))[0].text,
            format!("{title}{table}")
        );
    }
}
