//! Reads the records of the older Kimi CLI.

use std::path::Path;

use md5::{Digest, Md5};
use serde_json::Value;
use tomc_engine::Step;

use super::reply::{Reply, take_result};
use crate::transcripts::blocks::{take_prompt, words_in};
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{decoded, items, join_non_empty, non_blank, str_of, time};
use crate::transcripts::folders::stem_of;
use crate::transcripts::side_files::json_above;

/// A log lies in `sessions/<MD5 of the project's path>/<id>`, and `kimi.json` lists the paths.
pub(super) fn take_place(chat: &mut TranscriptBuilder, log: &Path) {
    let name_above = |levels| log.ancestors().nth(levels).and_then(stem_of);
    chat.header.id = name_above(1);
    let digest = name_above(2);
    let index = json_above(Some(log), 4, "kimi.json");
    let mut projects = items(&index["work_dirs"])
        .iter()
        .filter_map(|project| non_blank(&project["path"]));
    chat.header.folder = projects.find(|path| Some(hex::encode(Md5::digest(path))) == digest);
}

pub(super) fn take_record(chat: &mut TranscriptBuilder, reply: &mut Reply, record: &Value) {
    chat.time = time(&record["timestamp"]);
    let payload = &record["message"]["payload"];
    match str_of(&record["message"]["type"]) {
        "TurnBegin" => {
            *reply = Reply::default();
            take_prompt(chat, words_in(&payload["user_input"]));
        }
        "SteerInput" => chat.say(Step::Aside, &words_in(&payload["user_input"]).join("\n")),
        "StepBegin" => *reply = Reply::default(),
        "StepInterrupted" => chat.push(Step::Interrupted),
        "ContentPart" => reply.take_part(chat, payload),
        "ToolCall" => {
            let call = &payload["function"];
            chat.call(
                str_of(&payload["id"]),
                str_of(&call["name"]),
                &decoded(&call["arguments"]),
            );
        }
        "ToolResult" => {
            let result = &payload["return_value"];
            let is_error = result["is_error"] == true;
            let mut parts = words_in(&result["output"]);
            if is_error {
                parts.push(str_of(&result["message"]));
            }
            let output = join_non_empty(parts.into_iter());
            take_result(chat, str_of(&payload["tool_call_id"]), is_error, &output);
        }
        _ => {}
    }
}
