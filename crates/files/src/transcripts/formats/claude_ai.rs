//! Reads one conversation of a claude.ai export.

use rustc_hash::FxHashMap;
use serde_json::Value;
use tomc_engine::{Step, Transcript};

use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{items, non_blank, parse, texts, time};
use crate::transcripts::signatures::Signature;

pub(super) const SIGNATURES: &[Signature] = &[&["chat_messages"]];
/// The export of a large account is only a list of links to its zips.
pub(super) const MANIFEST_SIGNATURES: &[Signature] = &[&["data_files", "total_files"]];

pub(super) fn read(json: &str) -> Option<Transcript> {
    let conversation: Value = parse(json)?;
    let messages = conversation["chat_messages"].as_array()?;
    let mut chat = TranscriptBuilder::new("claude-ai");
    chat.header.id = non_blank(&conversation["uuid"]);
    chat.header.title = non_blank(&conversation["name"]).or(non_blank(&conversation["title"]));
    for message in live_branch(messages, &conversation["current_leaf_message_uuid"]) {
        chat.time = time(&message["created_at"]);
        let kind = if message["sender"] == "human" {
            Step::User
        } else {
            Step::Assistant
        };
        chat.say(kind, &text_of(message));
    }
    Some(chat.finish())
}

/// The messages from the first to the current one, or without that to the newest.
fn live_branch<'a>(messages: &'a [Value], current_uuid: &Value) -> Vec<&'a Value> {
    let mut index_by_uuid = FxHashMap::default();
    for (index, message) in messages.iter().enumerate() {
        if let Some(uuid) = message["uuid"].as_str() {
            index_by_uuid.insert(uuid, index);
        }
    }
    let index_of = |uuid: &Value| index_by_uuid.get(uuid.as_str()?).copied();
    let parent_of = |&index: &usize| match &messages[index]["parent_message_uuid"] {
        // Older exports name no parents, and hold a single branch.
        Value::Null => index.checked_sub(1),
        uuid => index_of(uuid),
    };
    let newest = || (0..messages.len()).max_by_key(|&index| time(&messages[index]["created_at"]));
    let leaf = index_of(current_uuid).or_else(newest);
    // The count ends the walk even if the parents form a loop.
    let ancestors = std::iter::successors(leaf, parent_of).take(messages.len());
    let mut branch: Vec<&Value> = ancestors.map(|index| &messages[index]).collect();
    branch.reverse();
    branch
}

fn text_of(message: &Value) -> String {
    let mut parts = match items(&message["content"]) {
        [] => texts(&message["text"]),
        blocks => blocks
            .iter()
            .filter(|block| block["type"] == "text")
            .flat_map(texts)
            .collect(),
    };
    // A long paste becomes an attachment.
    for attachment in items(&message["attachments"]) {
        parts.extend(attachment["extracted_content"].as_str());
    }
    parts.join("\n\n")
}
