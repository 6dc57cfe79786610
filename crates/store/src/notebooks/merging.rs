//! Renames a notebook, and merges one into another.

use jiff::Timestamp;
use rusqlite::Connection;

use crate::notebooks::entries::delete_notebook;
use crate::notebooks::key_of;
use crate::{
    Address, EntryTerms, Error, Notebook, NotebookHandle, Purged, Result, Store, name_key, python,
    snapshots,
};

impl Store {
    /// Renames a notebook. The caller has checked that no other notebook has the new name.
    pub fn rename_notebook(&self, address: &Address, name: &str, now: Timestamp) -> Result<()> {
        self.write(|transaction| {
            let mut book = self.book_at(address)?.ok_or(Error::Replaced)?;
            // Rows of the Python TOMC under the old name would otherwise outlive a later deletion.
            python::take_over_notebook(&mut book, now)?;
            let old_key = key_of(transaction, &book.notebook.name)?;
            let key = key_of(transaction, name)?;
            transaction.execute(
                "UPDATE snapshot SET notebook_name = ?, notebook_key = ? WHERE notebook_key = ?",
                (name, &key, old_key),
            )?;
            transaction.execute(
                "UPDATE notebook SET name = ?, name_key = ? WHERE id = ?",
                (name, &key, book.notebook.id),
            )?;
            book.save(book.notebook.updated_at)
        })
    }

    /// Moves all that `from` has to the end of `into`, and deletes `from`. The counts are of what
    /// moved.
    pub fn merge_notebooks(
        &self,
        from: &Address,
        into: &Address,
        now: Timestamp,
    ) -> Result<Purged> {
        self.purge(|transaction| {
            let mut from = self.book_at(from)?.ok_or(Error::Replaced)?;
            let mut into = self.book_at(into)?.ok_or(Error::Replaced)?;
            python::take_over_notebook(&mut from, now)?;
            python::take_over_notebook(&mut into, now)?;

            let summaries = from.summaries()?;
            // The entries keep their spacing, so that each summary still covers a whole block.
            let largest_block = summaries
                .iter()
                .map(|(block, _)| block.len())
                .max()
                .unwrap_or(1);
            let start = into.reserve(from.notebook.next_position, largest_block)?;
            move_entries(&from, &mut into, start)?;
            for (block, text) in &summaries {
                into.set_summary(&(start + block.start..start + block.end), text)?;
            }
            let snapshots = snapshots::sources::hand_over(&from, &into, start)?;
            move_links(transaction, &from.notebook, &into.notebook)?;
            let entries = delete_notebook(transaction, from.notebook.id)?;
            into.save(now)?;
            Ok(Purged {
                notebooks: 1,
                entries,
                summaries: summaries.len(),
                snapshots,
                ..Purged::default()
            })
        })
    }

    /// The notebooks of `backup` that have since become `notebook`, under whatever name they had
    /// then.
    pub fn earlier_forms(&self, notebook: &Notebook, backup: &Store) -> Result<Vec<Notebook>> {
        let mut query = self
            .connection
            .prepare("SELECT created_at FROM merged_notebook WHERE notebook_id = ?")?;
        let merged: Vec<i64> = query
            .query_map([notebook.id], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        // A notebook keeps its time of creation when it is renamed, so that time identifies it.
        let is_earlier_form = |earlier: &Notebook| {
            !earlier.is_vault()
                && (name_key(&earlier.name) == name_key(&notebook.name)
                    || earlier.created_at == notebook.created_at
                    || merged.contains(&earlier.created_at.as_millisecond()))
        };
        Ok(backup
            .notebooks()?
            .into_iter()
            .filter(is_earlier_form)
            .collect())
    }
}

/// Copies the entries of `from` into the positions from `start` on, which have been reserved.
fn move_entries(
    from: &NotebookHandle<'_>,
    into: &mut NotebookHandle<'_>,
    start: usize,
) -> Result<()> {
    let mut entries = from.entries()?;
    for entry in &mut entries {
        entry.position += start;
        entry.superseded_by = entry.superseded_by.map(|successor| start + successor);
        entry.labels.rival = None;
        entry.is_moved_in = true;
    }
    let all_terms = EntryTerms::of(&entries);
    into.take_in(&mut entries, &all_terms)
}

/// Gives `into` the checkouts and the imports of `from`, and records that `from` has become it.
fn move_links(connection: &Connection, from: &Notebook, into: &Notebook) -> Result<()> {
    for table in ["checkout", "import_source", "merged_notebook"] {
        let sql = format!("UPDATE OR IGNORE {table} SET notebook_id = ? WHERE notebook_id = ?");
        connection.execute(&sql, (into.id, from.id))?;
    }
    connection.execute(
        "INSERT INTO merged_notebook VALUES (?, ?)",
        (into.id, from.created_at.as_millisecond()),
    )?;
    Ok(())
}
