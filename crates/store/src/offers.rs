//! What the hooks have told each session, so that nothing is said twice.

use crate::{Result, Store};

impl Store {
    /// Records the offers, and returns those that are new. `None` stands for the notebook itself.
    pub fn offer(
        &self,
        session_id: &str,
        notebook_id: i64,
        positions: &[Option<usize>],
    ) -> Result<Vec<Option<usize>>> {
        self.write(|transaction| {
            let mut insert = transaction
                .prepare_cached("INSERT OR IGNORE INTO offer VALUES (?, ?, coalesce(?, -1))")?;
            let is_new = |&position: &Option<usize>| {
                insert
                    .execute((session_id, notebook_id, position))
                    .map(|added| (added > 0).then_some(position))
                    .transpose()
            };
            Ok(positions
                .iter()
                .filter_map(is_new)
                .collect::<rusqlite::Result<_>>()?)
        })
    }

    /// For a session whose model no longer has what it was told.
    pub fn withdraw_offers(&self, session_id: &str) -> Result<()> {
        self.write(|transaction| {
            Ok(transaction
                .execute("DELETE FROM offer WHERE session_id = ?", [session_id])
                .map(drop)?)
        })
    }
}
