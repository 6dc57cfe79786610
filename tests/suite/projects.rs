//! The notebook of a repository, and what the hooks offer of it.

use serde_json::{Value, json};

use crate::support::{Home, Server, binary, ids, text};

fn repositories() -> Home {
    let home = Home::new();
    for folder in ["red/api", "blue/api", ".claude/plugins/market"] {
        home.git(folder, &["init"]);
    }
    home.git("red/api", &["commit", "--allow-empty", "-m", "Start"]);
    home.git("red/api", &["worktree", "add", "../feature"]);
    home.write("red/api/src/main.rs", "");
    home
}

fn hook(home: &Home, mut event: Value) -> String {
    event["cwd"] = json!(home.path("red/api"));
    event["session_id"] = event.get("session_id").cloned().unwrap_or(json!("s1"));
    let output = home
        .run_with_input(&["hook"], event.to_string().as_bytes())
        .stdout;
    let reply: Value = serde_json::from_slice(&output).unwrap_or_default();
    reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

#[test]
fn worktrees_and_subfolders_share_a_notebook_that_a_namesake_does_not() {
    let home = repositories();
    let at = |folder: &str, arguments: &[&str]| home.json_in(folder, &[], arguments);
    assert_eq!(
        at("red/feature", &["remember", "Never deploy on Friday."])["data"]["name"],
        "api"
    );
    assert!(ids(&at("blue/api", &["search", "deploy"])["data"]).is_empty());
    assert_eq!(
        at("blue/api", &["recall", "--task", "deploy"])["error"]["code"],
        "not_found"
    );
    assert_eq!(
        at("blue/api", &["remember", "Deploy daily."])["data"]["name"],
        "blue/api"
    );
    for arguments in [
        &["recall", "--task", "deploy"][..],
        &["wake"],
        &["search", "deploy"],
    ] {
        let reply = at("red/api/src", arguments).to_string();
        assert!(
            reply.contains("Never deploy") && !reply.contains("daily"),
            "{reply}"
        );
    }
    home.git("", &["init"]);
    for nowhere in ["red", ".claude/plugins/market"] {
        assert!(text(&at(nowhere, &["remember", "x"])["error"]["fix"]).contains("name"));
    }
    assert!(
        home.files_holding("Never deploy")
            .iter()
            .all(|file| file.starts_with(home.path(".tomc")))
    );
}

#[test]
fn the_session_or_the_clients_word_comes_before_the_servers_folder() {
    let home = repositories();
    let start = || {
        Server::spawn(
            home.command(binary("tomc"))
                .current_dir(home.path("blue/api")),
        )
    };
    hook(&home, json!({"hook_event_name": "SessionStart"}));
    let mut server = start().initialized("codex-mcp-client");
    assert_eq!(
        server.call(
            "remember_memory",
            json!({"content": "Red one", "tomc_session_id": "s1"})
        )["name"],
        "api"
    );
    assert_eq!(
        server.call("remember_memory", json!({"content": "Blue one"}))["name"],
        "blue/api"
    );
    let meta = json!({"x-codex-turn-metadata": {"workspaces": {home.path("red/feature").to_str().unwrap(): {}}}});
    assert_eq!(
        server.request("tools/call", json!({"name": "wake_memory", "_meta": meta}))["result"]["structuredContent"]
            ["name"],
        "api"
    );

    let mut editor = start();
    editor.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {"roots": {}}, "clientInfo": {"name": "editor", "version": "1"}}));
    editor.send_line(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    let roots = json!({"roots": [{"uri": format!("file://{}", home.path("red/api").display())}]});
    let asked = editor.receive();
    editor.send_line(&json!({"jsonrpc": "2.0", "id": asked["id"], "result": roots}).to_string());
    crate::support::wait_until("the root", || {
        editor.call("wake_memory", json!({}))["name"] == "api"
    });
}

#[test]
fn the_hooks_offer_as_much_as_the_setting_says_and_never_twice() {
    let home = repositories();
    let remember =
        |arguments: &[&str]| home.json_in("red/api", &[], &[&["remember"], arguments].concat());
    remember(&["Invoices are numbered per country.", "--key", "invoices"]);
    remember(&["Continue the work on the salaries.", "--tags", "private"]);
    let start = |level: &str, source: &str| {
        home.out(&["settings", "--prominence", level]);
        hook(
            &home,
            json!({"hook_event_name": "SessionStart", "source": source}),
        )
    };
    let prompt = |words: &str| {
        hook(
            &home,
            json!({"hook_event_name": "UserPromptSubmit", "prompt": words}),
        )
    };
    let light = hook(&home, json!({"hook_event_name": "SessionStart"}));
    assert!(
        light.contains("2 entries")
            && !light.contains("Invoices")
            && !light.contains("remember_memory")
    );
    assert_eq!(prompt("How are invoices numbered?"), "");
    assert!(!start("off", "startup").contains("entries"));

    let balanced = start("balanced", "startup");
    assert!(
        balanced.contains("numbered per country")
            && balanced.contains("subagent must not")
            && !balanced.contains("salaries")
    );
    assert!(!start("balanced", "resume").contains("Invoices"));
    remember(&["Refunds go through postgres://app:hunter2pass@db/refunds and continue nightly."]);
    assert_eq!(
        [
            prompt("How are invoices numbered?"),
            prompt("Continue"),
            prompt("OK, please continue."),
            prompt("继续吧"),
            prompt("salaries")
        ],
        [""; 5]
    );
    assert_eq!(
        hook(
            &home,
            json!({"hook_event_name": "UserPromptSubmit", "prompt": "refunds", "agent_id": "a"})
        ),
        ""
    );
    let offered = prompt("Why did the refunds fail? Axolotl");
    assert!(
        offered.contains("Refunds go through") && !offered.contains("hunter2pass"),
        "{offered}"
    );
    assert_eq!(prompt("And the refunds?"), "");
    assert!(
        start("maximal", "compact").contains("numbered per country")
            && home.files_holding("Axolotl").is_empty()
    );
}

#[test]
fn a_hook_offers_no_earlier_wording_of_a_private_entry() {
    let home = Home::new();
    home.repository("shop");
    home.out(&["settings", "--prominence", "balanced"]);
    for note in [
        "Dana is on leave for Quokka treatmnet.",
        "Lunch is at noon.",
    ] {
        home.json_in("shop", &[], &["remember", note]);
    }
    let corrected = "Dana is on leave for Quokka treatment.";
    home.out(&[
        "revise", "0", "correct", corrected, "--tags", "private", "--name", "shop",
    ]);
    let offer = home.offer_at_start("shop");
    assert!(
        offer.contains("noon") && !offer.contains("Quokka"),
        "{offer}"
    );
}
