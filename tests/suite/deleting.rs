//! Deleting is whole and exact: every wording goes, nothing else does, and no old value comes back.

use serde_json::Value;

use crate::support::{Chat, Home, long_history, text};

fn home_with(notes: &[&str]) -> Home {
    let home = Home::new();
    notes
        .iter()
        .for_each(|note| _ = home.out(&["remember", "n", note]));
    home
}

fn forget(home: &Home, entry: &str) -> Value {
    home.data(&["forget-entry", entry, "--name", "n", "--yes"])
}

fn correct(home: &Home, entry: &str, words: &str) {
    home.out(&["revise", entry, "correct", words, "--name", "n"]);
}

#[test]
fn a_corrected_note_goes_with_its_earlier_wordings() {
    let home = home_with(&["The safe is behind the Zqxone poster.", "Lunch is at noon."]);
    correct(&home, "0", "The safe is behind the Zqxtwo poster.");
    correct(&home, "2", "The safe is behind the Zqxthree poster.");
    assert_eq!(forget(&home, "3")["entries"], 3);
    assert!(home.files_holding("Zqx").is_empty() && home.out(&["wake", "n"]).contains("noon"));
}

#[test]
fn a_superseded_note_is_no_earlier_wording_and_stays() {
    let home = home_with(&["The office is in Leeds."]);
    let revised = home.data(&[
        "revise",
        "0",
        "supersede",
        "The office is in York.",
        "--name",
        "n",
    ]);
    assert!(text(&revised["summary"]).starts_with("Superseded #0"));
    assert_eq!(forget(&home, "1")["entries"], 1);
    let old = home.data(&["read", "0", "--name", "n"]);
    assert_eq!(old["entry"]["status"], "superseded");
}

#[test]
fn deleting_an_earlier_wording_leaves_its_correction() {
    let home = home_with(&["The door code is Zqxone."]);
    correct(&home, "0", "Ask Ana for the door code.");
    assert_eq!(forget(&home, "0")["history_remains"], 1);
    assert!(
        home.files_holding("Zqxone").is_empty() && home.out(&["wake", "n"]).contains("Ask Ana")
    );
}

#[test]
fn a_number_takes_one_value_of_a_key_and_the_key_takes_them_all() {
    let home = Home::new();
    for value in ["Zqxone", "Zqxtoo"] {
        home.out(&["remember", "n", value, "--key", "mascot"]);
    }
    correct(&home, "mascot", "Zqxtwo");
    let deleted = forget(&home, "2");
    assert!(
        text(&deleted["summary"]).contains("still has 1 other entry: #0"),
        "{deleted}"
    );
    assert!(home.files_holding("Zqxt").is_empty());
    assert_eq!(
        home.data(&["read", "0", "--name", "n"])["entry"]["status"],
        "superseded"
    );
    forget(&home, "mascot");
    assert!(home.files_holding("Zqx").is_empty());
}

#[test]
fn a_value_that_a_deleted_note_had_changed_stays_out_of_date() {
    let cases = [
        (["port = 7000", "port = 7001", "port = 7002"], "7001"),
        (
            [
                "Hello.",
                "The staging port is 7001.",
                "The staging port is now 7002.",
            ],
            "7001",
        ),
        (["你好。", "端口是 7001。", "端口改成 7002。"], "7001"),
    ];
    for (notes, old) in cases {
        let home = home_with(&notes);
        home.out(&["remember", "n", "Lunch is at noon."]);
        assert!(
            forget(&home, "2")["outdated_remain"].as_u64() > Some(0),
            "{notes:?}"
        );
        let recalled = home.out(&["recall", "n", "--task", "port 端口"]);
        assert!(
            !recalled.contains(old) && !recalled.contains("7000"),
            "{recalled}"
        );
        assert!(!home.out(&["wake", "n"]).contains("[STATE]"));
        assert!(home.out(&["search", old, "--name", "n"]).contains("(old"));
    }
}

