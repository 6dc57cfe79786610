//! Follows the commands and the subagents that go on in the background, and reads the messages in
//! which they, and other agents, report.

use rustc_hash::FxHashMap;
use tomc_engine::Exit;

use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::{each_within, first_tag, within};

const NOTICES: [&str; 3] = [
    "task-notification",
    "agent-notification",
    "bash-notification",
];
const AGENT_MESSAGES: [&str; 3] = ["teammate-message", "agent-message", "cross-session-message"];
/// The client may put a line that starts like this before another session's message.
const AGENT_MESSAGE_LEAD: &str = "Another Claude session sent";

/// Whether a text in the user's name is a notice or an agent's message. What follows such an
/// element is the client's too.
pub(super) fn is_from_agent(text: &str) -> bool {
    let is_agents = |tag: &str| NOTICES.contains(&tag) || AGENT_MESSAGES.contains(&tag);
    first_tag(text.trim_start()).is_some_and(is_agents) || text.starts_with(AGENT_MESSAGE_LEAD)
}

#[derive(Default)]
pub(super) struct Background {
    /// The id of each command's call, by the id that the client gave the running command.
    calls: FxHashMap<String, String>,
}

impl Background {
    /// Says whether a command's result means that it goes on in the background. The client words
    /// that differently for each way of getting there, but always gives an id.
    pub(super) fn take_start(&mut self, call_id: &str, output: &str) -> bool {
        // One search of the whole is far quicker than a look at each line.
        if !output.contains("ID: ") {
            return false;
        }
        let tells_of_start =
            |line: &&str| line.starts_with("Command ") && line.contains("background");
        let mut lines = output.lines().filter(tells_of_start);
        let Some((_, rest)) = lines.find_map(|line| line.split_once("ID: ")) else {
            return false;
        };
        let task_id = rest.split(['.', ')', ' ']).next().unwrap_or_default();
        self.calls.insert(task_id.to_owned(), call_id.to_owned());
        true
    }

    /// Reads a text for which [`is_from_agent`] holds.
    pub(super) fn take_message(&self, chat: &mut TranscriptBuilder, text: &str) {
        for notice in NOTICES.iter().flat_map(|tag| each_within(text, tag)) {
            self.take_notice(chat, notice);
        }
        for message in AGENT_MESSAGES.iter().flat_map(|tag| each_within(text, tag)) {
            // Teammates say in JSON that they are idle or have shut down.
            if !message.starts_with('{') {
                chat.report(message);
            }
        }
    }

    fn take_notice(&self, chat: &mut TranscriptBuilder, notice: &str) {
        let status = first_value(notice, "status");
        let summary = first_value(notice, "summary").unwrap_or_default();
        if let Some(call_id) = self.call_in(notice).or(within(notice, "tool-use-id"))
            && chat.is_command(call_id)
        {
            let code = summary
                .rsplit_once("exit code ")
                .map(|(_, code)| code.trim_end_matches([')', '.']));
            let ending = match (code.and_then(|code| code.parse().ok()), status) {
                (Some(0) | None, Some("completed")) => Ending::Exited(Exit::SuccessWithoutOutput),
                (Some(code), Some("completed" | "failed")) => Ending::of_exit_code(code),
                (None, Some("failed")) => Ending::FAILED,
                _ => Ending::Unfinished,
            };
            chat.settle(
                call_id,
                ending,
                if ending == Ending::FAILED {
                    summary
                } else {
                    ""
                },
            );
        } else if status == Some("completed") {
            chat.report(within(notice, "result").unwrap_or_default());
        }
    }

    /// Reads the result of a call that asks how a command or a subagent is doing.
    pub(super) fn take_progress(&self, chat: &mut TranscriptBuilder, progress: &str) {
        if !matches!(
            first_value(progress, "status"),
            Some("completed" | "failed")
        ) {
            return;
        }
        let output = within(progress, "output").unwrap_or_default();
        if let Some(call_id) = self.call_in(progress) {
            if let Some(code) =
                first_value(progress, "exit_code").and_then(|code| code.parse().ok())
            {
                chat.reopen(call_id);
                chat.settle(call_id, Ending::of_exit_code(code), output);
            }
        } else if first_value(progress, "task_type").is_some_and(|kind| kind.ends_with("agent")) {
            // The subagent's calls are listed before its report.
            let from_last_call = output.rsplit_once("[Tool: ").map(|(_, rest)| rest);
            let after_calls =
                from_last_call.map(|rest| rest.split_once('\n').unwrap_or_default().1);
            chat.report(after_calls.unwrap_or(output));
        }
    }

    fn call_in(&self, text: &str) -> Option<&str> {
        let task_id = ["task-id", "task_id", "shell-id"]
            .iter()
            .find_map(|tag| first_value(text, tag))?;
        self.calls.get(task_id).map(String::as_str)
    }
}

/// The first element with this name. A report that follows it may hold another.
fn first_value<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    each_within(text, tag).first().copied()
}
