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
        "summary So far",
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

#[test]
fn opencode_2_is_read_with_its_parts_in_either_place_beside_the_old_sessions() {
    let tool = |name: &str, state: Value| json!({"type": "tool", "name": name, "state": with(json!({"status": "completed"}), state)});
    let parts = [
        json!({"type": "reasoning", "text": "hm"}),
        json!({"type": "text", "text": "Trying"}),
        tool(
            "shell",
            json!({"input": {"command": "make"}, "content": [{"text": "no rule"}], "metadata": {"exit": 2}}),
        ),
        tool(
            "shell",
            json!({"input": {"command": "make test"}, "metadata": {"timeout": true}}),
        ),
        tool(
            "edit",
            json!({"input": {"path": "a.c"}, "status": "error", "error": {"message": "Not found"}}),
        ),
        tool(
            "question",
            json!({"input": {"questions": [{"question": "Which?"}]}, "metadata": {"answers": [["A", "B"]]}}),
        ),
        tool(
            "task",
            json!({"content": [{"text": "task_id: 1\n<task_result>No bugs</task_result>"}]}),
        ),
    ];
    for has_part_table in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("opencode.db");
        let database = rusqlite::Connection::open(&path).unwrap();
        database
            .execute_batch(
                r#"CREATE TABLE session_v2 (id, revert);
                CREATE TABLE session_message (id, session_id, type, seq, time_created, data);
                INSERT INTO session_v2 VALUES ('new', '{"messageID":"m4"}');
                CREATE TABLE session (id);
                CREATE TABLE message (id, session_id, time_created, data);
                CREATE TABLE part (id, message_id, data);
                INSERT INTO session VALUES ('old'), ('new');
                INSERT INTO message VALUES ('a', 'old', 1, '{"role":"user"}'), ('b', 'new', 1, '{"role":"user"}');
                INSERT INTO part VALUES (1, 'a', '{"type":"text","text":"Before"}'), (2, 'b', '{"type":"text","text":"Frozen"}')"#,
            )
            .unwrap();
        let mut reply = json!({"content": parts});
        if has_part_table {
            reply = json!({});
            database
                .execute("CREATE TABLE session_part (message_id, ordinal, data)", ())
                .unwrap();
            for (part, ordinal) in parts.iter().zip(0..) {
                database
                    .execute(
                        "INSERT INTO session_part VALUES ('m2', ?, ?)",
                        (ordinal, part.to_string()),
                    )
                    .unwrap();
            }
        }
        let messages = [
            ("user", json!({"text": "Build it"})),
            ("synthetic", json!({"text": "Go on"})),
            ("assistant", reply),
            (
                "compaction",
                json!({"status": "completed", "summary": "So far"}),
            ),
            ("user", json!({"text": "Undone"})),
        ];
        for ((kind, data), number) in messages.iter().zip(0..) {
            let insert = "INSERT INTO session_message VALUES ('m' || ?1, 'new', ?2, ?1, 9, ?3)";
            database
                .execute(insert, (number, kind, data.to_string()))
                .unwrap();
        }
        let (newest, count) = read_chat(&path, ChatChoice::Newest).unwrap();
        assert_eq!(
            outline(&newest),
            [
                "user Build it",
                "assistant Trying",
                "run make: no rule",
                "run make test Unknown",
                "change a.c: Not found",
                "use question Succeeded",
                "aside Which? → A; B",
                "use task Succeeded",
                "report No bugs",
                "summary So far",
            ]
        );
        assert_eq!(count, 2);
        assert_eq!(
            outline(&read_chat(&path, ChatChoice::Id("old")).unwrap().0),
            ["user Before"]
        );
    }
}
