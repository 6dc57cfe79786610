//! Reads the tables of OpenCode 2.

use rusqlite::Connection;
use rustc_hash::FxHashSet;
use serde_json::Value;
use tomc_engine::Step;

use super::{
    as_exported, begin, client_of, data_of, messages_to_read, take_error, take_tokens,
    take_tool_call, version_1,
};
use crate::error::Result;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::database::{column, has_tables};
use crate::transcripts::fields::{items, str_of, time};
use crate::transcripts::request::{Extent, Sink};

pub(in crate::transcripts) const TABLES: &[&str] = &["session_v2", "session_message"];

/// A database that was upgraded also holds version 1's sessions, as they then stood.
pub(in crate::transcripts) fn read_database(
    database: &Connection,
    extent: Extent<'_>,
    sink: Sink<'_>,
) -> Result<()> {
    let mut ids = FxHashSet::default();
    read_sessions(database, extent, &mut |chat| {
        ids.insert(chat.id.clone());
        sink(chat)
    })?;
    if !has_tables(database, version_1::TABLES)? {
        return Ok(());
    }
    version_1::read_database(database, extent, &mut |chat| {
        if ids.contains(&chat.id) {
            Ok(())
        } else {
            sink(chat)
        }
    })
}

fn read_sessions(database: &Connection, extent: Extent<'_>, sink: Sink<'_>) -> Result<()> {
    let mut select_sessions = database.prepare("SELECT * FROM session_v2 WHERE ?1 IN ('', id)")?;
    let mut select_ids = database.prepare(
        "SELECT id FROM session_message
         WHERE session_id = ? AND type IN ('user', 'assistant', 'compaction', 'shell') ORDER BY seq",
    )?;
    let mut select_message =
        database.prepare("SELECT data, type, time_created FROM session_message WHERE id = ?")?;
    // The first releases keep a message's parts within it, and have no table for them.
    let mut select_parts = if has_tables(database, &["session_part"])? {
        Some(
            database
                .prepare("SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal")?,
        )
    } else {
        None
    };
    let mut sessions = select_sessions.query([extent.id_or_empty()])?;
    while let Some(session) = sessions.next()? {
        let ids = select_ids.query_map([column(session, "id")], |row| row.get(0))?;
        let ids = ids.collect::<rusqlite::Result<Vec<String>>>()?;
        let mut chat = begin(&as_exported(session));
        chat.header.client = client_of(database);
        for id in messages_to_read(ids, session, extent) {
            let (message, kind, created): (Value, String, i64) = select_message
                .query_row([&id], |row| Ok((data_of(row)?, row.get(1)?, row.get(2)?)))?;
            let parts: Vec<Value> = match &mut select_parts {
                Some(select) => select
                    .query_map([&id], data_of)?
                    .collect::<rusqlite::Result<_>>()?,
                None => Vec::new(),
            };
            chat.time = time(&created.into());
            take_message(&mut chat, &kind, &message, &parts);
        }
        sink(chat.finish())?;
    }
    Ok(())
}

fn take_message(chat: &mut TranscriptBuilder, kind: &str, message: &Value, parts: &[Value]) {
    take_tokens(chat, message);
    match kind {
        "user" => chat.say(Step::User, str_of(&message["text"])),
        "compaction" if message["status"] == "completed" => {
            chat.say(Step::Summary, str_of(&message["summary"]));
        }
        "shell" => {
            chat.call(NO_ID, "shell", message);
            let ending = message["exit"]
                .as_i64()
                .map_or(Ending::Unfinished, Ending::of_exit_code);
            let output = message["output"]
                .get("output")
                .unwrap_or(&message["output"]);
            chat.settle(NO_ID, ending, str_of(output));
        }
        "assistant" => {
            let parts = if parts.is_empty() {
                items(&message["content"])
            } else {
                parts
            };
            for part in parts {
                match str_of(&part["type"]) {
                    "text" => chat.say(Step::Assistant, str_of(&part["text"])),
                    "tool" => take_tool_call(chat, part),
                    _ => {}
                }
            }
            take_error(chat, &message["error"]);
        }
        _ => {}
    }
}
