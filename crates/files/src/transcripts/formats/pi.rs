//! Reads Pi's sessions: a tree of entries, or in version 1 a plain list of them.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, TokenCounts, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::{blocks_of, take_prompt, take_words, words_in};
use crate::transcripts::branches::Branches;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::endings::settle_by_flag;
use crate::transcripts::fields::{non_blank, parse, str_of, time};
use crate::transcripts::folders::{files_below, is_json_lines};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use crate::transcripts::token_uses::sum_of;
use crate::transcripts::tools::tells_of_limit;

pub(super) const SIGNATURES: &[Signature] = &[&["type=session", "id", "cwd"]];
const NEWEST_VERSION: u64 = 3;

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let sessions = places
        .folder("PI_CODING_AGENT_DIR", ".pi/agent")
        .join("sessions");
    files_below(&sessions, 1..=2, is_json_lines).collect()
}

pub(super) fn read(records: Records<'_>, _: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("pi");
    let mut branches = Branches::default();
    let mut version = None;
    records.each(|json| {
        let entry: Value = parse(json).unwrap_or_default();
        if entry["type"] == "session" {
            version = entry["version"].as_u64();
            chat.header.id = non_blank(&entry["id"]);
            chat.header.folder = non_blank(&entry["cwd"]);
        } else {
            branches.add(&chat, entry["id"].as_str(), entry["parentId"].as_str());
            take_entry(&mut chat, &entry);
        }
    })?;
    branches.keep_live(&mut chat);
    chat.finish_version(version <= Some(NEWEST_VERSION))
}

fn take_entry(chat: &mut TranscriptBuilder, entry: &Value) {
    chat.time = time(&entry["timestamp"]);
    match str_of(&entry["type"]) {
        "message" => take_message(chat, &entry["message"]),
        "session_info" => chat.header.title = non_blank(&entry["name"]),
        "compaction" | "branch_summary" => chat.say(Step::Summary, str_of(&entry["summary"])),
        _ => {}
    }
}

fn take_message(chat: &mut TranscriptBuilder, message: &Value) {
    let content = &message["content"];
    match str_of(&message["role"]) {
        "user" => take_prompt(chat, words_in(content)),
        "assistant" => {
            take_tokens(chat, message);
            take_words(chat, content);
            for call in blocks_of(content, "toolCall") {
                chat.call(
                    str_of(&call["id"]),
                    str_of(&call["name"]),
                    &call["arguments"],
                );
            }
            let error = str_of(&message["errorMessage"]);
            if message["stopReason"] == "aborted" {
                chat.push(Step::Interrupted);
            } else if tells_of_limit(error) {
                chat.say(Step::Limit, error);
            }
        }
        "toolResult" => {
            let output = words_in(content).join("\n");
            settle_by_flag(
                chat,
                str_of(&message["toolCallId"]),
                message["isError"] == true,
                &output,
            );
        }
        // The user has run a command themselves.
        "bashExecution" => {
            chat.call(NO_ID, "bash", message);
            let ending = message["exitCode"]
                .as_i64()
                .map_or(Ending::Unfinished, Ending::of_exit_code);
            chat.settle(NO_ID, ending, str_of(&message["output"]));
        }
        _ => {}
    }
}

fn take_tokens(chat: &mut TranscriptBuilder, message: &Value) {
    let usage = &message["usage"];
    let counts = TokenCounts {
        input: sum_of(usage, &["input", "cacheWrite"]),
        cached: sum_of(usage, &["cacheRead"]),
        output: sum_of(usage, &["output"]),
    };
    chat.token_uses
        .record_by_time(chat.time, message["model"].as_str(), counts);
}
