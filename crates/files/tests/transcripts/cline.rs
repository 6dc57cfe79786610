//! The sessions of the current Cline.

use serde_json::{Value, json};

use crate::support::{check, check_found, fault, listed, read, text, with, write};

fn session() -> Value {
    let call =
        |id, name, input| json!({"type": "tool_use", "id": id, "name": name, "input": input});
    let result =
        |id, content| json!({"type": "tool_result", "tool_use_id": id, "content": content});
    json!({"version": 1, "agent": "lead", "sessionId": "s", "messages": [
        {"role": "user", "ts": 1_800_000_000_000_u64, "content": [
            {"type": "text", "text": "<user_input mode=\"act\">Build it</user_input>"},
            {"type": "file", "path": "a.c", "content": "int a;"},
        ]},
        {"role": "assistant", "content": [
            call("1", "run_commands", json!({"commands": ["ls", "make"]})),
            call("2", "editor", json!({"path": "a.c"})),
        ]},
        {"role": "user", "content": [
            result("1", json!([{"result": "a.c", "success": true}, {"result": "", "error": "no rule", "success": false}])),
            result("2", json!(r#"{"error":"no match","success":false}"#)),
        ]},
        {"role": "assistant", "content": text("It fails.")},
    ]})
}

#[test]
fn each_command_of_a_call_has_its_own_outcome() {
    check(
        &[session()],
        &[
            "user Build it",
            "run ls Succeeded",
            "run make: no rule",
            "change a.c: no match",
            "assistant It fails.",
        ],
    );
    assert!(read(with(session(), json!({"agent": "subagent"})).to_string()).is_subagent);
}

#[test]
fn a_session_is_found_and_named_by_its_manifest() {
    for (usual, variable, name) in [
        (".cline", "CLINE_DIR", "data/sessions/s/s.messages.json"),
        (
            ".cline/data",
            "CLINE_DATA_DIR",
            "sessions/s/s.messages.json",
        ),
        (
            ".cline/data/sessions",
            "CLINE_SESSION_DATA_DIR",
            "s/s.messages.json",
        ),
    ] {
        check_found(
            usual,
            variable,
            name,
            &[session()],
            "cline | s | - | - | 1800000000",
        );
    }
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join(".cline/data/sessions/s");
    write(&folder, "s.messages.json", session().to_string());
    write(
        &folder,
        "s.json",
        r#"{"cwd": "/shop", "metadata": {"title": "Build"}}"#,
    );
    assert_eq!(
        listed(home.path(), &[]),
        ["cline | s | Build | /shop | 1800000000"]
    );
}

#[test]
fn an_unknown_version_is_read_if_it_can_be_and_is_never_called_empty() {
    let newer = with(session(), json!({"version": 2}));
    assert_eq!(read(newer.to_string()).turns(), (1, 1));
    let changed = with(newer, json!({"messages": [{"speaker": "user"}]}));
    assert!(fault(changed.to_string()).contains("version of its format"));
}
