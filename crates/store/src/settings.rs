//! Settings as named JSON values. Their meaning and defaults belong to the operations.

use rusqlite::Transaction;
use serde_json::{Map, Value};

use crate::{Result, Store};

pub(crate) const READ_TRANSCRIPTS: &str = "read_transcripts";

impl Store {
    /// The settings that have been changed.
    pub fn settings(&self) -> Result<Map<String, Value>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT name, value FROM setting")?;
        let rows = query.query_map([], |row| {
            Ok((
                row.get(0)?,
                serde_json::from_str(&row.get::<_, String>(1)?).unwrap_or_default(),
            ))
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn change_settings(&self, changes: &Map<String, Value>) -> Result<()> {
        self.write(|transaction| {
            changes
                .iter()
                .try_for_each(|(name, value)| set(transaction, name, value))
        })
    }
}

pub(crate) fn set(transaction: &Transaction<'_>, name: &str, value: &Value) -> Result<()> {
    Ok(transaction
        .execute(
            "INSERT OR REPLACE INTO setting VALUES (?, ?)",
            [name, &value.to_string()],
        )
        .map(drop)?)
}
