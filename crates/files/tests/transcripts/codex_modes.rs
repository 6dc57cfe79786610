//! Codex's plan mode, goals, code mode and subagents.

use serde_json::{Value, json};

use crate::codex::{event, item, said};
use crate::support::{check, lines, read};

fn header() -> Value {
    json!({"type": "session_meta", "payload": {"id": "s", "cwd": "/shop", "git": {"branch": "cart"}}})
}

fn user(text: &str) -> Value {
    event(json!({"type": "user_message", "message": text}))
}

fn completed(fields: Value) -> Value {
    event(json!({"type": "item_completed", "item": fields}))
}

fn script(id: &str, source: &str) -> Value {
    item(json!({"type": "custom_tool_call", "name": "exec", "call_id": id, "input": source}))
}

fn printed(id: &str, text: &str) -> Value {
    let parts =
        json!([{"text": "Script completed\nWall time 0.1 seconds\nOutput:\n"}, {"text": text}]);
    item(json!({"type": "custom_tool_call_output", "call_id": id, "output": parts}))
}

#[test]
fn plan_mode_gives_answers_proposals_and_the_approved_plan() {
    let questions = json!({"questions": [
        {"id": "broker", "question": "Which broker?"},
        {"id": "key", "question": "Its password?", "isSecret": true},
    ]});
    let answers = json!({"answers": {
        "broker": {"answers": ["NATS", "user_note: two retries at most"]},
        "key": {"answers": ["tulip"]},
    }});
    check(
        &[
            header(),
            user("Plan a queue"),
            item(
                json!({"type": "function_call", "call_id": "1", "name": "request_user_input", "arguments": questions.to_string()}),
            ),
            item(
                json!({"type": "function_call_output", "call_id": "1", "output": answers.to_string()}),
            ),
            said(
                "assistant",
                "Here it is.\n<proposed_plan>\nOne queue\n</proposed_plan>",
            ),
            user("Use two"),
            completed(json!({"type": "Plan", "text": "Two queues\n"})),
            said("assistant", "<proposed_plan>\nTwo queues\n</proposed_plan>"),
            said("user", "Implement the plan."),
            user("Implement the plan."),
            user("PLEASE IMPLEMENT THIS PLAN:\nThree queues"),
        ],
        &[
            "user Plan a queue",
            "use request_user_input Succeeded",
            "aside Which broker? → NATS; two retries at most",
            "proposal One queue",
            "assistant Here it is.",
            "user Use two",
            "user Implement the plan.",
            "plan Two queues",
            "user PLEASE IMPLEMENT THIS PLAN:",
            "plan Three queues",
        ],
    );
}

#[test]
fn a_goal_is_the_users_and_what_the_client_or_a_subagent_adds_is_not() {
    let goal = |objective: &str, turn: Option<&str>| {
        event(
            json!({"type": "thread_goal_updated", "turnId": turn, "goal": {"objective": objective}}),
        )
    };
    let from_agent = |kind: &str, text: &str| {
        item(
            json!({"type": "agent_message", "content": [{"text": format!("Message Type: {kind}\nPayload:\n{text}")}]}),
        )
    };
    let records = [
        header(),
        said("user", "<some_new_context>\nPlugins\n</some_new_context>"),
        goal("Make the job pass", None),
        said(
            "user",
            "<codex_internal_context source=\"goal\">\nGo on\n</codex_internal_context>",
        ),
        said("assistant", "Working"),
        goal("Make the job pass", None),
        goal("The model's own goal", Some("t")),
        from_agent("MESSAGE", "Halfway"),
        from_agent("FINAL_ANSWER", "No findings"),
        said(
            "user",
            r#"<subagent_notification>{"status":{"completed":"One finding"}}</subagent_notification>"#,
        ),
        json!({"type": "compacted", "payload": {"message": "Another language model started to solve this:\nSo far"}}),
        user("<my_tag>Mine</my_tag>"),
    ];
    check(
        &records,
        &[
            "user Make the job pass",
            "assistant Working",
            "report No findings",
            "report One finding",
            "summary So far",
            "user <my_tag>Mine</my_tag>",
        ],
    );
    assert_eq!(read(lines(&records)).branch.unwrap(), "cart");
}

#[test]
fn code_mode_gives_each_call_once_with_or_without_its_event() {
    let fetched =
        json!({"content": [{"text": "Sent."}], "structuredContent": {"prompt": "# Handoff"}});
    check(
        &[
            header(),
            user("Fix it"),
            script(
                "1",
                "await tools.update_plan({plan: [\n  {step: 'Don\\'t ship', status: \"pending\"},\n]})",
            ),
            printed("1", "{}"),
            script(
                "2",
                "text(await tools.exec_command({cmd: `make test`, workdir: \"api\"}))",
            ),
            completed(json!({
                "type": "CommandExecution", "id": "e", "command": ["sh", "-c", "make test"],
                "cwd": "file:///shop/api", "exit_code": 2, "aggregated_output": "error: no table",
            })),
            printed("2", "error: no table"),
            script(
                "3",
                "text(await tools.exec_command({\"cmd\": \"pytest\", yield_time_ms: 10}))",
            ),
            printed("3", r#"{"session_id": 7, "output": "collecting\n"}"#),
            script("4", "text(await tools.write_stdin({session_id: 7}))"),
            printed("4", r#"{"exit_code": 1, "output": "E   assert 0"}"#),
            script(
                "5",
                "text((await tools.exec_command({cmd: 'npm test'})).output)",
            ),
            printed("5", "starting"),
            script(
                "6",
                "text(await tools.mcp__tomc__make_handoff({session: 'latest'}))",
            ),
            completed(
                json!({"type": "McpToolCall", "id": "m", "server": "tomc", "tool": "make_handoff", "result": fetched}),
            ),
            printed("6", "Sent."),
            completed(
                json!({"type": "CommandExecution", "id": "t", "command": ["tox"], "exit_code": 124}),
            ),
        ],
        &[
            "user Fix it",
            "todos Don't ship",
            "run cd api && make test: error: no table",
            "run pytest: E   assert 0",
            "run npm test Unknown",
            "use mcp__tomc__make_handoff Succeeded",
            "brief # Handoff",
            "run tox Unknown",
        ],
    );
}
