//! The kitten in the tray. Its menu has everything, since some desktops deliver no clicks.

mod contents;
mod icon;
mod menu;

use std::sync::{Mutex, MutexGuard, PoisonError};

use tauri::menu::MenuEvent;
use tauri::tray::{MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Manager};
use tomc_ops::Result;
use tomc_ops::admin::settings::ChangeSettings;

use crate::desktop::Desktop;
use crate::locale::Locale;
use crate::{copying, dialogs, platform, window};
use contents::Contents;
use icon::{ALERT, ASLEEP, AWAKE};
use menu::Action;

const TRAY_ID: &str = "kitten";
/// In the menu bar of macOS, a click opens a menu. Elsewhere it opens the window.
const CLICK_OPENS_MENU: bool = cfg!(target_os = "macos");

/// What the tray shows. The menu is rebuilt only when this changes, since that closes an open menu.
#[derive(Debug, PartialEq)]
struct Shown {
    locale: Locale,
    contents: Result<Contents>,
}

static SHOWN: Mutex<Option<Shown>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<Shown>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Creates the icon. It gets its menu at the first [`refresh`].
pub(crate) fn create(handle: &AppHandle) -> tauri::Result<()> {
    TrayIconBuilder::with_id(TRAY_ID)
        .icon_templated(AWAKE)
        .tooltip("TOMC Memory")
        .show_menu_on_left_click(CLICK_OPENS_MENU)
        .on_tray_icon_event(on_icon_event)
        .on_menu_event(on_menu_event)
        .build(handle)?;
    Ok(())
}

pub(crate) fn is_visible(handle: &AppHandle) -> bool {
    handle.tray_by_id(TRAY_ID).is_some() && platform::has_tray()
}

/// Brings the icon and the menu up to date with the data.
pub(crate) fn refresh(handle: &AppHandle) {
    let Some(tray) = handle.tray_by_id(TRAY_ID) else {
        return;
    };
    let mut shown = shown();
    let locale = Locale::of(handle);
    let current = Shown {
        locale,
        contents: Contents::load(handle, locale),
    };
    if shown.as_ref() == Some(&current) {
        return;
    }
    match draw(&tray, &current) {
        Ok(()) => *shown = Some(current),
        Err(error) => tracing::warn!("the tray could not be updated: {error}"),
    }
}

fn draw(tray: &TrayIcon, shown: &Shown) -> tauri::Result<()> {
    let icon = match &shown.contents {
        Ok(contents) if contents.is_handoff_awaited => ALERT,
        Ok(contents) if contents.settings.enabled => AWAKE,
        Ok(_) => ASLEEP,
        Err(_) => ALERT,
    };
    let menu = menu::build(tray.app_handle(), shown.locale, &shown.contents)?;
    tray.set_menu(Some(menu))?;
    tray.set_icon_templated(Some(icon))
}

fn on_icon_event(tray: &TrayIcon, event: TrayIconEvent) {
    if let TrayIconEvent::Click {
        button: MouseButton::Left,
        button_state: MouseButtonState::Up,
        ..
    } = event
        && !CLICK_OPENS_MENU
    {
        window::show(tray.app_handle());
    }
}

fn on_menu_event(handle: &AppHandle, event: MenuEvent) {
    let Some(action) = Action::from_id(event.id()) else {
        return;
    };
    // An action may wait for the database or open a dialog, and the main thread must do neither.
    let handle = handle.clone();
    std::thread::spawn(move || act(&handle, action));
}

fn act(handle: &AppHandle, action: Action) {
    let mut changes = ChangeSettings::default();
    match action {
        Action::OpenWindow => return window::show(handle),
        Action::Quit => return handle.exit(0),
        Action::CopyHandoff(source) => return copying::copy_handoff(handle, source),
        Action::SetEnabled(is_on) => changes.enabled = Some(is_on),
        Action::SetSavingResults(is_on) => changes.save_mcp_results = Some(is_on),
        Action::AllowReadingTranscripts => changes.read_transcripts = Some(true),
    }
    change_settings(handle, changes);
}

fn change_settings(handle: &AppHandle, changes: ChangeSettings) {
    let outcome = handle.state::<Desktop>().run(changes);
    // A click ticks the item by itself, so the menu is rebuilt even if the change failed.
    *shown() = None;
    handle.state::<Desktop>().announce_change();
    if let Err(error) = outcome {
        dialogs::report(handle, &error);
    }
}
