//! Lays messages out as one text, and finds its turns, blocks, lines and sentences.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Line, LineReader};
use super::messages::parse_messages;
use super::speakers::find_speakers;
use super::{History, Kind, Label, Message, Role, SHORT_TURN_CHARS, Segment, Turn, normalised};
use crate::error::Error;
use crate::text::dates::MessageDate;
use crate::text::offset_in;
use crate::text::sentences::sentences;

/// A line of more bytes than this is split into sentences.
const LONG_LINE_BYTES: usize = 240;
/// Code is split only when a line is too long to be anything but generated.
const LONG_CODE_LINE_BYTES: usize = 1200;
/// A speaker's name is cut to this length, since it is quoted before each of their lines.
const MAX_NAME_CHARS: usize = 60;
/// This much room is set aside for each message's date and speaker.
const USUAL_LABEL_BYTES: usize = 24;
/// This stands in place of a date, so that a message is not read under the date of the one before
/// it.
const UNREADABLE_DATE: &str = "(date not understood)";

impl History {
    /// Reads message JSON or, failing that, plain text.
    pub fn parse(input: &str) -> Result<Self, Error> {
        let messages = parse_messages(input)?.unwrap_or_else(|| vec![Message::note(input)]);
        Self::from_messages(&messages)
    }

    /// Lays out messages that are already parsed. It fails if none of them has any text.
    pub fn from_messages(messages: &[Message<'_>]) -> Result<Self, Error> {
        let texts: Vec<Cow<str>> = messages
            .iter()
            .map(|message| normalised(&message.text))
            .collect();
        let typed = messages
            .iter()
            .zip(&texts)
            .filter(|(message, _)| may_hold_a_pasted_chat(message));
        let labels = find_speakers(typed.map(|(_, text)| text.as_ref()));
        let capacity = texts
            .iter()
            .map(|text| text.len() + USUAL_LABEL_BYTES)
            .sum();
        let mut builder = Builder {
            history: History {
                text: String::with_capacity(capacity),
                ..History::default()
            },
            speaker_ids: FxHashMap::default(),
            written_date: MessageDate::NotGiven,
            line: 0,
        };
        for (message, text) in messages.iter().zip(&texts) {
            builder.add(message, text, &labels);
        }
        let mut history = builder.history;
        history.labels = labels
            .into_iter()
            .map(str::to_owned)
            .chain(builder.speaker_ids.into_keys())
            .collect();
        if history.segments.is_empty() {
            return Err(Error::EmptyHistory);
        }
        for turn in 0..history.turns.len() {
            let text = history.body_of(&history.turns[turn].segments);
            history.turns[turn].is_short =
                text.len() <= SHORT_TURN_CHARS || text.chars().nth(SHORT_TURN_CHARS).is_none();
        }
        Ok(history)
    }
}

/// Only what a user wrote, or plain text with no title, is searched for speakers of its own.
fn may_hold_a_pasted_chat(message: &Message<'_>) -> bool {
    match message.role {
        Some(role) => role == Role::User,
        None => message.name.is_none(),
    }
}

struct Builder {
    history: History,
    speaker_ids: FxHashMap<String, usize>,
    /// The date that was last written into the text.
    written_date: MessageDate,
    /// The number that the next line gets.
    line: u32,
}

impl Builder {
    /// `labels` are the prefixes that open a turn in text with no roles.
    fn add(&mut self, message: &Message<'_>, text: &str, labels: &FxHashSet<&str>) {
        let first_segment = self.history.segments.len();
        self.history.message_starts.push(first_segment);
        let is_one_turn = message.is_one_turn();
        let text = if is_one_turn { text.trim() } else { text };
        if text.trim().is_empty() {
            return;
        }
        self.write_date(message.date);
        let label_start = self.history.text.len();
        let own_speaker = self.write_label(message);
        let text_start = self.history.text.len();
        let title = if is_one_turn && message.role.is_none() {
            label_start as u32..text_start as u32 - 1
        } else {
            0..0
        };
        self.history.text.push_str(text);

        // This holds each line's first segment, by which later lines name it as their heading.
        let mut first_segments = Vec::new();
        for line in LineReader::new(message, text, labels) {
            let next = self.history.segments.len();
            if line.opens_turn {
                let speaker = line.voice.speaker.map(|name| self.speaker_id(name));
                self.history.turns.push(Turn {
                    role: message
                        .role
                        .or_else(|| Role::from_name(line.voice.speaker?)),
                    speaker: own_speaker.or(speaker),
                    date: line.voice.date.day(),
                    date_fault: line.voice.date.fault(),
                    segments: next..next,
                    is_short: true,
                    title: title.clone(),
                });
            }
            let line_start = text_start + offset_in(text, line.text);
            let start = if first_segments.is_empty() && is_one_turn {
                label_start
            } else {
                line_start
            };
            let body_start = line_start + line.text.len() - line.body.len();
            self.push_line(
                start..body_start,
                &line,
                line.heading.map(|heading| first_segments[heading]),
            );
            first_segments.push(next as u32);
        }
    }

