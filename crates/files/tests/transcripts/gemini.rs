//! Gemini CLI's chats.

use serde_json::json;

use crate::support::{check, with};

#[test]
fn gemini_replays_replacements_rewinds_and_patches_but_keeps_what_a_compression_removes() {
    let message = |id: &str, kind: &str, text: &str| {
        json!({
            "id": id,
            "type": kind,
            "content": [{"text": text}],
        })
    };
    let result = json!([
        {
            "functionResponse": {
                "response": {"output": "Output: FAIL cart\nExit Code: 1\nProcess Group PGID: 5"},
            },
        },
    ]);
    let call = |status: &str| {
        json!({
            "toolCalls": [
                {
                    "id": "c",
                    "name": "run_shell_command",
                    "args": {"command": "npm test"},
                    "status": status,
                    "result": result,
                },
            ],
        })
    };
    check(
        &[
            json!({"sessionId": "s", "projectHash": "h"}),
            message("0", "user", "<session_context>Today</session_context>"),
            message(
                "1",
                "user",
                "Fix @a.ts\n--- Content from referenced files ---\nlet a",
            ),
            with(message("2", "gemini", "Testing"), call("scheduled")),
            with(message("2", "gemini", "Testing"), call("success")),
            json!({"id": "3", "type": "user", "content": [{"functionResponse": {}}]}),
            message("4", "user", "Use MySQL"),
            message("5", "gemini", "MySQL it is"),
            json!({"$rewindTo": "4"}),
            message("6", "user", "Use SQL"),
            message("7", "gemini", "Never mind"),
            json!({
                "$patch": {"updates": [{"id": "6", "content": "Use SQLite"}], "removeIds": ["7"]},
            }),
            message("8", "user", "<state_snapshot>So far</state_snapshot>"),
            json!({"$patch": {"removeIds": ["1", "2"], "orderIds": ["8", "6"]}}),
            message(
                "9",
                "error",
                "[API Error: You have exhausted your daily quota]",
            ),
        ],
        &[
            "user Fix @a.ts",
            "assistant Testing",
            "run npm test: FAIL cart",
            "user Use SQLite",
            "summary So far",
            "limit",
        ],
    );
}
