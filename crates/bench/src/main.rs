//! Measures what the product keeps and how quick it is, and fits the engine's models.

#![expect(clippy::print_stdout, reason = "the tables are this program's output")]

mod baseline;
mod current_values;
mod embedder;
mod everything;
mod fitting;
mod generated;
mod handoffs;
mod judge;
mod meaning;
mod notebooks;
mod past;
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
mod written_chats;
mod written_notebooks;

use std::path::{Path, PathBuf};

use clap::Parser;

use handoffs::cuts::CutChoice;
use report::Report;
use sets::{SETS, load, sets_named};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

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
    /// Count the written chats whose result leads to today's value, and those whose result misleads
    CurrentValues {
        data: PathBuf,
        part: written_chats::Part,
    },
    /// Time a first and a later task on each history of beam500k
    Speed { data: PathBuf },
    /// Count the labelled facts that briefs keep, beside the end of the chat
    HandoffFacts(CutChoice),
    /// Count the standing rules that survive a small brief; each line of RULES is `R`, a tab and a
    /// rule
    HandoffRules { sessions: PathBuf, rules: PathBuf },
    /// Time briefs, listing and the prompt hook on generated transcripts
    HandoffSpeed,
    /// Measure the search of past sessions on the questions that nothing was fitted on
    SessionSearch { sessions: PathBuf },
    /// Time indexing and searching some copies of the sessions
    SessionSpeed {
        sessions: PathBuf,
        #[arg(long, default_value_t = 1)]
        copies: usize,
    },
    /// Fit the search of past sessions; INTO is crates/engine/src/retrieve/past
    FitSessions { sessions: PathBuf, into: PathBuf },
    /// Measure each question for fitting, with a search that was fitted without it
    CrossValidateSessions { sessions: PathBuf },
    /// Time every tool, command and hook at a usual size and at ten times it, the slowest first
    Everything { sessions: PathBuf },
    /// Time imports, and a running server on notebooks of 50,000 and a million generated notes
    NotebookSpeed,
    /// Measure how often the labelled notebooks answer with today's note
    NotebookAnswers(written_notebooks::Choice),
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
    /// Fit the models that tell rules and corrections; INTO is crates/engine/src/read/intent
    FitIntents { sessions: PathBuf, into: PathBuf },
    /// Fit the model that tells rules among notes; INTO is crates/engine/src/read/note_rule
    FitNoteRules { into: PathBuf },
    /// Fit the models that link notes; MODEL is the folder of the multilingual model, and INTO is
    /// crates/engine/src/retrieve/thread
    FitThreads { model: PathBuf, into: PathBuf },
    /// Fit the selector of briefs; INTO is crates/engine/src/views/brief/selector
    FitBriefs {
        #[command(flatten)]
        choice: CutChoice,
        into: PathBuf,
    },
    /// Measure the brief of each cut for fitting, with a selector that was fitted without it
    CrossValidateBriefs(CutChoice),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Evidence { data, report } => {
            report.print(&load(&data, &report.sets())?, |_, chat, request| {
                chat.analysis.prepare(request)
            })?;
        }
        Command::CrossValidate { data, report } => {
            fitting::ranking::cross_validate(&data, &report)?
        }
        Command::CurrentValues { data, part } => current_values::print(&data, part)?,
        Command::Speed { data } => {
            let largest = SETS
                .into_iter()
                .max_by_key(|set| set.budget_tokens)
                .ok_or("there are no sets")?;
            speed::print(largest, &largest.load(&data)?)?;
        }
        Command::HandoffFacts(choice) => handoffs::facts::print_for_shipped_model(&choice)?,
        Command::HandoffRules { sessions, rules } => {
            handoffs::rules::print_survival(&sessions, &rules)?
        }
        Command::HandoffSpeed => handoffs::speed::print()?,
        Command::SessionSearch { sessions } => past::through_server::print_verdicts(&sessions)?,
        Command::SessionSpeed { sessions, copies } => {
            past::through_server::print_speed(&sessions, copies)?
        }
        Command::FitSessions { sessions, into } => {
            fitting::sessions::write_models(&sessions, &into)?
        }
        Command::CrossValidateSessions { sessions } => {
            fitting::sessions::cross_validate(&sessions)?
        }
        Command::Everything { sessions } => everything::print_speed(&sessions)?,
        Command::NotebookSpeed => notebooks::print_speed()?,
        Command::NotebookAnswers(choice) => written_notebooks::print_answers(&choice)?,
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
        Command::Fit { data } => fitting::ranking::print_model(&data)?,
        Command::FitIntents { sessions, into } => fitting::intents::write_models(&sessions, &into)?,
        Command::FitNoteRules { into } => fitting::note_rules::write_model(&into)?,
        Command::FitThreads { model, into } => fitting::threads::write_models(&model, &into)?,
        Command::FitBriefs { choice, into } => fitting::briefs::write_models(&choice, &into)?,
        Command::CrossValidateBriefs(choice) => fitting::briefs::cross_validate(&choice)?,
    }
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
