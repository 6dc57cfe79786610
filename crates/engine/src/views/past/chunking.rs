//! Cuts a transcript into redacted chunks, from its start or from where it was cut up to before.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::redact::Redactor;
use crate::source::call::{Action, Outcome};
use crate::source::chunk::{Chunk, ChunkPiece, PieceKind, Position, lines_and_sentences};
use crate::source::shell::paths::{joined, relative_to};
use crate::source::transcript::{Event, Step, Transcript};
use crate::text::start_of;
use crate::text::terminal::printable;
use crate::views::brief::talk::carried::without_brief;
use crate::views::brief::talk::pointer::is_pointer;

/// A chunk is full at this size. A message that would pass it starts the next chunk, unless this
/// one is less than half full.
const CHUNK_BYTES: usize = 1600;
/// Only this much of a message or of a command is kept. What is longer is a pasted file.
const MAX_MESSAGE_BYTES: usize = 64 << 10;
const MAX_COMMAND_BYTES: usize = 800;

/// A transcript, or its end, made ready for the index.
#[derive(Debug, Default)]
pub struct Chunked {
    /// The chunks replace all that the session had from this position on.
    pub from: Position,
    pub chunks: Vec<Chunk>,
    /// Each file that was changed, with the turn in which that was last done.
    pub changed_files: Vec<(String, u32)>,
    pub turns: u32,
    /// A secret was replaced, so text that was stored earlier may hold it unrecognised.
    pub has_secret: bool,
    pub bookmark: Option<Bookmark>,
}

/// Says where cutting can go on once more has been written. It holds no text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The chunk from which cutting is repeated, since its calls may have ended meanwhile.
    position: Position,
    /// How many events there were from that chunk's first to the end, and their fingerprint.
    events: usize,
    fingerprint: u64,
    first_time: Option<Timestamp>,
}

impl Transcript {
    /// Cuts the whole transcript.
    pub fn chunks(&self) -> Chunked {
        let events = self.kept_events();
        let redactor = self.redactor(&events);
        let mut cutter = Cutter::new(self, &redactor, Position::default());
        if let Some(title) = &self.title {
            cutter.add(PieceKind::Title, title, MAX_COMMAND_BYTES);
        }
        cutter.cut(&events)
    }

    /// Cuts from a bookmark on, for which the transcript may lack its middle. It gives nothing if
    /// the whole is needed: when the bookmark is not found, or when there is a secret, which must
    /// be replaced wherever it stands.
    pub fn chunks_from(&self, bookmark: &Bookmark) -> Option<Chunked> {
        let events = self.kept_events();
        let start = events.windows(bookmark.events).rposition(|window| {
            window[0].at == bookmark.first_time && fingerprint_of(window) == bookmark.fingerprint
        })?;
        let redactor = self.redactor(&events);
        if redactor.has_seen_a_secret() {
            return None;
        }
        let mut cutter = Cutter::new(self, &redactor, bookmark.position);
        // The user's message counts its turn again.
        cutter.open.position.turn -= u32::from(events[start].step.typed().is_some());
        Some(cutter.cut(&events[start..]))
    }

    fn kept_events(&self) -> Vec<&Event> {
        let events = self.events.iter();
        events
            .filter(|event| texts_of(&event.step).is_some())
            .collect()
    }

    fn redactor(&self, events: &[&Event]) -> Redactor {
        let texts = events.iter().filter_map(|event| texts_of(&event.step));
        let mut texts: Vec<&str> = texts.flatten().filter(|text| !text.is_empty()).collect();
        texts.extend(self.title.as_deref());
        Redactor::studying(&printable(&texts.join("\n\n")))
    }
}

/// The words of a step and its error, or `None` for a step of which nothing is kept.
fn texts_of(step: &Step) -> Option<[&str; 2]> {
    match step {
        Step::Plan(text) | Step::Proposal(text) | Step::Report(text) | Step::Summary(text) => {
            Some([text, ""])
        }
        Step::Call(Action::Run(command), Outcome::Failed(error)) => Some([command, error]),
        Step::Call(Action::Run(command), _) => Some([command, ""]),
        Step::Call(Action::Change(_), _) => Some(["", ""]),
        step => Some([step.said()?, ""]),
    }
}

/// A call's outcome is left out, because it may be written later than the call.
fn fingerprint_of(events: &[&Event]) -> u64 {
    let mut hasher = Xxh3::new();
    for event in events {
        let words = texts_of(&event.step).map(|[words, _]| words);
        (event.at, words).hash(&mut hasher);
    }
    hasher.finish()
}

/// A search that was run as a command would match itself better than any answer does.
fn is_our_own(command: &str) -> bool {
    command.contains("tomc sessions ") || command.contains("tomc search ")
}

struct Cutter<'a> {
    /// The session's folder, with forward slashes.
    project: String,
    redactor: &'a Redactor,
    done: Chunked,
    open: Chunk,
    open_bytes: usize,
    /// The time of the event that is being cut.
    time: Option<Timestamp>,
    /// The position of the chunk that this event has started, if it has started one.
    started_chunk: Option<Position>,
    pieces_of_event: usize,
}

impl<'a> Cutter<'a> {
    fn new(transcript: &'a Transcript, redactor: &'a Redactor, from: Position) -> Self {
        Self {
            project: joined("", transcript.folder.as_deref().unwrap_or_default()),
            redactor,
            done: Chunked {
                from,
                has_secret: redactor.has_seen_a_secret(),
                ..Chunked::default()
            },
            open: Chunk {
                position: from,
                ..Chunk::default()
            },
            open_bytes: 0,
            time: None,
            started_chunk: None,
            pieces_of_event: 0,
        }
    }

