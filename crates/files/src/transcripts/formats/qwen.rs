//! Reads Qwen Code's sessions: a tree of records like Claude Code's, which hold Gemini's parts.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, Transcript};

use super::gemini::message::{own_words, summary_in, take_result};
use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::take_prompt;
use crate::transcripts::branches::Branches;
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{first_tag, items, non_blank, parse, str_of, texts, time};
use crate::transcripts::folders::{files_below, in_each_project, is_json_lines};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use crate::transcripts::token_uses::{sum_of, with_cache_in_input};

pub(super) const SIGNATURES: &[Signature] = &[
    &["parentUuid", "message.parts"],
    &["parentUuid", "systemPayload"],
];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let home = places
        .variable("QWEN_RUNTIME_DIR")
        .unwrap_or_else(|| places.qwen());
    in_each_project(&home.join("projects"), "chats")
        .flat_map(|folder| files_below(&folder, 1..=1, is_json_lines))
        .collect()
}

pub(super) fn read(records: Records<'_>, _: Option<&Path>) -> Result<Transcript> {
    let mut reader = Reader {
        chat: TranscriptBuilder::new("qwen"),
        ..Reader::default()
    };
    records.each(|json| {
        // An artifact's record stands outside the tree.
        if let Some(record) = parse::<Value>(json)
            && !str_of(&record["subtype"]).starts_with("session_artifact_")
        {
            reader.take_record(&record);
        }
    })?;
    let is_live = reader.branches.keep_live(&mut reader.chat);
    let live_title = reader
        .titles
        .into_iter()
        .rfind(|(place, _)| is_live[*place]);
    reader.chat.header.title = live_title.map(|(_, title)| title);
    Ok(reader.chat.finish())
}

#[derive(Default)]
struct Reader {
    chat: TranscriptBuilder,
    branches: Branches,
    /// Each title, after the place of its record among the branches.
    titles: Vec<(usize, String)>,
    /// The id of the latest record that had a reply, and the position of that reply.
    reply: Option<(Value, usize)>,
}

impl Reader {
    fn take_record(&mut self, record: &Value) {
        let chat = &mut self.chat;
        self.branches
            .add(chat, record["uuid"].as_str(), record["parentUuid"].as_str());
        chat.time = time(&record["timestamp"]);
        chat.header.id = non_blank(&record["sessionId"]).or(chat.header.id.take());
        chat.header.folder = non_blank(&record["cwd"]).or(chat.header.folder.take());
        chat.note_branch(str_of(&record["gitBranch"]));
        let payload = &record["systemPayload"];
        match (str_of(&record["type"]), str_of(&record["subtype"])) {
            ("user", "" | "mid_turn_user_message") if record["provenance"] != "mod_prompt" => {
                let shown = non_blank(&payload["displayText"]);
                let typed = shown.unwrap_or_else(|| typed_in(&record["message"]["parts"]));
                take_prompt(chat, [typed.as_str()]);
            }
            ("assistant", _) => self.take_reply(record),
            ("tool_result", _) => take_results(chat, record),
            (_, "chat_compression") => {
                let text = texts(&payload["compressedHistory"][0]["parts"]).concat();
                chat.say(Step::Summary, summary_in(&text));
            }
            (_, "custom_title") => {
                let title = non_blank(&payload["customTitle"]);
                self.titles.extend(self.branches.latest().zip(title));
            }
            _ => {}
        }
    }

    /// Records that share an id are parts of one message.
    fn take_reply(&mut self, record: &Value) {
        take_tokens(&mut self.chat, record);
        let parts = &record["message"]["parts"];
        let text = texts(parts).concat();
        match &self.reply {
            Some((id, position)) if *id == record["uuid"] => {
                self.chat.continue_reply(*position, &text)
            }
            _ if text.trim().is_empty() => {}
            _ => {
                self.reply = Some((record["uuid"].clone(), self.chat.end()));
                self.chat.say(Step::Assistant, &text);
            }
        }
        for call in items(parts)
            .iter()
            .filter_map(|part| part.get("functionCall"))
        {
            self.chat
                .call(str_of(&call["id"]), str_of(&call["name"]), &call["args"]);
        }
    }
}

/// Only some providers count the reasoning among the candidates, and the total always has it.
fn take_tokens(chat: &mut TranscriptBuilder, record: &Value) {
    let count = |name| sum_of(&record["usageMetadata"], &[name]);
    let input = count("promptTokenCount");
    let output = count("candidatesTokenCount").max(count("totalTokenCount").saturating_sub(input));
    let counts = with_cache_in_input(input, count("cachedContentTokenCount"), output);
    let model = record["model"].as_str();
    chat.token_uses
        .record(str_of(&record["uuid"]), chat.time, model, counts);
}

/// The client adds what a hook has given as an element whose name starts with `qwen:`.
fn typed_in(parts: &Value) -> String {
    let mut parts = texts(parts);
    parts.retain(|part| !first_tag(part).is_some_and(|tag| tag.starts_with("qwen:")));
    own_words(&parts.into())
}

fn take_results(chat: &mut TranscriptBuilder, record: &Value) {
    let outcome = &record["toolCallResult"];
    let parts = items(&record["message"]["parts"]).iter();
    for result in parts.filter_map(|part| part.get("functionResponse")) {
        let id = result["id"].as_str().unwrap_or(str_of(&outcome["callId"]));
        take_result(chat, id, str_of(&outcome["status"]), &result["response"]);
    }
}
