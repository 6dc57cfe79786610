//! Continue's sessions.

use serde_json::json;

use crate::support::{check, check_found, listed, text, write};

#[test]
fn a_session_is_read_without_its_context_and_takes_its_time_from_the_index() {
    let call = |name, arguments, status| json!({"toolCall": {"function": {"name": name}}, "parsedArgs": arguments, "status": status, "output": [{"content": "done"}]});
    let session = [
        json!({"sessionId": "s", "title": "New Session", "workspaceDirectory": "file:///shop", "history": [
            {"message": {"role": "system", "content": "Be brief"}},
            {"message": {"role": "user", "content": text("Build it")}, "contextItems": [{"content": "int a;"}]},
            {"message": {"role": "assistant", "content": "On it."}, "toolCallStates": [
                call("Write", json!({"filepath": "a.c"}), "done"),
                call("Bash", json!({"command": "make"}), "done"),
                call("Bash", json!({"command": "rm a.c"}), "canceled"),
            ]},
            {"message": {"role": "tool", "content": "done"}},
        ]}),
    ];
    check(
        &session,
        &[
            "user Build it",
            "assistant On it.",
            "change a.c Succeeded",
            "run make Unknown",
            "run rm a.c Declined",
        ],
    );
    check_found(
        ".continue",
        "CONTINUE_GLOBAL_DIR",
        "sessions/s.json",
        &session,
        "continue | s | - | /shop | -",
    );

    let home = tempfile::tempdir().unwrap();
    write(
        home.path(),
        ".continue/sessions/s.json",
        session[0].to_string(),
    );
    write(
        home.path(),
        ".continue/sessions/sessions.json",
        r#"[{"sessionId": "s", "dateCreated": "1800000000000"}]"#,
    );
    assert_eq!(
        listed(home.path(), &[]),
        ["continue | s | - | /shop | 1800000000"]
    );
}
