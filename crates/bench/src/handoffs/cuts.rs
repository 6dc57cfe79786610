//! Real sessions that are cut off in mid-work, with labels on what a successor needs.
//!
//! The sessions are not part of this project, so a label only points into a session's file.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use jiff::Timestamp;
use serde::Deserialize;
use tomc_engine::{BriefRequest, Chat, Edits, Limits, Purpose, Transcript};
use tomc_files::transcripts::{ChatChoice, read_chat_from};

use crate::Result;
use crate::judge::squash;

/// A brief names its source, and a real transcript's path is about this long.
const USUAL_PATH: &str =
    "/home/ana/.claude/projects/-home-ana-shop/85f99978-1851-42ee-9aac-0c9fe2e61b70.jsonl";

#[derive(clap::Args)]
pub(crate) struct CutChoice {
    /// A folder of folders, which hold a file `SESSION.jsonl.gz` for each session
    sessions: PathBuf,
    /// The labels to use instead of this project's
    #[arg(long)]
    labels: Option<PathBuf>,
    /// The sizes of brief to measure, in tokens
    #[arg(long = "budget", default_values_t = [1000, 2000, 3000, 4000])]
    pub(crate) budgets: Vec<usize>,
    /// Print each brief, and the facts that it lacks
    #[arg(long)]
    pub(crate) show: bool,
}

impl CutChoice {
    pub(crate) fn load(&self, is_wanted: impl Fn(Part) -> bool) -> Result<Vec<Cut>> {
        let labels = self
            .labels
            .clone()
            .unwrap_or(labels_folder().join("cuts.jsonl"));
        load_cuts(&self.sessions, &labels, is_wanted)
    }
}

/// What a session is used for. All the cuts of one session, and of its resumptions, are in one part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    Fitting,
    /// Nothing is fitted on it, but its results guide the design.
    Development,
    /// It is only ever measured, and nobody who designs reads it.
    Unread,
}

/// The first byte and the length of some words within a JSON string of an unpacked session.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Pointer(usize, usize);

impl Pointer {
    pub(crate) fn words_in(self, session: &str) -> Result<String> {
        let Self(start, length) = self;
        let escaped = session
            .get(start..start + length)
            .ok_or("a label points outside its session")?;
        Ok(serde_json::from_str(&format!("\"{escaped}\""))?)
    }
}

/// One line of the labels.
#[derive(Deserialize)]
struct LabelledCut {
    session: String,
    /// The cut comes after this many lines of the session.
    lines: usize,
    part: Part,
    facts: Vec<(String, Vec<Pointer>)>,
    stale: Vec<Vec<Pointer>>,
    #[serde(default)]
    less_stale: Vec<Vec<Pointer>>,
}

/// A fact, or a line that would mislead.
pub(crate) struct Label {
    /// A stale line has no kind.
    pub(crate) kind: String,
    /// A text holds the label if it holds any of these. They are normalised.
    pub(crate) wordings: Vec<String>,
}

impl Label {
    pub(crate) fn names_file(&self) -> bool {
        self.kind == "file"
    }

    /// A file's name counts only as a whole name, so that `a.rs` is not found in `data.rs`.
    pub(crate) fn is_in(&self, normalised_text: &str) -> bool {
        let mut wordings = self.wordings.iter().map(String::as_str);
        if !self.names_file() {
            return wordings.any(|words| normalised_text.contains(words));
        }
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        wordings.any(|name| {
            normalised_text.match_indices(name).any(|(at, _)| {
                let after = normalised_text[at + name.len()..].trim_start_matches('.');
                !normalised_text[..at].ends_with(is_in_name) && !after.starts_with(is_in_name)
            })
        })
    }
}

pub(crate) fn normalised(text: &str) -> String {
    squash(&text.to_lowercase())
}

pub(crate) struct Cut {
    pub(crate) session: String,
    pub(crate) lines: usize,
    pub(crate) part: Part,
    pub(crate) transcript: Transcript,
    pub(crate) chat: Chat,
    pub(crate) facts: Vec<Label>,
    /// The few lines that would mislead a successor most.
    pub(crate) stale: Vec<Label>,
    /// Every other line that no longer holds. Only some cuts have these labelled.
    pub(crate) less_stale: Vec<Label>,
}

/// The folder of this project's labels.
pub(crate) fn labels_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("labels")
}

pub(crate) fn load_cuts(
    sessions: &Path,
    labels: &Path,
    is_wanted: impl Fn(Part) -> bool,
) -> Result<Vec<Cut>> {
    let mut cuts = Vec::new();
    for line in std::fs::read_to_string(labels)?.lines() {
        let labelled: LabelledCut = serde_json::from_str(line)?;
        if is_wanted(labelled.part) {
            let session = read_session(sessions, &labelled.session)?;
            cuts.push(Cut::new(labelled, &session)?);
        }
    }
    Ok(cuts)
}

impl Cut {
    fn new(labelled: LabelledCut, session: &str) -> Result<Self> {
        let label = |kind: &str, pointers: &[Pointer]| -> Result<Label> {
            let wordings = pointers
                .iter()
                .map(|pointer| Ok(normalised(&pointer.words_in(session)?)));
            Ok(Label {
                kind: kind.to_owned(),
                wordings: wordings.collect::<Result<_>>()?,
            })
        };
        let stale_labels = |lists: &[Vec<Pointer>]| -> Result<Vec<Label>> {
            lists.iter().map(|pointers| label("", pointers)).collect()
        };
        let length: usize = session
            .split_inclusive('\n')
            .take(labelled.lines)
            .map(str::len)
            .sum();
        let (transcript, _) = read_chat_from(&session.as_bytes()[..length], ChatChoice::Newest)?;
        let facts = labelled
            .facts
            .iter()
            .map(|(kind, pointers)| label(kind, pointers));
        Ok(Self {
            chat: Chat::new(&transcript)?,
            transcript,
            facts: facts.collect::<Result<_>>()?,
            stale: stale_labels(&labelled.stale)?,
            less_stale: stale_labels(&labelled.less_stale)?,
            session: labelled.session,
            lines: labelled.lines,
            part: labelled.part,
        })
    }
}

/// The unpacked text of a session.
pub(crate) fn read_session(sessions: &Path, id: &str) -> Result<String> {
    for folder in sessions.read_dir()? {
        if let Ok(file) = std::fs::File::open(folder?.path().join(format!("{id}.jsonl.gz"))) {
            let mut text = String::new();
            GzDecoder::new(file).read_to_string(&mut text)?;
            return Ok(text);
        }
    }
    Err(format!("the session {id} is not in {}", sessions.display()).into())
}

/// The brief that `tomc handoff --budget` would give.
pub(crate) fn brief_of(chat: &Chat, budget_tokens: usize) -> Result<String> {
    let brief = chat.brief(&BriefRequest {
        purpose: Purpose::Handoff,
        task: None,
        limits: Limits {
            budget_tokens,
            max_chars: None,
        },
        client: "Claude Code",
        file: USUAL_PATH,
        last_active: Timestamp::UNIX_EPOCH,
        now: Timestamp::UNIX_EPOCH,
        repository: None,
        edits: Edits::default(),
        hidden: &[],
    })?;
    Ok(brief.text)
}
