//! Keeps the one automatic copy of the database, renewed daily and after every deletion.
//!
//! The copy is no job of the queue: a pause must not hold it, nor a slow document delay it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::SignedDuration;
use tomc_store::{Backups, modified_at};

use crate::jobs::start_in_background;
use crate::{App, Result};

const RENEWED_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// After an attempt that has not ended well, as on a full disk, the next one waits this long.
const RETRIED_AFTER: SignedDuration = SignedDuration::from_hours(1);
/// A database of up to this size is copied in less time than it takes to start a process.
const MAX_BYTES_COPIED_IN_CALL: u64 = 1 << 20;
const COPYING_LOCK: &str = "safety-copy";

/// Makes the copy if it is due. A process of its own copies a large database, so that no call
/// waits.
pub(crate) fn make_if_due(app: &App) {
    if !is_due(app) || tomc_store::write_private(&attempt_file(app), "").is_err() {
        return;
    }
    let outcome = if database_bytes(app) <= MAX_BYTES_COPIED_IN_CALL {
        make(app).map_err(|error| error.message.to_string())
    } else {
        start_in_background(app, &["safety-copy"]).map_err(|error| error.to_string())
    };
    if let Err(cause) = outcome {
        tracing::warn!("the safety copy was not made: {cause}");
    }
}

fn is_due(app: &App) -> bool {
    let copy = Backups::of(app.database()).safety_copy();
    !was_written_within(app, &copy, RENEWED_AFTER)
        && !was_written_within(app, &attempt_file(app), RETRIED_AFTER)
        && !app.is_purging()
        && app.store(|store| store.is_empty()) == Ok(false)
}

/// Makes the copy now, unless another process is doing so.
pub(crate) fn make(app: &App) -> Result<()> {
    // Opening the database would make it again, after the user has deleted it.
    if !app.database().exists() {
        return Ok(());
    }
    let Some(_lock) = app.take_lock(COPYING_LOCK, Duration::ZERO)? else {
        return Ok(());
    };
    let backups = Backups::of(app.database());
    // A copy gives way to a deletion, and is made again when that has ended.
    let mut is_done = false;
    while !is_done {
        drop(app.lock_deletions(Duration::MAX)?);
        is_done = app.store(|store| Ok(store.is_empty()? || backups.write_safety_copy(store)?))?;
    }
    _ = std::fs::remove_file(attempt_file(app));
    Ok(())
}

/// The size of the database with its log.
fn database_bytes(app: &App) -> u64 {
    let size_of = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
    size_of(app.database()) + size_of(&tomc_store::beside(app.database(), "-wal"))
}

/// This file exists from the start of an attempt until it has succeeded.
fn attempt_file(app: &App) -> PathBuf {
    app.lock_folder().join("safety-copy.attempt")
}

fn was_written_within(app: &App, path: &Path, span: SignedDuration) -> bool {
    modified_at(path).is_some_and(|time| app.now().duration_since(time).abs() < span)
}
