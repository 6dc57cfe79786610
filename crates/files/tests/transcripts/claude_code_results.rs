//! What Claude Code records in results and notices: outcomes, answers, plans and reports.

use serde_json::{Value, json};
use tomc_engine::WorkState;

use crate::support::{check, lines, outline, read, with};

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "cwd": "/shop", "message": {"content": content.into()}})
}

fn call(id: &str, name: &str, input: Value) -> Value {
    let block = json!({"type": "tool_use", "id": id, "name": name, "input": input});
    json!({"type": "assistant", "message": {"content": [block]}})
}

fn bash(id: &str, command: &str) -> Value {
    call(id, "Bash", json!({"command": command}))
}

fn result(id: &str, text: &str) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": id, "content": text}]))
}

fn error(id: &str, text: &str) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": true}]))
}

fn queue(operation: &str, text: Option<&str>) -> Value {
    json!({"type": "queue-operation", "operation": operation, "content": text})
}

fn delivered(text: &str) -> Value {
    json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}})
}

fn notice(task: &str, status: &str, more: &str) -> String {
    format!(
        "<task-notification>\n<task-id>{task}</task-id>\n<status>{status}</status>\n{more}\n</task-notification>\nSee the file."
    )
}

#[test]
fn a_command_has_no_outcome_until_the_client_gives_one() {
    let progress = "<task_id>b5</task_id>\n<status>completed</status>\n<exit_code>0</exit_code>\n<output>\n1 failed\n</output>";
    check(
        &[
            user("Test it"),
            bash("1", "make test"),
            result(
                "1",
                "Command did not complete in time and was moved to the background (ID: b1).",
            ),
            bash("2", "make lint"),
            result(
                "2",
                "Command was manually backgrounded by user with ID: b2. Output is in a file.",
            ),
            bash("3", "pytest | tail"),
            result("3", "Command running in background with ID: b3."),
            bash("4", "npm test"),
            result("4", "Command running in background with ID: b4."),
            bash("5", "tox | tail"),
            result("5", "Command running in background with ID: b5."),
            delivered(&notice(
                "b1",
                "failed",
                "<summary>It failed with exit code 2</summary>",
            )),
            user(notice(
                "b2",
                "completed",
                "<summary>It completed (exit code 0)</summary>",
            )),
            user(notice("b3", "completed", "")),
            user(notice("b4", "killed", "")),
            user(notice("b5", "completed", "")),
            call("6", "TaskOutput", json!({"task_id": "b5"})),
            result("6", progress),
            bash("7", "cargo test"),
            error("7", "Exit code 143\nCommand timed out after 2m 0s"),
            bash("8", "cargo test"),
            error("8", "[Tool call skipped: the turn ended.]"),
            with(bash("9", "cargo test"), json!({"cwd": "/shop/api"})),
            error("9", "<tool_use_error>Blocked</tool_use_error>"),
        ],
        &[
            "user Test it",
            "run make test: It failed with exit code 2",
            "run make lint Succeeded",
            "run pytest | tail Hidden",
            "run npm test Unknown",
            "run tox | tail: 1 failed",
            "use TaskOutput Succeeded",
            "run cargo test Unknown",
            "run cargo test Declined",
            "run cd api && cargo test Declined",
        ],
    );
}

#[test]
fn an_answer_comes_with_its_question_in_any_wording() {
    let questions = json!({"questions": [{"question": "Which store?"}, {"question": "多大？"}]});
    let fields = json!({"toolUseResult": {
        "answers": {"Which store?": "Files"},
        "annotations": {"Which store?": {"notes": "in ./data"}},
    }});
    check(
        &[
            user("Add a queue"),
            call("1", "AskUserQuestion", questions.clone()),
            result(
                "1",
                r#"Here is the reply: "Which store?"="Not "Redis", please", "多大？"="十个". Go on."#,
            ),
            call("2", "AskUserQuestion", questions),
            with(result("2", "The user answered."), fields),
        ],
        &[
            "user Add a queue",
            "use AskUserQuestion Succeeded",
            "aside Which store? → Not \"Redis\", please\n多大？ → 十个",
            "use AskUserQuestion Succeeded",
            "aside Which store? → Files; in ./data",
        ],
    );
}

#[test]
fn a_plan_is_a_proposal_until_it_is_approved() {
    let fresh_start = "Implement the following plan:\n\n# Cap\nAt nine\n\nRead the old transcript.\n\n\
        User feedback on this plan: keep it short";
    check(
        &[
            user("Plan it"),
            call("1", "ExitPlanMode", json!({"plan": "Use Redis"})),
            error(
                "1",
                "The user doesn't want to proceed. To tell you how, the user said:\nno Redis",
            ),
            call(
                "2",
                "Write",
                json!({"file_path": "/.claude/plans/a.md", "content": "Use files"}),
            ),
            call("3", "ExitPlanMode", json!({})),
            result("3", "User has approved exiting plan mode."),
            with(user(fresh_start), json!({"planContent": "# Cap\nAt nine"})),
        ],
        &[
            "user Plan it",
            "proposal Use Redis",
            "use ExitPlanMode Declined",
            "correction no Redis",
            "change /.claude/plans/a.md Unknown",
            "use ExitPlanMode Succeeded",
            "plan Use files",
            "user Implement the following plan:\n\n# Cap",
            "plan # Cap\nAt nine",
            "aside keep it short",
        ],
    );
}

