//! Reads the database of Zed's agent. Each row holds a whole thread, whose messages have no times.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, Row};
use serde_json::Value;
use tomc_engine::{Step, Transcript};

use crate::error::{Error, Result};
use crate::places::{Places, System};
use crate::transcripts::blocks::{take_prompt, take_words, words_in};
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::database::column;
use crate::transcripts::endings::settle_by_output;
use crate::transcripts::fields::{items, str_of};
use crate::transcripts::records::Records;
use crate::transcripts::request::{Extent, Sink};
use crate::transcripts::unpack::unpacked;

pub(super) const TABLES: &[&str] = &["threads"];
const KNOWN_VERSIONS: [&str; 3] = ["0.1.0", "0.2.0", "0.3.0"];
/// Other programs have a table of the same name, but not these columns.
const SELECT_THREADS: &str = "SELECT data, data_type, * FROM threads WHERE ?1 IN ('', id)";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let folder = match places.system {
        System::Linux => {
            let data = places.variable("FLATPAK_XDG_DATA_HOME");
            data.unwrap_or_else(|| places.xdg_data()).join("zed")
        }
        System::MacOs => places.applications().join("Zed"),
        System::Windows => places.folder("LOCALAPPDATA", "AppData/Local").join("Zed"),
    };
    vec![folder.join("threads/threads.db")]
}

/// A thread that cannot be read does not hide the others. Its fault is given if there is no other.
pub(super) fn read(database: &Connection, extent: Extent<'_>, sink: Sink<'_>) -> Result<()> {
    let mut select = database
        .prepare(SELECT_THREADS)
        .map_err(|_| Error::NotATranscript)?;
    let mut rows = select.query([extent.id_or_empty()])?;
    let mut fault = Ok(());
    let mut has_read_any = false;
    while let Some(row) = rows.next()? {
        match read_thread(row) {
            Ok(chat) => {
                has_read_any = true;
                sink(chat)?;
            }
            Err(error) => fault = Err(error),
        }
    }
    if has_read_any { Ok(()) } else { fault }
}

fn read_thread(row: &Row<'_>) -> Result<Transcript> {
    let data = row.get_ref(0)?.as_bytes().unwrap_or_default();
    let thread = Records::new(unpacked(data)?).into_document()?;
    let time_in = |name| column(row, name)?.parse::<Timestamp>().ok();
    let folders = column(row, "folder_paths").unwrap_or_default();
    let mut chat = TranscriptBuilder::new("zed");
    chat.header.id = column(row, "id");
    chat.header.title = column(row, "summary").filter(|title| !title.is_empty());
    chat.header.folder = folders.lines().next().map(str::to_owned);
    chat.header.is_subagent = column(row, "parent_id").is_some();
    let updated = time_in("updated_at");
    chat.time = time_in("created_at").or(updated);
    for message in items(&thread["messages"]) {
        take_message(&mut chat, message);
    }
    let mut chat = chat.finish_version(KNOWN_VERSIONS.contains(&str_of(&thread["version"])))?;
    if let Some(last) = chat.events.last_mut() {
        last.at = updated;
    }
    Ok(chat)
}

fn take_message(chat: &mut TranscriptBuilder, message: &Value) {
    if let Some(user) = message.get("User") {
        take_prompt(chat, [text_in(&user["content"]).concat().as_str()]);
    } else if let Some(agent) = message.get("Agent") {
        chat.say(Step::Assistant, &text_in(&agent["content"]).join("\n\n"));
        for call in items(&agent["content"])
            .iter()
            .filter_map(|block| block.get("ToolUse"))
        {
            take_call(chat, call, &agent["tool_results"][str_of(&call["id"])]);
        }
    } else if message["is_hidden"] != true {
        take_older_message(chat, message);
    }
}

/// Reads a message of a version before 0.3.0.
fn take_older_message(chat: &mut TranscriptBuilder, message: &Value) {
    match str_of(&message["role"]) {
        "user" => take_prompt(chat, words_in(&message["segments"])),
        "assistant" => take_words(chat, &message["segments"]),
        _ => {}
    }
    for call in items(&message["tool_uses"]) {
        let mut results = items(&message["tool_results"]).iter();
        let result = results.find(|result| result["tool_use_id"] == call["id"]);
        take_call(chat, call, result.unwrap_or(&Value::Null));
    }
}

/// The words of a string, of a block `Text`, or of a list of blocks.
fn text_in(content: &Value) -> Vec<&str> {
    match content {
        Value::Array(blocks) => blocks.iter().flat_map(text_in).collect(),
        block => Vec::from_iter(block.get("Text").unwrap_or(block).as_str()),
    }
}

fn take_call(chat: &mut TranscriptBuilder, call: &Value, result: &Value) {
    let id = str_of(&call["id"]);
    let mut input = call["input"].clone();
    // A path starts with the name of the project's folder.
    if let Some(path) = input.get_mut("path")
        && let Some(project) = chat
            .header
            .folder
            .as_deref()
            .and_then(|folder| Path::new(folder).file_name())
        && let Ok(within_project) = Path::new(str_of(path)).strip_prefix(project)
    {
        *path = within_project.display().to_string().into();
    }
    chat.call(id, str_of(&call["name"]), &input);
    if !result.is_null() {
        let output = text_in(&result["content"]).join("\n");
        settle_by_output(chat, id, result["is_error"] == true, &output);
    }
}
