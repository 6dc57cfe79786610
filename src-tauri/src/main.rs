//! The tray app. Given any argument, such as `--mcp`, it is `tomc` and creates nothing of Tauri's.

#![cfg_attr(windows, windows_subsystem = "windows")]

mod alerts;
mod commands;
mod desktop;
mod dialogs;
mod locale;
mod platform;
mod tray;
mod watch;
mod window;

use std::error::Error;
use std::process::ExitCode;

use tauri::{Manager, RunEvent};

use desktop::Desktop;

fn main() -> ExitCode {
    if std::env::args_os().len() > 1 {
        return tomc::run();
    }
    if !tomc::has_display() {
        eprintln!("There is no display to open a window on. Run `tomc try`, or serve MCP with --mcp.");
        return ExitCode::FAILURE;
    }
    platform::prepare_graphics();
    tomc::start_logging();
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("TOMC Memory could not start: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|handle, _, _| window::show(handle)))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .manage(Desktop::new(tomc::app()?))
        .invoke_handler(tauri::generate_handler![
            commands::call,
            commands::choose_path,
            commands::copy_handoff,
            commands::describe_desktop
        ])
        .setup(|app| {
            if let Err(error) = tray::create(app.handle()) {
                tracing::warn!("there is no tray icon: {error}");
            }
            watch::start(app.handle());
            window::show(app.handle());
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|handle, event| match event {
        // No code means that the last window has closed.
        RunEvent::ExitRequested { code: None, api, .. } if tray::is_visible(handle) => api.prevent_exit(),
        RunEvent::Exit => handle.state::<Desktop>().app.close(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(handle),
        _ => {}
    });
    Ok(())
}
