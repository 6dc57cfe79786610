//! What the holder of a key sees and may do.

use serde_json::{Value, json};

use crate::past_sessions::mended_build;
use crate::support::{Home, Http, text};

fn key_with(home: &Home, name: &str, options: &[&str]) -> String {
    text(&home.data(&[&["serve", "add-key", name], options].concat())["key"]).to_owned()
}

fn tools_of(http: &Http, key: &str) -> Vec<String> {
    let listing = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"});
    let (_, _, listed) = http.mcp(key, Some(&http.open_session(key)), &listing);
    let tools = listed["tools"].as_array().unwrap();
    tools
        .iter()
        .map(|tool| text(&tool["name"]).to_owned())
        .collect()
}

#[test]
fn a_new_key_cannot_delete_and_an_old_one_still_can() {
    let home = Home::new();
    home.out(&["remember", "shop", "port = 7002"]);
    let http = Http::start(&home, &[], &[]);
    let old = "a-key-from-the-first-release";
    home.write(".tomc/memory.sqlite3-keys/old", old);
    let forgets = |key| {
        tools_of(&http, key)
            .iter()
            .any(|tool| tool.starts_with("forget") || tool.starts_with("erase"))
    };
    assert!(!forgets(&http.key) && forgets(old));
    let forget = |key| http.api(key, "forget_memory", &json!({"name": "shop"})).0;
    assert_eq!([forget(&http.key), forget(old)], [403, 200]);

    home.write(".tomc/memory.sqlite3-keys/old.rights", "{");
    assert!(tools_of(&http, old).is_empty());
}

#[test]
fn a_key_that_only_reads_changes_nothing() {
    let home = Home::new();
    home.out(&["remember", "shop", "port = 7002"]);
    home.out(&["settings", "--save-mcp-results", "on"]);
    let http = Http::start(&home, &[], &[]);
    let key = key_with(&home, "reader", &["--scopes", "read"]);
    let status = |tool, arguments: Value| http.api(&key, tool, &arguments).0;
    assert_eq!(
        status("recall_memory", json!({"name": "shop", "task": "port"})),
        200
    );
    assert_eq!(status("review_memory", json!({"name": "shop"})), 200);
    assert_eq!(
        status(
            "review_memory",
            json!({"name": "shop", "item": "r1", "action": "dismiss"})
        ),
        403
    );
    assert_eq!(
        status("remember_memory", json!({"name": "shop", "content": "x"})),
        403
    );
    assert_eq!(
        http.api(&key, "list_contexts", &json!({})).1["data"]["contexts"],
        json!([])
    );
}

#[test]
fn a_key_that_only_writes_is_shown_no_stored_note() {
    let home = Home::new();
    home.out(&["remember", "shop", "salary = 90417"]);
    home.write("v/Zebra.md", "The merger with Acme closes in March.\n");
    home.out(&["vault", "add", "v"]);
    let http = Http::start(&home, &[], &[]);
    let key = key_with(&home, "writer", &["--scopes", "write"]);
    for (name, content, stored) in [
        ("shop", "salary = 1", "90417"),
        ("v", "The merger with Acme has moved.", "Zebra"),
    ] {
        let note = json!({"name": name, "content": content});
        let (status, reply) = http.api(&key, "remember_memory", &note);
        assert!(
            status == 200 && !reply.to_string().contains(stored),
            "{reply}"
        );
    }
}

#[test]
fn no_tool_shows_another_notebook_to_a_key_that_is_limited() {
    let home = Home::new();
    home.out(&["remember", "shop", "The port is 7002."]);
    home.out(&["remember", "personal", "The port of my Zebra is secret."]);
    home.write("Zebra/ports.csv", "port,who\n1,Zebra\n");
    home.out(&["vault", "add", "Zebra"]);
    let snapshot = home.snapshot("port = Zebra", "port");
    let http = Http::start(&home, &[], &[]);
    let key = key_with(
        &home,
        "shop",
        &["--notebooks", "SHOP", "--scopes", "read,write,delete"],
    );
    let values = json!({
        "query": "port", "task": "port", "content": "port", "history": "port", "entry": "0", "range": "0-1", "summary": "x",
        "table": "ports", "draft": "port who", "context_id": snapshot, "confirm": "ERASE ALL", "all": true,
    });

    let document: Value = serde_json::from_str(
        &http
            .send(
                &key_with(&home, "all", &["--scopes", "read,write,delete,sessions"]),
                "GET /openapi.json",
                &[],
                "",
            )
            .2,
    )
    .unwrap();
    let mut tried = 0;
    for (path, tool) in document["paths"].as_object().unwrap() {
        let schema = &tool["post"]["requestBody"]["content"]["application/json"]["schema"];
        for name in [None, Some("personal"), Some("zebra"), Some("")] {
            let mut arguments = values.as_object().unwrap().clone();
            arguments.extend(name.map(|name| ("name".to_owned(), name.into())));
            arguments.retain(|argument, _| schema["properties"].get(argument).is_some());
            let (status, answer) =
                http.api(&key, &path["/api/".len()..], &arguments.clone().into());
            assert!(
                !answer.to_string().contains("Zebra") && !answer.to_string().contains("personal"),
                "{path}: {answer}"
            );
            assert!(
                status == 403 || name.is_none_or(str::is_empty) || !arguments.contains_key("name"),
                "{path}"
            );
            tried += arguments.len();
        }
    }
    assert!(tried > 100, "{tried}");
    assert_eq!(
        http.api(&key, "erase_all_memory", &json!({"confirm": "ERASE ALL"}))
            .0,
        403
    );
    assert!(
        http.api(
            &key,
            "search_memory",
            &json!({"query": "port", "all": true})
        )
        .1
        .to_string()
        .contains("7002")
    );
    assert!(!tools_of(&http, &key).contains(&"get_context".to_owned()));
}

#[test]
fn a_limit_follows_a_renamed_notebook_and_the_reply_names_a_key_that_gains_one() {
    let home = Home::new();
    for name in ["shop", "diary", "drafts"] {
        home.out(&["remember", name, "The port is 7002."]);
    }
    let http = Http::start(&home, &[], &[]);
    let key = key_with(&home, "report", &["--notebooks", "Shop,notes"]);
    let wake = |name: &str| http.api(&key, "wake_memory", &json!({"name": name})).0;
    let names_key = |action: &str, from: &str, to: &str| {
        text(&home.data(&["notebook", action, from, to])["summary"]).contains("report")
    };
    assert!(!names_key("rename", "shop", "market"));
    assert_eq!([wake("market"), wake("shop")], [200, 403]);
    assert!(names_key("rename", "diary", "notes"));
    assert!(names_key("merge", "drafts", "market"));
}

#[test]
fn past_sessions_need_their_own_scope_and_the_setting() {
    let home = Home::new();
    mended_build(&home, "aaaa", "shop").save(&home);
    let http = Http::start(&home, &[], &[]);
    let key = key_with(&home, "all", &["--scopes", "read,sessions"]);
    let search = |key| http.api(key, "search_sessions", &json!({"query": "build"}));
    assert_eq!(search(&key).1["error"]["code"], "reading_disabled");
    home.out(&["sessions", "index"]);
    assert_eq!(search(&key).1["data"]["results"][0]["session"], "aaaa");
    assert_eq!(
        http.api(&key, "make_handoff", &json!({"session": "aaaa"}))
            .0,
        200
    );
    assert_eq!(search(&http.key).0, 403);
    assert!(!tools_of(&http, &http.key).contains(&"read_session".to_owned()));
}
