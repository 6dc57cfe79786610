//! Reads the tables of OpenCode 1, and its export.

use rusqlite::Connection;
use serde_json::Value;
use tomc_engine::{Step, Transcript};

use super::{
    as_exported, begin, client_of, data_of, messages_to_read, take_error, take_tokens,
    take_tool_call,
};
use crate::error::Result;
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::database::column;
use crate::transcripts::fields::{items, parse, time};
use crate::transcripts::request::{Extent, Sink};
use crate::transcripts::signatures::Signature;

pub(in crate::transcripts) const TABLES: &[&str] = &["part", "session"];
pub(in crate::transcripts) const EXPORT_SIGNATURES: &[Signature] =
    &[&["info.id", "messages"], &["info.id", "info.directory"]];

pub(in crate::transcripts) fn read_export(json: &str) -> Option<Transcript> {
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

pub(in crate::transcripts) fn read_database(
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
        chat.header.client = client_of(database);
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

fn take_message(chat: &mut TranscriptBuilder, info: &Value, parts: &[Value]) {
    chat.time = time(&info["time"]["created"]).or(chat.time);
    take_tokens(chat, info);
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
