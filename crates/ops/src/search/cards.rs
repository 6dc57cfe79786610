//! An entry as every door shows it: its card, its status and its line of text.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use tomc_engine::start_of;
use tomc_store::Entry;
use ts_rs::TS;

use crate::search::standing::{LaterChange, ValueChanges};

/// An untouched entry leaves the default lists after this long, unless it has a reason to last.
pub(crate) const FRESH_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// An entry as a result shows it.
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

/// Whether an entry still holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EntryStatus {
    Current,
    Archived,
    /// A later note may have changed one of its values.
    Uncertain,
    /// A later note has changed one of its values.
    Outdated,
    Superseded,
}

impl EntryCard {
    /// Makes a card with at most `max_bytes` of the text. A longer text is shown from byte `from`.
    pub(crate) fn new(
        entry: &Entry<'_>,
        changes: &ValueChanges,
        now: Timestamp,
        (from, max_bytes): (usize, usize),
    ) -> Self {
        let labels = &entry.labels;
        let change = change_to_show(entry, changes);
        let rival = labels.rival.filter(|_| entry.superseded_by.is_none());
        let successor = entry
            .superseded_by
            .or(rival)
            .or(change.map(|change| change.position));
        let changed_key = change.and_then(|change| change.key.clone());
        let outdated_key = labels.outdated.first().map(|value| value.key.clone());
        let role = entry.role.map(|role| role.as_str().to_owned());
        Self {
            notebook: None,
            id: entry.position,
            date: entry.said_on.to_string(),
            status: status_of(entry, change, now),
            replaced_by: successor.filter(|&position| position != entry.position),
            key: labels.key.clone(),
            category: entry.category.clone(),
            tags: (!labels.tags.is_empty()).then(|| labels.tags.clone()),
            file: labels.file.clone(),
            title: labels.names.first().cloned(),
            heading: labels.heading.clone(),
            speaker: entry.speaker.clone().or(role),
            text: excerpt(&entry.text, from, max_bytes),
            pinned: entry.is_pinned,
            changed: changed_key.or(outdated_key),
        }
    }

    /// The card as `#12 2026-03-02 (pinned) key: text`. Any further lines are indented, so that
    /// none can pass for an entry.
    pub(crate) fn line(&self) -> String {
        let mut line = match &self.notebook {
            Some(name) => format!("{name} "),
            None => String::new(),
        };
        line += &format!("#{} {} {}", self.id, self.date, self.status_label());
        for name in [&self.page_citation(), &self.key, &self.speaker]
            .into_iter()
            .flatten()
        {
            line += &format!("{name}: ");
        }
        let text_lines: Vec<&str> = self.text.trim().lines().collect();
        line + &text_lines.join("\n  ")
    }

    /// The card's [`Self::line`], followed by its category, tags and file.
    pub(crate) fn labelled_line(&self) -> String {
        let mut labels = Vec::new();
        labels.extend(self.category.clone());
        labels.extend(self.tags.iter().flatten().map(|tag| format!("#{tag}")));
        let is_file_in_line = self.file == self.key || self.title.is_some();
        if !is_file_in_line {
            labels.extend(self.file.clone());
        }
        if labels.is_empty() {
            self.line()
        } else {
            format!("{}  [{}]", self.line().trim_end(), labels.join(" "))
        }
    }

    /// The status in brackets with a space after it, or nothing for an ordinary current entry.
    fn status_label(&self) -> String {
        let changed = self.changed.as_deref().unwrap_or("this");
        match (self.status, self.replaced_by) {
            (EntryStatus::Current, _) if self.pinned => "(pinned) ".to_owned(),
            (EntryStatus::Current, _) => String::new(),
            (EntryStatus::Archived, _) => "(archived) ".to_owned(),
            (EntryStatus::Uncertain, None) => format!("({changed} may have changed) "),
            (EntryStatus::Uncertain, Some(by)) => {
                format!("({changed} may have changed: see #{by}) ")
            }
            (EntryStatus::Outdated, None) => format!("(old {changed}: superseded) "),
            (EntryStatus::Outdated, Some(by)) => format!("(old {changed}: replaced by #{by}) "),
            (EntryStatus::Superseded, None) => "(old: superseded) ".to_owned(),
            (EntryStatus::Superseded, Some(by)) => format!("(old: replaced by #{by}) "),
        }
    }

    /// `path#heading`, for a section of a vault's page. Only a page has a title.
    fn page_citation(&self) -> Option<String> {
        match (&self.title, &self.file, &self.heading) {
            (Some(_), Some(file), Some(heading)) => Some(format!("{file}#{heading}")),
            (Some(_), Some(file), None) => Some(file.clone()),
            _ => None,
        }
    }
}

/// The later change to an entry, unless the entry's own marks say something more certain.
fn change_to_show<'a>(entry: &Entry<'_>, changes: &'a ValueChanges) -> Option<&'a LaterChange> {
    if entry.superseded_by.is_some() || entry.labels.rival.is_some() {
        return None;
    }
    let change = changes.later.get(&entry.position)?;
    (change.is_sure || entry.labels.outdated.is_empty()).then_some(change)
}

fn status_of(entry: &Entry<'_>, change: Option<&LaterChange>, now: Timestamp) -> EntryStatus {
    if entry.superseded_by.is_some() {
        EntryStatus::Superseded
    } else if change.is_some_and(|change| change.is_sure) || !entry.labels.outdated.is_empty() {
        EntryStatus::Outdated
    } else if change.is_some() || entry.labels.is_doubted || entry.labels.rival.is_some() {
        EntryStatus::Uncertain
    } else if entry.is_archived || has_aged_out(entry, now) {
        EntryStatus::Archived
    } else {
        EntryStatus::Current
    }
}

fn has_aged_out(entry: &Entry<'_>, now: Timestamp) -> bool {
    let is_lasting = entry.is_pinned
        || entry.is_lasting
        || entry.labels.key.is_some()
        || entry.labels.is_of_page();
    !is_lasting && entry.touched_at < now - FRESH_FOR
}

/// The whole of a text that fits, or else a part from byte `from`, with an ellipsis at each cut.
fn excerpt(text: &str, from: usize, max_bytes: usize) -> String {
    let start = if text.len() > max_bytes {
        text.floor_char_boundary(from)
    } else {
        0
    };
    let ellipsis = if start > 0 { "…" } else { "" };
    format!("{ellipsis}{}", start_of(&text[start..], max_bytes))
}
