//! Reads the sessions of Factory's Droid.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::{blocks_of, take_prompt, take_reply, words_in};
use crate::transcripts::builder::{NO_ID, TranscriptBuilder};
use crate::transcripts::endings::settle_by_output;
use crate::transcripts::fields::{decoded, non_blank, parse, str_of, texts, time};
use crate::transcripts::folders::{files_below, is_json_lines};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;

pub(super) const SIGNATURES: &[Signature] = &[
    &["type=session_start", "id", "title"],
    &["type=session_start", "id", "cwd"],
];
const NEWEST_VERSION: u64 = 2;
const PLACEHOLDER_TITLE: &str = "New Session";
/// For each file that the user mentions, the client adds a block that starts like this.
const MENTIONED_FILE_START: &str = "Contents of ";
/// The client sends one of these in the user's name when they stop it.
const INTERRUPTIONS: [&str; 2] = ["Request cancelled by user", "Request interrupted by user"];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    files_below(&places.home.join(".factory/sessions"), 1..=2, is_json_lines).collect()
}

pub(super) fn read(records: Records<'_>, _: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("droid");
    let mut version = None;
    records.each(|json| {
        let record: Value = parse(json).unwrap_or_default();
        chat.time = time(&record["timestamp"]);
        match str_of(&record["type"]) {
            "session_start" => {
                version = record["version"].as_u64();
                take_header(&mut chat, &record);
            }
            "message" => take_message(&mut chat, &record["message"]),
            "todo_state" => chat.call(NO_ID, "TodoWrite", &record["todos"]),
            "compaction_state" => chat.say(Step::Summary, str_of(&record["summaryText"])),
            _ => {}
        }
    })?;
    chat.finish_version(version <= Some(NEWEST_VERSION))
}

fn take_header(chat: &mut TranscriptBuilder, record: &Value) {
    let mut titles = ["sessionTitle", "title"]
        .into_iter()
        .filter_map(|field| non_blank(&record[field]));
    chat.header.title = titles.find(|title| title != PLACEHOLDER_TITLE);
    chat.header.id = non_blank(&record["id"]);
    chat.header.folder = non_blank(&record["cwd"]);
    chat.header.is_subagent = record["callingSessionId"].is_string();
}

fn take_message(chat: &mut TranscriptBuilder, message: &Value) {
    let content = &message["content"];
    if message["role"] == "assistant" {
        take_reply(chat, content);
        return;
    }
    for result in blocks_of(content, "tool_result") {
        let is_error =
            result["is_error"] == true || decoded(&result["content"])["success"] == false;
        let output = texts(&result["content"]).join("\n");
        settle_by_output(chat, str_of(&result["tool_use_id"]), is_error, &output);
    }
    let mut parts = words_in(content);
    if parts.iter().any(|part| INTERRUPTIONS.contains(part)) {
        chat.push(Step::Interrupted);
    } else if message["role"] == "user" && message["visibility"] != "llm_only" {
        // Without a mention, those words are the user's own.
        if parts.len() > 1 {
            parts.retain(|part| !part.starts_with(MENTIONED_FILE_START));
        }
        take_prompt(chat, parts);
    }
}
