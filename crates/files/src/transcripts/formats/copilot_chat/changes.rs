//! Applies one line of the log in which VS Code records how a chat's document changes.

use serde_json::Value;

use crate::transcripts::fields::items;

const REPLACE_ALL: u64 = 0;
const SET: u64 = 1;
const APPEND: u64 = 2;
const DELETE: u64 = 3;
/// Each change can nest the document deeper, and one that is too deep overflows the stack.
const MAX_PATH_LENGTH: usize = 32;

/// A change has its `kind`, the path `k`, the value `v`, and perhaps the length `i` to which a list
/// is cut before more is appended. One whose path leads nowhere is skipped.
pub(super) fn apply(document: &mut Value, mut change: Value) {
    let value = change["v"].take();
    let Some(slot) = slot_at(document, items(&change["k"])) else {
        return;
    };
    match change["kind"].as_u64() {
        Some(REPLACE_ALL | SET) => *slot = value,
        Some(DELETE) => *slot = Value::Null,
        Some(APPEND) => {
            let mut list = into_items(slot.take());
            if let Some(length) = change["i"].as_u64() {
                list.truncate(length as usize);
            }
            list.extend(into_items(value));
            *slot = list.into();
        }
        _ => {}
    }
}

/// The value at `path`. A key that an object lacks is added to it.
fn slot_at<'a>(document: &'a mut Value, path: &[Value]) -> Option<&'a mut Value> {
    if path.len() > MAX_PATH_LENGTH {
        return None;
    }
    path.iter().try_fold(document, |parent, key| match parent {
        Value::Array(list) => list.get_mut(key.as_u64()? as usize),
        Value::Object(fields) => Some(fields.entry(key.as_str()?).or_insert(Value::Null)),
        _ => None,
    })
}

fn into_items(list: Value) -> Vec<Value> {
    match list {
        Value::Array(items) => items,
        _ => Vec::new(),
    }
}