#[test]
fn the_rest_of_an_older_note_still_holds() {
    let home = home_with(&[
        "We met on day 7001.\nport = 7001\nhost = quokka",
        "port = 7002",
    ]);
    forget(&home, "1");
    let elsewhere = Home::new();
    elsewhere.write("n.json", home.out(&["export", "n"]));
    elsewhere.out(&["import", "n.json"]);
    for home in [&home, &elsewhere] {
        let recalled = home.out(&["recall", "n", "--task", "port and host"]);
        assert!(
            recalled.contains("host = quokka") && recalled.contains("day 7001"),
            "{recalled}"
        );
        assert!(!recalled.contains("port = 7001"), "{recalled}");
        let woken = home.out(&["wake", "n"]);
        assert!(
            woken.contains("(old port") && !woken.contains("[STATE] port"),
            "{woken}"
        );
    }
    home.out(&["revise", "0", "restore", "--name", "n"]);
    assert!(
        home.out(&["recall", "n", "--task", "port"])
            .contains("port = 7001")
    );
}

#[test]
fn an_old_value_stays_out_of_date_in_a_large_notebook() {
    let home = home_with(&["port = 7000", "port = 7001", "port = 7002", "port = 7003"]);
    home.import(
        "n",
        long_history("").lines().skip(1).map(|line| line.repeat(3)),
    );
    home.out(&["remember", "n", "port = 7004"]);
    assert_eq!(forget(&home, "404")["outdated_remain"], 4);
}

#[test]
fn only_the_snapshots_that_drew_on_an_entry_go() {
    let home = home_with(&[
        "The booking page needs a calendar, ok?",
        "ok",
        "The mascot is a Quokkamarker.",
    ]);
    home.import("n", long_history("").lines().skip(1));
    home.out(&[
        "recall",
        "n",
        "--task",
        "booking calendar",
        "--budget",
        "20",
        "--save",
    ]);
    home.out(&[
        "recall", "n", "--task", "mascot", "--budget", "20", "--save",
    ]);
    home.out(&["remember", "n", "calendar"]);
    assert_eq!(forget(&home, "403")["contexts"], 0);
    assert_eq!(forget(&home, "2")["contexts"], 1);
    assert!(home.files_holding("Quokkamarker").is_empty());
    assert_eq!(home.data(&["contexts"])["total"], 1);
}

#[test]
fn erasing_turns_the_reading_of_transcripts_off_and_clears_the_hooks_fault() {
    let home = Home::new();
    home.out(&["settings", "--read-transcripts", "on"]);
    Chat::new(&home, "c", "shop")
        .user("Draft the Quokkamarker memo")
        .assistant("Drafted.")
        .save(&home);
    home.out(&["sessions"]);
    home.run_with_input(&["hook"], b"not json");
    let stored_titles = || {
        home.files_holding("Quokkamarker")
            .iter()
            .any(|file| file.starts_with(home.path(".tomc")))
    };
    assert!(stored_titles());
    home.out(&["erase-all", "--yes"]);
    assert!(home.out(&["sessions"]).contains("Quokkamarker") && !stored_titles());
    let status = home.data(&["status"]);
    assert!(
        status["settings"]["read_transcripts"] == false && status["hook_fault"].is_null(),
        "{status}"
    );
}

#[test]
fn a_note_that_a_deleted_one_may_have_changed_stays_in_doubt() {
    let home = home_with(&["We use npm.", "We switched from npm to pnpm."]);
    assert_eq!(forget(&home, "1")["outdated_remain"], 1);
    assert!(
        home.out(&["search", "npm", "--name", "n"])
            .contains("may have changed")
    );
    assert!(
        home.out(&["recall", "n", "--task", "npm"])
            .contains("may have changed")
    );
    home.out(&["revise", "0", "restore", "--name", "n"]);
    assert!(
        !home
            .out(&["recall", "n", "--task", "npm"])
            .contains("may have changed")
    );
}

#[test]
fn a_merge_does_not_put_an_older_value_in_the_place_of_a_deleted_one() {
    let home = Home::new();
    for (name, owner) in [("other", "Alice"), ("n", "Bob"), ("n", "Cy")] {
        home.out(&["remember", name, owner, "--key", "owner"]);
    }
    forget(&home, "1");
    home.out(&["notebook", "merge", "other", "n"]);
    assert_eq!(
        home.data(&["read", "owner", "--name", "n"])["entry"]["status"],
        "superseded"
    );
}
