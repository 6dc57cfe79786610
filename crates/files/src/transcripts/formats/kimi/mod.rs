//! Reads the logs of Kimi Code, and those of the older Kimi CLI. Both start with the same header,
//! and only their later records tell them apart.

mod older;
mod reply;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, TokenCounts, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::{take_prompt, take_words, words_in};
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{non_blank, parse, str_of, time};
use crate::transcripts::folders::{files_below, stem_of};
use crate::transcripts::records::Records;
use crate::transcripts::side_files::json_above;
use crate::transcripts::signatures::Signature;
use crate::transcripts::token_uses::sum_of;
use reply::{Reply, take_result};

pub(super) const SIGNATURES: &[Signature] = &[
    &["type=metadata", "protocol_version"],
    &["type=context.append_message", "message"],
    &["timestamp", "message.type", "message.payload"],
];
const LOG_FILE: &str = "wire.jsonl";
const MAIN_AGENT: &str = "agents/main";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let sessions = |home: PathBuf| files_below(&home.join("sessions"), 2..=2, |_| true);
    let logs = sessions(places.kimi()).map(|session| session.join(MAIN_AGENT).join(LOG_FILE));
    let older_logs = sessions(places.older_kimi()).map(|session| session.join(LOG_FILE));
    logs.chain(older_logs).collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("kimi");
    if let Some(path) = path.filter(|path| path.ends_with(LOG_FILE)) {
        take_place(&mut chat, path);
    }
    let mut reply = Reply::default();
    let mut is_known = true;
    records.each(|json| {
        let record: Value = parse(json).unwrap_or_default();
        if let Some(version) = record["protocol_version"].as_str() {
            is_known = version.starts_with("1.");
        } else if record["type"].is_string() {
            take_record(&mut chat, &mut reply, &record);
        } else {
            older::take_record(&mut chat, &mut reply, &record);
        }
    })?;
    chat.finish_version(is_known)
}

/// Reads what the folders around a log say. Kimi Code's lies in `<id>/agents/<agent>`.
fn take_place(chat: &mut TranscriptBuilder, log: &Path) {
    let above = |levels| log.ancestors().nth(levels);
    if !above(2).is_some_and(|folder| folder.ends_with("agents")) {
        older::take_place(chat, log);
        return;
    }
    let state = json_above(Some(log), 3, "state.json");
    chat.header.id = above(3).and_then(stem_of);
    chat.header.title = non_blank(&state["title"]);
    chat.header.folder = non_blank(&state["workDir"]).or(non_blank(&state["cwd"]));
    chat.header.is_subagent = !above(1).is_some_and(|folder| folder.ends_with(MAIN_AGENT));
}

fn take_record(chat: &mut TranscriptBuilder, reply: &mut Reply, record: &Value) {
    chat.time = time(&record["time"]);
    match str_of(&record["type"]) {
        "context.append_message" => take_message(chat, &record["message"]),
        "context.append_loop_event" => take_loop_event(chat, reply, &record["event"]),
        "context.apply_compaction" => chat.say(Step::Summary, str_of(&record["summary"])),
        "context.undo" => chat.retract_turns(record["count"].as_u64().unwrap_or(1) as usize),
        "context.clear" => chat.retract(0..chat.end()),
        "usage.record" => take_tokens(chat, record),
        "turn.cancel" => chat.push(Step::Interrupted),
        _ => {}
    }
}

fn take_tokens(chat: &mut TranscriptBuilder, record: &Value) {
    let usage = &record["usage"];
    let counts = TokenCounts {
        input: sum_of(usage, &["inputOther", "inputCacheCreation"]),
        cached: sum_of(usage, &["inputCacheRead"]),
        output: sum_of(usage, &["output"]),
    };
    chat.token_uses
        .record_by_time(chat.time, record["model"].as_str(), counts);
}

fn take_message(chat: &mut TranscriptBuilder, message: &Value) {
    let origin = message["origin"]["kind"].as_str();
    match (str_of(&message["role"]), origin) {
        ("user", Some("user") | None) => take_prompt(chat, words_in(&message["content"])),
        ("assistant", None) => take_words(chat, &message["content"]),
        _ => {}
    }
}

fn take_loop_event(chat: &mut TranscriptBuilder, reply: &mut Reply, event: &Value) {
    let id = str_of(&event["toolCallId"]);
    match str_of(&event["type"]) {
        "content.part" => {
            reply.enter_step(str_of(&event["stepUuid"]));
            reply.take_part(chat, &event["part"]);
        }
        "tool.call" => chat.call(id, str_of(&event["name"]), &event["args"]),
        "tool.result" => {
            let output = words_in(&event["result"]["output"]).join("\n");
            take_result(chat, id, event["result"]["isError"] == true, &output);
        }
        _ => {}
    }
}
