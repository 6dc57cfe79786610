//! Turns a session's records into events, one record at a time.

use serde_json::value::RawValue;
use tomc_engine::{Step, Transcript};

use super::background::{Background, is_from_agent};
use super::record::{Block, Record, decoded};
use super::results::take_result;
use super::summary;
use super::tokens::take_tokens;
use super::tree::Tree;
use super::typed::{is_client_command, take_plan_to_implement, take_texts};
use crate::transcripts::builder::{Fingerprint, TranscriptBuilder};
use crate::transcripts::fields::{str_of, texts};
use crate::transcripts::tools::tells_of_limit;

/// A message whose `origin` is of one of these kinds is no person's.
const AGENT_ORIGINS: [&str; 4] = [
    "task-notification",
    "peer",
    "coordinator",
    "auto-continuation",
];

/// Newer releases record a text that was slipped into a running turn in both of these ways.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Delivery {
    Queue,
    Attachment,
}

/// A message of the assistant's, whose text may go on in later records.
struct OpenReply {
    id: Fingerprint,
    position: usize,
}

/// A title that the client has given to the session that ends with some record.
struct SessionSummary {
    last_record: Fingerprint,
    text: String,
}

#[derive(Default)]
pub(super) struct Reader {
    chat: TranscriptBuilder,
    tree: Tree,
    open_reply: Option<OpenReply>,
    /// What was typed while the assistant worked, and has not been delivered.
    queue: Vec<String>,
    /// The texts of this turn whose delivery has been recorded in only one way so far.
    unpaired: Vec<(Delivery, Fingerprint)>,
    background: Background,
    /// A message has come that is not a subagent's.
    has_main_chain: bool,
    custom_title: Option<String>,
    summaries: Vec<SessionSummary>,
}

impl Reader {
    pub(super) fn new() -> Self {
        Self {
            chat: TranscriptBuilder::new("claude-code"),
            ..Self::default()
        }
    }

