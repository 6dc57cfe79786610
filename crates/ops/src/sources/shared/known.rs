//! Which entry has which id in a shared folder, and what the folder last said of it.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tomc_files::vault::shared::Marks;
use tomc_store::{Entry, NotebookHandle, Result, SharedRow};

/// This stands for the id of a successor that stays on the computer where it was written.
const UNSHARED_SUCCESSOR: &str = "unshared";

/// An entry's marks, as both the notebook and the folder had them when they were last compared.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Agreed {
    pub(super) marks: Marks,
    /// The time of the last change that they include.
    pub(super) changed: Option<Timestamp>,
}

impl Agreed {
    pub(super) fn row(&self, position: usize, id: &str) -> SharedRow {
        SharedRow {
            position,
            id: id.to_owned(),
            marks: Some(json!(self).to_string()),
            is_deletion_due: false,
        }
    }
}

/// The entries that have, or have had, a file.
#[derive(Default)]
pub(super) struct Known {
    pub(super) ids: HashMap<usize, String>,
    pub(super) positions: HashMap<String, usize>,
    /// Only an entry that is still in the folder has these.
    pub(super) agreed: HashMap<usize, Agreed>,
}

impl Known {
    pub(super) fn load(book: &NotebookHandle<'_>) -> Result<Self> {
        let mut known = Self::default();
        for row in book.shared_rows()? {
            if let Some(json) = row.marks {
                let agreed = serde_json::from_str(&json).map_err(|_| tomc_store::Error::Damaged)?;
                known.agreed.insert(row.position, agreed);
            }
            known.name(row.position, row.id);
        }
        Ok(known)
    }

    pub(super) fn name(&mut self, position: usize, id: String) {
        self.positions.insert(id.clone(), position);
        self.ids.insert(position, id);
    }

    /// The position of the entry with this id, if it is still in the folder.
    pub(super) fn shared_position(&self, id: &str) -> Option<usize> {
        let position = self.positions.get(id).copied();
        position.filter(|position| self.agreed.contains_key(position))
    }

    /// An entry's marks in the folder's terms.
    pub(super) fn marks_of(&self, entry: &Entry<'_>) -> Marks {
        let labels = &entry.labels;
        Marks {
            category: entry.category.clone(),
            tags: labels.tags.clone(),
            file: labels.file.clone(),
            pinned: entry.is_pinned,
            archived: entry.is_archived,
            superseded_by: self.successor_of(entry),
            corrected: entry.is_corrected,
            replaced: labels.is_replaced,
            doubted: labels.is_doubted,
            outdated: labels.outdated.iter().map(|value| json!(value)).collect(),
        }
    }

    /// A successor that the folder has named stays, if this computer lacks it or has deleted it.
    fn successor_of(&self, entry: &Entry<'_>) -> Option<String> {
        let successor = entry.superseded_by?;
        let agreed = self.agreed.get(&entry.position);
        let named = agreed.and_then(|agreed| agreed.marks.superseded_by.clone());
        let is_named_one_deleted = named.as_ref().is_some_and(|id| {
            self.positions.contains_key(id) && self.shared_position(id).is_none()
        });
        match self.ids.get(&successor) {
            Some(id) if successor != entry.position && !is_named_one_deleted => Some(id.clone()),
            _ => named.or_else(|| Some(UNSHARED_SUCCESSOR.to_owned())),
        }
    }

    /// Gives an entry the marks that the folder has. An entry whose successor is not here points at
    /// itself, so that it never passes for current.
    pub(super) fn apply(&self, marks: Marks, entry: &mut Entry<'_>) {
        let is_passed_on = entry.superseded_by.is_some_and(|own| own != entry.position);
        match &marks.superseded_by {
            None => entry.superseded_by = None,
            // The notebook has already put the deleted successor's own successor in its place.
            Some(id) if is_passed_on && self.shared_position(id).is_none() => {}
            Some(id) => {
                entry.superseded_by = self.positions.get(id).copied().or(Some(entry.position));
            }
        }
        entry.category = marks.category;
        entry.is_pinned = marks.pinned;
        entry.is_archived = marks.archived;
        entry.is_corrected = marks.corrected;
        let labels = &mut entry.labels;
        labels.tags = marks.tags;
        labels.file = marks.file;
        labels.is_replaced = marks.replaced;
        labels.is_doubted = marks.doubted;
        labels.outdated = serde_json::from_value(marks.outdated.into()).unwrap_or_default();
    }
}
