//! An MCP client for a spawned server. It fails on any line of stdout that is not JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use super::{Home, PATIENCE, binary, text};

pub(crate) struct Server {
    pub(crate) child: Child,
    lines: Receiver<String>,
    next_id: u64,
}

impl Server {
    /// Starts the process and sends nothing.
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut child = command
            .arg("--mcp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            child,
            lines,
            next_id: 0,
        }
    }

    pub(crate) fn start(home: &Home, client: &str) -> Self {
        Self::spawn(&mut home.command(binary("tomc"))).initialized(client)
    }

    pub(crate) fn initialized(mut self, client: &str) -> Self {
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": client, "version": "1"}});
        assert_eq!(
            self.request("initialize", hello)["result"]["protocolVersion"],
            "2025-06-18"
        );
        self.send_line(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        self
    }

    pub(crate) fn send_line(&mut self, line: &str) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    /// Sends a request without waiting, and returns its id. Like some real clients, it puts the id last.
    pub(crate) fn submit(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.send_line(
            &json!({"method": method, "params": params, "jsonrpc": "2.0", "id": self.next_id})
                .to_string(),
        );
        self.next_id
    }

    /// The next line, which may be a batch.
    pub(crate) fn receive_line(&mut self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    pub(crate) fn receive(&mut self) -> Value {
        let message = self.receive_line();
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.submit(method, params);
        let reply = self.receive();
        assert_eq!(reply["id"], id);
        reply
    }

    /// A tool's whole result.
    pub(crate) fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take()
    }

    /// The object of a call that must succeed.
    #[track_caller]
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.result(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"].take()
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub(crate) fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.result(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        text(&result["content"][0]["text"]).to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
