//! Reads tool calls and their outcomes, and follows a command that is polled while it runs.

use rustc_hash::FxHashMap;
use serde_json::Value;
use tomc_engine::{Action, FileChange};

use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::{parse, str_of};
use crate::transcripts::tools::{self, ExpectedOutput};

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
}

impl Calls {
    pub(super) fn take_function_call(&mut self, chat: &mut TranscriptBuilder, item: &Value) {
        let id = str_of(&item["call_id"]);
        let name = str_of(&item["name"]);
        let mut input: Value = item["arguments"]
            .as_str()
            .and_then(parse)
            .unwrap_or_default();
        if name == "write_stdin" {
            // A terminal's id may be a number or a string.
            let terminal = input["session_id"].to_string().replace('"', "");
            self.terminal_by_poll.insert(id.to_owned(), terminal);
            return;
        }
        if let Some(project) = &chat.header.folder
            && let Some(command) = command_elsewhere(&input, project)
        {
            input["cmd"] = command.into();
        }
        chat.call(id, name, &input);
    }

    pub(super) fn take_output(&mut self, chat: &mut TranscriptBuilder, id: &str, text: &str) {
        // Older releases wrap the output in JSON, and newer ones put lines of their own before it.
        let wrapper: Value = if text.starts_with("{\"output\"") {
            parse(text).unwrap_or_default()
        } else {
            Value::Null
        };
        let (preamble, body) = match text.split_once("Output:\n") {
            Some((preamble, body)) if preamble.len() < MAX_PREAMBLE_BYTES => (preamble, body),
            _ => ("", text),
        };
        let mut command = self.command_answered_by(id);
        command.append(wrapper["output"].as_str().unwrap_or(body));
        if let Some(terminal) = value_after(preamble, "Process running with session ID ") {
            self.running_by_terminal
                .insert(terminal.to_owned(), command);
            return;
        }
        let ending = match exit_code_in(preamble).or(wrapper["metadata"]["exit_code"].as_i64()) {
            Some(code) => Ending::failed_if(code != 0),
            None => ending_told_in(&command.output),
        };
        chat.settle(&command.call_id, ending, &command.output);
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

/// The same command in another folder is another command, so it is given a `cd`.
fn command_elsewhere(input: &Value, project: &str) -> Option<String> {
    let command = input["cmd"].as_str()?;
    let folder = input["workdir"].as_str()?;
    if folder == project {
        return None;
    }
    let within_project = folder
        .strip_prefix(project)
        .and_then(|rest| rest.strip_prefix('/'));
    let quoted = shlex::try_quote(within_project.unwrap_or(folder)).unwrap_or_default();
    Some(format!("cd {quoted} && {command}"))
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
    } else if opening.contains("verification failed")
        || opening.starts_with("failed ")
        || opening.contains("_command failed")
    {
        Ending::Failed
    } else {
        Ending::Done
    }
}

/// Reads the event at the end of a command.
pub(super) fn take_finished_command(chat: &mut TranscriptBuilder, id: &str, run: &Value) {
    if let Some(action) = tools::command(&run["command"]) {
        chat.act(id, action, tools::expected_output("", run));
    }
    if run["status"] == "declined" {
        chat.settle(id, Ending::Declined, "");
    } else if let Some(code) = run["exit_code"].as_i64() {
        let output = run["aggregated_output"]
            .as_str()
            .unwrap_or(str_of(&run["stderr"]));
        chat.settle(id, Ending::failed_if(code != 0), output);
    }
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
