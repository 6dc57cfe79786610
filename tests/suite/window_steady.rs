//! The window shows what was asked for, and keeps it and what is typed while the data changes.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, wait_until};
use crate::window::{PALETTE, row};

const BANNER: &str = "//*[@class='banner' and contains(., 'usage limit')]";

fn heading(title: &str) -> String {
    format!("//article/header//h2[.='{title}']")
}

#[test]
fn a_snapshot_and_its_typed_name_outlast_a_new_result_an_escape_and_a_locked_database() {
    let home = Home::new();
    home.snapshot("Die Überprüfung ist fertig.", "First task");
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Contexts");
    window.click("Rename");
    desktop.focus("TOMC");
    desktop.type_keys("Audit");
    home.snapshot("A later history.", "Second task");
    window.shows(&row("Contexts", "Second task"));
    desktop.press("Escape");
    window.says("What you typed is not saved yet");

    let other_process = home.sql();
    other_process.execute_batch("BEGIN IMMEDIATE").unwrap();
    window.click_in_dialog("Save");
    window.shows("//form//*[@role='alert']");
    assert_eq!(window.typed_in("Title"), "Audit");
    drop(other_process);
    window.click_in_dialog("Save");
    window.shows(&heading("Audit"));

    window.fill("Search", "überprüfung");
    window.no_longer_shows(&row("Contexts", "Second task"));
    window.shows(&row("Contexts", "Audit"));
}

