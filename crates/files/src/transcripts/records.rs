//! Splits a stream into JSON records, only a few of which are in memory at a time.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use tomc_messages::message;

use super::fields::parse;
use crate::error::{Error, Result};
use crate::text::{read_text, without_byte_order_mark};

/// A longer line holds an attachment, and is passed over.
const MAX_LINE_BYTES: u64 = 96 << 20;
const BUFFER_BYTES: usize = 256 << 10;
/// Lines are handed over once there are this many bytes of them.
const BATCH_BYTES: usize = 1 << 20;
/// No character of UTF-8 is longer than this.
const MAX_CHAR_BYTES: usize = 4;

/// A stream of JSON that has not been read yet.
pub(super) struct Records<'a>(BufReader<Box<dyn Read + 'a>>);

impl<'a> Records<'a> {
    pub(super) fn new(source: impl Read + 'a) -> Self {
        let text = without_byte_order_mark(source);
        Self(BufReader::with_capacity(BUFFER_BYTES, Box::new(text)))
    }

    /// Hands over each line. `take` must skip a broken one, as a live file's last line may be.
    pub(super) fn each(self, mut take: impl FnMut(&str)) -> Result<()> {
        self.each_batch(|records| records.iter().for_each(|record| take(record)))
    }

    /// As [`Self::each`], with many lines at a time.
    pub(super) fn each_batch(mut self, mut take: impl FnMut(&[&str])) -> Result<()> {
        let mut lines = Vec::new();
        while self.read_line(&mut lines)? > 0 && lines.trim_ascii().is_empty() {
            lines.clear();
        }
        let first = lines.trim_ascii();
        if first == b"{" || first.starts_with(b"[") {
            // The file is one document, or has been through a formatter.
            let whole = Self::new(Cursor::new(lines).chain(self.0));
            return whole.each_document(|json| {
                take(&[json]);
                Ok(())
            });
        }
        while !lines.is_empty() {
            let mut ends = vec![0, lines.len()];
            while lines.len() < BATCH_BYTES && self.read_line(&mut lines)? > 0 {
                ends.push(lines.len());
            }
            let mut records = Vec::with_capacity(ends.len());
            for span in ends.windows(2) {
                records.extend(record_in(&lines[span[0]..span[1]])?);
            }
            take(&records);
            lines.clear();
            self.read_line(&mut lines)?;
        }
        Ok(())
    }

    /// The one document that the stream holds.
    pub(super) fn into_document(self) -> Result<Value> {
        let mut document = None;
        self.each_document(|json| {
            document = parse(json);
            Ok(())
        })?;
        document.ok_or(Error::NotATranscript)
    }

    /// The whole text, for a format that is not JSON.
    pub(super) fn into_text(self) -> Result<String> {
        read_text(self.0)
    }

    /// Appends the next line, and gives its length. A line that is too long becomes an empty one.
    fn read_line(&mut self, lines: &mut Vec<u8>) -> io::Result<usize> {
        let length = self
            .0
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', lines)?;
        if length as u64 == MAX_LINE_BYTES {
            lines.truncate(lines.len() - length);
            lines.push(b'\n');
            self.0.skip_until(b'\n')?;
        }
        Ok(length)
    }

    /// Hands over the items of a list, or else each value in turn. A document is written whole, so
    /// a fault in it is an error.
    pub(super) fn each_document(mut self, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let is_list = self.0.fill_buf()?.trim_ascii_start().starts_with(b"[");
        let text = BufReader::with_capacity(BUFFER_BYTES, StrictUtf8::new(self.0));
        let mut json = serde_json::Deserializer::from_reader(text);
        if !is_list {
            for document in json.into_iter::<Box<RawValue>>() {
                take(document.map_err(fault_of)?.get())?;
            }
            return Ok(());
        }
        let mut refusal = None;
        let parsed = json.deserialize_seq(ItemVisitor {
            take,
            refusal: &mut refusal,
        });
        match refusal {
            Some(error) => Err(error),
            None => parsed.map_err(fault_of),
        }
    }
}

/// The text of a line, unless it is cut off within a character.
fn record_in(line: &[u8]) -> Result<Option<&str>> {
    let record = line.trim_ascii();
    match simdutf8::basic::from_utf8(record) {
        Ok(text) => Ok(Some(text)),
        Err(_) if is_whole_record(record) => Err(Error::UnknownEncoding),
        Err(_) => Ok(None),
    }
}

fn is_whole_record(bytes: &[u8]) -> bool {
    serde_json::from_str::<IgnoredAny>(&String::from_utf8_lossy(bytes)).is_ok()
}

/// Our error for the parser's, whose own message may quote the text.
fn fault_of(error: serde_json::Error) -> Error {
    if error.is_io() {
        io::Error::from(error)
            .downcast::<Error>()
            .unwrap_or_else(Error::from)
    } else if error.is_eof() {
        Error::Damaged(message!(files.json_cut_off))
    } else {
        Error::json_syntax(error)
    }
}

/// Passes on a stream up to its first byte that is not UTF-8, and there fails with an I/O error
/// that holds [`Error::UnknownEncoding`]. To the JSON parser such a byte is just one more syntax
/// error.
struct StrictUtf8<R> {
    source: R,
    has_met_invalid_byte: bool,
}

impl<R> StrictUtf8<R> {
    fn new(source: R) -> Self {
        Self {
            source,
            has_met_invalid_byte: false,
        }
    }
}

impl<R: Read> Read for StrictUtf8<R> {
    /// `buffer` must have room for more than one character, as that of a `BufReader` does.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let invalid = || io::Error::other(Error::UnknownEncoding);
        if self.has_met_invalid_byte {
            return Err(invalid());
        }
        // Room is left to finish a character that the read has cut in two.
        let room = buffer.len().saturating_sub(MAX_CHAR_BYTES);
        let mut end = self.source.read(&mut buffer[..room])?;
        let mut valid_end = 0;
        while let Err(error) = str::from_utf8(&buffer[valid_end..end]) {
            valid_end += error.valid_up_to();
            let is_only_unfinished = error.error_len().is_none();
            if !is_only_unfinished {
                self.has_met_invalid_byte = true;
                return if valid_end == 0 {
                    Err(invalid())
                } else {
                    Ok(valid_end)
                };
            }
            if self.source.read(&mut buffer[end..=end])? == 0 {
                // The parser will report that the text is cut off.
                break;
            }
            end += 1;
        }
        Ok(end)
    }
}

/// Hands each item of a list to `take`, until that fails.
struct ItemVisitor<'a, F> {
    take: F,
    /// The error of `take` is left here, because the parser can carry only its own.
    refusal: &'a mut Option<Error>,
}

impl<'de, F: FnMut(&str) -> Result<()>> Visitor<'de> for ItemVisitor<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> std::result::Result<(), A::Error> {
        while let Some(item) = list.next_element::<Box<RawValue>>()? {
            if let Err(error) = (self.take)(item.get()) {
                *self.refusal = Some(error);
                return Err(de::Error::custom("no more are wanted"));
            }
        }
        Ok(())
    }
}
