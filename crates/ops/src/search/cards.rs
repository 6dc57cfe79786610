//! An entry as every door shows it.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use tomc_engine::start_of;
use tomc_store::Entry;
use ts_rs::TS;

use crate::search::standing::{Later, Verdicts};

/// An entry that lasts for no other reason leaves the default lists after this long.
pub(crate) const FRESH_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Debug, Clone, Serialize, TS)]
#[ts(optional_fields)]
pub struct EntryCard {
    /// Given when several notebooks were searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notebook: Option<String>,
    pub id: usize,
    pub date: String,
    pub status: EntryStatus,
    /// The entry that has, or may have, replaced it or one of its values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// For a vault's page: its title, and the heading, page or sheet within it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// A part of a long one, with an ellipsis at each cut.
    pub text: String,
    pub pinned: bool,
    /// The key whose value is in question, for a note that was not superseded as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EntryStatus {
    Current,
    Archived,
    /// A later note may have changed one of its values.
    Uncertain,
    /// A later note has.
    Outdated,
    Superseded,
}

impl EntryCard {
    /// With at most `max_bytes` of its text, from `from` on if it is longer.
    pub(crate) fn new(
        entry: &Entry<'_>,
        verdicts: &Verdicts,
        now: Timestamp,
        (from, max_bytes): (usize, usize),
    ) -> Self {
        let outdated_key = entry.labels.outdated.first().map(|value| value.key.clone());
        let later = verdicts.later.get(&entry.position).filter(|later| {
            entry.superseded_by.is_none() && (later.is_sure || outdated_key.is_none())
        });
        let is_lasting = entry.is_pinned
            || entry.is_lasting
            || entry.labels.key.is_some()
            || entry.labels.is_of_page();
        let from = if entry.text.len() > max_bytes {
            entry.text.floor_char_boundary(from)
        } else {
            0
        };
        Self {
            notebook: None,
            id: entry.position,
            date: entry.said_on.to_string(),
            status: match later {
                _ if entry.superseded_by.is_some() => EntryStatus::Superseded,
                Some(Later { is_sure: true, .. }) => EntryStatus::Outdated,
                _ if outdated_key.is_some() => EntryStatus::Outdated,
                Some(_) => EntryStatus::Uncertain,
                None if entry.labels.is_doubted => EntryStatus::Uncertain,
                None if entry.is_archived
                    || (!is_lasting && entry.touched_at < now - FRESH_FOR) =>
                {
                    EntryStatus::Archived
                }
                None => EntryStatus::Current,
            },
            replaced_by: entry
                .superseded_by
                .or(later.map(|later| later.position))
                .filter(|&by| by != entry.position),
            key: entry.labels.key.clone(),
            category: entry.category.clone(),
            tags: Some(entry.labels.tags.clone()).filter(|tags| !tags.is_empty()),
            file: entry.labels.file.clone(),
            title: entry.labels.names.first().cloned(),
            heading: entry.labels.heading.clone(),
            speaker: entry
                .speaker
                .clone()
                .or(entry.role.map(|role| role.as_str().to_owned())),
            text: format!(
                "{}{}",
                if from > 0 { "…" } else { "" },
                start_of(&entry.text[from..], max_bytes)
            ),
            pinned: entry.is_pinned,
            changed: later.and_then(|later| later.key.clone()).or(outdated_key),
        }
    }

    /// `#12 2026-03-02 (pinned) key: text`, with any further lines indented so that none can pass for an entry.
    pub(crate) fn line(&self) -> String {
        let (by, changed) = (
            self.replaced_by.unwrap_or_default(),
            self.changed.as_deref().unwrap_or("this"),
        );
        let state = match self.status {
            EntryStatus::Current if self.pinned => "(pinned) ".to_owned(),
            EntryStatus::Current => String::new(),
            EntryStatus::Archived => "(archived) ".to_owned(),
            EntryStatus::Uncertain if self.replaced_by.is_none() => {
                format!("({changed} may have changed) ")
            }
            EntryStatus::Uncertain => format!("({changed} may have changed: see #{by}) "),
            EntryStatus::Outdated if self.replaced_by.is_none() => {
                format!("(old {changed}: superseded) ")
            }
            EntryStatus::Outdated => format!("(old {changed}: replaced by #{by}) "),
            EntryStatus::Superseded if self.replaced_by.is_none() => {
                "(old: superseded) ".to_owned()
            }
            EntryStatus::Superseded => format!("(old: replaced by #{by}) "),
        };
        let cited = self
            .file
            .as_ref()
            .filter(|_| self.title.is_some())
            .map(|file| {
                [Some(file), self.heading.as_ref()]
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect::<Vec<_>>()
                    .join("#")
            });
        let lead: String = [&cited, &self.key, &self.speaker]
            .into_iter()
            .flatten()
            .map(|name| format!("{name}: "))
            .collect();
        let notebook = self
            .notebook
            .as_ref()
            .map_or(String::new(), |name| format!("{name} "));
        let text = self.text.trim().lines().collect::<Vec<_>>().join("\n  ");
        format!("{notebook}#{} {} {state}{lead}{text}", self.id, self.date)
    }

    /// Its line, with its category, tags and file.
    pub(crate) fn labelled_line(&self) -> String {
        let tags = self.tags.iter().flatten().map(|tag| format!("#{tag}"));
        let labels: Vec<String> = self
            .category
            .iter()
            .cloned()
            .chain(tags)
            .chain(
                self.file
                    .clone()
                    .filter(|_| self.file != self.key && self.title.is_none()),
            )
            .collect();
        if labels.is_empty() {
            self.line()
        } else {
            format!("{}  [{}]", self.line().trim_end(), labels.join(" "))
        }
    }
}
