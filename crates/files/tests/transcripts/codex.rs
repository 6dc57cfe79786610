//! Codex's rollouts.

use serde_json::{Value, json};
use tomc_files::transcripts::{ChatChoice, read_chat, read_chat_from};

use crate::support::{check, lines, outline, write};

pub(crate) fn event(payload: Value) -> Value {
    json!({"timestamp": "2026-05-01T10:00:00Z", "type": "event_msg", "payload": payload})
}

pub(crate) fn item(payload: Value) -> Value {
    json!({"timestamp": "2026-05-01T10:00:00Z", "type": "response_item", "payload": payload})
}

pub(crate) fn said(role: &str, text: &str) -> Value {
    item(
        json!({"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}),
    )
}

#[test]
fn a_codex_exchange_appears_once_however_it_is_recorded() {
    let injected = [
        said("developer", "Be careful"),
        said("user", "# AGENTS.md instructions for /p\n\nBe kind"),
        said(
            "user",
            "<environment_context><cwd>/p</cwd></environment_context>",
        ),
        json!({"type": "from_the_future", "payload": {"message": "no"}}),
    ];
    let items = [said("user", "yes"), said("assistant", "Done")];
    let legacy = [
        event(json!({"type": "user_message", "message": "yes"})),
        event(json!({"type": "agent_message", "message": "Done"})),
    ];
    let current = [
        ("UserMessage", "text", "yes"),
        ("AgentMessage", "Text", "Done"),
    ]
    .map(|(kind, block, text)| {
        event(json!({
            "type": "item_completed",
            "item": {"type": kind, "content": [{"type": block, "text": text}]},
        }))
    });
    let mixed = |events: &[Value; 2]| {
        vec![
            items[0].clone(),
            events[0].clone(),
            events[1].clone(),
            items[1].clone(),
        ]
    };
    let bare = items.iter().map(|item| item["payload"].clone()).collect();
    let unknown = [
        &[said("user", "Some new kind of preamble")][..],
        &mixed(&current),
    ]
    .concat();
    for exchange in [
        items.to_vec(),
        legacy.to_vec(),
        current.to_vec(),
        mixed(&legacy),
        unknown,
        [legacy.clone(), items.clone()].concat(),
        bare,
    ] {
        check(
            &[&injected[..], &exchange, &exchange].concat(),
            &["user yes", "assistant Done", "user yes", "assistant Done"],
        );
    }
    let error = read_chat_from(lines(&injected).as_bytes(), ChatChoice::Newest).unwrap_err();
    assert_eq!(error.to_string(), "holds no message that TOMC recognises");
}

#[test]
fn codex_gives_commands_patches_plans_rollbacks_and_limits() {
    let call = |id: &str, name: &str, input: Value| {
        item(json!({
            "type": "function_call",
            "call_id": id,
            "name": name,
            "arguments": input.to_string(),
        }))
    };
    let output = |id: &str, text: &str| {
        item(json!({"type": "function_call_output", "call_id": id, "output": text}))
    };
    let patch = "*** Begin Patch\n*** Update File: a.rs\n*** Move to: b.rs\n*** End Patch";
    check(
        &[
            event(json!({
                "type": "user_message",
                "message": "# Context from my IDE setup:\n## My request for Codex:\nFix it",
            })),
            call("1", "exec_command", json!({"cmd": "cargo test"})),
            output(
                "1",
                "Process running with session ID 7\nOutput:\nerror: first\n",
            ),
            call("2", "write_stdin", json!({"session_id": 7})),
            output("2", "Process exited with code 101\nOutput:\nerror: second"),
            call("3", "shell", json!({"command": ["bash", "-lc", "ls x"]})),
            output("3", r#"{"output":"gone","metadata":{"exit_code":1}}"#),
            item(json!({
                "type": "custom_tool_call",
                "call_id": "4",
                "name": "apply_patch",
                "input": patch,
            })),
            event(
                json!({"type": "patch_apply_end", "call_id": "4", "success": true, "changes": {}}),
            ),
            event(json!({
                "type": "item_completed",
                "item": {
                    "type": "CommandExecution",
                    "id": "5",
                    "command": ["sh", "-c", "make"],
                    "exit_code": 0,
                },
            })),
            call(
                "6",
                "update_plan",
                json!({
                    "plan": [
                        {"step": "Ship", "status": "pending"},
                        {"step": "Fix", "status": "completed"},
                    ],
                }),
            ),
            event(json!({"type": "user_message", "message": "Use MySQL"})),
            event(json!({"type": "agent_message", "message": "MySQL it is"})),
            event(json!({"type": "thread_rolled_back", "num_turns": 1})),
            event(json!({
                "type": "task_complete",
                "error": {"message": "Try later", "codex_error_info": "usage_limit_exceeded"},
            })),
        ],
        &[
            "user Fix it",
            "run cargo test: error: first\nerror: second",
            "run ls x: gone",
            "change -a.rs b.rs Succeeded",
            "run make Succeeded",
            "todos Ship",
            "limit",
        ],
    );
}

#[test]
fn a_codex_fork_begins_with_its_part_of_the_parent() {
    let home = tempfile::tempdir().unwrap();
    let header = |fields| json!({"type": "session_meta", "payload": fields});
    let shared = lines(&[header(json!({"id": "parent"})), said("user", "Shared")]);
    write(
        home.path(),
        "archived_sessions/rollout-1-parent.jsonl",
        format!("{shared}{}", lines(&[said("user", "After the fork")])),
    );
    write(
        home.path(),
        "session_index.jsonl",
        lines(&[json!({"id": "child", "thread_name": "Named"})]),
    );
    let base = json!({
        "id": "child",
        "history_base": {"thread_id": "parent", "end_byte_offset": shared.len()},
    });
    let fork = write(
        home.path(),
        "sessions/2026/05/01/rollout-2-child.jsonl",
        lines(&[header(base), said("user", "Own")]),
    );
    let (chat, _) = read_chat(&fork, ChatChoice::Newest).unwrap();
    assert_eq!(
        (outline(&chat), chat.id, chat.title),
        (
            vec!["user Shared".into(), "user Own".into()],
            Some("child".into()),
            Some("Named".into())
        )
    );
}

#[test]
fn a_command_that_is_a_list_is_quoted_as_it_would_be_typed() {
    for (words, line) in [
        (json!(["pytest", "-c", "ci.ini"]), "pytest -c ci.ini"),
        (json!(["pytest", "-k", "a and b"]), "pytest -k 'a and b'"),
        (json!(["/bin/zsh", "-lc", "make all"]), "make all"),
        (
            json!([r"C:\bin\pwsh.exe", "-NoProfile", "-Command", "make all"]),
            "make all",
        ),
        (json!(["make all"]), "make all"),
    ] {
        let call = item(json!({
            "type": "function_call",
            "call_id": "1",
            "name": "shell",
            "arguments": json!({"command": words}).to_string(),
        }));
        let request = event(json!({"type": "user_message", "message": "Test it"}));
        check(
            &[request, call],
            &["user Test it", &format!("run {line} Unknown")],
        );
    }
}

#[test]
fn a_command_that_was_killed_has_no_outcome() {
    for code in [-1, 137] {
        let run = json!({
            "type": "CommandExecution", "id": "1", "command": ["/bin/bash", "-lc", "cargo test"],
            "status": "failed", "aggregated_output": "", "exit_code": code,
        });
        check(
            &[
                said("user", "Test it"),
                event(json!({"type": "item_completed", "item": run})),
            ],
            &["user Test it", "run cargo test Unknown"],
        );
    }
}
