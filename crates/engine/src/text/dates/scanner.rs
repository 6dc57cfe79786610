//! Takes numbers, marks and words off the front of a text. Every line of a log passes through here,
//! and this is several times quicker than a pattern with groups.

use std::ops::RangeInclusive;

use crate::text::script::is_unspaced;

/// The zero of each script whose digits a phone may write dates in: Arabic, Persian, Devanagari,
/// Bengali, Thai and full-width.
const ZEROS: [char; 6] = ['٠', '۰', '०', '০', '๐', '０'];

fn digit_value(c: char) -> Option<u32> {
    if c.is_ascii() {
        return c.to_digit(10);
    }
    ZEROS.iter().find_map(|&zero| {
        u32::from(c)
            .checked_sub(u32::from(zero))
            .filter(|&value| value < 10)
    })
}

pub(crate) fn is_digit(c: char) -> bool {
    digit_value(c).is_some()
}

/// Whether `c` is a space, or one of the invisible direction marks that WhatsApp puts around dates
/// and names.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Number {
    pub(super) value: u32,
    pub(super) digits: usize,
}

/// A place in a text. A method that returns `None` has taken nothing.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scanner<'a> {
    pub(super) rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Runs `read`, and goes back to where it started if that finds nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let found = read(&mut trial)?;
        *self = trial;
        Some(found)
    }

    /// Skips blanks, and any of `marks`.
    pub(super) fn skip(&mut self, marks: &str) {
        self.rest = self
            .rest
            .trim_start_matches(|c| is_blank(c) || marks.contains(c));
    }

    /// Takes one character, if it is among `marks`.
    pub(super) fn mark(&mut self, marks: &str) -> Option<char> {
        let mark = self.rest.chars().next().filter(|&c| marks.contains(c))?;
        self.rest = &self.rest[mark.len_utf8()..];
        Some(mark)
    }

    /// Takes the longest run of characters that `belongs` accepts.
    pub(super) fn run(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len());
        let (run, rest) = self.rest.split_at(end);
        self.rest = rest;
        run
    }

    /// Takes one of `marks` where it does not matter which.
    pub(super) fn any_mark(&mut self, marks: &str) -> Option<()> {
        self.mark(marks)?;
        Some(())
    }

    /// Takes the letters of a script with spaces, if any stand here.
    pub(super) fn word(&mut self) -> &'a str {
        self.run(|c| c.is_alphabetic() && !is_unspaced(c))
    }

    /// Takes a whole run of digits, if their count is within `digits`.
    pub(super) fn number(&mut self, digits: RangeInclusive<usize>) -> Option<Number> {
        self.attempt(|scanner| {
            let run = scanner.run(is_digit);
            let count = run.chars().count();
            if !digits.contains(&count) {
                return None;
            }
            let value = run
                .chars()
                .filter_map(digit_value)
                .fold(0, |value, digit| value * 10 + digit);
            Some(Number {
                value,
                digits: count,
            })
        })
    }

    /// Takes the first of `phrases` that stands here as whole words, in any case.
    pub(super) fn phrase(&mut self, phrases: &[&str]) -> Option<()> {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        self.rest = phrases.iter().find_map(|phrase| {
            let (start, rest) = self.rest.split_at_checked(phrase.len())?;
            let is_whole = start.eq_ignore_ascii_case(phrase)
                && !(start.ends_with(is_letter) && rest.starts_with(is_letter));
            is_whole.then_some(rest)
        })?;
        Some(())
    }

    /// Whether one of `marks` and a digit come next, which means that the number just taken goes
    /// on.
    pub(super) fn continues_with(mut self, marks: &str) -> bool {
        self.mark(marks).is_some() && self.rest.starts_with(is_digit)
    }
}
