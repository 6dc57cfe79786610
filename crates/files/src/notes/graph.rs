//! Imports the graph of the MCP reference memory server: entities with observations, and relations.

use serde::Deserialize;
use serde_json::{Map, Value};
use tomc_messages::message;

use super::content::{ImportedNotes, Note};

/// A store has a record among its first lines, even if the very first is damaged.
const RECOGNISED_LINES: usize = 3;

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Record {
    Entity {
        name: String,
        entity_type: String,
        observations: Option<Vec<String>>,
        #[serde(flatten)]
        extra: Map<String, Value>,
    },
    Relation {
        from: String,
        to: String,
        relation_type: String,
        #[serde(flatten)]
        extra: Map<String, Value>,
    },
}

/// The number of a line or an item, with its record if it holds one.
type NumberedRecord = (usize, Option<Record>);

/// Gives nothing for a text of another kind.
pub(super) fn read(text: &str) -> Option<ImportedNotes> {
    let text = tomc_engine::mend_surrogates(text);
    let (is_by_line, records) = match records_by_line(&text) {
        Some(records) => (true, records),
        None => (false, records_in_documents(&text)?),
    };
    let mut found = ImportedNotes::new("MCP memory server");
    for (number, record) in records {
        match record {
            Some(record) => {
                for note in notes_of(record) {
                    found.push(note);
                }
            }
            None if is_by_line => found
                .skipped
                .push(message!(imports.line_not_in_graph, number)),
            None => found
                .skipped
                .push(message!(imports.item_not_in_graph, number)),
        }
    }
    Some(found)
}

/// The server's own file has a record on each line.
fn records_by_line(text: &str) -> Option<Vec<NumberedRecord>> {
    if text.trim_start().starts_with('[') {
        return None;
    }
    let record_in =
        |line: &str| serde_json::from_str::<Record>(line.trim_start_matches('\u{feff}')).ok();
    let lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty());
    let mut first_lines = lines.clone().take(RECOGNISED_LINES);
    if !first_lines.any(|(_, line)| record_in(line).is_some()) {
        return None;
    }
    Some(
        lines
            .map(|(number, line)| (number, record_in(line)))
            .collect(),
    )
}

/// A formatter has spread the records over lines or put them in a list, or they are the reply of
/// the server's `read_graph`.
fn records_in_documents(text: &str) -> Option<Vec<NumberedRecord>> {
    let mut items = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        match document.ok()? {
            Value::Array(list) => items.extend(list),
            Value::Object(graph) if graph.contains_key("entities") => {
                for list in graph.values().filter_map(Value::as_array) {
                    items.extend_from_slice(list);
                }
            }
            // One document of another kind is enough to tell, and may be large.
            record if items.is_empty() && Record::deserialize(&record).is_err() => return None,
            record => items.push(record),
        }
    }
    let records: Vec<_> = (1..)
        .zip(items.iter().map(|item| Record::deserialize(item).ok()))
        .collect();
    let has_any_record = records.iter().any(|(_, record)| record.is_some());
    has_any_record.then_some(records)
}

/// An entity becomes a note for itself and one for each observation. A relation becomes one note.
fn notes_of(record: Record) -> Vec<Note> {
    let note = |category: &str, text| Note {
        category: Some(category.to_owned()),
        text,
        ..Note::default()
    };
    match record {
        Record::Entity {
            name,
            entity_type,
            observations,
            mut extra,
        } => {
            extra.shift_remove("type");
            let mut notes = vec![Note {
                key: Some(name.clone()),
                extra,
                ..note("entity", entity_type.clone())
            }];
            // As its speaker, the entity stands before each observation wherever that is quoted.
            let observed = |text| Note {
                role: Some("user".to_owned()),
                speaker: Some(name.clone()),
                ..note(&entity_type, text)
            };
            notes.extend(observations.into_iter().flatten().map(observed));
            notes
        }
        Record::Relation {
            from,
            to,
            relation_type,
            mut extra,
        } => {
            extra.shift_remove("type");
            vec![Note {
                extra,
                ..note("relation", format!("{from} -[{relation_type}]-> {to}"))
            }]
        }
    }
}
