//! Plain notes that change earlier ones: how they are found, labelled, offered and ordered.

use serde_json::{Value, json};

use crate::support::{Home, Server, ids, text};

const OLD: &str = "The greenhouse vents open at 24 degrees.";
const NEW: &str = "After the seedlings wilted we lowered the vents to 21.";
const OTHERS: [&str; 6] = [
    "Compost is delivered by the council.",
    "Marta painted the shed.",
    "The water butt holds 200 litres.",
    "Slugs ate half of the lettuce.",
    "We borrowed a rotavator from next door.",
    "The gate code is on the noticeboard.",
];

fn filler(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|number| format!("Answered letter {number} from a customer."))
}

fn search(home: &Home, query: &str) -> Value {
    home.data(&["search", query, "--name", "n"])
}

fn texts(found: &Value) -> Vec<&str> {
    let results = found["results"].as_array().unwrap();
    results.iter().map(|card| text(&card["text"])).collect()
}

#[test]
fn a_later_note_on_the_subject_comes_first_in_a_notebook_of_any_size() {
    for size in [0, 3000] {
        let home = Home::new();
        let notes = filler(size)
            .chain([OLD].into_iter().chain(OTHERS).map(str::to_owned))
            .chain(filler(size))
            .chain([NEW.to_owned()])
            .chain(filler(size));
        home.import("n", notes);
        assert_eq!(texts(&search(&home, "greenhouse")), [NEW, OLD], "{size}");
        assert_eq!(texts(&search(&home, "compost")), [OTHERS[0]], "{size}");
    }
}

#[test]
fn a_thread_is_followed_in_chinese() {
    let home = Home::new();
    let notes = [
        "温室的通风口在 24 度时打开。",
        "堆肥由街道送来。",
        "小马把工具棚刷了一遍。",
        "幼苗都蔫了，通风口调低到 21 度。",
    ];
    home.import("n", notes);
    assert_eq!(ids(&search(&home, "温室")), [3, 0]);
}

#[test]
fn a_single_character_of_a_chinese_query_adds_to_a_match() {
    let home = Home::new();
    home.out(&["remember", "n", "仓库的门很重。", "--key", "a"]);
    home.out(&["remember", "n", "仓库的灯很亮。", "--key", "b"]);
    assert_eq!(ids(&search(&home, "仓库大门"))[0], 0);
    assert!(ids(&search(&home, "大门")).is_empty());
}

#[test]
fn a_doubt_about_a_value_needs_a_note_on_its_subject() {
    let home = Home::new();
    let later = "分式和根号识别错误太多，已改接 Mathpix。";
    home.import("n", ["题目查重采用 SimHash。", "周会改在二楼。", later]);
    let found = search(&home, "SimHash");
    let cards = found["results"].as_array().unwrap();
    let card = cards.iter().find(|card| card["id"] == 0).unwrap();
    assert_eq!(card["status"], "current");
    assert!(!home.out(&["review", "n"]).contains("may conflict"));
}

#[test]
fn a_label_does_not_depend_on_the_query() {
    let home = Home::new();
    let old = "Minutes are sent out on paper each week.";
    home.import("n", [old, "Minutes are now sent out by email each week."]);
    for query in ["minutes", "paper", "minutes paper", ""] {
        let found = search(&home, query);
        assert_eq!(ids(&found), [1, 0], "{query}");
        let card = &found["results"][1];
        assert_eq!(card["status"], "uncertain", "{query}");
        assert_eq!(card["replaced_by"], 1, "{query}");
    }
}

#[test]
fn a_hook_offers_the_later_note_first() {
    let home = Home::new();
    home.git("plot", &["init"]);
    home.out(&["settings", "--prominence", "balanced"]);
    for note in [OLD].into_iter().chain(OTHERS).chain([NEW]) {
        home.json_in("plot", &[], &["remember", note]);
    }
    let offer = home.offer_for("plot", "What opens in the greenhouse?");
    assert!(offer.find(NEW).unwrap() < offer.find(OLD).unwrap());
}

#[test]
fn a_save_names_related_entries_and_similar_keys_but_nothing_private() {
    let home = Home::new();
    home.import("n", [OLD].into_iter().chain(OTHERS));
    let private = "The spare vents are behind the seedlings.";
    home.out(&["remember", "n", private, "--tags", "private"]);
    let mut server = Server::start(&home, "test");
    let saved = server.call("remember_memory", json!({"name": "n", "content": NEW}));
    assert_eq!(saved["related"][0], json!({"id": 0, "said": OLD}));
    assert!(saved["related"].as_array().unwrap().len() <= 5);
    assert!(!saved.to_string().contains("spare"));

    home.out(&["remember", "n", "Leeds", "--key", "seed supplier"]);
    let saved = home.data(&["remember", "n", "York", "--key", "supplier of seeds"]);
    let reply = text(&saved["summary"]);
    assert!(reply.contains("#9 (seed supplier: Leeds)"), "{reply}");
    assert_eq!(search(&home, "Leeds")["results"][0]["status"], "current");
}

