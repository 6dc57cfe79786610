//! The sessions of CodeBuddy and WorkBuddy.

use serde_json::{Value, json};

use crate::support::{check, check_found, lines, listed, write};

fn user(words: &[&str], provider: Value) -> Value {
    let blocks: Vec<Value> = words
        .iter()
        .map(|text| json!({"type": "input_text", "text": text}))
        .collect();
    json!({"type": "message", "role": "user", "sessionId": "s", "cwd": "/shop", "timestamp": 1_800_000_000_000_u64, "content": blocks, "providerData": provider})
}

fn call_and_result(name: &str, arguments: Value, output: &str) -> [Value; 2] {
    let id = arguments.to_string();
    [
        json!({"type": "function_call", "callId": id, "name": name, "arguments": id}),
        json!({"type": "function_call_result", "callId": id, "status": "completed", "output": {"type": "text", "text": output}}),
    ]
}

#[test]
fn a_completed_call_proves_nothing_and_injected_messages_are_dropped() {
    let mut records = vec![
        user(
            &[
                "<system-reminder data-role=\"a\">Rules</system-reminder>",
                "Build it",
            ],
            json!({}),
        ),
        user(&["Go on"], json!({"isMeta": true})),
        user(&["Summarise"], json!({"agent": "compact"})),
        user(&["<command-name>/clear</command-name>"], json!({})),
        json!({"type": "custom-title", "customTitle": "Mine"}),
        json!({"type": "ai-title", "aiTitle": "Theirs"}),
    ];
    records.extend(call_and_result(
        "Bash",
        json!({"command": "make"}),
        "error: no rule\nExit Code: 2",
    ));
    records.extend(call_and_result(
        "Bash",
        json!({"command": "make all"}),
        "started",
    ));
    records.extend(call_and_result(
        "Edit",
        json!({"file_path": "a.c"}),
        "Error: no match",
    ));
    records.extend(call_and_result(
        "AskUserQuestion",
        json!({}),
        " · Which? → all",
    ));
    check(
        &records,
        &[
            "user Build it",
            "run make: error: no rule",
            "run make all Unknown",
            "change a.c: Error: no match",
            "use AskUserQuestion Succeeded",
            "aside Which? → all",
        ],
    );
    let heading = "codebuddy | s | Mine | /shop | 1800000000";
    check_found(
        ".codebuddy",
        "CODEBUDDY_CONFIG_DIR",
        "projects/shop/s.jsonl",
        &records,
        heading,
    );

    let home = tempfile::tempdir().unwrap();
    write(
        home.path(),
        ".workbuddy-ai/projects/shop/s.jsonl",
        lines(&records),
    );
    assert_eq!(listed(home.path(), &[]), [heading.replace("code", "work")]);
}