#[test]
fn what_other_agents_send_is_a_report_and_never_the_users() {
    let finished = notice("a1", "completed", "<result>The cache leaks.</result>");
    let team = "<teammate-message teammate_id=\"a\">\nUse a ring.\n</teammate-message>\n\n\
        <teammate-message teammate_id=\"a\">\n{\"type\":\"idle_notification\"}\n</teammate-message>";
    let summary = "This session is being continued from before.\n\nAnalysis:\nLet me think.\n\nSummary:\nThe cart is done.\n\n\
        If you need specific details from before compaction, read the file.\nPlease continue the conversation from there.";
    check(
        &[
            user("Review it"),
            call("1", "Task", json!({})),
            result(
                "1",
                "No bugs.\nagentId: a0 (for resuming)\n<usage>5</usage>",
            ),
            call("2", "Agent", json!({})),
            result("2", "Async agent launched successfully.\nagentId: a1"),
            queue("enqueue", Some(&finished)),
            queue("enqueue", Some("and be quick")),
            queue("remove", None),
            queue("enqueue", Some("/model")),
            queue("remove", None),
            queue("remove", None),
            delivered("and be quick"),
            delivered(&finished),
            user(team),
            user(
                "Another Claude session sent a message:\n<cross-session-message from=\"b\">Pushed.</cross-session-message>",
            ),
            user("<system-note>Be brief.</system-note>"),
            with(user("Carry on"), json!({"origin": {"kind": "coordinator"}})),
            with(user(summary), json!({"isCompactSummary": true})),
            user("Why is <agent-message> empty?"),
        ],
        &[
            "user Review it",
            "use Task Succeeded",
            "report No bugs.",
            "use Agent Succeeded",
            "aside and be quick",
            "report The cache leaks.",
            "report Use a ring.",
            "report Pushed.",
            "summary The cart is done.",
            "user Why is <agent-message> empty?",
        ],
    );
}

#[test]
fn a_long_report_keeps_both_its_ends() {
    let report = format!(
        "First.\n\n{}Last.",
        "A finding of no note.\n\n".repeat(5000)
    );
    let records = [
        user("Review it"),
        call("1", "Task", json!({})),
        result("1", &report),
    ];
    let kept = outline(&read(lines(&records))).remove(2);
    assert!(kept.starts_with("report First.") && kept.ends_with("Last.") && kept.len() < 9000);
}

#[test]
fn words_beside_the_result_of_a_parallel_call_are_kept() {
    let linked = |record: Value, uuid: &str, parent: Option<&str>| {
        with(record, json!({"uuid": uuid, "parentUuid": parent}))
    };
    let allowed = json!([{"type": "tool_result", "tool_use_id": "1"}, {"type": "text", "text": "and test it"}]);
    check(
        &[
            linked(user("Rename it"), "u", None),
            linked(
                call("1", "Edit", json!({"file_path": "a.rs"})),
                "a",
                Some("u"),
            ),
            linked(
                call("2", "Edit", json!({"file_path": "b.rs"})),
                "b",
                Some("a"),
            ),
            linked(user(allowed), "c", Some("a")),
            linked(result("2", "ok"), "d", Some("b")),
        ],
        &[
            "user Rename it",
            "change a.rs Succeeded",
            "change b.rs Succeeded",
            "aside and test it",
        ],
    );
}

#[test]
fn tasks_have_the_numbers_that_the_client_gives_them() {
    let mut records = vec![user("Build it")];
    for (subject, number) in [("Read", 1), ("Ask", 2), ("Branch", 1), ("Ship", 7)] {
        records.push(call(subject, "TaskCreate", json!({"subject": subject})));
        records.push(result(
            subject,
            &format!("Task #{number} created successfully"),
        ));
    }
    records.push(call(
        "u",
        "TaskUpdate",
        json!({"taskId": "7", "status": "completed"}),
    ));
    assert_eq!(
        outline(&read(lines(&records)))[4..],
        ["todos Branch, Ship", "todos Branch"]
    );
}

#[test]
fn the_branch_is_the_latest_that_a_record_or_a_checkout_names() {
    let on = |branch: &str, record: Value| with(record, json!({"gitBranch": branch}));
    let records = [
        on("main", user("Branch off")),
        bash("1", "git checkout -b cart"),
        on("main", result("1", "Switched to a new branch 'cart'")),
        on("hotfix", user("I have switched")),
        on("HEAD", user("I am bisecting")),
    ];
    let branch_after = |count: usize| {
        WorkState::of(&read(lines(&records[..count])), &[])
            .branch
            .unwrap()
    };
    assert_eq!([1, 3, 5].map(branch_after), ["main", "cart", "hotfix"]);
    assert_eq!(read(lines(&records)).branch.unwrap(), "hotfix");
}
