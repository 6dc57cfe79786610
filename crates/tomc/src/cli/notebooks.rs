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
use tomc_ops::search::find::{ListFormat, SearchMemory};
use tomc_ops::search::wake::{SummarizeMemory, WakeMemory};
use tomc_ops::{Result, Target, read_input};

use super::arguments::{one_of, positive};
use super::output::Output;
use super::typed_text::{not_an_option, refuse_name_before_pipe};
use super::{call, unconfirmed};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Add a note, or a file's text, to a notebook
    Remember {
        /// The notebook [default: this project's]. A lone argument is the note, unless --file is given
        #[arg(required_unless_present = "file", allow_hyphen_values = true, value_parser = not_an_option)]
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
        #[command(flatten)]
        labels: Labels,
    },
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
    Read(Which),
    /// Correct, pin, archive or restore an entry
    Revise {
        #[command(flatten)]
        which: Which,
        #[arg(value_parser = one_of::<Revision>(&["correct", "supersede", "pin", "unpin", "archive", "restore"]))]
        action: Revision,
        /// The corrected text; `-` reads stdin
        text: Option<String>,
        /// For a vault's page, the version that `tomc read` gave
        #[arg(long = "if-version", value_name = "VERSION")]
        version: Option<String>,
        #[command(flatten)]
        labels: Labels,
    },
    /// Write the summary that wake shows for a range such as 16-31
    Summarize {
        /// The first and last entry, as a wake or a write named them
        range: String,
        /// What those entries say, in short
        summary: String,
        #[command(flatten)]
        notebook: Named,
    },
    /// Delete an entry and its earlier wordings for good, or by its key its whole history
    ForgetEntry {
        #[command(flatten)]
        which: Which,
        /// Confirm it
        #[arg(long)]
        yes: bool,
    },
    /// Take in the notes of toon-memory, OptMem or the MCP memory server, dated lines, an export or a bundle
    Import {
        /// A file or a folder; its kind is told from what it holds
        path: PathBuf,
        #[command(flatten)]
        notebook: Named,
        /// Encrypt the notebook before the notes are written to it
        #[arg(long)]
        encrypt: bool,
        /// Store the notes of an encrypted source as plain text
        #[arg(long, conflicts_with = "encrypt")]
        plain: bool,
    },
    /// Write a notebook out, neither redacted nor encrypted
    Export {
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
    },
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
pub(super) struct Named {
    /// The notebook [default: this project's]
    #[arg(long)]
    name: Option<String>,
}

impl From<Named> for Target {
    fn from(named: Named) -> Self {
        named.name.into()
    }
}

#[derive(Args)]
pub(super) struct Which {
    /// An entry's number or key, or a vault page's path or title
    entry: String,
    #[command(flatten)]
    notebook: Named,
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
    fn from(
        Labels {
            category,
            tags,
            about,
        }: Labels,
    ) -> Self {
        Self {
            category,
            tags,
            file: about,
        }
    }
}

#[derive(Args)]
pub(super) struct Search {
    /// Words or a question
    query: Vec<String>,
    #[command(flatten)]
    notebook: Named,
    /// Search every notebook
    #[arg(long)]
    all: bool,
    /// The query is a regular expression
    #[arg(long)]
    regex: bool,
    /// Only entries of this category
    #[arg(long)]
    category: Option<String>,
    /// Entries must have all of these
    #[arg(long, value_name = "A,B")]
    tags: Option<Vec<String>>,
    /// The first day, included
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<String>,
    /// The last day, included
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<String>,
    /// Only archived and replaced entries
    #[arg(long)]
    archived: bool,
    /// The most entries to show [default: 10]
    #[arg(long, value_name = "N", value_parser = positive)]
    limit: Option<NonZeroU32>,
    /// Skip so many, for the next page
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    #[arg(long, value_parser = one_of::<ListFormat>(&["text", "toon"]))]
    format: Option<ListFormat>,
}

fn or_stdin(text: String) -> Result<String> {
    if text == "-" {
        read_input(stdin())
    } else {
        Ok(text)
    }
}

pub(super) fn execute(command: Command) -> Result<Output> {
    let response = match command {
        Command::Remember {
            name,
            file: Some(path),
            key,
            labels,
            ..
        } => {
            let text = (path.as_os_str() == "-")
                .then(|| read_input(stdin()))
                .transpose()?;
            call(RememberFile {
                path,
                text,
                key,
                labelling: labels.into(),
                target: name.into(),
            })
        }
        Command::Remember {
            name,
            text,
            key,
            labels,
            ..
        } => {
            let (name, text) = match (name, text) {
                (Some(lone), None) => {
                    refuse_name_before_pipe(&lone).map(|()| (None, Some(lone)))?
                }
                given => given,
            };
            let content = or_stdin(text.unwrap_or("-".to_owned()))?;
            call(RememberMemory {
                content,
                key,
                labelling: labels.into(),
                target: name.into(),
            })
        }
        Command::Search(Search {
            query,
            notebook,
            all,
            regex,
            category,
            tags,
            from,
            to,
            archived,
            limit,
            offset,
            format,
        }) => {
            let (query, limit, target) = (
                Some(query.join(" ")),
                limit.map(NonZeroU32::get),
                notebook.into(),
            );
            let [all, regex, archived] = [all, regex, archived].map(Some);
            call(SearchMemory {
                query,
                regex,
                all,
                category,
                tags,
                from,
                to,
                archived,
                limit,
                offset,
                format,
                target,
            })
        }
        Command::Wake {
            name,
            budget,
            lines,
        } => {
            return call(WakeMemory {
                budget,
                lines,
                page: None,
                target: name.into(),
            })
            .map(Output::Exact);
        }
        Command::Read(Which { entry, notebook }) => call(ReadMemory {
            entry,
            offset: None,
            target: notebook.into(),
        }),
        Command::Revise {
            which: Which { entry, notebook },
            action,
            text,
            version,
            labels,
        } => {
            let content = text.map(or_stdin).transpose()?;
            call(ReviseMemory {
                entry,
                action: Some(action),
                content,
                version,
                labelling: labels.into(),
                target: notebook.into(),
            })
        }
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
        Command::ForgetEntry {
            which: Which { entry, notebook },
            ..
        } => call(ForgetEntry {
            entry,
            target: notebook.into(),
        }),
        Command::Import {
            path,
            notebook,
            encrypt,
            plain,
        } => {
            let encrypted = (encrypt || plain).then_some(encrypt);
            call(ImportNotes {
                path,
                toon_key: std::env::var("TOON_MEMORY_KEY").ok(),
                encrypted,
                target: notebook.into(),
            })
        }
        Command::Export {
            name,
            format,
            output,
            force,
        } => call(ExportNotes {
            format,
            path: output,
            replace: Some(force),
            target: name.into(),
        }),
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
