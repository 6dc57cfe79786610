//! What a shared notebook remembers of its folder.

use rusqlite::{Connection, OptionalExtension, params};

use crate::notebooks::entry_id;
use crate::{Entry, Notebook, NotebookHandle, Result, Store, notebooks};

/// How far a notebook and its folder were in step, when they were last compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShareState {
    pub folder_stamp: Option<u64>,
    pub revision: Option<i64>,
    pub next_position: usize,
    /// How many pairs of entries wait for the user to choose between them.
    pub conflicts: usize,
}

/// An entry that has, or has had, a file in the folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedRow {
    pub position: usize,
    pub id: String,
    /// JSON that belongs to the caller. There is none once the entry has left the folder.
    pub marks: Option<String>,
    /// The entry has left the folder, and its file does not say so yet.
    pub is_deletion_due: bool,
}

impl Store {
    /// Shares a notebook in a folder. If it was shared in another, its entries keep their ids.
    pub fn share(&self, notebook_id: i64, folder: &str) -> Result<()> {
        let sql = "INSERT INTO share (notebook_id, folder) VALUES (?1, ?2)
            ON CONFLICT (notebook_id) DO UPDATE
                SET folder = ?2, folder_stamp = NULL, revision = NULL, next_position = 0";
        self.write_one(sql, (notebook_id, folder))
    }

    pub fn stop_sharing(&self, notebook_id: i64) -> Result<()> {
        self.write(|transaction| stop(transaction, notebook_id))
    }

    /// The shared notebooks that have changed since they were last written out.
    pub fn changed_shared_notebooks(&self) -> Result<Vec<Notebook>> {
        let mut query = self.connection.prepare_cached(
            "SELECT notebook.id FROM share JOIN notebook ON notebook.id = notebook_id
             WHERE share.revision IS NOT notebook.revision",
        )?;
        let ids = query.query_map([], |row| row.get(0))?;
        let ids: Vec<i64> = ids.collect::<rusqlite::Result<_>>()?;
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut changed = notebooks::all(&self.connection)?;
        changed.retain(|notebook| ids.contains(&notebook.id));
        Ok(changed)
    }

    /// Records what has been written to a notebook's folder. That is no change to the notebook.
    pub fn record_sharing(
        &self,
        notebook_id: i64,
        rows: &[SharedRow],
        state: ShareState,
    ) -> Result<()> {
        self.write(|transaction| {
            for row in rows {
                put_row(transaction, notebook_id, row)?;
            }
            transaction.execute(
                "UPDATE share SET folder_stamp = ?, revision = ?, next_position = ?, conflicts = ?
                 WHERE notebook_id = ?",
                params![
                    state.folder_stamp.map(u64::cast_signed),
                    state.revision,
                    state.next_position,
                    state.conflicts,
                    notebook_id,
                ],
            )?;
            Ok(())
        })
    }
}

impl NotebookHandle<'_> {
    /// There is none for a notebook that is not shared.
    pub fn share_state(&self) -> Result<Option<ShareState>> {
        let sql = "SELECT * FROM share WHERE notebook_id = ?";
        let read = |row: &rusqlite::Row<'_>| {
            let folder_stamp: Option<i64> = row.get("folder_stamp")?;
            Ok(ShareState {
                folder_stamp: folder_stamp.map(i64::cast_unsigned),
                revision: row.get("revision")?,
                next_position: row.get("next_position")?,
                conflicts: row.get("conflicts")?,
            })
        };
        let mut query = self.main().prepare_cached(sql)?;
        Ok(query.query_row([self.notebook.id], read).optional()?)
    }

    pub fn shared_rows(&self) -> Result<Vec<SharedRow>> {
        self.shared_rows_where("TRUE")
    }

    /// The rows of the entries that have left the folder, and whose files do not say so yet.
    pub fn due_deletions(&self) -> Result<Vec<SharedRow>> {
        self.shared_rows_where("is_deletion_due")
    }

    fn shared_rows_where(&self, condition: &str) -> Result<Vec<SharedRow>> {
        let mut query = self.main().prepare_cached(&format!(
            "SELECT position, id, marks, is_deletion_due FROM shared_entry
             WHERE notebook_id = ? AND {condition}"
        ))?;
        let rows = query.query_map([self.notebook.id], |row| {
            Ok(SharedRow {
                position: row.get(0)?,
                id: row.get(1)?,
                marks: row.get(2)?,
                is_deletion_due: row.get(3)?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn put_shared_row(&self, row: &SharedRow) -> Result<()> {
        put_row(self.main(), self.notebook.id, row)
    }

    /// Gives an entry the words that someone has typed into its file.
    pub fn reword(&mut self, entry: &mut Entry<'_>, text: &str) -> Result<()> {
        self.notebook.bytes = (self.notebook.bytes + text.len()).saturating_sub(entry.text.len());
        entry.text = text.to_owned().into();
        self.relabel(entry)
    }

    /// Drops the labels that the row of a deleted entry holds, and notes that its file must follow.
    pub(super) fn note_deletion_for_folder(&self, position: usize) -> Result<()> {
        if self.notebook.shared_folder.is_some() {
            self.main().execute(
                "UPDATE shared_entry SET marks = NULL, is_deletion_due = 1
                 WHERE notebook_id = ? AND position = ? AND marks NOTNULL",
                (self.notebook.id, position),
            )?;
        }
        Ok(())
    }
}

/// Drops all that a notebook remembers of its folder.
pub(crate) fn stop(main: &Connection, notebook_id: i64) -> Result<()> {
    main.execute("DELETE FROM share WHERE notebook_id = ?", [notebook_id])?;
    Ok(())
}

/// Another process may have deleted the entry while its file was written. The file must then follow.
fn put_row(main: &Connection, notebook_id: i64, row: &SharedRow) -> Result<()> {
    let is_overtaken = row.marks.is_some()
        && !main
            .prepare_cached("SELECT 1 FROM entry WHERE id = ?")?
            .exists([entry_id(notebook_id, row.position)])?;
    main.prepare_cached("INSERT OR REPLACE INTO shared_entry VALUES (?, ?, ?, ?, ?)")?
        .execute(params![
            notebook_id,
            row.position,
            row.id,
            row.marks.as_ref().filter(|_| !is_overtaken),
            row.is_deletion_due || is_overtaken,
        ])?;
    Ok(())
}