    fn cut(mut self, events: &[&Event]) -> Chunked {
        let last_message = events.iter().rposition(|event| event.step.said().is_some());
        let mut resumption = None;
        for (index, event) in events.iter().enumerate() {
            self.time = event.at;
            self.started_chunk = None;
            self.pieces_of_event = 0;
            self.add_step(&event.step);
            if let Some(position) = self.started_chunk
                && (resumption.is_none() || Some(index) <= last_message)
            {
                resumption = Some((index, position));
            }
        }
        self.done.turns = self.open.position.turn;
        self.close();
        if let Some((index, position)) = resumption
            && !self.done.has_secret
        {
            self.done.bookmark = Some(Bookmark {
                position,
                events: events.len() - index,
                fingerprint: fingerprint_of(&events[index..]),
                first_time: events[index].at,
            });
        }
        self.done
    }

    fn add_step(&mut self, step: &Step) {
        let (kind, text) = match step {
            Step::User(text) | Step::Correction(text) | Step::Aside(text) => {
                let turn = self.open.position.turn;
                self.close();
                self.open.position = Position::start_of(turn + 1);
                if is_pointer(text) {
                    return;
                }
                (PieceKind::User, without_brief(text).0)
            }
            Step::Assistant(text) => (PieceKind::Assistant, without_brief(text).0),
            Step::Plan(text) | Step::Proposal(text) => (PieceKind::Plan, Cow::from(text)),
            Step::Report(text) => (PieceKind::Report, Cow::from(text)),
            Step::Summary(text) => (PieceKind::Summary, Cow::from(text)),
            Step::Call(action, outcome) => return self.add_call(action, outcome),
            Step::Todos(_) | Step::Brief(_) | Step::Interrupted | Step::Limit(_) => return,
        };
        self.add(kind, &text, MAX_MESSAGE_BYTES);
    }

    fn add_call(&mut self, action: &Action, outcome: &Outcome) {
        match action {
            Action::Run(command) if !is_our_own(command) => {
                let kind = match outcome {
                    Outcome::Unknown | Outcome::Hidden => PieceKind::Ran,
                    Outcome::Succeeded => PieceKind::Succeeded,
                    Outcome::Failed(_) => PieceKind::Failed,
                    Outcome::Declined => PieceKind::Declined,
                };
                self.add(kind, command, MAX_COMMAND_BYTES);
                if let Outcome::Failed(error) = outcome {
                    self.add(PieceKind::Error, error, MAX_MESSAGE_BYTES);
                }
            }
            Action::Change(changes)
                if !matches!(outcome, Outcome::Failed(_) | Outcome::Declined) =>
            {
                for change in changes {
                    self.add_change(&change.path);
                }
            }
            Action::Run(_) | Action::Change(_) | Action::Use(_) => {}
        }
    }

    fn add_change(&mut self, path: &str) {
        let path = self.redactor.redact(&relative_to(&self.project, path));
        let change = (path, self.open.position.turn);
        let is_repeat = self
            .open
            .pieces
            .iter()
            .any(|ChunkPiece(kind, text)| *kind == PieceKind::Edited && *text == change.0);
        if !is_repeat {
            self.push(PieceKind::Edited, &change.0);
            self.done.changed_files.push(change);
        }
    }

    /// Redacts a text and adds it, over as many chunks as it takes.
    fn add(&mut self, kind: PieceKind, text: &str, max_bytes: usize) {
        let redacted = self.redactor.redact(&printable(text));
        let text = start_of(&redacted, max_bytes);
        // An error stays with its command.
        let is_apart = kind != PieceKind::Error && self.open_bytes >= CHUNK_BYTES / 2;
        if is_apart && self.open_bytes + text.len() > CHUNK_BYTES {
            self.close();
        }
        let spans = lines_and_sentences(&text);
        let Some(last) = spans.last() else { return };
        let mut start = spans[0].start;
        for pair in spans.windows(2) {
            let is_full = self.open_bytes + pair[0].end - start >= CHUNK_BYTES;
            // A few last lines would mean little in a chunk of their own.
            if is_full && last.end - pair[1].start >= CHUNK_BYTES / 4 {
                self.push(kind, &text[start..pair[0].end]);
                self.close();
                start = pair[1].start;
            }
        }
        self.push(kind, &text[start..last.end]);
    }

    fn push(&mut self, kind: PieceKind, text: &str) {
        if self.open.pieces.is_empty() {
            self.open.at = self.time;
            if self.pieces_of_event == 0 {
                self.started_chunk = Some(self.open.position);
            }
        }
        self.pieces_of_event += 1;
        self.open_bytes += text.len();
        self.open.pieces.push(ChunkPiece(kind, text.to_owned()));
    }

    /// Ends the open chunk, unless it is empty. Of a turn with more chunks than ids can count, the
    /// last id goes to the latest.
    fn close(&mut self) {
        if self.open.pieces.is_empty() {
            return;
        }
        let position = self.open.position;
        let next = Chunk {
            position: Position {
                place: position.place.saturating_add(1),
                ..position
            },
            ..Chunk::default()
        };
        self.done.chunks.pop_if(|last| last.position >= position);
        self.done
            .chunks
            .push(std::mem::replace(&mut self.open, next));
        self.open_bytes = 0;
    }
}
