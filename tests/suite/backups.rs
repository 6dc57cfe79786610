//! Backing up and restoring.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Home, Server, binary, text};

fn backups(home: &Home) -> usize {
    home.data(&["backup", "--list"])["backups"]
        .as_array()
        .unwrap()
        .len()
}

#[test]
fn a_restore_reaches_a_running_server_and_keeps_what_it_replaces() {
    let home = Home::new();
    home.out(&["remember", "n", "port = 1"]);
    let backup = home.out(&["backup"]);
    home.out(&["remember", "n", "port = 2"]);
    let mut server = Server::start(&home, "cursor");
    let mut has_two = || {
        text(&server.call("recall_memory", json!({"name": "n", "task": "port"}))["memory"])
            .contains("port = 2")
    };
    assert!(has_two());
    let replaced = home.data(&["restore", backup.trim()])["replaced"].take();
    // This brings the notebook to the revision that the server has seen.
    home.out(&["remember", "n", "Something else"]);
    assert!(!has_two());
    home.out(&["backup", "--keep", "1"]);
    assert_eq!(backups(&home), 2);
    home.out(&["restore", text(&replaced)]);
    assert!(has_two());
}

#[test]
fn a_bad_backup_changes_nothing_and_a_good_one_replaces_a_damaged_database() {
    let home = Home::new();
    home.out(&["remember", "n", "port = 1"]);
    let backup = home.out(&["backup"]);
    let mut bytes = std::fs::read(backup.trim()).unwrap();
    home.write("cut.gz", &bytes[..bytes.len() - 9]);
    bytes[300] ^= 1;
    home.write("flipped.gz", bytes);
    home.write("empty.gz", "");
    for bad in ["cut.gz", "flipped.gz", "empty.gz"] {
        home.fails(&["restore", bad], "invalid_backup", "Nothing was changed");
    }
    assert_eq!(backups(&home), 1);
    home.write(
        ".tomc/memory.sqlite3",
        "This is not a database. ".repeat(100),
    );
    home.out(&["restore", backup.trim()]);
    assert!(home.out(&["wake", "n"]).contains("port = 1") && backups(&home) == 2);
}

#[test]
fn only_a_persons_erase_takes_the_backups() {
    let home = Home::new();
    home.out(&["remember", "n", "port = 1"]);
    let mut watch = home
        .command(binary("tomc"))
        .args(["backup", "--watch", "60"])
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    assert!(
        BufReader::new(watch.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .ends_with(".sqlite3.gz")
    );
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert!(
        text(&home.data(&["forget", "n", "--yes"])["summary"]).contains("may still be in 1 backup")
    );
    assert_eq!(
        Server::start(&home, "cursor").call("erase_all_memory", json!({"confirm": "ERASE ALL"}))["backups_remain"],
        1
    );
    assert_eq!(home.data(&["erase-all", "--yes"])["backups_remain"], 0);
    assert_eq!(backups(&home), 0);
}

#[test]
fn a_restore_keeps_the_settings_and_every_note_that_was_saved_meanwhile() {
    let home = Home::new();
    home.import("n", (0..3000).map(|number| format!("Note {number}.")));
    home.out(&["settings", "--read-transcripts", "on"]);
    let backup = home.out(&["backup"]);
    home.out(&["settings", "--read-transcripts", "off"]);
    let mut server = Server::start(&home, "test");
    let (saved, replaced) = std::thread::scope(|scope| {
        let restoring = scope.spawn(|| home.data(&["restore", backup.trim()])["replaced"].take());
        let notes = (0..)
            .map(|number| format!("Meanwhile {number}."))
            .take_while(|_| !restoring.is_finished());
        let saved: Vec<String> = notes
            .inspect(|note| {
                _ = server.call("remember_memory", json!({"name": "n", "content": note}))
            })
            .collect();
        (saved, restoring.join().unwrap())
    });
    let other = Home::new();
    other.out(&["restore", text(&replaced)]);
    let both = home.out(&["export", "n"]) + &other.out(&["export", "n"]);
    assert!(saved.iter().all(|note| both.contains(note)));
    assert_eq!(home.data(&["settings"])["read_transcripts"], false);
}

#[test]
fn what_a_killed_backup_left_goes_with_the_next_command() {
    let home = Home::new();
    home.write(
        ".tomc/memory.sqlite3-backups/.working-x/copy",
        "Quokkamarker",
    );
    home.out(&["list"]);
    assert!(home.files_holding("Quokkamarker").is_empty());
}
