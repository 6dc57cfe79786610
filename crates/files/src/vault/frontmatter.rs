//! Reads and writes the YAML at the top of a page, which Obsidian calls its properties.

use std::ops::Range;

use jiff::civil::Date;
use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser};
use tomc_messages::{SavedMessage, message};

use super::page::PageMetadata;
use crate::dates::leading_date;
use crate::json::fields_of;
use crate::yaml::{self, means_yes};

/// The fields that we read, or that we, exomem or Obsidian keep about a page. Any other is searched
/// as its text is.
const BOOKKEEPING: &[&str] = &[
    "title",
    "summary",
    "aliases",
    "alias",
    "tags",
    "tag",
    "type",
    "category",
    "source_type",
    "status",
    "pinned",
    "created",
    "date",
    "updated",
    "captured",
    "supersedes",
    "superseded_by",
    "sources",
    "file",
    "id",
    "exomem_id",
    "project",
    "projects",
    "entity_type",
    "ingested_into",
    "evidence_file",
    "binary_sha256",
    "binary_size",
    "original_filename",
    "original_path",
    "original_sha256",
    "cssclasses",
];
/// These fields hold only our own words and times, which go without quotes as exomem writes them.
const UNQUOTED: [&str; 8] = [
    "type",
    "status",
    "created",
    "updated",
    "captured",
    "source_type",
    "entity_type",
    "exomem_id",
];

/// Frontmatter that is not YAML, or not a set of fields.
#[derive(Debug, Clone, Copy)]
pub(super) struct InvalidYaml {
    pub(super) line_in_page: usize,
}

impl InvalidYaml {
    /// The frontmatter's first line is the page's second, below the fence.
    fn at(line_in_yaml: usize) -> Self {
        Self {
            line_in_page: line_in_yaml + 1,
        }
    }
}

/// The frontmatter without its fences, if there is any, and what follows it.
pub(crate) fn split_frontmatter(text: &str) -> (Option<&str>, &str) {
    let mut lines = text.split_inclusive('\n');
    let start = match lines.next() {
        Some(fence) if fence.trim_end() == "---" => fence.len(),
        _ => return (None, text),
    };
    let mut end = start;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return (Some(&text[start..end]), &text[end + line.len()..]);
        }
        end += line.len();
    }
    (None, text)
}

/// The page after its frontmatter and its title.
pub fn body_of(text: &str) -> &str {
    let (_, body) = split_frontmatter(text);
    let body = body.trim_start_matches(['\r', '\n']);
    if !body.starts_with("# ") {
        return body;
    }
    let (_title, rest) = body.split_once('\n').unwrap_or_default();
    rest.trim_start_matches(['\r', '\n'])
}

/// The fields as an object, or null if there are none.
pub(super) fn fields_in(yaml: &str) -> Result<Value, InvalidYaml> {
    match yaml::parse(yaml) {
        Ok(fields @ (Value::Object(_) | Value::Null)) => Ok(fields),
        Ok(_) => Err(InvalidYaml::at(1)),
        Err(fault) => Err(InvalidYaml::at(fault.line)),
    }
}

/// Whether the page has no frontmatter, or one that can be read.
pub(super) fn has_sound_frontmatter(page: &str) -> bool {
    fields_in(split_frontmatter(page).0.unwrap_or_default()).is_ok()
}

/// Where in the page the frontmatter has a value in single quotes.
pub(super) fn single_quoted_values(page: &str) -> Vec<Range<usize>> {
    let (Some(yaml), _) = split_frontmatter(page) else {
        return Vec::new();
    };
    let yaml_start = page.find('\n').map_or(0, |fence_end| fence_end + 1);
    let mut values = Vec::new();
    for (event, span) in Parser::new_from_str(yaml).map_while(Result::ok) {
        if let Event::Scalar { style, .. } = event
            && style.is_single_quoted()
            && let Some(bytes) = span.byte_range()
        {
            values.push(yaml_start + bytes.start..yaml_start + bytes.end);
        }
    }
    values
}

/// Writes one field. Its value is written as JSON, which is YAML too.
pub(super) fn field_line(name: &str, value: &Value, line_end: &str) -> String {
    match value {
        Value::String(word) if UNQUOTED.contains(&name) => format!("{name}: {word}{line_end}"),
        _ => format!("{name}: {value}{line_end}"),
    }
}

/// The words of one value or of a list of them. An unquoted `[[link]]` is a list within a list.
fn words_in(value: &Value) -> Vec<String> {
    match value {
        Value::Array(list) => list.iter().flat_map(words_in).collect(),
        Value::String(word) if !word.trim().is_empty() => vec![word.trim().to_owned()],
        Value::Number(number) => vec![number.to_string()],
        Value::Bool(is_true) => vec![is_true.to_string()],
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, value)| [vec![name.clone()], words_in(value)].concat())
            .collect(),
        _ => Vec::new(),
    }
}

