//! Gets the records of a CSV file, a sheet, a JSON list or a folder of pages.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::Value;
use tomc_engine::DayOrder;
use tomc_messages::{Message, message};

use super::table::{Records, Table, first_few};
use super::{columns, layout};
use crate::documents::grid::{Grid, Row};
use crate::documents::{Extractor, Format};
use crate::error::{Error, Result};
use crate::text::read_text_file;
use crate::vault::{name_key, own_properties};

/// A JSON list may lie this deep within objects, and so may a record's fields.
const MAX_DEPTH: usize = 3;
/// Records that have more fields than this between them are no table.
const MAX_COLUMNS: usize = 500;

/// Where a table is within its file.
#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a Path,
    /// A workbook's sheet, or the field of a JSON object that holds the list.
    pub part: Option<&'a str>,
}

pub fn is_table_file(path: &Path) -> bool {
    matches!(Format::of(path), Some(Format::Table | Format::Sheets)) || is_json(path)
}

fn is_json(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("json") || ending.eq_ignore_ascii_case("jsonl")
}

pub fn read_file(
    place: Place<'_>,
    extractor: &Extractor,
    day_order: Option<DayOrder>,
) -> Result<Table> {
    let records = if is_json(place.file) {
        of_json(&read_text_file(place.file)?, place.part)?
    } else {
        of_grids(extractor.grids(place.file)?, place.part)?
    };
    Ok(columns::read(records, day_order))
}

/// As [`read_file`], for a text that is at hand and is read in this process.
pub fn read_text(name: &Path, text: &str) -> Result<Table> {
    let records = if is_json(name) {
        of_json(text, None)?
    } else {
        of_grids(vec![Grid::of_delimited(name, text)], None)?
    };
    Ok(columns::read(records, None))
}

fn of_json(text: &str, part: Option<&str>) -> Result<Records> {
    let values: serde_json::Result<Vec<Value>> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect();
    let root = match <[Value; 1]>::try_from(values.map_err(Error::json_syntax)?) {
        Ok([only]) if !is_lone_record(&only) => only,
        Ok(one) => Value::from(one.to_vec()),
        Err(lines) => Value::from(lines),
    };
    let mut lists = Vec::new();
    collect_lists(String::new(), &root, 0, &mut lists);
    let (list, remark) = chosen(lists, part)?;
    let mut records = of_fields(list.iter().map(fields_of))?;
    records.remarks.extend(remark);
    Ok(records)
}

fn of_grids(grids: Vec<Grid>, part: Option<&str>) -> Result<Records> {
    let named = grids
        .into_iter()
        .map(|grid| (grid.sheet.clone().unwrap_or_default(), grid));
    let (grid, remark) = chosen(named.collect(), part)?;
    // Every row is about to get a cell for each column.
    if grid.rows.iter().any(|row| row.cells.len() > MAX_COLUMNS) {
        return Err(too_wide());
    }
    let mut records = layout::records_of(grid);
    records.remarks.extend(remark);
    Ok(records)
}

fn too_wide() -> Error {
    Error::Unextracted(message!(records.too_wide, max_columns = MAX_COLUMNS))
}

/// A record for each page, with its path and its properties. `paths` are from `root`.
pub fn read_pages(root: &Path, paths: &[&str], day_order: Option<DayOrder>) -> Result<Table> {
    let mut unread = Vec::new();
    let record_of = |&path: &&str| {
        let text = read_text_file(&root.join(path));
        let properties = text.ok().and_then(|text| own_properties(&text));
        if properties.is_none() {
            unread.push(Message::verbatim(path));
        }
        let mut fields = vec![("path".to_owned(), path.to_owned())];
        fields.extend(properties.into_iter().flatten());
        fields
    };
    let mut records = of_fields(paths.iter().map(record_of))?;
    if !unread.is_empty() {
        let remark = message!(records.unread_properties, pages = first_few(unread));
        records.remarks.push(remark);
    }
    Ok(columns::read(records, day_order))
}

/// The part of this name, or else the first, with a remark if there are others.
fn chosen<T>(mut parts: Vec<(String, T)>, wanted: Option<&str>) -> Result<(T, Option<Message>)> {
    if parts.is_empty() {
        return Err(Error::Unextracted(message!(records.no_table)));
    }
    let names = Message::names(parts.iter().map(|(name, _)| name));
    let Some(wanted) = wanted else {
        let (first, table) = parts.remove(0);
        let remark = (!parts.is_empty()).then(|| message!(records.first_of_several, first, names));
        return Ok((table, remark));
    };
    match parts
        .into_iter()
        .find(|(name, _)| name_key(name) == name_key(wanted))
    {
        Some((_, table)) => Ok((table, None)),
        None => Err(Error::Unextracted(message!(
            records.no_such_part,
            wanted,
            names
        ))),
    }
}

fn is_list_of_records(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|items| items.iter().any(Value::is_object))
}

fn is_lone_record(value: &Value) -> bool {
    let mut lists = Vec::new();
    collect_lists(String::new(), value, 0, &mut lists);
    value.is_object() && lists.is_empty()
}

/// Adds each list of records, with the way to it, such as `data.items`.
fn collect_lists<'a>(
    way: String,
    value: &'a Value,
    depth: usize,
    lists: &mut Vec<(String, &'a [Value])>,
) {
    match value {
        Value::Array(items) if depth == 0 || is_list_of_records(value) => lists.push((way, items)),
        Value::Object(fields) if depth < MAX_DEPTH => {
            for (name, value) in fields {
                collect_lists(joined(&way, name), value, depth + 1, lists);
            }
        }
        _ => {}
    }
}

fn joined(way: &str, name: &str) -> String {
    if way.is_empty() {
        name.to_owned()
    } else {
        format!("{way}.{name}")
    }
}

fn fields_of(record: &Value) -> Vec<(String, String)> {
    let mut fields = Vec::new();
    let way = if record.is_object() { "" } else { "value" };
    collect_fields(way.to_owned(), record, 0, &mut fields);
    fields
}

fn collect_fields(way: String, value: &Value, depth: usize, fields: &mut Vec<(String, String)>) {
    match value {
        Value::Object(inner) if depth < MAX_DEPTH => {
            for (name, value) in inner {
                collect_fields(joined(&way, name), value, depth + 1, fields);
            }
        }
        _ => fields.push((way, text_of(value))),
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

/// Records that each name their own fields. Names that differ only in case are one column.
fn of_fields(all_fields: impl Iterator<Item = Vec<(String, String)>>) -> Result<Records> {
    let mut names = IndexMap::<String, String>::new();
    let mut rows = Vec::new();
    for (number, fields) in (1..).zip(all_fields) {
        let mut cells = Vec::new();
        for (name, text) in fields {
            let entry = names.entry(name.to_lowercase());
            let column = entry.index();
            entry.or_insert(name);
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
        if names.len() > MAX_COLUMNS {
            return Err(too_wide());
        }
        rows.push(Row { number, cells });
    }
    Ok(Records {
        names: names.into_values().collect(),
        rows,
        ..Records::default()
    })
}
