//! The window. It is built when it is wanted and destroyed when it is closed, which frees the web view.

use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::desktop::Desktop;
use crate::platform;

pub(crate) const LABEL: &str = "main";
pub(crate) const REMEMBERED: StateFlags = StateFlags::SIZE
    .union(StateFlags::POSITION)
    .union(StateFlags::MAXIMIZED);
const WINDING_DOWN: std::time::Duration = std::time::Duration::from_millis(1500);
const TITLE: &str = "TOMC Memory";

pub(crate) fn is_open(handle: &AppHandle) -> bool {
    handle.get_webview_window(LABEL).is_some()
}

pub(crate) fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        // The tray may be ended by a logout, with no chance to save.
        WindowEvent::CloseRequested { .. } => _ = window.app_handle().save_window_state(REMEMBERED),
        WindowEvent::Destroyed => {
            window.state::<Desktop>().app.drop_histories();
            let handle = window.app_handle().clone();
            std::thread::spawn(move || {
                std::thread::sleep(WINDING_DOWN);
                // A WebDriver session would end with the helpers.
                if !is_open(&handle) && std::env::var_os("TAURI_WEBVIEW_AUTOMATION").is_none() {
                    platform::end_idle_helpers();
                    platform::release_memory();
                }
            });
        }
        _ => {}
    }
}

pub(crate) fn show(handle: &AppHandle) {
    // On Windows, building a window inside an event handler deadlocks.
    let handle = handle.clone();
    std::thread::spawn(move || {
        raise_or_build(&handle)
            .inspect_err(|error| tracing::error!("the window could not be shown: {error}"))
    });
}

fn raise_or_build(handle: &AppHandle) -> tauri::Result<()> {
    if let Some(window) = handle.get_webview_window(LABEL) {
        window.unminimize()?;
        window.show()?;
        return window.set_focus();
    }
    let window = WebviewWindowBuilder::new(handle, LABEL, WebviewUrl::default())
        .title(TITLE)
        .inner_size(1240.0, 780.0)
        .min_inner_size(880.0, 600.0);
    window
        .center()
        .prevent_overflow()
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()
        .map(drop)
}
