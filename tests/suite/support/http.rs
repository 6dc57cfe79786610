//! A running `tomc serve`, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::{Home, PATIENCE, binary};

pub(crate) struct Http {
    child: Child,
    pub(crate) address: String,
    pub(crate) key: String,
}

impl Http {
    /// With no `TOMC_API_KEY` among the variables, it has the key that the server makes.
    pub(crate) fn start(home: &Home, variables: &[(&str, &str)], arguments: &[&str]) -> Self {
        let mut command = home.command(binary("tomc"));
        let any_port = ["--port", "0"]
            .iter()
            .filter(|_| !arguments.contains(&"--port"));
        command
            .arg("serve")
            .args(any_port)
            .args(arguments)
            .envs(variables.iter().copied());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(child.stderr.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let given = variables.iter().find(|(name, _)| *name == "TOMC_API_KEY");
        let key = given.map_or_else(
            || home.read(".tomc/memory.sqlite3-keys/default"),
            |(_, key)| (*key).to_owned(),
        );
        Self {
            child,
            address: first_line.split_once("http://").unwrap().1.to_owned(),
            key,
        }
    }

    /// A server whose public address is its own on loopback.
    pub(crate) fn start_public(home: &Home) -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port()
            .to_string();
        Self::start(
            home,
            &[],
            &[
                "--port",
                &port,
                "--public-url",
                &format!("http://127.0.0.1:{port}"),
            ],
        )
    }

    /// Sends exactly these header lines and this body, and gives the status, the head and the body of the answer.
    pub(crate) fn exchange(
        &self,
        request: &str,
        headers: &[&str],
        body: &[u8],
    ) -> (u16, String, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // A server that refuses need not read the rest.
        _ = stream.write_all(
            &[
                format!("{request} HTTP/1.0\r\n{}\r\n\r\n", headers.join("\r\n")).as_bytes(),
                body,
            ]
            .concat(),
        );
        _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (
            head[9..12].parse().unwrap(),
            head.to_owned(),
            body.to_owned(),
        )
    }

    pub(crate) fn send(
        &self,
        key: &str,
        request: &str,
        headers: &[&str],
        body: &str,
    ) -> (u16, String, String) {
        let usual = [
            format!("Host: {}", self.address),
            format!("Authorization: Bearer {key}"),
            format!("Content-Length: {}", body.len()),
        ];
        self.exchange(
            request,
            &[&usual.each_ref().map(String::as_str), headers].concat(),
            body.as_bytes(),
        )
    }

    /// The status and the envelope.
    pub(crate) fn api(&self, key: &str, name: &str, arguments: &Value) -> (u16, Value) {
        let (status, _, body) = self.send(
            key,
            &format!("POST /api/{name}"),
            &[],
            &arguments.to_string(),
        );
        (status, serde_json::from_str(&body).unwrap())
    }

    /// The status, the head, and the JSON-RPC result if there is one.
    pub(crate) fn mcp(
        &self,
        key: &str,
        session: Option<&str>,
        message: &Value,
    ) -> (u16, String, Value) {
        let session = session.map(|id| format!("Mcp-Session-Id: {id}"));
        let mut headers = vec![
            "Content-Type: application/json",
            "Accept: application/json, text/event-stream",
        ];
        headers.extend(session.as_deref());
        let (status, head, body) = self.send(key, "POST /mcp", &headers, &message.to_string());
        let mut events = body
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data: ")?).ok());
        (
            status,
            head,
            events
                .next()
                .map(|mut event| event["result"].take())
                .unwrap_or_default(),
        )
    }

    pub(crate) fn open_session(&self, key: &str) -> String {
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let (_, head, _) = self.mcp(
            key,
            None,
            &json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        );
        let id = head
            .lines()
            .find_map(|line| line.strip_prefix("mcp-session-id: "))
            .unwrap();
        assert_eq!(
            self.mcp(
                key,
                Some(id),
                &json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
            )
            .0,
            202
        );
        id.to_owned()
    }

    /// The status, and the tool's object.
    pub(crate) fn tool(
        &self,
        key: &str,
        session: &str,
        name: &str,
        arguments: &Value,
    ) -> (u16, Value) {
        let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
        let (status, _, result) = self.mcp(key, Some(session), &call);
        (status, result["structuredContent"].clone())
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
