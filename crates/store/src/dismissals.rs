//! The items of a review that the user has put aside.

use std::collections::HashSet;

use jiff::Timestamp;

use crate::{Book, Result};

impl Book<'_> {
    /// A short id for an item, which holds none of its words.
    pub fn item_id(&self, identity: &str) -> String {
        format!("r{:08x}", self.seal.hash(self.notebook.id, identity) as u32)
    }

    pub fn dismissed(&self, now: Timestamp) -> Result<HashSet<String>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT item FROM dismissal WHERE notebook_id = ? AND until > ?")?;
        Ok(query
            .query_map((self.notebook.id, now.as_millisecond()), |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn dismiss(&self, item: &str, until: Timestamp) -> Result<()> {
        Ok(self
            .connection
            .execute(
                "INSERT OR REPLACE INTO dismissal VALUES (?, ?, ?)",
                (self.notebook.id, item, until.as_millisecond()),
            )
            .map(drop)?)
    }
}
