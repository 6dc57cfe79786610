//! How figures, times and titles are written for people.

use jiff::Timestamp;

/// Writes `1234567` as `1,234,567`.
pub fn figure(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// Writes a number with its noun, as in `1 entry`, `2 entries` and `2 days`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{} {stem}ies", figure(number)),
        _ => format!("{} {noun}s", figure(number)),
    }
}

/// Writes positions as `#3, #7`. Only the start of a long list is named.
pub(crate) fn entry_numbers(positions: &[usize]) -> String {
    const MAX_NAMED: usize = 8;
    let named: Vec<String> = positions
        .iter()
        .take(MAX_NAMED)
        .map(|position| format!("#{position}"))
        .collect();
    let mut list = named.join(", ");
    if positions.len() > MAX_NAMED {
        list += " and more";
    }
    list
}

/// Writes a switch as the command line takes it.
pub(crate) fn on_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// An ISO time in UTC, to the second.
pub(crate) fn iso(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// Puts `text` on one line of at most `max_chars` characters, with an ellipsis if it is cut.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .take(max_chars)
        .collect();
    let line = words.join(" ");
    if line.chars().nth(max_chars).is_none() {
        return line;
    }
    line.chars().take(max_chars - 1).chain(['…']).collect()
}