    pub(super) fn take(&mut self, record: &Record<'_>, blocks: &[Block<'_>]) {
        take_tokens(&mut self.chat.token_uses, record);
        let is_sidechain = record.is_sidechain == Some(true);
        if record.is_message() && !is_sidechain && !self.has_main_chain {
            self.begin_main_chain();
        }
        let is_repeat = record
            .uuid
            .is_some_and(|uuid| self.tree.has(Fingerprint::of(uuid)));
        if is_repeat || (is_sidechain && self.has_main_chain) {
            return;
        }
        self.chat.time = record.timestamp.and_then(|time| time.parse().ok());
        if record.is_message() || record.uuid.is_some() {
            self.tree.add(record, self.chat.end());
        }
        if record.is_message() {
            self.update_header(record);
        }
        match record.kind {
            "user" => self.take_user_message(record, blocks),
            "assistant" => self.take_assistant_message(record, blocks),
            "queue-operation" => self.take_queue_operation(record),
            "attachment" => self.take_attachment(record.attachment),
            "custom-title" => self.custom_title = record.title(),
            "ai-title" => self.chat.header.title = record.title(),
            "summary" => self.take_summary(record),
            _ => {}
        }
    }

    /// Old releases warm up a subagent in the session's own file, and that is no part of the chat.
    fn begin_main_chain(&mut self) {
        self.has_main_chain = true;
        self.chat.header.is_subagent = false;
        self.chat.retract(0..self.chat.end());
    }

    fn update_header(&mut self, message: &Record<'_>) {
        let header = &mut self.chat.header;
        header.is_subagent = message.is_sidechain == Some(true);
        // The last id counts, since a resumed session starts with the records of the one before.
        if let Some(id) = message.session_id {
            header.id = Some(id.to_owned());
        }
        if header.folder.is_none() {
            header.folder = message.cwd.clone();
        }
        self.chat.shell_folder.clone_from(&message.cwd);
        self.chat
            .note_branch(message.git_branch.as_deref().unwrap_or_default());
    }

    fn take_user_message(&mut self, record: &Record<'_>, blocks: &[Block<'_>]) {
        let mut typed = Vec::new();
        // Beside a result stands what the user typed as they allowed the call.
        let is_within_turn = blocks.iter().any(|block| block.kind == "tool_result");
        for block in blocks {
            match block.kind {
                "tool_result" => take_result(&mut self.chat, &mut self.background, record, block),
                "text" => typed.extend(block.text()),
                _ => {}
            }
        }
        if record.is_compact_summary == Some(true) {
            self.chat
                .say(Step::Summary, summary::own_text(&typed.join("\n")));
            return;
        }
        if record.is_meta == Some(true) || is_agents(&decoded(record.origin)) {
            typed.retain(|text| is_from_agent(text));
        }
        let end_before = self.chat.end();
        let is_prompt = !is_within_turn && !typed.iter().all(|text| is_from_agent(text));
        match (decoded(record.plan_content).as_str(), &typed[..]) {
            (Some(plan), [message]) if message.contains(plan) => {
                take_plan_to_implement(&mut self.chat, message, plan);
            }
            _ if is_within_turn => take_texts(&mut self.chat, &self.background, Step::Aside, typed),
            _ => take_texts(&mut self.chat, &self.background, Step::User, typed),
        }
        if is_prompt && self.chat.end() > end_before {
            self.unpaired.clear();
            self.tree.mark_prompt();
        }
    }

    fn take_assistant_message(&mut self, record: &Record<'_>, blocks: &[Block<'_>]) {
        // The client writes its own notices in the assistant's name.
        let is_notice = record.is_api_error_message == Some(true)
            || record.message.model == Some("<synthetic>");
        for block in blocks {
            let text = block.text().unwrap_or_default();
            match block.kind {
                "tool_use" => self
                    .chat
                    .call(block.id, block.name, &decoded(block.content)),
                "text" if is_notice => self.take_notice(record, &text),
                "text" if !text.is_empty() => self.add_to_reply(record.message.id, &text),
                _ => {}
            }
        }
    }

    fn take_notice(&mut self, record: &Record<'_>, text: &str) {
        if decoded(record.error) == "rate_limit" || tells_of_limit(text) {
            self.chat.say(Step::Limit, text);
        }
    }

    fn add_to_reply(&mut self, message_id: Option<&str>, text: &str) {
        let id = message_id.map(Fingerprint::of);
        match &self.open_reply {
            Some(reply) if Some(reply.id) == id => self.chat.continue_reply(reply.position, text),
            _ => {
                let position = self.chat.end();
                self.open_reply = id.map(|id| OpenReply { id, position });
                self.chat.say(Step::Assistant, text);
            }
        }
    }

    /// A queued text that is dequeued becomes a prompt. One that is removed was slipped into the
    /// running turn.
    fn take_queue_operation(&mut self, record: &Record<'_>) {
        let text = texts(&decoded(record.content)).join("\n");
        match record.operation.unwrap_or_default() {
            "enqueue" => self.queue.push(text),
            "remove" => {
                if let Some(delivered) = self.take_from_queue(&text) {
                    self.interject(Delivery::Queue, delivered);
                }
            }
            "dequeue" => _ = self.take_from_queue(&text),
            _ => self.queue.clear(),
        }
    }

    /// Only newer releases name the text that leaves the queue. The user's go before any notice.
    fn take_from_queue(&mut self, named: &str) -> Option<String> {
        let place = self.queue.iter().position(|text| text == named);
        let place = place.or_else(|| self.queue.iter().position(|text| !is_from_agent(text)));
        (!self.queue.is_empty()).then(|| self.queue.remove(place.unwrap_or(0)))
    }

    /// Only an attachment that delivers a queued text matters, and the others are not decoded.
    fn take_attachment(&mut self, raw: Option<&RawValue>) {
        if !raw.is_some_and(|raw| raw.get().contains("\"queued_command\"")) {
            return;
        }
        let attachment = decoded(raw);
        let text = texts(&attachment["prompt"]).join("\n");
        let is_typed = attachment["isMeta"] != true && !is_agents(&attachment["origin"]);
        if attachment["type"] == "queued_command" && (is_typed || is_from_agent(&text)) {
            self.interject(Delivery::Attachment, text);
        }
    }

    fn take_summary(&mut self, record: &Record<'_>) {
        if let Some(uuid) = record.leaf_uuid
            && let Some(text) = record.title()
        {
            self.summaries.push(SessionSummary {
                last_record: Fingerprint::of(uuid),
                text,
            });
        }
    }

    fn interject(&mut self, delivery: Delivery, text: String) {
        let fingerprint = Fingerprint::of(&text);
        let is_twin =
            |&(other, known): &(Delivery, Fingerprint)| other != delivery && known == fingerprint;
        if let Some(twin) = self.unpaired.iter().position(is_twin) {
            self.unpaired.remove(twin);
        } else if !is_client_command(&text) {
            self.unpaired.push((delivery, fingerprint));
            take_texts(&mut self.chat, &self.background, Step::Aside, vec![text]);
        }
    }

    /// What was still waiting when the limit came is the user's last word, and goes before the
    /// limit.
    fn add_undelivered(&mut self) {
        if self.queue.is_empty() {
            return;
        }
        let last = self.chat.end().saturating_sub(1);
        let Some(limit @ Step::Limit(_)) = self.chat.step(last).cloned() else {
            return;
        };
        self.chat.retract(last..last + 1);
        for text in std::mem::take(&mut self.queue) {
            self.interject(Delivery::Queue, text);
        }
        self.chat.push(limit);
    }

    pub(super) fn finish(mut self) -> Transcript {
        self.tree.retract_dead_branches(&mut self.chat);
        self.add_undelivered();
        // A file may open with the summaries of other sessions.
        let own_summary = self
            .summaries
            .into_iter()
            .rfind(|summary| self.tree.has(summary.last_record))
            .map(|summary| summary.text);
        let mut chat = self.chat.finish();
        chat.title = self.custom_title.or(chat.title).or(own_summary);
        chat
    }
}

fn is_agents(origin: &serde_json::Value) -> bool {
    AGENT_ORIGINS.contains(&str_of(&origin["kind"]))
}
