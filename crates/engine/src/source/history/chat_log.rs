//! Finds the headers of a chat that a messenger exported as text, or that someone copied out of one.
//!
//! No messenger is known by name. A header is a name beside a time stamp, in one of a few layouts,
//! and a text is a chat when such headers keep coming in one layout and people speak under them.

use rustc_hash::FxHashMap;

use super::speakers::speaks;
use crate::text::dates::{Clock, Stamp, WrittenDay, is_blank, is_digit, leading_stamp, stamps_in};
use crate::text::severity::is_log_label;

/// The layout is chosen from this many lines at the start.
const SAMPLE_LINES: usize = 120;
/// A chat has a header at least this often, on average. A document may have a few by chance.
const MAX_LINES_PER_HEADER: usize = 25;
/// At least one message in this many reads as speech, where none of a log's or a timetable's does.
const MESSAGES_PER_SPOKEN_ONE: usize = 8;
/// In so few messages, people need not have taken turns yet.
const MAX_EXCERPT_MESSAGES: usize = 4;
const MAX_NAME_CHARS: usize = 48;
const MAX_NAME_WORDS: usize = 5;
const MAX_HEADER_BYTES: usize = 160;
/// Some languages put words of their own, such as "da manhã", between the time and the mark that ends the stamp.
const MAX_STAMP_TAIL_BYTES: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Layout {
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
pub(super) struct Header<'a> {
    /// These are indexes among the text's non-empty lines.
    pub(super) first_line: usize,
    pub(super) last_line: usize,
    /// A notice from the messenger itself has none.
    pub(super) speaker: Option<&'a str>,
    pub(super) stamp: Stamp,
    /// The part of the message that stands on the header's own line.
    pub(super) said: &'a str,
    /// What stands between the name and the stamp.
    separator: &'a str,
}

#[derive(Debug)]
pub(super) struct ChatLog<'a> {
    pub(super) headers: Vec<Header<'a>>,
}

