//! The optional shortcut that copies the latest handoff from within any program.

use std::sync::OnceLock;

use tauri::AppHandle;
use tauri_plugin_global_shortcut::{GlobalShortcutExt, Shortcut, ShortcutEvent, ShortcutState};

const KEYS: &str = "Ctrl+Alt+Shift+H";

/// Whether the plugin could be started, once that has been tried.
static HAS_STARTED: OnceLock<bool> = OnceLock::new();

/// Starts the plugin on Windows and macOS, where only the main thread may. On Linux it wakes twenty
/// times a second, so there it waits until the shortcut is wanted.
pub(crate) fn prepare(handle: &AppHandle) {
    if !cfg!(target_os = "linux") {
        start(handle);
    }
}

/// Starts the plugin unless that has been tried, and says whether it runs.
fn start(handle: &AppHandle) -> bool {
    *HAS_STARTED.get_or_init(|| {
        let outcome = handle.plugin(tauri_plugin_global_shortcut::Builder::new().build());
        outcome
            .inspect_err(|error| tracing::warn!("there are no shortcuts: {error}"))
            .is_ok()
    })
}

/// Whether the keys are ours. Another program may have them, or the desktop may let none be taken.
pub(crate) fn is_active(handle: &AppHandle) -> bool {
    HAS_STARTED.get() == Some(&true) && handle.global_shortcut().is_registered(KEYS)
}

/// Takes the keys or gives them up, as the setting says.
pub(crate) fn follow_setting(handle: &AppHandle, is_wanted: bool) {
    if is_wanted == is_active(handle) || !start(handle) {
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
