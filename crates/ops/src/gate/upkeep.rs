//! The chores that come with calls, since TOMC has no daemon to do them.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tomc_messages::Message;
use tomc_store::{Backups, Store};

use crate::core::app::lock;
use crate::core::settings::Settings;
use crate::core::{handoff_files, projects};
use crate::jobs::{embedding, safety_copy, worker};
use crate::sources::shared;
use crate::{App, Result};

/// How often a long-lived process looks for what has expired.
const UPKEEP_INTERVAL: SignedDuration = SignedDuration::from_mins(10);

impl App {
    /// Deletes what has expired and finishes a deletion that was cut short, unless that was just
    /// done.
    pub(super) fn keep_up(&self) -> Result<()> {
        let now = self.now();
        let mut last_upkeep = lock(&self.last_upkeep);
        if last_upkeep.is_some_and(|last| now.duration_since(last).abs() <= UPKEEP_INTERVAL) {
            return Ok(());
        }
        self.store(|store| {
            // A deletion that is under way scrubs the database, and this call must not wait for it.
            let deletion_lock = self.lock_deletions(Duration::ZERO);
            if matches!(deletion_lock, Ok(None)) {
                return Ok(());
            }
            *last_upkeep = Some(now);
            handoff_files::expire(self);
            _ = Backups::of(self.database()).sweep(false);
            let settings = Settings::load(store)?;
            // Lists leave expired snapshots out anyway, so a busy database need not fail the call.
            if let Err(error) = tidy(store, &settings, now) {
                tracing::warn!("upkeep is postponed: {error}");
            }
            Ok(())
        })?;
        // A process may have been killed between turning the search off and deleting its index.
        if let Err(error) = self.delete_session_index_if_off() {
            tracing::warn!("upkeep is postponed: {error}");
        }
        Ok(())
    }
}

/// The part of the upkeep that writes to the database.
fn tidy(store: &Store, settings: &Settings, now: Timestamp) -> tomc_store::Result<()> {
    let confirmed_now = store.confirmed_time(now)?;
    store.expire(settings.cutoff(confirmed_now))?;
    projects::stamp_checkouts(store)?;
    store.scrub(Duration::ZERO)
}

/// Starts the background work that is due, whether this call has made it so or an earlier one.
pub(super) fn after_call(app: &App) {
    if !has_used_database(app) {
        return;
    }
    embedding::request_after_change(app);
    worker::start_if_jobs_wait(app);
    safety_copy::make_if_due(app);
}

/// Writes to their folders the shared notebooks that a call has changed, and says what its reply
/// should tell of that.
pub(super) fn write_out_shared_notebooks(app: &App, since: Timestamp) -> Message {
    if !has_used_database(app) {
        return Message::default();
    }
    shared::send_changes(app, since)
}

/// A call that had no use for the database must not open it, nor make a deleted one again.
fn has_used_database(app: &App) -> bool {
    app.has_opened_store() && app.database().exists()
}
