//! Splits a stream into JSON records, one in memory at a time.

use std::fmt;
use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use jiff::Timestamp;
use serde::de::{self, DeserializeOwned, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use tomc_engine::mend_surrogates;

use crate::{Error, Result};

/// A longer line holds an attachment, and is passed over.
const MAX_LINE_BYTES: u64 = 96 << 20;
const BUFFER_BYTES: usize = 256 << 10;

pub(super) struct Records<'a>(BufReader<Box<dyn Read + 'a>>);

impl<'a> Records<'a> {
    pub(super) fn new(source: impl Read + 'a) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        Self(BufReader::with_capacity(BUFFER_BYTES, Box::new(text)))
    }

    /// The lines of a log. Whoever parses one skips it if it is broken, as a live file's last line may be.
    pub(super) fn each(mut self, mut take: impl FnMut(&str)) -> Result<()> {
        let (mut line, mut is_first) = (Vec::new(), true);
        while (&mut self.0)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)?
            > 0
        {
            let record = line.trim_ascii();
            if is_first && (record == b"{" || record.starts_with(b"[")) {
                // It is one document, or has been through a formatter.
                return Self::new(Cursor::new(line).chain(self.0)).each_document(|json| {
                    take(json);
                    Ok(())
                });
            }
            is_first &= record.is_empty();
            if line.len() as u64 == MAX_LINE_BYTES {
                self.0.skip_until(b'\n')?;
            } else if let Ok(record) = str::from_utf8(record) {
                take(record);
            } else if serde_json::from_str::<IgnoredAny>(&String::from_utf8_lossy(record)).is_ok() {
                return Err(Error::UnknownEncoding);
            }
            line.clear();
        }
        Ok(())
    }

    /// The items of a list, or else each value in turn. A document is written whole, so a fault in it is an error.
    pub(super) fn each_document(mut self, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let is_list = self.0.fill_buf()?.trim_ascii_start().starts_with(b"[");
        let mut json = serde_json::Deserializer::from_reader(self.0);
        if !is_list {
            return json
                .into_iter::<Box<RawValue>>()
                .try_for_each(|record| take(record.map_err(broken)?.get()));
        }
        let mut refusal = Ok(());
        let parsed = json.deserialize_seq(Items(|record: &str| {
            refusal = take(record);
            refusal.is_ok()
        }));
        refusal.and(parsed.map_err(broken))
    }
}

/// The parser's own message may quote the text.
fn broken(error: serde_json::Error) -> Error {
    match () {
        () if error.is_io() => std::io::Error::from(error).into(),
        () if error.is_eof() => Error::Damaged("its JSON is cut off"),
        () if error.to_string().starts_with("invalid unicode") => Error::UnknownEncoding,
        () => Error::Syntax {
            line: error.line(),
            column: error.column(),
        },
    }
}

/// Hands each item of a list to a function, for as long as that wants more.
struct Items<F>(F);

impl<'de, F: FnMut(&str) -> bool> Visitor<'de> for Items<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> std::result::Result<(), A::Error> {
        while let Some(item) = list.next_element::<Box<RawValue>>()? {
            if !self.0(item.get()) {
                return Err(de::Error::custom("no more are wanted"));
            }
        }
        Ok(())
    }
}

/// A record or a part of one, unless it is broken or has another shape.
pub(super) fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json)
        .or_else(|_| serde_json::from_str(&mend_surrogates(json)))
        .ok()
}

/// The text of content that is a string, a block with `text`, or a list of those.
pub(super) fn texts(content: &Value) -> Vec<&str> {
    match content {
        Value::String(text) => vec![text],
        Value::Array(blocks) => blocks.iter().flat_map(texts).collect(),
        Value::Object(block) if block.get("thought") != Some(&Value::Bool(true)) => block
            .get("text")
            .and_then(Value::as_str)
            .into_iter()
            .collect(),
        _ => Vec::new(),
    }
}

/// An ISO time, or seconds or milliseconds since 1970.
pub(super) fn time(value: &Value) -> Option<Timestamp> {
    let from_number = |number: f64| {
        Timestamp::from_millisecond(if number > 1e11 {
            number
        } else {
            number * 1000.0
        } as i64)
        .ok()
    };
    value.as_str().map_or_else(
        || value.as_f64().and_then(from_number),
        |text| text.parse().ok(),
    )
}

/// A text that is not blank.
pub(super) fn string(value: &Value) -> Option<String> {
    value
        .as_str()
        .filter(|text| !text.trim().is_empty())
        .map(str::to_owned)
}

/// What stands between `<tag>` and `</tag>`.
pub(super) fn within<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let rest = text.split_once(&format!("<{tag}>"))?.1;
    Some(rest.rsplit_once(&format!("</{tag}>"))?.0.trim())
}

/// `text` without the elements at its start and end whose names `is_injected` knows. The same tag
/// in the middle of a message is the user talking about it.
pub(super) fn without_elements(text: &str, is_injected: impl Fn(&str) -> bool) -> &str {
    let mut text = text.trim();
    loop {
        let opening = text
            .strip_prefix('<')
            .and_then(|rest| rest.split(['>', ' ']).next())
            .filter(|tag| is_injected(tag));
        let after = opening.and_then(|tag| Some(text.split_once(&format!("</{tag}>"))?.1));
        let closing = || {
            text.strip_suffix('>')?
                .rsplit_once("</")
                .map(|(_, tag)| tag)
                .filter(|tag| is_injected(tag))
        };
        match after.or_else(|| Some(text.rsplit_once(&format!("\n<{}>", closing()?))?.0)) {
            Some(rest) => text = rest.trim(),
            None => return text,
        }
    }
}
