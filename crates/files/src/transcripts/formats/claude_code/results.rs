//! Reads a tool's result. The client records the user's refusals, answers and approvals there too.

use serde_json::Value;
use tomc_engine::Step;

use super::background::Background;
use super::record::{Block, Record, decoded};
use super::typed::{INTERRUPTION, own_words};
use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::texts;
use crate::transcripts::tools::ExpectedOutput;

/// An error that starts with one of these means that the tool did not run.
const REFUSALS: [&str; 8] = [
    "The user doesn't want to",
    "Permission to use",
    "Permission for this",
    INTERRUPTION,
    SKIPPED,
    "PreToolUse:",
    "<tool_use_error>Sibling",
    "<tool_use_error>Cancelled",
];
const SKIPPED: &str = "[Tool call ";
/// In a refusal, the user's own words follow one of these.
const CORRECTION_LEADS: [&str; 2] = ["the user said:", "reason for the rejection:"];
/// When the user leaves a dialog in order to talk it over, the client writes this in their name.
const LEFT_DIALOG: &str = "The user wants to clarify";

pub(super) fn take_result(
    chat: &mut TranscriptBuilder,
    background: &mut Background,
    record: &Record<'_>,
    block: &Block<'_>,
) {
    let id = block.id;
    let is_error = block.is_error == Some(true);
    let output = if is_error || chat.wants_output(id) {
        texts(&decoded(block.content)).join("\n")
    } else {
        String::new()
    };
    let is_refused = is_error && REFUSALS.iter().any(|start| output.starts_with(start));
    if is_refused || output.starts_with(SKIPPED) {
        chat.settle(id, Ending::Declined, "");
        if let Some(correction) = correction_in(&output) {
            chat.say(Step::Correction, correction);
        }
        return;
    }
    let ending = if !chat.is_command(id) {
        Ending::failed_if(is_error)
    } else if is_error {
        ending_of_failed_command(&output)
    } else if background.take_start(id, &output) {
        Ending::Unfinished
    } else {
        Ending::DONE
    };
    let expected = chat.expected_output(id);
    let fields = match expected {
        ExpectedOutput::Answers => decoded(record.tool_use_result),
        _ => Value::Null,
    };
    chat.settle_with_fields(id, ending, &output, &fields);
    match expected {
        ExpectedOutput::Approval if !is_error => chat.approve_plan(plan_in(&output)),
        ExpectedOutput::Progress => background.take_progress(chat, &output),
        _ => {}
    }
}

fn ending_of_failed_command(output: &str) -> Ending {
    // The client's own error means that the shell was never started.
    if output.starts_with("<tool_use_error>") {
        return Ending::Declined;
    }
    let is_stopped =
        |line: &str| line.starts_with("Command timed out") || line.starts_with(INTERRUPTION);
    if output.lines().any(is_stopped) {
        return Ending::Unfinished;
    }
    let first_line = output.lines().next().unwrap_or_default();
    let code = first_line
        .strip_prefix("Exit code ")
        .and_then(|code| code.parse().ok());
    code.map_or(Ending::FAILED, Ending::of_exit_code)
}

fn correction_in(refusal: &str) -> Option<&str> {
    let (_, rest) = CORRECTION_LEADS
        .iter()
        .find_map(|lead| refusal.split_once(lead))?;
    let words = rest.split("\n\nNote: The user's next message").next()?;
    if words.trim_start().starts_with(LEFT_DIALOG) {
        return None;
    }
    Some(own_words(words))
}

fn plan_in(approval: &str) -> Option<&str> {
    let (_, rest) = approval.split_once("## Approved Plan")?;
    let (_end_of_heading, plan) = rest.split_once('\n')?;
    Some(plan)
}
