//! Cursor's agent transcripts, which have no ids, times or results, and its editor's database.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension};
use serde_json::Value;
use tomc_engine::{Step, Transcript};

use super::database::text_at;
use super::log::{Ending, Log};
use super::records::{Records, parse, string, texts, time, within, without_elements};
use super::{Sink, Want};
use crate::Result;

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut log = Log::new("cursor");
    records.each(|json| {
        let record: Value = parse(json).unwrap_or_default();
        let content = &record["message"]["content"];
        let text = texts(content).join("\n");
        if record["role"] == "user" {
            log.say(
                Step::User,
                within(&text, "user_query")
                    .unwrap_or_else(|| without_elements(&text, |tag| tag.contains('_'))),
            );
        } else if record["role"] == "assistant" {
            // The client puts this where it has taken out the model's thinking.
            log.say(
                Step::Assistant,
                text.trim()
                    .trim_end_matches("[REDACTED]")
                    .trim_start_matches("[REDACTED]"),
            );
            for call in content
                .as_array()
                .into_iter()
                .flatten()
                .filter(|block| block["type"] == "tool_use")
            {
                log.call(
                    "",
                    call["name"].as_str().unwrap_or_default(),
                    &call["input"],
                );
            }
        }
    })?;
    if let Some(path) = path {
        let project = path
            .ancestors()
            .find(|folder| folder.ends_with("agent-transcripts"))
            .and_then(Path::parent);
        log.about.id = path
            .file_stem()
            .map(|name| name.to_string_lossy().into_owned());
        log.about.folder = project.and_then(|project| folder_of(project.file_name()?.to_str()?));
        log.about.is_subagent = path
            .parent()
            .is_some_and(|folder| folder.ends_with("subagents"));
    }
    Ok(log.finish())
}

/// A project's slug is its path with a dash for every other sign, so only the disk can tell what it stands for.
fn folder_of(slug: &str) -> Option<String> {
    fn words(text: &str) -> Vec<String> {
        text.split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    }
    fn descend(folder: PathBuf, rest: &[String]) -> Option<PathBuf> {
        if rest.is_empty() {
            return Some(folder);
        }
        folder.read_dir().ok()?.flatten().find_map(|entry| {
            let name = words(&entry.file_name().to_string_lossy());
            descend(
                entry.path(),
                rest.strip_prefix(&name[..]).filter(|_| !name.is_empty())?,
            )
        })
    }
    let words = words(slug);
    let (drive, below_drive) = words.split_first()?;
    let found = if cfg!(windows) {
        descend(format!("{drive}:\\").into(), below_drive)
    } else {
        descend("/".into(), &words)
    };
    Some(found?.display().to_string())
}

pub(super) fn read_database(database: &Connection, want: Want<'_>, sink: Sink<'_>) -> Result<()> {
    let only = if let Want::Chat(id) = want { id } else { "" };
    let mut chats = database.prepare(
        "SELECT substr(key, 14), value FROM cursorDiskKV WHERE key >= 'composerData:' || ?1 AND key < 'composerData;' AND ?1 IN ('', substr(key, 14))",
    )?;
    let mut bubbles = database.prepare("SELECT value FROM cursorDiskKV WHERE key = ?")?;
    let mut rows = chats.query([only])?;
    while let Some(row) = rows.next()? {
        let (id, chat): (String, Value) =
            (row.get(0)?, parse(&text_at(row, 1)?).unwrap_or_default());
        let mut log = Log::new("cursor");
        log.about.title = string(&chat["name"]);
        log.about.folder = string(&chat["workspaceIdentifier"]["uri"]["fsPath"]);
        log.about.is_subagent = !chat["subagentInfo"].is_null();
        let headers = chat["fullConversationHeadersOnly"]
            .as_array()
            .or(chat["conversation"].as_array());
        for header in
            headers
                .into_iter()
                .flatten()
                .take(if want == Want::Ends { 2 } else { usize::MAX })
        {
            let key = format!(
                "bubbleId:{id}:{}",
                header["bubbleId"].as_str().unwrap_or_default()
            );
            let stored: Option<Value> = bubbles
                .query_row([key], |row| text_at(row, 0))
                .optional()?
                .as_deref()
                .and_then(parse);
            // Older releases keep the whole bubble where newer ones keep its header.
            let bubble = stored.as_ref().unwrap_or(header);
            let updated = time(&chat["lastUpdatedAt"]).or(time(&chat["createdAt"]));
            log.at = time(&bubble["createdAt"])
                .filter(|_| want != Want::Ends)
                .or(updated);
            take_bubble(&mut log, bubble);
        }
        log.about.id = Some(id);
        sink(log.finish())?;
    }
    Ok(())
}

fn take_bubble(log: &mut Log, bubble: &Value) {
    log.say(
        if bubble["type"] == 1 {
            Step::User
        } else {
            Step::Assistant
        },
        bubble["text"].as_str().unwrap_or_default(),
    );
    let tool = &bubble["toolFormerData"];
    let Some(name) = tool["name"].as_str() else {
        return;
    };
    let inner = |field: &str| tool[field].as_str().and_then(parse::<Value>);
    log.call(
        "",
        name,
        &inner("rawArgs")
            .or_else(|| inner("params"))
            .unwrap_or_default(),
    );
    let result = inner("result").unwrap_or_default();
    let has_failed = ["exitCode", "exitCodeV2"]
        .iter()
        .any(|field| result[field].as_i64().is_some_and(|code| code != 0));
    match tool["status"].as_str().unwrap_or_default() {
        "completed" => log.settle(
            "",
            Ending::failed_if(has_failed),
            result["output"].as_str().unwrap_or_default(),
        ),
        "error" => log.settle(
            "",
            Ending::Failed,
            result["output"].as_str().unwrap_or_default(),
        ),
        "cancelled" | "rejected" => log.settle("", Ending::Declined, ""),
        _ => {}
    }
}
