//! The labels that a call may put on an entry, and their limits.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_messages::{Message, message};
use tomc_store::{Entry, label_key};
use ts_rs::TS;

use crate::core::limits::{checked_label, tags_in};
use crate::{Error, Result};

/// Every result shows all of its entry's tags, so there must be few.
const MAX_TAGS: usize = 20;

/// The labels that a call gives. A blank one clears that label.
#[derive(Debug, Clone, Default, Hash, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Labelling {
    /// decision, bug…; in a vault also source, evidence, person.
    pub category: Option<String>,
    pub tags: Option<Vec<String>>,
    /// A file it is about.
    pub file: Option<String>,
}

impl Labelling {
    /// Whether no label was given.
    pub(crate) fn is_empty(&self) -> bool {
        self.category.is_none() && self.tags.is_none() && self.file.is_none()
    }

    /// Sets the labels that were given, and leaves the rest.
    pub(crate) fn apply(&self, entry: &mut Entry<'_>) -> Result<()> {
        if let Some(category) = &self.category {
            let category = label_unless_blank(message!(notes.a_category), category)?;
            entry.category = category.map(|category| category.to_lowercase());
        }
        if let Some(file) = &self.file {
            entry.labels.file = label_unless_blank(message!(notes.a_path), file)?;
        }
        if let Some(tags) = &self.tags {
            entry.labels.tags = checked_tags(tags)?;
        }
        Ok(())
    }
}

fn label_unless_blank(what: Message, given: &str) -> Result<Option<String>> {
    if given.trim().is_empty() {
        return Ok(None);
    }
    Ok(Some(checked_label(what, given)?))
}

fn checked_tags(given: &[String]) -> Result<Vec<String>> {
    let mut tags = Vec::new();
    for tag in tags_in(given) {
        tags.extend(label_unless_blank(message!(notes.a_tag), tag)?);
    }
    let mut seen = HashSet::new();
    tags.retain(|tag| seen.insert(label_key(tag)));
    if tags.len() > MAX_TAGS {
        return Err(Error::invalid(
            message!(notes.too_many_tags, max_tags = MAX_TAGS),
            message!(notes.fix_too_many_tags),
        ));
    }
    Ok(tags)
}
