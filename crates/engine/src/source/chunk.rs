//! The form in which a past session is kept for searching: its words and commands, a page at a time.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::text::sentences::sentences;
use crate::text::span_in;
use crate::text::terms::index_terms;

/// A passage ends at the first line or sentence that brings it to this size.
const MIN_PASSAGE_BYTES: usize = 160;
/// A paragraph of this size is a passage of its own, where a shorter one leads into the next.
const MIN_PARAGRAPH_BYTES: usize = 70;
/// A longer line is split into its sentences.
const MAX_WHOLE_LINE_BYTES: usize = 360;

const PLACE_BITS: u32 = 16;
const TURN_BITS: u32 = 20;

/// A session's number within one index.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionNumber(pub u32);

/// Where a chunk stands in its session.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Position {
    /// How many messages the user has sent up to here.
    pub turn: u32,
    /// How many chunks of the turn come before this one.
    pub place: u16,
}

impl Position {
    pub const LAST: Self = Self {
        turn: (1 << TURN_BITS) - 1,
        place: u16::MAX,
    };

    pub fn start_of(turn: u32) -> Self {
        Self {
            turn: turn.min(Self::LAST.turn),
            place: 0,
        }
    }

    pub fn end_of(turn: u32) -> Self {
        Self {
            place: u16::MAX,
            ..Self::start_of(turn)
        }
    }
}

/// Names a chunk. A list of ids tells which chunks share a turn or a session, with none being read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkId(pub i64);

impl ChunkId {
    pub fn new(session: SessionNumber, position: Position) -> Self {
        let turn = i64::from(session.0) << TURN_BITS | i64::from(position.turn);
        Self(turn << PLACE_BITS | i64::from(position.place))
    }

    pub fn session(self) -> SessionNumber {
        SessionNumber((self.0 >> (TURN_BITS + PLACE_BITS)) as u32)
    }

    pub fn position(self) -> Position {
        Position {
            turn: (self.0 >> PLACE_BITS) as u32 & Position::LAST.turn,
            place: self.0 as u16,
        }
    }

    /// The chunk at another position of the same session.
    pub fn at(self, position: Position) -> Self {
        Self::new(self.session(), position)
    }

    /// The chunk that many places further on in the same turn, whether or not there is one.
    pub(crate) fn moved_by(self, places: i16) -> Option<Self> {
        let Position { turn, place } = self.position();
        let place = place.checked_add_signed(places)?;
        Some(self.at(Position { turn, place }))
    }
}

/// What a piece of a session is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PieceKind {
    Title,
    User,
    Assistant,
    Plan,
    /// What a compaction put in place of the turns before it.
    Summary,
    /// What a subagent reported.
    Report,
    /// A command whose outcome is not known.
    Ran,
    Succeeded,
    Failed,
    Declined,
    /// The lines that say why the command before it failed.
    Error,
    /// The path of a file that was written or deleted.
    Edited,
}

impl PieceKind {
    /// The word under which a piece of this kind is quoted.
    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Plan => "plan",
            Self::Summary => "summary",
            Self::Report => "report",
            Self::Ran => "ran",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Declined => "declined",
            Self::Error => "error",
            Self::Edited => "edited",
        }
    }

    pub fn is_command(self) -> bool {
        matches!(
            self,
            Self::Ran | Self::Succeeded | Self::Failed | Self::Declined
        )
    }
}

/// A message, a part of a long one, or what one call did.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChunkPiece(pub PieceKind, pub String);

/// About a page of one turn. Its text is redacted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Chunk {
    pub position: Position,
    /// When its first piece was said or done.
    pub at: Option<Timestamp>,
    pub pieces: Vec<ChunkPiece>,
}

impl Chunk {
    /// A resumed chat repeats the chunks of the one before it, and these are known by being the
    /// same in text, in time and in the folder of their session.
    pub fn fingerprint(&self, folder: Option<&str>) -> i64 {
        let mut hasher = Xxh3::new();
        (folder, self.at, &self.pieces).hash(&mut hasher);
        hasher.finish().cast_signed()
    }

    /// The distinct terms under which it is found.
    pub fn terms(&self) -> FxHashSet<String> {
        index_terms(self.pieces.iter().map(|ChunkPiece(_, text)| text.as_str()))
    }
}

/// The lines of a text, with each long one split into its sentences.
pub(crate) fn lines_and_sentences(text: &str) -> Vec<Range<usize>> {
    let span_of = |part: &str| span_in(text, part);
    let mut spans = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        if line.len() <= MAX_WHOLE_LINE_BYTES {
            spans.push(span_of(line.trim_end()));
        } else {
            spans.extend(sentences(line).map(span_of));
        }
    }
    spans
}

/// Splits a piece into passages, each a few lines long. A passage is quoted whole or not at all.
pub(crate) fn passages_of(text: &str) -> Vec<Range<usize>> {
    let mut passages: Vec<Range<usize>> = Vec::new();
    for span in lines_and_sentences(text) {
        if let Some(open) = passages.last_mut() {
            let starts_paragraph = text[open.end..span.start].matches('\n').count() > 1;
            let full_size = if starts_paragraph && !text[..open.end].ends_with([':', '：']) {
                MIN_PARAGRAPH_BYTES
            } else {
                MIN_PASSAGE_BYTES
            };
            if open.len() < full_size {
                open.end = span.end;
                continue;
            }
        }
        passages.push(span);
    }
    passages
}

#[test]
fn an_id_gives_back_its_session_and_position_and_sorts_as_they_do() {
    let session = SessionNumber(70_000);
    let id = ChunkId::new(session, Position::LAST);
    assert_eq!((id.session(), id.position()), (session, Position::LAST));
    assert!(id.at(Position::end_of(3)) < id.at(Position::start_of(4)));
    assert!(id < ChunkId::new(SessionNumber(70_001), Position::default()));
}
