//! Amp's threads.

use serde_json::{Value, json};

use crate::support::{check, check_found, fault, text};

fn call_and_result(command: &str, run: Value) -> [Value; 2] {
    [
        json!({"role": "assistant", "content": [{"type": "tool_use", "id": command, "name": "Bash", "input": {"cmd": command}}]}),
        json!({"role": "user", "content": [{"type": "tool_result", "toolUseID": command, "run": run}]}),
    ]
}

#[test]
fn a_thread_gives_its_calls_with_their_exit_codes() {
    let mut messages = vec![
        json!({"role": "user", "content": text("Build it"), "meta": {"sentAt": 1_800_000_005_000_u64}}),
    ];
    messages.extend(call_and_result(
        "make",
        json!({"status": "done", "result": {"output": "no rule", "exitCode": 2}}),
    ));
    messages.extend(call_and_result(
        "rm a",
        json!({"status": "rejected-by-user"}),
    ));
    messages.extend(call_and_result(
        "make all",
        json!({"status": "in-progress"}),
    ));
    let thread = [json!({
        "v": 7, "id": "T-1", "created": 1_800_000_000_000_u64, "title": "Build", "messages": messages,
        "env": {"initial": {"trees": [{"uri": "file:///c%3A/my%20shop"}]}},
    })];
    check(
        &thread,
        &[
            "user Build it",
            "run make: no rule",
            "run rm a Declined",
            "run make all Unknown",
        ],
    );
    let heading = "amp | T-1 | Build | c:/my shop | 1800000005";
    check_found(
        ".local/share",
        "XDG_DATA_HOME",
        "amp/threads/T-1.json",
        &thread,
        heading,
    );
    let whole = thread[0].to_string();
    assert!(fault(&whole[..whole.len() - 1]).contains("cut off"));
}
