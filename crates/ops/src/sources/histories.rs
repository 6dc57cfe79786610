//! The messages of a file or a transcript.

use std::hash::Hash;
use std::path::Path;

use tomc_engine::{Message, Transcript, parse_export};
use tomc_files::documents::Format;
use tomc_files::transcripts::{self, Content};
use xxhash_rust::xxh3::Xxh3;

use crate::{App, Error, Result};

pub(crate) enum Read {
    Text(String),
    Messages(Vec<Message<'static>>),
}

/// A document of a format that `is_extracted` becomes a titled note for each of its sections.
/// With it comes a sentence that names the parts that were not read, if there are any.
pub(crate) fn read_history(
    app: &App,
    path: &Path,
    is_extracted: fn(Format) -> bool,
) -> Result<(Read, Option<String>)> {
    if Format::of(path).is_some_and(is_extracted) {
        let extracted = app
            .extractor()
            .extract(path)
            .map_err(|error| Error::file(path.display(), error))?;
        let problem = extracted.problem();
        let notes = extracted.sections.into_iter().map(|section| Message {
            name: section.heading,
            text: section.text.into(),
            ..Message::note("")
        });
        return Ok((Read::Messages(notes.collect()), problem));
    }
    let read = match transcripts::read_history(path)
        .map_err(|error| Error::file(path.display(), error))?
    {
        Content::Text(text) => Read::Text(text),
        Content::Chats(chats) => Read::Messages(messages_of(chats)),
    };
    Ok((read, None))
}

/// The messages of a text that is an assistant's transcript, or a messenger's JSON export.
pub(crate) fn transcript_in(text: &str) -> Result<Option<Vec<Message<'static>>>> {
    match transcripts::chats_in(text).map_err(|error| Error::file("The transcript", error))? {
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

pub(crate) fn hash_of(value: &impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
