//! Sorts a rollout's records by their kinds, and reads the rollout that a fork continues.

use std::io::Read;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tomc_engine::{Step, Transcript};

use super::calls::{Calls, take_finished_mcp_call, take_finished_patch};
use super::home::CodexHome;
use super::messages::{Messages, Speaker, ToldBy};
use super::tokens::TokenReader;
use super::trae::Repeats;
use crate::error::Result;
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{items, non_blank, parse, str_of, texts, within};
use crate::transcripts::records::Records;
use crate::transcripts::tools::tells_of_limit;

/// A fork may be of a fork. A longer chain than this is taken for a loop.
const MAX_FORK_DEPTH: usize = 16;
/// Payloads of these types are frequent or big, and tell us nothing.
const SKIPPED_TYPES: [&str; 2] = ["reasoning", "agent_reasoning"];

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(rename = "type", default)]
    kind: &'a str,
    timestamp: Option<&'a str>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

#[derive(Default)]
pub(super) struct Reader<'a> {
    chat: TranscriptBuilder,
    messages: Messages,
    calls: Calls,
    tokens: TokenReader,
    goal: String,
    /// Only a rollout of TRAE CLI has these.
    repeats: Option<Repeats>,
    home: Option<CodexHome<'a>>,
    /// This is 0 in the rollout that was asked for, 1 in its parent, and so on.
    fork_depth: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(home: Option<CodexHome<'a>>) -> Self {
        Self {
            chat: TranscriptBuilder::new("codex"),
            home,
            ..Self::default()
        }
    }

    /// Reads what follows as TRAE CLI writes it.
    pub(super) fn expect_trae(&mut self) {
        self.chat.header.client = "trae-cli";
        self.repeats.get_or_insert_default();
    }

    pub(super) fn read(&mut self, records: Records<'_>) -> Result<()> {
        records.each(|json| self.take_record(json))
    }

    pub(super) fn finish(self) -> Transcript {
        self.chat.finish()
    }

    fn take_record(&mut self, json: &str) {
        let Ok(record) = serde_json::from_str::<Record<'_>>(json) else {
            if !json.is_empty() {
                self.tokens.note_gap();
            }
            return;
        };
        self.chat.time = record.timestamp.and_then(|time| time.parse().ok());
        let (kind, payload) = match record.payload {
            Some(payload) => (record.kind, payload.get()),
            // The oldest rollouts hold a header and the model's items, with no envelope.
            None if record.kind.is_empty() => ("session_meta", json),
            None => ("response_item", json),
        };
        match leading_type(payload) {
            Some("token_count") => return self.tokens.take_count(&mut self.chat, payload),
            Some(kind) if SKIPPED_TYPES.contains(&kind) => return,
            _ => {}
        }
        let decoded = || parse::<Value>(payload).unwrap_or_default();
        match kind {
            "session_meta" => self.take_header(&decoded()),
            "turn_context" => self.tokens.take_turn_context(payload),
            "event_msg" => self.take_event(&decoded()),
            "response_item" => self.take_item(&decoded()),
            "history_mutation" => self.take_mutation(&decoded()),
            "compacted" => self
                .messages
                .take_summary(&mut self.chat, str_of(&decoded()["message"])),
            _ => {}
        }
    }

    /// Reads TRAE CLI's change to the model's items. One that replaces them only repeats them.
    fn take_mutation(&mut self, mutation: &Value) {
        if mutation["operation"] == "append" {
            for item in items(&mutation["items"]) {
                self.take_item(item);
            }
        }
    }

    fn take_header(&mut self, fields: &Value) {
        str_of(&fields["id"]).clone_into(&mut self.tokens.thread_id);
        if fields["model_provider"] == "trae" {
            self.expect_trae();
        }
        if self.fork_depth == 0 {
            let header = &mut self.chat.header;
            // An old fork repeats its parent's header after its own.
            if header.id.is_some() {
                return;
            }
            header.id = non_blank(&fields["id"]);
            header.folder = non_blank(&fields["cwd"]);
            header.branch = non_blank(&fields["git"]["branch"]);
            header.is_subagent =
                fields["source"].get("subagent").is_some() || fields["thread_source"] == "subagent";
        }
        self.read_parent(&fields["history_base"]);
    }

    /// A fork holds only what came after its parent's first bytes.
    fn read_parent(&mut self, base: &Value) {
        if self.fork_depth < MAX_FORK_DEPTH
            && let Some(home) = self.home
            && let Some(thread_id) = base["thread_id"].as_str()
            && let Some(parent) = home.open_rollout(thread_id)
        {
            let shared_bytes = base["end_byte_offset"].as_u64().unwrap_or(u64::MAX);
            let own_id = std::mem::take(&mut self.tokens.thread_id);
            self.fork_depth += 1;
            // A damaged parent does not cost the fork its own part.
            _ = self.read(Records::new(parent.take(shared_bytes)));
            self.fork_depth -= 1;
            self.tokens.thread_id = own_id;
        }
    }

    fn take_event(&mut self, event: &Value) {
        let call_id = str_of(&event["call_id"]);
        match str_of(&event["type"]) {
            "user_message" => self.take_message(ToldBy::Event, Speaker::User, &event["message"]),
            "agent_message" => {
                self.take_message(ToldBy::Event, Speaker::Assistant, &event["message"])
            }
            "item_completed" => self.take_completed(&event["item"]),
            "exec_command_end" => self
                .calls
                .take_finished_command(&mut self.chat, call_id, event),
            "mcp_tool_call_end" => take_finished_mcp_call(&mut self.chat, call_id, event),
            "token_count" => self.tokens.take_count(&mut self.chat, &event.to_string()),
            "thread_goal_updated" => self.take_goal(event),
            "patch_apply_end" => take_finished_patch(&mut self.chat, call_id, event),
            "task_started" | "turn_started" => self.messages.is_in_task = true,
            "task_complete" | "turn_complete" => {
                self.messages.is_in_task = false;
                self.take_error(&event["error"]);
            }
            "error" => self.take_error(event),
            "turn_aborted" => {
                self.messages.is_in_task = false;
                self.chat.push(Step::Interrupted);
            }
            "thread_rolled_back" => {
                let turns = event["num_turns"].as_u64().unwrap_or_default();
                self.messages.roll_back(&mut self.chat, turns as usize);
            }
            "thread_name_updated" => self.chat.header.title = non_blank(&event["thread_name"]),
            _ => {}
        }
    }

    /// Newer releases have one kind of event for everything that has been completed.
    fn take_completed(&mut self, item: &Value) {
        let id = str_of(&item["id"]);
        let content = &item["content"];
        match str_of(&item["type"]) {
            "UserMessage" => self.take_message(ToldBy::Event, Speaker::User, content),
            "AgentMessage" => self.take_message(ToldBy::Event, Speaker::Assistant, content),
            "CommandExecution" => self.calls.take_finished_command(&mut self.chat, id, item),
            "McpToolCall" => take_finished_mcp_call(&mut self.chat, id, item),
            "Plan" => self.chat.propose(str_of(&item["text"])),
            "FileChange" => take_finished_patch(&mut self.chat, id, item),
            _ => {}
        }
    }

    /// The event comes again whenever the goal's status changes. A goal that is new within a turn
    /// was set by the model.
    fn take_goal(&mut self, event: &Value) {
        let objective = str_of(&event["goal"]["objective"]);
        if objective != self.goal {
            objective.clone_into(&mut self.goal);
            if event["turnId"].is_null() {
                self.messages.take_goal(&mut self.chat, objective);
            }
        }
    }

    /// Of the messages that subagents send, only the last of each can be read.
    fn take_subagent_message(&mut self, item: &Value) {
        let text = texts(&item["content"]).concat();
        if let Some((heading, report)) = text.split_once("\nPayload:\n")
            && heading.contains("FINAL_ANSWER")
        {
            self.chat.report(report);
        }
    }

    fn take_error(&mut self, error: &Value) {
        let notice = error["message"].as_str();
        if error["codex_error_info"] == "usage_limit_exceeded" || notice.is_some_and(tells_of_limit)
        {
            self.chat.say(Step::Limit, notice.unwrap_or("usage limit"));
        }
    }

    fn take_item(&mut self, item: &Value) {
        let id = str_of(&item["call_id"]);
        match str_of(&item["type"]) {
            "message" => self.take_message_item(item),
            "function_call" => self.calls.take_function_call(&mut self.chat, item),
            "agent_message" => self.take_subagent_message(item),
            "custom_tool_call" if item["name"] == "exec" => {
                self.calls
                    .take_script(&mut self.chat, id, str_of(&item["input"]));
            }
            "custom_tool_call" => self.chat.call(id, str_of(&item["name"]), &item["input"]),
            "local_shell_call" => self.chat.call(id, "shell", &item["action"]),
            "function_call_output" | "custom_tool_call_output" => {
                let output = texts(&item["output"]).join("\n");
                self.calls.take_output(&mut self.chat, id, &output);
            }
            _ => {}
        }
    }

    fn take_message_item(&mut self, item: &Value) {
        let speaker = match str_of(&item["role"]) {
            "user" => Speaker::User,
            "assistant" => Speaker::Assistant,
            _ => return,
        };
        let content = &item["content"];
        // The oldest rollouts name their folder only in the context that the model is given.
        if self.chat.header.folder.is_none() {
            let folder = texts(content)
                .into_iter()
                .find_map(|text| within(text, "cwd"));
            self.chat.header.folder = folder.map(str::to_owned);
        }
        self.take_message(ToldBy::Item, speaker, content);
    }

    fn take_message(&mut self, told_by: ToldBy, speaker: Speaker, content: &Value) {
        let Some(repeats) = &mut self.repeats else {
            self.messages
                .take(&mut self.chat, told_by, speaker, content);
            return;
        };
        if repeats.is_first_telling(&self.chat, told_by, speaker, content) {
            self.messages
                .take(&mut self.chat, ToldBy::Event, speaker, content);
        }
    }
}

/// A payload's type, if that is its first field. A payload that is skipped is then never decoded.
fn leading_type(payload: &str) -> Option<&str> {
    payload.strip_prefix("{\"type\":\"")?.split('"').next()
}
