//! The index file beside the database: what it holds, what happens when it is lost, and that
//! forgetting reaches it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

#[cfg(target_os = "linux")]
use crate::disks::on_a_small_disk;
use crate::support::{Home, Server, model_folder, text};

const PAGES: [(&str, &str); 4] = [
    ("a.md", "The Quokkamarker lives here. [[Nowhere]]"),
    ("b.md", "The heron fishes at dawn."),
    ("c.md", "The otter sleeps at noon."),
    ("d.md", "The badger digs at night."),
];

/// A home with the vault "v", whose four pages are its entries 0 to 3, and the notebook "n".
fn with_vault() -> Home {
    let home = Home::new();
    for (order, (name, content)) in (0..).zip(PAGES) {
        let path = format!("v/{name}");
        home.write(&path, content);
        // Pages are numbered in the order in which they were written.
        let written_at = SystemTime::now() - Duration::from_secs(100 - order);
        let file = fs::File::open(home.path(&path)).unwrap();
        file.set_modified(written_at).unwrap();
    }
    home.out(&["vault", "add", "v"]);
    home.out(&["remember", "n", "A note of my own."]);
    home
}

fn files_in(found: &Value) -> Vec<String> {
    let results = found["results"].as_array().unwrap();
    results
        .iter()
        .map(|entry| text(&entry["file"]).to_owned())
        .collect()
}

fn files_found(home: &Home, query: &str) -> Vec<String> {
    files_in(&home.data(&["search", query, "--name", "v"]))
}

/// TOMC's own files that hold a word as it was written, or as the search index keeps it.
fn copies_of(home: &Home, word: &str) -> Vec<std::path::PathBuf> {
    let mut files = home.files_holding(word);
    files.extend(home.files_holding(&word.to_lowercase()[..word.len() - 2]));
    files.retain(|path| path.starts_with(home.path(".tomc")));
    files.sort();
    files.dedup();
    files
}

fn let_a_day_pass(home: &Home) {
    let sql = "UPDATE upkeep SET believed_at = believed_at - 25 * 3600000";
    home.sql().execute(sql, []).unwrap();
    home.out(&["status"]);
}

fn summarise(home: &Home, range: &str, summary: &str) {
    home.out(&["summarize", range, summary, "--name", "v"]);
}

/// Whether the vault's export has this summary, after a search has brought the vault up to date.
fn has_summary(home: &Home, summary: &str) -> bool {
    files_found(home, "anything");
    home.out(&["export", "v"]).contains(summary)
}

fn backup_of(home: &Home) -> String {
    text(&home.data(&["backup"])["path"]).to_owned()
}

fn spoil_from(path: &Path, offset: usize) {
    let mut bytes = fs::read(path).unwrap();
    bytes[offset..].fill(0xa5);
    fs::write(path, bytes).unwrap();
}

#[test]
fn only_the_private_index_file_holds_a_vaults_text() {
    let home = with_vault();
    backup_of(&home);
    let mut server = Server::start(&home, "test");
    server.call("search_memory", json!({"name": "v", "query": "heron"}));

    assert_eq!(copies_of(&home, "Quokkamarker"), [home.index_file()]);
    for ending in ["", "-wal", "-shm"] {
        let file = home.path(&format!(".tomc/memory.sqlite3-index{ending}"));
        assert!(file.exists() && !tomc_system::gives_rights_to_others(&file));
    }
}

#[test]
fn commands_that_touch_no_vault_leave_the_index_file_unopened() {
    let home = with_vault();
    // Whoever opened this would delete it.
    fs::write(home.index_file(), "not a database ".repeat(100)).unwrap();
    home.out(&["remember", "n", "Wombatmarker"]);
    home.out(&["search", "note", "--name", "n"]);
    home.out(&["status"]);
    home.out(&["forget-entry", "1", "--name", "n", "--yes"]);
    let event = json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": home.path("")});
    let hook = home.run_with_input(&["hook"], event.to_string().as_bytes());
    assert!(hook.status.success());

    assert!(copies_of(&home, "Wombatmarker").is_empty());
    assert!(home.read(".tomc/memory.sqlite3-index").starts_with("not a"));
}

#[test]
fn neither_files_write_lock_stops_a_write_to_the_other() {
    let home = with_vault();
    let main_writer = home.sql();
    main_writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    home.write("v/b.md", "The pelican fishes at dawn.");
    assert_eq!(files_found(&home, "pelican"), ["b.md"]);
    drop(main_writer);

    let index_writer = home.index_sql();
    index_writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    home.out(&["remember", "n", "Another note."]);
    let deleted = home.data(&["forget-entry", "0", "--name", "n", "--yes"]);
    assert_eq!(deleted["bytes_remain"], false);
}

