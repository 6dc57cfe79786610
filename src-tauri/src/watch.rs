//! Keeps the tray and the window in step with what other processes write, and the vaults indexed.
//!
//! With the window closed, the app should cost next to nothing. So each check here is either cheap
//! or rare.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use tauri::{AppHandle, Emitter, Manager};
use tomc_ops::admin::backups::BackUpIfDue;
use tomc_ops::admin::settings::GetSettings;
use tomc_ops::{RecentTranscripts, VaultWatcher};

use crate::desktop::{Alarms, Desktop, caller};
use crate::{platform, shortcut, tray, window};

/// The database is asked this often whether another process has written to it.
const POLL_WHILE_OPEN: Duration = Duration::from_millis(500);
const POLL_WHILE_CLOSED: Duration = Duration::from_secs(3);
/// A burst of edits to a vault that lasts this long causes one walk.
const VAULT_EDIT_DELAY: Duration = Duration::from_secs(1);
/// A vault that was busy, or whose disk was away, is tried again after this long.
const VAULT_RETRY_INTERVAL: Duration = Duration::from_secs(30);
/// Some things change with no write: the day, the transcripts, and whether there is a tray.
const CHECK_INTERVAL: Duration = Duration::from_secs(9);
/// Listing the transcripts takes longer the more there are, so each makes that this much rarer.
const INTERVAL_PER_TRANSCRIPT: Duration = Duration::from_millis(100);
const MAX_RENEWAL_INTERVAL: Duration = Duration::from_mins(5);

/// Starts the two threads that watch. Walking a large vault takes a while, so that has its own.
pub(crate) fn start(handle: &AppHandle, alarms: Alarms) {
    let (for_data, for_vaults) = (handle.clone(), handle.clone());
    std::thread::spawn(move || watch_data(&for_data, &alarms.of_data));
    std::thread::spawn(move || watch_vaults(&for_vaults, &alarms.of_vaults));
}

fn watch_vaults(handle: &AppHandle, alarm: &Receiver<()>) {
    let desktop = handle.state::<Desktop>();
    let mut watcher = VaultWatcher::new(desktop.vault_alarm.clone());
    loop {
        // After an error, such as a pause, the same changes are still due the next time.
        let outcome = watcher.tend(&desktop.app, &caller());
        if outcome.is_ok_and(|has_changed| has_changed) {
            desktop.announce_change();
        }
        if alarm.recv_timeout(VAULT_RETRY_INTERVAL).is_ok() {
            std::thread::sleep(VAULT_EDIT_DELAY);
            _ = alarm.try_recv();
        }
    }
}

fn watch_data(handle: &AppHandle, alarm: &Receiver<()>) {
    let app = &handle.state::<Desktop>().app;
    let mut last_seen = None;
    let mut checks = Checks::starting_now(RecentTranscripts::default());
    let mut was_alarmed = false;
    loop {
        // A database that becomes unusable, or usable again, is a change too.
        let seen = Some(app.revision().map_err(|error| error.code));
        if was_alarmed || seen != last_seen {
            last_seen = seen;
            follow_data(handle);
        }
        checks.make_if_due(handle);
        let is_open = window::is_open(handle);
        let poll = if is_open {
            POLL_WHILE_OPEN
        } else {
            POLL_WHILE_CLOSED
        };
        was_alarmed = alarm.recv_timeout(poll).is_ok();
    }
}

/// Looks after what changes with no write to the database.
struct Checks {
    checked_at: Instant,
    renewed_at: Instant,
    transcripts: RecentTranscripts,
}

impl Checks {
    fn starting_now(transcripts: RecentTranscripts) -> Self {
        Self {
            checked_at: Instant::now(),
            renewed_at: Instant::now(),
            transcripts,
        }
    }

    /// Opens the window if the tray has gone. Less often, or if a chat has gone on, it also makes
    /// a backup that is due and renews the tray.
    fn make_if_due(&mut self, handle: &AppHandle) {
        if self.checked_at.elapsed() < CHECK_INTERVAL {
            return;
        }
        self.checked_at = Instant::now();
        let is_closed = !window::is_open(handle);
        if is_closed && !tray::is_visible(handle) {
            window::show(handle);
        }
        let interval = MAX_RENEWAL_INTERVAL.min(INTERVAL_PER_TRANSCRIPT * self.transcripts.in_all);
        if self.renewed_at.elapsed() < interval && !self.transcripts.have_changed() {
            return;
        }
        let desktop = handle.state::<Desktop>();
        if let Err(error) = desktop.run(BackUpIfDue) {
            tracing::warn!("the scheduled backup failed: {error}");
        }
        tray::refresh(handle);
        *self = Self::starting_now(RecentTranscripts::as_last_listed(&desktop.app));
        if is_closed {
            platform::release_memory();
        }
    }
}

/// Has the shortcut, the window, the tray and the vaults follow the data. Call it from a background
/// thread.
pub(crate) fn follow_data(handle: &AppHandle) {
    let desktop = handle.state::<Desktop>();
    if let Ok(settings) = desktop.run(GetSettings {}) {
        shortcut::follow_setting(handle, settings.handoff_shortcut);
    }
    _ = handle.emit("changed", ());
    _ = desktop.vault_alarm.try_send(());
    tray::refresh(handle);
}
