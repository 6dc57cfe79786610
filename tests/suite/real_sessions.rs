//! Handoffs from what the real clients record in plan mode, at a question, at a timeout and at a
//! usage limit. `make test-clients` runs these.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::clients::Bench;
use crate::support::wait_until;

const REQUEST: &str = "Add a queue for the thumbnails.";
const QUESTION: &str = "Which store should it use?";
const FIRST_CHOICE: &str = "Redis";
const LAST_CHOICE: &str = "Beanstalk";
const ANSWER: &str = "Only SQLite will do";
const PLAN: &str = "Keep the jobs in a table named outbox.";

/// The brief of the client's latest session, or else the error.
fn brief_of(bench: &Bench, client: &str) -> String {
    bench.home.handoff_in("shop", client, &[])
}

#[track_caller]
fn assert_handed_off(bench: &Bench, client: &str, facts: &[&str]) {
    let brief = brief_of(bench, client);
    for fact in facts {
        assert!(brief.contains(fact), "{fact} is not in {brief}");
    }
}

/// Talks to a client in lines of JSON, as an editor does. `reply_to` gives the lines to send for
/// each one that comes, or nothing once the work is over.
fn converse(
    bench: &Bench,
    program: &str,
    arguments: &[&str],
    first: Value,
    mut reply_to: impl FnMut(&Value) -> Option<Vec<Value>>,
) {
    let mut command = bench.command(program);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut client = command.spawn().unwrap();
    let mut input = client.stdin.take().unwrap();
    let mut lines = BufReader::new(client.stdout.take().unwrap()).lines();
    writeln!(input, "{first}").unwrap();
    while let Some(replies) =
        reply_to(&serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap())
    {
        for reply in replies {
            writeln!(input, "{reply}").unwrap();
        }
    }
    drop(input);
    lines.for_each(drop);
    client.wait().unwrap();
}

fn questions() -> Value {
    let options =
        [FIRST_CHOICE, LAST_CHOICE].map(|label| json!({"label": label, "description": label}));
    json!({"questions": [{"question": QUESTION, "header": "Store", "options": options}]})
}

#[test]
#[ignore = "needs the real client"]
fn claude_code_asks_a_question_and_has_its_plan_approved() {
    let bench = Bench::new();
    let mut asked = questions();
    asked["questions"][0]["multiSelect"] = json!(false);
    bench.model.will(
        &[
            ("AskUserQuestion", asked),
            ("ExitPlanMode", json!({"plan": PLAN})),
        ],
        false,
    );
    let arguments = [
        "-p",
        "--verbose",
        "--input-format=stream-json",
        "--output-format=stream-json",
        "--permission-prompt-tool=stdio",
        "--permission-mode=plan",
    ];
    let request = json!({"type": "user", "message": {"role": "user", "content": REQUEST}});
    converse(
        &bench,
        "claude",
        &arguments,
        request,
        |line| match line["type"].as_str()? {
            "result" => None,
            "control_request" => {
                let mut input = line["request"]["input"].clone();
                if line["request"]["tool_name"] == "AskUserQuestion" {
                    input["answers"] = json!({QUESTION: ANSWER});
                }
                let decision = json!({"behavior": "allow", "updatedInput": input});
                let response = json!({"subtype": "success", "request_id": line["request_id"], "response": decision});
                Some(vec![
                    json!({"type": "control_response", "response": response}),
                ])
            }
            _ => Some(Vec::new()),
        },
    );
    assert_handed_off(&bench, "claude-code", &[REQUEST, QUESTION, ANSWER, PLAN]);
}

#[test]
#[ignore = "needs the real client"]
fn codex_asks_a_question_and_proposes_a_plan() {
    let bench = Bench::new();
    let mut asked = questions();
    asked["questions"][0]["id"] = json!("store");
    bench.model.will(&[("request_user_input", asked)], false);
    bench
        .model
        .will_end_with(&format!("<proposed_plan>\n{PLAN}\n</proposed_plan>"));
    let hello = json!({"clientInfo": {"name": "editor", "version": "1"}, "capabilities": {"experimentalApi": true}});
    let first = json!({"id": "hello", "method": "initialize", "params": hello});
    converse(&bench, "codex", &["app-server"], first, |line| {
        assert!(line["error"].is_null(), "{line}");
        Some(match line["method"].as_str().or(line["id"].as_str())? {
            "hello" => vec![
                json!({"method": "initialized"}),
                json!({"id": "thread", "method": "thread/start", "params": {}}),
            ],
            "thread" => {
                let turn = json!({
                    "threadId": line["result"]["thread"]["id"],
                    "input": [{"type": "text", "text": REQUEST}],
                    "collaborationMode": {"mode": "plan", "settings": {"model": "mock"}},
                });
                vec![json!({"id": "turn", "method": "turn/start", "params": turn})]
            }
            "item/tool/requestUserInput" => {
                vec![
                    json!({"id": line["id"], "result": {"answers": {"store": {"answers": [ANSWER]}}}}),
                ]
            }
            "turn/completed" => return None,
            _ => Vec::new(),
        })
    });
    assert_handed_off(&bench, "codex", &[REQUEST, QUESTION, ANSWER, PLAN]);
    assert!(!brief_of(&bench, "codex").contains("proposed_plan"));
}

