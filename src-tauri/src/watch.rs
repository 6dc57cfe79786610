//! Keeps the tray and the window in step with what other processes write.

use std::time::Duration;

use tauri::{AppHandle, Emitter, Manager};
use tomc_ops::VaultWatcher;
use tomc_ops::admin::backups::BackUpIfDue;
use tomc_ops::admin::settings::GetSettings;

use crate::desktop::Desktop;
use crate::{shortcut, tray, window};

const POLL: Duration = Duration::from_millis(500);
/// Some things change with no write: the day, and whether the desktop still has a tray.
const POLLS_BETWEEN_CHECKS: u32 = 20;

pub(crate) fn start(handle: &AppHandle) {
    // The first index of a large vault takes a while, so this has a thread of its own.
    let indexing = handle.clone();
    std::thread::spawn(move || {
        let mut vaults = VaultWatcher::default();
        loop {
            if vaults
                .tend(&indexing.state::<Desktop>().app)
                .unwrap_or_default()
            {
                announce_change(&indexing);
            }
            std::thread::sleep(POLL * 2);
        }
    });
    let handle = handle.clone();
    std::thread::spawn(move || {
        let mut seen = None;
        for poll in 1_u32.. {
            let revision = Some(
                handle
                    .state::<Desktop>()
                    .app
                    .revision()
                    .map_err(|error| error.code),
            );
            if seen != revision {
                seen = revision;
                announce_change(&handle);
            } else if poll.is_multiple_of(POLLS_BETWEEN_CHECKS) {
                if let Err(error) = handle.state::<Desktop>().run(BackUpIfDue) {
                    tracing::warn!("the scheduled backup failed: {error}");
                }
                tray::refresh(&handle);
                if !window::is_open(&handle) && !tray::is_visible(&handle) {
                    window::show(&handle);
                }
            }
            std::thread::sleep(POLL);
        }
    });
}

/// Call it from a background thread.
pub(crate) fn announce_change(handle: &AppHandle) {
    if let Ok(settings) = handle.state::<Desktop>().run(GetSettings {}) {
        shortcut::follow_setting(handle, settings.handoff_shortcut);
    }
    _ = handle.emit("changed", ());
    tray::refresh(handle);
}
