//! Opens a file or a folder, and reads it as what it turns out to be.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use super::archive;
use super::export_parts::export_parts_in;
use super::formats::{self, Format};
use super::records::Records;
use super::request::{Extent, Held, Sink};
use super::stream::read_stream;
use super::unpack::{Container, HEAD_BYTES, head_of};
use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;

/// A file is read whole if its wanted end starts no later than this, since little would be saved.
const MAX_OFFSET_READ_THROUGH: u64 = 2 * HEAD_BYTES;
/// Most chats have their first request, and so a name, within this much of their file.
const USUAL_OPENING_BYTES: usize = 16 << 10;

pub(super) fn read_path(path: &Path, extent: Extent<'_>, sink: Sink<'_>) -> Result<Held> {
    if path.is_dir() {
        return read_unzipped_export(path, sink);
    }
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let head = head_of(&mut file)?;
    match Container::of(&head) {
        Some(Container::Database) => {
            formats::read_database(path, extent, sink)?;
            return Ok(Held::Chats);
        }
        Some(Container::Zip) => return archive::read(BufReader::new(file), sink),
        Some(Container::Gzip | Container::Zstd) => {}
        None => {
            match (Format::of_bytes(&head, Some(path)), extent) {
                (None, _) if size > MAX_INPUT_BYTES as u64 => return Err(Error::TooLarge),
                (Some(format), Extent::Ends { offset })
                    if offset > MAX_OFFSET_READ_THROUGH && is_named_within(&head, format) =>
                {
                    file.seek(SeekFrom::Start(offset))?;
                    // The two lines that are cut in half do not parse, and are passed over.
                    let ends = head.as_slice().chain(&b"\n"[..]).chain(file);
                    format.read(Records::new(ends), Some(path), sink)?;
                    return Ok(Held::Chats);
                }
                _ => {}
            }
        }
    }
    read_stream(Cursor::new(head).chain(file), Some(path), sink)
}

fn read_unzipped_export(folder: &Path, sink: Sink<'_>) -> Result<Held> {
    let parts = export_parts_in(folder)?;
    if parts.is_empty() {
        return Err(Error::IsFolder);
    }
    for part in parts {
        read_stream(File::open(part)?, None, sink)?;
    }
    Ok(Held::Chats)
}

/// Whether the file has a record on each line, and `head` is enough to give its chat a name. A
/// single document never does, because it cannot be read when it is cut short.
fn is_named_within(head: &[u8], format: &Format) -> bool {
    let gives_name = |start: &[u8]| {
        let mut has_name = false;
        let outcome = format.read(Records::new(start), None, &mut |chat| {
            has_name = chat.name().is_some();
            Ok(())
        });
        outcome.is_ok() && has_name
    };
    format.can_be_skimmed()
        && head.starts_with(b"{\"")
        && (head.get(..USUAL_OPENING_BYTES).is_some_and(gives_name) || gives_name(head))
}
