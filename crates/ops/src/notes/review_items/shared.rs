//! Checks a shared notebook for conflicts between computers, and its folder for files that are
//! missing or have not arrived whole.

use tomc_messages::message;
use tomc_store::Entry;

use super::comparisons::both_quoted;
use super::{Findings, name_of};
use crate::core::notebooks::BookResult;
use crate::notes::review_items::item::ReviewItemKind;
use crate::sources::shared::Share;

impl Findings<'_> {
    pub(super) fn check_shared_folder(&mut self, current: &[Entry<'_>]) -> BookResult<()> {
        for entry in current {
            if let Some(position) = entry.labels.rival
                && let Some(rival) = self.book.entry(position)?
                && (position < entry.position || rival.labels.rival != Some(entry.position))
            {
                let detail = both_quoted(&entry.text, &rival.text);
                self.add(
                    ReviewItemKind::Conflict,
                    &name_of(entry),
                    &name_of(&rival),
                    &detail,
                );
            }
        }
        // The reply says so if the whole folder is away.
        let Some(Ok(mut folder)) = Share::of(&self.book.notebook).map(|share| share.list()) else {
            return Ok(());
        };
        for path in folder.read(&[]).unreadable {
            self.add_unreadable(&path, message!(sharing.file_not_whole));
        }
        for row in self.book.shared_rows()? {
            if row.marks.is_some() && !folder.has_entry(&row.id) {
                self.add_unreadable(
                    &format!("#{}", row.position),
                    message!(sharing.file_missing),
                );
            }
        }
        Ok(())
    }
}
