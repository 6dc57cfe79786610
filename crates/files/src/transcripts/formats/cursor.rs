//! Reads Cursor's agent transcripts, which have no ids, times or results.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, Transcript};

use crate::error::Result;
use crate::paths::entries_of;
use crate::places::Places;
use crate::transcripts::builder::{NO_ID, TranscriptBuilder};
use crate::transcripts::fields::{items, parse, str_of, texts, within, without_elements};
use crate::transcripts::folders::{
    files_below, folder_above, in_each_project, is_json_lines, stem_of,
};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;

pub(super) const SIGNATURES: &[Signature] = &[&["role", "message.content"]];
const TRANSCRIPTS_FOLDER: &str = "agent-transcripts";
/// The client puts this where it has taken out the model's thinking.
const REMOVED_THINKING: &str = "[REDACTED]";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    in_each_project(&places.home.join(".cursor/projects"), TRANSCRIPTS_FOLDER)
        .flat_map(|folder| files_below(&folder, 1..=2, is_json_lines))
        .collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("cursor");
    records.each(|json| take_record(&mut chat, &parse(json).unwrap_or_default()))?;
    if let Some(path) = path {
        chat.header.id = stem_of(path);
        chat.header.folder = project_of(path);
        chat.header.is_subagent = path
            .parent()
            .is_some_and(|folder| folder.ends_with("subagents"));
    }
    Ok(chat.finish())
}

fn take_record(chat: &mut TranscriptBuilder, record: &Value) {
    let content = &record["message"]["content"];
    let text = texts(content).join("\n");
    match str_of(&record["role"]) {
        "user" => chat.say(Step::User, own_words(&text)),
        "assistant" => {
            let reply = text
                .trim()
                .trim_end_matches(REMOVED_THINKING)
                .trim_start_matches(REMOVED_THINKING);
            chat.say(Step::Assistant, reply);
            for block in items(content) {
                if block["type"] == "tool_use" {
                    chat.call(NO_ID, str_of(&block["name"]), &block["input"]);
                }
            }
        }
        _ => {}
    }
}

/// What the user typed. The names of the elements that the client adds have underscores.
fn own_words(text: &str) -> &str {
    within(text, "user_query").unwrap_or_else(|| without_elements(text, |tag| tag.contains('_')))
}

/// A transcript lies under its project's slug, which is the project's path with a dash for every
/// other sign. Only the disk can tell what that stands for.
fn project_of(transcript: &Path) -> Option<String> {
    let slug = folder_above(transcript, &[TRANSCRIPTS_FOLDER])?
        .file_name()?
        .to_str()?;
    let words = words_in(slug);
    let (drive, below_drive) = words.split_first()?;
    let project = if cfg!(windows) {
        folder_spelled(format!("{drive}:\\").into(), below_drive)
    } else {
        folder_spelled("/".into(), &words)
    };
    Some(project?.display().to_string())
}

fn words_in(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The folder below `start` whose path from there has exactly these words.
fn folder_spelled(start: PathBuf, words: &[String]) -> Option<PathBuf> {
    if words.is_empty() {
        return Some(start);
    }
    for entry in entries_of(&start) {
        let name = words_in(&entry.file_name().to_string_lossy());
        if !name.is_empty()
            && let Some(rest) = words.strip_prefix(name.as_slice())
            && let Some(folder) = folder_spelled(entry.path(), rest)
        {
            return Some(folder);
        }
    }
    None
}
