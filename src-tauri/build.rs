//! Has Tauri read its configuration, and names the commands that the window may call.

use tauri_build::{AppManifest, Attributes};

fn main() {
    // Listing the commands puts them under the window's capability.
    let commands = AppManifest::new().commands(&[
        "call",
        "choose_path",
        "copy_handoff",
        "describe_desktop",
        "start_at_login",
    ]);
    tauri_build::try_build(Attributes::new().app_manifest(commands))
        .expect("tauri.conf.json and the capabilities are valid");
}
