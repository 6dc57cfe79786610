//! One conversation of a claude.ai export.

use rustc_hash::FxHashMap;
use serde_json::Value;
use tomc_engine::{Step, Transcript};

use super::log::Log;
use super::records::{parse, string, texts, time};

pub(super) fn read(json: &str) -> Option<Transcript> {
    let chat: Value = parse(json)?;
    let messages = chat["chat_messages"].as_array()?;
    let positions: FxHashMap<&str, usize> = messages
        .iter()
        .zip(0..)
        .filter_map(|(message, at)| Some((message["uuid"].as_str()?, at)))
        .collect();
    let position = |uuid: &Value| positions.get(uuid.as_str()?).copied();
    // Older exports name no parents, and hold a single branch.
    let parent = |&at: &usize| match &messages[at]["parent_message_uuid"] {
        Value::Null => at.checked_sub(1),
        uuid => position(uuid),
    };
    let leaf = position(&chat["current_leaf_message_uuid"])
        .or((0..messages.len()).max_by_key(|&at| time(&messages[at]["created_at"])));
    let branch: Vec<usize> = std::iter::successors(leaf, parent)
        .take(messages.len())
        .collect();

    let mut log = Log::new("claude-ai");
    log.about.id = string(&chat["uuid"]);
    log.about.title = string(&chat["name"]).or(string(&chat["title"]));
    for message in branch.into_iter().rev().map(|at| &messages[at]) {
        log.at = time(&message["created_at"]);
        let blocks = message["content"]
            .as_array()
            .filter(|blocks| !blocks.is_empty());
        let mut said = blocks.map_or_else(
            || texts(&message["text"]),
            |blocks| {
                blocks
                    .iter()
                    .filter(|block| block["type"] == "text")
                    .flat_map(texts)
                    .collect()
            },
        );
        // A long paste becomes an attachment.
        let attachments = message["attachments"].as_array().into_iter().flatten();
        said.extend(attachments.filter_map(|attachment| attachment["extracted_content"].as_str()));
        log.say(
            if message["sender"] == "human" {
                Step::User
            } else {
                Step::Assistant
            },
            &said.join("\n\n"),
        );
    }
    Some(log.finish())
}