#[test]
fn the_review_offers_a_likely_pair_until_it_is_settled() {
    let home = Home::new();
    let old = "The greenhouse is watered by hand on Sundays.";
    let new = "The greenhouse is now watered by a timer.";
    home.import("n", [old].into_iter().chain(OTHERS).chain([new]));
    let review = home.out(&["review", "n"]);
    assert!(review.contains("#7 may conflict with #0"), "{review}");
    assert_eq!(home.data(&["review", "n"])["total"], 1);
    home.out(&["revise", "7", "--replaces", "0", "--name", "n"]);
    assert_eq!(home.data(&["review", "n"])["total"], 0);
}

#[test]
fn a_running_servers_review_of_many_notes_follows_each_change() {
    let home = Home::new();
    let walks = (0..2100).map(|number| format!("Walked past house {} today.", 100_000 + number));
    let [old, new] = ["is 7001", "should be 7002"].map(|end| format!("The staging port {end}."));
    home.import("n", [old].into_iter().chain(walks).chain([new]));
    let mut server = Server::start(&home, "codex");
    let mut review = |arguments: Value| server.call("review_memory", arguments);
    let listed = review(json!({"name": "n"}));
    assert_eq!(listed["total"], 1, "{listed}");
    assert_eq!(listed["items"][0]["detail"], "staging port = 7002, or 7001");

    for (action, total) in [("dismiss", 0), ("reopen", 1)] {
        review(json!({"name": "n", "item": listed["items"][0]["id"], "action": action}));
        assert_eq!(review(json!({"name": "n"}))["total"], total);
    }
    home.out(&["revise", "2101", "--replaces", "0", "--name", "n"]);
    assert_eq!(review(json!({"name": "n"}))["total"], 0);
}

#[test]
fn a_wake_leads_with_the_rules_among_old_notes_even_after_an_upgrade() {
    let home = Home::new();
    let rules = [
        "Never push to main without a review.",
        "以后提交信息一律用英文。",
    ];
    home.import("n", rules.map(str::to_owned).into_iter().chain(filler(300)));
    let check = || {
        let wake = home.out(&["wake", "n", "--budget", "400"]);
        let (foreword, _) = wake.split_once("In order").unwrap();
        assert!(rules.iter().all(|rule| foreword.contains(rule)), "{wake}");
        assert!(!foreword.contains("letter"), "{wake}");
    };
    check();

    // Version 10 has no term for a rule, so the upgrade has to index the notes again.
    let downgrade =
        "DELETE FROM entry_index WHERE rowid >= 0; DROP TABLE shared_entry; DROP TABLE share;
        ALTER TABLE notebook DROP is_offered_everywhere; ALTER TABLE notebook DROP base;
        PRAGMA user_version = 10";
    home.sql().execute_batch(downgrade).unwrap();
    check();
}

#[test]
fn an_exact_match_is_found_behind_thousands_of_looser_ones() {
    let home = Home::new();
    home.out(&["remember", "n", "Room 4", "--key", "letter"]);
    let phrase = "The customer letter is in the safe.";
    let name = "OPS-42 was an expired certificate.";
    let tickets = (100..200).map(|number| format!("OPS-{number} took 42 minutes."));
    let oldest = [phrase, name].map(str::to_owned);
    home.import("n", oldest.into_iter().chain(tickets).chain(filler(4000)));
    assert_eq!(texts(&search(&home, "letter"))[0], "Room 4");
    assert_eq!(texts(&search(&home, "customer letter"))[0], phrase);
    assert_eq!(texts(&search(&home, "OPS-42")), [name]);
}

#[test]
fn the_projects_own_manual_has_no_conflict_and_no_value() {
    let home = Home::new();
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    for file in docs.read_dir().unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        if name.ends_with(".md") {
            home.write(
                &format!("manual/{name}"),
                std::fs::read(file.path()).unwrap(),
            );
        }
    }
    home.out(&["vault", "add", "manual", "--name", "n"]);
    assert!(!ids(&search(&home, "notebook")).is_empty());
    let review = home.out(&["review", "n"]);
    assert!(!review.contains("may conflict"), "{review}");
    let wake = home.out(&["wake", "n"]);
    assert!(!wake.contains("\n[STATE"), "{wake}");
    assert!(!wake.contains("may have changed: see"), "{wake}");
}

#[test]
fn a_changed_value_does_not_hide_what_else_its_note_says() {
    let home = Home::new();
    let both = "We chose Postgres because SQLite locked under load.\nstaging port = 7002";
    home.import(
        "n",
        [both]
            .into_iter()
            .chain(OTHERS)
            .chain(["staging port = 7003"]),
    );
    assert_eq!(ids(&search(&home, "why postgres"))[0], 0);
    assert_eq!(ids(&search(&home, "staging port"))[0], 7);
    assert_eq!(ids(&search(&home, "7002"))[0], 7);
}

#[test]
fn notes_that_differ_by_a_negation_conflict_and_are_no_duplicates() {
    let home = Home::new();
    let use_tabs = "Use tabs for indentation in this repo.";
    home.import(
        "n",
        [use_tabs, "Never use tabs for indentation in this repo."],
    );
    let items = &home.data(&["review", "n"])["items"];
    assert_eq!(items.as_array().unwrap().len(), 1);
    assert!(items[0]["kind"] == "conflict" && text(&items[0]["detail"]).contains(use_tabs));
}
