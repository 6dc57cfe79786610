//! The list of commands. The doc comments are the help text.
//!
//! A command with more than a few options declares them in its own module, beside the code that
//! runs it.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use tomc_ops::Target;
use tomc_ops::admin::usage::Period;
use tomc_ops::input::SampleLanguage;

use super::prepare::Question;
use super::values::one_of;
use crate::mcp::ToolSet;

/// Local memory for AI assistants. Start with `tomc try`, then `tomc setup`.
#[derive(Parser)]
#[command(name = "tomc", version, arg_required_else_help = true)]
pub(super) struct Cli {
    /// Serve MCP on stdin and stdout, as `tomc mcp` does
    #[arg(long)]
    pub(super) mcp: bool,
    /// With MCP, `core` serves only the twelve tools that the Python TOMC has
    #[arg(long, global = true, hide_short_help = true)]
    pub(super) tools: Option<ToolSet>,
    /// The database, in place of TOMC_MEMORY_PATH
    #[arg(long, global = true, hide_short_help = true, value_name = "FILE")]
    pub(super) store: Option<PathBuf>,
    /// Print one JSON object with the data or the error
    #[arg(long, global = true)]
    pub(super) json: bool,
    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// See a built-in 120-day chat shrink; saves nothing
    Try {
        /// By default, the language of your locale
        #[arg(long, value_parser = one_of::<SampleLanguage>(&["en", "zh"]))]
        language: Option<SampleLanguage>,
    },
    /// Connect an assistant to TOMC, or disconnect it
    Setup(super::setup::Setup),
    /// Check the database, the server and each assistant
    Doctor,
    /// Install the newest release, also while assistants are running
    Upgrade(super::upgrade::Upgrade),
    /// Reduce a history to the lines that matter for a task
    Prepare {
        /// Plain text, message JSON, a document, or an assistant's transcript or export; `-` reads stdin
        file: PathBuf,
        #[command(flatten)]
        question: Question,
    },
    /// Get what a notebook says about a task
    Recall {
        /// The notebook [default: this project's]
        name: Option<String>,
        #[command(flatten)]
        question: Question,
    },
    #[command(flatten)]
    Notes(super::notes::Command),
    /// List the notebooks, or count one's entries by category
    List {
        /// The notebook whose categories to count
        name: Option<String>,
    },
    /// Rename a notebook, merge two, or link one to a project
    #[command(name = "notebook")]
    Organise {
        #[command(subcommand)]
        command: super::organising::Command,
    },
    /// Use a folder of Markdown and documents as a notebook
    Vault {
        #[command(subcommand)]
        command: super::vaults::Command,
    },
    /// List conflicts, duplicates, broken links and stale notes
    Review(super::vaults::Review),
    /// Show, turn on or turn off search by meaning
    Model {
        #[command(subcommand)]
        command: Option<super::models::Command>,
    },
    /// List, cancel or retry the indexing and embedding that goes on in the background
    Jobs {
        #[command(subcommand)]
        command: Option<super::jobs::Command>,
    },
    /// Serve the tools over HTTP, or manage the keys for that
    Serve(super::serve::Serve),
    /// Keep a compressed copy of the database
    Backup(super::backups::Backup),
    /// Verify a backup and put it in the database's place, keeping what it replaces
    Restore {
        /// A backup, as `tomc backup --list` names it
        file: PathBuf,
    },
    /// Delete a notebook and its snapshots for good
    Forget {
        /// The notebook
        name: String,
        /// Confirm it
        #[arg(long)]
        yes: bool,
    },
    /// Delete every notebook, snapshot, session, statistic and backup for good
    EraseAll {
        /// Confirm it
        #[arg(long)]
        yes: bool,
    },
    /// Show the settings, what is stored and the last preparation
    Status,
    /// Estimate how much context has been spared
    Stats {
        /// In UTC days
        #[arg(long, value_parser = one_of::<Period>(&["all", "today", "7d"]))]
        period: Option<Period>,
    },
    /// List, read, rename, delete, export and import snapshots
    Contexts {
        #[command(subcommand)]
        command: Option<super::snapshots::Command>,
    },
    /// Brief the next assistant on a session, from its transcript
    Handoff(super::handoff::Handoff),
    /// Show the settings, or change some
    Settings(super::settings::Settings),
    /// List the assistants' sessions, or search, show, pause or resume them
    Sessions {
        #[command(subcommand)]
        command: Option<super::sessions::Command>,
    },
    /// Tell what has happened in this project lately, across assistants
    CatchUp(super::sessions::RecentWork),
    /// Open the window
    Open,
    /// Serve MCP on stdin and stdout
    Mcp,
    /// Register a session from an assistant's hook event on stdin
    Hook {
        /// claude-code, codex, gemini or cursor; by default, told from the event
        #[arg(long)]
        client: Option<String>,
        /// The database, in place of TOMC_MEMORY_PATH
        #[arg(long, value_name = "FILE")]
        memory_path: Option<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions { shell: Shell },
    // The rest are run by TOMC itself, or by its build.
    #[command(hide = true)]
    HoldClipboard,
    #[command(hide = true)]
    SafetyCopy,
    #[command(hide = true)]
    Reference,
    #[command(hide = true)]
    Extract {
        file: PathBuf,
        tesseract: Option<PathBuf>,
    },
}

#[derive(Args)]
pub(super) struct NotebookOption {
    /// The notebook [default: this project's]
    #[arg(long)]
    name: Option<String>,
}

impl From<NotebookOption> for Target {
    fn from(option: NotebookOption) -> Self {
        option.name.into()
    }
}
