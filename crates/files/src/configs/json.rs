//! JSON, with the comments and trailing commas that many clients allow.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};

use crate::{Error, Result};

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
    root.value().map_or(Ok(Value::Null), |value| {
        value.to_serde_value().ok_or(Error::Unsafe)
    })
}

pub(super) fn rewrite(text: &str, old: &Value, new: &Value) -> Result<String> {
    let root = tree(text)?;
    if let (Value::Object(old), Value::Object(new)) = (old, new) {
        change_object(&root.object_value_or_set(), old, new);
    }
    Ok(root.to_string())
}

fn change_object(object: &CstObject, old: &Map<String, Value>, new: &Map<String, Value>) {
    old.keys()
        .filter(|key| !new.contains_key(*key))
        .filter_map(|key| object.get(key))
        .for_each(|gone| gone.remove());
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        match object.get(key) {
            Some(field)
                if field
                    .value()
                    .is_some_and(|node| change_within(&node, &old[key], value)) => {}
            Some(field) => field.set_value(input(value)),
            None => _ = object.append(key, input(value)),
        }
    }
}

/// Changes an object or a list where it stands. Returns false if the node must be replaced instead.
fn change_within(node: &CstNode, old: &Value, new: &Value) -> bool {
    match (node.as_object(), node.as_array(), old, new) {
        (Some(object), _, Value::Object(old), Value::Object(new)) => {
            change_object(&object, old, new)
        }
        (_, Some(list), Value::Array(old), Value::Array(new))
            if old.iter().all(Value::is_object) =>
        {
            let mut rest = new.iter().peekable();
            for (element, was) in list.elements().into_iter().zip(old) {
                let is_changed = |next: &&Value| *next == was || !old.contains(next);
                if !rest
                    .next_if(is_changed)
                    .is_some_and(|next| change_within(&element, was, next))
                {
                    element.remove();
                }
            }
            rest.for_each(|added| _ = list.append(input(added)));
        }
        _ => return false,
    }
    true
}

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
