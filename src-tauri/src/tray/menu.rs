//! Lays out the tray's menu, and says what each item does.

use serde::{Deserialize, Serialize};
use tauri::menu::{
    CheckMenuItemBuilder, Menu, MenuBuilder, MenuId, MenuItem, MenuItemBuilder, Submenu,
    SubmenuBuilder,
};
use tauri::{AppHandle, Wry};
use tomc_ops::input::Source;

use super::contents::Contents;
use crate::locale::Locale;

/// What an item does. An item's id is its action as JSON, so that a click needs no other record.
#[derive(Serialize, Deserialize)]
pub(super) enum Action {
    OpenWindow,
    Quit,
    CopyHandoff(Source),
    SetEnabled(bool),
    SetSavingResults(bool),
    AllowReadingTranscripts,
}

impl Action {
    pub(super) fn from_id(id: &MenuId) -> Option<Self> {
        serde_json::from_str(id.as_ref()).ok()
    }

    fn id(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

/// The whole menu. If the data could not be read, it says why in place of the data.
pub(super) fn build(
    handle: &AppHandle,
    locale: Locale,
    contents: &tomc_ops::Result<Contents>,
) -> tauri::Result<Menu<Wry>> {
    let mut menu = MenuBuilder::new(handle).text(Action::OpenWindow.id(), locale.text("tray.open"));
    let contents = match contents {
        Ok(contents) => contents,
        Err(error) => {
            let menu = menu.item(&remark(handle, locale.message(&error.message))?);
            return end_with_quit(menu, locale);
        }
    };
    for offer in &contents.limited_sessions {
        let label = locale.text("limit.copy").replace("{{title}}", &offer.label);
        menu = menu.item(&copy_item(handle, &offer.source, &label)?);
    }

    let settings = &contents.settings;
    let toggle_pause = Action::SetEnabled(!settings.enabled);
    let pause = CheckMenuItemBuilder::with_id(toggle_pause.id(), locale.text("tray.pause"))
        .checked(!settings.enabled)
        .build(handle)?;
    let toggle_saving = Action::SetSavingResults(!settings.save_mcp_results);
    let saving_label = locale.text("settings.save_mcp_results");
    let saving = CheckMenuItemBuilder::with_id(toggle_saving.id(), saving_label)
        .checked(settings.save_mcp_results)
        .enabled(settings.save_contexts)
        .build(handle)?;
    let today = usage_today(locale, contents.tokens_reduced_today);

    let menu = menu
        .item(&handoff_submenu(handle, locale, contents)?)
        .separator()
        .item(&pause)
        .item(&saving)
        .separator()
        .item(&remark(handle, today)?);
    end_with_quit(menu, locale)
}

fn end_with_quit(menu: MenuBuilder<Wry, AppHandle>, locale: Locale) -> tauri::Result<Menu<Wry>> {
    menu.separator()
        .text(Action::Quit.id(), locale.text("tray.quit"))
        .build()
}

/// The recent sessions, and under them the recent snapshots.
fn handoff_submenu(
    handle: &AppHandle,
    locale: Locale,
    contents: &Contents,
) -> tauri::Result<Submenu<Wry>> {
    let sessions = &contents.other_sessions;
    let snapshots = &contents.snapshots;
    let mut submenu = SubmenuBuilder::new(handle, locale.text("contexts.copy"));
    for offer in sessions {
        submenu = submenu.item(&copy_item(handle, &offer.source, &offer.label)?);
    }
    if !sessions.is_empty() && !snapshots.is_empty() {
        submenu = submenu.separator();
    }
    for offer in snapshots {
        submenu = submenu.item(&copy_item(handle, &offer.source, &offer.label)?);
    }
    if !contents.settings.read_transcripts {
        let allow_reading = Action::AllowReadingTranscripts;
        submenu = submenu.text(allow_reading.id(), locale.text("sessions.find"));
    } else if sessions.is_empty() && snapshots.is_empty() {
        submenu = submenu.item(&remark(handle, locale.text("sessions.empty"))?);
    }
    submenu.build()
}

fn copy_item(handle: &AppHandle, source: &Source, label: &str) -> tauri::Result<MenuItem<Wry>> {
    let action = Action::CopyHandoff(source.clone());
    // A single ampersand would mark a shortcut.
    MenuItemBuilder::with_id(action.id(), label.replace('&', "&&")).build(handle)
}

/// A line that only informs, and cannot be clicked.
fn remark(handle: &AppHandle, text: String) -> tauri::Result<MenuItem<Wry>> {
    MenuItemBuilder::new(text).enabled(false).build(handle)
}

fn usage_today(locale: Locale, tokens_reduced: i64) -> String {
    let key = if tokens_reduced < 0 {
        "tray.todayMore"
    } else {
        "tray.today"
    };
    locale.text_with_tokens(key, tokens_reduced.unsigned_abs() as usize)
}
