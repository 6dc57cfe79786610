//! Reads the events that GitHub's Copilot CLI logs for a session.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::text::read_text_file;
use crate::transcripts::blocks::take_prompt;
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::endings::settle_by_output;
use crate::transcripts::fields::{decoded, non_blank, parse, str_of, time};
use crate::transcripts::folders::{files_below, is_json_lines};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use crate::transcripts::tools::tells_of_limit;

pub(super) const SIGNATURES: &[Signature] = &[
    &["type=session.start", "data"],
    &["type=user.message", "data"],
];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let sessions = places.copilot().join("session-state");
    let older_files = files_below(&sessions, 1..=1, is_json_lines);
    files_below(&sessions, 2..=2, |name| name == "events.jsonl")
        .chain(older_files)
        .collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("copilot");
    chat.header.title = path.and_then(name_of_workspace);
    let mut is_known = true;
    records.each(|json| {
        let event: Value = parse(json).unwrap_or_default();
        if event["type"] == "session.start" {
            is_known = event["data"]["version"].as_u64() <= Some(1);
        }
        // An event with an agent's id is a subagent's.
        if event["agentId"].is_null() {
            chat.time = time(&event["timestamp"]);
            take_event(&mut chat, str_of(&event["type"]), &event["data"]);
        }
    })?;
    chat.finish_version(is_known)
}

fn name_of_workspace(events: &Path) -> Option<String> {
    let yaml = read_text_file(&events.with_file_name("workspace.yaml")).ok()?;
    non_blank(&crate::yaml::parse(&yaml).ok()?["name"])
}

fn take_event(chat: &mut TranscriptBuilder, kind: &str, data: &Value) {
    let call_id = str_of(&data["toolCallId"]);
    match kind {
        "session.start" => {
            chat.header.id = non_blank(&data["sessionId"]);
            chat.header.folder = non_blank(&data["context"]["cwd"]);
            chat.note_branch(str_of(&data["context"]["branch"]));
        }
        "session.title_changed" => chat.header.title = non_blank(&data["title"]),
        // The client sends a skill's text in the user's name, and gives the skill as its source.
        "user.message" if str_of(&data["source"]).starts_with("skill") => {}
        "user.message" => take_prompt(chat, [str_of(&data["content"])]),
        "assistant.message" => chat.say(Step::Assistant, str_of(&data["content"])),
        "tool.execution_start" => chat.call(
            call_id,
            str_of(&data["toolName"]),
            &decoded(&data["arguments"]),
        ),
        "tool.execution_complete" => {
            let output = data["result"]["content"]
                .as_str()
                .unwrap_or(str_of(&data["error"]["message"]));
            settle_by_output(chat, call_id, data["success"] == false, output);
        }
        "session.compaction_complete" => chat.say(Step::Summary, str_of(&data["summaryContent"])),
        "session.error" if tells_of_limit(str_of(&data["message"])) => {
            chat.say(Step::Limit, str_of(&data["message"]))
        }
        "abort" => chat.push(Step::Interrupted),
        _ => {}
    }
}
