//! What was read of a document, and which of its parts were not.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, SavedMessage, message};

use crate::error::{Error, Result};
use crate::sections::{PageSection, sections_of};

/// A report names this many parts for each cause, and counts the rest.
const MAX_NAMED_PARTS: usize = 5;

/// The text of a document.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Extracted {
    pub sections: Vec<PageSection>,
    /// Each part that was not read, with the cause.
    unread: Vec<(SavedMessage, SavedMessage)>,
}

impl From<Vec<PageSection>> for Extracted {
    fn from(sections: Vec<PageSection>) -> Self {
        Self {
            sections,
            unread: Vec::new(),
        }
    }
}

impl Extracted {
    /// A sentence that names the parts that were not read, if there are any.
    pub fn problem(&self) -> Option<Message> {
        if self.unread.is_empty() {
            return None;
        }
        Some(message!(documents.not_read, parts = self.unread_parts()))
    }

    fn unread_parts(&self) -> Message {
        let mut by_cause = IndexMap::<&SavedMessage, Vec<&SavedMessage>>::new();
        for (part, cause) in &self.unread {
            by_cause.entry(cause).or_default().push(part);
        }
        Message::statements(by_cause.into_iter().map(|(cause, mut parts)| {
            parts.dedup();
            let others = parts.split_off(parts.len().min(MAX_NAMED_PARTS)).len();
            let parts = Message::list(parts.into_iter().map(|part| part.clone().into()));
            if others == 0 {
                message!(documents.parts, parts, cause)
            } else {
                message!(documents.parts_and_more, parts, others, cause)
            }
        }))
    }

    pub(super) fn add(&mut self, heading: &str, text: &str) {
        self.sections.extend(sections_of(Some(heading), text));
    }

    /// Adds a text that a document may have many times over, as it has a header for each of its
    /// sections.
    pub(super) fn add_once(&mut self, heading: &str, text: &str) {
        for section in sections_of(Some(heading), text) {
            if !self.sections.contains(&section) {
                self.sections.push(section);
            }
        }
    }

    pub(super) fn note_unread(&mut self, part: Message, cause: Message) {
        self.unread.push((part.into(), cause.into()));
    }

    pub(super) fn unless_nothing_was_read(self) -> Result<Self> {
        if self.sections.is_empty() && !self.unread.is_empty() {
            return Err(Error::Unextracted(self.unread_parts()));
        }
        Ok(self)
    }
}

/// The error for a document that its parser refuses. The parser's own message may quote the file.
pub(super) fn damaged() -> Error {
    Error::Unextracted(message!(documents.damaged_or_locked))
}
