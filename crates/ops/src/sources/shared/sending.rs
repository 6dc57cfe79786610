//! Writes to a shared folder what has changed in its notebook. A private entry, and one that holds a
//! secret, is left behind.

use std::collections::HashSet;
use std::ops::Range;

use jiff::{SignedDuration, Timestamp};
use tomc_engine::holds_secret;
use tomc_files::vault::shared::{Change, SharedEntry, SharedFolder, SharedSummary};
use tomc_store::{Entry, SharedRow};

use super::contents::NotebookContents;
use super::known::{Agreed, Known};
use crate::core::random::random_hex;

/// This many random hex digits keep two computers from choosing one name.
const UNIQUE_DIGITS: usize = 12;

/// What becomes of a shared entry whose file is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Missing {
    /// The file may be on its way, or on another branch, where a second one would clash with it.
    Leave,
    WriteAgain,
}

/// What has been written, and of which state of the notebook.
#[derive(Default)]
pub(super) struct Sent {
    pub(super) rows: Vec<SharedRow>,
    pub(super) entries: usize,
    pub(super) left_behind: Vec<usize>,
    pub(super) withdrawn: Vec<usize>,
    pub(super) revision: i64,
    pub(super) next_position: usize,
    /// No deletion is waiting to be written.
    pub(super) is_complete: bool,
}

struct Sender<'a> {
    folder: &'a mut SharedFolder,
    known: Known,
    now: Timestamp,
    sent: Sent,
}

/// `deleted_before` counts the deletions that the caller has already written.
pub(super) fn send(
    notebook: NotebookContents,
    folder: &mut SharedFolder,
    missing: Missing,
    deleted_before: usize,
    now: Timestamp,
) -> tomc_files::Result<Sent> {
    let sent = Sent {
        revision: notebook.revision,
        next_position: notebook.next_position,
        is_complete: notebook.due_deletions <= deleted_before,
        ..Sent::default()
    };
    let mut sender = Sender {
        folder,
        known: notebook.known,
        now,
        sent,
    };
    sender.write_entries(&notebook.entries, &notebook.private, missing)?;
    sender.write_summaries(&notebook.entries, notebook.summaries)?;
    Ok(sender.sent)
}

impl Sender<'_> {
    fn write_entries(
        &mut self,
        entries: &[Entry<'_>],
        private: &HashSet<usize>,
        missing: Missing,
    ) -> tomc_files::Result<()> {
        let must_stay = |entry: &Entry<'_>| private.contains(&entry.position) || entry.has_secret();
        let (shared, mut new): (Vec<&Entry<'_>>, Vec<_>) = entries
            .iter()
            .partition(|entry| self.known.agreed.contains_key(&entry.position));
        let staying = new.extract_if(.., |entry| must_stay(entry));
        self.sent.left_behind = staying.map(|entry| entry.position).collect();
        // Every id is chosen first, since an entry names its successor.
        for entry in &new {
            let id = format!("{}-{}", entry.said_on, random_hex(UNIQUE_DIGITS));
            self.known.name(entry.position, id);
        }
        for entry in new {
            self.write_entry(entry)?;
        }

        for entry in shared {
            let agreed = &self.known.agreed[&entry.position];
            let has_changed = self.known.marks_of(entry) != agreed.marks;
            let id = &self.known.ids[&entry.position];
            let is_missing = missing == Missing::WriteAgain && !self.folder.has_entry(id);
            if private.contains(&entry.position) || (has_changed && entry.has_secret()) {
                self.withdraw(entry);
            } else if is_missing {
                self.write_entry(entry)?;
            } else if has_changed {
                self.write_change(entry)?;
            }
        }
        Ok(())
    }

    fn write_entry(&mut self, entry: &Entry<'_>) -> tomc_files::Result<()> {
        let id = &self.known.ids[&entry.position];
        let agreed = Agreed {
            marks: self.known.marks_of(entry),
            changed: None,
        };
        self.folder.add_entry(&SharedEntry {
            id: id.clone(),
            number: entry.position,
            created: entry.created_at,
            day: entry.said_on,
            key: entry.labels.key.clone(),
            role: entry.role.map(|role| role.as_str().to_owned()),
            speaker: entry.speaker.clone(),
            copy_of: None,
            marks: agreed.marks.clone(),
            text: entry.text.to_string(),
            changed: None,
        })?;
        self.sent.entries += 1;
        self.sent.rows.push(agreed.row(entry.position, id));
        self.known.agreed.insert(entry.position, agreed);
        Ok(())
    }

    fn write_change(&mut self, entry: &Entry<'_>) -> tomc_files::Result<()> {
        let id = &self.known.ids[&entry.position];
        let before = &self.known.agreed[&entry.position];
        let marks = self.known.marks_of(entry);
        // Another computer's clock may be ahead, and a change must come after those that it has seen.
        let just_after = |time: Timestamp| time.checked_add(SignedDuration::from_millis(1)).ok();
        let time = before.changed.and_then(just_after).max(Some(self.now));
        let change = Change {
            entry: id.clone(),
            time: time.unwrap_or(self.now),
            marks: marks.changes_from(&before.marks),
        };
        self.folder
            .add_change(&change, &random_hex(UNIQUE_DIGITS))?;
        let agreed = Agreed {
            marks,
            changed: time,
        };
        self.sent.rows.push(agreed.row(entry.position, id));
        Ok(())
    }

    /// The entry stays here, and to the folder it is as good as deleted.
    fn withdraw(&mut self, entry: &Entry<'_>) {
        self.known.agreed.remove(&entry.position);
        self.sent.withdrawn.push(entry.position);
        self.sent.is_complete = false;
        self.sent.rows.push(SharedRow {
            position: entry.position,
            id: self.known.ids[&entry.position].clone(),
            marks: None,
            is_deletion_due: true,
        });
    }

    /// A summary may retell an entry that was left behind, and then stays too.
    fn write_summaries(
        &mut self,
        entries: &[Entry<'_>],
        summaries: Vec<(Range<usize>, String)>,
    ) -> tomc_files::Result<()> {
        for (block, text) in summaries {
            let index_of = |position| entries.partition_point(|entry| entry.position < position);
            let covered = &entries[index_of(block.start)..index_of(block.end)];
            let is_shared = |entry: &Entry<'_>| self.known.agreed.contains_key(&entry.position);
            if covered.is_empty() || !covered.iter().all(is_shared) {
                continue;
            }
            let id_of = |entry: &Entry<'_>| self.known.ids[&entry.position].clone();
            let summary = SharedSummary {
                entries: covered.iter().map(id_of).collect(),
                length: block.len(),
                time: self.now,
                text,
            };
            if !self.folder.has_summary(&summary) && !holds_secret(&summary.text) {
                self.folder
                    .add_summary(&summary, &random_hex(UNIQUE_DIGITS))?;
            }
        }
        Ok(())
    }
}
