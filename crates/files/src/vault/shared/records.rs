//! The three kinds of file in a shared folder: an entry, a change to one, and a summary.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::text::with_unix_line_ends;
use crate::vault::frontmatter::{field_line, fields_in, split_frontmatter};
use crate::yaml::means_yes;

/// Each kind of file has a folder.
pub(super) const ENTRIES: &str = "entries";
pub(super) const CHANGES: &str = "changes";
pub(super) const SUMMARIES: &str = "summaries";
/// Every file ends with this line, so one that lacks it has not arrived whole.
const LAST_LINE: &str = "<!-- end -->";
const MAX_ID_BYTES: usize = 80;

/// What can change about an entry after it was written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub category: Option<String>,
    pub tags: Vec<String>,
    pub file: Option<String>,
    pub pinned: bool,
    pub archived: bool,
    /// The id of its successor, which need not be in the folder.
    pub superseded_by: Option<String>,
    /// The successor is a correction of it.
    pub corrected: bool,
    /// The successor is another note, which was said to replace it.
    pub replaced: bool,
    /// A deleted entry may have changed it.
    pub doubted: bool,
    /// The values in its text that a deleted entry has changed.
    pub outdated: Vec<Value>,
}

impl Marks {
    /// The fields in which these marks differ from `earlier`.
    pub fn changes_from(&self, earlier: &Self) -> Map<String, Value> {
        let earlier = fields_of(earlier);
        let mut changed = fields_of(self);
        changed.retain(|name, value| earlier.get(name) != Some(value));
        changed
    }

    /// These marks with some fields set anew. Fields of the wrong type change nothing.
    pub fn with(&self, changes: &Map<String, Value>) -> Self {
        let mut fields = fields_of(self);
        fields.extend(changes.clone());
        serde_json::from_value(fields.into()).unwrap_or_else(|_| self.clone())
    }
}

/// An entry as every computer knows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SharedEntry {
    pub id: String,
    /// Its number on the computer that wrote it.
    pub number: usize,
    pub created: Timestamp,
    pub day: Date,
    pub key: Option<String>,
    pub role: Option<String>,
    pub speaker: Option<String>,
    /// It was a sync tool's conflict copy of the entry with this id.
    pub copy_of: Option<String>,
    #[serde(flatten)]
    pub marks: Marks,
    #[serde(skip)]
    pub text: String,
    /// The time of the last change that `marks` includes.
    #[serde(skip)]
    pub changed: Option<Timestamp>,
}

impl SharedEntry {
    pub(super) fn file_text(&self) -> String {
        let mut fields = fields_of(self);
        fields.retain(|_, value| !value.is_null() && *value != false && *value != json!([]));
        file_text(&fields, &self.text)
    }
}

/// Some of an entry's marks, set anew. Of two changes to one mark, the later counts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Change {
    pub entry: String,
    pub time: Timestamp,
    #[serde(flatten)]
    pub marks: Map<String, Value>,
}

impl Change {
    pub(super) fn file_text(&self) -> String {
        file_text(&fields_of(self), "")
    }
}

/// The summary of a block of entries.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SharedSummary {
    /// The ids of the entries that it covers.
    pub entries: Vec<String>,
    /// How many numbers the block spans.
    pub length: usize,
    pub time: Timestamp,
    #[serde(skip)]
    pub text: String,
}

impl SharedSummary {
    /// This is the same for the same words about the same entries.
    pub(super) fn fingerprint(&self) -> String {
        let mut ids = self.entries.clone();
        ids.sort_unstable();
        short_hash(&format!("{ids:?} {}", self.text))
    }

    pub(super) fn file_text(&self) -> String {
        file_text(&fields_of(self), &self.text)
    }
}

/// A file that has arrived whole.
pub(super) struct Record {
    fields: Value,
    pub(super) text: String,
}

impl Record {
    pub(super) fn parse(file: &str) -> Option<Self> {
        // Git on Windows converts every line end, those of a note's own text included.
        let file = if file.starts_with("---\r") {
            with_unix_line_ends(file)
        } else {
            file.to_owned()
        };
        let (yaml, body) = split_frontmatter(&file);
        let (text, below) = body.rsplit_once(LAST_LINE)?;
        let text = text.strip_prefix('\n').unwrap_or(text);
        let mut text = text.strip_suffix("\n\n").unwrap_or(text).to_owned();
        // An editor hides that line, so a person may go on writing below it.
        if !below.trim().is_empty() {
            text.extend(["\n\n", below.trim()]);
        }
        Some(Self {
            fields: fields_in(yaml?).ok()?,
            text,
        })
    }

