//! A database that the Python TOMC wrote first.

use serde_json::json;

use crate::support::Home;

const SNAPSHOT_ID: &str = "7c9e6679-7425-40de-944b-e07fc1f90ae7";

fn python_home() -> Home {
    let home = Home::new();
    let payload = json!({"task": "Ship it", "memory": "[STATE] code = Quokkamarker (u0)", "notebook_name": "Shop", "budget": 64,
        "input_estimated_tokens": 900, "output_estimated_tokens": 12, "created_utc": "2020-02-03T04:05:06.789012+00:00"});
    let tables = format!(
        r#"CREATE TABLE entries (id INTEGER PRIMARY KEY, name TEXT, payload TEXT, created TEXT);
        INSERT INTO entries (name, payload, created) VALUES
            ('Shop', '[{{"role": "user", "content": "code = Quokkamarker"}}]', '2020-02-03T04:05:06+00:00'),
            ('Shop', '[{{"role": "user", "content": "端口 = 7002"}}, {{"role": "assistant", "content": "好"}}]', '2020-02-04T00:00:00'),
            ('other', 'Wombatmarker, in no format', NULL);
        CREATE TABLE tomc_context_snapshots (id, payload, content_hash, title, host, session_id, preparation_id, created_utc);
        INSERT INTO tomc_context_snapshots VALUES ('{SNAPSHOT_ID}', '{payload}', '', 'Release', 'codex', 's1', NULL, '2020-02-03T04:05:06+00:00');
        CREATE TABLE tomc_settings (enabled, save_contexts);
        INSERT INTO tomc_settings VALUES (1, 0);
        CREATE TABLE tomc_sessions (host, session_id, title, project, enabled, first_seen, last_seen, event);
        INSERT INTO tomc_sessions (title) VALUES ('Wombatmarker');"#
    );
    home.sql().execute_batch(&tables).unwrap();
    home
}

fn python_rows(home: &Home) -> [i64; 4] {
    let count = |table| {
        home.sql()
            .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
                row.get(0)
            })
            .unwrap()
    };
    [
        "entries",
        "tomc_context_snapshots",
        "tomc_settings",
        "tomc_sessions",
    ]
    .map(count)
}

#[test]
fn its_data_is_copied_once_and_its_rows_are_left_alone() {
    let home = python_home();
    for _ in 0..2 {
        assert_eq!(
            home.out(&["recall", "shop", "--task", "code"]),
            "2020-02-03\n#0 user: code = Quokkamarker\n2020-02-04\n#1 user: 端口 = 7002\n#2 assistant: 好"
        );
    }
    assert!(
        home.out(&["recall", "other", "--task", "x"])
            .ends_with("Wombatmarker, in no format")
    );
    let snapshot = home.data(&["contexts", "show", SNAPSHOT_ID]);
    assert_eq!(
        [&snapshot["title"], &snapshot["task"], &snapshot["created"]],
        ["Release", "Ship it", "2020-02-03T04:05:06Z"]
    );
    assert_eq!(home.data(&["settings"])["save_contexts"], false);
    home.out(&["settings", "--save-contexts", "on"]);
    assert_eq!(home.data(&["settings"])["save_contexts"], true);
    assert_eq!(python_rows(&home), [3, 1, 1, 1]);
}

#[test]
fn forget_and_erase_remove_its_rows_too() {
    let home = python_home();
    home.out(&["forget", "SHOP", "--yes"]);
    assert!(home.files_holding("Quokkamarker").is_empty());
    assert_eq!(python_rows(&home), [1, 0, 1, 1]);
    home.out(&["erase-all", "--yes"]);
    assert!(home.files_holding("Wombatmarker").is_empty());
    assert_eq!(python_rows(&home), [0, 0, 1, 0]);
}

#[test]
fn its_store_option_its_preferences_and_its_pauses_are_kept() {
    let home = python_home();
    let preferences = "CREATE TABLE tomc_preferences (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
        INSERT INTO tomc_preferences VALUES ('retention_days', 365), ('save_mcp_results', 1), ('erase_generation', 2);
        INSERT INTO tomc_sessions (host, session_id, enabled) VALUES ('claude', 'private', 0);";
    home.sql().execute_batch(preferences).unwrap();
    std::fs::rename(home.database(), home.path("theirs.sqlite3")).unwrap();
    let settings = home.data(&["settings", "--store", "theirs.sqlite3"]);
    assert_eq!(
        [&settings["retention_days"], &settings["save_mcp_results"]],
        [&json!(365), &json!(true)]
    );
    assert_eq!(
        home.data(&["--store", "theirs.sqlite3", "sessions"])["sessions"][0]["paused"],
        true
    );
    assert!(!home.database().exists());
}

#[test]
fn its_notebooks_that_differ_only_by_case_stay_two() {
    for (forgotten, kept, its_note) in [
        ("Shop", "shop", "Numbatmarker"),
        ("shop", "Shop", "Quokkamarker"),
    ] {
        let home = python_home();
        let twin = "INSERT INTO entries (name, payload) VALUES ('shop', 'Numbatmarker')";
        home.sql().execute(twin, []).unwrap();
        assert_eq!(
            home.out(&["search", "marker", "--regex", "--name", "shop"])
                .lines()
                .count(),
            1
        );
        home.out(&["remember", "shop", "Dingomarker"]);
        assert!(!home.out(&["wake", "Shop"]).contains("Dingomarker"));
        home.out(&["settings", "--save-contexts", "on"]);
        home.out(&["recall", "shop", "--task", "marker", "--save"]);

        let deleted = home.data(&["forget", forgotten, "--yes"]);
        assert_eq!(deleted["contexts"], 1);
        assert!(home.out(&["wake", kept]).contains(its_note));
        assert_eq!(
            home.data(&["contexts"])["contexts"][0]["notebook_name"],
            kept
        );
        for note in ["Numbatmarker", "Quokkamarker"] {
            assert_eq!(
                home.files_holding(note).is_empty(),
                note != its_note,
                "{note}"
            );
        }
    }
}
