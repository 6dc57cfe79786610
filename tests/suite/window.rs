//! The first start, the overview, the assistants and the settings, in the real window.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, Server, binary, showcase, wait_until};

/// The label of the field that Ctrl+K opens.
pub(crate) const PALETTE: &str = "Find a session, note, snapshot or action";

/// The row that holds these words, in one of the workbench's panes.
pub(crate) fn row(pane: &str, words: &str) -> String {
    format!(
        "//*[@role='grid' and @aria-label='{pane}']//*[@role='gridcell' and contains(., '{words}')]"
    )
}

#[test]
fn a_new_user_sees_the_sample_connects_an_assistant_and_reads_their_own_brief() {
    let home = Home::new();
    Chat::new(&home, "c", "shop")
        .user("Fix the uploads")
        .assistant("The proxy buffers bodies.")
        .save(&home);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("no chat unless you save it");
    window.click("See what was kept");
    window.shows(&row("What is sent", "[STATE] staging port = 7002"));
    window.click("Overview");
    window.click_in("Claude Code", "Connect");
    window.click_in_dialog("Connect");
    window.says("it has not connected yet");
    window.click("Find my sessions");
    window.click("See its brief");
    window.shows(&row("What is sent", "“Fix the uploads”"));
}

#[test]
fn the_charts_follow_the_period_and_show_an_increase_as_one() {
    let home = Home::new();
    home.out(&["list"]);
    showcase::record_use(&home, 0, "cursor", "shop", [100, 150]);
    showcase::record_use(&home, 40, "codex", "billing", [90_000, 1000]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    let chart = |title: &str, name: &str| {
        format!("//section[@aria-label='{title}' and contains(., '{name}')]")
    };
    window.shows("//*[span='Today' and strong='+50' and contains(., '50% more')]");
    window.shows(&chart("By project", "shop"));
    assert!(!window.has(&chart("By assistant", "Codex")));
    window.click("90 days");
    window.shows(&chart("By assistant", "Codex"));
    window.shows(&chart("By project", "billing"));
    window.click_on("//section[@aria-label='By project']//*[@class='recharts-bar-rectangle' or contains(@class, 'recharts-rectangle')]");
    window.shows("//*[contains(@class, 'chart-tip') and contains(., '90,000')]");
}

#[test]
fn every_screen_passes_axe_in_both_themes() {
    let axe = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../ui/node_modules/axe-core/axe.min.js"
    ));
    let home = Home::new();
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("See what was kept");
    window.evaluate(&axe.unwrap());
    let mut faults = Vec::new();
    let mut check = |scene: &str| {
        for theme in ["light", "dark"] {
            let found = window.evaluate(&format!(
                "document.documentElement.dataset.theme = '{theme}';
                 await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
                 const {{ violations }} = await axe.run();
                 return violations.map(({{ id, nodes }}) => `${{id}}: ${{nodes[0].html}} ${{nodes[0].failureSummary}}`)"
            ));
            faults.extend(
                found
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|fault| format!("{scene}, {theme}: {fault}")),
            );
        }
    };
    check("welcome");
    showcase::fill(&home, "en");
    showcase::tour(&desktop, &window, &mut check);
    showcase::tour_of_past(&home, &window, "en", &mut check);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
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
    assert!(
        home.read(".codex/hooks.json")
            .contains("hook --client codex")
    );
    let _server = Server::start(&home, "codex-mcp-client");
    window.says("Has connected");

    let program = binary("tomc").display().to_string();
    home.write(
        ".codex/config.toml",
        home.read(".codex/config.toml")
            .replace(&program, "/gone/tomc"),
    );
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
    assert_eq!(
        server.call("remember_memory", json!({"name": "n", "content": "x"}))["status"],
        "paused"
    );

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
    window.fill("Keep snapshots for", "\u{e013}");
    wait_until("the retention", || {
        home.data(&["settings"])["retention_days"] == 31
    });
    window.click("简体中文");
    window.says("清除全部记录");
    desktop.choose_in_tray("暂停");
    wait_until("the tray to resume", || {
        home.data(&["settings"])["enabled"] == true
    });
}

#[test]
fn a_damaged_database_shows_a_sentence_and_a_way_forward() {
    let home = Home::new();
    home.write(
        ".tomc/memory.sqlite3",
        "This is not a database. ".repeat(100),
    );
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("The database is damaged");
    std::fs::remove_file(home.database()).unwrap();
    window.says("A 120-day sample chat");
}
