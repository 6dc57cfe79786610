//! Sharing a notebook and tending a vault, in the real window.

use crate::support::Home;
use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::window::row;

#[test]
fn a_table_is_queried_a_page_is_moved_and_a_note_is_planned() {
    let home = Home::new();
    home.write(
        "v/Plan.md",
        "A failed job is retried three times, with a growing delay.",
    );
    home.write("v/Index.md", "See [[Plan]].");
    home.write(
        "v/costs.csv",
        "kind;amount\nseeds;1,5\n<b>tools</b>;20\nseeds;2,25\n",
    );
    home.write("old/Paper.md", "Queues need back-pressure.");
    home.out(&["vault", "add", "v"]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Tables");
    window.shows("//td[.='<b>tools</b>']");
    window.fill("Conditions", "kind = seeds");
    window.fill("Figures", "sum amount");
    window.shows("//td[.='3.75']");

    window.click("Entries");
    window.click_on(&row("Entries", "retried"));
    window.click("Move…");
    window.fill("New path", "-v2");
    window.click("Move");
    window.says("Index.md");
    window.click("Move and change those files");
    window.says("rewrote 1 link");
    assert!(home.read("v/Index.md").contains("v2"));
    // The dialog changes its size until it shows the moved page and what can be done to it.
    window.shows("//*[@role='dialog'][contains(., 'v2.md')][contains(., 'Move…')]");
    window.click_on("//*[@role='dialog']//button[@aria-label='Close']");

    window.click("Organise");
    window.click("Copy in files from a folder…");
    desktop.answer_dialog("Choose a folder", "old");
    window.click_on("//label[contains(., 'Paper.md')]");
    window.click_in_dialog("Copy");
    window.says("Copied 1 file");

    window.click("Organise");
    window.click("Write a note from sources…");
    window.fill("Sources", "Paper");
    window.click_in_dialog("Outline it");
    window.says("Add a note to");
    assert!(window.typed_in("Note").contains("/Sources/"));
}

#[test]
fn a_notebook_is_shared_and_the_sample_vault_and_the_skills_are_shown() {
    let home = Home::new();
    home.out(&["remember", "team", "The office is on the third floor."]);
    home.write("synced/.keep", "");
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.click("Organise");
    window.click("Share in a folder…");
    window.click_in_dialog("Choose a folder…");
    desktop.answer_dialog("Choose a folder", "synced");
    window.says("Shared in");
    assert!(
        home.files_holding("third floor")
            .iter()
            .any(|file| file.starts_with(home.path("synced")))
    );

    window.click("Import as a notebook");
    window.click("See what a vault can do…");
    window.says("| tools | 1049 |");
    window.click_in_dialog("Close");

    window.click("Assistants");
    window.click("Show instructions");
    window.click("Maximal");
    window.says("before every answer");
    window.click_in_dialog("Copy");
    window.says("Copied");
    assert!(desktop.clipboard().starts_with("# TOMC Memory"));
}
