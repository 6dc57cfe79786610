//! Reads Continue's sessions. Their messages have no times, so each gets the session's start.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::Transcript;

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::{take_prompt, take_words, words_in};
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::endings::settle_by_output;
use crate::transcripts::fields::{
    decoded, items, join_non_empty, non_blank, path_of_uri, str_of, time,
};
use crate::transcripts::folders::files_below;
use crate::transcripts::records::Records;
use crate::transcripts::side_files::json_above;
use crate::transcripts::signatures::Signature;

pub(super) const SIGNATURES: &[Signature] = &[
    &["sessionId", "history", "workspaceDirectory"],
    &["sessionId", "history", "title"],
];
const INDEX_FILE: &str = "sessions.json";
const PLACEHOLDER_TITLES: [&str; 2] = ["New Session", "Untitled Session"];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let folder = places.continue_dev().join("sessions");
    files_below(&folder, 1..=1, |name| {
        name.ends_with(".json") && name != INDEX_FILE
    })
    .collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let session = records.into_document()?;
    let mut chat = TranscriptBuilder::new("continue");
    chat.header.id = non_blank(&session["sessionId"]);
    chat.header.title =
        non_blank(&session["title"]).filter(|title| !PLACEHOLDER_TITLES.contains(&title.as_str()));
    chat.header.folder = path_of_uri(&session["workspaceDirectory"]);
    let index = json_above(path, 1, INDEX_FILE);
    let listed = items(&index)
        .iter()
        .find(|entry| entry["sessionId"] == session["sessionId"]);
    // The editors write milliseconds within a string.
    chat.time = listed.and_then(|entry| time(&decoded(&entry["dateCreated"])));
    for item in items(&session["history"]) {
        let content = &item["message"]["content"];
        match str_of(&item["message"]["role"]) {
            "user" => take_prompt(&mut chat, words_in(content)),
            "assistant" => take_words(&mut chat, content),
            _ => {}
        }
        for state in items(&item["toolCallStates"]) {
            take_call(&mut chat, state);
        }
    }
    Ok(chat.finish())
}

fn take_call(chat: &mut TranscriptBuilder, state: &Value) {
    let name = str_of(&state["toolCall"]["function"]["name"]);
    chat.call(NO_ID, name, &state["parsedArgs"]);
    let parts = items(&state["output"]).iter();
    let output = join_non_empty(parts.map(|part| str_of(&part["content"])));
    match str_of(&state["status"]) {
        "done" => settle_by_output(chat, NO_ID, false, &output),
        "errored" => settle_by_output(chat, NO_ID, true, &output),
        "canceled" => chat.settle(NO_ID, Ending::Declined, ""),
        _ => {}
    }
}
