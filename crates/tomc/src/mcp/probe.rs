//! Acts as an assistant for a moment, to see that a program really serves.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(20);

/// Starts `program` on a temporary database, and has it save and recall a note. Returns how many tools it lists.
pub(crate) fn probe(program: &Path) -> Result<usize, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let mut command = Command::new(program);
    command
        .arg("mcp")
        .env("TOMC_MEMORY_PATH", folder.path().join("memory.sqlite3"));
    tomc_ops::hide_console(&mut command);
    let mut server = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| error.to_string())?;
    let outcome = converse(&mut server);
    _ = server.kill();
    _ = server.wait();
    outcome.map_err(str::to_owned)
}

fn converse(server: &mut Child) -> Result<usize, &'static str> {
    let (mut input, output) = server
        .stdin
        .take()
        .zip(server.stdout.take())
        .ok_or("it has no pipes")?;
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(output)
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let mut id = 0;
    let mut ask = |method: &str, params: Value| {
        id += 1;
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        writeln!(input, "{request}").or(Err("it ended early"))?;
        let reply: Value =
            serde_json::from_str(&lines.recv_timeout(PATIENCE).or(Err("it did not answer"))?)
                .or(Err("it wrote something other than MCP"))?;
        if method == "initialize" {
            writeln!(
                input,
                "{}",
                json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
            )
            .or(Err("it ended early"))?;
        }
        Ok::<_, &str>(reply["result"].clone())
    };
    ask(
        "initialize",
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "doctor", "version": "1"}}),
    )?;
    let tools = ask("tools/list", json!({}))?["tools"]
        .as_array()
        .ok_or("it listed no tools")?
        .len();
    ask(
        "tools/call",
        json!({"name": "remember_memory", "arguments": {"name": "check", "content": "port = 7002"}}),
    )?;
    let recalled = ask(
        "tools/call",
        json!({"name": "recall_memory", "arguments": {"name": "check", "task": "port"}}),
    )?;
    if recalled["structuredContent"]["memory"]
        .as_str()
        .is_some_and(|memory| memory.contains("7002"))
    {
        Ok(tools)
    } else {
        Err("it did not recall a note")
    }
}
