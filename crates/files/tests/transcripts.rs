//! Each client's format, as made-up records and the steps that they should give.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use tomc_engine::{Action, Outcome, Step, TodoState, Transcript};
use tomc_files::Error;
use tomc_files::transcripts::{Content, Pick, read_chat, read_chat_from, read_history, skim};

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn read(text: impl AsRef<[u8]>) -> Transcript {
    read_chat_from(text.as_ref(), Pick::Newest).unwrap().0
}

fn outline(chat: &Transcript) -> Vec<String> {
    let line = |step: &Step| match step {
        Step::User(text) => format!("user {text}"),
        Step::Correction(text) => format!("correction {text}"),
        Step::Aside(text) => format!("aside {text}"),
        Step::Assistant(text) => format!("assistant {text}"),
        Step::Plan(text) => format!("plan {text}"),
        Step::Summary(_) => "summary".to_owned(),
        Step::Brief(text) => format!("brief {text}"),
        Step::Interrupted => "interrupted".to_owned(),
        Step::Limit(_) => "limit".to_owned(),
        Step::Todos(list) => {
            let open = list.iter().filter(|todo| todo.state != TodoState::Closed);
            format!(
                "todos {}",
                open.map(|todo| &*todo.text).collect::<Vec<_>>().join(", ")
            )
        }
        Step::Call(action, outcome) => {
            let action = match action {
                Action::Run(command) => format!("run {command}"),
                Action::Use(tool) => format!("use {tool}"),
                Action::Change(files) => {
                    let paths = files.iter().map(|file| {
                        format!("{}{}", if file.is_deleted { "-" } else { "" }, file.path)
                    });
                    format!("change {}", paths.collect::<Vec<_>>().join(" "))
                }
            };
            match outcome {
                Outcome::Failed(error) => format!("{action}: {error}"),
                other => format!("{action} {other:?}"),
            }
        }
    };
    chat.events.iter().map(|event| line(&event.step)).collect()
}

/// Checks the steps, and that people's ways of saving a file change nothing.
#[track_caller]
fn check(records: &[Value], expected: &[&str]) {
    let text = lines(records);
    let chat = read(&text);
    assert_eq!(outline(&chat), expected);
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let pretty: String = records
        .iter()
        .map(|record| format!("{record:#}\n"))
        .collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let frames = text.split_inclusive('\n').map(|line| {
        ruzstd::encoding::compress_to_vec(
            line.as_bytes(),
            ruzstd::encoding::CompressionLevel::Fastest,
        )
    });
    let windows = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n"));
    for variant in [
        windows.into(),
        utf16,
        pretty.into(),
        gzip.finish().unwrap(),
        frames.flatten().collect(),
    ] {
        assert_eq!(read(variant), chat);
    }
}

fn claude(kind: &str, uuid: &str, parent: &str, content: Value) -> Value {
    let parent = Some(parent).filter(|parent| !parent.is_empty());
    let id = uuid.split('.').next();
    json!({"parentUuid": parent, "isSidechain": false, "type": kind, "uuid": uuid, "message": {"id": id, "content": content}})
}

