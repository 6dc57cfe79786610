//! The kitten in the tray. Its menu has everything, since some desktops deliver no clicks.

use std::sync::{Mutex, PoisonError};

use tauri::image::Image;
use tauri::menu::{CheckMenuItemBuilder, Menu, MenuBuilder, MenuItemBuilder, SubmenuBuilder};
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Manager, Wry, include_image};
use tauri_plugin_notification::NotificationExt;
use tomc_ops::operations::contexts::ListContexts;
use tomc_ops::operations::handoff::SaveHandoff;
use tomc_ops::operations::settings::{ChangeSettings, GetSettings, Settings};
use tomc_ops::operations::usage::GetUsageByDay;
use tomc_ops::{Code, Result, one_line};

use crate::desktop::Desktop;
use crate::dialogs::{self, Purpose};
use crate::locale::Locale;
use crate::{platform, watch, window};

const TRAY: &str = "kitten";
const RECENT_SNAPSHOTS: u32 = 8;
const LABEL_CHARS: usize = 48;

const AWAKE: Image<'_> = include_image!("../icons/tray-awake.png");
const ASLEEP: Image<'_> = include_image!("../icons/tray-asleep.png");
const ALERT: Image<'_> = include_image!("../icons/tray-alert.png");

/// What the menu shows. It is rebuilt only when this changes, since that closes an open menu.
#[derive(Debug, PartialEq)]
struct Shown {
    locale: Locale,
    data: Result<Data>,
}

#[derive(Debug, PartialEq)]
struct Data {
    settings: Settings,
    /// Each one's id and title.
    snapshots: Vec<(String, String)>,
    reduced_today: i64,
}

static SHOWN: Mutex<Option<Shown>> = Mutex::new(None);

pub(crate) fn create(handle: &AppHandle) -> tauri::Result<()> {
    let tray = TrayIconBuilder::with_id(TRAY).icon(AWAKE).tooltip("TOMC Memory").show_menu_on_left_click(false);
    let tray = tray.on_tray_icon_event(|tray, event| {
        if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } = event {
            window::show(tray.app_handle());
        }
    });
    let tray = tray.on_menu_event(|handle, event| {
        let handle = handle.clone();
        std::thread::spawn(move || {
            act(&handle, event.id().as_ref()).map_err(|error| dialogs::report(&handle, &error, None))
        });
    });
    tray.build(handle).map(drop)
}

pub(crate) fn is_visible(handle: &AppHandle) -> bool {
    handle.tray_by_id(TRAY).is_some() && platform::has_tray()
}

pub(crate) fn refresh(handle: &AppHandle) {
    let Some(tray) = handle.tray_by_id(TRAY) else { return };
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let current = Shown { locale: Locale::of(handle), data: load(&handle.state()) };
    if shown.as_ref() == Some(&current) {
        return;
    }
    let icon = match &current.data {
        Ok(data) if data.settings.enabled => AWAKE,
        Ok(_) => ASLEEP,
        Err(_) => ALERT,
    };
    match menu(handle, &current).and_then(|menu| tray.set_menu(Some(menu))).and_then(|()| tray.set_icon(Some(icon))) {
        Ok(()) => *shown = Some(current),
        Err(error) => tracing::warn!("the tray could not be updated: {error}"),
    }
}

fn load(desktop: &Desktop) -> Result<Data> {
    let recent = desktop.run(ListContexts { limit: Some(RECENT_SNAPSHOTS) })?.contexts;
    Ok(Data {
        settings: desktop.run(GetSettings {})?,
        snapshots: recent.into_iter().map(|card| (card.id, card.title)).collect(),
        reduced_today: desktop.run(GetUsageByDay {})?.today.reduction.reduced_tokens,
    })
}

fn menu(handle: &AppHandle, Shown { locale, data }: &Shown) -> tauri::Result<Menu<Wry>> {
    let remark = |text: String| MenuItemBuilder::new(text).enabled(false).build(handle);
    let menu = MenuBuilder::new(handle).text("open", locale.text("tray.open"));
    let menu = match data {
        Err(error) => menu.item(&remark(locale.failure(error))?),
        Ok(Data { settings, snapshots, reduced_today }) => {
            let mut handoffs = SubmenuBuilder::new(handle, locale.text("contexts.copy"));
            for (id, title) in snapshots {
                // A single ampersand would mark a shortcut.
                handoffs = handoffs.text(format!("copy:{id}"), one_line(title, LABEL_CHARS).replace('&', "&&"));
            }
            if snapshots.is_empty() {
                handoffs = handoffs.item(&remark(locale.text("contexts.empty"))?);
            }
            let pause = CheckMenuItemBuilder::with_id(
                if settings.enabled { "pause" } else { "resume" },
                locale.text("tray.pause"),
            );
            let save = CheckMenuItemBuilder::with_id(
                if settings.save_mcp_results { "discard" } else { "save" },
                locale.text("settings.save_mcp_results"),
            );
            let today = if *reduced_today < 0 { "tray.todayMore" } else { "tray.today" };
            menu.item(&handoffs.build()?)
                .separator()
                .item(&pause.checked(!settings.enabled).build(handle)?)
                .item(&save.checked(settings.save_mcp_results).enabled(settings.save_contexts).build(handle)?)
                .separator()
                .item(&remark(locale.text_with_tokens(today, reduced_today.unsigned_abs() as usize))?)
        }
    };
    menu.separator().text("quit", locale.text("tray.quit")).build()
}

fn act(handle: &AppHandle, item: &str) -> Result<()> {
    let change = |changes: ChangeSettings| {
        let outcome = handle.state::<Desktop>().run(changes);
        // A click ticks the item by itself, so the menu is rebuilt even if the change failed.
        *SHOWN.lock().unwrap_or_else(PoisonError::into_inner) = None;
        watch::announce_change(handle);
        outcome.map(drop)
    };
    match item {
        "open" => window::show(handle),
        "quit" => handle.exit(0),
        "pause" | "resume" => change(ChangeSettings { enabled: Some(item == "resume"), ..ChangeSettings::default() })?,
        "save" | "discard" => {
            change(ChangeSettings { save_mcp_results: Some(item == "save"), ..ChangeSettings::default() })?
        }
        _ => item.strip_prefix("copy:").map_or(Ok(()), |id| copy_handoff(handle, id))?,
    }
    Ok(())
}

fn copy_handoff(handle: &AppHandle, context_id: &str) -> Result<()> {
    let desktop = handle.state::<Desktop>();
    match desktop.copy_handoff(context_id.to_owned()) {
        Ok(tokens) => {
            _ = handle
                .notification()
                .builder()
                .title(Locale::of(handle).text_with_tokens("contexts.copied", tokens))
                .show()
        }
        Err(error) if error.code == Code::ClipboardUnavailable => {
            let wants_file = dialogs::report(handle, &error, Some("contexts.saveInstead"));
            if let Some(path) =
                wants_file.then(|| dialogs::choose_path(handle, Purpose::SaveHandoff, context_id)).flatten()
            {
                desktop.run(SaveHandoff { context_id: context_id.to_owned(), path })?;
            }
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
