//! Reads YAML, and changes only those values in its text that differ.

use serde_json::{Map, Value, json};
use yaml_edit::{Document, Mapping, Sequence, YamlFile, YamlNode};

use super::data::{changed_fields, is_empty, removed_keys};
use crate::error::{Error, Result};

pub(super) fn parse(text: &str) -> Result<Value> {
    crate::yaml::parse(text).map_err(|fault| Error::Unparsed {
        format: "YAML",
        line: fault.line,
    })
}

pub(super) fn rewrite(text: &str, old: &Value, new: &Value) -> Result<String> {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return Err(Error::Unsafe);
    };
    let file: YamlFile = text.parse().map_err(|_| Error::Unsafe)?;
    let top = file.document().and_then(|document| document.as_mapping());
    // A value that holds nothing yet is written anew at the end, with a line for each field, unless
    // that would take a comment away.
    let mut appended = Map::new();
    for (key, value) in changed_fields(old, new) {
        match (&top, old.get(key)) {
            (Some(top), Some(old_value)) if holds_something(old_value) || has_comment(top, key) => {
                change_field(top, key, old_value, value)?;
            }
            _ => _ = appended.insert(key.clone(), value.clone()),
        }
    }
    if let Some(top) = &top {
        for key in old.keys() {
            if !new.contains_key(key) || appended.contains_key(key) {
                top.remove(key.as_str());
            }
        }
    }
    let mut text = file.to_string();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    if !appended.is_empty() {
        text += &serde_saphyr::to_string(&appended).map_err(|_| Error::Unsafe)?;
    }
    Ok(text)
}

fn holds_something(value: &Value) -> bool {
    !value.is_null() && !is_empty(value)
}

fn has_comment(mapping: &Mapping, key: &str) -> bool {
    let field = mapping.find_entry_by_key(key);
    field.is_some_and(|field| field.to_string().contains('#'))
}

fn change_field(mapping: &Mapping, key: &str, old: &Value, new: &Value) -> Result<()> {
    if !change_within(mapping.get(key), old, new)? {
        mapping.set(key, inline(new)?);
    }
    Ok(())
}

/// Changes a mapping, or a list of them, where it stands. Returns false if the node must be replaced
/// instead.
fn change_within(node: Option<YamlNode>, old: &Value, new: &Value) -> Result<bool> {
    match (node, old, new) {
        (Some(YamlNode::Mapping(mapping)), Value::Object(old), Value::Object(new))
            if !old.is_empty() =>
        {
            change_mapping(&mapping, old, new)?;
        }
        (Some(YamlNode::Sequence(list)), Value::Array(old), Value::Array(new))
            if old.iter().any(Value::is_object) =>
        {
            change_list(&list, old, new)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn change_list(list: &Sequence, old: &[Value], new: &[Value]) -> Result<()> {
    for (index, item) in new.iter().enumerate() {
        if old.contains(item) {
            continue;
        }
        if index >= old.len() {
            list.push(inline(item)?);
        } else if !change_within(list.get(index), &old[index], item)? {
            list.set(index, inline(item)?);
        }
    }
    // One edit never both replaces an item and removes one.
    if new.len() < old.len() {
        for (index, item) in old.iter().enumerate().rev() {
            if !new.contains(item) {
                list.remove(index);
            }
        }
    }
    Ok(())
}

fn change_mapping(
    mapping: &Mapping,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Result<()> {
    for (key, value) in changed_fields(old, new) {
        change_field(mapping, key, old.get(key).unwrap_or(&Value::Null), value)?;
    }
    for key in removed_keys(old, new) {
        mapping.remove(key.as_str());
    }
    Ok(())
}

/// JSON is YAML too, and needs no knowledge of the indentation around it.
fn inline(value: &Value) -> Result<YamlNode> {
    let text = spaced_json(&json!({"value": value}));
    let document: Document = text.parse().map_err(|_| Error::Unsafe)?;
    let mapping = document.as_mapping().ok_or(Error::Unsafe)?;
    mapping.get("value").ok_or(Error::Unsafe)
}

/// JSON on one line, with a space after each colon and comma.
fn spaced_json(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(spaced_json).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(fields) => {
            let fields: Vec<String> = fields
                .iter()
                .map(|(key, value)| format!("{}: {}", json!(key), spaced_json(value)))
                .collect();
            format!("{{{}}}", fields.join(", "))
        }
        _ => value.to_string(),
    }
}