#[test]
fn the_entries_follow_their_filters_as_they_are_typed_and_emptied() {
    let home = Home::new();
    home.import(
        "n",
        (0..150).map(|n| format!("Crate {n} is in the cellar.")),
    );
    home.out(&["remember", "n", "The pool ran dry.", "--category", "bug"]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("bug 1");
    window.no_longer_shows(&row("Entries", "cellar"));
    window.click_on(&row("Entries", "pool"));
    window.click("Delete entry");
    window.click_in_dialog("Delete");
    window.says("Entry deleted");
    window.fill("Search this notebook", "cellar");
    window.shows(&row("Entries", "cellar"));

    let list = "document.querySelector('[aria-label=Entries][role=grid]')";
    wait_until("the list to scroll", || {
        window.evaluate(&format!("{list}.scrollTop = 2000; return {list}.scrollTop")) == 2000
    });
    window.fill("Search this notebook", " crate");
    wait_until("the top", || {
        window.evaluate(&format!("return {list}.scrollTop")) == 0
    });

    window.click("Filters");
    window.fill("To", "2026-1-5");
    window.says("Nothing matches");
}

/// Saves a session that has hit its limit so long ago.
fn hit_limit(home: &Home, ago: Duration) {
    let chat = Chat::new(home, "limited", "shop").user("Fix the uploads");
    let file = std::fs::File::open(chat.limit().save(home)).unwrap();
    file.set_modified(SystemTime::now() - ago).unwrap();
}

#[test]
fn a_limit_is_announced_until_it_is_answered_and_the_latest_handoff_is_the_newest() {
    let home = Home::new();
    home.out(&["settings", "--read-transcripts", "on"]);
    hit_limit(&home, Duration::from_secs(3600));
    let chat = Chat::new(&home, "newest", "site").user("Draw the logo");
    chat.assistant("Drawn.").save(&home);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Find");
    window.click("Copy the latest handoff");
    window.says("Copied “Draw the logo”");
    assert!(desktop.clipboard().contains("Draw the logo"));

    window.click("Sessions");
    window.shows(&heading("Fix the uploads"));
    window.no_longer_shows(BANNER);
    window.fill("Search", "logo");
    window.click_on(&format!("{BANNER}//button[@aria-label='Dismiss']"));
    window.no_longer_shows(BANNER);
    // The times of sessions are given in whole seconds.
    std::thread::sleep(Duration::from_secs(1));
    hit_limit(&home, Duration::ZERO);
    window.click_on(&format!("{BANNER}//button[contains(., 'Copy handoff')]"));
    window.no_longer_shows(BANNER);

    window.click("Find");
    window.fill(PALETTE, "uploads");
    window.click("Fix the uploads");
    window.shows(&heading("Fix the uploads"));
    assert_eq!(window.typed_in("Search"), "");
}

#[test]
fn a_brief_is_pinned_whole_read_formatted_and_still_listed_during_a_pause() {
    let home = Home::new();
    home.out(&["settings", "--read-transcripts", "on"]);
    home.repository("shop");
    home.git("shop", &["worktree", "add", ".worktrees/1"]);
    let mut chat = Chat::new(&home, "c", "shop/.worktrees/1")
        .user("Fix the uploads")
        .assistant("Great! The quokka sleeps by the door.");
    for number in 0..300 {
        chat = chat
            .user(&format!(
                "Now look at ticket {number}, and never skip its tests."
            ))
            .assistant(&format!(
                "Ticket {number} failed since its port was {number}."
            ));
    }
    chat.user("Make <b>bold</b> [links](https://example.com) in `page.rs`")
        .save(&home);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Sessions");
    window.shows(&row("Sessions", "Claude Code · shop"));
    window.click_on(&row("Source", "Great!"));
    window.click_on(&format!(
        "{}//button[@aria-label='Pin']",
        row("Source", "Great!")
    ));
    window.says("1 pinned");
    window.click_on("//header/button[contains(., 'Formatted')]");
    let page = "//*[@aria-label='Formatted']";
    window.shows(&format!("{page}//h3[contains(., 'Last request')]"));
    window.shows(&format!("{page}//code[.='page.rs']"));
    window.says("<b>bold</b> [links](https://example.com)");
    assert!(!window.has("//b | //a"));
    window.shows(&format!(
        "{page}[contains(., 'Great! The quokka sleeps by the door.')]"
    ));

    home.out(&["settings", "--enabled", "off"]);
    window.click("Overview");
    window.click("Sessions");
    window.says("This is hidden while TOMC is paused");
    window.shows(&row("Sessions", "Fix the uploads"));
    window.click("Resume TOMC");
    window.shows(&row("What is sent", "Handoff"));
}

#[test]
fn a_double_click_saves_one_snapshot_and_makes_one_backup_which_says_what_it_holds() {
    let home = Home::new();
    home.out(&["remember", "n", "Logos are round."]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    let click_twice = |name: &str| {
        let xpath = format!("//button[@aria-label='{name}' or .='{name}']");
        window.shows(&xpath);
        window.evaluate(&format!(
            "const button = document.evaluate({xpath:?}, document).iterateNext();
             button.click();
             button.click()"
        ));
    };
    window.click("See what was kept");
    click_twice("Save as a snapshot");
    window.says("Saved in Contexts");
    window.click("Settings");
    click_twice("Back up now");
    window.says("Backed up");
    window.click("Restore");
    window.shows("//*[@role='menuitem' and contains(., 'Daily safety copy')]");
    window.click_on("//*[@role='menuitem' and contains(., 'Made by you')]");
    window.says("Notebooks: 1 · Entries: 1 · Snapshots: 1");
    assert_eq!(home.data(&["status"])["contexts"], 1);
    assert_eq!(home.data(&["backup", "--list"])["backups"][1], json!(null));
}

#[test]
fn a_note_is_found_from_anywhere_and_escape_closes_it_after_a_correction() {
    let home = Home::new();
    home.out(&["remember", "ops", "Invoices go out on Fridays."]);
    home.out(&["remember", "shop", "The mascot is a quokka."]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("See what was kept");
    desktop.focus("^TOMC Memory$");
    desktop.press("ctrl+k");
    window.fill(PALETTE, "invoices");
    window.click_on("//*[@role='menuitem' and contains(., 'on Fridays')]");
    window.shows(&heading("ops"));
    window.click_on("//*[@role='row' and contains(., 'on Fridays')]");
    window.click("Correct");
    window.click_on("//form//textarea");
    desktop.press("End x");
    window.click_in_dialog("Save");
    window.no_longer_shows("//form");
    window.says("Fridays.x");
    desktop.press("Escape");
    window.no_longer_shows("//*[@role='dialog']");
}
