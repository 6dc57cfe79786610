//! The private files through which briefs reach the assistants that we start. Each lasts an hour.

use std::fs;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use tomc_engine::BRIEF_FILE_PREFIX;

use crate::{App, Error, Result};

const LIFE: SignedDuration = SignedDuration::from_hours(1);

fn folder(app: &App) -> PathBuf {
    app.database().with_file_name("handoffs")
}

/// Writes a brief into a folder of its own, so that an assistant can be let into that alone.
pub(crate) fn put(app: &App, brief: &str) -> Result<PathBuf> {
    let name = format!(
        "{BRIEF_FILE_PREFIX}{}",
        &uuid::Uuid::new_v4().simple().to_string()[..12]
    );
    let path = folder(app).join(name).join("brief.md");
    tomc_store::write_private(&path, brief)
        .map_err(|error| Error::file(path.display(), error.into()))?;
    Ok(path)
}

pub(crate) fn expire(app: &App) {
    remove(app, |written| {
        written.is_none_or(|written| app.now().duration_since(written).abs() > LIFE)
    });
}

pub(crate) fn empty(app: &App) {
    remove(app, |_| true);
}

fn remove(app: &App, is_due: impl Fn(Option<Timestamp>) -> bool) {
    for entry in folder(app).read_dir().into_iter().flatten().flatten() {
        let written = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|time| time.try_into().ok());
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(BRIEF_FILE_PREFIX)
            && is_due(written)
        {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}
