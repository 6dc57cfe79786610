//! Copilot's chats in VS Code, and the events of its command line.

use serde_json::{Value, json};

use crate::support::{check, check_found, fault, lines, listed, with, write};

fn request(words: &str, response: Value) -> Value {
    json!({"timestamp": 1_800_000_000_000_u64, "message": {"text": words}, "response": response})
}

fn chat(requests: Value) -> Value {
    json!({"version": 3, "responderUsername": "GitHub Copilot", "sessionId": "s", "requests": requests})
}

#[test]
fn a_response_is_one_reply_with_its_file_names_and_without_the_fences_of_edits() {
    let command = |line, state, confirmation| {
        json!({"kind": "toolInvocationSerialized", "toolId": "run_in_terminal", "isComplete": true, "isConfirmed": confirmation,
            "toolSpecificData": {"commandLine": {"original": line}, "terminalCommandState": state, "terminalCommandOutput": {"text": "no rule"}}})
    };
    let response = json!([
        {"kind": "thinking", "value": "Hmm"},
        {"value": "On it. "},
        command("make", json!({"exitCode": 2}), json!({"type": 1})),
        command("make all", Value::Null, json!(true)),
        command("rm a.c", Value::Null, json!({"type": 0})),
        {"value": "\n```\n"},
        {"kind": "textEditGroup", "uri": {"path": "/shop/a.c"}, "done": true},
        {"value": "\n```\n"},
        {"value": "I changed "},
        {"kind": "inlineReference", "inlineReference": {"path": "/shop/a.c"}},
        {"value": "."},
    ]);
    let button = with(
        request("@agent Continue", json!([])),
        json!({"confirmation": "Continue", "isCanceled": true}),
    );
    check(
        &[chat(json!([request("Build it", response), button]))],
        &[
            "user Build it",
            "run make: no rule",
            "run make all Unknown",
            "run rm a.c Declined",
            "change /shop/a.c Succeeded",
            "assistant On it.\n\nI changed `a.c`.",
            "interrupted",
        ],
    );
}

#[test]
fn a_log_of_changes_is_replayed() {
    let log = [
        json!({"kind": 0, "v": chat(json!([request("First", json!([{"value": "Dra"}]))]))}),
        json!({"kind": 2, "k": ["requests", 0, "response"], "i": 0, "v": [{"value": "Draft"}]}),
        json!({"kind": 2, "k": ["requests"], "v": [request("Undone", json!([]))]}),
        json!({"kind": 2, "k": ["requests"], "i": 1, "v": [request("Second", json!([{"value": "Gone"}]))]}),
        json!({"kind": 3, "k": ["requests", 1, "response"]}),
        json!({"kind": 1, "k": ["requests", 9, "response"], "v": []}),
        json!({"kind": 1, "k": ["customTitle"], "v": "Build"}),
    ];
    check(&log, &["user First", "assistant Draft", "user Second"]);
    let home = tempfile::tempdir().unwrap();
    let workspace = home.path().join(".config/VSCodium/User/workspaceStorage/1");
    write(
        &workspace,
        "chatSessions/s.jsonl",
        lines(&log) + "{\"kind\":",
    );
    write(
        &workspace,
        "workspace.json",
        r#"{"folder": "file:///shop"}"#,
    );
    assert_eq!(
        listed(home.path(), &[]),
        ["vscode | s | Build | /shop | 1800000000"]
    );
    assert!(fault(&lines(&log)[..100]).contains("cut off"));
}

#[test]
fn the_command_line_is_read_without_its_subagents() {
    let event =
        |kind, data| json!({"type": kind, "data": data, "timestamp": "2027-01-15T08:00:00Z"});
    let start = |id, name, arguments| {
        event(
            "tool.execution_start",
            json!({"toolCallId": id, "toolName": name, "arguments": arguments}),
        )
    };
    let end = |id, content| {
        event(
            "tool.execution_complete",
            json!({"toolCallId": id, "success": true, "result": {"content": content}}),
        )
    };
    let events = [
        event(
            "session.start",
            json!({"sessionId": "s", "version": 1, "context": {"cwd": "/shop"}}),
        ),
        event("system.message", json!({"content": "Be brief"})),
        event(
            "user.message",
            json!({"content": "Build it", "transformedContent": "<now/>Build it"}),
        ),
        start("1", "bash", json!({"command": "make"})),
        start("2", "create", json!({"path": "a.c"})),
        end("2", "Created"),
        end("1", "error: no rule\n<exited with exit code 2>"),
        with(
            event("assistant.message", json!({"content": "Looking"})),
            json!({"agentId": "a"}),
        ),
        event(
            "session.compaction_complete",
            json!({"summaryContent": "So far"}),
        ),
    ];
    check(
        &events,
        &[
            "user Build it",
            "run make: error: no rule",
            "change a.c Succeeded",
            "summary So far",
        ],
    );
    check_found(
        ".copilot",
        "COPILOT_HOME",
        "session-state/s.jsonl",
        &events,
        "copilot | s | - | /shop | 1800000000",
    );
    let home = tempfile::tempdir().unwrap();
    write(
        home.path(),
        ".copilot/session-state/s/events.jsonl",
        lines(&events),
    );
    write(
        home.path(),
        ".copilot/session-state/s/workspace.yaml",
        "id: s\nname: Build\n",
    );
    assert_eq!(
        listed(home.path(), &[]),
        ["copilot | s | Build | /shop | 1800000000"]
    );
}
