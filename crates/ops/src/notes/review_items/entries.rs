//! Checks each entry of an ordinary notebook for a missing successor, broken links and age.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use tomc_files::vault::{link_key, read_markdown};
use tomc_store::Entry;

use super::{Findings, name_of};
use crate::core::notebooks::BookResult;
use crate::notes::review_items::item::ReviewItemKind;

impl Findings<'_> {
    /// Checks every entry that is not archived. A page's sections are checked with their page.
    pub(super) fn check_entries(
        &mut self,
        entries: &[Entry<'_>],
        stale_before: Date,
    ) -> BookResult<()> {
        for entry in entries {
            if entry.is_archived || entry.labels.is_of_page() {
                continue;
            }
            let name = name_of(entry);
            if let Some(successor) = entry.superseded_by {
                if self.book.entry(successor)?.is_none() {
                    self.add(ReviewItemKind::BrokenSupersession, &name, "", &entry.text);
                }
                continue;
            }
            for link in links_of(entry) {
                if self.book.keyed(&link_key(&link))?.is_none() {
                    self.add(ReviewItemKind::BrokenLink, &name, &link, "");
                }
            }
            // An entry without a key ages out by itself, and a pinned one is meant to stay.
            let touched_on = last_touched_on(entry);
            if touched_on < stale_before && entry.labels.key.is_some() && !entry.is_pinned {
                self.add(
                    ReviewItemKind::Stale,
                    &name,
                    &touched_on.to_string(),
                    &entry.text,
                );
            }
        }
        Ok(())
    }
}

/// The keys that an entry links to, in its text or in the `links` field that an import gave it.
fn links_of(entry: &Entry<'_>) -> Vec<String> {
    let mut links = Vec::new();
    // Reading Markdown is slow, and most entries have no link.
    if entry.text.contains("[[") {
        links = read_markdown("", &entry.text).about.links;
    }
    if let Some(imported) = entry
        .labels
        .extra
        .get("links")
        .and_then(|links| links.as_str())
    {
        // A link with a colon is not a plain key.
        let keys = imported
            .split_whitespace()
            .filter(|link| !link.contains(':'));
        links.extend(keys.map(str::to_owned));
    }
    links
}

/// Being stored is not a touch, so an old note that was imported today is still old.
fn last_touched_on(entry: &Entry<'_>) -> Date {
    let touched_at = if entry.touched_at > entry.created_at {
        entry.touched_at
    } else {
        Timestamp::UNIX_EPOCH
    };
    entry
        .said_on
        .max(TimeZone::UTC.to_datetime(touched_at).date())
}
