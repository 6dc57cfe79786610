//! Exporting a notebook.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::notes::{Form, Note, Notes, Outdated, Summary};
use tomc_files::{IfExists, WriteOptions, write_atomically};
use tomc_store::{Entry, Labels, Notebook};
use ts_rs::TS;

use crate::core::notebooks::address_of;
use crate::core::projects::marks_for_export;
use crate::core::wording::counted;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope, Target};

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    #[default]
    Json,
    Toon,
    Markdown,
}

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

#[derive(Debug, Serialize, TS)]
pub struct ExportReport {
    pub name: String,
    pub entries: usize,
    pub text: Option<String>,
}

impl Operation for ExportNotes {
    const NAME: &str = "export_notes";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    type Output = ExportReport;

    fn run(self, app: &App, call: &Call) -> Result<Reply<ExportReport>> {
        let address = address_of(app, self.target.name.as_deref(), call.folder.as_deref())?;
        crate::sources::vault::syncing::freshen(app, &address)?;
        let (Notebook { id, name, .. }, entries, summaries) = app.read_book(&address, |book| {
            Ok((book.notebook.clone(), book.entries()?, book.summaries()?))
        })?;
        let summaries = summaries
            .into_iter()
            .map(|(block, text)| Summary {
                first: block.start,
                last: block.end - 1,
                text,
            })
            .collect();
        let notes = Notes {
            name: Some(name.clone()),
            repository: marks_for_export(app, id)?,
            entries: entries.into_iter().map(note_of).collect(),
            summaries,
        };
        let form = match (
            self.format,
            self.path
                .as_deref()
                .and_then(|path| path.extension()?.to_str()),
        ) {
            (Some(ExportFormat::Toon), _) | (None, Some("toon")) => Form::Toon,
            (Some(ExportFormat::Markdown), _) | (None, Some("md")) => Form::Markdown,
            _ => Form::Json,
        };
        let text = notes
            .written_as(form)
            .map_err(|error| Error::file("The notebook", error))?;
        let summary = format!(
            "Exported {} of \"{name}\", as written: neither redacted nor encrypted.",
            counted(notes.entries.len(), "entry")
        );
        if let Some(path) = &self.path {
            let if_exists = IfExists::replace_if(self.replace == Some(true));
            write_atomically(path, text.as_bytes(), WriteOptions::private(if_exists))
                .map_err(|error| Error::file(path.display(), error))?;
        }
        let text = Some(text).filter(|_| self.path.is_none());
        let body = text.clone().unwrap_or_default();
        Ok(Reply::new(
            summary,
            ExportReport {
                name,
                entries: notes.entries.len(),
                text,
            },
        )
        .with_body(body))
    }
}

fn note_of(entry: Entry<'_>) -> Note {
    let (
        file,
        Labels {
            key,
            tags,
            extra,
            outdated,
            ..
        },
    ) = (entry.labels.citation(), entry.labels);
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
        outdated: outdated
            .into_iter()
            .map(|value| Outdated {
                key: value.key,
                start: value.bytes.start,
                end: value.bytes.end,
            })
            .collect(),
        created: Some(entry.created_at),
        touched: Some(entry.touched_at),
        key,
        tags,
        file,
        extra,
    }
}
