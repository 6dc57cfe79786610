//! Turns one message into events, without what the client has put around the user's words.

use std::mem::take;

use serde_json::Value;
use tomc_engine::{Event, Step};

use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::{
    items, join_non_empty, str_of, texts, time, within, without_elements,
};
use crate::transcripts::plans::PlanDraft;
use crate::transcripts::tools::{ExpectedOutput, tells_of_limit};

/// What the client has the model say after a compression's summary.
const ACKNOWLEDGEMENT: &str = "Got it. Thanks for the additional context!";
/// The client adds lines that start like this to a command's output.
const TRAILER_STARTS: [&str; 5] = [
    "Exit Code: ",
    "Process Group PGID",
    "Error: (none)",
    "Signal: ",
    "Background PIDs",
];
/// The exit code is among this many last lines. One further up was printed by the command.
const TRAILER_LINES: usize = 8;
/// The result of a command that has no exit code starts like this.
const UNFINISHED_STARTS: [&str; 4] = [
    "Command was automatically cancelled",
    "Command was cancelled",
    "Command moved to background",
    "Command is running in background",
];
/// A compression's summary opens with one of these.
const SUMMARY_STARTS: [&str; 3] = ["<state_snapshot>", "<scratchpad>", "```"];
/// What the user typed during a turn follows one of these, in an element `user_input`.
const STEERING_STARTS: [&str; 2] = ["User steering update:", "User hints:"];
/// A message in the user's name that starts like this is wholly the client's.
const INJECTED_STARTS: [&str; 2] = ["System: Please continue", "Background execution update:"];

/// What the user typed, without the context and the files that the client has added.
pub(in crate::transcripts) fn own_words(content: &Value) -> String {
    let is_injected = |tag: &str| matches!(tag, "session_context" | "hook_context");
    let parts = texts(content).into_iter();
    let text = join_non_empty(parts.map(|part| without_elements(part, is_injected)));
    let before_files = text
        .split("--- Content from referenced files ---")
        .next()
        .unwrap_or_default();
    before_files.trim().to_owned()
}

pub(super) fn is_acknowledgement(message: &Value) -> bool {
    message["type"] == "gemini" && texts(&message["content"]) == [ACKNOWLEDGEMENT]
}

pub(in crate::transcripts) fn summary_in(text: &str) -> &str {
    let after_notes = text
        .rsplit_once("</scratchpad>")
        .map_or(text, |(_, rest)| rest);
    within(after_notes, "state_snapshot").unwrap_or(after_notes)
}

/// Holds what the reading of one message needs of those before it.
#[derive(Default)]
pub(super) struct MessageReader {
    pub(super) project: Option<String>,
    plan_draft: PlanDraft,
}

impl MessageReader {
    pub(super) fn new(project: Option<String>) -> Self {
        Self {
            project,
            ..Self::default()
        }
    }

    pub(super) fn events_of(&mut self, message: &Value) -> Vec<Event> {
        let mut part = TranscriptBuilder::default();
        part.header.folder.clone_from(&self.project);
        part.time = time(&message["timestamp"]);
        part.plan_draft = take(&mut self.plan_draft);
        take_text(&mut part, message);
        for call in items(&message["toolCalls"]) {
            take_tool_call(&mut part, call);
        }
        self.plan_draft = take(&mut part.plan_draft);
        part.finish().events
    }
}

fn take_text(part: &mut TranscriptBuilder, message: &Value) {
    let text = texts(&message["content"]).concat();
    let opens_with = |starts: &[&str]| {
        starts
            .iter()
            .any(|start| text.trim_start().starts_with(start))
    };
    match str_of(&message["type"]) {
        "user" if opens_with(&SUMMARY_STARTS) && text.contains("</state_snapshot>") => {
            part.say(Step::Summary, summary_in(&text));
        }
        "user" if opens_with(&STEERING_STARTS) => {
            part.say(Step::Aside, within(&text, "user_input").unwrap_or(&text));
        }
        "user" if opens_with(&INJECTED_STARTS) => {}
        "user" => {
            let shown = message.get("displayContent").unwrap_or(&message["content"]);
            part.say(Step::User, &own_words(shown));
        }
        "gemini" if text != ACKNOWLEDGEMENT => part.say(Step::Assistant, &text),
        "error" | "warning" if tells_of_limit(&text) => part.say(Step::Limit, &text),
        "info" if text.starts_with("Request cancelled") => part.push(Step::Interrupted),
        _ => {}
    }
}

fn take_tool_call(chat: &mut TranscriptBuilder, call: &Value) {
    let id = str_of(&call["id"]);
    let mut input = call["args"].clone();
    // In plan mode a relative path is within the folder of plans, which only the result shows.
    if let Some(given) = input.get_mut("file_path")
        && let Some(resolved) = call["resultDisplay"].get("filePath")
    {
        given.clone_from(resolved);
    }
    chat.call(id, str_of(&call["name"]), &input);
    let response = &call["result"][0]["functionResponse"]["response"];
    take_result(chat, id, str_of(&call["status"]), response);
}

/// Gives the call `id` its outcome. Qwen Code writes the same statuses and responses.
pub(in crate::transcripts) fn take_result(
    chat: &mut TranscriptBuilder,
    id: &str,
    status: &str,
    response: &Value,
) {
    let reported = response["output"]
        .as_str()
        .unwrap_or(str_of(&response["error"]));
    let output = if chat.wants_output(id) {
        without_trailers(reported)
    } else {
        String::new()
    };
    match status {
        "success" | "error"
            if UNFINISHED_STARTS
                .iter()
                .any(|start| output.trim_start().starts_with(start)) => {}
        // A command that ran is a success to the client, whatever it exited with.
        "success" => {
            let ending = exit_code_in(reported).map_or(Ending::DONE, Ending::of_exit_code);
            chat.settle(id, ending, &output);
        }
        "error" => chat.settle(id, Ending::FAILED, &output),
        "cancelled" => chat.settle(id, Ending::Declined, ""),
        _ => {}
    }
    if chat.expected_output(id) == ExpectedOutput::Approval {
        take_verdict_on_plan(chat, &output);
    }
}

fn take_verdict_on_plan(chat: &mut TranscriptBuilder, output: &str) {
    if output.trim_start().starts_with("Plan approved") {
        chat.approve_plan(None);
    } else if let Some((_, rest)) = output.split_once("User feedback: ") {
        let feedback = rest.rsplit_once("\n\nThe plan is stored at");
        chat.say(Step::Correction, feedback.map_or(rest, |(words, _)| words));
    }
}

fn exit_code_in(output: &str) -> Option<i64> {
    let mut last_lines = output.lines().rev().take(TRAILER_LINES);
    last_lines.find_map(|line| line.strip_prefix("Exit Code: ")?.parse().ok())
}

fn without_trailers(output: &str) -> String {
    let is_trailer = |line: &str| {
        TRAILER_STARTS.iter().any(|start| line.starts_with(start))
            || line.ends_with("untrusted_context>")
    };
    let lines: Vec<&str> = output
        .lines()
        .filter(|line| !is_trailer(line))
        .map(|line| line.trim_start_matches("Output: "))
        .collect();
    lines.join("\n")
}
