//! Reads Gemini CLI's chats: one document, or a journal of messages and of changes to them.

use std::mem::take;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use tomc_engine::{Event, Step, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::text::read_text_file;
use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::fields::{
    items, join_non_empty, non_blank, parse, str_of, texts, time, without_elements,
};
use crate::transcripts::folders::{files_below, folder_above, in_each_project};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use crate::transcripts::tools::tells_of_limit;

pub(super) const SIGNATURES: &[Signature] = &[
    &["sessionId", "projectHash"],
    &["sessionId", "startTime", "lastUpdated"],
    &["type=gemini", "id"],
];
const CHATS_FOLDER: &str = "chats";
/// What the client has the model say after a compression's summary.
const ACKNOWLEDGEMENT: &str = "Got it. Thanks for the additional context!";
/// The client adds lines that start like this to a command's output.
const TRAILER_STARTS: [&str; 5] = [
    "Exit Code: ",
    "Process Group PGID",
    "Error: (none)",
    "Signal: ",
    "Background PIDs",
];
/// The exit code is among this many last lines. One further up was printed by the command.
const TRAILER_LINES: usize = 8;

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let is_session = |name: &str| {
        name.starts_with("session-") && (name.ends_with(".jsonl") || name.ends_with(".json"))
    };
    in_each_project(&places.gemini().join("tmp"), CHATS_FOLDER)
        .flat_map(|folder| files_below(&folder, 1..=1, is_session))
        .collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut reader = Reader::default();
    records.each(|json| reader.take_record(&parse(json).unwrap_or_default()))?;
    let mut chat = TranscriptBuilder::new("gemini");
    chat.header.id = reader.id;
    chat.header.title = reader.title;
    chat.header.is_subagent = reader.is_subagent;
    chat.header.folder = path.and_then(project_of);
    for event in reader.messages.into_values().flatten() {
        chat.time = event.at;
        chat.push(event.step);
    }
    Ok(chat.finish())
}

/// A chat lies in `tmp/<slug>/chats`, and `projects.json` gives each project's slug.
fn project_of(path: &Path) -> Option<String> {
    let slug_folder = folder_above(path, &[CHATS_FOLDER])?;
    let slug = slug_folder.file_name().and_then(|name| name.to_str());
    let json = read_text_file(&slug_folder.parent()?.with_file_name("projects.json")).ok()?;
    let document: Value = parse(&json)?;
    let slugs = document.get("projects").unwrap_or(&document).as_object()?;
    let (project, _) = slugs.iter().find(|(_, known)| known.as_str() == slug)?;
    Some(project.clone())
}

#[derive(Default)]
struct Reader {
    id: Option<String>,
    title: Option<String>,
    is_subagent: bool,
    /// Each message's events, by its id.
    messages: IndexMap<String, Vec<Event>>,
    /// A summary has just been written, and the removal that follows takes nothing from the chat as
    /// the user knows it.
    is_compressing: bool,
}

impl Reader {
    fn take_record(&mut self, record: &Value) {
        if let Some(id) = record["$rewindTo"].as_str() {
            let kept = self.messages.get_index_of(id).unwrap_or(0);
            self.messages.truncate(kept);
        } else if let Some(patch) = record.get("$patch") {
            self.patch_text(patch);
            for update in items(&patch["updates"]) {
                self.patch_text(update);
            }
            self.remove_and_reorder(&patch["removeIds"], &patch["orderIds"]);
        } else if record.get("type").is_some() {
            self.put_message(record);
        } else {
            self.set_fields(record.get("$set").unwrap_or(record));
        }
    }

    /// Adds a message, or replaces the one with its id.
    fn put_message(&mut self, message: &Value) {
        let events = events_of(message);
        if let Some(Step::Summary(_)) = first_step(&events) {
            self.is_compressing = true;
        }
        let id = non_blank(&message["id"]).unwrap_or_else(|| self.messages.len().to_string());
        self.messages.insert(id, events);
    }

    fn set_fields(&mut self, fields: &Value) {
        self.id = non_blank(&fields["sessionId"]).or(self.id.take());
        self.title = non_blank(&fields["summary"]).or(self.title.take());
        self.is_subagent |= fields["kind"] == "subagent";
        if let Value::Array(messages) = &fields["messages"] {
            self.replace_messages(messages);
        }
    }

