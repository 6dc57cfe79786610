//! The window. It is built when it is wanted, and destroyed when it is closed to free the web view.

use std::time::Duration;

use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::desktop::Desktop;
use crate::platform;

pub(crate) const LABEL: &str = "main";
pub(crate) const REMEMBERED_STATE: StateFlags = StateFlags::SIZE
    .union(StateFlags::POSITION)
    .union(StateFlags::MAXIMIZED);
/// The web view's processes take a moment to end after their window has.
const CLEAN_UP_DELAY: Duration = Duration::from_millis(1500);
const TITLE: &str = "TOMC Memory";
const FIRST_WIDTH: f64 = 1240.0;
const FIRST_HEIGHT: f64 = 780.0;
/// Every screen is laid out to fit a window of this size.
const MIN_WIDTH: f64 = 880.0;
const MIN_HEIGHT: f64 = 600.0;

pub(crate) fn is_open(handle: &AppHandle) -> bool {
    handle.get_webview_window(LABEL).is_some()
}

pub(crate) fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::CloseRequested { .. } => {
            // The tray may be ended by a logout, with no chance to save.
            _ = window.app_handle().save_window_state(REMEMBERED_STATE);
        }
        WindowEvent::Destroyed => {
            window.state::<Desktop>().app.drop_histories();
            platform::show_in_dock(window.app_handle(), false);
            let handle = window.app_handle().clone();
            std::thread::spawn(move || clean_up_after_closing(&handle));
        }
        _ => {}
    }
}

/// Gives back what the window used, so that the tray alone stays small.
fn clean_up_after_closing(handle: &AppHandle) {
    std::thread::sleep(CLEAN_UP_DELAY);
    // A WebDriver session would end with the helpers.
    let is_driven = std::env::var_os("TAURI_WEBVIEW_AUTOMATION").is_some();
    if !is_open(handle) && !is_driven {
        platform::end_idle_helpers();
        platform::release_memory();
    }
}

/// Brings the window to the front, and builds it first if it is closed.
pub(crate) fn show(handle: &AppHandle) {
    // On Windows, building a window inside an event handler deadlocks.
    let handle = handle.clone();
    std::thread::spawn(move || {
        if let Err(error) = raise_or_build(&handle) {
            tracing::error!("the window could not be shown: {error}");
        }
    });
}

fn raise_or_build(handle: &AppHandle) -> tauri::Result<()> {
    platform::show_in_dock(handle, true);
    if let Some(window) = handle.get_webview_window(LABEL) {
        window.unminimize()?;
        window.show()?;
        return window.set_focus();
    }
    let window = WebviewWindowBuilder::new(handle, LABEL, WebviewUrl::default())
        .title(TITLE)
        .inner_size(FIRST_WIDTH, FIRST_HEIGHT)
        .min_inner_size(MIN_WIDTH, MIN_HEIGHT)
        .center()
        .prevent_overflow()
        .on_navigation(is_own_page)
        .build()?;
    // macOS does not bring an app forward only because it has opened a window.
    if cfg!(target_os = "macos") {
        window.set_focus()?;
    }
    Ok(())
}

/// The window may show nothing else. On Windows, Tauri serves its pages from a host of its own.
fn is_own_page(url: &tauri::Url) -> bool {
    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost")
}
