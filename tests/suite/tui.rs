//! The jobs of `tomc tui`, done with the keys of a real terminal.

use crate::support::terminal::{DOWN, ENTER, ESCAPE, SMALL, TAB, Terminal, control};
use crate::support::{Chat, Home, save_codex, text, wait_for, wait_until};

const SEARCH_TAB: &str = "\x1b2";
const WRITE_TAB: &str = "\x1b3";
const REVIEW_TAB: &str = "\x1b4";
const NOTEBOOKS_TAB: &str = "\x1b5";
const SETTINGS_TAB: &str = "\x1b6";

/// Two sessions of the project `shop`, and one of another.
fn home_with_sessions() -> Home {
    let home = Home::new();
    save_codex(&home, "invoices", "billing", "Export invoices as CSV");
    Chat::new(&home, "static-build", "shop")
        .user("Make the static build work")
        .run("cargo build", true, "error: linker cannot find libssl")
        .assistant("Turning on the vendored feature of openssl fixed it.")
        .user("Thanks, now tag the release.")
        .save(&home);
    Chat::new(&home, "uploads", "shop")
        .user("Make the uploads retry")
        .assistant("The proxy drops idle connections, so the client now retries.")
        .save(&home);
    home
}

fn indexed_home() -> Home {
    let home = home_with_sessions();
    home.out(&["sessions", "index"]);
    home
}

fn tui<'a>(home: &'a Home, folder: &str) -> Terminal<'a> {
    let terminal = Terminal::run(home, folder, SMALL, "tomc tui");
    terminal.shows("F1");
    terminal
}

fn notes_in(home: &Home, notebook: &str) -> Vec<String> {
    let found = home.data(&["search", "--name", notebook]);
    let results = found["results"].as_array().unwrap().iter();
    results.map(|card| text(&card["text"]).to_owned()).collect()
}

#[test]
fn no_transcript_is_read_until_the_user_agrees() {
    let home = home_with_sessions();
    let terminal = tui(&home, "shop");
    terminal.shows("It has read none").press(ENTER);
    terminal.choose("Not now").no_longer_shows("Not now");
    assert!(!terminal.text().contains("uploads"));
    assert_eq!(home.data(&["settings"])["read_transcripts"], false);

    terminal.press(ENTER).choose("Only list them");
    terminal.shows("Make the uploads retry").press("libssl");
    terminal.shows("Only titles are searched");
    assert_eq!(home.data(&["settings"])["search_sessions"], false);
    terminal.press(&control('g')).choose("List and search them");
    terminal.shows("Make the static build work");
}

#[test]
fn a_session_is_found_while_typing_and_its_handoff_is_copied_through_the_terminal() {
    let home = indexed_home();
    let terminal = tui(&home, "shop");
    terminal
        .shows("In shop")
        .shows("1/2")
        .shows("The proxy drops");
    assert!(!terminal.text().contains("invoices"));
    terminal
        .press(&control('r'))
        .shows("Export invoices as CSV");

    terminal
        .press("stat")
        .shows("1/1")
        .no_longer_shows("uploads");
    terminal.press(ESCAPE).shows("1/3");
    terminal.press("what fixed libssl").shows("1/1");
    terminal.wait("a match", |_| {
        terminal.underlined().contains(&"libssl".to_owned())
    });
    terminal
        .press(&control('t'))
        .press("Publish the binary")
        .press(ENTER);
    terminal.press(&control('y')).shows("Copied the handoff");
    let copied = terminal.clipboard();
    assert!(copied.starts_with("# Handoff from Claude Code"), "{copied}");
    assert!(copied.contains("tag the release") && copied.contains("Publish the binary"));
}

#[test]
fn an_assistant_is_started_on_the_handoff_once_the_terminal_is_given_back() {
    let home = indexed_home();
    home.install_assistant("codex");
    let terminal = tui(&home, "shop");
    terminal.shows("1/2").press(DOWN).shows("2/2").press(ENTER);
    terminal.shows("Start Codex");
    assert!(
        !terminal.text().contains("Claude Code on"),
        "it is not installed"
    );
    terminal.choose("Start Codex");
    assert_eq!(terminal.exit_code(), 0);
    assert!(home.read("shop/received").contains("tag the release"));
}

