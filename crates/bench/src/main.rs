//! Measures what the product keeps and how quick it is, and fits the ranking model.

#![expect(clippy::print_stdout, reason = "the tables are this program's output")]

mod baseline;
mod fit;
mod generated;
mod handoffs;
mod judge;
mod meaning;
mod notebooks;
mod product;
mod redaction;
mod report;
mod rivals;
mod scaling;
mod server;
mod sets;
mod speed;
mod timing;
mod vaults;

use std::path::{Path, PathBuf};

use clap::Parser;

use tomc_engine::fitting::Model;

use fit::Example;
use report::Report;
use sets::{Chat, SETS, Set, sets_named};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Cross-validation parts the histories into this many groups, and fits a model without each.
const FOLDS: usize = 4;
/// The questions of a set whose `fit_weight` is 1 weigh this much together in the loss.
const WEIGHT_OF_A_SET: f32 = 200.0;

/// DATA is a folder of `SET.jsonl.gz` files; docs/benchmarks.md describes them.
#[derive(Parser)]
enum Command {
    /// Measure the shipped model beside BM25
    Evidence {
        data: PathBuf,
        #[command(flatten)]
        report: Report,
    },
    /// Measure each history with a model that was fitted without it
    CrossValidate {
        data: PathBuf,
        #[command(flatten)]
        report: Report,
    },
    /// Time a first and a later task on each history of beam500k
    Speed { data: PathBuf },
    /// Count the labelled facts that briefs keep; DATA holds NAME.jsonl.gz beside NAME.facts.json
    HandoffFacts {
        data: PathBuf,
        #[arg(long, default_value_t = 6144)]
        max_chars: usize,
    },
    /// Time briefs, listing and the prompt hook on generated transcripts
    HandoffSpeed,
    /// Time imports, and a running server on notebooks of 50,000 and a million generated notes
    NotebookSpeed,
    /// Time a generated vault of 50,000 notes
    VaultSpeed {
        /// `tomc-desktop`, to measure with it running too; it needs a display
        #[arg(long)]
        tray: Option<PathBuf>,
    },
    /// Measure recall through notebooks, with an embedding model and without
    MeaningEvidence {
        data: PathBuf,
        /// Only these sets
        #[arg(value_parser = SETS.map(|set| set.name))]
        names: Vec<String>,
        #[command(flatten)]
        choice: meaning::Choice,
    },
    /// Time embedding 50,000 generated notes, and searching them
    MeaningSpeed(meaning::Choice),
    /// Measure TOMC beside two other memory servers; `make side-by-side` installs them
    SideBySide(rivals::Rivals),
    /// Time awkward shapes of input at two sizes, and past the limit
    Scaling,
    /// Count the made-up secrets that redaction misses; each line of CASES has `messages`,
    /// `secrets` and `keep`
    SecretMisses {
        cases: PathBuf,
        /// Print the cases that go wrong
        #[arg(long)]
        show: bool,
    },
    /// Print what redaction replaces in these JSON transcripts
    Redaction { transcripts: Vec<PathBuf> },
    /// Print every value that the engine reads in the histories, with its line, to be checked by
    /// eye
    Values { data: PathBuf },
    /// Fit the model, and print it for crates/engine/src/retrieve/rank/model.json
    Fit { data: PathBuf },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Evidence { data, report } => {
            report.print(&load(&data, &report.sets())?, |_, chat, request| {
                chat.analysis.prepare(request)
            });
        }
        Command::CrossValidate { data, report } => cross_validate(&data, &report)?,
        Command::Speed { data } => {
            let largest = SETS
                .into_iter()
                .max_by_key(|set| set.budget_tokens)
                .ok_or("there are no sets")?;
            speed::print(largest, &largest.load(&data)?)?;
        }
        Command::HandoffFacts { data, max_chars } => handoffs::print_facts(&data, max_chars)?,
        Command::HandoffSpeed => handoffs::print_speed()?,
        Command::NotebookSpeed => notebooks::print_speed()?,
        Command::VaultSpeed { tray } => vaults::print_speed(tray.as_deref())?,
        Command::MeaningEvidence {
            data,
            names,
            choice,
        } => meaning::print_evidence(&data, &sets_named(&names), &choice)?,
        Command::MeaningSpeed(choice) => meaning::print_speed(&choice)?,
        Command::SideBySide(rivals) => rivals::print(&rivals)?,
        Command::Scaling => scaling::print()?,
        Command::SecretMisses { cases, show } => {
            let detail = if show {
                redaction::Detail::EachFault
            } else {
                redaction::Detail::Totals
            };
            redaction::print_misses(&cases, detail)?;
        }
        Command::Redaction { transcripts } => redaction::print_changes(&transcripts)?,
        Command::Values { data } => print_values(&data)?,
        Command::Fit { data } => print_fitted_model(&data)?,
    }
    Ok(())
}

fn cross_validate(data: &Path, report: &Report) -> Result<()> {
    let sets = load(data, &SETS)?;
    let examples = examples(&sets);
    let fit_without = |fold: usize| {
        let others: Vec<&Example> = examples
            .iter()
            .filter(|(chat_number, _)| chat_number % FOLDS != fold)
            .map(|(_, example)| example)
            .collect();
        fit::fit(&others)
    };
    let models: Vec<Model> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..FOLDS)
            .map(|fold| scope.spawn(move || fit_without(fold)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("fitting does not panic"))
            .collect()
    });
    report.print(&sets, |chat_number, chat, request| {
        chat.analysis
            .select_with(request, &models[chat_number % FOLDS])
    });
    Ok(())
}

fn print_values(data: &Path) -> Result<()> {
    for (set, chats) in load(data, &SETS)? {
        for chat in &chats {
            for record in chat.analysis.values() {
                let line = chat.analysis.history().words_at(record.sources[0]);
                println!("{}\t{record}\t{}", set.name, line.unwrap_or_default());
            }
        }
    }
    Ok(())
}

fn print_fitted_model(data: &Path) -> Result<()> {
    let fitted_sets: Vec<Set> = SETS.into_iter().filter(Set::is_fitted_on).collect();
    let numbered = examples(&load(data, &fitted_sets)?);
    let examples: Vec<&Example> = numbered.iter().map(|(_, example)| example).collect();
    // Each feature gets a line of its own, so that a new fit gives a readable diff.
    let json = serde_json::to_string(&fit::fit(&examples))?
        .replace("{\"name\"", "\n{\"name\"")
        .replace("\"hidden_", "\n\"hidden_");
    println!("{json}");
    Ok(())
}

fn load(data: &Path, sets: &[Set]) -> Result<Vec<(Set, Vec<Chat>)>> {
    sets.iter().map(|set| Ok((*set, set.load(data)?))).collect()
}

/// Returns the questions that may be fitted on, each with the number of its history in its set.
fn examples(sets: &[(Set, Vec<Chat>)]) -> Vec<(usize, Example)> {
    let mut examples = Vec::new();
    for (set, chats) in sets.iter().filter(|(set, _)| set.is_fitted_on()) {
        let question_count: usize = chats.iter().map(|chat| chat.questions.len()).sum();
        let weight = set.fit_weight * WEIGHT_OF_A_SET / question_count as f32;
        for (chat_number, chat) in chats.iter().enumerate() {
            let joined = chat.with_runs_joined();
            for chat in std::iter::once(chat).chain(&joined) {
                for question in &chat.questions {
                    if let Some(example) = Example::new(*set, chat, question, weight) {
                        examples.push((chat_number, example));
                    }
                }
            }
        }
    }
    examples
}
