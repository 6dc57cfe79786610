//! Reads Codex's rollouts, which tell each exchange as the client's events, as the model's items,
//! or as both.

mod calls;
mod home;
mod messages;
mod reader;
mod script;

use std::path::{Path, PathBuf};

use tomc_engine::Transcript;

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use home::CodexHome;
use reader::Reader;

pub(super) const SIGNATURES: &[Signature] = &[
    &["type=session_meta", "payload"],
    &["type=response_item", "payload"],
    &["type=event_msg", "payload"],
    &["type=turn_context", "payload"],
    &["id", "timestamp", "instructions"],
];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    CodexHome(&places.codex()).rollouts().collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let home = path.and_then(CodexHome::around);
    let mut reader = Reader::new(home);
    reader.read(records)?;
    let mut chat = reader.finish();
    if let Some(home) = home
        && let Some(id) = &chat.id
        && let Some(name) = home.thread_name(id)
    {
        chat.title = Some(name);
    }
    Ok(chat)
}
