//! Finds the date among the fields of a JSON message.

use serde_json::{Map, Value};

use crate::text::dates::{DateFault, WrittenDay, day_in_field, leading_stamp};

/// The fields that say when a message was written, in lower case and without `_`, the most telling
/// first.
const DATE_FIELDS: &[&str] = &[
    "time",
    "timestamp",
    "date",
    "datetime",
    "createdat",
    "createtime",
    "created",
    "createddate",
    "createddatetime",
    "timestampms",
    "sentat",
    "ts",
    "时间",
    "日期",
];

/// Whether `field` is `plain_name`, whatever its case and whatever parts its words.
pub(super) fn is_named(field: &str, plain_name: &str) -> bool {
    field
        .chars()
        .filter(|c| !matches!(c, '_' | '-' | ' '))
        .map(|c| c.to_ascii_lowercase())
        .eq(plain_name.chars())
}

/// Whether a field of this name says when a message was written.
pub fn is_date_field(field: &str) -> bool {
    DATE_FIELDS.iter().any(|name| is_named(field, name))
}

/// The day that a message's fields give. `fields` must not include its text.
pub(super) fn written_day<'a>(
    fields: impl Iterator<Item = (&'a String, &'a Value)> + Clone,
) -> Option<WrittenDay> {
    let mut unreadable = None;
    for name in DATE_FIELDS {
        let named = fields.clone().filter(|(field, _)| is_named(field, name));
        for day in named.filter_map(|(_, value)| day_in_value(value)) {
            if is_readable(day) {
                return Some(day);
            }
            unreadable.get_or_insert(day);
        }
    }
    fields
        .filter_map(|(field, value)| day_in_other_field(field, value))
        .find(|&day| is_readable(day))
        .or(unreadable)
}

fn is_readable(day: WrittenDay) -> bool {
    matches!(day, WrittenDay::Known(_) | WrittenDay::Numbers(_))
}

fn day_in_value(value: &Value) -> Option<WrittenDay> {
    match value {
        Value::Null | Value::Bool(_) => None,
        // Programs write 0 for a time that was never set.
        Value::Number(number) if number.as_f64() == Some(0.0) => None,
        Value::String(text) => day_in_field(text),
        Value::Number(number) => day_in_field(&number.to_string()),
        // Databases export a time as {"$date": …} or {"seconds": …, "nanos": …}.
        Value::Object(parts) => {
            Some(day_in_parts(parts).unwrap_or(WrittenDay::Unreadable(DateFault::Unrecognised)))
        }
        Value::Array(_) => Some(WrittenDay::Unreadable(DateFault::Unrecognised)),
    }
}

fn day_in_parts(parts: &Map<String, Value>) -> Option<WrittenDay> {
    let whole_parts = parts.iter().filter(|(name, _)| !name.contains("nano"));
    whole_parts
        .filter_map(|(_, part)| day_in_value(part))
        .find(|&day| is_readable(day))
}

/// A field of any other name counts if its value is nothing but a date, or if its name speaks of
/// time.
fn day_in_other_field(field: &str, value: &Value) -> Option<WrittenDay> {
    if let Value::Object(inner) = value {
        return if field.starts_with("meta") {
            written_day(inner.iter())
        } else {
            None
        };
    }
    let name = field.to_lowercase();
    if name.contains("time")
        || name.contains("date")
        || name.ends_with("_at")
        || field.ends_with("At")
    {
        return day_in_value(value);
    }
    leading_stamp(value.as_str()?)
        .filter(|leading| leading.words.is_empty())?
        .stamp
        .day
}
