//! toon-memory's store. It looks like TOON but is not: early releases escape nothing, and no header can be trusted.

use std::collections::HashMap;
use std::path::Path;

use aes_gcm::AesGcm;
use aes_gcm::aead::consts::U16;
use aes_gcm::aead::{Aead, KeyInit};
use aes_gcm::aes::Aes256;
use jiff::civil::Date;
use serde_json::Value;

use super::{Found, Note};
use crate::dates::leading_date;
use crate::text::with_unix_line_ends;
use crate::{Error, Result, read_text_file};

pub(super) const DATA: &str = "data.toon";
pub(super) const ARCHIVE: &str = "archive.toon";
/// The notes that hold for every project.
pub(super) const GLOBAL: &str = "global.toon";
/// The files of a store that hold no notes, and what they hold.
const OTHER_FILES: [(&str, &str); 2] = [
    ("secrets.toon", "secrets"),
    ("observations.toon", "the activity of hooks"),
];
const FORMAT: &str = "toon-memory";
/// The fields after the seventh, each with the value that says nothing.
const LATER_FIELDS: [(&str, &str); 13] = [
    ("expires", ""),
    ("accessed", "0"),
    ("links", ""),
    ("quality", ""),
    ("confidence", "1"),
    ("last_access", ""),
    ("priority", "0"),
    ("path_scope", ""),
    ("origin", "agent"),
    ("status", "active"),
    ("superseded_on", ""),
    ("importance", ""),
    ("evidence", ""),
];

pub(super) fn is_store(text: &str) -> bool {
    text.split(['\r', '\n'])
        .next()
        .is_some_and(|first| first.trim_end() == "version: 1")
        || sealed_parts(text).is_some()
}

