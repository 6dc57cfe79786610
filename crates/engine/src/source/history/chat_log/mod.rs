//! Finds the headers of a chat that a messenger exported as text, or that someone copied out of
//! one.
//!
//! A header is a name beside a time stamp, in one of a few layouts, and a text is a chat when such
//! headers keep coming in one layout and people speak under them. WhatsApp's layout is so much its
//! own that it decides alone.

mod headers;
mod whatsapp;

pub(super) use headers::Header;
use headers::{Layout, counts_of, has_clock};

use super::speakers::speaks;
use crate::text::dates::WrittenDay;
use crate::text::severity::is_log_label;

/// The layout is chosen from this many lines at the start.
const SAMPLE_LINES: usize = 120;
/// A header and the first line of its message take at most this many lines.
const MAX_OPENING_LINES: usize = 3;
/// A chat has a header at least this often, on average. A document may have a few by chance.
const MAX_LINES_PER_HEADER: usize = 25;
/// At least one message in this many reads as speech, where none of a log's or a timetable's does.
const MESSAGES_PER_SPOKEN_ONE: usize = 8;
/// In so few messages, people need not have taken turns yet.
const MAX_EXCERPT_MESSAGES: usize = 4;

#[derive(Debug)]
pub(super) struct ChatLog<'a> {
    pub(super) headers: Vec<Header<'a>>,
    /// The layout alone shows that a messenger wrote the text, whatever its words are.
    pub(super) is_surely_an_export: bool,
}

impl<'a> ChatLog<'a> {
    /// Finds the headers among a text's non-empty lines, if the text is a chat.
    pub(super) fn find(lines: &[&'a str]) -> Option<Self> {
        let sample = &lines[..lines.len().min(SAMPLE_LINES)];
        if sample.iter().filter(|line| has_clock(line)).count() < 2 {
            return None;
        }
        let readings = Layout::ALL.map(|layout| (layout, layout.headers(sample)));
        let is_whatsapp = readings.iter().any(|(layout, headers)| {
            *layout == Layout::StampNameMessage && whatsapp::is_export(headers, sample)
        });
        if is_whatsapp {
            return Some(Self {
                headers: Layout::StampNameMessage.headers(lines),
                is_surely_an_export: true,
            });
        }
        let chats = readings
            .into_iter()
            .filter(|(layout, headers)| layout.is_chat(headers, sample));
        let (layout, _) = chats.max_by_key(|(_, headers)| headers.len())?;
        let headers = layout.headers(lines);
        (headers.len() * MAX_LINES_PER_HEADER >= lines.len()).then_some(Self {
            headers,
            is_surely_an_export: false,
        })
    }

    pub(super) fn days(&self) -> impl Iterator<Item = WrittenDay> {
        self.headers.iter().filter_map(|header| header.stamp.day)
    }
}

/// The days on the headers of a text that opens with one, even if the text is too short or too much
/// like a log to count as a chat.
pub(super) fn days_if_opened_by_header(lines: &[&str]) -> Vec<WrittenDay> {
    let opening = &lines[..lines.len().min(MAX_OPENING_LINES)];
    let opens_with_header = |layout: &Layout| {
        let headers = layout.headers(opening);
        let is_dated_and_first = headers
            .first()
            .is_some_and(|first| first.first_line == 0 && first.stamp.day.is_some());
        is_dated_and_first && !openings(&headers[..1], opening).is_empty()
    };
    let Some(layout) = Layout::ALL.into_iter().rfind(opens_with_header) else {
        return Vec::new();
    };
    let headers = layout.headers(lines);
    headers
        .iter()
        .filter_map(|header| header.stamp.day)
        .collect()
}

impl Layout {
    /// Of two layouts that find equally many headers, the later one is taken.
    const ALL: [Self; 5] = [
        Self::NameAboveStamp,
        Self::StampName,
        Self::NameStamp,
        Self::NameStampMessage,
        Self::StampNameMessage,
    ];

    fn has_message_on_its_line(self) -> bool {
        matches!(self, Self::StampNameMessage | Self::NameStampMessage)
    }

