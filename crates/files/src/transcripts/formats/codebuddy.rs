//! Reads the sessions of CodeBuddy's command line, and those of WorkBuddy.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::{Step, Transcript};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::{take_prompt, take_words, words_in};
use crate::transcripts::builder::{Ending, TranscriptBuilder};
use crate::transcripts::endings::settle_by_output;
use crate::transcripts::fields::{decoded, non_blank, parse, str_of, texts, time};
use crate::transcripts::folders::{files_below, folder_above, is_json_lines};
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use crate::transcripts::tools::ExpectedOutput;

pub(super) const SIGNATURES: &[Signature] = &[
    &["type", "providerData", "timestamp"],
    &["type=session-meta", "sessionId"],
    &["type=message", "role", "sessionId", "cwd"],
    &["type=file-history-snapshot", "id", "timestamp"],
];
const WORKBUDDY_FOLDERS: [&str; 2] = [".workbuddy", ".workbuddy-ai"];
/// The type of each record that gives a title, and its field. The best title comes first.
const TITLES: [(&str, &str); 3] = [
    ("custom-title", "customTitle"),
    ("ai-title", "aiTitle"),
    ("topic", "topic"),
];
/// A message with one of these flags is the client's own.
const INJECTED_FLAGS: [&str; 6] = [
    "skipRun",
    "isMeta",
    "isCompactInternal",
    "isCompacted",
    "isSummary",
    "teammateMessage",
];
/// A block that starts with one of these is wholly the client's.
const INJECTED_STARTS: [&str; 3] = [
    "<system-reminder",
    "<command-name>",
    "<local-command-stdout>",
];
/// The result of a call that has failed starts with one of these.
const ERROR_STARTS: [&str; 2] = ["Error:", "<tool_use_error>"];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let mut homes = vec![places.codebuddy()];
    match places.variable("WORKBUDDY_CONFIG_DIR") {
        Some(moved) => homes.push(moved),
        None => homes.extend(WORKBUDDY_FOLDERS.map(|name| places.home.join(name))),
    }
    let sessions = |home: PathBuf| files_below(&home.join("projects"), 2..=2, is_json_lines);
    homes.into_iter().flat_map(sessions).collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new(client_of(path));
    chat.header.is_subagent = path
        .and_then(Path::parent)
        .is_some_and(|folder| folder.ends_with("subagents"));
    let mut titles = TITLES.map(|_| None);
    records.each(|json| {
        let record: Value = parse(json).unwrap_or_default();
        match TITLES.iter().position(|(kind, _)| record["type"] == *kind) {
            Some(rank) => titles[rank] = non_blank(&record[TITLES[rank].1]),
            None => take_record(&mut chat, &record),
        }
    })?;
    chat.header.title = titles.into_iter().flatten().next();
    Ok(chat.finish())
}

/// The two clients write the same records, so only the name of their home tells them apart.
fn client_of(path: Option<&Path>) -> &'static str {
    let home = path.and_then(|path| folder_above(path, &["projects"])?.file_name());
    if home.is_some_and(|name| name.to_string_lossy().contains("workbuddy")) {
        "workbuddy"
    } else {
        "codebuddy"
    }
}

fn take_record(chat: &mut TranscriptBuilder, record: &Value) {
    let header = &mut chat.header;
    header.id = header.id.take().or_else(|| non_blank(&record["sessionId"]));
    header.folder = header.folder.take().or_else(|| non_blank(&record["cwd"]));
    chat.time = time(&record["timestamp"]);
    let call_id = str_of(&record["callId"]);
    match str_of(&record["type"]) {
        "message" if is_injected(record) => {}
        "message" if record["role"] == "user" => {
            let mut parts = words_in(&record["content"]);
            parts.retain(|part| !starts_with_any(part, &INJECTED_STARTS));
            take_prompt(chat, parts);
        }
        "message" if record["role"] == "assistant" => take_words(chat, &record["content"]),
        "function_call" => chat.call(
            call_id,
            str_of(&record["name"]),
            &decoded(&record["arguments"]),
        ),
        "function_call_result" => take_result(chat, call_id, &texts(&record["output"]).join("\n")),
        "summary" => chat.say(Step::Summary, str_of(&record["summary"])),
        _ => {}
    }
}

fn is_injected(message: &Value) -> bool {
    let is_set = |flag: &Value| !flag.is_null() && *flag != false;
    [message, &message["providerData"]].iter().any(|fields| {
        fields["agent"] == "compact" || INJECTED_FLAGS.iter().any(|flag| is_set(&fields[flag]))
    })
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts
        .iter()
        .any(|start| text.trim_start().starts_with(start))
}

/// A result's status is `completed` after a failure too, so it proves nothing.
fn take_result(chat: &mut TranscriptBuilder, id: &str, output: &str) {
    let is_error = starts_with_any(output, &ERROR_STARTS);
    if chat.expected_output(id) == ExpectedOutput::Answers && !is_error {
        // Each answer is already on a line as `question → answer`, after a dot.
        let answers = output
            .lines()
            .filter_map(|line| line.trim().strip_prefix("· "));
        chat.settle(id, Ending::DONE, "");
        chat.say(Step::Aside, &answers.collect::<Vec<_>>().join("\n"));
    } else if is_error || chat.wants_output(id) {
        settle_by_output(chat, id, is_error, output);
    }
}
