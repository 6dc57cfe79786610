//! Reads and changes JSON, with the comments and trailing commas that many clients allow.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};

use super::data::{changed_fields, removed_keys};
use crate::error::{Error, Result};

fn tree(text: &str) -> Result<CstRootNode> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    CstRootNode::parse(text, &options).map_err(|error| Error::Unparsed {
        format: "JSON",
        line: error.line_display(),
    })
}

pub(super) fn parse(text: &str) -> Result<Value> {
    let root = tree(text)?;
    match root.value() {
        Some(value) => value.to_serde_value().ok_or(Error::Unsafe),
        None => Ok(Value::Null),
    }
}

pub(super) fn rewrite(text: &str, old: &Value, new: &Value) -> Result<String> {
    let root = tree(text)?;
    if let (Value::Object(old), Value::Object(new)) = (old, new) {
        change_object(&root.object_value_or_set(), old, new);
    }
    Ok(root.to_string())
}

fn change_object(object: &CstObject, old: &Map<String, Value>, new: &Map<String, Value>) {
    for key in removed_keys(old, new) {
        if let Some(field) = object.get(key) {
            field.remove();
        }
    }
    for (key, value) in changed_fields(old, new) {
        let Some(field) = object.get(key) else {
            object.append(key, input(value));
            continue;
        };
        let is_changed_in_place = field
            .value()
            .is_some_and(|node| change_within(&node, &old[key], value));
        if !is_changed_in_place {
            field.set_value(input(value));
        }
    }
}

/// Changes an object or a list where it stands. Returns false if the node must be replaced instead.
fn change_within(node: &CstNode, old: &Value, new: &Value) -> bool {
    if let (Some(object), Value::Object(old), Value::Object(new)) = (node.as_object(), old, new) {
        change_object(&object, old, new);
        return true;
    }
    if let (Some(list), Value::Array(old), Value::Array(new)) = (node.as_array(), old, new)
        && old.iter().all(Value::is_object)
    {
        change_list_of_objects(&list, old, new);
        return true;
    }
    false
}

/// Pairs each old item with the next new one, unless that is a later old item, in which case this
/// one has gone.
fn change_list_of_objects(list: &CstArray, old: &[Value], new: &[Value]) {
    let mut unpaired = new.iter().peekable();
    for (element, old_item) in list.elements().into_iter().zip(old) {
        let successor = unpaired.next_if(|next| *next == old_item || !old.contains(next));
        let is_kept = successor.is_some_and(|new_item| change_within(&element, old_item, new_item));
        if !is_kept {
            element.remove();
        }
    }
    for added in unpaired {
        list.append(input(added));
    }
}

/// A value in the form that the parser's tree takes.
fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}
