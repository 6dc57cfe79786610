//! Reads YAML, and changes its top-level values and what stands directly within them.

use serde_json::{Map, Value};
use yaml_edit::{Document, Mapping, Sequence, YamlFile};

use super::data::{changed_fields, removed_keys};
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
    // A list or a mapping that holds something is changed where it stands. Any other value is
    // written anew at the end.
    let mut appended = Map::new();
    for (key, value) in changed_fields(old, new) {
        if let Some(list) = top.as_ref().and_then(|top| top.get_sequence(key.as_str()))
            && let Some(Value::Array(old_items)) = old.get(key)
            && let Value::Array(new_items) = value
            && !old_items.is_empty()
        {
            change_list(&list, old_items, new_items)?;
        } else if let Some(mapping) = top.as_ref().and_then(|top| top.get_mapping(key.as_str()))
            && let Some(Value::Object(old_fields)) = old.get(key)
            && let Value::Object(new_fields) = value
            && !old_fields.is_empty()
        {
            change_mapping(&mapping, old_fields, new_fields)?;
        } else {
            appended.insert(key.clone(), value.clone());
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

fn change_list(list: &Sequence, old: &[Value], new: &[Value]) -> Result<()> {
    for (index, item) in new.iter().enumerate() {
        if old.contains(item) {
            continue;
        }
        if index < old.len() {
            list.set(index, inline_mapping(item)?);
        } else {
            list.push(inline_mapping(item)?);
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
        mapping.set(key.as_str(), inline_mapping(value)?);
    }
    for key in removed_keys(old, new) {
        mapping.remove(key.as_str());
    }
    Ok(())
}

/// JSON is YAML too, and needs no knowledge of the indentation around it.
fn inline_mapping(item: &Value) -> Result<Mapping> {
    let spaced = item
        .to_string()
        .replace("\":", "\": ")
        .replace(",\"", ", \"");
    let document: Document = spaced.parse().map_err(|_| Error::Unsafe)?;
    document.as_mapping().ok_or(Error::Unsafe)
}