    fn replace_messages(&mut self, messages: &[Value]) {
        let mut earlier = take(&mut self.messages);
        for message in messages {
            self.put_message(message);
        }
        if take(&mut self.is_compressing) {
            // The turns that a compression keeps come again, perhaps under new ids.
            let is_known = |events: &[Event]| {
                earlier
                    .values()
                    .any(|known| first_step(known) == first_step(events))
            };
            self.messages.retain(|_, events| !is_known(events));
            earlier.append(&mut self.messages);
            self.messages = earlier;
        }
    }

    /// A patch to a tool's result only masks it, so a message's text is all that is taken.
    fn patch_text(&mut self, update: &Value) {
        let Some(content) = update.get("content") else {
            return;
        };
        let events = update["id"]
            .as_str()
            .and_then(|id| self.messages.get_mut(id));
        let Some(event) = events.and_then(|events| events.first_mut()) else {
            return;
        };
        match &mut event.step {
            Step::User(text) => *text = own_words(content),
            Step::Assistant(text) => *text = texts(content).concat(),
            _ => {}
        }
    }

    /// A message that both lists name stays, and those that neither names come first.
    fn remove_and_reorder(&mut self, removed_ids: &Value, ordered_ids: &Value) {
        if removed_ids.is_null() && ordered_ids.is_null() {
            return;
        }
        if take(&mut self.is_compressing) {
            return;
        }
        let removed = IndexSet::<&str>::from_iter(texts(removed_ids));
        let ordered = IndexSet::<&str>::from_iter(texts(ordered_ids));
        self.messages
            .retain(|id, _| ordered.contains(id.as_str()) || !removed.contains(id.as_str()));
        let order = &removed | &ordered;
        self.messages
            .sort_by_cached_key(|id, _| order.get_index_of(id.as_str()));
    }
}

fn first_step(events: &[Event]) -> Option<&Step> {
    events.first().map(|event| &event.step)
}

/// What the user typed, without the context and the files that the client has added.
fn own_words(content: &Value) -> String {
    let is_injected = |tag: &str| matches!(tag, "session_context" | "hook_context");
    let parts = texts(content).into_iter();
    let text = join_non_empty(parts.map(|part| without_elements(part, is_injected)));
    let before_files = text
        .split("--- Content from referenced files ---")
        .next()
        .unwrap_or_default();
    before_files.trim().to_owned()
}

fn events_of(message: &Value) -> Vec<Event> {
    let mut part = TranscriptBuilder::default();
    part.time = time(&message["timestamp"]);
    let text = texts(&message["content"]).concat();
    match str_of(&message["type"]) {
        "user" if text.trim_start().starts_with("<state_snapshot>") => {
            part.say(Step::Summary, &text)
        }
        "user" if text.starts_with("System: Please continue") => {}
        "user" => {
            let shown = message.get("displayContent").unwrap_or(&message["content"]);
            part.say(Step::User, &own_words(shown));
        }
        "gemini" if text != ACKNOWLEDGEMENT => part.say(Step::Assistant, &text),
        "error" | "warning" if tells_of_limit(&text) => part.say(Step::Limit, &text),
        "info" if text.starts_with("Request cancelled") => part.push(Step::Interrupted),
        _ => {}
    }
    for call in items(&message["toolCalls"]) {
        take_tool_call(&mut part, call);
    }
    part.finish().events
}

fn take_tool_call(chat: &mut TranscriptBuilder, call: &Value) {
    let id = str_of(&call["id"]);
    chat.call(id, str_of(&call["name"]), &call["args"]);
    let response = &call["result"][0]["functionResponse"]["response"];
    let reported = response["output"]
        .as_str()
        .unwrap_or(str_of(&response["error"]));
    let output = if chat.wants_output(id) {
        without_trailers(reported)
    } else {
        String::new()
    };
    match str_of(&call["status"]) {
        // A command that ran is a success to the client, whatever it exited with.
        "success" => chat.settle(id, Ending::of_exit_code(exit_code_in(reported)), &output),
        "error" => chat.settle(id, Ending::Failed, &output),
        "cancelled" => chat.settle(id, Ending::Declined, ""),
        _ => {}
    }
}

fn exit_code_in(output: &str) -> Option<i64> {
    let mut last_lines = output.lines().rev().take(TRAILER_LINES);
    last_lines.find_map(|line| line.strip_prefix("Exit Code: ")?.parse().ok())
}

fn without_trailers(output: &str) -> String {
    let is_trailer = |line: &str| {
        TRAILER_STARTS.iter().any(|start| line.starts_with(start))
            || line.ends_with("untrusted_context>")
    };
    let lines: Vec<&str> = output
        .lines()
        .filter(|line| !is_trailer(line))
        .map(|line| line.trim_start_matches("Output: "))
        .collect();
    lines.join("\n")
}
