//! Reads tool calls and their outcomes, and follows a command that is polled while it runs.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde_json::Value;
use tomc_engine::{Action, FileChange};

use super::script::calls_in;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::fields::{parse, str_of, texts};
use crate::transcripts::reports::reports_in_statuses;
use crate::transcripts::tools::ExpectedOutput;

/// Of a running command's earlier output, only this much of the end is kept.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
/// The client's lines before an output are shorter than this. A later `Output:` is the command's
/// own.
const MAX_PREAMBLE_BYTES: usize = 400;
/// An output with no exit code says within this many bytes that it failed or was declined.
const VERDICT_BYTES: usize = 120;

/// A command that has not ended yet.
struct RunningCommand {
    /// The call that started the command.
    call_id: String,
    output: String,
}

#[derive(Default)]
pub(super) struct Calls {
    running_by_terminal: FxHashMap<String, RunningCommand>,
    /// The terminal that each polling call asks about, by that call's id.
    terminal_by_poll: FxHashMap<String, String>,
    /// The positions of the commands that were read from the text of the running script.
    scripted_commands: Range<usize>,
}

impl Calls {
    pub(super) fn take_function_call(&mut self, chat: &mut TranscriptBuilder, item: &Value) {
        let input = item["arguments"]
            .as_str()
            .and_then(parse)
            .unwrap_or_default();
        self.take_call(
            chat,
            str_of(&item["call_id"]),
            str_of(&item["name"]),
            &input,
        );
    }

    fn take_call(&mut self, chat: &mut TranscriptBuilder, id: &str, name: &str, input: &Value) {
        if name == "write_stdin" {
            self.terminal_by_poll
                .insert(id.to_owned(), terminal_of(&input["session_id"]));
        } else {
            chat.call(id, name, input);
        }
    }

    /// Reads a script of code mode. Its patches and MCP calls always have events of their own, its
    /// commands have them only in newer rollouts, and its to-dos never do.
    pub(super) fn take_script(&mut self, chat: &mut TranscriptBuilder, id: &str, script: &str) {
        let calls = calls_in(script);
        for (name, input) in &calls {
            if *name == "update_plan" && input["plan"].is_array() {
                chat.call(NO_ID, name, input);
            }
        }
        let start = chat.end();
        // The script's output is that of a call only if it makes no other.
        let id = if calls.len() == 1 { id } else { NO_ID };
        for (name, input) in &calls {
            if *name == "write_stdin" || input["cmd"].is_string() || input["command"].is_string() {
                self.take_call(chat, id, name, input);
            }
        }
        self.scripted_commands = start..chat.end();
    }

    pub(super) fn take_output(&mut self, chat: &mut TranscriptBuilder, id: &str, text: &str) {
        self.scripted_commands = 0..0;
        if chat.expected_output(id) == ExpectedOutput::Progress {
            for report in reports_in_statuses(text) {
                chat.report(&report);
            }
        }
        // Newer releases put lines of their own before the output.
        let (preamble, body) = match text.split_once("Output:\n") {
            Some((preamble, body)) if preamble.len() < MAX_PREAMBLE_BYTES => (preamble, body),
            _ => ("", text),
        };
        // Older releases wrap it in JSON, and a script may print the whole result as JSON.
        let is_script = preamble.starts_with("Script ");
        let wrapper: Value = if is_script || text.starts_with("{\"output\"") {
            parse(if is_script { body } else { text }).unwrap_or_default()
        } else {
            Value::Null
        };
        let mut command = self.command_answered_by(id);
        command.append(wrapper["output"].as_str().unwrap_or(body));
        let code = exit_code_in(preamble)
            .or(wrapper["metadata"]["exit_code"].as_i64())
            .or(wrapper["exit_code"].as_i64());
        let terminal = value_after(preamble, "Process running with session ID ")
            .map(str::to_owned)
            .or(wrapper.get("session_id").map(terminal_of));
        let ending = match (code, terminal) {
            (Some(code), _) => Ending::of_exit_code(code),
            (None, Some(terminal)) => {
                self.running_by_terminal.insert(terminal, command);
                return;
            }
            (None, None) if is_script => Ending::UNRECORDED,
            (None, None) => ending_told_in(&command.output),
        };
        chat.settle(&command.call_id, ending, &command.output);
    }

