//! Reads the sessions of the current Cline. `task_folders` reads those of its older extension.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tomc_engine::Transcript;

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::{blocks_of, take_prompt, take_words, words_in};
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::endings::{settle_by_flag, settle_by_output};
use crate::transcripts::fields::{
    decoded, each_within, first_tag, items, join_non_empty, non_blank, str_of, texts, time,
};
use crate::transcripts::folders::files_below;
use crate::transcripts::records::Records;
use crate::transcripts::side_files::json_at;
use crate::transcripts::signatures::Signature;

pub(super) const SIGNATURES: &[Signature] = &[&["version", "agent", "sessionId"]];
const MESSAGES_ENDING: &str = ".messages.json";
/// One call of this tool runs several commands, and has a result for each.
const COMMANDS_TOOL: &str = "run_commands";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let sessions = places.variable("CLINE_SESSION_DATA_DIR");
    let sessions = sessions.unwrap_or_else(|| places.cline_data().join("sessions"));
    files_below(&sessions, 2..=2, |name| name.ends_with(MESSAGES_ENDING)).collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let session = records.into_document()?;
    let manifest = path.and_then(manifest_of).unwrap_or_default();
    let mut chat = TranscriptBuilder::new("cline");
    chat.header.id = non_blank(&session["sessionId"]);
    chat.header.title = non_blank(&manifest["metadata"]["title"]);
    chat.header.folder = non_blank(&manifest["cwd"]);
    chat.header.is_subagent = session["agent"] != "lead";
    chat.time = time(&manifest["started_at"]).or(time(&session["updated_at"]));
    for message in items(&session["messages"]) {
        chat.time = time(&message["ts"]).or(chat.time);
        let content = &message["content"];
        match str_of(&message["role"]) {
            "user" => {
                for result in blocks_of(content, "tool_result") {
                    take_result(&mut chat, result);
                }
                take_prompt(&mut chat, words_in(content).into_iter().flat_map(unwrapped));
            }
            "assistant" => {
                take_words(&mut chat, content);
                for call in blocks_of(content, "tool_use") {
                    take_call(&mut chat, call);
                }
            }
            _ => {}
        }
    }
    chat.finish_version(session["version"] == 1)
}

fn manifest_of(messages: &Path) -> Option<Value> {
    let id = messages
        .file_name()?
        .to_str()?
        .strip_suffix(MESSAGES_ENDING)?;
    Some(json_at(&messages.with_file_name(format!("{id}.json"))))
}

fn unwrapped(text: &str) -> Vec<&str> {
    match first_tag(text) {
        Some("user_input") => each_within(text, "user_input"),
        _ => vec![text],
    }
}

/// The id that one of a call's several commands gets. The first has the call's own, and so takes
/// an error that is given for the whole call.
fn id_of_command(call_id: &str, index: usize) -> String {
    match index {
        0 => call_id.to_owned(),
        _ => format!("{call_id} {index}"),
    }
}

fn take_call(chat: &mut TranscriptBuilder, call: &Value) {
    let (id, name) = (str_of(&call["id"]), str_of(&call["name"]));
    let commands = items(&call["input"]["commands"]);
    if name != COMMANDS_TOOL || commands.is_empty() {
        chat.call(id, name, &call["input"]);
        return;
    }
    for (index, command) in commands.iter().enumerate() {
        let input = json!({"command": command});
        chat.call(&id_of_command(id, index), "shell", &input);
    }
}

fn take_result(chat: &mut TranscriptBuilder, block: &Value) {
    let call_id = str_of(&block["tool_use_id"]);
    let content = decoded(&block["content"]);
    let results = match &content {
        Value::Array(results) => results.as_slice(),
        only => std::slice::from_ref(only),
    };
    for (index, result) in results.iter().enumerate() {
        let id = id_of_command(call_id, index);
        if let Some(success) = result["success"].as_bool() {
            let parts = [str_of(&result["result"]), str_of(&result["error"])];
            settle_by_flag(chat, &id, !success, &join_non_empty(parts.into_iter()));
        } else if index == 0 {
            let output = texts(&block["content"]).join("\n");
            settle_by_output(chat, &id, block["is_error"] == true, &output);
        }
    }
}
