//! Deleted text leaves no byte behind.

use serde_json::json;

use crate::support::{Home, Server, long_history, text};

#[test]
fn a_notebook_forgotten_while_a_server_runs_is_in_no_reply_and_no_file() {
    let home = Home::new();
    home.out(&["settings", "--save-mcp-results", "on"]);
    let mut server = Server::start(&home, "test");
    for n in 0..30 {
        server.call(
            "remember_memory",
            json!({"name": "Secret", "content": long_history(&format!("code {n} = Quokkamarker"))}),
        );
        server.call(
            "remember_memory",
            json!({"name": "kept", "content": format!("Wombatmarker {n}")}),
        );
    }
    let recalled = server.call("recall_memory", json!({"name": "SECRET", "task": "code"}));
    assert!(text(&recalled["memory"]).contains("Quokkamarker"));

    let forgotten = home.data(&["forget", "secret", "--yes"]);
    assert_eq!(
        (&forgotten["entries"], &forgotten["contexts"]),
        (&json!(30), &json!(1))
    );
    assert!(text(&forgotten["summary"]).contains("remain"));
    assert!(home.files_holding("Quokkamarker").is_empty());
    assert!(
        server
            .refusal("recall_memory", json!({"name": "secret", "task": "code"}))
            .contains("no notebook")
    );

    server.call(
        "remember_memory",
        json!({"name": "secret", "content": "code = fresh"}),
    );
    let again = server.call(
        "recall_memory",
        json!({"name": "secret", "task": "code", "since_delivery_id": recalled["delivery"]["id"]}),
    );
    assert!(again["delivery"]["mode"] == "full" && !again.to_string().contains("Quokkamarker"));
    assert!(
        text(&server.call("recall_memory", json!({"name": "kept", "task": "x"}))["memory"])
            .contains("Wombatmarker 29")
    );
}

#[test]
fn erasing_through_the_tool_leaves_only_the_settings() {
    let home = Home::new();
    home.out(&["settings", "--retention-days", "9"]);
    home.out(&["remember", "Quokkamarker", "Quokkamarker"]);
    home.snapshot("Quokkamarker", "Quokkamarker");
    let mut server = Server::start(&home, "test");
    server.call(
        "prepare_context",
        json!({"history": "x", "task": "x", "tomc_session_id": "Quokkamarker"}),
    );
    server.call("erase_all_memory", json!({"confirm": "ERASE ALL"}));
    assert!(home.files_holding("Quokkamarker").is_empty());
    let status = home.data(&["status"]);
    assert_eq!(
        ["notebooks", "contexts", "sessions", "last_preparation"]
            .map(|name| status[name].to_string()),
        ["0", "0", "0", "null"]
    );
    assert_eq!(status["settings"]["retention_days"], 9);
}

#[test]
fn bytes_that_a_reader_holds_are_reported_and_scrubbed_later() {
    let home = Home::new();
    home.out(&["remember", "n", "Quokkamarker"]);
    let reader = home.sql();
    reader
        .execute_batch("BEGIN; CREATE TEMP TABLE seen AS SELECT id FROM entry")
        .unwrap();
    assert_eq!(home.data(&["forget", "n", "--yes"])["bytes_remain"], true);
    reader.execute_batch("COMMIT").unwrap();
    home.out(&["list"]);
    assert!(home.files_holding("Quokkamarker").is_empty());
}

#[test]
fn snapshots_expire_and_notes_do_not() {
    let home = Home::new();
    home.out(&["remember", "n", "an old note"]);
    let [_, recent] = ["Quokkamarker", "Wombatmarker"].map(|word| home.snapshot(word, word));
    let age = "UPDATE snapshot SET stored_at = stored_at - 86400000 * iif(title = 'Quokkamarker', 31, 29); UPDATE entry SET created_at = 0";
    home.sql().execute_batch(age).unwrap();
    assert_eq!(
        home.data(&["contexts"])["contexts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|card| text(&card["id"]))
            .collect::<Vec<_>>(),
        [&recent]
    );
    assert!(home.files_holding("Quokkamarker").is_empty());
    home.out(&["settings", "--retention-days", "28"]);
    assert!(home.files_holding("Wombatmarker").is_empty());
    assert!(
        home.out(&["recall", "n", "--task", "note"])
            .contains("an old note")
    );
}

/// Makes the database too large to be rewritten by a deletion.
fn pad(home: &Home) {
    let sql = "CREATE TABLE padding (zeros); INSERT INTO padding VALUES (zeroblob(20000000))";
    home.sql().execute_batch(sql).unwrap();
}

/// A rewrite of the whole file raises this number.
fn schema_version(home: &Home) -> i64 {
    home.sql()
        .query_row("PRAGMA schema_version", [], |row| row.get(0))
        .unwrap()
}

#[test]
fn a_large_database_is_scrubbed_in_place_while_another_process_writes() {
    let home = Home::new();
    let note = |n: usize| format!("Quokkamarker{n} {}", "and so on ".repeat(n % 37));
    home.import("secret", (0..3000).map(note));
    home.import("kept", (0..3000).map(|n| format!("Wombatmarker{n}")));
    // A row that changes its size moves its neighbours between pages, which can leave copies.
    let shuffle = "UPDATE entry SET text = text || hex(zeroblob(id * 7 % 300)) WHERE id % 3 = 0";
    let sql = home.sql();
    sql.execute_batch(&format!("PRAGMA secure_delete = ON; {shuffle}"))
        .unwrap();
    drop(sql);
    pad(&home);
    let version = schema_version(&home);

    let mut server = Server::start(&home, "test");
    std::thread::scope(|scope| {
        let deleting = scope.spawn(|| {
            let entry = home.data(&["forget-entry", "2999", "--name", "kept", "--yes"]);
            [entry, home.data(&["forget", "secret", "--yes"])]
        });
        for n in (0..).take_while(|_| !deleting.is_finished()) {
            let note = json!({"name": "kept", "content": format!("Meanwhile {n}")});
            server.call("remember_memory", note);
        }
        for deleted in deleting.join().unwrap() {
            assert_eq!(deleted["bytes_remain"], false);
        }
    });
    // The search index holds a word in lower case.
    for word in ["Quokkamarker", "quokkamarker", "Wombatmarker2999"] {
        assert!(home.files_holding(word).is_empty(), "{word}");
    }
    assert_eq!(schema_version(&home), version);
    let found = home.out(&["search", "Wombatmarker1234", "--name", "kept"]);
    assert!(found.contains("Wombatmarker1234"), "{found}");
}

#[test]
fn what_the_python_tomc_left_unzeroed_in_a_large_database_is_scrubbed() {
    let home = Home::new();
    home.out(&["remember", "secret", "Quokkamarker"]);
    pad(&home);
    let python = "PRAGMA secure_delete = OFF;
        CREATE TABLE entries (id INTEGER PRIMARY KEY, name TEXT, payload TEXT, created TEXT);
        INSERT INTO entries (name, payload) VALUES ('other', 'Wombatmarker'),
            ('secret', replace(hex(zeroblob(9000)), '00', 'Quokkamarker'));
        DELETE FROM entries WHERE name = 'secret'";
    home.sql().execute_batch(python).unwrap();

    assert_eq!(
        home.data(&["forget", "secret", "--yes"])["bytes_remain"],
        false
    );
    assert!(home.files_holding("Quokkamarker").is_empty());
    let kept: String = home
        .sql()
        .query_row("SELECT payload FROM entries", [], |row| row.get(0))
        .unwrap();
    assert_eq!(kept, "Wombatmarker");
}
