//! The stated limits on what comes in, and the fitting of replies that have no packer.

use std::io::Read;

use serde::Serialize;
use tomc_engine::CharCap;
pub use tomc_files::MAX_INPUT_BYTES;

use crate::{Code, Error, Result};

const MAX_TASK_CHARS: usize = 20_000;
const MAX_LABEL_CHARS: usize = 260;
const MAX_SESSION_ID_CHARS: usize = 200;
const MAX_NAME_CHARS: usize = 120;
/// Room in a capped reply for everything but its main text: the summary, ids and figures.
pub(crate) const ENVELOPE_CHARS: usize = 800;

/// Reads standard input, or any stream, by the rules for files.
pub fn read_input(source: impl Read) -> Result<String> {
    tomc_files::read_text(source).map_err(|error| Error::file("The input", error))
}

pub(crate) fn check_size(what: &str, text: &str) -> Result<()> {
    if text.len() > MAX_INPUT_BYTES {
        Err(Error::file(what, tomc_files::Error::TooLarge))
    } else {
        Ok(())
    }
}

pub(crate) fn check_task(task: &str) -> Result<()> {
    match task {
        _ if task.trim().is_empty() => Err(tomc_engine::Error::EmptyTask.into()),
        _ if task.contains('\0') => Err(tomc_engine::Error::Binary.into()),
        _ if task.chars().nth(MAX_TASK_CHARS).is_some() => Err(Error::new(
            Code::TooLarge,
            "The task is longer than the limit of 20,000 characters.",
            "Put long text in the history, and keep the task short.",
        )),
        _ => Ok(()),
    }
}

/// A notebook's name or a snapshot's title, trimmed.
pub(crate) fn checked_name<'a>(what: &str, name: &'a str) -> Result<&'a str> {
    let name = name.trim();
    if name.is_empty()
        || name.chars().nth(MAX_NAME_CHARS).is_some()
        || name.contains(char::is_control)
    {
        return Err(Error::invalid(
            format!("{what} must be one line of 1 to {MAX_NAME_CHARS} characters."),
            "Give a short name.",
        ));
    }
    Ok(name)
}

/// An entry's key, category, tag or file, trimmed.
pub(crate) fn checked_label(what: &str, label: &str) -> Result<String> {
    let label = label.trim();
    if label.is_empty()
        || label.chars().nth(MAX_LABEL_CHARS).is_some()
        || label.contains(char::is_control)
    {
        return Err(Error::invalid(
            format!("{what} must be one line of 1 to {MAX_LABEL_CHARS} characters."),
            "Put long text in the note itself.",
        ));
    }
    Ok(label.to_owned())
}

/// Drops items from the end until the list fits a capped reply.
pub(crate) fn fit_list<T: Serialize>(items: &mut Vec<T>, cap: Option<CharCap>) {
    let Some(cap) = cap else { return };
    let mut used = ENVELOPE_CHARS;
    let fitting = items.iter().take_while(|item| {
        // A client that writes the JSON out again may add a space after each colon and comma.
        used += serde_json::to_string(item).map_or(0, |json| {
            cap.width(&json) - json.matches(['"', '\\']).count()
                + json.matches([':', ',']).count()
                + 2
        });
        used <= cap.max()
    });
    items.truncate(fitting.count());
}

/// The longest start of `text` that fits `room`, ending at a line end if it holds one.
pub(crate) fn fitting_start(text: &str, room: CharCap) -> &str {
    let mut used = 0;
    let overflow = text.char_indices().find(|&(at, c)| {
        used += room.width(&text[at..at + c.len_utf8()]);
        used > room.max()
    });
    overflow.map_or(text, |(at, _)| {
        &text[..text[..at].rfind('\n').map_or(at, |line_end| line_end + 1)]
    })
}

/// An id goes back to a model and onto the screen, so it may hold nothing but an id.
pub(crate) fn checked_session_id(id: &str) -> Result<&str> {
    let id = id.trim();
    if id.is_empty()
        || id.chars().count() > MAX_SESSION_ID_CHARS
        || !id
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.:".contains(c))
    {
        return Err(Error::invalid(
            "The session id is not one that a client would give.",
            "Pass the id that TOMC's hook gave, or leave it out.",
        ));
    }
    Ok(id)
}

/// One word of the list may hold several tags.
pub(crate) fn tags_in(tags: &[String]) -> impl Iterator<Item = &str> {
    tags.iter()
        .flat_map(|tags| tags.split([',', ';', '，', '；', '、']))
        .map(|tag| tag.trim().trim_start_matches('#'))
        .filter(|tag| !tag.is_empty())
}
