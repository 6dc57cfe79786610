//! Tells WhatsApp's export by its layout alone, whatever is said in it and in whichever language.
//!
//! Android writes `14/03/2025, 09:05 - Ana: Hello`, and iOS `[14/03/2025, 09:05:07] Ana: Hello`.
//! Some regions leave the comma out. Logs and diaries do so too, so those lines need a second sign.

use super::headers::{Header, counts_of};
use crate::text::dates::{Clock, is_blank, is_digit};
use crate::text::offset_in;
use crate::text::severity::is_log_label;

/// A text with more lines than this above its first header only quotes a chat.
const MAX_TITLE_LINES: usize = 3;
/// A day, a month, a year, an hour and a minute are this many numbers.
const NUMBERS_TO_THE_MINUTE: usize = 5;
/// iOS puts this invisible mark before each notice and attachment, and no log has it.
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';

/// How a stamp is set off from the name after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Punctuation {
    CommaAndDash,
    Dash,
    CommaAndBrackets,
    Brackets,
}

/// Whether `headers`, which were found in `lines`, are those of an export.
pub(super) fn is_export(headers: &[Header<'_>], lines: &[&str]) -> bool {
    let opens_with_header = headers
        .first()
        .is_some_and(|first| first.first_line <= MAX_TITLE_LINES);
    if !opens_with_header || headers.iter().any(has_level_for_name) {
        return false;
    }
    let mut names = Vec::new();
    let mut punctuation = None;
    for header in headers {
        let Some(name) = header.speaker else {
            continue;
        };
        let line = lines[header.first_line];
        let Some(own) = punctuation_of(header, &line[..offset_in(line, name)]) else {
            return false;
        };
        punctuation.get_or_insert(own);
        names.push(name);
    }
    // The headers without a name are notices, which are fewer than the messages.
    if names.len() * 2 < headers.len() {
        return false;
    }
    let has_person = !names.iter().all(|name| may_be_a_program(name));
    let has_mark = lines.iter().any(|line| line.contains(LEFT_TO_RIGHT_MARK));
    let someone_returns = counts_of(names.iter()).len() < names.len();
    match punctuation {
        Some(Punctuation::CommaAndDash) => true,
        Some(Punctuation::Dash) => has_person && someone_returns,
        Some(Punctuation::CommaAndBrackets) => has_person || has_mark,
        Some(Punctuation::Brackets) => has_mark,
        None => false,
    }
}

/// Reads what stands before a header's name, if that is a stamp as WhatsApp writes one.
fn punctuation_of(header: &Header<'_>, before_name: &str) -> Option<Punctuation> {
    let stamp = before_name.trim_matches(|c| is_blank(c) || c == '~');
    let has_seconds = header.stamp.clock.is_some_and(Clock::has_seconds);
    let has_comma = stamp.contains([',', '،']);
    let numbers = stamp
        .split(|c| !is_digit(c))
        .filter(|number| !number.is_empty())
        .count();
    if stamp.starts_with('[') && stamp.ends_with(']') {
        // The seconds may be among the words after the stamp, where the clock does not have them.
        let least = NUMBERS_TO_THE_MINUTE + usize::from(has_seconds);
        if !(least..=NUMBERS_TO_THE_MINUTE + 1).contains(&numbers) {
            return None;
        }
        return Some(if has_comma {
            Punctuation::CommaAndBrackets
        } else {
            Punctuation::Brackets
        });
    }
    let is_dashed = stamp.starts_with(is_digit) && stamp.ends_with(['-', '–']);
    if !is_dashed || has_seconds || numbers != NUMBERS_TO_THE_MINUTE {
        return None;
    }
    // People type `2025-03-14 09:05 - Alert: …` in a timeline, which cannot do without its times.
    let is_iso = header.stamp.is_year_first && stamp.trim_start_matches(is_digit).starts_with('-');
    if has_comma {
        Some(Punctuation::CommaAndDash)
    } else if is_iso {
        None
    } else {
        Some(Punctuation::Dash)
    }
}

/// Whether a level such as `ERROR` follows the stamp, as in a log.
fn has_level_for_name(header: &Header<'_>) -> bool {
    let first_word = header.said.split_whitespace().next();
    header.speaker.is_none() && first_word.is_some_and(is_log_label)
}

/// Programs have names such as `nginx` and `worker-2`.
fn may_be_a_program(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.contains(' ')
}
