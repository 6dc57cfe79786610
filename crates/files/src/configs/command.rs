//! Reads the command of a server's entry or of a hook.

use serde_json::Value;

use super::shell::{self, Word};

/// The program and its arguments, however they are divided between `command` and `args`. Goose
/// writes `cmd` for `command`.
pub(super) fn words(entry: &Value) -> Vec<&str> {
    let mut words = Vec::new();
    for part in [&entry["command"], &entry["cmd"], &entry["args"]] {
        match part {
            Value::String(word) => words.push(word.as_str()),
            Value::Array(list) => words.extend(list.iter().filter_map(Value::as_str)),
            _ => {}
        }
    }
    words
}

/// As [`words`], but a server's whole command line that stands in one string is split too.
pub(super) fn command_words(entry: &Value) -> Vec<Word> {
    let mut split = Vec::new();
    for word in words(entry) {
        let is_command_line =
            !word.starts_with('-') && word.split_whitespace().skip(1).any(|part| part == "mcp");
        if is_command_line {
            split.extend(shell::split(word));
        } else {
            split.push(Word::literal(word));
        }
    }
    split
}

/// Whether `word` is the path of one of our two programs, on any system.
pub(super) fn is_our_program(word: &str) -> bool {
    let name = word
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    matches!(name.trim_end_matches(".exe"), "tomc" | "tomc-desktop")
}
