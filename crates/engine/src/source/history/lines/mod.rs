//! Reads one message line by line: who speaks, on which day, under which heading, and in what kind
//! of block.

mod headers;

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::blocks::{Above, Blocks, Placement};
use super::chat_log::ChatLog;
use super::outline::{
    Heading, MAX_HEADING_BYTES, Outline, Rank, Setting, day_in_title, is_list_item,
    words_before_day,
};
use super::{Kind, Message, Role};
use crate::read::speech::split_label;
use crate::text::dates::{DayOrder, LeadingStamp, MessageDate, WrittenDay, labelling_stamp};
use crate::text::offset_in;
use crate::text::sentences::is_finished;

/// Editors and mail programs wrap prose at about these widths.
const WRAPPED_LINE_BYTES: RangeInclusive<usize> = 55..=120;

/// A non-empty line of a message.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// The end of `text`, after any time stamp and speaker.
    pub(super) body: &'a str,
    pub(super) kind: Kind,
    pub(super) opens_block: bool,
    pub(super) opens_turn: bool,
    pub(super) voice: Voice<'a>,
    /// The index of the line that is its innermost heading.
    pub(super) heading: Option<usize>,
}

/// Who the text itself says is speaking, and when.
#[derive(Debug, Clone, Copy)]
pub(super) struct Voice<'a> {
    pub(super) speaker: Option<&'a str>,
    pub(super) date: MessageDate,
}

/// Yields a message's non-empty lines. The first fields are fixed once the message has been
/// surveyed, and the rest follow the reading.
pub(super) struct LineReader<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
    /// The prefixes that open a turn in text with no roles.
    labels: &'a FxHashSet<&'a str>,
    /// The message has a role or a title, so nothing in its text changes its speaker or its date.
    is_one_turn: bool,
    role: Option<Role>,
    message_date: MessageDate,
    chat: Option<ChatLog<'a>>,
    /// For each line, the stamp that labels it with a day.
    stamps: Vec<Option<LeadingStamp<'a>>>,
    order: DayOrder,
    /// Dates keep coming at the head of lines or sections, so they say when those were written.
    is_dated_series: bool,
    /// The words of the dated titles so far. A line that has them again is the next title, even
    /// with no blank above it.
    dated_titles: FxHashSet<&'a str>,

    next: usize,
    next_header: usize,
    voice: Voice<'a>,
    blocks: Blocks,
    outline: Outline,
    /// How many headings were open when the present speaker began, which are the document's and not
    /// the speaker's.
    outer_depth: Option<usize>,
}

impl<'a> LineReader<'a> {
    pub(super) fn new(
        message: &Message<'_>,
        text: &'a str,
        labels: &'a FxHashSet<&'a str>,
    ) -> Self {
        let lines = non_empty_lines(text);
        let chat = if message.role == Some(Role::Assistant) {
            None
        } else {
            ChatLog::find(&lines)
        };
        let mut reader = Self {
            text,
            lines,
            labels,
            is_one_turn: message.is_one_turn(),
            role: message.role,
            message_date: message.date,
            chat,
            stamps: Vec::new(),
            order: DayOrder::Unknown,
            is_dated_series: false,
            dated_titles: FxHashSet::default(),
            next: 0,
            next_header: 0,
            voice: Voice {
                speaker: None,
                date: message.date,
            },
            blocks: Blocks::new(text),
            outline: Outline::default(),
            outer_depth: None,
        };
        if !reader.is_one_turn {
            reader.survey_dates();
        }
        reader
    }

    /// Works out from all the message's dates in which order they are written.
    fn survey_dates(&mut self) {
        if let Some(chat) = &self.chat {
            let dividers = chat
                .headers
                .iter()
                .filter_map(|header| self.divider_above(header));
            self.order = DayOrder::of(chat.days().chain(dividers));
            return;
        }
        self.stamps = self
            .lines
            .iter()
            .map(|line| labelling_stamp(line))
            .collect();
        let day_at = |index: usize| match self.stamps[index] {
            Some(leading) => leading.stamp.day,
            None => self.day_of_heading(index),
        };
        let days: Vec<WrittenDay> = (0..self.lines.len()).filter_map(day_at).collect();
        self.is_dated_series = days.len() > 1;
        self.order = DayOrder::of(days.into_iter());
    }

