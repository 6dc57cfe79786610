//! Keeps a slip on the command line from being taken for the user's text.

use std::io::{BufRead, IsTerminal, stdin};
use std::sync::mpsc;
use std::time::Duration;

use tomc_ops::notes::list::ListMemories;
use tomc_ops::{Error, Result};

/// A program at the other end of a pipe has this long to write its first byte.
const PIPE_WAIT: Duration = Duration::from_millis(200);
/// A longer word is a note, as Chinese has no spaces.
const MAX_NAME_LIKE_BYTES: usize = 30;
const MAX_NAME_WORDS: usize = 4;

/// Text may start with a dash, as a list item or a negative number does. What is shaped like an option is one, unless
/// it comes after `--` or is joined to its own option by `=`.
pub(super) fn not_an_option(text: &str) -> std::result::Result<String, &'static str> {
    let name = text.split('=').next().unwrap_or_default();
    // A chat or a word processor turns two hyphens into a dash.
    let word = name.trim_start_matches(['-', '–', '—']);
    let is_shaped_like_one = word.len() < name.len()
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let stands_alone = std::env::args_os()
        .take_while(|argument| argument != "--")
        .any(|argument| argument == text);
    if is_shaped_like_one && stands_alone {
        return Err(
            "it looks like an option. To give it as text, put `--` before it, or `=` after its option",
        );
    }
    Ok(text.to_owned())
}

/// In `echo NOTE | tomc remember shop`, the lone argument is a notebook's name, and must not be saved as the note.
pub(super) fn refuse_name_before_pipe(argument: &str) -> Result<()> {
    if argument == "-" || stdin().is_terminal() {
        return Ok(());
    }
    let is_name_like = argument.len() <= MAX_NAME_LIKE_BYTES
        && argument
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./".contains(c));
    // Looking costs a second opening of the database, so a sentence is taken for a note at once.
    let may_be_a_name = argument.split_whitespace().count() <= MAX_NAME_WORDS;
    if !is_name_like && !(may_be_a_name && names_a_notebook(argument)) {
        return Ok(());
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        sender.send(
            stdin()
                .lock()
                .fill_buf()
                .is_ok_and(|bytes| !bytes.is_empty()),
        )
    });
    // A pipe that stays silent may be slow, or may only be open.
    if receiver
        .recv_timeout(PIPE_WAIT)
        .unwrap_or_else(|_| names_a_notebook(argument))
    {
        return Err(Error::invalid(
            "Nothing was saved, since it is unclear whether the argument or the piped text is the note.",
            "To save the piped text, add `-`, as in `tomc remember NAME -`.",
        ));
    }
    Ok(())
}

fn names_a_notebook(argument: &str) -> bool {
    let Ok(listed) = super::call(ListMemories {}) else {
        return false;
    };
    let notebooks = listed
        .data
        .get("memories")
        .and_then(|notebooks| notebooks.as_array());
    let mut names = notebooks
        .into_iter()
        .flatten()
        .filter_map(|notebook| notebook["name"].as_str());
    names.any(|name| name.to_lowercase() == argument.trim().to_lowercase())
}
