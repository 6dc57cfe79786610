//! Collects the marks by which a JSON record shows its format, even when the record is cut short.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Only this many records are looked at. The first ones may be of kinds that we do not know.
const MAX_RECORDS: usize = 100;
/// Only within these keys are marks collected. Every other value is skipped, since it may be large.
const OPENED_KEYS: [&str; 4] = ["type", "message", "info", "v"];

/// A record that has all of these marks is of the format. A mark is a key (`sessionId`), a key
/// within one of [`OPENED_KEYS`] (`message.content`), or the value of `type` (`type=user`).
pub(super) type Signature = &'static [&'static str];

/// The marks that one record has.
pub(super) struct Marks(Vec<String>);

impl Marks {
    fn of(record: &str) -> Self {
        let mut found = Vec::new();
        let collector = MarkCollector {
            within: None,
            found: &mut found,
        };
        // The marks that came before an error still count.
        _ = collector.deserialize(&mut serde_json::Deserializer::from_str(record));
        Self(found)
    }

    pub(super) fn fit(&self, signature: &[&str]) -> bool {
        signature
            .iter()
            .all(|wanted| self.0.iter().any(|mark| mark == wanted))
    }
}

/// The marks of each of the first records of a text. One that does not start as JSON has no
/// records.
pub(super) fn marks_of_records(head: &str) -> impl Iterator<Item = Marks> {
    let head = head.trim_start_matches('\u{feff}').trim_start();
    let count = if head.starts_with(['{', '[']) {
        MAX_RECORDS
    } else {
        0
    };
    let later_records = head.match_indices("\n{").map(|(start, _)| &head[start..]);
    std::iter::once(head)
        .chain(later_records)
        .take(count)
        .map(Marks::of)
}

/// Collects the marks of an object, or of the first one in a list.
struct MarkCollector<'a> {
    /// The key whose value is being read, or nothing for the record itself.
    within: Option<&'a str>,
    found: &'a mut Vec<String>,
}

impl<'de> DeserializeSeed<'de> for MarkCollector<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for MarkCollector<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a record")
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        if self.within == Some("type") {
            self.found.push(format!("type={value}"));
        }
        Ok(())
    }

    /// Amp's `v` is a number, and the marks after it are still wanted.
    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        list.next_element_seed(self)?;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            self.found.push(match self.within {
                Some(outer) => format!("{outer}.{key}"),
                None => key.clone(),
            });
            if self.within.is_none() && OPENED_KEYS.contains(&key.as_str()) {
                object.next_value_seed(MarkCollector {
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
