//! Reads a workbook: each sheet as a table, with its comments, text boxes, header and footer.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, Sheets};
use regex::Regex;
use roxmltree::{Document, Node};
use tomc_messages::message;

use super::extracted::{Extracted, damaged};
use super::grid::{Grid, Row};
use super::markup::{attribute, named};
use super::office::read_side_texts;
use super::package::{Package, relationship_id};
use super::tables::{on_one_line, table_sections};
use crate::error::Result;
use crate::rounding::rounded;
use crate::text::read_file;

const SECONDS_PER_DAY: f64 = 86_400.0;

pub(super) fn read(path: &Path) -> Result<Extracted> {
    let bytes = read_file(path)?;
    let mut workbook = open(&bytes)?;
    let mut extracted = Extracted::default();
    for name in workbook.sheet_names() {
        match grid_of(&mut workbook, &name) {
            Ok(grid) => extracted.sections.extend(table_sections(&grid)),
            Err(_) => {
                extracted.note_unread(message!(documents.sheet, name), message!(documents.damaged))
            }
        }
    }
    let beside_cells = match workbook {
        Sheets::Xlsx(_) => read_beside_excel_cells(path, &mut extracted),
        Sheets::Ods(_) => read_open_document_comments(path, &mut extracted),
        Sheets::Xls(_) | Sheets::Xlsb(_) => Ok(()),
    };
    if beside_cells.is_err() {
        extracted.note_unread(
            message!(documents.comments),
            message!(documents.damaged_or_too_large),
        );
    }
    Ok(extracted)
}

/// The cells of each sheet that has any.
pub(super) fn grids(path: &Path) -> Result<Vec<Grid>> {
    let bytes = read_file(path)?;
    let mut workbook = open(&bytes)?;
    let mut grids = Vec::new();
    for name in workbook.sheet_names() {
        grids.push(grid_of(&mut workbook, &name)?);
    }
    grids.retain(|grid| !grid.rows.is_empty());
    Ok(grids)
}

/// The content says which format it is, since many programs name any workbook `.xls`.
fn open(bytes: &[u8]) -> Result<Sheets<Cursor<&[u8]>>> {
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| damaged())
}

