//! Tells the user when a session has hit its usage limit, once, and offers its handoff.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tauri::AppHandle;
use tomc_ops::input::Source;
use tomc_ops::sessions::{SessionCard, SessionState};

use crate::locale::Locale;

/// The sessions at their limit that the user has been told of, and whether each has been handed off.
static TOLD: Mutex<BTreeMap<(String, String), bool>> = Mutex::new(BTreeMap::new());

fn told() -> MutexGuard<'static, BTreeMap<(String, String), bool>> {
    TOLD.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn source_of(session: &SessionCard) -> Source {
    Source::Session {
        host: session.host.clone(),
        id: session.id.clone(),
    }
}

/// Announces new limits, and says whether any still waits for its handoff.
pub(crate) fn review(handle: &AppHandle, locale: Locale, sessions: &[SessionCard]) -> bool {
    let mut told = told();
    let before = std::mem::take(&mut *told);
    for session in sessions
        .iter()
        .filter(|session| session.state == SessionState::Limited && !session.paused)
    {
        let key = (session.host.clone(), session.id.clone());
        let is_handed_off = before.get(&key).copied().unwrap_or_else(|| {
            notify(handle, locale, session);
            false
        });
        told.insert(key, is_handed_off);
    }
    told.values().any(|is_handed_off| !is_handed_off)
}

pub(crate) fn note_handed_off(source: &Source) {
    if let Source::Session { host, id } = source {
        told()
            .entry((host.clone(), id.clone()))
            .and_modify(|is_handed_off| *is_handed_off = true);
    }
}

/// It names no chat, since notifications show on a locked screen and stay in the desktop's history.
fn headline(locale: Locale, session: &SessionCard) -> String {
    locale
        .text("limit.title")
        .replace("{{client}}", &session.client)
}

#[cfg(target_os = "linux")]
fn notify(handle: &AppHandle, locale: Locale, session: &SessionCard) {
    let mut notification = notify_rust::Notification::new();
    notification
        .appname(&locale.text("app.title"))
        .summary(&headline(locale, session))
        .body(&locale.text("limit.body"));
    notification.action("default", &locale.text("tray.open"));
    // Without a title its transcript has not been read, and the window asks for that first.
    match session.title {
        Some(_) => notification.action("copy", &locale.text("contexts.copy")),
        None => notification.action("open", &locale.text("tray.open")),
    };
    let (handle, source) = (handle.clone(), source_of(session));
    std::thread::spawn(move || {
        let Ok(shown) = notification.show() else {
            return;
        };
        shown.wait_for_action(|action| match action {
            "copy" => crate::tray::copy_handoff(&handle, source),
            "default" | "open" => crate::window::show(&handle),
            _ => {}
        });
    });
}

#[cfg(not(target_os = "linux"))]
fn notify(handle: &AppHandle, locale: Locale, session: &SessionCard) {
    use tauri_plugin_notification::NotificationExt;
    _ = handle
        .notification()
        .builder()
        .title(headline(locale, session))
        .body(locale.text("limit.body"))
        .show();
}
