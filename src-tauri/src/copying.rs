//! Copies a handoff from outside the window, and tells the user how that went. The tray, the
//! shortcut and a notification's button all use this.

use tauri::{AppHandle, Manager};
use tauri_plugin_notification::NotificationExt;
use tomc_ops::handoff::SaveHandoff;
use tomc_ops::input::Source;
use tomc_ops::sessions::ListSessions;
use tomc_ops::snapshots::browse::ListContexts;
use tomc_ops::{Code, Error};

use crate::desktop::Desktop;
use crate::dialogs::{self, Purpose};
use crate::locale::Locale;
use crate::{alerts, platform, window};

/// Copies the handoff of the session that was active last, or with none that of the newest snapshot.
pub(crate) fn copy_latest(handle: &AppHandle) {
    match latest_source(&handle.state::<Desktop>()) {
        Ok(Some(source)) => copy_handoff(handle, source),
        Ok(None) => notify(handle, Locale::of(handle).text("tray.nothingToCopy")),
        Err(error) => dialogs::report(handle, &error),
    }
}

fn latest_source(desktop: &Desktop) -> tomc_ops::Result<Option<Source>> {
    let sessions = desktop.run(ListSessions::default())?.sessions;
    // Only a session whose transcript has been read has a handoff.
    let readable = sessions.iter().filter(|session| session.title.is_some());
    // Of equals the last is taken, and that should be the one which is listed first.
    if let Some(session) = readable.rev().max_by_key(|session| &session.last_seen) {
        return Ok(Some(alerts::source_of(session)));
    }
    let snapshots = desktop.run(ListContexts { limit: Some(1) })?.contexts;
    Ok(snapshots
        .into_iter()
        .next()
        .map(|card| Source::Snapshot(card.id)))
}

pub(crate) fn copy_handoff(handle: &AppHandle, source: Source) {
    let desktop = handle.state::<Desktop>();
    match desktop.copy_handoff(source.clone().into()) {
        Ok(tokens) => {
            let locale = Locale::of(handle);
            notify(handle, locale.text_with_tokens("contexts.copied", tokens));
            desktop.announce_change();
        }
        Err(error) if error.code == Code::ClipboardUnavailable => {
            offer_to_save(handle, &error, source);
        }
        Err(error) => dialogs::report(handle, &error),
    }
    // Only the window asks for the same chat's brief again and again.
    if !window::is_open(handle) {
        desktop.app.drop_histories();
        platform::release_memory();
    }
}

fn offer_to_save(handle: &AppHandle, clipboard_error: &Error, source: Source) {
    if !dialogs::report_and_offer(handle, clipboard_error, "contexts.saveInstead") {
        return;
    }
    let Some(path) = dialogs::choose_path(handle, Purpose::SaveHandoff, "handoff") else {
        return;
    };
    let handoff = source.into();
    if let Err(error) = handle.state::<Desktop>().run(SaveHandoff { handoff, path }) {
        dialogs::report(handle, &error);
    }
}

fn notify(handle: &AppHandle, title: String) {
    _ = handle.notification().builder().title(title).show();
}
