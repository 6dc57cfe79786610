//! Keeps the full-text index in step with the entries. A sealed notebook's is only ever in memory.

use std::cell::RefCell;
use std::collections::HashMap;

use rusqlite::Connection;

use crate::{Entry, EntryTerms, Notebook, NotebookHandle, Result, notebooks};

const STORED_TABLE: &str = "entry_index";
const MEMORY_TABLE: &str = "sealed_index";

/// The state of a sealed notebook that its index in memory matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct IndexedAt {
    purges: i64,
    revision: i64,
}

/// The sealed notebooks that have an index in this connection's memory, by their ids.
#[derive(Debug, Default)]
pub(crate) struct MemoryIndexes(RefCell<HashMap<i64, IndexedAt>>);

impl MemoryIndexes {
    /// Has each index built again when it is next needed.
    pub(super) fn mark_all_outdated(&self) {
        self.0.borrow_mut().clear();
    }

    /// Lets go of the terms themselves too.
    pub(crate) fn drop_all(&self, main: &Connection) -> Result<()> {
        main.execute_batch(&format!("DROP TABLE IF EXISTS temp.{MEMORY_TABLE}"))?;
        self.mark_all_outdated();
        Ok(())
    }

    /// An index that was current has been given this change's terms, and so stays current.
    pub(super) fn follow_next_revision(&self, notebook: &Notebook) {
        if let Some(indexed_at) = self.0.borrow_mut().get_mut(&notebook.id)
            && indexed_at.revision == notebook.revision
        {
            indexed_at.revision += 1;
        }
    }
}

impl NotebookHandle<'_> {
    /// Makes entries findable. It takes a whole batch, since FTS5 writes out the terms that it has
    /// gathered whenever a row of `entry` is written in between.
    pub(super) fn add_terms(&self, entries: &[Entry<'_>], all_terms: &[EntryTerms]) -> Result<()> {
        if let Some(table) = self.table_in_step()? {
            self.insert_terms(table, entries, all_terms)?;
        }
        Ok(())
    }

    pub(super) fn delete_terms(&self, position: usize) -> Result<()> {
        if let Some(table) = self.table_in_step()? {
            self.connection
                .prepare_cached(&format!("DELETE FROM {table} WHERE rowid = ?"))?
                .execute([self.notebook.id_of(position)])?;
        }
        Ok(())
    }

    /// The table that a change must keep in step. An index in memory that is missing or behind needs
    /// none of that, since it is built whole when it is next needed.
    fn table_in_step(&self) -> Result<Option<&'static str>> {
        if !self.seal.is_on() {
            return Ok(Some(STORED_TABLE));
        }
        Ok(self.has_memory_index()?.then_some(MEMORY_TABLE))
    }

    /// The name of the table to search, which is brought up to date first if it is in memory.
    pub(super) fn search_table(&self) -> Result<&'static str> {
        if !self.seal.is_on() {
            return Ok(STORED_TABLE);
        }
        if !self.has_memory_index()? {
            self.build_memory_index()?;
        }
        Ok(MEMORY_TABLE)
    }

    /// Stores an entry whose labels have changed, and whose text has not.
    pub fn relabel(&self, entry: &Entry<'_>) -> Result<()> {
        self.delete_terms(entry.position)?;
        self.put_again(std::slice::from_ref(entry))?;
        self.mark_write(None)
    }

    /// Writes `entries`, which are all that the notebook has, again under its present seal.
    pub(crate) fn rewrite(&self, entries: &[Entry<'_>]) -> Result<()> {
        self.store.memory_indexes.mark_all_outdated();
        delete_stored_terms(self.connection, self.notebook.id)?;
        self.put_again(entries)
    }

    /// Works out every entry's terms again. The rows stay in place, so their vectors are kept.
    pub(crate) fn reindex(&self) -> Result<()> {
        delete_stored_terms(self.connection, self.notebook.id)?;
        let mut update = self
            .connection
            .prepare_cached("UPDATE entry SET sets_value = ?, sets_rule = ? WHERE id = ?")?;
        let entries = self.entries()?;
        let all_terms = EntryTerms::of(&entries);
        for (entry, terms) in entries.iter().zip(&all_terms) {
            let id = self.notebook.id_of(entry.position);
            update.execute((terms.sets_value, terms.sets_rule, id))?;
        }
        self.add_terms(&entries, &all_terms)
    }

    fn put_again(&self, entries: &[Entry<'_>]) -> Result<()> {
        let all_terms = EntryTerms::of(entries);
        for (entry, terms) in entries.iter().zip(&all_terms) {
            self.put_row(entry, terms)?;
        }
        self.add_terms(entries, &all_terms)
    }

    fn insert_terms(
        &self,
        table: &str,
        entries: &[Entry<'_>],
        all_terms: &[EntryTerms],
    ) -> Result<()> {
        let sql = format!("INSERT INTO {table} (rowid, terms) VALUES (?, ?)");
        let mut insert = self.connection.prepare_cached(&sql)?;
        for (entry, terms) in entries.iter().zip(all_terms) {
            insert.execute((self.notebook.id_of(entry.position), &terms.terms))?;
        }
        Ok(())
    }

    fn present_state(&self) -> Result<IndexedAt> {
        Ok(IndexedAt {
            purges: self.store.purges()?,
            revision: self.notebook.revision,
        })
    }

    fn has_memory_index(&self) -> Result<bool> {
        let indexes = self.store.memory_indexes.0.borrow();
        Ok(indexes.get(&self.notebook.id) == Some(&self.present_state()?))
    }

    fn build_memory_index(&self) -> Result<()> {
        let (first_id, last_id) = self.notebook.id_bounds();
        self.connection.execute_batch(&format!(
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp.{MEMORY_TABLE} USING fts5 (
                 terms, content = '', contentless_delete = 1, detail = none,
                 tokenize = \"ascii tokenchars '+#_'\");
             DELETE FROM {MEMORY_TABLE} WHERE rowid BETWEEN {first_id} AND {last_id}"
        ))?;
        let mut outcome = Ok(());
        EntryTerms::for_each_stored_batch(&self.entries()?, |entries, all_terms| {
            if outcome.is_ok() {
                outcome = self.insert_terms(MEMORY_TABLE, entries, all_terms);
            }
        });
        outcome?;
        let mut indexes = self.store.memory_indexes.0.borrow_mut();
        indexes.insert(self.notebook.id, self.present_state()?);
        Ok(())
    }
}

pub(crate) fn delete_stored_terms(connection: &Connection, notebook_id: i64) -> Result<()> {
    let sql = "DELETE FROM entry_index WHERE rowid BETWEEN ? AND ?";
    connection.execute(sql, notebooks::id_bounds(notebook_id))?;
    Ok(())
}
