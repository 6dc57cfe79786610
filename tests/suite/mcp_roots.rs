//! A client that offers roots works in that project.

use serde_json::{Value, json};

use crate::support::{Home, Http, Server, binary, text};

fn home_with_projects() -> Home {
    let home = Home::new();
    for project in ["shop", "my blog", "started-here"] {
        home.git(project, &["init"]);
    }
    home
}

fn start_in(home: &Home, folder: &str) -> Server {
    Server::spawn(home.command(binary("tomc")).current_dir(home.path(folder)))
}

fn editor_in(home: &Home, folder: &str) -> Server {
    let mut editor = start_in(home, folder);
    let capabilities = json!({"roots": {"listChanged": true}});
    let client = json!({"name": "editor", "version": "1"});
    editor.request(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client}),
    );
    editor
}

fn roots(home: &Home, folders: &[&str]) -> Value {
    let root = |folder: &&str| json!({"uri": format!("file://{}", home.path(folder).display()).replace(' ', "%20")});
    json!({"roots": folders.iter().map(root).collect::<Value>()})
}

/// Sends the notification and a note at once, lists the roots only then, and gives the note's notebook.
fn notebook_after(editor: &mut Server, notification: &str, roots: &Value) -> Value {
    editor.send_line(&json!({"jsonrpc": "2.0", "method": notification}).to_string());
    editor.submit(
        "tools/call",
        json!({"name": "remember_memory", "arguments": {"content": "A note"}}),
    );
    let question = editor.receive();
    assert_eq!(question["method"], "roots/list");
    editor.send_line(&json!({"jsonrpc": "2.0", "id": question["id"], "result": roots}).to_string());
    editor.receive()["result"]["structuredContent"]["name"].take()
}

#[test]
fn the_very_next_call_goes_to_the_open_project() {
    let home = home_with_projects();
    let mut editor = editor_in(&home, "started-here");
    assert_eq!(
        notebook_after(
            &mut editor,
            "notifications/initialized",
            &roots(&home, &["shop"])
        ),
        "shop"
    );
    let changes: [(&[&str], &str); 3] = [
        (&["gone", "my blog"], "my blog"),
        (&["shop", "started-here"], "started-here"),
        (&[], "started-here"),
    ];
    for (folders, notebook) in changes {
        assert_eq!(
            notebook_after(
                &mut editor,
                "notifications/roots/list_changed",
                &roots(&home, folders)
            ),
            notebook
        );
    }
}

#[test]
fn a_client_that_never_lists_its_roots_is_still_served() {
    let home = home_with_projects();
    let mut editor = editor_in(&home, "shop");
    editor.send_line(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    assert_eq!(editor.receive()["method"], "roots/list");
    assert_eq!(
        editor.call("remember_memory", json!({"content": "A note"}))["name"],
        "shop"
    );
}

#[test]
fn without_initialize_the_roots_come_with_the_repeated_call() {
    let home = home_with_projects();
    let mut editor = start_in(&home, "started-here");
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
        "io.modelcontextprotocol/clientInfo": {"name": "editor", "version": "1"},
    });
    let mut call =
        json!({"name": "remember_memory", "arguments": {"content": "A note"}, "_meta": meta});
    let asked = editor.request("tools/call", call.clone())["result"].take();
    let (id, question) = asked["inputRequests"]
        .as_object()
        .unwrap()
        .iter()
        .next()
        .unwrap();
    assert_eq!(
        (&asked["resultType"], &question["method"]),
        (&json!("input_required"), &json!("roots/list"))
    );
    assert_eq!(home.data(&["status"])["notebooks"], 0);

    call["inputResponses"] = json!({id: roots(&home, &["shop"])});
    call["requestState"] = asked["requestState"].clone();
    assert_eq!(
        editor.request("tools/call", call)["result"]["structuredContent"]["name"],
        "shop"
    );
}

#[test]
fn over_http_a_client_with_roots_is_told_that_it_must_name_its_notebook() {
    let home = home_with_projects();
    let server = Http::start(&home, &[], &[]);
    let client = json!({"name": "editor", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {"roots": {}}, "clientInfo": client});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello});
    let (_, _, result) = server.mcp(&server.key, None, &request);
    let instructions = text(&result["instructions"]);
    assert!(
        instructions.contains("always give a notebook's name")
            && !instructions.contains("this project's")
    );

    let session = server.open_session(&server.key);
    let (_, reply) = server.tool(
        &server.key,
        &session,
        "remember_memory",
        &json!({"content": "A note"}),
    );
    assert!(
        text(&reply["error"]["message"]).contains("Over HTTP"),
        "{reply}"
    );
    assert_eq!(home.data(&["status"])["notebooks"], 0);
}
