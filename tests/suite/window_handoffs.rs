//! Preparing a history and handing off a session, in the real window.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, Server, binary, long_history, text, wait_until};
use crate::window::row;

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
    window.says("Choose another.");
    assert!(!window.has("//*[@role='grid']"));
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
