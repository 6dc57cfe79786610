//! Gemini CLI's chats.

use serde_json::{Value, json};

use crate::support::{check, with};

fn header() -> Value {
    json!({"sessionId": "s", "projectHash": "h"})
}

fn message(id: &str, kind: &str, text: &str) -> Value {
    json!({"id": id, "type": kind, "content": [{"text": text}]})
}

fn tool(id: &str, name: &str, input: Value, output: &str) -> Value {
    let result = json!([{"functionResponse": {"response": {"output": output}}}]);
    let call =
        json!({"id": id, "name": name, "args": input, "status": "success", "result": result});
    json!({"id": id, "type": "gemini", "toolCalls": [call]})
}

#[test]
fn gemini_replays_replacements_rewinds_and_patches_but_keeps_what_a_compression_removes() {
    let result = json!([
        {
            "functionResponse": {
                "response": {"output": "Output: FAIL cart\nExit Code: 1\nProcess Group PGID: 5"},
            },
        },
    ]);
    let call = |status: &str| {
        json!({
            "toolCalls": [
                {
                    "id": "c",
                    "name": "run_shell_command",
                    "args": {"command": "npm test"},
                    "status": status,
                    "result": result,
                },
            ],
        })
    };
    check(
        &[
            header(),
            message("0", "user", "<session_context>Today</session_context>"),
            message(
                "1",
                "user",
                "Fix @a.ts\n--- Content from referenced files ---\nlet a",
            ),
            with(message("2", "gemini", "Testing"), call("scheduled")),
            with(message("2", "gemini", "Testing"), call("success")),
            json!({"id": "3", "type": "user", "content": [{"functionResponse": {}}]}),
            message("4", "user", "Use MySQL"),
            message("5", "gemini", "MySQL it is"),
            json!({"$rewindTo": "4"}),
            message("6", "user", "Use SQL"),
            message("7", "gemini", "Never mind"),
            json!({
                "$patch": {"updates": [{"id": "6", "content": "Use SQLite"}], "removeIds": ["7"]},
            }),
            message("8", "user", "<state_snapshot>So far</state_snapshot>"),
            json!({"$patch": {"removeIds": ["1", "2"], "orderIds": ["8", "6"]}}),
            message(
                "9",
                "error",
                "[API Error: You have exhausted your daily quota]",
            ),
        ],
        &[
            "user Fix @a.ts",
            "assistant Testing",
            "run npm test: FAIL cart",
            "user Use SQLite",
            "summary So far",
            "limit",
        ],
    );
}

#[test]
fn a_turn_that_failed_stays_although_the_client_rolls_it_back() {
    check(
        &[
            header(),
            message("1", "user", "Add retries"),
            tool("2", "write_file", json!({"file_path": "retry.rs"}), "ok"),
            message("3", "info", "Request cancelled."),
            json!({"$rewindTo": "1"}),
            message("4", "user", "Add jitter"),
            json!({"$rewindTo": "4"}),
            message("5", "user", "Add jitter"),
            message("6", "gemini", "Added"),
            json!({"$patch": {"orderIds": ["5", "6"]}}),
            message("7", "user", "Cap it"),
            message("8", "gemini", "I will"),
            json!({"$patch": {"removeIds": ["7", "8"]}}),
            message(
                "9",
                "error",
                "[API Error: You have exhausted your daily quota]",
            ),
        ],
        &[
            "user Add retries",
            "change retry.rs Succeeded",
            "interrupted",
            "user Add jitter",
            "assistant Added",
            "user Cap it",
            "assistant I will",
            "limit",
        ],
    );
}

#[test]
fn a_compression_gives_its_summary_however_it_opens_and_no_turn_twice() {
    let snapshot = "<state_snapshot>So far</state_snapshot>";
    for summary in [
        format!("<scratchpad>I will write a <state_snapshot>.</scratchpad>\n{snapshot}"),
        format!("```xml\n{snapshot}\n```"),
        format!("Here it is:\n{snapshot}"),
    ] {
        check(
            &[
                header(),
                message("1", "user", "Build it"),
                message("2", "user", "Use port 7001"),
                message("3", "user", &summary),
                message("4", "gemini", "Got it. Thanks for the additional context!"),
                message("5", "user", "Use port 7001"),
                json!({"$patch": {"removeIds": ["1", "2"]}}),
                message("6", "user", "Add logging"),
            ],
            &[
                "user Build it",
                "user Use port 7001",
                "summary So far",
                "user Add logging",
            ],
        );
    }
}

#[test]
fn the_users_words_plans_and_reports_come_out_of_their_wrappers() {
    let plan = "/tmp/shop/plans/queue.md";
    let edit = tool(
        "5",
        "replace",
        json!({"file_path": plan, "old_string": "Redis", "new_string": "no Redis"}),
        "ok",
    );
    let rejection = "Plan rejected. User feedback: Not Redis.\n\nThe plan is stored at: queue.md";
    let timeout = "Command was automatically cancelled because it exceeded the timeout.";
    check(
        &[
            header(),
            message("1", "user", "Plan a queue"),
            tool(
                "2",
                "ask_user",
                json!({"questions": [{"question": "How big?"}]}),
                r#"{"answers":{"0":"Ten"}}"#,
            ),
            tool(
                "3",
                "write_file",
                json!({"file_path": plan, "content": "Use Redis"}),
                "ok",
            ),
            tool("4", "exit_plan_mode", json!({}), rejection),
            edit.clone(),
            edit,
            tool(
                "6",
                "exit_plan_mode",
                json!({}),
                "Plan approved. Switching.",
            ),
            message(
                "7",
                "user",
                "User steering update:\n<user_input>\nuse tabs\n</user_input>\nInternal instruction: think.",
            ),
            message(
                "8",
                "user",
                "Background execution update:\n<background_output>done</background_output>",
            ),
            tool(
                "9",
                "invoke_agent",
                json!({}),
                "Subagent 'a' finished.\nTermination Reason: GOAL\nResult:\nNo bugs",
            ),
            tool(
                "10",
                "run_shell_command",
                json!({"command": "npm test", "dir_path": "web"}),
                timeout,
            ),
        ],
        &[
            "user Plan a queue",
            "use ask_user Succeeded",
            "aside How big? → Ten",
            "change /tmp/shop/plans/queue.md Succeeded",
            "proposal Use Redis",
            "use exit_plan_mode Succeeded",
            "correction Not Redis.",
            "change /tmp/shop/plans/queue.md Succeeded",
            "use exit_plan_mode Succeeded",
            "plan Use no Redis",
            "aside use tabs",
            "use invoke_agent Succeeded",
            "report No bugs",
            "run cd web && npm test Unknown",
        ],
    );
}
