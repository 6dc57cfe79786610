//! Composes new pages, in the shape and the folders that exomem gives them.

use jiff::Timestamp;
use serde_json::{Map, Value, json};
use unicode_normalization::UnicodeNormalization;

use super::frontmatter::field_line;

/// A file's name is cut to this, which leaves room for its folders in a path of Windows.
const MAX_NAME_BYTES: usize = 80;
/// Windows, or the vault itself, has another use for these names, with or without a number.
const RESERVED_NAMES: [&str; 9] = ["", "index", "log", "con", "prn", "aux", "nul", "com", "lpt"];

/// What a page is for, which decides its fields and how it is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Something that was captured as it was said or found.
    Source,
    /// Something that was learned or decided.
    Conclusion,
    /// A person, an organisation or a thing.
    Entity,
    /// The description of an attached file.
    Evidence,
}

/// A folder of the base, and the pages that go in it.
struct Folder {
    /// A note with one of these categories goes here.
    categories: &'static [&'static str],
    kind: Kind,
    path: &'static str,
    /// exomem's name for what is in the folder.
    type_name: &'static str,
}

/// A note with a category that no row has, or with none, goes in the first.
const FOLDERS: &[Folder] = &[
    Folder {
        categories: &["insight"],
        kind: Kind::Conclusion,
        path: "Notes/Insights",
        type_name: "insight",
    },
    Folder {
        categories: &["pattern"],
        kind: Kind::Conclusion,
        path: "Notes/Patterns",
        type_name: "pattern",
    },
    Folder {
        categories: &["bug", "failure"],
        kind: Kind::Conclusion,
        path: "Notes/Failures",
        type_name: "failure",
    },
    Folder {
        categories: &["research", "research-note"],
        kind: Kind::Conclusion,
        path: "Notes/Research/General",
        type_name: "research-note",
    },
    Folder {
        categories: &["source"],
        kind: Kind::Source,
        path: "Sources/Other",
        type_name: "other",
    },
    Folder {
        categories: &["session"],
        kind: Kind::Source,
        path: "Sources/Sessions",
        type_name: "session",
    },
    Folder {
        categories: &["person"],
        kind: Kind::Entity,
        path: "Entities/People",
        type_name: "person",
    },
    Folder {
        categories: &["organization", "organisation"],
        kind: Kind::Entity,
        path: "Entities/Organizations",
        type_name: "organization",
    },
    Folder {
        categories: &["library"],
        kind: Kind::Entity,
        path: "Entities/Libraries",
        type_name: "library",
    },
    Folder {
        categories: &["entity", "concept"],
        kind: Kind::Entity,
        path: "Entities/Concepts",
        type_name: "concept",
    },
    Folder {
        categories: &["evidence"],
        kind: Kind::Evidence,
        path: "Evidence/general/files",
        type_name: "other",
    },
];

/// A page that is about to be written.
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
    fn folder(&self) -> &'static Folder {
        let category = self.category.unwrap_or_default();
        FOLDERS
            .iter()
            .find(|folder| folder.categories.contains(&category))
            .unwrap_or(&FOLDERS[0])
    }

    /// The kind of page that the draft's category makes.
    pub fn kind(&self) -> Kind {
        self.folder().kind
    }

    /// The path at which the page goes within the folder `base`, without an ending.
    pub fn stem(&self, base: &str) -> String {
        let day = match self.kind() {
            Kind::Source => self.now.strftime("%Y-%m-%d-").to_string(),
            _ => String::new(),
        };
        format!("{base}/{}/{day}{}", self.folder().path, self.file_name())
    }

    /// Only the title's letters and digits are used, so that the name cannot leave the folder or
    /// trouble any system.
    fn file_name(&self) -> String {
        let title: String = self.title.nfc().collect();
        let words: Vec<&str> = title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let name = match self.kind() {
            Kind::Entity => words.join(" "),
            _ => words.join("-").to_lowercase(),
        };
        let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches([' ', '-']);
        if RESERVED_NAMES.contains(&name.to_lowercase().trim_end_matches(char::is_numeric)) {
            format!("note-{name}")
        } else {
            name.to_owned()
        }
    }

    /// The whole text of the page.
    pub fn page(&self) -> String {
        let mut yaml = String::new();
        for (name, value) in &self.frontmatter() {
            yaml += &field_line(name, value, "\n");
        }
        let heading = match self.kind() {
            Kind::Conclusion => "",
            Kind::Entity => "## Summary\n\n",
            Kind::Source | Kind::Evidence => "## Capture\n\n",
        };
        format!(
            "---\n{yaml}---\n\n# {}\n\n{heading}{}\n",
            self.title,
            self.text.trim_end()
        )
    }

    fn frontmatter(&self) -> Map<String, Value> {
        let type_name = json!(self.folder().type_name);
        let now = json!(format!("{:.0}", self.now));
        let mut fields = match self.kind() {
            Kind::Conclusion => vec![
                ("type", type_name),
                ("status", json!("active")),
                ("created", now.clone()),
                ("updated", now),
                ("sources", json!([])),
            ],
            Kind::Entity => vec![
                ("type", json!("entity")),
                ("entity_type", type_name),
                ("status", json!("active")),
                ("created", now.clone()),
                ("updated", now),
            ],
            Kind::Source | Kind::Evidence => vec![
                ("type", json!("source")),
                ("source_type", type_name),
                ("captured", now),
                ("ingested_into", json!([])),
            ],
        };
        fields.extend([
            ("exomem_id", json!(self.id)),
            ("title", json!(self.title)),
            ("tags", json!(self.tags)),
            ("category", json!(self.category)),
        ]);
        fields.extend(self.fields.clone());
        fields.retain(|(_, value)| !value.is_null());
        fields
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }
}
