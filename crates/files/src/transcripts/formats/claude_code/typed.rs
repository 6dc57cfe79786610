//! Separates what the user typed from what the client has written in the user's name.

use tomc_engine::Step;

use super::background::{Background, is_from_agent};
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{join_non_empty, within, without_elements};

/// The starts of the names of the elements that the client adds to the user's messages.
const INJECTED: [&str; 10] = [
    "system-reminder",
    "system-note",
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
const CLIENT_COMMANDS: [&str; 18] = [
    "/add-dir", "/clear", "/color", "/compact", "/config", "/copy", "/effort", "/export", "/fast",
    "/help", "/ide", "/login", "/mcp", "/model", "/plugin", "/rename", "/resume", "/theme",
];
/// The client writes a text that starts like this when the user stops the assistant.
pub(super) const INTERRUPTION: &str = "[Request interrupted";

pub(super) fn own_words(text: &str) -> &str {
    without_elements(text, |tag| {
        INJECTED.iter().any(|start| tag.starts_with(start))
    })
}

/// Whether a text that was typed during a turn is a command for the client.
pub(super) fn is_client_command(text: &str) -> bool {
    let name = text.split_whitespace().next().unwrap_or_default();
    CLIENT_COMMANDS.contains(&name)
}

/// Adds the events in the blocks of text of one message in the user's name. `kind` makes the step
/// for what the user typed.
pub(super) fn take_texts(
    chat: &mut TranscriptBuilder,
    background: &Background,
    kind: fn(String) -> Step,
    mut texts: Vec<String>,
) {
    for message in texts.extract_if(.., |text| is_from_agent(text)) {
        background.take_message(chat, &message);
    }
    if texts.iter().any(|text| text.starts_with(INTERRUPTION)) {
        texts.retain(|text| !text.starts_with(INTERRUPTION));
        chat.push(Step::Interrupted);
    }
    for command in texts.iter().filter_map(|text| command_for_assistant(text)) {
        chat.say(Step::Aside, &command);
    }
    let words = join_non_empty(texts.iter().map(|text| own_words(text)));
    chat.say(kind, &words);
}

/// Reads the message with which the client begins a fresh context on an approved plan. The user
/// chose to send it, but the plan is the assistant's, so only its title stays in the request.
pub(super) fn take_plan_to_implement(chat: &mut TranscriptBuilder, message: &str, plan: &str) {
    let (lead, rest) = message.split_once(plan).unwrap_or_default();
    let title = plan.trim().lines().next().unwrap_or_default();
    chat.say(Step::User, &format!("{lead}{title}"));
    chat.approve_plan(Some(plan));
    if let Some((_, feedback)) = rest.split_once("User feedback on this plan: ") {
        chat.say(Step::Aside, feedback);
    }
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
