//! Measures recall through notebooks, and a search's speed, with an embedding model and without.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::generated::{file_of_notes, words};
use crate::judge::judge;
use crate::product::Product;
use crate::report::STANDARD_ERRORS_FOR_95_PERCENT;
use crate::server::Server;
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
    /// Returns a home that `fill` has filled, now or in an earlier run, with every note embedded.
    fn embedded(&self, name: &str, fill: impl Fn(&Product) -> Result<()>) -> Result<Product> {
        let product = match &self.keep {
            Some(folder) => Product::at(&folder.join(format!("{}-{name}", self.model)))?,
            None => Product::new()?,
        };
        if product.run(&["list"], "")?.output.is_empty() {
            fill(&product)?;
            product.run(&["settings", "--resources", "performance"], "")?;
            install_model(&product, &self.model, &self.from)?;
            product.time(&format!("Embedding {name}"), 1, &["model", "embed"], "")?;
        }
        product.run(&["model", "embed"], "")?;
        Ok(product)
    }
}

pub(crate) fn install_model(product: &Product, model: &str, folder: &Path) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let from = folder.to_string_lossy();
    product.run(&["model", "install", model, "--from", &from], "")?;
    Ok(())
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
        let without_model = recalls(&plain, *set, &chats)?;
        let with_model = recalls(&choice.embedded(set.name, fill)?, *set, &chats)?;
        print_row(*set, &without_model, &with_model);
    }
    Ok(())
}

fn print_row(set: Set, without_model: &[f64], with_model: &[f64]) {
    let count = without_model.len() as f64;
    let by_words = without_model.iter().sum::<f64>() / count;
    let by_meaning = with_model.iter().sum::<f64>() / count;
    let gain = by_meaning - by_words;
    let pairs = without_model.iter().zip(with_model);
    let squares: f64 = pairs
        .map(|(without, with)| (with - without - gain).powi(2))
        .sum();
    let margin = STANDARD_ERRORS_FOR_95_PERCENT * squares.sqrt() / count;
    let label = format!("{} at {}", set.name, set.budget_tokens);
    println!("{label:<30}{count:>10}{by_words:>8.1}{by_meaning:>8.1}{gain:>+8.1}{margin:>8.1}");
}

/// For each question, the percentage of its evidence that a recall keeps.
fn recalls(product: &Product, set: Set, chats: &[Chat]) -> Result<Vec<f64>> {
    let mut server = Server::start(product)?;
    let mut recalls = Vec::new();
    for (number, chat) in chats.iter().enumerate() {
        for question in &chat.questions {
            let name = format!("chat {number}");
            let arguments =
                json!({"name": name, "task": question.task, "budget": set.budget_tokens});
            let reply = server.call("recall_memory", arguments)?;
            let memory = reply["memory"].as_str().unwrap_or_default();
            recalls.push(100.0 * judge(question, memory, set.budget_tokens).recall);
        }
    }
    Ok(recalls)
}

pub(crate) fn print_speed(choice: &Choice) -> Result<()> {
    let product = choice.embedded("50,000 notes", |product| {
        let notes = file_of_notes(&mut Rng::with_seed(7), 50_000);
        std::fs::write(product.path("notes")?, notes)?;
        product.run(&["import", "notes", "--name", "n"], "")?;
        Ok(())
    })?;
    let mut server = Server::start(&product)?;
    let asking = &mut Rng::with_seed(8);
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