#[test]
fn an_index_file_that_cannot_be_trusted_is_rebuilt() {
    let ways_to_spoil: [fn(&Home); 6] = [
        |home| fs::remove_file(home.index_file()).unwrap(),
        |home| fs::write(home.index_file(), "").unwrap(),
        |home| spoil_from(&home.index_file(), 0),
        |home| spoil_from(&home.index_file(), 8192),
        |home| {
            let from_the_future = "DROP TABLE page; PRAGMA user_version = 99";
            home.index_sql().execute_batch(from_the_future).unwrap();
        },
        |home| {
            let other = Home::new();
            other.write("w/x.md", "A stranger's heron.");
            other.out(&["vault", "add", "w"]);
            fs::copy(other.index_file(), home.index_file()).unwrap();
        },
    ];
    for spoil in ways_to_spoil {
        let home = with_vault();
        summarise(&home, "0-1", "Two animals");
        let item = home.data(&["review", "v"])["items"][0]["id"].take();
        home.out(&["review", "v", "--dismiss", text(&item)]);
        spoil(&home);

        home.out(&["list"]);
        assert_eq!(files_found(&home, "heron"), ["b.md"]);
        assert!(has_summary(&home, "Two animals"));
        assert!(!home.out(&["review", "v", "--json"]).contains(text(&item)));
    }
}

#[test]
fn damage_in_an_index_too_large_to_check_costs_one_call() {
    let home = with_vault();
    let padding = "CREATE TABLE padding AS SELECT zeroblob(9000000)";
    home.index_sql().execute_batch(padding).unwrap();
    let root_of_entries = "SELECT rootpage FROM sqlite_schema WHERE name = 'entry'";
    let page: usize = (home.index_sql())
        .query_row(root_of_entries, [], |row| row.get(0))
        .unwrap();
    let mut bytes = fs::read(home.index_file()).unwrap();
    bytes[(page - 1) * 4096..page * 4096].fill(0xa5);
    fs::write(home.index_file(), bytes).unwrap();

    let search = ["search", "heron", "--name", "v"];
    home.fails(&search, "database_busy", "will be rebuilt");
    assert_eq!(files_found(&home, "heron"), ["b.md"]);
}

#[test]
#[cfg_attr(
    windows,
    ignore = "Windows deletes no database that a process has open"
)]
fn a_running_server_notices_that_the_index_file_has_gone() {
    let home = with_vault();
    let mut server = Server::start(&home, "test");
    let mut search =
        |query: &str| files_in(&server.call("search_memory", json!({"name": "v", "query": query})));
    home.write("v/e.md", "The stoat hunts.");
    assert_eq!(search("stoat"), ["e.md"]);

    fs::remove_file(home.index_file()).unwrap();
    assert_eq!(search("heron"), ["b.md"]);
    fs::remove_file(home.index_file()).unwrap();
    home.write("v/b.md", "The pelican fishes at dawn.");
    assert_eq!(files_found(&home, "pelican"), ["b.md"]);
    assert_eq!(search("pelican"), ["b.md"]);
    assert!(search("heron").is_empty());
}

#[test]
fn a_summary_never_moves_to_other_sections() {
    let home = with_vault();
    summarise(&home, "0-1", "First pair");
    summarise(&home, "2-3", "Second pair");
    let backup = backup_of(&home);

    fs::remove_file(home.path("v/a.md")).unwrap();
    assert!(!has_summary(&home, "First pair") && has_summary(&home, "Second pair"));
    home.out(&["restore", &backup]);
    assert!(!has_summary(&home, "First pair") && has_summary(&home, "Second pair"));

    // The rebuild gives the numbers 2 and 3 to other pages.
    home.write("v/e.md", "The stoat hunts.");
    fs::remove_file(home.index_file()).unwrap();
    assert!(!has_summary(&home, "Second pair"));
}

#[test]
fn a_changed_or_excluded_page_and_its_summary_are_gone_within_a_day() {
    let changes = [("v/a.md", "Rewritten."), ("v/.tomcignore", "a.md")];
    for (path, content) in changes {
        let home = with_vault();
        summarise(&home, "0-1", "About the Quokkamarker");
        home.write(path, content);
        assert!(files_found(&home, "Quokkamarker").is_empty());
        let_a_day_pass(&home);
        assert_eq!(copies_of(&home, "Quokkamarker"), [] as [&Path; 0]);
        assert_eq!(files_found(&home, "heron"), ["b.md"]);
    }
}

#[test]
fn removing_a_vault_or_erasing_everything_leaves_no_byte() {
    for command in [&["forget", "v", "--yes"][..], &["erase-all", "--yes"]] {
        let home = with_vault();
        let mut server = Server::start(&home, "test");
        server.call("search_memory", json!({"name": "v", "query": "heron"}));
        let deleted = home.data(command);
        assert!(deleted["entries"].as_u64() >= Some(4) && deleted["bytes_remain"] == false);
        assert_eq!(copies_of(&home, "Quokkamarker"), [] as [&Path; 0]);
    }
}

#[test]
fn a_removal_that_stops_between_the_two_files_is_finished_by_the_next_command() {
    let home = with_vault();
    let index_writer = home.index_sql();
    index_writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(home.data(&["forget", "v", "--yes"])["bytes_remain"], true);
    drop(index_writer);
    assert!(!copies_of(&home, "Quokkamarker").is_empty());

    home.out(&["status"]);
    assert!(copies_of(&home, "Quokkamarker").is_empty());
}

