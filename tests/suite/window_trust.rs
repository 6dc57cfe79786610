//! The window says what remains of a deletion, asks before it mixes or replaces, and sends what it shows.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, long_history, wait_until};
use crate::window::row;

fn delete_entry(window: &Window, words: &str) {
    window.click_on(&row("Entries", words));
    window.click("Delete entry");
}

#[test]
fn a_deletion_offers_one_value_or_the_whole_history_and_says_what_remains() {
    let home = Home::new();
    home.out(&["remember", "n", "port = 7001"]);
    home.out(&["remember", "n", "port = 7002"]);
    for value in ["Zqxone", "Zqxtwo", "Zqxthree"] {
        home.out(&["remember", "n", value, "--key", "mascot"]);
    }
    home.snapshot("A short history.", "task");
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    delete_entry(&window, "7002");
    window.click_in_dialog("Delete");
    window.says("remains, and stays out of date");
    delete_entry(&window, "Zqxthree");
    window.click("The whole history");
    window.click_in_dialog("Delete");
    wait_until("every value to go", || home.files_holding("Zqx").is_empty());

    home.out(&["backup"]);
    window.click("Contexts");
    window.click("Delete");
    window.says("You have 1 backup, which may still hold it");
    window.click_in_dialog("Delete");
    window.says("It may still be in your backups");
}

