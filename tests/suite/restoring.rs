//! The safety copy, what a restore brings back, and work that needs no database.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{Chat, Home, Server, files_under, long_history, text, wait_until};

const SAFETY_COPY: &str = ".tomc/memory.sqlite3-backups/safety-copy.sqlite3.gz";
const KEY: [(&str, &str); 1] = [(
    "TOMC_KEY",
    "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff",
)];

fn copy_holds(home: &Home, words: &str) -> bool {
    home.files_holding(words).contains(&home.path(SAFETY_COPY))
}

fn age_safety_copy(home: &Home) {
    let yesterday = SystemTime::now() - Duration::from_hours(25);
    File::options()
        .write(true)
        .open(home.path(SAFETY_COPY))
        .unwrap()
        .set_modified(yesterday)
        .unwrap();
}

fn damage(home: &Home) {
    home.write(
        ".tomc/memory.sqlite3",
        "This is not a database. ".repeat(100),
    );
}

#[test]
fn one_safety_copy_is_renewed_daily_and_rescues_a_damaged_database() {
    let home = Home::new();
    home.out(&["list"]);
    assert!(!home.path(SAFETY_COPY).exists());
    home.out(&["remember", "n", "Quokkamarker"]);
    home.out(&["remember", "n", "Wombatmarker"]);
    assert!(copy_holds(&home, "Quokkamarker") && !copy_holds(&home, "Wombatmarker"));
    age_safety_copy(&home);
    Server::start(&home, "cursor").call("wake_memory", json!({"name": "n"}));
    assert!(copy_holds(&home, "Wombatmarker"));

    damage(&home);
    age_safety_copy(&home);
    home.fails(&["wake", "n"], "database_damaged", "damaged");
    let listed = home.data(&["backup", "--list"]);
    assert_eq!(listed["backups"], json!([]));
    home.out(&["restore", text(&listed["safety_copy"]["path"])]);
    assert!(home.out(&["wake", "n"]).contains("Wombatmarker"));
}

#[test]
fn every_deletion_and_encryption_replaces_the_safety_copy() {
    let home = Home::new();
    for name in ["entry", "notebook", "sealed", "kept"] {
        home.out(&["remember", name, &format!("Zqx{name}")]);
    }
    let snapshot = home.snapshot("Zqxsnapshot", "task");
    age_safety_copy(&home);
    home.out(&["list"]);
    let removals: [(&str, &[&str]); 4] = [
        (
            "Zqxentry",
            &["forget-entry", "0", "--name", "entry", "--yes"],
        ),
        ("Zqxnotebook", &["forget", "notebook", "--yes"]),
        ("Zqxsnapshot", &["contexts", "delete", &snapshot]),
        ("Zqxsealed", &["encrypt", "sealed"]),
    ];
    for (words, command) in removals {
        assert!(copy_holds(&home, words));
        home.json_in("", &KEY, command);
        assert!(
            home.files_holding(words).is_empty() && copy_holds(&home, "Zqxkept"),
            "{words}"
        );
    }
    Server::start(&home, "cursor").call("erase_all_memory", json!({"confirm": "ERASE ALL"}));
    assert!(home.files_holding("Zqx").is_empty());
}

#[test]
fn a_large_database_is_copied_in_the_background_and_still_forgets() {
    let home = Home::new();
    home.import(
        "n",
        (0..12_000)
            .map(|number| format!("Note {number} is about the invoices of customer {number}.")),
    );
    home.out(&["remember", "n", "Quokkamarker"]);
    home.out(&["forget-entry", "12000", "--name", "n", "--yes"]);
    assert!(home.files_holding("Quokkamarker").is_empty());
    wait_until("the safety copy", || copy_holds(&home, "customer 11999"));
    assert!(home.files_holding("Quokkamarker").is_empty());
}

#[test]
fn the_copy_of_a_lost_database_is_not_replaced_by_that_of_a_new_one() {
    let home = Home::new();
    home.out(&["remember", "n", "Quokkamarker"]);
    fs::write(home.database(), "").unwrap();
    assert!(text(&home.data(&["list"])["summary"]).contains("earlier database"));
    home.out(&["remember", "other", "A new start."]);
    home.out(&[
        "restore",
        text(&home.data(&["backup", "--list"])["backups"][0]["path"]),
    ]);
    assert!(home.out(&["wake", "n"]).contains("Quokkamarker"));
}

#[test]
fn a_restored_snapshot_is_back_although_retention_has_been_shortened() {
    let home = Home::new();
    let snapshot = home.snapshot("port = 7001", "port");
    home.sql()
        .execute(
            "UPDATE snapshot SET stored_at = stored_at - 10 * 86400000",
            [],
        )
        .unwrap();
    let backup = home.out(&["backup"]);
    home.out(&["settings", "--retention-days", "3"]);
    assert_eq!(home.data(&["contexts"])["total"], 0);
    home.out(&["restore", backup.trim()]);
    assert!(home.out(&["contexts", "show", &snapshot]).contains("7001"));
    assert_eq!(home.data(&["settings"])["retention_days"], 3);
}

#[test]
fn a_restore_stores_no_title_while_reading_is_off() {
    let home = Home::new();
    home.out(&["settings", "--read-transcripts", "on"]);
    Chat::new(&home, "c", "shop")
        .user("Draft the Quokkamarker memo")
        .assistant("Drafted.")
        .save(&home);
    home.out(&["sessions"]);
    let backup = home.out(&["backup"]);
    home.out(&["settings", "--read-transcripts", "off"]);
    home.out(&["restore", backup.trim()]);
    assert!(
        !home
            .files_holding("Quokkamarker")
            .contains(&home.database())
    );
}

