//! Reads the transcripts that Windsurf writes for a hook. They have no header and no times. Its own
//! store is encrypted, and is only reported.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tomc_engine::{Step, Transcript};

use crate::error::{Error, Result};
use crate::places::Places;
use crate::repository::worktree_of;
use crate::transcripts::blocks::take_prompt;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::fields::{non_blank, parse, path_of_uri, str_of};
use crate::transcripts::folders::{files_below, is_json_lines, stem_of};
use crate::transcripts::records::Records;
use crate::transcripts::request::Sink;
use crate::transcripts::signatures::Signature;

pub(super) const SIGNATURES: &[Signature] = &[
    &["type=user_input", "user_input"],
    &["type=planner_response", "planner_response"],
];
const TRANSCRIPTS_FOLDER: &str = ".windsurf/transcripts";
const ENCRYPTED_FOLDER: &str = "cascade";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    files_below(&places.home.join(TRANSCRIPTS_FOLDER), 1..=1, is_json_lines).collect()
}

/// The newest encrypted chat, unless it has a transcript too. That one file is enough to tell the
/// user why their chats are missing, and how to get the next ones.
pub(super) fn newest_encrypted_file(places: &Places) -> Vec<PathBuf> {
    let store = places.home.join(".codeium/windsurf").join(ENCRYPTED_FOLDER);
    let newest = files_below(&store, 1..=1, |name| name.ends_with(".pb"))
        .max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
    let has_transcript = |chat: &PathBuf| {
        let name = format!("{}.jsonl", stem_of(chat).unwrap_or_default());
        places.home.join(TRANSCRIPTS_FOLDER).join(name).exists()
    };
    Vec::from_iter(newest.filter(|chat| !has_transcript(chat)))
}

pub(super) fn is_encrypted(_: &str, path: Option<&Path>) -> bool {
    path.is_some_and(|path| {
        path.extension().is_some_and(|ending| ending == "pb")
            && path
                .parent()
                .is_some_and(|folder| folder.ends_with(ENCRYPTED_FOLDER))
    })
}

pub(super) fn refuse(_: Records<'_>, _: Option<&Path>, _: Sink<'_>) -> Result<()> {
    Err(Error::EncryptedChat)
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut chat = TranscriptBuilder::new("windsurf");
    chat.header.id = path.and_then(stem_of);
    records.each(|json| take_step(&mut chat, &parse(json).unwrap_or_default()))?;
    Ok(chat.finish())
}

fn take_step(chat: &mut TranscriptBuilder, step: &Value) {
    let kind = str_of(&step["type"]);
    let Some(fields) = step.get(kind) else {
        return;
    };
    if chat.header.folder.is_none() {
        chat.header.folder = project_of(fields);
    }
    match kind {
        "user_input" => return take_prompt(chat, [str_of(&fields["user_response"])]),
        "planner_response" => return chat.say(Step::Assistant, str_of(&fields["response"])),
        "code_action" => chat.call(
            NO_ID,
            "edit",
            &json!({"path": path_of_uri(&fields["path"])}),
        ),
        _ => chat.call(NO_ID, kind, fields),
    }
    let is_rejected = fields["user_rejected"] == true
        || fields["acknowledgement_type"] == "ACKNOWLEDGEMENT_TYPE_REJECT";
    let ending = match (str_of(&step["status"]), fields["exit_code"].as_i64()) {
        _ if is_rejected => Ending::Declined,
        (_, Some(code)) => Ending::of_exit_code(code),
        ("error", None) => Ending::FAILED,
        ("done", None) if !chat.is_command(NO_ID) => Ending::DONE,
        _ => Ending::UNRECORDED,
    };
    chat.settle(NO_ID, ending, str_of(&fields["output"]));
}

/// The folder in which a step runs a command, or else the repository that holds its file.
fn project_of(fields: &Value) -> Option<String> {
    non_blank(&fields["cwd"]).or_else(|| {
        let file = PathBuf::from(path_of_uri(&fields["path"])?);
        let worktree = worktree_of(&file);
        let is_repository = file.is_absolute() && worktree.join(".git").exists();
        is_repository.then(|| worktree.display().to_string())
    })
}
