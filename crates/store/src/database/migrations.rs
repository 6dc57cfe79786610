//! The numbered steps of the main file's schema. Add steps; never edit one that has been released.

use rusqlite::{Connection, Transaction};

use crate::database::connection;
use crate::{Error, Result, Store, notebooks, python};

const STEPS: [&str; 12] = [
    include_str!("../../migrations/001_start.sql"),
    include_str!("../../migrations/002_transcripts.sql"),
    include_str!("../../migrations/003_projects.sql"),
    include_str!("../../migrations/004_entries.sql"),
    include_str!("../../migrations/005_vaults.sql"),
    include_str!("../../migrations/006_vectors.sql"),
    include_str!("../../migrations/007_upkeep.sql"),
    include_str!("../../migrations/008_checkouts.sql"),
    include_str!("../../migrations/009_jobs.sql"),
    include_str!("../../migrations/010_index_file.sql"),
    include_str!("../../migrations/011_names_and_signs.sql"),
    include_str!("../../migrations/012_sharing.sql"),
];
pub(super) const LATEST: usize = STEPS.len();
/// The last step that changed which terms an entry is found under.
const TERMS_CHANGED_IN: usize = 11;
/// The last step that came with a redaction that finds more.
const REDACTION_CHANGED_IN: usize = 8;
/// "TOMC" in ASCII.
const APPLICATION_ID: i32 = 0x544f_4d43;

/// How many steps the database has had, or why we must not touch it.
pub(super) fn version(connection: &Connection) -> Result<usize> {
    let is_ours = connection::application_id(connection)? == APPLICATION_ID;
    let found = connection::schema_version(connection)?;
    if !is_ours && python::has_tables(connection)? {
        return Ok(0);
    }
    if !is_ours && !connection::has_no_tables(connection)? {
        return Err(Error::Foreign);
    }
    if found > LATEST {
        return Err(Error::Newer {
            found,
            known: LATEST,
        });
    }
    Ok(if is_ours { found } else { 0 })
}

/// Runs the steps that the database has not had.
pub(super) fn migrate(store: &Store, transaction: &Transaction<'_>) -> Result<()> {
    // The version is read again under the write lock, since another process may just have migrated.
    let found = version(transaction)?;
    for step in &STEPS[found..] {
        transaction.execute_batch(step)?;
    }
    if found < TERMS_CHANGED_IN {
        for notebook in notebooks::all(transaction)? {
            // A sealed notebook's terms are never stored, and a vault's are made when it is moved.
            if !notebook.is_sealed() && !notebook.is_vault() {
                store.book(notebook)?.reindex()?;
            }
        }
    }
    if found < REDACTION_CHANGED_IN {
        store.redact_stored_snapshots()?;
    }
    // An earlier release copied the Python TOMC's data, but left its preferences out.
    python::copy_preferences(transaction)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", LATEST)?;
    Ok(())
}
