//! Text files: UTF-8, or UTF-16 with a byte order mark.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::{Error, MAX_INPUT_BYTES, Result};

pub fn read_text_file(path: &Path) -> Result<String> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    read_text(file)
}

/// Reads to the end, or stops as soon as the limit is passed.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_INPUT_BYTES {
        return Err(Error::TooLarge);
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, ..) if text.contains('\0') => Err(Error::Binary),
        (_, _, true) => Err(Error::UnknownEncoding),
        (text, ..) => Ok(text.into_owned()),
    }
}

/// Writes an owner-only file that appears whole or not at all. A link is followed, and stays.
pub fn write_whole(path: &Path, bytes: &[u8], replace: bool) -> Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return Err(std::io::Error::other("it is not an ordinary file").into());
    }
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(Path::new("")))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    let placed = if replace { file.persist(path) } else { file.persist_noclobber(path) };
    placed.map(drop).map_err(|failure| failure.error.into())
}
