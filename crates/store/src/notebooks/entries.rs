//! Stores and deletes entries, and looks them up by position or key.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rusqlite::{Connection, Params, Row, named_params, params};
use tomc_engine::Role;

use crate::notebooks::{id_bounds, position_of, search_index};
use crate::{
    Entry, EntryTerms, Error, Labels, MAX_POSITION, NotebookHandle, Result, label_key, time_at,
};

/// The columns that [`NotebookHandle::read_entry`] reads. It takes them by their order, which is faster.
pub(super) const ENTRY_COLUMNS: &str = "entry.id, created_at, touched_at, said_on, role, \
    is_pinned, is_archived, superseded_by, sets_value OR sets_rule, is_corrected, is_moved_in, \
    category, speaker, labels, text";

impl NotebookHandle<'_> {
    /// Sets aside `count` positions that start at a multiple of `alignment`, and returns the first.
    pub fn reserve(&mut self, count: usize, alignment: usize) -> Result<usize> {
        let start = self.notebook.next_position.next_multiple_of(alignment);
        let end = start.saturating_add(count);
        if end >= MAX_POSITION {
            return Err(Error::NotebookFull);
        }
        self.mark_write(None)?;
        self.notebook.next_position = end;
        Ok(start)
    }

    /// Adds entries, each with its terms, at positions that were reserved for them.
    pub fn insert(&mut self, entries: &[Entry<'_>], all_terms: &[EntryTerms]) -> Result<()> {
        for (entry, terms) in entries.iter().zip(all_terms) {
            self.insert_row(entry, terms)?;
        }
        self.add_terms(entries, all_terms)
    }

    /// As [`Self::insert`], for entries that were written elsewhere and may have a key that is
    /// already in use here.
    pub fn take_in(&mut self, entries: &mut [Entry<'_>], all_terms: &[EntryTerms]) -> Result<()> {
        for (entry, terms) in entries.iter_mut().zip(all_terms) {
            self.settle_key(entry)?;
            self.insert_row(entry, terms)?;
        }
        self.add_terms(entries, all_terms)
    }

    /// Of two entries with one key, the one with the later date, or on one day the later time, is
    /// current.
    fn settle_key(&self, entry: &mut Entry<'_>) -> Result<()> {
        if entry.superseded_by.is_none()
            && let Some(key) = &entry.labels.key
            && let Some(mut rival) = self.keyed(key)?
        {
            let is_older = (entry.said_on, entry.created_at) < (rival.said_on, rival.created_at);
            if let Some(successor) = rival.superseded_by {
                // If the key's last value here was deleted, an older one must not take its place.
                let was_deleted = successor < entry.position && self.entry(successor)?.is_none();
                if was_deleted && is_older {
                    entry.superseded_by = Some(rival.position);
                }
            } else if is_older || (entry.is_archived && !rival.is_archived) {
                entry.superseded_by = Some(rival.position);
            } else {
                rival.superseded_by = Some(entry.position);
                self.update_state(&rival)?;
            }
        }
        Ok(())
    }

    fn insert_row(&mut self, entry: &Entry<'_>, terms: &EntryTerms) -> Result<()> {
        let is_taken = self
            .connection
            .prepare_cached("SELECT 1 FROM entry WHERE id = ?")?
            .exists([self.notebook.id_of(entry.position)])?;
        // A position that is unreserved or taken was reserved in a notebook that has since gone.
        if entry.position >= self.notebook.next_position || is_taken {
            return Err(Error::Replaced);
        }
        self.put_row(entry, terms)?;
        self.notebook.entries += 1;
        self.notebook.bytes += entry.text.len();
        Ok(())
    }

    /// Writes an entry's row. Any row that it had goes, and with it its vectors.
    pub(super) fn put_row(&self, entry: &Entry<'_>, terms: &EntryTerms) -> Result<()> {
        let close = |text: Option<&str>| text.map(|text| self.seal.close(text).into_owned());
        let labels = if entry.labels == Labels::default() {
            None
        } else {
            serde_json::to_string(&entry.labels).ok()
        };
        let mut insert = self.connection.prepare_cached(
            "INSERT OR REPLACE INTO entry
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
            terms.sets_value,
            terms.sets_rule,
            entry.labels.key.as_deref().map(|key| self.key_id(key)),
            close(entry.category.as_deref()),
            close(entry.speaker.as_deref()),
            close(labels.as_deref()),
            self.seal.close(&entry.text),
            entry.is_corrected,
            entry.is_moved_in,
        ])?;
        Ok(())
    }

    /// Deletes an entry's row, its terms and its vectors.
    pub(crate) fn remove(&mut self, entry: &Entry<'_>) -> Result<()> {
        self.connection
            .prepare_cached("DELETE FROM entry WHERE id = ?")?
            .execute([self.notebook.id_of(entry.position)])?;
        self.delete_terms(entry.position)?;
        self.note_deletion_for_folder(entry.position)?;
        self.notebook.entries -= 1;
        self.notebook.bytes = self.notebook.bytes.saturating_sub(entry.text.len());
        Ok(())
    }

    /// Stores an entry's pin, its place in the archive, its successor and when it was touched.
    pub fn update_state(&self, entry: &Entry<'_>) -> Result<()> {
        let mut update = self.connection.prepare_cached(
            "UPDATE entry SET is_pinned = ?, is_archived = ?, superseded_by = ?, is_corrected = ?,
                 touched_at = ?
             WHERE id = ?",
        )?;
        update.execute(params![
            entry.is_pinned,
            entry.is_archived,
            entry.superseded_by,
            entry.is_corrected,
            entry.touched_at.as_millisecond(),
            self.notebook.id_of(entry.position),
        ])?;
        self.mark_write(None)
    }

    /// The entry at a position, unless it has been deleted.
    pub fn entry(&self, position: usize) -> Result<Option<Entry<'static>>> {
        let mut found = self.entries_where("id = ?", [self.notebook.id_of(position)])?;
        Ok(found.pop())
    }

    /// The entry with this key that nothing has superseded, or failing that the newest.
    pub fn keyed(&self, key: &str) -> Result<Option<Entry<'static>>> {
        let condition = "id = coalesce(
            (SELECT max(id) FROM entry INDEXED BY current_by_key
                WHERE key_id = ?1 AND superseded_by ISNULL),
            (SELECT max(id) FROM entry WHERE key_id = ?1))";
        Ok(self.entries_where(condition, [self.key_id(key)])?.pop())
    }

    /// The entries with this key that nothing has superseded, oldest first. There are several only
    /// where two computers have each given the key a value.
    pub fn current_with_key(&self, key: &str) -> Result<Vec<Entry<'static>>> {
        let condition = "id IN (SELECT id FROM entry INDEXED BY current_by_key
            WHERE key_id = ? AND superseded_by ISNULL) ORDER BY id";
        self.entries_where(condition, [self.key_id(key)])
    }

    /// An entry with all that have its key, have superseded it or were superseded by it, oldest
    /// first.
    pub fn history(&self, entry: &Entry<'_>) -> Result<Vec<Entry<'static>>> {
        // The chain starts with the entry and its key, and grows by successors and predecessors.
        // Adding `:first_id` turns a position into an id.
        let condition = "id IN (WITH RECURSIVE chain(id) AS (
                SELECT :id
                UNION SELECT id FROM entry WHERE key_id = :key_id
                UNION SELECT :first_id + superseded_by FROM entry JOIN chain USING (id)
                    WHERE superseded_by NOTNULL
                UNION SELECT entry.id FROM chain
                    JOIN entry INDEXED BY entry_by_successor ON superseded_by = chain.id - :first_id
                    WHERE entry.id BETWEEN :first_id AND :last_id
            ) SELECT id FROM chain) ORDER BY superseded_by ISNULL, said_on, id";
        let (first_id, last_id) = self.notebook.id_bounds();
        let values = named_params! {
            ":id": self.notebook.id_of(entry.position),
            ":key_id": entry.labels.key.as_deref().map(|key| self.key_id(key)),
            ":first_id": first_id,
            ":last_id": last_id,
        };
        self.entries_where(condition, values)
    }

    /// The entries that the one at this position has superseded.
    pub(super) fn predecessors(&self, position: usize) -> Result<Vec<Entry<'static>>> {
        let condition = "id IN (SELECT id FROM entry INDEXED BY entry_by_successor
            WHERE superseded_by = ? AND id BETWEEN ? AND ?)";
        let (first_id, last_id) = self.notebook.id_bounds();
        self.entries_where(condition, (position, first_id, last_id))
    }

    /// Every entry, oldest first.
    pub fn entries(&self) -> Result<Vec<Entry<'static>>> {
        self.entries_where("id BETWEEN ? AND ? ORDER BY id", self.notebook.id_bounds())
    }

    /// How many entries that nothing has superseded each category has, the largest first.
    pub fn categories(&self) -> Result<Vec<(String, usize)>> {
        let mut query = self.connection.prepare_cached(
            "SELECT category, count(*) FROM entry
             WHERE id BETWEEN ? AND ? AND category NOTNULL AND superseded_by ISNULL
             GROUP BY category",
        )?;
        let mut rows = query.query(self.notebook.id_bounds())?;
        // A sealed category is different in every row, so the counts are added up again here.
        let mut counts = BTreeMap::<String, usize>::new();
        while let Some(row) = rows.next()? {
            let category = self.seal.open(row.get(0)?)?;
            *counts.entry(category).or_default() += row.get::<_, usize>(1)?;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        Ok(counts)
    }

    /// The number under which a key is looked up, even in a sealed notebook.
    fn key_id(&self, key: &str) -> i64 {
        self.seal.hash(self.notebook.id, &label_key(key))
    }

    fn entries_where(&self, condition: &str, values: impl Params) -> Result<Vec<Entry<'static>>> {
        let sql = format!("SELECT {ENTRY_COLUMNS} FROM entry WHERE {condition}");
        let mut query = self.connection.prepare_cached(&sql)?;
        query
            .query(values)?
            .and_then(|row| self.read_entry(row))
            .collect()
    }

    /// Reads a row of [`ENTRY_COLUMNS`].
    pub(super) fn read_entry(&self, row: &Row<'_>) -> Result<Entry<'static>> {
        let open = |column: usize| match row.get::<_, Option<String>>(column)? {
            Some(stored) => self.seal.open(stored).map(Some),
            None => Ok(None),
        };
        let said_on: String = row.get(3)?;
        let role: Option<String> = row.get(4)?;
        Ok(Entry {
            position: position_of(row.get(0)?),
            created_at: time_at(row, 1)?,
            touched_at: time_at(row, 2)?,
            said_on: said_on.parse().map_err(|_| Error::Damaged)?,
            role: role.and_then(|role| Role::from_name(&role)),
            is_pinned: row.get(5)?,
            is_archived: row.get(6)?,
            superseded_by: row.get(7)?,
            is_lasting: row.get(8)?,
            is_corrected: row.get(9)?,
            is_moved_in: row.get(10)?,
            category: open(11)?,
            speaker: open(12)?,
            labels: match open(13)? {
                Some(json) => serde_json::from_str(&json).map_err(|_| Error::Damaged)?,
                None => Labels::default(),
            },
            text: open(14)?.unwrap_or_default().into(),
        })
    }
}

/// Deletes a notebook from the main file, and counts the entries that it had there.
pub(crate) fn delete_notebook(main: &Connection, notebook_id: i64) -> Result<usize> {
    let entries = delete_entries(main, notebook_id)?;
    main.execute("DELETE FROM notebook WHERE id = ?", [notebook_id])?;
    Ok(entries)
}

/// Deletes a notebook's entries from one file, with their terms and vectors, and counts them.
pub(crate) fn delete_entries(connection: &Connection, notebook_id: i64) -> Result<usize> {
    search_index::delete_stored_terms(connection, notebook_id)?;
    let ids = id_bounds(notebook_id);
    Ok(connection.execute("DELETE FROM entry WHERE id BETWEEN ? AND ?", ids)?)
}
