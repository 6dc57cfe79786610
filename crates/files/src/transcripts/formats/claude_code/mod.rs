//! Reads Claude Code's session files: a tree of records, of which one branch is live.

mod background;
mod reader;
mod record;
mod results;
mod summary;
mod tokens;
mod tree;
mod typed;

use std::path::{Path, PathBuf};

use tomc_engine::{Transcript, for_each_prepared_ahead};

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::folders::files_below;
use crate::transcripts::records::Records;
use crate::transcripts::signatures::Signature;
use reader::Reader;
use record::{Block, Record};
pub use tokens::subagents_token_uses;

/// Another thread parses the lines, and hands over so many at a time.
const LINES_PARSED_AT_ONCE: usize = 32;

pub(super) const SIGNATURES: &[Signature] = &[
    &["parentUuid", "isSidechain"],
    &["parentUuid", "sessionId"],
    &["type=user", "message.content"],
    &["type=assistant", "message.content"],
    &["type=summary", "leafUuid"],
    &["type=file-history-snapshot"],
    &["type=queue-operation", "sessionId"],
    &["type=api-request-route", "sessionId"],
    &["type=permission-mode", "sessionId"],
    &["type=last-prompt", "sessionId"],
];

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let is_session = |name: &str| name.ends_with(".jsonl") && !name.starts_with("agent-");
    files_below(&places.claude().join("projects"), 2..=2, is_session).collect()
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut reader = Reader::new();
    records.each_batch(|lines| {
        for_each_prepared_ahead(lines.chunks(LINES_PARSED_AT_ONCE), parsed, |records| {
            for (record, blocks) in &records {
                reader.take(record, blocks);
            }
        });
    })?;
    let mut chat = reader.finish();
    if chat.id.is_none() {
        chat.id = path
            .and_then(|path| path.file_stem()?.to_str())
            .map(str::to_owned);
    }
    Ok(chat)
}

/// The record on each line that is not broken, with its message's blocks.
fn parsed<'a>(lines: &[&'a str]) -> Vec<(Record<'a>, Vec<Block<'a>>)> {
    let mut records = Vec::with_capacity(lines.len());
    for line in lines {
        if let Ok(record) = serde_json::from_str::<Record<'_>>(line) {
            let blocks = record.message.blocks();
            records.push((record, blocks));
        }
    }
    records
}