    /// Starts a line, and writes the date if it is new.
    fn write_date(&mut self, date: MessageDate) {
        if !self.history.text.is_empty() && !self.history.text.ends_with('\n') {
            self.history.text.push('\n');
        }
        if date == MessageDate::NotGiven || date == self.written_date {
            return;
        }
        self.written_date = date;
        match date.day() {
            Some(day) => self.history.text.push_str(&day.to_string()),
            None => self.history.text.push_str(UNREADABLE_DATE),
        }
        self.history.text.push('\n');
    }

    /// Writes the message's speaker or title, and returns the speaker.
    fn write_label(&mut self, message: &Message<'_>) -> Option<usize> {
        let words: Vec<&str> = message
            .name
            .iter()
            .flat_map(|name| name.split_whitespace())
            .collect();
        let Some(role) = message.role else {
            if message.name.is_some() {
                self.history.text.extend(["(", &words.join(" "), ") "]);
            }
            return None;
        };
        let name: String = words.join(" ").chars().take(MAX_NAME_CHARS).collect();
        let name = if name.is_empty() {
            role.as_str()
        } else {
            &name
        };
        self.history.text.extend([name, ": "]);
        Some(self.speaker_id(name))
    }

    fn speaker_id(&mut self, name: &str) -> usize {
        if let Some(&id) = self.speaker_ids.get(name) {
            return id;
        }
        let id = self.history.speakers.len();
        self.history.speakers.push(name.to_owned());
        self.speaker_ids.insert(name.to_owned(), id);
        id
    }

    /// Adds a line whose body follows the label at `prefix`.
    fn push_line(&mut self, prefix: Range<usize>, line: &Line<'_>, heading: Option<u32>) {
        let Line {
            body,
            kind,
            opens_block,
            ..
        } = *line;
        let History {
            segments, turns, ..
        } = &mut self.history;
        let block = match kind {
            Kind::Prose | Kind::Header => None,
            _ if opens_block => Some(segments.len() as u32),
            _ => segments.last().and_then(|last| last.block),
        };
        let max_whole_bytes = if block.is_some() {
            LONG_CODE_LINE_BYTES
        } else {
            LONG_LINE_BYTES
        };
        let parts: Vec<&str> = if body.len() > max_whole_bytes {
            sentences(body).collect()
        } else {
            vec![body]
        };
        for (index, part) in parts.iter().enumerate() {
            let part_start = prefix.end + offset_in(body, part);
            let (start, body_start) = if index == 0 {
                (prefix.start, prefix.end)
            } else {
                (part_start, part_start)
            };
            let sentence = if parts.len() == 1 {
                0
            } else {
                index as u32 + 1
            };
            segments.push(Segment {
                span: start..part_start + part.len(),
                body: body_start,
                label: Label {
                    line: self.line,
                    sentence,
                    entry: None,
                },
                turn: turns.len() - 1,
                kind,
                block,
                heading,
            });
        }
        if let Some(turn) = turns.last_mut() {
            turn.segments.end = segments.len();
        }
        self.line += 1;
    }
}
