//! The kitten in the tray. Its menu has everything, since some desktops deliver no clicks.

use std::sync::{Mutex, PoisonError};

use tauri::image::Image;
use tauri::menu::{CheckMenuItemBuilder, Menu, MenuBuilder, MenuItemBuilder, SubmenuBuilder};
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Manager, Wry, include_image};
use tauri_plugin_notification::NotificationExt;
use tomc_ops::admin::settings::{ChangeSettings, GetSettings};
use tomc_ops::admin::usage::GetUsageByDay;
use tomc_ops::core::settings::Settings;
use tomc_ops::handoff::SaveHandoff;
use tomc_ops::input::Source;
use tomc_ops::sessions::{ListSessions, SessionState};
use tomc_ops::snapshots::browse::ListContexts;
use tomc_ops::{Code, Result, one_line};

use crate::desktop::Desktop;
use crate::dialogs::{self, Purpose};
use crate::locale::Locale;
use crate::{alerts, platform, watch, window};

const TRAY: &str = "kitten";
const RECENT_SESSIONS: usize = 6;
const RECENT_SNAPSHOTS: u32 = 5;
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
    /// The sessions at their limit, then the other recent ones, then snapshots.
    offers: [Vec<(Source, String)>; 3],
    is_alert: bool,
    reduced_today: i64,
}

static SHOWN: Mutex<Option<Shown>> = Mutex::new(None);

pub(crate) fn create(handle: &AppHandle) -> tauri::Result<()> {
    let tray = TrayIconBuilder::with_id(TRAY)
        .icon(AWAKE)
        .tooltip("TOMC Memory")
        .show_menu_on_left_click(false);
    let tray = tray.on_tray_icon_event(|tray, event| {
        if let TrayIconEvent::Click {
            button: MouseButton::Left,
            button_state: MouseButtonState::Up,
            ..
        } = event
        {
            window::show(tray.app_handle());
        }
    });
    let tray = tray.on_menu_event(|handle, event| {
        let handle = handle.clone();
        std::thread::spawn(move || {
            act(&handle, event.id().as_ref())
                .map_err(|error| dialogs::report(&handle, &error, None))
        });
    });
    tray.build(handle).map(drop)
}

pub(crate) fn is_visible(handle: &AppHandle) -> bool {
    handle.tray_by_id(TRAY).is_some() && platform::has_tray()
}

pub(crate) fn refresh(handle: &AppHandle) {
    let Some(tray) = handle.tray_by_id(TRAY) else {
        return;
    };
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let locale = Locale::of(handle);
    let current = Shown {
        locale,
        data: load(handle, locale),
    };
    if shown.as_ref() == Some(&current) {
        return;
    }
    let icon = match &current.data {
        Ok(data) if data.is_alert => ALERT,
        Ok(data) if data.settings.enabled => AWAKE,
        Ok(_) => ASLEEP,
        Err(_) => ALERT,
    };
    match menu(handle, &current)
        .and_then(|menu| tray.set_menu(Some(menu)))
        .and_then(|()| tray.set_icon(Some(icon)))
    {
        Ok(()) => *shown = Some(current),
        Err(error) => tracing::warn!("the tray could not be updated: {error}"),
    }
}

fn load(handle: &AppHandle, locale: Locale) -> Result<Data> {
    let desktop = handle.state::<Desktop>();
    let (settings, sessions) = (
        desktop.run(GetSettings {})?,
        desktop.run(ListSessions::default())?.sessions,
    );
    let recent = |is_limited: bool| {
        let sessions = sessions
            .iter()
            .filter(|session| (session.state == SessionState::Limited) == is_limited);
        let offers = sessions.filter_map(|session| {
            Some((
                alerts::source_of(session),
                format!(
                    "{} · {}",
                    one_line(session.title.as_ref()?, LABEL_CHARS),
                    session.client
                ),
            ))
        });
        offers.take(RECENT_SESSIONS).collect()
    };
    let snapshots = desktop
        .run(ListContexts {
            limit: Some(RECENT_SNAPSHOTS),
        })?
        .contexts
        .into_iter();
    let snapshots = snapshots.map(|card| {
        (
            Source::Snapshot(card.id),
            one_line(&card.title, LABEL_CHARS),
        )
    });
    Ok(Data {
        settings,
        offers: [recent(true), recent(false), snapshots.collect()],
        is_alert: settings.enabled && alerts::review(handle, locale, &sessions),
        reduced_today: desktop
            .run(GetUsageByDay { days: 0 })?
            .today
            .reduction
            .reduced_tokens,
    })
}

