//! Claude Code's session files: a tree of records, of which one branch is live.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tomc_engine::{Step, Transcript};

use super::log::{Ending, Log, key};
use super::records::{Records, parse, string, texts, within, without_elements};
use crate::Result;

/// The starts of the names of the elements that the client adds to the user's messages.
const INJECTED: [&str; 9] = [
    "system-reminder",
    "command-",
    "local-command-",
    "bash-",
    "ide_",
    "task-notification",
    "user-prompt-submit-hook",
    "session-start-hook",
    "teammate-message",
];
/// The arguments of these are for the client, not for the assistant.
const CLIENT_COMMANDS: &str = "/add-dir /clear /color /compact /config /copy /effort /export /fast /login /mcp /model /plugin /rename /resume /theme";

/// Big fields stay undecoded until they are known to matter.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    uuid: Option<&'a str>,
    parent_uuid: Option<&'a str>,
    logical_parent_uuid: Option<&'a str>,
    leaf_uuid: Option<&'a str>,
    session_id: Option<&'a str>,
    timestamp: Option<&'a str>,
    cwd: Option<String>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    operation: Option<&'a str>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    #[serde(borrow, alias = "customTitle", alias = "aiTitle")]
    summary: Option<&'a RawValue>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    attachment: Option<&'a RawValue>,
    #[serde(borrow)]
    message: Message<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    id: Option<&'a str>,
    model: Option<&'a str>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(alias = "tool_use_id")]
    id: &'a str,
    name: &'a str,
    is_error: Option<bool>,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow, alias = "input")]
    content: Option<&'a RawValue>,
}

fn decoded(raw: Option<&RawValue>) -> Value {
    raw.and_then(|raw| parse(raw.get())).unwrap_or_default()
}

fn blocks(content: Option<&RawValue>) -> Vec<Block<'_>> {
    match content {
        Some(list) if list.get().starts_with('[') => {
            serde_json::from_str(list.get()).unwrap_or_default()
        }
        text => vec![Block {
            kind: "text",
            text,
            ..Block::default()
        }],
    }
}

/// A record of the tree. Its events run from `start` to the next node's.
struct Node {
    parent: Option<u32>,
    start: u32,
    is_prompt: bool,
    /// The id of the assistant's message that it is a part of, or 0.
    reply: u64,
}

#[derive(Default)]
struct Reader {
    log: Log,
    nodes: Vec<Node>,
    by_uuid: FxHashMap<u64, u32>,
    /// The newest message.
    leaf: Option<u32>,
    /// The id and position of the last reply's text.
    reply: Option<(u64, usize)>,
    /// What was typed while the assistant worked, and has not been delivered.
    queue: Vec<String>,
    /// The last such text to be delivered, which newer releases record twice.
    interjection: String,
    has_main_chain: bool,
    custom_title: Option<String>,
    summaries: Vec<(u64, String)>,
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut reader = Reader {
        log: Log::new("claude-code"),
        ..Reader::default()
    };
    records.each(|json| _ = serde_json::from_str(json).map(|record| reader.take(&record)))?;
    reader.retract_dead_branches();
    reader.add_undelivered();

    let Reader {
        mut log,
        by_uuid,
        custom_title,
        summaries,
        ..
    } = reader;
    // A file may open with the summaries of other sessions.
    let summary = summaries
        .into_iter()
        .rfind(|(leaf, _)| by_uuid.contains_key(leaf))
        .map(|(_, summary)| summary);
    log.about.title = custom_title.or(log.about.title).or(summary);
    log.about.id = log
        .about
        .id
        .or_else(|| Some(path?.file_stem()?.to_str()?.to_owned()));
    Ok(log.finish())
}

