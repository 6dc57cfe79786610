//! TOMC beside two other MCP memory servers, with the same notes and questions.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Result;
use crate::notebooks::{Server, median, note, word};
use crate::product::Product;

const STARTS: usize = 21;
const CALLS: usize = 60;
const BATCH: usize = 1000;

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
    fn write(self, notes: &[(usize, String)]) -> (&'static str, Value) {
        let entities = |observation: fn(&str) -> Value| {
            let entity = |(number, note): &(usize, String)| json!({"name": format!("n{number}"), "entityType": "note", "observations": [observation(note)]});
            (
                "create_entities",
                json!({"entities": notes.iter().map(entity).collect::<Vec<_>>()}),
            )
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

    fn search(self, query: String) -> (&'static str, Value) {
        match self {
            Self::Tomc => ("search_memory", json!({"name": "n", "query": query})),
            Self::Mcpmem => ("search_nodes", json!({"query": query, "limit": 10})),
            Self::ServerMemory => ("search_nodes", json!({"query": query})),
        }
    }

    fn measure(self, rivals: &Rivals) -> Result<Vec<(String, f64)>> {
        let home = Product::new()?;
        let start = || Server::spawn(&mut self.command(rivals, &home)?);
        let mut rows = vec![("Start, ms".to_owned(), median(STARTS, start)?)];
        let mut server = start()?;
        let tools = server.request("tools/list", json!({}))?["tools"].to_string();
        std::thread::sleep(Duration::from_secs(2));
        rows.push(("Idle memory, MB".to_owned(), server.megabytes("VmRSS:")?));
        rows.push((
            "Of which not shared, MB".to_owned(),
            server.megabytes("RssAnon:")?,
        ));
        rows.push((
            "Tool list, characters".to_owned(),
            tools.chars().count() as f64,
        ));

        let (random, asking, mut count) = (&mut Rng::with_seed(7), &mut Rng::with_seed(8), 0);
        let mut notes = |wanted: usize| {
            (0..wanted)
                .map(|_| (count += 1, (count, note(random))).1)
                .collect::<Vec<_>>()
        };
        let mut call = |(tool, arguments): (&str, Value)| server.call(tool, arguments);
        if let Self::Mcpmem = self {
            call((
                "create_workspace",
                json!({"name": "notes", "visibility": "private"}),
            ))?;
        }
        for (size, batches) in [("1,000", 1), ("50,000", 49)] {
            (0..batches).try_for_each(|_| call(self.write(&notes(BATCH))).map(drop))?;
            rows.push((
                format!("A write at {size}, ms"),
                median(CALLS, || call(self.write(&notes(1))))?,
            ));
            rows.push((
                format!("A search at {size}, ms"),
                median(CALLS, || call(self.search(word(asking))))?,
            ));
        }
        Ok(rows)
    }
}

pub(crate) fn print(rivals: &Rivals) -> Result<()> {
    let [tomc, mcpmem, server_memory] = [Entrant::Tomc, Entrant::Mcpmem, Entrant::ServerMemory]
        .map(|entrant| entrant.measure(rivals));
    println!(
        "{:<28}{:>12}{:>12}{:>16}",
        "", "TOMC", "mcpmem", "server-memory"
    );
    for (((what, tomc), (_, mcpmem)), (_, server_memory)) in
        tomc?.into_iter().zip(mcpmem?).zip(server_memory?)
    {
        println!("{what:<28}{tomc:>12.1}{mcpmem:>12.1}{server_memory:>16.1}");
    }
    Ok(())
}
