//! Tells the user when a session has hit its usage limit, once, and offers its handoff.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;
use tauri::AppHandle;
use tomc_ops::input::Source;
use tomc_ops::sessions::{SessionCard, SessionState};

use crate::locale::Locale;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SessionKey {
    host: String,
    id: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Handoff {
    Awaited,
    Made,
}

/// The sessions at their limit that the user has been told of.
static ANNOUNCED: Mutex<BTreeMap<SessionKey, Handoff>> = Mutex::new(BTreeMap::new());

/// When each session was last handed off, by any door of this app. The window's banner follows it.
static HANDED_OFF: Mutex<BTreeMap<SessionKey, SystemTime>> = Mutex::new(BTreeMap::new());

/// A session that has been handed off.
#[derive(Serialize)]
pub(crate) struct HandedOff {
    host: String,
    id: String,
    /// In milliseconds since 1970.
    at: u128,
}

pub(crate) fn handed_off() -> Vec<HandedOff> {
    let times = HANDED_OFF.lock().unwrap_or_else(PoisonError::into_inner);
    let sessions = times.iter().map(|(key, time)| HandedOff {
        host: key.host.clone(),
        id: key.id.clone(),
        at: time
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_millis(),
    });
    sessions.collect()
}

fn announced() -> MutexGuard<'static, BTreeMap<SessionKey, Handoff>> {
    ANNOUNCED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn source_of(session: &SessionCard) -> Source {
    Source::Session {
        host: session.host.clone(),
        id: session.id.clone(),
    }
}

/// Notifies the user of each session that is newly at its limit. A session that has left its limit
/// is forgotten, so that its next one is announced too.
pub(crate) fn announce_new_limits(handle: &AppHandle, locale: Locale, sessions: &[SessionCard]) {
    let mut announced = announced();
    let before = std::mem::take(&mut *announced);
    for session in sessions {
        if session.state != SessionState::Limited || session.paused {
            continue;
        }
        let key = SessionKey {
            host: session.host.clone(),
            id: session.id.clone(),
        };
        let known = before.get(&key).copied();
        if known.is_none() {
            notify(handle, locale, session);
        }
        announced.insert(key, known.unwrap_or(Handoff::Awaited));
    }
}

/// Whether a session at its limit still waits for its handoff.
pub(crate) fn is_handoff_awaited() -> bool {
    announced()
        .values()
        .any(|handoff| *handoff == Handoff::Awaited)
}

/// Ends the alert for this source, if it is a session that has one.
pub(crate) fn note_handed_off(source: &Source) {
    let Source::Session { host, id } = source else {
        return;
    };
    let key = SessionKey {
        host: host.clone(),
        id: id.clone(),
    };
    if let Some(handoff) = announced().get_mut(&key) {
        *handoff = Handoff::Made;
    }
    let mut times = HANDED_OFF.lock().unwrap_or_else(PoisonError::into_inner);
    times.insert(key, SystemTime::now());
}

/// The headline names no chat, since notifications show on a locked screen and stay in the
/// desktop's history.
fn headline(locale: Locale, session: &SessionCard) -> String {
    locale
        .text("limit.title")
        .replace("{{client}}", &session.client)
}

/// Only on Linux does the notification have buttons, which Tauri's own does not offer.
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
    let handle = handle.clone();
    let source = source_of(session);
    std::thread::spawn(move || {
        let Ok(shown) = notification.show() else {
            return;
        };
        shown.wait_for_action(|action| match action {
            "copy" => crate::copying::copy_handoff(&handle, source),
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
