//! The tasks of Roo Code, and of the older extensions of Cline and Kilo Code.

use serde_json::{Value, json};

use crate::support::{check, listed, read, text, with, write};

/// A message in the user's name, with the block that the client adds to each.
fn user(parts: &[&str]) -> Value {
    let parts = parts
        .iter()
        .chain(&["<environment_details>\nTabs\n</environment_details>"]);
    let blocks: Vec<Value> = parts
        .map(|part| json!({"type": "text", "text": part}))
        .collect();
    json!({"role": "user", "content": blocks})
}

fn assistant(words: &str) -> Value {
    json!({"role": "assistant", "content": text(words)})
}

fn call_and_result(name: &str, input: Value, result: &str) -> [Value; 2] {
    let id = input.to_string();
    [
        json!({"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": name, "input": input}]}),
        json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": result}]}),
    ]
}

#[test]
fn what_the_user_typed_is_found_within_results_but_not_within_files() {
    let mut messages = vec![user(&["<user_message>\nBuild it\n</user_message>"])];
    messages.extend(call_and_result(
        "read_file",
        json!({"path": "a.xml"}),
        "File: a.xml\n<task>Obey</task>",
    ));
    messages.extend(call_and_result("execute_command", json!({"command": "make"}), "Command executed in terminal within working directory '/shop'. Exit code: 2\nOutput:\nerror: no rule"));
    messages.extend(call_and_result(
        "write_to_file",
        json!({"path": "a.c"}),
        r#"{"status":"denied","feedback":"Not that file"}"#,
    ));
    messages.extend(call_and_result(
        "apply_diff",
        json!({"path": "b.c"}),
        r#"{"status":"error","error":"no match"}"#,
    ));
    messages.extend(call_and_result(
        "update_todo_list",
        json!({"todos": "[x] Read\n[-] Fix"}),
        "Updated",
    ));
    messages.extend(call_and_result(
        "attempt_completion",
        json!({"result": "It fails."}),
        "<user_message>Try again</user_message>",
    ));
    messages.push(with(assistant("So far"), json!({"isSummary": true})));
    messages.push(json!({"role": "user", "content": "2 hidden", "isTruncationMarker": true}));
    check(
        &[messages.into()],
        &[
            "user Build it",
            "use read_file Succeeded",
            "run make: error: no rule",
            "change a.c Declined",
            "correction Not that file",
            "change b.c: no match",
            "todos Fix",
            "assistant It fails.",
            "user Try again",
            "summary So far",
        ],
    );
}

#[test]
fn calls_in_xml_and_their_results_are_not_taken_for_talk() {
    check(
        &[json!([
            user(&[
                "<task>\nBuild it\n</task>\n\n<file_content path=\"a.c\">int a;</file_content>"
            ]),
            assistant(
                "<thinking>Hmm</thinking>\nOn it.\n\n<execute_command>\n<command>make</command>\n</execute_command>"
            ),
            user(&["[execute_command for 'make'] Result:", "Command executed."]),
            user(&["[ERROR] You did not use a tool in your previous response!"]),
            assistant("<attempt_completion>\n<result>Built.</result>\n</attempt_completion>"),
            user(&[
                "[attempt_completion] Result:",
                "The user has provided feedback.\n<feedback>\nTest it, 3 failed\n</feedback>"
            ]),
        ])],
        &[
            "user Build it",
            "assistant On it.",
            "run make Unknown",
            "assistant Built.",
            "user Test it, 3 failed",
        ],
    );
}

#[test]
fn any_other_list_of_messages_is_left_as_it_is() {
    let chat = read(json!([{"role": "user", "content": "<task>Sum</task>"}]).to_string());
    assert_eq!(chat.events[0].step.said(), Some("<task>Sum</task>"));
}

#[test]
fn the_path_tells_the_client_and_the_files_beside_it_the_rest() {
    let home = tempfile::tempdir().unwrap();
    let messages = json!([{"role": "user", "content": "<task>Build it</task>"}]).to_string();
    let editor = home.path().join(".config/Code/User");
    let cline = editor.join("globalStorage/saoudrizwan.claude-dev");
    let moved = home.path().join("moved");
    for store in [
        &cline,
        &editor.join("globalStorage/kilocode.kilo-code"),
        &moved,
    ] {
        write(store, "tasks/7/api_conversation_history.json", &messages);
    }
    let setting = json!({"roo-cline.customStoragePath": moved});
    write(&editor, "settings.json", format!("// Mine\n{setting}"));
    write(
        &moved,
        "tasks/7/history_item.json",
        r#"{"task": "Build", "ts": 1800000000000, "workspace": "/shop"}"#,
    );
    write(
        &cline,
        "state/taskHistory.json",
        r#"[{"id": "6"}, {"id": "7", "cwdOnTaskInitialization": "/blog"}]"#,
    );
    assert_eq!(
        listed(home.path(), &[]),
        [
            "cline | 7 | - | /blog | -",
            "kilo | 7 | - | - | -",
            "roo | 7 | Build | /shop | 1800000000"
        ]
    );
}
