//! Small steps on the data of a settings file, which is held as JSON whatever the file's format.

use serde_json::{Map, Value};
use tomc_messages::Message;

use crate::error::{Error, Result};

/// The object or list under `key`, which is made like `empty` if it is missing.
pub(super) fn container<'a>(
    parent: &'a mut Value,
    key: &'static str,
    empty: Value,
) -> Result<&'a mut Value> {
    let slot = &mut parent[key];
    if slot.is_null() {
        *slot = empty;
    } else if std::mem::discriminant(slot) != std::mem::discriminant(&empty) {
        return Err(Error::Misshapen(Message::verbatim(key)));
    }
    Ok(slot)
}

/// Whether the value is an object or a list with nothing in it.
pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.is_empty(),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// The fields of `new` that `old` lacks, or has with another value.
pub(super) fn changed_fields<'a>(
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> impl Iterator<Item = (&'a String, &'a Value)> {
    new.iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
}

/// The keys of `old` that `new` lacks.
pub(super) fn removed_keys<'a>(
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> impl Iterator<Item = &'a String> {
    old.keys().filter(|key| !new.contains_key(*key))
}
