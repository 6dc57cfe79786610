//! The real tray and the real window.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::notifications::Notifications;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, Server, binary, long_history, save_codex, text, wait_until};

#[test]
fn a_history_goes_from_an_assistant_to_the_clipboard_and_is_then_cleared() {
    let home = Home::new();
    let mut desktop = Desktop::with_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("A 120-day sample chat");

    desktop.close_window();
    desktop.click_tray_icon();
    window.reattach();
    window.click("Settings");
    window.click("Save MCP results");
    window.says("Setting saved");
    window.click("Overview");
    window.says("A 120-day sample chat");

    let mut server = Server::spawn(&mut home.command(binary("tomc-desktop"))).initialized("claude-code");
    let history = long_history("Paint the codename on the <b>box</b>.\ncodename = Otter\ncodename = Quokkamarker");
    let prepared = server
        .call("prepare_context", json!({"history": history, "task": "Print the Wombatmarker codename", "budget": 200}));
    let id = text(&prepared["context_record"]["id"]);
    window.says("Print the Wombatmarker codename");
    window.shows("//section[@aria-label='Tokens per day']//*[contains(@class, 'recharts-bar-rectangle')]//*[local-name()='path']");
    window.shows("//button[contains(., 'Active sessions') and strong='1' and contains(., 'Claude Code')]");

    window.click("Contexts");
    window.says("[STATE] codename = Quokkamarker (u2)");
    window.says("<b>box</b>");
    assert!(!window.has("//b"));
    window.click("Copy handoff");
    window.says("Copied, ");
    let prompt = text(&server.call("make_handoff", json!({"context_id": id}))["prompt"]).to_owned();
    assert!(prompt.contains(text(&prepared["memory"])));
    assert_eq!(desktop.clipboard(), prompt);

    window.click("Export");
    window.click("As a zip file…");
    desktop.answer_dialog("Export bundle", "carried.zip");
    window.says("Exported to");
    window.click("Delete");
    window.says("Delete this snapshot?");
    window.click("Delete");
    window.says("No snapshots yet");
    window.click("Import");
    window.click("From a zip file…");
    desktop.answer_dialog("Import bundle", "carried.zip");
    window.says("[STATE] codename = Quokkamarker (u2)");
    assert_eq!(home.out(&["handoff", id]), prompt);

    desktop.close_window();
    assert_eq!(desktop.clipboard(), prompt);
    desktop.click_tray_icon();
    window.reattach();

    std::fs::remove_file(home.path("carried.zip")).unwrap();
    assert!(!home.files_holding("Quokkamarker").is_empty());
    window.click("Settings");
    window.click("Clear all records…");
    window.says("Snapshots: 1");
    window.type_text("ERASE ALL");
    window.click("Clear all records");
    window.says("All records cleared");
    assert_eq!(
        [home.files_holding("Quokkamarker"), home.files_holding("Wombatmarker")].concat(),
        [""; 0].map(std::path::PathBuf::from)
    );
    assert_eq!(desktop.clipboard(), "");
    assert_eq!(server.call("get_usage_stats", json!({}))["preparations"], 0);
}

