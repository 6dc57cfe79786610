//! Acts as an assistant for a moment, so that `tomc doctor` can see that a program really serves.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tomc_messages::{Message, message};

/// A program's first start can be slow, as when a virus scanner reads it first.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);

/// Starts `program` on a temporary database, and has it save and recall a note. Returns how many
/// tools it lists, or what went wrong.
pub(crate) fn probe(program: &Path) -> Result<usize, Message> {
    let folder = tempfile::tempdir().map_err(Message::verbatim)?;
    let mut command = Command::new(program);
    command
        .arg("mcp")
        .env("TOMC_MEMORY_PATH", folder.path().join("memory.sqlite3"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    tomc_ops::hide_console(&mut command);
    let mut server = command.spawn().map_err(Message::verbatim)?;
    let outcome = try_out(&mut server);
    _ = server.kill();
    _ = server.wait();
    outcome
}

fn try_out(server: &mut Child) -> Result<usize, Message> {
    let mut client = Client::of(server).ok_or(message!(doors.probe_no_pipes))?;
    client.initialize()?;
    let listed = client.request("tools/list", json!({}))?;
    let tools = listed["tools"]
        .as_array()
        .ok_or(message!(doors.probe_no_tools))?;

    let note = json!({"name": "check", "content": "port = 7002"});
    client.call_tool("remember_memory", note)?;
    let recalled = client.call_tool("recall_memory", json!({"name": "check", "task": "port"}))?;
    match recalled["structuredContent"]["memory"].as_str() {
        Some(memory) if memory.contains("7002") => Ok(tools.len()),
        _ => Err(message!(doors.probe_no_recall)),
    }
}

struct Client {
    server_input: ChildStdin,
    /// A thread reads the server's lines, so that the wait for one can time out.
    server_lines: Receiver<String>,
    last_id: u32,
}

impl Client {
    fn of(server: &mut Child) -> Option<Self> {
        let server_input = server.stdin.take()?;
        let server_output = BufReader::new(server.stdout.take()?);
        let (sender, server_lines) = mpsc::channel();
        std::thread::spawn(move || {
            for line in server_output.lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Some(Self {
            server_input,
            server_lines,
            last_id: 0,
        })
    }

    fn initialize(&mut self) -> Result<(), Message> {
        let greeting = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "doctor", "version": "1"},
        });
        self.request("initialize", greeting)?;
        self.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))
    }

    fn call_tool(&mut self, name: &str, arguments: Value) -> Result<Value, Message> {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Message> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        let line = self
            .server_lines
            .recv_timeout(ANSWER_TIMEOUT)
            .map_err(|_| message!(doors.probe_no_answer))?;
        let reply: Value =
            serde_json::from_str(&line).map_err(|_| message!(doors.probe_not_mcp))?;
        Ok(reply["result"].clone())
    }

    fn send(&mut self, message: &Value) -> Result<(), Message> {
        writeln!(self.server_input, "{message}").map_err(|_| message!(doors.probe_ended))
    }
}
