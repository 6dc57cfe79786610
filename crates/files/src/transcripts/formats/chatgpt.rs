//! Reads one conversation of a ChatGPT export: a tree, of which the branch to `current_node` is
//! live.

use serde_json::{Map, Value};
use tomc_engine::{Step, Transcript};

use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{non_blank, parse, str_of, texts, time};
use crate::transcripts::signatures::Signature;

pub(super) const SIGNATURES: &[Signature] = &[
    &["mapping", "title"],
    &["mapping", "create_time"],
    &["mapping", "current_node"],
];

pub(super) fn read(json: &str) -> Option<Transcript> {
    let conversation: Value = parse(json)?;
    let nodes = conversation["mapping"].as_object()?;
    let mut chat = TranscriptBuilder::new("chatgpt");
    chat.header.id = non_blank(&conversation["conversation_id"]).or(non_blank(&conversation["id"]));
    chat.header.title = non_blank(&conversation["title"]);
    chat.time = time(&conversation["create_time"]);
    for node in live_branch(nodes, conversation["current_node"].as_str()) {
        let message = &node["message"];
        if is_hidden(message) {
            continue;
        }
        chat.time = time(&message["create_time"]).or(chat.time);
        let text = texts(&message["content"]["parts"]).join("\n");
        match str_of(&message["author"]["role"]) {
            "user" => chat.say(Step::User, &text),
            "assistant" => chat.say(Step::Assistant, &without_citations(&text)),
            _ => {}
        }
    }
    Some(chat.finish())
}

/// The nodes from the root to the current one, or without that to the newest.
fn live_branch<'a>(nodes: &'a Map<String, Value>, current: Option<&str>) -> Vec<&'a Value> {
    let newest = || {
        nodes
            .values()
            .max_by_key(|node| time(&node["message"]["create_time"]))
    };
    let leaf = current.and_then(|id| nodes.get(id)).or_else(newest);
    let ancestors = std::iter::successors(leaf, |node| nodes.get(node["parent"].as_str()?));
    // The count ends the walk even if the parents form a loop.
    let mut branch: Vec<&Value> = ancestors.take(nodes.len()).collect();
    branch.reverse();
    branch
}

fn is_hidden(message: &Value) -> bool {
    let is_for_a_tool = message["recipient"]
        .as_str()
        .is_some_and(|recipient| recipient != "all");
    is_for_a_tool || message["metadata"]["is_visually_hidden_from_conversation"] == true
}

/// The page draws a citation from a reference between two private-use characters.
fn without_citations(text: &str) -> String {
    let mut parts = text.split("\u{e200}cite");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += part.split_once('\u{e201}').map_or(part, |(_, rest)| rest);
    }
    plain
}
