//! The user's own text on the command line. It keeps a slip from being taken for that text.

use std::io::{BufRead, IsTerminal, stdin};
use std::sync::mpsc;
use std::time::Duration;

use tomc_messages::{Message, message};
use tomc_ops::notes::list::ListMemories;
use tomc_ops::{Error, Result, read_input};

/// The argument that stands for whatever is piped in.
pub(super) const STDIN: &str = "-";

/// A program at the other end of a pipe has this long to write its first byte.
const PIPE_TIMEOUT: Duration = Duration::from_millis(200);
/// A longer word is taken for a note, since a Chinese sentence has no spaces.
const MAX_NAME_LIKE_BYTES: usize = 30;
/// Looking a name up opens the database a second time, so more words are a note without a look.
const MAX_NAME_WORDS: usize = 4;

/// The text itself, or what is piped in if the text is [`STDIN`].
pub(super) fn or_stdin(text: String) -> Result<String> {
    if text == STDIN {
        read_input(stdin())
    } else {
        Ok(text)
    }
}

/// Parses text, which may start with a dash as a list item or a negative number does. What is
/// shaped like an option is refused, unless it comes after `--` or is joined to its own option by
/// `=`.
pub(super) fn not_an_option(text: &str) -> std::result::Result<String, Message> {
    let stands_alone = std::env::args_os()
        .take_while(|argument| argument != "--")
        .any(|argument| argument == text);
    if stands_alone && is_shaped_like_option(text) {
        return Err(message!(cli.looks_like_option));
    }
    Ok(text.to_owned())
}

fn is_shaped_like_option(text: &str) -> bool {
    let before_value = text.split('=').next().unwrap_or_default();
    // A chat or a word processor turns two hyphens into a dash.
    let name = before_value.trim_start_matches(['-', '–', '—']);
    let has_dashes = name.len() < before_value.len();
    has_dashes
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

/// In `echo NOTE | tomc remember shop`, the lone argument is a notebook's name, and must not be
/// saved as the note.
pub(super) fn refuse_name_before_pipe(argument: &str) -> Result<()> {
    if argument == STDIN || stdin().is_terminal() || !could_be_a_name(argument) {
        return Ok(());
    }
    let is_ambiguous = match peek_at_stdin() {
        Piped::Text => true,
        Piped::Nothing => false,
        Piped::NothingYet => names_a_notebook(argument),
    };
    if is_ambiguous {
        return Err(Error::invalid(
            message!(cli.unclear_note),
            message!(cli.unclear_note_fix),
        ));
    }
    Ok(())
}

pub(super) fn could_be_a_name(argument: &str) -> bool {
    let is_one_short_word = argument.len() <= MAX_NAME_LIKE_BYTES
        && argument
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./".contains(c));
    if is_one_short_word {
        return true;
    }
    argument.split_whitespace().count() <= MAX_NAME_WORDS && names_a_notebook(argument)
}

enum Piped {
    Text,
    Nothing,
    /// The program at the other end may be slow, or may only have left the pipe open.
    NothingYet,
}

fn peek_at_stdin() -> Piped {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let piped = match stdin().lock().fill_buf() {
            Ok([]) | Err(_) => Piped::Nothing,
            Ok(_) => Piped::Text,
        };
        _ = sender.send(piped);
    });
    receiver
        .recv_timeout(PIPE_TIMEOUT)
        .unwrap_or(Piped::NothingYet)
}

pub(super) fn names_a_notebook(argument: &str) -> bool {
    let Ok(listed) = super::calling::call(ListMemories {}) else {
        return false;
    };
    let Some(notebooks) = listed.data.get("memories").and_then(|list| list.as_array()) else {
        return false;
    };
    let wanted = argument.trim().to_lowercase();
    notebooks
        .iter()
        .filter_map(|notebook| notebook["name"].as_str())
        .any(|name| name.to_lowercase() == wanted)
}
