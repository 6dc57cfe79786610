//! Turns the text that a call gives into the messages that will become entries.

use tomc_engine::{ChatText, Message, date_of_note, parse_messages};
use tomc_files::documents::chat_in_document;
use tomc_messages::message;

use crate::sources::histories::transcript_in;
use crate::{Error, Result};

/// The text as one note, exactly as written, even if it looks like a chat.
pub(crate) fn one_note(content: &str) -> Result<Message<'_>> {
    if content.contains('\0') {
        return Err(tomc_engine::Error::Binary.into());
    }
    if is_blank(content) {
        return Err(empty_note());
    }
    Ok(Message::note(content))
}

/// The messages of a file that a messenger exported as a table, a web page or text.
pub(super) fn exported_chat(content: &str) -> Option<Vec<Message<'static>>> {
    chat_in_document(content).or_else(|| ChatText::parse(content)?.into_conversation())
}

/// A chat gives each of its messages. Any other text is one note, exactly as written.
pub(super) fn chat_or_note(content: &str) -> Result<Vec<Message<'_>>> {
    let mut messages = match chat_in(content)? {
        Some(messages) => messages,
        None => vec![dated_note(content)?],
    };
    messages.retain(|message| !is_blank(&message.text));
    if messages.is_empty() {
        return Err(empty_note());
    }
    Ok(messages)
}

/// The messages of a transcript, or of a chat in JSON.
fn chat_in(content: &str) -> Result<Option<Vec<Message<'_>>>> {
    if let Some(messages) = transcript_in(content)? {
        return Ok(Some(messages));
    }
    // A lone object may be data of any kind, and is kept with all its fields.
    let is_list = content.trim_start().starts_with('[');
    Ok(parse_messages(content)?.filter(|messages| is_list || messages.len() != 1))
}

/// A pasted chat stays one note, and takes its date from its own times.
fn dated_note(content: &str) -> Result<Message<'_>> {
    Ok(Message {
        date: date_of_note(content)?,
        ..Message::note(content)
    })
}

fn is_blank(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim().is_empty()
}

fn empty_note() -> Error {
    Error::invalid(message!(notes.empty), message!(notes.fix_empty))
}
