//! Which past sessions the hooks have told each chat of, so that none is offered twice.

use tomc_engine::past::SessionNumber;

use crate::{Result, SessionIndex};

impl SessionIndex {
    /// Records the offer, and says whether it is new.
    pub fn offer(&self, session: SessionNumber, chat_id: &str) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO offer SELECT number, ? FROM session WHERE number = ?";
        Ok(self.connection.execute(sql, (chat_id, session.0))? > 0)
    }
}
