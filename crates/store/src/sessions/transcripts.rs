//! What is remembered of the assistants' transcripts: enough to list them without reading them
//! again.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{Connection, params};

use crate::{Result, Store, time_at};

/// A chat as it is listed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedChat {
    /// The file that holds the chat.
    pub path: String,
    pub client: String,
    pub id: String,
    /// It is empty if the user has chosen to keep the chat out.
    pub title: String,
    pub folder: Option<String>,
    pub last_active_at: Timestamp,
    /// The chat ended on a usage limit.
    pub is_at_limit: bool,
}

/// The chats that a file held when it had this size and time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedTranscript {
    pub size: u64,
    pub modified_at: Timestamp,
    pub chats: Vec<ListedChat>,
}

impl Store {
    /// Every file that has been listed, by its path.
    pub fn transcripts(&self) -> Result<HashMap<String, ListedTranscript>> {
        let mut files = HashMap::new();
        let mut query = self
            .connection
            .prepare_cached("SELECT * FROM transcript LEFT JOIN chat USING (path)")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let skimmed = ListedTranscript {
                size: row.get("size")?,
                modified_at: time_at(row, "modified_at")?,
                chats: Vec::new(),
            };
            let file = files.entry(row.get("path")?).or_insert(skimmed);
            if let Some(id) = row.get("id")? {
                file.chats.push(ListedChat {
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
        changes: &[(String, Option<ListedTranscript>)],
        purges: i64,
    ) -> Result<()> {
        self.write(|transaction| {
            if self.purges()? != purges {
                return Ok(());
            }
            for (path, listing) in changes {
                transaction
                    .prepare_cached("DELETE FROM transcript WHERE path = ?")?
                    .execute([path])?;
                if let Some(listing) = listing {
                    insert_transcript(transaction, path, listing)?;
                }
            }
            Ok(())
        })
    }
}

fn insert_transcript(main: &Connection, path: &str, listing: &ListedTranscript) -> Result<()> {
    main.prepare_cached("INSERT INTO transcript VALUES (?, ?, ?)")?
        .execute((path, listing.size, listing.modified_at.as_millisecond()))?;
    let mut insert_chat = main.prepare_cached("INSERT INTO chat VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for chat in &listing.chats {
        insert_chat.execute(params![
            path,
            chat.client,
            chat.id,
            chat.title,
            chat.folder,
            chat.last_active_at.as_millisecond(),
            chat.is_at_limit,
        ])?;
    }
    Ok(())
}
