//! Finds the items that a review lists. Each submodule holds one family of checks.

mod comparisons;
mod entries;
pub(crate) mod item;
pub(crate) mod last_reviews;
mod pages;
mod shared;

use jiff::ToSpan;
use jiff::civil::Date;
use tomc_engine::past::RepeatedInstruction;
use tomc_messages::Message;
use tomc_store::{Entry, EntryFilter, EntryState, NotebookHandle};

use crate::core::notebooks::BookResult;
use crate::core::wording::{counted, one_line};
use crate::notes::review_items::item::{ReviewItem, ReviewItemKind};
use crate::sources::notebooks::pages_of;

/// A note that nobody has touched for a year may no longer be true.
const STALE_DAYS: i64 = 365;
// An item is one line of a list, so its texts are cut to these lengths.
const MAX_OTHER_CHARS: usize = 200;
const MAX_DETAIL_CHARS: usize = 120;

/// What a notebook's own entries and files give to review, dismissed or not.
fn find_items(book: &NotebookHandle<'_>, today: Date) -> BookResult<Vec<ReviewItem>> {
    let stale_before = today.saturating_sub(STALE_DAYS.days());
    let mut findings = Findings::new(book);
    let mut entries = book.entries()?;
    findings.check_entries(&entries, stale_before)?;
    findings.check_pages(&pages_of(book)?, stale_before);
    entries.retain(|entry| entry.superseded_by.is_none() && !entry.is_archived);
    findings.check_shared_folder(&entries)?;
    findings.compare(&entries)?;

    let mut items = findings.items;
    items.sort();
    items.dedup();
    Ok(items)
}

/// An item for each repeated instruction that no pinned entry gives.
pub(crate) fn unpinned_items(
    book: &NotebookHandle<'_>,
    repeated: &[RepeatedInstruction],
) -> BookResult<Vec<ReviewItem>> {
    let pinned = EntryFilter {
        entry_state: EntryState::Pinned,
        ..EntryFilter::default()
    };
    let pinned = book.newest(&pinned, usize::MAX, usize::MAX)?;
    let mut findings = Findings::new(book);
    let kind = ReviewItemKind::RepeatedInstruction;
    for RepeatedInstruction { text, sessions } in repeated {
        let text = one_line(text, MAX_OTHER_CHARS);
        if !pinned.iter().any(|entry| entry.text.contains(&text)) {
            // The count of sessions is no part of the id, so that a dismissed item stays dismissed.
            let id = book.item_id(&format!("{kind:?}\n{text}"));
            let sessions = counted(*sessions, "session");
            findings.add_with_id(id, kind, &sessions, Message::verbatim(text), "");
        }
    }
    Ok(findings.items)
}

/// The items that have been found so far in one notebook.
struct Findings<'a> {
    book: &'a NotebookHandle<'a>,
    items: Vec<ReviewItem>,
}

impl<'a> Findings<'a> {
    fn new(book: &'a NotebookHandle<'a>) -> Self {
        Self {
            book,
            items: Vec::new(),
        }
    }

    /// Adds an item. Its id is a hash of what it says, so a dismissed item returns if that changes.
    /// Dismissals are stored under the id, so the names of the kinds must not change.
    fn add(&mut self, kind: ReviewItemKind, entry: &str, other: &str, detail: &str) {
        let description = format!("{kind:?}\n{entry}\n{other}\n{detail}");
        let id = self.book.item_id(&description);
        let other = Message::verbatim(one_line(other, MAX_OTHER_CHARS));
        self.add_with_id(id, kind, entry, other, detail);
    }

    /// Adds an item for a file that was not read whole.
    fn add_unreadable(&mut self, path: &str, cause: Message) {
        let kind = ReviewItemKind::Unreadable;
        let id = self.book.item_id(&format!("{kind:?}\n{path}\n{cause}\n"));
        self.add_with_id(id, kind, path, cause, "");
    }

    fn add_with_id(
        &mut self,
        id: String,
        kind: ReviewItemKind,
        entry: &str,
        other: Message,
        detail: &str,
    ) {
        self.items.push(ReviewItem {
            kind,
            entry: entry.to_owned(),
            other,
            detail: one_line(detail, MAX_DETAIL_CHARS),
            id,
            notebook: self.book.notebook.name.clone(),
        });
    }
}

/// An item names an entry by its number, and a section by its page's path.
fn name_of(entry: &Entry<'_>) -> String {
    match entry.labels.page() {
        Some(path) => path.to_owned(),
        None => format!("#{}", entry.position),
    }
}
