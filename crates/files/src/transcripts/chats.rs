//! The ways to read chats: all of a history, the one chat to hand off, or enough to list them.

use std::io::Read;
use std::path::Path;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use tomc_engine::{Event, Message, Role, Step, Transcript, parse_export, parse_messages};

use super::formats::{Format, read_rendered};
use super::reading::read_path;
use super::records::Records;
use super::request::{Extent, Held, Sink};
use super::stream::read_stream;
use super::unpack::HEAD_BYTES;
use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;

/// What a file holds.
#[derive(Debug)]
pub enum Content {
    /// Anything that is no assistant's transcript.
    Text(String),
    /// The chats, oldest first.
    Chats(Vec<Transcript>),
}

/// Reads a history for preparing or remembering: every chat in it, or else its text.
pub fn read_history(path: &Path) -> Result<Content> {
    let mut chats = AllChats::default();
    match read_path(path, Extent::Everything, &mut |chat| chats.add(chat))? {
        Held::Text(text) => Ok(Content::Text(text)),
        Held::Chats => Ok(Content::Chats(chats.oldest_first()?)),
    }
}

/// The chats in a text that was pasted or piped, if it is a transcript.
pub fn chats_in(text: &str) -> Result<Option<Vec<Transcript>>> {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES as usize)];
    let Some(format) = Format::of_text(head, None) else {
        return Ok(None);
    };
    let mut chats = AllChats::default();
    format.read(Records::new(text.as_bytes()), None, &mut |chat| {
        chats.add(chat)
    })?;
    Ok(Some(chats.oldest_first()?))
}

/// Collects the chats that have messages, up to the size limit.
#[derive(Default)]
struct AllChats {
    chats: Vec<Transcript>,
    said_bytes: usize,
}

impl AllChats {
    fn add(&mut self, chat: Transcript) -> Result<()> {
        for text in chat.events.iter().filter_map(|event| event.step.said()) {
            self.said_bytes += text.len();
        }
        if chat.is_abridged || self.said_bytes > MAX_INPUT_BYTES {
            return Err(Error::TooMuchSaid);
        }
        if has_messages(&chat) {
            self.chats.push(chat);
        }
        Ok(())
    }

    fn oldest_first(mut self) -> Result<Vec<Transcript>> {
        if self.chats.is_empty() {
            return Err(Error::NoMessages);
        }
        self.chats.sort_by_cached_key(Transcript::last_active);
        Ok(self.chats)
    }
}

fn has_messages(chat: &Transcript) -> bool {
    chat.events.iter().any(|event| event.step.said().is_some())
}

/// Which of a file's chats to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChatChoice<'a> {
    Newest,
    Id(&'a str),
    /// The newest whose id starts with this, or whose title holds it.
    Like(&'a str),
}

impl ChatChoice<'_> {
    fn accepts(self, chat: &Transcript) -> bool {
        match self {
            // A chat with no id of its own is listed under its file's name, so an id only ranks.
            Self::Newest | Self::Id(_) => true,
            Self::Like(words) => {
                chat.id.as_ref().is_some_and(|id| id.starts_with(words))
                    || chat
                        .name()
                        .is_some_and(|name| name.to_lowercase().contains(&words.to_lowercase()))
            }
        }
    }
}

/// Reads one chat, and counts those that the file holds.
pub fn read_chat(path: &Path, choice: ChatChoice<'_>) -> Result<(Transcript, usize)> {
    let extent = match choice {
        ChatChoice::Id(id) => Extent::Chat(id),
        ChatChoice::Newest | ChatChoice::Like(_) => Extent::Everything,
    };
    choose(choice, |sink| read_path(path, extent, sink))
}

/// As [`read_chat`], from a stream.
pub fn read_chat_from(source: impl Read, choice: ChatChoice<'_>) -> Result<(Transcript, usize)> {
    choose(choice, |sink| read_stream(source, None, sink))
}

fn choose(
    choice: ChatChoice<'_>,
    read: impl FnOnce(Sink<'_>) -> Result<Held>,
) -> Result<(Transcript, usize)> {
    // A chat of the user's own comes before a subagent's, however new that is.
    let rank = |chat: &Transcript| {
        let is_named = chat.id.as_deref().map(ChatChoice::Id) == Some(choice);
        (is_named, !chat.is_subagent, chat.last_active())
    };
    let mut best: Option<Transcript> = None;
    let mut count = 0;
    let held = read(&mut |chat| {
        if has_messages(&chat) {
            count += 1;
            if choice.accepts(&chat) && best.as_ref().is_none_or(|best| rank(&chat) > rank(best)) {
                best = Some(chat);
            }
        }
        Ok(())
    })?;
    if let Held::Text(text) = held {
        return match read_rendered(&text) {
            Some(chat) if has_messages(&chat) => Ok((chat, 1)),
            Some(_) => Err(Error::NoMessages),
            None => Ok((from_messages(&text)?, 1)),
        };
    }
    match best {
        Some(chat) => Ok((chat, count)),
        None if count == 0 => Err(Error::NoMessages),
        None => Err(Error::NoSuchChat),
    }
}

/// Reads a chat in the form that models' APIs take, or a messenger's export.
fn from_messages(text: &str) -> Result<Transcript> {
    if text.trim().is_empty() {
        return Err(Error::NoMessages);
    }
    let is_assistants = |message: &Message<'_>| message.role == Some(Role::Assistant);
    let messages = match parse_export(text).map_err(Error::History)? {
        Some(export) if export.iter().any(is_assistants) => export,
        // People who talk among themselves have given no assistant any work to hand off.
        Some(_) => return Err(Error::NotATranscript),
        None => parse_messages(text)
            .map_err(Error::History)?
            .ok_or(Error::NotATranscript)?,
    };
    Ok(Transcript {
        events: messages.into_iter().filter_map(event_of).collect(),
        ..Transcript::default()
    })
}

fn event_of(message: Message<'_>) -> Option<Event> {
    let step = match message.role? {
        Role::User => Step::User(message.text.into_owned()),
        Role::Assistant => Step::Assistant(message.text.into_owned()),
        Role::System | Role::Tool => return None,
    };
    // Only the day is known, and the message is no later than its end.
    let end_of_day = message.date.day().map(|day| day.to_datetime(Time::MAX));
    let at = end_of_day.and_then(|time| TimeZone::UTC.to_timestamp(time).ok());
    Some(Event::new(at, step))
}

/// Each chat's start, and at least what the file holds from `offset` on. That is enough to list it.
pub fn skim(path: &Path, offset: u64) -> Result<Vec<Transcript>> {
    every_chat(path, Extent::Ends { offset })
}

/// Every chat whole, if `offset` is 0. With another, a file of lines is read as by [`skim`].
pub fn read_chats(path: &Path, offset: u64) -> Result<Vec<Transcript>> {
    match offset {
        0 => every_chat(path, Extent::Everything),
        _ => skim(path, offset),
    }
}

fn every_chat(path: &Path, extent: Extent<'_>) -> Result<Vec<Transcript>> {
    let mut chats = Vec::new();
    let held = read_path(path, extent, &mut |chat| {
        chats.push(chat);
        Ok(())
    })?;
    match held {
        // A client that has only just started has written nothing, or half a line.
        Held::Text(text) if text.trim().contains('\n') => Err(Error::NotATranscript),
        _ => Ok(chats),
    }
}
