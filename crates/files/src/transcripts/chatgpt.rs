//! One conversation of a ChatGPT export: a tree, of which the branch to `current_node` is live.

use serde_json::Value;
use tomc_engine::{Step, Transcript};

use super::log::Log;
use super::records::{parse, string, texts, time};

pub(super) fn read(json: &str) -> Option<Transcript> {
    let chat: Value = parse(json)?;
    let nodes = chat["mapping"].as_object()?;
    let newest = || {
        nodes
            .values()
            .max_by_key(|node| time(&node["message"]["create_time"]))
    };
    let leaf = chat["current_node"]
        .as_str()
        .and_then(|id| nodes.get(id))
        .or_else(newest);
    let branch: Vec<&Value> =
        std::iter::successors(leaf, |node| nodes.get(node["parent"].as_str()?))
            .take(nodes.len())
            .collect();

    let mut log = Log::new("chatgpt");
    log.about.id = string(&chat["conversation_id"]).or(string(&chat["id"]));
    log.about.title = string(&chat["title"]);
    log.at = time(&chat["create_time"]);
    for message in branch.into_iter().rev().map(|node| &node["message"]) {
        let is_for_a_tool = message["recipient"]
            .as_str()
            .is_some_and(|recipient| recipient != "all");
        if is_for_a_tool || message["metadata"]["is_visually_hidden_from_conversation"] == true {
            continue;
        }
        log.at = time(&message["create_time"]).or(log.at);
        let text = texts(&message["content"]["parts"]).join("\n");
        match message["author"]["role"].as_str() {
            Some("user") => log.say(Step::User, &text),
            Some("assistant") => log.say(Step::Assistant, &without_citations(&text)),
            _ => {}
        }
    }
    Some(log.finish())
}

/// The page draws a citation from a reference between two private-use characters.
fn without_citations(text: &str) -> String {
    let mut parts = text.split("\u{e200}cite");
    let start = parts.next();
    start
        .into_iter()
        .chain(parts.map(|part| part.split_once('\u{e201}').map_or(part, |(_, rest)| rest)))
        .collect()
}
