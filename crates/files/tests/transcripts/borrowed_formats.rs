//! The clients that write another's format: TRAE CLI has Codex's, and Kilo Code has OpenCode's.

use serde_json::json;

use crate::support::{check, check_found, listed, text, write};

#[test]
fn trae_cli_tells_each_message_and_call_once() {
    let record = |kind, payload| json!({"timestamp": "2027-01-15T08:00:00Z", "type": kind, "payload": payload});
    let item = |role, words| json!({"type": "message", "role": role, "content": text(words)});
    let mutation = |operation, items| {
        record(
            "history_mutation",
            json!({"operation": operation, "items": items}),
        )
    };
    let prompt = record(
        "event_msg",
        json!({"type": "user_message", "message": "Build it"}),
    );
    let call = json!({"type": "function_call", "call_id": "1", "name": "exec_command", "arguments": r#"{"cmd": "make"}"#});
    let output = json!({"type": "function_call_output", "call_id": "1", "output": "Exit code: 2\nOutput:\nno rule"});
    let records = [
        record(
            "session_meta",
            json!({"id": "s", "cwd": "/shop", "model_provider": "trae"}),
        ),
        record("event_msg", json!({"type": "task_started"})),
        mutation("append", json!([item("user", "Injected")])),
        prompt.clone(),
        record(
            "event_msg",
            json!({"type": "item_completed", "item": {"type": "UserMessage", "content": text("Build it")}}),
        ),
        record("response_item", call.clone()),
        mutation("append", json!([item("assistant", "On it."), call, output])),
        record(
            "event_msg",
            json!({"type": "agent_message", "message": "On it."}),
        ),
        mutation("replace", json!([item("assistant", "Old")])),
        prompt,
    ];
    check(
        &records,
        &[
            "user Build it",
            "run make: no rule",
            "assistant On it.",
            "user Build it",
        ],
    );
    let heading = "trae-cli | s | - | /shop | 1800000000";
    check_found(
        ".trae",
        "TRAE_HOME",
        "cli/sessions/2027/01/15/rollout-1.jsonl",
        &records,
        heading,
    );
    check_found(
        ".trae/cli",
        "TRAECLI_HOME",
        "sessions/rollout-1.jsonl",
        &records,
        heading,
    );
}

#[test]
fn kilo_code_is_told_from_opencode_by_the_name_of_its_database() {
    let home = tempfile::tempdir().unwrap();
    rusqlite::Connection::open(write(home.path(), ".local/share/kilo/kilo.db", ""))
        .unwrap()
        .execute_batch(
            r#"CREATE TABLE session (id, title, directory);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, data);
            INSERT INTO session VALUES ('s', 'Build', '/shop');
            INSERT INTO message VALUES ('m', 's', 1800000000000, '{"role":"user"}');
            INSERT INTO part VALUES ('p', 'm', '{"type":"text","text":"Build it"}')"#,
        )
        .unwrap();
    assert_eq!(
        listed(home.path(), &[]),
        ["kilo | s | Build | /shop | 1800000000"]
    );
}
