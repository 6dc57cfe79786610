//! `tomc serve`.

use serde_json::{Value, json};

use crate::support::{Home, Http, Server, long_history, text};

/// Each step as a tool's call and as a command.
fn scenario() -> Vec<(&'static str, Value, Vec<&'static str>)> {
    let history = long_history("port = 7001\nport = 7002");
    vec![
        (
            "remember_memory",
            json!({"name": "n", "content": "端口 = 7001", "key": "port"}),
            vec!["remember", "n", "端口 = 7001", "--key", "port"],
        ),
        (
            "remember_memory",
            json!({"name": "n", "content": "端口 = 7002", "key": "port"}),
            vec!["remember", "n", "端口 = 7002", "--key", "port"],
        ),
        (
            "search_memory",
            json!({"name": "n", "query": "端口"}),
            vec!["search", "端口", "--name", "n"],
        ),
        (
            "recall_memory",
            json!({"name": "n", "task": "端口", "budget": 200}),
            vec!["recall", "n", "--task", "端口", "--budget", "200"],
        ),
        (
            "prepare_context",
            json!({"history": history, "task": "port", "budget": 80}),
            vec!["prepare", "chat", "--task", "port", "--budget", "80"],
        ),
        (
            "forget_memory",
            json!({"name": "n"}),
            vec!["forget", "n", "--yes"],
        ),
        (
            "search_memory",
            json!({"name": "n", "query": "端口"}),
            vec!["search", "端口", "--name", "n"],
        ),
    ]
}

/// An MCP result has the Python TOMC's fields too.
fn is_within(part: &Value, whole: &Value) -> bool {
    match part {
        Value::Object(fields) => fields
            .iter()
            .all(|(name, value)| is_within(value, &whole[name])),
        _ => part == whole,
    }
}

#[test]
fn one_scenario_gives_the_same_results_at_every_door() {
    let homes: [Home; 4] = std::array::from_fn(|_| Home::new());
    homes[0].write("chat", long_history("port = 7001\nport = 7002"));
    let mut stdio = Server::start(&homes[1], "test");
    let (api, mcp) = (
        Http::start(&homes[2], &[("TOMC_API_KEY", "a-key-that-may-delete")], &[]),
        Http::start(&homes[3], &[("TOMC_API_KEY", "a-key-that-may-delete")], &[]),
    );
    let session = mcp.open_session(&mcp.key);
    let unwrapped = |envelope: Value| {
        if envelope["success"] == true {
            envelope["data"].clone()
        } else {
            json!({"error": envelope["error"]})
        }
    };
    for (tool, arguments, command) in scenario() {
        let mut results = [
            unwrapped(homes[0].json_in("", &[], &command)),
            stdio.result(tool, arguments.clone())["structuredContent"].take(),
            unwrapped(api.api(&api.key, tool, &arguments).1),
            mcp.tool(&mcp.key, &session, tool, &arguments).1,
        ];
        // Only MCP has a cap, and each delivery has an id of its own, which an MCP summary gives.
        for result in &mut results {
            result
                .as_object_mut()
                .unwrap()
                .retain(|name, _| !["summary", "max_chars", "delivery"].contains(&name.as_str()));
        }
        let [command, over_stdio, over_api, over_http] = &results;
        assert!(
            *command != json!({}) && command == over_api && over_stdio == over_http,
            "{tool}: {results:#?}"
        );
        assert!(is_within(command, over_stdio), "{tool}: {results:#?}");
    }
}

