//! Reads OpenCode's database, and what `opencode export` prints from it.

use std::path::PathBuf;

use rusqlite::{Connection, Row};
use serde_json::{Value, json};
use tomc_engine::{Step, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::database::text_at;
use crate::transcripts::fields::{items, non_blank, parse, str_of, time};
use crate::transcripts::folders::files_below;
use crate::transcripts::request::{Extent, Sink};
use crate::transcripts::signatures::Signature;
use crate::transcripts::tools::tells_of_limit;

pub(super) const TABLES: &[&str] = &["part", "session"];
pub(super) const EXPORT_SIGNATURES: &[Signature] =
    &[&["info.id", "messages"], &["info.id", "info.directory"]];
/// A listing reads a session's first message, and this many of its last.
const LAST_MESSAGES_FOR_LISTING: usize = 2;
const HTTP_TOO_MANY_REQUESTS: u16 = 429;

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let is_database = |name: &str| name.starts_with("opencode") && name.ends_with(".db");
    files_below(&places.xdg_data().join("opencode"), 1..=1, is_database).collect()
}

pub(super) fn read_export(json: &str) -> Option<Transcript> {
    let export: Value = parse(json)?;
    let first_undone = &export["info"]["revert"]["messageID"];
    let mut chat = begin(&export["info"]);
    for message in export["messages"].as_array()? {
        if !first_undone.is_null() && message["info"]["id"] == *first_undone {
            break;
        }
        take_message(&mut chat, &message["info"], items(&message["parts"]));
    }
    Some(chat.finish())
}

pub(super) fn read_database(
    database: &Connection,
    extent: Extent<'_>,
    sink: Sink<'_>,
) -> Result<()> {
    let mut select_sessions = database.prepare("SELECT * FROM session WHERE ?1 IN ('', id)")?;
    let mut select_ids = database
        .prepare("SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id")?;
    let mut select_message =
        database.prepare("SELECT data, time_created FROM message WHERE id = ?")?;
    let mut select_parts =
        database.prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id")?;
    let mut sessions = select_sessions.query([extent.id_or_empty()])?;
    while let Some(session) = sessions.next()? {
        let ids = select_ids.query_map([column(session, "id")], |row| row.get(0))?;
        let ids = ids.collect::<rusqlite::Result<Vec<String>>>()?;
        let mut chat = begin(&as_exported(session));
        for id in messages_to_read(ids, session, extent) {
            let (info, created): (Value, i64) =
                select_message.query_row([&id], |row| Ok((data_of(row)?, row.get(1)?)))?;
            let parts = select_parts.query_map([&id], data_of)?;
            let parts = parts.collect::<rusqlite::Result<Vec<Value>>>()?;
            chat.time = time(&created.into());
            take_message(&mut chat, &info, &parts);
        }
        sink(chat.finish())?;
    }
    Ok(())
}

/// A column of a session's row. Releases differ in which columns they have.
fn column(session: &Row<'_>, name: &str) -> Option<String> {
    session.get(name).ok()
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

fn take_message(chat: &mut TranscriptBuilder, info: &Value, parts: &[Value]) {
    chat.time = time(&info["time"]["created"]).or(chat.time);
    let is_said = |part: &&Value| {
        part["type"] == "text" && part["synthetic"] != true && part["ignored"] != true
    };
    let said: Vec<&str> = parts
        .iter()
        .filter(is_said)
        .filter_map(|part| part["text"].as_str())
        .collect();
    let kind = if info["role"] == "user" {
        Step::User
    } else if info["summary"] == true {
        Step::Summary
    } else {
        Step::Assistant
    };
    chat.say(kind, &said.join("\n\n"));
    for part in parts.iter().filter(|part| part["type"] == "tool") {
        take_tool_call(chat, part);
    }
    take_error(chat, &info["error"]);
}

fn take_tool_call(chat: &mut TranscriptBuilder, part: &Value) {
    let state = &part["state"];
    chat.call(NO_ID, str_of(&part["tool"]), &state["input"]);
    let error = str_of(&state["error"]);
    match str_of(&state["status"]) {
        "completed" => {
            let ending = Ending::of_exit_code(state["metadata"]["exit"].as_i64());
            chat.settle(NO_ID, ending, str_of(&state["output"]));
        }
        "error" if error.contains("rejected permission") || error.contains("execution aborted") => {
            chat.settle(NO_ID, Ending::Declined, "");
            if let Some((_, feedback)) = error.split_once("with the following feedback:") {
                chat.say(Step::Correction, feedback);
            }
        }
        "error" => chat.settle(NO_ID, Ending::Failed, error),
        _ => {}
    }
}

fn take_error(chat: &mut TranscriptBuilder, error: &Value) {
    let notice = str_of(&error["data"]["message"]);
    if error["name"] == "MessageAbortedError" {
        chat.push(Step::Interrupted);
    } else if error["data"]["statusCode"] == HTTP_TOO_MANY_REQUESTS || tells_of_limit(notice) {
        chat.push(Step::Limit(notice.to_owned()));
    }
}