#[test]
fn a_session_is_read_printed_or_resumed() {
    let home = indexed_home();
    home.install(
        "claude",
        r#"echo "resumed with $*"; stty -a | grep -o ' icanon'"#,
    );
    let terminal = tui(&home, "shop");
    terminal
        .shows("1/2")
        .press(DOWN)
        .press(ENTER)
        .choose("Read the session");
    terminal
        .shows("failed")
        .shows("scroll")
        .press(ESCAPE)
        .shows("continue");
    terminal.press(ENTER).choose("Print the handoff");
    assert_eq!(terminal.exit_code(), 0);
    assert!(terminal.text().contains("tag the release"));

    let terminal = tui(&home, "shop");
    terminal
        .shows("1/2")
        .press(ENTER)
        .choose("Resume the session");
    terminal
        .shows("resumed with --resume uploads")
        .shows("icanon");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn a_session_is_resumed_in_an_assistant_that_takes_no_handoff() {
    let home = Home::new();
    let record = serde_json::json!({
        "uuid": "a",
        "parentUuid": null,
        "sessionId": "cart",
        "cwd": home.path("shop"),
        "timestamp": "2026-05-01T08:00:00Z",
        "type": "user",
        "message": {"parts": [{"text": "Add a cart"}]},
    });
    home.write("shop/AGENTS.md", "");
    home.write(
        ".qwen/projects/-shop/chats/cart.jsonl",
        format!("{record}\n"),
    );
    home.install("qwen", r#"echo "resumed with $*""#);
    home.out(&["sessions", "index"]);
    let terminal = tui(&home, "shop");
    terminal
        .shows("Add a cart")
        .press(ENTER)
        .choose("Resume the session");
    terminal.shows("resumed with -r cart");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn one_question_searches_notes_and_sessions_and_a_note_is_corrected_and_deleted() {
    let home = indexed_home();
    home.out(&["remember", "ops", "Install libssl before the musl build."]);
    home.out(&["remember", "ops", "Lunch is at noon."]);
    let terminal = tui(&home, "shop");
    terminal.press(TAB).shows("Lunch is at noon");
    terminal
        .press("libs")
        .no_longer_shows("Lunch")
        .shows("Install libssl");
    terminal.press("sl").shows("Make the static build work");
    terminal.press(&control('y')).shows("Copied");
    assert_eq!(
        terminal.clipboard(),
        "Install libssl before the musl build."
    );

    terminal.press(ENTER).choose("Correct it").shows("^S");
    terminal
        .press(" Or vendor it.")
        .press(&control('s'))
        .shows("#2");
    let corrected = "Install libssl before the musl build. Or vendor it.";
    assert_eq!(notes_in(&home, "ops")[0], corrected);

    terminal.press(ESCAPE).shows("Lunch");
    terminal
        .press("lunch")
        .shows("1/1")
        .press(ENTER)
        .choose("Delete it…");
    terminal.shows("Delete it for good").press(ENTER);
    terminal.no_longer_shows("Delete it for good");
    assert_eq!(notes_in(&home, "ops").len(), 2, "Enter alone declines");
    terminal
        .press(ENTER)
        .choose("Delete it…")
        .choose("Delete it for good");
    terminal.shows("Nothing fits");
    assert_eq!(notes_in(&home, "ops"), [corrected]);
}

#[test]
fn a_note_is_kept_through_other_tabs_a_pause_and_an_attempt_to_quit() {
    let home = Home::new();
    home.repository("shop");
    home.out(&["settings", "--enabled", "off"]);
    let terminal = tui(&home, "shop");
    terminal
        .press(WRITE_TAB)
        .press("Deploy on Fridays:")
        .press(ENTER);
    terminal
        .paste("1. tag\n2. 发布")
        .press(&control('s'))
        .shows("was not saved");
    terminal.press(&control('c')).choose("Go back");
    terminal
        .press(SETTINGS_TAB)
        .shows("Off pauses")
        .press(ENTER);
    terminal.no_longer_shows("TOMC is paused");
    terminal.press(WRITE_TAB).press(&control('s')).shows("#0");
    assert_eq!(
        notes_in(&home, "shop"),
        ["Deploy on Fridays:\n1. tag\n2. 发布"]
    );

    terminal
        .press("Buy milk")
        .press(&control('r'))
        .choose("A new one");
    terminal
        .press("errands")
        .press(ENTER)
        .press(&control('s'))
        .shows("#0 ");
    wait_until("the second notebook", || home.data(&["list"])["total"] == 2);
    assert_eq!(notes_in(&home, "errands"), ["Buy milk"]);
    terminal.shows("Write a value").press(ESCAPE);
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn an_item_of_the_review_is_put_aside_taken_back_and_settled() {
    let home = Home::new();
    let note = "The nightly backup of the orders database goes to the bucket in Frankfurt";
    home.out(&["remember", "ops", &format!("{note}.")]);
    home.out(&["remember", "ops", &format!("{note} too.")]);
    let terminal = tui(&home, "");
    terminal
        .press(REVIEW_TAB)
        .shows("1 item to review")
        .shows("nearly the same as #0");
    terminal.press("d").shows("Nothing to review");
    assert_eq!(home.data(&["review"])["total"], 0);
    terminal.press("u").shows("1 item to review");
    terminal
        .press(ENTER)
        .choose("Keep #1")
        .shows("Nothing to review");
    let replaced = home.data(&["read", "0", "--name", "ops"]);
    assert_eq!(replaced["entry"]["replaced_by"], 1);
}

#[test]
fn a_vault_is_added_by_its_completed_path_and_then_searched() {
    let home = Home::new();
    home.write(
        "My notes/Garden.md",
        "# Garden\n\nPlant the tulips in October.\n",
    );
    home.out(&["remember", "My notes", "This name is taken."]);
    let terminal = tui(&home, "");
    terminal
        .press(NOTEBOOKS_TAB)
        .shows("Add a vault")
        .press("a");
    terminal
        .press("~/nowhere")
        .press(ENTER)
        .shows("nowhere")
        .shows("complete");
    terminal.wait("the error", |text| text.matches("nowhere").count() == 2);
    terminal
        .press(&control('u'))
        .press("~/My")
        .press(TAB)
        .shows("~/My notes/");
    terminal
        .press(ENTER)
        .shows("It holds 1 note")
        .choose("Index it");
    terminal
        .shows("already a notebook")
        .press("garden")
        .press(ENTER);
    terminal.shows("Indexed 1 page");
    terminal
        .press(SEARCH_TAB)
        .press("tulips")
        .shows("Garden.md")
        .shows("October");
}

#[test]
fn a_folder_that_is_dragged_in_with_escaped_spaces_is_found() {
    let home = Home::new();
    home.write("My notes/Garden.md", "Plant the tulips in October.\n");
    let terminal = tui(&home, "");
    terminal
        .press(NOTEBOOKS_TAB)
        .shows("Add a vault")
        .press("a");
    terminal
        .press(r"~/My\ notes")
        .press(ENTER)
        .shows("It holds 1 note");
}

#[test]
fn a_setting_that_deletes_asks_first_and_the_language_changes_at_once() {
    let home = indexed_home();
    let index = home.path(".tomc/memory.sqlite3-sessions");
    let terminal = tui(&home, "shop");
    terminal
        .press(SETTINGS_TAB)
        .shows("memory.sqlite3")
        .shows("1/10");
    terminal
        .press(DOWN)
        .press(DOWN)
        .press(ENTER)
        .shows("This deletes the index");
    assert!(index.exists());
    terminal.choose("Turn it off");
    wait_until("the index to go", || !index.exists());

    terminal
        .press("G")
        .press(ENTER)
        .choose("简体中文")
        .shows("设置和状态");
    assert_eq!(home.data(&["settings"])["language"], "zh");
}

#[test]
fn chinese_text_keeps_the_borders_straight_at_any_size() {
    let home = Home::new();
    let request = "结账页面上传超过 50 MB 的文件会卡住，请查明原因并修复。".repeat(4);
    Chat::new(&home, "uploads", "商店")
        .user(&request)
        .save(&home);
    home.out(&["sessions", "index"]);
    let terminal = Terminal::run(&home, "商店", SMALL, "LANG=zh_CN.UTF-8 tomc tui");
    terminal.shows("交接内容").press("上传");
    terminal.wait("a match", |_| {
        terminal.underlined().contains(&"上传".to_owned())
    });
    // Each of the two characters has moved the cursor by two columns.
    terminal.wait("the cursor", |_| {
        terminal.screen().cursor_position() == (2, 8)
    });
    for (columns, rows) in [SMALL, (61, 17), (161, 40)] {
        terminal
            .resize((columns, rows))
            .wait("straight borders", |_| {
                let screen = terminal.screen();
                let at = |row, column| screen.cell(row, column).unwrap().contents();
                let is_border = |sign: &str| !sign.is_empty() && "╭╮╰╯│┃".contains(sign);
                let is_straight = |row| is_border(at(row, 0)) && is_border(at(row, columns - 1));
                (1..rows - 1).all(is_straight) && at(rows - 2, columns - 1) == "╯"
            });
    }
    terminal.resize((30, 6)).shows("终端太小");
}

#[test]
fn stored_text_cannot_drive_the_terminal_and_no_color_is_obeyed() {
    let home = Home::new();
    let trap = "trap \x1b]0;owned\x07 \x1b[5m \u{9b}5m end";
    Chat::new(&home, "trap", "shop")
        .user(trap)
        .assistant(trap)
        .save(&home);
    home.out(&["sessions", "index"]);
    home.out(&["remember", "shop", trap, "--key", "k"]);
    let terminal = Terminal::run(&home, "shop", SMALL, "NO_COLOR=1 tomc tui");
    terminal
        .shows("Handoff")
        .press(TAB)
        .shows("k: trap")
        .press("trap");
    terminal
        .shows("1/2")
        .press(ENTER)
        .choose("Correct it")
        .shows("^S");
    let output = terminal.output();
    for sequence in ["\x1b]0;", "\x07", "\x1b[5m", "\u{9b}"] {
        assert!(!output.contains(sequence), "{sequence:?}");
    }
    assert!(!terminal.has_colour());
}

#[test]
fn a_note_from_another_process_appears_by_itself() {
    let home = Home::new();
    let terminal = tui(&home, "");
    terminal.press(TAB).shows("no recent notes");
    home.out(&["remember", "ops", "The gate code is on the fridge."]);
    terminal.shows("on the fridge");
}

#[test]
fn the_terminal_is_given_back_after_a_signal_and_during_a_suspension() {
    let home = Home::new();
    let line = "sh -c 'echo $$ > ~/pid; exec tomc tui'";
    for (signal, code) in [("TERM", 143), ("HUP", 129)] {
        let terminal = Terminal::run(&home, "", SMALL, line);
        terminal.shows("F1");
        let kill = format!("kill -{signal} $(cat ~/pid)");
        assert!(
            home.command("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(terminal.exit_code(), code);
    }

    let terminal = Terminal::run(&home, "", SMALL, "PS1='ready>' sh -i");
    terminal.shows("ready>").press("tomc tui\r").shows("F1");
    terminal
        .press("half a word")
        .shows("half a word")
        .press(&control('z'));
    terminal.shows("Stopped").press("fg\r").shows("half a word");
    terminal
        .press(&control('c'))
        .shows("ready>")
        .press("exit\r");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn the_program_ends_when_its_terminal_is_closed() {
    let home = Home::new();
    let terminal = Terminal::run(&home, "", SMALL, "sh -c 'echo $$ > ~/pid; exec tomc tui'");
    terminal.shows("F1");
    let status = format!("/proc/{}/status", home.read("pid").trim());
    drop(terminal);
    wait_for("its end", || match std::fs::read_to_string(&status) {
        Ok(status) if !status.contains("(zombie)") => None,
        _ => Some(()),
    });
}

#[test]
fn a_pipe_is_refused() {
    let home = Home::new();
    home.fails(&["tui"], "invalid_argument", "needs a terminal");
    for line in ["tomc tui < /dev/null", "tomc tui > out"] {
        let terminal = Terminal::run(&home, "", SMALL, line);
        assert_eq!(terminal.shows("needs a terminal").exit_code(), 1);
    }
    assert_eq!(home.read("out"), "");
}

#[test]
fn a_note_from_a_folder_that_is_no_project_goes_to_the_personal_notebook() {
    let home = Home::new();
    home.write("Downloads/a.txt", "");
    let terminal = tui(&home, "Downloads");
    terminal
        .press(WRITE_TAB)
        .shows("personal")
        .press("Buy milk");
    terminal.press(&control('s')).shows("#0 ");
    assert_eq!(notes_in(&home, "personal"), ["Buy milk"]);
}
