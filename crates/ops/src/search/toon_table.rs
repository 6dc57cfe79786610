//! Writes search results as a TOON table.

use serde_json::{Value, json};
use tomc_messages::message;

use crate::search::cards::EntryCard;
use crate::{Error, Result};

/// These fields of a card become columns, in this order, if any card has them.
const COLUMNS: [&str; 12] = [
    "notebook",
    "id",
    "date",
    "status",
    "replaced_by",
    "key",
    "category",
    "tags",
    "file",
    "heading",
    "speaker",
    "text",
];

/// TOON writes a table only if every row has the same fields, and none of them is a list.
pub(super) fn toon_table(cards: &[EntryCard]) -> Result<String> {
    let cards: Vec<Value> = cards.iter().map(|card| json!(card)).collect();
    let used_columns: Vec<&str> = COLUMNS
        .into_iter()
        .filter(|column| cards.iter().any(|card| !card[column].is_null()))
        .collect();
    let mut rows: Vec<Value> = Vec::new();
    for card in &cards {
        let cells = used_columns
            .iter()
            .map(|&column| (column, cell(&card[column])));
        rows.push(cells.collect());
    }
    tomc_files::notes::to_toon(&json!({"results": rows}))
        .map_err(|error| Error::file(message!(search.the_list), error))
}

/// A list of tags becomes one text, with semicolons between them.
fn cell(field: &Value) -> Value {
    let Some(tags) = field.as_array() else {
        return field.clone();
    };
    let tags: Vec<&str> = tags.iter().filter_map(Value::as_str).collect();
    tags.join(";").into()
}
