//! Notebooks that are shared in a folder, between two homes.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::{Home, files_under, ids, text};

const FOLDER: &str = "repo/memory";

/// Two homes whose repositories have one shared notebook, `team`.
struct Pair([Home; 2]);

impl Pair {
    fn new(prepare: impl FnOnce(&Home)) -> Self {
        let homes = [Home::new(), Home::new()];
        homes[0].repository("repo");
        homes[0].out(&["remember", "team", "The office is on the third floor."]);
        prepare(&homes[0]);
        homes[0].out(&["notebook", "share", "team", FOLDER]);
        commit(&homes[0]);
        homes[1].git("", &["clone", &repository_of(&homes[0]), "repo"]);
        homes[1].out(&["notebook", "share", "team", FOLDER]);
        Self(homes)
    }

    /// Git must merge without a conflict, or this fails.
    fn merge(&self) {
        let [one, other] = &self.0;
        commit(one);
        commit(other);
        one.git(
            "repo",
            &["pull", "--no-rebase", "--no-edit", &repository_of(other)],
        );
        other.git("repo", &["pull", "--ff-only", &repository_of(one)]);
    }
}

fn repository_of(home: &Home) -> String {
    home.path("repo").display().to_string()
}

fn commit(home: &Home) {
    home.git("repo", &["add", "--all"]);
    home.git("repo", &["commit", "--allow-empty", "-m", "Notes"]);
}

fn team(home: &Home, arguments: &[&str]) -> Value {
    home.data(&[arguments, &["--name", "team"]].concat())
}

fn entries_of(home: &Home) -> Vec<Value> {
    let all = team(home, &["search", "--from", "2000-01-01", "--limit", "200"]);
    all["results"].as_array().unwrap().clone()
}

/// What a notebook says, whatever numbers its entries have.
fn state_of(home: &Home) -> BTreeSet<String> {
    let fields = ["text", "key", "status", "pinned", "tags", "date"];
    let line = |entry: &Value| fields.map(|field| entry[field].to_string()).join(" ");
    entries_of(home).iter().map(line).collect()
}

fn number_of(home: &Home, words: &str) -> String {
    let entries = entries_of(home);
    let entry = entries.iter().find(|entry| entry["text"] == words);
    entry.unwrap()["id"].to_string()
}

fn conflicts_of(home: &Home) -> usize {
    let review = home.data(&["review", "team"]);
    let items = review["items"].as_array().unwrap().iter();
    items.filter(|item| item["kind"] == "conflict").count()
}

#[test]
fn keys_history_pins_and_summaries_reach_another_computer() {
    let pair = Pair::new(|home| {
        team(
            home,
            &["remember", "We build on Flask.", "--key", "framework"],
        );
        team(
            home,
            &["remember", "We build on FastAPI.", "--key", "framework"],
        );
        team(
            home,
            &["remember", "---\n发票按国家编号。\n\n", "--tags", "税"],
        );
        team(home, &["revise", "0", "pin"]);
        team(
            home,
            &["summarize", "0-3", "The office, and the framework."],
        );
    });
    let [one, other] = &pair.0;
    assert_eq!(entries_of(one), entries_of(other));
    assert_eq!(team(other, &["read", "framework"])["history"][0]["id"], 1);
    assert!(
        other
            .out(&["wake", "team", "--lines", "1"])
            .contains("The office, and")
    );
    // The clone's project has no notebook of its own, and gets this one.
    let found = other.json_in("repo", &[], &["search", "framework"]);
    assert_eq!(ids(&found["data"])[0], 2);
}

#[test]
fn two_changes_to_one_key_are_a_conflict_until_someone_settles_it() {
    let pair = Pair::new(|home| _ = team(home, &["remember", "7001", "--key", "port"]));
    let [one, other] = &pair.0;
    team(one, &["remember", "7002", "--key", "port"]);
    team(other, &["remember", "7003", "--key", "port"]);
    pair.merge();
    for home in [one, other] {
        let found = team(home, &["search", "port"]);
        assert!(text(&found["summary"]).contains("1 conflict"), "{found}");
        assert_eq!(found["results"][0]["status"], "uncertain");
        assert_eq!(conflicts_of(home), 1);
        let recalled = home.out(&["recall", "Which port?", "--name", "team"]);
        assert!(
            recalled.contains("7002") && recalled.contains("7003") && !recalled.contains("[STATE]")
        );
    }

    // Each settles it the other way, and the later choice holds.
    for (home, kept, dropped) in [(one, "7002", "7003"), (other, "7003", "7002")] {
        let (kept, dropped) = (number_of(home, kept), number_of(home, dropped));
        team(home, &["revise", &kept, "--replaces", &dropped]);
    }
    pair.merge();
    for home in [one, other] {
        let current = team(home, &["read", "port"]);
        assert_eq!(
            [&current["entry"]["text"], &current["entry"]["status"]],
            ["7003", "current"]
        );
        assert_eq!(conflicts_of(home), 0);
    }
}

