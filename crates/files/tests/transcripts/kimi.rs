//! The logs of Kimi Code and of the older Kimi CLI.

use serde_json::{Value, json};

use crate::support::{check, check_found, fault, lines, listed, text, write};

fn header(version: &str) -> Value {
    json!({"type": "metadata", "protocol_version": version})
}

#[test]
fn kimi_code_honours_an_undo_and_joins_the_parts_of_a_step() {
    let user = |words, origin| json!({"type": "context.append_message", "time": 1_800_000_000_000_u64, "message": {"role": "user", "content": text(words), "origin": {"kind": origin}}});
    let event = |event| json!({"type": "context.append_loop_event", "event": event});
    let part = |step, words| {
        event(
            json!({"type": "content.part", "stepUuid": step, "part": {"type": "text", "text": words}}),
        )
    };
    let records = [
        header("1.4"),
        user("Cleared", "user"),
        json!({"type": "context.clear"}),
        json!({"type": "turn.prompt", "input": text("Build it")}),
        user("Build it", "user"),
        user("Plan mode is on", "injection"),
        part("a", "On it."),
        part("a", "Running."),
        event(
            json!({"type": "tool.call", "toolCallId": "1", "name": "Bash", "args": {"command": "make"}}),
        ),
        event(
            json!({"type": "tool.result", "toolCallId": "1", "result": {"output": "no rule", "isError": true}}),
        ),
        part("b", "It fails."),
        user("Undone", "user"),
        part("c", "Undone too."),
        json!({"type": "context.undo", "count": 1}),
    ];
    check(
        &records,
        &[
            "user Build it",
            "assistant On it.\n\nRunning.",
            "run make: no rule",
            "assistant It fails.",
        ],
    );
    check_found(
        ".kimi-code",
        "KIMI_CODE_HOME",
        "sessions/k/s/agents/main/wire.jsonl",
        &records,
        "kimi | s | - | - | 1800000000",
    );

    let home = tempfile::tempdir().unwrap();
    let session = home.path().join(".kimi-code/sessions/k/s");
    write(&session, "agents/main/wire.jsonl", lines(&records));
    write(&session, "agents/agent-0/wire.jsonl", lines(&records));
    write(
        &session,
        "state.json",
        r#"{"title": "Build", "workDir": "/shop"}"#,
    );
    assert_eq!(
        listed(home.path(), &[]),
        ["kimi | s | Build | /shop | 1800000000"]
    );
    assert!(fault(lines(&[header("2.0"), json!({"op": "say"})])).contains("version of its format"));
}

#[test]
fn the_older_client_has_its_folder_found_by_its_digest() {
    let record = |kind, payload| json!({"timestamp": 1_800_000_000.5, "message": {"type": kind, "payload": payload}});
    let records = [
        header("1.8"),
        record("TurnBegin", json!({"user_input": "Clean up"})),
        record(
            "ToolCall",
            json!({"id": "1", "function": {"name": "Shell", "arguments": r#"{"command": "rm a"}"#}}),
        ),
        record(
            "ToolResult",
            json!({"tool_call_id": "1", "return_value": {"is_error": true, "message": "The tool call is rejected by the user."}}),
        ),
        record("ContentPart", json!({"type": "text", "text": "Stopped."})),
    ];
    check(
        &records,
        &["user Clean up", "run rm a Declined", "assistant Stopped."],
    );
    let home = tempfile::tempdir().unwrap();
    write(
        home.path(),
        "old/sessions/a4309ff6cdbc7cb4c2f2776cfb45bdb8/s/wire.jsonl",
        lines(&records),
    );
    write(
        home.path(),
        "old/kimi.json",
        r#"{"work_dirs": [{"path": "/blog"}, {"path": "/shop"}]}"#,
    );
    assert_eq!(
        listed(home.path(), &[("KIMI_SHARE_DIR", "old")]),
        ["kimi | s | - | /shop | 1800000000"]
    );
}
