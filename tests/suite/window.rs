//! Each screen's main job, in the real window.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, Server, binary, long_history, showcase, text, wait_until};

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
fn a_pasted_history_is_traced_edited_copied_and_saved_by_keyboard_alone() {
    let home = Home::new();
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("A 120-day sample chat");
    desktop.set_clipboard(&long_history(
        "The <b>Narwhal</b> is our mascot.\ncodename = Otter\ncodename = Quokka",
    ));
    desktop.focus("TOMC");
    desktop.press("ctrl+4");
    window.says("See what the next assistant will get");
    desktop.press("ctrl+v");
    window.says("Pasted text");
    desktop.type_keys("What is the codename?");
    window.shows(&row("What is sent", "What is the codename?"));
    window.shows(&format!(
        "{}//button[.='Otter']",
        row("What is sent", "[STATE] codename = Quokka")
    ));
    window.shows(&row("Source", "old value"));

    // The budget, and then past the result to the source, whose first line is pinned and third removed.
    desktop.press("Tab Home Tab Tab Home p");
    window.shows(&format!(
        "{}[contains(., 'Pinned by you')]",
        row("What is sent", "<b>Narwhal</b>")
    ));
    desktop.press("Down Down Delete");
    window.no_longer_shows(&row("What is sent", "Quokka"));
    desktop.press("ctrl+Return");
    window.says("Copied, ");
    let copied = desktop.clipboard();
    assert!(
        copied.contains("<b>Narwhal</b>")
            && !copied.contains("Quokka")
            && !copied.contains("Otter"),
        "{copied}"
    );
    assert!(tomc_engine::count_tokens(&copied) <= 300 && !window.has("//b"));
    std::fs::remove_file(home.path("clipboard")).unwrap();
    assert!(home.files_holding("Narwhal").is_empty());

    desktop.press("ctrl+s");
    window.says("Saved in Contexts");
    desktop.press("ctrl+k");
    window.shows("//*[@role='menu']");
    desktop.type_keys("narwhal");
    window
        .shows("//*[@role='menuitem' and @data-focused and contains(., 'What is the codename?')]");
    desktop.press("Return");
    window.shows("//h1[.='Contexts']");
}

#[test]
fn a_record_jumps_to_its_source_and_a_vanished_file_says_so() {
    let home = Home::new();
    home.write(
        "log.txt",
        long_history(&long_history("port = 7001").replace("Ticket 300 ", "port = 7002\nTicket ")),
    );
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Prepare");
    window.click("Open a file…");
    desktop.answer_dialog("Open a history", "log.txt");
    window.fill("Next task", "Which port?");
    window.shows(&row("What is sent", "Which port?"));
    window.click_on(&format!(
        "{}/span",
        row("What is sent", "[STATE] port = 7002")
    ));
    window.shows(&format!(
        "{}[contains(@class, 'current')]",
        row("Source", "u301 port = 7002")
    ));
    window.click("7001");
    window.shows(&format!(
        "{}[contains(@class, 'current')]",
        row("Source", "u0 port = 7001")
    ));

    std::fs::remove_file(home.path("log.txt")).unwrap();
    window.fill("Next task", "s");
    window.says("or choose another");
    assert!(!window.has("//*[@role='grid']"));
}

#[test]
fn a_notebook_is_started_added_to_prepared_and_deleted() {
    let home = Home::new();
    home.write("notes.txt", "port = 7002");
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("New notebook");
    window.fill("Name", "shop");
    window.fill("Note", "port = 7001\n<a href=x>Axolotl</a>");
    window.click_in_dialog("Save");
    window.shows(&row("Entries", "<a href=x>Axolotl</a>"));
    assert!(!window.has("//a"));
    window.click("Import");
    window.click("Any text or chat…");
    desktop.answer_dialog("Open a history", "notes.txt");
    window.says("2 entries");
    window.click("Prepare for a task");
    window.shows(&row("What is sent", "port = 7002"));

    window.click("Memory");
    window.click("Delete notebook");
    window.click_in_dialog("Delete");
    window.says("No notebooks yet");
    window.click("Prepare");
    window.says("or choose another");
    assert!(
        home.files_holding("Axolotl").is_empty() && !window.has("//body[contains(., 'Axolotl')]")
    );
}

