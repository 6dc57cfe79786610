//! Reads the one file or text that a caller gives as a history. Nothing of it is stored.

use std::hash::Hash;
use std::path::Path;

use tomc_engine::{Message, Transcript, parse_export};
use tomc_files::documents::{Format, chat_in_document};
use tomc_files::read_text_file;
use tomc_files::transcripts::{self, Content};
use tomc_messages::message;
use xxhash_rust::xxh3::Xxh3;

use crate::sources::documents;
use crate::sources::media::is_recording;
use crate::{App, Error, Result};

/// What a file holds, as far as its format tells.
pub(crate) enum Read {
    Text(String),
    Messages(Vec<Message<'static>>),
}

/// Reads a file as a history. A recording, or a document of a format that `is_extracted`, becomes a note
/// for each of its sections, and comes with a sentence that names the parts that were not read, if any.
pub(crate) fn read_history(
    app: &App,
    path: &Path,
    is_extracted: fn(Format) -> bool,
) -> Result<(Read, Option<tomc_messages::Message>)> {
    if Format::of(path).is_some_and(is_extracted) || is_recording(path) {
        if let Some(messages) = chat_in_table_or_page(path) {
            return Ok((Read::Messages(messages), None));
        }
        let document = documents::read_as_notes(app, path)?;
        return Ok((Read::Messages(document.notes), document.problem));
    }
    let content =
        transcripts::read_history(path).map_err(|error| Error::file(path.display(), error))?;
    let read = match content {
        Content::Text(text) => Read::Text(text),
        Content::Chats(chats) => Read::Messages(messages_of(chats)),
    };
    Ok((read, None))
}

/// The messages of a file that a messenger exported as CSV or HTML.
fn chat_in_table_or_page(path: &Path) -> Option<Vec<Message<'static>>> {
    if !matches!(Format::of(path)?, Format::Table | Format::Html) {
        return None;
    }
    // If the file cannot be read, the extractor goes on to say why.
    chat_in_document(&read_text_file(path).ok()?)
}

/// The messages of a text that is an assistant's transcript, or a messenger's JSON export.
pub(crate) fn transcript_in(text: &str) -> Result<Option<Vec<Message<'static>>>> {
    match transcripts::chats_in(text)
        .map_err(|error| Error::file(message!(handoffs.the_transcript), error))?
    {
        Some(chats) => Ok(Some(messages_of(chats))),
        None => Ok(parse_export(text)?),
    }
}

fn messages_of(chats: Vec<Transcript>) -> Vec<Message<'static>> {
    chats
        .into_iter()
        .flat_map(Transcript::into_messages)
        .collect()
}

/// A hash that is wide enough to stand for its value, as the key of a cache or of a write.
pub(crate) fn hash_of(value: &impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
