//! How figures, times and titles are written for people.

use jiff::Timestamp;
pub(crate) use tomc_messages::counted;
pub use tomc_messages::figure;
use tomc_messages::{Message, message};

/// Writes positions as `#3, #7`. Only the start of a long list is named.
pub(crate) fn entry_numbers(positions: &[usize]) -> Message {
    const MAX_NAMED: usize = 8;
    let named = positions.iter().take(MAX_NAMED);
    let list = Message::names(named.map(|position| format!("#{position}")));
    if positions.len() > MAX_NAMED {
        message!(common.and_more, list)
    } else {
        list
    }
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
