//! The shape of a line of a session file. Big fields stay undecoded until they are known to matter.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::transcripts::fields::{non_blank, parse};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Record<'a> {
    #[serde(rename = "type")]
    pub(super) kind: &'a str,
    pub(super) uuid: Option<&'a str>,
    pub(super) parent_uuid: Option<&'a str>,
    /// The record before a compaction, which has no parent.
    pub(super) logical_parent_uuid: Option<&'a str>,
    /// The last record of the session that a summary is about.
    pub(super) leaf_uuid: Option<&'a str>,
    pub(super) session_id: Option<&'a str>,
    pub(super) timestamp: Option<&'a str>,
    pub(super) cwd: Option<String>,
    pub(super) git_branch: Option<String>,
    /// The record is a subagent's.
    pub(super) is_sidechain: Option<bool>,
    /// The client wrote the message in the user's name.
    pub(super) is_meta: Option<bool>,
    pub(super) is_compact_summary: Option<bool>,
    pub(super) is_api_error_message: Option<bool>,
    /// What is done to the queue of texts that the user typed while the assistant worked.
    pub(super) operation: Option<&'a str>,
    #[serde(borrow)]
    pub(super) error: Option<&'a RawValue>,
    #[serde(borrow, rename = "summary", alias = "customTitle", alias = "aiTitle")]
    title: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(super) content: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(super) attachment: Option<&'a RawValue>,
    /// What the client recorded of a tool's result, beside what it gave the model.
    #[serde(borrow)]
    pub(super) tool_use_result: Option<&'a RawValue>,
    /// Who sent a message that stands in the user's name.
    #[serde(borrow)]
    pub(super) origin: Option<&'a RawValue>,
    /// The approved plan with which the client has begun a fresh context.
    #[serde(borrow)]
    pub(super) plan_content: Option<&'a RawValue>,
    /// What a record of progress tells, which may be a subagent's message.
    #[serde(borrow)]
    pub(super) data: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(super) message: Message<'a>,
}

impl Record<'_> {
    pub(super) fn is_message(&self) -> bool {
        matches!(self.kind, "user" | "assistant")
    }

    pub(super) fn title(&self) -> Option<String> {
        non_blank(&decoded(self.title))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message<'a> {
    pub(super) id: Option<&'a str>,
    pub(super) model: Option<&'a str>,
    #[serde(borrow)]
    pub(super) usage: Option<&'a RawValue>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

impl<'a> Message<'a> {
    /// The message's blocks. Content that is a plain string counts as one block of text.
    pub(super) fn blocks(&self) -> Vec<Block<'a>> {
        match self.content {
            Some(list) if list.get().starts_with('[') => {
                serde_json::from_str(list.get()).unwrap_or_default()
            }
            text => vec![Block {
                kind: "text",
                text,
                ..Block::default()
            }],
        }
    }
}

/// A text, a tool's call or a tool's result.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block<'a> {
    #[serde(rename = "type")]
    pub(super) kind: &'a str,
    #[serde(alias = "tool_use_id")]
    pub(super) id: &'a str,
    pub(super) name: &'a str,
    pub(super) is_error: Option<bool>,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    /// A call's input, or a result's output.
    #[serde(borrow, alias = "input")]
    pub(super) content: Option<&'a RawValue>,
}

impl Block<'_> {
    /// The block's text, unless it is blank.
    pub(super) fn text(&self) -> Option<String> {
        non_blank(&decoded(self.text))
    }
}

/// The value of a field, or null if it is missing or broken.
pub(super) fn decoded(raw: Option<&RawValue>) -> Value {
    raw.and_then(|raw| parse(raw.get())).unwrap_or_default()
}
