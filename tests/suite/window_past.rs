//! Searching past sessions in the window.

use crate::past_sessions::{FIX, mended_build};
use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Chat, Home, wait_until};
use crate::window::PALETTE;

#[test]
fn words_in_a_session_open_it_at_their_turn_to_be_kept_or_forgotten() {
    let home = Home::new();
    home.repository("shop");
    mended_build(&home, "build", "shop").save(&home);
    Chat::new(&home, "logo", "shop")
        .user("Draw the logo")
        .assistant("Drawn.")
        .save(&home);
    home.out(&["settings", "--read-transcripts", "on"]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Sessions");
    window.fill("Search", "linker cannot find libssl");
    window.click("Search their text");
    window.click_in_dialog("Turn on");
    window.shows("//*[@aria-label='Transcript']//mark[.='libssl']");
    window.says(FIX);

    window.click("Save as a note");
    window.click_in_dialog("Save");
    wait_until("the note", || {
        home.json_in("shop", &[], &["search", "vendored"])
            .to_string()
            .contains(FIX)
    });

    window.click("Forget");
    window.click_in_dialog("Forget");
    window.says("Nothing matches");
    assert_eq!(
        home.data(&["sessions", "search", "--all"])["results"][0]["session"],
        "logo"
    );
}

#[test]
fn the_palette_finds_a_session_by_its_text_which_stays_text() {
    let home = Home::new();
    let markup = "<b id='bold'>Quokka mascots</b> are drawn in SVG.";
    Chat::new(&home, "logo", "shop")
        .user("Draw the logo")
        .assistant(markup)
        .save(&home);
    home.out(&["sessions", "index"]);
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Find");
    window.fill(PALETTE, "quokka mascots");
    window.click("Draw the logo");
    window.shows("//*[@aria-label='Transcript']//mark[.='Quokka']");
    assert!(!window.has("//b[@id='bold']"));
}

#[test]
fn the_overview_sums_the_sessions_as_soon_as_they_may_be_indexed() {
    let home = Home::new();
    for (project, days_ago, model) in [("shop", 1, "opus"), ("billing", 40, "haiku")] {
        Chat::new(&home, project, project)
            .user("Draw the logo")
            .assistant("Drawn.")
            .costing(days_ago, model, [150, 800, 50])
            .save(&home);
    }
    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    let ranked = |list: &str, name: &str, size: &str| {
        format!("//section[@aria-label='{list}']//li[span='{name}' and strong='{size}']")
    };
    window.click("Search their text");
    window.click_in_dialog("Turn on");
    window.click("See the figures");
    window.shows("//*[span='All tokens' and strong='1K' and contains(., '80% read from')]");
    window.shows(&ranked("By model", "opus", "1K"));
    assert!(!window.has(&ranked("By project", "billing", "1K")));
    window.click("90 days");
    window.shows(&ranked("By project", "billing", "1K"));
    window.click_in("Measure", "Sessions");
    window.shows(&ranked("By assistant", "Claude Code", "2"));
}
