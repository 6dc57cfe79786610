//! What is remembered of the assistants' transcripts: enough to list them without reading them again.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::params;

use crate::{Result, Store, purge, time_at};

/// A chat as it is listed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub path: String,
    pub client: String,
    pub id: String,
    pub title: String,
    pub folder: Option<String>,
    pub last_active_at: Timestamp,
    pub is_at_limit: bool,
}

/// The chats that a file held when it had this size and time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skimmed {
    pub size: u64,
    pub modified_at: Timestamp,
    pub chats: Vec<Heading>,
}

impl Store {
    /// Every file that has been skimmed, by its path.
    pub fn transcripts(&self) -> Result<HashMap<String, Skimmed>> {
        let mut files = HashMap::new();
        let mut query = self
            .connection
            .prepare_cached("SELECT * FROM transcript LEFT JOIN chat USING (path)")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let skimmed = Skimmed {
                size: row.get("size")?,
                modified_at: time_at(row, "modified_at")?,
                chats: Vec::new(),
            };
            let file = files.entry(row.get("path")?).or_insert(skimmed);
            if let Some(id) = row.get("id")? {
                file.chats.push(Heading {
                    path: row.get("path")?,
                    client: row.get("client")?,
                    id,
                    title: row.get("title")?,
                    folder: row.get("folder")?,
                    last_active_at: time_at(row, "last_active_at")?,
                    is_at_limit: row.get("is_at_limit")?,
                });
            }
        }
        Ok(files)
    }

    /// Replaces what is known of each path, or drops it for `None`. Nothing is written if the count
    /// of purges is no longer `purges`, since the user may have just asked for all of it to go.
    pub fn update_transcripts(
        &self,
        changes: &[(String, Option<Skimmed>)],
        purges: i64,
    ) -> Result<()> {
        self.write(|transaction| {
            if purge::count(transaction)? != purges {
                return Ok(());
            }
            for (path, skimmed) in changes {
                transaction
                    .prepare_cached("DELETE FROM transcript WHERE path = ?")?
                    .execute([path])?;
                let Some(Skimmed {
                    size,
                    modified_at,
                    chats,
                }) = skimmed
                else {
                    continue;
                };
                let mut insert =
                    transaction.prepare_cached("INSERT INTO transcript VALUES (?, ?, ?)")?;
                insert.execute(params![path, size, modified_at.as_millisecond()])?;
                let mut insert =
                    transaction.prepare_cached("INSERT INTO chat VALUES (?, ?, ?, ?, ?, ?, ?)")?;
                for Heading {
                    client,
                    id,
                    title,
                    folder,
                    last_active_at,
                    is_at_limit,
                    ..
                } in chats
                {
                    insert.execute(params![
                        path,
                        client,
                        id,
                        title,
                        folder,
                        last_active_at.as_millisecond(),
                        is_at_limit
                    ])?;
                }
            }
            Ok(())
        })
    }
}
