//! The list of commands.
//!
//! A command with more than a few options declares them in its own module, beside the code that
//! runs it. The help texts are in the catalogue's `help.ftl`, as the module `help` describes.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use clap_complete::Shell;
use tomc_ops::admin::usage::Period;
use tomc_ops::input::SampleLanguage;

use super::naming::{AnyNotebook, OneNotebook};
use super::prepare::Shape;
use super::typed_text::not_an_option;
use super::values::one_of;
use crate::mcp::ToolSet;

#[derive(Parser)]
#[command(name = "tomc", version, arg_required_else_help = true)]
pub(super) struct Cli {
    #[arg(long)]
    pub(super) mcp: bool,
    #[arg(long, global = true)]
    pub(super) tools: Option<ToolSet>,
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) store: Option<PathBuf>,
    #[arg(long, global = true)]
    pub(super) json: bool,
    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    Try {
        #[arg(long, value_parser = one_of::<SampleLanguage>(&["en", "zh"]))]
        language: Option<SampleLanguage>,
    },
    Setup(super::setup::Setup),
    Skills {
        #[command(subcommand)]
        command: super::skills::Command,
    },
    Doctor {
        #[arg(long, value_name = "URL")]
        public_url: Option<String>,
    },
    Upgrade(super::upgrade::Upgrade),
    Prepare {
        file: PathBuf,
        #[arg(long, allow_hyphen_values = true, value_parser = not_an_option)]
        task: String,
        #[command(flatten)]
        shape: Shape,
    },
    Recall(super::prepare::Recall),
    #[command(flatten)]
    Notes(super::notes::Command),
    List(AnyNotebook),
    #[command(name = "notebook")]
    Organise {
        #[command(subcommand)]
        command: super::organising::Command,
    },
    Vault {
        #[command(subcommand)]
        command: super::vaults::Command,
    },
    Review(super::vaults::Review),
    Model {
        #[command(subcommand)]
        command: Option<super::models::Command>,
    },
    Jobs {
        #[command(subcommand)]
        command: Option<super::jobs::Command>,
    },
    Serve(super::serve::Serve),
    Auth {
        #[command(subcommand)]
        command: super::serve::Auth,
    },
    Backup(super::backups::Backup),
    Restore {
        file: PathBuf,
    },
    Forget {
        #[command(flatten)]
        notebook: OneNotebook,
        #[arg(long)]
        yes: bool,
    },
    EraseAll {
        #[arg(long)]
        yes: bool,
    },
    Status,
    Stats {
        #[arg(long, value_parser = one_of::<Period>(&["all", "today", "7d"]))]
        period: Option<Period>,
    },
    Contexts {
        #[command(subcommand)]
        command: Option<super::snapshots::Command>,
    },
    Handoff(super::handoff::Handoff),
    Settings(super::settings::Settings),
    Sessions {
        #[command(subcommand)]
        command: Option<super::sessions::Command>,
    },
    CatchUp(super::sessions::RecentWork),
    Tui,
    Open,
    Mcp,
    Hook {
        #[arg(long)]
        client: Option<String>,
        #[arg(long, value_name = "FILE")]
        memory_path: Option<PathBuf>,
    },
    Completions {
        shell: Shell,
    },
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
        #[arg(long)]
        cells: bool,
    },
}
