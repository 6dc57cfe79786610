//! Renaming, merging and linking notebooks, and keeping imports apart.

use serde_json::json;

use crate::support::{Home, text};

const KEY: [(&str, &str); 1] = [(
    "TOMC_KEY",
    "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff",
)];

fn names(home: &Home) -> Vec<String> {
    let listed = home.data(&["list"]);
    let mut names: Vec<String> = listed["memories"]
        .as_array()
        .unwrap()
        .iter()
        .map(|notebook| text(&notebook["name"]).to_owned())
        .collect();
    names.sort();
    names
}

fn toon_store(choice: &str) -> String {
    format!("version: 1\n  0000000a|decision|framework|The framework is {choice}.|||2026-03-01\n")
}

#[test]
fn a_renamed_notebook_keeps_its_project_and_its_snapshots() {
    let home = Home::new();
    home.repository("shop");
    home.json_in("shop", &[], &["remember", "The mascot is a quokka."]);
    home.out(&["recall", "shop", "--task", "mascot", "--save"]);
    home.out(&["remember", "taken", "Something else."]);
    home.fails(
        &["notebook", "rename", "shop", "Taken"],
        "already_exists",
        "taken",
    );
    home.out(&["notebook", "rename", "shop", "market"]);
    assert_eq!(
        home.json_in("shop", &[], &["wake"])["data"]["name"],
        "market"
    );
    assert_eq!(home.data(&["forget", "market", "--yes"])["contexts"], 1);
    assert!(home.files_holding("quokka").is_empty());
}

#[test]
fn a_merge_keeps_everything_and_the_later_value_is_current() {
    let home = Home::new();
    home.repository("old");
    home.json_in("old", &[], &["remember", "port = 7001"]);
    home.out(&["remember", "old", "Flask", "--key", "framework"]);
    home.out(&["summarize", "0-1", "The first choices.", "--name", "old"]);
    home.out(&["remember", "new", "eu-west", "--key", "region"]);
    home.out(&["remember", "old", "us-east", "--key", "region"]);
    home.out(&["recall", "old", "--task", "port", "--save"]);
    home.out(&["remember", "new", "port = 7002"]);
    home.out(&["remember", "new", "FastAPI", "--key", "framework"]);
    home.fails(
        &["notebook", "merge", "old", "OLD"],
        "invalid_argument",
        "itself",
    );

    home.out(&["notebook", "merge", "old", "new"]);
    assert_eq!(names(&home), ["new"]);
    assert_eq!(home.json_in("old", &[], &["wake"])["data"]["name"], "new");
    let current = |key| home.data(&["read", key, "--name", "new"])["entry"]["text"].take();
    assert_eq!(
        [current("framework"), current("region")],
        ["FastAPI", "us-east"]
    );
    let is_replaced = |home: &Home| {
        home.out(&["search", "7001", "--name", "new"])
            .contains("(old port: replaced by #1) port = 7001")
    };
    assert!(is_replaced(&home));
    let export = home.out(&["export", "new"]);
    assert!(
        ["7001", "Flask", "eu-west", "The first choices."]
            .iter()
            .all(|words| export.contains(words))
    );

    let elsewhere = Home::new();
    elsewhere.write("new.json", export);
    elsewhere.out(&["import", "new.json"]);
    assert!(is_replaced(&elsewhere));
    let moved = home.data(&["search", "7001", "--name", "new"])["results"].take();
    let moved = moved
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["text"] == "port = 7001")
        .unwrap()["id"]
        .to_string();
    assert_eq!(
        home.data(&["forget-entry", &moved, "--name", "new", "--yes"])["contexts"],
        1
    );
}

#[test]
fn no_rename_or_merge_leaves_an_encrypted_note_as_plain_text() {
    let home = Home::new();
    home.out(&["remember", "diary", "Quokkamarker"]);
    home.out(&["remember", "scraps", "Wombatmarker"]);
    home.out(&["backup"]);
    home.out(&["notebook", "rename", "diary", "journal"]);
    home.json_in("", &KEY, &["encrypt", "journal"]);
    assert!(home.files_holding("Quokkamarker").is_empty());
    assert_eq!(
        home.json_in("", &KEY, &["notebook", "merge", "journal", "scraps"])["error"]["code"],
        "forbidden"
    );
    assert_eq!(
        home.json_in("", &KEY, &["notebook", "merge", "scraps", "journal"])["success"],
        true
    );
    assert!(home.files_holding("Wombatmarker").is_empty());
}

#[test]
fn a_link_gives_a_project_another_notebook_and_names_the_one_it_had() {
    let home = Home::new();
    home.repository("shop");
    home.json_in("shop", &[], &["remember", "Its own note."]);
    home.out(&["remember", "team", "The team's note."]);
    assert!(
        text(&home.data(&["notebook", "link", "team", "shop"])["summary"])
            .contains("It used \"shop\"")
    );
    assert_eq!(home.json_in("shop", &[], &["wake"])["data"]["name"], "team");
    home.fails(
        &["notebook", "link", "team"],
        "invalid_argument",
        "no project",
    );
    home.fails(
        &["notebook", "link", "team", "nowhere"],
        "not_found",
        "nowhere",
    );
}

#[test]
fn two_imports_merge_only_when_one_notebook_is_named() {
    let home = Home::new();
    home.write("blog/.toon-memory/memory/data.toon", toon_store("Jekyll"));
    home.write("api/.toon-memory/memory/data.toon", toon_store("FastAPI"));
    for source in ["blog", "api", "blog"] {
        home.out(&["import", source]);
    }
    // A download takes the place of the one before it.
    for choice in ["Rails", "Django", "Django", "Rails"] {
        home.write("Downloads/data.toon", toon_store(choice));
        home.out(&["import", "Downloads/data.toon"]);
    }
    assert_eq!(names(&home), ["api", "blog", "data", "data 2"]);
    assert!(
        home.data(&["list"])["memories"]
            .as_array()
            .unwrap()
            .iter()
            .all(|notebook| notebook["entries"] == 1)
    );
    assert_eq!(
        home.data(&["import", "api", "--name", "blog"])["added"],
        json!(1)
    );
}

#[test]
fn an_export_does_not_join_an_unrelated_notebook_of_its_name() {
    let (theirs, ours) = (Home::new(), Home::new());
    theirs.out(&["remember", "work", "Flask", "--key", "framework"]);
    ours.out(&["remember", "work", "FastAPI", "--key", "framework"]);
    ours.write("work.json", theirs.out(&["export", "work"]));
    assert_eq!(ours.data(&["import", "work.json"])["name"], "work 2");
}