    /// Reads the event at the end of a command, which tells more than a script's text did.
    pub(super) fn take_finished_command(
        &mut self,
        chat: &mut TranscriptBuilder,
        id: &str,
        run: &Value,
    ) {
        chat.retract(std::mem::take(&mut self.scripted_commands));
        chat.call(id, "shell", run);
        if run["status"] == "declined" {
            chat.settle(id, Ending::Declined, "");
        } else if let Some(code) = run["exit_code"].as_i64() {
            let output = run["aggregated_output"]
                .as_str()
                .unwrap_or(str_of(&run["stderr"]));
            chat.settle(id, Ending::of_exit_code(code), output);
        }
    }

    /// The running command that the call `id` polls, or else that call itself.
    fn command_answered_by(&mut self, id: &str) -> RunningCommand {
        let terminal = self.terminal_by_poll.remove(id);
        let polled = terminal.and_then(|terminal| self.running_by_terminal.remove(&terminal));
        polled.unwrap_or_else(|| RunningCommand {
            call_id: id.to_owned(),
            output: String::new(),
        })
    }
}

impl RunningCommand {
    fn append(&mut self, more: &str) {
        let excess = self.output.len().saturating_sub(MAX_OUTPUT_BYTES);
        self.output.drain(..self.output.floor_char_boundary(excess));
        self.output += more;
    }
}

/// A terminal's id may be a number or a string.
fn terminal_of(id: &Value) -> String {
    id.to_string().replace('"', "")
}

/// The rest of the first line that starts with `lead`.
fn value_after<'a>(preamble: &'a str, lead: &str) -> Option<&'a str> {
    preamble
        .lines()
        .find_map(|line| line.strip_prefix(lead))
        .map(str::trim)
}

fn exit_code_in(preamble: &str) -> Option<i64> {
    let code = value_after(preamble, "Process exited with code ")
        .or(value_after(preamble, "Exit code: "))?;
    code.parse().ok()
}

/// Without an exit code, the client records how a call ended only in words.
fn ending_told_in(output: &str) -> Ending {
    let opening = &output[..output.floor_char_boundary(VERDICT_BYTES)];
    if opening.contains("rejected by user")
        || opening.contains("aborted by user")
        || opening == "aborted"
    {
        Ending::Declined
    } else if opening.contains("command timed out") {
        Ending::Unfinished
    } else if opening.contains("verification failed")
        || opening.starts_with("failed ")
        || opening.contains("_command failed")
    {
        Ending::FAILED
    } else {
        Ending::DONE
    }
}

/// Reads the event at the end of a call to an MCP server.
pub(super) fn take_finished_mcp_call(chat: &mut TranscriptBuilder, id: &str, event: &Value) {
    let call = event.get("invocation").unwrap_or(event);
    let result = event["result"].get("Ok").unwrap_or(&event["result"]);
    let name = format!(
        "mcp__{}__{}",
        str_of(&call["server"]),
        str_of(&call["tool"])
    );
    chat.call(id, &name, &call["arguments"]);
    let output = match &result["structuredContent"] {
        _ if !chat.wants_output(id) => String::new(),
        Value::Null => texts(&result["content"]).join("\n"),
        structured => structured.to_string(),
    };
    let has_failed =
        event["status"] == "failed" || result["isError"] == true || result.get("Err").is_some();
    chat.settle(id, Ending::failed_if(has_failed), &output);
}

/// Reads the event at the end of a patch.
pub(super) fn take_finished_patch(chat: &mut TranscriptBuilder, id: &str, patch: &Value) {
    let changes = patch["changes"].as_object().into_iter().flatten();
    let files = changes.map(|(path, change)| FileChange {
        path: path.clone(),
        is_deleted: change["type"] == "delete",
    });
    chat.act(
        id,
        Action::Change(files.collect()),
        ExpectedOutput::Ordinary,
    );
    let ending = if patch["status"] == "declined" {
        Ending::Declined
    } else {
        Ending::failed_if(patch["status"] == "failed" || patch["success"] == false)
    };
    chat.settle(id, ending, str_of(&patch["stderr"]));
}
