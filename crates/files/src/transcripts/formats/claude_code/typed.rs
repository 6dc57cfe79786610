//! Separates what the user typed from what the client has written in the user's name.

use tomc_engine::Step;

use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::{join_non_empty, within, without_elements};

/// The starts of the names of the elements that the client adds to the user's messages.
const INJECTED: [&str; 9] = [
    "system-reminder",
    "command-",
    "local-command-",
    "bash-",
    "ide_",
    "task-notification",
    "user-prompt-submit-hook",
    "session-start-hook",
    "teammate-message",
];
/// The arguments of these commands are for the client, not for the assistant.
const CLIENT_COMMANDS: [&str; 16] = [
    "/add-dir", "/clear", "/color", "/compact", "/config", "/copy", "/effort", "/export", "/fast",
    "/login", "/mcp", "/model", "/plugin", "/rename", "/resume", "/theme",
];
/// The client writes a text that starts like this when the user stops the assistant.
pub(super) const INTERRUPTION: &str = "[Request interrupted";

pub(super) fn own_words(text: &str) -> &str {
    without_elements(text, |tag| {
        INJECTED.iter().any(|start| tag.starts_with(start))
    })
}

/// Adds the events in the blocks of text of one of the user's messages.
pub(super) fn take_texts(chat: &mut TranscriptBuilder, mut texts: Vec<String>) {
    if texts.iter().any(|text| text.starts_with(INTERRUPTION)) {
        texts.retain(|text| !text.starts_with(INTERRUPTION));
        chat.push(Step::Interrupted);
    }
    for command in texts.iter().filter_map(|text| command_for_assistant(text)) {
        chat.say(Step::Aside, &command);
    }
    for notice in texts
        .iter()
        .filter_map(|text| within(text, "task-notification"))
    {
        settle_background_command(chat, notice);
    }
    let words = join_non_empty(texts.iter().map(|text| own_words(text)));
    chat.say(Step::User, &words);
}

/// The slash command in a text, with its arguments, if it asks something of the assistant.
fn command_for_assistant(text: &str) -> Option<String> {
    let text = text.trim_start();
    if !text.starts_with("<command-") {
        return None;
    }
    let name = within(text, "command-name")?;
    let arguments = within(text, "command-args").unwrap_or_default();
    // A command that is a prompt for the assistant has its message before its name.
    let is_prompt = text.starts_with("<command-message>");
    if CLIENT_COMMANDS.contains(&name) || (arguments.is_empty() && !is_prompt) {
        return None;
    }
    Some(format!("{name} {arguments}"))
}

/// A command that ran in the background ends with a notice in the user's name.
fn settle_background_command(chat: &mut TranscriptBuilder, notice: &str) {
    let Some(id) = within(notice, "tool-use-id") else {
        return;
    };
    let ending = match within(notice, "status") {
        Some("completed") => Ending::Done,
        Some("failed") => Ending::Failed,
        _ => Ending::Declined,
    };
    chat.settle(id, ending, within(notice, "summary").unwrap_or_default());
}
