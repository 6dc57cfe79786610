//! Qwen Code's sessions.

use serde_json::{Value, json};

use crate::support::{check, check_found, with};

fn record(id: &str, parent: Option<&str>, kind: &str, parts: Value) -> Value {
    json!({"uuid": id, "parentUuid": parent, "sessionId": "s", "cwd": "/shop", "timestamp": "2027-01-15T08:00:00Z", "type": kind, "message": {"parts": parts}})
}

#[test]
fn only_the_live_branch_and_the_users_own_prompts_are_read() {
    let words = |text| json!([{"text": text}]);
    let title = |id, parent, title| {
        with(
            record(id, Some(parent), "system", json!([])),
            json!({"subtype": "custom_title", "systemPayload": {"customTitle": title}}),
        )
    };
    let response = json!([{"functionResponse": {"id": "1", "response": {"output": "Output: error: no rule\nExit Code: 2"}}}]);
    let records = [
        record(
            "a",
            None,
            "user",
            json!([{"text": "Build it"}, {"text": "<qwen:context>Hook</qwen:context>"}]),
        ),
        title("b", "a", "Build"),
        record("c", Some("b"), "assistant", words("Left behind")),
        title("d", "c", "Left behind"),
        record(
            "e",
            Some("b"),
            "assistant",
            json!([{"text": "Hmm", "thought": true}, {"text": "On it."}]),
        ),
        record(
            "e",
            Some("b"),
            "assistant",
            json!([{"text": "Running."}, {"functionCall": {"id": "1", "name": "run_shell_command", "args": {"command": "make"}}}]),
        ),
        with(
            record("f", Some("e"), "tool_result", response),
            json!({"toolCallResult": {"status": "success"}}),
        ),
        with(
            record("g", Some("f"), "user", words("Tick")),
            json!({"subtype": "cron"}),
        ),
        with(
            record("h", Some("g"), "user", words("Injected")),
            json!({"provenance": "mod_prompt"}),
        ),
        with(
            record("i", Some("h"), "user", words("Expanded")),
            json!({"subtype": "mid_turn_user_message", "systemPayload": {"displayText": "Use cmake"}}),
        ),
        with(
            record("j", Some("c"), "system", json!([])),
            json!({"subtype": "session_artifact_snapshot"}),
        ),
    ];
    check(
        &records,
        &[
            "user Build it",
            "assistant On it.\n\nRunning.",
            "run make: error: no rule",
            "user Use cmake",
        ],
    );
    for variable in ["QWEN_HOME", "QWEN_RUNTIME_DIR"] {
        check_found(
            ".qwen",
            variable,
            "projects/-shop/chats/s.jsonl",
            &records,
            "qwen | s | Build | /shop | 1800000000",
        );
    }
}
