//! The commands on vaults, and the review.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use tomc_ops::notes::review::{ReviewMemory, Triage};
use tomc_ops::notes::vaults::{AddVault, ListTrash, RemoveVault, ScanVault};
use tomc_ops::{Response, Result};

use super::naming::{AnyNotebook, OneNotebook};
use super::output::Output;
use super::{call, show};
use crate::display;

#[derive(Subcommand)]
pub(super) enum Command {
    Scan {
        folder: PathBuf,
    },
    Add {
        folder: PathBuf,
        #[arg(long)]
        name: Option<String>,
    },
    Remove(OneNotebook),
    Trash(OneNotebook),
}

pub(super) fn execute(command: Command) -> Result<Response> {
    match command {
        Command::Scan { folder } => call(ScanVault { folder }),
        Command::Add { folder, name } => call(AddVault { folder, name }),
        Command::Remove(vault) => call(RemoveVault { name: vault.name() }),
        Command::Trash(vault) => call(ListTrash { name: vault.name() }),
    }
}

#[derive(Args)]
pub(super) struct Review {
    #[command(flatten)]
    notebook: AnyNotebook,
    #[arg(long, value_name = "ID", group = "triage")]
    dismiss: Option<String>,
    #[arg(long, value_name = "ID", group = "triage")]
    snooze: Option<String>,
    #[arg(long, value_name = "ID", group = "triage")]
    reopen: Option<String>,
    #[arg(long, value_name = "ID", group = "triage")]
    pin: Option<String>,
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

pub(super) fn review(given: Review) -> Result<Output> {
    // The parser lets at most one of these through.
    let (item, action) = if given.dismiss.is_some() {
        (given.dismiss, Some(Triage::Dismiss))
    } else if given.snooze.is_some() {
        (given.snooze, Some(Triage::Snooze))
    } else if given.reopen.is_some() {
        (given.reopen, Some(Triage::Reopen))
    } else if given.pin.is_some() {
        (given.pin, Some(Triage::Pin))
    } else {
        (None, None)
    };
    let review = ReviewMemory {
        item,
        action,
        offset: given.offset,
        target: given.notebook.into(),
    };
    show(review, |review| display::review::items(&review.items))
}
