//! Times a running server on large notebooks of generated notes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command};
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Result;
use crate::product::Product;

const CALLS: usize = 200;

pub(crate) struct Server(Child, BufReader<ChildStdout>);

impl Server {
    pub(crate) fn start(product: &Product) -> Result<Self> {
        Self::spawn(
            product
                .command()?
                .arg("mcp")
                .env("TOMC_MCP_MAX_CHARS", "1000000"),
        )
    }

    pub(crate) fn spawn(command: &mut Command) -> Result<Self> {
        let mut child = command.spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or("no stdout")?);
        let mut server = Self(child, output);
        server.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}))?;
        writeln!(
            server.0.stdin.as_mut().ok_or("no stdin")?,
            r#"{{"jsonrpc": "2.0", "method": "notifications/initialized"}}"#
        )?;
        Ok(server)
    }

    /// A field of its status, such as `VmRSS:`. Linux only.
    pub(crate) fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
        Ok(kilobytes.ok_or("no such field")?.parse::<f64>()? / 1e3)
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        let request = format!(
            "{}\n",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        );
        self.0
            .stdin
            .as_mut()
            .ok_or("no stdin")?
            .write_all(request.as_bytes())?;
        let mut line = String::new();
        self.1.read_line(&mut line)?;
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

    /// Prints the median and the 95th percentile of a tool's calls. `arguments` runs before the clock starts.
    pub(crate) fn time(
        &mut self,
        what: &str,
        tool: &str,
        mut arguments: impl FnMut(&mut Self) -> Result<Value>,
    ) -> Result<()> {
        let mut times = Vec::new();
        for _ in 0..CALLS {
            let (arguments, started) = (arguments(self)?, Instant::now());
            self.call(tool, arguments)?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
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
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// One of 20,000 made-up words, the nth of which is about 1/n as common as the first.
pub(crate) fn word(random: &mut Rng) -> String {
    let rank = 20_000_f64.powf(random.f64()) as usize + 70;
    let syllable =
        |number: usize| [b"bdfgklmnprstvz"[number % 14], b"aeiou"[number / 14 % 5]].map(char::from);
    std::iter::successors(Some(rank), |rest| Some(rest / 70).filter(|&rest| rest > 0))
        .flat_map(syllable)
        .collect()
}

pub(crate) fn words(random: &mut Rng, count: usize) -> String {
    (0..count)
        .map(|_| word(random))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The median time of `work`, in milliseconds.
pub(crate) fn median<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let run = |_| {
        let started = Instant::now();
        work().map(|_done| started.elapsed().as_secs_f64() * 1e3)
    };
    let mut times = (0..runs).map(run).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}

/// One in five gives a value.
pub(crate) fn note(random: &mut Rng) -> String {
    match random.u8(..10) {
        0 => format!("{}_{} = {}", word(random), word(random), random.u16(..)),
        1 => format!("We changed the {} to {}.", words(random, 2), random.u16(..)),
        _ => format!(
            "Checked {} with {}, and then {}.",
            words(random, 3),
            words(random, 4),
            words(random, 5)
        ),
    }
}

pub(crate) fn print_speed() -> Result<()> {
    let (product, random) = (Product::new()?, &mut Rng::with_seed(7));
    let mut import = |name: &str, count: usize| {
        std::fs::write(
            product.path(name)?,
            (0..count)
                .map(|_| format!("2026-03-01 {}\n", note(random)))
                .collect::<String>(),
        )?;
        product.time(
            &format!("Importing {count} notes"),
            1,
            &["import", name, "--name", "n"],
            "",
        )
    };
    import("first", 50_000)?;
    let (mut server, asking) = (Server::start(&product)?, &mut Rng::with_seed(8));
    server.time("A write at 50,000", "remember_memory", |_| {
        Ok(json!({"name": "n", "content": note(asking)}))
    })?;
    server.time("A keyed write", "remember_memory", |_| {
        Ok(json!({"name": "n", "key": word(asking), "content": note(asking)}))
    })?;
    server.time("A search for two words", "search_memory", |_| {
        Ok(json!({"name": "n", "query": words(asking, 2)}))
    })?;
    server.time("A search for a question of five", "search_memory", |_| {
        Ok(json!({"name": "n", "query": format!("What is the {}?", words(asking, 5))}))
    })?;
    server.time("A recall of 2,000 tokens, just after a write", "recall_memory", |server| {
        server.call("remember_memory", json!({"name": "n", "content": note(asking)}))?;
        Ok(json!({"name": "n", "task": format!("What is the {}?", words(asking, 4)), "budget": 2000}))
    })?;
    import("second", 475_000)?;
    import("third", 475_000)?;
    server.time("A wake of 2,000 tokens at a million", "wake_memory", |_| {
        Ok(json!({"name": "n"}))
    })
}
