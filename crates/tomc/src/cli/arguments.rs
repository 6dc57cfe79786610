//! The commands and their options. The doc comments are the help text.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tomc_ops::admin::usage::Period;
use tomc_ops::core::settings::{LanguageChoice, Prominence, Resources, Theme};
use tomc_ops::input::SampleLanguage;

use super::typed_text::not_an_option;

/// Local memory for AI assistants. Start with `tomc try`, then `tomc setup`.
#[derive(Parser)]
#[command(name = "tomc", version, arg_required_else_help = true)]
pub(super) struct Cli {
    /// Serve MCP on stdin and stdout, as `tomc mcp` does
    #[arg(long)]
    pub(super) mcp: bool,
    /// With MCP, `core` serves only the twelve tools that the Python TOMC has
    #[arg(long, global = true, hide_short_help = true, value_parser = ["core", "all"])]
    pub(super) tools: Option<String>,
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
    Setup(Setup),
    /// Check the database, the server and each assistant
    Doctor,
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
    Notebook(super::notebooks::Command),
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
    Backup {
        /// Go on, and make another every so many minutes if anything has changed
        #[arg(long, value_name = "MINUTES", value_parser = positive, num_args = 0..=1, default_missing_value = "5")]
        watch: Option<NonZeroU32>,
        /// How many of the newest to keep [default: 10]
        #[arg(long, value_name = "N", value_parser = positive)]
        keep: Option<NonZeroU32>,
        /// Only list the backups
        #[arg(long, conflicts_with_all = ["watch", "keep"])]
        list: bool,
    },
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
        command: Option<Contexts>,
    },
    /// Brief the next assistant on a session, from its transcript
    Handoff(Handoff),
    /// Show the settings, or change some
    Settings(Settings),
    /// List the assistants' sessions, from their transcripts too, or pause one
    Sessions {
        #[command(subcommand)]
        command: Option<Sessions>,
    },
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
pub(super) struct Question {
    /// What the context is needed for
    #[arg(long, allow_hyphen_values = true, value_parser = not_an_option)]
    pub(super) task: String,
    /// The most tokens to return [default: 60-80% of the history, at least 1024]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    pub(super) budget: Option<NonZeroU32>,
    /// The most characters to return
    #[arg(long, value_name = "N", value_parser = positive)]
    pub(super) max_chars: Option<NonZeroU32>,
    /// Also keep the result as a snapshot
    #[arg(long)]
    pub(super) save: bool,
    /// `messages` is a JSON list to send to a model's API
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,
}

#[derive(Args)]
pub(super) struct Setup {
    /// claude-code, codex, gemini, opencode, cursor, claude-desktop, vscode, trae, workbuddy, windsurf, cline, continue, zed, aider, or all [default: ask about those that are found]
    #[arg(long)]
    pub(super) client: Option<String>,
    /// Make the change, rather than only show it
    #[arg(long)]
    pub(super) write: bool,
    /// Another settings file than the client's usual one
    #[arg(long, value_name = "FILE", requires = "client")]
    pub(super) config: Option<PathBuf>,
    /// Also add the hooks that register sessions and usage limits
    #[arg(long)]
    pub(super) hooks: bool,
    /// Take out what setup added, from one client or from all; your data stays
    #[arg(long)]
    pub(super) remove: bool,
    /// Point the client at a `tomc serve`, with the key from its TOMC_API_KEY
    #[arg(long, value_name = "URL", requires = "client", conflicts_with_all = ["remove", "link"])]
    pub(super) mcp_url: Option<String>,
    /// Print Cursor's or TRAE's install link
    #[arg(long, requires = "client", conflicts_with_all = ["write", "remove", "config", "hooks"])]
    pub(super) link: bool,
}

