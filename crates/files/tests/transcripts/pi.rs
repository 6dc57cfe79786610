//! Pi's sessions.

use serde_json::{Value, json};
use tomc_files::transcripts::skim;

use crate::support::{check, check_found, lines, outline, text, with, write};

fn header() -> Value {
    json!({"type": "session", "id": "s", "cwd": "/shop"})
}

fn message(fields: Value) -> Value {
    json!({"type": "message", "timestamp": "2027-01-15T08:00:00Z", "message": fields})
}

fn said(id: &str, parent: Option<&str>, role: &str, words: &str) -> Value {
    with(
        message(json!({"role": role, "content": text(words)})),
        json!({"id": id, "parentId": parent}),
    )
}

#[test]
fn version_1_is_a_list_in_which_a_stopped_command_has_no_outcome() {
    let call = |command| json!({"type": "toolCall", "id": command, "name": "bash", "arguments": {"command": command}});
    let error = |id, output| {
        message(
            json!({"role": "toolResult", "toolCallId": id, "isError": true, "content": text(output)}),
        )
    };
    check(
        &[
            header(),
            message(json!({"role": "user", "content": "/model"})),
            message(json!({"role": "user", "content": "/shop/a.c does not build"})),
            message(json!({"role": "assistant", "content": [call("make"), call("make all")]})),
            error("make", "error: no rule\n\nCommand exited with code 2"),
            error("make all", "Command timed out after 5 seconds"),
            message(json!({"role": "assistant", "content": [], "stopReason": "aborted"})),
            json!({"type": "custom_message", "content": "Injected"}),
        ],
        &[
            "user /shop/a.c does not build",
            "run make: error: no rule",
            "run make all Unknown",
            "interrupted",
        ],
    );
}

#[test]
fn a_tree_gives_the_branch_of_its_last_entry() {
    let records = [
        header(),
        said("a", None, "user", "Build it"),
        said("b", Some("a"), "assistant", "Left behind"),
        said("c", Some("a"), "assistant", "Built."),
        json!({"type": "session_info", "id": "d", "parentId": "c", "name": "Build"}),
    ];
    check(&records, &["user Build it", "assistant Built."]);
    check_found(
        ".pi/agent",
        "PI_CODING_AGENT_DIR",
        "sessions/--shop--/1_s.jsonl",
        &records,
        "pi | s | Build | /shop | 1800000000",
    );
}

#[test]
fn a_long_tree_keeps_its_first_prompt_when_its_middle_is_skipped() {
    let log = lines(&[
        header(),
        said("a", None, "user", "Build it"),
        said("b", Some("a"), "assistant", &"long ".repeat(100_000)),
        said("c", Some("b"), "assistant", "Built."),
    ]);
    let folder = tempfile::tempdir().unwrap();
    let chats = skim(
        &write(folder.path(), "s.jsonl", &log),
        log.len() as u64 - 1000,
    )
    .unwrap();
    assert_eq!(outline(&chats[0]), ["user Build it", "assistant Built."]);
}
