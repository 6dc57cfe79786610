//! Small questions that a server asks just before or after a call. They skip the upkeep, and change
//! nothing.

use jiff::Timestamp;

use tomc_store::Address;

use crate::{App, Result};

impl App {
    /// Returns once no other process is writing, or fails as a write would.
    pub fn wait_for_writers(&self) -> Result<()> {
        self.store(|store| store.wait_for_writers())
    }

    /// Whether the statistics have gained a preparation since `start`.
    pub fn has_counted_since(&self, start: Timestamp) -> bool {
        match self.store(|store| store.last_preparation()) {
            // The database keeps times only to the millisecond.
            Ok(Some(last)) => last.at.as_millisecond() >= start.as_millisecond(),
            Ok(None) | Err(_) => false,
        }
    }

    /// How many entries the notebook of this name has.
    pub fn entry_count(&self, name: &str) -> Option<usize> {
        let address = Address::Name(name.to_owned());
        let notebook = self.store(|store| store.notebook(&address)).ok()??;
        Some(notebook.entries)
    }

    /// The title of the snapshot with exactly this id.
    pub fn snapshot_title(&self, id: &str) -> Option<String> {
        let snapshot = self.store(|store| store.snapshot(id)).ok()??;
        Some(snapshot.header.title)
    }
}
