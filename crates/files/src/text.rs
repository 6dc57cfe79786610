//! Reads text in the encoding that it was saved in.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;

/// The detector is slow, so it sees only this much, from the first byte that is not ASCII.
const DETECTED_BYTES: usize = 256 << 10;
/// Where the system names no country, the detector prefers Windows-1252 to the encodings that
/// resemble it, and so does not read a lone £ as Ł.
const WESTERN_COUNTRY: &str = "uk";

/// The user's country, as in a domain's name. The detector takes it as a hint for a short text.
static COUNTRY: LazyLock<String> = LazyLock::new(|| {
    let locale = sys_locale::get_locale().unwrap_or_default();
    let is_country = |part: &&str| part.len() == 2 && part.chars().all(|c| c.is_ascii_uppercase());
    let country = locale.split('-').find(is_country);
    country.unwrap_or(WESTERN_COUNTRY).to_lowercase()
});

/// Reads a text file that is no larger than [`MAX_INPUT_BYTES`].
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
    source
        .take(MAX_INPUT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(Error::TooLarge);
    }
    Ok(bytes)
}

pub(crate) fn text_of(bytes: &[u8]) -> Result<String> {
    // `decode` lets a byte order mark overrule the encoding that it is given.
    let (text, encoding, is_malformed) = encoding_of(bytes).decode(bytes);
    // Any bytes are valid in a single-byte encoding, so only control characters tell binary data
    // from such text.
    let is_control = |c: char| matches!(c, '\u{1}'..='\u{6}' | '\u{10}'..='\u{19}');
    if text.contains('\0') || (encoding.is_single_byte() && text.contains(is_control)) {
        return Err(Error::Binary);
    }
    if is_malformed {
        return Err(Error::UnknownEncoding);
    }
    Ok(text.into_owned())
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector gives this answer too, but takes far longer.
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let sample_end = Encoding::ascii_valid_up_to(bytes) + DETECTED_BYTES;
    let sample = &bytes[..sample_end.min(bytes.len())];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // If it were told that the text ends here, a last character cut in half would rule out the
    // right encoding.
    detector.feed(sample, false);
    detector.guess(Some(COUNTRY.as_bytes()), Utf8Detection::Allow)
}

/// Gives every line the ending `\n`, whichever system has saved it.
pub(crate) fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads a stream as UTF-8 without its byte order mark. UTF-16 with such a mark is converted, and
/// other bytes pass unchecked.
pub(crate) fn without_byte_order_mark<R: Read>(source: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}
