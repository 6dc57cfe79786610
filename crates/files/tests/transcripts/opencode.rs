//! OpenCode's database and its export.

use serde_json::{Value, json};
use tomc_files::transcripts::{ChatChoice, read_chat, skim};

use crate::support::{check, outline, with};

#[test]
fn opencode_gives_the_same_from_its_database_and_its_export() {
    let tool = |state: Value| {
        json!({
            "type": "tool",
            "tool": "bash",
            "state": with(state, json!({"input": {"command": "make"}})),
        })
    };
    let text = |text: &str| json!({"type": "text", "text": text});
    let refusal = "The user rejected permission to use this specific tool call \
        with the following feedback: use just";
    let messages = [
        (
            json!({"role": "user", "summary": {"diffs": []}}),
            vec![
                text("Build it"),
                with(text("A file's text"), json!({"synthetic": true})),
            ],
        ),
        (
            json!({"role": "assistant"}),
            vec![tool(
                json!({"status": "completed", "output": "no rule", "metadata": {"exit": 2}}),
            )],
        ),
        (
            json!({"role": "assistant", "summary": true}),
            vec![text("So far")],
        ),
        (
            json!({"role": "assistant"}),
            vec![
                text("Again"),
                tool(json!({"status": "error", "error": refusal})),
            ],
        ),
        (json!({"role": "user", "id": "m4"}), vec![text("Undone")]),
    ];
    let expected = [
        "user Build it",
        "run make: no rule",
        "summary",
        "assistant Again",
        "run make Declined",
        "correction use just",
    ];
    let exported: Vec<Value> = messages
        .iter()
        .map(|(info, parts)| json!({"info": info, "parts": parts}))
        .collect();
    check(
        &[json!({"info": {"id": "s", "revert": {"messageID": "m4"}}, "messages": exported})],
        &expected,
    );

    let folder = tempfile::tempdir().unwrap();
    let database = rusqlite::Connection::open(folder.path().join("opencode.db")).unwrap();
    database
        .execute_batch(
            r#"CREATE TABLE session (id, parent_id, directory, title, revert);
        CREATE TABLE message (id, session_id, time_created, data);
        CREATE TABLE part (id, message_id, data);
        INSERT INTO session VALUES ('s', NULL, '/p', 'New session - 2026', '{"messageID":"m4"}')"#,
        )
        .unwrap();
    for ((info, parts), number) in messages.iter().zip(0..) {
        database
            .execute(
                "INSERT INTO message VALUES ('m' || ?1, 's', ?1, ?2)",
                (number, info.to_string()),
            )
            .unwrap();
        for (part, place) in parts.iter().zip(0..) {
            database
                .execute(
                    "INSERT INTO part VALUES (?, 'm' || ?, ?)",
                    (place, number, part.to_string()),
                )
                .unwrap();
        }
    }
    assert_eq!(
        outline(
            &read_chat(&folder.path().join("opencode.db"), ChatChoice::Id("s"))
                .unwrap()
                .0
        ),
        expected
    );
    assert_eq!(
        skim(&folder.path().join("opencode.db"), 0).unwrap()[0]
            .name()
            .unwrap(),
        "Build it"
    );
}
