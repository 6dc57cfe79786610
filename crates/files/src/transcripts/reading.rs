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

/// A listing reads this much of the end of a long file.
const TAIL_BYTES: u64 = HEAD_BYTES;
/// A file of up to this size is read whole even for a listing, since little would be saved.
const MAX_BYTES_LISTED_WHOLE: u64 = 3 * HEAD_BYTES;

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
            let needs_only_ends = extent == Extent::Ends && size > MAX_BYTES_LISTED_WHOLE;
            match Format::of_bytes(&head) {
                None if size > MAX_INPUT_BYTES as u64 => return Err(Error::TooLarge),
                Some(format) if needs_only_ends && is_named_within(&head, format) => {
                    file.seek(SeekFrom::Start(size - TAIL_BYTES))?;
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
    let mut has_name = false;
    let outcome = format.read(Records::new(head), None, &mut |chat| {
        has_name = chat.name().is_some();
        Ok(())
    });
    outcome.is_ok() && has_name && head.starts_with(b"{\"")
}