impl<'a> ChatLog<'a> {
    /// `lines` are a text's non-empty lines.
    pub(super) fn find(lines: &[&'a str]) -> Option<Self> {
        let sample = &lines[..lines.len().min(SAMPLE_LINES)];
        if sample.iter().filter(|line| has_clock(line)).count() < 2 {
            return None;
        }
        let readings = Layout::ALL
            .into_iter()
            .map(|layout| (layout, layout.headers(sample)));
        let chats = readings.filter(|(layout, headers)| layout.is_chat(headers, sample));
        let (layout, _) = chats.max_by_key(|(_, headers)| headers.len())?;
        let headers = layout.headers(lines);
        (headers.len() * MAX_LINES_PER_HEADER >= lines.len()).then_some(Self { headers })
    }

    pub(super) fn days(&self) -> impl Iterator<Item = WrittenDay> {
        self.headers.iter().filter_map(|header| header.stamp.day)
    }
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
            // "10:30 is fine" may be the second line of a message, in a chat whose own stamps have days.
            let has_days = headers
                .iter()
                .filter(|header| header.stamp.day.is_some())
                .count()
                * 2
                > headers.len();
            headers.retain(|header| {
                if has_days {
                    header.stamp.day.is_some()
                } else {
                    header.speaker.is_some()
                }
            });
        } else {
            keep_regular(&mut headers);
        }
        headers
    }

    /// The header whose stamp is on the line at `index`.
    fn header_at<'a>(self, lines: &[&'a str], index: usize) -> Option<Header<'a>> {
        let line = lines[index];
        let header = |speaker, stamp, separator, said| Header {
            first_line: index,
            last_line: index,
            speaker,
            stamp,
            said,
            separator,
        };
        let nothing = &line[line.len()..];
        match self {
            Self::StampNameMessage => {
                let (stamp, rest) = without_stamp(line)?;
                let (speaker, said) =
                    split_speaker(rest).map_or((None, rest), |(name, said)| (Some(name), said));
                Some(header(speaker, stamp, "", said))
            }
            Self::StampName => {
                let (stamp, rest) = without_stamp(line)?;
                let separator = if line.starts_with('[') { "[" } else { "" };
                Some(header(
                    Some(name_in(rest.trim_end_matches([':', '：']))?),
                    stamp,
                    separator,
                    nothing,
                ))
            }
            Self::NameStamp | Self::NameStampMessage => {
                let start = &line[..line.floor_char_boundary(MAX_HEADER_BYTES)];
                let (before, stamp, after) =
                    stamps_in(start).find(|(_, stamp, _)| stamp.clock.is_some())?;
                let after = &line[start.len() - after.len()..];
                let name = before.trim_end_matches(|c| is_blank(c) || ",:：-–—·[(（]*".contains(c));
                let said = after.trim_start_matches(|c| is_blank(c) || "])）:：*".contains(c));
                let is_bracketed =
                    before.ends_with(['[', '(', '（']) && after.starts_with([']', ')', '）']);
                let fits = if self == Self::NameStamp {
                    said.is_empty()
                } else {
                    is_bracketed && !said.is_empty()
                };
                let speaker = name_in(name.trim_start_matches(['[', '*', '#', '>']))?;
                fits.then(|| header(Some(speaker), stamp, &before[name.len()..], said))
            }
            Self::NameAboveStamp => {
                let leading = leading_stamp(line).filter(|leading| leading.words.is_empty())?;
                let first_line = index.checked_sub(1)?;
                let indent = &line[..line.len() - line.trim_start().len()];
                let speaker = name_in(lines[first_line].trim_end_matches([':', '：']))?;
                Some(Header {
                    first_line,
                    ..header(Some(speaker), leading.stamp, indent, nothing)
                })
            }
        }
    }

    fn is_chat(self, headers: &[Header<'_>], lines: &[&str]) -> bool {
        let mut messages = Vec::new();
        for (place, header) in headers.iter().enumerate() {
            let end = headers
                .get(place + 1)
                .map_or(lines.len(), |next| next.first_line);
            let below = lines
                .get(header.last_line + 1..end)
                .and_then(<[&str]>::first);
            let said = if header.said.is_empty() {
                below.copied()
            } else {
                Some(header.said)
            };
            let is_log_line =
                |said: &&str| said.split_whitespace().next().is_some_and(is_log_label);
            messages.extend(header.speaker.zip(said.filter(|said| !is_log_line(said))));
        }
        if messages.len() < 2 || messages.len() * 2 < headers.len() {
            return false;
        }
        // Beside the message, a word before a colon is as often a key as a name, so it has more to prove.
        let is_spoken = |&&(name, said): &&(&str, &str)| {
            speaks(
                if self.has_message_on_its_line() {
                    name
                } else {
                    ""
                },
                said,
            )
        };
        if messages.iter().filter(is_spoken).count() * MESSAGES_PER_SPOKEN_ONE < messages.len() {
            return false;
        }
        let speakers = counts_of(messages.iter().map(|&(name, _)| name)).len();
        let has_days = headers.iter().any(|header| header.stamp.day.is_some());
        if self == Self::StampNameMessage {
            return speakers > 1 || (has_days && !headers[0].stamp.is_year_first);
        }
        // The titles of a diary or an agenda stand beside times too, but they do not come back as people do.
        let take_turns = speakers * 4 <= messages.len() * 3;
        let is_short_excerpt =
            has_days && headers[0].first_line == 0 && messages.len() <= MAX_EXCERPT_MESSAGES;
        let is_machine_written = headers.iter().all(|header| header.is_machine_written());
        is_short_excerpt || (speakers > 1 && (take_turns || is_machine_written))
    }
}

impl Header<'_> {
    /// People rarely type seconds, or set a time off with two spaces or a square bracket.
    fn is_machine_written(&self) -> bool {
        self.stamp.clock.is_some_and(Clock::has_seconds)
            || self.separator.contains(['[', '—', '\t'])
            || self.separator.contains("  ")
    }

    fn shape(&self) -> (&str, bool, bool) {
        (
            self.separator,
            self.stamp.day.is_some(),
            self.stamp.clock.is_some_and(Clock::has_seconds),
        )
    }
}

/// Drops the lines that only look like headers, such as the message "see you at 10:30".
fn keep_regular(headers: &mut Vec<Header<'_>>) {
    let all = headers.clone();
    let shapes = counts_of(all.iter().map(Header::shape));
    let Some((&usual, _)) = shapes.iter().max_by_key(|&(&shape, &count)| (count, shape)) else {
        return;
    };
    let names = counts_of(
        all.iter()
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
        let is_regular = if header.shape() == usual
            || header.separator == usual.0 && header.is_machine_written()
        {
            // Right under a header stands its message, unless that is someone who is known to speak.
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

fn counts_of<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// A quick test that spares most lines the full reading: a digit, a colon or a dot, and a digit.
fn has_clock(line: &str) -> bool {
    let start = &line[..line.floor_char_boundary(MAX_HEADER_BYTES)];
    start.match_indices([':', '.', '：']).any(|(at, mark)| {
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
    Some((
        name_in(name).filter(|_| !is_a_time)?,
        said.trim_start_matches(is_blank),
    ))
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
