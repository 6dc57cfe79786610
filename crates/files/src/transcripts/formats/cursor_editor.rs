//! Reads the database of Cursor's editor, which calls a chat a composer and a message a bubble.

use std::path::PathBuf;

use rusqlite::{Connection, OptionalExtension, Statement};
use serde_json::Value;
use tomc_engine::{Step, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::database::text_at;
use crate::transcripts::fields::{items, non_blank, parse, str_of, time};
use crate::transcripts::request::{Extent, Sink};

pub(super) const TABLES: &[&str] = &["cursorDiskKV"];
/// A chat's key is `composerData:` and its id. The range lets SQLite use its index, since a
/// semicolon is the character after a colon.
const SELECT_CHATS: &str = "
    SELECT substr(key, 14), value FROM cursorDiskKV
    WHERE key >= 'composerData:' || ?1 AND key < 'composerData;' AND ?1 IN ('', substr(key, 14))";
/// This is the `type` of a bubble that the user wrote.
const USER_BUBBLE: i64 = 1;
/// A listing reads only this many bubbles, since the chat's own row has the time of its end.
const BUBBLES_FOR_LISTING: usize = 2;

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    vec![
        places
            .applications()
            .join("Cursor/User/globalStorage/state.vscdb"),
    ]
}

pub(super) fn read(database: &Connection, extent: Extent<'_>, sink: Sink<'_>) -> Result<()> {
    let mut select_chats = database.prepare(SELECT_CHATS)?;
    let mut select_bubble = database.prepare("SELECT value FROM cursorDiskKV WHERE key = ?")?;
    let mut rows = select_chats.query([extent.id_or_empty()])?;
    while let Some(row) = rows.next()? {
        let id = row.get(0)?;
        let composer = parse(&text_at(row, 1)?).unwrap_or_default();
        sink(read_composer(id, &composer, extent, &mut select_bubble)?)?;
    }
    Ok(())
}

fn read_composer(
    id: String,
    composer: &Value,
    extent: Extent<'_>,
    select_bubble: &mut Statement<'_>,
) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("cursor");
    chat.header.title = non_blank(&composer["name"]);
    chat.header.folder = non_blank(&composer["workspaceIdentifier"]["uri"]["fsPath"]);
    chat.header.is_subagent = !composer["subagentInfo"].is_null();
    let updated = time(&composer["lastUpdatedAt"]).or(time(&composer["createdAt"]));
    let headers = match &composer["fullConversationHeadersOnly"] {
        Value::Array(headers) => headers,
        _ => items(&composer["conversation"]),
    };
    let is_listing = matches!(extent, Extent::Ends { .. });
    let count = if is_listing {
        BUBBLES_FOR_LISTING
    } else {
        headers.len()
    };
    for header in headers.iter().take(count) {
        let key = format!("bubbleId:{id}:{}", str_of(&header["bubbleId"]));
        let json = select_bubble
            .query_row([key], |row| text_at(row, 0))
            .optional()?;
        let stored: Option<Value> = json.as_deref().and_then(parse);
        // Older releases keep the whole bubble where newer ones keep its header.
        let bubble = stored.as_ref().unwrap_or(header);
        chat.time = if is_listing {
            updated
        } else {
            time(&bubble["createdAt"]).or(updated)
        };
        let kind = if bubble["type"] == USER_BUBBLE {
            Step::User
        } else {
            Step::Assistant
        };
        chat.say(kind, str_of(&bubble["text"]));
        take_tool_call(&mut chat, &bubble["toolFormerData"]);
    }
    chat.header.id = Some(id);
    Ok(chat.finish())
}

fn take_tool_call(chat: &mut TranscriptBuilder, call: &Value) {
    let Some(name) = call["name"].as_str() else {
        return;
    };
    // These fields hold JSON within a string.
    let decoded = |field: &str| call[field].as_str().and_then(parse::<Value>);
    let input = decoded("rawArgs").or_else(|| decoded("params"));
    chat.call(NO_ID, name, &input.unwrap_or_default());

    let result = decoded("result").unwrap_or_default();
    let ending = ["exitCode", "exitCodeV2"]
        .iter()
        .filter_map(|field| result[field].as_i64())
        .find(|&code| code != 0)
        .map_or(Ending::DONE, Ending::of_exit_code);
    let output = str_of(&result["output"]);
    match str_of(&call["status"]) {
        "completed" => chat.settle(NO_ID, ending, output),
        "error" => chat.settle(NO_ID, Ending::FAILED, output),
        "cancelled" | "rejected" => chat.settle(NO_ID, Ending::Declined, ""),
        _ => {}
    }
}
