//! The stated limits on what comes in, and the fitting of replies that have no packer.

use std::io::Read;

use serde::Serialize;
use tomc_engine::CharCap;
pub(crate) use tomc_engine::pack::fitting_start;
use tomc_engine::pack::{Room, Size};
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
    let mut room = Room::of_chars(Some(cap)).with_used(Size::of_chars(ENVELOPE_CHARS));
    let fitting = room.take_leading(items.iter().map(|item| size_in_list(item, cap)));
    items.truncate(fitting);
}

/// What one item of a JSON list takes of `cap`.
fn size_in_list(item: &impl Serialize, cap: CharCap) -> Size {
    let json = serde_json::to_string(item).unwrap_or_default();
    // The cap's measure escapes quotes and backslashes, and this text is JSON already.
    let escaped_twice = json.matches(['"', '\\']).count();
    // A client that writes the JSON out again may add a space after each colon and comma.
    let spaces = json.matches([':', ',']).count();
    Size::of_chars(cap.width(&json) - escaped_twice + spaces + ", ".len())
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