#[test]
fn a_copy_from_before_an_encryption_is_restored_encrypted_or_not_at_all() {
    let home = Home::new();
    home.out(&["remember", "n", "Quokkamarker"]);
    fs::rename(home.out(&["backup"]).trim(), home.path("kept.gz")).unwrap();
    home.json_in("", &KEY, &["encrypt", "n"]);
    home.fails(
        &["restore", "kept.gz"],
        "key_unavailable",
        "Nothing was changed",
    );
    assert_eq!(
        home.json_in("", &KEY, &["restore", "kept.gz"])["success"],
        true
    );
    assert_eq!(home.files_holding("Quokkamarker"), [home.path("kept.gz")]);
    assert!(
        home.json_in("", &KEY, &["wake", "n"])
            .to_string()
            .contains("Quokkamarker")
    );
}

#[test]
fn handoff_and_prepare_need_no_database() {
    let home = Home::new();
    Chat::new(&home, "c", "shop")
        .user("Add a backoff to the uploader")
        .assistant("Adding it.")
        .save(&home);
    home.write("notes.txt", long_history("port = 7001"));
    let check = || {
        assert!(
            text(&home.json_in("shop", &[], &["handoff"])["data"]["prompt"]).contains("backoff")
        );
        assert!(
            home.out(&["prepare", "notes.txt", "--task", "port", "--budget", "50"])
                .contains("7001")
        );
        let prepared = Server::start(&home, "cursor")
            .call("prepare_context", json!({"history": "a = 1", "task": "a"}));
        assert_eq!(prepared["memory"], "a = 1");
    };
    home.write(".tomc", "A file stands where the folder should be.");
    check();
    fs::remove_file(home.path(".tomc")).unwrap();
    damage(&home);
    check();
    assert!(
        home.read(".tomc/memory.sqlite3")
            .starts_with("This is not a database.")
    );
}

#[test]
fn a_person_can_erase_a_damaged_database_and_an_assistant_cannot() {
    let home = Home::new();
    home.write("v/page.md", "Quokkamarker");
    home.out(&["vault", "add", "v"]);
    home.out(&["remember", "n", "Quokkamarker"]);
    home.out(&["backup"]);
    let mut bytes = std::fs::read(home.database()).unwrap();
    bytes[..16].fill(0xa5);
    home.write(".tomc/memory.sqlite3", &bytes);
    let refusal =
        Server::start(&home, "test").refusal("erase_all_memory", json!({"confirm": "ERASE ALL"}));
    assert!(refusal.contains("damaged") && home.database().exists());

    let reply = home.data(&["erase-all", "--yes"]);
    assert!(
        text(&reply["summary"]).contains("back at their defaults"),
        "{reply}"
    );
    assert_eq!(home.files_holding("Quokkamarker"), [home.path("v/page.md")]);
    home.out(&["remember", "n", "Afresh."]);

    home.write("thesis.txt", "This is not a database. ".repeat(100));
    home.fails(
        &["erase-all", "--yes", "--store", "thesis.txt"],
        "database_damaged",
        "damaged",
    );
    assert!(home.path("thesis.txt").exists());
}

#[test]
fn the_doctor_tells_of_a_lost_database_until_its_safety_copy_is_restored() {
    let home = Home::new();
    let lost_database = || {
        let checks = home.data(&["doctor"])["checks"].take();
        let mut checks = checks.as_array().unwrap().iter();
        checks
            .find(|check| check["kind"] == "lost_database")
            .cloned()
    };
    home.out(&["remember", "n", "Quokkamarker"]);
    assert_eq!(lost_database(), None);
    std::fs::remove_file(home.database()).unwrap();
    let warning = lost_database().unwrap();
    let command = text(&warning["fix"]).split('`').nth(1).unwrap();
    home.out(&["restore", command.strip_prefix("tomc restore ").unwrap()]);
    assert!(home.out(&["wake", "n"]).contains("Quokkamarker"));
    assert_eq!(lost_database(), None);
}

#[test]
fn a_backup_that_encrypting_has_rewritten_is_not_shared() {
    let home = Home::new();
    home.out(&["remember", "n", "The first note."]);
    home.out(&["notebook", "share", "n", "team"]);
    let backup = home.out(&["backup"]);
    home.out(&["notebook", "share", "n", "--stop"]);
    let keyed = |arguments: &[&str]| assert_eq!(home.json_in("", &KEY, arguments)["success"], true);
    keyed(&["encrypt", "n"]);
    keyed(&["forget", "n", "--yes"]);
    keyed(&["restore", backup.trim()]);
    keyed(&["remember", "n", "Quokkamarker"]);
    assert!(home.files_holding("Quokkamarker").is_empty());
}

#[test]
fn a_restore_does_not_share_or_offer_what_has_since_been_withdrawn() {
    let home = Home::new();
    for name in ["stopped", "kept"] {
        home.out(&["remember", name, "The first note."]);
        home.out(&["notebook", "share", name, name]);
    }
    home.out(&["remember", "personal", "I am colour-blind."]);
    home.out(&["revise", "0", "pin", "--name", "personal"]);
    assert!(home.offer_at_start("").contains("colour-blind"));
    let backup = home.out(&["backup"]);
    home.out(&["notebook", "share", "stopped", "--stop"]);
    home.out(&["notebook", "personal", "off"]);
    home.out(&["restore", backup.trim()]);

    assert!(!home.offer_at_start("").contains("colour-blind"));
    for (name, files) in [("stopped", 1), ("kept", 2)] {
        home.out(&["remember", name, "The second note."]);
        assert_eq!(files_under(&home.path(name).join("entries")).len(), files);
    }
}
