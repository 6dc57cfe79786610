//! Lists the lines of a source for the window, under ids by which they can be pinned or removed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Analysis, start_of};
use tomc_messages::Message;
use ts_rs::TS;
use xxhash_rust::xxh3::xxh3_64;

use crate::handoff::analysed::HandoffInput;
use crate::input::Source;
use crate::{App, Call, Consent, Effect, Operation, Reply, Result, Scope};

/// The window asks for more lines as the person scrolls, so one reply needs no more than these.
const MAX_LINES_PER_REPLY: usize = 1000;
/// Only this much of a line is shown, since a tool's output can be megabytes on one line.
const MAX_SHOWN_BYTES: usize = 4000;

/// Lists up to `limit` lines of a source, starting with the line at `offset`.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ReadSource {
    pub source: Source,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct SourceLines {
    pub lines: Vec<SourceLine>,
}

/// One line of a source, with its secrets redacted.
#[derive(Debug, Serialize, TS)]
pub struct SourceLine {
    pub id: String,
    /// What the handoff calls the line when it cites it.
    pub label: String,
    /// The speaker and the date are given only on the first line of a turn.
    pub speaker: Option<String>,
    pub date: Option<String>,
    pub text: String,
    pub is_outdated: bool,
}

impl Operation for ReadSource {
    const NAME: &str = "read_source";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::GivenText;
    type Output = SourceLines;

    fn consent(&self) -> Option<Consent> {
        self.source.consent()
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<SourceLines>> {
        let input = HandoffInput::new(app, self.source.open(app, call)?)?;
        let lines = (self.offset..input.analysis().lines().len())
            .take(self.limit.min(MAX_LINES_PER_REPLY))
            .map(|place| source_line(&input, place))
            .collect();
        Ok(Reply::new(Message::default(), SourceLines { lines }))
    }
}

fn source_line(input: &HandoffInput, place: usize) -> SourceLine {
    let line = input.analysis().line(place);
    let label = match input {
        HandoffInput::History(_) => line.label.to_string(),
        // A brief cites turns, so only the line that opens one has a label.
        HandoffInput::Chat(open) if line.speaker.is_some() => open.chat.citation_at(place),
        HandoffInput::Chat(_) => String::new(),
    };
    SourceLine {
        id: line_id(input.analysis(), place),
        label,
        speaker: line.speaker.map(str::to_owned),
        date: line.date.map(|date| date.to_string()),
        text: start_of(line.text, MAX_SHOWN_BYTES).into_owned(),
        is_outdated: line.is_outdated,
    }
}

/// Names a line by its place and by the hash of its text, so that an edit still finds the line
/// after others have been added before it.
pub(super) fn line_id(analysis: &Analysis, place: usize) -> String {
    format!("{place}-{:x}", line_hash(analysis, place))
}

/// The places of the lines with these ids. An id whose line no longer exists is skipped.
pub(super) fn places_of(analysis: &Analysis, ids: &[String]) -> Vec<usize> {
    ids.iter().filter_map(|id| place_of(analysis, id)).collect()
}

fn place_of(analysis: &Analysis, id: &str) -> Option<usize> {
    let (old_place, hash) = id.split_once('-')?;
    let old_place: usize = old_place.parse().ok()?;
    let hash = u64::from_str_radix(hash, 16).ok()?;
    let line_count = analysis.lines().len();
    if old_place < line_count && line_hash(analysis, old_place) == hash {
        return Some(old_place);
    }
    (0..line_count).find(|&place| line_hash(analysis, place) == hash)
}

fn line_hash(analysis: &Analysis, place: usize) -> u64 {
    xxh3_64(analysis.line(place).text.as_bytes())
}
