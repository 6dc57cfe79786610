//! Writes and reads our own export: JSON or TOON, which both import whole, and Markdown for
//! reading.

use std::fmt::Write;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_path_to_error::Segment;
use tomc_messages::message;

use super::content::{ImportedNotes, Note, Notes, Summary};
use crate::error::{Error, Result};

const FORMAT: &str = "tomc-notebook";
const FORMAT_VERSION: u64 = 1;
/// An export in JSON names its format within this many bytes.
const FORMAT_MARK_BYTES: u64 = 64;

/// The language in which an export is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Json,
    Toon,
    Markdown,
}

#[derive(Serialize, Deserialize)]
struct Export<N> {
    format: String,
    format_version: u64,
    #[serde(flatten)]
    notes: N,
}

/// Writes any data as TOON, a form of JSON that takes fewer tokens.
pub fn to_toon(value: &impl Serialize) -> Result<String> {
    toon_format::encode_default(value)
        .map_err(|_| Error::Damaged(message!(imports.not_writable_as_toon)))
}

impl Notes {
    /// The text of the notebook's export.
    pub fn written_as(&self, form: Form) -> Result<String> {
        let export = Export {
            format: FORMAT.to_owned(),
            format_version: FORMAT_VERSION,
            notes: self,
        };
        match form {
            Form::Json => Ok(serde_json::to_string_pretty(&export).map_err(std::io::Error::from)?),
            Form::Toon => to_toon(&export),
            Form::Markdown => Ok(self.markdown()),
        }
    }

    fn markdown(&self) -> String {
        let mut page = format!("# {}\n", self.name.as_deref().unwrap_or_default());
        for note in &self.entries {
            _ = writeln!(page, "\n## #{} · {}\n", note.id, heading_of(note));
            let labels = labels_of(note);
            if !labels.is_empty() {
                _ = writeln!(page, "({})\n", labels.join(", "));
            }
            // As a quotation, a note's own headings and fences end with it.
            for line in note.text.lines() {
                _ = writeln!(page, "> {line}");
            }
        }
        for Summary { first, last, text } in &self.summaries {
            _ = writeln!(page, "\n## Summary of #{first}-{last}\n\n> {text}");
        }
        page
    }
}

/// A note's date, key and speaker, as far as it has them.
fn heading_of(note: &Note) -> String {
    let mut parts = Vec::new();
    parts.extend(note.date.map(|date| date.to_string()));
    parts.extend(note.key.clone());
    parts.extend(note.speaker.clone().or(note.role.clone()));
    parts.join(" · ")
}

fn labels_of(note: &Note) -> Vec<String> {
    let mut labels = Vec::new();
    labels.extend(note.category.clone());
    labels.extend(note.file.clone());
    if note.pinned {
        labels.push("pinned".to_owned());
    }
    if note.archived {
        labels.push("archived".to_owned());
    }
    if let Some(successor) = note.superseded_by {
        labels.push(format!("replaced by #{successor}"));
    }
    labels.extend(note.tags.iter().map(|tag| format!("#{tag}")));
    labels
}

/// The data of a text that starts as an export in TOON or JSON does. Any other text gives nothing.
pub(super) fn parse(text: &str) -> Result<Option<Value>> {
    let document = if text.starts_with("format: ") {
        toon_format::decode_default(&text.replace("\r\n", "\n"))
            .map_err(|_| Error::Damaged(message!(imports.not_toon)))?
    } else if text.starts_with('{') {
        serde_json::from_str(text).map_err(Error::json_syntax)?
    } else {
        return Ok(None);
    };
    Ok(Some(document))
}

pub(super) fn read(document: Value) -> Result<ImportedNotes> {
    match (
        document["format"].as_str(),
        document["format_version"].as_u64(),
    ) {
        (Some(FORMAT), Some(FORMAT_VERSION)) => {}
        (Some(FORMAT), Some(version)) => return Err(Error::NewerBundle(version)),
        (Some(FORMAT), None) => {
            return Err(Error::WrongField {
                field: "format_version".to_owned(),
                expected: message!(imports.whole_number),
            });
        }
        _ => return Err(Error::NotNotes),
    }
    let notes: Notes =
        serde_path_to_error::deserialize(document).map_err(|error| wrong_field(error.path()))?;
    Ok(ImportedNotes {
        notes,
        ..ImportedNotes::new("TOMC export")
    })
}

/// Names a field and what belongs in it. The parser's own message would quote the value.
fn wrong_field(path: &serde_path_to_error::Path) -> Error {
    let innermost_field = path.iter().rev().find_map(|segment| match segment {
        Segment::Map { key } => Some(key.as_str()),
        _ => None,
    });
    // The fault lies in the export as a whole only if it lacks its one required field.
    let Some(name) = innermost_field else {
        return Error::WrongField {
            field: "entries".to_owned(),
            expected: message!(imports.given),
        };
    };
    let is_item = matches!(path.iter().next_back(), Some(Segment::Seq { .. }));
    let expected = match name {
        "date" => message!(imports.date),
        "created" | "touched" => message!(imports.time),
        "id" | "superseded_by" | "first" | "last" | "start" | "end" => {
            message!(imports.whole_number)
        }
        "pinned" | "archived" | "corrected" | "replaced" | "moved_in" | "doubted" => {
            message!(imports.boolean)
        }
        "entries" | "summaries" | "outdated" | "tags" if !is_item => message!(imports.list),
        "summaries" => message!(imports.summary_object),
        "outdated" => message!(imports.outdated_object),
        "entries" | "repository" | "extra" => message!(imports.object),
        _ => message!(imports.text),
    };
    Error::WrongField {
        field: path.to_string(),
        expected,
    }
}

/// Reads a file that is over the size limit. What we have written ourselves, we read at any size.
pub(super) fn read_large(path: &Path) -> Result<ImportedNotes> {
    let mut start = Vec::new();
    File::open(path)?
        .take(FORMAT_MARK_BYTES)
        .read_to_end(&mut start)?;
    if !String::from_utf8_lossy(&start).contains(&format!("\"{FORMAT}\"")) {
        return Err(Error::TooLarge);
    }
    let file = BufReader::new(File::open(path)?);
    read(serde_json::from_reader(file).map_err(Error::json_syntax)?)
}