#[test]
fn a_vault_does_not_outlive_its_database() {
    let elsewhere = Home::new();
    elsewhere.write("v/x.md", "Another heron.");
    elsewhere.out(&["vault", "add", "v"]);
    let home = with_vault();
    home.out(&["restore", &backup_of(&elsewhere)]);
    assert!(copies_of(&home, "Quokkamarker").is_empty());
    assert_eq!(files_found(&home, "heron"), ["x.md"]);

    let home = with_vault();
    fs::remove_file(home.database()).unwrap();
    home.out(&["status"]);
    assert!(copies_of(&home, "Quokkamarker").is_empty());
}

#[test]
fn removing_the_model_takes_the_bytes_of_a_vaults_vectors() {
    let home = with_vault();
    let folder = model_folder("english");
    home.out(&["model", "install", "english", "--from", &folder]);
    assert_eq!(home.data(&["model", "embed"])["waiting"], 0);
    let vector: Vec<u8> = (home.index_sql())
        .query_row("SELECT pieces FROM vector", [], |row| row.get(0))
        .unwrap();
    home.out(&["model", "remove"]);
    assert!(home.files_holding(vector).is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_vault_is_searched_on_a_disk_with_no_byte_free() {
    let replies = on_a_small_disk(
        "mkdir v; echo heron > v/a.md; tomc vault add v; cat /dev/zero > .tomc/filler;
         tomc search heron --name v; tomc list",
    );
    assert_eq!(files_in(&replies[1]["data"]), ["a.md"]);
    assert_eq!(replies[2]["data"]["memories"][0]["entries"], 1);
}

/// A database of an older format, with a summarised vault of one page whose drive is away.
fn with_old_format(version: usize) -> Home {
    let home = Home::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/store/migrations");
    let mut steps: Vec<_> = crate::support::files_under(&folder);
    steps.sort();
    let database = home.sql();
    for step in &steps[..version] {
        let sql = fs::read_to_string(step).unwrap();
        database.execute_batch(&sql).unwrap();
    }
    let rows = format!(
        r#"PRAGMA user_version = {version}; PRAGMA application_id = 0x544f4d43;
        INSERT INTO notebook (id, name, name_key, created_at, updated_at, next_position, entries,
            folder, folder_stamp) VALUES (1, 'v', 'v', 0, 0, 8, 2, '{}', 5);
        INSERT INTO entry (id, created_at, touched_at, said_on, labels, text)
        SELECT 1 << 32 | column1, 0, 0, '2026-01-05', '{{"file": "a.md", "names": ["a"]}}', column2
            FROM (VALUES (6, 'The Quokkamarker lives here.'), (7, 'The heron fishes.'));
        INSERT INTO entry_index (rowid, terms) VALUES (1 << 32 | 6, 'quokkamarker');
        INSERT INTO vector VALUES (1 << 32 | 6, x'0102');
        INSERT INTO page VALUES (1, 'a.md', 5, 6, 2, 0, 'a', '{{}}');
        INSERT INTO summary VALUES (1, 2, 6, 'Two animals');"#,
        home.path("away").display()
    );
    database.execute_batch(&rows).unwrap();
    home
}

#[track_caller]
fn assert_moved_whole(home: &Home) {
    let found = home.data(&["search", "heron", "--name", "v"]);
    assert_eq!(crate::support::ids(&found), [7]);
    assert!(has_summary(home, "Two animals"));
    let vector: Vec<u8> = (home.index_sql())
        .query_row("SELECT pieces FROM vector", [], |row| row.get(0))
        .unwrap();
    assert_eq!(vector, [1, 2]);
    assert!(!copies_of(home, "Quokkamarker").contains(&home.database()));
}

#[test]
fn an_older_database_or_backup_keeps_the_index_of_a_vault_whose_drive_is_away() {
    for version in [7, 8] {
        let upgraded = with_old_format(version);
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer
            .write_all(&fs::read(upgraded.database()).unwrap())
            .unwrap();
        assert_moved_whole(&upgraded);

        let restored = Home::new();
        restored.write("old.gz", packer.finish().unwrap());
        restored.out(&["restore", "old.gz"]);
        assert_moved_whole(&restored);
    }
}

#[cfg(unix)]
#[test]
fn a_move_that_stops_between_the_two_files_is_finished_later() {
    use std::os::unix::fs::MetadataExt;

    let home = with_old_format(7);
    let obstacle = "CREATE TRIGGER obstacle BEFORE DELETE ON page
        BEGIN SELECT raise(ABORT, 'stopped'); END";
    home.sql().execute_batch(obstacle).unwrap();
    assert_eq!(files_found(&home, "heron"), ["a.md"]);
    let index_inode = home.index_file().metadata().unwrap().ino();

    home.sql().execute_batch("DROP TRIGGER obstacle").unwrap();
    assert_moved_whole(&home);
    assert_eq!(home.index_file().metadata().unwrap().ino(), index_inode);
}
