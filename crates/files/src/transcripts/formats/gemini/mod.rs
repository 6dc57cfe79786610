//! Reads Gemini CLI's chats: one document, or a journal of messages and of changes to them.

mod journal;
pub(super) mod message;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::Transcript;

use crate::error::Result;
use crate::places::Places;
use crate::text::read_text_file;
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::parse;
use crate::transcripts::folders::{files_below, folder_above, in_each_project};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use journal::Journal;

pub(super) const SIGNATURES: &[Signature] = &[
    &["sessionId", "projectHash"],
    &["sessionId", "startTime", "lastUpdated"],
    &["type=gemini", "id"],
];
const CHATS_FOLDER: &str = "chats";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let is_session = |name: &str| {
        name.starts_with("session-") && (name.ends_with(".jsonl") || name.ends_with(".json"))
    };
    [places.gemini(), places.gemini_in_sandbox()]
        .into_iter()
        .flat_map(|home| in_each_project(&home.join("tmp"), CHATS_FOLDER))
        .flat_map(|folder| files_below(&folder, 1..=1, is_session))
        .collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut journal = Journal::new(path.and_then(project_of));
    records.each(|json| journal.take_record(&parse(json).unwrap_or_default()))?;
    let mut chat = TranscriptBuilder::new("gemini");
    journal.write_into(&mut chat);
    Ok(chat.finish())
}

/// A chat lies in `tmp/<slug>/chats`, and `projects.json` gives each project's slug.
fn project_of(path: &Path) -> Option<String> {
    let slug_folder = folder_above(path, &[CHATS_FOLDER])?;
    let slug = slug_folder.file_name().and_then(|name| name.to_str());
    let json = read_text_file(&slug_folder.parent()?.with_file_name("projects.json")).ok()?;
    let document: Value = parse(&json)?;
    let slugs = document.get("projects").unwrap_or(&document).as_object()?;
    let (project, _) = slugs.iter().find(|(_, known)| known.as_str() == slug)?;
    Some(project.clone())
}
