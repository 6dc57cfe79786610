//! Keeps the tray and the window in step with what other processes write, and the vaults indexed.

use std::time::Duration;

use tauri::{AppHandle, Emitter, Manager};
use tomc_ops::VaultWatcher;
use tomc_ops::admin::backups::BackUpIfDue;
use tomc_ops::admin::settings::GetSettings;

use crate::desktop::{Desktop, caller};
use crate::{shortcut, tray, window};

/// The database is asked this often whether another process has written to it.
const DATABASE_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Edits to a vault are taken in this often, so that a burst of them causes one walk.
const VAULT_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Some things change with no write: the day, and whether the desktop still has a tray.
const POLLS_BETWEEN_CHECKS: u32 = 20;

/// Starts the two threads that watch. Walking a large vault takes a while, so that has its own.
pub(crate) fn start(handle: &AppHandle) {
    for watch in [watch_vaults, watch_database] {
        let handle = handle.clone();
        std::thread::spawn(move || watch(&handle));
    }
}

fn watch_vaults(handle: &AppHandle) {
    let mut watcher = VaultWatcher::default();
    loop {
        // After an error, such as a pause, the same changes are still due at the next poll.
        let outcome = watcher.tend(&handle.state::<Desktop>().app, &caller());
        if outcome.is_ok_and(|has_changed| has_changed) {
            announce_change(handle);
        }
        std::thread::sleep(VAULT_POLL_INTERVAL);
    }
}

fn watch_database(handle: &AppHandle) {
    let mut last_seen = None;
    for poll in 1_u32.. {
        // A database that becomes unusable, or usable again, is a change too.
        let revision = handle.state::<Desktop>().app.revision();
        let seen = Some(revision.map_err(|error| error.code));
        if seen != last_seen {
            last_seen = seen;
            announce_change(handle);
        } else if poll.is_multiple_of(POLLS_BETWEEN_CHECKS) {
            check_what_time_changes(handle);
        }
        std::thread::sleep(DATABASE_POLL_INTERVAL);
    }
}

/// Makes a backup that is due, renews the tray, and opens the window if the tray has gone.
fn check_what_time_changes(handle: &AppHandle) {
    if let Err(error) = handle.state::<Desktop>().run(BackUpIfDue) {
        tracing::warn!("the scheduled backup failed: {error}");
    }
    tray::refresh(handle);
    if !window::is_open(handle) && !tray::is_visible(handle) {
        window::show(handle);
    }
}

/// Has the shortcut, the window and the tray follow the data. Call it from a background thread.
pub(crate) fn announce_change(handle: &AppHandle) {
    if let Ok(settings) = handle.state::<Desktop>().run(GetSettings {}) {
        shortcut::follow_setting(handle, settings.handoff_shortcut);
    }
    _ = handle.emit("changed", ());
    tray::refresh(handle);
}
