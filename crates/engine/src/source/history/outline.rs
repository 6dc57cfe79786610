//! Recognises headings, and keeps track of those that a line stands under.

use crate::read::speech::is_talk;
use crate::text::dates::{
    MessageDate, WrittenDay, is_blank, is_digit, stamps_in, starts_with_stamp,
};
use crate::text::script::is_unspaced;
use crate::text::sentences::is_finished;

/// A longer line is never a heading, since it would be quoted above every line under it.
pub(super) const MAX_HEADING_BYTES: usize = 240;
/// A line with no markup is a heading only up to these sizes.
const MAX_TITLE_BYTES: usize = 90;
const MAX_TITLE_WORDS: usize = 8;
const CHINESE_NUMERALS: &str = "一二三四五六七八九十百零〇";

/// The kinds of heading, from the outermost to the innermost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// `## Title`, or a title that is underlined, with its level.
    Markdown(usize),
    /// `第三章`.
    Chapter,
    /// A diary's day, a meeting's title with its date, a release's number, or a log's entry.
    Dated,
    /// `第三节` or `三、`.
    Section,
    /// A line in bold, in capitals or in `【】`.
    Emphasised,
    /// `（三）`, or `3.1 Title` with its depth.
    Numbered(usize),
    /// A short line at the top of a paragraph or a list.
    Plain,
    /// The name and the time above a message.
    MessageHeader,
}

/// A line with what stands around it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) line: &'a str,
    /// The line is the first, or a blank line or a Markdown heading is above it.
    pub(super) opens_paragraph: bool,
    /// The line opens its paragraph, or follows the line that does.
    pub(super) is_near_top: bool,
    /// The line directly below, which is empty at the end of a paragraph.
    pub(super) below: &'a str,
}

impl Setting<'_> {
    /// Returns the kind of heading that the line is, if it is one.
    pub(super) fn rank(&self) -> Option<Rank> {
        let line = self.line.trim_start_matches('\u{3000}');
        if line.len() > MAX_HEADING_BYTES {
            return None;
        }
        if let Some(level) = markdown_level(line) {
            return Some(Rank::Markdown(level));
        }
        if line.len() > MAX_TITLE_BYTES
            || is_list_item(line)
            || !line.contains(char::is_alphanumeric)
        {
            return None;
        }
        if let Some(level) = underline_level(self.below)
            && self.opens_paragraph
            && !is_finished(line)
        {
            return Some(Rank::Markdown(level));
        }
        if self.lone_day().is_some() {
            return Some(Rank::Dated);
        }
        if is_finished(line)
            || line.contains(['=', '＝', '，'])
            || line.split_whitespace().count() > MAX_TITLE_WORDS
        {
            return None;
        }
        chinese_rank(line).or_else(|| self.title_rank(line))
    }

    /// Judges a short line that has neither Markdown's marks nor a Chinese number.
    fn title_rank(&self, line: &str) -> Option<Rank> {
        let title = line.trim_end_matches([':', '：']);
        let is_enclosed = |open: &str, close: &str| {
            let inside = title
                .strip_prefix(open)
                .and_then(|rest| rest.strip_suffix(close));
            inside.is_some_and(|inside| !inside.contains(close))
        };
        let is_emphasised =
            is_enclosed("**", "**") || is_enclosed("__", "__") || is_enclosed("【", "】");
        if !is_emphasised
            && (line.starts_with([' ', '\t']) || title.contains(": ") || title.contains('：'))
        {
            return None;
        }
        let heads_a_list = is_list_item(self.below);
        if !is_emphasised && !self.opens_paragraph && !heads_a_list {
            return None;
        }
        if day_in_title(line).is_some() || is_release(title) {
            return Some(Rank::Dated);
        }
        let is_in_capitals =
            title.contains(char::is_uppercase) && !title.contains(char::is_lowercase);
        if is_emphasised || (is_in_capitals && !title.contains(is_unspaced)) {
            return Some(Rank::Emphasised);
        }
        if let Some(depth) = section_depth(title) {
            return Some(Rank::Numbered(depth));
        }
        let is_title = !title.starts_with(char::is_lowercase) && !is_talk(title);
        let ends_with_colon = title.len() < line.len();
        (is_title || ends_with_colon).then_some(Rank::Plain)
    }

    /// The day of a line that holds nothing else, or only a label such as `Date:` or the weather of
    /// a diary.
    pub(super) fn lone_day(&self) -> Option<WrittenDay> {
        /// This leaves room for 晴 or 多云, and for a weekday that we do not know, such as
        /// "Donnerstag".
        const MAX_OTHER_BYTES: usize = 12;
        /// This is enough for "Date: Wednesday, September 24th, 2026 at 10:30 AM".
        const MAX_BYTES: usize = 56;
        let inside = self
            .line
            .trim_matches(|c: char| c.is_ascii_punctuation() || c == ' ');
        if inside.len() > MAX_BYTES || inside.contains('=') || is_list_item(self.line) {
            return None;
        }
        let (before, stamp, after) = stamps_in(self.line).next()?;
        let is_mark =
            |c: char| is_blank(c) || c.is_ascii_punctuation() || "：【】（）—".contains(c);
        let label = before.trim_matches(is_mark);
        let remark = after.trim_matches(is_mark);
        let is_date_label = ["date", "日期", "时间", "時間"]
            .iter()
            .any(|name| label.to_lowercase().ends_with(name));
        let is_labelled = is_date_label
            && !label.contains(' ')
            && label.len() <= MAX_OTHER_BYTES
            && self.is_near_top;
        let is_weekday = before.trim_end().ends_with(',')
            && label.len() <= MAX_OTHER_BYTES
            && !label.contains(' ');
        let is_weather = after.starts_with(is_blank)
            && remark.len() <= MAX_OTHER_BYTES
            && remark.chars().all(is_unspaced);
        let is_alone =
            (label.is_empty() || is_labelled || is_weekday) && (remark.is_empty() || is_weather);
        if is_alone { stamp.day } else { None }
    }
}

