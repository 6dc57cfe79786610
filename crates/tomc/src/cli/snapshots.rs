//! `tomc contexts`, the commands on snapshots.

use std::path::PathBuf;

use clap::Subcommand;
use tomc_ops::Result;
use tomc_ops::snapshots::browse::{DeleteContext, FindContexts, GetContext, RenameContext};
use tomc_ops::snapshots::bundles::{ExportContext, ImportContext};

use super::calling::{call, show};
use super::output::Output;
use crate::display::tables;

#[derive(Subcommand)]
pub(super) enum Command {
    List {
        #[arg(long, value_name = "TEXT")]
        search: Option<String>,
    },
    Show {
        id: String,
    },
    Rename {
        id: String,
        title: String,
    },
    Delete {
        id: String,
    },
    Export {
        id: String,
        path: PathBuf,
        #[arg(long)]
        force: bool,
    },
    Import {
        path: PathBuf,
    },
}

pub(super) fn execute(command: Option<Command>) -> Result<Output> {
    let response = match command.unwrap_or(Command::List { search: None }) {
        Command::List { search } => {
            let query = search.unwrap_or_default();
            return show(FindContexts { query }, |found| {
                tables::snapshots(&found.contexts)
            });
        }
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
    };
    response.map(Output::Lines)
}
