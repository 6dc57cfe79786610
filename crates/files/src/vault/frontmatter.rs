//! The YAML at the top of a page, which Obsidian calls its properties.

use jiff::civil::Date;
use serde_json::Value;

use super::About;
use crate::dates::leading_date;

/// The fields that we read, or that we, exomem or Obsidian keep about a page. Any other is searched as its text is.
const BOOKKEEPING: &str = "title summary aliases alias tags tag type category source_type status pinned created date updated captured supersedes \
    superseded_by sources file id exomem_id project projects entity_type ingested_into evidence_file binary_sha256 binary_size original_filename cssclasses";

/// The frontmatter without its fences, if there is any, and what follows it.
pub(super) fn split_frontmatter(text: &str) -> (Option<&str>, &str) {
    let mut lines = text.split_inclusive('\n');
    let Some(start) = lines
        .next()
        .filter(|first| first.trim_end() == "---")
        .map(str::len)
    else {
        return (None, text);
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
    let body = split_frontmatter(text).1.trim_start_matches(['\r', '\n']);
    body.strip_prefix("# ").map_or(body, |rest| {
        rest.split_once('\n')
            .unwrap_or_default()
            .1
            .trim_start_matches(['\r', '\n'])
    })
}

/// The fields, or the line at which the YAML goes wrong.
pub(super) fn fields_in(yaml: &str) -> Result<Value, u64> {
    let fields = serde_saphyr::from_str::<Option<Value>>(yaml)
        .map_err(|error| error.location().map_or(1, |place| place.line()))?;
    Some(fields.unwrap_or_default())
        .filter(|fields| fields.is_object() || fields.is_null())
        .ok_or(1)
}

/// One value or a list of them. An unquoted `[[link]]` is a list within a list.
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

/// Obsidian takes `Tags` for `tags`.
fn field<'a>(fields: &'a Value, name: &str) -> &'a Value {
    let in_any_case = || {
        Some(
            fields
                .as_object()?
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))?
                .1,
        )
    };
    fields
        .get(name)
        .or_else(in_any_case)
        .unwrap_or(&Value::Null)
}

/// The day of the first of these fields that gives one. Failing that, the error is a field whose date cannot be read.
fn date_in<'a>(fields: &Value, names: &[&'a str]) -> Result<Option<Date>, &'a str> {
    let mut unreadable = None;
    for &name in names {
        for time in words_in(field(fields, name)) {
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

pub(super) fn about_in(fields: &Value) -> About {
    let list = |names: &[&str]| {
        names
            .iter()
            .flat_map(|name| words_in(field(fields, name)))
            .collect::<Vec<_>>()
    };
    let word = |name: &str| words_in(field(fields, name)).into_iter().next();
    let aliases_in = |name| match field(fields, name) {
        Value::String(names) => names
            .split(',')
            .flat_map(|name| words_in(&name.into()))
            .collect(),
        names => words_in(names),
    };
    // Being superseded updates a page, and must not make what it says the newer.
    let date = match word("superseded_by") {
        Some(_) => date_in(fields, &["created", "date", "updated"]),
        None => date_in(fields, &["updated", "date", "created", "captured"]),
    };
    let link = |word: String| {
        word.trim_start_matches("[[")
            .trim_end_matches("]]")
            .to_owned()
    };
    let linked = fields
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(|(_, value)| words_in(value))
        .filter(|word| word.starts_with("[["));
    About {
        title: word("title").unwrap_or_default(),
        aliases: [aliases_in("aliases"), aliases_in("alias")].concat(),
        tags: list(&["tags", "tag"])
            .iter()
            .flat_map(|tags| tags.split([',', ' ']))
            .map(|tag| tag.trim_start_matches('#').to_owned())
            .filter(|tag| !tag.is_empty())
            .collect(),
        kind: word("type"),
        category: word("category").or_else(|| word("source_type").filter(|kind| kind == "episode")),
        status: word("status").map(|status| status.to_lowercase()),
        is_pinned: field(fields, "pinned") == true,
        date: date.unwrap_or_default(),
        problem: date.err().map(|name| {
            format!("Its \"{name}\" does not exist, or could be either of two days. Write it as YYYY-MM-DD.")
        }),
        links: linked.map(link).collect(),
        supersedes: list(&["supersedes"]).into_iter().map(link).collect(),
        superseded_by: list(&["superseded_by"]).into_iter().map(link).collect(),
        ..About::default()
    }
}

/// The fields that say something of the page's subject, other than its summary.
pub(super) fn own_fields(fields: &Value) -> impl Iterator<Item = (&str, String)> {
    let own = fields
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| !BOOKKEEPING.split(' ').any(|known| known == *name));
    own.map(|(name, value)| (name.as_str(), words_in(value).join(", ")))
        .filter(|(_, words)| !words.is_empty())
}

/// What a reader of its body would miss, each as `name: words`.
pub fn properties_of(text: &str) -> Vec<String> {
    let fields = split_frontmatter(text)
        .0
        .and_then(|yaml| fields_in(yaml).ok())
        .unwrap_or_default();
    let summary = fields["summary"]
        .as_str()
        .map(|words| ("summary", words.to_owned()));
    summary
        .into_iter()
        .chain(own_fields(&fields))
        .map(|(name, words)| format!("{name}: {words}"))
        .collect()
}
