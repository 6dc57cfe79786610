//! The numbered steps of the schema. Add steps; never edit one that has been released.

use rusqlite::{Connection, Transaction};

use crate::{Error, Result, Store, python};

const STEPS: [&str; 9] = [
    include_str!("../migrations/001_start.sql"),
    include_str!("../migrations/002_transcripts.sql"),
    include_str!("../migrations/003_projects.sql"),
    include_str!("../migrations/004_entries.sql"),
    include_str!("../migrations/005_vaults.sql"),
    include_str!("../migrations/006_vectors.sql"),
    include_str!("../migrations/007_upkeep.sql"),
    include_str!("../migrations/008_checkouts.sql"),
    include_str!("../migrations/009_jobs.sql"),
];
pub(crate) const LATEST: usize = STEPS.len();
/// The last step that changed what the index holds.
const INDEXED_SINCE: usize = 8;
/// "TOMC" in ASCII.
const APPLICATION_ID: i32 = 0x544f_4d43;

/// How many steps the database has had, or why we must not touch it.
pub(crate) fn version(connection: &Connection) -> Result<usize> {
    let owner: i32 = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let found = connection
        .pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))?
        .unsigned_abs() as usize;
    if owner != APPLICATION_ID && python::has_tables(connection)? {
        return Ok(0);
    }
    let is_empty = || {
        connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| {
            row.get::<_, bool>(0)
        })
    };
    match () {
        () if owner != APPLICATION_ID && !is_empty()? => Err(Error::Foreign),
        () if found > LATEST => Err(Error::Newer {
            found,
            known: LATEST,
        }),
        () if owner != APPLICATION_ID => Ok(0),
        () => Ok(found),
    }
}

pub(crate) fn migrate(store: &Store, transaction: &Transaction<'_>) -> Result<()> {
    // Asked again under the write lock, since another process may just have done it.
    let found = version(transaction)?;
    for step in &STEPS[found..] {
        transaction.execute_batch(step)?;
    }
    if found < INDEXED_SINCE {
        for notebook in store
            .notebooks()?
            .into_iter()
            .filter(|notebook| !notebook.is_sealed())
        {
            store.book(notebook)?.reindex()?;
        }
    }
    // The rest of a Python TOMC's data may have been copied by a release that left its preferences out.
    python::copy_preferences(transaction)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(transaction.pragma_update(None, "user_version", LATEST)?)
}
