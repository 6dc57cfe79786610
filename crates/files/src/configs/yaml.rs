//! YAML, of which only top-level values and the items of top-level lists are ever changed.

use serde_json::Value;
use yaml_edit::{Document, Mapping, Sequence, YamlFile};

use crate::{Error, Result};

pub(super) fn parse(text: &str) -> Result<Value> {
    serde_saphyr::from_str::<Option<Value>>(text)
        .map(Option::unwrap_or_default)
        .map_err(|error| Error::Unparsed {
            format: "YAML",
            line: error.location().map_or(1, |place| place.line() as usize),
        })
}

pub(super) fn rewrite(text: &str, old: &Value, new: &Value) -> Result<String> {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return Err(Error::Unsafe);
    };
    let file: YamlFile = text.parse().map_err(|_| Error::Unsafe)?;
    let top = file.document().and_then(|document| document.as_mapping());
    let mut added = serde_json::Map::new();
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        match (
            top.as_ref().and_then(|top| top.get_sequence(key.as_str())),
            old.get(key),
            value,
        ) {
            (Some(list), Some(Value::Array(old)), Value::Array(new)) if !old.is_empty() => {
                change_list(&list, old, new)?;
            }
            _ => _ = added.insert(key.clone(), value.clone()),
        }
    }
    for key in old
        .keys()
        .filter(|key| !new.contains_key(*key) || added.contains_key(*key))
    {
        top.as_ref().and_then(|top| top.remove(key.as_str()));
    }
    let mut text = file.to_string();
    text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
    if !added.is_empty() {
        text += &serde_saphyr::to_string(&added).map_err(|_| Error::Unsafe)?;
    }
    Ok(text)
}

fn change_list(list: &Sequence, old: &[Value], new: &[Value]) -> Result<()> {
    for (place, item) in new
        .iter()
        .enumerate()
        .filter(|(_, item)| !old.contains(item))
    {
        if place < old.len() {
            list.set(place, inline_mapping(item)?);
        } else {
            list.push(inline_mapping(item)?);
        }
    }
    // One edit never both replaces an item and removes one.
    if new.len() < old.len() {
        for place in (0..old.len())
            .rev()
            .filter(|&place| !new.contains(&old[place]))
        {
            list.remove(place);
        }
    }
    Ok(())
}

/// JSON is YAML too, and needs no knowledge of the list's indentation.
fn inline_mapping(item: &Value) -> Result<Mapping> {
    let spaced = item
        .to_string()
        .replace("\":", "\": ")
        .replace(",\"", ", \"");
    let document: Document = spaced.parse().map_err(|_| Error::Unsafe)?;
    document.as_mapping().ok_or(Error::Unsafe)
}
