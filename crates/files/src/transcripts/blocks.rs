//! Reads a message whose content is a list of typed blocks, as in Anthropic's API. Many clients
//! keep their messages so, and differ only in how they write a call's result.

use serde_json::Value;
use tomc_engine::Step;

use super::builder::TranscriptBuilder;
use super::fields::{items, join_non_empty, str_of, without_elements};

/// Blocks of these types hold words. A block of thinking may have a `text` too.
const TEXT_TYPES: [&str; 3] = ["text", "input_text", "output_text"];
/// The clients put these elements before or after what the user typed.
const INJECTED_ELEMENTS: [&str; 12] = [
    "system",
    "system-reminder",
    "system-notification",
    "command-name",
    "command-message",
    "command-args",
    "local-command-stdout",
    "environment_details",
    "info-msg",
    "mode_notice",
    "skill",
    "file",
];

/// The words of content that is a string or a list of blocks.
pub(super) fn words_in(content: &Value) -> Vec<&str> {
    if let Some(text) = content.as_str() {
        return vec![text];
    }
    let has_words = |block: &&Value| TEXT_TYPES.contains(&str_of(&block["type"]));
    let blocks = items(content).iter().filter(has_words);
    blocks.map(|block| str_of(&block["text"])).collect()
}

/// The blocks of one type.
pub(super) fn blocks_of<'a>(content: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    items(content)
        .iter()
        .filter(move |block| block["type"] == kind)
}

/// Adds what the user typed in these parts of one message.
pub(super) fn take_prompt<'a>(
    chat: &mut TranscriptBuilder,
    parts: impl IntoIterator<Item = &'a str>,
) {
    let is_injected = |tag: &str| INJECTED_ELEMENTS.contains(&tag);
    let own_parts = parts
        .into_iter()
        .map(|part| without_elements(part, is_injected));
    let text = join_non_empty(own_parts);
    match slash_command_in(&text) {
        None => chat.say(Step::User, &text),
        Some((_, "")) => {}
        Some(_) => chat.say(Step::Aside, &text),
    }
}

/// The name and the arguments of a command such as `/model fast`. A path is no command.
pub(super) fn slash_command_in(text: &str) -> Option<(&str, &str)> {
    let line = text.strip_prefix('/')?;
    let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':');
    (!name.is_empty() && name.chars().all(is_in_name)).then_some((name, arguments.trim()))
}

/// Adds the words of an assistant's message as one reply.
pub(super) fn take_words(chat: &mut TranscriptBuilder, content: &Value) {
    let parts = words_in(content).into_iter().map(str::trim);
    chat.say(Step::Assistant, &join_non_empty(parts));
}

/// Adds the words of an assistant's message, and then its calls.
pub(super) fn take_reply(chat: &mut TranscriptBuilder, content: &Value) {
    take_words(chat, content);
    for call in blocks_of(content, "tool_use") {
        chat.call(str_of(&call["id"]), str_of(&call["name"]), &call["input"]);
    }
}
