//! Turns toon-memory's rows into notes, whether they come from its store or its export.

use std::collections::HashMap;

use jiff::civil::Date;
use serde_json::{Map, Value};

use crate::dates::leading_date;
use crate::notes::content::{ImportedNotes, Note};

/// Every release writes this many fields first. They are those of [`Row`].
const BASIC_FIELDS: usize = 7;
/// The fields that follow, each with the value that says nothing.
const LATER_FIELDS: [(&str, &str); 13] = [
    ("expires", ""),
    ("accessed", "0"),
    ("links", ""),
    ("quality", ""),
    ("confidence", "1"),
    ("last_access", ""),
    ("priority", "0"),
    ("path_scope", ""),
    ("origin", "agent"),
    ("status", "active"),
    ("superseded_on", ""),
    ("importance", ""),
    ("evidence", ""),
];

/// One memory, with each field as the store spells it. The row's own id is not kept.
pub(super) struct Row {
    pub(super) category: String,
    pub(super) key: String,
    pub(super) content: String,
    pub(super) file: String,
    /// The tags, with semicolons between them.
    pub(super) tags: String,
    pub(super) date: String,
    pub(super) later_fields: Vec<String>,
}

impl Row {
    /// Gives nothing unless there are enough fields, and the last of the basic ones is a date.
    pub(super) fn from_fields(mut fields: Vec<String>) -> Option<Self> {
        if fields.len() < BASIC_FIELDS {
            return None;
        }
        let later_fields = fields.split_off(BASIC_FIELDS);
        let [_id, category, key, content, file, tags, date] = fields.try_into().ok()?;
        if !is_date(&date) {
            return None;
        }
        Some(Self {
            category,
            key,
            content,
            file,
            tags,
            date,
            later_fields,
        })
    }

    pub(super) fn into_note(self) -> Note {
        let given = |field: String| Some(field).filter(|field| !field.is_empty());
        let tags = self
            .tags
            .split(';')
            .map(str::trim)
            .filter(|tag| !tag.is_empty());
        let extra = named_fields(self.later_fields);
        Note {
            category: given(self.category),
            key: given(self.key),
            text: self.content,
            file: given(self.file),
            tags: tags.map(str::to_owned).collect(),
            date: day_in(&self.date),
            pinned: extra.contains_key("priority"),
            extra,
            ..Note::default()
        }
    }
}

/// The later fields that say something, by their names.
fn named_fields(later_fields: Vec<String>) -> Map<String, Value> {
    let mut named = Map::new();
    for (index, field) in later_fields.into_iter().enumerate() {
        if field.is_empty() {
            continue;
        }
        let name = match LATER_FIELDS.get(index) {
            Some(&(_, says_nothing)) if field == says_nothing => continue,
            Some(&(name, _)) => name.to_owned(),
            // A later release may write fields whose names we do not know.
            None => format!("field_{}", BASIC_FIELDS + index),
        };
        named.insert(name, field.into());
    }
    named
}

pub(super) fn is_date(field: &str) -> bool {
    day_in(field).is_some()
}

/// The day in a field, which may have a time of day after its date, but no words.
pub(super) fn day_in(field: &str) -> Option<Date> {
    let date = leading_date(field.trim())?;
    let is_part_of_time = |c: char| c.is_ascii_digit() || "TZ:.+- ".contains(c);
    if date.rest.chars().all(is_part_of_time) {
        date.day()
    } else {
        None
    }
}

/// The note for toon-memory's summary of one of a project's files.
pub(super) fn file_summary(file: &str, text: String) -> Note {
    Note {
        key: Some(file.to_owned()),
        file: Some(file.to_owned()),
        category: Some("summary".to_owned()),
        text,
        ..Note::default()
    }
}

/// Adds the notes by date, and then the summaries. An obsolete note points at its successor if that
/// is among them, and is otherwise archived.
pub(super) fn add_in_order(
    found: &mut ImportedNotes,
    mut notes: Vec<Note>,
    file_summaries: Vec<Note>,
) {
    notes.sort_by_key(|note| note.date);
    let mut id_by_key = HashMap::new();
    for (id, note) in notes.iter().enumerate() {
        if let Some(key) = &note.key {
            id_by_key.insert(key.clone(), id);
        }
    }
    for mut note in notes {
        if note
            .extra
            .get("status")
            .is_some_and(|status| status == "obsolete")
        {
            note.superseded_by = successor_of(&note, &id_by_key);
            note.archived |= note.superseded_by.is_none();
        }
        found.push(note);
    }
    for summary in file_summaries {
        found.push(summary);
    }
}

fn successor_of(note: &Note, id_by_key: &HashMap<String, usize>) -> Option<usize> {
    let links = note.extra.get("links")?.as_str()?;
    let mut keys = links
        .split(' ')
        .filter_map(|link| link.strip_prefix("superseded_by:"));
    keys.find_map(|key| id_by_key.get(key).copied())
}