#[test]
fn each_refusal_has_its_status_and_changes_nothing() {
    let home = Home::new();
    let http = Http::start(&home, &[], &["--allow-host", "memory.example"]);
    let revoked = home.out(&["serve", "add-key", "old"]).trim().to_owned();
    assert_eq!(http.api(&revoked, "list_memories", &json!({})).0, 200);
    assert!(!home.out(&["serve", "keys"]).contains(&revoked));
    home.out(&["serve", "revoke-key", "old"]);
    home.fails(
        &["serve", "revoke-key", "../memory.sqlite3"],
        "invalid_argument",
        "name",
    );

    let note = r#"{"name": "n", "content": "x"}"#;
    let (host, key, old) = (
        format!("Host: {}", http.address),
        format!("Authorization: Bearer {}", http.key),
        format!("Authorization: Bearer {revoked}"),
    );
    let length = format!("Content-Length: {}", note.len());
    for path in ["POST /api/remember_memory", "POST /mcp"] {
        for (headers, status, code) in [
            (&[&*host, &length][..], 401, "unauthorized"),
            (
                &[&host, "Authorization: Bearer ", &length],
                401,
                "unauthorized",
            ),
            (
                &[&host, &key[..key.len() - 1], &length],
                401,
                "unauthorized",
            ),
            (&[&host, &old, &length], 401, "unauthorized"),
            (
                &[&host, &key, "Origin: https://other.example", &length],
                403,
                "forbidden",
            ),
            (
                &[&host, &key, "Origin: http://127.0.0.1:1", &length],
                403,
                "forbidden",
            ),
            (&[&host, &key, "Origin: null", &length], 403, "forbidden"),
            (&["Host: other.example", &key, &length], 403, "forbidden"),
            (&[&key, &length], 403, "forbidden"),
            (&[&host, &key, "Content-Length: 70000000"], 413, "too_large"),
        ] {
            let (got, head, body) = http.exchange(path, headers, note.as_bytes());
            let envelope: Value = serde_json::from_str(&body).unwrap();
            assert_eq!(
                (got, text(&envelope["error"]["code"])),
                (status, code),
                "{headers:?}"
            );
            assert_eq!(head.contains("www-authenticate: Bearer"), status == 401);
        }
    }
    let endless = std::io::Read::take(std::io::repeat(b' '), 65 << 20);
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let request = agent
        .post(format!("http://{}/api/list_memories", http.address))
        .header("Authorization", format!("Bearer {}", http.key));
    assert!(
        request
            .send(ureq::SendBody::from_owned_reader(endless))
            .is_err()
    );
    assert_eq!(
        http.send(&http.key, "POST /api/remember_memory", &[], "{\"name\": ")
            .0,
        400
    );
    assert_eq!(home.data(&["status"])["notebooks"], 0);
    assert_eq!(
        http.exchange(
            "POST /api/remember_memory",
            &[
                "Host: memory.example",
                "Origin: https://memory.example",
                &key,
                &length
            ],
            note.as_bytes()
        )
        .0,
        200
    );
}

#[test]
fn only_tools_are_served_and_the_document_lists_them() {
    let home = Home::new();
    let http = Http::start(&home, &[("TOMC_API_KEY", "a-key-of-the-users-own")], &[]);
    assert!(
        http.address.starts_with("127.0.0.1:") && !home.path(".tomc/memory.sqlite3-keys").exists()
    );
    assert_eq!(
        home.json_in("", &[("TOMC_API_KEY", "short")], &["serve", "--port", "0"])["error"]["code"],
        "invalid_argument"
    );
    let key = home.data(&[
        "serve",
        "add-key",
        "all",
        "--scopes",
        "read,write,delete,sessions",
    ])["key"]
        .take();
    let document: Value =
        serde_json::from_str(&http.send(text(&key), "GET /openapi.json", &[], "").2).unwrap();
    let tools =
        Server::start(&home, "test").request("tools/list", json!({}))["result"]["tools"].take();
    assert_eq!(
        document["paths"].as_object().unwrap().len(),
        tools.as_array().unwrap().len()
    );
    for tool in tools.as_array().unwrap() {
        let described = &document["paths"][format!("/api/{}", text(&tool["name"]))]["post"];
        assert_eq!(
            described["requestBody"]["content"]["application/json"]["schema"],
            tool["inputSchema"]
        );
    }
    for name in [
        "change_settings",
        "prepare",
        "add_key",
        "install_model",
        "continue_in",
    ] {
        assert_eq!(http.api(&http.key, name, &json!({})).0, 404);
    }
    home.out(&["settings", "--read-transcripts", "on"]);
    assert_eq!(
        http.api(&http.key, "make_handoff", &json!({"session": "latest"}))
            .0,
        403
    );
}

