//! Reads Amp's threads. Its builds since March 2026 keep them only on its server.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, TokenCounts, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::{blocks_of, take_prompt, take_reply, words_in};
use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::{items, non_blank, path_of_uri, str_of, time};
use crate::transcripts::folders::files_below;
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use crate::transcripts::token_uses::sum_of;

pub(super) const SIGNATURES: &[Signature] = &[&["v", "id", "created"], &["v", "id", "messages"]];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let is_thread = |name: &str| name.starts_with("T-") && name.ends_with(".json");
    files_below(&places.xdg_data().join("amp/threads"), 1..=1, is_thread).collect()
}

pub(super) fn read(records: Records<'_>, _: Option<&Path>) -> Result<Transcript> {
    let thread = records.into_document()?;
    let project = &thread["env"]["initial"]["trees"][0];
    let mut chat = TranscriptBuilder::new("amp");
    chat.header.id = non_blank(&thread["id"]);
    chat.header.title = non_blank(&thread["title"]);
    chat.header.folder = path_of_uri(&project["uri"]);
    chat.note_branch(str_of(&project["repository"]["ref"]).trim_start_matches("refs/heads/"));
    chat.time = time(&thread["created"]);
    for message in items(&thread["messages"]) {
        take_message(&mut chat, message);
    }
    chat.finish_version(thread["messages"].is_array())
}

fn take_message(chat: &mut TranscriptBuilder, message: &Value) {
    let sent = time(&message["meta"]["sentAt"]).or(time(&message["usage"]["timestamp"]));
    chat.time = sent.or(chat.time);
    take_tokens(chat, &message["usage"]);
    let content = &message["content"];
    match str_of(&message["role"]) {
        "user" => {
            for result in blocks_of(content, "tool_result") {
                take_result(chat, str_of(&result["toolUseID"]), &result["run"]);
            }
            take_prompt(chat, words_in(content));
        }
        "assistant" => take_reply(chat, content),
        _ => {}
    }
    if message["state"]["type"] == "cancelled" {
        chat.push(Step::Interrupted);
    }
}

fn take_tokens(chat: &mut TranscriptBuilder, usage: &Value) {
    let counts = TokenCounts {
        input: sum_of(usage, &["inputTokens", "cacheCreationInputTokens"]),
        cached: sum_of(usage, &["cacheReadInputTokens"]),
        output: sum_of(usage, &["outputTokens"]),
    };
    chat.token_uses
        .record_by_time(chat.time, usage["model"].as_str(), counts);
}

fn take_result(chat: &mut TranscriptBuilder, id: &str, run: &Value) {
    let result = &run["result"];
    match str_of(&run["status"]) {
        "done" => {
            let ending = match result["exitCode"].as_i64() {
                Some(code) => Ending::of_exit_code(code),
                None if chat.is_command(id) => Ending::UNRECORDED,
                None => Ending::DONE,
            };
            chat.settle(id, ending, str_of(result.get("output").unwrap_or(result)));
        }
        "error" => chat.settle(id, Ending::FAILED, str_of(&run["error"]["message"])),
        "cancelled" | "rejected-by-user" => chat.settle(id, Ending::Declined, ""),
        _ => {}
    }
}
