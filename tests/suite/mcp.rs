//! The protocol, the tool list and the reading of arguments.

use serde_json::{Value, json};

use crate::support::{Home, Server, binary, long_history, text};

#[test]
fn the_tool_list_is_the_contract() {
    let home = Home::new();
    let tools =
        Server::start(&home, "claude-code").request("tools/list", json!({}))["result"]["tools"]
            .take();
    let outline = |tool: &Value| {
        let schema = &tool["inputSchema"];
        let is_required = |name: &str| {
            schema["required"]
                .as_array()
                .is_some_and(|required| required.contains(&json!(name)))
        };
        let arguments = schema["properties"]
            .as_object()
            .unwrap()
            .keys()
            .map(|name| format!(" {name}{}", if is_required(name) { "" } else { "?" }));
        let hints = &tool["annotations"];
        let effect = [
            ("read ", "readOnlyHint"),
            ("destroy ", "destructiveHint"),
            ("open ", "openWorldHint"),
        ]
        .map(|(word, hint)| if hints[hint] == true { word } else { "" });
        // Left out, these two would count as true.
        assert!(
            hints["openWorldHint"] == false
                && (hints["readOnlyHint"] == true || hints["destructiveHint"].is_boolean())
        );
        format!(
            "{}{}{}",
            effect.concat(),
            text(&tool["name"]),
            arguments.collect::<String>()
        )
    };
    assert_eq!(
        tools
            .as_array()
            .unwrap()
            .iter()
            .map(outline)
            .collect::<Vec<_>>(),
        [
            "read try_tomc language?",
            "prepare_context history task budget? since_delivery_id? tomc_host? tomc_session_id?",
            "remember_memory content key? replaces? reason? category? tags? file? name? tomc_host? tomc_session_id?",
            "recall_memory name? task budget? since_delivery_id? tomc_host? tomc_session_id?",
            "read list_memories tomc_host? tomc_session_id?",
            "destroy forget_memory name",
            "destroy erase_all_memory confirm",
            "read get_status tomc_host? tomc_session_id?",
            "read get_usage_stats period?",
            "read list_contexts limit? tomc_host? tomc_session_id?",
            "read get_context context_id offset? tomc_host? tomc_session_id?",
            "read make_handoff session? context_id? task? tomc_host? tomc_session_id?",
            "read search_memory query? regex? all? category? tags? from? to? archived? limit? offset? format? name? tomc_host? tomc_session_id?",
            "read read_memory entry offset? name? tomc_host? tomc_session_id?",
            "revise_memory entry action? content? replaces? version? to? reason? category? tags? file? name? tomc_host? tomc_session_id?",
            "destroy forget_entry entry name? tomc_host? tomc_session_id?",
            "read wake_memory budget? page? name? tomc_host? tomc_session_id?",
            "summarize_memory range summary name? tomc_host? tomc_session_id?",
            "review_memory item? action? offset? name? tomc_host? tomc_session_id?",
            "read search_sessions query? file? client? from? to? all? budget? offset? tomc_host? tomc_session_id?",
            "read read_session session turn? budget? tomc_host? tomc_session_id?",
            "read query_table table where? columns? aggregate? group_by? order? dates? limit? offset? name? tomc_host? tomc_session_id?",
            "read plan_note sources? draft? name? tomc_host? tomc_session_id?",
        ]
    );
    assert!(tools.to_string().len() < 14_000);
    let mut core = Server::spawn(home.command(binary("tomc")).args(["--tools", "core"]))
        .initialized("claude-code");
    assert_eq!(
        core.request("tools/list", json!({}))["result"]["tools"]
            .as_array()
            .unwrap()[..],
        tools.as_array().unwrap()[..12]
    );
    assert!(core.request("tools/call", json!({"name": "wake_memory"}))["error"].is_object());
    for property in tools.as_array().unwrap().iter().flat_map(|tool| {
        tool["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .values()
    }) {
        assert!(property["type"].is_string(), "{property}");
        assert!(property.as_object().unwrap().keys().all(|key| {
            ["type", "description", "enum", "items", "minimum", "maximum"].contains(&key.as_str())
        }));
    }
}

#[test]
fn initialize_is_answered_before_the_database_is_opened() {
    let home = Home::new();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let reply = Server::spawn(&mut home.command(binary("tomc"))).request("initialize", hello);
        assert_eq!(reply["result"]["protocolVersion"], version);
        assert!(text(&reply["result"]["instructions"]).contains("host owns compaction"));
    }
    assert!(!home.path(".tomc").exists());
}

#[test]
fn the_era_without_initialize_is_served() {
    let home = Home::new();
    let mut server = Server::spawn(&mut home.command(binary("tomc")));
    let meta = |version: &str| {
        json!({
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
            "io.modelcontextprotocol/clientInfo": {"name": "codex-mcp-client", "version": "1"},
        })
    };
    let found =
        server.request("server/discover", json!({"_meta": meta("2026-07-28")}))["result"].take();
    assert!(
        found["supportedVersions"]
            .as_array()
            .unwrap()
            .contains(&json!("2026-07-28"))
            && found["instructions"].is_string()
    );
    let listed =
        server.request("tools/list", json!({"_meta": meta("2026-07-28")}))["result"].take();
    assert!(
        listed["resultType"] == "complete"
            && listed["ttlMs"].is_number()
            && listed["cacheScope"].is_string()
    );
    let status = server.request(
        "tools/call",
        json!({"name": "get_status", "_meta": meta("2026-07-28")}),
    )["result"]
        .take();
    assert_eq!(
        (
            &status["resultType"],
            &status["structuredContent"]["session"]["host"]
        ),
        (&json!("complete"), &json!("codex"))
    );
    assert_eq!(
        server.request("tools/list", json!({"_meta": meta("2099-01-01")}))["error"]["code"],
        -32022
    );
}