fn with(mut record: Value, fields: Value) -> Value {
    record
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    record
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
                json!([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Looking."}]),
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
            json!({"type": "system", "subtype": "compact_boundary", "uuid": "c", "parentUuid": null, "logicalParentUuid": "u2"}),
            with(
                claude("user", "s", "c", json!("This session is being continued")),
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
            "summary",
            "user Go on",
        ],
    );
}

#[test]
fn claude_code_keeps_what_the_user_typed_anywhere_and_nothing_that_was_injected() {
    let refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse tabs";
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
                    "<ide_selection>x</ide_selection>Why <system-reminder>?\n<system-reminder>y</system-reminder>"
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
            json!({"type": "attachment", "uuid": "q", "parentUuid": "b", "attachment": {"type": "queued_command", "prompt": "and no spaces"}}),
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

fn event(payload: Value) -> Value {
    json!({"timestamp": "2026-05-01T10:00:00Z", "type": "event_msg", "payload": payload})
}

fn item(payload: Value) -> Value {
    json!({"timestamp": "2026-05-01T10:00:00Z", "type": "response_item", "payload": payload})
}

fn said(role: &str, text: &str) -> Value {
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
    let current = [("UserMessage", "text", "yes"), ("AgentMessage", "Text", "Done")].map(|(kind, block, text)| {
        event(json!({"type": "item_completed", "item": {"type": kind, "content": [{"type": block, "text": text}]}}))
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
    let error = read_chat_from(lines(&injected).as_bytes(), Pick::Newest).unwrap_err();
    assert_eq!(error.to_string(), "holds no message that TOMC recognises");
}

#[test]
fn codex_gives_commands_patches_plans_rollbacks_and_limits() {
    let call = |id: &str, name: &str, input: Value| {
        item(
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()}),
        )
    };
    let output = |id: &str, text: &str| {
        item(json!({"type": "function_call_output", "call_id": id, "output": text}))
    };
    let patch = "*** Begin Patch\n*** Update File: a.rs\n*** Move to: b.rs\n*** End Patch";
    check(
        &[
            event(
                json!({"type": "user_message", "message": "# Context from my IDE setup:\n## My request for Codex:\nFix it"}),
            ),
            call("1", "exec_command", json!({"cmd": "cargo test"})),
            output(
                "1",
                "Process running with session ID 7\nOutput:\nerror: first\n",
            ),
            call("2", "write_stdin", json!({"session_id": 7})),
            output("2", "Process exited with code 101\nOutput:\nerror: second"),
            call("3", "shell", json!({"command": ["bash", "-lc", "ls x"]})),
            output("3", r#"{"output":"gone","metadata":{"exit_code":1}}"#),
            item(
                json!({"type": "custom_tool_call", "call_id": "4", "name": "apply_patch", "input": patch}),
            ),
            event(
                json!({"type": "patch_apply_end", "call_id": "4", "success": true, "changes": {}}),
            ),
            event(
                json!({"type": "item_completed", "item": {"type": "CommandExecution", "id": "5", "command": ["sh", "-c", "make"], "exit_code": 0}}),
            ),
            call(
                "6",
                "update_plan",
                json!({"plan": [{"step": "Ship", "status": "pending"}, {"step": "Fix", "status": "completed"}]}),
            ),
            event(json!({"type": "user_message", "message": "Use MySQL"})),
            event(json!({"type": "agent_message", "message": "MySQL it is"})),
            event(json!({"type": "thread_rolled_back", "num_turns": 1})),
            event(
                json!({"type": "task_complete", "error": {"message": "Try later", "codex_error_info": "usage_limit_exceeded"}}),
            ),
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

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> std::path::PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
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
    let base = json!({"id": "child", "history_base": {"thread_id": "parent", "end_byte_offset": shared.len()}});
    let fork = write(
        home.path(),
        "sessions/2026/05/01/rollout-2-child.jsonl",
        lines(&[header(base), said("user", "Own")]),
    );
    let (chat, _) = read_chat(&fork, Pick::Newest).unwrap();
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
fn gemini_replays_replacements_rewinds_and_patches_but_keeps_what_a_compression_removes() {
    let message = |id: &str, kind: &str, text: &str| json!({"id": id, "type": kind, "content": [{"text": text}]});
    let result = json!([{"functionResponse": {"response": {"output": "Output: FAIL cart\nExit Code: 1\nProcess Group PGID: 5"}}}]);
    let call = |status: &str| json!({"toolCalls": [{"id": "c", "name": "run_shell_command", "args": {"command": "npm test"}, "status": status, "result": result}]});
    check(
        &[
            json!({"sessionId": "s", "projectHash": "h"}),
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
            message("7", "user", "Never mind"),
            json!({"$patch": {"updates": [{"id": "6", "content": "Use SQLite"}], "removeIds": ["7"]}}),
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
            "summary",
            "limit",
        ],
    );
}

#[test]
fn cursor_is_read_from_its_transcripts_and_its_database() {
    let turn = |role: &str, content: Value| json!({"role": role, "message": {"content": content}});
    check(
        &[
            turn(
                "user",
                json!([{"type": "text", "text": "<open_files>a</open_files>\n<user_query>\nAdd a cart\n</user_query>"}]),
            ),
            turn(
                "assistant",
                json!([{"type": "text", "text": "[REDACTED]"}, {"type": "tool_use", "name": "Write", "input": {"path": "cart.ts"}}]),
            ),
            turn(
                "assistant",
                json!([{"type": "text", "text": "Added.\n\n[REDACTED]"}]),
            ),
        ],
        &[
            "user Add a cart",
            "change cart.ts Unknown",
            "assistant Added.",
        ],
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("what? #1.vscdb");
    let database = rusqlite::Connection::open(&path).unwrap();
    database
        .execute_batch(
            "PRAGMA journal_mode = WAL; CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)",
        )
        .unwrap();
    let tool = json!({"name": "run_terminal_cmd", "rawArgs": r#"{"command":"make"}"#, "status": "completed", "result": r#"{"output":"no rule","exitCode":2}"#});
    for (key, value) in [
        (
            "composerData:c",
            json!({"name": "Cart", "fullConversationHeadersOnly": [{"bubbleId": "z"}, {"bubbleId": "a"}]}),
        ),
        ("composerData:empty", json!({})),
        (
            "bubbleId:c:a",
            json!({"type": 2, "text": "Building", "toolFormerData": tool}),
        ),
        ("bubbleId:c:z", json!({"type": 1, "text": "Build it"})),
    ] {
        database
            .execute(
                "INSERT INTO cursorDiskKV VALUES (?, ?)",
                (key, value.to_string().into_bytes()),
            )
            .unwrap();
    }
    let expected = ["user Build it", "assistant Building", "run make: no rule"];
    assert_eq!(
        outline(&read_chat(&path, Pick::Id("c")).unwrap().0),
        expected
    );
    drop(database);
    assert_eq!(
        outline(&read_chat(&path, Pick::Like("cart")).unwrap().0),
        expected
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn opencode_gives_the_same_from_its_database_and_its_export() {
    let tool = |state: Value| json!({"type": "tool", "tool": "bash", "state": with(state, json!({"input": {"command": "make"}}))});
    let text = |text: &str| json!({"type": "text", "text": text});
    let refusal = "The user rejected permission to use this specific tool call with the following feedback: use just";
    let messages = [
        (
            json!({"role": "user", "summary": {"diffs": []}}),
            vec![
                text("Build it"),
                with(text("A file's text"), json!({"synthetic": true})),
            ],
        ),
        (
            json!({"role": "assistant"}),
            vec![tool(
                json!({"status": "completed", "output": "no rule", "metadata": {"exit": 2}}),
            )],
        ),
        (
            json!({"role": "assistant", "summary": true}),
            vec![text("So far")],
        ),
        (
            json!({"role": "assistant"}),
            vec![
                text("Again"),
                tool(json!({"status": "error", "error": refusal})),
            ],
        ),
        (json!({"role": "user", "id": "m4"}), vec![text("Undone")]),
    ];
    let expected = [
        "user Build it",
        "run make: no rule",
        "summary",
        "assistant Again",
        "run make Declined",
        "correction use just",
    ];
    let exported: Vec<Value> = messages
        .iter()
        .map(|(info, parts)| json!({"info": info, "parts": parts}))
        .collect();
    check(
        &[json!({"info": {"id": "s", "revert": {"messageID": "m4"}}, "messages": exported})],
        &expected,
    );

    let folder = tempfile::tempdir().unwrap();
    let database = rusqlite::Connection::open(folder.path().join("opencode.db")).unwrap();
    database.execute_batch(
        r#"CREATE TABLE session (id, parent_id, directory, title, revert); CREATE TABLE message (id, session_id, time_created, data);
        CREATE TABLE part (id, message_id, data); INSERT INTO session VALUES ('s', NULL, '/p', 'New session - 2026', '{"messageID":"m4"}')"#,
    ).unwrap();
    for ((info, parts), number) in messages.iter().zip(0..) {
        database
            .execute(
                "INSERT INTO message VALUES ('m' || ?1, 's', ?1, ?2)",
                (number, info.to_string()),
            )
            .unwrap();
        for (part, place) in parts.iter().zip(0..) {
            database
                .execute(
                    "INSERT INTO part VALUES (?, 'm' || ?, ?)",
                    (place, number, part.to_string()),
                )
                .unwrap();
        }
    }
    assert_eq!(
        outline(
            &read_chat(&folder.path().join("opencode.db"), Pick::Id("s"))
                .unwrap()
                .0
        ),
        expected
    );
    assert_eq!(
        skim(&folder.path().join("opencode.db")).unwrap()[0]
            .name()
            .unwrap(),
        "Build it"
    );
}

fn chatgpt(title: &str, time: u64) -> Value {
    let node = |parent: &str, role: &str, parts: Value| json!({"parent": parent, "message": {"author": {"role": role}, "recipient": "all", "content": {"parts": parts}}});
    let mut search = node("sqlite", "assistant", json!(["search(…)"]));
    search["message"]["recipient"] = json!("browser");
    json!({"title": title, "create_time": time, "current_node": "answer", "mapping": {
        "root": {"parent": null, "message": null},
        "mysql": node("root", "user", json!(["Use MySQL"])),
        "sqlite": node("root", "user", json!([{"asset_pointer": "image"}, format!("Use SQLite for {title}")])),
        "search": search,
        "answer": node("search", "assistant", json!(["Fine.\u{e200}cite\u{e202}turn0\u{e201}"])),
    }})
}

#[test]
fn exports_follow_the_live_branch_in_json_in_a_zip_and_in_a_folder() {
    check(
        &[json!([chatgpt("cart", 1)])],
        &["user Use SQLite for cart", "assistant Fine."],
    );
    let message = |uuid: &str, parent: &str, sender: &str, text: &str| json!({"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "text": "thinking too", "content": [{"type": "thinking", "text": "hm"}, {"type": "text", "text": text}]});
    let branches = [
        message("1", "root", "human", "Use MySQL"),
        message("2", "root", "human", "Use SQLite"),
        message("3", "2", "assistant", "Fine."),
    ];
    check(
        &[json!([{"uuid": "c", "name": "", "chat_messages": branches}])],
        &["user Use SQLite", "assistant Fine."],
    );

    let folder = tempfile::tempdir().unwrap();
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(folder.path().join("export.zip")).unwrap());
    for (name, chats) in [
        (
            "conversations-000.json",
            json!([chatgpt("new", 9), chatgpt("old", 1)]),
        ),
        ("conversations-001.json", json!([chatgpt("middle", 5)])),
    ] {
        zip.start_file(
            format!("export/{name}"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.write_all(chats.to_string().as_bytes()).unwrap();
        write(folder.path(), name, chats.to_string());
    }
    zip.finish().unwrap();
    for path in [folder.path().join("export.zip"), folder.path().to_owned()] {
        let title = |pick| {
            read_chat(&path, pick)
                .map(|(chat, count)| format!("{} of {count}", chat.title.unwrap()))
                .unwrap()
        };
        assert_eq!(
            [Pick::Newest, Pick::Like("MIDD")].map(title),
            ["new of 3", "middle of 3"]
        );
        let Content::Chats(chats) = read_history(&path).unwrap() else {
            panic!("an export was taken for text")
        };
        assert_eq!(
            chats
                .iter()
                .map(|chat| chat.name().unwrap())
                .collect::<Vec<_>>(),
            ["old", "middle", "new"]
        );
    }
}

#[test]
fn other_json_is_no_transcript() {
    let folder = tempfile::tempdir().unwrap();
    for text in [
        r#"{"type":"user","message":"logged in"}"#,
        r#"[{"role":"user","content":"{\"parentUuid\":1,\"sessionId\":2}"}]"#,
        "[INFO] started",
    ] {
        assert!(
            matches!(read_history(&write(folder.path(), "log", text)).unwrap(), Content::Text(read) if read == text)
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
        let chat = skim(&write(folder.path(), "long.jsonl", lines(&records)))
            .unwrap()
            .remove(0);
        assert_eq!(
            (chat.name().unwrap().as_str(), chat.limit().is_some()),
            ("First words", true)
        );
        assert_eq!(chat.events.len() < 3000, preamble == 0);
        records.push(json!({"type": "custom-title", "customTitle": "Renamed"}));
        assert_eq!(
            skim(&write(folder.path(), "long.jsonl", lines(&records))).unwrap()[0]
                .name()
                .unwrap(),
            "Renamed"
        );
    }
}

#[test]
fn a_fault_in_an_export_is_told_by_its_cause() {
    let export = |text: &[u8], end: &str| {
        let start = br#"[{"chat_messages": [{"sender": "human", "text": ""#;
        read_chat_from(
            [start, text, end.as_bytes()].concat().as_slice(),
            Pick::Newest,
        )
    };
    let end = r#""}]}]"#;
    assert!(matches!(
        export(b"caf\xe9", end),
        Err(Error::UnknownEncoding)
    ));
    assert!(matches!(
        export(b"cafe", r#""}}"#),
        Err(Error::Syntax { line: 1, .. })
    ));
    assert!(matches!(
        export(&"好".as_bytes()[..2], ""),
        Err(Error::Damaged(_))
    ));

    // This is long enough for some character to lie across the end of a buffer.
    let long = "好".repeat(400_000);
    let (chat, _) = export(long.as_bytes(), end).unwrap();
    assert_eq!(chat.events[0].step.said(), Some(long.as_str()));
}
