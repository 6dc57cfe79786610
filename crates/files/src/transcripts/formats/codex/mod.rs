//! Reads Codex's rollouts, which tell each exchange as the client's events, as the model's items,
//! or as both. TRAE CLI writes them too.

mod calls;
mod home;
mod messages;
mod reader;
mod script;
mod tokens;
mod trae;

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
    let homes = [places.codex(), trae::home(places)];
    homes
        .iter()
        .flat_map(|home| CodexHome(home).rollouts())
        .collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let home = path.and_then(CodexHome::around);
    let mut reader = Reader::new(home);
    if home.is_some_and(|home| home.0.ends_with(trae::USUAL_HOME)) {
        reader.expect_trae();
    }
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
