//! The system's own dialogs. They block, so none may be opened from the main thread.

use std::path::PathBuf;

use serde::Deserialize;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons};

use crate::locale::Locale;
use crate::window;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    ExportZip,
    ExportFolder,
    ImportZip,
    ImportFolder,
    SaveHandoff,
    OpenHistory,
    OpenNotes,
    OpenFolder,
    OpenVault,
    OpenProject,
    ExportNotes,
}

pub(crate) fn choose_path(handle: &AppHandle, purpose: Purpose, id: &str) -> Option<PathBuf> {
    let locale = Locale::of(handle);
    // Not the title: desktops keep lists of recent files, which Clear all records cannot reach.
    let name = format!(
        "tomc-{}",
        id.chars()
            .filter(char::is_ascii_alphanumeric)
            .take(8)
            .collect::<String>()
    );
    let mut dialog = handle.dialog().file();
    if let Some(window) = handle.get_webview_window(window::LABEL) {
        dialog = dialog.set_parent(&window);
    }
    // Left to itself, GTK opens on its list of recent files, where a typed folder cannot be chosen.
    if let Ok(home) = handle.path().home_dir() {
        dialog = dialog.set_directory(home);
    }
    let chosen = match purpose {
        Purpose::ExportZip => dialog
            .set_title(locale.text("dialog.export"))
            .set_file_name(format!("{name}.zip"))
            .blocking_save_file(),
        Purpose::ExportFolder => dialog
            .set_title(locale.text("dialog.export"))
            .set_file_name(name)
            .blocking_save_file(),
        Purpose::ImportZip => dialog
            .set_title(locale.text("dialog.import"))
            .add_filter("zip", &["zip"])
            .blocking_pick_file(),
        Purpose::ImportFolder => dialog
            .set_title(locale.text("dialog.import"))
            .blocking_pick_folder(),
        Purpose::OpenHistory => dialog
            .set_title(locale.text("dialog.open"))
            .blocking_pick_file(),
        Purpose::OpenNotes => dialog
            .set_title(locale.text("dialog.notes"))
            .blocking_pick_file(),
        Purpose::OpenVault => dialog
            .set_title(locale.text("dialog.vault"))
            .blocking_pick_folder(),
        Purpose::OpenProject => dialog
            .set_title(locale.text("dialog.project"))
            .blocking_pick_folder(),
        Purpose::OpenFolder => dialog
            .set_title(locale.text("dialog.notes"))
            .blocking_pick_folder(),
        Purpose::ExportNotes => {
            let dialog = dialog
                .set_title(locale.text("dialog.exportNotes"))
                .set_file_name(format!("{name}.json"));
            dialog
                .add_filter("JSON", &["json"])
                .add_filter("TOON", &["toon"])
                .add_filter("Markdown", &["md"])
                .blocking_save_file()
        }
        Purpose::SaveHandoff => dialog
            .set_title(locale.text("dialog.save"))
            .set_file_name(format!("{name}.md"))
            .blocking_save_file(),
    };
    chosen?.into_path().ok()
}

/// Shows a failure, with a button for a way forward if there is one, and says whether that was chosen.
pub(crate) fn report(
    handle: &AppHandle,
    error: &tomc_ops::Error,
    way_forward: Option<&str>,
) -> bool {
    let locale = Locale::of(handle);
    let buttons = way_forward.map_or(MessageDialogButtons::Ok, |key| {
        MessageDialogButtons::OkCancelCustom(locale.text(key), locale.text("common.cancel"))
    });
    handle
        .dialog()
        .message(locale.failure(error))
        .title(locale.text("app.title"))
        .buttons(buttons)
        .blocking_show()
        && way_forward.is_some()
}