impl Reader {
    fn take(&mut self, record: &Record<'_>) {
        let is_message = matches!(record.kind, "user" | "assistant");
        let is_sidechain = record.is_sidechain == Some(true);
        if is_message && !is_sidechain && !self.has_main_chain {
            // Old releases warm up a subagent in the session's own file.
            (self.has_main_chain, self.log.about.is_subagent) = (true, false);
            self.log.retract(0..self.log.end());
        }
        if is_sidechain && self.has_main_chain
            || record
                .uuid
                .is_some_and(|uuid| self.by_uuid.contains_key(&key(uuid)))
        {
            return;
        }
        self.log.at = record.timestamp.and_then(|time| time.parse().ok());
        if is_message || record.uuid.is_some() {
            self.add_node(record);
        }
        if is_message {
            self.leaf = Some(self.nodes.len() as u32 - 1);
            self.log.about.is_subagent = is_sidechain;
            // A resumed session starts with the records, and the id, of the one before.
            self.log.about.id = record
                .session_id
                .map(str::to_owned)
                .or(self.log.about.id.take());
            self.log.about.folder = self.log.about.folder.take().or_else(|| record.cwd.clone());
        }
        match record.kind {
            "user" => self.user(record),
            "assistant" => self.assistant(record),
            "queue-operation" => self.queue(record),
            "attachment"
                if record
                    .attachment
                    .is_some_and(|attachment| attachment.get().contains("\"queued_command\"")) =>
            {
                let attachment = decoded(record.attachment);
                if attachment["type"] == "queued_command" && attachment["isMeta"] != true {
                    self.interject(texts(&attachment["prompt"]).join("\n"));
                }
            }
            "custom-title" => self.custom_title = string(&decoded(record.summary)),
            "ai-title" => self.log.about.title = string(&decoded(record.summary)),
            "summary" => self.summaries.extend(
                record
                    .leaf_uuid
                    .map(key)
                    .zip(string(&decoded(record.summary))),
            ),
            _ => {}
        }
    }

    fn add_node(&mut self, record: &Record<'_>) {
        let previous = (self.nodes.len() as u32).checked_sub(1);
        let parent = match record.parent_uuid.or(record.logical_parent_uuid) {
            // Real files name parents that were never written.
            Some(parent) => self.by_uuid.get(&key(parent)).copied().or(previous),
            // The user went back to before their first message.
            None if record.kind == "user"
                && record.uuid.is_some()
                && record.is_compact_summary != Some(true) =>
            {
                None
            }
            None => previous,
        };
        self.by_uuid
            .extend(record.uuid.map(|uuid| (key(uuid), self.nodes.len() as u32)));
        let reply = if record.kind == "assistant" {
            record.message.id.or(record.uuid).map_or(0, key)
        } else {
            0
        };
        self.nodes.push(Node {
            parent,
            start: self.log.end() as u32,
            is_prompt: false,
            reply,
        });
    }

    /// Parallel calls and their results also lie beside the live branch, so a side branch is dead
    /// only from a prompt or another reply on.
    fn retract_dead_branches(&mut self) {
        let mut is_live = vec![false; self.nodes.len()];
        let mut live_replies = FxHashSet::from_iter([0]);
        for at in std::iter::successors(self.leaf, |&at| self.nodes[at as usize].parent) {
            is_live[at as usize] = true;
            live_replies.insert(self.nodes[at as usize].reply);
        }
        for (at, node) in self.nodes.iter().enumerate() {
            is_live[at] |= node.parent.is_none_or(|parent| is_live[parent as usize])
                && !node.is_prompt
                && live_replies.contains(&node.reply);
            if !is_live[at] {
                let end = self
                    .nodes
                    .get(at + 1)
                    .map_or(self.log.end(), |next| next.start as usize);
                self.log.retract(node.start as usize..end);
            }
        }
    }

    fn user(&mut self, record: &Record<'_>) {
        let mut typed = Vec::new();
        for block in blocks(record.message.content) {
            match block.kind {
                "tool_result" => self.result(&block),
                "text" if record.is_meta != Some(true) => {
                    typed.extend(string(&decoded(block.text)))
                }
                _ => {}
            }
        }
        if record.is_compact_summary == Some(true) {
            return self.log.say(Step::Summary, &typed.join("\n"));
        }
        let start = self.log.end();
        if typed
            .extract_if(.., |text| text.starts_with("[Request interrupted"))
            .count()
            > 0
        {
            self.log.push(Step::Interrupted);
        }
        for text in typed
            .iter()
            .filter(|text| text.trim_start().starts_with("<command-"))
        {
            let name = within(text, "command-name")
                .filter(|name| CLIENT_COMMANDS.split(' ').all(|known| known != *name));
            // A command that is a prompt for the assistant has its message before its name.
            let arguments = within(text, "command-args").unwrap_or_default();
            if let Some(name) = name.filter(|_| {
                !arguments.is_empty() || text.trim_start().starts_with("<command-message>")
            }) {
                self.log.say(Step::Aside, &format!("{name} {arguments}"));
            }
        }
        // A command that ran in the background ends with one of these.
        for notice in typed
            .iter()
            .filter_map(|text| within(text, "task-notification"))
        {
            let ending = match within(notice, "status") {
                Some("completed") => Ending::Done,
                Some("failed") => Ending::Failed,
                _ => Ending::Declined,
            };
            self.log.settle(
                within(notice, "tool-use-id").unwrap_or("?"),
                ending,
                within(notice, "summary").unwrap_or_default(),
            );
        }
        let words: Vec<&str> = typed
            .iter()
            .map(|text| own_words(text))
            .filter(|words| !words.is_empty())
            .collect();
        self.log.say(Step::User, &words.join("\n"));
        if let Some(node) = self.nodes.last_mut() {
            node.is_prompt = self.log.end() > start;
        }
    }

