//! Talks to an MCP server that runs as a child process, and ends it when it is dropped.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command};

use serde_json::{Value, json};

use crate::Result;
use crate::product::Product;
use crate::timing::milliseconds;

/// A tool is called this many times, which is enough for a 95th percentile.
const CALLS: usize = 200;

pub(crate) struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    pub(crate) fn start(product: &Product) -> Result<Self> {
        Self::spawn(
            product
                .command()?
                .arg("mcp")
                .env("TOMC_MCP_MAX_CHARS", "1000000"),
        )
    }

    /// Starts any MCP server, and greets it.
    pub(crate) fn spawn(command: &mut Command) -> Result<Self> {
        let mut process = command.spawn()?;
        let output = BufReader::new(process.stdout.take().ok_or("no stdout")?);
        let mut server = Self { process, output };
        let greeting = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "bench", "version": "1"},
        });
        server.request("initialize", greeting)?;
        server.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(server)
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        let input = self.process.stdin.as_mut().ok_or("no stdin")?;
        Ok(input.write_all(format!("{message}\n").as_bytes())?)
    }

    /// Returns a field of the process's status, such as `VmRSS:`. It works only on Linux.
    pub(crate) fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
        Ok(kilobytes.ok_or("no such field")?.parse::<f64>()? / 1e3)
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))?;
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        Ok(serde_json::from_str::<Value>(&line)?["result"].take())
    }

    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        let mut result =
            self.request("tools/call", json!({"name": tool, "arguments": arguments}))?;
        if result.is_null() || result["isError"] == true {
            return Err(format!("{tool} failed: {result}").into());
        }
        Ok(result["structuredContent"].take())
    }

    /// Prints the median and the 95th percentile of a tool's calls. `arguments` runs before the
    /// clock starts.
    pub(crate) fn time(
        &mut self,
        what: &str,
        tool: &str,
        mut arguments: impl FnMut(&mut Self) -> Result<Value>,
    ) -> Result<()> {
        let mut times = Vec::new();
        for _ in 0..CALLS {
            let arguments = arguments(self)?;
            let (time, reply) = milliseconds(|| self.call(tool, arguments));
            reply?;
            times.push(time);
        }
        times.sort_by(f64::total_cmp);
        println!(
            "{what:<52}{:>8.1} ms, 95% within {:.1} ms",
            times[CALLS / 2],
            times[CALLS * 95 / 100]
        );
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
