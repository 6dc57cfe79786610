//! Reads an assistant's message. Older releases have the model write its call as XML in the text.

use serde_json::{Map, Value};
use tomc_engine::Step;

use crate::transcripts::blocks::{blocks_of, words_in};
use crate::transcripts::builder::{NO_ID, TranscriptBuilder};
use crate::transcripts::fields::{first_tag, join_non_empty, str_of, within, without_elements};

/// With these tools the assistant speaks to the user. Each has its words in this argument.
const SPEAKING_TOOLS: [(&str, &str); 3] = [
    ("attempt_completion", "result"),
    ("ask_followup_question", "question"),
    ("plan_mode_respond", "response"),
];
/// Only these arguments are taken out of a call in XML.
const XML_ARGUMENTS: [&str; 7] = [
    "command", "cwd", "path", "todos", "result", "question", "response",
];

struct Call<'a> {
    id: &'a str,
    name: &'a str,
    input: Value,
}

impl Call<'_> {
    fn spoken_words(&self) -> Option<&str> {
        let (_, argument) = SPEAKING_TOOLS.iter().find(|(tool, _)| *tool == self.name)?;
        Some(str_of(&self.input[argument]))
    }
}

pub(super) fn take(chat: &mut TranscriptBuilder, content: &Value) {
    let text = words_in(content).join("\n");
    let mut prose = without_elements(&text, |tag| tag == "thinking");
    let native_calls = blocks_of(content, "tool_use").map(|block| Call {
        id: str_of(&block["id"]),
        name: str_of(&block["name"]),
        input: block["input"].clone(),
    });
    let mut calls: Vec<Call<'_>> = native_calls.collect();
    if calls.is_empty()
        && let Some((before, call)) = split_at_xml_call(prose)
    {
        prose = without_elements(before, |tag| tag == "thinking");
        calls.push(call);
    }
    let spoken = calls.iter().filter_map(Call::spoken_words);
    chat.say(
        Step::Assistant,
        &join_non_empty([prose].into_iter().chain(spoken)),
    );
    for call in &calls {
        if call.spoken_words().is_none() {
            chat.call(call.id, call.name, &call.input);
        } else {
            // The user's answer comes as a result, and must not settle an earlier call.
            chat.forget_call(call.id);
        }
    }
}

/// The text before the first call, and that call. The name of every tool has an underscore.
fn split_at_xml_call(text: &str) -> Option<(&str, Call<'_>)> {
    let later_lines = text.match_indices("\n<").map(|(start, _)| start + 1);
    let (start, name) = [0].into_iter().chain(later_lines).find_map(|start| {
        let name = first_tag(&text[start..])?;
        let is_tool =
            name.contains('_') && name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        is_tool.then_some((start, name))
    })?;
    let body = within(&text[start..], name)?;
    let argument = |tag: &str| {
        let (_, rest) = body.split_once(&format!("<{tag}>"))?;
        let (value, _) = rest.split_once(&format!("</{tag}>"))?;
        Some((tag.to_owned(), value.trim().into()))
    };
    let input: Map<String, Value> = XML_ARGUMENTS.into_iter().filter_map(argument).collect();
    let call = Call {
        id: NO_ID,
        name,
        input: input.into(),
    };
    Some((&text[..start], call))
}
