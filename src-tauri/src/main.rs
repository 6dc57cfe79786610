//! The tray app. Given an argument other than `--hidden`, such as `--mcp`, it is `tomc` and creates
//! nothing of Tauri's.

#![cfg_attr(windows, windows_subsystem = "windows")]

mod alerts;
mod commands;
mod copying;
mod desktop;
mod dialogs;
mod locale;
mod login;
mod notifications;
mod platform;
mod shortcut;
mod tray;
mod watch;
mod window;

use std::error::Error;
use std::process::ExitCode;

use tauri::{AppHandle, Manager, RunEvent};

use desktop::Desktop;

tomc_messages::catalogue!(in "../crates/messages" => desktop);

fn main() -> ExitCode {
    let is_hidden = std::env::args_os().skip(1).eq([login::HIDDEN]);
    if std::env::args_os().len() > 1 && !is_hidden {
        return tomc::run();
    }
    if !tomc::has_display() {
        eprintln!(
            "There is no display to open a window on. Run `tomc try`, or serve MCP with --mcp."
        );
        return ExitCode::FAILURE;
    }
    platform::prepare_graphics();
    tomc::start_logging();
    match run(is_hidden) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("TOMC Memory could not start: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(is_hidden: bool) -> Result<(), Box<dyn Error>> {
    let window_state = tauri_plugin_window_state::Builder::new()
        .with_state_flags(window::REMEMBERED_STATE)
        .build();
    let (desktop, alarms) = Desktop::new(tomc::app()?);
    // On macOS the builder adds the standard menus, through which copy and paste work.
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(on_second_start))
        .plugin(window_state)
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .manage(desktop)
        .invoke_handler(tauri::generate_handler![
            commands::call,
            commands::choose_path,
            commands::copy_handoff,
            commands::describe_desktop,
            commands::start_at_login
        ])
        .on_window_event(window::on_event)
        .setup(move |app| {
            if let Err(error) = tray::create(app.handle()) {
                tracing::warn!("there is no tray icon: {error}");
            }
            shortcut::prepare(app.handle());
            watch::start(app.handle(), alarms);
            // If no tray turns up, the watcher shows the window after all.
            if !is_hidden {
                window::show(app.handle());
            }
            Ok(())
        })
        .build(tauri::generate_context!())?;
    // Set before the event loop starts, this keeps the icon from flashing up in the Dock at login.
    #[cfg(target_os = "macos")]
    let mut app = app;
    #[cfg(target_os = "macos")]
    if is_hidden {
        app.set_activation_policy(tauri::ActivationPolicy::Accessory);
    }
    app.run(on_event);
    Ok(())
}

/// The app was started again while it runs. That process ends, and this one shows its window.
fn on_second_start(handle: &AppHandle, arguments: Vec<String>, _folder: String) {
    if !arguments.iter().any(|argument| argument == login::HIDDEN) {
        window::show(handle);
    }
}

fn on_event(handle: &AppHandle, event: RunEvent) {
    match event {
        // A request without a code means that the last window has closed.
        RunEvent::ExitRequested {
            code: None, api, ..
        } if tray::is_visible(handle) => api.prevent_exit(),
        RunEvent::Exit => handle.state::<Desktop>().app.close(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(handle),
        _ => {}
    }
}