fn grid_of(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Grid> {
    let cells = filled_cells(workbook, name).map_err(|_| damaged())?;
    // Empty columns are left out, since one stray cell may lie thousands of them away.
    let columns: BTreeSet<usize> = cells.iter().map(|&(_, column, _)| column).collect();
    let columns = Vec::from_iter(columns);
    let mut rows = BTreeMap::new();
    for (row, column, text) in cells {
        let own = rows
            .entry(row)
            .or_insert_with(|| vec![String::new(); columns.len()]);
        own[columns.partition_point(|&other| other < column)] = text;
    }
    let rows = rows.into_iter().map(|(row, cells)| Row {
        number: row + 1,
        cells,
    });
    Ok(Grid::new(Some(name.to_owned()), rows))
}

/// The row, the column and the text of each cell that has any.
fn filled_cells(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
) -> std::result::Result<Vec<(usize, usize, String)>, calamine::Error> {
    let mut cells = Vec::new();
    // The library's range would hold every empty cell between the first and the last.
    if let Sheets::Xlsx(excel) = workbook
        && let Ok(mut reader) = excel.worksheet_cells_reader(name)
    {
        while let Some(cell) = reader.next_cell()? {
            let (row, column) = cell.get_position();
            let text = text_of(&cell.get_value().clone().into());
            cells.extend((!text.is_empty()).then_some((row as usize, column as usize, text)));
        }
        return Ok(cells);
    }
    let range = workbook.worksheet_range(name)?;
    let first_row = range.start().map_or(0, |(row, _)| row as usize);
    cells.extend(
        range
            .used_cells()
            .map(|(row, column, cell)| (first_row + row, column, text_of(cell))),
    );
    Ok(cells)
}

/// A cell as a spreadsheet would show it.
fn text_of(cell: &Data) -> String {
    match cell {
        // A time is a number of days, so one below 1 is a time of day with no date.
        Data::DateTime(time) if time.is_duration() || (0.0..1.0).contains(&time.as_f64()) => {
            let sign = if time.as_f64() < 0.0 { "-" } else { "" };
            let seconds = (time.as_f64().abs() * SECONDS_PER_DAY).round() as u64;
            format!("{sign}{}", clock(seconds))
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            match u64::from(hour) * 3600 + u64::from(minute) * 60 + u64::from(second) {
                0 => format!("{year}-{month:02}-{day:02}"),
                seconds => format!("{year}-{month:02}-{day:02} {}", clock(seconds)),
            }
        }
        Data::Float(number) if number.fract() != 0.0 => rounded(*number).to_string(),
        _ => cell.to_string(),
    }
}

/// Writes hours and minutes, and the seconds only if there are any.
fn clock(seconds: u64) -> String {
    let minutes = format!("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    match seconds % 60 {
        0 => minutes,
        seconds => format!("{minutes}:{seconds:02}"),
    }
}

fn read_beside_excel_cells(path: &Path, extracted: &mut Extracted) -> Result<()> {
    let mut package = Package::open(path)?;
    let main = package.main_part("xl/workbook.xml");
    let name_and_id =
        |sheet: Node<'_, '_>| Some((sheet.attribute("name")?.to_owned(), relationship_id(sheet)?));
    let sheets: Vec<_> = package.read(&main, |root| {
        named(root, "sheet").filter_map(name_and_id).collect()
    })?;
    let related = package.related_to(&main)?;
    for (name, id) in sheets {
        let Some(sheet) = related.iter().find(|related| related.id == id) else {
            continue;
        };
        let name = message!(documents.sheet, name);
        read_side_texts(&mut package, &sheet.part, Some(&name), extracted);
        if let Ok(xml) = package.text_of(&sheet.part)
            && let Some(words) = header_and_footer(&xml)
        {
            extracted.add(&format!("{name}, header and footer"), &words);
        }
    }
    Ok(())
}

/// The words of a sheet's header and footer. Only their own element is parsed, because the cells
/// before it may be many.
fn header_and_footer(sheet: &str) -> Option<String> {
    const END_TAG: &str = "</headerFooter>";
    let end = sheet.find(END_TAG)? + END_TAG.len();
    let start = sheet[..end].rfind("<headerFooter")?;
    let element = Document::parse(&sheet[start..end]).ok()?;
    // An ampersand starts a code for a font, a colour, a size, a position or a field, unless it is
    // doubled.
    let code = Regex::new(r#"&(?:(&)|"[^"]*"|K[0-9A-F+-]{6}|[0-9]+|[A-Z])"#).ok()?;
    let replacement = |found: &regex::Captures<'_>| if found.get(1).is_some() { "&" } else { " " };
    let mut lines = Vec::new();
    for text in texts_within(element.root()) {
        lines.push(on_one_line(&code.replace_all(text, replacement)));
    }
    Some(lines.join("\n"))
}

fn texts_within<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    node.descendants()
        .filter(Node::is_text)
        .filter_map(|text| text.text())
}

fn read_open_document_comments(path: &Path, extracted: &mut Extracted) -> Result<()> {
    let content = Package::open(path)?.text_of("content.xml")?;
    if !content.contains(":annotation") {
        return Ok(());
    }
    let document = Document::parse(&content).map_err(|_| damaged())?;
    for sheet in named(document.root(), "table") {
        let paragraphs = named(sheet, "annotation").flat_map(|comment| named(comment, "p"));
        let lines: Vec<String> = paragraphs
            .map(|paragraph| texts_within(paragraph).collect())
            .collect();
        let name = attribute(sheet, "name").unwrap_or_default();
        extracted.add(&format!("sheet {name}, comments"), &lines.join("\n"));
    }
    Ok(())
}
