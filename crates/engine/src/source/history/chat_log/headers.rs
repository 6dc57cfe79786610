//! Reads one header of a chat, in a given layout: its name, its stamp and the start of its message.

use rustc_hash::FxHashMap;

use crate::text::dates::{Clock, Stamp, is_blank, is_digit, leading_stamp, stamps_in};
use crate::text::severity::is_log_label;

/// A longer name is a part of a sentence.
const MAX_NAME_CHARS: usize = 48;
const MAX_NAME_WORDS: usize = 5;
/// A stamp is looked for in this much of a line's start.
const MAX_HEADER_BYTES: usize = 160;
/// Some languages put words of their own, such as "da manhã", between the time and the mark that
/// ends the stamp.
const MAX_STAMP_TAIL_BYTES: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// `[2/3/26, 9:05 AM] Ana: Hello`, as in WhatsApp, or with tabs as in LINE.
    StampNameMessage,
    /// `Ana (9:05 AM): Hello`, or `[Ana] [9:05] Hello` as in KakaoTalk.
    NameStampMessage,
    /// `Ana, [03.02.2026 09:05]` above the message, as in WeChat, Telegram, Slack and Discord.
    NameStamp,
    /// `2026-02-03 9:05:00 Ana` above the message, as in QQ and Teams.
    StampName,
    /// The name and the stamp each have a line above the message, as in Slack and WeChat.
    NameAboveStamp,
}

/// The line, or the two lines, that open a message.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Header<'a> {
    /// This and `last_line` are indexes among the text's non-empty lines.
    pub(crate) first_line: usize,
    pub(crate) last_line: usize,
    /// A notice from the messenger itself has no speaker.
    pub(crate) speaker: Option<&'a str>,
    pub(crate) stamp: Stamp,
    /// The part of the message that stands on the header's own line.
    pub(crate) said: &'a str,
    /// What stands between the name and the stamp.
    pub(super) separator: &'a str,
}

impl Layout {
    /// Returns the header whose stamp is on the line at `index`.
    pub(super) fn header_at<'a>(self, lines: &[&'a str], index: usize) -> Option<Header<'a>> {
        let line = lines[index];
        match self {
            Self::StampNameMessage => stamp_name_message(line, index),
            Self::StampName => stamp_name(line, index),
            Self::NameStamp | Self::NameStampMessage => self.name_before_stamp(line, index),
            Self::NameAboveStamp => name_above_stamp(lines, index),
        }
    }

    fn name_before_stamp(self, line: &str, index: usize) -> Option<Header<'_>> {
        let start = &line[..line.floor_char_boundary(MAX_HEADER_BYTES)];
        let (before, stamp, after) =
            stamps_in(start).find(|(_, stamp, _)| stamp.clock.is_some())?;
        let after = &line[start.len() - after.len()..];
        let name = before.trim_end_matches(|c| is_blank(c) || ",:：-–—·[(（]*".contains(c));
        let said = after.trim_start_matches(|c| is_blank(c) || "])）:：*".contains(c));
        let is_bracketed =
            before.ends_with(['[', '(', '（']) && after.starts_with([']', ')', '）']);
        let fits = if self.has_message_on_its_line() {
            is_bracketed && !said.is_empty()
        } else {
            said.is_empty()
        };
        if !fits {
            return None;
        }
        Some(Header {
            speaker: Some(name_in(name.trim_start_matches(['[', '*', '#', '>']))?),
            said,
            separator: &before[name.len()..],
            ..Header::bare(stamp, index)
        })
    }
}

fn stamp_name_message(line: &str, index: usize) -> Option<Header<'_>> {
    let (stamp, rest) = without_stamp(line)?;
    let mut header = Header::bare(stamp, index);
    header.said = rest;
    if let Some((name, said)) = split_speaker(rest) {
        header.speaker = Some(name);
        header.said = said;
    }
    Some(header)
}

fn stamp_name(line: &str, index: usize) -> Option<Header<'_>> {
    let (stamp, rest) = without_stamp(line)?;
    Some(Header {
        speaker: Some(name_in(rest.trim_end_matches([':', '：']))?),
        separator: if line.starts_with('[') { "[" } else { "" },
        ..Header::bare(stamp, index)
    })
}

