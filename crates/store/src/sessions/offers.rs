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
            let mut new_offers = Vec::new();
            for &position in positions {
                if insert.execute((session_id, notebook_id, position))? > 0 {
                    new_offers.push(position);
                }
            }
            Ok(new_offers)
        })
    }

    /// Forgets what a session was told, because its model no longer has it.
    pub fn withdraw_offers(&self, session_id: &str) -> Result<()> {
        self.write_one("DELETE FROM offer WHERE session_id = ?", [session_id])
    }
}