    /// Returns a line with what stands around it.
    fn setting(&self, index: usize) -> Setting<'a> {
        let line = self.lines[index];
        let below = match self.lines.get(index + 1) {
            Some(next) if self.above(index + 1) == Above::Text => next,
            _ => "",
        };
        let opens_paragraph = self.opens_paragraph(index);
        Setting {
            line,
            below,
            opens_paragraph,
            is_near_top: opens_paragraph || self.opens_paragraph(index - 1),
        }
    }

    fn opens_paragraph(&self, index: usize) -> bool {
        index == 0
            || self.lines[index - 1].starts_with(['#', '='])
            || self.above(index) == Above::BlankLine
    }

    fn above(&self, index: usize) -> Above {
        let Some(previous) = self.lines[..index].last() else {
            return Above::Text;
        };
        let gap_start = offset_in(self.text, previous) + previous.len();
        let gap = &self.text[gap_start..offset_in(self.text, self.lines[index])];
        if gap.bytes().filter(|&byte| byte == b'\n').count() > 1 {
            Above::BlankLine
        } else {
            Above::Text
        }
    }

    /// The day that a line gives to its section. A plain title's date is only quoted, since it may
    /// be a deadline.
    fn day_of_heading(&self, index: usize) -> Option<WrittenDay> {
        if self.lines[index].len() > MAX_HEADING_BYTES
            || !self.lines[index].contains(|c: char| c.is_numeric() || c == '月')
        {
            return None;
        }
        let setting = self.setting(index);
        match setting.rank()? {
            Rank::Markdown(_) => day_in_title(setting.line),
            _ => setting.lone_day(),
        }
    }

    /// What a written day means. Where that is unknown, a saved note keeps the day on which it was
    /// saved.
    fn date_of(&self, day: WrittenDay) -> MessageDate {
        let date = self.order.read(day);
        if date.day().is_none() && self.message_date.day().is_some() {
            self.message_date
        } else {
            date
        }
    }

    /// Describes a line under the present speaker, date and heading.
    fn line(&self, index: usize, body: &'a str, kind: Kind) -> Line<'a> {
        Line {
            text: self.lines[index],
            body,
            kind,
            opens_block: false,
            opens_turn: index == 0,
            voice: self.voice,
            heading: self.outline.innermost(),
        }
    }

    fn read(&mut self, index: usize) -> Line<'a> {
        if let Some(line) = self.read_chat_header(index) {
            return line;
        }
        let text = self.lines[index];
        let mut body = text;
        let mut stamp_date = None;
        let mut has_speaker = false;
        if !self.is_one_turn && self.chat.is_none() && !self.blocks.is_fenced() {
            stamp_date = self.take_stamp(index, &mut body);
            has_speaker = self.take_speaker(index, &mut body);
        }
        let is_date_alone = body.is_empty() && !has_speaker;
        let Placement { kind, opens_block } = if is_date_alone {
            Placement::within(Kind::Header)
        } else {
            self.blocks.classify(body, self.above(index))
        };
        let had_speaker = self.voice.speaker.is_some();
        let mut heading = None;
        if !has_speaker && self.chat.is_none() && matches!(kind, Kind::Prose | Kind::Header) {
            heading = self.heading_at(index, stamp_date, kind);
        }
        if let Some(heading) = heading {
            self.make_way_for(heading);
        }

        let mut line = Line {
            opens_block,
            ..self.line(index, body, kind)
        };
        let ends_speech = had_speaker && self.voice.speaker.is_none();
        line.opens_turn |= stamp_date.is_some() || has_speaker || ends_speech;
        // Where nobody speaks, each block and each line that is not wrapped is a turn.
        if !self.is_one_turn && self.voice.speaker.is_none() {
            let is_wrapped = index > 0 && wraps(self.lines[index - 1], text);
            line.opens_turn |= opens_block || (kind == Kind::Prose && !is_wrapped);
        }
        if let Some(heading) = heading {
            self.outline.open(heading);
        }
        line
    }

    /// Takes a time stamp off the front of a line, which starts a turn with no speaker.
    fn take_stamp(&mut self, index: usize, body: &mut &'a str) -> Option<MessageDate> {
        let leading = self.stamps[index]?;
        if !leading.stamp.is_year_first && !self.is_dated_series {
            return None;
        }
        let date = self.date_of(leading.stamp.day?);
        self.end_speaker();
        self.voice.date = date;
        *body = leading.words;
        Some(date)
    }

    /// Takes a speaker's label off the front of a line, and returns whether there was one.
    fn take_speaker(&mut self, index: usize, body: &mut &'a str) -> bool {
        let Some((label, said)) =
            split_label(body).filter(|(label, _)| self.labels.contains(label))
        else {
            return false;
        };
        // "Date:" comes back in minutes as often as a speaker would.
        if self.setting(index).lone_day().is_some() {
            return false;
        }
        self.begin_speaker(Some(label));
        *body = said;
        true
    }

    fn begin_speaker(&mut self, speaker: Option<&'a str>) {
        self.end_speaker();
        self.voice.speaker = speaker;
        self.outer_depth = Some(self.outline.depth());
    }

    fn end_speaker(&mut self) {
        self.voice.speaker = None;
        if let Some(depth) = self.outer_depth.take() {
            self.outline.close_to(depth);
        }
    }

    /// Returns the heading that a line makes, if any. A stamped line heads the lines that follow
    /// it.
    fn heading_at(
        &mut self,
        index: usize,
        stamp_date: Option<MessageDate>,
        kind: Kind,
    ) -> Option<Heading> {
        let text = self.lines[index];
        // A date that stands alone is written above its lines in any case.
        let is_quoted = kind != Kind::Header && text.len() <= MAX_HEADING_BYTES;
        let line = is_quoted.then_some(index);
        if stamp_date.is_some() && !text.starts_with('#') {
            if is_list_item(text) {
                return None;
            }
            return Some(Heading {
                rank: Rank::Dated,
                line,
                date: stamp_date,
            });
        }
        let rank = self.rank_at(index)?;
        let is_own_day = self.is_dated_series
            || (index == 0 && rank == Rank::Dated && self.message_date.day().is_none());
        let mut date = stamp_date;
        if date.is_none() && is_own_day && !self.is_one_turn {
            date = self.day_of_heading(index).map(|day| self.date_of(day));
        }
        Some(Heading { rank, line, date })
    }

    fn rank_at(&mut self, index: usize) -> Option<Rank> {
        let setting = self.setting(index);
        let Some(rank) = setting.rank() else {
            let is_next_title = !self.dated_titles.is_empty()
                && words_before_day(setting.line)
                    .is_some_and(|words| self.dated_titles.contains(words));
            return is_next_title.then_some(Rank::Dated);
        };
        if rank == Rank::Dated {
            self.dated_titles.extend(words_before_day(setting.line));
        }
        // What somebody says often has short lines, which head nothing. A title above "Attendees:"
        // is not one of those.
        let is_said = self.role == Some(Role::Assistant) || self.voice.speaker.is_some();
        let heads_a_label = split_label(setting.below).is_some_and(|(label, _)| {
            self.labels.contains(label) && Role::from_name(label).is_none()
        });
        if rank == Rank::Plain && is_said && !heads_a_label {
            return None;
        }
        Some(rank)
    }

    /// Closes the sections that `heading` ends, and with them their dates and their speaker.
    fn make_way_for(&mut self, heading: Heading) {
        let was_dated = self.outline.date().is_some();
        self.outline.close_for(heading.rank);
        if self.is_one_turn {
            return;
        }
        let is_within_speech = self
            .outer_depth
            .is_some_and(|depth| self.outline.depth() >= depth);
        let is_assistants = self.voice.speaker.and_then(Role::from_name) == Some(Role::Assistant);
        let starts_a_day = heading.date.is_some() || heading.rank == Rank::Dated;
        if is_within_speech && (is_assistants || !starts_a_day) {
            return;
        }
        self.end_speaker();
        if was_dated || heading.date.is_some() {
            self.voice.date = heading
                .date
                .or(self.outline.date())
                .unwrap_or(self.message_date);
        }
    }
}

impl<'a> Iterator for LineReader<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let index = self.next;
        self.next += 1;
        (index < self.lines.len()).then(|| self.read(index))
    }
}

pub(super) fn non_empty_lines(text: &str) -> Vec<&str> {
    text.lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect()
}

/// Whether `line` carries on a sentence that was wrapped at the end of `before`.
pub(crate) fn wraps(before: &str, line: &str) -> bool {
    let is_wrapped_prose =
        |text: &str| !text.contains(['=', ':']) && text.starts_with(char::is_alphabetic);
    WRAPPED_LINE_BYTES.contains(&before.len())
        && !is_finished(before)
        && is_wrapped_prose(before)
        && is_wrapped_prose(line)
        && line.starts_with(char::is_lowercase)
}
