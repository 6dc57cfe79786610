//! Keeps the one automatic copy of the database, renewed daily and after every deletion.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tomc_store::Backups;

use crate::{App, Result};

const RENEWED_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// After an attempt that has not ended well, as on a full disk, the next one waits this long.
const RETRIED_AFTER: SignedDuration = SignedDuration::from_hours(1);
/// A database of up to this size is copied in a few milliseconds, which is less than it takes to start a process.
const MAX_INLINE_BYTES: u64 = 1 << 20;
const JOB: &str = "safety-copy";

/// A large database is copied by a process of its own, so that no call waits for it.
pub(crate) fn make_if_due(app: &App) {
    let is_recent = |path: &Path, span: SignedDuration| {
        written_at(path).is_some_and(|time| app.now().duration_since(time).abs() < span)
    };
    let is_due = app.has_opened_store()
        && !is_recent(&Backups::of(app.database()).safety_copy(), RENEWED_AFTER)
        && !is_recent(&attempt_file(app), RETRIED_AFTER)
        && app.store(|store| store.is_empty()) == Ok(false);
    if !is_due || tomc_store::write_private(&attempt_file(app), "").is_err() {
        return;
    }
    let size_of = |suffix| {
        tomc_store::beside(app.database(), suffix)
            .metadata()
            .map_or(0, |metadata| metadata.len())
    };
    let outcome = if size_of("") + size_of("-wal") <= MAX_INLINE_BYTES {
        make(app).map_err(|error| error.message)
    } else {
        let mut command = Command::new(app.program());
        command
            .arg("safety-copy")
            .env("TOMC_MEMORY_PATH", app.database());
        tomc_files::start_apart(&mut command).map_err(|error| error.to_string())
    };
    if let Err(cause) = outcome {
        tracing::warn!("the safety copy was not made: {cause}");
    }
}

/// Makes the copy now. If something is deleted meanwhile, it starts again.
pub(crate) fn make(app: &App) -> Result<()> {
    // Opening the database would make it again, after the user has deleted it.
    if !app.database().exists() {
        return Ok(());
    }
    let Some(_turn) = app.take_turn(JOB, Duration::ZERO)? else {
        return Ok(());
    };
    let backups = Backups::of(app.database());
    while !app.store(|store| Ok(store.is_empty()? || backups.write_safety_copy(store)?))? {}
    _ = std::fs::remove_file(attempt_file(app));
    Ok(())
}

/// This file exists from the start of an attempt until it has succeeded.
fn attempt_file(app: &App) -> PathBuf {
    app.meeting_place().join("safety-copy.attempt")
}

fn written_at(path: &Path) -> Option<Timestamp> {
    path.metadata().ok()?.modified().ok()?.try_into().ok()
}