#[derive(Args)]
pub(super) struct Handoff {
    /// A transcript or export (`-` reads stdin), a session's or snapshot's id, or an assistant's name [default: the latest session in this worktree]
    pub(super) source: Option<String>,
    /// What comes next; adds the evidence for it
    #[arg(long, allow_hyphen_values = true, value_parser = not_an_option)]
    pub(super) task: Option<String>,
    /// The most tokens to return [default for a session: 2000, unless --max-chars is given]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    pub(super) budget: Option<NonZeroU32>,
    /// The most characters to return
    #[arg(long, value_name = "N", value_parser = positive)]
    pub(super) max_chars: Option<NonZeroU32>,
    /// Which chat of an export, by a word of its title or its id [default: the newest]
    #[arg(long, value_name = "TEXT", requires = "source")]
    pub(super) chat: Option<String>,
    /// Start this assistant on it, in the project's folder: claude-code, codex, gemini or opencode
    #[arg(long, value_name = "CLIENT", conflicts_with = "copy")]
    pub(super) to: Option<String>,
    /// Put it on the clipboard instead of printing it
    #[arg(long)]
    pub(super) copy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Messages,
}

#[derive(Subcommand)]
pub(super) enum Contexts {
    /// List the snapshots, newest first
    List {
        /// Only those that hold this text
        #[arg(long, value_name = "TEXT")]
        search: Option<String>,
    },
    /// Print a snapshot
    Show { id: String },
    /// Give a snapshot a new title
    Rename { id: String, title: String },
    /// Delete a snapshot for good
    Delete { id: String },
    /// Write a snapshot as a bundle: a zip if PATH ends in .zip, else a folder
    Export {
        id: String,
        path: PathBuf,
        /// Replace a bundle that is already there
        #[arg(long)]
        force: bool,
    },
    /// Verify a bundle and add its snapshot
    Import { path: PathBuf },
}

#[derive(Subcommand)]
pub(super) enum Sessions {
    /// Stop preparing, recalling and remembering for a session
    Pause(Session),
    /// Undo a pause
    Resume(Session),
}

#[derive(Args)]
pub(super) struct Session {
    /// The session's id, or the start of it
    pub(super) id: String,
    /// Needed only when two clients use the same id
    #[arg(long)]
    pub(super) client: Option<String>,
}

#[derive(Args, Serialize)]
pub(super) struct Settings {
    /// Off pauses TOMC for every session
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub(super) enabled: Option<bool>,
    /// Allow snapshots to be saved
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub(super) save_contexts: Option<bool>,
    /// Save each result that an assistant asks for; needs --save-contexts too
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub(super) save_mcp_results: Option<bool>,
    /// How long snapshots are kept, 1 to 3650; older ones are deleted at once
    #[arg(long, value_name = "N")]
    pub(super) retention_days: Option<u32>,
    /// Allow assistants' transcripts to be read without being given a path
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub(super) read_transcripts: Option<bool>,
    /// Of the window and the tray
    #[arg(long, value_parser = one_of::<LanguageChoice>(&["system", "en", "zh"]))]
    pub(super) language: Option<LanguageChoice>,
    /// Of the window
    #[arg(long, value_parser = one_of::<Theme>(&["system", "light", "dark"]))]
    pub(super) theme: Option<Theme>,
    /// Have Ctrl+Alt+Shift+H copy the latest handoff, while the tray app runs
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub(super) handoff_shortcut: Option<bool>,
    /// How much the hooks offer of a project's notebook, and how eagerly they ask the assistant to save
    #[arg(long, value_parser = one_of::<Prominence>(&["off", "light", "balanced", "maximal"]))]
    pub(super) prominence: Option<Prominence>,
    /// How often the tray app backs up; 0 for never
    #[arg(long, value_name = "N")]
    pub(super) backup_hours: Option<u32>,
    /// How hard embedding works in the background: a quarter of a core, half of the cores, or all
    #[arg(long, value_parser = one_of::<Resources>(&["quiet", "normal", "performance"]))]
    pub(super) resources: Option<Resources>,
}

pub(super) fn positive(text: &str) -> Result<NonZeroU32, &'static str> {
    text.parse()
        .map_err(|_| "it must be a positive integer, such as 2000")
}

/// An operation's enum, by the names that it has in JSON.
pub(super) fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
