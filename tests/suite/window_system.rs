//! The window with the desktop around it: dropped files, the system's dialogs and the keychain.

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Home, long_history};
use crate::window::row;

#[test]
fn a_dropped_history_is_prepared_and_a_dropped_bundle_is_imported() {
    let home = Home::new();
    home.write("my log.txt", long_history("port = 7002"));
    let id = home.snapshot("The mascot is a quokka.", "Name the mascot");
    home.out(&["contexts", "export", &id, "carried.zip"]);
    home.out(&["erase-all", "--yes"]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.says("See what was kept");
    desktop.drop_on_window("my log.txt");
    window.shows(&row("Source", "port = 7002"));
    desktop.drop_on_window("carried.zip");
    window.says("Imported and verified");
    window.says("The mascot is a quokka.");
}

#[test]
fn the_systems_dialog_asks_before_an_export_replaces_a_file() {
    let home = Home::new();
    home.snapshot("A short history.", "task");
    home.write("ours.zip", "Ours.");
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Contexts");
    window.says("A short history.");
    desktop.focus("TOMC");
    desktop.press("ctrl+e");
    desktop.answer_dialog_until_asked("Export bundle", "ours.zip");
    desktop.press("Escape");
    assert_eq!(home.read("ours.zip"), "Ours.");
    desktop.answer_dialog_until_asked("Export bundle", "ours.zip");
    desktop.press("alt+r");
    window.says("Exported to");
    assert!(
        std::fs::read(home.path("ours.zip"))
            .unwrap()
            .starts_with(b"PK")
    );
}

#[test]
fn the_recovery_key_opens_a_notebook_whose_keychain_was_lost() {
    let home = Home::new();
    home.out(&["remember", "n", "Quokkamarker"]);
    let recovery_key = {
        let mut desktop = Desktop::without_tray(&home);
        desktop.start_keychain();
        let window = Window::launch(&mut desktop);
        window.click("Memory");
        window.click("Encrypt");
        window.click_in_dialog("Encrypt");
        window.typed_in("Recovery key")
    };
    std::fs::remove_dir_all(home.path(".local/share/keyrings")).unwrap();

    let mut desktop = Desktop::without_tray(&home);
    desktop.start_keychain();
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Enter the recovery key…");
    let (start, end) = recovery_key.split_at(60);
    window.fill("Recovery key", start);
    window.click_in_dialog("Unlock");
    window.says("That is not the recovery key");
    window.fill("Recovery key", end);
    window.click_in_dialog("Unlock");
    window.shows(&row("Entries", "Quokkamarker"));
    assert!(home.files_holding("Quokkamarker").is_empty());
    assert!(home.files_holding(&recovery_key).is_empty());
}

#[test]
fn a_web_assistant_is_paired_shown_and_revoked() {
    let home = Home::new();
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Assistants");
    window.click("Get a pairing code");
    window.says("It works once");
    window.click_in_dialog("Close");

    let grant = r#"INSERT INTO client VALUES ('c', '<i>Claude</i>', '[]', 1);
        INSERT INTO consent VALUES ('g', 'c', '', '{"scopes":["read"],"notebooks":["shop"]}', 'https://claude.ai/x', '', 0, x'00', 0, 0, NULL, NULL)"#;
    home.access_sql().execute_batch(grant).unwrap();
    window.says("<i>Claude</i>claude.ai · read · only shop");
    window.click("Revoke");
    window.says("Ended 1 connection");
    assert_eq!(
        home.data(&["auth", "sessions"])["grants"]
            .as_array()
            .unwrap()
            .len(),
        0
    );
}