fn name_above_stamp<'a>(lines: &[&'a str], index: usize) -> Option<Header<'a>> {
    let line = lines[index];
    let leading = leading_stamp(line).filter(|leading| leading.words.is_empty())?;
    let first_line = index.checked_sub(1)?;
    let indent = &line[..line.len() - line.trim_start().len()];
    Some(Header {
        first_line,
        speaker: Some(name_in(lines[first_line].trim_end_matches([':', '：']))?),
        separator: indent,
        ..Header::bare(leading.stamp, index)
    })
}

/// What the true headers of one chat have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape<'a> {
    pub(super) separator: &'a str,
    has_day: bool,
    has_seconds: bool,
}

impl<'a> Header<'a> {
    /// Makes a header of one line that holds only a stamp.
    fn bare(stamp: Stamp, index: usize) -> Self {
        Self {
            first_line: index,
            last_line: index,
            speaker: None,
            stamp,
            said: "",
            separator: "",
        }
    }

    /// People rarely type seconds, or set a time off with two spaces or a square bracket.
    pub(super) fn is_machine_written(&self) -> bool {
        self.shape().has_seconds
            || self.separator.contains(['[', '—', '\t'])
            || self.separator.contains("  ")
    }

    pub(super) fn shape(&self) -> Shape<'a> {
        Shape {
            separator: self.separator,
            has_day: self.stamp.day.is_some(),
            has_seconds: self.stamp.clock.is_some_and(Clock::has_seconds),
        }
    }
}

/// A quick test that spares most lines the full reading: a digit, a colon or a dot, and a digit.
pub(super) fn has_clock(line: &str) -> bool {
    let start = &line[..line.floor_char_boundary(MAX_HEADER_BYTES)];
    // A search for one character is far quicker than one for any of three.
    let mut marks = [':', '.', '：']
        .into_iter()
        .flat_map(|mark| start.match_indices(mark));
    marks.any(|(at, mark)| {
        start[..at].ends_with(is_digit) && start[at + mark.len()..].starts_with(is_digit)
    })
}

/// The stamp that opens a line, if it has a time of day, and the rest of the line.
fn without_stamp(line: &str) -> Option<(Stamp, &str)> {
    let leading = leading_stamp(line)?;
    let after = leading.after;
    let closer = if line.trim_start_matches(is_blank).starts_with('[') {
        "]"
    } else {
        " - "
    };
    let is_tail = |&(tail, _): &(&str, &str)| {
        tail.len() <= MAX_STAMP_TAIL_BYTES
            && !tail.contains('\t')
            && !tail.contains(": ")
            && !tail.contains('：')
    };
    let (tail, rest) = after
        .split_once(closer)
        .filter(is_tail)
        .unwrap_or(("", after));
    let rest = rest.trim_start_matches(|c| is_blank(c) || ",:-–|)】".contains(c));
    (leading.stamp.clock.is_some() || has_clock(tail)).then_some((leading.stamp, rest))
}

/// Splits `Ana: Hello`, `<ana> Hello`, or the same with a tab, into the name and the message.
fn split_speaker(text: &str) -> Option<(&str, &str)> {
    let (name, said) = match text.strip_prefix('<') {
        Some(nickname) => nickname.split_once('>')?,
        None => text
            .split_once([':', '：', '\t'])
            .filter(|(_, said)| !said.starts_with("//"))?,
    };
    let is_a_time = name.ends_with(is_digit) && said.starts_with(is_digit);
    if is_a_time {
        return None;
    }
    Some((name_in(name)?, said.trim_start_matches(is_blank)))
}

/// `text` as a speaker's name, without the account number that QQ adds, if it can be one.
fn name_in(text: &str) -> Option<&str> {
    let text = text.trim_matches(|c| is_blank(c) || c == '~' || c == '*');
    let account = text
        .strip_suffix([')', '>'])
        .and_then(|text| text.rsplit_once(['(', '<']));
    let account = account.filter(|(_, id)| id.contains('@') || id.chars().all(is_digit));
    let name = account.map_or(text, |(name, _)| name.trim_end());
    let is_name = (1..=MAX_NAME_CHARS).contains(&name.chars().count())
        && name.split_whitespace().count() <= MAX_NAME_WORDS
        && !name.contains(|c| "=[]{}<>\"\\:：?？。，；;".contains(c))
        && !name.starts_with(['-', '|'])
        && !is_log_label(name);
    is_name.then_some(name)
}

pub(super) fn counts_of<T: std::hash::Hash + Eq>(
    items: impl Iterator<Item = T>,
) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}
