//! Many processes, kills, locks, and databases that must be left alone.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Home, Server, text, wait_until};

fn entries(home: &Home, name: &str) -> u64 {
    let notebooks = home.data(&["list"])["memories"].take();
    notebooks
        .as_array()
        .unwrap()
        .iter()
        .find(|notebook| notebook["name"] == name)
        .map_or(0, |notebook| notebook["entries"].as_u64().unwrap())
}

#[test]
fn eight_processes_open_an_empty_folder_at_once() {
    for _ in 0..5 {
        let home = &Home::new();
        std::thread::scope(|scope| {
            (0..8).for_each(|n| {
                _ = scope.spawn(move || home.out(&["remember", "shared", &format!("note {n}")]))
            })
        });
        assert_eq!(entries(home, "shared"), 8);
        assert_eq!(
            home.sql()
                .query_row("SELECT count(*) FROM upkeep", [], |row| row
                    .get::<_, i64>(0))
                .unwrap(),
            1
        );
    }
}

#[test]
fn every_acknowledged_note_survives_a_kill_in_the_order_sent() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    for n in 0..200 {
        server.submit(
            "tools/call",
            json!({"name": "remember_memory", "arguments": {"name": "n", "content": format!("note {n}.")}}),
        );
    }
    (0..20).for_each(|_| {
        assert_eq!(
            server.receive()["result"]["structuredContent"]["status"],
            "saved"
        )
    });
    drop(server);
    let expected: String = (0..20).map(|n| format!("\n#{n} note {n}.")).collect();
    assert!(
        home.out(&["recall", "n", "--task", "notes", "--budget", "5000"])
            .contains(&expected)
    );
    assert_eq!(
        home.sql()
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
            .unwrap(),
        "ok"
    );
}

#[test]
fn a_note_gets_in_between_the_batches_of_an_import() {
    const MESSAGES: u64 = 200_000;
    let home = Home::new();
    home.write(
        "chat.jsonl",
        (0..MESSAGES)
            .map(|n| format!("{{\"role\":\"user\",\"content\":\"line {n}\"}}\n"))
            .collect::<String>(),
    );
    let mut server = Server::start(&home, "test");
    std::thread::scope(|scope| {
        scope.spawn(|| home.out(&["remember", "import", "--file", "chat.jsonl"]));
        wait_until("the import to start", || {
            server.call("list_memories", json!({}))["total"] == 1
        });
        assert_eq!(
            server.call("remember_memory", json!({"name": "quick", "content": "x"}))["status"],
            "saved"
        );
    });
    assert_eq!(
        (entries(&home, "import"), entries(&home, "quick")),
        (MESSAGES, 1)
    );
    let batches: u64 = home
        .sql()
        .query_row("SELECT max(revision) FROM notebook", [], |row| row.get(0))
        .unwrap();
    assert!(batches > 50);
}

#[test]
fn under_a_held_lock_a_note_says_that_it_was_not_saved_and_a_result_still_comes() {
    let home = Home::new();
    home.out(&["settings", "--save-mcp-results", "on"]);
    let mut server = Server::start(&home, "test");
    server.call("get_status", json!({}));
    let locker = home.sql();
    locker.execute_batch("BEGIN IMMEDIATE").unwrap();
    let prepared: Value = std::thread::scope(|scope| {
        scope.spawn(|| home.fails(&["remember", "n", "x"], "database_busy", "not saved"));
        server.call("prepare_context", json!({"history": "a = 1", "task": "a"}))
    });
    assert_eq!(
        (
            text(&prepared["memory"]),
            text(&prepared["context_record"]["status"])
        ),
        ("a = 1", "failed")
    );
    drop(locker);
    assert_eq!(entries(&home, "n"), 0);
}

