//! Entries: how they are stored, added and looked up. An entry's words never change; a correction succeeds it.

use std::borrow::Cow;
use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Params, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tomc_engine::{Message, Role};

use crate::index::Digest;
use crate::notebooks::position_of;
use crate::{Book, Error, Result};

pub(crate) const COLUMNS: &str = "entry.id, created_at, touched_at, said_on, role, is_pinned, is_archived, superseded_by, \
    sets_value OR sets_rule, category, speaker, labels, text, is_corrected, is_moved_in";
/// A key's value of at most this length, with no full stop, is a bare value rather than a note about it.
const BARE_VALUE_BYTES: usize = 40;
/// The engine reads this in place of a value that no longer holds.
const OUTDATED: &str = "[outdated]";

/// A value within an entry that a later entry changed, before that later entry was deleted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutdatedValue {
    pub key: String,
    /// Where the value stands in the entry's text.
    pub bytes: Range<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// For a section of a vault's page: its heading, and the page's title and aliases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// In the order of the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outdated: Vec<OutdatedValue>,
    /// A later entry may have changed it, and that entry has been deleted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_doubted: bool,
    /// What an import had that we have no use for.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub extra: Map<String, Value>,
}

impl Labels {
    pub fn is_of_page(&self) -> bool {
        !self.names.is_empty()
    }

    /// The path of the vault's page that it is a section of.
    pub fn page(&self) -> Option<&str> {
        self.file.as_deref().filter(|_| self.is_of_page())
    }

    /// Its file, with its heading if it has one.
    pub fn citation(&self) -> Option<String> {
        let file = self.file.clone()?;
        Some(
            self.heading
                .as_ref()
                .map_or(file.clone(), |heading| format!("{file}#{heading}")),
        )
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    pub position: usize,
    pub text: Cow<'a, str>,
    /// These two are for a message of a chat.
    pub role: Option<Role>,
    pub speaker: Option<String>,
    pub said_on: Date,
    pub category: Option<String>,
    pub labels: Labels,
    pub created_at: Timestamp,
    pub touched_at: Timestamp,
    pub is_pinned: bool,
    pub is_archived: bool,
    pub superseded_by: Option<usize>,
    /// Its successor is the same note in other words, and not a new value.
    pub is_corrected: bool,
    /// It was first written in another notebook, so its position does not tell when it was said.
    pub is_moved_in: bool,
    /// It gives a value or a standing rule. The store works this out.
    pub is_lasting: bool,
}

impl<'a> Entry<'a> {
    pub fn new(
        Message {
            role,
            name,
            date,
            text,
        }: Message<'a>,
        today: Date,
        now: Timestamp,
    ) -> Self {
        Self {
            text,
            role,
            speaker: name,
            said_on: date.day().unwrap_or(today),
            created_at: now,
            touched_at: now,
            ..Self::default()
        }
    }

    /// How the engine reads it: a note is titled with its key and file, and a bare value is assigned to its key.
    pub fn message(&self) -> Message<'_> {
        let (key, file, text) = (&self.labels.key, &self.labels.citation(), self.text.trim());
        let is_bare = text.len() <= BARE_VALUE_BYTES
            && text.split(' ').count() <= 3
            && !text.contains(['\n', '=', '＝', '。'])
            && !text.ends_with('.');
        let assigned = key
            .as_ref()
            .filter(|_| is_bare)
            .map(|key| format!("{key} = {text}"));
        let title = [
            key.as_deref().filter(|_| !is_bare),
            file.as_deref().filter(|_| file != key),
            self.speaker.as_deref(),
            self.is_archived.then_some("archived"),
            self.labels.is_doubted.then_some("may have changed"),
        ];
        let title = Some(title.into_iter().flatten().collect::<Vec<_>>().join(", "))
            .filter(|title| !title.is_empty());
        Message {
            role: self.role,
            name: if self.role.is_some() {
                self.speaker.clone()
            } else {
                title
            },
            date: Some(self.said_on).into(),
            text: assigned.map_or_else(|| self.text_that_holds(), Cow::Owned),
        }
    }

    /// Its text, with a mark in place of each outdated value.
    fn text_that_holds(&self) -> Cow<'_, str> {
        let mut text = Cow::Borrowed(&*self.text);
        for value in self.labels.outdated.iter().rev() {
            if text.get(value.bytes.clone()).is_some() {
                text.to_mut().replace_range(value.bytes.clone(), OUTDATED);
            }
        }
        text
    }
}

/// Keys, categories and tags match without regard to case, or to what parts their words.
pub fn label_key(label: &str) -> String {
    label
        .trim()
        .to_lowercase()
        .replace([' ', '_'], "-")
        .replace('\\', "/")
}

