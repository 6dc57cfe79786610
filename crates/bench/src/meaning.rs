//! Measures recall through notebooks, and a search's speed, with an embedding model and without.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::judge::judge;
use crate::notebooks::{Server, note, words};
use crate::product::Product;
use crate::sets::{Chat, Set};

#[derive(clap::Args)]
pub(crate) struct Choice {
    /// english or multilingual
    #[arg(long, default_value = "english")]
    model: String,
    /// A folder with the model's files
    #[arg(long)]
    from: PathBuf,
    /// A folder in which to keep the vectors for the next run
    #[arg(long)]
    keep: Option<PathBuf>,
}

impl Choice {
    /// A home that `fill` has filled, now or in an earlier run, and all of which is embedded.
    fn embedded(&self, name: &str, fill: impl Fn(&Product) -> Result<()>) -> Result<Product> {
        let product = self.keep.as_ref().map_or_else(Product::new, |keep| {
            Product::at(&keep.join(format!("{}-{name}", self.model)))
        })?;
        if product.run(&["list"], "")?.output.is_empty() {
            fill(&product)?;
            product.run(&["settings", "--resources", "performance"], "")?;
            let from = std::path::absolute(&self.from)?;
            product.run(
                &[
                    "model",
                    "install",
                    &self.model,
                    "--from",
                    &from.to_string_lossy(),
                ],
                "",
            )?;
            product.time(&format!("Embedding {name}"), 1, &["model", "embed"], "")?;
        }
        product.run(&["model", "embed"], "").map(|_| product)
    }
}

pub(crate) fn print_evidence(data: &Path, sets: &[Set], choice: &Choice) -> Result<()> {
    println!(
        "{:<30}{:>10}{:>8}{:>8}{:>8}{:>8}",
        "", "questions", "words", "meaning", "gain", "±95%"
    );
    for set in sets {
        let chats = set.load(data)?;
        let fill = |product: &Product| {
            for (number, chat) in chats.iter().enumerate() {
                product.run(
                    &["remember", &format!("chat {number}"), "-"],
                    &serde_json::to_string(&chat.messages)?,
                )?;
            }
            Ok(())
        };
        let plain = Product::new()?;
        fill(&plain)?;
        let (before, after) = (
            recalls(&plain, *set, &chats)?,
            recalls(&choice.embedded(set.name, fill)?, *set, &chats)?,
        );
        let count = before.len() as f64;
        let [words, meaning] = [&before, &after].map(|recalls| recalls.iter().sum::<f64>() / count);
        let squares: f64 = before
            .iter()
            .zip(&after)
            .map(|(before, after)| (after - before - (meaning - words)).powi(2))
            .sum();
        let label = format!("{} at {}", set.name, set.budget_tokens);
        println!(
            "{label:<30}{count:>10}{words:>8.1}{meaning:>8.1}{:>+8.1}{:>8.1}",
            meaning - words,
            1.96 * squares.sqrt() / count
        );
    }
    Ok(())
}

/// For each question, the percentage of its evidence that a recall keeps.
fn recalls(product: &Product, set: Set, chats: &[Chat]) -> Result<Vec<f64>> {
    let (mut server, mut recalls) = (Server::start(product)?, Vec::new());
    for (number, chat) in chats.iter().enumerate() {
        for question in &chat.questions {
            let asked = json!({"name": format!("chat {number}"), "task": question.task, "budget": set.budget_tokens});
            let reply = server.call("recall_memory", asked)?;
            recalls.push(
                100.0
                    * judge(
                        question,
                        reply["memory"].as_str().unwrap_or_default(),
                        set.budget_tokens,
                    )
                    .recall,
            );
        }
    }
    Ok(recalls)
}

pub(crate) fn print_speed(choice: &Choice) -> Result<()> {
    let product = choice.embedded("50,000 notes", |product| {
        let random = &mut Rng::with_seed(7);
        std::fs::write(
            product.path("notes")?,
            (0..50_000)
                .map(|_| format!("2026-03-01 {}\n", note(random)))
                .collect::<String>(),
        )?;
        product
            .run(&["import", "notes", "--name", "n"], "")
            .map(drop)
    })?;
    let (mut server, asking) = (Server::start(&product)?, &mut Rng::with_seed(8));
    let mut question = || format!("What is the {}?", words(asking, 5));
    server.time(
        "A search, once the model is loaded",
        "search_memory",
        |_| Ok(json!({"name": "n", "query": question()})),
    )?;
    server.time("A recall of 2,000 tokens", "recall_memory", |_| {
        Ok(json!({"name": "n", "task": question(), "budget": 2000}))
    })?;
    product.time(
        "`tomc search`, which loads it",
        9,
        &["search", &question(), "--name", "n"],
        "",
    )
}
