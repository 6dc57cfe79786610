//! Which entries are private: given only when they are asked for, and never shared.

use std::collections::HashSet;

use crate::{EntryFilter, NotebookHandle, Result};

const PRIVATE_TAG: &str = "private";

impl NotebookHandle<'_> {
    /// The entries with the private tag, or with one nested under it, and their earlier wordings.
    pub fn private_positions(&self) -> Result<HashSet<usize>> {
        let tagged = EntryFilter {
            tags: &[PRIVATE_TAG.to_owned()],
            ..EntryFilter::default()
        };
        let mut unfollowed = self.positions(&tagged, usize::MAX)?;
        let mut private: HashSet<usize> = unfollowed.iter().copied().collect();
        while let Some(position) = unfollowed.pop() {
            for earlier in self.predecessors(position)? {
                if earlier.is_earlier_wording() && private.insert(earlier.position) {
                    unfollowed.push(earlier.position);
                }
            }
        }
        Ok(private)
    }
}