#[test]
fn a_damaged_database_is_restored_from_settings_in_the_users_language() {
    let home = Home::new();
    home.out(&["settings", "--language", "zh"]);
    home.out(&["remember", "n", "Quokkamarker"]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("设置");
    home.write("junk", "This is not a database. ".repeat(100));
    std::fs::rename(home.path("junk"), home.database()).unwrap();
    ["-wal", "-shm"]
        .iter()
        .for_each(|end| _ = std::fs::remove_file(home.path(&format!(".tomc/memory.sqlite3{end}"))));
    window.evaluate("setTimeout(() => location.reload())");
    window.says("数据库已损坏");
    window.click("设置");
    window.click("恢复");
    window.click_on("//*[@role='menuitem' and contains(., '每日安全副本')]");
    window.click_in_dialog("恢复");
    window.says("已恢复");
    assert!(home.out(&["wake", "n"]).contains("Quokkamarker"));
}

#[test]
fn scheduled_backups_are_made_of_snapshots_alone() {
    let home = Home::new();
    home.snapshot("A short history.", "task");
    home.out(&["settings", "--backup-hours", "24"]);
    let mut desktop = Desktop::without_tray(&home);
    let _window = Window::launch(&mut desktop);
    wait_until("the backup", || {
        home.data(&["backup", "--list"])["backups"][0].is_object()
    });
}

#[test]
fn every_copy_control_sends_the_brief_as_it_was_edited() {
    let home = Home::new();
    home.out(&["settings", "--read-transcripts", "on"]);
    let chat = Chat::new(&home, "c", "shop")
        .user("Fix the uploads")
        .assistant("The proxy buffers bodies.");
    chat.user("Never tell Quokkamarker.")
        .assistant("Noted.")
        .user("Now add retries")
        .limit()
        .save(&home);
    let mut desktop = Desktop::with_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Sessions");
    window.fill("Next task", "Test the proxy");
    window.says("Next task: Test the proxy");
    window.click_on(&format!("{}/span", row("What is sent", "Quokkamarker")));
    window.click_on(&format!(
        "{}//button[@aria-label='Remove']",
        row("What is sent", "Quokkamarker")
    ));
    window.no_longer_shows(&row("What is sent", "Quokkamarker"));

    let check = |control: &str, copy: &dyn Fn()| {
        desktop.set_clipboard("nothing yet");
        copy();
        wait_until(control, || desktop.clipboard().contains("Now add retries"));
        let copied = desktop.clipboard();
        assert!(
            copied.contains("Test the proxy") && !copied.contains("Quokkamarker"),
            "{control}: {copied}"
        );
    };
    window.click("Overview");
    check("the banner", &|| {
        window.click_on("//*[@class='banner']//button[contains(., 'Copy handoff')]")
    });
    check("the palette", &|| {
        window.click("Find");
        window.click_on("//*[@role='menuitem' and contains(., 'Copy the latest')]");
    });
    desktop.close_window();
    check("the tray", &|| desktop.choose_in_tray("Limit reached"));
}

#[test]
fn the_clipboard_gets_what_is_shown_although_the_file_has_changed() {
    let home = Home::new();
    home.write("log.txt", long_history("port = 7001"));
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Prepare");
    window.click("Open a file…");
    desktop.answer_dialog("Open a history", "log.txt");
    window.fill("Next task", "Which port?");
    window.shows(&row("What is sent", "Which port?"));
    home.write("log.txt", long_history("port = Quokkamarker"));
    window.click_on("//button[contains(., 'Copy handoff')]");
    window.says("Copied, ");
    assert_eq!(
        desktop.clipboard().contains("Quokkamarker"),
        window.has(&row("What is sent", "Quokkamarker"))
    );
}

#[test]
fn the_window_asks_before_it_adds_to_a_notebook_or_replaces_a_file() {
    let home = Home::new();
    home.out(&["remember", "shop", "Flask", "--key", "framework"]);
    home.snapshot("A short history.", "task");
    home.write("ours.zip", "Ours.");
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("New notebook");
    window.fill("Name", "Shop");
    window.fill("Note", "Logos are round.");
    window.says("There is already a notebook named “shop”");
    window.shows("//form//button[@type='submit' and @disabled]");
    window.click("Add the note to it");
    window.click_in_dialog("Save");
    window.says("2 entries");

    window.click("Contexts");
    window.click("Export");
    window.click("As a zip file…");
    desktop.answer_dialog("Export bundle", "ours");
    window.says("Replace the bundle?");
    assert_eq!(home.read("ours.zip"), "Ours.");
}

#[test]
fn a_notebook_is_renamed_linked_and_merged_with_buttons() {
    let home = Home::new();
    home.repository("site");
    home.out(&["remember", "other", "Logos are round."]);
    home.out(&["remember", "shop", "Refunds take five days."]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    let organise = |item: &str| {
        ["Organise", item]
            .iter()
            .for_each(|label| window.click(label))
    };
    organise("Rename…");
    window.fill("Name", "s");
    window.click_in_dialog("Save");
    window.shows("//h2[.='shops']");
    organise("Link to a project…");
    desktop.answer_dialog("Choose a project", "site");
    window.says("now uses “shops”");
    organise("Merge into another notebook…");
    window.click("Choose a notebook");
    window.click_on("//*[@role='menuitem' and .='other']");
    window.click_in_dialog("Merge");
    window.says("Merged “shops” into “other”");
    assert_eq!(
        home.json_in("site", &[], &["wake"])["data"]["name"],
        json!("other")
    );
}

#[test]
fn the_memory_screen_and_its_merge_dialog_fit_the_smallest_window() {
    let home = Home::new();
    let long_name = "warehouse".repeat(12);
    home.out(&["remember", &long_name, "Logos are round."]);
    home.out(&["remember", "shop", "Refunds take five days."]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    desktop.resize_window([880, 600]);
    let overflow_of = |selector: &str| {
        window.evaluate(&format!(
            "const box = document.querySelector('{selector}');
             return box.scrollWidth - box.clientWidth"
        ))
    };
    window.click("Memory");
    window.shows("//h2[.='shop']");
    assert_eq!(overflow_of(".toolbar"), json!(0));

    window.click("Organise");
    window.click("Merge into another notebook…");
    window.click("Choose a notebook");
    window.click_on("//*[@role='menuitem']");
    window.shows(&format!("//form/button[contains(., '{long_name}')]"));
    assert_eq!(overflow_of(".modal"), json!(0));
}
