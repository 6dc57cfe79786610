//! Keeps the items that were last found in each notebook, so that paging through a review or putting
//! an item aside does not compare all the notes again.

use std::collections::HashMap;

use jiff::civil::Date;
use tomc_store::NotebookHandle;

use super::find_items;
use super::item::ReviewItem;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::core::notebooks::BookResult;
use crate::{App, Result};

/// What a review depends on besides its notebook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Occasion {
    today: Date,
    embedded_entries: usize,
}

impl Occasion {
    pub(crate) fn now(app: &App) -> Result<Self> {
        let (_, embedded_entries) = app.store(|store| store.vector_counts())?;
        Ok(Self {
            today: app.today(),
            embedded_entries,
        })
    }
}

struct LastReview {
    /// The notebook's id and revision, and the occasion, for which the items were found.
    key: (i64, i64, Occasion),
    items: Vec<ReviewItem>,
}

/// The reviews, by the names of their notebooks.
#[derive(Default)]
pub(crate) struct LastReviews(HashMap<String, LastReview>);

impl KeptInMemory for LastReviews {
    const LIFETIME: KeptUntil = KeptUntil::AnyDeletion;
}

impl LastReviews {
    /// A notebook's items, which are found anew only if they may have changed.
    pub(crate) fn items_of(
        &mut self,
        book: &NotebookHandle<'_>,
        occasion: Occasion,
    ) -> BookResult<Vec<ReviewItem>> {
        let notebook = &book.notebook;
        let key = (notebook.id, notebook.revision, occasion);
        // The files of a vault or a shared folder can change while its notebook does not.
        if let Some(last) = self.0.get(&notebook.name)
            && last.key == key
            && !notebook.is_vault()
            && notebook.shared_folder.is_none()
        {
            return Ok(last.items.clone());
        }
        let items = find_items(book, occasion.today)?;
        let review = LastReview {
            key,
            items: items.clone(),
        };
        self.0.insert(notebook.name.clone(), review);
        Ok(items)
    }
}
