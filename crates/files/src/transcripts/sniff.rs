//! Tells a file's format from its first bytes. Names are never trusted, since people rename files.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// How many records may be of unknown kinds before a known one.
const MAX_RECORDS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Zstd,
    Gzip,
    Zip,
    Database,
}

impl Container {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        const MAGIC: [(&[u8], Container); 4] = [
            (b"\x28\xb5\x2f\xfd", Container::Zstd),
            (b"\x1f\x8b", Container::Gzip),
            (b"PK\x03\x04", Container::Zip),
            (b"SQLite format 3\0", Container::Database),
        ];
        MAGIC
            .iter()
            .find(|(magic, _)| head.starts_with(magic))
            .map(|&(_, container)| container)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    ClaudeCode,
    Codex,
    Gemini,
    Cursor,
    OpenCode,
    ChatGpt,
    ClaudeAi,
}

/// A record that has all of a row's marks gives its format. A mark is a key, a key within a key, or
/// the value of `type`.
const SIGNATURES: &[(Format, &[&str])] = &[
    (Format::Codex, &["type=session_meta", "payload"]),
    (Format::Codex, &["type=response_item", "payload"]),
    (Format::Codex, &["type=event_msg", "payload"]),
    (Format::Codex, &["type=turn_context", "payload"]),
    (Format::Codex, &["id", "timestamp", "instructions"]),
    (Format::ClaudeCode, &["parentUuid", "isSidechain"]),
    (Format::ClaudeCode, &["parentUuid", "sessionId"]),
    (Format::ClaudeCode, &["type=user", "message.content"]),
    (Format::ClaudeCode, &["type=assistant", "message.content"]),
    (Format::ClaudeCode, &["type=summary", "leafUuid"]),
    (Format::ClaudeCode, &["type=file-history-snapshot"]),
    (Format::ClaudeCode, &["type=queue-operation", "sessionId"]),
    (Format::ClaudeCode, &["type=api-request-route", "sessionId"]),
    (Format::ClaudeCode, &["type=permission-mode", "sessionId"]),
    (Format::ClaudeCode, &["type=last-prompt", "sessionId"]),
    (Format::Gemini, &["sessionId", "projectHash"]),
    (Format::Gemini, &["sessionId", "startTime", "lastUpdated"]),
    (Format::Gemini, &["type=gemini", "id"]),
    (Format::Cursor, &["role", "message.content"]),
    (Format::OpenCode, &["info.id", "messages"]),
    (Format::OpenCode, &["info.id", "info.directory"]),
    (Format::ChatGpt, &["mapping", "title"]),
    (Format::ChatGpt, &["mapping", "create_time"]),
    (Format::ChatGpt, &["mapping", "current_node"]),
    (Format::ClaudeAi, &["chat_messages"]),
];

/// The format of the text that starts with `head`, which may end anywhere.
pub(super) fn format_of(head: &str) -> Option<Format> {
    let head = head.trim_start_matches('\u{feff}').trim_start();
    if !head.starts_with(['{', '[']) {
        return None;
    }
    let later = head.match_indices("\n{").map(|(at, _)| &head[at..]);
    [head]
        .into_iter()
        .chain(later)
        .take(MAX_RECORDS)
        .find_map(|record| {
            let mut marks = Vec::new();
            // The marks that came before an error still count.
            _ = Marks {
                within: None,
                found: &mut marks,
            }
            .deserialize(&mut serde_json::Deserializer::from_str(record));
            let has = |mark: &&str| marks.iter().any(|found| found == mark);
            SIGNATURES
                .iter()
                .find(|(_, signature)| signature.iter().all(has))
                .map(|&(format, _)| format)
        })
}

/// Collects the marks of an object, or of the first one in a list.
struct Marks<'a> {
    within: Option<&'a str>,
    found: &'a mut Vec<String>,
}

impl<'de> DeserializeSeed<'de> for Marks<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Marks<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a record")
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.found
            .extend((self.within == Some("type")).then(|| format!("type={value}")));
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        list.next_element_seed(self).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            self.found.push(
                self.within
                    .map_or_else(|| key.clone(), |outer| format!("{outer}.{key}")),
            );
            if self.within.is_none() && ["type", "message", "info"].contains(&key.as_str()) {
                object.next_value_seed(Marks {
                    within: Some(&key),
                    found: self.found,
                })?;
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