    fn headers<'a>(self, lines: &[&'a str]) -> Vec<Header<'a>> {
        let candidates = (0..lines.len()).filter(|&index| has_clock(lines[index]));
        let mut headers: Vec<Header<'a>> = candidates
            .filter_map(|index| self.header_at(lines, index))
            .collect();
        if self == Self::StampNameMessage {
            keep_like_most(&mut headers);
        } else {
            keep_regular(&mut headers);
        }
        headers
    }

    /// Whether the headers that this layout found are those of people who talk to each other.
    fn is_chat(self, headers: &[Header<'_>], lines: &[&str]) -> bool {
        let messages = openings(headers, lines);
        if messages.len() < 2 || messages.len() * 2 < headers.len() {
            return false;
        }
        let is_spoken = |message: &&Opening<'_>| {
            // Beside the message, a word before a colon is as often a key as a name, so it has
            // more to prove.
            let label = if self.has_message_on_its_line() {
                message.speaker
            } else {
                ""
            };
            speaks(label, message.said)
        };
        if messages.iter().filter(is_spoken).count() * MESSAGES_PER_SPOKEN_ONE < messages.len() {
            return false;
        }
        let speakers = counts_of(messages.iter().map(|message| message.speaker)).len();
        let has_days = headers.iter().any(|header| header.stamp.day.is_some());
        if self == Self::StampNameMessage {
            return speakers > 1 || (has_days && !headers[0].stamp.is_year_first);
        }
        // The titles of a diary or an agenda stand beside times too, but they do not come back as
        // people do.
        let take_turns = speakers * 4 <= messages.len() * 3;
        let is_short_excerpt =
            has_days && headers[0].first_line == 0 && messages.len() <= MAX_EXCERPT_MESSAGES;
        let is_machine_written = headers.iter().all(|header| header.is_machine_written());
        is_short_excerpt || (speakers > 1 && (take_turns || is_machine_written))
    }
}

/// The start of a message, by which a would-be chat is judged.
struct Opening<'a> {
    speaker: &'a str,
    said: &'a str,
}

/// Returns the first words under each header that has a speaker, unless they are a log's.
fn openings<'a>(headers: &[Header<'a>], lines: &[&'a str]) -> Vec<Opening<'a>> {
    let mut openings = Vec::new();
    for (place, header) in headers.iter().enumerate() {
        let Some(speaker) = header.speaker else {
            continue;
        };
        let end = headers
            .get(place + 1)
            .map_or(lines.len(), |next| next.first_line);
        let said = if !header.said.is_empty() {
            header.said
        } else if header.last_line + 1 < end {
            lines[header.last_line + 1]
        } else {
            continue;
        };
        if !said.split_whitespace().next().is_some_and(is_log_label) {
            openings.push(Opening { speaker, said });
        }
    }
    openings
}

/// Drops the lines that only start with a time. "10:30 is fine" may be the second line of a
/// message, in a chat whose own stamps have days.
fn keep_like_most(headers: &mut Vec<Header<'_>>) {
    let has_day = |header: &Header<'_>| header.stamp.day.is_some();
    let dated = headers.iter().filter(|header| has_day(header)).count();
    if dated * 2 > headers.len() {
        headers.retain(has_day);
    } else {
        headers.retain(|header| header.speaker.is_some());
    }
}

/// Drops the lines that only look like headers, such as the message "see you at 10:30".
fn keep_regular(headers: &mut Vec<Header<'_>>) {
    let shapes = counts_of(headers.iter().map(Header::shape));
    let Some((&usual, _)) = shapes.iter().max_by_key(|&(&shape, &count)| (count, shape)) else {
        return;
    };
    let names = counts_of(
        headers
            .iter()
            .filter(|header| header.shape() == usual)
            .map(|header| header.speaker),
    );
    let mut awaited_message = None;
    headers.retain(|header| {
        let name = header.speaker.unwrap_or_default();
        let uses = names.get(&header.speaker).copied().unwrap_or(0);
        let is_phrase = name.contains(' ')
            && name
                .split(' ')
                .next_back()
                .is_some_and(|last| last.starts_with(char::is_lowercase));
        let has_usual_shape = header.shape() == usual
            || (header.separator == usual.separator && header.is_machine_written());
        let is_regular = if has_usual_shape {
            // Right under a header stands its message, unless that is someone who is known to
            // speak.
            let is_awaited_message = awaited_message == Some(header.first_line) && uses < 2;
            header.is_machine_written() || !(is_phrase || is_awaited_message)
        } else {
            uses > 0 && !is_phrase
        };
        if is_regular && header.said.is_empty() {
            awaited_message = Some(header.last_line + 1);
        }
        is_regular
    });
}
