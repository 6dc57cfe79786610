//! Reads a stream of bytes that may be compressed, and may be a transcript.

use std::io::{Cursor, Read};
use std::path::Path;

use super::formats::Format;
use super::records::Records;
use super::request::{Held, Sink};
use super::unpack::{head_of, unpacked};
use crate::error::Result;
use crate::text::read_text;

/// `path` is given where the files around it may say more about the chat.
pub(super) fn read_stream(source: impl Read, path: Option<&Path>, sink: Sink<'_>) -> Result<Held> {
    let mut source = unpacked(source)?;
    let head = head_of(&mut source)?;
    let format = Format::of_bytes(&head, path);
    let source = Cursor::new(head).chain(source);
    let Some(format) = format else {
        return Ok(Held::Text(read_text(source)?));
    };
    format.read(Records::new(source), path, sink)?;
    Ok(Held::Chats)
}