#[test]
fn a_new_value_settles_a_conflict() {
    let pair = Pair::new(|_| {});
    let [one, other] = &pair.0;
    team(one, &["remember", "Tabs", "--key", "indent"]);
    team(other, &["remember", "Spaces", "--key", "indent"]);
    pair.merge();
    team(one, &["remember", "Spaces", "--key", "indent"]);
    pair.merge();
    assert_eq!(state_of(one), state_of(other));
    assert_eq!(conflicts_of(other), 0);
}

#[test]
fn a_deletion_travels_leaves_no_byte_and_revives_no_value() {
    let pair = Pair::new(|home| {
        team(home, &["remember", "Heroku", "--key", "host"]);
        team(
            home,
            &[
                "remember",
                "Quokkacloud",
                "--key",
                "host",
                "--tags",
                "wombat",
            ],
        );
        team(home, &["summarize", "0-1", "Kept."]);
        team(home, &["remember", "Lunch is at noon."]);
        team(home, &["summarize", "2-3", "We moved to Quokkacloud."]);
    });
    let [one, other] = &pair.0;
    team(
        other,
        &["revise", "2", "correct", "--tags", "wombat,numbat"],
    );
    let deleted = team(one, &["forget-entry", "2", "--yes"]);
    assert!(text(&deleted["summary"]).contains("Git's history"));
    pair.merge();
    for home in [one, other] {
        assert_eq!(
            team(home, &["read", "host"])["entry"]["status"],
            "superseded"
        );
        fs::remove_dir_all(home.path("repo/.git")).ok();
        for word in ["Quokkacloud", "wombat", "numbat"] {
            assert_eq!(home.files_holding(word), [] as [std::path::PathBuf; 0]);
        }
    }
}

#[test]
fn secrets_and_private_entries_stay_behind_and_the_user_is_told() {
    let home = Home::new();
    team(&home, &["remember", "The staging password is marmalade42."]);
    team(
        &home,
        &["remember", "I find Ben tiring.", "--tags", "private"],
    );
    team(&home, &["summarize", "0-1", "Ben is tiring."]);
    team(&home, &["remember", "My rate is 90 an hour."]);
    let shared = home.data(&["notebook", "share", "team", "memory"]);
    assert_eq!(shared["left_behind"], serde_json::json!([0, 1]));

    let saved = team(&home, &["remember", "sunflower7", "--key", "wifi password"]);
    assert!(text(&saved["summary"]).contains("Not shared, as private or holding a secret: #3"));
    let corrected = team(
        &home,
        &[
            "revise",
            "2",
            "correct",
            "My rate is 95.",
            "--tags",
            "private",
        ],
    );
    assert!(
        text(&corrected["summary"]).contains("Taken out"),
        "{corrected}"
    );
    for file in files_under(&home.path("memory")) {
        let content = fs::read_to_string(file).unwrap();
        assert!(
            ["marmalade", "tiring", "sunflower", "rate"]
                .iter()
                .all(|word| !content.contains(word))
        );
    }
    assert_eq!(entries_of(&home).len(), 5);

    let key = [("TOMC_KEY", &*"ab".repeat(32))];
    assert_eq!(
        home.json_in("", &key, &["encrypt", "team"])["error"]["code"],
        "forbidden"
    );
    home.out(&["notebook", "share", "team", "--stop"]);
    assert_eq!(
        home.json_in("", &key, &["encrypt", "team"])["success"],
        true
    );
    home.fails(
        &["notebook", "share", "team", "memory"],
        "forbidden",
        "encrypted",
    );
}

