//! Reads the tokens of a session's replies, and of its subagents' replies.
//!
//! Each block of a reply is a record of its own, and repeats the reply's counts as they then stood.

use std::fs::File;
use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use tomc_engine::{TokenCounts, TokenUse};

use super::record::Record;
use crate::transcripts::fields::parse;
use crate::transcripts::file::TranscriptFile;
use crate::transcripts::folders::files_below;
use crate::transcripts::records::Records;
use crate::transcripts::token_uses::TokenUses;

/// The subagents of a workflow lie this deep in a session's folder of subagents.
const MAX_SUBAGENT_DEPTH: usize = 3;

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    output_tokens: Option<u32>,
}

/// Some releases copy each record of a subagent into the session's own file.
#[derive(Deserialize)]
struct Progress<'a> {
    #[serde(borrow)]
    message: Record<'a>,
}

pub(super) fn take_tokens(uses: &mut TokenUses, record: &Record<'_>) {
    if record.kind != "progress" {
        take_reply(uses, record);
    } else if let Some(data) = record.data
        && data.get().contains("\"usage\"")
        && let Ok(progress) = serde_json::from_str::<Progress<'_>>(data.get())
    {
        take_reply(uses, &progress.message);
    }
}

fn take_reply(uses: &mut TokenUses, record: &Record<'_>) {
    let message = &record.message;
    let Some(usage) = message.usage.and_then(|raw| parse::<Usage>(raw.get())) else {
        return;
    };
    let count = |tokens: Option<u32>| u64::from(tokens.unwrap_or_default());
    let counts = TokenCounts {
        input: count(usage.input_tokens) + count(usage.cache_creation_input_tokens),
        cached: count(usage.cache_read_input_tokens),
        output: count(usage.output_tokens),
    };
    let at = record.timestamp.and_then(|time| time.parse().ok());
    match message.id {
        Some(id) => uses.record(id, at, message.model, counts),
        None => uses.record_by_time(at, message.model, counts),
    }
}

/// The tokens of the subagents that Claude Code keeps in a folder beside a session's file. Only
/// the files that were written since `written_since` are read, and one that cannot be is left out.
pub fn subagents_token_uses(session: &Path, written_since: Option<Timestamp>) -> Vec<TokenUse> {
    let folder = session.with_extension("").join("subagents");
    let is_subagent = |name: &str| name.starts_with("agent-") && name.ends_with(".jsonl");
    let files = files_below(&folder, 1..=MAX_SUBAGENT_DEPTH, is_subagent)
        .filter_map(TranscriptFile::at)
        .filter(|file| Some(file.modified) >= written_since);
    let mut uses = TokenUses::default();
    for file in files.filter_map(|file| File::open(file.path).ok()) {
        _ = Records::new(file).each(|json| {
            if json.contains("\"usage\"")
                && let Ok(record) = serde_json::from_str(json)
            {
                take_reply(&mut uses, &record);
            }
        });
    }
    uses.into_list()
}
