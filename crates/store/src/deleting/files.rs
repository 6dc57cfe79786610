//! Deletes a database that is too damaged to have its rows deleted.

use std::path::Path;

use crate::database::private::{INDEX_SUFFIX, beside, remove_database};
use crate::{Backups, Result, SessionIndex};

/// Whether a file that SQLite cannot read has been a database of ours. A wrong path may name any
/// file of the user's, which must not be deleted.
pub fn is_meant_as_database(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "sqlite3") || Backups::of(path).folder.exists()
}

/// Deletes the main file, the two indexes, their logs and the safety copy.
pub fn delete_database(path: &Path) -> Result<()> {
    // The main file goes last, so that a failure leaves it for the same command to find again.
    Backups::of(path).remove_safety_copy()?;
    SessionIndex::delete(path)?;
    remove_database(&beside(path, INDEX_SUFFIX))?;
    Ok(remove_database(path)?)
}
