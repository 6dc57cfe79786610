//! Reads the text that Claude Code's `/export` saves, which is what stood on the screen. Its lines
//! are wrapped and its results are cut short.

use serde_json::json;
use tomc_engine::{Step, Transcript};

use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};

/// The banner has one of these, within [`BANNER_LINES`] of the start.
const BANNERS: [&str; 2] = ["Claude Code v", "Welcome to Claude Code"];
const BANNER_LINES: usize = 6;
const PROMPT_MARKS: [&str; 2] = ["❯ ", "> "];
const REPLY_MARKS: [&str; 2] = ["● ", "⏺ "];
/// The client's own notices and the model's thinking start with one of these.
const NOTICE_MARKS: [char; 3] = ['✻', '∴', '═'];
const RESULT_MARK: char = '⎿';
/// A line that ends like this stands for calls that the screen did not show.
const COLLAPSED_ENDING: &str = "(ctrl+o to expand)";
/// No terminal is narrower, so a text whose lines are all shorter has not been wrapped.
const MIN_SCREEN_COLUMNS: usize = 60;

pub(super) fn read(text: &str) -> Option<Transcript> {
    let lines: Vec<&str> = text.lines().collect();
    let first_entry = lines.iter().position(|line| opens_entry(line))?;
    let mut banner = lines[..first_entry].iter().take(BANNER_LINES);
    if !banner.any(|line| is_banner(line)) {
        return None;
    }
    let widest = lines.iter().map(|line| columns_of(line)).max();
    let screen = Screen {
        columns: widest.unwrap_or(0).max(MIN_SCREEN_COLUMNS),
    };
    let mut chat = TranscriptBuilder::new("claude-code");
    for entry in lines[first_entry..].chunk_by(|_, next| !opens_entry(next)) {
        let is_result = |line: &&str| line.trim_start().starts_with(RESULT_MARK);
        let (own, result) = entry.split_at(entry.iter().position(is_result).unwrap_or(entry.len()));
        let result: Vec<&str> = result
            .iter()
            .map(|line| line.trim_start_matches([' ', '\u{a0}', RESULT_MARK]))
            .collect();
        take_entry(&mut chat, &screen.unwrapped(own), &result.join("\n"));
    }
    Some(chat.finish())
}

/// The name stands beside the logo or in a box, which tells it from a document about the client.
fn is_banner(line: &str) -> bool {
    let is_drawn = |c: char| ('\u{2500}'..='\u{259f}').contains(&c);
    line.contains(is_drawn) && BANNERS.iter().any(|banner| line.contains(banner))
}

fn opens_entry(line: &str) -> bool {
    line.starts_with(NOTICE_MARKS)
        || after_mark(line, PROMPT_MARKS)
            .or(after_mark(line, REPLY_MARKS))
            .is_some()
}

fn after_mark<'a>(text: &'a str, marks: [&str; 2]) -> Option<&'a str> {
    marks.iter().find_map(|mark| text.strip_prefix(mark))
}

fn take_entry(chat: &mut TranscriptBuilder, text: &str, result: &str) {
    let is_interrupted = result.lines().any(|line| line.starts_with("Interrupted"));
    if let Some(prompt) = after_mark(text, PROMPT_MARKS) {
        let first_word = prompt.split_whitespace().next().unwrap_or_default();
        match first_word
            .strip_prefix('/')
            .filter(|name| !name.contains('/'))
        {
            None => chat.say(Step::User, prompt),
            // The client answers its own commands with a result.
            Some(_) if result.is_empty() && prompt.trim() != first_word => {
                chat.say(Step::Aside, prompt)
            }
            Some(_) => {}
        }
    } else if let Some(reply) = after_mark(text, REPLY_MARKS) {
        match call_in(reply.trim_end()) {
            Some((name, argument)) => {
                let name = if name == "Update" { "Edit" } else { name };
                chat.call(
                    NO_ID,
                    name,
                    &json!({"command": argument, "file_path": argument}),
                );
                take_result(chat, result);
            }
            None => chat.say(Step::Assistant, reply),
        }
    }
    if is_interrupted {
        chat.push(Step::Interrupted);
    }
}

/// The tool and the argument of a call such as `Bash(make test)`.
fn call_in(reply: &str) -> Option<(&str, &str)> {
    let (name, argument) = reply.strip_suffix(')')?.split_once('(')?;
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase())
        && !name.ends_with(' ')
        && name.split(' ').count() <= 2
        && name.chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
    is_name.then_some((name, argument))
}

fn take_result(chat: &mut TranscriptBuilder, result: &str) {
    if let Some(error) = result.strip_prefix("Error") {
        chat.settle(NO_ID, Ending::FAILED, error.trim_start_matches([':', ' ']));
    } else if result.starts_with("User rejected") || result.starts_with("Interrupted") {
        chat.settle(NO_ID, Ending::Declined, "");
    } else {
        chat.settle(NO_ID, Ending::UNRECORDED, result);
    }
}

struct Screen {
    columns: usize,
}

impl Screen {
    /// Joins each line to the one before it if its first word would not have fitted there.
    fn unwrapped(&self, lines: &[&str]) -> String {
        /// The client leaves up to this many columns free at the right.
        const MARGIN: usize = 2;
        let mut text = String::new();
        let mut previous = "";
        for line in lines.iter().map(|line| line.trim_end()) {
            if line.ends_with(COLLAPSED_ENDING) {
                continue;
            }
            let words = line.trim_start();
            let first_word = words
                .split(|c| c == ' ' || is_wide(c))
                .next()
                .unwrap_or_default();
            let is_item = matches!(
                first_word.trim_start_matches(|c: char| c.is_ascii_digit()),
                "-" | "*" | "."
            );
            let would_overflow =
                columns_of(previous) + 1 + columns_of(first_word) + MARGIN > self.columns;
            if would_overflow && !is_item && !words.is_empty() && !previous.is_empty() {
                let is_within_chinese = previous.ends_with(is_wide) && words.starts_with(is_wide);
                text.extend([if is_within_chinese { "" } else { " " }, words]);
            } else {
                text.extend(["\n", line.strip_prefix("  ").unwrap_or(line)]);
            }
            previous = line;
        }
        text.trim_start().to_owned()
    }
}

/// The characters of Chinese, Japanese and Korean begin here, and take two columns each.
fn is_wide(c: char) -> bool {
    c >= '\u{2e80}'
}

fn columns_of(text: &str) -> usize {
    text.chars().map(|c| 1 + usize::from(is_wide(c))).sum()
}
