//! Notebooks and vaults, in the real window.

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Home, model_folder, wait_until};
use crate::window::row;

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
    window.says("Choose another.");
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
fn a_note_replaces_another_by_its_number_from_the_reply_and_from_the_review() {
    let home = Home::new();
    let notes = [
        "Lunch comes from the bakery.",
        "The greenhouse vents open at 24 degrees.",
        "Minutes are sent out on paper each week.",
        "Minutes are now sent out by email each week.",
    ];
    home.import("n", notes);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Add a note");
    window.fill("Note", "Everybody brings a sandwich.");
    window.fill("Replaces", "#0");
    window.click_in_dialog("Save");
    window.says("It replaces #0");

    window.click("Add a note");
    window.fill("Note", "We lowered the greenhouse vents to 21.");
    window.click_in_dialog("Save");
    window.click("Replace #1");
    window.says("#5 replaces #1");

    window.click("Review");
    window.click("Replace #2");
    window.says("Nothing to review");
    for (old, new) in [("0", 4), ("1", 5), ("2", 3)] {
        let entry = &home.data(&["read", old, "--name", "n"])["entry"];
        assert!(entry["status"] == "superseded" && entry["replaced_by"] == new);
    }
}

#[test]
fn the_welcome_offers_the_model_for_the_windows_language() {
    let home = Home::new();
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Get the model");
    window.says("Download a model of 91 MB?");
    let mirror = "A mirror or a folder to take it from (optional)";
    window.fill(mirror, &model_folder("english"));
    window.click_in_dialog("Download");
    window.says("Search by meaning is on");
    assert_eq!(home.data(&["model"])["model"], "english");
}
