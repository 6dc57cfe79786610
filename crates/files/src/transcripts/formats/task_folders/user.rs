//! Reads a message in the user's name. It is a prompt or the result of a call, and a result too may
//! hold words that the user typed.

use serde_json::Value;
use tomc_engine::Step;

use crate::transcripts::blocks::{blocks_of, take_prompt, words_in};
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::endings::settle_by_output;
use crate::transcripts::fields::{parse, str_of};

/// What the user typed stands in one of these elements.
const TYPED_ELEMENTS: [&str; 4] = ["user_message", "task", "feedback", "answer"];
/// Such an element opens its block, or follows the client's words that start like this. Anywhere
/// else it is in a file that was read.
const TYPED_LEADS: [&str; 3] = ["The user ", "[TASK RESUMPTION]", "Command is still running"];
/// A block that starts like this is the client's own.
const INJECTED_STARTS: [&str; 5] = [
    "<environment_details>",
    "[ERROR] ",
    "[TASK RESUMPTION]",
    "<explicit_instructions",
    "# TODO LIST",
];
const DENIAL_START: &str = "The user denied this operation";
const FAILURE_START: &str = "The tool execution failed";

pub(super) fn take(chat: &mut TranscriptBuilder, content: &Value) {
    let mut has_results = false;
    for block in blocks_of(content, "tool_result") {
        let parts = words_in(&block["content"]);
        take_result(
            chat,
            str_of(&block["tool_use_id"]),
            block["is_error"] == true,
            &parts,
        );
        has_results = true;
    }
    let mut parts = words_in(content);
    let typed: Vec<&str> = parts.iter().filter_map(|part| typed_in(part)).collect();
    parts.retain(|part| {
        !INJECTED_STARTS
            .iter()
            .any(|start| part.trim_start().starts_with(start))
    });
    if let Some(first) = parts.first_mut()
        && let Some(rest) = after_result_heading(first)
    {
        *first = rest;
        take_result(chat, NO_ID, false, &parts);
    } else if !typed.is_empty() {
        take_prompt(chat, typed);
    } else if !has_results {
        take_prompt(chat, parts);
    }
}

/// The result of a call in XML opens with a line such as `[read_file for 'a.rs'] Result:`.
fn after_result_heading(text: &str) -> Option<&str> {
    let (_tool, rest) = text.strip_prefix('[')?.split_once("] Result:")?;
    Some(rest)
}

fn take_result(chat: &mut TranscriptBuilder, id: &str, is_error: bool, parts: &[&str]) {
    let text = parts.join("\n");
    let output = text.trim();
    let fields: Value = parse(output).unwrap_or_default();
    let mut typed: Vec<&str> = parts.iter().filter_map(|part| typed_in(part)).collect();
    let is_denied = fields["status"] == "denied" || output.starts_with(DENIAL_START);
    if is_denied || fields["status"] == "approved" {
        typed.extend(fields["feedback"].as_str());
    }
    if is_denied {
        chat.settle(id, Ending::Declined, "");
        chat.say(Step::Correction, &typed.join("\n"));
        return;
    }
    let has_failed = is_error || fields["status"] == "error" || output.starts_with(FAILURE_START);
    let error = fields["error"].as_str().filter(|_| has_failed);
    settle_by_output(chat, id, has_failed, error.unwrap_or(output));
    take_prompt(chat, typed);
}

fn typed_in(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let has_lead = TYPED_LEADS.iter().any(|lead| text.starts_with(lead));
    TYPED_ELEMENTS.iter().find_map(|tag| {
        let (before, rest) = text.split_once(&format!("<{tag}>"))?;
        let (typed, _attached_files) = rest.split_once(&format!("</{tag}>"))?;
        (before.is_empty() || has_lead).then_some(typed)
    })
}
