//! The items of a review that the user has put aside.

use std::collections::HashSet;

use jiff::Timestamp;

use crate::{NotebookHandle, Result, Store};

impl NotebookHandle<'_> {
    /// A short id for an item, which holds none of its words.
    pub fn item_id(&self, identity: &str) -> String {
        format!("r{:08x}", self.seal.hash(self.notebook.id, identity) as u32)
    }

    /// The ids of the items that are put aside at this time.
    pub fn dismissed(&self, now: Timestamp) -> Result<HashSet<String>> {
        let mut query = self
            .main()
            .prepare_cached("SELECT item FROM dismissal WHERE notebook_id = ? AND until > ?")?;
        let rows = query.query_map((self.notebook.id, now.as_millisecond()), |row| row.get(0))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn forget_dismissals(&self) -> Result<()> {
        let sql = "DELETE FROM dismissal WHERE notebook_id = ?";
        self.main().execute(sql, [self.notebook.id])?;
        Ok(())
    }
}

impl Store {
    /// Puts an item aside until a time. A time in the past brings it back. This does not count as a
    /// change to the notebook.
    pub fn dismiss(&self, notebook_id: i64, item: &str, until: Timestamp) -> Result<()> {
        self.write_one(
            "INSERT OR REPLACE INTO dismissal VALUES (?, ?, ?)",
            (notebook_id, item, until.as_millisecond()),
        )
    }
}
