//! Reads and changes TOML, whose tables may have headers or stand inline.

use serde::Serialize;
use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::data::{changed_fields, removed_keys};
use crate::error::{Error, Result};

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
    let mut orphaned_comments = String::new();
    if let (Value::Object(old), Value::Object(new)) = (old, new) {
        change(
            document.as_table_mut(),
            TableStyle::WithHeader,
            old,
            new,
            &mut orphaned_comments,
        )?;
    }
    let ending = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(orphaned_comments + &ending);
    Ok(document.to_string())
}

/// How a table is written. One that is made within it is written in the same way.
#[derive(Clone, Copy)]
enum TableStyle {
    WithHeader,
    Inline,
}

fn change(
    table: &mut dyn TableLike,
    style: TableStyle,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    orphaned_comments: &mut String,
) -> Result<()> {
    for key in removed_keys(old, new) {
        if let Some(gone) = table.remove(key) {
            keep_comments(&gone, orphaned_comments);
        }
    }
    let no_fields = Map::new();
    for (key, value) in changed_fields(old, new) {
        let Value::Object(new_fields) = value else {
            set_value(table, key, value)?;
            continue;
        };
        ensure_table(table, style, key);
        let item = table.get_mut(key).ok_or(Error::Unsafe)?;
        let inner_style = if item.is_inline_table() {
            TableStyle::Inline
        } else {
            TableStyle::WithHeader
        };
        let inner = item.as_table_like_mut().ok_or(Error::Unsafe)?;
        let old_fields = old
            .get(key)
            .and_then(Value::as_object)
            .unwrap_or(&no_fields);
        change(
            inner,
            inner_style,
            old_fields,
            new_fields,
            orphaned_comments,
        )?;
    }
    Ok(())
}

fn ensure_table(parent: &mut dyn TableLike, style: TableStyle, key: &str) {
    if parent.get(key).is_some_and(Item::is_table_like) {
        return;
    }
    let mut table = Table::new();
    table.set_implicit(true);
    table.set_dotted(parent.is_dotted());
    let item = match style {
        TableStyle::WithHeader => table.into(),
        TableStyle::Inline => toml_edit::value(table.into_inline_table()),
    };
    parent.insert(key, item);
}

/// A value that is replaced keeps the spaces and the comment around it.
fn set_value(table: &mut dyn TableLike, key: &str, value: &Value) -> Result<()> {
    let mut value = value
        .serialize(toml_edit::ser::ValueSerializer::new())
        .map_err(|_| Error::Unsafe)?;
    if let Some(known) = table.get_mut(key).and_then(Item::as_value_mut) {
        *value.decor_mut() = known.decor().clone();
        *known = value;
    } else {
        table.insert(key, value.into());
    }
    Ok(())
}

fn keep_comments(gone: &Item, orphaned_comments: &mut String) {
    let Some(table) = gone.as_table() else { return };
    let above_header = table.decor().prefix().and_then(|text| text.as_str());
    if let Some(text) = above_header
        && text.contains('#')
    {
        orphaned_comments.push_str(text);
    }
    for (_, inner) in table.iter() {
        keep_comments(inner, orphaned_comments);
    }
}