impl Book<'_> {
    /// Sets aside `count` positions that start at a multiple of `alignment`, and returns the first.
    pub fn reserve(&mut self, count: usize, alignment: usize) -> Result<usize> {
        let start = self.notebook.next_position.next_multiple_of(alignment);
        self.mark_write(None)?;
        self.notebook.next_position = start
            .checked_add(count)
            .filter(|&end| end < crate::MAX_POSITION)
            .ok_or(Error::NotebookFull)?;
        Ok(start)
    }

    /// Adds entries at positions that were reserved for them.
    pub fn insert(&mut self, entries: &[Entry<'_>], digests: &[Digest]) -> Result<()> {
        for (entry, digest) in entries.iter().zip(digests) {
            let mut taken = self
                .connection
                .prepare_cached("SELECT 1 FROM entry WHERE id = ?")?;
            if entry.position >= self.notebook.next_position
                || taken.exists([self.notebook.id_of(entry.position)])?
            {
                return Err(Error::Replaced);
            }
            self.put(entry, digest)?;
            self.notebook.entries += 1;
            self.notebook.bytes += entry.text.len();
        }
        Ok(())
    }

    /// Adds an entry that was written elsewhere. Of two entries with one key, the one with the later date, or on
    /// one day the later time, is current.
    pub fn take_in(&mut self, mut entry: Entry<'_>, digest: Digest) -> Result<()> {
        if let (Some(key), None) = (&entry.labels.key, entry.superseded_by)
            && let Some(rival) = self.keyed(key)?
        {
            let is_older = (entry.said_on, entry.created_at) < (rival.said_on, rival.created_at);
            match rival.superseded_by {
                None if is_older || (entry.is_archived && !rival.is_archived) => {
                    entry.superseded_by = Some(rival.position)
                }
                None => self.update_state(&Entry {
                    superseded_by: Some(entry.position),
                    ..rival
                })?,
                // The key's last value here has been deleted, and one from before that must not take its place.
                Some(successor)
                    if is_older
                        && successor < entry.position
                        && self.entry(successor)?.is_none() =>
                {
                    entry.superseded_by = Some(rival.position);
                }
                Some(_) => {}
            }
        }
        self.insert(&[entry], &[digest])
    }

    pub(crate) fn put(&self, entry: &Entry<'_>, digest: &Digest) -> Result<()> {
        let close = |text: Option<&str>| text.map(|text| self.seal.close(text).into_owned());
        let labels = serde_json::to_string(&entry.labels)
            .ok()
            .filter(|_| entry.labels != Labels::default());
        let mut insert = self.connection.prepare_cached(
            "INSERT OR REPLACE INTO entry VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        insert.execute(params![
            self.notebook.id_of(entry.position),
            entry.created_at.as_millisecond(),
            entry.touched_at.as_millisecond(),
            entry.said_on.to_string(),
            entry.role.map(Role::as_str),
            entry.is_pinned,
            entry.is_archived,
            entry.superseded_by,
            digest.sets_value,
            digest.sets_rule,
            entry.labels.key.as_deref().map(|key| self.key_id(key)),
            close(entry.category.as_deref()),
            close(entry.speaker.as_deref()),
            close(labels.as_deref()),
            self.seal.close(&entry.text),
            entry.is_corrected,
            entry.is_moved_in,
        ])?;
        self.index(entry.position, &digest.terms)
    }

    /// Takes out its row, its terms and the summaries that cover it, and says how many of those there were.
    pub(crate) fn remove(&mut self, entry: &Entry<'_>) -> Result<usize> {
        for sql in [
            "DELETE FROM entry WHERE id = ?",
            "DELETE FROM entry_index WHERE rowid = ?",
        ] {
            self.connection
                .prepare_cached(sql)?
                .execute([self.notebook.id_of(entry.position)])?;
        }
        self.notebook.entries -= 1;
        self.notebook.bytes = self.notebook.bytes.saturating_sub(entry.text.len());
        self.drop_summaries_over(entry.position)
    }

    /// Stores its pin, its place in the archive, its successor and when it was touched.
    pub fn update_state(&self, entry: &Entry<'_>) -> Result<()> {
        let mut update = self.connection.prepare_cached(
            "UPDATE entry SET is_pinned = ?, is_archived = ?, superseded_by = ?, is_corrected = ?, touched_at = ? WHERE id = ?",
        )?;
        let (touched_at, id) = (
            entry.touched_at.as_millisecond(),
            self.notebook.id_of(entry.position),
        );
        update.execute(params![
            entry.is_pinned,
            entry.is_archived,
            entry.superseded_by,
            entry.is_corrected,
            touched_at,
            id
        ])?;
        self.mark_write(None)
    }

    pub fn entry(&self, position: usize) -> Result<Option<Entry<'static>>> {
        Ok(self
            .entries_where("id = ?", [self.notebook.id_of(position)])?
            .pop())
    }

    /// The entry with this key that nothing has superseded, or failing that the newest.
    pub fn keyed(&self, key: &str) -> Result<Option<Entry<'static>>> {
        let sql = "id = coalesce((SELECT max(id) FROM entry INDEXED BY current_by_key WHERE key_id = ?1 AND superseded_by ISNULL),
            (SELECT max(id) FROM entry WHERE key_id = ?1))";
        Ok(self.entries_where(sql, [self.key_id(key)])?.pop())
    }

    /// Every entry that has superseded this one or been superseded by it, or has its key; itself too, oldest first.
    pub fn history(&self, entry: &Entry<'_>) -> Result<Vec<Entry<'static>>> {
        let sql = "id IN (WITH RECURSIVE chain(id) AS (
                SELECT ?1 UNION SELECT id FROM entry WHERE key_id = ?2
                UNION SELECT ?3 + superseded_by FROM entry JOIN chain USING (id) WHERE superseded_by NOTNULL
                UNION SELECT entry.id FROM chain JOIN entry INDEXED BY entry_by_successor ON superseded_by = chain.id - ?3
                    WHERE entry.id BETWEEN ?3 AND ?4
            ) SELECT id FROM chain) ORDER BY superseded_by ISNULL, said_on, id";
        let (key_id, ids) = (
            entry.labels.key.as_deref().map(|key| self.key_id(key)),
            self.notebook.ids(),
        );
        self.entries_where(
            sql,
            params![
                self.notebook.id_of(entry.position),
                key_id,
                ids.start(),
                ids.end()
            ],
        )
    }

    /// Every entry, oldest first.
    pub fn entries(&self) -> Result<Vec<Entry<'static>>> {
        self.entries_where(
            "id BETWEEN ? AND ? ORDER BY id",
            self.notebook.ids().into_inner(),
        )
    }

    /// How many entries that nothing has superseded each category has, the largest first.
    pub fn categories(&self) -> Result<Vec<(String, usize)>> {
        let mut query = self.connection.prepare_cached(
            "SELECT category, count(*) FROM entry WHERE id BETWEEN ? AND ? AND category NOTNULL AND superseded_by ISNULL GROUP BY 1",
        )?;
        let mut counts = std::collections::BTreeMap::<String, usize>::new();
        for row in query.query_map(self.notebook.ids().into_inner(), |row| {
            Ok((row.get(0)?, row.get::<_, usize>(1)?))
        })? {
            let (category, count) = row?;
            *counts.entry(self.seal.open(category)?).or_default() += count;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Ok(counts)
    }

    fn key_id(&self, key: &str) -> i64 {
        self.seal.hash(self.notebook.id, &label_key(key))
    }

    fn entries_where(&self, condition: &str, values: impl Params) -> Result<Vec<Entry<'static>>> {
        let mut query = self
            .connection
            .prepare_cached(&format!("SELECT {COLUMNS} FROM entry WHERE {condition}"))?;
        query
            .query(values)?
            .and_then(|row| self.read_entry(row))
            .collect()
    }

    pub(crate) fn read_entry(&self, row: &Row<'_>) -> Result<Entry<'static>> {
        let open = |column: usize| {
            row.get::<_, Option<String>>(column)?
                .map(|stored| self.seal.open(stored))
                .transpose()
        };
        let time = |column: usize| {
            row.get(column)
                .map(|time| Timestamp::from_millisecond(time).unwrap_or_default())
        };
        Ok(Entry {
            position: position_of(row.get(0)?),
            created_at: time(1)?,
            touched_at: time(2)?,
            said_on: row
                .get::<_, String>(3)?
                .parse()
                .map_err(|_| Error::Damaged)?,
            role: row
                .get::<_, Option<String>>(4)?
                .and_then(|role| Role::from_name(&role)),
            is_pinned: row.get(5)?,
            is_archived: row.get(6)?,
            superseded_by: row.get(7)?,
            is_lasting: row.get(8)?,
            is_corrected: row.get(13)?,
            is_moved_in: row.get(14)?,
            category: open(9)?,
            speaker: open(10)?,
            labels: open(11)?
                .map_or(Ok(Labels::default()), |json| serde_json::from_str(&json))
                .map_err(|_| Error::Damaged)?,
            text: open(12)?.unwrap_or_default().into(),
        })
    }
}

impl Book<'_> {
    /// Works out every entry's terms again. Its rows stay in place, so their vectors are kept.
    pub(crate) fn reindex(&self) -> Result<()> {
        let ids = self.notebook.ids().into_inner();
        self.connection
            .execute("DELETE FROM entry_index WHERE rowid BETWEEN ? AND ?", ids)?;
        let mut update = self
            .connection
            .prepare_cached("UPDATE entry SET sets_value = ?, sets_rule = ? WHERE id = ?")?;
        let entries = self.entries()?;
        for (entry, digest) in entries.iter().zip(Digest::of(&entries)) {
            update.execute((
                digest.sets_value,
                digest.sets_rule,
                self.notebook.id_of(entry.position),
            ))?;
            self.index(entry.position, &digest.terms)?;
        }
        Ok(())
    }
}
