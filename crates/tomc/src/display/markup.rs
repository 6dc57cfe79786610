//! Colours the texts that are written for a model, such as a brief, without changing a character
//! of them.

use tomc_ops::Error;

use super::line::{Line, Tone};
use crate::language::locale;

const BULLETS: [&str; 3] = ["- ", "* ", "→ "];
/// A longer word in brackets is the user's own text, and no label.
const MAX_LABEL_BYTES: usize = 12;

pub(crate) fn lines_of(text: &str) -> Vec<Line> {
    text.lines().map(line_of).collect()
}

pub(crate) fn line_of(text: &str) -> Line {
    let after_hashes = text.trim_start_matches('#');
    if after_hashes.len() < text.len() && after_hashes.starts_with(' ') {
        return Line::new(text, Tone::Heading);
    }
    let mut rest = text.trim_start_matches(' ');
    let mut line = Line::plain(&text[..text.len() - rest.len()]).hanging_here();
    while let Some((mark, tone)) = mark_at_start_of(rest) {
        line = line.with(mark, tone);
        if BULLETS.contains(&mark) {
            line = line.hanging_here();
        }
        rest = &rest[mark.len()..];
    }
    line.then(with_code(rest, Tone::Plain))
}

/// A bullet, or a label such as `[3]`, `#12` or `[STATE]`, with the space after it.
fn mark_at_start_of(text: &str) -> Option<(&str, Tone)> {
    let mark = text.split_inclusive(' ').next()?;
    let word = mark.strip_suffix(' ')?;
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let label = word.strip_prefix('[').and_then(|w| w.strip_suffix(']'));
    let tone = match label {
        _ if BULLETS.contains(&mark) => Tone::Faint,
        _ if word.strip_prefix('#').is_some_and(is_number) => Tone::Accent,
        Some(label) if is_number(label) => Tone::Faint,
        Some(label) if label.len() > MAX_LABEL_BYTES => return None,
        Some(label) if label.ends_with('?') => Tone::Warning,
        Some(label) if label.bytes().all(|b| b.is_ascii_uppercase()) => Tone::Good,
        _ => return None,
    };
    Some((mark, tone))
}

/// A sentence in which whatever stands in backticks is set off.
pub(crate) fn with_code(text: &str, tone: Tone) -> Line {
    let mut line = Line::default();
    let mut rest = text;
    while let Some((before, from_code)) = rest.split_once('`')
        && let Some((code, after)) = from_code.split_once('`')
    {
        line = line.with(before, tone);
        line = line.with(format!("`{code}`"), Tone::Accent);
        rest = after;
    }
    line.with(rest, tone)
}

/// As [`with_code`], for each line of a message.
pub(crate) fn message(text: &str, tone: Tone) -> Vec<Line> {
    text.lines().map(|line| with_code(line, tone)).collect()
}

/// What went wrong, and below it what to do.
pub(crate) fn failure(error: &Error) -> Vec<Line> {
    let mut lines = message(&error.message.text(locale()), Tone::Bad);
    lines.extend(message(&error.fix.text(locale()), Tone::Plain));
    lines
}
