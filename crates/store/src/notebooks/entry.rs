//! An entry and its labels. An entry's words never change; a correction is a new entry that
//! succeeds it.

use std::borrow::Cow;
use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tomc_engine::{Filing, Message, Role, assignment_to, filed_secrets, holds_secret};

/// A text of more bytes or words than these is a note about its key, and not a bare value.
const MAX_BARE_VALUE_BYTES: usize = 40;
const MAX_BARE_VALUE_WORDS: usize = 3;
/// The engine reads this in place of a value that no longer holds.
const OUTDATED: &str = "[outdated]";

/// A value within an entry that a later entry changed, before that later entry was deleted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutdatedValue {
    pub key: String,
    /// Where the value stands in the entry's text.
    pub bytes: Range<usize>,
}

/// What an entry is filed under, and where it came from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The heading of a section of a vault's page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The title and the aliases of that page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// The values that no longer hold, in the order of the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outdated: Vec<OutdatedValue>,
    /// A later entry may have changed this one, and that later entry has been deleted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_doubted: bool,
    /// Its successor is another note that was said to replace it, and not its own correction.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_replaced: bool,
    /// The entry that another computer has written in place of the same one. Neither is certain
    /// until the user has chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rival: Option<usize>,
    /// What an import had that we have no use for.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub extra: Map<String, Value>,
}

impl Labels {
    /// Whether the entry is a section of a vault's page.
    pub fn is_of_page(&self) -> bool {
        !self.names.is_empty()
    }

    /// The path of the vault's page that the entry is a section of.
    pub fn page(&self) -> Option<&str> {
        if self.is_of_page() {
            self.file.as_deref()
        } else {
            None
        }
    }

    /// Whether the entry is a section of the page that `other` names.
    pub fn is_on_page_of(&self, other: &Self) -> bool {
        self.is_of_page() && self.file == other.file
    }

    /// The entry's key and file, and the names of its page.
    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        let names = self.key.iter().chain(&self.file).chain(&self.names);
        names.map(String::as_str)
    }

    /// The entry's file, with its heading if it has one.
    pub fn citation(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        match &self.heading {
            Some(heading) => Some(format!("{file}#{heading}")),
            None => Some(file.clone()),
        }
    }
}

/// A note, a message of a chat, or a section of a vault's page.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    /// Its number within its notebook.
    pub position: usize,
    pub text: Cow<'a, str>,
    /// Only a message of a chat has a role and a speaker.
    pub role: Option<Role>,
    pub speaker: Option<String>,
    pub said_on: Date,
    pub category: Option<String>,
    pub labels: Labels,
    pub created_at: Timestamp,
    pub touched_at: Timestamp,
    pub is_pinned: bool,
    pub is_archived: bool,
    /// The position of the entry that replaced it, which may since have been deleted.
    pub superseded_by: Option<usize>,
    /// Its successor is the same note in other words, and not a new value.
    pub is_corrected: bool,
    /// It was first written in another notebook, so its position does not tell when it was said.
    pub is_moved_in: bool,
    /// It gives a value or a standing rule. The store works this out.
    pub is_lasting: bool,
}

impl<'a> Entry<'a> {
    /// An entry that is written now. A message with no date of its own counts as said today.
    pub fn new(message: Message<'a>, today: Date, now: Timestamp) -> Self {
        Self {
            text: message.text,
            role: message.role,
            speaker: message.name,
            said_on: message.date.day().unwrap_or(today),
            created_at: now,
            touched_at: now,
            ..Self::default()
        }
    }

    /// The entry as the engine reads it. A bare value is assigned to its key, as in `port = 8080`.
    pub fn message(&self) -> Message<'_> {
        let text = match &self.labels.key {
            Some(key) if self.is_bare_value() => assignment_to(key, self.text.trim()).into(),
            _ => self.text_that_holds(),
        };
        let name = match self.role {
            Some(_) => self.speaker.clone(),
            None => self.title(),
        };
        Message {
            role: self.role,
            name,
            date: Some(self.said_on).into(),
            text,
        }
    }

    /// Whether its successor is the same note in other words. A note without a key is succeeded by
    /// its own correction, unless it was replaced.
    pub fn is_earlier_wording(&self) -> bool {
        let labels = &self.labels;
        self.superseded_by.is_some()
            && (self.is_corrected || (labels.key.is_none() && !labels.is_replaced))
    }

    /// The parts of its text that its key, its category or a tag gives away as secret.
    pub fn filed_secrets(&self) -> Vec<String> {
        let mut secrets = Vec::new();
        if let Some(key) = &self.labels.key {
            secrets.extend(filed_secrets(key, Filing::Key, &self.text));
        }
        for topic in self.category.iter().chain(&self.labels.tags) {
            secrets.extend(filed_secrets(topic, Filing::Topic, &self.text));
        }
        secrets.into_iter().map(str::to_owned).collect()
    }

    /// Whether its text holds a secret, by its own words or by what it is filed under.
    pub fn has_secret(&self) -> bool {
        holds_secret(&self.text) || !self.filed_secrets().is_empty()
    }

    /// Whether the text is a few undisputed words, and neither a sentence nor an assignment.
    fn is_bare_value(&self) -> bool {
        let text = self.text.trim();
        self.labels.rival.is_none()
            && text.len() <= MAX_BARE_VALUE_BYTES
            && text.split(' ').count() <= MAX_BARE_VALUE_WORDS
            && !text.contains(['\n', '=', '＝', '。'])
            && !text.ends_with('.')
    }

    /// A note's title names its key, its file and its speaker, and says if it is archived.
    fn title(&self) -> Option<String> {
        let citation = self.labels.citation();
        let mut parts = Vec::new();
        if !self.is_bare_value() {
            parts.extend(self.labels.key.as_deref());
        }
        if citation != self.labels.key {
            parts.extend(citation.as_deref());
        }
        parts.extend(self.speaker.as_deref());
        if self.is_archived {
            parts.push("archived");
        }
        if self.labels.is_doubted {
            parts.push("may have changed");
        }
        // With titles that differ, the engine lets neither rival's value replace the other's.
        let conflict = self
            .labels
            .rival
            .map(|rival| format!("in conflict with #{rival}"));
        parts.extend(conflict.as_deref());
        let title = parts.join(", ");
        if title.is_empty() { None } else { Some(title) }
    }

    /// Its text, with a mark in place of each outdated value.
    fn text_that_holds(&self) -> Cow<'_, str> {
        let mut text = Cow::Borrowed(&*self.text);
        for value in self.labels.outdated.iter().rev() {
            if text.get(value.bytes.clone()).is_some() {
                text.to_mut().replace_range(value.bytes.clone(), OUTDATED);
            }
        }
        text
    }
}

/// Keys, categories and tags match without regard to case, or to what parts their words.
pub fn label_key(label: &str) -> String {
    label
        .trim()
        .to_lowercase()
        .replace([' ', '_'], "-")
        .replace('\\', "/")
}
