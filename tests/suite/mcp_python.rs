//! Prompts and scripts that were written for the Python TOMC's tools.

use serde_json::{Value, json};

use crate::support::{Home, Server, binary, long_history, text};

#[test]
fn notebooks_answer_with_its_fields() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    for (content, saved, entries) in [
        ("port = 7001", true, 1),
        ("owner = Ana", true, 2),
        ("owner = Ana", false, 2),
    ] {
        let reply = server.call(
            "remember_memory",
            json!({"name": "shop", "content": content}),
        );
        assert_eq!(
            (&reply["saved"], &reply["entries"]),
            (&json!(saved), &json!(entries))
        );
    }
    let listed = server.call("list_memories", json!({}));
    assert_eq!(
        listed["notebooks"],
        json!([{"name": "shop", "entries": 2, "updated": listed["memories"][0]["updated"]}])
    );
    assert!(home.data(&["list"]).get("notebooks").is_none());

    home.out(&["settings", "--save-mcp-results", "on"]);
    let recalled = server.call(
        "recall_memory",
        json!({"name": "shop", "task": "Which port?"}),
    );
    assert_eq!(
        (&recalled["name"], &recalled["context_record"]["title"]),
        (&json!("shop"), &json!("Which port?"))
    );
    let handoff = server.call(
        "make_handoff",
        json!({"context_id": recalled["context_record"]["id"]}),
    );
    assert!(
        handoff["context_id"] == recalled["context_record"]["id"]
            && text(&handoff["prompt"]).contains("7001")
    );
    let forgotten = server.call("forget_memory", json!({"name": "shop"}));
    assert_eq!(
        (
            &forgotten["deleted_entries"],
            &forgotten["deleted_snapshots"]
        ),
        (&json!(2), &json!(1))
    );

    let unknown = server.result("forget_memory", json!({"name": "shop"}));
    assert_eq!(unknown["structuredContent"]["deleted_entries"], 0);

    let unconfirmed = server.result("erase_all_memory", json!({}))["structuredContent"].take();
    assert_eq!(
        (&unconfirmed["erased"], &unconfirmed["status"]),
        (&json!(false), &json!("confirmation_required"))
    );
    assert_eq!(
        server.call("erase_all_memory", json!({"confirm": "ERASE ALL"}))["erased"],
        true
    );
}

#[test]
fn preparations_and_their_statistics_answer_with_its_fields() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    let history = long_history("port = 7001\nowner = Ana");
    let first = server.call(
        "prepare_context",
        json!({"history": history, "task": "port and owner", "budget": 40}),
    );
    let (reduction, details) = (&first["context_reduction"], &first["details"]);
    assert!(
        reduction["usable"] == true
            && reduction["recorded"] == true
            && reduction["summary"].is_string()
    );
    assert_eq!(
        [
            &details["input_estimated_tokens"],
            &details["memory_estimated_tokens"],
            &first["delivery"]["estimated_tokens"]
        ],
        [
            &reduction["input_tokens"],
            &reduction["output_tokens"],
            &reduction["output_tokens"]
        ]
    );
    assert!(details["selected_method"] == "selected" && details["warnings"] == json!([]));
    let usage = server.call("get_usage_stats", json!({"period": "all"}));
    assert!(
        usage["preparations"] == 1
            && usage["by_counter"][0]["reduced_tokens"] == reduction["reduced_tokens"]
    );

    let changed = json!({"history": format!("{history}port = 7002"), "task": "port and owner", "budget": 40, "since_delivery_id": first["delivery"]["id"]});
    let second = server.call("prepare_context", changed);
    assert_eq!(
        [&first["delivery"]["kind"], &second["delivery"]["kind"]],
        ["full", "update"]
    );
    assert!(first.get("note").is_none() && text(&second["note"]).contains("since_delivery_id"));

    let demonstration = server.call("try_tomc", json!({"language": "en"}));
    let card = text(&demonstration["card"]);
    assert!(
        card.contains("Latest values") && !card.contains("[STATE]"),
        "{card}"
    );
}

#[test]
fn its_fields_fit_beside_the_longest_text_and_list() {
    let home = Home::new();
    home.out(&["settings", "--save-mcp-results", "on"]);
    let name = "笔记".repeat(20);
    let notes: Value = (0..2000)
        .map(|n| json!({"role": "user", "content": format!("第 {n} 号包裹在 \"{n}\" 号门。")}))
        .collect();
    home.run_with_input(&["remember", &name, "-"], notes.to_string().as_bytes());
    let mut server = Server::start(&home, "codex");
    let recalled = server.call(
        "recall_memory",
        json!({"name": name, "task": "包裹".repeat(60), "budget": 100_000}),
    );
    assert!(
        recalled["details"]["hit_char_cap"] == true
            && recalled["details"]["warnings"][0].is_string()
    );
    assert!(recalled.to_string().len() <= 20_000 && recalled["max_chars"] == 20_000);

    let mut server = Server::spawn(
        home.command(binary("tomc"))
            .env("TOMC_MCP_MAX_CHARS", "4000"),
    )
    .initialized("test");
    for number in 0..30 {
        server.call(
            "remember_memory",
            json!({"name": format!("notebook {number}"), "content": "x"}),
        );
    }
    let listed = server.call("list_memories", json!({}));
    assert!(listed.to_string().chars().count() <= 4000);
    assert_eq!(
        listed["notebooks"].as_array().unwrap().len(),
        listed["memories"].as_array().unwrap().len()
    );
}

#[test]
fn its_ways_to_name_a_session_and_a_language_are_understood() {
    let home = Home::new();
    home.out(&["status"]);
    for client in ["codex", "claude-code"] {
        let event = json!({"hook_event_name": "SessionStart", "session_id": "abc"}).to_string();
        home.run_with_input(&["hook", "--client", client], event.as_bytes());
    }
    home.out(&["sessions", "pause", "abc", "--client", "claude-code"]);
    let mut server = Server::start(&home, "test");
    for (host, is_enabled) in [("claude", false), ("codex", true)] {
        let status = server.call(
            "get_status",
            json!({"language": "zh", "tomc_host": host, "tomc_session_id": "abc"}),
        );
        assert_eq!(status["effective_enabled"], is_enabled);
    }
    let variables = [("TOMC_HOST", "claude"), ("TOMC_SESSION_ID", "abc")];
    let mut paused =
        Server::spawn(home.command(binary("tomc")).envs(variables)).initialized("test");
    assert_eq!(
        paused.call("prepare_context", json!({"history": "a = 1", "task": "a"}))["status"],
        "paused"
    );
    assert_eq!(paused.call("get_usage_stats", json!({}))["preparations"], 0);

    let prompt = server.request(
        "prompts/get",
        json!({"name": "quickstart", "arguments": {"language": "zh-CN"}}),
    );
    assert!(text(&prompt["result"]["messages"][0]["content"]["text"]).contains("language=\"zh\""));
}
