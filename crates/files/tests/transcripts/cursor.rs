//! Cursor's transcripts and its editor's database.

use serde_json::{Value, json};
use tomc_files::transcripts::{ChatChoice, read_chat};

use crate::support::{check, outline};

#[test]
fn cursor_is_read_from_its_transcripts_and_its_database() {
    let turn = |role: &str, content: Value| json!({"role": role, "message": {"content": content}});
    check(
        &[
            turn(
                "user",
                json!([
                    {
                        "type": "text",
                        "text": "<open_files>a</open_files>\n\
                                 <user_query>\nAdd a cart\n</user_query>",
                    },
                ]),
            ),
            turn(
                "assistant",
                json!([
                    {"type": "text", "text": "[REDACTED]"},
                    {"type": "tool_use", "name": "Write", "input": {"path": "cart.ts"}},
                ]),
            ),
            turn(
                "assistant",
                json!([{"type": "text", "text": "Added.\n\n[REDACTED]"}]),
            ),
        ],
        &[
            "user Add a cart",
            "change cart.ts Unknown",
            "assistant Added.",
        ],
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("what? #1.vscdb");
    let database = rusqlite::Connection::open(&path).unwrap();
    database
        .execute_batch(
            "PRAGMA journal_mode = WAL; CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)",
        )
        .unwrap();
    let tool = json!({
        "name": "run_terminal_cmd",
        "rawArgs": r#"{"command":"make"}"#,
        "status": "completed",
        "result": r#"{"output":"no rule","exitCode":2}"#,
    });
    for (key, value) in [
        (
            "composerData:c",
            json!({
                "name": "Cart",
                "fullConversationHeadersOnly": [{"bubbleId": "z"}, {"bubbleId": "a"}],
            }),
        ),
        ("composerData:empty", json!({})),
        (
            "bubbleId:c:a",
            json!({"type": 2, "text": "Building", "toolFormerData": tool}),
        ),
        ("bubbleId:c:z", json!({"type": 1, "text": "Build it"})),
    ] {
        database
            .execute(
                "INSERT INTO cursorDiskKV VALUES (?, ?)",
                (key, value.to_string().into_bytes()),
            )
            .unwrap();
    }
    let expected = ["user Build it", "assistant Building", "run make: no rule"];
    assert_eq!(
        outline(&read_chat(&path, ChatChoice::Id("c")).unwrap().0),
        expected
    );
    drop(database);
    assert_eq!(
        outline(&read_chat(&path, ChatChoice::Like("cart")).unwrap().0),
        expected
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_command_that_was_stopped_in_cursors_editor_has_no_outcome() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.vscdb");
    let database = rusqlite::Connection::open(&path).unwrap();
    let tool = json!({
        "name": "run_terminal_cmd",
        "rawArgs": r#"{"command":"cargo test"}"#,
        "status": "completed",
        "result": r#"{"output":"^C","exitCode":130}"#,
    });
    let composer = json!({
        "conversation": [{"type": 1, "text": "Test it"}, {"type": 2, "text": "Testing", "toolFormerData": tool}],
    });
    database
        .execute_batch("CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)")
        .unwrap();
    database
        .execute(
            "INSERT INTO cursorDiskKV VALUES ('composerData:c', ?)",
            [composer.to_string()],
        )
        .unwrap();
    assert_eq!(
        outline(&read_chat(&path, ChatChoice::Id("c")).unwrap().0),
        [
            "user Test it",
            "assistant Testing",
            "run cargo test Unknown"
        ]
    );
}
