//! Dates the notes that their source gives no date, so that they do not pass for today's news.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use tomc_files::notes::ImportedNotes;
use tomc_messages::message;
use tomc_store::{Notebook, modified_at};

use crate::App;

/// A notebook's first note is timed a little before the notebook is made, but not this long before.
const MARGIN: SignedDuration = SignedDuration::from_mins(1);

/// Gives each undated note the latest time at which it can have been written, which is when its
/// file last changed. A copied file is always new, so the time also lies before the making of the
/// `notebook` that the notes join.
pub(super) fn settle_times(
    app: &App,
    path: &Path,
    notebook: Option<&Notebook>,
    found: &mut ImportedNotes,
) {
    let mut latest = modified_at(path).unwrap_or(Timestamp::MAX).min(app.now());
    if let Some(notebook) = notebook {
        latest = latest.min(notebook.created_at - MARGIN);
    }
    let mut undated = 0;
    for note in &mut found.notes.entries {
        if note.date.is_none() && note.created.is_none() {
            note.created = Some(latest);
            undated += 1;
        }
    }
    if undated > 0 {
        let day = app.day_of(latest).to_string();
        found
            .remarks
            .push(message!(importing.undated, entries = undated, day));
    }
}
