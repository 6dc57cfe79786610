//! Takes texts and times out of a record's fields, whichever client has written it.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tomc_engine::mend_surrogates;

pub(super) use crate::json::items_of as items;

/// As seconds since 1970 this is in the year 5138, so a larger number is milliseconds.
const MAX_SECONDS: f64 = 1e11;

/// A record or a part of one, unless it is broken or has another shape.
pub(super) fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json)
        .or_else(|_| serde_json::from_str(&mend_surrogates(json)))
        .ok()
}

/// A string, or the empty one for a value of any other kind.
pub(super) fn str_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A string that is not blank.
pub(super) fn non_blank(value: &Value) -> Option<String> {
    let text = value.as_str().filter(|text| !text.trim().is_empty())?;
    Some(text.to_owned())
}

/// A call's arguments or its result, which some clients write as JSON within a string.
pub(super) fn decoded(value: &Value) -> Value {
    let within_string = value.as_str().and_then(parse);
    within_string.unwrap_or_else(|| value.clone())
}

/// The path that a `file:` address names, or the text itself if it is no such address. The result
/// is the same on every system, since a transcript may come from another.
pub(super) fn path_of_uri(uri: &Value) -> Option<String> {
    let text = non_blank(uri)?;
    let Some(encoded) = text.strip_prefix("file://") else {
        return Some(text);
    };
    let path = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
    // On Windows, a slash stands before the drive.
    let has_drive = path.starts_with('/') && path.get(2..3) == Some(":");
    Some(path[usize::from(has_drive)..].to_owned())
}

/// The text of content that is a string, a block with `text`, or a list of those. A block of the
/// model's thinking is left out.
pub(super) fn texts(content: &Value) -> Vec<&str> {
    match content {
        Value::String(text) => vec![text],
        Value::Array(blocks) => blocks.iter().flat_map(texts).collect(),
        Value::Object(_) if content["thought"] != true => Vec::from_iter(content["text"].as_str()),
        _ => Vec::new(),
    }
}

/// Joins the texts that are not empty, each on lines of its own.
pub(super) fn join_non_empty<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let texts: Vec<&str> = texts.filter(|text| !text.is_empty()).collect();
    texts.join("\n")
}

/// An ISO time, or seconds or milliseconds since 1970.
pub(super) fn time(value: &Value) -> Option<Timestamp> {
    if let Some(text) = value.as_str() {
        return text.parse().ok();
    }
    let number = value.as_f64()?;
    let milliseconds = if number > MAX_SECONDS {
        number
    } else {
        number * 1000.0
    };
    Timestamp::from_millisecond(milliseconds as i64).ok()
}

/// What stands between `<tag>` and `</tag>`.
pub(super) fn within<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    let (content, _) = rest.rsplit_once(&format!("</{tag}>"))?;
    Some(content.trim())
}

/// What stands in each element with this name, whatever attributes it has.
pub(super) fn each_within<'a>(text: &'a str, tag: &str) -> Vec<&'a str> {
    let opening = format!("<{tag}");
    let content_of = |piece: &'a str| {
        let (_, element) = piece.split_once(&opening)?;
        let (_attributes, content) = element.split_once('>')?;
        Some(content.trim())
    };
    text.split(&format!("</{tag}>"))
        .filter_map(content_of)
        .collect()
}

/// The name of the element with which a text starts.
pub(super) fn first_tag(text: &str) -> Option<&str> {
    text.strip_prefix('<')?.split(['>', ' ']).next()
}

/// `text` without the elements at its start and end whose names `is_injected` knows. The same tag
/// in the middle of a message is the user talking about it.
pub(super) fn without_elements(text: &str, is_injected: impl Fn(&str) -> bool) -> &str {
    let mut text = text.trim();
    while let Some(rest) =
        after_first_element(text, &is_injected).or_else(|| before_last_element(text, &is_injected))
    {
        text = rest.trim();
    }
    text
}

fn after_first_element(text: &str, is_injected: impl Fn(&str) -> bool) -> Option<&str> {
    let tag = first_tag(text)?;
    if !is_injected(tag) {
        return None;
    }
    let (_, rest) = text.split_once(&format!("</{tag}>"))?;
    Some(rest)
}

fn before_last_element(text: &str, is_injected: impl Fn(&str) -> bool) -> Option<&str> {
    let (_, tag) = text.strip_suffix('>')?.rsplit_once("</")?;
    if !is_injected(tag) {
        return None;
    }
    let (rest, _) = text.rsplit_once(&format!("\n<{tag}>"))?;
    Some(rest)
}
