//! Claude Code's session files.

use serde_json::{Value, json};
use tomc_files::transcripts::skim;

use crate::support::{check, lines, outline, read, with, write};

fn claude(kind: &str, uuid: &str, parent: &str, content: Value) -> Value {
    let parent = Some(parent).filter(|parent| !parent.is_empty());
    let id = uuid.split('.').next();
    json!({
        "parentUuid": parent,
        "isSidechain": false,
        "type": kind,
        "uuid": uuid,
        "message": {"id": id, "content": content},
    })
}

fn tool_use(id: &str, name: &str, input: Value) -> Value {
    json!([{"type": "tool_use", "id": id, "name": name, "input": input}])
}

fn tool_result(id: &str, is_error: bool, content: &str) -> Value {
    json!([{"type": "tool_result", "tool_use_id": id, "is_error": is_error, "content": content}])
}

#[test]
fn claude_code_follows_the_live_branch_through_compactions_and_parallel_calls() {
    check(
        &[
            claude("user", "first", "", json!("Use Oracle")),
            claude("assistant", "a0", "first", json!("Oracle it is")),
            claude("user", "u1", "", json!("Set up the shop")),
            claude(
                "assistant",
                "a1.0",
                "u1",
                json!([
                    {"type": "thinking", "thinking": "hm"},
                    {"type": "text", "text": "Looking."},
                ]),
            ),
            claude(
                "assistant",
                "a1.1",
                "a1.0",
                tool_use("t1", "Bash", json!({"command": "make test"})),
            ),
            claude(
                "assistant",
                "a1.2",
                "a1.1",
                tool_use("t2", "Edit", json!({"file_path": "db.rs"})),
            ),
            claude("user", "r2", "a1.2", tool_result("t2", false, "ok")),
            claude(
                "user",
                "r1",
                "a1.1",
                tool_result("t1", true, "Exit code 2\nerror: no table"),
            ),
            claude(
                "assistant",
                "a1.3",
                "r1",
                json!([{"type": "text", "text": "Which database?"}]),
            ),
            claude("user", "dead", "a1.3", json!("MySQL")),
            claude(
                "assistant",
                "a2",
                "dead",
                tool_use("t3", "Write", json!({"file_path": "mysql.rs"})),
            ),
            claude("user", "u2", "a1.3", json!("SQLite")),
            claude("user", "u2", "a1.3", json!("SQLite")),
            json!({"type": "api-request-blob", "message": {"role": "user", "content": "SQLite"}}),
            json!({
                "type": "system",
                "subtype": "compact_boundary",
                "uuid": "c",
                "parentUuid": null,
                "logicalParentUuid": "u2",
            }),
            with(
                claude(
                    "user",
                    "s",
                    "c",
                    json!("This session is being continued.\n\nSummary:\nSo far"),
                ),
                json!({"isCompactSummary": true}),
            ),
            claude("user", "u3", "never-written", json!("Go on")),
            with(
                claude("user", "side", "u3", json!("A subagent's task")),
                json!({"isSidechain": true}),
            ),
        ],
        &[
            "user Set up the shop",
            "assistant Looking.\n\nWhich database?",
            "run make test: error: no table",
            "change db.rs Succeeded",
            "user SQLite",
            "summary So far",
            "user Go on",
        ],
    );
}

