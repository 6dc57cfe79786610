//! What both of Kimi's clients do alike: a reply comes in parts, and a result has a flag for errors.

use serde_json::Value;
use tomc_engine::Step;

use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::endings::settle_by_flag;
use crate::transcripts::fields::str_of;
use crate::transcripts::tools::ExpectedOutput;

/// A subagent's report follows this, after the client's lines about the subagent.
const REPORT_LEAD: &str = "\n[summary]\n";
/// The result of a command that goes on in the background starts like this.
const BACKGROUND_START: &str = "task_id: ";

/// The reply of the present step. A step is one request to the model.
#[derive(Default)]
pub(super) struct Reply {
    step_id: String,
    /// There is no position until the step has said something.
    position: Option<usize>,
}

impl Reply {
    pub(super) fn enter_step(&mut self, id: &str) {
        if self.step_id != id {
            id.clone_into(&mut self.step_id);
            self.position = None;
        }
    }

    pub(super) fn take_part(&mut self, chat: &mut TranscriptBuilder, part: &Value) {
        let text = str_of(&part["text"]);
        if part["type"] != "text" || text.trim().is_empty() {
            return;
        }
        if let Some(position) = self.position {
            chat.continue_reply(position, text);
        } else {
            self.position = Some(chat.end());
            chat.say(Step::Assistant, text);
        }
    }
}

pub(super) fn take_result(chat: &mut TranscriptBuilder, id: &str, is_error: bool, output: &str) {
    if output.starts_with(BACKGROUND_START) {
        chat.settle(id, Ending::Unfinished, "");
        return;
    }
    let expected = chat.expected_output(id);
    let output = match output.split_once(REPORT_LEAD) {
        Some((_, report)) if expected == ExpectedOutput::Report => report,
        _ => output,
    };
    settle_by_flag(chat, id, is_error, output);
    if expected == ExpectedOutput::Approval && output.starts_with("Exited plan mode") {
        chat.approve_plan(None);
    }
}
