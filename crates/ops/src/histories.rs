//! The messages of a file, a transcript or a notebook.

use std::hash::Hash;
use std::path::Path;

use tomc_engine::{Message, Transcript};
use tomc_files::transcripts::{self, Content};
use tomc_store::NotebookVersion;
use xxhash_rust::xxh3::Xxh3;

use crate::{App, Error, Result};

pub(crate) enum Read {
    Text(String),
    Messages(Vec<Message<'static>>),
}

pub(crate) fn read_history(path: &Path) -> Result<Read> {
    Ok(match transcripts::read_history(path).map_err(|error| Error::file(path.display(), error))? {
        Content::Text(text) => Read::Text(text),
        Content::Chats(chats) => Read::Messages(messages_of(chats)),
    })
}

/// The messages of a text that is a transcript.
pub(crate) fn transcript_in(text: &str) -> Result<Option<Vec<Message<'static>>>> {
    Ok(transcripts::chats_in(text).map_err(|error| Error::file("The transcript", error))?.map(messages_of))
}

/// A note is dated by the day on which it was written.
pub(crate) fn notebook_messages(app: &App, version: NotebookVersion) -> Result<Vec<Message<'static>>> {
    let zone = app.time_zone();
    let dated = app.store(|store| store.entries(version))?.into_iter().map(|entry| Message {
        date: entry.message.date.or(Some(zone.to_datetime(entry.created_at).date())),
        ..entry.message
    });
    Ok(dated.collect())
}

fn messages_of(chats: Vec<Transcript>) -> Vec<Message<'static>> {
    chats.into_iter().flat_map(Transcript::into_messages).collect()
}

pub(crate) fn hash_of(messages: &[Message<'_>]) -> u128 {
    let mut hasher = Xxh3::new();
    messages.hash(&mut hasher);
    hasher.digest128()
}
