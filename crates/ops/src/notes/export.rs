//! The operation that writes a notebook out as JSON, TOON or Markdown.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::notes::{Form, Note, Notes, Outdated, Summary};
use tomc_files::{IfExists, WriteOptions, write_atomically};
use tomc_messages::message;
use tomc_store::{Address, Entry};
use ts_rs::TS;

use crate::core::projects::marks_for_export;
use crate::jobs::indexing::finish_indexing;
use crate::sources::notebooks::refresh_if_shared;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope, Target};

/// The formats of an export.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    #[default]
    Json,
    Toon,
    Markdown,
}

/// Exports every entry and summary of a notebook, as written.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ExportNotes {
    /// By default it follows the path's ending, or is JSON.
    pub format: Option<ExportFormat>,
    /// With none, the text is the result.
    pub path: Option<PathBuf>,
    pub replace: Option<bool>,
    #[serde(flatten)]
    pub target: Target,
}

/// What was exported.
#[derive(Debug, Serialize, TS)]
pub struct ExportReport {
    pub name: String,
    pub entries: usize,
    pub text: Option<String>,
}

impl Operation for ExportNotes {
    const NAME: &str = "export_notes";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = ExportReport;

    fn run(self, app: &App, call: &Call) -> Result<Reply<ExportReport>> {
        let address = self.target.address(app, call)?;
        finish_indexing(app, &address, call.caller.progress)?;
        refresh_if_shared(app, &address)?;
        let notes = notes_of(app, &address)?;
        let text = notes
            .written_as(self.form())
            .map_err(|error| Error::file(message!(importing.the_notebook), error))?;
        let mut report = ExportReport {
            name: notes.name.unwrap_or_default(),
            entries: notes.entries.len(),
            text: None,
        };
        let summary = message!(
            importing.exported,
            entries = report.entries,
            name = report.name
        );
        let Some(path) = &self.path else {
            report.text = Some(text.clone());
            return Ok(Reply::new(summary, report).with_body(text));
        };
        let if_exists = IfExists::replace_if(self.replace == Some(true));
        write_atomically(path, text.as_bytes(), WriteOptions::private(if_exists))
            .map_err(|error| Error::file(path.display(), error.into()))?;
        Ok(Reply::new(summary, report))
    }
}

impl ExportNotes {
    fn form(&self) -> Form {
        let ending = self
            .path
            .as_deref()
            .and_then(|path| path.extension()?.to_str());
        match (self.format, ending) {
            (Some(ExportFormat::Toon), _) | (None, Some("toon")) => Form::Toon,
            (Some(ExportFormat::Markdown), _) | (None, Some("md")) => Form::Markdown,
            _ => Form::Json,
        }
    }
}

/// All that an export holds of a notebook.
fn notes_of(app: &App, address: &Address) -> Result<Notes> {
    let (notebook_id, mut notes) = app.read_book(address, |book| {
        let summaries = book.summaries()?.into_iter().map(|(block, text)| Summary {
            first: block.start,
            last: block.end - 1,
            text,
        });
        let notes = Notes {
            name: Some(book.notebook.name.clone()),
            repository: None,
            entries: book.entries()?.into_iter().map(note_of).collect(),
            summaries: summaries.collect(),
        };
        Ok((book.notebook.id, notes))
    })?;
    notes.repository = marks_for_export(app, notebook_id)?;
    Ok(notes)
}

fn note_of(entry: Entry<'_>) -> Note {
    let labels = entry.labels;
    let file = labels.citation();
    Note {
        id: entry.position,
        date: Some(entry.said_on),
        text: entry.text.into_owned(),
        category: entry.category,
        role: entry.role.map(|role| role.as_str().to_owned()),
        speaker: entry.speaker,
        pinned: entry.is_pinned,
        archived: entry.is_archived,
        superseded_by: entry.superseded_by,
        corrected: entry.is_corrected,
        moved_in: entry.is_moved_in,
        doubted: labels.is_doubted,
        replaced: labels.is_replaced,
        outdated: labels
            .outdated
            .into_iter()
            .map(|value| Outdated {
                key: value.key,
                start: value.bytes.start,
                end: value.bytes.end,
            })
            .collect(),
        created: Some(entry.created_at),
        touched: Some(entry.touched_at),
        key: labels.key,
        tags: labels.tags,
        file,
        extra: labels.extra,
    }
}
