//! Finds a snapshot by its id, or by the start of it.

use tomc_messages::message;
use tomc_store::Snapshot;

use crate::core::settings::Settings;
use crate::{App, Code, Error, Result};

/// A shorter word could match the start of an id by chance, so it has to be a whole id.
const MIN_ID_PREFIX_BYTES: usize = 6;

/// The snapshot with this id, or else the only one whose id starts with it. A snapshot that has
/// expired is not found, even if it is yet to be deleted.
pub(crate) fn find_snapshot(app: &App, id: &str) -> Result<Snapshot> {
    let id = id.trim();
    let found = app.store(|store| {
        let cutoff = Settings::load(store)?.cutoff(app.now());
        // The ids come in order, so one that matches exactly is the first.
        match store.snapshot_ids(id, cutoff)?.as_slice() {
            [first, ..] if first == id => store.snapshot(first),
            [only] if id.len() >= MIN_ID_PREFIX_BYTES => store.snapshot(only),
            _ => Ok(None),
        }
    })?;
    found.ok_or_else(|| {
        Error::new(
            Code::NotFound,
            message!(snapshots.not_found),
            message!(snapshots.fix_not_found),
        )
    })
}
