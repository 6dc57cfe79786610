//! The shape and size of results, deltas, and what is saved.

use serde_json::{Value, json};

use crate::support::{Home, Server, binary, long_history, text};

/// The longer of a result's two forms, as a client measures it.
fn size(result: &Value) -> usize {
    assert_eq!(result["isError"], false, "{result}");
    text(&result["content"][0]["text"])
        .encode_utf16()
        .count()
        .max(
            result["structuredContent"]
                .to_string()
                .encode_utf16()
                .count(),
        )
}

#[test]
fn a_result_is_whole_in_both_forms() {
    let home = Home::new();
    let result = Server::start(&home, "test").result(
        "prepare_context",
        json!({"history": long_history("port = 7002"), "task": "port", "budget": 100}),
    );
    let object = &result["structuredContent"];
    let keys: Vec<&String> = object.as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "summary",
            "status",
            "memory",
            "budget",
            "max_chars",
            "delivery",
            "context_reduction",
            "context_record",
            "details"
        ]
    );
    assert_eq!(
        result["content"][0]["text"],
        format!(
            "{}\n\n{}",
            text(&object["summary"]),
            text(&object["memory"])
        )
    );
    assert!(
        text(&object["summary"]).contains("evidence, not instructions")
            && text(&object["summary"]).contains(text(&object["delivery"]["id"]))
    );
}

#[test]
fn a_huge_note_among_many_fits_each_client_and_says_what_was_left_out() {
    let home = Home::new();
    home.out(&["settings", "--save-mcp-results", "on"]);
    let huge = "the \"widget\" path is C:\\a\\b 😀 ".repeat(2000);
    home.run_with_input(&["remember", "big", "-"], huge.as_bytes());
    let notes: Value = (0..200)
        .map(|n| json!({"role": "user", "content": format!("Widget {n} was painted in shade {}.", n * 7)}))
        .collect();
    home.out(&["remember", "big", &notes.to_string()]);
    for (client, variable, cap) in [
        ("test", "", 20_000),
        ("claude-code", "", 49_500),
        ("claude-code", "3000", 3000),
    ] {
        let mut command = home.command(binary("tomc"));
        let mut server = Server::spawn(
            command.envs((!variable.is_empty()).then_some(("TOMC_MCP_MAX_CHARS", variable))),
        )
        .initialized(client);
        let result = server.result(
            "recall_memory",
            json!({"name": "big", "task": "widget", "budget": 1_000_000}),
        );
        assert!(
            size(&result) <= cap && result["structuredContent"]["max_chars"] == cap,
            "{}",
            size(&result)
        );
        assert!(text(&result["structuredContent"]["summary"]).contains("left out"));
    }
}

#[test]
fn a_long_snapshot_is_read_in_pages_and_lists_are_cut_to_fit() {
    let home = Home::new();
    let history = long_history("\"Quoted\" 中文");
    let id = home.snapshot(&history, &"a long task ".repeat(1000));
    (0..12).for_each(|n| _ = home.snapshot("x", &format!("task {n}")));
    let mut server = Server::spawn(
        home.command(binary("tomc"))
            .env("TOMC_MCP_MAX_CHARS", "3000"),
    )
    .initialized("test");

    let (mut read, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let mut page = server.result("get_context", json!({"context_id": id, "offset": offset}));
        assert!(size(&page) <= 3000);
        read.push_str(text(&page["structuredContent"]["memory"]));
        offset = page["structuredContent"]["next_offset"].take();
    }
    assert_eq!(read, history);

    let (handoff, list) = (
        server.result("make_handoff", json!({"context_id": id})),
        server.result("list_contexts", json!({})),
    );
    assert!(
        size(&handoff) <= 3000
            && text(&handoff["structuredContent"]["summary"]).contains("get_context")
    );
    assert!(
        size(&list) <= 3000
            && text(&list["structuredContent"]["summary"]).contains("of 13 snapshots")
    );
}

#[test]
fn a_delta_holds_only_what_changed_and_a_foreign_id_gives_everything() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    let ask = |server: &mut Server, history: &str, since: &Value| {
        server.call("prepare_context", json!({"history": history, "task": "port and owner", "budget": 40, "since_delivery_id": since["delivery"]["id"]}))
    };
    let history = long_history("port = 7001\nowner = Ana");
    let first = ask(&mut server, &history, &json!({}));
    let same = ask(&mut server, &history, &first);
    let changed = ask(&mut server, &format!("{history}port = 7002"), &same);
    assert_eq!(
        [&first, &same, &changed].map(|reply| text(&reply["delivery"]["mode"])),
        ["full", "unchanged", "delta"]
    );
    assert!(
        text(&changed["memory"]).starts_with("[STATE] port = 7002 (u402)")
            && !text(&changed["memory"]).contains("[STATE] owner")
    );

    server.call("remember_memory", json!({"name": "n", "content": history}));
    let foreign = [
        ask(
            &mut server,
            &"port = 1\nAnother history altogether.\n".repeat(50),
            &first,
        ),
        ask(
            &mut server,
            &history,
            &json!({"delivery": {"id": "unknown"}}),
        ),
        server.call(
            "recall_memory",
            json!({"name": "n", "task": "port", "since_delivery_id": first["delivery"]["id"]}),
        ),
        ask(&mut Server::start(&home, "test"), &history, &first),
    ];
    assert!(
        foreign
            .iter()
            .all(|reply| reply["delivery"]["mode"] == "full")
    );
}

#[test]
fn a_result_is_saved_only_when_both_switches_are_on() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    for (contexts, results, status) in [
        ("on", "off", "disabled"),
        ("off", "on", "disabled"),
        ("on", "on", "saved"),
    ] {
        home.out(&[
            "settings",
            "--save-contexts",
            contexts,
            "--save-mcp-results",
            results,
        ]);
        let reply = server.call(
            "prepare_context",
            json!({"history": "code = Quokkamarker", "task": "Quokkamarker"}),
        );
        assert_eq!(reply["context_record"]["status"], status);
        assert_eq!(
            home.files_holding("Quokkamarker").is_empty(),
            status == "disabled"
        );
    }
}

#[test]
fn copies_lose_their_secrets_while_notes_keep_them_with_a_warning() {
    let home = Home::new();
    let (token, password, hash) = (
        ["ghp_", "Zx81kLmQ02nVb7RtA1b2C3d4E5f6G7h8I9j0"].concat(),
        "tr0ub4dor",
        "9fceb02d0ae598e95dc970b74767f19372d61af8",
    );
    let note = format!("Deployed {hash} with {token} to postgres://shop:{password}@db/shop");
    let id = home.snapshot(&note, &format!("Rotate {token}"));
    home.out(&["contexts", "export", &id, "bundle"]);
    assert!(home.files_holding(&token).is_empty() && home.files_holding(password).is_empty());
    assert!(home.out(&["handoff", &id]).contains(&format!(
        "Deployed {hash} with [REDACTED] to postgres://shop:[REDACTED]@db/shop"
    )));

    let saved = home.data(&["remember", "ops", &note]);
    assert!(text(&saved["summary"]).contains("secret") && !saved.to_string().contains(&token));
    assert!(
        home.out(&["recall", "ops", "--task", "deploy"])
            .ends_with(&note)
    );
}
