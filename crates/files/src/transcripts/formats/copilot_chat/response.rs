//! Reads the parts of one response: pieces of text, the names between them, calls and edits.

use serde_json::{Value, json};
use tomc_engine::Step;

use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::fields::{non_blank, path_of_uri, str_of};

/// A call whose `isConfirmed` has one of these types was denied or skipped.
const REFUSED_TYPES: [u64; 2] = [0, 5];

/// Adds the response's calls, and then all of its text as one reply.
pub(super) fn take_response(chat: &mut TranscriptBuilder, parts: &[Value]) {
    let has_edits = parts.iter().any(|part| part["kind"] == "textEditGroup");
    let mut reply = String::new();
    for part in parts {
        match part["kind"].as_str() {
            // The editor shows each edit between two fences that hold nothing.
            None if has_edits && is_fence(str_of(&part["value"])) => {}
            None => reply += str_of(&part["value"]),
            Some("inlineReference") => reply.extend(name_of(part).map(|name| format!("`{name}`"))),
            Some("toolInvocationSerialized") => {
                take_call(chat, part);
                reply.truncate(reply.trim_end().len());
                reply += "\n\n";
            }
            Some("textEditGroup") => {
                chat.call(NO_ID, "edit", &json!({"path": path_in(&part["uri"])}));
                if part["done"] == true {
                    chat.settle(NO_ID, Ending::DONE, "");
                }
            }
            Some(_) => {}
        }
    }
    chat.say(Step::Assistant, &reply);
}

fn is_fence(text: &str) -> bool {
    text.contains("```") && text.trim().chars().all(|c| c == '`')
}

/// The path of an address that VS Code has written as an object.
pub(super) fn path_in(uri: &Value) -> Option<String> {
    non_blank(&uri["fsPath"]).or_else(|| {
        // Unlike an address in text, this path is not escaped.
        let escaped = uri["path"].as_str()?.replace('%', "%25");
        path_of_uri(&format!("file://{escaped}").into())
    })
}

/// What the editor shows for a reference to a symbol, a place in a file, or a file.
fn name_of(part: &Value) -> Option<&str> {
    let target = &part["inlineReference"];
    let file_name = || {
        let path = target.get("uri").unwrap_or(target)["path"].as_str()?;
        path.rsplit('/').next()
    };
    part["name"]
        .as_str()
        .or(target["name"].as_str())
        .or_else(file_name)
}

/// `isComplete` is true after a failure too, so only an exit code gives an outcome.
fn take_call(chat: &mut TranscriptBuilder, call: &Value) {
    let data = &call["toolSpecificData"];
    let line = &data["commandLine"];
    let spellings = [&line["userEdited"], &line["original"], &data["command"]];
    match spellings.into_iter().find_map(Value::as_str) {
        Some(command) => chat.call(NO_ID, "shell", &json!({"command": command})),
        None => chat.call(NO_ID, str_of(&call["toolId"]), &data["rawInput"]),
    }
    let confirmation = &call["isConfirmed"];
    let is_refused = *confirmation == false
        || REFUSED_TYPES
            .iter()
            .any(|kind| confirmation["type"] == *kind);
    let ending = match data["terminalCommandState"]["exitCode"].as_i64() {
        _ if is_refused => Ending::Declined,
        Some(code) => Ending::of_exit_code(code),
        None => Ending::UNRECORDED,
    };
    chat.settle(
        NO_ID,
        ending,
        str_of(&data["terminalCommandOutput"]["text"]),
    );
}