#[test]
fn claude_code_keeps_what_the_user_typed_anywhere_and_nothing_that_was_injected() {
    let refusal = "The user doesn't want to proceed with this tool use. \
        To tell you how to proceed, the user said:\nuse tabs";
    let limit = json!({"isApiErrorMessage": true, "error": "rate_limit"});
    check(
        &[
            with(
                claude("user", "m", "", json!("Caveat: local commands")),
                json!({"isMeta": true}),
            ),
            claude(
                "user",
                "c1",
                "m",
                json!("<command-name>/model</command-name><command-args>opus</command-args>"),
            ),
            claude(
                "user",
                "c2",
                "c1",
                json!("<local-command-stdout>Set model</local-command-stdout>"),
            ),
            claude(
                "user",
                "c3",
                "c2",
                json!("<command-name>/fix</command-name>\n<command-args>the cart</command-args>"),
            ),
            claude(
                "user",
                "u",
                "c3",
                json!(
                    "<ide_selection>x</ide_selection>Why <system-reminder>?\n\
                     <system-reminder>y</system-reminder>"
                ),
            ),
            claude(
                "assistant",
                "a",
                "u",
                tool_use("t", "Edit", json!({"file_path": "a.rs"})),
            ),
            claude("user", "r", "a", tool_result("t", true, refusal)),
            claude(
                "user",
                "i",
                "r",
                json!([{"type": "text", "text": "[Request interrupted by user for tool use]"}]),
            ),
            claude(
                "assistant",
                "b",
                "i",
                tool_use("k", "TaskCreate", json!({"subject": "Indent"})),
            ),
            json!({"type": "queue-operation", "operation": "enqueue", "content": "and no spaces"}),
            json!({"type": "queue-operation", "operation": "remove"}),
            json!({
                "type": "attachment",
                "uuid": "q",
                "parentUuid": "b",
                "attachment": {"type": "queued_command", "prompt": "and no spaces"},
            }),
            claude(
                "assistant",
                "d",
                "q",
                tool_use(
                    "l",
                    "TaskUpdate",
                    json!({"taskId": "1", "status": "completed"}),
                ),
            ),
            claude(
                "assistant",
                "e",
                "d",
                tool_use(
                    "h",
                    "Read",
                    json!({"file_path": "/x/tomc-handoff-1/brief.md"}),
                ),
            ),
            claude(
                "user",
                "f",
                "e",
                tool_result("h", false, "     1\t# Handoff\n     2\t  - one"),
            ),
            with(
                claude(
                    "assistant",
                    "g",
                    "f",
                    json!([{"type": "text", "text": "Resets at 3pm"}]),
                ),
                limit,
            ),
        ],
        &[
            "aside /fix the cart",
            "user Why <system-reminder>?",
            "change a.rs Declined",
            "correction use tabs",
            "interrupted",
            "todos Indent",
            "aside and no spaces",
            "todos ",
            "use Read Succeeded",
            "brief # Handoff\n  - one",
            "limit",
        ],
    );
}

#[test]
fn half_an_emoji_is_read_and_half_a_line_is_not() {
    let whole = lines(&[
        claude("user", "u", "", json!("cut HALF")),
        claude("user", "v", "u", json!("订单")),
    ])
    .replace("HALF", r"\ud83d");
    assert_eq!(outline(&read(&whole)), ["user cut \u{fffd}", "user 订单"]);
    for cut in 2..12 {
        assert_eq!(
            outline(&read(&whole.as_bytes()[..whole.len() - cut])),
            ["user cut \u{fffd}"]
        );
    }
}

#[test]
fn a_skim_of_a_long_file_has_its_opening_its_title_and_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    for preamble in [0, 300_000] {
        let mut records = vec![
            json!({"type": "file-history-snapshot", "snapshot": "x".repeat(preamble)}),
            claude("user", "0", "", json!("First words")),
        ];
        records.extend((1..3000).map(|n| {
            claude(
                "user",
                &n.to_string(),
                &(n - 1).to_string(),
                json!("Later words. ".repeat(20)),
            )
        }));
        records.push(with(
            claude("assistant", "end", "2999", json!("Limit reached")),
            json!({"isApiErrorMessage": true}),
        ));
        let chat = skim_as_listing(&write(folder.path(), "long.jsonl", lines(&records)))
            .unwrap()
            .remove(0);
        assert_eq!(
            (chat.name().unwrap().as_str(), chat.limit().is_some()),
            ("First words", true)
        );
        assert_eq!(chat.events.len() < 3000, preamble == 0);
        records.push(json!({"type": "custom-title", "customTitle": "Renamed"}));
        assert_eq!(
            skim_as_listing(&write(folder.path(), "long.jsonl", lines(&records))).unwrap()[0]
                .name()
                .unwrap(),
            "Renamed"
        );
    }
}

/// Reads a file's start and its last 128 KiB.
fn skim_as_listing(path: &std::path::Path) -> tomc_files::Result<Vec<tomc_engine::Transcript>> {
    let size = path.metadata()?.len();
    skim(path, size.saturating_sub(128 << 10))
}
