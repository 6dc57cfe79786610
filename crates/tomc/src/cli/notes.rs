//! The commands on a notebook's entries.

use std::io::stdin;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use tomc_messages::message;
use tomc_ops::notes::encryption::SetEncryption;
use tomc_ops::notes::entries::ReadMemory;
use tomc_ops::notes::export::{ExportFormat, ExportNotes};
use tomc_ops::notes::forget::ForgetEntry;
use tomc_ops::notes::import::ImportNotes;
use tomc_ops::notes::remember::{Labelling, RememberFile, RememberMemory};
use tomc_ops::notes::revise::{ReviseMemory, Revision};
use tomc_ops::search::wake::{SummarizeMemory, WakeMemory};
use tomc_ops::{Response, Result, read_input};

use super::calling::{call, show, unconfirmed};
use super::naming::{AnyNotebook, NotebookOption};
use super::output::Output;
use super::search::{self, Search};
use super::typed_text::{STDIN, not_an_option, or_stdin, refuse_name_before_pipe};
use super::values::{one_of, positive};
use crate::display::notes;

#[derive(Subcommand)]
pub(super) enum Command {
    Remember(Remember),
    Search(Search),
    Wake {
        #[command(flatten)]
        notebook: AnyNotebook,
        #[arg(long, value_name = "N", value_parser = positive)]
        budget: Option<NonZeroU32>,
        #[arg(long, value_name = "N", value_parser = positive, conflicts_with = "budget")]
        lines: Option<NonZeroU32>,
    },
    Read(EntryChoice),
    Revise(Revise),
    Summarize {
        range: String,
        summary: String,
        #[command(flatten)]
        notebook: NotebookOption,
    },
    ForgetEntry {
        #[command(flatten)]
        choice: EntryChoice,
        #[arg(long)]
        yes: bool,
    },
    Import(Import),
    Export(Export),
    Encrypt {
        #[command(flatten)]
        notebook: AnyNotebook,
        #[arg(long)]
        show_key: bool,
    },
    Decrypt(AnyNotebook),
}

#[derive(Args)]
pub(super) struct Remember {
    #[arg(value_name = "NAME", required_unless_present = "file")]
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    name_or_text: Option<String>,
    #[arg(conflicts_with_all = ["file", "name"])]
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    text: Option<String>,
    #[command(flatten)]
    notebook: NotebookOption,
    #[arg(long)]
    file: Option<PathBuf>,
    #[arg(long)]
    key: Option<String>,
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',')]
    replaces: Option<Vec<u32>>,
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    #[command(flatten)]
    labels: Labels,
}

#[derive(Args)]
pub(super) struct Revise {
    #[command(flatten)]
    choice: EntryChoice,
    #[arg(value_parser = one_of::<Revision>(&[
        "correct", "supersede", "pin", "unpin", "archive", "restore",
    ]))]
    #[arg(required_unless_present = "replaces")]
    action: Option<Revision>,
    #[arg(
        long,
        value_name = "NUMBERS",
        value_delimiter = ',',
        conflicts_with = "action"
    )]
    replaces: Option<Vec<u32>>,
    text: Option<String>,
    #[arg(long = "if-version", value_name = "VERSION")]
    version: Option<String>,
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    #[command(flatten)]
    labels: Labels,
}

#[derive(Args)]
pub(super) struct Import {
    path: PathBuf,
    #[command(flatten)]
    notebook: NotebookOption,
    #[arg(long)]
    encrypt: bool,
    #[arg(long, conflicts_with = "encrypt")]
    plain: bool,
}

#[derive(Args)]
pub(super) struct Export {
    #[command(flatten)]
    notebook: AnyNotebook,
    #[arg(long, value_parser = one_of::<ExportFormat>(&["json", "toon", "markdown"]))]
    format: Option<ExportFormat>,
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, requires = "output")]
    force: bool,
}

#[derive(Args)]
pub(super) struct EntryChoice {
    entry: String,
    #[command(flatten)]
    notebook: NotebookOption,
}

