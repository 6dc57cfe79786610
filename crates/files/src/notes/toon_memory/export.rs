//! Reads toon-memory's export. It has no archive and no status, so a forgotten row looks current.

use std::mem::take;

use jiff::civil::Date;
use serde_json::Value;
use tomc_messages::message;

use super::rows::{Row, add_in_order, day_in, file_summary, is_date};
use super::store::DATA;
use crate::dates::leading_date;
use crate::error::{Error, Result};
use crate::notes::content::ImportedNotes;

pub(crate) fn read_export(mut export: Value) -> Result<ImportedNotes> {
    let Value::Array(entries) = export["entries"].take() else {
        return Err(Error::NotNotes);
    };
    let mut found = ImportedNotes::new("toon-memory export");
    found.notes.name = export["project"].as_str().map(str::to_owned);
    found
        .remarks
        .push(message!(imports.export_lacks_archive, file = DATA));
    let exported_on = day_in(&as_stored(&export["exported_at"]));

    let mut notes = Vec::new();
    let mut cut_rows = 0;
    for (number, entry) in (1..).zip(&entries) {
        let mut row = row_of(entry);
        if !is_date(&row.date) {
            match exported_on {
                Some(day) if !is_meant_as_date(&row.date) => rejoin_content(&mut row, day),
                _ => {
                    found.skipped.push(message!(imports.entry_bad_date, number));
                    continue;
                }
            }
            cut_rows += 1;
        }
        notes.push(row.into_note());
    }
    // The export has its newest row first.
    notes.reverse();
    if cut_rows > 0 {
        found
            .remarks
            .push(message!(imports.rows_cut, rows = cut_rows));
    }
    let summaries = export["summaries"].as_object().into_iter().flatten();
    let summaries = summaries.map(|(file, text)| file_summary(file, as_stored(text)));
    add_in_order(&mut found, notes, summaries.collect());
    Ok(found)
}

fn row_of(entry: &Value) -> Row {
    let field = |name: &str| as_stored(&entry[name]);
    Row {
        category: field("category"),
        key: field("key"),
        content: field("content"),
        file: field("file"),
        tags: field("tags"),
        date: field("date"),
        later_fields: Vec::new(),
    }
}

fn is_meant_as_date(field: &str) -> bool {
    leading_date(field.trim()).is_some() || field.parse::<f64>().is_ok()
}

/// An early export has cut a content at its pipes, and put the pieces in the fields after it.
fn rejoin_content(row: &mut Row, exported_on: Date) {
    let pieces = [
        take(&mut row.content),
        take(&mut row.file),
        take(&mut row.tags),
        take(&mut row.date),
    ];
    row.content = pieces.join("|").trim_end_matches('|').to_owned();
    row.date = exported_on.to_string();
}

/// A field of the export as the store has it.
fn as_stored(field: &Value) -> String {
    match field {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(list) => list.iter().map(as_stored).collect::<Vec<_>>().join(";"),
        other => other.to_string(),
    }
}
