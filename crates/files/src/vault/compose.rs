//! Writes pages in the shape that exomem gives them, and edits one without touching the rest of it.

use jiff::Timestamp;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use super::BASE;
use super::frontmatter::{body_of, fields_in, split_frontmatter};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Source,
    Conclusion,
    Entity,
    Evidence,
}

/// The categories that choose a folder, with exomem's name for what is in it. Any other is an insight.
const FOLDERS: [(&str, Kind, &str, &str); 11] = [
    ("insight", Kind::Conclusion, "Notes/Insights", "insight"),
    ("pattern", Kind::Conclusion, "Notes/Patterns", "pattern"),
    ("bug failure", Kind::Conclusion, "Notes/Failures", "failure"),
    (
        "research research-note",
        Kind::Conclusion,
        "Notes/Research/General",
        "research-note",
    ),
    ("source", Kind::Source, "Sources/Other", "other"),
    ("session", Kind::Source, "Sources/Sessions", "session"),
    ("person", Kind::Entity, "Entities/People", "person"),
    (
        "organization organisation",
        Kind::Entity,
        "Entities/Organizations",
        "organization",
    ),
    ("library", Kind::Entity, "Entities/Libraries", "library"),
    (
        "entity concept",
        Kind::Entity,
        "Entities/Concepts",
        "concept",
    ),
    (
        "evidence",
        Kind::Evidence,
        "Evidence/general/files",
        "other",
    ),
];

#[derive(Debug, Clone)]
pub struct Draft<'a> {
    pub id: String,
    pub title: String,
    pub text: &'a str,
    pub category: Option<&'a str>,
    pub tags: &'a [String],
    pub now: Timestamp,
    /// Further frontmatter.
    pub fields: Vec<(&'static str, Value)>,
}

impl Draft<'_> {
    fn row(&self) -> (&'static str, Kind, &'static str, &'static str) {
        FOLDERS
            .into_iter()
            .find(|(categories, ..)| {
                categories
                    .split(' ')
                    .any(|category| Some(category) == self.category)
            })
            .unwrap_or(FOLDERS[0])
    }

    pub fn kind(&self) -> Kind {
        self.row().1
    }

    /// Where it goes, without an ending. Nothing of the title can leave the folder, or trouble any system's file names.
    pub fn stem(&self) -> String {
        let (_, kind, folder, _) = self.row();
        let title: String = self.title.nfc().collect();
        let words: Vec<&str> = title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let mut name = if kind == Kind::Entity {
            words.join(" ")
        } else {
            words.join("-").to_lowercase()
        };
        name.truncate(name.floor_char_boundary(80));
        let name = name.trim_end_matches([' ', '-']);
        let is_reserved = ["", "index", "log", "con", "prn", "aux", "nul", "com", "lpt"]
            .contains(&name.to_lowercase().trim_end_matches(char::is_numeric));
        let day = if kind == Kind::Source {
            self.now.strftime("%Y-%m-%d-").to_string()
        } else {
            String::new()
        };
        format!(
            "{BASE}/{folder}/{day}{}{name}",
            if is_reserved { "note-" } else { "" }
        )
    }

    pub fn page(&self) -> String {
        let ((_, kind, _, name), now) = (self.row(), format!("{:.0}", self.now));
        let (own, heading) = match kind {
            Kind::Conclusion => (
                json!({"type": name, "status": "active", "created": now, "updated": now, "sources": []}),
                "",
            ),
            Kind::Entity => (
                json!({"type": "entity", "entity_type": name, "status": "active", "created": now, "updated": now}),
                "## Summary\n\n",
            ),
            Kind::Source | Kind::Evidence => (
                json!({"type": "source", "source_type": name, "captured": now, "ingested_into": []}),
                "## Capture\n\n",
            ),
        };
        let mut fields = own.as_object().cloned().unwrap_or_default();
        let common = [
            ("exomem_id", json!(self.id)),
            ("title", json!(self.title)),
            ("tags", json!(self.tags)),
            ("category", json!(self.category)),
        ];
        fields.extend(
            common
                .into_iter()
                .chain(self.fields.clone())
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| (name.to_owned(), value)),
        );
        let yaml: String = fields
            .iter()
            .map(|(name, value)| field_line(name, value, "\n"))
            .collect();
        format!(
            "---\n{yaml}---\n\n# {}\n\n{heading}{}\n",
            self.title,
            self.text.trim_end()
        )
    }
}

/// JSON is YAML. Our own words and times go without quotes, as exomem writes them.
fn field_line(name: &str, value: &Value, line_end: &str) -> String {
    let is_ours = [
        "type",
        "status",
        "created",
        "updated",
        "captured",
        "source_type",
        "entity_type",
        "exomem_id",
    ]
    .contains(&name);
    format!(
        "{name}: {}{line_end}",
        value
            .as_str()
            .filter(|_| is_ours)
            .map_or_else(|| value.to_string(), str::to_owned)
    )
}

fn line_end_of(page: &str) -> &'static str {
    if page.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Sets frontmatter fields, or with null takes them out. It refuses unless the result reads back as just that change.
pub fn with_fields(page: &str, changes: &[(&str, Value)]) -> Result<String> {
    let ((yaml, body), line_end) = (split_frontmatter(page), line_end_of(page));
    let read = |yaml: &str| {
        fields_in(yaml)
            .map(|fields| fields.as_object().cloned().unwrap_or_default())
            .map_err(|line| Error::Unparsed {
                format: "YAML",
                line: line as usize + 1,
            })
    };
    let mut wanted = read(yaml.unwrap_or_default())?;
    let (mut edited, mut is_changed) = (String::new(), false);
    for line in yaml.unwrap_or_default().split_inclusive('\n') {
        if !line.starts_with([' ', '\t', '-']) {
            is_changed = changes
                .iter()
                .any(|(name, _)| line.split(':').next() == Some(name));
        }
        edited.extend((!is_changed).then_some(line));
    }
    for (name, value) in changes {
        wanted.remove(*name);
        if !value.is_null() {
            wanted.insert((*name).to_owned(), value.clone());
            edited += &field_line(name, value, line_end);
        }
    }
    (read(&edited).ok() == Some(wanted))
        .then(|| format!("---{line_end}{edited}---{line_end}{body}"))
        .ok_or(Error::Unsafe)
}

/// Replaces what follows the frontmatter and the title.
pub fn with_body(page: &str, body: &str) -> String {
    let (head, line_end) = (
        page[..page.len() - body_of(page).len()].trim_end(),
        line_end_of(page),
    );
    let given = split_frontmatter(body).1.trim_start_matches(['\r', '\n']);
    let repeats_title = head.lines().last().is_some_and(|title| {
        title.starts_with("# ") && given.lines().next().map(str::trim_end) == Some(title)
    });
    let body = if repeats_title { body_of(body) } else { given };
    let gap = if head.is_empty() {
        String::new()
    } else {
        line_end.repeat(2)
    };
    format!(
        "{head}{gap}{}{line_end}",
        body.trim_end().lines().collect::<Vec<_>>().join(line_end)
    )
}