/// The value of a field, or null. Obsidian takes `Tags` for `tags`, so the case does not matter.
fn field<'a>(fields: &'a Value, name: &str) -> &'a Value {
    if let Some(value) = fields.get(name) {
        return value;
    }
    let in_another_case = fields_of(fields).find(|(own, _)| own.eq_ignore_ascii_case(name));
    in_another_case.map_or(&Value::Null, |(_, value)| value)
}

fn words_of(fields: &Value, name: &str) -> Vec<String> {
    words_in(field(fields, name))
}

fn first_word_of(fields: &Value, name: &str) -> Option<String> {
    words_of(fields, name).into_iter().next()
}

/// The day of the first of these fields that gives one. Failing that, the error is a field whose
/// date cannot be read.
fn date_in<'a>(fields: &Value, names: &[&'a str]) -> Result<Option<Date>, &'a str> {
    let mut unreadable = None;
    for &name in names {
        for time in words_of(fields, name) {
            match leading_date(&time) {
                Some(date) if date.day().is_some() => return Ok(date.day()),
                Some(_) => unreadable = unreadable.or(Some(name)),
                // A template's placeholder is not meant as a date.
                None => {}
            }
        }
    }
    unreadable.map_or(Ok(None), Err)
}

/// What the frontmatter alone says about a page.
pub(super) fn about_in(fields: &Value) -> PageMetadata {
    let superseded_by = without_brackets(words_of(fields, "superseded_by"));
    // Being superseded updates a page, and must not make what it says the newer.
    let date = if superseded_by.is_empty() {
        date_in(fields, &["updated", "date", "created", "captured"])
    } else {
        date_in(fields, &["created", "date", "updated"])
    };
    let episode = first_word_of(fields, "source_type").filter(|kind| kind == "episode");
    PageMetadata {
        title: first_word_of(fields, "title").unwrap_or_default(),
        aliases: aliases_in(fields),
        tags: tags_in(fields),
        kind: first_word_of(fields, "type"),
        category: first_word_of(fields, "category").or(episode),
        status: first_word_of(fields, "status").map(|status| status.to_lowercase()),
        is_pinned: means_yes(field(fields, "pinned")),
        date: date.unwrap_or_default(),
        problem: date.err().map(unreadable_date),
        links: links_in(fields),
        supersedes: without_brackets(words_of(fields, "supersedes")),
        superseded_by,
        ..PageMetadata::default()
    }
}

fn unreadable_date(field_name: &str) -> SavedMessage {
    message!(documents.bad_page_date, field = field_name).into()
}

/// Aliases stand in a list, or in one string with commas between them.
fn aliases_in(fields: &Value) -> Vec<String> {
    let mut aliases = Vec::new();
    for name in ["aliases", "alias"] {
        match field(fields, name) {
            Value::String(names) => {
                let names = names
                    .split(',')
                    .map(str::trim)
                    .filter(|name| !name.is_empty());
                aliases.extend(names.map(str::to_owned));
            }
            list => aliases.extend(words_in(list)),
        }
    }
    aliases
}

fn tags_in(fields: &Value) -> Vec<String> {
    let written = [words_of(fields, "tags"), words_of(fields, "tag")].concat();
    written
        .iter()
        .flat_map(|tags| tags.split([',', ' ']))
        .map(|tag| tag.trim_start_matches('#').to_owned())
        .filter(|tag| !tag.is_empty())
        .collect()
}

/// Any field may hold a link.
fn links_in(fields: &Value) -> Vec<String> {
    let words = fields_of(fields).flat_map(|(_, value)| words_in(value));
    without_brackets(words.filter(|word| word.starts_with("[[")).collect())
}

fn without_brackets(links: Vec<String>) -> Vec<String> {
    links
        .iter()
        .map(|link| {
            link.trim_start_matches("[[")
                .trim_end_matches("]]")
                .to_owned()
        })
        .collect()
}

/// The fields that say something of the page's subject, other than its summary.
pub(super) fn own_fields(fields: &Value) -> impl Iterator<Item = (&str, String)> {
    fields_of(fields)
        .filter(|(name, _)| !BOOKKEEPING.contains(&name.as_str()))
        .map(|(name, value)| (name.as_str(), words_in(value).join(", ")))
        .filter(|(_, words)| !words.is_empty())
}

/// The properties that a reader of the page's body would miss, each as `name: words`.
pub fn properties_of(text: &str) -> Vec<String> {
    let (yaml, _) = split_frontmatter(text);
    let Some(Ok(fields)) = yaml.map(fields_in) else {
        return Vec::new();
    };
    let mut properties = Vec::new();
    if let Some(summary) = fields["summary"].as_str() {
        properties.push(format!("summary: {summary}"));
    }
    for (name, words) in own_fields(&fields) {
        properties.push(format!("{name}: {words}"));
    }
    properties
}

/// Every property of a page as it is written, with the items of a list parted by commas. There is
/// nothing if the frontmatter cannot be read.
pub(crate) fn own_properties(text: &str) -> Option<Vec<(String, String)>> {
    let fields = fields_in(split_frontmatter(text).0.unwrap_or_default()).ok()?;
    let property = |(name, value): (&String, &Value)| (name.clone(), words_in(value).join(", "));
    Some(fields_of(&fields).map(property).collect())
}
