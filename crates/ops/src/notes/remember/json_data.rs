//! Tells a note that is JSON data from a chat in JSON.
//!
//! Splitting data into messages would drop its other fields.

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

/// How a text reached us.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum GivenAs {
    /// The text was typed or passed as the note itself, of which nothing may be lost.
    Note,
    /// The text is an export, whose messages come with fields that nobody means to remember.
    File,
}

/// Whether `content` is a JSON list that is to be stored whole.
pub(super) fn is_data(content: &str, given: GivenAs) -> bool {
    // Anything without roles is a chat only if the reader of some export knows it.
    if !content.contains("\"role\"") {
        return false;
    }
    let json = content.trim_start_matches('\u{feff}');
    let Ok(items) = serde_json::from_str::<Vec<Map<String, Value>>>(json) else {
        return false;
    };
    match given {
        GivenAs::Note => items
            .iter()
            .any(|item| !is_message(item) || has_other_fields(item)),
        GivenAs::File => items
            .iter()
            .any(|item| item.contains_key("role") && !has_chat_role(item) && !is_message(item)),
    }
}

fn has_chat_role(item: &Map<String, Value>) -> bool {
    item.get("role")
        .and_then(Value::as_str)
        .and_then(Role::from_name)
        .is_some()
}

/// Whether the item has a role and something that it said, as a message does.
fn is_message(item: &Map<String, Value>) -> bool {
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
