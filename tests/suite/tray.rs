//! The real tray, and how the app behaves on a desktop.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::notifications::Notifications;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, binary, save_codex, wait_until};

fn hit_limit(home: &Home, chat: Chat, id: &str) {
    let event = json!({"hook_event_name": "StopFailure", "error": "rate_limit", "session_id": id, "transcript_path": chat.limit().save(home)});
    assert!(
        home.run_with_input(&["hook"], event.to_string().as_bytes())
            .status
            .success()
    );
}

#[test]
fn a_usage_limit_leads_to_the_brief_on_the_clipboard() {
    let home = Home::new();
    let mut desktop = Desktop::with_tray(&home);
    let notifications = Notifications::start(&desktop);
    let window = Window::launch(&mut desktop);
    window.says("A 120-day sample chat");
    desktop.close_window();
    let awake = desktop.tray_icon();
    let holds = |request: &str| {
        desktop
            .clipboard()
            .contains(&format!("## Last request\n- [1] “{request}”"))
    };

    // The first time, reading transcripts is still off, and the window asks.
    hit_limit(
        &home,
        Chat::new(&home, "first", "shop")
            .user("Fix the <b>uploads</b>")
            .edit("upload.rs"),
        "first",
    );
    wait_until("the alert", || {
        desktop.tray_icon() != awake
            && notifications.summaries() == ["Claude Code has hit its usage limit"]
    });
    desktop.click_tray_icon();
    window.reattach();
    window.click("Read transcripts and copy handoff");
    window.says("Copied, ");
    assert!(
        holds("Fix the <b>uploads</b>")
            && desktop.clipboard().contains("Stopped by a usage limit")
            && !window.has("//b")
    );
    wait_until("the alert to end", || desktop.tray_icon() == awake);
    desktop.close_window();

    hit_limit(
        &home,
        Chat::new(&home, "second", "shop").user("Build the cart"),
        "second",
    );
    wait_until("the handoff", || {
        notifications.press("Copy handoff");
        holds("Build the cart")
    });
    save_codex(&home, "third", "shop", "Speed up the search");
    desktop.choose_in_tray("Speed up the search · Codex");
    wait_until("the handoff", || holds("Speed up the search"));
    assert_eq!(
        notifications
            .summaries()
            .iter()
            .filter(|summary| summary.contains("limit"))
            .count(),
        2
    );
}

#[test]
fn the_tray_follows_other_processes_and_a_second_launch_raises_the_first() {
    let home = Home::new();
    let mut desktop = Desktop::with_tray(&home);
    desktop.start(binary("tomc-desktop"), &[]);
    desktop.close_window();

    let id = home.snapshot("port = 7002", "Check the port");
    desktop.choose_in_tray("Check the port");
    wait_until("the handoff", || {
        desktop.clipboard() == home.out(&["handoff", &id])
    });
    desktop.choose_in_tray("Save MCP results");
    wait_until("the switch", || {
        home.data(&["settings"])["save_mcp_results"] == true
    });

    assert!(
        desktop
            .command(binary("tomc"))
            .arg("open")
            .status()
            .unwrap()
            .success()
    );
    wait_until("the window", || desktop.windows("TOMC").len() == 1);
    desktop.choose_in_tray("Quit");
    wait_until("the app to quit", || {
        desktop.last_started_has_exited() && desktop.windows("TOMC").is_empty()
    });
}

#[test]
fn with_no_tray_the_window_shows_and_closing_it_quits() {
    let home = Home::new();
    let mut desktop = Desktop::without_tray(&home);
    desktop.start(binary("tomc-desktop"), &[]);
    desktop.close_window();
    wait_until("the app to quit", || desktop.last_started_has_exited());
}

#[test]
fn with_no_display_the_app_says_what_to_run() {
    let output = Home::new()
        .command(binary("tomc-desktop"))
        .current_dir("/")
        .output()
        .unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("tomc try"));
}

#[test]
fn it_starts_at_login_hidden_and_opens_where_it_was_left() {
    let home = Home::new();
    let mut desktop = Desktop::with_tray(&home);
    let entry = home.path(".config/autostart/tomc-memory.desktop");
    let window = Window::launch(&mut desktop);
    window.click("Settings");
    window.click("Start at login");
    wait_until("the entry", || entry.exists());
    desktop.resize_window([930, 640]);
    let place = desktop.window_geometry();
    desktop.close_window();
    desktop.choose_in_tray("Quit");
    drop(window);

    desktop.start("gio", &["launch", entry.to_str().unwrap()]);
    desktop.choose_in_tray("Pause");
    wait_until("the pause", || home.data(&["settings"])["enabled"] == false);
    assert!(desktop.windows("TOMC").is_empty());
    desktop.click_tray_icon();
    wait_until("the same place", || desktop.window_geometry() == place);
    desktop.choose_in_tray("Quit");
}

#[test]
fn the_global_shortcut_copies_the_latest_handoff_once_it_is_turned_on() {
    let home = Home::new();
    let id = home.snapshot("port = 7002", "Check the port");
    let mut desktop = Desktop::with_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Settings");
    window.click("Global shortcut");
    window.says("Setting saved");
    desktop.close_window();
    desktop.press("ctrl+alt+shift+h");
    wait_until("the handoff", || {
        desktop.clipboard() == home.out(&["handoff", &id])
    });
}
