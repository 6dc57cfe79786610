//! Reads a tool's result. The client records the user's refusals and answers there too, in set
//! words.

use tomc_engine::Step;

use super::record::{Block, decoded};
use super::typed::{INTERRUPTION, own_words};
use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::texts;

/// An error that starts with one of these means that the tool did not run.
const REFUSALS: [&str; 6] = [
    "The user doesn't want to",
    "Permission to use",
    "Permission for this",
    INTERRUPTION,
    "<tool_use_error>Sibling",
    "<tool_use_error>Cancelled",
];
/// In a refusal, the user's own words follow one of these.
const CORRECTION_LEADS: [&str; 2] = ["the user said:", "reason for the rejection:"];
/// The JSON of the user's answer to a dialog has one of these near its start.
const DIALOG_STARTS: [&str; 2] = ["\"User has a", "\"Your questions have"];
/// Only this much of a result's JSON is searched for those, so that most results are never decoded.
const DIALOG_START_BYTES: usize = 60;

pub(super) fn take_result(chat: &mut TranscriptBuilder, block: &Block<'_>) {
    let is_error = block.is_error == Some(true);
    let is_dialog = is_answer_to_dialog(block);
    let output = if is_error || is_dialog || chat.wants_output(block.id) {
        texts(&decoded(block.content)).join("\n")
    } else {
        String::new()
    };
    if is_error && REFUSALS.iter().any(|start| output.starts_with(start)) {
        chat.settle(block.id, Ending::Declined, "");
        if let Some(correction) = correction_in(&output) {
            chat.say(Step::Correction, correction);
        }
        return;
    }
    // A command in the background gets its outcome from a later notice.
    if !output.starts_with("Command running in background") {
        chat.settle(block.id, Ending::failed_if(is_error), &output);
    }
    if output.starts_with("User has approved your plan") {
        if let Some(plan) = plan_in(&output) {
            chat.say(Step::Plan, plan);
        }
    } else if is_dialog && let Some(answers) = answers_in(&output) {
        chat.say(Step::Aside, answers);
    }
}

fn is_answer_to_dialog(block: &Block<'_>) -> bool {
    let json = block.content.map_or("", |raw| raw.get());
    let opening = &json[..json.floor_char_boundary(DIALOG_START_BYTES)];
    DIALOG_STARTS.iter().any(|start| opening.contains(start))
}

fn correction_in(refusal: &str) -> Option<&str> {
    let (_, rest) = CORRECTION_LEADS
        .iter()
        .find_map(|lead| refusal.split_once(lead))?;
    let words = rest.split("\n\nNote: The user's next message").next()?;
    Some(own_words(words))
}

fn plan_in(approval: &str) -> Option<&str> {
    let (_, rest) = approval.split_once("## Approved Plan")?;
    let (_end_of_heading, plan) = rest.split_once('\n')?;
    Some(plan)
}

fn answers_in(output: &str) -> Option<&str> {
    let (_, rest) = output.split_once(": ")?;
    Some(
        rest.rsplit_once(". You can now continue")
            .map_or(rest, |(answers, _)| answers),
    )
}
