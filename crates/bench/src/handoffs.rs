//! Measures briefs: how many labelled facts they keep, and how long they take.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::product::Product;

#[derive(Deserialize)]
struct Labels {
    facts: Vec<Fact>,
}

#[derive(Deserialize)]
struct Fact {
    kind: String,
    any_of: Vec<String>,
}

fn plain(text: &str) -> String {
    text.to_lowercase()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

impl Fact {
    fn is_in(&self, brief: &str) -> bool {
        let names = || {
            brief
                .split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
                .map(|name| name.trim_end_matches('.'))
        };
        let holds = |words: String| {
            if self.kind == "file" {
                names().any(|name| name == words)
            } else {
                brief.contains(&words)
            }
        };
        self.any_of.iter().any(|words| holds(plain(words)))
    }
}

pub(crate) fn print_facts(data: &Path, max_chars: usize) -> Result<()> {
    let (product, mut scores) = (Product::new()?, Vec::new());
    let mut names: Vec<String> = data
        .read_dir()?
        .flatten()
        .filter_map(|entry| {
            Some(
                entry
                    .file_name()
                    .to_str()?
                    .strip_suffix(".facts.json")?
                    .to_owned(),
            )
        })
        .collect();
    names.sort();
    for name in names {
        let labels: Labels =
            serde_json::from_reader(File::open(data.join(format!("{name}.facts.json")))?)?;
        std::fs::copy(
            data.join(format!("{name}.jsonl.gz")),
            product.path("transcript")?,
        )?;
        let brief = plain(
            &product
                .run(
                    &[
                        "handoff",
                        "transcript",
                        "--max-chars",
                        &max_chars.to_string(),
                    ],
                    "",
                )?
                .output,
        );
        let mut kinds: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
        for fact in &labels.facts {
            let (kept, all) = kinds.entry(&fact.kind).or_default();
            (*kept, *all) = (*kept + f64::from(fact.is_in(&brief)), *all + 1.0);
        }
        let score = scores.push_mut(
            kinds.values().map(|(kept, all)| kept / all).sum::<f64>() / kinds.len() as f64,
        );
        let counts: Vec<String> = kinds
            .iter()
            .map(|(kind, (kept, all))| format!("{kind} {kept}/{all}"))
            .collect();
        println!("{name:<26}{score:.3}  {}", counts.join(", "));
    }
    println!(
        "{:<26}{:.3}",
        "mean",
        scores.iter().sum::<f64>() / scores.len() as f64
    );
    Ok(())
}

/// Writes a Claude Code session of about `bytes`, in which each exchange has this many calls.
fn write_session(path: &Path, id: usize, bytes: usize, calls: usize) -> Result<()> {
    const WORDS: &str = "the upload retry cache proxy test should not never use when because invoice queue worker timeout we moved \
        column index fails after lock order client server 缓存 订单 config error deploy branch schema and of to in it is";
    let (words, mut random) = (
        WORDS.split(' ').collect::<Vec<_>>(),
        fastrand::Rng::with_seed(id as u64),
    );
    let mut prose = |sentences: usize| -> String {
        let sentence = |_| {
            (0..12)
                .map(|_| words[random.usize(..words.len())])
                .collect::<Vec<_>>()
                .join(" ")
                + ". "
        };
        (0..sentences).map(sentence).collect()
    };
    let (mut file, mut written, mut count) = (BufWriter::new(File::create(path)?), 0, 0);
    let mut write = |kind: &str, content: Value| {
        count += 1;
        let record = json!({
            "parentUuid": format!("{:036}", count - 1), "isSidechain": false, "cwd": "/shop", "sessionId": format!("{id:036}"), "type": kind,
            "message": {"role": kind, "content": content}, "uuid": format!("{count:036}"), "timestamp": "2026-05-01T10:00:00.000Z",
        });
        let line = format!("{record}\n");
        file.write_all(line.as_bytes()).map(|()| line.len())
    };
    while written < bytes {
        written += write("user", json!(prose(3)))?;
        for call in (0..calls).map(move |call| format!("{written}-{call}")) {
            let input = json!({"command": format!("cargo test case_{call} | tail")});
            written += write(
                "assistant",
                json!([{"type": "text", "text": prose(1)}, {"type": "tool_use", "id": call, "name": "Bash", "input": input}]),
            )?;
            written += write(
                "user",
                json!([{"type": "tool_result", "tool_use_id": call, "content": prose(60).replace(". ", "\n")}]),
            )?;
        }
        written += write("assistant", json!([{"type": "text", "text": prose(12)}]))?;
    }
    Ok(file.flush()?)
}

pub(crate) fn print_speed() -> Result<()> {
    let product = Product::new()?;
    for (what, megabytes, calls, runs) in [
        ("4 MB", 4, 10, 15),
        ("400 MB", 400, 10, 3),
        ("400 MB, all of it talk", 400, 0, 3),
    ] {
        write_session(
            &product.path("session.jsonl")?,
            0,
            megabytes * 1_000_000,
            calls,
        )?;
        product.time(
            &format!("A brief of {what}"),
            runs,
            &["handoff", "session.jsonl"],
            "",
        )?;
    }
    for id in 0..1000 {
        write_session(
            &product.path(&format!(".claude/projects/p{}/{id}.jsonl", id % 40))?,
            id,
            400_000,
            10,
        )?;
    }
    product.time("Listing 1,000 new sessions of 400 KB", 1, &["sessions"], "")?;
    product.time("Listing them again", 15, &["sessions"], "")?;
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": "/shop", "prompt": "Go on"});
    product.time("The prompt hook", 30, &["hook"], &prompt.to_string())
}
