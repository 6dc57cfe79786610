//! `tomc contexts`, the commands on snapshots. The doc comments are the help text.

use std::path::PathBuf;

use clap::Subcommand;
use tomc_ops::snapshots::browse::{DeleteContext, FindContexts, GetContext, RenameContext};
use tomc_ops::snapshots::bundles::{ExportContext, ImportContext};
use tomc_ops::{Response, Result};

use super::call;

#[derive(Subcommand)]
pub(super) enum Command {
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

pub(super) fn execute(command: Option<Command>) -> Result<Response> {
    match command.unwrap_or(Command::List { search: None }) {
        Command::List { search } => call(FindContexts {
            query: search.unwrap_or_default(),
        }),
        Command::Show { id } => call(GetContext {
            context_id: id,
            offset: None,
        }),
        Command::Rename { id, title } => call(RenameContext {
            context_id: id,
            title,
        }),
        Command::Delete { id } => call(DeleteContext { context_id: id }),
        Command::Export { id, path, force } => call(ExportContext {
            context_id: id,
            path,
            replace: force,
        }),
        Command::Import { path } => call(ImportContext { path }),
    }
}