#[test]
fn a_newer_damaged_or_foreign_database_is_reported_and_left_untouched() {
    let spoil_a_page = |home: &Home| {
        let mut bytes = fs::read(home.database()).unwrap();
        let end = bytes.len();
        bytes[end - 4096..].fill(0xa5);
        fs::write(home.database(), bytes).unwrap();
    };
    let make_foreign = |home: &Home| {
        fs::remove_file(home.database()).unwrap();
        home.sql()
            .execute_batch("CREATE TABLE recipes (name)")
            .unwrap();
    };
    type Spoil<'a> = &'a dyn Fn(&Home);
    let cases: [(Spoil<'_>, _, _); 4] = [
        (
            &|home| home.sql().pragma_update(None, "user_version", 99).unwrap(),
            "database_newer",
            "newer release",
        ),
        (
            &|home| home.write(".tomc/memory.sqlite3", "not a database ".repeat(100)),
            "database_damaged",
            "damaged",
        ),
        (&spoil_a_page, "database_damaged", "damaged"),
        (&make_foreign, "database_unusable", "another program"),
    ];
    for (spoil, code, cause) in cases {
        let home = Home::new();
        home.out(&["remember", "n", "x"]);
        spoil(&home);
        let before = fs::read(home.database()).unwrap();
        home.fails(&["remember", "n", "y"], code, cause);
        if code != "database_damaged" {
            home.fails(&["erase-all", "--yes"], code, cause);
        }
        assert!(
            Server::start(&home, "test")
                .refusal("list_memories", json!({}))
                .contains(cause)
        );
        assert!(fs::read(home.database()).unwrap() == before, "{code}");
    }
}

#[cfg(unix)]
#[test]
fn a_server_whose_data_folder_is_deleted_writes_to_a_new_one_not_to_the_void() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    server.call("remember_memory", json!({"name": "n", "content": "before"}));
    fs::remove_dir_all(home.path(".tomc")).unwrap();
    server.call("remember_memory", json!({"name": "n", "content": "after"}));
    assert!(
        home.out(&["recall", "n", "--task", "x"])
            .ends_with("\n#0 after")
    );
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_data() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    server.call("remember_memory", json!({"name": "n", "content": "x"}));
    let mode = |name: &str| fs::metadata(home.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [
            ".tomc",
            ".tomc/memory.sqlite3",
            ".tomc/memory.sqlite3-wal",
            ".tomc/memory.sqlite3-shm"
        ]
        .map(mode),
        [0o700, 0o600, 0o600, 0o600]
    );
}

#[test]
fn a_long_write_stops_when_its_notebook_is_forgotten() {
    let home = Home::new();
    home.write(
        "chat.jsonl",
        (0..60_000)
            .map(|n| format!("{{\"role\":\"user\",\"content\":\"line {n}\"}}\n"))
            .collect::<String>(),
    );
    let mut server = Server::start(&home, "test");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            home.fails(
                &["remember", "n", "--file", "chat.jsonl"],
                "not_found",
                "Only the first",
            )
        });
        wait_until("the write to start", || {
            server.call("list_memories", json!({}))["total"] == 1
        });
        server.call("forget_memory", json!({"name": "n"}));
        server.call("remember_memory", json!({"name": "n", "content": "fresh"}));
    });
    assert_eq!(entries(&home, "n"), 1);
}

#[test]
fn an_import_that_is_killed_and_then_run_twice_at_once_arrives_once_and_in_place() {
    let home = Home::new();
    let notes: Vec<Value> = (0..20_000)
        .map(|id| json!({"id": id, "text": format!("Note {id}."), "superseded_by": (id == 0).then_some(19_999)}))
        .collect();
    home.out(&["remember", "other", "x"]);
    let mut export: Value = serde_json::from_str(&home.out(&["export", "other"])).unwrap();
    export["entries"] = json!(notes);
    home.write("notes.json", export.to_string());
    let import = ["import", "notes.json", "--name", "n"];
    let mut first = home
        .command(crate::support::binary("tomc"))
        .args(import)
        .spawn()
        .unwrap();
    wait_until("the import to start", || entries(&home, "n") > 0);
    first.kill().and_then(|()| first.wait()).unwrap();
    std::thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(|| home.out(&import))));
    assert_eq!(entries(&home, "n"), 20_000);
    assert!(
        home.out(&["read", "19999", "--name", "n"])
            .contains("Note 19999.")
    );
}
