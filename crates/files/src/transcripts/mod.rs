//! Reads the assistants' transcripts and exports, in place, into the engine's one transcript type.
//!
//! To add a format, give it a signature in `sniff` and a reader that fills a `Log`. No format is
//! stable, so a reader skips whatever it does not know.

mod archive;
mod chatgpt;
mod claude_ai;
mod claude_code;
mod codex;
mod cursor;
mod database;
mod gemini;
mod locate;
mod log;
mod opencode;
mod records;
mod sniff;
mod tools;
mod unpack;

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use jiff::civil::Time;
use jiff::tz::TimeZone;
pub use locate::{Located, locate};
use tomc_engine::{Event, Role, Step, Transcript, parse_export, parse_messages};

use crate::{Error, MAX_INPUT_BYTES, Result, read_text};
use records::Records;
use sniff::{Container, Format};
use unpack::{head_of, unpacked};

/// How much of a file's start tells its format, and how much of each end a listing reads.
const END_BYTES: u64 = 128 << 10;

/// What a file holds.
#[derive(Debug)]
pub enum Content {
    /// Anything that is no assistant's transcript.
    Text(String),
    /// Oldest first.
    Chats(Vec<Transcript>),
}

/// How much of each chat is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Want<'a> {
    Everything,
    /// In a database, only the chat with this id need be read.
    Chat(&'a str),
    /// Enough for a name and the last event.
    Ends,
}

/// Takes each chat as soon as it has been read.
type Sink<'a> = &'a mut dyn FnMut(Transcript) -> Result<()>;

/// Reads a history for preparing or remembering: every chat in it, or else its text.
pub fn read_history(path: &Path) -> Result<Content> {
    gather(|sink| read_file(path, Want::Everything, sink))
}

/// The chats in a text that was pasted or piped, if it is a transcript.
pub fn chats_in(text: &str) -> Result<Option<Vec<Transcript>>> {
    let Some(format) = sniff::format_of(&text[..text.floor_char_boundary(END_BYTES as usize)])
    else {
        return Ok(None);
    };
    let content = gather(|sink| {
        format
            .read(Records::new(text.as_bytes()), None, sink)
            .map(|()| None)
    })?;
    Ok(if let Content::Chats(chats) = content {
        Some(chats)
    } else {
        None
    })
}

