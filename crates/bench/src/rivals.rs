//! TOMC beside two other MCP memory servers, with the same notes and questions.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Result;
use crate::generated::{note, word};
use crate::product::Product;
use crate::server::Server;
use crate::timing::median;

/// A start's time is the median of this many.
const STARTS: usize = 21;
/// A call's time is the median of this many.
const CALLS: usize = 60;
/// A notebook is filled with this many notes at a time, outside the timing.
const NOTES_PER_BATCH: usize = 1000;

#[derive(clap::Args)]
pub(crate) struct Rivals {
    mcpmem: PathBuf,
    node: PathBuf,
    /// The `dist/index.js` of @modelcontextprotocol/server-memory
    server_memory: PathBuf,
}

#[derive(Clone, Copy)]
enum Entrant {
    Tomc,
    Mcpmem,
    ServerMemory,
}

/// The name of a tool, and its arguments.
type ToolCall = (&'static str, Value);

/// One row of the table: what was measured, and the figure.
type Measurement = (String, f64);

impl Entrant {
    fn command(self, rivals: &Rivals, home: &Product) -> Result<Command> {
        let mut command = match self {
            Self::Tomc => home.command()?,
            Self::Mcpmem => home.command_for(&rivals.mcpmem),
            Self::ServerMemory => home.command_for(&rivals.node),
        };
        match self {
            Self::Tomc => command.arg("mcp"),
            Self::Mcpmem => command.args([
                "--legacy-owner-id",
                "machine:local",
                "--enable-graph-read",
                "--enable-graph-write",
            ]),
            Self::ServerMemory => command
                .arg(&rivals.server_memory)
                .env("MEMORY_FILE_PATH", home.path("memory.jsonl")?),
        };
        Ok(command)
    }

    /// The others keep a note as an entity with one observation.
    fn write(self, notes: &[(usize, String)]) -> ToolCall {
        let entities = |observation: fn(&str) -> Value| {
            let mut entities = Vec::new();
            for (number, note) in notes {
                entities.push(json!({
                    "name": format!("n{number}"),
                    "entityType": "note",
                    "observations": [observation(note)],
                }));
            }
            ("create_entities", json!({"entities": entities}))
        };
        match (self, notes) {
            (Self::Tomc, [(_, note)]) => ("remember_memory", json!({"name": "n", "content": note})),
            (Self::Tomc, _) => {
                let messages: Value = notes
                    .iter()
                    .map(|(_, note)| json!({"role": "user", "content": note}))
                    .collect();
                (
                    "remember_memory",
                    json!({"name": "n", "content": messages.to_string()}),
                )
            }
            (Self::Mcpmem, _) => entities(|note| json!({"body": note})),
            (Self::ServerMemory, _) => entities(|note| json!(note)),
        }
    }

    fn search(self, query: String) -> ToolCall {
        match self {
            Self::Tomc => ("search_memory", json!({"name": "n", "query": query})),
            Self::Mcpmem => ("search_nodes", json!({"query": query, "limit": 10})),
            Self::ServerMemory => ("search_nodes", json!({"query": query})),
        }
    }

    fn measure(self, rivals: &Rivals) -> Result<Vec<Measurement>> {
        let home = Product::new()?;
        let start = || Server::spawn(&mut self.command(rivals, &home)?);
        let start_time = median(STARTS, start)?;
        let mut server = start()?;
        let tools = server.request("tools/list", json!({}))?["tools"].to_string();
        // The server is given time to settle before its memory is read.
        std::thread::sleep(Duration::from_secs(2));
        let mut rows = vec![
            ("Start, ms".to_owned(), start_time),
            ("Idle memory, MB".to_owned(), server.megabytes("VmRSS:")?),
            (
                "Of which not shared, MB".to_owned(),
                server.megabytes("RssAnon:")?,
            ),
            (
                "Tool list, characters".to_owned(),
                tools.chars().count() as f64,
            ),
        ];
        rows.extend(self.measure_calls(&mut server)?);
        Ok(rows)
    }

    /// Times writes and searches as the notebook grows.
    fn measure_calls(self, server: &mut Server) -> Result<Vec<Measurement>> {
        let writing = &mut Rng::with_seed(7);
        let asking = &mut Rng::with_seed(8);
        let mut numbers = 1..;
        let mut next_notes = |count: usize| -> Vec<(usize, String)> {
            let numbers = numbers.by_ref().take(count);
            numbers.map(|number| (number, note(writing))).collect()
        };
        let mut call = |(tool, arguments): ToolCall| server.call(tool, arguments);
        if let Self::Mcpmem = self {
            let workspace = json!({"name": "notes", "visibility": "private"});
            call(("create_workspace", workspace))?;
        }
        let mut rows = Vec::new();
        for (size, batches) in [("1,000", 1), ("50,000", 49)] {
            for _ in 0..batches {
                call(self.write(&next_notes(NOTES_PER_BATCH)))?;
            }
            let write_time = median(CALLS, || call(self.write(&next_notes(1))))?;
            rows.push((format!("A write at {size}, ms"), write_time));
            let search_time = median(CALLS, || call(self.search(word(asking))))?;
            rows.push((format!("A search at {size}, ms"), search_time));
        }
        Ok(rows)
    }
}

pub(crate) fn print(rivals: &Rivals) -> Result<()> {
    let tomc = Entrant::Tomc.measure(rivals)?;
    let mcpmem = Entrant::Mcpmem.measure(rivals)?;
    let server_memory = Entrant::ServerMemory.measure(rivals)?;
    println!(
        "{:<28}{:>12}{:>12}{:>16}",
        "", "TOMC", "mcpmem", "server-memory"
    );
    for (row, (what, ours)) in tomc.iter().enumerate() {
        let (_, mcpmem) = mcpmem[row];
        let (_, server_memory) = server_memory[row];
        println!("{what:<28}{ours:>12.1}{mcpmem:>12.1}{server_memory:>16.1}");
    }
    Ok(())
}
