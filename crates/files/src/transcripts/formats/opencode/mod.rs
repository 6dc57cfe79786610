//! Reads OpenCode's database, whose tables changed with version 2, and what `opencode export`
//! prints from it. Kilo Code has the database of version 1.

pub(super) mod version_1;
pub(super) mod version_2;

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row};
use serde_json::{Value, json};
use tomc_engine::{Step, TokenCounts};

use crate::places::Places;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::database::{column, text_at};
use crate::transcripts::fields::{non_blank, parse, str_of, texts, time};
use crate::transcripts::folders::files_below;
use crate::transcripts::request::Extent;
use crate::transcripts::token_uses::sum_of;
use crate::transcripts::tools::{ExpectedOutput, tells_of_limit};

/// A listing reads a session's first message, and this many of its last.
const LAST_MESSAGES_FOR_LISTING: usize = 2;
const HTTP_TOO_MANY_REQUESTS: u16 = 429;
/// An error with one of these in it means that the tool did not run.
const REFUSAL_SIGNS: [&str; 4] = [
    "rejected permission",
    "execution aborted",
    "user dismissed",
    "specified a rule",
];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let folder = places.xdg_data().join("opencode");
    let is_database = |name: &str| name.starts_with("opencode") && name.ends_with(".db");
    let mut files: Vec<PathBuf> = files_below(&folder, 1..=1, is_database).collect();
    // The variable holds a full path, or one within that folder.
    let moved = places.variable("OPENCODE_DB").map(|path| folder.join(path));
    files.extend(moved.filter(|path| !files.contains(path)));
    let kilo = places.xdg_data().join("kilo");
    files.extend(files_below(&kilo, 1..=1, is_kilos_database));
    files
}

fn is_kilos_database(name: &str) -> bool {
    name.starts_with("kilo") && name.ends_with(".db")
}

/// Only a database's name tells which of the two clients has written it.
fn client_of(database: &Connection) -> &'static str {
    let name = database
        .path()
        .and_then(|path| Path::new(path).file_name()?.to_str());
    if name.is_some_and(is_kilos_database) {
        "kilo"
    } else {
        "opencode"
    }
}

/// The JSON in a row's first column.
fn data_of(row: &Row<'_>) -> rusqlite::Result<Value> {
    Ok(parse(&text_at(row, 0)?).unwrap_or_default())
}

/// A session's row in the form that the export gives it.
fn as_exported(session: &Row<'_>) -> Value {
    json!({
        "id": column(session, "id"),
        "title": column(session, "title"),
        "directory": column(session, "directory"),
        "parentID": column(session, "parent_id"),
    })
}

/// Leaves out the messages that the user has undone, and for a listing those in the middle.
fn messages_to_read(mut ids: Vec<String>, session: &Row<'_>, extent: Extent<'_>) -> Vec<String> {
    if let Some(revert) = column(session, "revert")
        && let Some(revert) = parse::<Value>(&revert)
        && let Some(first_undone) = non_blank(&revert["messageID"])
        && let Some(count) = ids.iter().position(|id| *id == first_undone)
    {
        ids.truncate(count);
    }
    if matches!(extent, Extent::Ends { .. }) && ids.len() > 1 + LAST_MESSAGES_FOR_LISTING {
        ids.drain(1..ids.len() - LAST_MESSAGES_FOR_LISTING);
    }
    ids
}

fn begin(session: &Value) -> TranscriptBuilder {
    let mut chat = TranscriptBuilder::new("opencode");
    chat.header.id = non_blank(&session["id"]);
    chat.header.title =
        non_blank(&session["title"]).filter(|title| !title.starts_with("New session - "));
    chat.header.folder = non_blank(&session["directory"]);
    chat.header.is_subagent = session["parentID"].is_string();
    chat
}

/// Reads a message's tokens, in the fields of either version.
fn take_tokens(chat: &mut TranscriptBuilder, message: &Value) {
    let tokens = &message["tokens"];
    let counts = TokenCounts {
        input: sum_of(tokens, &["input"]).saturating_add(sum_of(&tokens["cache"], &["write"])),
        cached: sum_of(&tokens["cache"], &["read"]),
        output: sum_of(tokens, &["output", "reasoning"]),
    };
    let model = message["modelID"]
        .as_str()
        .or(message["model"]["id"].as_str());
    // A fork gives its copy of a message a new row, and keeps the time within it.
    let at = time(&message["time"]["created"]).or(chat.time);
    chat.token_uses.record_by_time(at, model, counts);
}

/// Reads a part of the type `tool`, in the fields of either version.
fn take_tool_call(chat: &mut TranscriptBuilder, part: &Value) {
    let state = &part["state"];
    let name = part["tool"].as_str().unwrap_or(str_of(&part["name"]));
    chat.call(NO_ID, name, &state["input"]);
    let error = message_of(&state["error"]);
    match str_of(&state["status"]) {
        "completed" => {
            let ending = match state["metadata"]["exit"].as_i64() {
                Some(code) => Ending::of_exit_code(code),
                // A command that timed out or was aborted is complete, but has no exit code.
                None if chat.is_command(NO_ID) => Ending::Unfinished,
                None => Ending::DONE,
            };
            let output = texts(state.get("output").unwrap_or(&state["content"])).join("\n");
            chat.settle_with_fields(NO_ID, ending, &output, &state["metadata"]);
            if chat.expected_output(NO_ID) == ExpectedOutput::Approval {
                chat.approve_plan(None);
            }
        }
        "error" if REFUSAL_SIGNS.iter().any(|sign| error.contains(sign)) => {
            chat.settle(NO_ID, Ending::Declined, "");
            if let Some((_, feedback)) = error.split_once("with the following feedback:") {
                chat.say(Step::Correction, feedback);
            }
        }
        "error" => chat.settle(NO_ID, Ending::FAILED, error),
        _ => {}
    }
}

/// An error is its own message, or has it in one of two places.
fn message_of(error: &Value) -> &str {
    let places = [error, &error["message"], &error["data"]["message"]];
    places
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or_default()
}

fn take_error(chat: &mut TranscriptBuilder, error: &Value) {
    let notice = message_of(error);
    if error["name"] == "MessageAbortedError" || error["type"] == "aborted" {
        chat.push(Step::Interrupted);
    } else if error["data"]["statusCode"] == HTTP_TOO_MANY_REQUESTS || tells_of_limit(notice) {
        chat.push(Step::Limit(notice.to_owned()));
    }
}
