//! Reads YAML as the person typed it.
//!
//! Left to itself, the parser takes `NO` for false, `1.10` for 1.1 and `01234` for 1234. Here only
//! `true` and `false` are booleans, and a value is a number only if that number is written the same.

use std::fmt;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::{NonFiniteFloatPolicy, Options};

/// A text that is not YAML.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SyntaxFault {
    pub(crate) line: usize,
}

/// The data of a text, which is null if the text has none.
pub(crate) fn parse(text: &str) -> Result<Value, SyntaxFault> {
    let data: Option<Value> =
        serde_saphyr::from_str_with_options(text, options()).map_err(|error| SyntaxFault {
            line: error.location().map_or(1, |place| place.line() as usize),
        })?;
    let Some(mut data) = data else {
        return Ok(Value::Null);
    };
    // The parser gives a number's spelling only to a caller that asks for a string, and only the
    // first reading tells where to ask. It refuses at a tag such as `!!int`, and from there on the
    // first reading stands.
    if may_hide_spelling(&data) {
        _ = serde_saphyr::with_deserializer_from_str_with_options(text, options(), |yaml| {
            AsTyped(&mut data).deserialize(yaml)
        });
    }
    Ok(data)
}

/// Whether a value that is meant as yes or no says yes.
pub(crate) fn means_yes(value: &Value) -> bool {
    match value {
        Value::String(word) => ["yes", "y", "on"].contains(&word.to_lowercase().as_str()),
        _ => *value == true,
    }
}

fn options() -> Options {
    serde_saphyr::options! {
        strict_booleans: true,
        // A commit such as `12e4567` looks like too large a number, and is null at first.
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
    }
}

fn may_hide_spelling(value: &Value) -> bool {
    match value {
        Value::Number(_) | Value::Null => true,
        Value::Array(items) => items.iter().any(may_hide_spelling),
        Value::Object(fields) => fields.values().any(may_hide_spelling),
        Value::Bool(_) | Value::String(_) => false,
    }
}

/// Reads a value's text again, and puts the typed words in place of each number that differs from
/// them.
struct AsTyped<'a>(&'a mut Value);

impl<'de> DeserializeSeed<'de> for AsTyped<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<(), D::Error> {
        match self.0 {
            Value::Array(_) | Value::Object(_) => return yaml.deserialize_any(self),
            Value::Bool(_) | Value::String(_) => _ = IgnoredAny::deserialize(yaml)?,
            Value::Number(_) | Value::Null => {
                let read_as = self.0.to_string();
                if let Some(typed) = Option::<String>::deserialize(yaml)?
                    && typed != read_as
                {
                    *self.0 = Value::String(typed);
                }
            }
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for AsTyped<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        for item in self.0.as_array_mut().into_iter().flatten() {
            list.next_element_seed(AsTyped(item))?;
        }
        // The parser leaves a list only when it is asked for an item past the last.
        list.next_element::<IgnoredAny>()?;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<(), A::Error> {
        while let Some(key) = mapping.next_key::<String>()? {
            match self.0.get_mut(&key) {
                Some(value) => mapping.next_value_seed(AsTyped(value))?,
                None => _ = mapping.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

#[test]
fn values_are_read_as_they_were_typed() {
    use serde_json::json;

    for (typed, read) in [
        ("NO", json!("NO")),
        ("on", json!("on")),
        ("1.10", json!("1.10")),
        ("01234", json!("01234")),
        ("0x1F", json!("0x1F")),
        ("12e4567", json!("12e4567")),
        ("'7'", json!("7")),
        ("-7", json!(-7)),
        ("7.5", json!(7.5)),
        ("true", json!(true)),
        ("", json!(null)),
        (
            "[y, 1.0e3, [], {b: +1}]",
            json!(["y", "1.0e3", [], {"b": "+1"}]),
        ),
    ] {
        let data = parse(&format!("a: {typed}\nz: 007\n")).unwrap();
        assert_eq!(data, json!({"a": read, "z": "007"}), "{typed}");
    }
    assert_eq!(parse("# Nothing\n").unwrap(), Value::Null);
}
