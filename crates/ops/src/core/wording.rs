//! How figures, times and titles are written for people.

use jiff::Timestamp;

/// `1234567` as `1,234,567`.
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

/// `1 entry`, `2 entries`
pub(crate) fn counted(number: usize, noun: &str) -> String {
    match (
        number,
        noun.strip_suffix('y')
            .filter(|stem| !stem.ends_with(['a', 'e'])),
    ) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", figure(number)),
        (_, None) => format!("{} {noun}s", figure(number)),
    }
}

/// `#3, #7`, and of a long list only the start.
pub(crate) fn entry_numbers(positions: &[usize]) -> String {
    const MAX_NAMED: usize = 8;
    let named: Vec<String> = positions
        .iter()
        .take(MAX_NAMED)
        .map(|position| format!("#{position}"))
        .collect();
    let more = if positions.len() > MAX_NAMED {
        " and more"
    } else {
        ""
    };
    format!("{}{more}", named.join(", "))
}

pub(crate) fn on_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// An ISO time in UTC, to the second.
pub(crate) fn iso(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// `text` on one line of at most `max_chars` characters.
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