fn menu(handle: &AppHandle, Shown { locale, data }: &Shown) -> tauri::Result<Menu<Wry>> {
    let remark = |text: String| MenuItemBuilder::new(text).enabled(false).build(handle);
    let menu = MenuBuilder::new(handle).text("open", locale.text("tray.open"));
    let menu = match data {
        Err(error) => menu.item(&remark(locale.failure(error))?),
        Ok(Data {
            settings,
            offers,
            reduced_today,
            ..
        }) => {
            // A single ampersand would mark a shortcut.
            let offer = |source: &Source, label: &str| {
                MenuItemBuilder::with_id(serde_json::json!(source), label.replace('&', "&&"))
                    .build(handle)
            };
            let (mut menu, mut handoffs) = (
                menu,
                SubmenuBuilder::new(handle, locale.text("contexts.copy")),
            );
            for (source, label) in &offers[0] {
                menu = menu.item(&offer(
                    source,
                    &locale.text("limit.copy").replace("{{title}}", label),
                )?);
            }
            for (number, group) in offers[1..]
                .iter()
                .filter(|group| !group.is_empty())
                .enumerate()
            {
                handoffs = if number > 0 {
                    handoffs.separator()
                } else {
                    handoffs
                };
                for (source, label) in group {
                    handoffs = handoffs.item(&offer(source, label)?);
                }
            }
            if !settings.read_transcripts {
                handoffs = handoffs.text("read", locale.text("sessions.find"));
            } else if offers[1..].iter().all(Vec::is_empty) {
                handoffs = handoffs.item(&remark(locale.text("sessions.empty"))?);
            }
            let pause = CheckMenuItemBuilder::with_id(
                if settings.enabled { "pause" } else { "resume" },
                locale.text("tray.pause"),
            );
            let save = CheckMenuItemBuilder::with_id(
                if settings.save_mcp_results {
                    "discard"
                } else {
                    "save"
                },
                locale.text("settings.save_mcp_results"),
            );
            let today = if *reduced_today < 0 {
                "tray.todayMore"
            } else {
                "tray.today"
            };
            menu.item(&handoffs.build()?)
                .separator()
                .item(&pause.checked(!settings.enabled).build(handle)?)
                .item(
                    &save
                        .checked(settings.save_mcp_results)
                        .enabled(settings.save_contexts)
                        .build(handle)?,
                )
                .separator()
                .item(&remark(locale.text_with_tokens(
                    today,
                    reduced_today.unsigned_abs() as usize,
                ))?)
        }
    };
    menu.separator()
        .text("quit", locale.text("tray.quit"))
        .build()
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
        "pause" | "resume" => change(ChangeSettings {
            enabled: Some(item == "resume"),
            ..ChangeSettings::default()
        })?,
        "save" | "discard" => change(ChangeSettings {
            save_mcp_results: Some(item == "save"),
            ..ChangeSettings::default()
        })?,
        "read" => change(ChangeSettings {
            read_transcripts: Some(true),
            ..ChangeSettings::default()
        })?,
        source => serde_json::from_str(source)
            .into_iter()
            .for_each(|source| copy_handoff(handle, source)),
    }
    Ok(())
}

/// Copies the handoff that the menu offers first.
pub(crate) fn copy_latest(handle: &AppHandle) {
    let locale = Locale::of(handle);
    match load(handle, locale).map(|data| data.offers.into_iter().flatten().next()) {
        Ok(Some((source, _))) => copy_handoff(handle, source),
        Ok(None) => {
            _ = handle
                .notification()
                .builder()
                .title(locale.text("tray.nothingToCopy"))
                .show()
        }
        Err(error) => _ = dialogs::report(handle, &error, None),
    }
}

/// Copies a handoff, and tells the user how that went.
pub(crate) fn copy_handoff(handle: &AppHandle, source: Source) {
    let desktop = handle.state::<Desktop>();
    let outcome = match desktop.copy_handoff(source.clone().into()) {
        Ok(tokens) => {
            _ = handle
                .notification()
                .builder()
                .title(Locale::of(handle).text_with_tokens("contexts.copied", tokens))
                .show();
            return refresh(handle);
        }
        Err(error) if error.code == Code::ClipboardUnavailable => {
            let wants_file = dialogs::report(handle, &error, Some("contexts.saveInstead"));
            let path = wants_file
                .then(|| dialogs::choose_path(handle, Purpose::SaveHandoff, "handoff"))
                .flatten();
            path.map_or(Ok(()), |path| {
                desktop
                    .run(SaveHandoff {
                        handoff: source.into(),
                        path,
                    })
                    .map(drop)
            })
        }
        Err(error) => Err(error),
    };
    _ = outcome.map_err(|error| dialogs::report(handle, &error, None));
}