fn gather(read: impl FnOnce(Sink<'_>) -> Result<Option<String>>) -> Result<Content> {
    let (mut chats, mut bytes) = (Vec::new(), 0);
    let text = read(&mut |chat| {
        bytes += chat
            .events
            .iter()
            .map(|event| event.step.said().map_or(0, str::len))
            .sum::<usize>();
        if chat.is_abridged || bytes > MAX_INPUT_BYTES {
            return Err(Error::TooMuchSaid);
        }
        chats.extend(Some(chat).filter(has_messages));
        Ok(())
    })?;
    chats.sort_by_cached_key(Transcript::last_active);
    match text {
        Some(text) => Ok(Content::Text(text)),
        None if chats.is_empty() => Err(Error::NoMessages),
        None => Ok(Content::Chats(chats)),
    }
}

fn has_messages(chat: &Transcript) -> bool {
    chat.events.iter().any(|event| event.step.said().is_some())
}

/// Which of a file's chats to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick<'a> {
    Newest,
    Id(&'a str),
    /// The newest whose id starts with this, or whose title holds it.
    Like(&'a str),
}

/// Reads one chat, and counts those that the file holds.
pub fn read_chat(path: &Path, pick: Pick<'_>) -> Result<(Transcript, usize)> {
    choose(pick, |sink| {
        read_file(
            path,
            if let Pick::Id(id) = pick {
                Want::Chat(id)
            } else {
                Want::Everything
            },
            sink,
        )
    })
}

/// As [`read_chat`], from a stream.
pub fn read_chat_from(source: impl Read, pick: Pick<'_>) -> Result<(Transcript, usize)> {
    choose(pick, |sink| read_stream(source, None, sink))
}

fn choose(
    pick: Pick<'_>,
    read: impl FnOnce(Sink<'_>) -> Result<Option<String>>,
) -> Result<(Transcript, usize)> {
    let (mut best, mut count): (Option<Transcript>, usize) = (None, 0);
    let text = read(&mut |chat| {
        let is_picked = match pick {
            // An id narrows a database. Any other file that was listed holds one chat.
            Pick::Newest | Pick::Id(_) => true,
            Pick::Like(words) => {
                chat.id.as_ref().is_some_and(|id| id.starts_with(words))
                    || chat
                        .name()
                        .is_some_and(|name| name.to_lowercase().contains(&words.to_lowercase()))
            }
        };
        let rank = |chat: &Transcript| (!chat.is_subagent, chat.last_active());
        count += usize::from(has_messages(&chat));
        if is_picked
            && has_messages(&chat)
            && best.as_ref().is_none_or(|best| rank(&chat) > rank(best))
        {
            best = Some(chat);
        }
        Ok(())
    })?;
    match (text, best) {
        (Some(text), _) => Ok((from_messages(&text)?, 1)),
        (None, Some(chat)) => Ok((chat, count)),
        (None, None) => Err(if count == 0 {
            Error::NoMessages
        } else {
            Error::NoSuchChat
        }),
    }
}

/// A chat in the form that models' APIs take.
fn from_messages(text: &str) -> Result<Transcript> {
    if text.trim().is_empty() {
        return Err(Error::NoMessages);
    }
    let messages = match parse_export(text).map_err(Error::History)? {
        // People who talk among themselves have given no assistant any work to hand off.
        Some(export) => Some(export).filter(|export| {
            export
                .iter()
                .any(|message| message.role == Some(Role::Assistant))
        }),
        None => parse_messages(text).map_err(Error::History)?,
    };
    let events = messages
        .ok_or(Error::NotATranscript)?
        .into_iter()
        .filter_map(|message| {
            let step = match message.role? {
                Role::User => Step::User(message.text.into_owned()),
                Role::Assistant => Step::Assistant(message.text.into_owned()),
                Role::System | Role::Tool => return None,
            };
            // Only the day is known, and the message is no later than its end.
            let at = message
                .date
                .day()
                .and_then(|day| TimeZone::UTC.to_timestamp(day.to_datetime(Time::MAX)).ok());
            Some(Event { at, step })
        });
    Ok(Transcript {
        events: events.collect(),
        ..Transcript::default()
    })
}

/// The ends of each chat in a file, which is enough to list it by.
pub fn skim(path: &Path) -> Result<Vec<Transcript>> {
    let mut chats = Vec::new();
    let text = read_file(path, Want::Ends, &mut |chat| {
        chats.push(chat);
        Ok(())
    })?;
    // A client that has only just started has written nothing, or half a line.
    if text.is_some_and(|text| text.trim().contains('\n')) {
        Err(Error::NotATranscript)
    } else {
        Ok(chats)
    }
}

/// Gives the file's chats to `sink`, or returns its text if it is no transcript.
fn read_file(path: &Path, want: Want<'_>, sink: Sink<'_>) -> Result<Option<String>> {
    if path.is_dir() {
        let mut parts: Vec<_> = path
            .read_dir()?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        parts.retain(|part| part.to_str().is_some_and(is_export_part));
        parts.sort();
        parts
            .iter()
            .try_for_each(|part| read_stream(File::open(part)?, None, sink).map(drop))?;
        return if parts.is_empty() {
            Err(Error::IsFolder)
        } else {
            Ok(None)
        };
    }
    let mut file = File::open(path)?;
    let (size, head) = (file.metadata()?.len(), head_of(&mut file)?);
    match Container::of(&head) {
        Some(Container::Database) => return database::read(path, want, sink).map(|()| None),
        Some(Container::Zip) => return archive::read(BufReader::new(file), sink),
        Some(_) => {}
        None => match sniff::format_of(&encoding_rs::UTF_8.decode(&head).0) {
            None if size > MAX_INPUT_BYTES as u64 => return Err(Error::TooLarge),
            Some(format)
                if want == Want::Ends && size > 3 * END_BYTES && format.opens_within(&head) =>
            {
                file.seek(SeekFrom::Start(size - END_BYTES))?;
                let ends = head.as_slice().chain(&b"\n"[..]).chain(file);
                return format
                    .read(Records::new(ends), Some(path), sink)
                    .map(|()| None);
            }
            _ => {}
        },
    }
    read_stream(Cursor::new(head).chain(file), Some(path), sink)
}

fn read_stream(source: impl Read, path: Option<&Path>, sink: Sink<'_>) -> Result<Option<String>> {
    let mut source = unpacked(source)?;
    let head = head_of(&mut source)?;
    let format = sniff::format_of(&encoding_rs::UTF_8.decode(&head).0);
    let source = Cursor::new(head).chain(source);
    match format {
        Some(format) => format.read(Records::new(source), path, sink).map(|()| None),
        None => read_text(source).map(Some),
    }
}

/// `conversations.json`, or `conversations-000.json` and so on.
fn is_export_part(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.starts_with("conversations") && name.ends_with(".json")
}

impl Format {
    /// `path` is given where the files around it may say more about the chat.
    fn read(self, records: Records<'_>, path: Option<&Path>, sink: Sink<'_>) -> Result<()> {
        match self {
            Self::ClaudeCode => sink(claude_code::read(records, path)?),
            Self::Codex => sink(codex::read(records, path)?),
            Self::Gemini => sink(gemini::read(records, path)?),
            Self::Cursor => sink(cursor::read(records, path)?),
            Self::OpenCode => {
                records.each_document(|json| opencode::read_export(json).map_or(Ok(()), &mut *sink))
            }
            Self::ChatGpt => {
                records.each_document(|json| chatgpt::read(json).map_or(Ok(()), &mut *sink))
            }
            Self::ClaudeAi => {
                records.each_document(|json| claude_ai::read(json).map_or(Ok(()), &mut *sink))
            }
        }
    }

    /// Whether the user's first words lie within `head`, which they never do in a document that is cut short.
    fn opens_within(self, head: &[u8]) -> bool {
        let mut has_name = false;
        let read = self.read(Records::new(head), None, &mut |chat| {
            has_name = chat.name().is_some();
            Ok(())
        });
        read.is_ok() && has_name && head.starts_with(b"{\"")
    }
}