#[test]
fn clients_share_notebooks_but_no_delta_session_or_folder() {
    let home = Home::new();
    home.git("shop", &["init"]);
    let event = json!({"hook_event_name": "SessionStart", "session_id": "chat-1", "cwd": home.path("shop")});
    home.run_with_input(
        &["hook", "--client", "claude-code"],
        event.to_string().as_bytes(),
    );
    let http = Http::start(&home, &[], &[]);
    let (one, two) = (
        &http.key,
        &home.out(&["serve", "add-key", "two"]).trim().to_owned(),
    );
    let unnamed = json!({"content": "port = 7002", "tomc_session_id": "chat-1"});
    assert!(text(&http.api(one, "remember_memory", &unnamed).1["error"]["fix"]).contains("name"));
    http.api(
        one,
        "remember_memory",
        &json!({"name": "n", "content": long_history("port = 7002")}),
    );

    let question = |chat: Option<&str>, since: &Value| json!({"name": "n", "task": "port", "budget": 100, "tomc_session_id": chat, "since_delivery_id": since});
    for chat in [None, Some("chat-1")] {
        let delivery = |key: &str, since: &Value| {
            http.api(key, "recall_memory", &question(chat, since)).1["data"]["delivery"].take()
        };
        let first = delivery(one, &Value::Null)["id"].take();
        assert_eq!(
            [one, two].map(|key| delivery(key, &first)["mode"].take()),
            ["unchanged", "full"]
        );
    }
    let sessions = [http.open_session(one), http.open_session(one)];
    let delivery = |session: &str, since: &Value| {
        http.tool(one, session, "recall_memory", &question(None, since))
            .1["delivery"]
            .take()
    };
    let first = delivery(&sessions[0], &Value::Null)["id"].take();
    assert_eq!(
        sessions
            .each_ref()
            .map(|session| delivery(session, &first)["mode"].take()),
        ["unchanged", "full"]
    );
    assert_eq!(
        http.tool(two, &sessions[0], "list_memories", &json!({})).0,
        404
    );

    home.out(&["sessions", "pause", "chat-1"]);
    assert_eq!(
        http.api(one, "remember_memory", &unnamed).1["data"]["status"],
        "paused"
    );
}

#[test]
fn setup_points_a_client_at_the_server_and_writes_no_key() {
    let home = Home::new();
    let variables = [("TOMC_API_KEY", "a-key-of-the-users-own")];
    for client in [
        "claude-code",
        "codex",
        "gemini",
        "opencode",
        "cursor",
        "vscode",
        "windsurf",
    ] {
        home.out(&["setup", "--client", client, "--write"]);
        let remote = [
            "setup",
            "--client",
            client,
            "--write",
            "--mcp-url",
            "http://127.0.0.1:8662",
        ];
        let path = home.json_in("", &variables, &remote)["data"]["changes"][0]["path"].take();
        let written = home.read(text(&path));
        assert!(
            written.contains("http://127.0.0.1:8662/mcp")
                && written.contains("TOMC_API_KEY")
                && !written.contains("command"),
            "{written}"
        );
        assert_eq!(home.data(&remote)["changes"], json!([]));
        assert!(
            home.data(&["doctor"])["clients"]
                .as_array()
                .unwrap()
                .iter()
                .all(|state| state["problems"] == json!([]))
        );
        home.out(&["setup", "--client", client, "--write"]);
        assert!(!home.read(text(&path)).contains("TOMC_API_KEY"));
        home.out(&remote);
        home.out(&["setup", "--client", client, "--write", "--remove"]);
        assert!(
            !std::fs::read_to_string(text(&path))
                .unwrap_or_default()
                .contains("8662")
        );
    }
    assert!(home.files_holding(variables[0].1).is_empty());
    home.fails(
        &[
            "setup",
            "--client",
            "codex",
            "--mcp-url",
            "http://me:secret@host/mcp",
        ],
        "invalid_argument",
        "password",
    );
    home.fails(
        &[
            "setup",
            "--client",
            "claude-desktop",
            "--mcp-url",
            "http://host/mcp",
        ],
        "invalid_argument",
        "no way",
    );
}