    fn result(&mut self, block: &Block<'_>) {
        let is_error = block.is_error == Some(true);
        let opening = block
            .content
            .map_or("", |raw| &raw.get()[..raw.get().floor_char_boundary(60)]);
        let is_dialog = ["\"User has a", "\"Your questions have"]
            .iter()
            .any(|start| opening.contains(start));
        let output = if is_error || is_dialog || self.log.wants_output(block.id) {
            texts(&decoded(block.content)).join("\n")
        } else {
            String::new()
        };

        let refusals = [
            "The user doesn't want to",
            "Permission to use",
            "Permission for this",
            "[Request interrupted",
            "<tool_use_error>Sibling",
            "<tool_use_error>Cancelled",
        ];
        if is_error && refusals.iter().any(|start| output.starts_with(start)) {
            self.log.settle(block.id, Ending::Declined, "");
            let correction = ["the user said:", "reason for the rejection:"]
                .iter()
                .find_map(|lead| output.split_once(lead));
            let correction = correction.map_or("", |(_, words)| {
                words
                    .split("\n\nNote: The user's next message")
                    .next()
                    .unwrap_or(words)
            });
            return self.log.say(Step::Correction, own_words(correction));
        }
        if !output.starts_with("Command running in background") {
            self.log
                .settle(block.id, Ending::failed_if(is_error), &output);
        }
        if output.starts_with("User has approved your plan") {
            let plan = output
                .split_once("## Approved Plan")
                .and_then(|(_, rest)| rest.split_once('\n'));
            self.log.say(Step::Plan, plan.map_or("", |(_, plan)| plan));
        } else if let Some((_, answers)) = is_dialog.then(|| output.split_once(": ")).flatten() {
            self.log.say(
                Step::Aside,
                answers
                    .rsplit_once(". You can now continue")
                    .map_or(answers, |(answers, _)| answers),
            );
        }
    }

    fn assistant(&mut self, record: &Record<'_>) {
        let is_notice = record.is_api_error_message == Some(true)
            || record.message.model == Some("<synthetic>");
        let id = record.message.id.map(key);
        for block in blocks(record.message.content) {
            let text = string(&decoded(block.text)).unwrap_or_default();
            match (block.kind, self.reply) {
                ("tool_use", _) => self.log.call(block.id, block.name, &decoded(block.content)),
                ("text", _)
                    if is_notice
                        && (decoded(record.error) == "rate_limit"
                            || super::tools::tells_of_limit(&text)) =>
                {
                    self.log.say(Step::Limit, &text);
                }
                ("text", _) if is_notice || text.is_empty() => {}
                ("text", Some((known, position))) if Some(known) == id => {
                    self.log.continue_reply(position, &text)
                }
                ("text", _) => {
                    self.reply = id.map(|id| (id, self.log.end()));
                    self.log.say(Step::Assistant, &text);
                }
                _ => {}
            }
        }
    }

    /// A queued text that is dequeued becomes a prompt. One that is removed was slipped into the running turn.
    fn queue(&mut self, record: &Record<'_>) {
        match record.operation.unwrap_or_default() {
            "enqueue" => self.queue.push(texts(&decoded(record.content)).join("\n")),
            "remove" if !self.queue.is_empty() => {
                let text = self.queue.remove(0);
                self.interject(text);
            }
            "dequeue" if !self.queue.is_empty() => _ = self.queue.remove(0),
            _ => self.queue.clear(),
        }
    }

    /// What was still waiting when the limit came is the user's last word.
    fn add_undelivered(&mut self) {
        let last = self.log.end().saturating_sub(1);
        let Some(limit @ Step::Limit(_)) = self
            .log
            .step(last)
            .cloned()
            .filter(|_| !self.queue.is_empty())
        else {
            return;
        };
        self.log.retract(last..last + 1);
        std::mem::take(&mut self.queue)
            .into_iter()
            .for_each(|text| self.interject(text));
        self.log.push(limit);
    }

    fn interject(&mut self, text: String) {
        if text != self.interjection {
            self.log.say(Step::Aside, own_words(&text));
            self.interjection = text;
        }
    }
}

fn own_words(text: &str) -> &str {
    without_elements(text, |tag| {
        INJECTED.iter().any(|start| tag.starts_with(start))
    })
}
