//! OpenCode's database, and what `opencode export` prints from it.

use rusqlite::Connection;
use serde_json::{Value, json};
use tomc_engine::{Step, Transcript};

use super::database::text_at;
use super::log::{Ending, Log};
use super::records::{parse, string, time};
use super::tools::tells_of_limit;
use super::{Sink, Want};
use crate::Result;

pub(super) fn read_export(json: &str) -> Option<Transcript> {
    let export: Value = parse(json)?;
    let (mut log, undone) = (
        begin(&export["info"]),
        &export["info"]["revert"]["messageID"],
    );
    for message in export["messages"]
        .as_array()?
        .iter()
        .take_while(|message| undone.is_null() || message["info"]["id"] != *undone)
    {
        take_message(
            &mut log,
            &message["info"],
            message["parts"].as_array().map_or(&[], Vec::as_slice),
        );
    }
    Some(log.finish())
}

pub(super) fn read_database(database: &Connection, want: Want<'_>, sink: Sink<'_>) -> Result<()> {
    let mut sessions = database.prepare("SELECT * FROM session WHERE ?1 IN ('', id)")?;
    let mut ids = database
        .prepare("SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id")?;
    let mut info = database.prepare("SELECT data, time_created FROM message WHERE id = ?")?;
    let mut parts = database.prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id")?;
    let mut rows = sessions.query([if let Want::Chat(id) = want { id } else { "" }])?;
    while let Some(row) = rows.next()? {
        let field = |name: &str| row.get::<_, String>(name).ok();
        let session = json!({"id": field("id"), "title": field("title"), "directory": field("directory"), "parentID": field("parent_id")});
        let undone =
            field("revert").and_then(|revert| string(&parse::<Value>(&revert)?["messageID"]));
        let mut messages: Vec<String> = ids
            .query_map([field("id")], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        messages.truncate(
            messages
                .iter()
                .position(|id| Some(id) == undone.as_ref())
                .unwrap_or(usize::MAX),
        );
        if want == Want::Ends && messages.len() > 3 {
            messages.drain(1..messages.len() - 2);
        }

        let mut log = begin(&session);
        for id in messages {
            let (data, created): (String, i64) =
                info.query_row([&id], |row| Ok((text_at(row, 0)?, row.get(1)?)))?;
            let decoded =
                parts.query_map(
                    [&id],
                    |row| Ok(parse(&text_at(row, 0)?).unwrap_or_default()),
                )?;
            log.at = time(&created.into());
            take_message(
                &mut log,
                &parse(&data).unwrap_or_default(),
                &decoded.collect::<rusqlite::Result<Vec<_>>>()?,
            );
        }
        sink(log.finish())?;
    }
    Ok(())
}

fn begin(session: &Value) -> Log {
    let mut log = Log::new("opencode");
    log.about.id = string(&session["id"]);
    log.about.title =
        string(&session["title"]).filter(|title| !title.starts_with("New session - "));
    log.about.folder = string(&session["directory"]);
    log.about.is_subagent = session["parentID"].is_string();
    log
}

fn take_message(log: &mut Log, info: &Value, parts: &[Value]) {
    log.at = time(&info["time"]["created"]).or(log.at);
    let is_said = |part: &&Value| {
        part["type"] == "text" && part["synthetic"] != true && part["ignored"] != true
    };
    let text = parts
        .iter()
        .filter(is_said)
        .filter_map(|part| part["text"].as_str())
        .collect::<Vec<_>>()
        .join("\n\n");
    match () {
        () if info["role"] == "user" => log.say(Step::User, &text),
        // In a user's message this field is an object.
        () if info["summary"] == true => log.say(Step::Summary, &text),
        () => log.say(Step::Assistant, &text),
    }
    for part in parts.iter().filter(|part| part["type"] == "tool") {
        let state = &part["state"];
        log.call(
            "",
            part["tool"].as_str().unwrap_or_default(),
            &state["input"],
        );
        match (
            state["status"].as_str().unwrap_or_default(),
            state["error"].as_str().unwrap_or_default(),
        ) {
            ("completed", _) => {
                let has_failed = state["metadata"]["exit"]
                    .as_i64()
                    .is_some_and(|code| code != 0);
                log.settle(
                    "",
                    Ending::failed_if(has_failed),
                    state["output"].as_str().unwrap_or_default(),
                );
            }
            ("error", error)
                if error.contains("rejected permission") || error.contains("execution aborted") =>
            {
                log.settle("", Ending::Declined, "");
                log.say(
                    Step::Correction,
                    error
                        .split_once("with the following feedback:")
                        .map_or("", |(_, words)| words),
                );
            }
            ("error", error) => log.settle("", Ending::Failed, error),
            _ => {}
        }
    }
    let (error, notice) = (
        &info["error"],
        info["error"]["data"]["message"]
            .as_str()
            .unwrap_or_default(),
    );
    if error["name"] == "MessageAbortedError" {
        log.push(Step::Interrupted);
    } else if error["data"]["statusCode"] == 429 || tells_of_limit(notice) {
        log.push(Step::Limit(notice.to_owned()));
    }
}