/// Reads a file of a store, and before the main file its archive.
pub(super) fn read(store: &Path, key: Option<&str>) -> Result<Found> {
    let (mut found, mut rows, mut summaries) = (Found::new(FORMAT), Vec::new(), Vec::new());
    let mut files = vec![store.to_owned()];
    if store.ends_with(DATA) {
        files.insert(0, store.with_file_name(ARCHIVE));
        let others = OTHER_FILES
            .iter()
            .filter(|(name, _)| store.with_file_name(name).is_file());
        found.remarks.extend(
            others.map(|(name, content)| format!("{name} holds {content}, and was not imported.")),
        );
    }
    for file in files.iter().filter(|file| file.is_file()) {
        let mut text = read_text_file(file)?;
        if let Some(parts) = sealed_parts(&text) {
            text = decrypt(parts, file, key)?;
            found.was_encrypted = true;
            found.remarks.push(
                "It was encrypted. To have the notebook encrypted too, run `tomc encrypt`."
                    .to_owned(),
            );
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let (mut newest_first, theirs) = parse(&with_unix_line_ends(&text), &name, &mut found);
        newest_first.reverse();
        rows.extend(newest_first);
        summaries.extend(theirs);
        found.folder = file
            .parent()
            .and_then(|folder| std::path::absolute(folder).ok());
    }
    Ok(finish(found, rows, summaries))
}

/// The export has no archive and no status, so that a forgotten row looks current.
pub(super) fn read_export(mut export: Value) -> Result<Found> {
    let rows: Vec<Value> =
        serde_json::from_value(export["entries"].take()).map_err(|_| Error::NotNotes)?;
    let mut found = Found::new("toon-memory export");
    found.notes.name = export["project"].as_str().map(str::to_owned);
    found.remarks.push(format!(
        "An export lacks the archive, and does not say what was forgotten. {DATA} has both."
    ));
    let exported_on = day_in(&exported_text(&export["exported_at"]));

    let (mut notes, mut cut_rows) = (Vec::new(), 0);
    for (number, row) in (1..).zip(&rows) {
        let mut fields = ["id", "category", "key", "content", "file", "tags", "date"]
            .map(|name| exported_text(&row[name]));
        let [.., content, file, tags, date] = &mut fields;
        if !is_date(date) {
            let is_meant_as_date =
                leading_date(date.trim()).is_some() || date.parse::<f64>().is_ok();
            let Some(day) = exported_on.filter(|_| !is_meant_as_date) else {
                found.skipped.push(format!(
                    "Entry {number} has a date that does not exist or cannot be read."
                ));
                continue;
            };
            // An early export has cut a content at its pipes, and put the pieces in the fields after it.
            let pieces = [&mut *content, file, tags, &mut *date].map(std::mem::take);
            *content = pieces.join("|").trim_end_matches('|').to_owned();
            *date = day.to_string();
            cut_rows += 1;
        }
        notes.push(note_of(&fields));
    }
    notes.reverse();
    if cut_rows > 0 {
        found.remarks.push(format!(
            "The export has cut {cut_rows} of its rows short, at a pipe or a line end. They have lost their dates, and bear that of the export."
        ));
    }
    let summaries = export["summaries"].as_object().into_iter().flatten();
    Ok(finish(
        found,
        notes,
        summaries
            .map(|(file, text)| summary_of(file, exported_text(text)))
            .collect(),
    ))
}

/// A field of the export as the store has it.
fn exported_text(field: &Value) -> String {
    match field {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(list) => list.iter().map(exported_text).collect::<Vec<_>>().join(";"),
        other => other.to_string(),
    }
}

fn finish(mut found: Found, mut rows: Vec<Note>, summaries: Vec<Note>) -> Found {
    rows.sort_by_key(|row| row.date);
    let ids: HashMap<Option<String>, usize> = rows
        .iter()
        .enumerate()
        .map(|(id, row)| (row.key.clone(), id))
        .collect();
    for row in rows {
        let links = row
            .extra
            .get("links")
            .and_then(Value::as_str)
            .unwrap_or_default();
        let successor = links
            .split(' ')
            .find_map(|link| ids.get(&Some(link.strip_prefix("superseded_by:")?.to_owned())));
        let is_obsolete = row
            .extra
            .get("status")
            .is_some_and(|status| status == "obsolete");
        let superseded_by = successor.copied().filter(|_| is_obsolete);
        found.push(Note {
            superseded_by,
            archived: row.archived || (is_obsolete && superseded_by.is_none()),
            ..row
        });
    }
    summaries
        .into_iter()
        .for_each(|summary| found.push(summary));
    found
}

/// A file's rows, and its summaries of files.
fn parse(text: &str, name: &str, found: &mut Found) -> (Vec<Note>, Vec<Note>) {
    let (mut rows, mut summaries) = (Vec::new(), Vec::<Note>::new());
    let (mut is_archive, mut in_summaries, mut escapes) = (false, false, false);
    let starts_row = |line: &str| {
        line.trim_start()
            .split_once('|')
            .is_some_and(|(id, _)| id.len() == 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let mut lines = (1..).zip(text.lines().map(str::trim_end)).peekable();
    while let Some((number, line)) = lines.next() {
        let is_header = line
            .trim_start()
            .trim_start_matches(char::is_alphabetic)
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start_matches(char::is_numeric).starts_with("|]"));
        match line.trim_start() {
            "" | "version: 1" => {}
            "archived:" => is_archive = true,
            "summaries:" => in_summaries = true,
            _ if is_header => in_summaries = false,
            rest if in_summaries && !starts_row(line) => {
                match (
                    rest.split_once(": ").filter(|_| line.starts_with("  ")),
                    summaries.last_mut(),
                ) {
                    (Some((file, text)), _) => summaries.push(summary_of(
                        file,
                        if escapes {
                            split_escaped(text).join("|")
                        } else {
                            text.to_owned()
                        },
                    )),
                    (None, Some(last)) => last.text.extend(["\n", line]),
                    (None, None) => found
                        .skipped
                        .push(format!("Line {number} of {name} is not a summary.")),
                }
            }
            rest => {
                let mut fields = split_escaped(rest);
                if fields.len() > 7 && is_date(&fields[6]) {
                    escapes = true;
                } else {
                    let mut row = rest.to_owned();
                    while unescaped_fields(&row).is_none()
                        && let Some((_, more)) = lines
                            .next_if(|(_, next)| !starts_row(next) && next.trim() != "summaries:")
                    {
                        row.extend(["\n", more]);
                    }
                    let Some(recovered) = unescaped_fields(&row) else {
                        found
                            .skipped
                            .push(format!("Line {number} of {name} is not a whole row, or its date cannot be read."));
                        continue;
                    };
                    if row.contains('\\') {
                        found.remarks.push(format!(
                            "Line {number} of {name} has a backslash that may be an escape. It was kept as it is."
                        ));
                    }
                    fields = recovered;
                }
                rows.push(Note {
                    archived: is_archive,
                    ..note_of(&fields)
                });
            }
        }
    }
    (rows, summaries)
}

fn is_date(field: &str) -> bool {
    day_in(field).is_some()
}

/// A field may have a time of day after its date, but no words.
fn day_in(field: &str) -> Option<Date> {
    let date = leading_date(field.trim())?;
    let is_time = date
        .rest
        .chars()
        .all(|c| c.is_ascii_digit() || "TZ:.+- ".contains(c));
    date.day().filter(|_| is_time)
}

/// Three fields from the left and three from the right, between which is the content, pipes and all.
fn unescaped_fields(row: &str) -> Option<Vec<String>> {
    row.rsplit_once('|').filter(|(_, date)| is_date(date))?;
    let mut left: Vec<&str> = row.splitn(4, '|').collect();
    let right: Vec<&str> = left.pop()?.rsplitn(4, '|').collect();
    Some(
        left.into_iter()
            .chain(right.into_iter().rev())
            .map(str::to_owned)
            .collect::<Vec<_>>(),
    )
    .filter(|fields| fields.len() == 7)
}

fn split_escaped(row: &str) -> Vec<String> {
    let (mut fields, mut field, mut chars) = (Vec::new(), String::new(), row.chars().peekable());
    while let Some(c) = chars.next() {
        match (c, chars.next_if(|next| c == '\\' && "\\|n".contains(*next))) {
            (_, Some('n')) => field.push('\n'),
            ('|', _) => fields.push(std::mem::take(&mut field)),
            (c, escaped) => field.push(escaped.unwrap_or(c)),
        }
    }
    fields.push(field);
    fields
}

/// There are at least seven fields.
fn note_of(fields: &[String]) -> Note {
    let given = |at: usize| Some(fields[at].clone()).filter(|field| !field.is_empty());
    let later = LATER_FIELDS
        .iter()
        .zip(&fields[7..])
        .filter(|((_, silent), field)| !field.is_empty() && field != silent);
    let mut extra: serde_json::Map<_, _> = later
        .map(|((name, _), field)| ((*name).to_owned(), field.as_str().into()))
        .collect();
    // A later release may write fields whose names we do not know.
    let unnamed = fields
        .iter()
        .enumerate()
        .skip(7 + LATER_FIELDS.len())
        .filter(|(_, field)| !field.is_empty());
    extra.extend(unnamed.map(|(at, field)| (format!("field_{at}"), field.as_str().into())));
    Note {
        category: given(1),
        key: given(2),
        text: fields[3].clone(),
        file: given(4),
        tags: fields[5]
            .split(';')
            .map(str::trim)
            .filter(|tag| !tag.is_empty())
            .map(str::to_owned)
            .collect(),
        date: day_in(&fields[6]),
        pinned: extra.contains_key("priority"),
        extra,
        ..Note::default()
    }
}

fn summary_of(file: &str, text: String) -> Note {
    Note {
        key: Some(file.to_owned()),
        file: Some(file.to_owned()),
        category: Some("summary".to_owned()),
        text,
        ..Note::default()
    }
}

/// The nonce, and the ciphertext followed by its tag.
fn sealed_parts(text: &str) -> Option<([u8; 16], Vec<u8>)> {
    let mut parts = text
        .trim()
        .splitn(3, ':')
        .map(|part| hex::decode(part).ok());
    let (nonce, tag, body) = (
        parts.next()??.try_into().ok()?,
        parts.next()??,
        parts.next()??,
    );
    Some((nonce, [body, tag].concat()))
}

fn decrypt(
    (nonce, sealed): ([u8; 16], Vec<u8>),
    file: &Path,
    given: Option<&str>,
) -> Result<String> {
    let config = read_text_file(&file.with_file_name("config.json"))
        .ok()
        .and_then(|text| serde_json::from_str::<Value>(&text).ok())
        .unwrap_or_default();
    let open = |key: &str| {
        let cipher = AesGcm::<Aes256, U16>::new_from_slice(&hex::decode(key.trim()).ok()?).ok()?;
        String::from_utf8(cipher.decrypt(&nonce.into(), sealed.as_slice()).ok()?).ok()
    };
    given
        .into_iter()
        .chain(config["key"].as_str())
        .find_map(open)
        .ok_or(Error::Encrypted)
}
