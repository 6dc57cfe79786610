//! The optional shortcut that copies the latest handoff from within any program.

use tauri::AppHandle;
use tauri_plugin_global_shortcut::{GlobalShortcutExt, Shortcut, ShortcutEvent, ShortcutState};

const KEYS: &str = "Ctrl+Alt+Shift+H";

/// Whether the keys are ours. Another program may have them, or the desktop may let none be taken.
pub(crate) fn is_active(handle: &AppHandle) -> bool {
    handle.global_shortcut().is_registered(KEYS)
}

/// Takes the keys or gives them up, as the setting says.
pub(crate) fn follow_setting(handle: &AppHandle, is_wanted: bool) {
    if is_wanted == is_active(handle) {
        return;
    }
    let shortcuts = handle.global_shortcut();
    let outcome = if is_wanted {
        shortcuts.on_shortcut(KEYS, on_keys)
    } else {
        shortcuts.unregister(KEYS)
    };
    if let Err(error) = outcome {
        tracing::warn!("the shortcut could not be changed: {error}");
    }
}

fn on_keys(handle: &AppHandle, _: &Shortcut, event: ShortcutEvent) {
    if event.state == ShortcutState::Pressed {
        let handle = handle.clone();
        std::thread::spawn(move || crate::copying::copy_latest(&handle));
    }
}