fn hit_limit(home: &Home, chat: Chat, id: &str) {
    let event = json!({"hook_event_name": "StopFailure", "error": "rate_limit", "session_id": id, "transcript_path": chat.limit().save(home)});
    assert!(home.run_with_input(&["hook"], event.to_string().as_bytes()).status.success());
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
    let holds = |request: &str| desktop.clipboard().contains(&format!("## Last request\n- [1] “{request}”"));

    // The first time, reading transcripts is still off, and the window asks.
    hit_limit(&home, Chat::new(&home, "first", "shop").user("Fix the <b>uploads</b>").edit("upload.rs"), "first");
    wait_until("the alert", || {
        desktop.tray_icon() != awake && notifications.summaries() == ["Claude Code has hit its usage limit"]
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

    hit_limit(&home, Chat::new(&home, "second", "shop").user("Build the cart"), "second");
    wait_until("the handoff", || {
        notifications.press("Copy handoff");
        holds("Build the cart")
    });
    save_codex(&home, "third", "shop", "Speed up the search");
    desktop.choose_in_tray("Speed up the search · Codex");
    wait_until("the handoff", || holds("Speed up the search"));
    assert_eq!(notifications.summaries().iter().filter(|summary| summary.contains("limit")).count(), 2);
}

#[test]
fn a_sessions_brief_is_previewed_exported_remembered_and_continued() {
    let home = Home::new();
    Chat::new(&home, "c", "my shop")
        .user("Fix the uploads")
        .assistant("The proxy buffers bodies.")
        .user("Now add retries")
        .save(&home);
    home.install_assistant("codex");
    home.install("xdg-terminal-exec", r#"cd / && exec "$@""#);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Sessions");
    window.click("Find my sessions");
    window.says("“Now add retries”");
    window.type_text("Test the proxy");
    window.says("Next task: Test the proxy");
    let is_brief =
        |text: &str| text.contains("Next task: Test the proxy") && text.contains("The proxy buffers bodies.");

    window.click("Export");
    desktop.answer_dialog("Save handoff", "brief.md");
    window.says("Handoff saved");
    assert!(is_brief(&home.read("brief.md")));
    window.click("Save to a notebook");
    window.click("Save");
    window.says("Saved to “my shop”");
    assert!(is_brief(&home.out(&["recall", "my shop", "--task", "proxy"])));
    window.click("Continue in");
    window.click("Codex");
    wait_until("the assistant", || home.path("my shop/started").exists());
    assert!(is_brief(&home.read("my shop/received")));
    wait_until("the file to go", || home.path(".tomc/handoffs").read_dir().unwrap().count() == 0);

    home.fails(&["handoff", "c", "--copy"], "clipboard_unavailable", "no display");
    assert!(desktop.command(binary("tomc")).args(["handoff", "c", "--copy"]).status().unwrap().success());
    assert!(desktop.clipboard().contains("“Now add retries”"));
}

#[test]
fn an_assistant_is_connected_checked_repaired_and_disconnected_with_buttons() {
    let home = Home::new();
    let before = "model = \"mine\" # mine\n";
    home.write(".codex/config.toml", before);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Assistants");
    let press = |label: &str, change: &str| {
        window.click_in("Codex", label);
        window.says(change);
        window.click_in_dialog(label);
    };
    press("Connect", "+[mcp_servers.tomc]");
    window.says("it has not connected yet");
    assert!(home.read(".codex/hooks.json").contains("hook --client codex"));
    let _server = Server::start(&home, "codex-mcp-client");
    window.says("Has connected");

    let program = binary("tomc").display().to_string();
    home.write(".codex/config.toml", home.read(".codex/config.toml").replace(&program, "/gone/tomc"));
    window.click("Check everything");
    window.says("recalls a note");
    window.says("/gone/tomc, which is not there");
    press("Repair", "-command = \"/gone/tomc\"");
    window.says("Has connected");
    press("Disconnect", "-[mcp_servers.tomc]");
    window.says("Codex is disconnected");
    assert!(home.read(".codex/config.toml") == before && !home.path(".codex/hooks.json").exists());
}

#[test]
fn the_window_pauses_a_session_and_changes_every_setting_in_either_language() {
    let home = Home::new();
    let mut desktop = Desktop::with_tray(&home);
    let window = Window::launch(&mut desktop);
    let mut server = Server::start(&home, "cursor");
    window.click("Sessions");
    window.click("Pause this session");
    window.says("Session paused");
    assert_eq!(server.call("remember_memory", json!({"name": "n", "content": "x"}))["status"], "paused");

    window.click("Settings");
    let settings = [
        ("Save MCP results", "save_mcp_results", json!(true)),
        ("Save contexts", "save_contexts", json!(false)),
        ("Read transcripts", "read_transcripts", json!(true)),
        ("Dark", "theme", json!("dark")),
        ("TOMC is on", "enabled", json!(false)),
    ];
    for (label, name, value) in settings {
        window.click(label);
        wait_until(label, || home.data(&["settings"])[name] == value);
    }
    window.says("TOMC is paused");
    // This is WebDriver's name for the up arrow.
    window.type_text("\u{e013}");
    wait_until("the retention", || home.data(&["settings"])["retention_days"] == 31);
    window.click("简体中文");
    window.says("清除全部记录");
    desktop.choose_in_tray("暂停");
    wait_until("the tray to resume", || home.data(&["settings"])["enabled"] == true);
}

#[test]
fn the_tray_follows_other_processes_and_a_second_launch_raises_the_first() {
    let home = Home::new();
    let mut desktop = Desktop::with_tray(&home);
    desktop.start(binary("tomc-desktop"), &[]);
    desktop.close_window();

    let id = home.snapshot("port = 7002", "Check the port");
    desktop.choose_in_tray("Check the port");
    wait_until("the handoff", || desktop.clipboard() == home.out(&["handoff", &id]));
    desktop.choose_in_tray("Save MCP results");
    wait_until("the switch", || home.data(&["settings"])["save_mcp_results"] == true);

    assert!(desktop.command(binary("tomc")).arg("open").status().unwrap().success());
    wait_until("the window", || desktop.windows("TOMC").len() == 1);
    desktop.choose_in_tray("Quit");
    wait_until("the app to quit", || desktop.last_started_has_exited() && desktop.windows("TOMC").is_empty());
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
fn a_damaged_database_shows_a_sentence_and_a_way_forward() {
    let home = Home::new();
    home.write(".tomc/memory.sqlite3", "This is not a database. ".repeat(100));
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("The database is damaged");
    std::fs::remove_file(home.database()).unwrap();
    window.says("A 120-day sample chat");
}

#[test]
fn with_no_display_the_app_says_what_to_run() {
    let output = Home::new().command(binary("tomc-desktop")).current_dir("/").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("tomc try"));
}
