//! Reads Goose's database, and the files that it wrote before version 1.10.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row};
use serde_json::{Value, json};
use tomc_engine::Transcript;

use crate::error::{Error, Result};
use crate::places::Places;
use crate::transcripts::blocks::{blocks_of, take_prompt, take_words, words_in};
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::database::column;
use crate::transcripts::endings::settle_by_output;
use crate::transcripts::fields::{items, join_non_empty, non_blank, parse, str_of, time};
use crate::transcripts::folders::{files_below, is_json_lines, stem_of};
use crate::transcripts::records::Records;
use crate::transcripts::request::{Extent, Sink};
use crate::transcripts::signatures::Signature;

pub(super) const TABLES: &[&str] = &["sessions", "messages"];
pub(super) const SIGNATURES: &[Signature] = &[
    &["working_dir", "description"],
    &["working_dir", "message_count"],
];
/// Other programs have tables of the same names, but not this column.
const SELECT_CONTENT: &str = "SELECT content_json FROM messages";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let folder = places.goose("data", &places.xdg_data()).join("sessions");
    files_below(&folder, 1..=1, |name| {
        name == "sessions.db" || is_json_lines(name)
    })
    .collect()
}

pub(super) fn read_older_file(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("goose");
    records.each(|json| {
        let record: Value = parse(json).unwrap_or_default();
        if record["working_dir"].is_string() {
            chat.header.id = non_blank(&record["id"]).or_else(|| path.and_then(stem_of));
            chat.header.title = non_blank(&record["description"]);
            chat.header.folder = non_blank(&record["working_dir"]);
        } else {
            take_message(&mut chat, &record);
        }
    })?;
    Ok(chat.finish())
}

pub(super) fn read_database(
    database: &Connection,
    extent: Extent<'_>,
    sink: Sink<'_>,
) -> Result<()> {
    database
        .prepare(SELECT_CONTENT)
        .map_err(|_| Error::NotATranscript)?;
    let mut select_sessions = database.prepare("SELECT * FROM sessions WHERE ?1 IN ('', id)")?;
    let mut select_messages =
        database.prepare("SELECT * FROM messages WHERE session_id = ? ORDER BY rowid")?;
    let mut sessions = select_sessions.query([extent.id_or_empty()])?;
    while let Some(session) = sessions.next()? {
        let mut chat = TranscriptBuilder::new("goose");
        let mut titles = ["name", "description"]
            .into_iter()
            .filter_map(|name| column(session, name));
        chat.header.title = titles.find(|title| !title.is_empty());
        chat.header.id = column(session, "id");
        chat.header.folder = column(session, "working_dir");
        chat.header.is_subagent =
            column(session, "session_type").is_some_and(|kind| kind == "sub_agent");
        let mut rows = select_messages.query([column(session, "id")])?;
        while let Some(row) = rows.next()? {
            take_message(&mut chat, &as_in_file(row));
        }
        sink(chat.finish())?;
    }
    Ok(())
}

/// A message's row in the form that the older files give it.
fn as_in_file(row: &Row<'_>) -> Value {
    let json_in = |name| column(row, name).and_then(|json| parse::<Value>(&json));
    json!({
        "role": column(row, "role"),
        "created": row.get::<_, i64>("created_timestamp").ok(),
        "content": json_in("content_json"),
        "metadata": json_in("metadata_json"),
    })
}

fn take_message(chat: &mut TranscriptBuilder, message: &Value) {
    if message["metadata"]["userVisible"] == false {
        return;
    }
    chat.time = time(&message["created"]);
    let content = &message["content"];
    for response in blocks_of(content, "toolResponse") {
        take_result(chat, str_of(&response["id"]), &response["toolResult"]);
    }
    match str_of(&message["role"]) {
        "user" => take_prompt(chat, words_in(content)),
        "assistant" => take_words(chat, content),
        _ => {}
    }
    for request in blocks_of(content, "toolRequest") {
        let call = &request["toolCall"]["value"];
        if let Some(name) = call["name"].as_str() {
            let name = name.trim_start_matches("developer__");
            chat.call(str_of(&request["id"]), name, &call["arguments"]);
        }
    }
}

fn take_result(chat: &mut TranscriptBuilder, id: &str, result: &Value) {
    let value = &result["value"];
    // A tool may give its output twice: once for the model, and once for the user.
    let is_for_model = |block: &&Value| block["annotations"]["audience"] != json!(["user"]);
    let blocks = items(value.get("content").unwrap_or(value))
        .iter()
        .filter(is_for_model);
    let parts = blocks.map(|block| str_of(&block["text"]));
    let output = join_non_empty(parts.chain(result["error"].as_str()));
    let is_error = result["status"] == "error" || value["isError"] == true;
    settle_by_output(chat, id, is_error, &output);
}
