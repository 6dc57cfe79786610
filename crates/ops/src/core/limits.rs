//! The stated limits on what comes in, and the fitting of replies that have no packer.

use std::io::Read;

use jiff::civil::Date;
use serde::Serialize;
use tomc_engine::CharCap;
pub(crate) use tomc_engine::pack::fitting_start;
use tomc_engine::pack::{Room, Size};
pub use tomc_files::MAX_INPUT_BYTES;
use tomc_messages::{Message, message};

use crate::{Code, Error, Result};

/// A task is only a query. Long text belongs in the history.
const MAX_TASK_CHARS: usize = 20_000;
/// A label may be a file's path, and this is the classic limit on a path in Windows.
pub(crate) const MAX_LABEL_CHARS: usize = 260;
/// This is far longer than the id that any client gives.
const MAX_SESSION_ID_CHARS: usize = 200;
/// A name is repeated in replies and shown in lists, so it must be short.
const MAX_NAME_CHARS: usize = 120;
/// Room in a capped reply for everything but its main text: the summary, ids and figures.
pub(crate) const ENVELOPE_CHARS: usize = 800;

/// Reads standard input, or any stream, by the rules for files.
pub fn read_input(source: impl Read) -> Result<String> {
    tomc_files::read_text(source).map_err(|error| Error::file(message!(arguments.the_input), error))
}

/// Refuses a text that is larger than any input may be. The error calls it `what`.
pub(crate) fn check_size(what: Message, text: &str) -> Result<()> {
    if text.len() > MAX_INPUT_BYTES {
        return Err(Error::file(what, tomc_files::Error::TooLarge));
    }
    Ok(())
}

/// Refuses a task or a query that is empty, binary or too long.
pub(crate) fn check_task(task: &str) -> Result<()> {
    if task.trim().is_empty() {
        return Err(tomc_engine::Error::EmptyTask.into());
    }
    if task.contains('\0') {
        return Err(tomc_engine::Error::Binary.into());
    }
    if is_longer_than(task, MAX_TASK_CHARS) {
        return Err(Error::new(
            Code::TooLarge,
            message!(arguments.task_too_long),
            message!(arguments.fix_task_too_long),
        ));
    }
    Ok(())
}

/// A notebook's name or a snapshot's title, trimmed.
pub(crate) fn checked_name(what: Message, name: &str) -> Result<&str> {
    checked_line(what, name, MAX_NAME_CHARS, message!(arguments.fix_name))
}

/// An entry's key, category, tag or file, trimmed.
pub(crate) fn checked_label(what: Message, label: &str) -> Result<String> {
    let fix = message!(arguments.fix_label);
    Ok(checked_line(what, label, MAX_LABEL_CHARS, fix)?.to_owned())
}

fn checked_line(what: Message, text: &str, max_chars: usize, fix: Message) -> Result<&str> {
    let line = text.trim();
    if line.is_empty() || is_longer_than(line, max_chars) || line.contains(char::is_control) {
        let message = message!(arguments.not_one_line, what, max_chars);
        return Err(Error::invalid(message, fix));
    }
    Ok(line)
}

fn is_longer_than(text: &str, max_chars: usize) -> bool {
    text.chars().nth(max_chars).is_some()
}

/// Drops items from the end until the list fits a capped reply.
pub(crate) fn fit_list<T: Serialize>(items: &mut Vec<T>, cap: Option<CharCap>) {
    let Some(cap) = cap else { return };
    let mut room = Room::of_chars(Some(cap)).with_used(Size::of_chars(ENVELOPE_CHARS));
    let fitting = room.take_leading(items.iter().map(|item| size_in_list(item, cap)));
    items.truncate(fitting);
}

/// What one item of a JSON list takes of `cap`.
pub(crate) fn size_in_list(item: &impl Serialize, cap: CharCap) -> Size {
    let json = serde_json::to_string(item).unwrap_or_default();
    // The cap's measure escapes quotes and backslashes, and this text is JSON already.
    let escaped_twice = json.matches(['"', '\\']).count();
    // A client that writes the JSON out again may add a space after each colon and comma.
    let spaces = json.matches([':', ',']).count();
    Size::of_chars(cap.width(&json) - escaped_twice + spaces + ", ".len())
}

/// A session's id, trimmed. It goes back to a model and onto the screen, so it may hold no prose.
pub(crate) fn checked_session_id(id: &str) -> Result<&str> {
    let id = id.trim();
    let is_id_character = |c: char| c.is_alphanumeric() || "-_.:".contains(c);
    if id.is_empty() || is_longer_than(id, MAX_SESSION_ID_CHARS) || !id.chars().all(is_id_character)
    {
        return Err(Error::invalid(
            message!(arguments.bad_session_id),
            message!(arguments.fix_session_id),
        ));
    }
    Ok(id)
}

/// The tags in a list, each without its `#`. One item may hold several, as in `bug, urgent`.
pub(crate) fn tags_in(tags: &[String]) -> impl Iterator<Item = &str> {
    tags.iter()
        .flat_map(|tags| tags.split([',', ';', '，', '；', '、']))
        .map(|tag| tag.trim().trim_start_matches('#'))
        .filter(|tag| !tag.is_empty())
}

/// A day that a caller has given as the start or the end of a search.
pub(crate) fn parse_day(text: &str) -> Result<Date> {
    text.trim()
        .parse()
        .map_err(|_| Error::invalid(message!(arguments.bad_date), message!(arguments.fix_date)))
}
