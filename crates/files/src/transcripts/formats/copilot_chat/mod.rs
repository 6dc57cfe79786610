//! Reads the chats of GitHub Copilot in VS Code: one document, or a log of the changes to one.

mod changes;
mod response;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, Transcript};
use tomc_messages::message;

use crate::error::{Error, Result};
use crate::places::Places;
use crate::transcripts::blocks::take_prompt;
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{items, non_blank, parse, path_of_uri, str_of, time};
use crate::transcripts::folders::{files_below, in_each_project, is_json_lines};
use crate::transcripts::records::Records;
use crate::transcripts::side_files::json_above;
use crate::transcripts::signatures::Signature;
use crate::transcripts::tools::tells_of_limit;
use response::{path_in, take_response};

pub(super) const SIGNATURES: &[Signature] = &[
    &["responderUsername", "requests"],
    &["kind", "v.responderUsername"],
    &["kind", "v.sessionId", "v.requests"],
];
const NEWEST_VERSION: u64 = 3;
/// This is the `modelState` of a request that the user has stopped.
const CANCELLED_STATE: u64 = 2;

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let is_chat = |name: &str| name.ends_with(".json") || is_json_lines(name);
    let folders_of = |editor: PathBuf| {
        let without_project = editor.join("globalStorage/emptyWindowChatSessions");
        in_each_project(&editor.join("workspaceStorage"), "chatSessions").chain([without_project])
    };
    let folders = places.editors().into_iter().flat_map(folders_of);
    folders
        .flat_map(|folder| files_below(&folder, 1..=1, is_chat))
        .collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let session = replay(records)?;
    let requests = items(&session["requests"]);
    let mut chat = TranscriptBuilder::new("vscode");
    chat.header.id = non_blank(&session["sessionId"]);
    chat.header.title = non_blank(&session["customTitle"]);
    let workspace = json_above(path, 2, "workspace.json");
    chat.header.folder = path_of_uri(&workspace["folder"]).or_else(|| base_folder(requests));
    chat.time = time(&session["creationDate"]);
    for request in requests {
        take_request(&mut chat, request);
    }
    chat.finish_version(session["version"].as_u64() <= Some(NEWEST_VERSION))
}

/// The session as it stands after all of the file's records.
fn replay(records: Records<'_>) -> Result<Value> {
    let mut session = Value::Null;
    records.each(|json| match parse::<Value>(json) {
        Some(change) if change["kind"].is_number() => changes::apply(&mut session, change),
        Some(whole) => session = whole,
        None => {}
    })?;
    if session.is_null() {
        return Err(Error::Damaged(message!(files.json_cut_off)));
    }
    Ok(session)
}

/// The folder against which the links in the replies are resolved.
fn base_folder(requests: &[Value]) -> Option<String> {
    let mut parts = requests
        .iter()
        .flat_map(|request| items(&request["response"]));
    let folder = parts.find_map(|part| path_in(&part["baseUri"]))?;
    Some(folder.trim_end_matches('/').to_owned())
}

fn take_request(chat: &mut TranscriptBuilder, request: &Value) {
    chat.time = time(&request["timestamp"]).or(chat.time);
    // The editor words a request itself when a button is pressed or a terminal has ended.
    if request["confirmation"].is_null() && request["isSystemInitiated"] != true {
        take_prompt(chat, [str_of(&request["message"]["text"])]);
    }
    chat.time = time(&request["modelState"]["completedAt"]).or(chat.time);
    take_response(chat, items(&request["response"]));
    let error = str_of(&request["result"]["errorDetails"]["message"]);
    if tells_of_limit(error) {
        chat.say(Step::Limit, error);
    } else if request["isCanceled"] == true || request["modelState"]["value"] == CANCELLED_STATE {
        chat.push(Step::Interrupted);
    }
}
