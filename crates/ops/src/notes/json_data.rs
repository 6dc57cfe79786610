//! Tells a note that is JSON data from a chat in JSON. Splitting data into messages would drop its other fields.

use serde_json::{Map, Value};
use tomc_engine::Role;

/// The fields that an entry keeps of a message, or that only tie it to others.
const MESSAGE_FIELDS: [&str; 7] = [
    "role",
    "content",
    "name",
    "id",
    "type",
    "tool_calls",
    "tool_call_id",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Given {
    /// Typed or passed as the note itself, of which nothing may be lost.
    Note,
    /// An export, whose messages come with fields that nobody means to remember.
    File,
}

/// Whether `content` is a JSON list that is to be stored whole.
pub(crate) fn is_data(content: &str, given: Given) -> bool {
    // Anything without roles is a chat only if the reader of some export knows it.
    if !content.contains("\"role\"") {
        return false;
    }
    let Ok(items) =
        serde_json::from_str::<Vec<Map<String, Value>>>(content.trim_start_matches('\u{feff}'))
    else {
        return false;
    };
    match given {
        Given::Note => items
            .iter()
            .any(|item| !says_something(item) || has_other_fields(item)),
        Given::File => items
            .iter()
            .any(|item| item.contains_key("role") && !has_chat_role(item) && !says_something(item)),
    }
}

fn has_chat_role(item: &Map<String, Value>) -> bool {
    item.get("role")
        .and_then(Value::as_str)
        .and_then(Role::from_name)
        .is_some()
}

fn says_something(item: &Map<String, Value>) -> bool {
    item.get("role").is_some_and(Value::is_string)
        && (item.contains_key("content") || item.contains_key("tool_calls"))
}

fn has_other_fields(item: &Map<String, Value>) -> bool {
    item.iter().any(|(field, value)| {
        !value.is_null()
            && !MESSAGE_FIELDS.contains(&field.as_str())
            && !tomc_engine::is_date_field(field)
    })
}
