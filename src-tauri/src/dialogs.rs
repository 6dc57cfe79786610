//! The system's own dialogs. They block, so none may be opened from the main thread.

use std::path::PathBuf;

use serde::Deserialize;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons};
use tomc_ops::Error;

use crate::locale::Locale;
use crate::window;

/// This much of an id tells one exported file from another.
const ID_CHARS_IN_FILE_NAME: usize = 8;

/// Why a path is wanted, which decides the dialog's title, its kind and the name that it suggests.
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
    /// A folder to share in, to adopt, or to save the skills in.
    AnyFolder,
}

impl Purpose {
    fn title_key(self) -> &'static str {
        match self {
            Self::ExportZip | Self::ExportFolder => "dialog.export",
            Self::ImportZip | Self::ImportFolder => "dialog.import",
            Self::SaveHandoff => "dialog.save",
            Self::OpenHistory => "dialog.open",
            Self::OpenNotes | Self::OpenFolder => "dialog.notes",
            Self::OpenVault => "dialog.vault",
            Self::OpenProject => "dialog.project",
            Self::ExportNotes => "dialog.exportNotes",
            Self::AnyFolder => "dialog.folder",
        }
    }
}

/// Asks the user for a path. A new file is named after `id`.
pub(crate) fn choose_path(handle: &AppHandle, purpose: Purpose, id: &str) -> Option<PathBuf> {
    let title = Locale::of(handle).text(purpose.title_key());
    let mut dialog = handle.dialog().file().set_title(title);
    if let Some(window) = handle.get_webview_window(window::LABEL) {
        dialog = dialog.set_parent(&window);
    }
    // Left to itself, GTK opens on its list of recent files, where a typed folder cannot be chosen.
    if let Ok(home) = handle.path().home_dir() {
        dialog = dialog.set_directory(home);
    }
    let name = file_stem(id);
    let chosen = match purpose {
        Purpose::ExportZip => dialog
            .set_file_name(format!("{name}.zip"))
            .blocking_save_file(),
        Purpose::ExportFolder => dialog.set_file_name(name).blocking_save_file(),
        Purpose::SaveHandoff => dialog
            .set_file_name(format!("{name}.md"))
            .blocking_save_file(),
        Purpose::ExportNotes => dialog
            .set_file_name(format!("{name}.json"))
            .add_filter("JSON", &["json"])
            .add_filter("TOON", &["toon"])
            .add_filter("Markdown", &["md"])
            .blocking_save_file(),
        Purpose::ImportZip => dialog.add_filter("zip", &["zip"]).blocking_pick_file(),
        Purpose::OpenHistory | Purpose::OpenNotes => dialog.blocking_pick_file(),
        Purpose::ImportFolder
        | Purpose::OpenFolder
        | Purpose::OpenVault
        | Purpose::OpenProject
        | Purpose::AnyFolder => dialog.blocking_pick_folder(),
    };
    chosen?.into_path().ok()
}

/// A file is named after an id and never after a title. Desktops keep lists of recent files, which
/// "Clear all records" cannot reach.
fn file_stem(id: &str) -> String {
    let short_id: String = id
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(ID_CHARS_IN_FILE_NAME)
        .collect();
    format!("tomc-{short_id}")
}

/// Shows a failure.
pub(crate) fn report(handle: &AppHandle, error: &Error) {
    show_failure(handle, error, MessageDialogButtons::Ok);
}

/// Shows a failure with a button for a way forward, and returns whether the user chose that.
pub(crate) fn report_and_offer(handle: &AppHandle, error: &Error, button_key: &str) -> bool {
    let locale = Locale::of(handle);
    let buttons =
        MessageDialogButtons::OkCancelCustom(locale.text(button_key), locale.text("common.cancel"));
    show_failure(handle, error, buttons)
}

fn show_failure(handle: &AppHandle, error: &Error, buttons: MessageDialogButtons) -> bool {
    let locale = Locale::of(handle);
    handle
        .dialog()
        .message(locale.message(&error.with_fix()))
        .title(locale.text("app.title"))
        .buttons(buttons)
        .blocking_show()
}
