//! The transcripts that Windsurf writes for a hook, and its encrypted store.

use serde_json::{Value, json};
use tomc_files::transcripts::{locate, skim};

use crate::support::{check, lines, listed, places_at, write};

fn steps() -> Vec<Value> {
    let step = |kind: &str, fields| json!({"status": "done", "type": kind, kind: fields});
    vec![
        step("user_input", json!({"user_response": "Build it"})),
        step(
            "code_action",
            json!({"path": "file:///shop/my%20a.c", "new_content": "int a;"}),
        ),
        step(
            "run_command",
            json!({"command": "make", "cwd": "/shop", "exit_code": 2, "output": "no rule"}),
        ),
        step(
            "run_command",
            json!({"command": "rm a", "cwd": "/shop/lib", "exit_code": 0, "user_rejected": true}),
        ),
        step(
            "run_command",
            json!({"command": "make all", "cwd": "/shop"}),
        ),
        step("planner_response", json!({"response": "It fails."})),
    ]
}

#[test]
fn a_transcript_gives_its_steps() {
    check(
        &steps(),
        &[
            "user Build it",
            "change /shop/my a.c Succeeded",
            "run make: no rule",
            "run cd lib && rm a Declined",
            "run make all Unknown",
            "assistant It fails.",
        ],
    );
}

#[test]
fn an_encrypted_chat_is_reported_until_it_has_a_transcript() {
    let home = tempfile::tempdir().unwrap();
    write(
        home.path(),
        ".codeium/windsurf/cascade/s.pb",
        [7, 0, 200, 31],
    );
    let files = locate(&places_at(home.path(), &[]));
    assert!(
        skim(&files[0].path, 0)
            .unwrap_err()
            .to_string()
            .contains("encrypted")
    );
    write(
        home.path(),
        ".windsurf/transcripts/s.jsonl",
        lines(&steps()),
    );
    assert_eq!(listed(home.path(), &[]), ["windsurf | s | - | /shop | -"]);
}