#[test]
fn conflict_copies_hand_edits_and_half_synced_files_are_understood() {
    let home = Home::new();
    team(&home, &["remember", "The vents open at dawn."]);
    home.out(&["notebook", "share", "team", "memory"]);
    let file = files_under(&home.path("memory/entries")).remove(0);
    let whole = fs::read_to_string(&file).unwrap();
    let beside = |suffix: &str| file.with_extension(format!("{suffix}.md"));

    fs::write(&file, &whole[..whole.find("at dawn").unwrap()]).unwrap();
    assert_eq!(entries_of(&home)[0]["text"], "The vents open at dawn.");
    assert!(
        home.out(&["review", "team"])
            .contains("has not arrived whole")
    );

    fs::write(&file, whole.replace("dawn", "noon").replace('\n', "\r\n")).unwrap();
    fs::write(
        beside("sync-conflict-20260501-101010-ABCDEFG"),
        whole.replace("dawn", "noon"),
    )
    .unwrap();
    fs::write(
        beside("(Ana's conflicted copy 2026-05-01)"),
        whole.replace("dawn", "dusk"),
    )
    .unwrap();
    home.write("memory/entries/.syncthing.x.md.tmp", "---");
    let texts: Vec<Value> = entries_of(&home)
        .iter()
        .map(|entry| entry["text"].clone())
        .collect();
    assert_eq!(
        texts,
        ["The vents open at dusk.", "The vents open at noon."]
    );
    assert_eq!(conflicts_of(&home), 1);

    team(&home, &["forget-entry", "0", "--yes"]);
    assert_eq!(entries_of(&home)[0]["status"], "current");
    assert_eq!(home.files_holding("at noon"), [] as [std::path::PathBuf; 0]);
}

#[test]
fn a_page_that_a_person_adds_is_an_entry_on_every_computer() {
    let pair = Pair::new(|_| {});
    let [one, other] = &pair.0;
    let page = format!("{FOLDER}/entries/Parking 停车.md");
    let written = "---\r\n# Asked at the desk\r\nkey: parking\r\ntags: [office]\r\n---\r\nPark on level two.\r\n";
    // Both computers meet the page while they are apart, and must make the same of it.
    for home in [one, other] {
        home.write(&page, written);
        let found = &team(home, &["search", "where to park"])["results"][0];
        assert_eq!(found["text"], "Park on level two.");
        assert_eq!(found["key"], "parking");
        assert_eq!(found["tags"][0], "office");
    }
    pair.merge();
    let adopted = fs::read_to_string(one.path(&page)).unwrap();
    assert!(adopted.contains("# Asked at the desk"), "{adopted}");

    one.write(&page, format!("{adopted}\nBring your badge.\n"));
    pair.merge();
    let number = number_of(other, "Park on level two.\n\nBring your badge.");
    assert_eq!(entries_of(other).len(), 2);
    assert_eq!(
        other.data(&["review", "team"])["items"],
        Value::Array(vec![])
    );

    team(other, &["forget-entry", &number, "--yes"]);
    pair.merge();
    assert_eq!(entries_of(one).len(), 1);
    assert!(
        !fs::read_to_string(one.path(&page))
            .unwrap()
            .contains("Park")
    );

    // The name of a deleted page can be used again.
    one.write(
        &page,
        "---\ncreated: 2026-03-01\ntags: office, cars\ncategory:\n---\nPark in the yard.",
    );
    let new = &team(one, &["search", "--tags", "cars"])["results"][0];
    assert_eq!(
        [&new["text"], &new["date"]],
        ["Park in the yard.", "2026-03-01"]
    );
}

#[test]
fn a_persons_page_may_have_a_key_or_a_tag_that_looks_like_no_text() {
    let home = Home::new();
    home.out(&["remember", "team", "The office is on the third floor."]);
    home.repository("repo");
    home.out(&["notebook", "share", "team", FOLDER]);
    home.write(
        &format!("{FOLDER}/entries/Oslo.md"),
        "---\nkey: no\ntags: [2026]\npinned: yes\n---\nPark on level two.\n",
    );
    let found = &team(&home, &["search", "where to park"])["results"][0];
    assert_eq!([&found["key"], &found["tags"][0]], ["no", "2026"]);
    assert_eq!(found["pinned"], true);
}

#[test]
fn a_folder_that_is_away_or_emptied_loses_nothing() {
    let home = Home::new();
    team(&home, &["remember", "The first note."]);
    home.out(&["notebook", "share", "team", "memory"]);
    fs::rename(home.path("memory"), home.path("away")).unwrap();
    let saved = team(&home, &["remember", "The second note."]);
    assert!(text(&saved["summary"]).contains("not in step") && !home.path("memory").exists());
    fs::rename(home.path("away"), home.path("memory")).unwrap();
    assert_eq!(entries_of(&home).len(), 2);
    assert_eq!(files_under(&home.path("memory/entries")).len(), 2);

    fs::remove_dir_all(home.path("memory/entries")).unwrap();
    assert!(
        home.out(&["review", "team"])
            .contains("missing from the shared folder")
    );
    assert_eq!(
        home.data(&["notebook", "share", "team", "memory"])["sent"],
        2
    );
    // Joining the same folder again doubles nothing.
    home.out(&["notebook", "share", "team", "--stop"]);
    let again = home.data(&["notebook", "share", "team", "memory"]);
    assert_eq!([&again["sent"], &again["received"]], [0, 0]);
}

