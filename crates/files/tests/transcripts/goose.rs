//! Goose's database and its older files.

use serde_json::json;
use tomc_files::transcripts::{ChatChoice, read_chat};

use crate::support::{check, check_found, listed, outline, text, write};

#[test]
fn an_older_file_gives_its_calls() {
    let message =
        |role, content| json!({"role": role, "created": 1_800_000_000, "content": content});
    let call = |id, name, arguments| json!({"type": "toolRequest", "id": id, "toolCall": {"value": {"name": name, "arguments": arguments}}});
    let result = |id, result| json!({"type": "toolResponse", "id": id, "toolResult": result});
    let records = [
        json!({"working_dir": "/shop", "description": "Build", "message_count": 3}),
        message("user", text("Build it")),
        message(
            "assistant",
            json!([
                call(
                    "1",
                    "developer__text_editor",
                    json!({"command": "view", "path": "a.c"})
                ),
                call(
                    "2",
                    "developer__text_editor",
                    json!({"command": "write", "path": "a.c"})
                ),
                call("3", "developer__shell", json!({"command": "make"})),
                call("4", "developer__shell", json!({"command": "make all"})),
            ]),
        ),
        message(
            "user",
            json!([
                result("2", json!({"status": "success", "value": text("Wrote")})),
                result(
                    "3",
                    json!({"status": "success", "value": {"content": text("no rule"), "isError": true}})
                ),
                result("4", json!({"status": "success", "value": text("")})),
            ]),
        ),
    ];
    check(
        &records,
        &[
            "user Build it",
            "use text_editor Unknown",
            "change a.c Succeeded",
            "run make: no rule",
            "run make all Unknown",
        ],
    );
    check_found(
        ".local/share",
        "XDG_DATA_HOME",
        "goose/sessions/s.jsonl",
        &records,
        "goose | s | Build | /shop | 1800000000",
    );
}

#[test]
fn the_database_is_read_without_hidden_rows_and_another_programs_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let path = write(home.path(), "root/data/sessions/sessions.db", "");
    let database = rusqlite::Connection::open(&path).unwrap();
    database
        .execute_batch(
            r#"CREATE TABLE sessions (id, name, description, working_dir);
            CREATE TABLE messages (session_id, role, content_json, created_timestamp, metadata_json);
            INSERT INTO sessions VALUES ('s', '', 'Build', '/shop');
            INSERT INTO messages VALUES
                ('s', 'user', '[{"type":"text","text":"Build it"}]', 1800000000, NULL),
                ('s', 'user', '[{"type":"text","text":"Go on"}]', 1800000001, '{"userVisible":false}')"#,
        )
        .unwrap();
    let (chat, _) = read_chat(&path, ChatChoice::Id("s")).unwrap();
    assert_eq!(outline(&chat), ["user Build it"]);
    assert_eq!(
        listed(home.path(), &[("GOOSE_PATH_ROOT", "root")]),
        ["goose | s | Build | /shop | 1800000000"]
    );
    database
        .execute_batch("ALTER TABLE messages DROP content_json")
        .unwrap();
    let error = read_chat(&path, ChatChoice::Newest).unwrap_err();
    assert!(error.to_string().contains("not a transcript"));
}
