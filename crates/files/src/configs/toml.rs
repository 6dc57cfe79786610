//! TOML, whose tables may have headers or stand inline.

use serde::Serialize;
use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::{Error, Result};

pub(super) fn parse(text: &str) -> Result<Value> {
    toml_edit::de::from_str(text).map_err(|error| {
        let before = error
            .span()
            .and_then(|span| text.get(..span.start))
            .unwrap_or_default();
        Error::Unparsed {
            format: "TOML",
            line: before.matches('\n').count() + 1,
        }
    })
}

pub(super) fn rewrite(text: &str, old: &Value, new: &Value) -> Result<String> {
    let mut document: DocumentMut = text.parse().map_err(|_| Error::Unsafe)?;
    // A comment above a table's header is kept with that table, and may be about something else.
    let mut orphans = String::new();
    if let (Value::Object(old), Value::Object(new)) = (old, new) {
        change(document.as_table_mut(), false, old, new, &mut orphans)?;
    }
    let ending = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(orphans + &ending);
    Ok(document.to_string())
}

fn change(
    table: &mut dyn TableLike,
    is_inline: bool,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    orphans: &mut String,
) -> Result<()> {
    for gone in old
        .keys()
        .filter(|key| !new.contains_key(*key))
        .filter_map(|key| table.remove(key))
    {
        keep_comments(&gone, orphans);
    }
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        if let Value::Object(fields) = value {
            if !table.get(key).is_some_and(Item::is_table_like) {
                let mut inner = Table::new();
                inner.set_implicit(true);
                inner.set_dotted(table.is_dotted());
                table.insert(
                    key,
                    if is_inline {
                        toml_edit::value(inner.into_inline_table())
                    } else {
                        inner.into()
                    },
                );
            }
            let known = old
                .get(key)
                .and_then(Value::as_object)
                .cloned()
                .unwrap_or_default();
            let item = table.get_mut(key).ok_or(Error::Unsafe)?;
            let is_inline = item.is_inline_table();
            change(
                item.as_table_like_mut().ok_or(Error::Unsafe)?,
                is_inline,
                &known,
                fields,
                orphans,
            )?;
            continue;
        }
        let mut value = value
            .serialize(toml_edit::ser::ValueSerializer::new())
            .map_err(|_| Error::Unsafe)?;
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(known) => {
                *value.decor_mut() = known.decor().clone();
                *known = value;
            }
            None => _ = table.insert(key, value.into()),
        }
    }
    Ok(())
}

fn keep_comments(gone: &Item, orphans: &mut String) {
    let Some(table) = gone.as_table() else { return };
    orphans.extend(
        table
            .decor()
            .prefix()
            .and_then(|above| above.as_str())
            .filter(|above| above.contains('#')),
    );
    table
        .iter()
        .for_each(|(_, inner)| keep_comments(inner, orphans));
}