#[test]
#[ignore = "needs the real client"]
fn gemini_writes_a_plan_and_leaves_plan_mode() {
    let bench = Bench::new();
    let calls = [
        (
            "write_file",
            json!({"file_path": "queue.md", "content": PLAN}),
        ),
        ("exit_plan_mode", json!({"plan_filename": "queue.md"})),
    ];
    bench.model.will(&calls, false);
    bench.must(
        "gemini",
        &[
            "-m",
            "gemini-2.5-pro",
            "--approval-mode",
            "plan",
            "-p",
            REQUEST,
        ],
    );
    assert_handed_off(&bench, "gemini", &[REQUEST, PLAN]);
}

/// In the client's own terminal interface, the model asks with `tool`, the user takes the first
/// choice, and the model then refuses for a usage limit.
fn answers_in_the_terminal_and_meets_a_limit(
    client: &str,
    arguments: &[&str],
    tool: &str,
    asked: Value,
) {
    let bench = Bench::new();
    bench.model.will(&[(tool, asked)], true);
    let mut terminal = bench
        .command_in_terminal(client, arguments)
        .spawn()
        .unwrap();
    let mut keys = terminal.stdin.take().unwrap();
    let mut screen = terminal.stdout.take().unwrap();
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains(LAST_CHOICE) {
        let mut more = [0; 4096];
        let count = screen.read(&mut more).unwrap();
        assert!(count > 0, "{}", String::from_utf8_lossy(&shown));
        shown.extend(&more[..count]);
    }
    std::thread::spawn(move || std::io::copy(&mut screen, &mut std::io::sink()));
    // A dialog that has only just been drawn may not take keys yet.
    wait_until("the answer", || {
        keys.write_all(b"\r").unwrap();
        brief_of(&bench, client).contains(FIRST_CHOICE)
    });
    // At its quota Gemini CLI asks what to do, and the second choice is to stop. Anywhere else a
    // digit sends nothing.
    wait_until("the limit", || {
        keys.write_all(b"2").unwrap();
        bench.home.data(&["sessions"])["sessions"][0]["state"] == "limited"
    });
    assert_handed_off(&bench, client, &[REQUEST, QUESTION, FIRST_CHOICE]);
    // The time limit's program passes this signal on to the terminal.
    bench
        .home
        .command("kill")
        .arg(terminal.id().to_string())
        .status()
        .unwrap();
    terminal.wait().unwrap();
}

#[test]
#[ignore = "needs the real client"]
fn gemini_asks_a_question_and_meets_its_quota_in_its_terminal() {
    let mut asked = questions();
    asked["questions"][0]["type"] = json!("choice");
    let arguments = ["-m", "gemini-2.5-pro", "-i", REQUEST];
    answers_in_the_terminal_and_meets_a_limit("gemini", &arguments, "ask_user", asked);
}

#[test]
#[ignore = "needs the real client"]
fn opencode_asks_a_question_in_plan_mode_and_meets_a_limit_in_its_terminal() {
    let arguments = ["--agent", "plan", "--prompt", REQUEST];
    answers_in_the_terminal_and_meets_a_limit("opencode", &arguments, "question", questions());
}

/// The tests fail, and hang when they are run again. `hanging` is the second call.
fn keeps_a_failure_past_a_timeout(client: &str, tool: &str, field: &str, mut hanging: Value) {
    let bench = Bench::new();
    let script = "[ -f ran ] && sleep 20; touch ran; echo 'error: the queue is full'; exit 1";
    bench.home.write("shop/test.sh", script);
    hanging[field] = json!("sh test.sh");
    bench.turn(
        client,
        REQUEST,
        &[(tool, json!({field: "sh test.sh"})), (tool, hanging)],
    );
    // Claude Code waits for the second run in the background, and then reports only its exit code.
    let error = match client {
        "claude-code" => "failed with exit code 1",
        _ => "error: the queue is full",
    };
    assert_handed_off(&bench, client, &[REQUEST, error]);
}

#[test]
#[ignore = "needs the real client"]
fn claude_code_times_out() {
    keeps_a_failure_past_a_timeout("claude-code", "Bash", "command", json!({"timeout": 1000}));
}

#[test]
#[ignore = "needs the real client"]
fn codex_stops_waiting() {
    keeps_a_failure_past_a_timeout(
        "codex",
        "exec_command",
        "cmd",
        json!({"yield_time_ms": 500}),
    );
}

#[test]
#[ignore = "needs the real client"]
fn gemini_times_out() {
    keeps_a_failure_past_a_timeout("gemini", "run_shell_command", "command", json!({}));
}

#[test]
#[ignore = "needs the real client"]
fn opencode_times_out() {
    keeps_a_failure_past_a_timeout("opencode", "bash", "command", json!({"timeout": 1000}));
}

/// The model writes a file with `tool`, and then refuses for a usage limit.
fn keeps_the_request_at_a_limit(client: &str, tool: &str, path_field: &str, more_facts: &[&str]) {
    let bench = Bench::new();
    let file = json!({path_field: bench.home.path("shop/queue.rs"), "content": "fn main() {}"});
    bench.model.will(&[(tool, file)], true);
    bench.prompt(client, REQUEST);
    assert_handed_off(
        &bench,
        client,
        &[&[REQUEST, "queue.rs"], more_facts].concat(),
    );
}

/// Without its terminal interface, Gemini CLI does not record the error itself.
#[test]
#[ignore = "needs the real client"]
fn gemini_meets_its_quota() {
    keeps_the_request_at_a_limit("gemini", "write_file", "file_path", &[]);
}

#[test]
#[ignore = "needs the real client"]
fn opencode_meets_a_limit() {
    keeps_the_request_at_a_limit("opencode", "write", "filePath", &["usage limit"]);
}
