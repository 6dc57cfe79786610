//! Droid's sessions.

use serde_json::json;

use crate::support::{check, lines, listed, text, write};

#[test]
fn a_session_is_read_without_mentioned_files_and_with_its_checklist() {
    let message = |role, content| json!({"type": "message", "timestamp": "2027-01-15T08:00:00Z", "message": {"role": role, "content": content}});
    let call =
        |id, name, input| json!({"type": "tool_use", "id": id, "name": name, "input": input});
    let result =
        |id, content| json!({"type": "tool_result", "tool_use_id": id, "content": content});
    let records = [
        json!({"type": "session_start", "id": "s", "title": "Fix a.c", "sessionTitle": "New Session", "cwd": "/shop"}),
        message(
            "user",
            json!([
                {"type": "text", "text": "<system-reminder>Today</system-reminder>"},
                {"type": "text", "text": "Fix @a.c"},
                {"type": "text", "text": "Contents of a.c:\nint a;"},
            ]),
        ),
        message(
            "assistant",
            json!([
                call(
                    "1",
                    "TodoWrite",
                    json!({"todos": "1. [completed] Read\n2. [pending] Fix a[0]"})
                ),
                call("2", "ApplyPatch", json!({"input": "*** Update File: a.c"})),
                call("3", "Execute", json!({"command": "make"})),
            ]),
        ),
        message(
            "user",
            json!([
                result("2", r#"{"success":false}"#),
                result("3", "ok\n\n[Process exited with code 0]")
            ]),
        ),
        message("user", text("Request interrupted by user")),
        json!({"type": "compaction_state", "summaryText": "So far"}),
    ];
    check(
        &records,
        &[
            "user Fix @a.c",
            "todos Fix a[0]",
            r#"change a.c: {"success":false}"#,
            "run make Succeeded",
            "interrupted",
            "summary So far",
        ],
    );
    let home = tempfile::tempdir().unwrap();
    write(
        home.path(),
        ".factory/sessions/-shop/s.jsonl",
        lines(&records),
    );
    assert_eq!(
        listed(home.path(), &[]),
        ["droid | s | Fix a.c | /shop | 1800000000"]
    );
}
