//! The private files through which briefs reach the assistants that we start.

use std::fs::{self, DirEntry};
use std::path::PathBuf;

use jiff::SignedDuration;
use tomc_engine::BRIEF_FILE_PREFIX;

use crate::core::random::random_hex;
use crate::{App, Error, Result};

/// An assistant reads its brief as it starts, so the file need not last longer than this.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(1);
/// A brief's folder has this many random hex digits in its name, so that two never clash.
const NAME_DIGITS: usize = 12;

fn folder(app: &App) -> PathBuf {
    app.database().with_file_name("handoffs")
}

/// Writes a brief into a folder of its own, so that an assistant can be let into that alone.
pub(crate) fn put(app: &App, brief: &str) -> Result<PathBuf> {
    let name = format!("{BRIEF_FILE_PREFIX}{}", random_hex(NAME_DIGITS));
    let path = folder(app).join(name).join("brief.md");
    tomc_store::write_private(&path, brief)
        .map_err(|error| Error::file(path.display(), error.into()))?;
    Ok(path)
}

/// Removes the briefs that are too old, or whose age cannot be told.
pub(crate) fn expire(app: &App) {
    for brief in brief_folders(app) {
        let is_recent = tomc_store::modified_at(&brief.path())
            .is_some_and(|time| app.now().duration_since(time).abs() <= KEPT_FOR);
        if !is_recent {
            _ = fs::remove_dir_all(brief.path());
        }
    }
}

/// Removes every brief.
pub(crate) fn empty(app: &App) {
    for brief in brief_folders(app) {
        _ = fs::remove_dir_all(brief.path());
    }
}

fn brief_folders(app: &App) -> Vec<DirEntry> {
    let Ok(listing) = folder(app).read_dir() else {
        return Vec::new();
    };
    listing
        .flatten()
        .filter(|item| {
            item.file_name()
                .to_string_lossy()
                .starts_with(BRIEF_FILE_PREFIX)
        })
        .collect()
}