/// A shared notebook, of which an entry was deleted while the folder was at `away`.
fn home_with_due_deletion() -> Home {
    let home = Home::new();
    team(&home, &["remember", "Quokkamarker"]);
    home.out(&["notebook", "share", "team", "memory"]);
    fs::rename(home.path("memory"), home.path("away")).unwrap();
    team(&home, &["forget-entry", "0", "--yes"]);
    home
}

#[test]
fn stopping_writes_a_deletion_that_is_due_or_says_that_it_cannot() {
    let stop = ["notebook", "share", "team", "--stop"];
    let back = home_with_due_deletion();
    fs::rename(back.path("away"), back.path("memory")).unwrap();
    assert!(!text(&back.data(&stop)["summary"]).contains("still holds"));
    assert!(back.files_holding("Quokkamarker").is_empty());

    let away = home_with_due_deletion();
    assert!(text(&away.data(&stop)["summary"]).contains("still holds 1 entry"));
}

#[test]
fn merging_a_shared_notebook_away_says_that_its_sharing_has_ended() {
    let home = Home::new();
    team(&home, &["remember", "The first note."]);
    home.out(&["notebook", "share", "team", "memory"]);
    home.out(&["remember", "own", "The second note."]);
    let merged = home.data(&["notebook", "merge", "team", "own"]);
    assert!(text(&merged["summary"]).contains("\"team\" is no longer shared"));
}

#[test]
fn a_cloned_folder_is_announced_and_not_read_until_it_is_accepted() {
    let pair = Pair::new(|home| _ = team(home, &["revise", "0", "pin"]));
    let stranger = Home::new();
    stranger.git("", &["clone", &repository_of(&pair.0[0]), "repo"]);
    let found = stranger.json_in("repo", &[], &["search", "office"]);
    assert!(ids(&found["data"]).is_empty());
    assert!(text(&found["data"]["summary"]).contains("tomc notebook share"));
    let context = stranger.offer_at_start("repo");
    assert!(context.contains("shared notebook") && !context.contains("third floor"));

    let context = pair.0[1].offer_at_start("repo");
    assert!(context.contains("third floor") && !context.contains("shared notebook"));
}

#[test]
fn two_homes_that_work_apart_at_random_end_with_the_same_notebook() {
    let mut random = fastrand::Rng::with_seed(21);
    let pair = Pair::new(|_| {});
    let mut written = BTreeSet::from(["The office is on the third floor.".to_owned()]);
    let mut deleted = BTreeSet::new();
    for round in 0..4 {
        for (step, home) in pair.0.iter().cycle().take(24).enumerate() {
            let before = entries_of(home);
            let mut current = before.clone();
            current.retain(|entry| entry["status"] != "superseded");
            let chosen = random.choice(&current).map(|entry| entry["id"].to_string());
            let words = format!("Remark {} about the {round} shelf.", step * 7919);
            let key = format!("topic-{}", random.u8(..3));
            match (random.u8(..7), chosen) {
                (0, Some(number)) => team(home, &["forget-entry", &number, "--yes"]),
                (1, Some(number)) => {
                    let action = random.choice(["pin", "unpin", "archive"]).unwrap();
                    team(home, &["revise", &number, action])
                }
                (2 | 3, Some(number)) => team(home, &["revise", &number, "correct", &words]),
                (4 | 5, _) => team(home, &["remember", &words, "--key", &key]),
                _ => team(home, &["remember", &words]),
            };
            let (before, after) = (texts_of(&before), texts_of(&entries_of(home)));
            written.extend(after.difference(&before).cloned());
            deleted.extend(before.difference(&after).cloned());
        }
        pair.merge();
        let [one, other] = &pair.0;
        assert_eq!(state_of(one), state_of(other), "round {round}");
        assert_eq!(
            texts_of(&entries_of(one)),
            &written - &deleted,
            "round {round}"
        );
    }
    assert!(deleted.len() > 5 && conflicts_of(&pair.0[0]) > 0);
}

fn texts_of(entries: &[Value]) -> BTreeSet<String> {
    let texts = entries.iter().map(|entry| text(&entry["text"]).to_owned());
    texts.collect()
}
