//! Shows an edit to the user without showing anything of theirs.
//!
//! A settings file holds other servers' keys, in any shape and often on the same line as our entry.
//! So the file's own text is never printed. The diff is made from the parts of its data that
//! change, and within those every value is hidden unless it is one that setup itself writes.

use serde_json::{Map, Value, json};
use similar::TextDiff;

use super::data::{changed_fields, is_empty};
use super::file::{Edit, SettingsFile};
use crate::error::Result;

const HIDDEN: &str = "…";

/// A unified diff in the file's format. `shown` holds the only values that may be printed.
pub(super) fn unified(edit: &Edit, shown: &[Value]) -> Result<String> {
    let before = SettingsFile::of(&edit.path, edit.before.clone())?.data;
    let after = SettingsFile::of(&edit.path, edit.after.clone())?.data;
    let (before, after) = changed_parts(&before, &after);
    let blank = SettingsFile::of(&edit.path, None)?;
    let text = |data: &Value| -> Result<String> {
        if is_empty(data) {
            Ok(String::new())
        } else {
            blank.text_with(&masked(data, shown))
        }
    };
    let name = |text: &Option<String>| match text {
        Some(_) => edit.path.display().to_string(),
        None => "/dev/null".to_owned(),
    };
    let before = text(&before)?;
    let after = text(&after)?;
    Ok(TextDiff::from_lines(&before, &after)
        .unified_diff()
        .context_radius(before.lines().count())
        .missing_newline_hint(false)
        .header(&name(&edit.before), &name(&edit.after))
        .to_string())
}

/// Every string, number and boolean in `data`.
pub(super) fn leaves(data: &Value) -> Vec<Value> {
    match data {
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        leaf => vec![leaf.clone()],
    }
}

/// Both values, without the fields and the listed objects that they have in common.
fn changed_parts(before: &Value, after: &Value) -> (Value, Value) {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            let mut old = fields_not_in(before, after);
            let mut new = fields_not_in(after, before);
            for (key, old_value) in &mut old {
                if let Some(new_value) = new.get_mut(key) {
                    (*old_value, *new_value) = changed_parts(old_value, new_value);
                }
            }
            (old.into(), new.into())
        }
        (Value::Array(before), Value::Array(after))
            if before.iter().chain(after).any(Value::is_object) =>
        {
            let mut old = items_not_in(before, after);
            let mut new = items_not_in(after, before);
            for (old_item, new_item) in old.iter_mut().zip(&mut new) {
                (*old_item, *new_item) = changed_parts(old_item, new_item);
            }
            (old.into(), new.into())
        }
        _ => (before.clone(), after.clone()),
    }
}

fn fields_not_in(fields: &Map<String, Value>, others: &Map<String, Value>) -> Map<String, Value> {
    changed_fields(others, fields)
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

fn items_not_in(items: &[Value], others: &[Value]) -> Vec<Value> {
    items
        .iter()
        .filter(|item| !others.contains(item))
        .cloned()
        .collect()
}

/// `data` with every value hidden that is not in `shown`. Keys are always shown.
fn masked(data: &Value, shown: &[Value]) -> Value {
    match data {
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key, masked(value, shown)))
            .collect(),
        Value::Array(items) => items.iter().map(|item| masked(item, shown)).collect(),
        leaf if shown.contains(leaf) => leaf.clone(),
        _ => json!(HIDDEN),
    }
}
