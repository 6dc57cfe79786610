//! The numbered steps of the schema. Add steps; never edit one that has been released.

use rusqlite::{Connection, Transaction};

use crate::{Error, Result, python};

const STEPS: [&str; 3] = [
    include_str!("../migrations/001_start.sql"),
    include_str!("../migrations/002_transcripts.sql"),
    include_str!("../migrations/003_projects.sql"),
];
pub(crate) const LATEST: usize = STEPS.len();
/// "TOMC" in ASCII.
const APPLICATION_ID: i32 = 0x544f_4d43;

/// How many steps the database has had, or why we must not touch it.
pub(crate) fn version(connection: &Connection) -> Result<usize> {
    let owner: i32 = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let found =
        connection.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))?.unsigned_abs() as usize;
    if owner != APPLICATION_ID && python::has_tables(connection)? {
        return Ok(0);
    }
    let is_empty = || connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get::<_, bool>(0));
    match () {
        () if owner != APPLICATION_ID && !is_empty()? => Err(Error::Foreign),
        () if found > LATEST => Err(Error::Newer { found, known: LATEST }),
        () if owner != APPLICATION_ID => Ok(0),
        () => Ok(found),
    }
}

pub(crate) fn migrate(transaction: &Transaction<'_>) -> Result<()> {
    // Asked again under the write lock, since another process may just have done it.
    for step in &STEPS[version(transaction)?..] {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(transaction.pragma_update(None, "user_version", LATEST)?)
}