    /// Gives a page that a person wrote the fields of an entry. Its `created` may be only a day, and
    /// its tags one line.
    pub(super) fn fill_in(&mut self, modified: Timestamp) {
        let Some(fields) = self.fields.as_object_mut() else {
            return;
        };
        fields.retain(|_, value| !value.is_null());
        for (name, value) in fields.iter_mut() {
            match name.as_str() {
                "key" | "category" | "tags" => make_text(value),
                "pinned" | "archived" => *value = means_yes(value).into(),
                _ => {}
            }
        }
        let written = fields.get("created").and_then(Value::as_str);
        let created = written.and_then(|time| time.parse().ok());
        let day = written.and_then(|time| time.parse::<Date>().ok());
        let day = day.unwrap_or(TimeZone::UTC.to_datetime(modified).date());
        fields.insert("created".to_owned(), json!(created.unwrap_or(modified)));
        fields.entry("day").or_insert(json!(day));
        fields.entry("number").or_insert(json!(0));
        if let Some(line) = fields.get("tags").and_then(Value::as_str) {
            let tags = line.split([',', ' ', '#']).filter(|tag| !tag.is_empty());
            fields.insert("tags".to_owned(), json!(Vec::from_iter(tags)));
        }
    }

    pub(super) fn is_deleted(&self) -> bool {
        self.fields["deleted"] == true
    }

    /// An id becomes a file's name, so one with other characters is refused.
    pub(super) fn id(&self) -> Option<&str> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
        let id = self.fields["id"].as_str()?;
        ((1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(is_plain)).then_some(id)
    }

    pub(super) fn fields<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.fields).ok()
    }
}

/// A person writes a key or a tag such as 2026 without quotes.
fn make_text(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_text),
        Value::Number(_) | Value::Bool(_) => *value = value.to_string().into(),
        _ => {}
    }
}

/// A page that a person wrote, with the id and the last line that make it an entry's file. It gives
/// nothing for a file of ours, even for one that has only half arrived. Every computer makes the
/// same bytes of the same page, so that those merge.
pub(super) fn adopted(path: &str, page: &str) -> Option<String> {
    let page = with_unix_line_ends(page);
    let (yaml, body) = split_frontmatter(&page);
    let may_be_ours = match yaml {
        Some(yaml) => fields_in(yaml).map_or(true, |fields| !fields["id"].is_null()),
        None => page.starts_with("---") || "---".starts_with(&page),
    };
    if may_be_ours || body.trim().is_empty() {
        return None;
    }
    let id = xxh3_64(format!("{path}\n{page}").as_bytes());
    let (yaml, text) = (yaml.unwrap_or_default(), body.trim_matches('\n'));
    Some(format!(
        "---\nid: page-{id:016x}\n{yaml}---\n\n{text}\n\n{LAST_LINE}\n"
    ))
}

pub(super) fn path_of_entry(id: &str) -> String {
    format!("{ENTRIES}/{id}.md")
}

/// What a deleted file holds. That of an entry keeps the entry's id.
pub(super) fn deleted_file_text(id: Option<&str>) -> String {
    let mut fields = Map::new();
    fields.extend(id.map(|id| ("id".to_owned(), id.into())));
    fields.insert("deleted".to_owned(), true.into());
    file_text(&fields, "")
}

/// Whether two texts differ in no more than what an editor or Git does to the ends of lines.
pub fn is_same_text(one: &str, other: &str) -> bool {
    one == other || one.split_whitespace().eq(other.split_whitespace())
}

pub(super) fn short_hash(text: &str) -> String {
    format!("{:08x}", xxh3_64(text.as_bytes()) as u32)
}

fn fields_of(record: &impl Serialize) -> Map<String, Value> {
    match json!(record) {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

fn file_text(fields: &Map<String, Value>, text: &str) -> String {
    let mut yaml = String::new();
    for (name, value) in fields {
        yaml += &field_line(name, value, "\n");
    }
    format!("---\n{yaml}---\n\n{text}\n\n{LAST_LINE}\n")
}
