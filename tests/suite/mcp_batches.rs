//! JSON-RPC batches and cancellation, on stdio and over HTTP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::{Home, Http, Server};

const MCP_HEADERS: [&str; 2] = [
    "Content-Type: application/json",
    "Accept: application/json, text/event-stream",
];

const KEY_THAT_MAY_DELETE: (&str, &str) = ("TOMC_API_KEY", "a-key-that-may-delete");

fn request(id: &str, method: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method})
}

fn forget(id: &str, name: &str) -> Value {
    let params = json!({"name": "forget_memory", "arguments": {"name": name}});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

fn cancel(id: &str) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

fn home_with_notebooks() -> Home {
    let home = Home::new();
    for name in ["kept", "dropped"] {
        home.out(&["remember", name, "The lease ends in May."]);
    }
    home
}

fn notebooks(home: &Home) -> Vec<Value> {
    home.data(&["list"])["memories"]
        .as_array()
        .unwrap()
        .iter()
        .map(|notebook| notebook["name"].clone())
        .collect()
}

/// Each answer as its id and its error code, sorted, since answers may come in any order.
fn outline(answers: &Value) -> Vec<String> {
    let line = |answer: &Value| {
        format!(
            "{} {}",
            answer["id"].as_str().unwrap_or("-"),
            answer["error"]["code"]
        )
    };
    let mut lines: Vec<String> = answers.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

fn mixed_batch() -> Value {
    json!([
        request("a", "ping"),
        request("a", "tools/list"),
        request("b", "no/such"),
        7,
        forget("c", "kept"),
        forget("d", "dropped"),
        cancel("c")
    ])
}

const MIXED_ANSWERS: [&str; 5] = ["- -32600", "a -32600", "a null", "b -32601", "d null"];

fn post(http: &Http, session: &str, message: &Value) -> (u16, Value) {
    let session = format!("Mcp-Session-Id: {session}");
    let headers = [MCP_HEADERS[0], MCP_HEADERS[1], &session];
    let (status, _, body) = http.send(&http.key, "POST /mcp", &headers, &message.to_string());
    (status, serde_json::from_str(&body).unwrap_or_default())
}

#[test]
fn a_batch_on_stdio_is_answered_by_one_list() {
    let home = home_with_notebooks();
    let mut server = Server::start(&home, "test");
    server.send_line(&mixed_batch().to_string());
    assert_eq!(outline(&server.receive_line()), MIXED_ANSWERS);
    assert_eq!(notebooks(&home), ["kept"]);

    server.send_line(&json!([cancel("unknown")]).to_string());
    server.send_line("[]");
    assert_eq!(server.receive()["error"]["code"], -32600);
}

#[test]
fn a_batch_over_http_is_answered_by_one_list() {
    let home = home_with_notebooks();
    let http = Http::start(&home, &[KEY_THAT_MAY_DELETE], &[]);
    let session = http.open_session(&http.key);
    assert_eq!(post(&http, "unknown", &mixed_batch()).0, 404);
    assert_eq!(
        outline(&post(&http, &session, &mixed_batch()).1),
        MIXED_ANSWERS
    );
    assert_eq!(notebooks(&home), ["kept"]);

    assert_eq!(
        post(&http, &session, &json!([cancel("unknown")])),
        (202, Value::Null)
    );
    let too_many = (0..101)
        .map(|id| request(&id.to_string(), "ping"))
        .collect();
    for refused in [json!([]), too_many] {
        let (status, answer) = post(&http, &session, &refused);
        assert_eq!((status, &answer["error"]["code"]), (400, &json!(-32600)));
    }
}

#[test]
fn a_call_that_arrives_with_its_cancellation_does_not_run() {
    let home = home_with_notebooks();
    let mut server = Server::start(&home, "test");
    server.send_line(&format!("{}\n{}", forget("a", "kept"), cancel("a")));
    assert_eq!(server.call("list_memories", json!({}))["total"], 2);
}

#[test]
fn calls_that_are_cancelled_while_they_wait_on_stdio_do_not_run() {
    let home = home_with_notebooks();
    let mut server = Server::start(&home, "test");
    server.call("list_memories", json!({}));
    let other_process = home.sql();
    other_process.execute_batch("BEGIN IMMEDIATE").unwrap();

    // The first waits for the database, and the others for the first. A ping is answered at once,
    // and shows that the server has read all that came before it.
    server.send_line(&forget("first", "kept").to_string());
    server.send_line(&json!([forget("second", "kept"), forget("third", "dropped")]).to_string());
    server.request("ping", json!({}));
    server.send_line(&format!("{}\n{}", cancel("first"), cancel("second")));
    server.request("ping", json!({}));
    drop(other_process);

    assert_eq!(outline(&server.receive_line()), ["third null"]);
    assert_eq!(notebooks(&home), ["kept"]);
}

#[test]
fn a_call_that_is_cancelled_while_it_waits_over_http_does_not_run() {
    let home = home_with_notebooks();
    let http = Http::start(&home, &[KEY_THAT_MAY_DELETE], &[]);
    let session = http.open_session(&http.key);
    http.tool(&http.key, &session, "list_memories", &json!({}));
    let other_process = home.sql();
    other_process.execute_batch("BEGIN IMMEDIATE").unwrap();

    let (mut stream, body) = (
        TcpStream::connect(&http.address).unwrap(),
        forget("a", "kept").to_string(),
    );
    let own_headers = format!(
        "Host: {}\r\nAuthorization: Bearer {}\r\nMcp-Session-Id: {session}",
        http.address, http.key
    );
    let headers = format!(
        "{own_headers}\r\n{}\r\nContent-Length: {}",
        MCP_HEADERS.join("\r\n"),
        body.len()
    );
    write!(stream, "POST /mcp HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
    let (mut stream, mut answer) = (BufReader::new(stream), String::new());
    // The status line comes once the server has taken the call.
    stream.read_line(&mut answer).unwrap();
    assert_eq!(post(&http, &session, &cancel("a")).0, 202);
    stream.read_to_string(&mut answer).unwrap();
    assert_eq!(post(&http, &session, &request("b", "ping")).0, 200);
    drop(other_process);

    http.tool(
        &http.key,
        &session,
        "forget_memory",
        &json!({"name": "dropped"}),
    );
    assert!(!answer.contains("result"), "{answer}");
    assert_eq!(notebooks(&home), ["kept"]);
}
