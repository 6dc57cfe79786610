//! Which checkouts of a project each notebook belongs to. Matching a folder to one is the caller's
//! job.

use jiff::Timestamp;
use rusqlite::{Connection, params};

use crate::{Result, Store, time_at};

/// The marks by which a checkout is known again.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marks {
    /// Its Git folder, or its own. A checkout on another computer has none.
    pub place: Option<String>,
    /// What names that folder on its disk, and survives a move.
    pub stamp: Option<String>,
    /// Where its origin is, without credentials.
    pub remote: Option<String>,
    /// A hash of its first reflog line, which survives a copy.
    pub reflog_line: Option<String>,
    /// Its first commit, which is known only from an export.
    pub root_commit: Option<String>,
}

/// One copy of a project on a disk, and the notebook that it uses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    pub id: i64,
    pub notebook_id: i64,
    pub notebook_name: String,
    pub marks: Marks,
    pub linked_at: Timestamp,
}

impl Store {
    /// Every checkout, the most recently linked first.
    pub fn checkouts(&self) -> Result<Vec<Checkout>> {
        let mut query = self.connection.prepare_cached(
            "SELECT checkout.*, name FROM checkout JOIN notebook ON notebook.id = notebook_id
             ORDER BY checkout.id DESC",
        )?;
        let rows = query.query_map([], |row| {
            let marks = Marks {
                place: row.get("place")?,
                stamp: row.get("stamp")?,
                remote: row.get("remote")?,
                reflog_line: row.get("reflog_line")?,
                root_commit: row.get("root_commit")?,
            };
            Ok(Checkout {
                id: row.get("id")?,
                notebook_id: row.get("notebook_id")?,
                notebook_name: row.get("name")?,
                marks,
                linked_at: time_at(row, "linked_at")?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Gives a checkout to a notebook, and takes it from any other.
    pub fn link_checkout(&self, notebook_id: i64, marks: &Marks, now: Timestamp) -> Result<()> {
        self.write(|transaction| link(transaction, notebook_id, marks, now))
    }

    /// Records that a checkout has moved, or that its marks have changed.
    pub fn update_checkout(&self, id: i64, marks: &Marks) -> Result<()> {
        let sql =
            "UPDATE checkout SET place = ?, stamp = ?, remote = ?, reflog_line = ? WHERE id = ?";
        let values = params![
            marks.place,
            marks.stamp,
            marks.remote,
            marks.reflog_line,
            id
        ];
        self.write_one(sql, values)
    }
}

pub(super) fn link(
    connection: &Connection,
    notebook_id: i64,
    marks: &Marks,
    now: Timestamp,
) -> Result<()> {
    let Marks {
        place,
        stamp,
        remote,
        reflog_line,
        root_commit,
    } = marks;
    connection.execute(
        "DELETE FROM checkout WHERE place = ? AND stamp IS ?",
        (place, stamp),
    )?;
    connection.execute(
        "INSERT INTO checkout (notebook_id, place, stamp, remote, reflog_line, root_commit, linked_at)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![
            notebook_id,
            place,
            stamp,
            remote,
            reflog_line,
            root_commit,
            now.as_millisecond()
        ],
    )?;
    Ok(())
}
