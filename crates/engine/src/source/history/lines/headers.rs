//! Reads the lines that head a message in a messenger's export, and the dates that stand above
//! them.

use super::{Line, LineReader};
use crate::source::history::Kind;
use crate::source::history::blocks::{Above, Blocks};
use crate::source::history::chat_log::Header;
use crate::source::history::outline::{Heading, Rank};
use crate::text::dates::WrittenDay;

impl<'a> LineReader<'a> {
    /// Reads the line if it is part of a message's header, or the date above one.
    pub(super) fn read_chat_header(&mut self, index: usize) -> Option<Line<'a>> {
        let header = *self.chat.as_ref()?.headers.get(self.next_header)?;
        if index + 1 == header.first_line {
            return self.read_divider(index, &header);
        }
        if index < header.first_line {
            return None;
        }
        if index == header.last_line {
            self.next_header += 1;
        }
        if index == header.first_line {
            return Some(self.begin_message(index, &header));
        }
        let mut second_line = self.chat_heading(index, Rank::MessageHeader, header.stamp.day);
        second_line.opens_turn = false;
        Some(second_line)
    }

    /// Returns the day on the line above a header that has only a time, as in LINE and Slack.
    pub(super) fn divider_above(&self, header: &Header<'_>) -> Option<WrittenDay> {
        if header.stamp.day.is_some() {
            return None;
        }
        self.setting(header.first_line.checked_sub(1)?).lone_day()
    }

    /// Reads the line above `header` if it gives the day of the messages that follow.
    fn read_divider(&mut self, index: usize, header: &Header<'a>) -> Option<Line<'a>> {
        // A date that stands directly under a header is what somebody said.
        if self.follows_bare_header(index) {
            return None;
        }
        let day = self.divider_above(header)?;
        self.end_speaker();
        self.outline.close_to(0);
        Some(self.chat_heading(index, Rank::Dated, Some(day)))
    }

    /// Whether the line above is a header whose message has yet to begin.
    fn follows_bare_header(&self, index: usize) -> bool {
        let Some(chat) = &self.chat else {
            return false;
        };
        let previous = chat.headers[..self.next_header].last();
        previous.is_some_and(|header| header.last_line + 1 == index && header.said.is_empty())
    }

    /// Reads the first line of a header, on which the message may also start.
    fn begin_message(&mut self, index: usize, header: &Header<'a>) -> Line<'a> {
        self.blocks = Blocks::new("");
        let speaker = if self.is_one_turn {
            None
        } else {
            header.speaker
        };
        self.begin_speaker(speaker);
        if header.said.is_empty() {
            return self.chat_heading(index, Rank::MessageHeader, header.stamp.day);
        }
        if self.is_one_turn {
            return self.line(index, self.lines[index], Kind::Prose);
        }
        if let Some(day) = header.stamp.day {
            self.voice.date = self.date_of(day);
        }
        let placement = self.blocks.classify(header.said, Above::Text);
        Line {
            opens_block: placement.opens_block,
            opens_turn: true,
            ..self.line(index, header.said, placement.kind)
        }
    }

    /// Reads a line that holds only a header or a date. It is quoted above its message wherever the
    /// turn's own speaker and date cannot stand for it.
    fn chat_heading(&mut self, index: usize, rank: Rank, day: Option<WrittenDay>) -> Line<'a> {
        let text = self.lines[index];
        let quoted_heading = Heading {
            rank,
            line: Some(index),
            date: None,
        };
        if self.is_one_turn {
            let line = self.line(index, text, Kind::Prose);
            self.outline.open(quoted_heading);
            return line;
        }
        if let Some(day) = day {
            self.voice.date = self.date_of(day);
        }
        let mut line = self.line(index, &text[text.len()..], Kind::Header);
        line.opens_turn = true;
        if day.is_some_and(|day| self.order.read(day).day().is_none()) {
            self.outline.open(quoted_heading);
        }
        line
    }
}
