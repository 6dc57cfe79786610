//! Reads text in the encoding that it was saved in, and writes a file whole.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use tempfile::NamedTempFile;

use crate::{Error, MAX_INPUT_BYTES, Result};

/// The detector is slow, so it sees only this much, from the first byte that is not ASCII.
const DETECTED_BYTES: usize = 256 << 10;
/// With fewer different bytes outside ASCII than this, the detector has little to go by.
const MIN_TELLING_BYTES: usize = 7;

pub fn read_text_file(path: &Path) -> Result<String> {
    text_of(&read_file(path)?)
}

/// Reads to the end, or stops as soon as the limit is passed.
pub fn read_text(source: impl Read) -> Result<String> {
    text_of(&read_within_limit(source)?)
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    read_within_limit(file)
}

fn read_within_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source
        .take(MAX_INPUT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?
        > MAX_INPUT_BYTES
    {
        return Err(Error::TooLarge);
    }
    Ok(bytes)
}

pub(crate) fn text_of(bytes: &[u8]) -> Result<String> {
    // `decode` lets a byte order mark overrule the encoding that it is given.
    let (text, encoding, is_malformed) = encoding_of(bytes).decode(bytes);
    // Any bytes are valid in a single-byte encoding, so only control characters tell binary data from such text.
    let is_control = |c: char| matches!(c, '\u{1}'..='\u{6}' | '\u{10}'..='\u{19}');
    if text.contains('\0') || (encoding.is_single_byte() && text.contains(is_control)) {
        return Err(Error::Binary);
    }
    if is_malformed || (encoding.is_single_byte() && is_damaged_utf8(bytes)) {
        return Err(Error::UnknownEncoding);
    }
    Ok(text.into_owned())
}

/// One stray byte rules UTF-8 out for the detector, and every other character would then be read wrongly.
fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let sound: usize = bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count())
        .sum();
    let stray = bytes
        .utf8_chunks()
        .filter(|chunk| !chunk.invalid().is_empty())
        .count();
    sound > stray
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector gives this answer too, but takes far longer.
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let sample = &bytes[..bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + DETECTED_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // If it were told that the text ends here, a last character cut in half would rule out the right encoding.
    detector.feed(sample, false);
    let guess = detector.guess(None, Utf8Detection::Allow);
    let distinct: HashSet<&u8> = sample.iter().filter(|byte| !byte.is_ascii()).collect();
    if distinct.len() >= MIN_TELLING_BYTES || guess == encoding_rs::BIG5 {
        return guess;
    }
    // A lone £ or one Chinese name fits many encodings, so the detector is told where such a file most likely comes from.
    let country: &[u8] = if guess.is_single_byte() { b"uk" } else { b"cn" };
    detector.guess(Some(country), Utf8Detection::Allow)
}

/// Gives every line the ending `\n`, whichever system has saved it.
pub(crate) fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Writes an owner-only file that appears whole or not at all. A link is followed, and stays.
pub fn write_whole(path: &Path, bytes: &[u8], replace: bool) -> Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path
        .symlink_metadata()
        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    {
        return Err(std::io::Error::other("it is not an ordinary file").into());
    }
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(Path::new("")))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    let placed = if replace {
        file.persist(path)
    } else {
        file.persist_noclobber(path)
    };
    placed.map(drop).map_err(|failure| failure.error.into())
}
