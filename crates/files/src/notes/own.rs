//! Our own export: JSON or TOON, which both import whole, and Markdown for reading.

use std::fmt::Write;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Found, Note, Notes};
use crate::{Error, Result};

const FORMAT: &str = "tomc-notebook";
const FORMAT_VERSION: u64 = 1;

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

pub fn to_toon(value: &impl Serialize) -> Result<String> {
    toon_format::encode_default(value).map_err(|_| Error::Damaged("it cannot be written as TOON"))
}

impl Notes {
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
        for Note {
            id,
            date,
            key,
            category,
            text,
            tags,
            file,
            role,
            speaker,
            pinned,
            archived,
            superseded_by,
            ..
        } in &self.entries
        {
            let heading = [
                date.map(|date| date.to_string()),
                key.clone(),
                speaker.clone().or(role.clone()),
            ];
            let states = [
                pinned.then(|| "pinned".to_owned()),
                archived.then(|| "archived".to_owned()),
                superseded_by.map(|by| format!("replaced by #{by}")),
            ];
            let about: Vec<String> = [category.clone(), file.clone()]
                .into_iter()
                .chain(states)
                .flatten()
                .chain(tags.iter().map(|tag| format!("#{tag}")))
                .collect();
            _ = writeln!(
                page,
                "\n## #{id} · {}\n",
                heading
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" · ")
            );
            if !about.is_empty() {
                _ = writeln!(page, "({})\n", about.join(", "));
            }
            // As a quotation, a note's own headings and fences end with it.
            text.lines().for_each(|line| _ = writeln!(page, "> {line}"));
        }
        for summary in &self.summaries {
            _ = writeln!(
                page,
                "\n## Summary of #{}-{}\n\n> {}",
                summary.first, summary.last, summary.text
            );
        }
        page
    }
}

pub(super) fn parse(text: &str) -> Result<Value> {
    if text.starts_with("format: ") {
        return toon_format::decode_default(&text.replace("\r\n", "\n"))
            .map_err(|_| Error::Damaged("it is not valid TOON"));
    }
    text.starts_with('{').then_some(()).ok_or(Error::NotNotes)?;
    serde_json::from_str(text).map_err(|error| Error::Syntax {
        line: error.line(),
        column: error.column(),
    })
}

pub(super) fn read(document: Value) -> Result<Found> {
    match (
        document["format"].as_str(),
        document["format_version"].as_u64(),
    ) {
        (Some(FORMAT), Some(FORMAT_VERSION)) => {}
        (Some(FORMAT), Some(version)) => return Err(Error::NewerBundle(version)),
        _ => return Err(Error::NotNotes),
    }
    let notes = Notes::deserialize(document)
        .map_err(|_| Error::Damaged("a field has a value of the wrong type"))?;
    Ok(Found {
        notes,
        ..Found::new("TOMC export")
    })
}

/// What we have written, we read at any size.
pub(super) fn read_large(path: &Path) -> Result<Found> {
    let mut start = Vec::new();
    File::open(path)?.take(64).read_to_end(&mut start)?;
    String::from_utf8_lossy(&start)
        .contains(&format!("\"{FORMAT}\""))
        .then_some(())
        .ok_or(Error::TooLarge)?;
    read(
        serde_json::from_reader(BufReader::new(File::open(path)?)).map_err(|error| {
            Error::Syntax {
                line: error.line(),
                column: error.column(),
            }
        })?,
    )
}
