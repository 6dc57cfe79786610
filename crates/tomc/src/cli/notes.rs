//! The commands on a notebook's entries. The doc comments are the help text.

use std::io::stdin;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use tomc_ops::notes::encryption::SetEncryption;
use tomc_ops::notes::entries::ReadMemory;
use tomc_ops::notes::export::{ExportFormat, ExportNotes};
use tomc_ops::notes::forget::ForgetEntry;
use tomc_ops::notes::import::ImportNotes;
use tomc_ops::notes::remember::{Labelling, RememberFile, RememberMemory};
use tomc_ops::notes::revise::{ReviseMemory, Revision};
use tomc_ops::search::wake::{SummarizeMemory, WakeMemory};
use tomc_ops::{Response, Result, read_input};

use super::arguments::NotebookOption;
use super::output::Output;
use super::search::{self, Search};
use super::typed_text::{STDIN, not_an_option, or_stdin, refuse_name_before_pipe};
use super::values::{one_of, positive};
use super::{call, unconfirmed};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Add a note, or a file's text, to a notebook
    Remember(Remember),
    /// Find entries, or with no query list the newest
    Search(Search),
    /// Read a whole notebook within a budget
    Wake {
        /// The notebook [default: this project's]
        name: Option<String>,
        /// The most tokens to return [default: 2000]
        #[arg(long, value_name = "N", value_parser = positive)]
        budget: Option<NonZeroU32>,
        /// Print the log alone, in so many lines
        #[arg(long, value_name = "N", value_parser = positive, conflicts_with = "budget")]
        lines: Option<NonZeroU32>,
    },
    /// Read an entry with its history, or a range such as 16-31
    Read(EntryChoice),
    /// Correct, pin, archive or restore an entry
    Revise(Revise),
    /// Write the summary that wake shows for a range such as 16-31
    Summarize {
        /// The first and last entry, as a wake or a write named them
        range: String,
        /// What those entries say, in short
        summary: String,
        #[command(flatten)]
        notebook: NotebookOption,
    },
    /// Delete an entry and its earlier wordings for good, or by its key its whole history
    ForgetEntry {
        #[command(flatten)]
        choice: EntryChoice,
        /// Confirm it
        #[arg(long)]
        yes: bool,
    },
    /// Take in the notes of toon-memory, OptMem or the MCP memory server, dated lines, an export or a bundle
    Import(Import),
    /// Write a notebook out, neither redacted nor encrypted
    Export(Export),
    /// Encrypt a notebook, with its summaries and snapshots
    Encrypt {
        /// The notebook [default: this project's]
        name: Option<String>,
        /// Print the recovery key again
        #[arg(long)]
        show_key: bool,
    },
    /// Undo a notebook's encryption
    Decrypt {
        /// The notebook [default: this project's]
        name: Option<String>,
    },
}

#[derive(Args)]
pub(super) struct Remember {
    /// The notebook [default: this project's]. A lone argument is the note, unless --file is given
    #[arg(required_unless_present = "file")]
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    name: Option<String>,
    /// The note; `-` reads stdin
    #[arg(conflicts_with = "file", allow_hyphen_values = true, value_parser = not_an_option)]
    text: Option<String>,
    /// Plain text, message JSON, or an assistant's transcript or export
    #[arg(long)]
    file: Option<PathBuf>,
    /// Replaces the entry that has this key, and keeps its history
    #[arg(long)]
    key: Option<String>,
    /// The numbers of entries that the note makes out of date, such as 3,7
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',')]
    replaces: Option<Vec<u32>>,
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
    /// In place of an action: the numbers of entries that this one makes out of date
    #[arg(
        long,
        value_name = "NUMBERS",
        value_delimiter = ',',
        conflicts_with = "action"
    )]
    replaces: Option<Vec<u32>>,
    /// The corrected text; `-` reads stdin
    text: Option<String>,
    /// For a vault's page, the version that `tomc read` gave
    #[arg(long = "if-version", value_name = "VERSION")]
    version: Option<String>,
    #[command(flatten)]
    labels: Labels,
}

#[derive(Args)]
pub(super) struct Import {
    /// A file or a folder; its kind is told from what it holds
    path: PathBuf,
    #[command(flatten)]
    notebook: NotebookOption,
    /// Encrypt the notebook before the notes are written to it
    #[arg(long)]
    encrypt: bool,
    /// Store the notes of an encrypted source as plain text
    #[arg(long, conflicts_with = "encrypt")]
    plain: bool,
}

#[derive(Args)]
pub(super) struct Export {
    /// The notebook [default: this project's]
    name: Option<String>,
    /// JSON and TOON can be imported again [default: json]
    #[arg(long, value_parser = one_of::<ExportFormat>(&["json", "toon", "markdown"]))]
    format: Option<ExportFormat>,
    /// Write an owner-only file instead of printing
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace a file that is already there
    #[arg(long, requires = "output")]
    force: bool,
}

#[derive(Args)]
pub(super) struct EntryChoice {
    /// An entry's number or key, or a vault page's path or title
    entry: String,
    #[command(flatten)]
    notebook: NotebookOption,
}

#[derive(Args)]
pub(super) struct Labels {
    /// decision, pattern, bug, knowledge, or your own
    #[arg(long)]
    category: Option<String>,
    /// Words to find it by
    #[arg(long, value_name = "A,B")]
    tags: Option<Vec<String>>,
    /// The file that the note is about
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
        Command::Search(given) => search::execute(given),
        Command::Wake {
            name,
            budget,
            lines,
        } => {
            let response = call(WakeMemory {
                budget,
                lines,
                page: None,
                target: name.into(),
            })?;
            return Ok(Output::Exact(response));
        }
        Command::Read(choice) => call(ReadMemory {
            entry: choice.entry,
            offset: None,
            target: choice.notebook.into(),
        }),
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
        Command::ForgetEntry { yes: false, .. } => Err(unconfirmed("the entry")),
        Command::ForgetEntry { choice, yes: true } => call(ForgetEntry {
            entry: choice.entry,
            target: choice.notebook.into(),
        }),
        Command::Import(given) => import(given),
        Command::Export(given) => export(given),
        Command::Encrypt { name, show_key } => call(SetEncryption {
            encrypted: true,
            show_key: Some(show_key),
            target: name.into(),
        }),
        Command::Decrypt { name } => call(SetEncryption {
            encrypted: false,
            show_key: None,
            target: name.into(),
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
        let target = given.name.into();
        return call(RememberFile {
            path,
            text,
            key,
            replaces: given.replaces,
            labelling,
            target,
        });
    }
    let (notebook, note) = match (given.name, given.text) {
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
        labelling,
        target: notebook.into(),
    })
}

fn revise(given: Revise) -> Result<Response> {
    call(ReviseMemory {
        entry: given.choice.entry,
        action: given.action,
        replaces: given.replaces,
        content: given.text.map(or_stdin).transpose()?,
        version: given.version,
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
        target: given.name.into(),
    })
}