pub(super) fn day_in_title(title: &str) -> Option<WrittenDay> {
    stamps_in(title).find_map(|(_, stamp, _)| stamp.day)
}

/// The "Weekly sync" of "Weekly sync 2026-02-03", for a short line that ends with a date.
pub(super) fn words_before_day(line: &str) -> Option<&str> {
    let is_mark = |c: char| !c.is_alphanumeric();
    if line.len() > MAX_TITLE_BYTES
        || !line
            .trim_end_matches(is_mark)
            .ends_with(|c| is_digit(c) || c == '日')
    {
        return None;
    }
    let (before, stamp, after) = stamps_in(line).next()?;
    let is_title =
        stamp.day.is_some() && after.chars().all(is_mark) && !before.contains([':', '：', '=']);
    let words = before.trim_end_matches(is_mark);
    (is_title && !words.is_empty() && !is_list_item(line) && !is_finished(line)).then_some(words)
}

pub(super) fn is_list_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_mark = |text: &str, marks: &[char]| {
        text.strip_prefix(marks)
            .is_some_and(|rest| rest.starts_with(is_blank))
    };
    let is_numbered = (1..=2).contains(&(line.len() - after_number.len()))
        && (has_mark(after_number, &['.', ')']) || after_number.starts_with('、'));
    // "13. Januar 2026" is a date.
    let is_a_date = || line.len() <= MAX_TITLE_BYTES && starts_with_stamp(line);
    line.starts_with('•') || has_mark(line, &['-', '*', '+', '·']) || (is_numbered && !is_a_date())
}

fn markdown_level(line: &str) -> Option<usize> {
    let line = line.trim_start_matches(' ');
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    // People who write Chinese often leave the space out.
    let is_set_off = title.starts_with(|c: char| c.is_whitespace() || is_unspaced(c));
    ((1..=6).contains(&level) && is_set_off).then_some(level)
}

/// Returns the level that a row of `=`, `-` or `~` gives to the title above it.
fn underline_level(line: &str) -> Option<usize> {
    let is_rule_of = |mark: char| line.len() >= 3 && line.trim_end().chars().all(|c| c == mark);
    let place = ['=', '-', '~'].into_iter().position(is_rule_of)?;
    Some(place + 1)
}

/// Recognises 第三章, 第三节, 三、 and （三）.
fn chinese_rank(line: &str) -> Option<Rank> {
    fn after_numeral(text: &str) -> Option<&str> {
        let rest = text.trim_start_matches(|c| CHINESE_NUMERALS.contains(c));
        (rest.len() < text.len()).then_some(rest)
    }
    if let Some(ordinal) = line.strip_prefix('第') {
        let unit = ordinal.trim_start_matches(|c: char| {
            CHINESE_NUMERALS.contains(c) || c.is_ascii_digit() || c == ' '
        });
        return match unit.chars().next()? {
            '章' | '篇' | '部' | '卷' => Some(Rank::Chapter),
            '节' | '節' | '条' | '條' => Some(Rank::Section),
            _ => None,
        };
    }
    match line.strip_prefix(['（', '(']) {
        Some(inside) => after_numeral(inside)?
            .starts_with(['）', ')'])
            .then_some(Rank::Numbered(2)),
        None => after_numeral(line)?
            .starts_with('、')
            .then_some(Rank::Section),
    }
}

/// Whether the line is `v1.4`, `1.4.0` or `Version 1.4`, as a changelog's releases are.
fn is_release(title: &str) -> bool {
    let last_word = title.rsplit(' ').next().unwrap_or_default();
    let number = last_word.trim_matches(['v', 'V', '[', ']', '*']);
    title.split(' ').count() <= 2 && dotted_depth(number).is_some()
}

/// Returns the depth of a title that opens with a number such as `3.1`.
fn section_depth(title: &str) -> Option<usize> {
    let (number, _) = title.split_once(' ')?;
    dotted_depth(number.trim_end_matches('.'))
}

/// The count of the numbers in `3.1` or `3.1.4`.
fn dotted_depth(number: &str) -> Option<usize> {
    let is_dotted =
        number.contains('.') && number.split('.').all(|part| part.parse::<u16>().is_ok());
    is_dotted.then(|| number.split('.').count())
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Heading {
    pub(super) rank: Rank,
    /// Its index among the text's non-empty lines, if it is to be quoted above the lines under it.
    pub(super) line: Option<usize>,
    /// The date that it gives to the lines under it.
    pub(super) date: Option<MessageDate>,
}

/// The headings that are open, from the outermost.
#[derive(Debug, Default)]
pub(super) struct Outline {
    open: Vec<Heading>,
}

impl Outline {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn close_to(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    /// Closes the headings that one of this rank ends. A diary's day may have Markdown headings
    /// within it.
    pub(super) fn close_for(&mut self, rank: Rank) {
        let ends =
            |open: &Heading| open.rank >= rank && (open.rank != Rank::Dated || rank == Rank::Dated);
        self.close_to(self.open.iter().position(ends).unwrap_or(self.depth()));
    }

    pub(super) fn open(&mut self, heading: Heading) {
        self.open.push(heading);
    }

    /// The line of the innermost heading that can be quoted.
    pub(super) fn innermost(&self) -> Option<usize> {
        self.open.iter().rev().find_map(|heading| heading.line)
    }

    /// The date of the innermost heading that has one.
    pub(super) fn date(&self) -> Option<MessageDate> {
        self.open.iter().rev().find_map(|heading| heading.date)
    }
}