#[test]
fn an_entry_is_imported_found_corrected_summarised_encrypted_and_deleted() {
    let home = Home::new();
    home.write("data.toon", "version: 1\n  0000000b|bug|pool|The pool ran dry.|||2026-03-02\n  0000000a|decision|queue|Jobs run on cron.|||2026-03-01\n  0000000c|cut");
    let mut desktop = Desktop::without_tray(&home);
    desktop.start_keychain();
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Import as a notebook");
    window.click("A memory tool’s file, or an export…");
    desktop.answer_dialog("Import notes", "data.toon");
    window.says("Line 4 of data.toon is not a whole row");
    window.click_in_dialog("Close");
    window.click("decision 1");
    window.no_longer_shows(&row("Entries", "pool"));
    window.fill("Search this notebook", "cron");
    window.click_on(&row("Entries", "Jobs run on cron."));
    window.click("Correct");
    window.fill("Note", " Not on Sundays.");
    window.click_in_dialog("Save");
    window.shows("//ol[li[1][contains(., 'Sundays')] and li[2][contains(., 'Replaced by #2')]]");
    window.click("Pin");
    window.shows("//button[contains(., 'Unpin')]");
    window.click("Delete entry");
    window.click_in_dialog("Delete");
    window.says("Entry deleted");
    assert!(home.files_holding("Sundays").is_empty());

    window.click("Summaries");
    window.click("Summarise #0-1");
    window.fill("Summary", "Quetzal days.");
    window.click_in_dialog("Save");
    window.click("#0-1");
    window.shows("//li[contains(., 'Quetzal days.')]//li[contains(., 'The pool ran dry.')]");
    window.click("Encrypt");
    window.click_in_dialog("Encrypt");
    window.click_in_dialog("I have kept it");
    assert!(home.files_holding("Quetzal").is_empty());
    window.click("Export as JSON, TOON or Markdown");
    desktop.answer_dialog("Export notebook", "out.md");
    window.says("Exported to");
    assert!(home.read("out.md").contains("> Quetzal days."));

    window.click("Settings");
    window.click("Daily");
    wait_until("the tray's backup", || {
        home.data(&["backup", "--list"])["backups"][0].is_object()
    });
}

#[test]
fn a_vault_is_added_reviewed_and_its_page_edited() {
    let home = Home::new();
    home.write(
        "notes/Knowledge Base/plan.md",
        "# Plan\n\nSee [[Nowhere]].\n",
    );
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Import as a notebook");
    window.click("A Markdown or Obsidian vault, in place…");
    desktop.answer_dialog("Choose a vault", "notes");
    window.click_on(&row("Entries", "Nowhere"));
    window.click("Correct");
    window.fill("Note", "And more.");
    window.click_in_dialog("Save");
    window.says("Corrected");
    assert!(
        home.read("notes/Knowledge Base/plan.md")
            .contains("And more.")
    );
    window.click("Close");
    window.click("Review");
    window.says("Broken link");
    window.click("Snooze for 30 days");
    window.says("Nothing to review");
}

#[test]
fn search_by_meaning_is_turned_on_and_off_in_settings() {
    let home = Home::new();
    home.out(&["remember", "n", "I bought a used sedan."]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    let choice =
        |name: &str| format!("//section[@aria-label='Search by meaning']//*[text()='{name}']");
    window.click("Settings");
    window.click_on(&choice("English"));
    window.fill(
        "A mirror or a folder to take it from (optional)",
        &crate::support::model_folder("english"),
    );
    window.click_in_dialog("Download");
    window.says("Entries ready: 1. Nothing is waiting.");
    window.click("Quiet");
    window.says("a quarter of one core");
    window.click_on(&choice("Off"));
    window.click_in_dialog("Turn off");
    window.says("find “sedan”");
    assert_eq!(home.data(&["model"])["model"], serde_json::json!(null));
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
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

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

    let mut server =
        Server::spawn(&mut home.command(binary("tomc-desktop"))).initialized("claude-code");
    let history = long_history(
        "Paint the codename on the <b>box</b>.\ncodename = Otter\ncodename = Quokkamarker",
    );
    let prepared = server.call(
        "prepare_context",
        json!({"history": history, "task": "Print the Wombatmarker codename", "budget": 200}),
    );
    let id = text(&prepared["context_record"]["id"]);
    window.says("Print the Wombatmarker codename");
    window.shows("//section[@aria-label='Tokens per day']//*[contains(@class, 'recharts-bar-rectangle')]//*[local-name()='path']");
    window.shows(
        "//button[contains(., 'Active sessions') and strong='1' and contains(., 'Claude Code')]",
    );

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
    window.fill("Type ERASE ALL to confirm", "ERASE ALL");
    window.click("Clear all records");
    window.says("All records cleared");
    assert_eq!(
        [
            home.files_holding("Quokkamarker"),
            home.files_holding("Wombatmarker")
        ]
        .concat(),
        [""; 0].map(std::path::PathBuf::from)
    );
    assert_eq!(desktop.clipboard(), "");
    assert_eq!(server.call("get_usage_stats", json!({}))["preparations"], 0);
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
    window.fill("Next task", "Test the proxy");
    window.says("Next task: Test the proxy");
    let is_brief = |text: &str| {
        text.contains("Next task: Test the proxy") && text.contains("The proxy buffers bodies.")
    };

    window.click("Export");
    desktop.answer_dialog("Save handoff", "brief.md");
    window.says("Handoff saved");
    assert!(is_brief(&home.read("brief.md")));
    window.click("Save to a notebook");
    window.click("Save");
    window.says("Saved to “my shop”");
    assert!(is_brief(
        &home.out(&["recall", "my shop", "--task", "proxy"])
    ));
    window.click("Continue in");
    window.click("Codex");
    wait_until("the assistant", || home.path("my shop/started").exists());
    assert!(is_brief(&home.read("my shop/received")));
    wait_until("the file to go", || {
        home.path(".tomc/handoffs").read_dir().unwrap().count() == 0
    });

    home.fails(
        &["handoff", "c", "--copy"],
        "clipboard_unavailable",
        "no display",
    );
    assert!(
        desktop
            .command(binary("tomc"))
            .args(["handoff", "c", "--copy"])
            .status()
            .unwrap()
            .success()
    );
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
