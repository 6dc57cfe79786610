//! A history as numbered lines, grouped into turns, and the parsers of each form that one comes in.

mod blocks;
mod builder;
mod chat_log;
mod exports;
mod lines;
mod message_dates;
mod messages;
mod outline;
mod saving;
mod speakers;
mod tables;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

pub use exports::{ATTACHMENT, parse_export};
pub(crate) use lines::wraps;
pub use message_dates::is_date_field;
pub use messages::{Message, Role, parse_messages};
pub use saving::{ChatText, date_of_note, settle_dates};
pub use tables::ChatColumns;

use crate::text::dates::DateFault;
use crate::text::terminal::without_colour;

/// A turn of up to this many characters reads as one remark, and is kept or dropped whole.
pub(crate) const SHORT_TURN_CHARS: usize = 600;

/// Where a quotation comes from: `u12` is the thirteenth non-empty line, `u12.2` its second
/// sentence. In a notebook, every line is cited by its entry's number, as `#3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// The number of the line among the non-empty ones, from 0.
    pub line: u32,
    /// The number of the sentence in its line, from 1, or 0 for a whole line.
    pub sentence: u32,
    /// The number of the notebook's entry that holds the line.
    pub entry: Option<u32>,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.entry, self.sentence) {
            (Some(entry), _) => write!(f, "#{entry}"),
            (None, 0) => write!(f, "u{}", self.line),
            (None, sentence) => write!(f, "u{}.{sentence}", self.line),
        }
    }
}

/// What kind of text a segment is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Prose,
    /// A line that holds nothing but the date or the speaker of what follows.
    Header,
    /// The line that opens or closes a code block or front matter.
    Fence,
    Code,
    Table,
}

/// The smallest thing that is ever quoted: a line, or one sentence of a long line.
#[derive(Debug)]
pub(crate) struct Segment {
    /// Where the segment stands in the history's text, with the turn's label if it opens the turn.
    pub(crate) span: Range<usize>,
    /// Where the words start, after any time stamp and speaker.
    pub(crate) body: usize,
    pub(crate) label: Label,
    pub(crate) turn: usize,
    pub(crate) kind: Kind,
    /// The first segment of the code block or table that holds this one.
    pub(crate) block: Option<u32>,
    /// The innermost heading that this stands under, which for a heading is the next one out.
    pub(crate) heading: Option<u32>,
}

impl Segment {
    /// Code starts on a line of its own, so that its fence and its indentation still work.
    pub(crate) fn separator_after_label(&self) -> char {
        let needs_own_line = self.block.is_some() && self.span.start == self.body;
        if needs_own_line { '\n' } else { ' ' }
    }
}

/// What one speaker said at one time. In text with no speakers, each line or block is a turn.
#[derive(Debug)]
pub(crate) struct Turn {
    pub(crate) role: Option<Role>,
    /// An index into the history's speakers.
    pub(crate) speaker: Option<usize>,
    pub(crate) date: Option<Date>,
    /// Why the turn has no date, if its source gave one.
    pub(crate) date_fault: Option<DateFault>,
    pub(crate) segments: Range<usize>,
    /// The turn has at most [`SHORT_TURN_CHARS`] characters.
    pub(crate) is_short: bool,
    /// Where a titled note's `(title)` stands in the text. It is empty for any other turn.
    pub(crate) title: Range<u32>,
}

impl Turn {
    /// Whether a person wrote this, rather than an assistant or a tool.
    pub(crate) fn is_human(&self) -> bool {
        !matches!(self.role, Some(Role::Assistant | Role::Tool))
    }
}

/// A conversation, a log or a notebook.
#[derive(Debug, Default)]
pub struct History {
    text: String,
    pub(crate) segments: Vec<Segment>,
    pub(crate) turns: Vec<Turn>,
    pub(crate) speakers: Vec<String>,
    /// Each message's first segment.
    pub(crate) message_starts: Vec<usize>,
    /// The speakers, and those of any chat that was pasted into a message.
    pub(crate) labels: FxHashSet<String>,
}

impl History {
    /// Makes it the history of a notebook, in which each message is the entry with the next of
    /// these numbers.
    pub fn with_entry_numbers(mut self, numbers: &[usize]) -> Self {
        let ends = self.message_starts.iter().copied().skip(1);
        let ends = ends.chain([self.segments.len()]);
        for ((&start, end), &number) in self.message_starts.iter().zip(ends).zip(numbers) {
            for segment in &mut self.segments[start..end] {
                segment.label.entry = u32::try_from(number).ok();
            }
        }
        self
    }

    pub(crate) fn is_notebook(&self) -> bool {
        let first = self.segments.first();
        first.is_some_and(|first| first.label.entry.is_some())
    }

    /// Whether the segment is the first of a notebook's entry, and so always has its label.
    pub(crate) fn opens_entry(&self, segment: usize) -> bool {
        let entry_at = |segment: usize| self.segments.get(segment)?.label.entry;
        entry_at(segment).is_some() && entry_at(segment) != entry_at(segment.wrapping_sub(1))
    }

    /// The whole history as a model would read it. For plain text, that is the text itself.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of non-empty lines.
    pub fn line_count(&self) -> usize {
        self.segments
            .last()
            .map_or(0, |last| last.label.line as usize + 1)
    }

    /// What the line or sentence with this label says.
    pub fn words_at(&self, label: Label) -> Option<&str> {
        let found = self
            .segments
            .binary_search_by_key(&label, |segment| segment.label);
        Some(self.body(found.ok()?))
    }

    /// A segment's words, without its turn's label.
    pub(crate) fn body(&self, segment: usize) -> &str {
        let segment = &self.segments[segment];
        &self.text[segment.body..segment.span.end]
    }

    /// The words of a run of segments within one turn.
    pub(crate) fn body_of(&self, segments: &Range<usize>) -> &str {
        let first = &self.segments[segments.start];
        let last = &self.segments[segments.end - 1];
        &self.text[first.body..last.span.end]
    }

    pub(crate) fn title_of(&self, turn: &Turn) -> &str {
        &self.text[turn.title.start as usize..turn.title.end as usize]
    }

    /// The headings that `segment` stands under, from the innermost.
    pub(crate) fn headings_of(&self, segment: usize) -> impl Iterator<Item = usize> + use<'_> {
        let heading_of = |&segment: &usize| {
            self.segments[segment]
                .heading
                .map(|heading| heading as usize)
        };
        std::iter::successors(heading_of(&segment), heading_of)
    }

    /// Whether the line after `segment` stands under it.
    pub(crate) fn is_heading(&self, segment: usize) -> bool {
        self.segments
            .get(segment + 1)
            .is_some_and(|next| next.heading == Some(segment as u32))
    }

    /// The index of the message that holds `segment`.
    pub(crate) fn message_of(&self, segment: usize) -> usize {
        self.message_starts
            .partition_point(|&start| start <= segment)
            - 1
    }

    pub(crate) fn turn_of(&self, segment: usize) -> &Turn {
        &self.turns[self.segments[segment].turn]
    }
}

/// `text` with Unix line ends, and without a byte order mark or the codes that colour a terminal's
/// output.
pub fn normalised(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text.trim_start_matches('\u{feff}'));
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if text.contains('\u{1b}') {
        text = without_colour(&text).into_owned().into();
    }
    text
}
