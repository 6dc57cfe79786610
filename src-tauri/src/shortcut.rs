//! The optional shortcut that copies the latest handoff from within any program.

use tauri::AppHandle;
use tauri_plugin_global_shortcut::{GlobalShortcutExt, ShortcutState};

const KEYS: &str = "Ctrl+Alt+Shift+H";

/// False also where another program has the keys, or the desktop lets none be taken.
pub(crate) fn is_active(handle: &AppHandle) -> bool {
    handle.global_shortcut().is_registered(KEYS)
}

pub(crate) fn follow_setting(handle: &AppHandle, is_wanted: bool) {
    let outcome = match (is_wanted, is_active(handle)) {
        (true, false) => handle
            .global_shortcut()
            .on_shortcut(KEYS, |handle, _, event| {
                if event.state == ShortcutState::Pressed {
                    let handle = handle.clone();
                    std::thread::spawn(move || crate::tray::copy_latest(&handle));
                }
            }),
        (false, true) => handle.global_shortcut().unregister(KEYS),
        _ => Ok(()),
    };
    _ = outcome.inspect_err(|error| tracing::warn!("the shortcut could not be changed: {error}"));
}