#[derive(Args)]
pub(super) struct Labels {
    #[arg(long)]
    category: Option<String>,
    #[arg(long, value_name = "A,B")]
    tags: Option<Vec<String>>,
    #[arg(long, value_name = "PATH")]
    about: Option<String>,
}

impl From<Labels> for Labelling {
    fn from(labels: Labels) -> Self {
        Self {
            category: labels.category,
            tags: labels.tags,
            file: labels.about,
        }
    }
}

pub(super) fn execute(command: Command) -> Result<Output> {
    let response = match command {
        Command::Remember(given) => remember(given),
        Command::Search(given) => return search::execute(given),
        Command::Wake {
            notebook,
            budget,
            lines,
        } => {
            let response = call(WakeMemory {
                budget,
                lines,
                page: None,
                target: notebook.into(),
            })?;
            return Ok(Output::Exact(response));
        }
        Command::Read(choice) => {
            let read = ReadMemory {
                entry: choice.entry,
                offset: None,
                target: choice.notebook.into(),
            };
            return show(read, |reading| notes::reading(reading, None));
        }
        Command::Revise(given) => revise(given),
        Command::Summarize {
            range,
            summary,
            notebook,
        } => call(SummarizeMemory {
            range,
            summary,
            target: notebook.into(),
        }),
        Command::ForgetEntry { yes: false, .. } => Err(unconfirmed(message!(cli.deletes_entry))),
        Command::ForgetEntry { choice, yes: true } => call(ForgetEntry {
            entry: choice.entry,
            target: choice.notebook.into(),
        }),
        Command::Import(given) => import(given),
        Command::Export(given) => export(given),
        Command::Encrypt { notebook, show_key } => call(SetEncryption {
            encrypted: true,
            show_key: Some(show_key),
            target: notebook.into(),
        }),
        Command::Decrypt(notebook) => call(SetEncryption {
            encrypted: false,
            show_key: None,
            target: notebook.into(),
        }),
    };
    response.map(Output::Lines)
}

fn remember(given: Remember) -> Result<Response> {
    let key = given.key;
    let labelling = given.labels.into();
    if let Some(path) = given.file {
        let text = if path.as_os_str() == STDIN {
            Some(read_input(stdin())?)
        } else {
            None
        };
        let target = given.notebook.or_argument(given.name_or_text)?.into();
        return call(RememberFile {
            path,
            text,
            key,
            replaces: given.replaces,
            reason: given.reason,
            labelling,
            target,
        });
    }
    let (notebook, note) = match (given.name_or_text, given.text) {
        (Some(note), None) if given.notebook.name.is_some() => (given.notebook.name, note),
        (Some(lone_argument), None) => {
            refuse_name_before_pipe(&lone_argument)?;
            (None, lone_argument)
        }
        (notebook, note) => (notebook, note.unwrap_or(STDIN.to_owned())),
    };
    call(RememberMemory {
        content: or_stdin(note)?,
        key,
        replaces: given.replaces,
        reason: given.reason,
        labelling,
        target: notebook.into(),
    })
}

fn revise(given: Revise) -> Result<Response> {
    call(ReviseMemory {
        entry: given.choice.entry,
        action: given.action,
        replaces: given.replaces,
        reason: given.reason,
        content: given.text.map(or_stdin).transpose()?,
        version: given.version,
        to: None,
        labelling: given.labels.into(),
        target: given.choice.notebook.into(),
    })
}

fn import(given: Import) -> Result<Response> {
    // With neither option, the operation asks what to do with an encrypted source.
    let encrypted = if given.encrypt {
        Some(true)
    } else if given.plain {
        Some(false)
    } else {
        None
    };
    call(ImportNotes {
        path: given.path,
        toon_key: std::env::var("TOON_MEMORY_KEY").ok(),
        encrypted,
        target: given.notebook.into(),
    })
}

fn export(given: Export) -> Result<Response> {
    call(ExportNotes {
        format: given.format,
        path: given.output,
        replace: Some(given.force),
        target: given.notebook.into(),
    })
}