#[test]
fn the_quickstart_prompt_leads_to_the_demonstration() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    assert_eq!(
        server.request("prompts/list", json!({}))["result"]["prompts"][0]["name"],
        "quickstart"
    );
    assert!(
        text(
            &server.request("prompts/get", json!({"name": "quickstart"}))["result"]["messages"][0]
                ["content"]["text"]
        )
        .contains("try_tomc")
    );
    assert!(
        text(&server.call("try_tomc", json!({"language": "zh-CN"}))["summary"]).contains("120 天")
    );
}

#[test]
fn arguments_are_strict_but_forgive_clear_slips() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    let messages = json!([{"role": "user", "content": long_history("port = 7002")}]);
    let slipped = server.call("prepare_context", json!({"history": messages, "task": "port", "budget": "800", "since_delivery_id": null, "wait_for_previous": true}));
    assert!(
        slipped["budget"] == 800 && text(&slipped["memory"]).starts_with("[STATE] port = 7002")
    );

    for budget in [json!(0), json!(-1), json!(1.5), json!(true), json!("many")] {
        assert!(
            server
                .refusal(
                    "prepare_context",
                    json!({"history": "a", "task": "a", "budget": budget})
                )
                .contains("`budget` must be a positive integer")
        );
    }
    assert!(
        server
            .refusal(
                "prepare_context",
                json!({"history": "a", "task": "a", "buget": 5})
            )
            .contains("`buget`")
    );
    assert!(
        server
            .refusal("prepare_context", json!({"history": "a"}))
            .contains("`task` is missing")
    );
    assert!(
        server
            .refusal("list_contexts", json!({"limit": 1001}))
            .contains("1 to 1000")
    );
    assert!(
        server
            .refusal("get_usage_stats", json!({"period": "year"}))
            .contains("all, today, 7d")
    );
    assert!(
        server
            .refusal("erase_all_memory", json!({"confirm": "yes"}))
            .contains("ERASE ALL")
    );
}

#[test]
fn a_client_may_fill_every_unused_argument() {
    let home = Home::new();
    home.out(&[
        "remember",
        "n",
        "Billing runs nightly.",
        "--key",
        "billing",
        "--tags",
        "money",
    ]);
    let mut server = Server::start(&home, "test");
    let tools = server.request("tools/list", json!({}))["result"]["tools"].take();
    for (round, filler) in [json!(""), json!([]), json!(null), json!({})]
        .into_iter()
        .enumerate()
    {
        let mut call = |name: &str, given: Value| {
            let tool = tools
                .as_array()
                .unwrap()
                .iter()
                .find(|tool| tool["name"] == name)
                .unwrap();
            let names = tool["inputSchema"]["properties"]
                .as_object()
                .unwrap()
                .keys();
            server.call(
                name,
                names
                    .map(|name| (name, given.get(name).unwrap_or(&filler).clone()))
                    .collect(),
            )
        };
        let note = format!("Billing runs at {round} o'clock.");
        call(
            "revise_memory",
            json!({"name": "n", "entry": "billing", "action": "pin"}),
        );
        call(
            "revise_memory",
            json!({"name": "n", "entry": "billing", "content": note}),
        );
        let found = &call("search_memory", json!({"name": "n", "query": "billing"}))["results"][0];
        assert_eq!(
            (&found["text"], &found["tags"]),
            (&json!(note), &json!(["money"]))
        );
        assert!(
            text(&call("recall_memory", json!({"name": "n", "task": "billing"}))["memory"])
                .contains(&note)
        );
        call("remember_memory", json!({"name": "other", "content": note}));
        call("wake_memory", json!({"name": "n"}));
        for name in ["try_tomc", "get_status", "get_usage_stats", "list_contexts"] {
            call(name, json!({}));
        }
    }
    for none in [json!(null), json!([])] {
        assert_eq!(server.call("list_memories", none)["total"], 2);
    }
}

#[test]
fn operations_that_name_paths_or_change_settings_are_not_tools() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    for name in ["change_settings", "prepare", "export_context"] {
        assert_eq!(
            server.request("tools/call", json!({"name": name, "arguments": {}}))["error"]["code"],
            -32602
        );
    }
}

#[test]
fn a_broken_line_and_half_an_emoji_are_both_answered() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    server.send_line("{not json");
    assert_eq!(server.receive()["error"]["code"], -32700);
    server.send_line(r#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"prepare_context","arguments":{"history":"ok \ud83d","task":"ok"}}}"#);
    assert_eq!(
        server.receive()["result"]["structuredContent"]["memory"],
        "ok \u{fffd}"
    );
}
