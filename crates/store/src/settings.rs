//! Settings as named JSON values. Their meaning and defaults belong to the operations.

use std::path::Path;

use rusqlite::Connection;
use serde_json::{Map, Value};

use crate::database::connection::connect_without_waiting;
use crate::{Result, Store};

/// The store acts on these settings itself, so it knows their names.
pub(crate) const READ_TRANSCRIPTS: &str = "read_transcripts";
pub(crate) const SEARCH_SESSIONS: &str = "search_sessions";
pub(crate) const MODEL: &str = "model";

impl Store {
    /// The settings that have been changed.
    pub fn settings(&self) -> Result<Map<String, Value>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT name, value FROM setting")?;
        let rows = query.query_map([], |row| {
            let json: String = row.get("value")?;
            let value = serde_json::from_str(&json).unwrap_or_default();
            Ok((row.get("name")?, value))
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// One setting of the database at `path`, if it can be read at once. Unlike [`Self::open`],
    /// this never makes, checks or migrates the database, and never waits for it.
    pub fn peek_at_setting(path: &Path, name: &str) -> Option<Value> {
        let connection = connect_without_waiting(path).ok()?;
        let sql = "SELECT value FROM setting WHERE name = ?";
        let json: String = connection.query_row(sql, [name], |row| row.get(0)).ok()?;
        serde_json::from_str(&json).ok()
    }

    /// Stores these settings together, and leaves the others as they are.
    pub fn change_settings(&self, changes: &Map<String, Value>) -> Result<()> {
        self.revise_settings(|_| Ok(changes.clone()))
    }

    /// Stores the changes that `revise` makes of the settings, with no other write between the two.
    pub fn revise_settings(
        &self,
        revise: impl FnOnce(Map<String, Value>) -> Result<Map<String, Value>>,
    ) -> Result<()> {
        self.write(|transaction| {
            for (name, value) in revise(self.settings()?)? {
                set(transaction, &name, &value)?;
            }
            Ok(())
        })
    }

    /// The embedding model that the user has chosen, if any.
    pub(crate) fn model(&self) -> Result<Option<String>> {
        let settings = self.settings()?;
        let model = settings.get(MODEL).and_then(Value::as_str);
        Ok(model.map(str::to_owned))
    }
}

pub(crate) fn set(main: &Connection, name: &str, value: &Value) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO setting VALUES (?, ?)";
    main.execute(sql, [name, &value.to_string()])?;
    Ok(())
}

/// Stores a setting only if the user has not set it.
pub(crate) fn set_if_unset(main: &Connection, name: &str, value: &Value) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO setting VALUES (?, ?)";
    main.execute(sql, [name, &value.to_string()])?;
    Ok(())
}
