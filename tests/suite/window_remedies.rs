//! The window offers only what can work, and whatever stands in the way can be mended within it.

use std::io::Write;
use std::net::TcpListener;
use std::time::Duration;

use crate::imports::encrypted_toon_store;
use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Home, Server, wait_until};
use crate::window::row;

fn button(label: &str) -> String {
    format!("//*[@class='sheet']//button[normalize-space(.)='{label}' or @aria-label='{label}']")
}

#[test]
fn a_vault_gets_a_free_name_offers_what_each_page_allows_and_shows_when_it_is_offline() {
    let home = Home::new();
    home.out(&["remember", "notes", "Logos are round."]);
    let page = |name: &str, text: &str| home.write(&format!("notes/Knowledge Base/{name}"), text);
    page(
        "plan.md",
        "Otters: see [[Nowhere]] and [[talk]] and [[old]].\n",
    );
    page("Sources/talk.md", "What the quokka said.\n");
    page(
        "old.md",
        "---\nstatus: superseded\nsuperseded_by: \"[[plan]]\"\n---\nWombats.\n",
    );
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Import as a notebook");
    window.click("A Markdown or Obsidian vault, in place…");
    desktop.answer_dialog("Choose a vault", "notes");
    assert_eq!(window.typed_in("Name"), "notes 2");
    window.click_in_dialog("Add");
    window.says("Indexed 3 pages; 1 to review");

    window.click_on(&row("Entries", "Otters"));
    window.shows(&button("Correct"));
    window.says("Nowhere (not there)");
    window.click_on(&button("talk"));
    window.shows("//ol[contains(., 'quokka')]");
    window.shows(&button("Archive"));
    assert!(!window.has(&button("Correct")));
    window.click_on(&button("plan.md"));
    window.click_on(&button("old"));
    window.shows("//ol[contains(., 'Wombats')]");
    window.shows(&button("Delete entry"));
    assert!(
        ["Restore", "Pin", "Correct"]
            .iter()
            .all(|label| !window.has(&button(label)))
    );
    window.click("Close");

    std::fs::rename(home.path("notes"), home.path("away")).unwrap();
    window.shows(&row("Notebooks", "Offline"));
    std::fs::rename(home.path("away"), home.path("notes")).unwrap();
    window.no_longer_shows(&row("Notebooks", "Offline"));
}

#[test]
fn an_old_version_opens_whole_and_a_duplicate_shows_both_texts() {
    let home = Home::new();
    let long = format!("{}The end is a quokka.", "The plan goes on. ".repeat(60));
    home.out(&["remember", "n", &long, "--key", "plan"]);
    home.out(&["remember", "n", "A short plan.", "--key", "plan"]);
    let twin = "The greenhouse vents are opened every morning by the gardener before the sun rises";
    home.out(&["remember", "n", &format!("{twin} high.")]);
    home.out(&["remember", "n", &format!("{twin} fully.")]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click_on(&row("Entries", "A short plan."));
    window.click_on("//ol//button[contains(., 'The plan goes on')]");
    window.shows("//ol[contains(., 'The end is a quokka.')]");
    window.click("Close");
    window.click("Review");
    window.click_on("//li/button[contains(., 'Nearly the same')]");
    window.shows("//form[contains(., 'rises high.') and contains(., 'rises fully.')]");
}

#[test]
fn an_encrypted_store_is_imported_with_its_key_after_a_wrong_one() {
    let home = Home::new();
    home.write("data.toon", encrypted_toon_store([0x77; 32]));
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Import as a notebook");
    window.click("A memory tool’s file, or an export…");
    desktop.answer_dialog("Import notes", "data.toon");
    window.fill("The store’s key", &"7".repeat(63));
    window.click("Import as plain text");
    window.click_in_dialog("Import");
    window.shows("//form//*[@role='alert' and not(contains(., 'TOON_MEMORY_KEY'))]");
    window.fill("The store’s key", "7");
    window.click_in_dialog("Import");
    window.says("Imported 3");
}

/// The address of a mirror that sends its file too slowly ever to finish within a test.
fn slow_mirror() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let mut sent = stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99000000\r\n\r\n");
        while sent.is_ok() {
            std::thread::sleep(Duration::from_millis(100));
            sent = stream.write_all(&[0; 100]);
        }
    });
    address
}

#[test]
fn a_download_shows_on_every_screen_and_can_be_cancelled() {
    let home = Home::new();
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Get the model");
    window.fill(
        "A mirror or a folder to take it from (optional)",
        &slow_mirror(),
    );
    window.click_in_dialog("Download");
    window.click("Settings");
    window.shows("//section[contains(., 'Downloading: 0 of 91 MB')]//progress");
    window.click("Memory");
    window.click("Working");
    window.click_in("Working", "Cancel");
    window.says("Download cancelled");
    window.no_longer_shows("//nav//button[contains(., 'Working')]");
    assert!(home.data(&["model"])["model"].is_null());
}

#[test]
fn an_assistant_stays_connected_through_a_restore_and_a_clearing() {
    let home = Home::new();
    home.out(&["setup", "--client", "cursor", "--write"]);
    let backup = home.out(&["backup"]);
    let server = Server::start(&home, "cursor");
    let is_connected = || {
        let report = home.json_in("", &[], &["doctor"]);
        let clients = report["data"]["clients"].as_array().unwrap().iter();
        let mut connected = clients.filter(|client| client["last_connected"].is_string());
        connected.any(|client| client["host"] == "cursor")
    };
    wait_until("the connection", is_connected);
    home.out(&["restore", backup.trim()]);
    assert!(is_connected());
    home.out(&["erase-all", "--yes"]);
    assert!(is_connected());
    drop(server);
    wait_until("the connection to end", || !is_connected());
}

#[test]
fn the_checks_are_marked_as_they_went_and_a_setting_is_turned_on_from_its_toast() {
    let home = Home::new();
    home.write(".gemini/settings.json", "{ broken");
    home.out(&["settings", "--save-contexts", "off"]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("See what was kept");
    window.click("Save as a snapshot");
    window.click("Turn on and save");
    window.says("Saved in Contexts");

    window.click("Assistants");
    window.click("Check everything");
    let check = |mark: &str, words: &str| {
        format!(
            "//*[@aria-label='Check everything']/p[@class='check {mark}'][contains(., '{words}')]"
        )
    };
    window.shows(&check("ok", "The database is whole"));
    window.shows(&check("notice", "are off"));
    window.shows(&check("failed", "Gemini CLI"));
}

#[test]
fn a_failure_in_chinese_names_its_cause_file_and_line_and_no_command() {
    let home = Home::new();
    home.out(&["settings", "--language", "zh"]);
    home.write(".gemini/settings.json", "{\n\n  broken");
    home.write("letter.bin", "Dear Mira, this is no store of notes.");
    home.write("photos/a.txt", "");
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("助手");
    window.shows("//p[contains(., 'settings.json') and contains(., '第 3 行')]");

    window.click("记忆");
    window.click("导入为笔记本");
    window.click("记忆工具的文件或导出文件…");
    desktop.answer_dialog("导入笔记", "letter.bin");
    window.shows("//*[@class='toast' and contains(., 'letter.bin') and contains(., '能导入')]");
    assert!(!window.has("//*[@class='toast' and contains(., 'tomc remember')]"));

    desktop.drop_on_window("photos");
    window.shows("//main[contains(., 'photos') and contains(., '这是文件夹')]");
}
