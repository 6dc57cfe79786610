//! Tells the user that a session has hit its usage limit, and offers its handoff.

use tauri::AppHandle;
use tomc_ops::sessions::SessionCard;

use crate::locale::Locale;

/// The headline names no chat, since notifications show on a locked screen and stay in the
/// desktop's history.
fn headline(locale: Locale, session: &SessionCard) -> String {
    locale
        .text("limit.title")
        .replace("{{client}}", &session.client)
}

/// Only on Linux does the notification have buttons, which Tauri's own does not offer.
#[cfg(target_os = "linux")]
pub(crate) fn notify_of_limit(handle: &AppHandle, locale: Locale, session: &SessionCard) {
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
    let source = crate::alerts::source_of(session);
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
pub(crate) fn notify_of_limit(handle: &AppHandle, locale: Locale, session: &SessionCard) {
    use tauri_plugin_notification::NotificationExt;
    _ = handle
        .notification()
        .builder()
        .title(headline(locale, session))
        .body(locale.text("limit.body"))
        .show();
}
