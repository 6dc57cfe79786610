//! The real tray and the real window.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Home, Server, binary, long_history, text, wait_until};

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
